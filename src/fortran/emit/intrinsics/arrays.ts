/** The functions that build and rearrange arrays. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { i32, i8, index } from "../../../ir/types.ts";
import * as model from "../../model/index.ts";
import { atLeastZero, isNonNull, multiply, tripCount } from "../arithmetic.ts";
import { stringLiteral } from "../constants.ts";
import { arrayExtents, optionalElements, prepare, type Elements } from "../elements.ts";
import * as entities from "../entity.ts";
import { emitAddress, emitBox, emitEntity, emitIndex, emitValue } from "../expressions.ts";
import { makeInitialized } from "../lifetime.ts";
import { isContiguous, mayBeAbsent } from "../properties.ts";
import { buildIf, buildLoop, choose, forEachIndex } from "../regions.ts";
import { assign } from "../stores.ts";
import { firShape } from "../types.ts";
import { optionalBox, prepareShared, valueOr } from "./arguments.ts";
import { inserted, without } from "./folds.ts";
import { fromRuntime } from "./results.ts";
import type { Procedure, Scalars, View } from "./scalars.ts";

type Values = readonly Value[];

const isPolymorphic = ({ type }: model.Expr): boolean => model.isPolymorphic(type);

const spread: View = (m, [array, dim, copies]) => {
  const { cx } = m;
  const source = prepareShared(cx, array);
  const [which, count] = [emitIndex(cx, dim), atLeastZero(cx, emitIndex(cx, copies))];
  return {
    ...source,
    extents: () => inserted(m, which, source.extents?.() ?? [], count),
    at: (indices) => source.at(without(m, which, indices)),
  };
};

const transpose: View = ({ cx }, [matrix]) => {
  const source = prepare(cx, matrix);
  return {
    ...source,
    extents: () => arrayExtents(source).toReversed(),
    at: (indices) => source.at(indices.toReversed()),
  };
};

/**
 * Builds `cshift` or `eoshift`. `element` receives the position that an element comes from, which may be outside the
 * array, and a function that reads there.
 */
function shifted(
  m: Scalars,
  [array, shift, dim]: readonly model.Expr[],
  element: (from: Value, extent: Value, read: (position: Value) => Value, rest: Values, source: Elements) => Value,
): Elements {
  const { cx } = m;
  const [source, shifts] = [prepare(cx, array), prepare(cx, shift)];
  const which = valueOr(cx, dim, cx.index(1));
  const extents = arrayExtents(source);
  return {
    ...source,
    at(indices) {
      const rest = without(m, which, indices);
      const from = m.add(m.pick(which, indices), entities.load(cx, shifts.at(rest)));
      const read = (position: Value): Value => source.at(inserted(m, which, rest, position));
      return element(from, m.pick(which, extents), read, rest, source);
    },
  };
}

const cshift: View = (m, args) =>
  shifted(m, args, (from, extent, read) => {
    const offset = m.rem(m.sub(from, 1), extent);
    return read(m.add(m.select(m.compare(offset, "<", 0), m.add(offset, extent), offset), 1));
  });

/** Chooses between two elements like those of `source`, and computes only the chosen one. */
function either(
  { cx }: Scalars,
  { type }: model.Expr,
  source: Elements,
  condition: Value,
  ...choices: [() => Value, () => Value]
): Value {
  const element = makeInitialized(cx, type, { extents: [], length: source.length?.() });
  const [first, second] = choices.map((choice) => () => assign(cx, choice(), element, true));
  buildIf(cx, condition, first, second);
  return element;
}

const eoshift: View = (m, [array, shift, boundary, dim]) => {
  const { cx } = m;
  const given = boundary && (mayBeAbsent(boundary) ? optionalElements(cx, boundary) : prepare(cx, boundary));
  const blank = (): Value =>
    array.type.category === "character" ? stringLiteral(cx, " ", array.type.kind) : fir.zero(cx.builder, m.result);
  return shifted(m, [array, shift, dim], (from, extent, read, rest, source) => {
    const outside = (): Value => {
      const element = given?.at(rest) ?? blank();
      if (!given || !mayBeAbsent(boundary) || array.type.category === "derived") return element;
      return either(m, array, source, isNonNull(cx, entities.addressOf(cx, element)), () => element, blank);
    };
    return either(
      m,
      array,
      source,
      m.and(m.compare(from, ">=", 1), m.compare(from, "<=", extent)),
      () => read(from),
      outside,
    );
  });
};

function countOf(m: Scalars, extents: Values): Value {
  return extents.reduce((count, extent) => multiply(m.cx, count, extent), m.cx.index(1));
}

/** The subscripts of the element that is `offset` places after the first. */
function indicesAt(m: Scalars, offset: Value, extents: Values): Value[] {
  return extents.map((extent, dim) => {
    if (dim === extents.length - 1) return m.add(offset, 1);
    const position = m.add(m.rem(offset, extent), 1);
    offset = m.div(offset, extent);
    return position;
  });
}

/** This view is used only if `order` is absent or constant. */
const reshape: View = (m, [array, sizes, pad, order], shape) => {
  const { cx } = m;
  const [source, counts] = [prepare(cx, array), prepare(cx, sizes)];
  const extents = shape.map((extent, dim) => m.as(index, extent ?? entities.load(cx, counts.at([cx.index(dim + 1)]))));
  const dimensions = order?.kind === "array-constant" ? order.values.map((dim) => Number(dim) - 1) : [...shape.keys()];
  const given = arrayExtents(source);
  const padding = pad && emitEntity(cx, pad);
  const read = (offset: Value): Value => source.at(indicesAt(m, offset, given));
  return {
    ...source,
    extents: () => extents,
    at(indices) {
      const offset = dimensions.reduceRight(
        (sum, dim) => m.add(m.mul(sum, extents[dim]), m.sub(indices[dim], 1)),
        cx.index(0),
      );
      if (!padding) return read(offset);
      const surplus = m.sub(offset, countOf(m, given));
      const cycle = entities.extentsOf(cx, padding);
      const padded = (): Value =>
        entities.elementAt(cx, padding, indicesAt(m, m.rem(surplus, countOf(m, cycle)), cycle));
      return either(m, array, source, m.compare(surplus, "<", 0), () => read(offset), padded);
    },
  };
};

