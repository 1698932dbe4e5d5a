/**
 * Reads a Fortran file, a line at a time. A line without macros is copied as it is. As in Flang, fixed form is cut at
 * its last column before macros are replaced, so a line that they make longer is continued on the next.
 */
import { isDigit } from "../source/characters.ts";
import { lastColumnOf, type SourceOptions } from "../source/options.ts";
import { runDirective } from "./directives.ts";
import type { Feed } from "./expander.ts";
import { isLetter, lineEnd, wordEnd, type Lexer } from "./lexer.ts";
import type { Preprocessor } from "./preprocessor.ts";
import { Token } from "./token.ts";

/** The label and continuation fields of fixed form. */
const fieldsWidth = 6;

const directiveStart = /[ \t]*#/y;

interface Patterns {
  /** What precedes the statement or directive on a line that is not a comment. */
  readonly prefix: RegExp;
  /** What lies between two pieces of one statement or directive. */
  readonly lineBreak: RegExp;
}

function patternsFor({ fixedForm, openmp, debugLines }: SourceOptions): Patterns {
  const sentinel = openmp ? String.raw`\$(?:acc|omp)` : String.raw`\$acc`;
  // OpenMP's conditional lines, and lines for debugging, have these in place of blanks.
  const conditional = openmp ? String.raw`\$` : "(?!)";
  const marks = String.raw`(?:[c*!]${conditional}|${debugLines ? "d[ \\d]" : "(?!)"})`;
  const [prefix, lineBreak] = fixedForm
    ? [
        String.raw`[c*!]${sentinel}.?|[ \t]*!${sentinel}\b|(?:${marks}|[ \d]{0,2})[ \d]{0,3}\t[1-9]?|` +
          String.raw`(?:${marks}|[ \d]{2})[ \d]{3}.|(?![cd*]|[ \t]*!)`,
        String.raw`[ \t\r]*(?:!.*)?\r?\n(?:(?:[c*!](?!${sentinel}|${conditional} {3}).*|[ \t]*)\r?\n)*` +
          String.raw`(?:(?:[c*!]${sentinel}|${marks} {3}| {5})[^\s0]|\t[1-9])`,
      ]
    : [
        String.raw`[ \t\f]*(?:!${sentinel}\b&?|!${conditional}(?:&|(?=[ \t]))|&|(?![ \t\f!]))`,
        String.raw`[ \t]*&[ \t\r]*(?:!.*)?\r?\n(?:[ \t\r]*(?:!(?!${sentinel}|${conditional}[ \t&]).*)?\r?\n)*` +
          String.raw`[ \t]*(?:!${sentinel}|!${conditional})?[ \t]*&?`,
      ];
  return { prefix: new RegExp(prefix, "iy"), lineBreak: new RegExp(lineBreak, "iy") };
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

class FortranScanner implements Feed {
  private readonly lexer: Lexer;
  private readonly form: "free" | "fixed";
  private readonly patterns: Patterns;
  private readonly lastColumn: number;
  /** The quote of a literal that an earlier line left open. */
  private openQuote = "";
  /**
   * The state of the current line: the prefix of its continuation lines, the offset of its last column, and the width
   * written so far.
   */
  private continuation = "";
  private cut = 0;
  private column = 0;

  constructor(private readonly preprocessor: Preprocessor) {
    const { options } = preprocessor.context;
    this.lexer = preprocessor.file.lexer;
    this.form = options.fixedForm ? "fixed" : "free";
    this.patterns = patternsFor(options);
    this.lastColumn = lastColumnOf(options);
  }

  scan(): void {
    const { lexer, preprocessor } = this;
    const { text, source } = lexer;
    for (lexer.at = 0; lexer.at < text.length; lexer.at++) {
      const start = lexer.at;
      const hash = matchAt(directiveStart, text, start);
      if (hash !== undefined && !(this.form === "fixed" && hash === "     #")) {
        lexer.at += hash.length;
        runDirective(preprocessor);
        preprocessor.output.add("\n");
        continue;
      }
      const prefix = matchAt(this.patterns.prefix, text, start);
      if (prefix !== undefined && !preprocessor.context.isPreprocessed && this.replaceIn(start, prefix)) {
        lexer.at = lineEnd(text, lexer.at);
        preprocessor.output.add("\n");
      } else {
        lexer.at = lineEnd(text, start);
        preprocessor.output.copy(source, start, Math.min(lexer.at + 1, text.length));
      }
    }
  }

  /** Records where the line whose label and continuation fields end at `at` is cut off. */
  private startLine(at: number, width: number): void {
    this.cut = Math.min(lineEnd(this.lexer.text, at), at + this.lastColumn - width);
  }

  /**
   * Writes the line with its macros replaced and C's comments removed. If it has neither, this writes nothing and
   * returns false.
   */
  private replaceIn(start: number, prefix: string): boolean {
    const { lexer, preprocessor } = this;
    const { text } = lexer;
    let at = start + prefix.length;
    let copied = at;
    let changed = false;
    this.column = /^(?:.\$|d)?[ \d]*\t/i.test(prefix) ? fieldsWidth : prefix.length;
    const sentinel = /\$(?:acc|omp)/i.exec(prefix)?.[0].toLowerCase();
    this.continuation = sentinel ? `!${sentinel}&` : "     &";
    this.startLine(at, this.column);
    const continues = this.form === "free" || /^(?:.{5}[^\s0]|\t[1-9])$/.test(prefix);
    if (!continues) this.openQuote = "";

    let quoteStart = at;
    while (at < this.cut) {
      const character = text[at];
      let end = at + 1;
      if (this.openQuote) {
        if (character === this.openQuote) this.openQuote = "";
      } else if (character === "!") break;
      else if (character === "'" || character === '"') [this.openQuote, quoteStart] = [character, at];
      else if (isDigit(text.charCodeAt(at))) end = lexer.numberEnd(at);
      else {
        const word = isLetter(text.charCodeAt(at));
        if (word) end = wordEnd(text, at);
        else if (character === "/") end = text[end] === "/" ? end + 1 : Math.max(end, lexer.commentEnd(at));
        if (word ? end <= this.cut && preprocessor.macros.get(text.slice(at, end)) : end > at + 2) {
          if (!changed) preprocessor.output.copy(lexer.source, start, copied);
          changed = true;
          this.copy(copied, at);
          if (word) this.expand(at);
          else [lexer.at, this.cut] = [end, end > this.cut ? lineEnd(text, end) : this.cut];
          end = lexer.at;
          copied = end;
        }
      }
      at = end;
    }

    at = Math.min(at, this.cut);
    const open = this.openQuote !== "";
    if (open && this.form === "free" && !text.slice(quoteStart, at).trimEnd().endsWith("&")) this.openQuote = "";
    if (!changed) return false;
    if (open && this.form === "fixed" && quoteStart >= copied && this.lastColumn < 1000) {
      // The literal runs to the last column, so it must start in the column where it was written.
      this.copy(copied, quoteStart);
      this.continueLine();
      const indent = quoteStart - text.lastIndexOf("\n", quoteStart) - 1 - Math.min(prefix.length, fieldsWidth);
      if (indent > 0) preprocessor.output.add(" ".repeat(indent));
      preprocessor.output.copy(lexer.source, quoteStart, at);
    } else this.copy(copied, copied + text.slice(copied, at).trimEnd().length);
    return true;
  }

  private expand(at: number): void {
    const { lexer, preprocessor } = this;
    const { expander } = preprocessor;
    lexer.at = at;
    const writeAll = (): void => {
      for (let token = expander.next(); token; token = expander.next()) this.write(token);
    };
    preprocessor.recovering(() => expander.over([lexer.next()], writeAll, this));
  }

  private continueLine(): void {
    this.preprocessor.output.add(`\n${this.continuation}`);
    this.column = fieldsWidth;
  }

  private copy(start: number, end: number): void {
    const { text, source } = this.lexer;
    this.write(new Token("other", text.slice(start, end), false, source, start, end));
  }

  private write({ text, spaced, source, start, end, expansion }: Token): void {
    const { output } = this.preprocessor;
    // A macro may supply the sentinel.
    if (/^\$(?:acc|omp)$/i.test(text)) this.continuation = `!${text.toLowerCase()}&`;
    if (spaced) {
      if (this.column >= this.lastColumn) this.continueLine();
      output.add(" ");
      this.column++;
    }
    for (let done = 0; done < text.length;) {
      if (this.column >= this.lastColumn) this.continueLine();
      const piece = text.slice(done, done + this.lastColumn - this.column);
      const from = Math.min(start + done, end);
      done += piece.length;
      output.write(piece, source, from, done === text.length ? end : Math.min(start + done, end), expansion);
      this.column += piece.length;
    }
  }

  opensParenthesis(): boolean {
    const { text, at } = this.lexer;
    const skipped = matchAt(this.patterns.lineBreak, text, at) ?? "";
    return matchAt(/[ \t]*\(/y, text, at + skipped.length) !== undefined;
  }

  /** Returns the next token of a macro's arguments, which continue through continuation lines. */
  next(): Token | undefined {
    const { lexer } = this;
    for (;;) {
      const blanks = matchAt(/[ \t]*/y, lexer.text, lexer.at) ?? "";
      if (blanks.length + lexer.at >= this.cut) lexer.at = lineEnd(lexer.text, lexer.at);
      const skipped = matchAt(this.patterns.lineBreak, lexer.text, lexer.at);
      if (skipped === undefined) break;
      lexer.at += skipped.length;
      this.startLine(lexer.at, fieldsWidth);
    }
    return lexer.at >= this.cut ? undefined : lexer.next();
  }
}

export function scanFortran(preprocessor: Preprocessor): void {
  new FortranScanner(preprocessor).scan();
}
