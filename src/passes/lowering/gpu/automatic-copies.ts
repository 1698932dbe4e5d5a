/**
 * Moves private copies and temporaries from the heap to the stack, where their lifetimes nest. A GPU's heap is slow, and
 * `acc-cg-to-gpu` gives what is on the stack room that the launch sizes.
 *
 *     %m = fir.allocmem ...              %s = llvm.intr.stacksave
 *     ...                         ->     %m = fir.alloca ...
 *     fir.freemem %m                     llvm.intr.stackrestore %s
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { kernelHostOf, type KernelHost } from "../../../hosts/index.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { definedName, nameOf, symbolsOf } from "../../../ir/module.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { Interned } from "../../../source/maps.ts";
import { allocatesOnHeap, libraryCallee, type Symbols } from "../../analysis/callees.ts";
import { computeConstructs } from "../../analysis/device-code.ts";
import { isDescriptorAddress, viewedRoot } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { mayChange } from "../device/host-values.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { bodiesOf, deviceRoutines } from "../dimensions.ts";
import { GROWS_STACK } from "../recipes.ts";

export const automaticCopies = definePass("acc-automatic-copies", {
  summary: "Puts the private copies and the temporaries of device code on the stack, and not on the heap.",
  description: "Run it before `acc-compute-lowering`.",
  run(module) {
    const [symbols, host] = [symbolsOf(module), kernelHostOf(module)];
    const recipes = new Interned((recipe: Operation) => onStack(recipe, symbols, host));
    for (const code of [...computeConstructs(module), ...deviceRoutines(module)]) {
      const entries = new Set(code.operands.map(({ definingOp }) => definingOp));
      code.walk((op) => op.operands.forEach(({ definingOp }) => entries.add(definingOp)));
      for (const entry of [...entries].filter(acc.isEntryOp)) {
        const recipe = symbols.get(entry.fields.recipe ?? "");
        if (recipe && !mayReallocate(entry.result)) entry.set({ recipe: recipes.of(recipe) });
      }
      const blocks = new Set(
        bodiesOf(code).flatMap((body) => body.collect(fir.FreeMemOp).map(({ parentBlock }) => parentBlock)),
      );
      for (const block of blocks) moveTemporaries(block, host);
    }
  },
});

function mayReallocate(copy: Value): boolean {
  const isChange = ({ owner, field }: Value["uses"][number]): boolean =>
    field === owner.definition.roles.viewOf
      ? owner.results.some(mayChange)
      : !acc.isAccOp(owner) && field !== owner.definition.roles.reads;
  return isDescriptorAddress(copy) && copy.uses.some(isChange);
}

/**
 * Returns the name of an equivalent recipe whose copy is on the stack, or the recipe's own name if its copy is not one
 * block of memory.
 */
function onStack(recipe: Operation, symbols: Symbols, host: KernelHost): string {
  const copy = new Cloner().op(recipe);
  const [allocations, frees]: Operation[][] = [[], []];
  copy.walk((op) => {
    if (allocatesOnHeap(op, symbols)) allocations.push(op);
    if (op.has("frees") || libraryCallee(op, symbols)?.heap === "frees") frees.push(op);
  });
  if (allocations.length !== 1 || frees.length !== 1 || allocations[0].closest((op) => op.has("loop"))) {
    copy.erase();
    return definedName(recipe);
  }
  allocateOnStack(allocations[0], host);
  frees[0].erase();
  copy.set({ sym_name: `${nameOf(recipe)}_automatic` });
  copy.setAttribute(GROWS_STACK, unit);
  Builder.after(recipe).insert(copy);
  return definedName(copy);
}

/**
 * Replaces a heap allocation with a stack one. The size is hidden from later passes, which would put a large constant
 * size in the function's frame.
 */
function allocateOnStack(allocation: Operation, host: KernelHost): void {
  const builder = Builder.before(allocation);
  const bytes = host.bytesOf(builder, allocation) ?? allocation.operands[0];
  const arraySize =
    bytes.constant === undefined
      ? bytes
      : builder.value(llvm.binary.add, { lhs: bytes, rhs: llvm.constant(builder, 0) });
  const memory = builder.value(llvm.AllocaOp, { arraySize, elem_type: i8, alignment: PRIVATE_ALIGNMENT });
  allocation.replaceWith([host.fromPointer(builder, memory, allocation.result.type)]);
}

/** Moves to the stack the temporaries that one block both allocates and frees, innermost first. */
function moveTemporaries(block: Block, host: KernelHost): void {
  for (const free of block.ops.filter((op) => op.is(fir.FreeMemOp))) {
    const allocation = viewedRoot(free.operands[0]).definingOp;
    if (!allocation?.is(fir.AllocMemOp) || allocation.block !== block || !nestsWithStack(allocation, free)) continue;
    const ptr = Builder.before(allocation).value(llvm.StackSaveOp, {});
    Builder.before(free).create(llvm.StackRestoreOp, { ptr });
    allocateOnStack(allocation, host);
    free.erase();
  }
}

/** Whether everything that is pushed on the stack between two ops is also popped there, and nothing else is. */
function nestsWithStack(first: Operation, last: Operation): boolean {
  let depth = 0;
  for (let op = first.next; op && op !== last; op = op.next) {
    depth += Number(op.is(llvm.StackSaveOp)) - Number(op.is(llvm.StackRestoreOp));
    const grows = op.has("alloca") && op.operands.some(({ constant }) => constant === undefined);
    if (depth < 0 || (depth === 0 && grows)) return false;
  }
  return depth === 0;
}
