/** The values and types of numbers, characters and strings. A fault in one is an `InputError`. */
import { InputError } from "../../source/diagnostic.ts";
import { decode, encode, spanText, type Span } from "../../source/text.ts";
import { integerExpr, wrapInteger } from "../model/build.ts";
import type { Expr, FloatExpr, IntegerExpr } from "../model/expressions.ts";
import { roundRatio, type Real } from "../model/reals.ts";
import type { TargetTypes } from "../model/target-types.ts";
import * as types from "../model/types.ts";
import type { FloatType, IntegerType } from "../model/types.ts";

const SMALL_INTEGER = /^(?:0|[1-9]\d{0,8})$/;
const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?)(l{0,2})(u?)$/;
const DECIMAL = /^(?=\d*[.e])(\d*)\.?(\d*)(?:e([+-]?\d+))?(.*)$/;
const HEXADECIMAL = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)(.*)$/;
const LARGEST_EXPONENT = 20000;

const FLOAT_SUFFIXES: Readonly<Record<string, FloatType | "longDouble" | "quad">> = {
  "": types.doubleType,
  f: types.floatType,
  l: "longDouble",
  q: "quad",
  f16: types.halfType,
  f32: types.floatType,
  f64: types.doubleType,
  f128: "quad",
  f32x: types.doubleType,
  f64x: "longDouble",
};

/** A signed and an unsigned type for each number of `l`s. */
const INTEGER_LADDER = [
  ...[types.intType, types.unsignedType, types.longType],
  ...[types.unsignedLongType, types.longLongType, types.unsignedLongLongType],
];

type NumberExpr = (IntegerExpr | FloatExpr) & { readonly type: IntegerType | FloatType };

function fail(span: Span, message: string): never {
  throw new InputError("syntax", span, message);
}

function integerLiteral([, digits, before, longs, after]: RegExpExecArray, span: Span): NumberExpr {
  const value = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  const unsigned = before + after !== "";
  const decimal = digits[0] !== "0";
  const fits = (type: IntegerType): boolean => wrapInteger(value, type) === value;
  const allowed = (type: IntegerType): boolean => (type.signed ? !unsigned : unsigned || !decimal);
  const type = INTEGER_LADDER.slice(2 * longs.length).find((type) => allowed(type) && fits(type));
  if (!type && !fits(types.unsignedLongLongType)) fail(span, "this integer is too large for any type");
  const chosen = type ?? types.unsignedLongLongType;
  return { ...integerExpr(value, chosen, span), type: chosen };
}

function floatLiteral(text: string, span: Span, own: TargetTypes, plain: FloatType): NumberExpr {
  const hexadecimal = text.startsWith("0x");
  const [, whole, fraction, power = "0", suffix] = (hexadecimal ? HEXADECIMAL : DECIMAL).exec(text) ?? [];
  if (!Object.hasOwn(FLOAT_SUFFIXES, suffix) || whole + fraction === "") {
    fail(span, `'${spanText(span)}' is not a valid number`);
  }
  const named = suffix === "" ? plain : FLOAT_SUFFIXES[suffix];
  const type = typeof named === "string" ? own[named] : named;
  const exponent = Math.max(-LARGEST_EXPONENT, Math.min(Number(power), LARGEST_EXPONENT));
  let value: Real;
  if (hexadecimal) value = roundRatio(BigInt(`0x${whole}${fraction}`), 1n, exponent - 4 * fraction.length, type);
  else if (type === types.doubleType) value = Number(text.slice(0, text.length - suffix.length));
  else {
    const scale = exponent - fraction.length;
    const [up, down] = [10n ** BigInt(Math.max(scale, 0)), 10n ** BigInt(Math.max(-scale, 0))];
    value = roundRatio(BigInt(whole + fraction) * up, down, 0, type);
  }
  return { kind: "float", type, category: "prvalue", span, value };
}

/** `plain` is the type of a floating literal without a suffix. */
export function numberLiteral(span: Span, own: TargetTypes, plain = types.doubleType): Expr {
  const written = spanText(span);
  if (SMALL_INTEGER.test(written)) return integerExpr(Number(written), types.intType, span);
  const lower = written.toLowerCase().replaceAll("'", "");
  const text = lower.replace(/[ij]/, "");
  const integer = INTEGER.exec(text);
  const value =
    integer && !(integer[2] && integer[4]) ? integerLiteral(integer, span) : floatLiteral(text, span, own, plain);
  if (text === lower) return value;
  const real = value.kind === "float" ? { ...value, value: 0 } : integerExpr(0, value.type, span);
  const type = types.complexOf(value.type);
  return { kind: "complex", type, category: "prvalue", span, real, imaginary: value };
}

