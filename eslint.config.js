import js from "@eslint/js";
import globals from "globals";

const catalog = { gettext: "readonly", ngettext: "readonly", interpolate: "readonly" };

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...catalog } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text must stay text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
];
