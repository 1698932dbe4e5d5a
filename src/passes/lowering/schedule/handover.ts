/**
 * Passes values from one kernel of a `kernels` construct to later ones, through variables. That is needed for a value
 * that cannot be computed again, and for a load whose variable changes before, or while, a parallel loop uses it.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { castInteger } from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { hostOf, kernelHostOf, memoryOf, type KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ComplexType, FloatType, i64, index, IntegerType, isPointerLike } from "../../../ir/types.ts";
import { accessesOf, accessesWithin, trace, variableOf, type Access } from "../../analysis/accesses.ts";

/** Whether an op changes nothing, so that each kernel that needs it can have its own. */
export function isRepeatable(op: Operation): boolean {
  const { reads, writes, viewOf, partOf } = op.definition.roles;
  if (op.regions.length > 0 || writes) return false;
  return op.has("pure") || op.has("alloca") || acc.isEntryOp(op) || (reads ?? viewOf ?? partOf) !== undefined;
}

/** The op of the construct's own body that is or holds this one. */
export function topLevel(op: Operation, construct: Operation): Operation {
  return op.parent === construct ? op : topLevel(op.parent!, construct);
}

/** For each op of the construct's body, the position of the last one with an effect that needs its results. */
function reaches(construct: Operation, ops: readonly Operation[]): Map<Operation, number> {
  const positions = new Map(ops.map((op, position) => [op, position]));
  const reach = new Map<Operation, number>();
  for (const op of ops.toReversed()) {
    const users = op.results.flatMap((result) => result.users.map((user) => topLevel(user, construct)));
    const ends = users.map((user) => (isRepeatable(user) ? reach.get(user) : positions.get(user)) ?? -1);
    reach.set(
      op,
      ends.reduce((last, end) => Math.max(last, end), -1),
    );
  }
  return reach;
}

const mayBeAliased = ({ address }: Access): boolean => memoryOf(address)?.isUnaliased?.(address) === false;

/** Whether what a load reads may be changed by these ops, which have effects. */
function isDisturbed(
  load: Access,
  effects: readonly Operation[],
  changes: (op: Operation) => readonly Access[],
): boolean {
  const throughPointer = trace(load.address).root.definingOp?.definition.roles.reads !== undefined;
  if (throughPointer && effects.length > 1) return true;
  const variable = variableOf(load.address);
  const disturbs = (change: Access): boolean =>
    variableOf(change.address) === variable || (mayBeAliased(load) && mayBeAliased(change));
  return effects.some((op) => changes(op).some(disturbs));
}

function changesBy(op: Operation): Access[] {
  return [...accessesOf(op), ...[...accessesWithin(op).values()].flat()].filter(({ kind }) => kind !== "read");
}

/** Whether an op is a parallel loop, or a conditional that only chooses among such loops, as every gang can for itself. */
export function isSpread(op: Operation, isParallel: (op: Operation) => boolean): boolean {
  if (!op.is(fir.IfOp) || op.results.length > 0) return isParallel(op);
  const branches = op.regions.map(({ blocks }) => blocks[0]?.ops.slice(0, -1) ?? []);
  const effects = branches.map((ops) => ops.filter((each) => !isRepeatable(each)));
  if (effects.some(({ length }) => length > 1) || effects.flat().length === 0) return false;
  const loads = branches.flat().flatMap((each) => (each.definition.roles.reads ? accessesOf(each) : []));
  return (
    effects.flat().every((each) => isSpread(each, isParallel)) &&
    !loads.some((load) => isDisturbed(load, [op], changesBy))
  );
}

function valuesToHandOver(construct: Operation, isParallel: (op: Operation) => boolean): Value[] {
  const { ops } = construct.body;
  const reach = reaches(construct, ops);
  const known = new Map<Operation, Access[]>();
  const changes = (op: Operation): Access[] => {
    if (!known.has(op)) known.set(op, changesBy(op));
    return known.get(op)!;
  };
  return ops.flatMap((op, position) => {
    if (isRepeatable(op) && !op.definition.roles.reads) return [];
    const span = ops.slice(position + 1, reach.get(op)! + 1);
    if (reach.get(op)! < 0 || !span.some(isParallel)) return [];
    const effects = span.filter((each) => !isRepeatable(each) || changes(each).length > 0);
    return !isRepeatable(op) || accessesOf(op).some((load) => isDisturbed(load, effects, changes)) ? op.results : [];
  });
}

function isStorable({ type }: Value): boolean {
  const isNumber = type === index || type.is(IntegerType) || type.is(FloatType) || type.is(ComplexType);
  return isNumber || isPointerLike(type) || type.kind.name === "fir.logical";
}

/** Every host can keep an `i64` in memory, which is not so of an address or an `index`. */
function toNumber(builder: Builder, value: Value): Value {
  if (value.type === index) return castInteger(builder, value, i64);
  if (!isPointerLike(value.type)) return value;
  return builder.value(llvm.casts.ptrtoint, { arg: memoryOf(value)!.toPointer(builder, value) }, i64);
}

function fromNumber(builder: Builder, number: Value, type: Type, kernels: KernelHost): Value {
  if (!isPointerLike(type)) return castInteger(builder, number, type);
  return kernels.fromPointer(builder, builder.value(llvm.casts.inttoptr, { arg: number }, llvm.ptr), type);
}

/** Says whether it could. Afterwards every op whose result crosses to another kernel can be repeated there. */
export function handOverValues(construct: Operation, isParallel: (op: Operation) => boolean): boolean {
  const values = valuesToHandOver(construct, isParallel);
  if (values.length === 0) return true;
  const [access] = [...accessesWithin(construct).values()].flat();
  const host = access && hostOf(access.address.type);
  if (!host || !memoryOf(access.address) || !values.every(isStorable)) return false;
  const kernels = kernelHostOf(construct.closest((op) => !op.parent)!);
  for (const value of values) {
    const { uses, type } = value;
    const builder = Builder.after(value.definingOp!);
    const stored = toNumber(builder, value);
    const slot = host.allocate(builder, stored.type);
    host.store(builder, stored, slot);
    const again = fromNumber(builder, host.load(builder, slot, stored.type), type, kernels);
    for (const use of uses) use.set(again);
  }
  return true;
}
