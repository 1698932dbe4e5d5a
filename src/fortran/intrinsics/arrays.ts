/** Reductions, and the functions that build and rearrange arrays. */
import { known } from "../../source/invariant.ts";
import {
  asInteger,
  byPosition,
  constantCount,
  constantExtents,
  elementCount,
  INTEGER,
  integerValue,
  isComplex,
  isNumeric,
  isPolymorphic,
  SCALAR,
  typeLayout,
} from "../model/index.ts";
import type { Expr, Scalar, Shape, Type } from "../model/index.ts";
import { applyOperator, equalValues } from "../semantics/constants/arithmetic.ts";
import { mayFold } from "../semantics/constants/budget.ts";
import { fromBytes, toBytes } from "../semantics/constants/bytes.ts";
import {
  compareValues,
  convert,
  fit,
  folded,
  integersOf,
  isFolded,
  isFoldedOrOmitted,
  valuesOf,
  widerType,
} from "../semantics/constants/index.ts";
import type { Folded } from "../semantics/constants/index.ts";
import { dimensionOf, elemental, fail, integerOfKind, likeFirst, unknownExtents } from "./definition.ts";
import type { Definition, Definitions, Reference, Result, TypeRule } from "./definition.ts";

/** A constant that folding would make longer is left to the program, unless a constant is needed. */
const FOLD_LIMIT = 1024;

type Index = readonly number[];
type Accumulation = "+" | "*" | ".and." | ".or.";
/** Computes the result's elements from constant arguments. An omitted argument is undefined. */
type ArrayFold = (
  args: readonly Folded[],
  reference: Reference,
  result: Result,
) => readonly (Scalar | undefined)[] | undefined;

/** Estimates how many values a fold reads or creates. */
type Effort = (args: readonly Expr[], resultCount: number) => number;

const largestPart: Effort = (args, resultCount) =>
  Math.max(resultCount, ...args.map((arg) => (arg ? (elementCount(arg.shape) ?? 0) : 0)));

function whenConstant(fold: ArrayFold, effort = largestPart): Definition["fold"] {
  return (reference, result) => {
    const { args, scope } = reference;
    const count = elementCount(result.shape) ?? 0;
    const given: readonly (Expr | undefined)[] = args;
    if (!given.every(isFoldedOrOmitted) || (count > FOLD_LIMIT && !scope.analysis.constantWanted)) return undefined;
    // After an error in its declaration, a constant may have a shape that is not constant.
    if (given.some((arg) => arg?.shape.includes(undefined))) return undefined;
    if (!mayFold(effort(args, count), result.span, result.type)) return undefined;
    const values = fold(byPosition(given), reference, result);
    if (!values?.every((value) => value !== undefined)) return undefined;
    const shape = result.shape.length === 1 ? [values.length] : result.shape;
    return folded(
      result.type,
      shape,
      values.map((value) => fit(value, result.type)),
      result.span,
    );
  };
}

function indexAt(position: number, shape: Shape): number[] {
  return constantExtents(shape).map((extent) => {
    const index = position % extent;
    position = (position - index) / extent;
    return index;
  });
}

/** The element of a constant at a zero-based index. A scalar has its value at every index. */
function at(array: Folded, index: Index): Scalar {
  const extents = constantExtents(array.shape);
  return valuesOf(array)[extents.reduceRight((position, extent, dimension) => position * extent + index[dimension], 0)];
}

function generate<T>(shape: Shape, element: (index: Index) => T): T[] {
  return Array.from({ length: constantCount(shape) }, (_, position) => element(indexAt(position, shape)));
}

function reducedShape(reference: Reference, whole: Shape = SCALAR): Shape {
  const { shape } = reference.args[0];
  const dimension = dimensionOf(reference, shape.length);
  if (!reference.dim) return whole;
  return dimension === undefined ? unknownExtents(shape.length - 1) : shape.toSpliced(dimension, 1);
}

/** Groups the array's indices into lanes. A lane holds those that go into one element of a reduction's result. */
function lanes(reference: Reference, mask: Folded | undefined): Index[][] {
  const { shape } = reference.args[0];
  const dimension = dimensionOf(reference, shape.length);
  const all =
    dimension === undefined
      ? [generate(shape, (index) => index)]
      : generate(shape.toSpliced(dimension, 1), (rest) =>
          generate([shape[dimension]], ([index]) => rest.toSpliced(dimension, 0, index)),
        );
  return mask ? all.map((lane) => lane.filter((index) => at(mask, index))) : all;
}

