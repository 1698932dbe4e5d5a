// Bundles the command into dist: main.cjs is one function, which launch.cjs runs from V8's code cache.
import { createHash } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./parser-sources.js";

async function bundle(name) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [`src/cli/${name}.ts`],
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["tinypool"],
    define: { "import.meta.dirname": "__dirname", "import.meta.url": "__dirname" },
    minifySyntax: true,
    logLevel: "warning",
    write: false,
  });
  return outputFiles[0].text;
}

const [main, launch] = await Promise.all([bundle("main"), bundle("launch")]);
const hash = createHash("sha256").update(main).update(launch).digest("hex").slice(0, 16);
const body = main
  .replaceAll('import("tinypool")', 'importModule("tinypool")')
  .replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
const outputs = { launch, main: `(function (module, require, __dirname, importModule) {${body}})\n// ${hash}\n` };

const folder = join(root, "dist", "cli");
mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(outputs)) {
  const path = join(folder, `${name}.cjs`);
  writeFileSync(`${path}.${process.pid}`, text.replaceAll("unbundled-build", hash));
  renameSync(`${path}.${process.pid}`, path);
}
