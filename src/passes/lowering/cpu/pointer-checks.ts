/** Has the emulator look at each pointer that device code loads from data and follows, since a CPU would reach the host's memory. */
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { trace } from "../../analysis/accesses.ts";
import { allocatesOnHeap, type Symbols } from "../../analysis/callees.ts";
import { holderOf, usageOf } from "../../analysis/pointers.ts";
import { isDescriptorAddress } from "../../analysis/variables.ts";
import type { Runtime } from "../runtime.ts";

/** A local variable and a kernel's own descriptor hold what was checked, or translated, before. */
function isInData(holder: Value): boolean {
  const { root, whole } = trace(holder);
  return root.definingOp ? !root.definingOp.has("alloca") : !(whole && isDescriptorAddress(holder));
}

/** A use that only keeps or compares the pointer gets it as it is, so a right program cannot tell. */
export function checkPointers(
  code: Operation,
  runtime: Runtime,
  symbols: Symbols,
  bodyOf: (callee: string) => Block | undefined,
): void {
  const ops: Operation[] = [];
  code.walk((op) => void ops.push(op));
  const checks = ops.flatMap((op) => {
    const holder = holderOf(op);
    // The address of a descriptor comes from the tuple of a host's variables, which device code has made.
    if (!holder || isDescriptorAddress(op.result) || !memoryOf(op.result) || !isInData(holder)) return [];
    const uses = op.result.uses.filter((use) => {
      const { followed, observed } = usageOf([use], bodyOf);
      return followed && !observed;
    });
    return uses.length > 0 ? { op, uses } : [];
  });
  for (const { op, uses } of checks) {
    const builder = Builder.after(op);
    const memory = memoryOf(op.result)!;
    const given = [memory.toPointer(builder, holderOf(op)!), memory.originOf(builder, op.result)];
    const checked = memory.relocate(
      { builder, stack: builder },
      op.result,
      runtime.call(builder, "__acc_follow", given)!,
    );
    for (const use of uses) use.set(checked);
  }
  for (const op of ops) {
    if (!allocatesOnHeap(op, symbols)) continue;
    const builder = Builder.after(op);
    runtime.call(builder, "__acc_note_heap", [memoryOf(op.result)!.toPointer(builder, op.result)]);
  }
}
