// Writes dist/licenses.txt: the licence of each npm package whose code the bundles hold.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./parser-sources.js";

const { dependencies = {} } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/cli/main.ts", "src/index.ts"],
  outdir: "dist",
  external: Object.keys(dependencies),
  bundle: true,
  format: "esm",
  platform: "node",
  metafile: true,
  write: false,
});

const folders = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
const sections = [...new Set(folders)].sort().map((folder) => {
  const licence = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!licence) throw new Error(`${folder} has no licence file`);
  return `== ${folder.replace(/^.*node_modules\//, "")} ==\n\n${readFileSync(join(root, folder, licence), "utf8")}\n`;
});
writeFileSync(join(root, "dist/licenses.txt"), sections.join("\n"));
