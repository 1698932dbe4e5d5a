/** Loads the prebuilt parsers. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../source/errors.ts";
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

/** Returns undefined if the system cannot load the addon, as with musl or an old glibc. Trying is the cheapest test. */
function openAddon(path: string): ParserBinary | undefined {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- `dlopen` fills in the exports.
  const addon = { exports: {} as ParserBinary };
  try {
    process.dlopen(addon, path);
    return addon.exports;
  } catch (error) {
    if (codeOf(error) === "ERR_DLOPEN_FAILED") return undefined;
    throw error;
  }
}
