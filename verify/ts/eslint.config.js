import js from "@eslint/js";
import ts from "typescript-eslint";

const globals = ["Buffer", "TextDecoder", "TextEncoder", "URL", "process"];

export default ts.config(
  { ignores: ["dist/"] },
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) } },
  {
    files: ["src/**/*.ts", "tools/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
);
