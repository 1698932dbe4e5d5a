// Rebuilds grammars/prebuilt and the types of the grammars' nodes:
//   node scripts/build-parsers.js [--addon-only | --types-only] [--output FOLDER] [GRAMMAR...]
// Needs the tree-sitter command (0.26), and Debian's clang-22, lld-22 and wasi-libc.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { nodeTypesFile } from "./node-types.js";
import { grammars, root, sourceHash } from "./parser-sources.js";

const { values, positionals } = parseArgs({
  options: {
    "addon-only": { type: "boolean" },
    "types-only": { type: "boolean" },
    output: { type: "string", default: join(root, "grammars/prebuilt") },
  },
  allowPositionals: true,
});
const runtime = join(root, "grammars/node_modules/tree-sitter/vendor/tree-sitter/lib");
const shim = join(root, "grammars/shim");

const wasmExports = ["shim_describe", "shim_input", "shim_parse", "shim_length"];
const targets = {
  "linux-x64.node": [
    join(shim, "addon.c"),
    `-I${join(process.execPath, "../../include/node")}`,
    ...["-shared", "-fPIC", "-fvisibility=hidden", "-fno-stack-protector"],
  ],
  wasm: [
    join(shim, "wasm.c"),
    ...["--target=wasm32-wasip1", "-nostdlibinc", "-isystem", "/usr/include/wasm32-wasi"],
    ...["-nostdlib", "-L/usr/lib/wasm32-wasi", "-lc", "-Wl,--no-entry,-z,stack-size=1048576"],
    ...wasmExports.map((name) => `-Wl,--export=${name}`),
  ],
};
if (values["addon-only"]) delete targets.wasm;

function run(program, args, cwd) {
  execFileSync(program, args, { cwd, stdio: "inherit" });
}

const names = positionals.length > 0 ? positionals : Object.keys(grammars);
if (!values["types-only"] || names.some((name) => grammars[name].packages.length > 0)) {
  run(
    "npm",
    ["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"],
    join(root, "grammars"),
  );
}

for (const name of names) {
  const generated = join(root, "build/grammars", name);
  mkdirSync(generated, { recursive: true });
  mkdirSync(values.output, { recursive: true });
  const extent = values["types-only"] ? "--no-parser" : "--abi=14";
  run(
    "tree-sitter",
    ["generate", extent, "--output", generated, join(root, "grammars", name, "grammar.js")],
    generated,
  );

  if (grammars[name].nodeTypes) {
    const path = join(root, grammars[name].nodeTypes);
    const grammar = JSON.parse(readFileSync(join(generated, "grammar.json"), "utf8"));
    writeFileSync(path, await nodeTypesFile(grammar, path, sourceHash(name)));
  }
  if (values["types-only"]) continue;

  // The generator turns optimisation off for large lexers, which costs a fifth of the speed.
  const parser = join(generated, "parser.c");
  writeFileSync(parser, readFileSync(parser, "utf8").replace(/^#pragma .*optimize.*$/gm, ""));

  // The runtime drops readings when more than six are alive, which nested templates and declarators can exceed.
  const library = join(generated, "runtime");
  cpSync(join(runtime, "src"), library, { recursive: true });
  const engine = join(library, "parser.c");
  if (name === "cpp") writeFileSync(engine, readFileSync(engine, "utf8").replace(/(MAX_VERSION_COUNT =) 6/, "$1 24"));

  const scanner = join(root, "grammars", name, "scanner.c");
  const common = [
    ...[
      parser,
      join(shim, "shim.c"),
      join(shim, "arena.c"),
      join(library, "lib.c"),
      ...(existsSync(scanner) ? [scanner] : []),
    ],
    ...[generated, join(runtime, "include"), library].map((folder) => `-I${folder}`),
    ...[`-DLANGUAGE=tree_sitter_${name}`, `-DSOURCE_HASH="${sourceHash(name)}"`, "-DNDEBUG", "-D_DEFAULT_SOURCE"],
    ...["-O3", "-flto", "-fuse-ld=lld", "-s", "-Wl,--gc-sections", `-ffile-prefix-map=${root}=`],
  ];
  for (const [suffix, flags] of Object.entries(targets)) {
    run("clang-22", [...common, ...flags, "-o", join(values.output, `${name}.${suffix}`)]);
  }
}
