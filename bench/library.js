// Does through the library what `acclower FILE... --out-dir out` does.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "node:path";
import { compile, print } from "../dist/library/index.js";

const paths = process.argv.slice(2);
const { modules } = await compile(Object.fromEntries(paths.map((path) => [path, readFileSync(path)])));
mkdirSync("out", { recursive: true });
for (const path of paths) writeFileSync(`out/${parse(path).name}.mlir`, print(modules[path]));
