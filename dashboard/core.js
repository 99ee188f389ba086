// The reactor core. It moves with the real levels, points to the talker, and rests when they do.

import { find } from "./dom.js";

const TURN = 2 * Math.PI;
const BARS = 72;
const canvas = find("core", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const now = { state: "offline", direction: /** @type {number | null} */ (null), microphone: 0, speaker: 0, colour: "" };
/** The latest levels, newest first. */
const trace = Array(BARS / 2 + 1).fill(0);
let level = 0;
let spin = 0;
let frame = 0;
let lastDrawn = 0;

/** @param {Partial<typeof now>} change */
export function update(change) {
  const isLevel = "microphone" in change;
  Object.assign(now, change);
  if (!isLevel) now.colour = getComputedStyle(find("headline")).color;
  if (!(isLevel && (calm.matches || !isActive()))) frame ||= requestAnimationFrame(draw);
}

function isActive() {
  return !["idle", "muted", "offline"].includes(now.state);
}

/** @param {number} time */
function draw(time) {
  const seconds = Math.min(time - lastDrawn, 50) / 1000;
  const sound = now.state === "listening" ? now.microphone : now.speaker;
  const moves = !calm.matches && canvas.clientWidth > 0;
  // Below 25 is the noise of a quiet room.
  const wanted = moves && isActive() ? Math.max(0, sound - 25) / 55 : 0;
  level = moves ? level + (Math.min(wanted, 1) - level) * Math.min(1, seconds * 22) : 0;
  if (moves) spin += seconds * (now.state === "thinking" ? 2.6 : 0.3);
  trace.unshift(level);
  trace.pop();
  lastDrawn = time;
  paint();
  frame = moves && (isActive() || trace.some((old) => old > 0.01)) ? requestAnimationFrame(draw) : 0;
}

/** @param {number} radius @param {number} width @param {number} alpha @param {number} pieces @param {number} share @param {number} angle */
function ring(radius, width, alpha, pieces = 1, share = 1, angle = 0) {
  Object.assign(pen, { lineWidth: width, globalAlpha: alpha });
  for (let piece = 0; piece < pieces; piece++) {
    const start = angle + (piece * TURN) / pieces;
    pen.beginPath();
    pen.arc(0, 0, radius, start, start + (share * TURN) / pieces);
    pen.stroke();
  }
}

/** In units of which the canvas is 200 wide, about its centre. */
function paint() {
  const size = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== size) canvas.width = canvas.height = size;
  pen.setTransform(size / 200, 0, 0, size / 200, size / 2, size / 2);
  pen.clearRect(-100, -100, 200, 200);
  pen.strokeStyle = pen.fillStyle = now.colour;

  ring(90, 2.5, 0.4, 120, 0.14);
  ring(85, 0.5, 0.5);
  ring(85, 2, 0.9, 3, 0.2, spin);
  for (let bar = 0; bar < BARS; bar++) {
    const length = 1.5 + 15 * trace[Math.min(bar, BARS - bar)];
    ring(65 + length / 2, length, 0.85, 1, 0.4 / BARS, ((bar - 0.2) / BARS - 0.25) * TURN);
  }
  ring(52, 12, 0.3 + 0.55 * level, 10, 0.78, -spin / 2);
  ring(60, 0.5, 0.6);
  ring(41, 1, 0.8, 2, 0.8, spin * 1.5);

  const isLit = !["muted", "offline"].includes(now.state);
  const radius = 25 + 9 * level;
  const glow = pen.createRadialGradient(0, 0, 0, 0, 0, radius * 1.5);
  glow.addColorStop(0.15, isLit ? "white" : now.colour);
  glow.addColorStop(0.55, now.colour);
  glow.addColorStop(1, "transparent");
  ring(radius + 5, 1.5, 0.9);
  Object.assign(pen, { fillStyle: glow, globalAlpha: isLit ? 1 : 0.25 });
  pen.fillRect(-100, -100, 200, 200);

  if (now.direction !== null) {
    // The array's angles run anticlockwise, and a canvas's clockwise.
    pen.rotate((-now.direction / 360) * TURN);
    ring(90, 5, 1, 1, 0.08, -0.04 * TURN);
    pen.fillStyle = now.colour;
    pen.fill(new Path2D("M100 0 92 -6 92 6Z"));
  }
}

new ResizeObserver(() => update({})).observe(canvas);
