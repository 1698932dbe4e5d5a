import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";
import { importDirection } from "./scripts/layers.js";
import { noOpNames } from "./scripts/op-names.js";

export default typescript.config(
  { ignores: ["dist", "build", "coverage", "fixtures"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }] },
  },
  {
    files: ["src/**"],
    plugins: { acclower: { rules: { "import-direction": importDirection, "no-op-names": noOpNames } } },
    rules: {
      "acclower/import-direction": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "ExportNamedDeclaration > VariableDeclaration[kind!='const']",
          message: "The bundle copies exports; see scripts/build.js.",
        },
        {
          selector: "ObjectExpression > SpreadElement ~ Property[kind!='init']",
          message: "The bundle would call this accessor once; see scripts/bundle.js.",
        },
      ],
    },
  },
  {
    files: ["src/passes/**", "src/hosts/**"],
    // These match the ops that a user names in a pipeline's text.
    ignores: ["src/passes/manager.ts", "src/passes/pipeline.ts"],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "acclower/no-op-names": "error" },
  },
  {
    files: ["grammars/**"],
    rules: { "no-undef": "off", "no-control-regex": "off", "@typescript-eslint/no-require-imports": "off" },
  },
  { files: ["bin/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
);
