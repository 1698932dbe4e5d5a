// Bundles the command into dist.
import { createHash } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { root } from "./parser-sources.js";

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/cli/main.cjs",
  bundle: true,
  platform: "node",
  target: "node20",
  define: { "import.meta.dirname": "__dirname" },
  logLevel: "warning",
  write: false,
});

for (const { path, text } of outputFiles) {
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 16);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(join(`${path}.${process.pid}`), text.replace("unbundled-build", hash));
  renameSync(`${path}.${process.pid}`, path);
}
