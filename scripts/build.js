// Bundles the command into dist/cli. It is split into chunks at each `import()`, so that a run loads only what it uses,
// and each chunk becomes a function, because V8's code cache does not serve ES modules. src/cli/launch.ts runs them.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { transformSync } from "esbuild";
import { bundle } from "./bundle.js";
import { root } from "./parser-sources.js";
import "./place-command.js";

const common = {
  outdir: "dist",
  define: { "import.meta.dirname": "__dirname", "import.meta.url": "__dirname" },
  minifySyntax: true,
};

/** Imports become constants, so no module may export a variable that it assigns to later. ESLint sees to that. */
function asFunction(chunk) {
  const body = chunk
    .replace(
      /^import \{([^}]*)\} from (".*");$/gm,
      (_, names, from) => `const {${names.replace(/ as /g, ": ")}} = require(${from});`,
    )
    .replace(/^import (?:\* as )?(\w+) from (".*");$/gm, "const $1 = require($2);")
    .replace(/^import (".*");$/gm, "require($1);")
    .replace(/^export \{([^}]*)\};$/m, (_, names) => `return {${names.replace(/(\S+) as ([\w$]+)/g, "$2: $1")}};`)
    .replace(/\bimport\(("[\w./:-]+")\)/g, "importModule($1)");
  const code = `(function (require, importModule, __dirname) {"use strict"; ${body}})`;
  return transformSync(code, { minifyWhitespace: true, legalComments: "none" }).code.replace(
    /[^\0-\x7f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

const [chunks, [launch], [server]] = await Promise.all([
  bundle("src/cli/main.ts", { ...common, format: "esm", splitting: true, external: ["tinypool"] }),
  bundle("src/cli/launch.ts", { ...common, format: "cjs" }),
  bundle("src/cli/server/index.ts", { ...common, format: "cjs" }),
]);
const hash = createHash("sha256");
const functions = chunks.map(({ path, text }) => ({ name: basename(path), text: asFunction(text) }));
for (const { text } of [...functions, launch, server]) hash.update(text);
const id = hash.digest("hex").slice(0, 16);

function write(path, text) {
  writeFileSync(`${path}.${process.pid}`, text.replaceAll("unbundled-build", id));
  renameSync(`${path}.${process.pid}`, path);
}

const folder = join(root, "dist", "cli");
mkdirSync(join(folder, id), { recursive: true });
for (const { name, text } of functions) write(join(folder, id, name), text);
write(join(folder, "server.cjs"), server.text);
write(join(folder, "launch.cjs"), launch.text);
for (const name of readdirSync(folder)) {
  if (name !== id && !name.includes(".cjs")) rmSync(join(folder, name), { recursive: true, force: true });
}
