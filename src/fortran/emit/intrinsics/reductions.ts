/** The reductions. Those that HLFIR has an op for use it, and the rest are loops. */
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { f32, f64, i1 } from "../../../ir/types.ts";
import * as model from "../../model/index.ts";
import { widerType } from "../../semantics/operators.ts";
import { assign } from "../assignment.ts";
import { emitInvocation } from "../calls.ts";
import { optionalElements, prepare } from "../elemental.ts";
import { addressOf, load } from "../entity.ts";
import { isNonNull } from "../arithmetic.ts";
import { emitEntity, emitIndex, emitValue, mayBeAbsent } from "../expressions.ts";
import { applyRelation } from "../operators.ts";
import { buildIf, choose } from "../regions.ts";
import { buildElemental, makeTemporary, toValue } from "../temporaries.ts";
import { optionalOperand, valueOr, whenGiven } from "./arguments.ts";
import { applyOp, vectorOf } from "./results.ts";
import type { Procedure, Scalars } from "./scalars.ts";

/** Runs `step` on each element that the mask selects. `positions` has an index for each dimension that is reduced. */
type Fold = (initial: readonly Value[], step: Step) => readonly Value[];
type Step = (element: Value, carried: readonly Value[], positions: readonly Value[]) => readonly Value[];

/** Gives each element of a reduction's result by `lane`, which folds the elements that go into it. */
function reduce(
  m: Scalars,
  [array, dim, mask]: readonly (model.Expr | undefined)[],
  lane: (fold: Fold, length?: Value) => Value,
): Value {
  const { cx } = m;
  const source = prepare(cx, array!);
  const masks = mask && (mayBeAbsent(mask) ? optionalElements(cx, mask) : prepare(cx, mask));
  const extents = source.extents!();
  const length = source.length?.();
  const selected = (indices: readonly Value[]): Value => {
    const element = masks!.at(indices);
    if (!mayBeAbsent(mask!)) return m.truth(load(cx, element));
    return choose(
      cx,
      isNonNull(cx, addressOf(cx, element)),
      i1,
      () => m.truth(load(cx, element)),
      () => cx.bool(true),
    );
  };
  const over = (counts: readonly Value[], locate: (positions: readonly Value[]) => readonly Value[]): Value =>
    lane((initial, step) => {
      const ranges = counts.map((count): fir.Steps => [1, count]);
      return fir.buildNest(cx.builder, ranges, initial, (positions, carried) => {
        const indices = locate(positions);
        const next = (): readonly Value[] => cx.scoped(() => step(load(cx, source.at(indices)), carried, positions));
        if (!mask) return next();
        const op = cx.builder.create(
          fir.IfOp,
          { condition: cx.scoped(() => selected(indices)) },
          carried.map(({ type }) => type),
        );
        [next, () => carried].forEach((give, at) =>
          cx.builder.fill(op.regions[at], [], () => cx.builder.create(fir.ResultOp, { results: give() })),
        );
        return op.results;
      });
    }, length);
  if (!dim || extents.length === 1) return over(extents, (positions) => positions);
  const which = emitIndex(cx, dim);
  const kept = extents.slice(1).map((_, at) =>
    m.pick(
      which,
      extents.map((_, gone) => extents.toSpliced(gone, 1)[at]),
    ),
  );
  return buildElemental(cx, m.result, { extents: kept, length, ordered: source.ordered }, (rest) =>
    over([m.pick(which, extents)], ([position]) =>
      extents.map((_, at) =>
        m.pick(
          which,
          extents.map((_, gone) => rest.toSpliced(gone, 0, position)[at]),
        ),
      ),
    ),
  );
}

function bitwise(start: number, combine: "and" | "or" | "xor"): Procedure {
  return (m, args) =>
    reduce(m, args, (fold) => fold([m.as(m.result, start)], (element, [total]) => [m[combine](total, element)])[0]);
}

/** Single precision is summed in double. The others keep the sum of squares relative to the largest element so far. */
const norm2: Procedure = (m, args) =>
  reduce(m, args, (fold) => {
    if (m.result === f32) {
      const [sum] = fold([m.as(f64, 0)], (x, [total]) => [m.add(total, m.mul(m.as(f64, x), x))]);
      return m.math("sqrt", sum);
    }
    const [scale, sum] = fold([m.as(m.result, 0), m.as(m.result, 1)], (x, [largest, total]) => {
      const size = m.abs(x);
      const grows = m.compare(size, ">", largest);
      const [small, large] = [m.select(grows, largest, size), m.select(grows, size, largest)];
      const ratio = m.div(small, m.select(m.compare(large, "==", 0), 1, large));
      const square = m.mul(ratio, ratio);
      return [large, m.select(grows, m.add(m.mul(total, square), 1), m.add(total, square))];
    });
    return m.mul(scale, m.math("sqrt", sum));
  });

