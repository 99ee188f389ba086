// Builds elements. A text is only ever added as a text node, so none can become markup.

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean | (() => unknown)>} attributes A function is a listener.
 * @param {...(Node | string)} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, reporting(value));
    else made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [_kind]
 */
export function find(id, _kind) {
  return /** @type {Kind} */ (document.getElementById(id));
}

/** A line, with a lesser one below it. Each takes the direction of its own script.
 * @param {string} first @param {string} second @param {...Node} more */
export function lines(first, second, ...more) {
  return element("div", {}, element("p", { dir: "auto" }, first), ...more, element("small", { dir: "auto" }, second));
}

/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Shows a row for each item. Unchanged rows stay, and the focus stays on a row that is replaced.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLElement} build
 */
export function fill(list, items, build) {
  items.forEach((item, index) => {
    const source = JSON.stringify(item);
    const old = list.children[index];
    if (old && sources.get(old) === source) return;
    const row = build(item, index);
    const focused = old?.contains(document.activeElement) && document.activeElement?.getAttribute("aria-label");
    sources.set(row, source);
    if (old) old.replaceWith(row);
    else list.append(row);
    // Only to the same control, or Enter could press one that the user has not seen.
    [...row.querySelectorAll("button")].find((button) => focused && button.getAttribute("aria-label") === focused)?.focus();
  });
  while (list.children.length > items.length) list.lastChild?.remove();
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  find("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => find("toast").replaceChildren(), 7000);
}

/** @param {unknown} error */
export function reason(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A listener that shows its failure, and keeps a form from leaving the page.
 * @param {() => unknown} action */
export function reporting(action) {
  return async (/** @type {Event | undefined} */ event) => {
    if (event?.type === "submit") event.preventDefault();
    try {
      await action();
    } catch (error) {
      toast(reason(error));
    }
  };
}
