// Lets Jarvis, and no other program, list and arrange windows. src/desktop/windows.rs describes how.

import Gio from "gi://Gio";
import GLib from "gi://GLib";
import Meta from "gi://Meta";
import Shell from "gi://Shell";
import * as Main from "resource:///org/gnome/shell/ui/main.js";

import { NAME } from "./service.js";

const INTERFACE = `<node><interface name="org.jarvis.Shell1"><method name="Windows">
  <arg name="request" type="s" direction="in"/><arg name="windows" type="s" direction="out"/>
</method></interface></node>`;

export class Windows {
  #jarvis = "";
  #exported = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
  #watch = Gio.bus_watch_name(Gio.BusType.SESSION, NAME, Gio.BusNameWatcherFlags.NONE, (...[, , owner]) => (this.#jarvis = owner), null);
  #name;

  constructor() {
    this.#exported.export(Gio.DBus.session, "/org/jarvis/Shell");
    this.#name = Gio.bus_own_name_on_connection(Gio.DBus.session, "org.jarvis.Shell", Gio.BusNameOwnerFlags.NONE, null, null);
  }

  /** @param {[string]} values @param {Gio.DBusMethodInvocation} call */
  WindowsAsync([request], call) {
    if (call.get_sender() !== this.#jarvis) return call.return_dbus_error("org.freedesktop.DBus.Error.AccessDenied", "only Jarvis may ask");
    const { act, id, area } = JSON.parse(request);
    const all = global.display.sort_windows_by_stacking(global.display.list_all_windows().filter((window) => !window.skip_taskbar));
    call.return_value(new GLib.Variant("(s)", [JSON.stringify(all.map(describe))]));
    const window = all.find((one) => String(one.get_id()) === id);
    if (window) perform(window, act, area);
  }

  destroy() {
    Gio.bus_unown_name(this.#name);
    Gio.bus_unwatch_name(this.#watch);
    this.#exported.unexport();
  }
}

/** @param {Meta.Window} window @param {string} act @param {[number, number, number, number]} area */
function perform(window, act, area) {
  if (act === "close") return window.delete(global.display.get_current_time_roundtrip());
  if (act === "minimise") return window.minimize();
  if (act === "focus") return Main.activateWindow(window, global.display.get_current_time_roundtrip());
  window.unminimize();
  // Before GNOME 49 these take the directions.
  const directions = window.maximize.length ? [Meta.MaximizeFlags.BOTH] : [];
  Reflect.apply(act === "maximise" ? window.maximize : window.unmaximize, window, directions);
  if (act === "place") window.move_resize_frame(true, ...area);
}

/** @param {Meta.Window} window */
function describe(window) {
  const [area, room] = [window.get_frame_rect(), window.get_work_area_current_monitor()].map((box) => [box.x, box.y, box.width, box.height]);
  const owner = Shell.WindowTracker.get_default().get_window_app(window);
  const entry = owner && !owner.is_window_backed() ? owner.get_id() : null;
  return {
    id: String(window.get_id()),
    title: window.title ?? "",
    application: entry?.replace(/\.desktop$/, "") ?? window.wm_class ?? "",
    focused: window.has_focus(),
    minimised: window.minimized,
    maximised: window.maximized_horizontally && window.maximized_vertically,
    area,
    room,
  };
}
