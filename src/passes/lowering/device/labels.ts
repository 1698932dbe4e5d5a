/**
 * Refuses labels whose address is taken in device code. Such an address belongs to one function, so it cannot follow
 * code that is copied or outlined. The IR stays as it is.
 */
import * as llvm from "../../../dialects/llvm/index.ts";
import { spanOf } from "../../../ir/module.ts";
import { isRoutine, offloadRegions } from "../../analysis/device-code.ts";
import { definePass } from "../../pass.ts";
import { functionsIn } from "../../rewrite.ts";

export const checkLabelAddresses = definePass("acc-check-label-addresses", {
  summary: "Reports a label whose address is taken, in a compute construct or a routine.",
  local: true,
  run(root, { diagnostics }) {
    for (const code of functionsIn(root).flatMap((each) => (isRoutine(each) ? [each] : offloadRegions(each)))) {
      const [tag] = code.collect(llvm.BlockTagOp);
      if (tag) diagnostics.unsupported(spanOf(tag), "in device code, a label whose address is taken");
    }
  },
});
