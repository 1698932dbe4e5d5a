/** Preprocessing tokens, and how each is traced to the user's text. */
import { InputError } from "../source/diagnostic.ts";
import { decode, INCLUDED_FROM, type Place, type Span, type TrailStep } from "../source/text.ts";
import type { Range, Source } from "./source.ts";

export type TokenKind = "word" | "number" | "string" | "character" | "punctuator" | "other" | "newline" | "end";

/** Where some text is spelled, and the use of the macro whose body it is in, if any. */
export interface Origin extends Range {
  readonly expansion: Expansion | undefined;
}

/** One use of a macro, from its name to its closing parenthesis. */
export interface Expansion {
  readonly name: Token;
  readonly last: Origin;
}

export class Token implements Origin {
  constructor(
    readonly kind: TokenKind,
    readonly text: string,
    /** Whether white space precedes it. */
    readonly spaced: boolean,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
    readonly expansion: Expansion | undefined = undefined,
    /**
     * Whether the token named a macro inside that macro's own expansion, so that it is never replaced (C17 6.10.3.4).
     */
    readonly painted = false,
  ) {}

  copy(spaced: boolean, expansion = this.expansion, painted = this.painted): Token {
    return new Token(this.kind, this.text, spaced, this.source, this.start, this.end, expansion, painted);
  }

  /** Returns a token with another text, at this token's location. */
  replacedBy(kind: TokenKind, text: string): Token {
    return new Token(kind, text, this.spaced, this.source, this.start, this.end, this.expansion);
  }
}

/** `%:` and `%:%:` are `#` and `##` in all but spelling. */
export function isHash({ text }: Token): boolean {
  return text === "#" || text === "%:";
}

export function isPaste(token: Token | undefined): boolean {
  return token?.text === "##" || token?.text === "%:%:";
}

export function spell(tokens: readonly Token[], spelling = (token: Token) => token.text): string {
  return tokens.map((token, index) => (token.spaced && index > 0 ? " " : "") + spelling(token)).join("");
}

export function quote(bytes: string): string {
  return `"${bytes.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** Returns where the user's text spells the start of something, or the name of the macro that produced it. */
export function firstWritten(origin: Origin): Origin {
  while (origin.expansion) origin = origin.expansion.name;
  return origin;
}

export function lastWritten(origin: Origin): Origin {
  while (origin.expansion) origin = origin.expansion.last;
  return origin;
}

/** A longer trail of expansions and includes shows only its two ends. */
const longestTrail = 8;

function trailOf(origin: Origin): TrailStep[] {
  const steps: [Range, string][] = [];
  for (; origin.expansion; origin = origin.expansion.name) {
    steps.push([origin, `expanded from macro '${decode(origin.expansion.name.text)}'`]);
  }
  for (let at = origin.source.includedAt; at; at = at.source.includedAt) steps.push([at, INCLUDED_FROM]);
  if (steps.length > longestTrail) steps.splice(longestTrail / 2, steps.length - longestTrail);
  return steps.map(([{ source, start, end }, message]) => ({ span: source.fileSpan(start, end), message }));
}

/** Returns the user's text from one origin to another, as far as that is one range of one file. */
export function placeBetween(first: Origin, last: Origin): Place {
  const from = firstWritten(first);
  const to = lastWritten(last);
  const ordered = to.source === from.source && to.end >= from.start;
  const { source: file, start, end } = from.source.fileSpan(from.start, ordered ? to.end : from.end);
  const expanded =
    !ordered || first.expansion !== undefined || last.expansion !== undefined || file !== from.source.file;
  // The trail is computed lazily, since most places are needed only for their line.
  return {
    file,
    start,
    end,
    expanded,
    get trail() {
      return trailOf(first);
    },
  };
}

export function spanOf(first: Origin, last = first): Span {
  const place = placeBetween(first, last);
  return { source: { text: place.file.text, resolve: () => place }, start: place.start, end: place.end };
}

export function fault(token: Token, message: string): InputError {
  return new InputError("preprocessor", spanOf(token), message);
}
