// What a prebuilt parser is made from. Its hash is built in, so that a test can tell when the binary is stale.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** For each grammar, the folders of `grammars` and the packages that it builds on, and where its nodes' types go. */
export const grammars = {
  c: { folders: ["c"], packages: ["tree-sitter-c"], nodeTypes: "src/c/syntax/c-nodes.ts" },
  cpp: {
    folders: ["c", "cpp"],
    packages: ["tree-sitter-c", "tree-sitter-cpp"],
    nodeTypes: "src/c/syntax/cpp-nodes.ts",
  },
  fortran: { folders: ["fortran"], packages: [], nodeTypes: "src/fortran/syntax/nodes.ts" },
};

export function sourceHash(name) {
  const hash = createHash("sha256");
  for (const folder of ["shim", ...grammars[name].folders]) {
    for (const file of readdirSync(join(root, "grammars", folder)).sort()) {
      hash.update(file).update(readFileSync(join(root, "grammars", folder, file)));
    }
  }
  const versions = JSON.parse(readFileSync(join(root, "grammars/package.json"), "utf8")).devDependencies;
  for (const dependency of ["tree-sitter", ...grammars[name].packages]) hash.update(versions[dependency]);
  return hash.digest("hex").slice(0, 16);
}
