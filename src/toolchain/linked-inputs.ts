/** The files that a link has read, and their symbols. */
import { append } from "../source/maps.ts";
import { encode } from "../source/text.ts";
import type { Note } from "./elf.ts";
import type { Tools } from "./tool.ts";

export interface LinkedInputs {
  /** Objects, and members of archives as `ARCHIVE(MEMBER)`. An archive that is named alone stands for all its members. */
  readonly objects: readonly string[];
  readonly libraries: ReadonlyMap<string, readonly Note[]>;
}

/** Returns the symbols that each file or archive member defines or uses, and the names of its sources. */
export async function symbolsOf(
  tools: Tools,
  flags: string[],
  paths: readonly string[],
): Promise<Map<string, string[]>> {
  const symbols = new Map<string, string[]>();
  if (paths.length === 0) return symbols;
  const listing = await tools.output("llvm-nm", ["--portability", "--print-file-name", "--quiet", ...flags, ...paths]);
  for (const [, file, member, symbol, kind] of listing.matchAll(/^(.*?)(?:\[(.*)\])?: ([^@\n]+)\S* (\S) \w+ \w+$/gm)) {
    const isShared = /[A-Zafuvw]/.test(kind);
    if (isShared) append(symbols, member === undefined ? file : `${file}(${member})`, encode(symbol));
  }
  return symbols;
}

export function archiveOf(object: string): string {
  return object.replace(/\([^()]*\)$/, "");
}
