/**
 * Makes the emulator check each pointer that device code loads from data and dereferences. Unlike a GPU, a CPU would
 * silently reach the host's memory.
 */
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import { trace } from "../../analysis/accesses.ts";
import { allocatesOnHeap, type Symbols } from "../../analysis/callees.ts";
import { holderOf, usageOf } from "../../analysis/pointers.ts";
import { isDescriptorAddress } from "../../analysis/variables.ts";
import { rawPointer, requireMemory } from "../../host-access.ts";
import { opsWithin } from "../../rewrite.ts";
import type { Runtime } from "../runtime.ts";

/**
 * Whether a pointer is stored in data. A local variable or a kernel's own descriptor holds one that was already checked
 * or translated.
 */
function isInData(holder: Value): boolean {
  const { root, whole } = trace(holder);
  return root.definingOp ? !root.definingOp.has("alloca") : !(whole && isDescriptorAddress(holder));
}

/**
 * Inserts the checks. A use that only stores or compares the pointer gets it unchanged, so a correct program sees no
 * difference.
 */
export function checkPointers(
  code: Operation,
  runtime: Runtime,
  symbols: Symbols,
  bodyOf: (callee: string) => Block | undefined,
): void {
  const ops = opsWithin(code);
  const checks = ops.flatMap((op) => {
    const holder = holderOf(op);
    // The address of a descriptor is loaded only from the tuple of host-associated variables, which device code itself
    // has built.
    if (!holder || isDescriptorAddress(op.result) || !memoryOf(op.result) || !isInData(holder)) return [];
    const uses = op.result.uses.filter((use) => {
      const { followed, observed } = usageOf([use], bodyOf);
      return followed && !observed;
    });
    return uses.length > 0 ? { op, uses } : [];
  });
  for (const { op, uses } of checks) {
    // An earlier check may have replaced the operand, so it is read again.
    const holder = known(holderOf(op), "the address that a pointer is loaded from");
    const builder = Builder.after(op);
    const memory = requireMemory(op.result);
    const given = [memory.toPointer(builder, holder), memory.originOf(builder, op.result)];
    const checked = memory.relocate(
      { builder, stack: builder },
      op.result,
      runtime.call(builder, "__acc_follow", given),
    );
    for (const use of uses) use.set(checked);
  }
  for (const op of ops) {
    if (!allocatesOnHeap(op, symbols)) continue;
    const builder = Builder.after(op);
    runtime.call(builder, "__acc_note_heap", [rawPointer(builder, op.result)]);
  }
}
