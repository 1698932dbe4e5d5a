/**
 * Converts actual arguments to the form in which their dummy arguments are passed. Any copies last until the scope
 * ends.
 */
import * as arith from "../../dialects/arith.ts";
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { mirrorAfterCall } from "./acc/allocation-status.ts";
import { releaseAllocatable } from "./allocation.ts";
import { convert } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { copyIn } from "./copy-in.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitReference, emitValue, presenceOf } from "./expressions.ts";
import { describeForGfortran, keepsAssociation } from "./gfortran.ts";
import { makeInitialized } from "./lifetime.ts";
import { pointerValue } from "./pointers.ts";
import { emitProcedure, packProcedure } from "./procedure-values.ts";
import { isContiguous, mayBeAbsent } from "./properties.ts";
import { buildIf, choose } from "./regions.ts";
import { dummyType, passingOf } from "./signatures.ts";
import { assign } from "./stores.ts";
import { toValue, toVariable } from "./temporaries.ts";
import { descriptorOf, procedureArgumentType, stringFunction } from "./types.ts";

function passProcedure(cx: Context, actual: model.Expr, type: Type): Value {
  const procedure = emitProcedure(cx, actual);
  return type === stringFunction ? packProcedure(cx, actual.type, procedure) : procedure;
}

/** Passes an argument by value, for `value` and `%val`. */
export function passValue(cx: Context, actual: model.Expr, type?: Type): Value {
  if (actual.type.category !== "derived" && actual.type.category !== "character") {
    const value = emitValue(cx, actual);
    return type ? convert(cx, value, type) : value;
  }
  const address = entities.addressOf(cx, toVariable(cx, emitEntity(cx, actual)));
  if (model.isCAddress(actual.type)) {
    const bits = fir.load(cx.builder, fir.memberAddress(cx.builder, address, 0));
    return convert(cx, bits, fir.ref(bits.type));
  }
  return fir.load(cx.builder, type ? convert(cx, address, fir.ref(type)) : address);
}

/** Whether a dummy argument must be contiguous. With `!dir$ ignore_tkr(c)`, a strided array is passed as it is. */
function needsContiguous({ contiguous, ignores }: model.Variable): boolean {
  return contiguous && !ignores?.includes("c");
}

function passMutable(cx: Context, actual: model.Expr, dummy: model.Variable, type: Type, bindC: boolean): Value {
  const whole = model.wholeEntity(actual);
  const stored = fir.unwrap(type);
  const sameKind = whole?.pointer === dummy.pointer && whole.allocatable === dummy.allocatable;
  // A pointer whose descriptor is of another form can only be for `intent(in)`.
  const fits = sameKind && (actual.type.category === dummy.type.category || dummy.intent !== "in");
  if (fits || (dummy.ignores?.includes("p") && (whole?.pointer || whole?.allocatable))) {
    const variable = emitReference(cx, actual);
    if (dummy.allocatable && dummy.intent !== "in") mirrorAfterCall(cx, actual, variable);
    if (bindC && dummy.allocatable && dummy.intent === "out") releaseAllocatable(cx, variable, actual.type);
    return convert(cx, variable, type);
  }
  const ranked = dummy.form === "assumed-rank" ? withRank(stored, actual.shape.length) : stored;
  const temporary = cx.alloca(ranked);
  fir.store(cx.builder, pointerValue(cx, ranked, actual), temporary);
  return convert(cx, temporary, type);
}

/** Returns the type of a descriptor, with another rank. */
export function withRank(type: Type, rank: number): Type {
  const inner = fir.unwrap(type);

  let data: Type = fir.array(fir.dynamicShape(rank), fir.elementType(type));
  if (inner.is(fir.PointerType)) data = fir.ptr(data);
  else if (inner.is(fir.HeapType)) data = fir.heap(data);
  return descriptorOf(data, type.is(fir.ClassType));
}

/** Returns what `build` emits if the argument is present, and otherwise an absent value. */
function ifPresent(cx: Context, present: Value | undefined, type: Type, build: () => Value): Value {
  if (!present) return convert(cx, build(), type);
  const given = (): Value => convert(cx, build(), type);
  return choose(cx, present, type, given, () => entities.absent(cx, type));
}

