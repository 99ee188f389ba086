// Devices, the voice and chat models, each with a test.

import { json } from "./api.js";
import { element, fill, find, lines, reason, reporting } from "./dom.js";

/** @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */
const fields = document.querySelectorAll("#settings [name]");

export async function open() {
  /** @type {{values: Record<string, string>, choices: Record<string, string[]>, models: {name: string, host: string, hosted: boolean}[]}} */
  const { values, choices, models } = await json("settings");
  for (const field of fields) {
    const value = values[field.name];
    if (field.name in choices) fill(field, [...new Set([...choices[field.name], value])], (name) => new Option(name, name));
    if (field !== document.activeElement) field.value = value;
  }
  fill(find("models"), models, ({ name, host, hosted }, index) => {
    const output = element("output", {});
    return element(
      "li",
      {},
      lines(name, `${host} · ${hosted ? "hosted" : "local"}`),
      element("button", { "aria-label": `Test ${name}`, click: () => test(`model?${new URLSearchParams({ name })}`, output) }, "Test"),
      element("button", { "aria-label": `Remove ${name}`, click: () => json(`models/${index}`, { method: "DELETE" }).finally(open) }, "Remove"),
      output,
    );
  });
}

/** @param {string} part @param {Element} output */
async function test(part, output) {
  Object.assign(output, { className: "", textContent: part === "microphone" ? "Say something…" : "Testing…" });
  try {
    output.textContent = (await json(`test/${part}`, { method: "POST" })).finding;
  } catch (error) {
    Object.assign(output, { className: "failed", textContent: reason(error) });
  }
}

async function addModel() {
  const [url, name] = ["model-url", "model-name"].map((id) => find(id, HTMLInputElement).value.trim());
  await json("models", { body: { url, name } });
  find("new-model", HTMLFormElement).reset();
  await open();
}

for (const field of fields) {
  field.addEventListener("change", reporting(() => json("settings", { body: { key: field.name, value: field.value } })));
}
for (const button of document.querySelectorAll("[data-test]")) {
  button.addEventListener("click", () => test(button.getAttribute("data-test") ?? "", button.nextElementSibling ?? button));
}
find("new-model").addEventListener("submit", reporting(addModel));
