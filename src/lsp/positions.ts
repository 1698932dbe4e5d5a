/** Converts sites, which count bytes from one, to the protocol's positions, which count UTF-16 units from zero. */
import type { Position, Range } from "vscode-languageserver";
import { countedLine, utf16Column } from "../check/formats/columns.ts";
import type { FileSystem } from "../source/environment.ts";
import type { Site } from "../source/resolved.ts";

export function rangeOf(site: Site, files: FileSystem): Range {
  const { path, line, column, endLine, endColumn, end, lineText } = site;
  const lastLine = endLine === line ? lineText : (files.read(path)?.slice(end - endColumn + 1, end) ?? "");
  return {
    start: { line: countedLine(line) - 1, character: utf16Column(lineText, column) - 1 },
    end: { line: countedLine(endLine) - 1, character: utf16Column(lastLine, endColumn) - 1 },
  };
}

const compare = (a: Position, b: Position): number => a.line - b.line || a.character - b.character;

/** Ranges that only touch count as overlapping, since a cursor just after a word is on that word. */
export function overlaps(a: Range, b: Range): boolean {
  return compare(a.start, b.end) <= 0 && compare(b.start, a.end) <= 0;
}
