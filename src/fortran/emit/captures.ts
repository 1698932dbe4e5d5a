/**
 * The host variables that internal procedures use. They are passed in a tuple, the host link, whose address is an
 * internal procedure's last argument. This file lays the tuple out and reads it, and `host-association.ts` fills it.
 */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i32, TupleType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import * as model from "../model/index.ts";
import { convert, isNonNull } from "./arithmetic.ts";
import type { Context, ModuleContext } from "./context.ts";
import { declare, declareAlias, declaredDimensions } from "./declarations.ts";
import * as entities from "./entity.ts";
import { unpackProcedure } from "./procedure-values.ts";
import { hasStaticSize, isEquivalenced, isGlobal } from "./storage-classes.ts";
import { descriptorOf, procedureArgumentType, type Types } from "./types.ts";

const captures = new WeakMap<model.Scope, readonly model.Variable[]>();

/**
 * The variables in a host's tuple. A global needs no passing, unless a device must be told which copy of it is meant.
 */
export function capturedIn(unit: ModuleContext, scope: model.Scope): readonly model.Variable[] {
  let captured = captures.get(scope);
  if (!captured) {
    const procedures = [...scope.symbols.values()].filter((symbol) => symbol.kind === "procedure");
    const routines = procedures.filter((each) => each.linkage === "internal" && unit.isRoutine(each));
    const onDevice = new Set(routines.flatMap((each) => [...model.hostVariablesOf(each)]));
    const all = [...scope.captured].flatMap((each) => (each.crayPointer ? [each, each.crayPointer] : each));
    const needsLink = (each: model.Variable): boolean =>
      !isGlobal(each) || (onDevice.has(each) && !each.storage?.block.declared);
    const passed = (each: model.Variable): boolean =>
      each.role !== "constant" && needsLink(each) && !(each.crayPointer && hasStaticSize(each));
    captured = [...new Set(all)].filter(passed);
    captures.set(scope, captured);
  }
  return captured;
}

/** Whether the current procedure finds a variable in the tuple. */
export function isLinked(cx: Context, variable: model.Variable): boolean {
  const host = variable.scope.unit;
  if (host === cx.scope || !isGlobal(variable)) return host !== cx.scope;
  return cx.hostLink !== undefined && host.captured.has(variable) && capturedIn(cx.unit, host).includes(variable);
}

function memberType(types: Types, variable: model.Variable): Type {
  const { type, form } = variable;
  if (variable.pointer || variable.allocatable) return fir.ref(types.stored(variable));
  if (type.category === "procedure") return procedureArgumentType(type);
  const data = types.data(variable);
  const fixed = hasStaticSize(variable) && !fir.hasDynamicSize(data) && form !== "assumed-shape";
  return fixed && !model.isPolymorphic(type) ? fir.ref(data) : descriptorOf(data, model.isPolymorphic(type));
}

/** The type of a host's link. It is undefined if the internal procedures need nothing passed. */
export function hostLinkType(unit: ModuleContext, host: model.Scope): Type | undefined {
  const members = capturedIn(unit, host).map((variable) => memberType(unit.types, variable));
  return members.length > 0 ? fir.ref(TupleType.get(members)) : undefined;
}

export function memberAddress(cx: Context, link: Value, position: number): Value {
  const type = known(fir.unwrap(link.type).as(TupleType), "the tuple of a host link")[position];
  const fields = { ref: link, coor: [cx.integer(position, i32)], baseType: link.type };
  return cx.builder.value(fir.CoordinateOp, fields, fir.isAddress(type) ? fir.llvmPtr(type) : fir.ref(type));
}

/** Declares one of the host's variables in an internal procedure. */
export function captureFromHost(cx: Context, variable: model.Variable): Value {
  const position = capturedIn(cx.unit, variable.scope.unit).indexOf(variable);
  if (position < 0 || !cx.hostLink) throw new Error(`'${variable.name}' has no storage here`);
  const member = fir.load(cx.builder, memberAddress(cx, cx.hostLink, position));
  if (variable.pointer || variable.allocatable) return declare(cx, variable, member, { extents: [] });
  if (variable.type.category === "procedure") return unpackProcedure(cx, member);
  if (!fir.isBox(member.type)) {
    const memref = isEquivalenced(variable) ? convert(cx, member, fir.ptr(fir.unwrap(member.type))) : member;
    return declare(cx, variable, memref, declaredDimensions(cx, variable));
  }
  const strided = variable.form === "assumed-shape" && !variable.contiguous;
  if (!variable.optional || !(strided || model.isPolymorphic(variable.type))) {
    return declareAlias(cx, variable, member, !strided);
  }
  const present = isNonNull(cx, entities.addressOf(cx, member));
  const box = cx.math.select(present, member, entities.absent(cx, member.type));
  return declare(cx, variable, box, { extents: [], lowers: entities.lowerBoundsOf(cx, member) });
}
