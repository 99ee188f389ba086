// The content panel: a task's report, or what the latest call found.

import { json } from "./api.js";
import { element, find } from "./dom.js";

/** @import { Overview } from "../applets/overview.js" */

let shown = "null";

/** @param {Overview} overview */
export function show({ content }) {
  const source = JSON.stringify(content);
  if (source === shown) return;
  shown = source;
  if (!content) return find("article").replaceChildren();
  const blocks = content.text.split("\n\n").map((block) => {
    const [title, address, ...rest] = block.split("\n");
    const parts = content.links.includes(address) ? [link(address, title), element("small", {}, address), rest.join(" ")] : [block];
    return element("p", { dir: "auto" }, ...parts);
  });
  find("article").replaceChildren(element("h3", {}, content.title), ...blocks);
}

/** @param {number} task */
export async function openReport(task) {
  /** @type {(string | null | {open: string, address?: string})[]} */
  const outline = await json(`reports/${task}`);
  const open = [element("div", {})];
  for (const piece of outline) {
    const parent = open[open.length - 1];
    if (piece === null) open.pop();
    else if (typeof piece === "string") parent.append(piece);
    else open.push(parent.appendChild(piece.address === undefined ? element(piece.open, { dir: "auto" }) : link(piece.address, "")));
  }
  find("article").replaceChildren(open[0]);
  document.dispatchEvent(new CustomEvent("choose", { detail: "content" }));
  find("content").focus();
}

/** Anything but a web address could run a script. @param {string} address @param {string} text */
function link(address, text) {
  return /^https?:\/\//i.test(address) ? element("a", { href: address, target: "_blank", rel: "noreferrer" }, text) : element("span", {}, text);
}
