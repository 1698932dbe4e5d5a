/** The reductions and products, as loops. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { ComplexType, f32, f64, FloatType, i1, i32, widthOf } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { realModels } from "../../intrinsics/numeric.ts";
import * as model from "../../model/index.ts";
import { widerType } from "../../semantics/constants/index.ts";
import { arrayExtents, prepare } from "../elements.ts";
import { load } from "../entity.ts";
import { emitValue } from "../expressions.ts";
import { applyRelation } from "../operators.ts";
import { buildIf } from "../regions.ts";
import { assign } from "../stores.ts";
import { makeTemporary, toValue } from "../temporaries.ts";
import { prepareShared, valueOr, whenGiven } from "./arguments.ts";
import { reduce, reduced, type Lane } from "./folds.ts";
import type { Scalars, View } from "./scalars.ts";
import { filledString } from "./strings.ts";

type Operator = "add" | "mul" | "and" | "or" | "xor";

/** Converts an element to a number. A logical counts as 0 or 1. */
function asNumber(m: Scalars, type: Type, value: Value): Value {
  return value.type.is(fir.LogicalType) || value.type === i1 ? m.unsigned(type, m.truth(value)) : m.as(type, value);
}

function combine(m: Scalars, lane: Lane, start: number, operator: Operator): Value {
  const isLogical = m.result.is(fir.LogicalType);
  const type = isLogical ? i32 : m.result;
  const [total] = lane.accumulate([m.as(type, start)], (each, [sum]) => [m[operator](sum, asNumber(m, type, each))]);
  return isLogical ? m.compare(total, "/=", 0) : total;
}

function combining(start: number, operator: Operator, takesMask = true): View {
  return (m, args) =>
    reduce(m, reduced(m.cx, args.slice(0, takesMask ? 3 : 2)), (lane) => combine(m, lane, start, operator));
}

/**
 * Finds the largest or smallest string, and its subscripts, which start as `start`. Among equals it takes the first, or
 * the last if `last` is true.
 */
function extremeOfStrings(
  m: Scalars,
  array: model.Expr,
  lane: Lane,
  relation: "<" | ">",
  last: Value,
  start: readonly Value[],
): Value[] {
  const { cx } = m;
  const best = filledString(
    m,
    cx.types.element(array.type),
    known(lane.length, "the length of a string"),
    relation === ">" ? 0 : -1,
  );
  const found = lane.fold(start, (each, carried, positions) => {
    const better = m.select(
      last,
      applyRelation(cx, `${relation}=`, each, best),
      applyRelation(cx, relation, each, best),
    );
    const takes = m.or(m.compare(carried[0], "==", 0), better);
    buildIf(cx, takes, () => assign(cx, each, best));
    return carried.map((position, at) => m.select(takes, positions[at], position));
  });
  return [best, ...found];
}

/**
 * Defines `maxval` or `minval`. With no elements the result is the last finite number, though an element may be
 * infinite.
 */
function extremeValue(operator: "max" | "min"): View {
  const sign = operator === "max" ? -1 : 1;
  return (m, args) =>
    reduce(m, reduced(m.cx, args), (lane) => {
      if (lane.length)
        return extremeOfStrings(m, args[0], lane, sign < 0 ? ">" : "<", m.cx.bool(false), [m.cx.index(0)])[0];
      const width = widthOf(m.result);
      if (!m.result.is(FloatType)) {
        const limit = (1n << BigInt(width - 1)) - (sign > 0 ? 1n : 0n);
        return lane.accumulate([m.as(m.result, limit)], (each, [best]) => [m[operator](each, best)])[0];
      }
      const start = [m.as(m.result, sign * Infinity), m.as(i32, 0)];
      // The first bit of `seen` says that there is an element, and the second that one is a number.
      const [best, seen] = lane.accumulate(start, (each, [most, any]) => [
        m[operator](each, most),
        m.or(any, m.select(m.isNaN(each), m.as(i32, 1), 3)),
      ]);
      const found = m.select(m.compare(seen, "==", 1), m.as(m.result, NaN), best);
      const { digits, maxExponent } = realModels[width / 8];
      return m.select(m.compare(seen, "/=", 0), found, sign * (2 - 2 ** (1 - digits)) * 2 ** (maxExponent - 1));
    });
}

/** Single precision is summed in double. The others keep the sum of squares relative to the largest element so far. */
const norm2: View = (m, args) =>
  reduce(m, reduced(m.cx, args), (lane) => {
    if (m.result === f32) {
      const [sum] = lane.accumulate([m.as(f64, 0)], (x, [total]) => [m.add(total, m.mul(m.as(f64, x), x))]);
      return m.math("sqrt", sum);
    }
    const [scale, sum] = lane.fold([m.as(m.result, 0), m.as(m.result, 1)], (x, [largest, total]) => {
      const size = m.abs(x);
      const grows = m.compare(size, ">", largest);
      const [small, large] = [m.select(grows, largest, size), m.select(grows, size, largest)];
      const ratio = m.div(small, m.select(m.compare(large, "==", 0), 1, large));
      const square = m.mul(ratio, ratio);
      return [large, m.select(grows, m.add(m.mul(total, square), 1), m.add(total, square))];
    });
    return m.mul(scale, m.math("sqrt", sum));
  });

/** The zeros that a location function returns if it finds no element. */
function nowhere(m: Scalars, array: model.Expr, dim: model.Expr | undefined): Value[] {
  return (dim ? [0] : array.shape).map(() => m.cx.index(0));
}

