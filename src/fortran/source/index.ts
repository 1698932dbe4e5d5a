/** Reads free or fixed form, with its `include` lines, into one statement or directive on each line. */
import { dirname, isAbsolute, join } from "node:path";
import { preprocess, type PreprocessContext } from "../../preprocess/index.ts";
import { isDigit } from "../../source/characters.ts";
import { requireText } from "../../source/encoding.ts";
import { FIXED_LINE_LENGTH, searchedFolders } from "../../source/options.ts";
import { decode, SourceFile, type SourceText, type Span } from "../../source/text.ts";
import { checkCompilerDirective } from "./directive-table.ts";
import { Joiner, skipBlanks } from "./joiner.ts";
import { FileMemory } from "./memory.ts";
import type { Origin } from "./text.ts";

/** What the directives' lines start with in the joined text. */
export const ACC_SENTINEL = "!$acc";
export const OMP_SENTINEL = "!$omp";
export const IGNORE_TKR = "!dir$ ignore_tkr";

export interface FortranSource {
  readonly text: SourceText;
  /** The offsets in the text at which an include is missing. */
  readonly gaps: readonly number[];
}

const MAX_INCLUDE_DEPTH = 100;
const MAX_PADDING = 1000;
const BYTE_ORDER_MARK = "\xef\xbb\xbf";
const STATEMENT_COLUMN = 6;
const SENTINEL =
  /.(?:\$acc|\$omp|@acc|dir\$[ \t]*ignore_tkr|gcc\$[ \t]*attributes[\w, \t]*\bno_arg_check[\w, \t]*::)/iy;