function reduction(
  parameters: string,
  type: TypeRule,
  combine: (values: Scalar[], type: Type) => Scalar | undefined,
): Definition {
  const fold: ArrayFold = ([array, , mask], reference) =>
    lanes(reference, parameters.endsWith("mask?:l") ? mask : undefined).map((lane) =>
      combine(
        lane.map((index) => at(array, index)),
        array.type,
      ),
    );
  return { parameters, type, shape: (reference) => reducedShape(reference), fold: whenConstant(fold) };
}

function numberOfType(value: number, type: Type): Scalar {
  if (type.category === "logical") return value !== 0;
  if (type.category === "integer") return BigInt(value);
  return type.category === "complex" ? { re: value, im: 0 } : value;
}

/** The default boundary of `eoshift`. */
function blankOf(type: Type): Scalar | undefined {
  if (type.category === "derived") return undefined;
  return type.category === "character" ? "" : numberOfType(0, type);
}

/** Adds, multiplies or logically combines two values, which always has a result. */
function combined(operator: Accumulation, a: Scalar, b: Scalar, type: Type): Scalar {
  return fit(known(applyOperator(operator, a, b, type), `the result of '${operator}'`), type);
}

function accumulate(operator: Accumulation, start: number): (values: Scalar[], type: Type) => Scalar {
  return (values, type) =>
    values.reduce((total, value) => combined(operator, total, value, type), numberOfType(start, type));
}

function extremeValue(sign: number): Definition {
  return reduction("array:irc+ dim? mask?:l", likeFirst, (values) =>
    values.length === 0 || values.some(Number.isNaN)
      ? undefined
      : values.reduce((best, value) => (compareValues(value, best) * sign > 0 ? value : best)),
  );
}

function bitwise(start: bigint, combine: (a: bigint, b: bigint) => bigint): Definition {
  return reduction("array:i+ dim? mask?:l", likeFirst, (values) => values.map(asInteger).reduce(combine, start));
}

/**
 * Defines `findloc`, `maxloc` or `minloc`. `choose` picks among the indices of one lane, which come in the order of the
 * search.
 */
function location(
  parameters: string,
  choose: (lane: Index[], args: readonly Folded[]) => Index | undefined,
): Definition {
  const fold: ArrayFold = (args, reference) => {
    const [mask, , back] = args.slice(-3);
    const { shape } = args[0];
    if (valuesOf(args[0]).some(Number.isNaN)) return undefined;
    const found = lanes(reference, mask).map((lane) => choose(back && at(back, []) ? lane.toReversed() : lane, args));
    const dimension = dimensionOf(reference, shape.length);
    const indices =
      dimension === undefined ? shape.map((_, each) => found[0]?.[each]) : found.map((index) => index?.[dimension]);
    return indices.map((index) => BigInt((index ?? -1) + 1));
  };
  const shape = (reference: Reference): Shape => reducedShape(reference, [reference.args[0].shape.length]);
  return {
    parameters: `${parameters} dim? mask?:l kind? back?:l0`,
    type: integerOfKind,
    shape,
    fold: whenConstant(fold),
  };
}

function extremeLocation(sign: number): Definition {
  return location("array:irc+", (lane, [array]) =>
    lane.reduce<Index | undefined>(
      (best, index) => (!best || compareValues(at(array, index), at(array, best)) * sign > 0 ? index : best),
      undefined,
    ),
  );
}

/** Converts constants to one type. It returns undefined if the conversion of any is left to the program. */
function convertAll(constants: readonly Folded[], type: Type): Folded[] | undefined {
  const converted = constants.map((each) => convert(each, type));
  return converted.every(isFolded) ? converted : undefined;
}

const productType: TypeRule = ({ args: [{ type: a }, { type: b, span }] }) => {
  if (isNumeric(a) && isNumeric(b)) return widerType(a, b);
  if (a.category !== "logical" || b.category !== "logical")
    return fail(span, "one argument is logical and the other is not");
  return a.kind >= b.kind ? a : b;
};

function innerProduct(pairs: readonly (readonly [Scalar, Scalar])[], type: Type): Scalar {
  const isLogical = type.category === "logical";
  const terms = pairs.map(([a, b]) => combined(isLogical ? ".and." : "*", a, b, type));
  return accumulate(isLogical ? ".or." : "+", 0)(terms, type);
}

function matmulShape({ args: [{ shape: a }, { shape: b, span }] }: Reference): Shape {
  if (a.length > 2 || b.length > 2 || a.length + b.length < 3)
    fail(span, "'matmul' takes two matrices, or a matrix and a vector");
  if ((a.at(-1) ?? b[0]) !== (b[0] ?? a.at(-1))) fail(span, `cannot multiply ${a.at(-1)} columns by ${b[0]} rows`);
  return [...a.slice(0, -1), ...b.slice(1)];
}

