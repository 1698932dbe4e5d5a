/** The builtins and library functions that constant evaluation knows without a body. */
import { hasSignBit } from "../../model/reals.ts";
import { wrapInteger } from "../../model/build.ts";
import type { BuiltinExpr } from "../../model/expressions.ts";
import { roundReal } from "../../model/reals.ts";
import { unsignedCharType, type Type } from "../../model/types.ts";
import { foldBits } from "./fold.ts";
import { copy, read, write } from "./memory.ts";
import { asInteger, asPlace, integer, moved, notConstant, type Place, type Value } from "./values.ts";

const OVERFLOWING: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  add_overflow: (a, b) => a + b,
  sub_overflow: (a, b) => a - b,
  mul_overflow: (a, b) => a * b,
};

export function builtinValue({ name, type, arguments: operands }: BuiltinExpr, given: readonly Value[]): Value {
  const [first, second, third] = given;
  if (name === "is_constant_evaluated") return integer(true);
  if (name === "signbit" && first.kind === "float") return integer(hasSignBit(first.value));
  const pointer = operands.at(2)?.type;
  if (Object.hasOwn(OVERFLOWING, name) && pointer?.kind === "pointer" && pointer.target.kind === "integer") {
    const exact = OVERFLOWING[name](asInteger(first), asInteger(second));
    const stored = wrapInteger(exact, pointer.target);
    write(asPlace(third), pointer.target.unqualified, integer(stored));
    return integer(stored !== exact);
  }
  if (given.length !== 1 || type.kind !== "integer") notConstant();
  return integer(foldBits(name, asInteger(first), type) ?? notConstant());
}

const byteAt = (place: Place, at: number): bigint => asInteger(read(moved(place, at), unsignedCharType));

/** Returns the first index below a limit that passes a test, or else the limit. */
function firstIndex(limit: number, test: (at: number) => boolean): number {
  let at = 0;
  while (at < limit && !test(at)) at++;
  return at;
}

function order(left: Value, right: Value, limit: number, endsAtZero: boolean): Value {
  const [a, b] = [asPlace(left), asPlace(right)];
  const at = firstIndex(
    limit,
    (index) => byteAt(a, index) !== byteAt(b, index) || (endsAtZero && byteAt(a, index) === 0n),
  );
  return integer(at === limit ? 0n : BigInt(Math.sign(Number(byteAt(a, at) - byteAt(b, at)))));
}

const count = (value: Value): number => Number(asInteger(value));

function move([to, from, size]: readonly Value[]): Value {
  copy(asPlace(from), asPlace(to), count(size));
  return to;
}

const magnitude = ([value]: readonly Value[]): Value =>
  integer(asInteger(value) < 0n ? -asInteger(value) : asInteger(value));

const ON_VALUES: Readonly<Record<string, (given: readonly Value[]) => Value>> = {
  strlen: ([text]) => integer(BigInt(firstIndex(Infinity, (at) => byteAt(asPlace(text), at) === 0n))),
  strcmp: ([a, b]) => order(a, b, Infinity, true),
  strncmp: ([a, b, size]) => order(a, b, count(size), true),
  memcmp: ([a, b, size]) => order(a, b, count(size), false),
  memchr([start, wanted, size]) {
    const at = firstIndex(
      count(size),
      (index) => byteAt(asPlace(start), index) === BigInt.asUintN(8, asInteger(wanted)),
    );
    return at < count(size) ? moved(asPlace(start), at) : integer(0n);
  },
  memcpy: move,
  memmove: move,
  abs: magnitude,
  labs: magnitude,
  llabs: magnitude,
};

type OnNumbers = Readonly<Record<string, (...given: number[]) => number>>;

/** These give the C library's result, to the last bit. */
const EXACT: OnNumbers = {
  ...{ fabs: Math.abs, sqrt: Math.sqrt, floor: Math.floor, ceil: Math.ceil, trunc: Math.trunc, fmod: (a, b) => a % b },
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
  copysign: (x, sign) => (sign < 0 || Object.is(sign, -0) ? -Math.abs(x) : Math.abs(x)),
  ...{ fmin: Math.min, fmax: Math.max },
};

const { acos, asin, atan, atan2, cbrt, cos, cosh, exp, hypot, log, log10, log2, pow, sin, sinh, tan, tanh } = Math;

/** These may differ from the C library's result in the last bit. */
const ROUNDED: OnNumbers = {
  acos,
  asin,
  atan,
  atan2,
  cbrt,
  cos,
  cosh,
  exp,
  hypot,
  log,
  log10,
  log2,
  pow,
  sin,
  sinh,
  tan,
  tanh,
};

/**
 * Evaluates a call of a library function. `isRequired` says that the language requires a constant, as for a
 * `constexpr` variable.
 */
export function libraryValue(name: string, result: Type, given: () => readonly Value[], isRequired: boolean): Value {
  if (Object.hasOwn(ON_VALUES, name)) return ON_VALUES[name](given());
  if (result.kind !== "float" || result.size > 8) notConstant();
  const stem = result.size === 4 ? name.slice(0, -1) : name;
  const table = [EXACT, ...(isRequired ? [ROUNDED] : [])].find((one) => Object.hasOwn(one, stem)) ?? notConstant();
  const value = table[stem](
    ...given().map((one) => (one.kind === "float" && typeof one.value === "number" ? one.value : notConstant())),
  );
  return Number.isFinite(value) ? { kind: "float", value: roundReal(value, result) } : notConstant();
}
