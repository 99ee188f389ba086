// The button in the top bar.

import Clutter from "gi://Clutter";
import Gio from "gi://Gio";
import St from "gi://St";
import { Extension } from "resource:///org/gnome/shell/extensions/extension.js";
import * as Main from "resource:///org/gnome/shell/ui/main.js";
import { Button } from "resource:///org/gnome/shell/ui/panelMenu.js";

import { Focus } from "./focus.js";
import { Menu } from "./menu.js";
import { Service } from "./service.js";
import { row } from "./widgets.js";
import { Windows } from "./windows.js";

/** @import { PopupMenu } from "resource:///org/gnome/shell/ui/popupMenu.js" */
/** @import { Overview } from "../overview.js" */

/** @type {Record<string, string>} */
const ICONS = {
  listening: "audio-input-microphone",
  thinking: "content-loading",
  speaking: "audio-speakers",
  ringing: "alarm",
  waiting: "dialog-question",
  muted: "microphone-disabled",
};

export default class Jarvis extends Extension {
  /** @type {(() => void) | undefined} */
  #undo;

  enable() {
    const own = Gio.icon_new_for_string(`${this.path}/jarvis-symbolic.svg`);
    const icon = new St.Icon({ gicon: own, style_class: "system-status-icon" });
    const word = new St.Label({ y_align: Clutter.ActorAlign.CENTER, visible: false });
    const [button, pill, focus] = [new Button(0.5, "Jarvis"), row("", icon, word), new Focus()];
    const popup = /** @type {PopupMenu} */ (button.menu);

    const service = new Service((overview) => {
      const look = lookOf(overview);
      icon.gicon = look in ICONS ? new Gio.ThemedIcon({ name: `${ICONS[look]}-symbolic` }) : own;
      Object.assign(word, { text: look === "waiting" ? "Confirm?" : (overview?.headline ?? ""), visible: ["listening", "waiting", "ringing"].includes(look) });
      Object.assign(pill, { style_class: `jarvis-pill jarvis-${look}`, opacity: overview ? 255 : 110 });
      button.accessible_name = `Jarvis: ${overview?.headline ?? "not running"}`;
      menu.show(overview);
      focus.follow(service, Boolean(overview?.wants_focus));
    });
    const menu = new Menu(service, () => popup.close());
    button.add_child(pill);
    popup.box.add_child(menu.actor);
    popup.connect("open-state-changed", (_, isOpen) => void menu.setOpen(isOpen));
    // A menu with no items of the usual kind would not open.
    popup.isEmpty = () => false;
    Main.panel.addToStatusArea(this.uuid, button);

    const windows = new Windows();
    this.#undo = () => {
      windows.destroy();
      focus.follow(service, false);
      service.destroy();
      button.destroy();
    };
  }

  disable() {
    this.#undo?.();
    this.#undo = undefined;
  }
}

/** @param {Overview | null} overview */
function lookOf(overview) {
  if (!overview) return "stopped";
  if (overview.state !== "idle") return overview.state;
  if (overview.waiting.length) return "waiting";
  return overview.muted ? "muted" : "idle";
}
