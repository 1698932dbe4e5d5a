/** Tells the dialect's ops from those of the host dialects. */
import type { Operation } from "../../ir/operation.ts";

export function isAccOp(op: Operation): boolean {
  return op.name.startsWith("acc.");
}
