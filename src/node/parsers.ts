/** Loads the prebuilt parsers. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { GrammarName, ParserBinary } from "../syntax/parser.ts";
import { instantiateParser } from "../syntax/wasm.ts";

export type ParserBuild = "addon" | "wasm";

/** The addon is built for x86-64 Linux with glibc. */
export function defaultParserBuild(): ParserBuild {
  const native = process.platform === "linux" && process.arch === "x64";
  return native && process.env.ACCLOWER_PARSER !== "wasm" ? "addon" : "wasm";
}

export function loadParser(root: string, grammar: GrammarName, build = defaultParserBuild()): ParserBinary {
  const stem = join(root, "grammars", "prebuilt", grammar);
  if (build === "wasm") return instantiateParser(readFileSync(`${stem}.wasm`));
  const addon = { exports: {} as ParserBinary };
  process.dlopen(addon, `${stem}.linux-x64.node`);
  return addon.exports;
}
