/** The operands of data clauses, in Flang's form: a variable's address or descriptor, and bounds counted from zero. */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as hlfir from "../../../dialects/hlfir/index.ts";
import { MAY_BE_ABSENT } from "../../../hosts/fir/storage.ts";
import { unit } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { makesCopies, type ClauseName } from "../../../openacc/clauses.ts";
import type { DataReference } from "../../../openacc/emit/index.ts";
import { spanText } from "../../../source/text.ts";
import * as model from "../../model/index.ts";
import { add, convert, multiply, subtract } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import { redeclare } from "../declarations.ts";
import { withLowerBounds } from "../designators.ts";
import * as entities from "../entity.ts";
import { emitIndex, emitReference } from "../expressions.ts";
import { vectorSubscripted } from "../properties.ts";
import { choose } from "../regions.ts";
import { storeStartingValue } from "../starting-values.ts";
import { toVariable } from "../temporaries.ts";
import { declareMember, storageAddress } from "../variables.ts";
import { guardOf, mayFault, mayFaultToFind, zeroUnless } from "./guards.ts";
import { plainReference } from "./references.ts";

/**
 * Converts an entity for a data op, which takes an address or a descriptor. A string of unknown length needs a
 * descriptor.
 */
function asOperand(cx: Context, entity: Value, optional: boolean): Value {
  if (!entity.type.is(fir.BoxCharType)) return entity;
  const box = (): Value => entities.boxOf(cx, entity);
  const type = fir.box(fir.dataType(entity.type));
  return optional ? absentUnless(cx, entities.isPresent(cx, entity), () => convert(cx, box(), type)) : box();
}

function absentUnless(cx: Context, guard: Value, emit: () => Value): Value {
  const entity = fir.choose(
    cx.builder,
    guard,
    () => cx.scoped(emit),
    (type) => entities.absent(cx, type),
  );
  entity.definingOp?.setAttribute(MAY_BE_ABSENT, unit);
  return entity;
}

/** Returns what reads a bound or a stride from an array. If `present` is given and false, it reads zero. */
function boundsReader(cx: Context, entity: Value, present: Value | undefined): (get: (array: Value) => Value) => Value {
  if (present)
    return (get) =>
      choose(
        cx,
        present,
        index,
        () => get(entities.dereference(cx, entity)),
        () => cx.index(0),
      );
  const loaded = entities.dereference(cx, entity);
  return (get) => get(loaded);
}

/** Emits the `acc.bounds` of a section. Where `guard` is false, the section is empty. */
function emitBounds(cx: Context, entity: Value, expr: model.ElementRef, optional: boolean, guard?: Value): Value[] {
  const mutable = fir.isBoxAddress(entity.type);
  const present = optional && (mutable || fir.isBox(entity.type)) ? entities.isPresent(cx, entity) : undefined;
  const read = boundsReader(cx, entity, present);
  const strideInBytes = mutable || fir.isBox(entity.type);
  const assumedSize = model.wholeEntity(expr.base)?.form === "assumed-size";
  const one = cx.index(1);
  let elements = one;
  return expr.subscripts.map((subscript, dim) => {
    const isRange = subscript.kind === "triplet";

    const startIdx =
      mutable || (present && !entity.definingOp?.is(hlfir.DeclareOp))
        ? read((array) => entities.lowerBoundOf(cx, array, dim))
        : entities.lowerBoundOf(cx, entity, dim);
    const whole = read((array) => entities.extentOf(cx, array, dim));
    const stride = strideInBytes ? read((array) => entities.dimension(cx, array, dim).stride) : elements;
    if (!strideInBytes) elements = multiply(cx, elements, whole);
    const offset = (bound: model.Expr): Value =>
      zeroUnless(cx, guard, index, () => subtract(cx, emitIndex(cx, bound), startIdx));
    const last = (value: Value): Value => (guard ? cx.math.select(guard, value, cx.index(-1)) : value);
    if (!isRange) {
      const only = offset(subscript);
      return cx.builder.value(acc.BoundsOp, {
        lowerbound: only,
        upperbound: last(only),
        extent: one,
        stride,
        startIdx,
        strideInBytes,
      });
    }
    const lowerbound = subscript.lower ? offset(subscript.lower) : cx.index(0);
    const upperbound = last(subscript.upper ? offset(subscript.upper) : subtract(cx, whole, one));
    const unbounded = assumedSize && dim === expr.subscripts.length - 1;
    const extent = unbounded ? add(cx, subtract(cx, upperbound, lowerbound), one) : whole;
    return cx.builder.value(acc.BoundsOp, { lowerbound, upperbound, extent, stride, startIdx, strideInBytes });
  });
}

