/**
 * Passes values from one kernel of a `kernels` construct to later ones, through variables. That is needed for a value
 * that cannot be computed again, and for a load whose variable changes before, or while, a parallel loop uses it.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { castInteger } from "../../../dialects/arith.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { hostOf, kernelHostOf, memoryOf, type KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import { tableOf } from "../../../ir/module.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { i64, index, isPointerLike } from "../../../ir/types.ts";
import { accessesOf, accessesWithin } from "../../analysis/accesses.ts";
import { rawPointer } from "../../host-access.ts";
import { blocksOf, type Plan } from "./plan.ts";
import { isNumber, isRepeatable, type Clobbers } from "./repeatable.ts";
import { controlUses, isHostValue } from "./steering.ts";

/**
 * Maps each op of a block to the position of the last effectful op that needs its results. A use in another block gives
 * infinity.
 */
function lastUsePositions(block: Block): Map<Operation, number> {
  const { ops } = block;
  const positions = new Map(ops.map((op, position) => [op, position]));
  const reach = new Map<Operation, number>();
  const endOf = (user: Operation): number => {
    const holder = positions.has(user) ? user : user.closest((outer) => positions.has(outer));
    if (!holder) return Infinity;
    return (isRepeatable(holder) ? reach : positions).get(holder) ?? -1;
  };
  for (const op of ops.toReversed()) {
    const users = op.results.flatMap((result) => result.users);
    reach.set(
      op,
      users.reduce((last, user) => Math.max(last, endOf(user)), -1),
    );
  }
  return reach;
}

function valuesToHandOver(block: Block, { spread, steered }: Plan, clobbers: Clobbers): Value[] {
  const { ops } = block;
  const reach = lastUsePositions(block);
  const endsKernel = (op: Operation): boolean => spread.has(op) || steered.has(op) || op === block.last;
  return ops.flatMap((op, position) => {
    const end = reach.get(op) ?? -1;
    if (end < 0 || steered.has(op) || (isRepeatable(op) && !op.definition.roles.reads)) return [];
    const span = ops.slice(position + 1, end + 1);
    if (!span.some(endsKernel)) return [];
    if (!isRepeatable(op)) return op.results;
    const effects = span.filter((each) => !isRepeatable(each) && each !== block.last);
    // A steered op launches kernels repeatedly, and the later launches see whatever the earlier ones changed.
    const isLate = end === Infinity || (steered.has(ops[end]) && ops[end].regions.length > 0 && !isPlainVariable(op));
    return (isLate && accessesOf(op).length > 0) || clobbers.isClobbered(op, effects) ? op.results : [];
  });
}

function isPlainVariable(load: Operation): boolean {
  return load.operands.every(({ definingOp }) => definingOp?.has("alloca") || acc.isEntryOp(definingOp));
}

/** Converts an address or an `index` to an `i64`, which every host dialect can store in memory. */
function toNumber(builder: Builder, value: Value): Value {
  if (value.type === index) return castInteger(builder, value, i64);
  if (!isPointerLike(value.type)) return value;
  return builder.value(llvm.casts.ptrtoint, { arg: rawPointer(builder, value) }, i64);
}

function fromNumber(builder: Builder, number: Value, type: Type, kernels: KernelHost): Value {
  if (!isPointerLike(type)) return castInteger(builder, number, type);
  return kernels.fromPointer(builder, builder.value(llvm.casts.inttoptr, { arg: number }, llvm.ptr), type);
}

/**
 * Stores the values that cross between kernels, or to the host, in variables, and returns whether that was possible.
 * Afterwards, each such value comes from an op that can be repeated where it is needed.
 */
export function handOverValues(construct: Operation, plan: Plan, clobbers: Clobbers): boolean {
  const control = controlUses(plan).map(({ value }) => value);
  if (!control.every(isNumber)) return false;
  const crossing = [...plan.steered].flatMap(blocksOf).flatMap((block) => valuesToHandOver(block, plan, clobbers));
  const stackStates = crossing.filter(isStackState);
  const others = crossing.filter((value) => !isStackState(value));
  if (!keepInVariables(construct, others)) return false;
  const forHost = controlUses(plan).flatMap(({ value }) => (isHostValue(value, plan) ? [] : value));
  if (!keepInVariables(construct, [...new Set(forHost)])) return false;
  // A saved stack pointer means nothing in another kernel, and the end of a kernel frees its stack anyway.
  for (const state of stackStates) for (const op of [...state.users, state.producer]) op.erase();
  return true;
}

const isStackState = ({ definingOp }: Value): boolean => definingOp?.is(llvm.StackSaveOp) === true;

function keepInVariables(construct: Operation, values: readonly Value[]): boolean {
  if (values.length === 0) return true;
  const access = [...accessesWithin(construct).values()].flat().find(({ address }) => memoryOf(address));
  const host = access && hostOf(access.address.type);
  if (!host || !values.every((value) => isNumber(value) || isPointerLike(value.type))) return false;
  const kernels = kernelHostOf(tableOf(construct));
  for (const value of values) {
    const { uses, type } = value;
    const builder = Builder.after(value.producer);
    const stored = toNumber(builder, value);
    const slot = host.allocate(builder, stored.type);
    host.store(builder, stored, slot);
    const again = fromNumber(builder, host.load(builder, slot, stored.type), type, kernels);
    for (const use of uses) use.set(again);
  }
  return true;
}
