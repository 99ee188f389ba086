// What Jarvis remembers, to search and to delete.

import { json, press } from "./api.js";
import { element, fill, find, lines, reporting, toast } from "./dom.js";

export async function open() {
  /** @type {{id: number, kind: string, time: string, speaker: string, text: string}[]} */
  const items = await json(`memory?${new URLSearchParams({ search: find("search", HTMLInputElement).value })}`);
  fill(find("memories"), items, ({ id, kind, time, speaker, text }) => {
    const day = new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
    const forget = async () => {
      toast(await press("forget", id));
      await open();
    };
    return element(
      "li",
      {},
      lines(text, `${kind === "message" ? speaker : kind} · ${day}`),
      element("button", { "aria-label": `Delete ${text}`, click: forget }, "Delete"),
    );
  });
}

find("recall").addEventListener("submit", reporting(open));
