/** Lines and columns as editors count them. */
import type { Site } from "../../source/resolved.ts";
import { decode } from "../../source/text.ts";

/** The one-based column, in UTF-16 code units, of a byte column in a line. A byte-order mark takes no room. */
export function utf16Column(lineText: string, column: number): number {
  return decode(lineText.slice(0, column - 1)).replace(/^\ufeff/, "").length + 1;
}

/** The columns of the part of a site that is on its first line. */
export function firstLineColumns({ line, column, endLine, endColumn, lineText }: Site): [start: number, end: number] {
  return [utf16Column(lineText, column), utf16Column(lineText, endLine === line ? endColumn : lineText.length + 1)];
}

/** A line marker can give a line the number zero, which no editor or service has. */
export function countedLine(line: number): number {
  return Math.max(line, 1);
}