/**
 * Makes a name mean other memory, until the bindings are undone. Working programs list the variable of an outer loop as
 * `private` on an inner one and go on reading it, so such a copy starts with the variable's value.
 */
function rebindVariable(
  cx: Context,
  variable: model.Variable,
  original: Value,
  replacement: Value,
  isNew: boolean,
): void {
  const copy = redeclare(cx, original, replacement);
  const { pointer, allocatable, optional, type } = variable;
  if (isNew && !pointer && !allocatable && !optional && type.category !== "derived")
    storeStartingValue(cx, variable, copy);
  const counter = cx.counters.get(variable);
  cx.bindings.set(variable, copy);
  if (counter && copy.type.is(fir.ReferenceType) && !variable.pointer) entities.storeTo(cx, counter, copy);
}

function commonReference(cx: Context, block: model.StorageBlock): DataReference {
  return {
    ...plainReference(storageAddress(cx, block), block.name),
    symbol: block,
    rebind(replacement) {
      for (const member of block.members)
        cx.bindings.set(member, declareMember(cx, member, member.storage.offset, replacement));
    },
  };
}

function hasStride(subscript: model.Subscript): boolean {
  return subscript.kind === "triplet" && !!subscript.stride && model.integerValue(subscript.stride) !== 1;
}

/**
 * Whether a clause needs bounds that locate a section in its array, because it binds the array's name to some memory.
 */
function needsBounds(clause: ClauseName | undefined): boolean {
  return !clause || makesCopies(clause) || clause === "use_device" || clause === "deviceptr" || clause === "link";
}

/** Emits a part of a variable, which is absent where the guard is false. */
function emitGuarded(cx: Context, part: model.Expr, guard: Value): Value {
  return absentUnless(cx, guard, () => {
    const entity = toVariable(cx, emitReference(cx, part));
    return entity.type.is(fir.BoxCharType) ? entities.boxOf(cx, entity) : withLowerBounds(cx, part, entity);
  });
}

/** Emits an operand of a data clause. `condition` is the value of the directive's `if` clause. */
export function emitDataReferences(
  cx: Context,
  expr: model.Expr,
  clause?: ClauseName,
  condition?: Value,
): DataReference[] {
  if (expr.kind === "common") return [commonReference(cx, expr.block)];
  const root = model.rootVariable(expr);
  if (!root || root.role === "constant") return [];
  if (vectorSubscripted(expr)) cx.unsupported("a vector subscript in a clause", expr.span);
  const strided = expr.kind === "element" && expr.subscripts.some(hasStride);
  if (strided && needsBounds(clause)) cx.unsupported(`a section with a stride in '${clause}'`, expr.span);
  const section =
    expr.kind === "element" && !strided && (expr.base.kind !== "component" || expr.base.base.shape.length === 0);
  const base = section ? expr.base : expr;
  const symbol = base.kind === "variable" ? base.symbol : undefined;
  const baseFaults = !symbol && mayFaultToFind(base);
  const boundsFault = section && model.operandsOf(expr).slice(1).some(mayFault);
  const guard = baseFaults || boundsFault ? guardOf(cx, [expr], condition) : undefined;
  const baseGuard = baseFaults ? guard : undefined;
  const entity = baseGuard ? emitGuarded(cx, base, baseGuard) : toVariable(cx, emitReference(cx, base));
  const optional = symbol?.optional ?? baseGuard !== undefined;
  const name = spanText(expr.span).replace(/\s+/g, "").toLowerCase();
  const reference: DataReference = {
    ...plainReference(asOperand(cx, entity, optional), symbol && !section ? symbol.name : name),
    bounds: section ? emitBounds(cx, entity, expr, optional, boundsFault ? guard : undefined) : [],
    symbol,
    definition: entity.definingOp,
    rebind(replacement) {
      if (symbol) rebindVariable(cx, symbol, entity, replacement, clause === "private" && !section);
      else cx.members.push({ designator: base, entity: replacement, guard: condition && baseGuard });
    },
  };
  return [reference];
}
