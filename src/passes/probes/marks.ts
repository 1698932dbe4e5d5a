/** The passes in this folder show what a host dialect or an analysis answers about the ops that an attribute marks. */
import { StringAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";

/** Gives the ops within `root` that have the attribute, in the order of the text. */
export function markedOps(root: Operation, attribute: string): Operation[] {
  const marked: Operation[] = [];
  root.walk((op) => {
    if (op.attributes?.has(attribute)) marked.push(op);
  });
  return marked;
}

export function textOfMark(op: Operation, attribute: string): string | undefined {
  return op.attributes?.get(attribute)?.as(StringAttr);
}
