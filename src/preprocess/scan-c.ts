/** Reads a C or C++ file. Text without macros or comments is copied in runs, and never becomes tokens. */
import {
  COLON,
  DOUBLE_QUOTE,
  GREATER,
  HASH,
  isDigit,
  LESS,
  NEWLINE,
  PERCENT,
  SINGLE_QUOTE,
  SLASH,
} from "../source/characters.ts";
import { runDirective } from "./directives.ts";
import type { Feed } from "./expander.ts";
import { isBlank, isLetter, wordEnd, type Lexer } from "./lexer.ts";
import { pragmaOperator } from "./pragma.ts";
import type { Preprocessor } from "./preprocessor.ts";
import { isHash, quote, spanOf, spell, type Token } from "./token.ts";

/**
 * Supplies a macro's arguments from the file. They may span lines, and as in GCC and Clang, directives among them take
 * effect.
 */
class ArgumentFeed implements Feed {
  private readonly queued: Token[] = [];

  constructor(
    private readonly preprocessor: Preprocessor,
    private readonly lexer: Lexer,
  ) {}

  opensParenthesis(): boolean {
    const { lexer } = this;
    const start = lexer.at;
    lexer.skipSpace();
    const opens = lexer.text[lexer.at] === "(";
    lexer.at = start;
    return opens;
  }

  next(): Token | undefined {
    if (this.queued.length > 0) return this.queued.shift();
    for (let lineStart = false; ; lineStart = true) {
      const token = this.lexer.next();
      if (token.kind === "end") return undefined;
      if (lineStart && isHash(token)) {
        if (this.directive()) return this.queued.shift();
      } else if (token.kind !== "newline") return lineStart ? token.copy(true) : token;
    }
  }

  /**
   * Handles a directive among the arguments, and returns whether it was a pragma. A pragma becomes a `_Pragma`, so that
   * it goes wherever its argument does.
   */
  private directive(): boolean {
    const { lexer, preprocessor } = this;
    const start = lexer.at;
    const name = lexer.next();
    if (name.text === "pragma") {
      const operand = name.replacedBy("string", quote(spell(lexer.restOfLine())));
      this.queued.push(
        name.replacedBy("word", "_Pragma"),
        name.replacedBy("punctuator", "("),
        operand,
        name.replacedBy("punctuator", ")"),
      );
      return true;
    }
    lexer.at = start;
    if (!name.text.startsWith("include")) runDirective(preprocessor);
    else {
      preprocessor.context.diagnostics.error(
        "preprocessor",
        spanOf(name),
        "a macro's arguments cannot hold an '#include'",
      );
      lexer.skipLine();
    }
    return false;
  }
}

/** Writes the token at the lexer's position, or all that it expands to. */
function writeNext(preprocessor: Preprocessor, lexer: Lexer, feed: Feed): void {
  const { expander } = preprocessor;
  const writeAll = (): void => {
    for (let token = expander.next(); token; token = expander.next()) {
      if (token.text === "_Pragma") pragmaOperator(preprocessor, token);
      else if (token.kind !== "other") preprocessor.write(token);
      else preprocessor.context.diagnostics.error("preprocessor", spanOf(token), "this literal has no closing quote");
    }
  };
  const first = lexer.next();
  if (first.text.includes("\n")) preprocessor.write(first.replacedBy("string", rawString(first)));
  else preprocessor.recovering(() => expander.over([first], writeAll, feed));
}

/** Returns a raw string as the file spells it, including backslashes at line ends (C++17 5.4). */
function rawString({ source, start, end }: Token): string {
  const span = source.fileSpan(start, end);
  return span.source.text.slice(span.start, span.end).replaceAll("\r\n", "\n");
}

function mayStartDigraph(code: number, next: number): boolean {
  return code === LESS ? next === COLON || next === PERCENT : next === GREATER && (code === COLON || code === PERCENT);
}

export function scanC(preprocessor: Preprocessor): void {
  const { macros } = preprocessor;
  const { lexer } = preprocessor.file;
  const { source, text } = lexer;
  const feed = new ArgumentFeed(preprocessor, lexer);
  let copied = 0;
  let lineStart = true;

  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code === NEWLINE) lineStart = true;
    if (code === NEWLINE || isBlank(code)) {
      at++;
      continue;
    }
    const next = at + 1 < text.length ? text.charCodeAt(at + 1) : 0;
    const commentEnd = code === SLASH ? lexer.commentEnd(at) : at;
    const directive = lineStart && (code === HASH || (code === PERCENT && next === COLON));

    // The end of the token, if it can be copied as it is.
    let end = -1;
    if (isLetter(code)) {
      const word = wordEnd(text, at);
      const quoted =
        word < text.length && (text.charCodeAt(word) === DOUBLE_QUOTE || text.charCodeAt(word) === SINGLE_QUOTE);
      if (!quoted && !macros.useUnlessMacro(text.slice(at, word))) end = word;
    } else if (isDigit(code)) end = lexer.numberEnd(at);
    else if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) end = lexer.literalEnd(at);
    else if (commentEnd === at && !directive && !mayStartDigraph(code, next)) end = at + 1;
    if (commentEnd === at) lineStart = false;
    if (end >= 0) {
      at = end;
      continue;
    }

    preprocessor.output.copy(source, copied, at);
    lexer.at = commentEnd;
    if (commentEnd > at) preprocessor.output.add(" ");
    else if (directive) {
      lexer.next();
      runDirective(preprocessor);
    } else writeNext(preprocessor, lexer, feed);
    at = lexer.at;
    copied = at;
  }
  preprocessor.output.copy(source, copied, text.length);
}
