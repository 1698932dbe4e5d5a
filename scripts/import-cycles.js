// The lint rule that refuses a cycle of imports. A cycle makes each of its files depend on all the others.
import { readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

/** The files that each file on disk imports, with the time of its last change, since an editor lints many times. */
const cache = new Map();

/** Returns the relative imports of a text. Those of types alone vanish from the bundle, and `import()` runs later. */
function importsIn(path, text) {
  const { statements } = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  return statements
    .filter((statement) => statement.moduleSpecifier?.text.startsWith("."))
    .filter((statement) => !(statement.importClause ?? statement).isTypeOnly)
    .map(({ moduleSpecifier }) => ({ target: resolve(dirname(path), moduleSpecifier.text), end: moduleSpecifier.end }));
}

function importsOf(path) {
  const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (changed === undefined) return [];
  if (cache.get(path)?.changed !== changed)
    cache.set(path, { changed, imports: importsIn(path, readFileSync(path, "utf8")) });
  return cache.get(path).imports;
}

/** Returns the shortest chain of imports from one file to another, if there is one. It skips the files in `dead`. */
function chainBetween(from, to, dead) {
  const chains = new Map([[from, [from]]]);
  for (const [path, chain] of chains) {
    if (path === to) return chain;
    for (const { target } of dead.has(path) ? [] : importsOf(path)) {
      if (!chains.has(target)) chains.set(target, [...chain, target]);
    }
  }
  for (const path of chains.keys()) dead.add(path);
  return undefined;
}

export const noImportCycles = {
  meta: { type: "problem" },
  create({ filename, sourceCode, report }) {
    return {
      Program() {
        const dead = new Set();
        for (const { target, end } of importsIn(filename, sourceCode.text)) {
          const chain = chainBetween(target, filename, dead);
          if (!chain) continue;
          const names = chain.map((path) => relative(dirname(filename), path)).join(", ");
          const message = `This import leads back here, through ${names}; see docs/contributing.md.`;
          report({ loc: sourceCode.getLocFromIndex(end), message });
        }
      },
    };
  },
};
