/**
 * Rejects Fortran calls that do not match the library's procedure, unless the program defines a procedure of that name.
 */
import { Failure } from "../source/failure.ts";
import { noteTypes, readUnfitCallNote } from "../source/notes.ts";
import { notesOfType, type Note } from "./elf.ts";
import { archiveOf, symbolsOf, type LinkedInputs } from "./linked-inputs.ts";
import type { Tools } from "./tool.ts";

/** Throws a `Failure` that locates each such call. If the link succeeded, a name that the library lacks was not needed. */
export async function checkUnfitCalls(
  tools: Tools,
  output: readonly Note[],
  { objects, libraries }: LinkedInputs,
  hasLinked: boolean,
): Promise<void> {
  const noted = notesOfType(output, noteTypes.unfitCall).map(readUnfitCallNote);
  const calls = noted.filter(({ isInLibrary }) => isInLibrary || !hasLinked);
  if (calls.length === 0) return;
  const listings = await Promise.all([
    symbolsOf(tools, ["--defined-only"], [...new Set(objects.map(archiveOf))]),
    symbolsOf(tools, ["--defined-only", "--dynamic"], [...libraries.keys()]),
  ]);
  const own = new Set(listings.flatMap((listing) => [...listing.values()].flat()));
  const messages = new Set(calls.filter(({ symbol }) => !own.has(symbol)).map(({ message }) => message));
  if (messages.size > 0) throw new Failure("toolchain", [...messages].join("\n"));
}
