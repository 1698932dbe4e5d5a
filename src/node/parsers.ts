/** Loads the prebuilt parsers. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { GrammarName, ParserBinary } from "../syntax/parser.ts";
import { instantiateParser } from "../syntax/wasm.ts";

export type ParserBuild = "addon" | "wasm";

/** The addon is built for x86-64 Linux. */
export function defaultParserBuild(): ParserBuild {
  const native = process.platform === "linux" && process.arch === "x64";
  return native && process.env.ACCLOWER_PARSER !== "wasm" ? "addon" : "wasm";
}

export function loadParser(root: string, grammar: GrammarName, build = defaultParserBuild()): ParserBinary {
  const stem = join(root, "grammars", "prebuilt", grammar);
  const addon = build === "addon" ? openAddon(`${stem}.linux-x64.node`) : undefined;
  return addon ?? instantiateParser(readFileSync(`${stem}.wasm`));
}

/** Undefined where the system cannot load it, as with musl or an old glibc. Only trying tells that cheaply. */
function openAddon(path: string): ParserBinary | undefined {
  const addon = { exports: {} as ParserBinary };
  try {
    process.dlopen(addon, path);
    return addon.exports;
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ERR_DLOPEN_FAILED") return undefined;
    throw error;
  }
}
