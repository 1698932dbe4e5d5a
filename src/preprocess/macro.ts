/** A macro's definition. It is kept as text, and parsed when first used: most of a header's macros never are. */
import { decode } from "../source/text.ts";
import type { Dialect } from "./dialect.ts";
import { Lexer } from "./lexer.ts";
import type { Source } from "./source.ts";
import { fault, isHash, isPaste, spell, type Token } from "./token.ts";

export interface Replacement {
  /**
   * The parameters, which an object-like macro lacks. A variadic macro's last parameter takes the remaining arguments.
   */
  readonly parameters: readonly string[] | undefined;
  readonly variadic: boolean;
  readonly body: readonly Token[];
  /** For each token of the body, the index of the parameter that it names, or -1. */
  readonly uses: readonly number[];
}

export class Macro {
  /** Whether it is being expanded. */
  active = false;
  private parsed: Replacement | undefined;

  /** `text` is all that follows the name, and starts at `start` in the source. */
  constructor(
    readonly text: string,
    readonly source: Source,
    readonly start: number,
  ) {}

  /** Parses the definition on first use. Throws an `InputError` if it is malformed. */
  replacement(dialect: Dialect): Replacement {
    this.parsed ??= parse(new Lexer(this.source, dialect, this.text, this.start));
    return this.parsed;
  }

  /** Returns a text that is equal for definitions that may repeat each other (C17 6.10.3p2). */
  canonical(dialect: Dialect): string {
    const { parameters, variadic, body } = this.replacement(dialect);
    return `${parameters ? `(${parameters.join()}${variadic ? "..." : ""})` : ""} ${spell(body)}`;
  }
}

function parse(lexer: Lexer): Replacement {
  const head = lexer.text.startsWith("(") ? parseParameters(lexer) : { parameters: undefined, variadic: false };
  const tokens = lexer.restOfLine();
  const body = lexer.dialect.traditional ? withoutFortranComment(tokens) : tokens;
  const uses = body.map(({ text }) => head.parameters?.indexOf(text) ?? -1);
  const replacement = { ...head, body, uses };
  if (!lexer.dialect.traditional) checkOperators(replacement);
  return replacement;
}

function parseParameters(lexer: Lexer): Pick<Replacement, "parameters" | "variadic"> {
  const parameters: string[] = [];
  lexer.next();
  for (;;) {
    const name = lexer.next();
    if (name.text === ")" && parameters.length === 0) return { parameters, variadic: false };
    if (name.kind !== "word" && name.text !== "...") throw fault(name, "expected the name of a macro parameter");
    if (parameters.includes(name.text)) throw fault(name, `the macro already has a parameter '${decode(name.text)}'`);
    parameters.push(name.kind === "word" ? name.text : "__VA_ARGS__");
    let next = name.kind === "word" ? lexer.next() : name;
    const variadic = next.text === "...";
    if (variadic) next = lexer.next();
    if (next.text === ")") return { parameters, variadic };
    if (variadic || next.text !== ",")
      throw fault(next, `expected ${variadic ? "')'" : "',' or ')'"} in the macro's parameters`);
  }
}

/** A `!` that follows an operand starts a comment. Any other may be a sentinel, or an operator meant for `#if`. */
function withoutFortranComment(tokens: Token[]): Token[] {
  const endsOperand = ({ kind, text }: Token): boolean => kind !== "punctuator" || ")].".includes(text);
  const comment = tokens.findIndex(
    ({ text }, index) =>
      text === "!" && index > 0 && endsOperand(tokens[index - 1]) && tokens[index + 1]?.text[0] !== "$",
  );
  return comment < 0 ? tokens : tokens.slice(0, comment);
}

/** Returns the index of the parenthesis that closes the `__VA_OPT__` at `index`, or -1. */
export function optionalEnd(body: readonly Token[], index: number): number {
  if (body[index + 1]?.text !== "(") return -1;
  for (let depth = 0, at = index + 1; at < body.length; at++) {
    if (body[at].text === "(") depth++;
    else if (body[at].text === ")" && --depth === 0) return at;
  }
  return -1;
}

function checkOperators({ parameters, variadic, body, uses }: Replacement): void {
  const isOptional = (index: number): boolean => variadic && body[index]?.text === "__VA_OPT__";
  for (const end of [body[0], body.at(-1)]) {
    if (end && isPaste(end)) throw fault(end, "'##' needs a token on each side");
  }
  body.forEach((token, index) => {
    if (parameters && isHash(token) && !(uses[index + 1] >= 0) && !isOptional(index + 1)) {
      throw fault(token, "'#' must be followed by a macro parameter");
    }
    if (isOptional(index) && optionalEnd(body, index) < 0)
      throw fault(token, "'__VA_OPT__' needs an operand in parentheses");
  });
}
