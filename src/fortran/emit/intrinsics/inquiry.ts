/** The functions that ask about bounds, sizes, status and types, where the semantics could not fold them. */
import * as fir from "../../../dialects/fir/index.ts";
import { rankedShape } from "../../../hosts/fir/types.ts";
import type { Value } from "../../../ir/operation.ts";
import { i1, i32, i64, index, TupleType } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import * as model from "../../model/index.ts";
import { all, isNonNull, lastIndex } from "../arithmetic.ts";
import { isDense } from "../copy-in.ts";
import * as entities from "../entity.ts";
import { emitAddress, emitBox, emitEntity, emitIndex, emitReference, emitVariable } from "../expressions.ts";
import { emitProcedure } from "../procedure-values.ts";
import { isContiguous, mayBeAbsent } from "../properties.ts";
import { choose } from "../regions.ts";
import { callRuntime } from "../runtime/index.ts";
import { toVariable } from "../temporaries.ts";
import { lookUp } from "../variables.ts";
import { ifGiven } from "./arguments.ts";
import { vectorOf } from "./results.ts";
import type { Procedure, Scalars, View } from "./scalars.ts";

interface Dimension {
  readonly lower: () => Value;
  readonly extent: Value;
}

type Measure = (m: Scalars, dimension: Dimension) => Value;

/** Only a whole array has lower bounds of its own. */
function hasOwnBounds(array: model.Expr): boolean {
  if (array.kind === "component") return array.base.shape.length === 0;
  return array.kind === "variable" || array.kind === "array-constant" || !!model.wholeEntity(array)?.pointer;
}

/** Applies a measure to the dimension at a one-based position. */
function measureAt(m: Scalars, array: model.Expr, entity: Value, position: Value, measure: Measure): Value {
  const { cx } = m;
  const own = hasOwnBounds(array);
  if (array.shape === model.ANY_RANK) {
    const { lower, extent } = fir.boxDimension(cx.builder, entity, m.sub(position, 1));
    return measure(m, { lower: () => (own ? lower : cx.index(1)), extent });
  }
  const of = (dim: number): Value => {
    const lower = (): Value => (own ? entities.lowerBoundOf(cx, entity, dim) : cx.index(1));
    return measure(m, { lower, extent: entities.extentOf(cx, entity, dim) });
  };
  const known = position.constant;
  return known === undefined
    ? m.pick(
        position,
        array.shape.map((_, dim) => of(dim)),
      )
    : of(Number(known) - 1);
}

const extent: Measure = (_, dimension) => dimension.extent;

const lowerBound: Measure = (m, dimension) => {
  const lower = dimension.lower();
  return lower.constant === 1n ? lower : m.select(m.compare(dimension.extent, "==", 0), 1, lower);
};

const upperBound: Measure = (m, dimension) => lastIndex(m.cx, lowerBound(m, dimension), dimension.extent);

function rankOf(m: Scalars, box: Value): Value {
  return m.builder.value(fir.BoxRankOp, { box }, index);
}

function perDimension(measure: Measure): View {
  return (m, [array, dim], shape) => {
    const { cx } = m;
    const entity = emitEntity(cx, array);
    const at = (position: Value): Value => m.as(m.result, measureAt(m, array, entity, position, measure));
    if (shape.length === 0) return { at: () => at(emitIndex(cx, dim)) };
    if (array.shape !== model.ANY_RANK)
      return vectorOf(
        m,
        array.shape.map((_, each) => at(cx.index(each + 1))),
      );
    return { extents: () => [rankOf(m, entity)], at: ([position]) => at(position) };
  };
}

export const boundsViews: Readonly<Record<string, View>> = {
  lbound: perDimension(lowerBound),
  ubound: perDimension(upperBound),
  shape: perDimension(extent),
};

function elementCount(m: Scalars, array: model.Expr, entity: Value): Value {
  if (array.shape !== model.ANY_RANK) return entities.sizeOf(m.cx, entity);
  return fir.buildLoop(m.builder, [1, rankOf(m, entity)], [m.cx.index(1)], (position, [count]) => [
    m.mul(count, measureAt(m, array, entity, position, extent)),
  ])[0];
}

const size: Procedure = (m, [array, dim]) => {
  const { cx } = m;
  const entity = emitEntity(cx, array);
  const along = (position: Value): Value => measureAt(m, array, entity, m.as(index, position), extent);
  if (dim && !mayBeAbsent(dim)) return along(emitIndex(cx, dim));
  return ifGiven(cx, dim, elementCount(m, array, entity), (given) => along(entities.load(cx, given)));
};

function elementSize(m: Scalars, val: Value): Value {
  return m.builder.value(fir.BoxEleSizeOp, { val }, index);
}

const sizeof: Procedure = (m, [x]) => {
  const box = emitBox(m.cx, x);
  return m.mul(elementSize(m, box), elementCount(m, x, box));
};

/** Emits a descriptor that has an object's dynamic type, even if it is a pointer or an allocatable without data. */
function typedBox(m: Scalars, expr: model.Expr): Value {
  const reference = emitReference(m.cx, expr);
  if (fir.isBoxAddress(reference.type)) return fir.load(m.builder, reference);
  return entities.boxOf(m.cx, toVariable(m.cx, reference));
}

