/**
 * Finds the single ops of a `kernels` construct that the host runs between two launches. The host allocates and frees
 * temporary arrays, for which a GPU's own heap would be too small. It also loads the descriptor of a variable that it
 * may reallocate, so that the loaded value survives the reallocation.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import { kernelHostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import { tableOf } from "../../../ir/module.ts";
import type { Block, Operation, Value } from "../../../ir/operation.ts";
import { isPointerLike } from "../../../ir/types.ts";
import { viewedRoot } from "../../analysis/variables.ts";
import { rawPointer } from "../../host-access.ts";
import type { Runtime } from "../runtime.ts";
import type { Plan } from "./plan.ts";
import { isReallocation, reallocatedBy } from "./reallocation.ts";
import { isNumber, isRepeatable } from "./repeatable.ts";

/** Returns those ops in one block of steered code. */
export function hostOpsIn(block: Block, { steered, spread }: Plan): Operation[] {
  const reallocated = new Set([...steered].filter(isReallocation).map((op) => reallocatedBy(op)?.result));
  return block.ops.flatMap((op) => {
    const address = loadedAddress(op);
    if (address) return reallocated.has(address) ? op : [];
    const allocation = op.is(fir.FreeMemOp) ? viewedRoot(op.fields.heapref).definingOp : undefined;
    if (!allocation?.is(fir.AllocMemOp) || allocation.block !== block) return [];
    const { ops } = block;
    const meanwhile = ops.slice(ops.indexOf(allocation.untyped), ops.indexOf(op));
    if (!meanwhile.some((each) => spread.has(each) || steered.has(each))) return [];
    if (!hoistAllocation(allocation)) return [];
    op.set({ heapref: allocation.result });
    return [allocation.untyped, op];
  });
}

/**
 * Moves an allocation as early as it can go, since it will end a kernel. Returns whether only numbers and addresses
 * then cross it.
 */
function hoistAllocation(allocation: Operation): boolean {
  const inputs = new Set(allocation.operands.map(({ definingOp }) => definingOp));
  const { ops } = allocation.parentBlock;
  const earlier = ops.slice(0, ops.indexOf(allocation));
  const place =
    earlier.findLastIndex((op) => inputs.has(op) || op.regions.length > 0 || op.definition.roles.writes) + 1;
  if (place < earlier.length) Builder.before(earlier[place]).insert(allocation);
  const before = new Set(earlier.slice(0, place));
  const staysBehind = (value: Value): boolean =>
    isNumber(value) ||
    isPointerLike(value.type) ||
    value.users.every((user) => before.has(user) || user.closest((outer) => before.has(outer)));
  return [...before].every((op) => isRepeatable(op) || op.results.every(staysBehind));
}

/** Lowers the allocations and frees outside the compute regions, which are all such temporaries, to runtime calls. */
export function allocateTemporaries(environment: Operation, queue: Term, runtime: Runtime): void {
  const host = kernelHostOf(tableOf(environment));
  environment.walk((op) => {
    if (op.is(acc.ComputeRegionOp) || isReallocation(op)) return "skip";
    const builder = Builder.before(op);
    if (op.has("allocates")) {
      const memory = runtime.call(builder, "__acc_take_temporary", [host.bytesOf(builder, op)]);
      op.replaceWith([host.fromPointer(builder, memory, op.result.type)]);
    } else if (op.has("frees")) {
      const [memory] = op.operands;
      runtime.call(builder, "__acc_give_temporary", [rawPointer(builder, memory), queue]);
      op.erase();
    }
    return undefined;
  });
}
