/** An internal procedure reaches its host's variables through a tuple, whose address is its last argument. */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { i32, TupleType } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { convert, isNonNull } from "./arithmetic.ts";
import type { Context, ModuleContext } from "./context.ts";
import { declare, declareAlias, declaredDimensions } from "./declarations.ts";
import * as entities from "./entity.ts";
import { isGlobal } from "./globals.ts";
import { packProcedure, unpackProcedure } from "./procedure-values.ts";
import { choose } from "./regions.ts";
import { procedureArgumentType, stringFunction } from "./signatures.ts";
import { descriptorOf, type Types } from "./types.ts";
import { isEquivalenced, isStatic, lookUp } from "./variables.ts";

const captures = new WeakMap<model.Scope, readonly model.Variable[]>();

/** A saved variable needs no passing, unless a device must be told which copy of it is meant. */
function capturedIn(unit: ModuleContext, scope: model.Scope): readonly model.Variable[] {
  let captured = captures.get(scope);
  if (!captured) {
    const procedures = [...scope.symbols.values()].filter((symbol) => symbol.kind === "procedure");
    const routines = procedures.filter((each) => each.linkage === "internal" && unit.isRoutine(each));
    const onDevice = new Set(routines.flatMap((each) => [...model.hostVariablesOf(each)]));
    const all = [...scope.captured].flatMap((each) => (each.crayPointer ? [each, each.crayPointer] : each));
    const needsLink = (each: model.Variable): boolean =>
      !isGlobal(each) || (onDevice.has(each) && !each.storage?.block.declared);
    const passed = (each: model.Variable): boolean =>
      each.role !== "constant" && needsLink(each) && !(each.crayPointer && isStatic(each));
    captures.set(scope, (captured = [...new Set(all)].filter(passed)));
  }
  return captured;
}

/** Whether the procedure at hand finds a variable in the tuple. */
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
  const fixed = isStatic(variable) && !fir.hasDynamicSize(data) && form !== "assumed-shape";
  return fixed && !model.isPolymorphic(type) ? fir.ref(data) : descriptorOf(data, model.isPolymorphic(type));
}

/** Undefined if the internal procedures of that host need nothing passed. */
export function hostLinkType(unit: ModuleContext, host: model.Scope): Type | undefined {
  const members = capturedIn(unit, host).map((variable) => memberType(unit.types, variable));
  return members.length > 0 ? fir.ref(TupleType.get(members)) : undefined;
}

/**
 * What a call to a procedure, or a pointer to it, must carry. Device code makes a tuple of its own, so that the procedure
 * uses the copies that the clauses around the call have given the variables.
 */
export function hostLinkFor(cx: Context, procedure: model.Procedure): Value | undefined {
  if (procedure.linkage !== "internal") return undefined;
  if (!cx.device || !cx.hostLink) return cx.hostLink;
  const used = model.hostVariablesOf(procedure);
  const hasCopies = cx.computeFrame !== undefined || [...used].some((variable) => cx.bindings.get(variable));
  return hasCopies ? createHostLink(cx, procedure.scope, procedure) : cx.hostLink;
}

function memberAddress(cx: Context, link: Value, position: number): Value {
  const type = fir.unwrap(link.type).as(TupleType)![position];
  const fields = { ref: link, coor: [cx.integer(position, i32)], baseType: link.type };
  return cx.builder.value(fir.CoordinateOp, fields, fir.isAddress(type) ? fir.llvmPtr(type) : fir.ref(type));
}

function describe(cx: Context, variable: model.Variable, type: Type): Value {
  const entity = lookUp(cx, variable);
  if (type === stringFunction) return packProcedure(cx, variable.type as model.ProcedureType, entity);
  if (!fir.isBox(type)) return convert(cx, fir.isAddress(type) ? entities.addressOf(cx, entity) : entity, type);
  const box = (): Value => convert(cx, entities.boxOf(cx, entity), type);
  if (!variable.optional) return box();
  if (variable.form === "assumed-rank") cx.unsupported("an optional assumed-rank argument in an internal procedure");
  return choose(cx, entities.isPresent(cx, entity), type, box, () => entities.nullBox(cx, type));
}

/** Passing a copy shows that the descriptor stays as it is, so a `kernels` construct can be split around the call. */
function copyOfDescriptor(cx: Context, address: Value): Value {
  const copy = cx.alloca(fir.unwrap(address.type));
  fir.store(cx.builder, fir.load(cx.builder, address), copy);
  return copy;
}

/** Fills the tuple, or the part of it that a callee uses. The host's variables must all exist. */
export function createHostLink(cx: Context, host: model.Scope, callee?: model.Procedure): Value | undefined {
  const type = hostLinkType(cx.unit, host);
  if (!type) return undefined;
  const link = cx.alloca(fir.unwrap(type));
  const used = callee && model.hostVariablesOf(callee);
  const unchanged = callee && model.hostVariablesOnlySelectedFrom(callee);
  capturedIn(cx.unit, host).forEach((variable, at) => {
    if (used && !used.has(variable)) return;
    const slot = memberAddress(cx, link, at);
    const member = describe(cx, variable, fir.unwrap(slot.type));
    const isCopied = fir.isBoxAddress(member.type) && !variable.optional && unchanged?.has(variable);
    fir.store(cx.builder, isCopied ? copyOfDescriptor(cx, member) : member, slot);
  });
  return link;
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
