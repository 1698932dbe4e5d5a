/** Reads the tokens of MLIR text on demand, since what a token is depends on who asks: `4x?xf32` is a shape. */
import { NEWLINE, RETURN, SLASH, SPACE, TAB } from "../../source/characters.ts";
import { InputError, type Note } from "../../source/diagnostic.ts";
import type { Span } from "../../source/text.ts";

const LETTER = 1;
const DIGIT = 2;
const DASH = 4;
const WORD = LETTER | DIGIT;
/** The characters of the name that follows `%`, `^`, `#` or `!`. */
const SUFFIX = WORD | DASH;

const CLASSES = new Uint8Array(256)
  .fill(LETTER, 65, 91)
  .fill(LETTER, 97, 123)
  .fill(LETTER, 95, 96)
  .fill(DIGIT, 48, 58)
  .fill(DIGIT, 36, 37)
  .fill(DIGIT, 46, 47)
  .fill(DASH, 45, 46);

const CLOSERS: Readonly<Record<string, string>> = { "<": ">", "(": ")", "[": "]", "{": "}" };
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", '"': '"', "\\": "\\" };
const STRING_STOP = /["\\\n]/g;
const INTEGER = /-?(?:0x[\dA-Fa-f]+|\d+)/y;

export class TokenReader {
  /** Always at the start of a token: white space is skipped after each. */
  position = 0;
  protected previousEnd = 0;
  protected readonly text: string;

  constructor(protected readonly input: Span) {
    this.text = input.source.text.slice(0, input.end);
    this.advanceTo(this.text.startsWith("\xEF\xBB\xBF", input.start) ? input.start + 3 : input.start);
  }

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  /** The next character. */
  get next(): string {
    return this.text.charAt(this.position);
  }

  span(start: number, end = start + 1): Span {
    const last = this.text.length;
    return { source: this.input.source, start: Math.min(start, last), end: Math.min(end, last) };
  }

  fail(message: string, at?: number, notes?: readonly Note[]): never {
    throw this.errorAt(message, at, notes);
  }

  failWith(message: string, consequence: string): never {
    const error = this.errorAt(message);
    error.consequences.push(this.errorAt(consequence).diagnostic);
    throw error;
  }

  /** A missing token is reported on the line where it belongs, and not on the line that follows. */
  private errorAt(message: string, at?: number, notes?: readonly Note[]): InputError {
    const lineEnded = this.atEnd || this.text.slice(this.previousEnd, this.position).includes("\n");
    at ??= lineEnded && this.previousEnd > this.input.start ? this.previousEnd : this.position;
    return new InputError("mlir-syntax", this.span(at), message, notes);
  }

  /** Ends a token at `end`, and passes over the white space and comments after it. */
  advanceTo(end: number): void {
    const { text } = this;
    this.previousEnd = end;
    let at = end;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === SPACE || code === NEWLINE || code === RETURN || code === TAB) at++;
      else if (code === SLASH && text.charCodeAt(at + 1) === SLASH) at = text.indexOf("\n", at) + 1 || text.length;
      else break;
    }
    this.position = at;
  }

  at(token: string): boolean {
    const { text, position } = this;
    const first = token.charCodeAt(0);
    if (position >= text.length || text.charCodeAt(position) !== first) return false;
    if (token.length > 1 && !text.startsWith(token, position)) return false;
    return CLASSES[first] !== LETTER || this.endOf(position + token.length, WORD) === position + token.length;
  }

  accept(token: string): boolean {
    if (!this.at(token)) return false;
    this.advanceTo(this.position + token.length);
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(`expected '${token}'`);
  }

  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    return pattern.test(this.text) ? this.take(pattern.lastIndex) : undefined;
  }

  /** The keyword that comes next, or nothing, without reading it. */
  peekKeyword(): string {
    const { text, position } = this;
    return CLASSES[text.charCodeAt(position)] === LETTER ? text.slice(position, this.endOf(position, WORD)) : "";
  }

  keyword(): string {
    const word = this.peekKeyword() || this.fail("expected valid keyword");
    this.advanceTo(this.position + word.length);
    return word;
  }

  acceptOneOf<C extends string>(keywords: readonly C[]): C | undefined {
    for (const keyword of keywords) if (this.accept(keyword)) return keyword;
    return undefined;
  }

  oneOf<C extends string>(keywords: readonly C[]): C {
    return this.acceptOneOf(keywords) ?? this.fail(`expected one of: ${keywords.join(", ")}`);
  }

  integer(): bigint {
    return integerOfLiteral(this.match(INTEGER) ?? this.fail("expected integer value"));
  }

  string(): string {
    if (this.next !== '"') this.fail("expected string");
    const start = this.position;
    const body = this.take(this.endOfString(start)).slice(1, -1);
    if (!body.includes("\\")) return body;
    return body.replace(/\\([\dA-Fa-f]{2}|.)/gs, (_, escape: string, offset: number) =>
      escape.length === 2
        ? String.fromCharCode(parseInt(escape, 16))
        : (ESCAPES[escape] ?? this.fail("unknown escape in string literal", start + 1 + offset)),
    );
  }

  symbol(): string {
    if (!this.at("@")) this.fail("expected valid '@'-identifier for symbol name");
    this.position++;
    return this.next === '"' ? this.string() : this.keyword();
  }

  between<T>(open: string, close: string, read: () => T): T {
    this.expect(open);
    const result = read();
    this.expect(close);
    return result;
  }

  list<T>(read: () => T): T[] {
    const items = [read()];
    while (this.accept(",")) items.push(read());
    return items;
  }

  delimited<T>(open: string, close: string, read: () => T): T[] {
    this.expect(open);
    if (this.accept(close)) return [];
    const items = this.list(read);
    this.expect(close);
    return items;
  }

  /** A name with its sign: `%x`, `^bb1`. */
  protected signedName(sign: string, what: string): string {
    const end = this.endOfSignedName();
    if (this.next !== sign || end === this.position + 1) this.fail(`expected ${what}`);
    return this.take(end);
  }

  protected endOfSignedName(start = this.position): number {
    const end = this.endOf(start + 1, SUFFIX);
    return this.text[end - 1] === "-" && this.text[end] === ">" ? end - 1 : end;
  }

  protected take(end: number): string {
    const token = this.text.slice(this.position, end);
    this.advanceTo(end);
    return token;
  }

  /** The end of the bracketed text that starts at `start`. */
  protected endOfBrackets(start: number): number {
    const { text } = this;
    const expected: string[] = [];
    for (let at = start; at < text.length; at++) {
      if (CLASSES[text.charCodeAt(at)] !== 0) continue;
      const char = text[at];
      if (char === '"') at = this.endOfString(at) - 1;
      else if (char === "<" || char === "(" || char === "[" || char === "{") {
        if (char !== "<" || text[at + 1] !== "=") expected.push(CLOSERS[char]);
      } else if (char === ">" && (text[at - 1] === "-" || expected.at(-1) !== ">")) continue;
      else if (char === ">" || char === ")" || char === "]" || char === "}") {
        if (expected.pop() !== char) this.fail(`unbalanced '${char}'`, at);
        if (expected.length === 0) return at + 1;
      }
    }
    return this.fail(`unbalanced '${text[start]}'`, start);
  }

  private endOf(start: number, classes: number): number {
    const { text } = this;
    let end = start;
    while (end < text.length && (CLASSES[text.charCodeAt(end)] & classes) !== 0) end++;
    return end;
  }

  private endOfString(start: number): number {
    STRING_STOP.lastIndex = start + 1;
    while (STRING_STOP.test(this.text)) {
      const stop = this.text[STRING_STOP.lastIndex - 1];
      if (stop === '"') return STRING_STOP.lastIndex;
      if (stop === "\n") break;
      STRING_STOP.lastIndex++;
    }
    return this.fail(`expected '"' in string literal`, start);
  }
}

/** `BigInt` reads no sign before `0x`. */
export function integerOfLiteral(literal: string): bigint {
  return literal.startsWith("-") ? -BigInt(literal.slice(1)) : BigInt(literal);
}
