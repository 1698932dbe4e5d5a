/** Finds the assignments that compute an element from its own value, since `atomic` mends a race only between those. */
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { LoopValues } from "../../analysis/loop-values.ts";

/** This only chooses a report's advice, so it gives up on long expressions. */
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

/** The stores among some ops that update an element, and their loads of it. */
export function updatesAmong(ops: readonly Operation[], values: LoopValues): Set<Operation> {
  return new Set(
    ops.flatMap((op) => {
      const load = ownReadOf(op, values);
      return load ? [load, op] : [];
    }),
  );
}
