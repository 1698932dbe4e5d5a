import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";
import { noImportCycles } from "./scripts/import-cycles.js";
import { importDirection } from "./scripts/layers.js";
import { noOpNames } from "./scripts/op-names.js";

const unsafeInBundle = [
  {
    selector: "ExportNamedDeclaration > VariableDeclaration[kind!='const']",
    message: "The bundle copies exports; see scripts/build.js.",
  },
  {
    selector: "ObjectExpression > SpreadElement ~ Property[kind!='init']",
    message: "The bundle would call this accessor once; see scripts/bundle.js.",
  },
];

const assignmentInExpression = {
  selector: "AssignmentExpression:not(ExpressionStatement > *, ForStatement > .init, ForStatement > .update)",
  message: "Give this assignment a statement of its own.",
};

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
    plugins: {
      acclower: {
        rules: { "import-direction": importDirection, "no-import-cycles": noImportCycles, "no-op-names": noOpNames },
      },
    },
    rules: {
      "acclower/import-direction": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "acclower/no-import-cycles": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/consistent-type-assertions": ["error", { assertionStyle: "never" }],
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-restricted-syntax": ["error", ...unsafeInBundle, assignmentInExpression],
    },
  },
  {
    // An op's definition decides the types of its fields, and a kind those of its parameters. TypeScript cannot follow
    // that, so these files assert it, and give the rest of the compiler accessors that need no casts.
    files: ["builder", "entity", "family", "fields", "operation"].map((name) => `src/ir/${name}.ts`),
    rules: { "@typescript-eslint/consistent-type-assertions": "off" },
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
