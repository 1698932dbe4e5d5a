/** Macro replacement and rescanning (C17 6.10.3). */
import { InputError, type Diagnostics } from "../source/diagnostic.ts";
import { limits } from "../source/limits.ts";
import { decode } from "../source/text.ts";
import type { Dialect } from "./dialect.ts";
import { Macro, type Replacement } from "./macro.ts";
import type { MacroTable } from "./macro-table.ts";
import { Substitution } from "./substitution.ts";
import { fault, firstWritten, spanOf, type Token } from "./token.ts";

/** The text after a macro's name, which may hold its arguments. */
export interface Feed {
  opensParenthesis(): boolean;
  /** Returns the next token, or undefined where the arguments cannot continue. */
  next(): Token | undefined;
}

/** A macro that computes its value, such as `__LINE__`. */
export class ComputedMacro extends Macro {
  constructor(
    { source }: Macro,
    readonly compute: (name: Token) => Token,
  ) {
    super("", source, 0);
  }
}

const noFeed: Feed = { opensParenthesis: () => false, next: () => undefined };

export class Expander {
  /** The tokens still to be rescanned, with the next one last. A macro on this stack marks the end of its expansion. */
  private pending: (Token | Macro)[] = [];
  private feed = noFeed;
  private depth = 0;
  /** Whether something that expanded to nothing had white space before it. */
  private spaceOwed = false;
  private tokensMade = 0;
  /** The number of tokens that had been made when the current outermost use began. */
  private tokensBeforeUse = 0;

  constructor(
    private readonly macros: MacroTable,
    readonly dialect: Dialect,
    readonly diagnostics: Diagnostics,
  ) {}

  /**
   * Expands `tokens`, which `consume` reads by calling `next`. Arguments that the tokens leave open come from the feed.
   */
  over<T>(tokens: readonly Token[], consume: () => T, feed = noFeed): T {
    const outer = { pending: this.pending, feed: this.feed, spaceOwed: this.spaceOwed };
    if (this.depth === limits.macroNesting) {
      throw new InputError("limit", spanOf(tokens[0]), `macro arguments nest more than ${limits.macroNesting} deep`);
    }
    this.pending = tokens.toReversed();
    this.feed = feed;
    this.spaceOwed = false;
    this.depth++;
    try {
      return consume();
    } finally {
      for (const item of this.pending) if (item instanceof Macro) item.active = false;
      this.pending = outer.pending;
      this.feed = outer.feed;
      this.spaceOwed = outer.spaceOwed;
      this.depth--;
    }
  }

  expandAll(tokens: readonly Token[]): Token[] {
    if (tokens.length === 0) return [];
    return this.over(tokens, () => {
      const result: Token[] = [];
      for (let token = this.next(); token; token = this.next()) result.push(token);
      return result;
    });
  }

  private peek(): Token | undefined {
    for (;;) {
      const item = this.pending.at(-1);
      if (!(item instanceof Macro)) return item;
      item.active = false;
      this.pending.pop();
    }
  }

  /** Returns the next token without expanding it, taking it from the feed if necessary. */
  nextUnexpanded(): Token | undefined {
    const token = this.peek();
    if (!token) return this.feed.next();
    this.pending.pop();
    const paints = token.kind === "word" && !token.painted && this.macros.get(token.text)?.active;
    return paints ? token.copy(token.spaced, token.expansion, true) : token;
  }

  /** Returns the next fully expanded token, or undefined when all the given tokens have been consumed. */
  next(): Token | undefined {
    for (let token = this.peek(); token; token = this.peek()) {
      this.pending.pop();
      if (this.spaceOwed && !token.spaced) token = token.copy(true);
      this.spaceOwed = false;
      const macro = token.kind === "word" && !token.painted ? this.macros.get(token.text) : undefined;
      if (!macro) return token;
      if (macro.active) return token.copy(token.spaced, token.expansion, true);
      if (macro instanceof ComputedMacro) return macro.compute(token);
      if (!this.replace(token, macro)) return token;
    }
    return undefined;
  }

  /** Reads the tokens in the parentheses after an operator such as `_Pragma`. */
  operand(operator: Token): Token[] {
    const call = this.opensParenthesis() ? this.readArguments(operator, 1) : undefined;
    if (!call) throw fault(operator, `'${operator.text}' needs an operand in parentheses`);
    return call.args[0];
  }

  private opensParenthesis(): boolean {
    const next = this.peek();
    return next ? next.text === "(" : this.feed.opensParenthesis();
  }

  /** Replaces a use of a macro. Returns false if the name turns out not to be a valid use. */
  private replace(name: Token, macro: Macro): boolean {
    const replacement = macro.replacement(this.dialect);
    const { parameters, variadic } = replacement;
    let args: Token[][] = [];
    let last = name;
    if (this.depth <= 1 && !name.expansion) this.tokensBeforeUse = this.tokensMade;
    if (parameters) {
      if (!this.opensParenthesis()) return false;
      ({ args, last } = this.readArguments(name, variadic ? parameters.length : Infinity));
      if (!this.checkCount(name, last, args, replacement)) return false;
    }
    const tokens = new Substitution(this, replacement, args, { name, last }).result();
    // The record of a use takes the memory of a few tokens.
    this.count(tokens.length + 3, name);
    macro.active = true;
    this.pending.push(macro);
    for (let index = tokens.length - 1; index > 0; index--) this.pending.push(tokens[index]);
    if (tokens.length > 0) this.pending.push(tokens[0].copy(name.spaced));
    else this.spaceOwed = name.spaced;
    return true;
  }

  /** Counts new tokens against the limits, so that a macro that doubles at each level cannot exhaust time or memory. */
  count(tokens: number, name: Token): void {
    this.tokensMade += tokens;
    const isUseTooLarge = this.tokensMade - this.tokensBeforeUse > limits.macroTokens;
    if (!isUseTooLarge && this.tokensMade <= limits.macroTokensInFile) return;
    const message = isUseTooLarge
      ? `this macro expands to more than ${limits.macroTokens} tokens`
      : `macros expand to more than ${limits.macroTokensInFile} tokens in this file`;
    throw new InputError("limit", spanOf(firstWritten(name)), message);
  }

  /** Reads a macro's arguments, splitting at commas until there are `most` of them. */
  private readArguments(name: Token, most: number): { args: Token[][]; last: Token } {
    this.nextUnexpanded();
    let argument: Token[] = [];
    const args = [argument];
    for (let depth = 0; ;) {
      const token = this.nextUnexpanded();
      if (!token) throw fault(name, `the arguments of '${decode(name.text)}' are never closed`);
      if (token.text === ")" && depth-- === 0) return { args, last: token };
      // A use within an argument copies tokens that the outer use has already copied, so they count again.
      if (this.depth > 1) this.count(1, name);
      if (token.text === "(") depth++;
      if (token.text === "," && depth === 0 && args.length < most) {
        argument = [];
        args.push(argument);
      } else {
        argument.push(token);
      }
    }
  }

  private checkCount(name: Token, last: Token, args: Token[][], { parameters = [], variadic }: Replacement): boolean {
    const given = parameters.length === 0 && args.length === 1 && args[0].length === 0 ? 0 : args.length;
    const needed = parameters.length - Number(variadic);
    if (given === parameters.length || given === needed) return true;
    const count = `${variadic ? "at least " : ""}${needed} argument${needed === 1 ? "" : "s"}`;
    this.diagnostics.error(
      "preprocessor",
      spanOf(name, last),
      `macro '${decode(name.text)}' takes ${count}, but is given ${given}`,
    );
    return false;
  }
}
