/** Gives routines their device versions, and moves those into the device module. */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType } from "../../../dialects/acc/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { nameOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { declareLike } from "../../acc/bind-routine.ts";
import { stripHostDirectives } from "../../acc/specialize-for-device.ts";
import { boundName, deviceTypeOption, isRoutine, routinesOf } from "../../analysis/device-code.ts";
import { DEVICE_SUFFIX } from "../../../source/source-names.ts";
import { definePass } from "../../pass.ts";
import { Levels } from "../schedule/levels.ts";
import { deviceModuleOf, importSymbols } from "./module.ts";

export const routineLowering = definePass("acc-routine-lowering", {
  summary:
    "Copies each routine that the module defines, as a function marked `acc.specialized_routine` with its level.",
  description:
    "The copy loses its data and compute directives. A routine that is bound to another name on the device gets none.",
  options: { "device-type": deviceTypeOption },
  run(module, { options }) {
    const symbols = symbolsOf(module);
    const levels = new Levels(options["device-type"] as DeviceType, symbols);
    for (const [funcName, procedure] of symbols) {
      const routines = procedure.has("function") && procedure.body ? routinesOf(procedure, symbols) : [];
      if (routines.length === 0 || (boundName(routines, levels.device) ?? funcName) !== funcName) continue;
      const copy = new Cloner().op(procedure);
      copy.set({ sym_name: funcName + DEVICE_SUFFIX });
      copy.attributes!.delete(acc.ROUTINE_INFO);
      const specialized = { routine: nameOf(routines[0])!, level: levels.routineLevel(procedure), funcName };
      copy.setAttribute(acc.SPECIALIZED_ROUTINE, acc.SpecializedRoutineAttr.get(specialized));
      Builder.after(procedure).insert(copy);
      stripHostDirectives(copy);
    }
  },
});

export const routineToGpuFunc = definePass("acc-routine-to-gpu-func", {
  summary: "Moves the device versions of routines into the device module, under their own names.",
  description: `They stay functions of the host dialect, since its calls can name nothing else. What they refer to is declared there, or
copied if it is a global.`,
  run(module) {
    const specialized = module.body.ops.filter(({ attributes }) => attributes?.has(acc.SPECIALIZED_ROUTINE));
    if (specialized.length === 0) return;
    const device = deviceModuleOf(module);
    for (const routine of specialized) {
      const { funcName } = routine.attributes!.get(acc.SPECIALIZED_ROUTINE)!.as(acc.SpecializedRoutineAttr)!;
      routine.set({ sym_name: funcName });
      device.body.insert(routine);
    }
    importSymbols(module);
  },
});

export const bindTargets = definePass("acc-routine-bind-targets", {
  summary:
    "Makes a routine of each procedure that a `bind` clause names, with the clauses of the routine that it stands for.",
  options: { "device-type": deviceTypeOption },
  run: (module, { options }) => makeRoutinesOfBoundProcedures(module, options["device-type"] as DeviceType),
});

function makeRoutinesOfBoundProcedures(module: Operation, device: DeviceType): void {
  const symbols = symbolsOf(module);
  for (const procedure of [...symbols.values()]) {
    const routines = routinesOf(procedure, symbols);
    const name = boundName(routines, device);
    if (name === undefined || name === nameOf(procedure)) continue;
    if (!symbols.has(name)) symbols.set(name, declareLike(procedure, name, module));
    const target = symbols.get(name)!;
    if (isRoutine(target)) continue;
    const binds = {
      bindIdName: undefined,
      bindIdNameDeviceType: undefined,
      bindStrName: undefined,
      bindStrNameDeviceType: undefined,
    };
    const sym_name = `${nameOf(routines[0])}_bound`;
    Builder.after(target).create(acc.RoutineOp, {
      ...routines[0].fields,
      ...binds,
      sym_name,
      func_name: [name],
      nohost: false,
    });
    target.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get([sym_name]));
  }
}
