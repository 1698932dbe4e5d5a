/** Finds the assignments that compute an element from its own value, since `atomic` mends a race only between those. */
import { loadedAddress, operandIn } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { shapeOf } from "../../analysis/variables.ts";

/** This only chooses a report's advice, so it gives up on long expressions and takes memory to be unchanged. */
const MOST_STEPS = 64;
const DEEPEST_ADDRESS = 12;

function areAlike(left: Value, right: Value, depth = DEEPEST_ADDRESS): boolean {
  if (left === right) return true;
  const [one, other] = [left.definingOp, right.definingOp];
  if (!one || !other || depth === 0 || shapeOf(one) !== shapeOf(other)) return false;
  if (!one.has("pure") && !loadedAddress(one)) return false;
  return one.operands.every((operand, at) => areAlike(operand, other.operands[at], depth - 1));
}

function ownReadOf(store: Operation): Operation | undefined {
  const [address, stored] = [operandIn(store, "writes"), operandIn(store, "stored")];
  if (!address || !stored) return undefined;
  const sources = new Set([stored]);
  for (const { definingOp: op } of sources) {
    if (!op || sources.size > MOST_STEPS) continue;
    const loaded = loadedAddress(op);
    if (loaded && areAlike(loaded, address)) return op;
    if (!loaded) for (const operand of op.operands) sources.add(operand);
  }
  return undefined;
}

/** The stores among some ops that update an element, and their loads of it. */
export function updatesAmong(ops: readonly Operation[]): Set<Operation> {
  return new Set(
    ops.flatMap((op) => {
      const load = ownReadOf(op);
      return load ? [load, op] : [];
    }),
  );
}
