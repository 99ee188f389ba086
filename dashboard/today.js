// Gauges, timers, tasks and routines.

import { json, press } from "./api.js";
import { openReport } from "./content.js";
import { element, fill, find, lines } from "./dom.js";

/** @import { Overview, Routine, Task, Timer } from "../applets/overview.js" */

/** @type {Timer[]} */
let timers = [];
/** By this device's own clock, which may differ from the service's. */
let received = 0;

/** @param {Overview} overview */
export function show(overview) {
  [timers, received] = [overview.timers, performance.now()];
  fill(find("problems"), overview.problems, (problem) => element("li", {}, problem));
  fill(find("timers"), timers.map(({ id, label, paused }) => ({ id, label, paused })), timer);
  fill(find("tasks"), overview.tasks, task);
  fill(find("routines"), overview.routines, routine);
  countDown();
}

export function countDown() {
  timers.forEach(({ left, paused, seconds }, index) => {
    const remaining = Math.max(0, Math.ceil((left - (paused ? 0 : performance.now() - received)) / 1000));
    const [hours, minutes] = [Math.floor(remaining / 3600), new Date(remaining * 1000).toISOString().slice(14, 19)];
    const row = find("timers").children[index];
    row.querySelector("time")?.replaceChildren(hours ? `${hours}:${minutes}` : minutes);
    row.querySelector("progress")?.setAttribute("value", String(remaining / Math.max(seconds, 1)));
  });
}

export async function readGauges() {
  if (!find("gauges").offsetParent) return;
  const gauges = Object.entries(await json("gauges")).map(([name, value]) => ({ name, value: Math.round(value) }));
  fill(find("gauges"), gauges, ({ name, value }) => {
    const dial = element("b", {}, `${value}${name === "temperature" ? "°" : "%"}`);
    dial.style.setProperty("--share", `${value}%`);
    return element("div", {}, dial, element("small", {}, name[0].toUpperCase() + name.slice(1)));
  });
}

/** @param {Pick<Timer, "id" | "label" | "paused">} timer */
function timer({ id, label, paused }) {
  return element(
    "li",
    {},
    lines(label, paused ? "Paused" : "", element("progress", { "aria-hidden": true })),
    element("time", { role: "timer" }),
    element("button", { "aria-label": `Cancel ${label}`, click: () => press("cancel-timer", id) }, "✕"),
  );
}

/** @param {Task} task */
function task({ id, title, state, open, activity, progress, has_report }) {
  const bar = open ? [element("progress", { value: progress, "aria-label": "Budget used" })] : [];
  const row = element("li", {}, lines(title, activity || state, ...bar));
  if (open) row.append(element("button", { "aria-label": `Cancel ${title}`, click: () => press("cancel-task", id) }, "✕"));
  else if (has_report) row.append(element("button", { "aria-label": `Report on ${title}`, click: () => openReport(id) }, "Report"));
  return row;
}

/** @param {Routine} routine */
function routine({ id, title, when, enabled }) {
  const click = () => press(enabled ? "disable-routine" : "enable-routine", id);
  return element("li", {}, lines(title, when), element("button", { role: "switch", "aria-checked": enabled, "aria-label": title, click }));
}
