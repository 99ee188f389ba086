// The video panel. It plays the user's own files, and each starts muted.

import { json } from "./api.js";
import { element, fill, find, lines, reporting } from "./dom.js";

const player = find("player", HTMLVideoElement);
const chooser = find("video-file", HTMLInputElement);

export async function open() {
  /** @type {{ticket: string, names: string[]}} */
  const { ticket, names } = await json("videos");
  const videos = names.map((name) => ({ name, address: `videos/${ticket}/${encodeURIComponent(name)}` }));
  fill(find("videos"), videos, ({ name, address }) =>
    element("li", {}, lines(name, ""), element("button", { "aria-label": `Play ${name}`, click: () => play(address) }, "Play")),
  );
}

export function close() {
  player.pause();
}

/** @param {string} address */
function play(address) {
  URL.revokeObjectURL(player.src);
  return Object.assign(player, { muted: true, src: address }).play();
}

chooser.addEventListener("change", reporting(() => chooser.files?.[0] && play(URL.createObjectURL(chooser.files[0]))));
