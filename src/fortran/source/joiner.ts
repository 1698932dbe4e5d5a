/**
 * Joins the pieces of statements into lines. Each line starts with a blank, where the parser's hint can go. Outside
 * quotes, letters are lowered and comments dropped; Hollerith text is quoted; in fixed form, blanks are dropped.
 */
import { clauseAliases, clauseForms } from "../../openacc/clauses.ts";
import { directives } from "../../openacc/directives.ts";
import {
  AMPERSAND,
  BANG,
  DOUBLE_QUOTE,
  isDigit,
  NEWLINE,
  POINT,
  SEMICOLON,
  SINGLE_QUOTE,
  SPACE,
  STAR,
} from "../../source/characters.ts";
import { TextBuilder, type Origin } from "./text.ts";

const LETTER_H = 104;
const BEFORE_HOLLERITH = "(,/=";
const FORMAT_STATEMENT = /^ \d+ +format *\(/;

const LONGEST_WORD = 32;

function isWord(word: string): boolean {
  return (
    /^(acc|end|enter|exit)$/.test(word) ||
    [directives, clauseForms, clauseAliases].some((names) => Object.hasOwn(names, word))
  );
}

/** The offset of the first byte in a range that is not blank, or its end. */
export function skipBlanks(text: string, at: number, end: number): number {
  while (at < end && text.charCodeAt(at) <= SPACE) at++;
  return at;
}

export class Joiner {
  readonly out: TextBuilder;
  private text: string;
  /** Where the line being built starts, or -1. */
  private lineStart = -1;
  /** The offset just after the last byte read, which the end of the line maps to. */
  private lastOffset = 0;
  private quote = 0;
  private hollerithLeft = 0;
  private keepsBlanks = true;
  /** Whether the line being built is a directive. */
  directive = false;

  constructor(
    origin: Origin,
    private readonly fixedForm: boolean,
  ) {
    this.out = new TextBuilder(origin);
    this.text = origin.source.text;
  }

  get inStatement(): boolean {
    return this.lineStart >= 0 && !this.directive;
  }

  get inQuotes(): boolean {
    return this.quote !== 0 || this.hollerithLeft > 0;
  }

  readFrom(origin: Origin): void {
    this.endLine();
    this.out.readFrom(origin);
    this.text = origin.source.text;
  }

  /** Starts a line with the sentinel that stands at `at`. */
  startDirective(sentinel: string, at: number): void {
    this.endLine();
    this.startLine(at);
    this.directive = true;
    this.keepsBlanks = true;
    for (let index = 0; index < sentinel.length; index++) this.out.put(sentinel.charCodeAt(index), at + index);
    this.lastOffset = at + sentinel.length;
  }

  /** Adds a blank, if blanks are significant here. */
  pad(): void {
    if (this.inQuotes) this.putQuoted(SPACE, this.lastOffset);
    else if (this.keepsBlanks && this.lineStart >= 0) this.out.put(SPACE, this.lastOffset);
  }

  /**
   * Separates two pieces of a continued directive, where the source form does not say whether a word ends. The word
   * ends if it is one of OpenACC's, unless it also forms one with the text that follows.
   */
  separateWords(start: number, end: number): void {
    const before = /\w*$/.exec(this.out.slice(Math.max(this.lineStart, this.out.length - LONGEST_WORD)))?.[0] ?? "";
    const after = /^ *(\w*)/.exec(this.text.slice(start, end))?.[1].toLowerCase() ?? "";
    if (!isWord(before) || isWord(before + after)) return;
    const line = this.out.slice(this.lineStart);
    if (line.split("(").length === line.split(")").length) this.pad();
  }

  /** Adds the digits of a label in fixed form. */
  label(start: number, end: number): void {
    this.copy(start, end);
    if (this.lineStart >= 0) this.out.put(SPACE, end);
  }

  /** Adds part of a line, and returns whether an ampersand ends it. */
  copy(start: number, end: number): boolean {
    const { text, out } = this;
    for (let at = start; at < end; at++) {
      let code = text.charCodeAt(at);
      if (code === AMPERSAND && this.continues(at, end)) return true;
      if (this.quote !== 0 || this.hollerithLeft > 0) {
        this.putQuoted(code, at);
      } else if (code <= SPACE) {
        if (this.keepsBlanks && this.lineStart >= 0) out.put(SPACE, at);
        continue;
      } else if (code === BANG) {
        break;
      } else if (code === SEMICOLON && !this.directive) {
        this.endLine();
      } else {
        if (this.lineStart < 0) this.startLine(at);
        if (code >= 65 && code <= 90) code += 32;
        else if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) this.quote = code;
        if (code !== LETTER_H || !this.startHollerith(at)) out.put(code, at);
      }
      this.lastOffset = at + 1;
    }
    return false;
  }

  endLine(): void {
    if (this.lineStart < 0) return;
    const { out } = this;
    let end = out.length;
    while (end > this.lineStart + 1 && out.bytes[end - 1] === SPACE) end--;
    out.truncate(end);
    out.put(NEWLINE, this.lastOffset);
    this.lineStart = -1;
    this.quote = 0;
    this.hollerithLeft = 0;
    this.directive = false;
  }

  private startLine(at: number): void {
    this.lineStart = this.out.length;
    this.keepsBlanks = !this.fixedForm;
    this.out.put(SPACE, Math.max(at - 1, 0));
  }

  private putQuoted(code: number, at: number): void {
    this.out.put(code, at);
    if (this.hollerithLeft === 0) {
      if (code === this.quote) this.quote = 0;
      return;
    }
    if (code === DOUBLE_QUOTE) this.out.put(DOUBLE_QUOTE, at);
    if (--this.hollerithLeft === 0) this.out.put(DOUBLE_QUOTE, at);
  }

  /** Whether the ampersand at `at` is a continuation mark. Fixed form ignores one, so that a file can suit both forms. */
  private continues(at: number, end: number): boolean {
    const next = skipBlanks(this.text, at + 1, end);
    if (this.inQuotes) return next === end && !this.fixedForm;
    return next === end || this.text.charCodeAt(next) === BANG;
  }

  /** If the `h` at `at` follows the count of a Hollerith constant, replaces the count by an opening quote. */
  private startHollerith(at: number): boolean {
    const { out } = this;
    const { bytes } = out;
    let digits = out.length;
    while (isDigit(bytes[digits - 1])) digits--;
    if (digits === out.length || this.directive) return false;
    let before = digits - 1;
    while (before > this.lineStart && bytes[before] === SPACE) before--;
    const inFormat = FORMAT_STATEMENT.test(out.slice(this.lineStart, Math.min(digits, this.lineStart + 24)));
    const starts =
      BEFORE_HOLLERITH.includes(String.fromCharCode(bytes[before])) ||
      (bytes[before] === STAR && isDigit(bytes[before - 1])) ||
      (bytes[before] === POINT && !isDigit(bytes[before - 1]));
    const count = Number(out.slice(digits));
    if (!(inFormat || starts) || count === 0) return false;
    out.truncate(digits);
    if (!inFormat) out.put(LETTER_H, at);
    out.put(DOUBLE_QUOTE, at);
    this.hollerithLeft = count;
    return true;
  }
}
