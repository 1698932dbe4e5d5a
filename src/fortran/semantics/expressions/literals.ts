/** Literal constants. */
import { decode, type Span } from "../../../source/text.ts";
import { DOUBLE, INTEGER8, integerValue, type Expr, type IntrinsicType, type Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { BOZ, constant, text } from "../constants/index.ts";
import { requireDouble, typeOfKind } from "../declarations/type-specs.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";
import { nameValue } from "./designators.ts";

const BOZ_PREFIXES: Readonly<Record<string, string>> = { b: "0b", o: "0o", z: "0x", x: "0x" };

/** The type that a kind parameter, a number or a name, gives. */
function withKind(category: IntrinsicType["category"], written: string, node: Span, scope: Names): Type {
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

/** Reads an integer. `negated` says that a minus sign precedes it, so that its magnitude may be one larger. */
export function integerLiteral(node: ast.Integer | ast.Digits, scope: Names, negated = false): Expr {
  const [digits, kind] = splitKind(node.text);
  const value = BigInt(digits);
  if (kind === undefined && digits.length < 10) return constant(scope.defaults.integer, value, node);
  const fits = (size: number): boolean => value - BigInt(negated) < 1n << BigInt(8 * size - 1);
  let type: Type;
  if (kind !== undefined) type = withKind("integer", kind, node, scope);
  else type = fits(4) ? scope.defaults.integer : INTEGER8;
  if (type.category !== "integer") return unknown(node);
  return fits(type.kind)
    ? constant(type, value, node)
    : scope.fault(node, `${digits} is too large for integer(${type.kind})`);
}

/**
 * Rounds a decimal to single precision.
 *
 * Rounding to a double first is right unless that double lies exactly halfway between two singles, while the decimal
 * does not. Only then does this compare the decimal with the midpoint exactly, in integers. Every such midpoint is a
 * multiple of 2 to the power -150.
 */
function nearestSingle(decimal: string): number {
  const double = Number(decimal);
  const [below, above] = [1 - Number.EPSILON, 1 + Number.EPSILON].map((factor) => Math.fround(double * factor));
  if (below === above || double !== (below + above) / 2) return Math.fround(double);
  const [, whole, fraction, exponent] = /^(\d*)\.?(\d*)e?(.*)$/.exec(decimal) ?? [];
  const power = Number(exponent) - fraction.length;
  const exact = (BigInt(whole + fraction) << 150n) * 10n ** BigInt(Math.max(power, 0));
  const middle = BigInt(double * 2 ** 150) * 10n ** BigInt(Math.max(-power, 0));
  if (exact === middle) return Math.fround(double);
  return exact < middle ? below : above;
}

export function realLiteral(node: ast.Real, scope: Names): Expr {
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

export function logicalLiteral(node: ast.Logical, scope: Names): Expr {
  const [word, kind] = splitKind(node.text);
  const type = kind === undefined ? scope.defaults.logical : withKind("logical", kind, node, scope);
  return type.category === "logical" ? constant(type, word === ".true.", node) : unknown(node);
}

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Replaces C's escapes, which module files have, as does a source file under `-fbackslash`. */
function unescaped(value: string): string {
  return value.replace(/\\([0-7]{1,3}|.)/g, (_, code: string) =>
    /\d/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
}

export function stringLiteral(node: ast.String, scope: Names): Expr {
  const written = node.text;
  const quote = written[written.length - 1];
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

export function bozLiteral(node: ast.Boz, scope: Names): Expr {
  const [, before, digits, after] = /^(\w?).(.*)['"](\w?)$/.exec(node.text) ?? [];
  const written = BOZ_PREFIXES[before || after] + digits.replaceAll(" ", "");
  if (!/^(0b[01]+|0o[0-7]+|0x[\da-f]+)$/i.test(written))
    return scope.fault(node, "this constant has a wrong digit", "syntax");
  if (BigInt(written) >> 64n) return scope.unsupported(node, "a BOZ constant of more than 64 bits");
  return constant(BOZ, BigInt.asIntN(64, BigInt(written)), node);
}
