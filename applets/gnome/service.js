// Jarvis on the session bus. It may stop and start at any time.

import Gio from "gi://Gio";
import GLib from "gi://GLib";

/** @import { Overview } from "../overview.js" */

export const NAME = "org.jarvis.Assistant";
const PATH = "/org/jarvis/Assistant";
/** A model may think for minutes. */
const PATIENCE_MS = 600_000;

export class Service {
  #watch;
  #following = new Gio.Cancellable();
  #all = new Gio.Cancellable();

  /** @param {(overview: Overview | null) => void} show Null means that it is not running. */
  constructor(show) {
    const appeared = () => this.#follow(show).catch(() => {});
    const vanished = () => {
      this.#following.cancel();
      show(null);
    };
    this.#watch = Gio.bus_watch_name(Gio.BusType.SESSION, NAME, Gio.BusNameWatcherFlags.NONE, appeared, vanished);
  }

  /** @param {(overview: Overview) => void} show */
  async #follow(show) {
    const following = (this.#following = new Gio.Cancellable());
    for (let revision = 0; ; ) {
      const asked = new GLib.Variant("(u)", [revision]);
      const [json] = await call("Assistant1", "Follow", asked, Gio.DBusCallFlags.NO_AUTO_START, following);
      const overview = JSON.parse(json);
      revision = overview.revision;
      show(overview);
    }
  }

  /** @param {string} text */
  ask(text) {
    return call("Assistant1", "Ask", new GLib.Variant("(s)", [text]), Gio.DBusCallFlags.NONE, this.#all);
  }

  /** @param {string} button */
  press(button, id = 0) {
    return call("Assistant1", "Press", new GLib.Variant("(sx)", [button, id]), Gio.DBusCallFlags.NONE, this.#all);
  }

  /** Any call has the bus start it. */
  start() {
    return call("Assistant1", "Follow", new GLib.Variant("(u)", [0]), Gio.DBusCallFlags.NONE, this.#all);
  }

  /** @param {string} application @param {string} title */
  reportFocus(application, title) {
    return call("Memory1", "ReportFocus", new GLib.Variant("(ss)", [application, title]), Gio.DBusCallFlags.NO_AUTO_START, this.#all);
  }

  destroy() {
    Gio.bus_unwatch_name(this.#watch);
    this.#following.cancel();
    this.#all.cancel();
  }
}

/**
 * @param {string} face @param {string} method @param {GLib.Variant} values
 * @param {Gio.DBusCallFlags} flags @param {Gio.Cancellable} cancellable
 * @returns {Promise<string[]>}
 */
function call(face, method, values, flags, cancellable) {
  return new Promise((resolve, reject) => {
    Gio.DBus.session.call(NAME, PATH, `org.jarvis.${face}`, method, values, null, flags, PATIENCE_MS, cancellable, (_, result) => {
      try {
        resolve(/** @type {string[]} */ (Gio.DBus.session.call_finish(result).deepUnpack()));
      } catch (error) {
        if (!cancellable.is_cancelled()) reject(new Error(String(error).replace(/^.*?GDBus\.Error:[\w.]+: /, "")));
      }
    });
  });
}
