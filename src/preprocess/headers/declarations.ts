/**
 * Splits a preprocessed header into its declarations, and finds the names that make each one matter. It needs no
 * parser, because it may err in one direction: a declaration that it is unsure of is always kept.
 */
import type { Dialect } from "../dialect.ts";
import { Lexer, lineEnd } from "../lexer.ts";
import { syntheticSource } from "../source.ts";
import type { Token } from "../token.ts";

export interface Declaration {
  /** It starts where the one before it ends. */
  readonly end: number;
  /** It is needed when one of these is named. If there are none, it is always needed. */
  readonly names: readonly string[];
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** Words whose parenthesised operand declares nothing. */
const annotations = words(
  "__attribute__ __attribute __asm__ __asm asm _Alignas alignas __typeof__ __typeof typeof decltype _Atomic noexcept throw sizeof",
);
const tagWords = words("struct union enum class");
const keywords = words(
  "void char short int long float double signed unsigned _Bool bool _Complex __complex__ __int128 __signed__ auto const volatile restrict __restrict __restrict__ __const " +
    "extern static inline __inline __inline__ typedef __extension__ _Noreturn _Thread_local __thread constexpr typename template using friend explicit final",
);
/** With one of these, a declaration defines no symbol that another file could need. */
const weakWords = words("typedef static inline __inline __inline__ template constexpr using");
/** With one of these, a declaration runs no code as the program starts. */
const inertWords = words("typedef using template constexpr");
/** These act even if nothing names their declaration. */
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

/** For each opening bracket, the index of its partner. Undefined if they do not balance. */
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
    private readonly cpp: boolean,
    private readonly initializersAct: boolean,
  ) {}

  split(): Declaration[] {
    const declarations: Declaration[] = [];
    for (let first = 0; first < this.texts.length;) {
      const [last, names] = this.pragma(first) ?? this.scopeEdge(first) ?? this.declaration(first);
      declarations.push({ end: this.tokens[last].start + this.texts[last].length, names });
      first = last + 1;
    }
    return declarations;
  }

  /** A `routine` without a name goes with the declaration after it. */
  private pragma(first: number): [number, string[]] | undefined {
    const text = this.texts[first];
    if (text[0] !== "#") return undefined;
    const [routine, name] = /^#pragma acc routine\b(?:\s*\(\s*(\w+)\s*\))?/.exec(text) ?? [];
    return routine && !name ? undefined : [first, name ? [name] : []];
  }

  /** The opening or closing of a namespace or an `extern "C"` block. */
  private scopeEdge(first: number): [number, string[]] | undefined {
    const { texts } = this;
    if (texts[first] === "}") return [first, []];
    if (texts[first] === "extern" && texts[first + 1]?.[0] === '"' && texts[first + 2] === "{") return [first + 2, []];
    if (!this.cpp || texts[texts[first] === "inline" ? first + 1 : first] !== "namespace") return undefined;
    let last = first;
    while (last + 1 < texts.length && texts[last] !== "{" && texts[last] !== ";") last++;
    return [last, []];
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

  /** The index of the `>` that closes the template arguments that start at `index`. */
  private angleEnd(index: number): number {
    const { texts, partners } = this;
    for (let depth = 0; index < texts.length - 1 && texts[index] !== ";"; index = partners[index] + 1) {
      depth += texts[index] === "<" ? 1 : texts[index] === ">" ? -1 : texts[index] === ">>" ? -2 : 0;
      if (depth <= 0) return index;
    }
    return index - 1;
  }

  /** Whether the parenthesis at `index` holds a declarator, and not parameters. */
  private groups(index: number): boolean {
    const { texts } = this;
    if (["*", "&", "("].includes(texts[index + 1])) return true;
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
      weak ||= weakWords.has(text) || (this.cpp && text === "const" && at === first);
      external ||= text === "extern";
      active ||= activeWords.has(text) || (text === "namespace" && this.cpp);
      if (annotations.has(text) && texts[at + 1] === "(") {
        active ||= texts.slice(at, partners[at + 1]).some((word) => activeWords.has(word));
        at = partners[at + 1];
      } else if (text === "{") {
        // A constructor's member initializers may have braces too.
        hasBody = isFunction && !initializing && ![",", "{"].includes(texts[partners[at] + 1]);
        at = partners[at];
        if (hasBody) break;
      } else if (text === "=" || text === ",") initialized ||= initializing = text === "=";
      else if (initializing || text === "[") at = partners[at];
      else if (text === "<" && this.cpp) at = this.angleEnd(at);
      else if (text === "(" && !this.groups(at)) [isFunction, at] = [true, partners[at]];
      else if (text === "operator" && this.cpp) {
        at = texts.indexOf("(", at + 2);
        if (at < 0) return [texts.length - 1, []];
        // It is found through the types of its operands.
        const types = this.operandTypes(first, at);
        active ||= types.length === 0 && names.length === 0;
        names.push(...types);
        [isFunction, at] = [true, partners[at]];
      } else if (tagWords.has(text) && !tagWords.has(texts[at + 1])) {
        const tag = this.afterAnnotations(at + 1);
        at = this.isName(tag) ? tag : tag - 1;
        if (this.cpp && this.isName(tag)) names.push(texts[tag]);
        if (this.cpp && texts[at + 1] === ":")
          while (at + 2 < texts.length && !["{", ";"].includes(texts[at + 1])) at = partners[at + 1];
      } else if (this.isName(at) && !isFunction) declarators += this.addDeclarator(at, names);
      if (text === "," && !hasBody) isFunction = false;
    }
    const last = Math.min(texts[at] === "}" && !hasBody ? at - 1 : at, texts.length - 1);
    this.addTagsAndEnumerators(first, last, names);
    // In C++, `static T x(1);` runs a constructor, and cannot be told from a function's declaration.
    const isObject = declarators > 0 && !hasBody && (initialized || !external);
    active ||= this.initializersAct && isObject && !texts.slice(first, last).some((word) => inertWords.has(word));
    const defines = hasBody || (initialized && !isFunction) || (declarators > 0 && !isFunction && !external);
    return [last, active || (defines && !weak) || (texts[last] !== ";" && !hasBody) ? [] : names];
  }

  /** Adds the name at `index` if what follows it shows it to be declared, or to be the class of what is declared. */
  private addDeclarator(index: number, names: string[]): number {
    const { texts } = this;
    const after = this.cpp && texts[index + 1] === "<" ? this.angleEnd(index + 1) + 1 : index + 1;
    const next = texts[after];
    if (next === "::") {
      const member = texts[after + 1] === "~" ? after + 2 : after + 1;
      const defined = texts[member] === "operator" || ["(", "=", ";", "{", "["].includes(texts[member + 1]);
      if (defined && texts[index] !== "std") names.push(texts[index]);
      return 0;
    }
    if (!["(", "[", ",", ";", ")", "=", "{"].includes(next) && !annotations.has(next)) return 0;
    names.push(texts[index]);
    return 1;
  }

  /** The classes that the parameters at `open` name. None if the first could be of any type. */
  private operandTypes(first: number, open: number): string[] {
    const { texts } = this;
    const templateParameters = texts[first] === "template" ? texts.slice(first, this.angleEnd(first + 1)) : [];
    const types: string[] = [];
    for (let at = open + 1; at < this.partners[open]; at++) {
      const isType = ["(", ",", "const", "::"].includes(texts[at - 1]) && texts[at + 1] !== "::";
      if (this.isName(at) && isType && !templateParameters.includes(texts[at])) types.push(texts[at]);
    }
    return types.includes("size_t") ? [] : types;
  }

  /** In C these have file scope at any depth. In C++ only an enumeration outside any class has. */
  private addTagsAndEnumerators(first: number, last: number, names: string[]): void {
    const { texts, partners } = this;
    for (let at = first; at < last; at++) {
      if (this.cpp && texts[at] === "{") at = partners[at];
      if (!tagWords.has(texts[at]) || (this.cpp && texts[at] !== "enum")) continue;
      let body = this.afterAnnotations(at + 1);
      if (this.isName(body) && (texts[body + 1] === "{" || texts[body + 1] === ";")) names.push(texts[body]);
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

/** The objects of our own headers matter only to code that names them. */
export function splitDeclarations(text: string, dialect: Dialect, ours: boolean): Declaration[] {
  const tokens = tokenize(text, dialect);
  const texts = tokens.map((token) => token.text);
  const partners = matchBrackets(texts);
  return partners
    ? new Splitter(tokens, texts, partners, dialect.cpp, dialect.cpp && !ours).split()
    : [{ end: text.length, names: [] }];
}
