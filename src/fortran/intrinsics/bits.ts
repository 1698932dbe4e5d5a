/** The functions on the bits of integers. */
import type { Scalar } from "../model/index.ts";
import { defaultInteger, defaultLogical, elemental, integerOfKind, kindOf, likeFirst } from "./definition.ts";
import type { Definition, Definitions, TypeRule } from "./definition.ts";

/**
 * Defines a function on bits. `fold` receives the arguments, with the first as an unsigned number, and the width of the
 * first.
 */
function onBits(
  parameters: string,
  fold: (values: bigint[], width: bigint) => Scalar,
  type: TypeRule = likeFirst,
): Definition {
  return elemental(parameters, type, ([first, ...rest]: bigint[], { args }) => {
    const width = 8 * kindOf(args[0]);
    const counts = /^\w+:i (pos|shift)/.test(parameters) ? rest : [];
    if (counts.some((count) => count > width || count < -width)) return undefined;
    return fold([BigInt.asUintN(width, first), ...rest], BigInt(width));
  });
}

function comparison(test: (a: bigint, b: bigint) => boolean): Definition {
  return elemental("i:i j:i", defaultLogical, (values: bigint[], { args }) => {
    const [a, b] = values.map((value, position) => BigInt.asUintN(8 * kindOf(args[position]), value));
    return test(a, b);
  });
}

const mask = (count: bigint): bigint => (1n << count) - 1n;
const ones = (value: bigint): bigint => BigInt(value.toString(2).replaceAll("0", "").length);
const length = (value: bigint): bigint => (value === 0n ? 0n : BigInt(value.toString(2).length));

function rotate([i, shift, given]: bigint[], width: bigint): bigint {
  const size = given ?? width;
  const [field, by] = [i & mask(size), size > 0n ? ((shift % size) + size) % size : 0n];
  return (i & ~mask(size)) | (((field << by) | (field >> (size - by))) & mask(size));
}

export const bits = (): Definitions => ({
  iand: onBits("i:i j:i=", ([i, j]) => i & j),
  ior: onBits("i:i j:i=", ([i, j]) => i | j),
  ieor: onBits("i:i j:i=", ([i, j]) => i ^ j),
  not: onBits("i:i", ([i]) => ~i),
  btest: onBits("i:i pos:i", ([i, pos]) => ((i >> pos) & 1n) === 1n, defaultLogical),
  ibset: onBits("i:i pos:i", ([i, pos]) => i | (1n << pos)),
  ibclr: onBits("i:i pos:i", ([i, pos]) => i & ~(1n << pos)),
  ibits: onBits("i:i pos:i len:i", ([i, pos, count]) => (i >> pos) & mask(count)),
  ishft: onBits("i:i shift:i", ([i, shift]) => i << shift),
  ishftc: onBits("i:i shift:i size?:i", rotate),
  shiftl: onBits("i:i shift:i", ([i, shift]) => i << shift),
  shiftr: onBits("i:i shift:i", ([i, shift]) => i >> shift),
  shifta: onBits("i:i shift:i", ([i, shift], width) => BigInt.asIntN(Number(width), i) >> shift),
  dshiftl: onBits(
    "i:i j:i= shift:i",
    ([i, j, shift], width) => (i << (shift & 255n)) | ((j & mask(width)) >> (width - (shift & 255n))),
  ),
  dshiftr: onBits(
    "i:i j:i= shift:i",
    ([i, j, shift], width) => (i << (width - (shift & 255n))) | ((j & mask(width)) >> (shift & 255n)),
  ),
  merge_bits: onBits("i:i j:i= mask:i=", ([i, j, chosen]) => (i & chosen) | (j & ~chosen)),
  popcnt: onBits("i:i", ([i]) => ones(i), defaultInteger),
  poppar: onBits("i:i", ([i]) => ones(i) & 1n, defaultInteger),
  leadz: onBits("i:i", ([i], width) => width - length(i), defaultInteger),
  trailz: onBits("i:i", ([i], width) => (i === 0n ? width : length(i & -i) - 1n), defaultInteger),
  maskl: elemental("i:i kind?", integerOfKind, ([i]: bigint[], _, type) =>
    "kind" in type ? -1n << (BigInt(8 * type.kind) - (i & 255n)) : undefined,
  ),
  maskr: elemental("i:i kind?", integerOfKind, ([i]: bigint[]) => mask(i & 255n)),
  bge: comparison((a, b) => a >= b),
  bgt: comparison((a, b) => a > b),
  ble: comparison((a, b) => a <= b),
  blt: comparison((a, b) => a < b),
});