function reshapedShape({ args: [source, shape, pad, order], span }: Reference): Shape {
  const rank = shape.shape[0] || fail(shape.span, "the size of 'shape' must be a positive constant");
  const extents = integersOf(shape) ?? unknownExtents(rank);
  if (extents.some((extent) => extent !== undefined && extent < 0)) fail(shape.span, "an extent cannot be negative");
  const dimensions = integersOf(order);
  const named = extents.every((_, each) => dimensions?.includes(each + 1) ?? true);
  if (order && (!named || (order.shape[0] ?? extents.length) !== extents.length))
    fail(order.span, "'order' must name each dimension once");
  const isPadded = pad !== undefined && elementCount(pad.shape) !== 0;
  if (!isPadded && (elementCount(source.shape) ?? Infinity) < (elementCount(extents) ?? 0))
    fail(span, "the source of 'reshape' has too few elements");
  return extents;
}

const foldReshape: ArrayFold = ([source, , pad, order], _, { shape }) => {
  const [given, padding] = [valuesOf(source), pad ? valuesOf(pad) : []];
  const dimensions = (integersOf(order) ?? shape.map((_, each) => each + 1)).map((each) => each - 1);
  const extents = constantExtents(shape);
  return generate(shape, (index) => {
    const position = dimensions.reduceRight((total, dimension) => total * extents[dimension] + index[dimension], 0);
    return position < given.length ? given[position] : padding[(position - given.length) % padding.length];
  });
};

/**
 * Shifts an array. `beyond` supplies the elements that come in from outside it, and without it the shift is circular.
 */
function shifted(
  [array, shift]: readonly Folded[],
  reference: Reference,
  beyond?: (rest: Index) => Scalar | undefined,
): (Scalar | undefined)[] {
  const dimension = dimensionOf(reference, array.shape.length) ?? 0;
  const extent = constantExtents(array.shape)[dimension];
  return generate(array.shape, (index) => {
    const rest = index.toSpliced(dimension, 1);
    const from = index[dimension] + Number(at(shift, rest));
    return beyond && (from < 0 || from >= extent)
      ? beyond(rest)
      : at(array, index.with(dimension, ((from % extent) + extent) % extent));
  });
}

function transferShape({ args: [source, mold, size] }: Reference): Shape {
  if (size && (integerValue(size) ?? 0) < 0) fail(size.span, "'size' cannot be negative");
  if (size) return [integerValue(size)];
  if (mold.shape.length === 0) return SCALAR;
  const [from, to] = [source, mold].map(({ type }) => (isPolymorphic(type) ? undefined : typeLayout(type)?.size));
  const count = elementCount(source.shape);
  return [from === undefined || !to || count === undefined ? undefined : Math.ceil((from * count) / to)];
}

function foldTransfer({ args: [source] }: Reference, { type, shape, span }: Result): Expr | undefined {
  const count = elementCount(shape);
  if (!isFolded(source) || count === undefined || count < 0) return undefined;
  const sizeOf = (each: Type, number: number): number => (typeLayout(each)?.size ?? 0) * number;
  const words = Math.max(sizeOf(type, count), sizeOf(source.type, valuesOf(source).length)) / 4;
  const bytes = mayFold(Math.max(count, words), span, INTEGER) ? toBytes(valuesOf(source), source.type) : undefined;
  const values = bytes && fromBytes(bytes, type, count);
  return values && folded(type, shape, values, span);
}

const sameShape = ({ args }: Reference): Shape => args[0].shape;

