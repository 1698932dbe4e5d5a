/**
 * Refuses the modifier `capture` (OpenACC 2.7.4) on a device that shares the host's memory, since it asks for a
 * separate copy. The IR stays as it is.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { spanOf } from "../../../ir/module.ts";
import { definePass } from "../../pass.ts";

export const checkCapture = definePass("acc-check-capture", {
  summary: "Reports each data clause with the modifier `capture`, for a device that uses the host's memory.",
  local: true,
  run(root, { diagnostics }) {
    root.walk((op) => {
      if (acc.isEntryOp(op) && op.fields.modifiers.includes("capture"))
        diagnostics.unsupported(spanOf(op), "on a device that uses the host's memory, the modifier 'capture'");
    });
  },
});
