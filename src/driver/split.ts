/** Divides a file that holds several modules, as `--split-input-file` asks. */
import type { SourceFile, Span } from "../source/text.ts";

export const SPLIT_MARKER = "// -----";

/** Each piece but the first starts with its marker, which is a comment. */
export function piecesOf(source: SourceFile): Span[] {
  // A longer rule of dashes is only a comment.
  const starts = [0, ...[...source.text.matchAll(/\/\/ -----(?!-)/g)].map(({ index }) => index)];
  return starts.map((start, position) => ({ source, start, end: starts[position + 1] ?? source.text.length }));
}
