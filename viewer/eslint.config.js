import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    // src/web/modules.rs joins the modules into one script, and knows them only by these names.
    ignores: ["test/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "^\\.", message: 'Import it as "gridwright/PATH".' }] }] },
  },
  { files: ["test/**"], languageOptions: { globals: globals.node } },
];