/** OpenMP's lines of conditional code. */
const CONDITIONAL = { free: /!\$(?=[\s&]|$)/y, fixed: /[!c*]\$(?=[ \d]{3}|[ \d]*\t)/iy };
const EMPTY_CONTINUATION = /^(?:&[ \t]*(?:!.*)?)?$/;
const INCLUDE_LINE = /include[ \t]*(["'])(.*?)\1[ \t]*(?:!.*)?$/iy;
const PREPROCESSOR_LINE = /^(?! {5}#)[ \t]*#/m;
const OTHER_THAN_LINE_MARKER = /^(?! {5}#)[ \t]*#(?! \d+ ")/m;
const FIXED_COMMENT_MARKS = "cC*!dD";

const isDirective = (sentinel: string): boolean => sentinel === "$acc" || sentinel === "$omp";

const readAhead = new FileMemory<FortranSource>();

export function readSource(file: SourceFile, context: PreprocessContext): FortranSource {
  return readAhead.recall(file, context, true) ?? new Reader(file, context).read();
}

/** Keeps the result for the next `readSource` of the file. */
export function readSourceAhead(file: SourceFile, context: PreprocessContext): FortranSource {
  return readAhead.record(file, context, (watched) => new Reader(file, watched).read());
}

class Reader {
  private readonly gaps: number[] = [];
  private readonly joiner: Joiner;
  private origin: Origin;
  private text: string;
  private depth = 0;
  /** The ampersand that continues the last line, in free form. */
  private continued: Span | undefined;
  /** Whether that ampersand is alone on a directive's line, so that it may as well start a last, empty line. */
  private mayEnd = false;
  /** The number of columns by which the last line was short, in fixed form. */
  private shortfall = 0;
  /** The sentinel of the last directive. */
  private sentinel = ACC_SENTINEL;

  constructor(
    file: SourceFile,
    private readonly context: PreprocessContext,
  ) {
    this.origin = { source: this.preprocessed(file) };
    this.text = this.origin.source.text;
    this.joiner = new Joiner(this.origin, context.options.fixedForm === true);
  }

  read(): FortranSource {
    this.readLines(this.origin);
    return { text: this.joiner.out.finish(), gaps: this.gaps };
  }

  /** Preprocesses a file if it needs that. As in Flang, `#` lines work in any file. */
  private preprocessed(file: SourceFile): SourceText {
    if (!this.context.options.preprocess && !PREPROCESSOR_LINE.test(file.text)) return file;
    const isPreprocessed = !this.context.options.preprocess && !OTHER_THAN_LINE_MARKER.test(file.text);
    const result = preprocess(file, { ...this.context, isPreprocessed });
    if (result.missingIncludes.length > 0) this.gaps.push(-1);
    return result;
  }

  private switchTo(origin: Origin): void {
    this.origin = origin;
    this.text = origin.source.text;
    this.joiner.readFrom(origin);
  }

  private readLines(origin: Origin): void {
    this.switchTo(origin);
    const { text } = this;
    const { fixedForm } = this.context.options;
    for (let start = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0; start < text.length;) {
      let next = text.indexOf("\n", start);
      if (next < 0) next = text.length;
      const end = next > start && text[next - 1] === "\r" ? next - 1 : next;
      if (fixedForm) this.fixedLine(start, end);
      else this.freeLine(start, end);
      start = next + 1;
    }
    this.endContinuation();
    this.joiner.endLine();
  }

  private span(start: number, end: number): Span {
    return { source: this.origin.source, start, end };
  }

  /** Returns the sentinel after a comment mark, such as `$acc`, if the line is more than a comment. */
  private sentinelAt(at: number, end: number): string | undefined {
    const { text } = this;
    const { options, diagnostics } = this.context;
    if (text[at + 4] === "$") checkCompilerDirective(this.span(at, end), options.fixedForm === true, diagnostics);
    SENTINEL.lastIndex = at;
    const sentinel = SENTINEL.exec(text)?.[0].slice(1).toLowerCase();
    const isOff = sentinel === "$omp" ? !options.openmp : sentinel?.slice(1) === "acc" && options.openacc === false;
    if (sentinel !== undefined) return isOff ? undefined : sentinel;
    const conditional = options.fixedForm ? CONDITIONAL.fixed : CONDITIONAL.free;
    conditional.lastIndex = at;
    return options.openmp && conditional.test(text) ? "$" : undefined;
  }

  private continues(sentinel: string): boolean {
    return this.joiner.directive && this.sentinel === `!${sentinel}`;
  }

  private startDirective(sentinel: string, at: number): void {
    this.sentinel = `!${sentinel}`;
    this.joiner.startDirective(this.sentinel, at);
  }

  private endContinuation(): void {
    if (!this.continued) return;
    const message = this.joiner.directive
      ? `the next line must start with '${this.sentinel}' to continue this directive`
      : "no statement's line follows this '&'";
    if (!this.mayEnd) this.context.diagnostics.error("syntax", this.continued, message);
    this.continued = undefined;
    this.joiner.endLine();
  }

  private freeLine(start: number, end: number): void {
    const { text, joiner } = this;
    let at = skipBlanks(text, start, end);
    let directive = false;
    if (text[at] === "!") {
      const sentinel = this.sentinelAt(at, end);
      if (sentinel === undefined) return;
      const after = at + 1 + sentinel.length;
      if (sentinel.length > 4) return this.continued ? undefined : this.ignoreTkr(at, after, end);
      if (after < end && text[after] > " " && text[after] !== "&") return;
      directive = isDirective(sentinel);
      if (directive && this.continued && !this.continues(sentinel)) this.endContinuation();
      if (directive && !this.continued) this.startDirective(sentinel, at);
      start = after;
      at = skipBlanks(text, start, end);
    }
    if (directive && this.continued && EMPTY_CONTINUATION.test(text.slice(at, end))) {
      const message = "this line of the directive is empty, which gfortran does not allow";
      this.context.diagnostics.warning("portability", this.span(start - ACC_SENTINEL.length, start), message);
      this.mayEnd = at < end;
      if (this.mayEnd) return;
      this.continued = undefined;
    }
    if (at === end || text[at] === "!") return this.continued ? undefined : joiner.endLine();
    if (joiner.directive && !directive) this.endContinuation();
    if (text[at] === "&" && (this.continued || directive)) start = at + 1;
    else if (this.continued && joiner.inQuotes) start = at;
    else if (this.continued) joiner.pad();
    else if (!this.continued && !directive && this.include(at, end)) return;
    if (directive && this.continued) joiner.separateWords(start, end);
    const continues = joiner.copy(start, end);
    this.mayEnd = false;
    const mark = continues ? text.lastIndexOf("&", end) : 0;
    this.continued = continues ? this.span(mark, mark + 1) : undefined;
    if (!continues) joiner.endLine();
  }

  private fixedLine(start: number, lineEnd: number): void {
    const { text, joiner } = this;
    const isDebugLine = this.context.options.debugLines && text[start].toLowerCase() === "d";
    const sentinel = FIXED_COMMENT_MARKS.includes(text[start]) && !isDebugLine ? this.sentinelAt(start, lineEnd) : "";
    if (sentinel === undefined) return;
    if (sentinel.length > 4) return this.ignoreTkr(start, start + 1 + sentinel.length, lineEnd);
    const labelStart = sentinel === "" && !isDebugLine ? start : start + 1 + sentinel.length;

    // A tab ends the label; a digit after it is a continuation mark.
    let mark = Math.min(start + STATEMENT_COLUMN - 1, lineEnd);
    let labelEnd = mark;
    for (let at = mark; at >= labelStart; at--) if (text[at] === "\t") labelEnd = at;
    if (text[labelEnd] === "\t") mark = isDigit(text.charCodeAt(labelEnd + 1)) ? labelEnd + 1 : labelEnd;
    if (text[start] === "&") {
      mark = start;
      labelEnd = start;
    }
    const limit = mark + 1 + (this.context.options.fixedLineLength ?? FIXED_LINE_LENGTH) - STATEMENT_COLUMN;
    const end = Math.min(limit, lineEnd);

    const first = skipBlanks(text, labelStart, end);
    if (first === end) return;
    if (text[first] === "!" && first !== mark) {
      if (this.sentinelAt(first, end) !== "$acc") return;
      const message = "in fixed form a directive starts in column 1, so this line is a comment";
      return this.context.diagnostics.warning(
        "mistyped-sentinel",
        this.span(first, first + ACC_SENTINEL.length),
        message,
      );
    }
    const directive = isDirective(sentinel);
    if (first === mark && text[mark] !== "0") {
      if (directive ? !this.continues(sentinel) : !joiner.inStatement) {
        const what = directive ? "directive" : "statement";
        return this.context.diagnostics.error("syntax", this.span(mark, mark + 1), `this line continues no ${what}`);
      }
      if (joiner.inQuotes) this.padLine();
      else if (directive) joiner.separateWords(mark + 1, end);
    } else {
      // A Hollerith constant may end in the blanks that pad its line.
      if (joiner.inQuotes) this.padLine();
      joiner.endLine();
      if (directive) this.startDirective(sentinel, start);
      else if (this.include(first, end)) return;
      else if (!this.fixedLabel(first, labelEnd)) return;
      joiner.pad();
    }
    joiner.copy(mark + 1, end);
    this.shortfall = limit - end;
  }

  /** Adds the blanks up to the last column, for as long as they are in quotes. With no last column there are none. */
  private padLine(): void {
    const { joiner, shortfall } = this;
    for (let count = shortfall < MAX_PADDING ? shortfall : 0; count > 0 && joiner.inQuotes; count--) joiner.pad();
  }

  private fixedLabel(start: number, end: number): boolean {
    if (start >= end) return true;
    const valid = /^[\d ]*$/.test(this.text.slice(start, end));
    const message = "in fixed form, only a label may stand in columns 1 to 5; is this file in free form?";
    if (valid) this.joiner.label(start, end);
    else this.context.diagnostics.error("syntax", this.span(start, end), message);
    return valid;
  }

  private ignoreTkr(sentinel: number, start: number, end: number): void {
    this.joiner.startDirective(IGNORE_TKR, sentinel);
    this.joiner.copy(start, end);
    this.joiner.endLine();
  }

  /** Reads the file if this is an `include` line. */
  private include(start: number, end: number): boolean {
    if ((this.text.charCodeAt(start) | 32) !== 105 || (this.text.charCodeAt(start + 2) | 32) !== 99) return false;
    INCLUDE_LINE.lastIndex = 0;
    const written = INCLUDE_LINE.exec(this.text.slice(start, end))?.[2];
    if (written === undefined) return false;
    const { diagnostics, options } = this.context;
    const line = this.span(start, end);
    const name = decode(written);
    const folders = this.includeFolders(line);
    const file = this.findFile(isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name)));
    if (!file) {
      this.gaps.push(this.joiner.out.length);
      const message = `cannot find '${name}' in ${folders.slice(0, -1).join(", ")}`;
      diagnostics[options.tolerateMissingIncludes ? "warning" : "error"]("missing-include", line, message);
    } else if (this.depth >= MAX_INCLUDE_DEPTH || this.isOpen(file)) {
      const message = this.isOpen(file)
        ? `'${name}' includes itself`
        : `includes nest more than ${MAX_INCLUDE_DEPTH} deep`;
      diagnostics.error("limit", line, message);
    } else {
      requireText(file);
      const within = this.origin;
      this.depth++;
      this.readLines({ source: this.preprocessed(file), includedAt: { line, within } });
      this.depth--;
      this.switchTo(within);
    }
    return true;
  }

  private isOpen({ path }: SourceFile): boolean {
    for (let origin: Origin | undefined = this.origin; origin; origin = origin.includedAt?.within) {
      if (origin.source.resolve(0, 0).file.path === path) return true;
    }
    return false;
  }

  private includeFolders({ source, start, end }: Span): string[] {
    const { options, environment } = this.context;
    const beside = dirname(source.resolve(start, end).file.path);
    return [...new Set([beside, ...searchedFolders(options), "."]), join(environment.runtimeFolder, "fortran")];
  }

  private findFile(paths: readonly string[]): SourceFile | undefined {
    for (const path of paths) {
      const text = this.context.environment.files.read(path);
      if (text !== undefined) return new SourceFile(path, text);
    }
    return undefined;
  }
}
