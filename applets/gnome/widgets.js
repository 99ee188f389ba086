// The few kinds of widget that the menu is made of. No label reads markup.

import Clutter from "gi://Clutter";
import Pango from "gi://Pango";
import St from "gi://St";

const CENTRE = Clutter.ActorAlign.CENTER;

/** @param {string} style @param {...Clutter.Actor} children */
export function row(style, ...children) {
  const box = new St.BoxLayout({ style_class: style, x_expand: true });
  children.forEach((child) => box.add_child(child));
  return box;
}

/** @param {string} style @param {...Clutter.Actor} children */
export function column(style, ...children) {
  const box = row(style, ...children);
  // Through the layout, since the box's own property changed its name in GNOME 48.
  /** @type {Clutter.BoxLayout} */ (box.layout_manager).orientation = Clutter.Orientation.VERTICAL;
  return box;
}

/** @param {string} text */
export function label(text, style = "") {
  return new St.Label({ text, style_class: style, x_expand: true, y_align: CENTRE, opacity: style.includes("dim") ? 180 : 255 });
}

/** A label that is never cut short. @param {string} text */
export function paragraph(text, style = "") {
  const made = label(text, style);
  Object.assign(made.clutter_text, { line_wrap: true, line_wrap_mode: Pango.WrapMode.WORD_CHAR, ellipsize: Pango.EllipsizeMode.NONE });
  return made;
}

/** @param {string} text @param {() => void} action */
export function button(text, action, style = "") {
  const made = new St.Button({ label: text, style_class: `button ${style}`, can_focus: true, x_expand: true });
  made.connect("clicked", action);
  return made;
}

/** @param {string} icon @param {string} name @param {() => void} action */
export function iconButton(icon, name, action, style = "") {
  const child = new St.Icon({ icon_name: `${icon}-symbolic` });
  const made = new St.Button({ child, accessible_name: name, style_class: `icon-button ${style}`, can_focus: true, y_align: CENTRE });
  made.connect("clicked", action);
  return made;
}

/** A titled list that hides while it is empty, and keeps the rows that have not changed.
 * @template Item */
export class Section {
  #rows = column("jarvis-rows");
  #build;
  /** @type {string[]} */
  #sources = [];

  /** @param {string} title @param {(item: Item) => Clutter.Actor} build */
  constructor(title, build) {
    this.actor = column("jarvis-rows", ...(title ? [label(title, "jarvis-heading dim")] : []), this.#rows);
    this.#build = build;
  }

  /** @param {Item[]} items */
  show(items) {
    const [old, sources] = [this.#rows.get_children(), items.map((item) => JSON.stringify(item))];
    old.forEach((actor, index) => sources[index] === this.#sources[index] || actor.destroy());
    items.forEach((item, index) => sources[index] === this.#sources[index] || this.#rows.insert_child_at_index(this.#build(item), index));
    this.#sources = sources;
    this.actor.visible = items.length > 0;
    return this.#rows.get_children();
  }
}
