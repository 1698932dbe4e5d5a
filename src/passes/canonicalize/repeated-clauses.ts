/**
 * Drops a data operand of an `acc.kernel_environment` when another operand maps the same data and does all that it does.
 *
 *     %a = acc.copyin varPtr(%x)                       %a = acc.copyin varPtr(%x)
 *     %b = acc.create varPtr(%x)                 =>    %b = acc.create varPtr(%x)
 *     acc.kernel_environment dataOperands(%a, %b)      acc.kernel_environment dataOperands(%a)
 *       { memref.load %b }                               { memref.load %a }
 *
 * The entry and exit ops stay. They have no effect once no construct holds them.
 */
import * as acc from "../../dialects/acc/index.ts";
import type { EntryOp } from "../../dialects/acc/index.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Operation } from "../../ir/operation.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { mapBitsOf } from "../lowering/data/map-types.ts";
import { replaceUsesWithin } from "../rewrite.ts";

/** Returns whether it dropped an operand. The operand that stays takes the earlier of the two positions. */
export function dropRepeatedClause(environment: OpOf<typeof acc.KernelEnvironmentOp>): boolean {
  const operands = environment.fields.dataClauseOperands;
  const entries = entriesOf(operands);
  for (const [position, later] of entries.entries()) {
    for (const earlier of entries.slice(0, position)) {
      if (!isSameData(earlier, later)) continue;
      const prefersLater = isReduction(later) && !isReduction(earlier);
      const [kept, dropped] = prefersLater ? [later, earlier] : [earlier, later];
      if (!covers(kept, dropped, environment)) continue;
      const dataClauseOperands = operands
        .with(operands.indexOf(earlier.result), kept.result)
        .toSpliced(operands.lastIndexOf(later.result), 1);
      environment.set({ dataClauseOperands });
      replaceUsesWithin(environment, new Map([[dropped.result, kept.result]]));
      return true;
    }
  }
  return false;
}

function isSameData({ fields: one }: EntryOp, { fields: other }: EntryOp): boolean {
  if (one.var !== other.var || one.varPtrPtr !== other.varPtrPtr || one.varType !== other.varType) return false;
  return one.bounds.length === other.bounds.length && one.bounds.every((each, at) => each === other.bounds[at]);
}

function isReduction({ definition, fields }: EntryOp): boolean {
  return definition === acc.entryOps.copyin && fields.dataClause === "acc_reduction";
}

function allocates({ definition }: EntryOp): boolean {
  return definition === acc.entryOps.copyin || definition === acc.entryOps.create;
}

/** Whether the runtime does everything for `kept` that it does for `dropped`. */
function covers(kept: EntryOp, dropped: EntryOp, construct: Operation): boolean {
  if (kept.result.type !== dropped.result.type) return false;
  if (kept.definition !== dropped.definition && !(allocates(kept) && allocates(dropped))) return false;
  const actions = mapBitsOf(kept, construct);
  return [...mapBitsOf(dropped, construct)].every((bit) => bit === "implicit" || actions.has(bit));
}
