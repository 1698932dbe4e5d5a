/**
 * Splits a preprocessed header of C into its declarations, and finds the names that make each one matter. It needs no
 * parser, because it may err in one direction: a declaration that it is unsure of is always kept.
 */
import type { Dialect } from "../dialect.ts";
import { Lexer, lineEnd } from "../lexer.ts";
import { syntheticSource } from "../source.ts";
import type { Token } from "../token.ts";

export interface Declaration {
  /** The declaration's end. It starts where the one before it ends. */
  readonly end: number;
  /** The declaration is needed when one of these names is used. If there are none, it is always needed. */
  readonly names: readonly string[];
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** Words whose parenthesised operand declares nothing. */
const annotations = words(
  "__attribute__ __attribute __asm__ __asm asm _Alignas alignas __typeof__ __typeof typeof __typeof_unqual__ _Atomic sizeof",
);
const tagWords = words("struct union enum");
const keywords = words(
  "void char short int long float double signed unsigned _Bool bool _Complex __complex__ __int128 __signed__ auto const volatile restrict __restrict __restrict__ __const " +
    "extern static inline __inline __inline__ typedef __extension__ _Noreturn _Thread_local __thread __constexpr",
);
/** A declaration with one of these words defines no symbol that another file could need. */
const weakWords = words("typedef static inline __inline __inline__ __constexpr");
/** A declaration with one of these words has an effect even if nothing names it. */
const activeWords = words(
  "constructor __constructor__ destructor __destructor__ used __used__ alias __alias__ _Static_assert static_assert",
);
const closers: Readonly<Record<string, string | undefined>> = { "(": ")", "[": "]", "{": "}" };

function tokenize(text: string, dialect: Dialect): Token[] {
  const lexer = new Lexer(syntheticSource("", text), dialect, text);
  const tokens: Token[] = [];
  for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) {
    if (token.text === "#") {
      lexer.at = lineEnd(text, lexer.at);
      tokens.push(token.replacedBy("other", text.slice(token.start, lexer.at + 1)));
    } else if (token.kind !== "newline") tokens.push(token);
  }
  return tokens;
}

/** Returns the index of each opening bracket's partner, or undefined if the brackets do not balance. */
function matchBrackets(texts: readonly string[]): number[] | undefined {
  const partners = texts.map((_, index) => index);
  const open: number[] = [];
  for (const [index, text] of texts.entries()) {
    if (text.length > 1) continue;
    if (closers[text]) open.push(index);
    else if (")]}".includes(text)) {
      const opening = open.pop();
      if (opening === undefined || closers[texts[opening]] !== text) return undefined;
      partners[opening] = index;
    }
  }
  return open.length === 0 ? partners : undefined;
}

class Splitter {
  constructor(
    private readonly tokens: readonly Token[],
    private readonly texts: readonly string[],
    private readonly partners: readonly number[],
  ) {}

  split(): Declaration[] {
    const declarations: Declaration[] = [];
    for (let first = 0; first < this.texts.length;) {
      const [last, names] = this.pragma(first) ?? this.declaration(first);
      declarations.push({ end: this.tokens[last].start + this.texts[last].length, names });
      first = last + 1;
    }
    return declarations;
  }

  /**
   * Reads a pragma as a declaration of its own. A `routine` without a name belongs to the declaration after it instead.
   */
  private pragma(first: number): [number, string[]] | undefined {
    const text = this.texts[first];
    if (text[0] !== "#") return undefined;
    const [routine, name] = /^#pragma acc routine\b(?:\s*\(\s*(\w+)\s*\))?/.exec(text) ?? [];
    return routine && !name ? undefined : [first, name ? [name] : []];
  }

  private isName(index: number): boolean {
    const text = this.texts[index];
    return this.tokens[index]?.kind === "word" && !keywords.has(text) && !annotations.has(text) && !tagWords.has(text);
  }

  private afterAnnotations(index: number): number {
    const { texts, partners } = this;
    while (annotations.has(texts[index]) && texts[index + 1] === "(") index = partners[index + 1] + 1;
    return index;
  }

