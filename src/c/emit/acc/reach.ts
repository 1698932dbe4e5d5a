/** The members that a compute construct may use, in its own code or in the functions that it calls. */
import { asWritten, type Expr, type MemberExpr } from "../../model/expressions.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { Field } from "../../model/types.ts";
import { walk, type ModelNode } from "../../model/walk.ts";
import { isThis } from "./paths.ts";

export interface Reach {
  readonly used: ReadonlySet<Field>;
  /** The members and variables that are assigned as a whole, or whose address is taken. */
  readonly written: ReadonlySet<Field | Variable>;
}

interface Summary extends Reach {
  readonly callees: ReadonlySet<FunctionSymbol>;
}

function summarize(code: ModelNode, isCounted: (member: MemberExpr) => boolean = () => true): Summary {
  const summary = { used: new Set<Field>(), written: new Set<Field | Variable>(), callees: new Set<FunctionSymbol>() };
  const write = (target: Expr): void => {
    if (target.kind === "member") summary.written.add(target.field);
    if (target.kind === "variable") summary.written.add(target.symbol);
  };
  walk(code, (node) => {
    if (node.kind === "member" && isCounted(node)) summary.used.add(node.field);
    else if (node.kind === "function") summary.callees.add(node.symbol);
    else if (node.kind === "assign" || node.kind === "modify") write(node.target);
    else if (node.kind === "address") write(node.operand);
  });
  return summary;
}

const summaries = new WeakMap<FunctionSymbol, Summary>();

/** The members that the construct names through `this` are variables in their own right, and do not count. */
export function reachOf(construct: ModelNode): Reach {
  const own = summarize(construct, ({ base }) => base.kind !== "dereference" || !isThis(asWritten(base.operand)));
  const reach = { used: new Set(own.used), written: new Set(own.written) };
  const callees = new Set(own.callees);
  for (const callee of callees) {
    if (!callee.definition) continue;
    const summary = summaries.get(callee) ?? summarize(callee.definition.body);
    summaries.set(callee, summary);
    for (const field of summary.used) reach.used.add(field);
    for (const field of summary.written) reach.written.add(field);
    for (const each of summary.callees) callees.add(each);
  }
  return reach;
}
