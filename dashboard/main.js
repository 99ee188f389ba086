// Follows the service while the page can be seen, and does nothing while it cannot.

import { Unpaired, events, pair } from "./api.js";
import * as content from "./content.js";
import * as core from "./core.js";
import { find, reporting } from "./dom.js";
import * as memory from "./memory.js";
import "./microphone.js";
import * as settings from "./settings.js";
import * as talk from "./talk.js";
import * as today from "./today.js";
import * as video from "./video.js";

/** @import { Overview } from "../applets/overview.js" */

const RETRY_MS = 1500;
const GAUGES_MS = 5000;
/** @type {Record<string, () => Promise<void>>} */
const OPENERS = { memory: memory.open, settings: settings.open, video: video.open, today: today.readGauges };
const wide = matchMedia("(width >= 1000px)");
let following = new AbortController();

/** @param {string} view */
function choose(view) {
  for (const button of document.querySelectorAll("nav button")) {
    const name = button.getAttribute("data-view") ?? "";
    button.setAttribute("aria-current", String(name === view));
    find(name).classList.toggle("chosen", name === view);
  }
  video.close();
  if (view in OPENERS) reporting(OPENERS[view])(undefined);
}

/** @param {string} state @param {string} headline @param {number | null} direction */
function showState(state, headline, direction = null) {
  document.body.dataset.state = state;
  if (find("headline").textContent !== headline) find("headline").textContent = headline;
  core.update({ state, direction });
}

/** @param {Overview} overview */
function show(overview) {
  document.documentElement.style.setProperty("--accent", overview.accent);
  find("unpaired").hidden = true;
  showState(overview.muted && overview.state === "idle" ? "muted" : overview.state, overview.headline, overview.direction);
  [talk, today, content].forEach((panel) => panel.show(overview));
}

async function follow() {
  following.abort();
  if (document.hidden) return;
  const { signal } = (following = new AbortController());
  const readGauges = () => today.readGauges().catch(() => {});
  const ticks = [setInterval(today.countDown, 500), setInterval(readGauges, GAUGES_MS)];
  signal.addEventListener("abort", () => ticks.forEach(clearInterval));
  readGauges();
  while (!signal.aborted) {
    try {
      for await (const [name, data] of events("events", { signal })) {
        if (name === "overview") show(data);
        else core.update(data);
      }
    } catch (error) {
      if (error instanceof Unpaired) return shutOut();
    }
    showState("offline", signal.aborted ? "Connecting" : "Jarvis cannot be reached");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function shutOut() {
  following.abort();
  // Loading the page again takes everything private off the screen.
  if (localStorage.token) {
    delete localStorage.token;
    return location.reload();
  }
  showState("offline", "Not paired");
  find("unpaired").hidden = false;
}

async function begin() {
  await reporting(pair)(undefined);
  follow();
}

const chooseUsual = () => choose(wide.matches ? "content" : "talk");
for (const button of document.querySelectorAll("nav button")) {
  button.addEventListener("click", () => choose(button.getAttribute("data-view") ?? ""));
}
document.addEventListener("choose", (event) => choose(/** @type {CustomEvent<string>} */ (event).detail));
document.addEventListener("visibilitychange", follow);
window.addEventListener("hashchange", begin);
wide.addEventListener("change", chooseUsual);
chooseUsual();
begin();
