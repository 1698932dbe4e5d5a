/** Removes the checks that can show nothing which an earlier check has not. */
import * as llvm from "../../../dialects/llvm/index.ts";
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { accessesOf } from "../../analysis/accesses.ts";
import type { Effects } from "../../analysis/effects.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { isAtomic } from "../device/atomics.ts";
import type { Runtime } from "../runtime.ts";
import { plainUsesOf } from "./locals.ts";

/** The blocks of an op's regions, and those of the ops within them that pass a test. */
function blocksWithin(root: Operation, isEntered: (op: Operation) => boolean): Block[] {
  const blocks = root.regions.flatMap((region) => region.blocks);
  root.walk((op) => {
    if (!isEntered(op)) return "skip";
    for (const region of op.regions) for (const block of region.blocks) blocks.push(block);
    return undefined;
  });
  return blocks;
}

/** Each load and store of the local variables that are used in no other way, and only as a whole. */
function scalarsByUse(code: Operation): Map<Operation, Value> {
  const scalars = new Map<Operation, Value>();
  const isWhole = (op: Operation): boolean =>
    (loadedAddress(op) ?? operandIn(op, "stored")) !== undefined &&
    !op.definition.meaning.isVolatile?.(op.fields) &&
    !isAtomic(op) &&
    accessesOf(op).length === 1 &&
    accessesOf(op)[0].whole;
  code.walk((allocation) => {
    const uses = allocation.has("alloca") ? plainUsesOf(allocation.result) : undefined;
    if (uses?.every(({ op }) => isWhole(op))) for (const { op } of uses) scalars.set(op, allocation.result);
  });
  return scalars;
}

/**
 * Has each block use the value that it last loaded from a local scalar, or stored there, and not load it again. Two uses of `a[i]` then
 * have plainly the same address, whatever is written between them.
 */
export function forwardScalars(code: Operation): void {
  const scalars = scalarsByUse(code);
  for (const block of blocksWithin(code, () => true)) {
    const held = new Map<Value | undefined, Value | undefined>();
    for (const op of block.ops) {
      op.walk((inner) => void (operandIn(inner, "stored") && held.delete(scalars.get(inner))));
      const variable = scalars.get(op);
      if (!variable) continue;
      const known = held.get(variable);
      if (!loadedAddress(op)) held.set(variable, operandIn(op, "stored"));
      else if (known?.type === op.result.type) op.replaceWith([known]);
      else held.set(variable, op.result);
    }
  }
}

/**
 * A block's second plain read of an address can show nothing that its first did not, unless a call or a structure's copy comes between
 * them. This leaves the loops within the loop to another call.
 */
export function dropRepeatedReads(loop: Operation, memory: Effects, runtime: Runtime): void {
  const values = new LoopValues(loop, memory);
  const isBarrier = (op: Operation): boolean =>
    [op, ...op.collect(llvm.CallOp)].some((call) => runtime.isCall(call, "__acc_carry_unwritten")) ||
    memory.throughout(op).some((effect) => effect.op.definition.roles.callee);
  for (const block of blocksWithin(loop, (op) => op.definition !== loop.definition)) {
    const seen = new Set<string>();
    for (const op of block.ops) {
      if (isBarrier(op)) seen.clear();
      const load = op.next;
      if (!runtime.isCall(op, "__acc_device_read") || !load || !loadedAddress(load) || isAtomic(load)) continue;
      const [, address, size] = op.operands;
      const key = `${values.numberOf(address).id} ${values.numberOf(size).id}`;
      if (seen.has(key)) op.erase();
      seen.add(key);
    }
  }
}