const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, E: 27 };
const PIECE = /\\(?:([0-7]{1,3})|x([\da-fA-F]+)|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([^]))|[^\\]+/g;
const QUOTED = /^(u8|[uUL])?(?:R"([^(]*)\(([^]*)\)\2"|["']([^]*)["'])$/;

/** Encodes text as code units of `size` bytes each. */
function encodeUnits(text: string, size: number): number[] {
  if (size === 4) return Array.from(text, (character) => character.codePointAt(0) ?? 0);
  const units = size === 1 ? encode(text) : text;
  return Array.from({ length: units.length }, (_, at) => units.charCodeAt(at));
}

function codeUnits(span: Span, size: number): number[] {
  const [, , , raw, body] = QUOTED.exec(spanText(span)) ?? fail(span, "this quotation is never closed");
  const plain = (bytes: string): number[] =>
    size === 1 ? Array.from(bytes, (byte) => byte.charCodeAt(0)) : encodeUnits(decode(bytes), size);
  if (raw !== undefined) return plain(raw);
  return [...body.matchAll(PIECE)].flatMap(([piece, octal, hexadecimal, short, long, letter]) => {
    if (piece[0] !== "\\") return plain(piece);
    if (letter && "xuU".includes(letter)) fail(span, `'\\${letter}' lacks its hexadecimal digits`);
    if (letter) return [Object.hasOwn(ESCAPES, letter) ? ESCAPES[letter] : letter.charCodeAt(0)];
    const value = octal ? parseInt(octal, 8) : parseInt(hexadecimal ?? short ?? long, 16);
    const named = short ?? long;
    if (value >= (named ? 0x110000 : 2 ** (8 * size))) fail(span, `the escape '${piece}' is out of range`);
    return named ? encodeUnits(String.fromCodePoint(value), size) : [value];
  });
}

function characterType(span: Span, own: TargetTypes, cpp: boolean): IntegerType {
  const { text } = span.source;
  const prefix = text[span.start];
  const wideInC = own.wchar.signed ? types.intType : types.unsignedType;
  if (prefix === "L") return cpp ? own.wchar : wideInC;
  if (prefix === "U") return cpp ? types.char32Type : types.unsignedType;
  if (prefix === "u" && text[span.start + 1] !== "8") return cpp ? types.char16Type : types.unsignedShortType;
  return own.char;
}

export function characterLiteral(span: Span, own: TargetTypes, cpp: boolean): Expr {
  const type = characterType(span, own, cpp);
  const units = codeUnits(span, type.size);
  if (units.length === 0) fail(span, "this character constant is empty");
  if (units.length === 1) {
    return integerExpr(wrapInteger(BigInt(units[0]), type), type.size === 1 && !cpp ? types.intType : type, span);
  }
  if (type.size > 1) fail(span, "a wide character constant must hold one character");
  return integerExpr(
    units.reduce((sum, unit) => (sum << 8) | unit),
    types.intType,
    span,
  );
}

/** Returns the bytes of adjacent string literals, without a terminator, and the type of their characters. */
export function stringContents(
  pieces: readonly Span[],
  own: TargetTypes,
  cpp: boolean,
): { bytes: string; element: IntegerType } {
  let element = own.char;
  for (const piece of pieces) {
    const type = characterType(piece, own, cpp);
    if (type.size > 1 && element.size > 1 && type !== element)
      fail(piece, "strings of different widths cannot be joined");
    if (type.size > 1) element = type;
  }
  let bytes = "";
  for (const piece of pieces) {
    const text = spanText(piece);
    if (element.size === 1 && text[0] === '"' && text.endsWith('"') && !text.includes("\\")) bytes += text.slice(1, -1);
    else {
      for (const unit of codeUnits(piece, element.size)) {
        for (let byte = 0; byte < element.size; byte++) bytes += String.fromCharCode((unit >>> (8 * byte)) & 255);
      }
    }
  }
  return { bytes, element };
}