export const arrays = (): Definitions => ({
  sum: reduction("array:irz+ dim? mask?:l", likeFirst, accumulate("+", 0)),
  product: reduction("array:irz+ dim? mask?:l", likeFirst, accumulate("*", 1)),
  maxval: extremeValue(1),
  minval: extremeValue(-1),
  iall: bitwise(-1n, (a, b) => a & b),
  iany: bitwise(0n, (a, b) => a | b),
  iparity: bitwise(0n, (a, b) => a ^ b),
  all: reduction("mask:l+ dim?", likeFirst, (values) => values.every(Boolean)),
  any: reduction("mask:l+ dim?", likeFirst, (values) => values.some(Boolean)),
  parity: reduction("mask:l+ dim?", likeFirst, (values) => values.filter(Boolean).length % 2 === 1),
  count: reduction("mask:l+ dim? kind?", integerOfKind, (values) => BigInt(values.filter(Boolean).length)),
  norm2: reduction("x:r+ dim?", likeFirst, (values) =>
    values.reduce<number>((norm, value) => Math.hypot(norm, Number(value)), 0),
  ),
  reduce: {
    parameters: "array:*+ operation:p dim? mask?:l identity?:*0= ordered?:l0",
    type: likeFirst,
    shape: (reference) => reducedShape(reference),
  },
  maxloc: extremeLocation(1),
  minloc: extremeLocation(-1),
  findloc: location("array:irzlc+ value:irzlc0", (lane, [array, value]) => {
    const type = isNumeric(array.type) && isNumeric(value.type) ? widerType(array.type, value.type) : array.type;
    const [haystack, needle] = known(convertAll([array, value], type), "the converted arguments of 'findloc'");
    return lane.find((index) => equalValues(at(haystack, index), at(needle, [])));
  }),

  dot_product: {
    parameters: "vector_a:irzl1 vector_b:irzl1",
    type: productType,
    fold: whenConstant((args, _, { type }) => {
      const [a, b] = convertAll(args, type)?.map(valuesOf) ?? [];
      if (!a || a.length !== b.length) return undefined;
      const conjugate = (value: Scalar): Scalar => (isComplex(value) ? { re: value.re, im: -value.im } : value);
      const pairs = a.map((value, index) => [conjugate(value), b[index]] as const);
      return [innerProduct(pairs, type)];
    }),
  },
  matmul: {
    parameters: "matrix_a:irzl+ matrix_b:irzl+",
    type: productType,
    shape: matmulShape,
    fold: whenConstant(
      (args, _, { type, shape }) => {
        const [a, b] = convertAll(args, type) ?? [];
        if (!a) return undefined;
        const split = a.shape.length - 1;
        const pairs = (index: Index): [Scalar, Scalar][] =>
          generate([b.shape[0]], ([k]) => [at(a, [...index.slice(0, split), k]), at(b, [k, ...index.slice(split)])]);
        return generate(shape, (index) => innerProduct(pairs(index), type));
      },
      ([, b], resultCount) => resultCount * Math.max(b.shape[0] ?? 0, 1),
    ),
  },
  transpose: {
    parameters: "matrix:*2",
    type: likeFirst,
    shape: ({ args }) => args[0].shape.toReversed(),
    fold: whenConstant(([matrix], _, { shape }) => generate(shape, (index) => at(matrix, index.toReversed()))),
  },
  reshape: {
    parameters: "source:*+ shape:i1 pad?:*+= order?:i1",
    type: likeFirst,
    shape: reshapedShape,
    fold: whenConstant(foldReshape),
  },
  spread: {
    parameters: "source:* dim ncopies:i0",
    type: likeFirst,
    shape(reference) {
      const [{ shape }, , copies] = reference.args;
      const [dimension, count] = [dimensionOf(reference, shape.length + 1), integerValue(copies)];
      return dimension === undefined
        ? unknownExtents(shape.length + 1)
        : shape.toSpliced(dimension, 0, count && Math.max(count, 0));
    },
    fold: whenConstant(([source, dim], _, { shape }) =>
      generate(shape, (index) => at(source, index.toSpliced(Number(at(dim, [])) - 1, 1))),
    ),
  },
  pack: {
    parameters: "array:*+ mask:l vector?:*1=",
    type: likeFirst,
    shape: ({ args }) => args[2]?.shape ?? unknownExtents(1),
    fold: whenConstant(([array, mask, vector], reference) => {
      const chosen = lanes(reference, mask)[0].map((index) => at(array, index));
      return vector ? [...chosen, ...valuesOf(vector).slice(chosen.length)] : chosen;
    }),
  },
  unpack: {
    parameters: "vector:*1 mask:l+ field:*=",
    type: likeFirst,
    shape: ({ args }) => args[1].shape,
    fold: whenConstant(([vector, mask, field]) => {
      let next = 0;
      return generate(mask.shape, (index) => (at(mask, index) ? valuesOf(vector)[next++] : at(field, index)));
    }),
  },
  cshift: {
    parameters: "array:*+ shift:i dim?",
    type: likeFirst,
    shape: sameShape,
    fold: whenConstant((args, reference) => shifted(args, reference)),
  },
  eoshift: {
    parameters: "array:*+ shift:i boundary?:*= dim?",
    type: likeFirst,
    shape: sameShape,
    fold: whenConstant((args, reference, { type }) => {
      const blank = blankOf(type);
      return shifted(args, reference, (rest) => (args[2] ? at(args[2], rest) : blank));
    }),
  },
  merge: elemental("tsource:* fsource:*= mask:l", likeFirst, ([yes, no, mask]: Scalar[]) => (mask ? yes : no)),
  transfer: {
    parameters: "source:* mold:* size?:i0",
    type: ({ args }) => args[1].type,
    shape: transferShape,
    fold: foldTransfer,
  },
});
