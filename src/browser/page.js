// Reads one frame and works its controls. It runs in an isolated world, which the page's own
// scripts cannot alter. It reports facts; guard.rs decides what they mean.
/// <reference lib="es2024" />
(() => {
  const MOST_ITEMS = 4000;
  const MOST_CHARACTERS = 500_000;
  const MOST_OPTIONS = 20;
  const LONGEST_TEXT = 400;
  const UNREAD = new Set(["SCRIPT", "STYLE", "NOSCRIPT", "TEMPLATE", "IFRAME", "svg", "CANVAS"]);
  const MARGINS = "nav, header, footer, aside, [role=navigation], [role=banner], [role=contentinfo]";
  const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [role=link]";
  /** @type {Record<string, string>} */
  const INPUTS = {
    submit: "button", button: "button", image: "button", reset: "button",
    checkbox: "checkbox", radio: "radio", file: "file",
  };
  /** @type {Record<string, string>} */
  const ROLES = {
    button: "button", link: "button", menuitem: "button", combobox: "button", tab: "tab",
    option: "option", checkbox: "checkbox", menuitemcheckbox: "checkbox", radio: "radio",
    menuitemradio: "radio", switch: "switch",
  };

  /** @type {Element[]} The element of each item that `look` gave. */
  const elements = [];
  let inspected = "";
  let sealed = "";

  /** @param {string | null | undefined} text */
  const tidy = (text, longest = LONGEST_TEXT) =>
    (text ?? "").replace(/\s+/g, " ").trim().slice(0, longest).toWellFormed();

  /** @param {Element | null | undefined} element */
  const textOf = (element) =>
    element instanceof HTMLElement ? element.innerText : (element?.textContent ?? "");

  /** A ticking clock is not a change. @param {string} text */
  const timeless = (text) => text.replace(/\b\d{1,2}:\d\d:\d\d\b/g, "");

  /** @param {Element} element */
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

  /**
   * @param {Element} element
   * @returns {element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement}
   */
  const isField = (element) => element.matches("input, textarea, select");

  /** @param {Element} element */
  function roleOf(element) {
    if (element instanceof HTMLInputElement) return INPUTS[element.type] ?? "field";
    if (element instanceof HTMLSelectElement) return "select";
    if (element instanceof HTMLTextAreaElement) return "field";
    if (element instanceof HTMLElement && element.isContentEditable) return "field";
    const declared = ROLES[element.getAttribute("role") ?? ""];
    if (element.matches("a[href]") && (!declared || element.role === "link")) return "link";
    return declared ?? (element.matches("button, summary") ? "button" : "");
  }

  /** @param {Element} element */
  function nameOf(element) {
    const labels = (element.getAttribute("aria-labelledby") ?? "").split(" ");
    const labelled = labels.map((id) => textOf(document.getElementById(id))).join(" ");
    const spoken = tidy(labelled) || tidy(element.ariaLabel);
    if (isField(element) || roleOf(element) === "field") {
      const own = isField(element) ? [...(element.labels ?? [])].map(labelText).join(" ") : "";
      const value = isField(element) && roleOf(element) === "button" ? element.value : "";
      const others = ["placeholder", "title", "alt", "name"].map((key) => element.getAttribute(key));
      return [value, spoken, own, ...others].map((name) => tidy(name)).find(Boolean) ?? "";
    }
    const [shown, picture] = [tidy(textOf(element)), element.querySelector("[alt], title")];
    // Both, so that neither can hide what the other says.
    if (shown && spoken && !spoken.includes(shown)) return tidy(`${shown} (${spoken})`);
    const fallback = element.getAttribute("title") ?? picture?.getAttribute("alt") ?? textOf(picture);
    return spoken || shown || tidy(fallback);
  }

  /** Without the options of a list that is inside it. @param {HTMLLabelElement} label */
  function labelText(label) {
    const parts = [...label.childNodes].filter((node) => node !== label.control);
    return parts.map((node) => node.textContent).join("");
  }

  /** What its markup calls it. @param {Element} element @param {string[]} keys */
  const marks = (element, keys) => keys.map((key) => element.getAttribute(key) ?? "").join(" ");

  /** @param {Element} element */
  function valueOf(element) {
    if (element instanceof HTMLSelectElement) {
      return [...element.selectedOptions].map((option) => option.text).join(", ");
    }
    if (element instanceof HTMLInputElement) {
      if (element.type === "password") return element.value && "*";
      if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join();
      if (element.matches("[type=checkbox], [type=radio]")) return element.checked ? "on" : "";
    }
    if (roleOf(element) === "field") return isField(element) ? element.value : textOf(element);
    return element.ariaChecked === "true" || element.ariaSelected === "true" ? "on" : "";
  }

  /** @param {Element} element */
  const control = (element) => ({
    role: roleOf(element) || "button",
    name: nameOf(element),
    value: tidy(valueOf(element), 2000),
    marks: isField(element) ? tidy(marks(element, ["type", "autocomplete", "name", "id"])) : "",
    required: element.matches(":required"),
    disabled: element.matches(":disabled, [aria-disabled=true]"),
    options: [...element.querySelectorAll("option")].slice(0, MOST_OPTIONS).map((option) => tidy(option.text)),
  });

  /** @param {Element} element @returns {Iterable<Node>} */
  function childrenOf(element) {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (slotted.length) return slotted;
    if (element.matches("details:not([open])")) return element.querySelectorAll(":scope > summary");
    return (element.shadowRoot ?? element).childNodes;
  }

  /** The frame's text and controls in order, or only a dialog's if one covers the rest. */
  async function look() {
    if (document.readyState === "loading") {
      await new Promise((ready) => {
        document.addEventListener("DOMContentLoaded", ready);
        setTimeout(ready, 3000);
      });
    }
    /** @type {object[]} */
    const items = [];
    let run = "";
    let characters = 0;
    /** @param {Element} element @param {object} item */
    const add = (element, item) => items.push({ id: elements.push(element) - 1, ...item });
    /** @param {Element} element @param {boolean} margin */
    const flush = (element, margin) => {
      if (!run) return;
      const text = tidy(run, 20_000);
      characters += text.length;
      if (/[\p{L}\p{N}]/u.test(text)) add(element, { text, margin });
      run = "";
    };
    /** @param {Element} element @param {boolean} inMargin @param {boolean} pointing */
    const walk = (element, inMargin, pointing) => {
      if (items.length >= MOST_ITEMS || characters >= MOST_CHARACTERS || UNREAD.has(element.tagName)) return;
      const style = getComputedStyle(element);
      // Sites hide the real file field behind a button of their own.
      if (style.display === "none" && !element.matches("input[type=file]")) return;
      const visible = style.visibility === "visible";
      const margin = inMargin || (element.matches(MARGINS) && !element.closest("main, article"));
      const labelled = element instanceof HTMLLabelElement ? element.control : null;
      const stoodFor = labelled?.matches("[type=checkbox], [type=radio]") && !isShown(labelled);
      const points = style.cursor === "pointer";
      const scripted = (element.hasAttribute("onclick") || (points && !pointing)) && !labelled;
      if (stoodFor || roleOf(element) || (scripted && !element.querySelector(CONTROLS))) {
        flush(element, inMargin);
        const target = stoodFor && labelled ? labelled : element;
        if (visible) add(target, { control: control(target), margin });
        return;
      }
      const block = !style.display.startsWith("inline") && style.display !== "table-cell";
      if (block) flush(element, inMargin);
      for (const child of childrenOf(element)) {
        if (child instanceof Element) walk(child, margin, points);
        else if (child instanceof Text && visible && !labelled) run += child.data;
      }
      if (block) flush(element, margin);
      else if (element.matches("td, th, br")) run += element.matches("br") ? " " : " | ";
    };
    const dialog = [...document.querySelectorAll(":modal, [aria-modal=true]")].findLast(isShown);
    const root = dialog ?? document.body;
    if (root && innerWidth > 1 && innerHeight > 1) walk(root, false, false);
    return { title: tidy(document.title), size: document.documentElement.outerHTML.length, items };
  }

  /** @param {Element} element */
  const formOf = (element) =>
    (isField(element) || element instanceof HTMLButtonElement ? element.form : element.closest("form"));

  /** A field named "elements" would hide the form's own property. @param {HTMLFormElement} form */
  const membersOf = (form) =>
    /** @type {Element[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", form)]);

  /** @param {Element} element */
  const isSubmitter = (element) =>
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    ["submit", "image"].includes(element.type);

  /** The names of its icons, and whatever else its author called it. @param {Element} element */
  function hintsOf(element) {
    const keys = ["id", "class", "name", "title", "data-testid", "data-action", "data-icon"];
    const icons = [...element.querySelectorAll("i, span, svg, use, img")].slice(0, 8);
    const hints = icons.map((icon) => marks(icon, [...keys, "href", "alt"]));
    return tidy([marks(element, keys), ...hints].join(" "));
  }

  /** @param {HTMLFormElement} form @param {Element} element */
  function formFacts(form, element) {
    const members = membersOf(form);
    const button = isSubmitter(element) ? element : members.find(isSubmitter);
    const action = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    const fields = members.filter((member) => isField(member) && roleOf(member) !== "button");
    return {
      action: URL.parse(action || location.href, document.baseURI)?.href ?? "",
      button: button ? nameOf(button) : "",
      hints: button ? hintsOf(button) : "",
      search: Boolean(form.closest("search, [role=search]")),
      fields: fields.filter((field) => !field.matches("[type=hidden]")).map(control),
    };
  }

  /** The words around it: those of the smallest part of the page that has some. @param {Element} element */
  function nearby(element) {
    const own = tidy(textOf(element)).length;
    let around = element;
    while (around.parentElement && tidy(textOf(around)).length < own + 12) around = around.parentElement;
    return tidy(textOf(around), 200);
  }

  /** @param {Element} element */
  function facts(element) {
    const form = formOf(element);
    const link = element instanceof HTMLAnchorElement ? element : null;
    const scripted = element.matches(
      "[onclick], [data-method], [data-turbo-method], [href='#'], [href=''], [href^='javascript:' i]",
    );
    return {
      control: control(element),
      hints: hintsOf(element),
      link: link && !scripted ? link.href : null,
      reveals: element.matches("summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false])"),
      submits: Boolean(form) && isSubmitter(element),
      form: form && formFacts(form, element),
      nearby: nearby(element),
      address: location.href,
    };
  }

  /** All that a person may have gone by, and all that a form would send. */
  function state() {
    const fields = [...document.querySelectorAll("input, textarea, select")].filter(isField);
    const values = fields.map((field) => [field.value, field.matches(":checked")]);
    return JSON.stringify([location.href, timeless(textOf(document.body)), values]);
  }

  /** @param {Element} element @param {string[]} types */
  const announce = (element, ...types) =>
    types.forEach((type) => element.dispatchEvent(new Event(type, { bubbles: true })));

  /** @type {Record<string, (element: HTMLElement, text: string) => boolean>} */
  const gestures = {
    click(element) {
      const init = { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" };
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
        element.dispatchEvent(new PointerEvent(type, init));
      }
      return true;
    },
    type(element, text) {
      element.focus();
      // The page may have moved the focus to a field that must not be typed in.
      const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
      if (root.activeElement !== element || element.matches("[type=password], [readonly]")) return false;
      if (element instanceof HTMLInputElement && /date|time|month|week|range|color/.test(element.type)) {
        element.value = text;
      } else {
        document.execCommand("selectAll");
        document.execCommand(text ? "insertText" : "delete", false, text);
      }
      announce(element, "input", "change");
      return !text || Boolean(valueOf(element));
    },
    select(element, text) {
      const options = [...element.querySelectorAll("option")].filter((option) => !option.disabled);
      const wanted = text.toLowerCase();
      const option =
        options.find(({ text, value }) => [tidy(text), value].some((own) => own.toLowerCase() === wanted)) ??
        options.find(({ text }) => text.toLowerCase().includes(wanted));
      if (!option) return false;
      option.selected = true;
      announce(element, "input", "change");
      return true;
    },
    enter(element) {
      const init = { key: "Enter", code: "Enter", keyCode: 13, bubbles: true, cancelable: true };
      const unhandled = ["keydown", "keypress"].every((type) =>
        element.dispatchEvent(new KeyboardEvent(type, init)),
      );
      element.dispatchEvent(new KeyboardEvent("keyup", init));
      const form = formOf(element);
      if (unhandled && form && element instanceof HTMLInputElement) {
        const button = /** @type {HTMLElement | undefined} */ (membersOf(form).find(isSubmitter));
        if (button) button.click();
        else HTMLFormElement.prototype.requestSubmit.call(form);
      }
      return true;
    },
  };

  return {
    look,
    /** @param {number} id */
    element: (id) => elements[id],
    /** @param {number} id */
    reveal: (id) => elements[id].scrollIntoView({ behavior: "instant" }),
    seal: () => void (sealed = state()),
    isAsSealed: () => sealed === state(),
    /** @param {number} id */
    inspect(id) {
      if (!elements[id].isConnected) return null;
      const found = facts(elements[id]);
      inspected = timeless(JSON.stringify(found));
      return found;
    },
    /**
     * Checks and acts in one go, so that the page has no chance to change in between.
     * @param {number} id @param {string} gesture @param {string} text @param {boolean} confirmed
     */
    act(id, gesture, text, confirmed) {
      const element = /** @type {HTMLElement} */ (elements[id]);
      const same = element.isConnected && inspected === timeless(JSON.stringify(facts(element)));
      if (!same || (confirmed && sealed !== state())) return "changed";
      element.scrollIntoView({ block: "center", behavior: "instant" });
      return gesture === "upload" || gestures[gesture](element, text) ? "done" : "refused";
    },
  };
})();
