/** How MLIR writes strings, names and floating-point numbers. */
import type { Type } from "./entity.ts";
import { bf16, f16, f32, f64, f80 } from "./types.ts";

/** Quotes a byte string. The result is ASCII. */
export function quote(bytes: string): string {
  const escape = (byte: string): string =>
    byte === "\\" ? "\\\\" : `\\${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return `"${bytes.replace(/[^ !#-[\]-~]/g, escape)}"`;
}

/** Undoes `quote`. */
export function unquote(literal: string): string {
  const unescape = (_: string, code: string): string =>
    code.length === 2 ? String.fromCharCode(parseInt(code, 16)) : code;
  return literal.slice(1, -1).replace(/\\([\dA-Fa-f]{2}|.)/g, unescape);
}

/** A name, quoted only if it has to be. */
export function bareOrQuoted(name: string): string {
  return /^[A-Za-z_][\w$.]*$/.test(name) ? name : quote(name);
}

export function symbolName(name: string): string {
  return `@${bareOrQuoted(name)}`;
}

/** The leading hexadecimal digits of positive infinity and of a quiet NaN, and the width in digits. */
function nonFiniteBits(type: Type): readonly [infinity: string, nan: string, digits: number] {
  if (type === f16) return ["7C", "7E", 4];
  if (type === bf16) return ["7F8", "7FC", 4];
  if (type === f32) return ["7F8", "7FC", 8];
  if (type === f64) return ["7FF", "7FF8", 16];
  return type === f80 ? ["7FFF8", "7FFFC", 20] : ["7FFF", "7FFF8", 32];
}

/** A literal that MLIR reads back as `value`, rounded to the type. */
export function floatLiteral(value: number, type: Type): string {
  if (!Number.isFinite(value)) {
    const [infinity, nan, digits] = nonFiniteBits(type);
    const signedInfinity = value < 0 ? `F${infinity.slice(1)}` : infinity;
    const bits = Number.isNaN(value) ? nan : signedInfinity;
    return `0x${bits.padEnd(digits, "0")}`;
  }
  const round = type === f32 ? Math.fround : Number;
  let text = value.toExponential(6);
  for (let digits = 7; round(Number(text)) !== round(value); digits++) text = value.toExponential(digits);
  return (Object.is(value, -0) ? "-" : "") + text.replace(/e([+-])(\d)$/, "e$10$2");
}
