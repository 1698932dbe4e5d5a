/**
 * Gives each worker or vector routine a sequential version. On a GPU, all of a worker's lanes enter a vector routine
 * together, so a lane that calls it alone needs other code.
 *
 *     acc.routine @r func(@f) vector                acc.routine @r func(@f) vector
 *     acc.loop vector { func.call @f() }     ->     acc.routine @r2 func(@f$seq) seq
 *                                                   acc.loop vector { func.call @f$seq() }
 */
import * as acc from "../../../dialects/acc/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { boundName, deviceTypeOption, routinesOf } from "../../analysis/device-code.ts";
import { calledSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { setReferencedSymbol } from "../../rewrite.ts";
import { WORKER } from "../dimensions.ts";
import { Levels, rankOf, SEQUENTIAL } from "../schedule/levels.ts";

const SUFFIX = "$seq";

export const sequentialRoutines = definePass("acc-sequential-routines", {
  summary:
    "Gives each worker and vector routine a `seq` twin, and calls that from a loop that has taken the routine's level.",
  description: "Every such routine that the module defines gets one, since another file may call it so.",
  options: { "device-type": deviceTypeOption },
  run(module, { options, diagnostics }) {
    const symbols = symbolsOf(module);
    const levels = new Levels(options["device-type"], symbols);
    const hasLanes = (op: Operation): boolean =>
      op.has("function") && levels.routineRank(op) >= rankOf(WORKER) && levels.routineRank(op) < SEQUENTIAL;
    const routines = new Map([...symbols].filter(([, op]) => hasLanes(op)));
    if (routines.size === 0) return;
    const twins = new Set([...routines].flatMap(([name, op]) => (op.body ? addTwin(name, op) : [])));
    const declared = new Set<string>();
    const isTaken = (call: Operation): boolean =>
      call.closest(
        (outer) =>
          twins.has(outer) ||
          (outer.is(acc.LoopOp) && levels.statedDims(outer).some((dim) => rankOf(dim) >= levels.calledRank(call))),
      ) !== undefined;
    module.walk((call) => {
      const name = calledSymbol(call) ?? "";
      const callee = routines.get(name);
      if (!callee || !isTaken(call)) return;
      if (boundName(routinesOf(callee, symbols), levels.device) !== undefined)
        return diagnostics.unsupported(spanOf(call), "calling a routine with 'bind' from a loop of its own level");
      if (!callee.body && !declared.has(name)) addTwin(name, callee);
      declared.add(name);
      setReferencedSymbol(call, name + SUFFIX);
    });
  },
});

function addTwin(name: string, procedure: Operation): Operation {
  const twin = new Cloner().op(procedure);
  const sym_name = `acc_routine_${name}${SUFFIX}`;
  twin.set({ sym_name: name + SUFFIX });
  twin.attributes?.delete("fir.bindc_name");
  twin.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get([sym_name]));
  Builder.after(procedure).insert(twin);
  Builder.after(twin).create(acc.RoutineOp, { sym_name, func_name: [name + SUFFIX], seq: ["none"] });
  return twin;
}
