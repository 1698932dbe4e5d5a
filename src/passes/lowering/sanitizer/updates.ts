/**
 * Finds the assignments that compute an element from its old value. A report suggests `atomic` only for a race between
 * those.
 */
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { LoopValues } from "../../analysis/loop-values.ts";

/** The search only affects a report's advice, so it gives up on expressions with more steps than this. */
const MOST_STEPS = 64;

function ownReadOf(store: Operation, values: LoopValues): Operation | undefined {
  const [address, stored] = [operandIn(store, "writes"), operandIn(store, "stored")];
  if (!address || !stored) return undefined;
  const sources = new Set([stored]);
  for (const { definingOp: op } of sources) {
    if (!op || sources.size > MOST_STEPS) continue;
    const loaded = loadedAddress(op);
    if (loaded && values.areEqual(loaded, address)) return op;
    if (!loaded) for (const operand of op.operands) sources.add(operand);
  }
  return undefined;
}

/** Returns the stores among some ops that update an element, together with their loads of that element. */
export function updatesAmong(ops: readonly Operation[], values: LoopValues): Set<Operation> {
  return new Set(
    ops.flatMap((op) => {
      const load = ownReadOf(op, values);
      return load ? [load, op] : [];
    }),
  );
}
