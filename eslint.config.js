import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of `src`, lowest first. A folder imports only from its own row and the rows above it. */
const layers = [
  ["source"],
  ["syntax", "preprocess", "ir"],
  ["dialects"],
  ["hosts"],
  ["openacc"],
  ["passes"],
  ["c", "fortran"],
  ["check"],
  ["driver"],
  ["node"],
  ["toolchain", "golden"],
  ["cli", "lsp", "library"],
];
const firstOuterLayer = layers.findIndex((layer) => layer.includes("node"));

const importRules = layers.flatMap((layer, level) =>
  layer.map((folder) => {
    const higher = layers.slice(level + 1).flat();
    const patterns = higher.map((name) => ({
      regex: `^(\\.\\./)+${name}/`,
      message: `'${folder}' may not depend on '${name}'; see docs/architecture.md.`,
    }));
    if (level < firstOuterLayer) {
      patterns.push({ regex: "^node:(?!path$|buffer$|crypto$)", message: "The core takes an Environment." });
    }
    return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
  }),
);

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
    rules: {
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
    files: ["grammars/**"],
    rules: { "no-undef": "off", "no-control-regex": "off", "@typescript-eslint/no-require-imports": "off" },
  },
  { files: ["bin/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  importRules,
);