/** The address of a variable, or of a procedure, as an integer. */
export function location(m: Scalars, x: model.Expr): Value {
  if (x.type.category !== "procedure") return m.as(i64, emitAddress(m.cx, x));
  const procedure = emitProcedure(m.cx, x);
  const val = procedure.type.is(TupleType)
    ? m.builder.value(fir.ExtractValueOp, { adt: procedure, coor: fir.partPath(0) }, procedure.type.params[0])
    : procedure;
  return m.as(i64, m.builder.value(fir.BoxAddrOp, { val }));
}

/** Tests whether two descriptors cover the same elements in the same order, and at least one. */
function sameTarget(m: Scalars, pointer: Value, target: Value): Value {
  const { cx, builder } = m;
  const [here, there] = [pointer, target].map((box) => fir.addressBits(builder, box));
  const [size, otherSize] = [pointer, target].map((box) => elementSize(m, box));
  const conditions = [m.compare(here, "/=", 0), m.compare(here, "==", there), m.compare(size, "/=", 0)];
  if (fir.hasDynamicLength(pointer.type)) conditions.push(m.compare(size, "==", otherSize));
  rankedShape(pointer.type).forEach((_, dim) => {
    const [a, b] = [pointer, target].map((box) => fir.boxDimension(builder, box, dim));
    const sameSteps = m.or(m.compare(a.extent, "==", 1), m.compare(a.byteStride, "==", b.byteStride));
    conditions.push(m.compare(a.extent, ">", 0), m.compare(a.extent, "==", b.extent), sameSteps);
  });
  return all(cx, conditions);
}

const associated: Procedure = (m, [pointer, target]) => {
  const { cx } = m;
  if (pointer.type.category === "procedure") {
    const address = location(m, pointer);
    const same = target ? [m.compare(address, "==", location(m, target))] : [];
    return all(cx, [m.compare(address, "/=", 0), ...same]);
  }
  const box = typedBox(m, pointer);
  const hasTarget = isNonNull(cx, entities.addressOf(cx, box));
  if (!target) return hasTarget;
  const compare = (other: Value): Value =>
    pointer.shape === model.ANY_RANK
      ? callRuntime(cx, "PointerIsAssociatedWith", [box, other])
      : sameTarget(m, box, other);
  if (target.kind !== "variable" || !target.symbol.optional) return compare(typedBox(m, target));
  const present = entities.isPresent(cx, emitReference(cx, target));
  return choose(
    cx,
    present,
    i1,
    () => compare(typedBox(m, target)),
    () => hasTarget,
  );
};

const contiguous: Procedure = (m, [array]) => {
  const { cx } = m;
  if (isContiguous(array)) return cx.bool(true);
  const box = emitBox(cx, array);
  return array.shape === model.ANY_RANK ? callRuntime(cx, "IsContiguous", [box]) : isDense(cx, box);
};

/** The address and kind of an integer, as the runtime's `selected_*_kind` take it. */
function integerArgument(m: Scalars, expr: model.Expr | undefined): (Value | number | undefined)[] {
  if (!expr) return [undefined, 0];
  const { cx } = m;
  const address = ifGiven(cx, expr, fir.zero(cx.builder, fir.ref(i32)), (given) =>
    entities.addressOf(cx, toVariable(cx, given)),
  );
  return [address, model.kindOfType(expr.type)];
}

function selection(entry: "SelectedIntKind" | "SelectedLogicalKind" | "SelectedRealKind"): Procedure {
  return (m, args) =>
    callRuntime(
      m.cx,
      entry,
      args.flatMap((arg) => integerArgument(m, arg)),
    );
}

export const inquiryFunctions: Readonly<Record<string, Procedure>> = {
  size,
  rank: (m, [a]) => rankOf(m, typedBox(m, a)),
  len: (m, [string]) => entities.lengthOf(m.cx, emitEntity(m.cx, string)),
  storage_size: (m, [a]) => m.mul(elementSize(m, typedBox(m, a)), 8),
  sizeof,
  c_sizeof: sizeof,
  loc: (m, [x]) => location(m, x),
  allocated: (m, [a]) => entities.isAllocated(m.cx, emitReference(m.cx, a)),
  associated,
  present: (m, [a]) =>
    entities.isPresent(m.cx, lookUp(m.cx, known(model.rootVariable(a), "the argument of 'present'"))),
  is_contiguous: contiguous,
  same_type_as: (m, args) =>
    callRuntime(
      m.cx,
      "SameTypeAs",
      args.map((arg) => typedBox(m, arg)),
    ),
  extends_type_of: (m, args) =>
    callRuntime(
      m.cx,
      "ExtendsTypeOf",
      args.map((arg) => typedBox(m, arg)),
    ),
  selected_int_kind: selection("SelectedIntKind"),
  selected_logical_kind: selection("SelectedLogicalKind"),
  selected_real_kind: selection("SelectedRealKind"),
  ieee_selected_real_kind: selection("SelectedRealKind"),
  selected_char_kind(m, [name]) {
    const text = emitVariable(m.cx, name);
    return callRuntime(m.cx, "SelectedCharKind", [entities.addressOf(m.cx, text), entities.lengthOf(m.cx, text)]);
  },
};
