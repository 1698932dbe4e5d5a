/** The data clauses and the `default` clause that are visible to a compute construct (OpenACC 2.6.2). */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { DominanceQueries } from "../../ir/dominance.ts";
import { operandsNamed } from "../../ir/fields.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { Interned } from "../../source/maps.ts";

/** Returns the data entry ops that define these operands. */
export function entriesOf(operands: readonly Value[]): EntryOp[] {
  return operands.map((value) => value.definingOp).filter(acc.isEntryOp);
}

/** Returns the entry ops of a directive's data clauses. */
export function dataEntriesOf(directive: Operation): EntryOp[] {
  return entriesOf(operandsNamed(directive, "dataClauseOperands"));
}

/** Returns the construct and the data constructs around it, innermost first. */
function scopesOf(construct: Operation): Operation[] {
  const scopes = [construct];
  for (let op = construct.parent; op; op = op.parent) if (op.is(acc.DataOp) || op.is(acc.DeclareOp)) scopes.push(op);
  return scopes;
}

/** Returns the clauses of the enclosing data constructs whose `if` may be false, so that their data may be absent. */
export function conditionalClauses(construct: ComputeOp): EntryOp[] {
  const conditional = scopesOf(construct).filter(
    (scope) => scope.is(acc.DataOp) && scope.fields.ifCond && !scope.fields.ifCond.constant,
  );
  return conditional.flatMap(dataEntriesOf);
}

export function visibleDefault(construct: ComputeOp): "present" | "none" | undefined {
  for (const { fields } of scopesOf(construct)) {
    if (fields.defaultAttr === "present" || fields.defaultAttr === "none") return fields.defaultAttr;
  }
  return undefined;
}

/**
 * Finds the clauses that a construct sees. The answers hold while the module's blocks and `declare` directives are
 * unchanged.
 */
export class VisibleClauses {
  private readonly dominance = new DominanceQueries();
  private readonly declares = new Interned((procedure: Operation) => procedure.collect(acc.DeclareEnterOp));

  /** Returns the visible data clauses, innermost first. */
  of(construct: Operation): EntryOp[] {
    const scopes = [...scopesOf(construct), ...this.declaresAround(construct)];
    return scopes.flatMap(dataEntriesOf);
  }

  /** Returns the `acc.declare_enter` ops whose data regions contain an op. */
  declaresAround(op: Operation): Operation[] {
    const procedure = op.closest((outer) => outer.has("isolated"));
    if (!procedure) return [];

    const before = (other: Operation): boolean => this.dominance.dominates(other, op);
    return this.declares.of(procedure).filter(({ result, untyped }) => {
      const exits = result.users;
      return exits.length > 0 && before(untyped) && !exits.some(before);
    });
  }
}
