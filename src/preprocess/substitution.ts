/** Puts the arguments of one use of a macro into its body, with `#`, `##` and `__VA_OPT__` (C17 6.10.3.1 to 3). */
import { InputError } from "../source/diagnostic.ts";
import { limits } from "../source/limits.ts";
import { decode } from "../source/text.ts";
import type { Expander } from "./expander.ts";
import { Lexer } from "./lexer.ts";
import { optionalEnd, type Replacement } from "./macro.ts";
import { isHash, isPaste, quote, spanOf, spell, type Expansion, type Token } from "./token.ts";

export class Substitution {
  private readonly expanded: (readonly Token[] | undefined)[] = [];

  /** `args` lacks the variable arguments if not even a comma was given for them. */
  constructor(
    private readonly expander: Expander,
    private readonly replacement: Replacement,
    private readonly args: readonly (readonly Token[])[],
    private readonly expansion: Expansion,
  ) {}

  result(from = 0, to = this.replacement.body.length): Token[] {
    const { body, uses, parameters, variadic } = this.replacement;
    const lastParameter = (parameters?.length ?? 0) - 1;
    const result: Token[] = [];
    let pasting = false;
    let leftIsEmpty = true;
    let spaceOwed = false;

    for (let index = from; index < to; index++) {
      const token = body[index];
      if (isPaste(token)) {
        pasting = true;
        continue;
      }
      const stringified = parameters !== undefined && isHash(token) && index + 1 < to;
      if (stringified) index++;
      const parameter = uses[index];
      let piece: readonly Token[];
      if (parameter >= 0) {
        piece =
          stringified || pasting || isPaste(body[index + 1])
            ? (this.args[parameter] ?? [])
            : this.expandedArgument(parameter);
      } else if (variadic && body[index].text === "__VA_OPT__" && optionalEnd(body, index) > 0) {
        const end = optionalEnd(body, index);
        piece = this.expandedArgument(lastParameter).length > 0 ? this.result(index + 2, end) : [];
        index = end;
      } else {
        piece = [body[index].copy(token.spaced, this.expansion)];
      }
      if (stringified) piece = [this.stringify(token, piece)];
      if (piece.length > 1) this.expander.count(piece.length, this.expansion.name);

      if (pasting && variadic && parameter === lastParameter && body[index - 2]?.text === ",") {
        // As a GNU extension, `, ## __VA_ARGS__` pastes nothing, but drops the comma if there are no variable
        // arguments.
        if (parameter === 0 ? piece.length === 0 : this.args.length === parameter) result.pop();
        for (const each of piece) result.push(each);
      } else if (piece.length > 0) {
        if (pasting && !leftIsEmpty) this.paste(result, piece[0]);
        else {
          const spaced: boolean = spaceOwed || (token.spaced && !pasting);
          result.push(piece[0].spaced === spaced ? piece[0] : piece[0].copy(spaced));
        }
        for (let at = 1; at < piece.length; at++) result.push(piece[at]);
      }
      spaceOwed = piece.length === 0 && (spaceOwed || (token.spaced && !pasting));
      leftIsEmpty = piece.length === 0 && (leftIsEmpty || !pasting);
      pasting = false;
    }
    return result;
  }

  private expandedArgument(parameter: number): readonly Token[] {
    this.expanded[parameter] ??= this.expander.expandAll(this.args[parameter] ?? []);
    return this.expanded[parameter];
  }

  private stringify(hash: Token, tokens: readonly Token[]): Token {
    const escaped = ({ kind, text }: Token): string =>
      kind === "string" || kind === "character" ? quote(text).slice(1, -1) : text;
    const text = this.expander.dialect.traditional ? spell(tokens).replaceAll('"', '""') : spell(tokens, escaped);
    return this.synthesize(hash, "string", `"${text}"`);
  }

  private paste(result: Token[], right: Token): void {
    const left = result[result.length - 1];
    const { dialect, diagnostics } = this.expander;
    const text = left.text + right.text;
    const pasted = text.startsWith("/*") ? undefined : new Lexer(left.source, dialect, text).next();
    if (pasted?.text === text) {
      result[result.length - 1] = this.synthesize(left, pasted.kind, text);
      return;
    }
    result.push(right.copy(false));
    if (dialect.traditional) return;
    const message = `pasting '${decode(left.text)}' and '${decode(right.text)}' does not give one token`;
    diagnostics.error("preprocessor", spanOf(this.synthesize(left, "other", text)), message);
  }

  /** Creates a token that no file spells. Its location is in the macro's body, even if it starts with an argument. */
  private synthesize(at: Token, kind: Token["kind"], text: string): Token {
    if (text.length > limits.macroTokens) {
      throw new InputError(
        "limit",
        spanOf(this.expansion.name),
        `a macro makes a token of more than ${limits.macroTokens} bytes`,
      );
    }
    this.expander.count(text.length >> 4, this.expansion.name);
    const { body } = this.replacement;
    const spelled = at.source === body[0].source && at.start >= body[0].start && at.end <= body[body.length - 1].end;
    return (spelled ? at : body[0]).replacedBy(kind, text).copy(at.spaced, this.expansion);
  }
}
