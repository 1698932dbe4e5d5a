/** Turns the model of one Fortran file into a module of HLFIR and FIR, as Flang's back end reads it. */
import { setTarget } from "../../dialects/target.ts";
import { StringAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";
import type { FrontEndContext } from "../../openacc/front-end.ts";
import { addAssembly } from "../../passes/lowering/note-target.ts";
import { chosenTarget } from "../../source/cpu-targets.ts";
import { InputError } from "../../source/diagnostic.ts";
import { unfitCallAssembly } from "../../source/notes.ts";
import type * as model from "../model/index.ts";
import { declareModuleData } from "./acc/declare.ts";
import { emitRoutines } from "./acc/routines.ts";
import { ModuleContext } from "./context.ts";
import { entryPoints } from "./evaluate.ts";
import { setsRounding } from "./float-environment.ts";
import { defineGlobalsOf } from "./globals.ts";
import { checkAllocatorNames, checkLinkNames } from "./link-names.ts";
import { defineFunction, defineStartup, functionOf, markHost } from "./procedures.ts";
import { emitTypeInfo } from "./type-info/index.ts";

const withInner = (unit: model.ProgramUnit): model.ProgramUnit[] => [unit, ...unit.contains.flatMap(withInner)];
const isExecutable = ({ kind }: model.ProgramUnit): boolean => kind === "program" || kind === "subprogram";

/** Emits a file's module. `isRoutine` says which procedures may run on a device. */
export function emitUnit(
  program: model.Program,
  { diagnostics, options, environment }: FrontEndContext,
  isRoutine: (procedure: model.Procedure) => boolean,
): Operation {
  const target = chosenTarget({ options, environment });
  const module = new ModuleContext(diagnostics, options, target, isRoutine, program.budget, entryPoints);
  setTarget(module.module, target);
  module.module.setAttribute("fir.defaultkind", StringAttr.get("a1c4d8i4l4r4"));
  module.module.setAttribute("fir.kindmap", StringAttr.get(""));
  const units = program.units.flatMap(withInner);
  module.changesRounding = options.accessesFloatEnvironment ?? units.some(({ body }) => setsRounding(body));
  /** Runs a step for each unit. An error ends the work on its own unit only. */
  const forEachUnit = (emit: (unit: model.ProgramUnit) => void): void => {
    for (const unit of units) {
      module.builder.location = unit.span;
      try {
        emit(unit);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        diagnostics.report(error.diagnostic);
      }
    }
  };

  forEachUnit((unit) => {
    if (isExecutable(unit)) for (const each of [unit.procedure, ...unit.entries]) functionOf(module, unit, each);
  });
  forEachUnit(({ scope }) => defineGlobalsOf(module, scope));
  forEachUnit((unit) => {
    for (const type of unit.scope.types) if (!isExecutable(unit)) module.types.record(type);
    if (!isExecutable(unit)) return declareModuleData(module, unit.scope);
    const procedures = [unit.procedure, ...unit.entries];
    const onDevice = procedures.some((each) => each && isRoutine(each));
    for (const each of procedures) defineFunction(module, unit, each, onDevice);
    for (const inner of unit.contains) markHost(functionOf(module, inner, inner.procedure), unit);
    if (unit.kind === "program") defineStartup(module, unit);
  });
  checkLinkNames(module.module, diagnostics);
  checkAllocatorNames(module.module, module.symbols, diagnostics);
  if (diagnostics.errorCount > 0) return module.module;
  for (const call of program.unfitCalls) addAssembly(module.module, unfitCallAssembly(call));
  emitTypeInfo(module);
  emitRoutines(module, [program.scope, ...units.map(({ scope }) => scope)]);
  module.acc.finish();
  return module.module;
}