const findloc: Procedure = (m, [array, value, dim, mask, , back]) => {
  const { cx } = m;
  const wanted = emitValue(cx, value);
  const last = valueOr(cx, back, cx.bool(false));
  const common = model.isNumeric(array.type) && model.isNumeric(value.type) && widerType(array.type, value.type);
  const matches = (element: Value): Value => {
    if (common) return m.compare(m.as(cx.types.element(common), element), "==", wanted);
    if (array.type.category === "logical") return m.compare(m.truth(element), "==", m.truth(wanted));
    return applyRelation(cx, "==", element, wanted);
  };
  return reduce(m, [array, dim, mask], (fold) => {
    const found = fold(
      (dim ? [0] : array.shape).map(() => cx.index(0)),
      (element, best, positions) => {
        const takes = m.and(matches(element), m.or(last, m.compare(best[0], "==", 0)));
        return positions.map((position, at) => m.select(takes, position, best[at]));
      },
    );
    return dim ? found[0] : vectorOf(m, found);
  });
};

const reduceByFunction: Procedure = (m, [array, operation, dim, mask, identity]) => {
  const { cx } = m;
  const { signature } = operation.type as model.ProcedureType;
  const args = [0, 1].map((): model.Expr => ({ ...array, kind: "unknown", shape: model.SCALAR, operands: [] }));
  return reduce(m, [array, dim, mask], (fold, length) => {
    const total = makeTemporary(cx, m.result, { extents: [], length });
    whenGiven(cx, identity, (start) => assign(cx, load(cx, start), total));
    fold([cx.bool(false)], (element, [started]) => {
      const combine = (): void => {
        cx.evaluated.set(args[0], total);
        cx.evaluated.set(args[1], element);
        assign(cx, load(cx, emitInvocation(cx, { callee: operation as model.ProcedureRef, signature, args })), total);
      };
      buildIf(cx, started, combine, () => assign(cx, element, total));
      return [cx.bool(true)];
    });
    return toValue(cx, total);
  });
};

function operands(m: Scalars, [array, dim, mask]: readonly model.Expr[]): { array: Value; dim?: Value; mask?: Value } {
  const { cx } = m;
  return { array: emitEntity(cx, array), dim: dim && emitValue(cx, dim), mask: optionalOperand(cx, mask) };
}

type Reduction = typeof hlfir.SumOp | typeof hlfir.ProductOp | typeof hlfir.MaxvalOp | typeof hlfir.MinvalOp;

function ofValues(op: Reduction): Procedure {
  return (m, args, shape) => applyOp(m, op, operands(m, args), shape);
}

function ofMask(op: typeof hlfir.AllOp | typeof hlfir.AnyOp | typeof hlfir.CountOp): Procedure {
  return (m, args, shape) => {
    const { array: mask, dim } = operands(m, args.slice(0, 2));
    return applyOp(m, op, { mask, dim }, shape);
  };
}

function location(op: typeof hlfir.MaxlocOp | typeof hlfir.MinlocOp): Procedure {
  return (m, args, shape) => {
    const back = args[4] && m.as(fir.logical(4), valueOr(m.cx, args[4], m.cx.bool(false)));
    return applyOp(m, op, { ...operands(m, args), back }, shape);
  };
}

function product(op: typeof hlfir.DotProductOp | typeof hlfir.MatmulOp): Procedure {
  return (m, [a, b], shape) => applyOp(m, op, { lhs: emitEntity(m.cx, a), rhs: emitEntity(m.cx, b) }, shape);
}

export const reductions: Readonly<Record<string, Procedure>> = {
  sum: ofValues(hlfir.SumOp),
  product: ofValues(hlfir.ProductOp),
  maxval: ofValues(hlfir.MaxvalOp),
  minval: ofValues(hlfir.MinvalOp),
  all: ofMask(hlfir.AllOp),
  any: ofMask(hlfir.AnyOp),
  count: ofMask(hlfir.CountOp),
  maxloc: location(hlfir.MaxlocOp),
  minloc: location(hlfir.MinlocOp),
  dot_product: product(hlfir.DotProductOp),
  matmul: product(hlfir.MatmulOp),
  iall: bitwise(-1, "and"),
  iany: bitwise(0, "or"),
  iparity: bitwise(0, "xor"),
  parity: (m, args) => reduce(m, args, (fold) => fold([m.cx.bool(false)], (each, [odd]) => [m.xor(odd, each)])[0]),
  norm2,
  findloc,
  reduce: reduceByFunction,
};
