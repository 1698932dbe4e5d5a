/** Preprocessed text as it is written, with the origin of each stretch of it. */
import { DOUBLE_QUOTE, isDigit, SINGLE_QUOTE } from "../source/characters.ts";
import { InputError } from "../source/diagnostic.ts";
import { limits } from "../source/limits.ts";
import { lastAtOrBefore } from "../source/text.ts";
import { isLetter } from "./lexer.ts";
import type { Source } from "./source.ts";
import { spanOf, type Expansion, type Origin, type Token } from "./token.ts";

/** A run of the output, from `offset`, whose bytes correspond one to one with those of its origin. */
export interface Stretch extends Origin {
  readonly offset: number;
  end: number;
}

export class OriginMap {
  private starts: number[] | undefined;

  /** There is at least one stretch, and no more are added once the map is used. */
  constructor(readonly stretches: Stretch[]) {}

  /** Returns the origin of the byte at an offset. Added white space belongs to the text before it. */
  at(offset: number): Origin {
    this.starts ??= this.stretches.map((stretch) => stretch.offset);
    const { source, start, end, expansion, offset: from } = this.stretches[lastAtOrBefore(this.starts, offset)];
    const at = Math.max(start, Math.min(start + offset - from, end - 1));
    return { source, start: at, end: Math.min(at + 1, end), expansion };
  }
}

const digraphs = new Map([
  ["<:", "["],
  [":>", "]"],
  ["<%", "{"],
  ["%>", "}"],
]);

function isWordLike(code: number): boolean {
  return isLetter(code) || isDigit(code) || code === DOUBLE_QUOTE || code === SINGLE_QUOTE;
}

const operatorCharacters = "+-*/%&|^<>=!:.#";

export class Output {
  /** The text is kept in two parts, so that the small strings of the second can be joined while they are young. */
  private settled = "";
  private recent = "";
  readonly stretches: Stretch[] = [];
  /** The last character is kept apart, since reading the end of `text` would flatten the string each time. */
  private last = "\n";

  /** If `separates`, tokens that would run together get a space between them. */
  constructor(private readonly separates: boolean) {}

  get text(): string {
    return this.settled + this.recent;
  }

  /** Appends text that has no origin in the source. */
  add(text: string): void {
    this.recent += text;
    if (this.recent.length > 2 ** 16) {
      this.recent.charCodeAt(0);
      this.settled += this.recent;
      this.recent = "";
    }
    this.last = text[text.length - 1];
  }

  endLine(): void {
    if (this.last !== "\n") this.add("\n");
  }

  copy(source: Source, start: number, end: number): void {
    if (end > start) this.write(source.text.slice(start, end), source, start, end, undefined);
  }

  token({ kind, text, spaced, source, start, end, expansion }: Token): void {
    if (spaced) this.add(" ");
    const digraph = kind === "punctuator" && this.separates ? digraphs.get(text) : undefined;
    this.write(digraph ?? text, source, start, end, expansion);
  }

  write(text: string, source: Source, start: number, end: number, expansion: Expansion | undefined): void {
    const previous = this.stretches.at(-1);
    const sameOrigin = previous?.source === source && previous.expansion === expansion;
    const adjacent = sameOrigin && previous.end === start && text.length === end - start;
    if (this.separates && !adjacent && this.joins(text)) this.add(" ");
    const offset = this.settled.length + this.recent.length;
    if (offset > 2 * limits.fileBytes) {
      const message = `the preprocessed text is larger than ${(2 * limits.fileBytes) >> 20} MiB`;
      throw new InputError("limit", spanOf({ source, start, end, expansion }), message);
    }
    if (sameOrigin && start - previous.start === offset - previous.offset) previous.end = end;
    else this.stretches.push({ offset, source, start, end, expansion });
    this.add(text);
  }

  private joins(text: string): boolean {
    if (isWordLike(this.last.charCodeAt(0)) && isWordLike(text.charCodeAt(0))) return true;
    // A sign after `0xe` would be read as part of an exponent.
    if (/^(?:\.\d|\d\.|[ep][-+])/i.test(this.last + text[0])) return true;
    return operatorCharacters.includes(this.last) && operatorCharacters.includes(text[0]);
  }
}