/** Copies an argument for a `value` dummy argument, which the callee may change. */
function copyFor(cx: Context, actual: model.Expr, entity: Value, present: Value | undefined): Value {
  if (!present) return toVariable(cx, toValue(cx, entity));
  if (entities.isPolymorphicEntity(entity)) cx.unsupported("an optional polymorphic 'value' argument", actual.span);
  const guarded = (read: () => Value): Value => choose(cx, present, cx.index(0).type, read, () => cx.index(0));
  const extents = actual.shape.map((_, dim) => guarded(() => entities.extentOf(cx, entity, dim)));
  const length = entities.isString(entity) ? guarded(() => entities.lengthOf(cx, entity)) : undefined;
  const copy = makeInitialized(cx, actual.type, { extents, length });
  buildIf(cx, present, () => assign(cx, entity, copy, true));
  return copy;
}

/** Describes a polymorphic array as one of its declared type. */
function withDeclaredType(cx: Context, variable: Value, present: Value | undefined): Value {
  if (!entities.isPolymorphicEntity(variable) || entities.rankOf(variable) <= 0) return variable;
  if (!entities.elementTypeOf(variable).is(fir.RecordType)) return variable;
  const type = fir.box(fir.dataType(variable.type));
  return ifPresent(cx, present, type, () => cx.builder.value(fir.ReboxOp, { box: variable }, type));
}

function descriptorFor(cx: Context, variable: Value, dummy: model.Variable, type: Type, bindC: boolean): Value {
  const rank = entities.rankOf(variable);
  const unlimited = dummy.type.category === "any";
  // The descriptor of a `class(*)` or `type(*)` object has a place for a derived type, whatever the object is.
  const element = unlimited ? fir.elementType(type) : entities.elementTypeOf(variable);
  const own = descriptorOf(fir.array(fir.shapeOf(variable.type), element), type.is(fir.ClassType));
  if (rank < 0) {
    if (!bindC) return variable;
    return cx.builder.value(fir.ReboxAssumedRankOp, { box: variable, lbs_modifier: "zeroes" }, own);
  }
  const hasAttribute = fir.isBox(variable.type) && fir.isAddress(fir.unwrap(variable.type));
  if (!bindC && !unlimited && !(hasAttribute && dummy.form === "assumed-rank")) return entities.boxOf(cx, variable);
  const zeros = new Array<Value>(bindC ? rank : 0).fill(cx.index(0));
  const box = entities.boxOf(cx, variable);
  return cx.builder.value(fir.ReboxOp, { box, shape: entities.makeShift(cx, zeros) }, own);
}

/** Describes the elements from a variable's first as an array of another rank. The callee supplies the extents. */
function asSequence(cx: Context, variable: Value, rank: number): Value {
  const polymorphic = entities.isPolymorphicEntity(variable);
  const data = fir.array(fir.dynamicShape(rank), entities.elementTypeOf(variable));
  const fields = {
    memref: convert(cx, entities.addressOf(cx, variable), fir.ref(data)),
    shape: entities.makeShape(cx, new Array<Value>(rank).fill(cx.index(1))),
    typeparams: fir.hasDynamicLength(data) ? [entities.lengthOf(cx, variable)] : [],
    sourceBox: polymorphic ? variable : undefined,
  };
  return cx.builder.value(fir.EmboxOp, fields, descriptorOf(data, polymorphic));
}

/**
 * Returns a variable for an argument, and copies a constant. Constants are in read-only memory, and a callee may write
 * to its argument, if only by a `copy` clause.
 */
function writable(cx: Context, actual: model.Expr, entity: Value): Value {
  let root = actual;
  while ("base" in root) root = root.base;
  const constant = root.kind === "constant" || root.kind === "array-constant";
  // An element may stand for the rest of its array.
  const whole = root === actual || actual.kind !== "element" || actual.shape.length > 0;
  return toVariable(cx, constant && whole ? toValue(cx, entity) : entity);
}

/** Passes an argument to a procedure whose interface is implicit. */
export function passImplicitly(cx: Context, actual: model.Expr): Value {
  if (actual.type.category === "procedure") return passProcedure(cx, actual, procedureArgumentType(actual.type));
  let variable = withDeclaredType(cx, writable(cx, actual, emitEntity(cx, actual)), undefined);
  if (needsPacking(actual, variable)) variable = copyIn(cx, variable, { copyBack: mayChange(actual) });
  if (entities.isString(variable)) return entities.boxCharOf(cx, variable);
  const address = entities.addressOf(cx, variable);
  return convert(cx, address, fir.ref(fir.unwrap(address.type)));
}

