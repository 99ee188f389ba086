// The transcript, the calls that wait for a person, and the ways to ask.

import { chat, press } from "./api.js";
import { element, fill, find, reporting } from "./dom.js";

/** @import { Overview, Turn } from "../applets/overview.js" */

const OUTCOMES = { done: "✓", started: "started", ask: "asked", failed: "failed", unverified: "unverified" };
const text = find("text", HTMLInputElement);
let muted = false;
/** @type {string | undefined} */
let announced;

/** @param {Overview} overview */
export function show(overview) {
  muted = overview.muted;
  find("mute").setAttribute("aria-pressed", String(muted));
  find("draft").textContent = overview.draft;
  fill(find("turns"), overview.turns, turn);
  fill(find("waiting"), overview.waiting, question);
  // Whole replies only, or a screen reader would start again at every word.
  const last = overview.turns.filter(({ outcome }) => outcome).pop();
  const latest = `${last?.id} ${last?.reply}`;
  if (last && announced && latest !== announced) find("announcer").textContent = last.reply;
  announced = latest;
}

/** @param {Turn} turn */
function turn({ text, reply, calls, timings, channel }) {
  return element(
    "div",
    { class: "turn" },
    element("p", { class: "request", dir: "auto" }, text),
    element("p", { class: "reply", dir: "auto" }, reply),
    ...calls.map(([tool, outcome]) => element("span", { class: `tag ${outcome}` }, `${tool} ${OUTCOMES[outcome]}`)),
    ...timings.map(([stage, time]) => element("span", { class: "tag" }, `${stage} ${time} ms`)),
    ...(channel === "voice" ? [element("span", { class: "tag" }, "spoken")] : []),
  );
}

/** @param {Overview["waiting"][0]} call */
function question({ id, description }) {
  return element(
    "div",
    { class: "card" },
    element("h2", {}, "Needs your confirmation"),
    element("p", { dir: "auto" }, description),
    element("button", { class: "primary", click: () => press("confirm", id) }, "Confirm"),
    element("button", { click: () => press("deny", id) }, "Deny"),
  );
}

async function send() {
  const request = text.value;
  if (!request.trim()) return;
  text.value = "";
  await chat(request).catch((error) => {
    text.value ||= request;
    throw error;
  });
}

find("ask").addEventListener("submit", reporting(send));
find("listen").addEventListener("click", reporting(() => press("talk")));
find("stop").addEventListener("click", reporting(() => press("stop")));
find("mute").addEventListener("click", reporting(() => press(muted ? "unmute" : "mute")));
