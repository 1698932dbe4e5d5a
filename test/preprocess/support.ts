// Preprocesses files held in memory.
import { normalize } from "node:path";
import { preprocess } from "../../src/preprocess/index.ts";
import { Diagnostics } from "../../src/source/diagnostic.ts";
import type { Environment } from "../../src/source/environment.ts";
import type { SourceOptions } from "../../src/source/options.ts";
import { resolveDiagnostic } from "../../src/source/resolved.ts";
import { SourceFile } from "../../src/source/text.ts";

export function memory(files: Record<string, string> = {}, stored = new Map<string, string>()) {
  const reads: string[] = [];
  const environment: Environment = {
    files: {
      read: (path) => (reads.push(path), files[normalize(path)]),
      stamp: (path) => (normalize(path) in files ? `${normalize(path)} ${files[normalize(path)]}` : undefined),
    },
    cache: { get: (key) => stored.get(key), set: (key, value) => void stored.set(key, value) },
    runtimeFolder: "/runtime",
    buildTime: new Date("2020-03-04T05:06:07Z"),
  };
  return { environment, reads };
}

export function run(text: string, options: Partial<SourceOptions> = {}, environment = memory().environment) {
  const diagnostics = new Diagnostics();
  const context = {
    environment,
    diagnostics,
    options: { language: "c", includeFolders: [], macros: [], ...options } as const,
  };
  const result = preprocess(new SourceFile("main.c", text), context);
  const resolved = diagnostics.all.map(resolveDiagnostic);
  const messages = resolved.map(({ site, message }) => `${site!.path}:${site!.line}:${site!.column}: ${message}`);
  return { result, text: result.text, tokens: tokensOf(result.text), messages, resolved };
}

/** With one space between each. */
export function tokensOf(text: string) {
  const token =
    /\w*"(?:\\.|[^"\\])*"|\w*'(?:\\.|[^'\\])*'|\d(?:[eEpP][-+]|[\w.])*|[\w$\x80-\xff]+|<<=?|>>=?|\+\+|--|->|##|&&|\|\||[-+*/<>=!]=|\S/g;
  return (text.match(token) ?? []).join(" ");
}