function besselRange(name: string): View {
  return (m, [first, last, x]) => {
    const { cx } = m;
    const [lower, upper, value] = [emitIndex(cx, first), emitIndex(cx, last), emitValue(cx, x)];
    return {
      extents: () => [tripCount(cx, lower, upper)],
      at: ([position]) => m.libm(name, [m.as(i32, m.add(lower, m.sub(position, 1))), value]),
    };
  };
}

export const arrayViews: Readonly<Record<string, View>> = {
  spread,
  transpose,
  cshift,
  eoshift,
  reshape,
  bessel_jn: besselRange("jn"),
  bessel_yn: besselRange("yn"),
};

/** Visits the true elements of a mask in order, with a running count, and returns the total. */
function forEachTrue(
  m: Scalars,
  mask: Elements,
  extents: Values,
  visit?: (indices: Values, count: Value) => void,
): Value {
  const { cx } = m;
  const counter = cx.alloca(index);
  fir.store(cx.builder, cx.index(0), counter);
  forEachIndex(cx, extents, (indices) =>
    buildIf(cx, m.truth(entities.load(cx, mask.at(indices))), () => {
      const count = m.add(fir.load(cx.builder, counter), 1);
      fir.store(cx.builder, count, counter);
      visit?.(indices, count);
    }),
  );
  return fir.load(cx.builder, counter);
}

function put({ cx }: Scalars, value: Value, array: Value, indices: Values): void {
  assign(cx, value, entities.elementAt(cx, array, indices), true);
}

const pack: Procedure = (m, [array, mask, vector], shape) => {
  const { cx } = m;
  if (isPolymorphic(array)) {
    const args = [emitBox(cx, array), emitBox(cx, mask), optionalBox(cx, vector)];
    return fromRuntime(m, "Pack", args, shape, true);
  }
  const [source, chosen] = [prepare(cx, array), prepareShared(cx, mask)];
  const extents = arrayExtents(source);
  const count = forEachTrue(m, chosen, extents);
  const rest = optionalBox(cx, vector);
  const size = rest
    ? choose(
        cx,
        entities.isPresent(cx, rest),
        index,
        () => entities.extentOf(cx, rest, 0),
        () => count,
      )
    : count;
  const result = makeInitialized(cx, array.type, { extents: [size], length: source.length?.() });
  forEachTrue(m, chosen, extents, (indices, position) => put(m, source.at(indices), result, [position]));
  if (rest)
    buildLoop(cx, { lower: m.add(count, 1), upper: size }, (at) =>
      put(m, entities.elementAt(cx, rest, [at]), result, [at]),
    );
  return result;
};

const unpack: Procedure = (m, args, shape) => {
  const { cx } = m;
  if (isPolymorphic(args[0]))
    return fromRuntime(
      m,
      "Unpack",
      args.map((arg) => emitBox(cx, arg)),
      shape,
      true,
    );
  const [vector, mask, field] = args.map((arg, at) => (at === 1 ? prepareShared : prepare)(cx, arg));
  const extents = arrayExtents(mask);
  const result = makeInitialized(cx, args[0].type, { extents, length: vector.length?.() });
  forEachIndex(cx, extents, (indices) => {
    const unchosen = m.not(m.truth(entities.load(cx, mask.at(indices))));
    buildIf(cx, unchosen, () => put(m, field.at(indices), result, indices));
  });
  forEachTrue(m, mask, extents, (indices, position) => put(m, vector.at([position]), result, indices));
  return result;
};

function sizeInBytes(type: model.Type, shape: model.Shape): number | undefined {
  const [size, count] = [model.typeLayout(type)?.size, model.elementCount(shape)];
  return model.isPolymorphic(type) || size === undefined || count === undefined ? undefined : size * count;
}

/** The most bytes that are transferred through the stack. */
const LARGEST_INLINE_TRANSFER = 4096;

const transfer: Procedure = (m, [source, mold, size], shape) => {
  const { cx } = m;
  const [from, to] = [sizeInBytes(source.type, source.shape), sizeInBytes(mold.type, shape)];
  if (from === undefined || to === undefined || to > LARGEST_INLINE_TRANSFER || !isContiguous(source)) {
    const args = [emitBox(cx, source), emitBox(cx, mold)];
    if (!size) return fromRuntime(m, "Transfer", args, shape, isPolymorphic(mold));
    return fromRuntime(m, "TransferSize", [...args, emitValue(cx, size)], shape, isPolymorphic(mold));
  }
  const result = cx.alloca(fir.array(firShape(shape), m.result));
  const bytes = fir.ref(fir.array([Math.min(from, to)], i8));
  const fields = { source: m.as(bytes, emitAddress(cx, source)), destination: m.as(bytes, result), no_overlap: true };
  if (from > 0 && to > 0) cx.builder.create(fir.CopyOp, fields);
  return entities.load(cx, result);
};

export const arrayFunctions: Readonly<Record<string, Procedure>> = { pack, unpack, transfer };