/** Defines `maxloc` or `minloc`. A NaN is skipped, unless every element is one. */
function extremeLocation(relation: "<" | ">"): View {
  return (m, args) => {
    const [array, dim, , , back] = args;
    const last = valueOr(m.cx, back, m.cx.bool(false));
    return reduce(m, reduced(m.cx, args), (lane) => {
      if (lane.length) return extremeOfStrings(m, array, lane, relation, last, nowhere(m, array, dim)).slice(1);
      const start = [m.as(m.cx.types.element(array.type), 0), ...nowhere(m, array, dim)];
      const found = lane.fold(start, (each, carried, positions) => {
        const [best, first] = carried;
        const better = m.or(m.compare(each, relation, best), m.and(last, m.compare(each, "==", best)));
        const replacesNaN = m.and(m.isNaN(best), m.or(last, m.not(m.isNaN(each))));
        const takes = m.or(m.compare(first, "==", 0), m.or(better, replacesNaN));
        return [each, ...positions].map((value, at) => m.select(takes, value, carried[at]));
      });
      return found.slice(1);
    });
  };
}

const findloc: View = (m, [array, value, dim, mask, , back]) => {
  const { cx } = m;
  const wanted = emitValue(cx, value);
  const last = valueOr(cx, back, cx.bool(false));
  const common = model.isNumeric(array.type) && model.isNumeric(value.type) && widerType(array.type, value.type);
  const matches = (element: Value): Value => {
    if (common) return m.compare(m.as(cx.types.element(common), element), "==", wanted);
    if (array.type.category === "logical") return m.compare(m.truth(element), "==", m.truth(wanted));
    return applyRelation(cx, "==", element, wanted);
  };
  return reduce(m, reduced(cx, [array, dim, mask]), (lane) => [
    ...lane.fold(nowhere(m, array, dim), (element, best, positions) => {
      const takes = m.and(matches(element), m.or(last, m.compare(best[0], "==", 0)));
      return positions.map((position, at) => m.select(takes, position, best[at]));
    }),
  ]);
};

const reduceByFunction: View = (m, [array, operation, dim, mask, identity]) => {
  const { cx } = m;
  const scalar = { type: array.type, shape: model.SCALAR, span: array.span };
  const args = [0, 1].map((): model.Expr => ({ ...scalar, kind: "unknown", operands: [] }));
  if (operation.kind !== "procedure" && operation.kind !== "variable" && operation.kind !== "component")
    return cx.unsupported("this 'operation'", operation.span);
  const signature = model.signatureOf(operation);
  const call: model.FunctionCall = {
    ...scalar,
    kind: "call",
    callee: operation,
    signature,
    args,
  };
  return reduce(m, reduced(cx, [array, dim, mask]), (lane) => {
    const total = makeTemporary(cx, m.result, { extents: [], length: lane.length });
    whenGiven(cx, identity, (start) => assign(cx, start, total));
    lane.fold([cx.bool(false)], (element, [started]) => {
      const apply = (): void => {
        cx.evaluated.set(args[0], total);
        cx.evaluated.set(args[1], element);
        assign(cx, emitValue(cx, call), total);
      };
      buildIf(cx, started, apply, () => assign(cx, element, total));
      return [cx.bool(true)];
    });
    return toValue(cx, total);
  });
};

/** The sum of `count` products, or for logicals whether any pair is true. */
function innerProduct(m: Scalars, count: Value, pair: (position: Value) => readonly Value[]): Value {
  const isLogical = m.result.is(fir.LogicalType);
  const at = ([position]: readonly Value[]): Value => {
    const [a, b] = pair(position).map((factor) => load(m.cx, factor));
    return isLogical ? m.and(m.truth(a), b) : m.mul(m.as(m.result, a), b);
  };
  const terms = { source: { extents: () => [count], at } };
  return m.as(m.result, reduce(m, terms, (lane) => combine(m, lane, 0, isLogical ? "or" : "add")).at([]));
}

const dotProduct: View = (m, args) => {
  const [a, b] = args.map((arg) => prepare(m.cx, arg));
  const left = (position: Value): Value => {
    const element = load(m.cx, a.at([position]));
    return element.type.is(ComplexType) ? m.conjugate(element) : element;
  };
  return { at: () => innerProduct(m, arrayExtents(a)[0], (position) => [left(position), b.at([position])]) };
};

const matmul: View = (m, args) => {
  const [a, b] = args.map((arg) => prepareShared(m.cx, arg));
  const [left, right] = [arrayExtents(a), arrayExtents(b)];
  const split = left.length - 1;
  return {
    extents: () => [...left.slice(0, split), ...right.slice(1)],
    at: (indices) =>
      innerProduct(m, right[0], (k) => [a.at([...indices.slice(0, split), k]), b.at([k, ...indices.slice(split)])]),
  };
};

export const reductionViews: Readonly<Record<string, View>> = {
  sum: combining(0, "add"),
  product: combining(1, "mul"),
  iall: combining(-1, "and"),
  iany: combining(0, "or"),
  iparity: combining(0, "xor"),
  all: combining(1, "and"),
  any: combining(0, "or"),
  parity: combining(0, "xor"),
  count: combining(0, "add", false),
  maxval: extremeValue("max"),
  minval: extremeValue("min"),
  maxloc: extremeLocation(">"),
  minloc: extremeLocation("<"),
  norm2,
  findloc,
  reduce: reduceByFunction,
  dot_product: dotProduct,
  matmul,
};
