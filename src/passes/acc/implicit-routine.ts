/** Applies an implicit `routine` directive to each function that device code reaches (OpenACC 2.15.1). */
import * as acc from "../../dialects/acc/index.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { boundName, deviceTypeOption, isRoutine, offloadRegions, routinesOf } from "../analysis/device-code.ts";
import { sourceName } from "../analysis/source-names.ts";
import { referencedSymbol } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";

export const implicitRoutine = definePass("acc-implicit-routine", {
  summary: "Makes a routine of each function that a compute construct or a routine calls or takes the address of.",
  description: "The body of a routine that is bound to another name on the device is not followed.",
  options: { "device-type": deviceTypeOption },
  run(module, { options, diagnostics }) {
    const symbols = symbolsOf(module);
    const device = options["device-type"] as acc.DeviceType;
    const all = [...symbols.values()];
    let count = all.filter((op) => op.is(acc.RoutineOp)).length;

    function makeRoutine(procedure: Operation, name: string): void {
      while (symbols.has(`acc_routine_${count}`)) count++;
      const sym_name = `acc_routine_${count++}`;
      Builder.before(procedure).create(acc.RoutineOp, { sym_name, func_name: [name], implicit: true });
      procedure.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get([sym_name]));
    }

    const pending = new Set<Operation>();
    /** The recipe of a copy that device code uses runs there, and may call constructors. */
    function followRecipe(op: Operation | undefined): void {
      const recipe = acc.isEntryOp(op) ? symbols.get(op.fields.recipe ?? "") : undefined;
      if (recipe) pending.add(recipe);
    }
    function follow(code: Operation): void {
      for (const operand of code.operands) followRecipe(operand.definingOp);
      code.walk((op) => {
        followRecipe(op);
        const name = referencedSymbol(op);
        const target = name === undefined ? undefined : symbols.get(name);
        // A constructor's table of virtual functions goes to the device with it.
        if (target && name?.startsWith("_ZTV")) pending.add(target);
        if (!name || !target?.has("function") || isRoutine(target)) return;
        if (!target.body && name.startsWith("llvm.")) return;
        makeRoutine(target, name);
        if (!target.body) return;
        pending.add(target);
        const message = `implicit routine(${sourceName(name)}) seq`;
        diagnostics.report({ rule: "implicit-routine", severity: "remark", span: spanOf(op), message });
      });
    }

    for (const region of offloadRegions(module)) follow(region);
    // Routines are numbered as upstream numbers them: from here on, in the order of the module.
    const recipes = [...pending].filter((op) => !op.has("function"));
    pending.clear();
    const unbound = all.filter((op) => isRoutine(op) && boundName(routinesOf(op, symbols), device) === undefined);
    for (const code of [...unbound, ...recipes]) pending.add(code);
    for (const code of pending) follow(code);
  },
});
