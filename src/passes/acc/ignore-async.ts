/**
 * Removes every `async` clause, for `-acc=sync`.
 *
 *     acc.update async(%q : i32) dataOperands(%d)      ->      acc.update dataOperands(%d)
 */
import * as acc from "../../dialects/acc/index.ts";
import { definePass } from "../pass.ts";

export const ignoreAsync = definePass("acc-ignore-async", {
  summary: "Removes every `async` clause, so that the host waits for each directive.",
  local: true,
  run(root) {
    root.walk((op) => {
      if (!acc.isAccOp(op)) return;
      if (op.fields.asyncOperands) op.set({ asyncOperands: [], asyncOperandsDeviceType: [], asyncOnly: [] });
      if (op.fields.async || op.fields.asyncOperand) op.set({ async: false, asyncOperand: undefined });
    });
  },
});
