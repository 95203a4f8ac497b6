// The page's scripts run in a browser; the test that drives one runs in Node and in the page.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { curly: "error", eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["page/**"],
    languageOptions: { globals: { ...globals.browser, Terminal: "readonly", CanvasAddon: "readonly" } },
  },
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
