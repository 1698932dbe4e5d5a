/** Removes the checks that cannot find anything that an earlier check has not. */
import * as llvm from "../../../dialects/llvm/index.ts";
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { accessesOf } from "../../analysis/accesses.ts";
import type { Effects } from "../../analysis/effects.ts";
import { LoopValues } from "../../analysis/loop-values.ts";
import { isAtomic } from "../device/atomics.ts";
import type { Runtime } from "../runtime.ts";
import { plainUsesOf } from "./locals.ts";

/** Returns the blocks of an op's regions, and those of the nested ops that pass a test. */
function blocksWithin(root: Operation, isEntered: (op: Operation) => boolean): Block[] {
  const blocks = root.regions.flatMap((region) => region.blocks);
  root.walk((op) => {
    if (!isEntered(op)) return "skip";
    for (const region of op.regions) for (const block of region.blocks) blocks.push(block);
    return undefined;
  });
  return blocks;
}

/** Maps each load and store to its variable, for the local variables that are only ever loaded and stored whole. */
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
 * Forwards the values of local scalars within each block: a load reuses the value that was last loaded or stored. Two
 * uses of `a[i]` then visibly have the same address, whatever is written between them.
 */
export function forwardScalars(code: Operation): void {
  const scalars = scalarsByUse(code);
  for (const block of blocksWithin(code, () => true)) {
    const held = new Map<Value | undefined, Value | undefined>();
    for (const op of block.ops) {
      op.walk((inner) => {
        if (operandIn(inner, "stored")) held.delete(scalars.get(inner));
      });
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
 * Removes the check of a block's second plain read of an address. It can find nothing new, unless a call or a copy of a
 * structure comes between the two reads. The caller handles nested loops separately.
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
