/**
 * Makes the code in a construct use the results of its data ops in place of the host's variables, or the reverse.
 *
 *     %d = acc.copyin varPtr(%a)                                 %d = acc.copyin varPtr(%a)
 *     acc.parallel dataOperands(%d) { memref.load %a[] }   ->    acc.parallel dataOperands(%d) { memref.load %d[] }
 */
import * as acc from "../../dialects/acc/index.ts";
import { operandsNamed } from "../../ir/fields.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import { entriesOf, VisibleClauses } from "../analysis/visible-clauses.ts";
import { definePass } from "../pass.ts";
import { replaceUsesWithin } from "../rewrite.ts";

const CLAUSE_FIELDS = ["reductionOperands", "privateOperands", "firstprivateOperands", "dataClauseOperands"];

export const legalizeDataValues = definePass("openacc-legalize-data-values", {
  summary: "Replaces the uses of a variable in a construct with the result of its data op.",
  local: true,
  options: {
    "host-to-device": { summary: "if false, replace the data op's result with the variable", initial: true },
    "apply-to-acc-data-construct": { summary: "honour enclosing `data` and `declare` too", initial: true },
  },
  run(root, { options }) {
    function legalize(owner: Operation, entries: readonly acc.EntryOp[]): void {
      const pairs = entries.map(({ fields, result }): [Value, Value] =>
        options["host-to-device"] ? [fields.var, result] : [result, fields.var],
      );
      // The first clause for a variable is the innermost.
      replaceUsesWithin(owner, new Map(pairs.reverse()));
    }

    const constructs: Operation[] = [];
    root.walkDialect("acc", (op) => {
      if (acc.isComputeOp(op) || op.is(acc.LoopOp) || op.is(acc.HostDataOp)) constructs.push(op);
    });
    for (const op of constructs.reverse())
      legalize(
        op,
        CLAUSE_FIELDS.flatMap((name) => entriesOf(operandsNamed(op, name))),
      );
    if (!options["apply-to-acc-data-construct"]) return;
    const visible = new VisibleClauses();
    for (const construct of computeConstructs(root)) legalize(construct, visible.of(construct));
  },
});
