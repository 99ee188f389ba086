// What the panel's button opens.

import GLib from "gi://GLib";
import Shell from "gi://Shell";
import St from "gi://St";
import { BarLevel } from "resource:///org/gnome/shell/ui/barLevel.js";
import { Switch } from "resource:///org/gnome/shell/ui/popupMenu.js";

import { NAME } from "./service.js";
import { Section, button, column, iconButton, label, paragraph, row } from "./widgets.js";

/** @import { Overview, Routine, Task, Timer } from "../overview.js" */
/** @import { Service } from "./service.js" */

export class Menu {
  #service;
  /** @type {Overview | null} */
  #overview = null;
  #tick = 0;
  #isOpen = false;

  #headline = label("", "jarvis-headline");
  #talk = iconButton("audio-input-microphone", "Talk", () => this.#press(this.#isBusy() ? "stop" : "talk"));
  #mute = iconButton("microphone-disabled", "Mute", () => this.#press(this.#overview?.muted ? "unmute" : "mute"));
  #start = button("Start Jarvis", () => this.#report(this.#service.start()));
  #request = paragraph("", "dim");
  #reply = paragraph("");
  #problem = paragraph("", "jarvis-problem");
  #entry = new St.Entry({ hint_text: "Ask Jarvis", accessible_name: "Request", can_focus: true, x_expand: true });
  #waiting = new Section("", this.#question.bind(this));
  #timers = new Section("Timers", this.#timer.bind(this));
  #tasks = new Section("Tasks", this.#task.bind(this));
  #routines = new Section("Routines", this.#routine.bind(this));

  /** @param {Service} service @param {() => void} close */
  constructor(service, close) {
    this.#service = service;
    const dashboard = iconButton("view-fullscreen", "Open the command centre", () => {
      Shell.AppSystem.get_default().lookup_app(`${NAME}.desktop`)?.activate();
      close();
    });
    const lists = [this.#waiting, this.#timers, this.#tasks, this.#routines].map(({ actor }) => actor);
    const scroll = new St.ScrollView({ style_class: "jarvis-scroll", hscrollbar_policy: St.PolicyType.NEVER });
    const scrolled = column("jarvis-body", column("jarvis-rows", this.#request, this.#reply, this.#problem), ...lists);
    // @ts-expect-error Only GNOME 45 has, and needs, add_actor.
    (scroll.add_actor ?? scroll.set_child).call(scroll, scrolled);
    this.actor = column("jarvis-menu", row("jarvis-row", this.#headline, this.#talk, this.#mute, dashboard), this.#start, this.#entry, scroll);
    this.actor.connect("destroy", () => this.setOpen(false));
    this.#entry.clutter_text.connect("activate", () => this.#send());
    this.show(null);
  }

  /** @param {Overview | null} overview */
  show(overview) {
    this.#overview = overview;
    const turn = overview?.state === "listening" ? undefined : overview?.turns.at(-1);
    this.#headline.text = overview?.headline ?? "Jarvis is not running";
    this.#start.visible = !overview;
    this.#talk.visible = this.#mute.visible = this.#entry.visible = Boolean(overview);
    this.#mute.checked = Boolean(overview?.muted);
    this.#talk.accessible_name = this.#isBusy() ? "Stop" : "Talk";
    /** @type {St.Icon} */ (this.#talk.child).icon_name = this.#isBusy() ? "media-playback-stop-symbolic" : "audio-input-microphone-symbolic";
    setText(this.#request, overview?.draft || turn?.text);
    setText(this.#reply, overview?.waiting.length && turn?.outcome === "ask" ? "" : turn?.reply);
    this.#waiting.show(overview?.waiting ?? []);
    this.#tasks.show(overview?.tasks.filter(({ open }) => open) ?? []);
    this.#routines.show(overview?.routines ?? []);
    this.#countDown();
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.#isOpen = isOpen;
    if (this.#tick) GLib.source_remove(this.#tick);
    this.#tick = 0;
    if (!isOpen) return;
    setText(this.#problem, "");
    this.#entry.grab_key_focus();
    this.#countDown();
    this.#tick = GLib.timeout_add(GLib.PRIORITY_DEFAULT, 500, () => this.#countDown());
  }

  #countDown() {
    const { timers = [], now = 0 } = this.#overview ?? {};
    const rows = this.#timers.show(timers.map(({ id, label, paused }) => ({ id, label, paused })));
    timers.forEach(({ left, paused }, index) => {
      const seconds = Math.max(0, Math.ceil((left - (paused ? 0 : Date.now() - now)) / 1000));
      const [hours, rest] = [Math.floor(seconds / 3600), new Date(seconds * 1000).toISOString().slice(14, 19)];
      /** @type {St.Label} */ (rows[index].get_child_at_index(1)).text = hours ? `${hours}:${rest}` : rest;
    });
    return this.#isOpen;
  }

  #isBusy() {
    return (this.#overview?.state ?? "idle") !== "idle";
  }

  #send() {
    const text = this.#entry.text;
    if (!text.trim()) return;
    this.#entry.text = "";
    this.#report(this.#service.ask(text));
  }

  /** @param {string} name */
  #press(name, id = 0) {
    this.#report(this.#service.press(name, id));
  }

  /** @param {Promise<unknown>} call */
  #report(call) {
    setText(this.#problem, "");
    call.catch((/** @type {Error} */ error) => setText(this.#problem, error.message));
  }

  /** @param {Overview["waiting"][0]} call */
  #question({ id, description }) {
    const buttons = row("jarvis-row", button("Deny", () => this.#press("deny", id)), button("Confirm", () => this.#press("confirm", id), "default"));
    return column("jarvis-question", label("Needs your confirmation", "jarvis-heading"), paragraph(description), buttons);
  }

  /** @param {Pick<Timer, "id" | "label" | "paused">} timer */
  #timer({ id, label: name, paused }) {
    const left = Object.assign(label("", "jarvis-time"), { x_expand: false });
    return row("jarvis-row", label(paused ? `${name} (paused)` : name), left, this.#cancel(name, "cancel-timer", id));
  }

  /** @param {Task} task */
  #task({ id, title, activity, state, progress }) {
    const bar = Object.assign(new BarLevel({ style_class: "slider jarvis-progress" }), { value: progress });
    return row("jarvis-row", column("", label(title), bar, label(activity || state, "jarvis-detail dim")), this.#cancel(title, "cancel-task", id));
  }

  /** @param {Routine} routine */
  #routine({ id, title, when, enabled }) {
    const toggle = new St.Button({ child: new Switch(enabled), accessible_name: title, toggle_mode: true, checked: enabled, can_focus: true });
    toggle.child.reactive = false;
    toggle.connect("clicked", () => this.#press(enabled ? "disable-routine" : "enable-routine", id));
    return row("jarvis-row", column("", label(title), label(when, "jarvis-detail dim")), toggle);
  }

  /** @param {string} name @param {string} action @param {number} id */
  #cancel(name, action, id) {
    return iconButton("window-close", `Cancel ${name}`, () => this.#press(action, id), "jarvis-small");
  }
}

/** @param {St.Label} target @param {string} [text] */
function setText(target, text = "") {
  Object.assign(target, { text, visible: text !== "" });
}
