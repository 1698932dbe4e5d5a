/** The Fortran front end. */
import { unitViews, type FrontEndContext, type Unit } from "../openacc/front-end.ts";
import type { Outline } from "../openacc/outline.ts";
import { routineNames } from "../openacc/routines/index.ts";
import type { SourceFile } from "../source/text.ts";
import { emitUnit } from "./emit/index.ts";
import type { Procedure, Program } from "./model/index.ts";
import { moduleFiles } from "./modules/write.ts";
import { outlineProgram } from "./outline/index.ts";
import { hasOnlyPlainDeviceCode } from "./outline/plain-code.ts";
import { linkNameOf } from "./outline/symbols.ts";
import { analyseProgram, isModule } from "./semantics/index.ts";

export { scanModules } from "./modules/scan.ts";

export function analyseFortran(file: SourceFile, context: FrontEndContext): Unit & { readonly program: Program } {
  const program = analyseProgram(file, context);
  const views = unitViews(
    () => outlineProgram(program, file, context.options.fixedForm === true),
    routineTest,
    (isRoutine) => emitUnit(program, context, isRoutine),
  );
  return {
    program,
    ...views,
    moduleFiles: () => moduleFiles(program.units.filter(isModule), program.checksums),
    mayHideCalls() {
      const isRoutine = routineTest(views.outline());
      return !program.units.every((unit) => hasOnlyPlainDeviceCode(unit, isRoutine));
    },
  };
}

/** Returns a test of whether a procedure may run on a device. */
function routineTest(outline: Outline): (procedure: Procedure) => boolean {
  const routines = routineNames(outline);
  return (procedure) => routines.has(linkNameOf(procedure));
}
