/** The data clauses and the `default` clause that are visible to a compute construct (OpenACC 2.6.2). */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { DominanceQueries } from "../../ir/dominance.ts";
import type { Operation, Value } from "../../ir/operation.ts";

export function entriesOf(operands: unknown): EntryOp[] {
  return ((operands ?? []) as readonly Value[]).map((value) => value.definingOp).filter(acc.isEntryOp);
}

/** The construct and the data constructs around it, innermost first. */
function scopesOf(construct: Operation): Operation[] {
  const scopes = [construct];
  for (let op = construct.parent; op; op = op.parent) if (op.is(acc.DataOp) || op.is(acc.DeclareOp)) scopes.push(op);
  return scopes;
}

/** The clauses of the data constructs around it whose `if` may be false, so that their data may be absent. */
export function conditionalClauses(construct: ComputeOp): EntryOp[] {
  const conditional = scopesOf(construct).filter(
    (scope) => scope.is(acc.DataOp) && scope.fields.ifCond && !scope.fields.ifCond.constant,
  );
  return conditional.flatMap(({ fields }) => entriesOf(fields.dataClauseOperands));
}

export function visibleDefault(construct: ComputeOp): "present" | "none" | undefined {
  const scope = scopesOf(construct).find(({ fields }) => fields.defaultAttr !== undefined);
  return scope?.fields.defaultAttr as "present" | "none" | undefined;
}

/** Answers for the constructs of one module, as long as its blocks and its `declare` directives stay as they are. */
export class VisibleClauses {
  private readonly dominance = new DominanceQueries();
  private readonly declares = new Map<Operation, Operation[]>();

  /** Innermost first. */
  of(construct: Operation): EntryOp[] {
    const scopes = [...scopesOf(construct), ...this.declaresAround(construct)];
    return scopes.flatMap(({ fields }) => entriesOf(fields.dataClauseOperands));
  }

  /** The `acc.declare_enter` ops whose data regions hold the op. */
  declaresAround(op: Operation): Operation[] {
    const procedure = op.closest((outer) => outer.has("isolated"));
    if (!procedure) return [];
    if (!this.declares.has(procedure)) this.declares.set(procedure, procedure.collect(acc.DeclareEnterOp));
    const before = (other: Operation): boolean => this.dominance.dominates(other, op);
    return this.declares.get(procedure)!.filter(({ result, untyped }) => {
      const exits = result.users;
      return exits.length > 0 && before(untyped) && !exits.some(before);
    });
  }
}
