// Bundles the library into dist/library, and writes its type declarations into dist/types.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import { root } from "./parser-sources.js";

for (const folder of ["library", "types"]) rmSync(join(root, "dist", folder), { recursive: true, force: true });

mkdirSync(join(root, "dist/library"), { recursive: true });
for (const { path, text } of await bundle("src/index.ts", { outdir: "dist/library", splitting: true, format: "esm" })) {
  writeFileSync(path, text);
}

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", "tsconfig.library.json"], { cwd: root, stdio: "inherit" });
