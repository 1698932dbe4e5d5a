/** Literal constants. */
import { decode, type Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { DOUBLE, INTEGER8, integerValue } from "../../model/index.ts";
import type { Expr, IntrinsicType, Type } from "../../model/index.ts";
import { BOZ, constant, text } from "../constants/index.ts";
import { nameValue } from "./designators.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";
import { requireDouble, typeOfKind } from "../declarations/type-specs.ts";

const BOZ_PREFIXES: Readonly<Record<string, string>> = { b: "0b", o: "0o", z: "0x", x: "0x" };

/** The type that a kind parameter, a number or a name, gives. */
function withKind(category: IntrinsicType["category"], written: string, node: SyntaxNode, scope: Names): Type {
  if (written[0] <= "9") return typeOfKind(category, Number(written), node, scope);
  const value = nameValue(written, node, scope);
  const kind = integerValue(value);
  if (kind !== undefined) return typeOfKind(category, kind, node, scope);
  return (isUnknown(value) ? value : scope.fault(node, `the kind '${written}' is not an integer constant`)).type;
}

function splitKind(written: string): [string, string | undefined] {
  const at = written.indexOf("_");
  return at < 0 ? [written, undefined] : [written.slice(0, at), written.slice(at + 1)];
}

/** `negated` says that a minus sign comes before it, so that it may be one larger. */
export function integerLiteral(node: SyntaxNode, scope: Names, negated = false): Expr {
  const [digits, kind] = splitKind(node.text);
  const value = BigInt(digits);
  if (kind === undefined && digits.length < 10) return constant(scope.defaults.integer, value, node);
  const fits = (size: number): boolean => value - BigInt(negated) < 1n << BigInt(8 * size - 1);
  const type =
    kind === undefined ? (fits(4) ? scope.defaults.integer : INTEGER8) : withKind("integer", kind, node, scope);
  if (type.category !== "integer") return unknown(node);
  return fits(type.kind)
    ? constant(type, value, node)
    : scope.fault(node, `${digits} is too large for integer(${type.kind})`);
}

/** The nearest single-precision number. The nearest double may lie just between two, when the decimal does not. */
function nearestSingle(decimal: string): number {
  const double = Number(decimal);
  const [below, above] = [1 - Number.EPSILON, 1 + Number.EPSILON].map((factor) => Math.fround(double * factor));
  if (below === above || double !== (below + above) / 2) return Math.fround(double);
  const [, whole, fraction, exponent] = /^(\d*)\.?(\d*)e?(.*)$/.exec(decimal)!;
  const power = Number(exponent) - fraction.length;
  const exact = (BigInt(whole + fraction) << 150n) * 10n ** BigInt(Math.max(power, 0));
  const middle = BigInt(double * 2 ** 150) * 10n ** BigInt(Math.max(-power, 0));
  return exact < middle ? below : exact > middle ? above : Math.fround(double);
}

export function realLiteral(node: SyntaxNode, scope: Names): Expr {
  const [digits, kind] = splitKind(node.text);
  if (digits.includes("d")) requireDouble(node, scope);
  let type: Type = digits.includes("d") ? DOUBLE : scope.defaults.real;
  if (kind !== undefined || digits.includes("q")) type = withKind("real", kind ?? "16", node, scope);
  if (type.category !== "real") return unknown(node);
  const decimal = digits.replace(/[dq]/, "e");
  const value = type.kind === 4 ? nearestSingle(decimal) : Number(decimal);
  if (value === Infinity && type.kind <= 8)
    scope.diagnostics.warning("type", node, `${digits} is too large for real(${type.kind})`);
  return constant(type, value, node);
}

/** `kind(1d0)` needs no value of the kind, so it has an answer even where that is one that we lack. */
export function kindOfDouble(list: SyntaxNode | undefined, span: Span, scope: Names): Expr | undefined {
  const [literal, other] = list?.children ?? [];
  if (other || literal?.kind !== "real" || !/^[\d.]+d[+-]?\d+$/.test(literal.text)) return undefined;
  return constant(scope.defaults.integer, BigInt(scope.defaults.double.kind), span);
}

export function logicalLiteral(node: SyntaxNode, scope: Names): Expr {
  const [word, kind] = splitKind(node.text);
  const type = kind === undefined ? scope.defaults.logical : withKind("logical", kind, node, scope);
  return type.category === "logical" ? constant(type, word === ".true.", node) : unknown(node);
}

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Module files have C's escapes, and so has a source under `-fbackslash`. */
function unescaped(value: string): string {
  return value.replace(/\\([0-7]{1,3}|.)/g, (_, code: string) =>
    /\d/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
}

export function stringLiteral(node: SyntaxNode, scope: Names): Expr {
  const written = node.text;
  const quote = written.at(-1)!;
  const open = written.indexOf(quote);
  let value = written.slice(open + 1, -1).replaceAll(quote + quote, quote);
  if (scope.lazy || scope.analysis.context.options.hasEscapes) value = unescaped(value);
  if (written[open - 1] !== "_") return text(value, node);
  const type = withKind("character", written.slice(0, open - 1), node, scope);
  if (type.category !== "character") return unknown(node);
  if (type.kind > 1 && /[\xf0-\xf4]/.test(value))
    return scope.unsupported(node, "a character beyond U+FFFF in a constant");
  return text(type.kind === 1 ? value : decode(value), node, type.kind);
}

export function bozLiteral(node: SyntaxNode, scope: Names): Expr {
  const [, before, digits, after] = /^(\w?).(.*)['"](\w?)$/.exec(node.text)!;
  const written = BOZ_PREFIXES[before || after] + digits.replaceAll(" ", "");
  if (!/^(0b[01]+|0o[0-7]+|0x[\da-f]+)$/i.test(written))
    return scope.fault(node, "this constant has a wrong digit", "syntax");
  if (BigInt(written) >> 64n) return scope.unsupported(node, "a BOZ constant of more than 64 bits");
  return constant(BOZ, BigInt.asIntN(64, BigInt(written)), node);
}
