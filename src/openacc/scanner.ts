/** Walks a directive's text. It knows words, brackets and quotes; what an expression means is the front end's affair. */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";
import { InputError } from "../source/diagnostic.ts";
import type { RuleName } from "../source/rules.ts";
import type { Span } from "../source/text.ts";

/** How a base language spells directives. */
export interface DirectiveSyntax {
  readonly ignoresCase: boolean;
  /** Whether a directive's words may run together, as in `enterdata`. */
  readonly blanksOptional: boolean;
  readonly backslashEscapes: boolean;
  /** The reduction operators, by their lower-case spellings. */
  readonly reductionOperators: Readonly<Record<string, ReductionOperator>>;
}

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const WORD = /[A-Za-z_]\w*/y;

export class Scanner {
  at: number;
  private readonly text: string;

  constructor(
    private readonly span: Span,
    readonly syntax: DirectiveSyntax,
  ) {
    this.at = span.start;
    this.text = span.source.text;
    this.skipBlanks();
  }

  get done(): boolean {
    return this.at >= this.span.end;
  }

  /** The next character, or the empty string at the end. */
  get next(): string {
    return this.done ? "" : this.text[this.at];
  }

  /**
   * The span from `start` to the last token read. It covers at least one character, so that a caret can point to it.
   */
  spanFrom(start: number): Span {
    let end = this.at;
    while (end > start && this.text[end - 1] <= " ") end--;
    return { source: this.span.source, start, end: end > start ? end : Math.min(start + 1, this.span.end) };
  }

  fail(message: string, start = this.at, rule: RuleName = "directive-syntax"): never {
    throw new InputError(rule, this.spanFrom(start), message);
  }

  /** Reads what a sticky pattern matches here, and the blanks after it. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    if (found === undefined || this.at + found.length > this.span.end) return undefined;
    this.at += found.length;
    this.skipBlanks();
    return this.syntax.ignoresCase ? found.toLowerCase() : found;
  }

  word(): string | undefined {
    return this.match(WORD);
  }

  accept(character: string): boolean {
    if (this.next !== character) return false;
    this.at++;
    this.skipBlanks();
    return true;
  }

  /** Reads up to a comma, colon or closing bracket that belongs to the clause, not to the operand. */
  operand(): Span | undefined {
    const start = this.at;
    for (let conditionals = 0; !this.done && !",)]}".includes(this.next);) {
      if (this.next === "?") conditionals++;
      if (this.text.startsWith("::", this.at)) this.at++;
      else if (this.next === ":" && conditionals-- === 0) break;
      this.skipItem();
    }
    return this.at > start ? this.spanFrom(start) : undefined;
  }

  /** Skips one character, or a whole quotation or bracketed group. It returns false if that is not closed. */
  skipItem(): boolean {
    const closers: string[] = [];
    do {
      const character = this.text[this.at++];
      if (character === '"' || character === "'") this.skipQuotation(character);
      else if (character in CLOSERS) closers.push(CLOSERS[character]);
      else if (character === closers.at(-1)) closers.pop();
    } while (closers.length > 0 && !this.done);
    this.skipBlanks();
    return closers.length === 0;
  }

  private skipQuotation(mark: string): void {
    while (!this.done && this.next !== mark) this.at += this.next === "\\" && this.syntax.backslashEscapes ? 2 : 1;
    this.at = Math.min(this.at + 1, this.span.end);
  }

  private skipBlanks(): void {
    while (!this.done && this.text[this.at] <= " ") this.at++;
  }
}
