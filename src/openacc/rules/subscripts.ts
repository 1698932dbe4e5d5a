/** Warns of a subscript that is sure to leave its array's bounds: a constant, or a counter with constant bounds. */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { walkOutline, type Access, type Container, type Definition, type Loop, type Subscript } from "../outline.ts";

export function checkSubscripts({ body }: Definition, diagnostics: Diagnostics): void {
  let hasJumped = false;
  walkOutline(body, (node, around) => {
    // A condition or a jump may be what keeps a subscript within bounds.
    if (node.kind === "branch") {
      walkOutline(node.body, (inner) => {
        hasJumped ||= inner.kind === "jump";
      });
    }
    hasJumped ||= node.kind === "jump";
    if (hasJumped || node.kind === "branch" || (node.kind === "loop" && node.form === "conditional")) return false;
    if (node.kind === "loop" && node.range && node.range[0] > node.range[1]) return false;
    if (node.kind !== "access" || node.mode === "escape") return true;
    for (const { member, subscripts } of node.parts?.() ?? [])
      for (const subscript of subscripts) check(node, member, subscript, around, diagnostics);
    return true;
  });
}

function check(
  { variable }: Access,
  member: string | undefined,
  { span, counter, offset, first, extent }: Subscript,
  around: readonly Container[],
  diagnostics: Diagnostics,
): void {
  if (offset === undefined || first === undefined || extent === undefined) return;
  // An extent of one is the old way to leave the size of an argument or a member open.
  if (extent <= 1 && (member !== undefined || variable.storage !== "automatic")) return;
  const loop = around.findLast((each): each is Loop => each.kind === "loop" && each.counters[0] === counter);
  const [least, most] = (counter ? loop?.range : [0, 0])?.map((value) => value + offset) ?? [first, first];
  const last = first + extent - 1;
  if ((least >= first && most <= last) || (counter && !(loop && runsWhole(loop)))) return;
  const value = least < first ? least : most;
  const bound = least < first ? `below its lower bound ${first}` : `above its upper bound ${last}`;
  diagnostics.report({
    rule: "subscript-out-of-bounds",
    severity: "warning",
    span,
    message: `this subscript of '${member ?? variable.name}' ${counter ? "reaches" : "is"} ${value}, ${bound}`,
  });
}

function runsWhole({ body, counters }: Loop): boolean {
  let isWhole = true;
  walkOutline(body, (node) => {
    isWhole &&=
      node.kind !== "jump" && !(node.kind === "access" && node.variable === counters[0] && node.mode !== "read");
  });
  return isWhole;
}
