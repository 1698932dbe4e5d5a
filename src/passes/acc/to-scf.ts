/**
 * Expresses the `if` clause of a directive that moves data as control flow.
 *
 *     acc.update if(%c) dataOperands(%d)      ->      scf.if %c { acc.update dataOperands(%d) }
 */
import * as acc from "../../dialects/acc/index.ts";
import { buildIf } from "../../dialects/scf.ts";
import { Builder } from "../../ir/builder.ts";
import type { Operation } from "../../ir/operation.ts";
import { foldCondition } from "../canonicalize/acc-patterns.ts";
import { definePass } from "../pass.ts";

export const convertToScf = definePass("convert-openacc-to-scf", {
  summary: "Puts an `enter data`, `exit data` or `update` that has an `if` clause inside an `scf.if`.",
  local: true,
  run(root) {
    root.walk((op) => {
      if (!op.is(acc.EnterDataOp) && !op.is(acc.ExitDataOp) && !op.is(acc.UpdateOp)) return;
      const directive: Operation = op;
      const condition = op.fields.ifCond;
      if (!condition || foldCondition(directive, condition)) return;
      directive.set({ ifCond: undefined });
      const builder = Builder.before(directive);
      buildIf(builder, condition, () => builder.insert(directive));
    });
  },
});
