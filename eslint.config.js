import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { argsIgnorePattern: "^_" }], eqeqeq: "error", "prefer-const": "error" } },
  { files: ["dashboard/**", "src/**"], languageOptions: { globals: globals.browser } },
  { files: ["applets/gnome/**", "tests/system/**"], languageOptions: { globals: { global: "readonly" } } },
  { files: ["applets/kwin/**"], languageOptions: { sourceType: "script", globals: { workspace: "readonly", KWin: "readonly" } } },
  { files: ["tests/jarvis/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
