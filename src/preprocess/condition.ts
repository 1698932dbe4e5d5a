/** Evaluates the expression of an `#if`, in `intmax_t` and `uintmax_t` (C17 6.10.1). */
import { cpuTargets } from "../source/cpu-targets.ts";
import { limits } from "../source/limits.ts";
import { decode } from "../source/text.ts";
import type { Dialect } from "./dialect.ts";
import type { Expander } from "./expander.ts";
import type { MacroTable } from "./macro-table.ts";
import { fault, type Token } from "./token.ts";

interface Value {
  readonly value: bigint;
  readonly unsigned: boolean;
}

function wrap(value: bigint, unsigned: boolean): Value {
  return { value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value), unsigned };
}

function truth(holds: boolean): Value {
  return { value: holds ? 1n : 0n, unsigned: false };
}

/** Shifts left, or right by a negative count. A count beyond 64 bits is clamped, which gives the same 64-bit result. */
function shift(value: bigint, by: bigint): bigint {
  if (by > 64n) return value << 64n;
  return value << (by < -64n ? -64n : by);
}

const binaryOperators = new Map<
  string,
  readonly [precedence: number, apply: (a: bigint, b: bigint) => bigint | boolean]
>([
  ["*", [11, (a, b) => a * b]],
  ["/", [11, (a, b) => b && a / b]],
  ["%", [11, (a, b) => b && a % b]],
  ["+", [10, (a, b) => a + b]],
  ["-", [10, (a, b) => a - b]],
  ["<<", [9, shift]],
  [">>", [9, (a, b) => shift(a, -b)]],
  ["<", [8, (a, b) => a < b]],
  [">", [8, (a, b) => a > b]],
  ["<=", [8, (a, b) => a <= b]],
  [">=", [8, (a, b) => a >= b]],
  ["==", [7, (a, b) => a === b]],
  ["!=", [7, (a, b) => a !== b]],
  ["&", [6, (a, b) => a & b]],
  ["^", [5, (a, b) => a ^ b]],
  ["|", [4, (a, b) => a | b]],
  ["&&", [3, (a, b) => a !== 0n && b !== 0n]],
  ["||", [2, (a, b) => a !== 0n || b !== 0n]],
  [",", [0, (_, b) => b]],
]);
const conditionalPrecedence = 1;

const unaryOperators = new Map<string, (operand: Value) => Value>([
  ["+", (operand) => operand],
  ["-", ({ value, unsigned }) => wrap(-value, unsigned)],
  ["~", ({ value, unsigned }) => wrap(~value, unsigned)],
  ["!", ({ value }) => truth(value === 0n)],
]);

/** C++ spells these as words, and Fortran as words between dots. */
const operatorWords = new Map(
  Object.entries({
    and: "&&",
    or: "||",
    not: "!",
    bitand: "&",
    bitor: "|",
    xor: "^",
    compl: "~",
    not_eq: "!=",
  }),
);
const dottedWords = new Map([
  ...operatorWords,
  ...Object.entries({
    eq: "==",
    ne: "!=",
    eqv: "==",
    neqv: "!=",
    lt: "<",
    le: "<=",
    gt: ">",
    ge: ">=",
    true: "1",
    false: "0",
  }),
]);

const escapes: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };

function characterValue(text: string, { target, signedChar }: Dialect): Value {
  const prefix = text.slice(0, text.indexOf("'"));
  const content = text.slice(prefix.length + 1, -1);
  const units = [
    ...(prefix ? decode(content) : content).matchAll(/\\([0-7]{1,3})|\\[xuU]([\da-fA-F]+)|\\(.)|./gsu),
  ].map(([plain, octal, hexadecimal, escaped]) =>
    hexadecimal
      ? BigInt(`0x${hexadecimal}`)
      : BigInt(octal ? parseInt(octal, 8) : (escapes[escaped] ?? (escaped ?? plain).codePointAt(0))),
  );
  const value = units.reduce((sum, unit) => (sum << 8n) | unit, 0n);
  if (prefix === "" && units.length === 1) return signedChar ? wrap(BigInt.asIntN(8, value), false) : wrap(value, true);
  const isInt = prefix === "" || (prefix === "L" && cpuTargets[target].hasSignedWchar);
  return isInt ? wrap(BigInt.asIntN(32, value), false) : wrap(value, true);
}

class Condition {
  private token: Token | undefined;
  private depth = 0;

  constructor(
    private readonly expander: Expander,
    private readonly macros: MacroTable,
    private last: Token,
  ) {}

