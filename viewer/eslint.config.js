import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    // An exported page holds its modules as data: URLs, from which a relative path cannot be resolved.
    ignores: ["test/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "^\\.", message: 'Import it as "gridwright/PATH".' }] }] },
  },
  { files: ["test/**"], languageOptions: { globals: globals.node } },
];
