/**
 * Source text and positions in it.
 *
 * Text is held as a byte string: one UTF-16 code unit for each byte of the file. Offsets are then the parser's own,
 * and the bytes of a string literal reach the output unchanged, whatever their encoding.
 */
import { Buffer } from "node:buffer";

/** Text that can say where each of its ranges came from: a file, or what a preprocessor made of several. */
export interface SourceText {
  readonly text: string;
  resolve(start: number, end: number): Place;
  /** Whether an offset lies in a system header. Only a preprocessor's text has this method. */
  inSystemHeader?(offset: number): boolean;
}

/** A range of some text. Cheap to make; `locate` finds its file only when someone asks. */
export interface Span {
  readonly source: SourceText;
  readonly start: number;
  readonly end: number;
}

/** A range of a file. */
export interface Place {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  /** The macro expansions and includes that led here, innermost first. */
  readonly trail: readonly TrailStep[];
  /** Whether a macro's body made some of the text, so that the range is the macro's use. */
  readonly expanded?: boolean;
}

export interface TrailStep {
  readonly span: Span;
  readonly message: string;
}

export const INCLUDED_FROM = "included from here";

/** One-based; the column counts bytes, as Clang's does. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export class SourceFile implements SourceText {
  private starts: number[] | undefined;

  readonly text: string;

  /** `path` is as the user typed it. If the first line ends in a lone CR, as on old Macs, each is read as a newline. */
  constructor(
    readonly path: string,
    bytes: string,
  ) {
    this.text = /^[^\r\n]*\r+(?![\r\n])/.test(bytes) ? bytes.replace(/\r(?!\n)/g, "\n") : bytes;
  }

  resolve(start: number, end: number): Place {
    return { file: this, start, end, trail: [] };
  }

  /** The offset of each line's first byte. */
  get lineStarts(): readonly number[] {
    if (this.starts) return this.starts;
    const starts = [0];
    for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1)) starts.push(at + 1);
    this.starts = starts;
    return starts;
  }

  position(offset: number): Position {
    const index = lastAtOrBefore(this.lineStarts, offset);
    return { line: index + 1, column: offset - this.lineStarts[index] + 1 };
  }

  /** The bytes of a one-based line, without its ending. */
  line(number: number): string {
    return this.text.slice(this.lineStarts[number - 1], this.lineStarts[number]).replace(/\r?\n$/, "");
  }
}

/** The index of the last element of a sorted list that is at most `target`, or 0. */
export function lastAtOrBefore(sorted: ArrayLike<number>, target: number): number {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= target) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function locate(span: Span): Place {
  return span.source.resolve(span.start, span.end);
}

export function spanText(span: Span): string {
  return span.source.text.slice(span.start, span.end);
}

/** Reads a byte string as UTF-8, to show it to a person. */
export function decode(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString("utf8");
}

/** The UTF-8 byte string of ordinary text. */
export function encode(text: string): string {
  return Buffer.from(text, "utf8").toString("latin1");
}

/** The offset after what a sticky pattern matches, or -1. */
export function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}
