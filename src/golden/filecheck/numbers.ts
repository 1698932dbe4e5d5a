/** FileCheck's numeric blocks, `[[#%FORMAT,NAME:EXPRESSION]]`, in which each part may be left out. */
import { BadCheck, BadValue } from "./fault.ts";

export interface Format {
  readonly conversion: string;
  /** The least number of digits. */
  readonly precision: number;
  readonly hasPrefix: boolean;
}

export type Numbers = ReadonlyMap<string, bigint>;
type Evaluate = (numbers: Numbers) => bigint;

export interface NumericBlock {
  readonly format: Format;
  readonly defines?: string;
  /** Computes the number that must match. Without it, any number matches. */
  readonly evaluate?: Evaluate;
  readonly uses: readonly string[];
}

const UNSIGNED: Format = { conversion: "u", precision: 0, hasPrefix: false };
const BLOCK = /^\s*(?:(%)(#?)(?:\.(\d+))?([udxX]?)\s*,)?\s*(?:(\$?[A-Za-z_]\w*)\s*:)?\s*(?:==)?(.*)$/;
const TOKEN = /0x[\da-f]+|\d+|[$@]?[a-z_]\w*|\S/gi;

function divide(left: bigint, right: bigint): bigint {
  if (right === 0n) throw new BadValue("this divides by zero");
  return left / right;
}

const functions = new Map<string, (left: bigint, right: bigint) => bigint>([
  ["add", (left, right) => left + right],
  ["sub", (left, right) => left - right],
  ["mul", (left, right) => left * right],
  ["div", divide],
  ["min", (left, right) => (left < right ? left : right)],
  ["max", (left, right) => (left > right ? left : right)],
]);

class ExpressionReader {
  readonly uses: string[] = [];
  private readonly tokens: string[];

  constructor(
    private readonly text: string,
    private readonly line: number,
  ) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  whole(): Evaluate | undefined {
    if (this.tokens.length === 0) return undefined;
    const sum = this.sum();
    this.expect(undefined);
    return sum;
  }

  private fault(): BadCheck {
    return new BadCheck(`'${this.text.trim()}' is not a numeric expression`);
  }

  private expect(token: string | undefined): void {
    if (this.tokens.shift() !== token) throw this.fault();
  }

  private sum(): Evaluate {
    let sum = this.operand();
    while (this.tokens[0] === "+" || this.tokens[0] === "-") {
      const sign = this.tokens.shift() === "+" ? 1n : -1n;
      const [left, right] = [sum, this.operand()];
      sum = (numbers) => left(numbers) + sign * right(numbers);
    }
    return sum;
  }

  private sumBefore(end: string): Evaluate {
    const sum = this.sum();
    this.expect(end);
    return sum;
  }

  private operand(): Evaluate {
    const token = this.tokens.shift() ?? "";
    if (token === "(") return this.sumBefore(")");
    if (token === "@LINE") return () => BigInt(this.line);
    if (/^\d/.test(token)) return () => BigInt(token);
    if (token === "-" && /^\d/.test(this.tokens[0] ?? "")) {
      const magnitude = this.operand();
      return (numbers) => -magnitude(numbers);
    }
    if (!/^\$?[a-z_]/i.test(token)) throw this.fault();
    return this.tokens[0] === "(" ? this.call(token) : this.variable(token);
  }

  private call(name: string): Evaluate {
    const apply = functions.get(name);
    if (!apply) throw new BadCheck(`there is no function '${name}'`);
    this.expect("(");
    const [left, right] = [this.sumBefore(","), this.sumBefore(")")];
    return (numbers) => apply(left(numbers), right(numbers));
  }

  private variable(name: string): Evaluate {
    this.uses.push(name);
    return (numbers) => {
      const value = numbers.get(name);
      if (value === undefined) throw new BadValue(`'${name}' is not defined`);
      return value;
    };
  }
}

/**
 * Parses a numeric block. `formats` holds the formats of the variables defined so far, which an expression inherits
 * unless it states one. The block's own variable is added to it.
 */
export function readNumericBlock(text: string, line: number, formats: Map<string, Format>): NumericBlock {
  const [, percent, prefix, precision, conversion, defines, expression] = BLOCK.exec(text) ?? [];
  const reader = new ExpressionReader(expression ?? "", line);
  const evaluate = reader.whole();
  const implied = reader.uses.flatMap((name) => formats.get(name) ?? []);
  if (!conversion && implied.some((each) => each.conversion !== implied[0].conversion)) {
    throw new BadCheck(`the variables of '${text}' have different formats, so it must give one`);
  }
  const given = { conversion: conversion || "u", precision: Number(precision ?? 0), hasPrefix: prefix === "#" };
  const format = (conversion ? undefined : implied.at(0)) ?? (percent ? given : UNSIGNED);
  if (defines) formats.set(defines, format);
  return { format, defines, evaluate, uses: reader.uses };
}

const isHexadecimal = ({ conversion }: Format): boolean => conversion.toLowerCase() === "x";

/** Returns a regular expression for any number in a format. */
export function anyNumber(format: Format): string {
  const { conversion, precision, hasPrefix } = format;
  const letters = { x: "a-f", X: "A-F" }[conversion] ?? "";
  const digits = precision ? `(?:[1-9${letters}][0-9${letters}]*)?[0-9${letters}]{${precision}}` : `[0-9${letters}]+`;
  return `${conversion === "d" ? "-?" : ""}${hasPrefix ? "0x" : ""}${digits}`;
}

export function printNumber(value: bigint, format: Format): string {
  if (value < 0n && format.conversion !== "d") throw new BadValue(`${value} is negative, and its format has no sign`);
  const digits = (value < 0n ? -value : value)
    .toString(isHexadecimal(format) ? 16 : 10)
    .padStart(format.precision, "0");
  return `${value < 0n ? "-" : ""}${format.hasPrefix ? "0x" : ""}${format.conversion === "X" ? digits.toUpperCase() : digits}`;
}

export function readNumber(text: string, format: Format): bigint {
  return BigInt(isHexadecimal(format) && !format.hasPrefix ? `0x${text}` : text);
}
