// Bundles the library into dist/library, and writes its type declarations into dist/types.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bundle } from "./bundle.js";
import { root } from "./parser-sources.js";

for (const folder of ["library", "types"]) rmSync(join(root, "dist", folder), { recursive: true, force: true });

mkdirSync(join(root, "dist/library"), { recursive: true });
for (const { path, text } of await bundle("src/index.ts", { outdir: "dist/library", splitting: true, format: "esm" })) {
  writeFileSync(path, text);
}

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.library.json"], { cwd: root, stdio: "inherit" });

// That declares all that the code imports, and the exported types refer to only some of it.
const types = join(root, "dist/types");
const reached = new Set([join(types, "index.d.ts")]);
for (const path of reached) {
  for (const [, name] of readFileSync(path, "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]*)\.ts"/g)) {
    reached.add(join(dirname(path), `${name}.d.ts`));
  }
}
for (const name of readdirSync(types, { recursive: true })) {
  if (name.endsWith(".ts") && !reached.has(join(types, name))) rmSync(join(types, name));
}