  evaluate(): boolean {
    this.advance();
    const { value } = this.expression(0, true);
    const atComment = this.expander.dialect.traditional && this.token?.text === "!";
    if (this.token && !atComment) this.fail(`expected an operator before '${decode(this.token.text)}'`);
    return value !== 0n;
  }

  private fail(message: string, at = this.token ?? this.last): never {
    throw fault(at, message);
  }

  private advance(): void {
    const { expander } = this;
    this.last = this.token ?? this.last;
    const token = expander.next();
    this.token = token;
    let spelled: string | undefined;
    if (token?.kind === "word" && expander.dialect.cpp) spelled = operatorWords.get(token.text);
    else if (token?.text === "." && expander.dialect.traditional) {
      spelled = dottedWords.get(expander.nextUnexpanded()?.text.toLowerCase() ?? "");
      if (spelled === undefined || expander.nextUnexpanded()?.text !== ".") this.fail("expected an operator");
    }
    if (spelled !== undefined) this.token = token?.replacedBy(/\d/.test(spelled) ? "number" : "punctuator", spelled);
  }

  private expect(text: string): void {
    if (this.token?.text !== text) this.fail(`expected '${text}' in the condition`);
    this.advance();
  }

  /** Parses operators of at least the precedence `least`. `live` is false in an operand that is not evaluated. */
  private expression(least: number, live: boolean): Value {
    if (++this.depth > limits.conditionNesting)
      this.fail(`the condition nests more than ${limits.conditionNesting} deep`);
    let left = this.operand(live);
    for (let operator = this.token; operator; operator = this.token) {
      if (operator.text === "?" && least <= conditionalPrecedence) {
        left = this.conditional(left.value !== 0n, live);
        continue;
      }
      const [precedence, apply] = binaryOperators.get(operator.text) ?? [-1];
      if (!apply || precedence < least) break;
      this.advance();
      const decided = operator.text === (left.value === 0n ? "&&" : "||");
      const right = this.expression(precedence + 1, live && !decided);
      if (live && right.value === 0n && "/%".includes(operator.text))
        this.fail("division by zero in the condition", operator);
      const unsigned = left.unsigned || (right.unsigned && operator.text !== "<<" && operator.text !== ">>");
      const result = apply(wrap(left.value, unsigned).value, wrap(right.value, unsigned).value);
      left = typeof result === "boolean" ? truth(result) : wrap(result, unsigned);
    }
    this.depth--;
    return left;
  }

  private conditional(holds: boolean, live: boolean): Value {
    this.advance();
    const then = this.expression(0, live && holds);
    this.expect(":");
    const otherwise = this.expression(conditionalPrecedence, live && !holds);
    return wrap((holds ? then : otherwise).value, then.unsigned || otherwise.unsigned);
  }

  private operand(live: boolean): Value {
    const { token } = this;
    if (!token) return this.fail("the condition ends where a value is expected");
    const value = token.text === "(" || unaryOperators.has(token.text) ? undefined : this.atom(token);
    this.advance();
    if (value) return value;
    const unary = unaryOperators.get(token.text);
    if (unary) return unary(this.expression(Infinity, live));
    const inner = this.expression(0, live);
    this.expect(")");
    return inner;
  }

  private atom(token: Token): Value {
    const { cpp, version } = this.expander.dialect;
    if (token.text === "defined") return this.defined();
    if (token.kind === "word") return truth(token.text === "true" && (cpp || version >= 202311));
    if (token.kind === "character") return characterValue(token.text, this.expander.dialect);
    const [, digits, suffix] =
      /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/i.exec(token.text.replaceAll("'", "")) ?? [];
    if (digits === undefined) return this.fail(`expected an integer in the condition, not '${decode(token.text)}'`);
    const value = BigInt(digits.replace(/^0(?=\d)/, "0o"));
    if (value >> 64n) this.fail("this integer does not fit in 64 bits");
    return { value, unsigned: /u/i.test(suffix) || value >> 63n !== 0n };
  }

  private defined(): Value {
    let name = this.expander.nextUnexpanded();
    const parenthesised = name?.text === "(";
    if (parenthesised) name = this.expander.nextUnexpanded();
    if (name?.kind !== "word") return this.fail("expected a macro's name after 'defined'");
    if (parenthesised && this.expander.nextUnexpanded()?.text !== ")")
      this.fail("expected ')' after the macro's name", name);
    return truth(this.macros.get(name.text) !== undefined);
  }
}

/** Evaluates the tokens after `directive`. Throws an `InputError` if they are not an expression. */
export function evaluateCondition(
  directive: Token,
  tokens: readonly Token[],
  expander: Expander,
  macros: MacroTable,
): boolean {
  return expander.over(tokens, () => new Condition(expander, macros, directive).evaluate());
}
