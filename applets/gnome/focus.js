// Reports the focused window, while the activity timeline is on.

import GLib from "gi://GLib";
import Shell from "gi://Shell";

/** @import { Service } from "./service.js" */

const LOOK_EVERY_SECONDS = 2;
const HEARTBEAT_MS = 60_000;
const AWAY_MS = 300_000;

export class Focus {
  #timer = 0;
  #last = { window: "", at: 0 };

  /** @param {Service} service @param {boolean} wanted */
  follow(service, wanted) {
    if (wanted === Boolean(this.#timer)) return;
    if (this.#timer) GLib.source_remove(this.#timer);
    this.#timer = wanted ? GLib.timeout_add_seconds(GLib.PRIORITY_LOW, LOOK_EVERY_SECONDS, () => this.#look(service)) : 0;
  }

  /** @param {Service} service */
  #look(service) {
    const window = global.backend.get_core_idle_monitor().get_idletime() > AWAY_MS ? null : global.display.focus_window;
    const application = window ? (Shell.WindowTracker.get_default().get_window_app(window)?.get_name() ?? "") : "";
    const title = window?.title?.slice(0, 1000) ?? "";
    if (this.#last.window !== application + title || Date.now() - this.#last.at >= HEARTBEAT_MS) {
      this.#last = { window: application + title, at: Date.now() };
      service.reportFocus(application, title).catch(() => {});
    }
    return GLib.SOURCE_CONTINUE;
  }
}