function needsPacking(actual: model.Expr, variable: Value): boolean {
  if (!fir.isBox(variable.type) || entities.rankOf(variable) === 0) return false;
  return !isContiguous(actual) || (model.isPolymorphic(actual.type) && !entities.isPolymorphicEntity(variable));
}

function mayChange(actual: model.Expr): boolean {
  return model.rootVariable(actual)?.intent === "in" ? model.isThroughPointer(actual) : model.isVariable(actual);
}

export function passArgument(
  cx: Context,
  actual: model.Expr | undefined,
  dummy: model.Variable,
  bindC: boolean,
): Value {
  const type = dummyType(cx.types, dummy, bindC);
  const passing = passingOf(dummy, bindC);
  if (!actual || (actual.kind === "null" && passing !== "mutable")) {
    if (type !== stringFunction) return entities.absent(cx, type);
    return packProcedure(
      cx,
      { category: "procedure" },
      entities.absent(cx, procedureArgumentType({ category: "procedure" })),
    );
  }
  if (passing === "procedure") return passProcedure(cx, actual, type);
  if (passing === "value") return passValue(cx, actual, type);
  if (passing === "mutable") return passMutable(cx, actual, dummy, type, bindC);

  const entity = emitEntity(cx, actual);
  const optional = dummy.optional && mayBeAbsent(actual) && entities.isVariable(entity);
  // An absent argument that is passed on as it came stays absent.
  if (
    optional &&
    entity.type === type &&
    !dummy.value &&
    !dummy.gfortran &&
    !bindC &&
    (!needsContiguous(dummy) || isContiguous(actual))
  ) {
    if (!fir.isBox(type) || actual.kind === "variable") return entity;
  }
  const present = optional ? presenceOf(cx, actual, entity) : undefined;
  const shared = (): Value => (dummy.intent === "in" ? toVariable(cx, entity) : writable(cx, actual, entity));
  let variable = dummy.value ? copyFor(cx, actual, entity, present) : shared();
  if (dummy.type.category === "derived" && !dummy.type.polymorphic) variable = withDeclaredType(cx, variable, present);
  const takesGaps = !dummy.gfortran || keepsAssociation(actual, dummy);
  const dense = needsContiguous(dummy) || !takesGaps || dummy.form === "explicit" || dummy.form === "assumed-size";
  if (dense && needsPacking(dummy.value ? { ...actual, kind: "null" } : actual, variable)) {
    variable = copyIn(cx, variable, { copyBack: dummy.intent !== "in" && mayChange(actual), present });
  }
  const packed = variable;
  if (passing === "descriptor") {
    const sequence = dummy.form === "explicit" || dummy.form === "assumed-size";
    const reshaped = sequence && entities.rankOf(packed) !== dummy.shape.length;
    const view = (): Value => (reshaped ? asSequence(cx, packed, dummy.shape.length) : packed);
    return ifPresent(cx, present, type, () => descriptorFor(cx, view(), dummy, type, bindC));
  }
  if (passing === "gfortran") return ifPresent(cx, present, type, () => describeForGfortran(cx, actual, packed, type));
  if (passing === "string") return ifPresent(cx, present, type, () => asString(cx, packed, type));
  if (present && !fir.isBox(packed.type)) {
    const true_value = convert(cx, entities.addressOf(cx, packed), type);
    return cx.builder.value(arith.SelectOp, { condition: present, true_value, false_value: entities.absent(cx, type) });
  }
  return ifPresent(cx, present, type, () => entities.addressOf(cx, packed));
}

/** Passes an argument for a character dummy argument. Old programs pass other data for one, which gets the length 0. */
function asString(cx: Context, variable: Value, type: Type): Value {
  if (entities.isString(variable)) return entities.boxCharOf(cx, variable);
  const memref = convert(cx, entities.addressOf(cx, variable), fir.ref(fir.dataType(type)));
  return cx.builder.value(fir.EmboxCharOp, { memref, len: cx.index(0) });
}
