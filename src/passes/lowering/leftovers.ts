/**
 * Erases what is left of OpenACC in a lowered module, so that LLVM's tools can read it.
 *
 *     acc.routine @r func(@f) seq
 *     llvm.func @f() attributes {acc.routine_info = ...}      ->      llvm.func @f()
 */
import * as acc from "../../dialects/acc/index.ts";
import { targetOfModule, TRIPLE } from "../../dialects/target.ts";
import { StringAttr } from "../../ir/attributes.ts";
import { definePass } from "../pass.ts";
import { dropAttributes } from "../rewrite.ts";

const descriptions = new Set<unknown>([acc.RoutineOp, acc.GlobalCtorOp, acc.GlobalDtorOp, acc.BoundsOp]);

export const removeLeftovers = definePass("acc-remove-leftovers", {
  summary:
    "Erases what only described directives, and that LLVM's tools do not know. It also states the host's triple.",
  description: "That is routines, recipes, bounds, constructors that were not converted, and every `acc` attribute.",
  run(module) {
    module.attributes?.delete("gpu.container_module");
    module.setAttribute(TRIPLE, StringAttr.get(targetOfModule(module).triple));
    module.walk((op) => {
      if (!descriptions.has(op.definition) && !acc.isRecipeOp(op)) return dropAttributes(op, "acc");
      op.erase();
      return "skip";
    });
  },
});
