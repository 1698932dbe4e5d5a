/** Parses a file's bytes into the syntax of its program units. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { SourceFile } from "../../source/text.ts";
import { readSource, type FortranSource } from "../source/index.ts";
import { parseLines } from "./lines.ts";
import { withOpenMp } from "./openmp.ts";
import { groupUnits, type FileMember } from "./units.ts";

export interface ParsedFile extends FortranSource {
  readonly members: readonly FileMember[];
}

export function parseFile(file: SourceFile, context: FrontEndContext): ParsedFile {
  const { options, diagnostics } = context;
  const source = readSource(file, context);
  const lines = parseLines(source, context);
  const kept = options.openmp ? withOpenMp(lines, options.openmp, diagnostics) : lines;
  return { ...source, members: groupUnits(kept, diagnostics) };
}