  /** Whether the parenthesis at `index` holds a declarator, and not parameters. */
  private groups(index: number): boolean {
    const { texts } = this;
    if (["*", "("].includes(texts[index + 1])) return true;
    return (
      texts[index - 1] !== ")" &&
      (!this.isName(index - 1) || (texts[index + 2] === ")" && ["(", "["].includes(texts[index + 3])))
    );
  }

  private declaration(first: number): [last: number, names: string[]] {
    const { texts, partners } = this;
    const names: string[] = [];
    let [weak, external, active, isFunction, hasBody, initializing, initialized] = Array<boolean>(7).fill(false);
    let declarators = 0;
    let at = first;
    for (; at < texts.length && texts[at] !== ";" && texts[at] !== "}"; at++) {
      const text = texts[at];
      weak ||= weakWords.has(text);
      external ||= text === "extern";
      active ||= activeWords.has(text);
      if (annotations.has(text) && texts[at + 1] === "(") {
        active ||= texts.slice(at, partners[at + 1]).some((word) => activeWords.has(word));
        at = partners[at + 1];
      } else if (text === "{") {
        hasBody = isFunction && !initializing;
        at = partners[at];
        if (hasBody) break;
      } else if (text === "=" || text === ",") {
        initializing = text === "=";
        initialized ||= initializing;
      } else if (initializing || text === "[") at = partners[at];
      else if (text === "(" && !this.groups(at)) [isFunction, at] = [true, partners[at]];
      else if (tagWords.has(text)) {
        const tag = this.afterAnnotations(at + 1);
        at = this.isName(tag) ? tag : tag - 1;
      } else if (this.isName(at) && !isFunction) declarators += this.addDeclarator(at, names);
      if (text === "," && !hasBody) isFunction = false;
    }
    const last = Math.min(texts[at] === "}" && !hasBody ? at - 1 : at, texts.length - 1);
    this.addTagsAndEnumerators(first, last, names);
    const defines = hasBody || initialized || (declarators > 0 && !isFunction && !external);
    return [last, active || (defines && !weak) || (texts[last] !== ";" && !hasBody) ? [] : names];
  }

  /** Adds the name at `index` if what follows it shows it to be declared. */
  private addDeclarator(index: number, names: string[]): number {
    const { texts } = this;
    const next = texts[index + 1];
    if (!["(", "[", ",", ";", ")", "=", "{"].includes(next) && !annotations.has(next)) return 0;
    names.push(texts[index]);
    return 1;
  }

  /** Adds a declaration's tags and enumerators, which have file scope at any depth. */
  private addTagsAndEnumerators(first: number, last: number, names: string[]): void {
    const { texts, partners } = this;
    for (let at = first; at < last; at++) {
      if (!tagWords.has(texts[at])) continue;
      let body = this.afterAnnotations(at + 1);
      if (this.isName(body) && ["{", ";", ":"].includes(texts[body + 1])) names.push(texts[body]);
      if (texts[at] !== "enum") continue;
      while (body < last && !"{;,()".includes(texts[body])) body++;
      for (
        let item = body;
        texts[body] === "{" && item < partners[body];
        item = item === body ? item + 1 : partners[item] + 1
      ) {
        if ((item === body || texts[item] === ",") && this.isName(item + 1)) names.push(texts[item + 1]);
      }
    }
  }
}

export function splitDeclarations(text: string, dialect: Dialect): Declaration[] {
  const tokens = tokenize(text, dialect);
  const texts = tokens.map((token) => token.text);
  const partners = matchBrackets(texts);
  return partners ? new Splitter(tokens, texts, partners).split() : [{ end: text.length, names: [] }];
}

const STRETCH = 4096;

/**
 * Cuts a C++ header into even parts. C++ uses the whole header, so the parts serve only to decode the origins of one at
 * a time.
 */
export function splitEvenly({ length }: string): Declaration[] {
  return Array.from({ length: Math.ceil(length / STRETCH) || 1 }, (_, at) => ({
    end: Math.min((at + 1) * STRETCH, length),
    names: [],
  }));
}
