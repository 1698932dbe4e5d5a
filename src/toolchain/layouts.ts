/**
 * Checks that no symbol whose types we lay out in our own way is shared with another compiler's C++. Link names cannot
 * say this, since a file that sees a class only as `struct Config;` must give a function the same name as all others.
 */
import { Failure } from "../source/failure.ts";
import { append } from "../source/maps.ts";
import { noteTypes, OBJECT_MARK, readLayoutsNote, type LayoutNote } from "../source/notes.ts";
import { encode } from "../source/text.ts";
import { notesOfType, type Note } from "./elf.ts";
import type { Tools } from "./tool.ts";

/** An object, a member of an archive, or a shared library. */
interface Part {
  readonly name: string;
  readonly symbols: ReadonlySet<string>;
  /** For a shared library, which may hold objects of ours and of others. */
  readonly notes?: readonly Note[];
}

export interface LinkedInputs {
  /** Objects, and members of archives as `ARCHIVE(MEMBER)`. An archive that is named alone stands for all its members. */
  readonly objects: readonly string[];
  readonly libraries: ReadonlyMap<string, readonly Note[]>;
}

/** A mangled name, a call of C++'s runtime, or the name of a source file. */
const SIGN_OF_CPP = /^_Z|^__gxx_personality|\.(?:cpp|cc|cxx|c\+\+|cp|C|CPP|ii|cu)$/;

function layoutsIn(notes: readonly Note[]): LayoutNote[] {
  return notesOfType(notes, noteTypes.layouts).flatMap(readLayoutsNote);
}

/** The symbols that each file or member defines or uses, and the names of its sources. */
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

async function partsOf(tools: Tools, { objects, libraries }: LinkedInputs): Promise<Part[]> {
  const withMembers = new Set(objects.filter((object) => archiveOf(object) !== object).map(archiveOf));
  const named = new Set(objects);
  const isLinked = (name: string): boolean => named.has(name) || !withMembers.has(archiveOf(name));
  const [plain, dynamic] = await Promise.all([
    symbolsOf(tools, ["--debug-syms"], [...new Set([...objects.map(archiveOf), ...libraries.keys()])]),
    symbolsOf(tools, ["--dynamic"], [...libraries.keys()]),
  ]);
  const sourcesOf = (name: string): string[] => plain.get(name)?.filter((symbol) => symbol.includes(".")) ?? [];
  return [
    ...[...plain]
      .filter(([name]) => !libraries.has(name) && isLinked(name))
      .map(([name, symbols]) => ({ name, symbols: new Set(symbols) })),
    ...[...dynamic].map(([name, symbols]) => ({
      name,
      symbols: new Set([...symbols, ...sourcesOf(name)]),
      notes: libraries.get(name),
    })),
  ];
}

/** Tells for each symbol of a part whether it is another compiler's C++ that defines or uses it. */
function foreignTest({ symbols, notes }: Part): (symbol: string) => boolean {
  if (!notes && symbols.has(OBJECT_MARK)) return () => false;
  if (notes && notes.length > 0) {
    const ours = new Set(layoutsIn(notes).map(({ symbol }) => symbol));
    return (symbol) => symbol.startsWith("_Z") && !ours.has(symbol);
  }
  // C and Fortran can only pass on the address of a C++ object.
  const isCpp = [...symbols].some((symbol) => SIGN_OF_CPP.test(symbol));
  return () => isCpp;
}

/** Throws a `Failure` that names such a symbol. */
export async function checkLayouts(tools: Tools, output: readonly Note[], inputs: LinkedInputs): Promise<void> {
  const differing = [output, ...inputs.libraries.values()].flatMap(layoutsIn).filter(({ description }) => description);
  if (differing.length === 0) return;
  const parts = (await partsOf(tools, inputs)).map((part) => ({ ...part, isForeign: foreignTest(part) }));
  const descriptions = new Map(differing.map(({ symbol, description }) => [symbol, description]));
  const ours = new Set<string>();
  const theirs = new Map<string, string>();
  for (const { name, symbols, isForeign } of parts) {
    for (const symbol of symbols) {
      if (!descriptions.has(symbol)) continue;
      if (isForeign(symbol)) theirs.set(symbol, name);
      else ours.add(symbol);
    }
  }
  // The optimizer may have removed a symbol that a note lists.
  const shared = [...descriptions].find(([symbol]) => ours.has(symbol) && theirs.has(symbol));
  if (!shared) return;
  const [symbol, description] = shared;
  const fault = `cannot share ${description} with '${theirs.get(symbol)}', which another compiler built`;
  throw new Failure("toolchain", `${fault}; compile both sides with acclower, or pass only plain data between them`);
}
