// The lint rule that keeps imports pointing one way. docs/architecture.md explains the folders.
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { root } from "./parser-sources.js";

/** The entries of `src`, lowest first. Each imports only from itself and from the rows above its own. */
const layers = [
  ["source"],
  ["syntax", "preprocess", "ir"],
  ["dialects"],
  ["hosts"],
  ["openacc"],
  ["passes", "openmp", "llvm-ir"],
  ["c", "fortran"],
  ["check"],
  ["driver"],
  ["node"],
  ["toolchain", "golden"],
  ["lsp", "library"],
  ["cli", "index.ts"],
];
/** The modules of Node that reach neither files nor the process. */
const pure = ["node:path", "node:buffer", "node:crypto", "node:zlib"];

const entryOf = (path) => relative(join(root, "src"), path).split(sep)[0];
const levelOf = (entry) => layers.findIndex((layer) => layer.includes(entry));

export const importDirection = {
  meta: { type: "problem" },
  create(context) {
    const own = entryOf(context.filename);
    const isCore = levelOf(own) < levelOf("node");
    const refuse = (node, message) => context.report({ node, message: `${message}; see docs/architecture.md.` });

    function checkImport({ source }) {
      const name = source?.value;
      if (typeof name !== "string") return;
      if (isCore && isBuiltin(name) && !pure.includes(name))
        refuse(source, `'${own}' takes an Environment, not '${name}'`);
      const other = name.startsWith(".") ? entryOf(resolve(dirname(context.filename), name)) : own;
      if (other !== own && levelOf(other) >= levelOf(own)) refuse(source, `'${own}' may not depend on '${other}'`);
    }

    if (levelOf(own) < 0) return { Program: (node) => refuse(node, `'${own}' needs a place in scripts/layers.js`) };
    return {
      "ImportDeclaration, ImportExpression, TSImportType, ExportNamedDeclaration, ExportAllDeclaration": checkImport,
      Program(node) {
        const uses = isCore ? context.sourceCode.getScope(node).set.get("process")?.references : undefined;
        for (const { identifier } of uses ?? []) refuse(identifier, `'${own}' takes an Environment, not 'process'`);
      },
    };
  },
};
