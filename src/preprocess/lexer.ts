/** Splits spliced text into preprocessing tokens (C17 6.4). */
import { BACKSLASH, DOUBLE_QUOTE, isDigit, NEWLINE, RETURN, SINGLE_QUOTE, SPACE, TAB } from "../source/characters.ts";
import { matchEnd } from "../source/text.ts";
import type { Dialect } from "./dialect.ts";
import type { Source } from "./source.ts";
import { fault, Token, type TokenKind } from "./token.ts";

/** As in GNU C, `$` and every byte above 127 are letters. */
export function isLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36 || code > 127;
}

export function isBlank(code: number): boolean {
  return code === SPACE || (code >= TAB && code <= RETURN && code !== NEWLINE);
}

export function wordEnd(text: string, at: number): number {
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (!isLetter(code) && !isDigit(code)) break;
  }
  return at;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

const longPunctuator = /\.\.\.|<<=?|>>=?|%:%:|%[:>]|<%|<:(?!:[^:>])|:>|->|\+\+|--|&&|\|\||##|[-+*/%&|^<>=!]=/y;
const longCppPunctuator = /::|->\*|\.\*/y;
/** The dot of `1.eq.n` is not the number's, and the kind in `1.0_wp` may be a macro. */
const fortranNumber = /\d+(?:\.(?![a-z]+\.))?[a-z\d]*_?/iy;
const rawStringStart = /"([^\s()\\]{0,16})\(/y;
const stringPrefixes = new Set(["L", "u", "U", "u8"]);

export class Lexer {
  at = 0;

  /** `text` is the source's own, or the part of it that starts at `base`. */
  constructor(
    readonly source: Source,
    readonly dialect: Dialect,
    readonly text = source.text,
    private readonly base = 0,
  ) {}

  /** Returns the end of the comment that starts with the slash at `at`, or `at` itself if none starts there. */
  commentEnd(at: number): number {
    const { text, dialect } = this;
    if (text[at + 1] === "/") return dialect.traditional ? at : lineEnd(text, at);
    if (text[at + 1] !== "*") return at;
    const close = text.indexOf("*/", at + 2);
    if (close >= 0) return close + 2;
    if (dialect.traditional) return at;
    throw fault(this.token("other", at, at + 2), "this comment is never closed");
  }

  /** Skips blanks and comments, but not the end of the line. Returns whether they separate two tokens. */
  skipBlanks(): boolean {
    const { text, dialect } = this;
    for (let end = this.at, spaced = false; ;) {
      const start = end;
      while (end < text.length && isBlank(text.charCodeAt(end))) end++;
      spaced ||= end > start;
      this.at = end;
      if (text[end] !== "/") return spaced;
      end = this.commentEnd(end);
      if (end === this.at) return spaced;
      // A traditional preprocessor's comment leaves no space, which is how its macros paste.
      spaced ||= !dialect.traditional;
    }
  }

  /** Skips blanks, comments and line ends. */
  skipSpace(): void {
    for (this.skipBlanks(); this.text[this.at] === "\n"; this.skipBlanks()) this.at++;
  }

  onlyCommentsRemain(): boolean {
    const start = this.at;
    this.skipSpace();
    const ended = this.at >= this.text.length;
    this.at = start;
    return ended;
  }

  /** Returns the end of the literal whose quote is at `at`, or -1 if its line ends first. */
  literalEnd(at: number): number {
    const { text } = this;
    const quote = text.charCodeAt(at);
    for (let end = at + 1; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === quote) return end + 1;
      if (code === NEWLINE) break;
      if (code === BACKSLASH && !this.dialect.traditional && text.charCodeAt(end + 1) !== NEWLINE) end++;
    }
    return -1;
  }

  numberEnd(at: number): number {
    const { text, dialect } = this;
    if (dialect.traditional) return matchEnd(fortranNumber, text, at);
    for (;;) {
      at = wordEnd(text, at);
      const next = text[at];
      const continues =
        next === "." ||
        ((next === "+" || next === "-") && "eEpP".includes(text[at - 1])) ||
        (next === "'" && dialect.digitSeparators && wordEnd(text, at + 1) > at + 1);
      if (!continues) return at;
      at++;
    }
  }

  private token(kind: TokenKind, start: number, end: number, spaced = false): Token {
    return new Token(kind, this.text.slice(start, end), spaced, this.source, this.base + start, this.base + end);
  }

  next(): Token {
    const spaced = this.skipBlanks();
    const start = this.at;
    return this.token(this.scan(), start, this.at, spaced);
  }

  /** Moves past one token. */
  private scan(): TokenKind {
    const { text, dialect } = this;
    const start = this.at;
    if (start >= text.length) return "end";
    const code = text.charCodeAt(start);
    if (isLetter(code)) return this.scanWord();
    if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) return this.scanLiteral();
    if (isDigit(code) || (text[start] === "." && !dialect.traditional && isDigit(text.charCodeAt(start + 1)))) {
      this.at = this.numberEnd(start);
      return "number";
    }
    this.at++;
    if (code === NEWLINE) return "newline";
    if ("()[]{},;".includes(text[start])) return "punctuator";
    if (dialect.traditional && text.startsWith("//", start)) this.at++;
    else if (dialect.cpp && matchEnd(longCppPunctuator, text, start) > 0) this.at = longCppPunctuator.lastIndex;
    else this.at = Math.max(this.at, matchEnd(longPunctuator, text, start));
    return "punctuator";
  }

  private scanWord(): TokenKind {
    const { text, dialect, at: start } = this;
    const end = wordEnd(text, start);
    this.at = end;
    if ((text[end] !== '"' && text[end] !== "'") || dialect.traditional) return "word";
    const prefix = text.slice(start, end);
    if (stringPrefixes.has(prefix)) return this.scanLiteral();
    if (!dialect.cpp || (prefix !== "R" && !(prefix.endsWith("R") && stringPrefixes.has(prefix.slice(0, -1)))))
      return "word";
    rawStringStart.lastIndex = end;
    const delimiter = rawStringStart.exec(text)?.[1];
    if (delimiter === undefined) return "word";
    const close = text.indexOf(`)${delimiter}"`, rawStringStart.lastIndex);
    if (close < 0) throw fault(this.token("other", start, end + 1), "this raw string is never closed");
    this.at = close + delimiter.length + 2;
    return "string";
  }

  private scanLiteral(): TokenKind {
    const { text, at } = this;
    const end = this.literalEnd(at);
    this.at = end < 0 ? lineEnd(text, at) : end;
    if (end < 0) return "other";
    if (this.dialect.cpp && /^(?:_|sv?\b)/.test(text.slice(end, end + 3))) this.at = wordEnd(text, end);
    return text[at] === '"' ? "string" : "character";
  }

  /** Reads the tokens up to the end of the line, which is left unread. */
  restOfLine(): Token[] {
    const tokens: Token[] = [];
    for (;;) {
      const token = this.next();
      if (token.kind === "newline") this.at--;
      if (token.kind === "newline" || token.kind === "end") return tokens;
      tokens.push(token);
    }
  }

  /** Moves to the end of the line, which a comment may carry further down. */
  skipLine(): void {
    const { text } = this;
    let { at } = this;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === NEWLINE) break;
      if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) at = Math.max(at + 1, this.literalEnd(at));
      else if (text[at] === "/") at = Math.max(at + 1, this.commentEnd(at));
      else at++;
    }
    this.at = at;
  }
}
