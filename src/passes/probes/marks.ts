/** The passes in this folder show what a host dialect or an analysis answers about the ops that an attribute marks. */
import { StringAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";
import { opsWithin } from "../rewrite.ts";

/** Returns the ops within `root` that have the attribute, in program order. */
export function markedOps(root: Operation, attribute: string): Operation[] {
  return opsWithin(root, (op) => op.attributes?.has(attribute));
}

export function textOfMark(op: Operation, attribute: string): string | undefined {
  return op.attributes?.get(attribute)?.as(StringAttr);
}
