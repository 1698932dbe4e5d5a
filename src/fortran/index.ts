/** The Fortran front end. */
import type { FrontEndContext, Unit } from "../openacc/front-end.ts";
import type { Outline } from "../openacc/outline.ts";
import { routineNames } from "../openacc/routines/index.ts";
import type { SourceFile } from "../source/text.ts";
import { emitUnit } from "./emit/index.ts";
import type { Program } from "./model/index.ts";
import { moduleText } from "./modules/write.ts";
import { outlineProgram } from "./outline/index.ts";
import { linkNameOf } from "./outline/symbols.ts";
import { analyseProgram, isModule } from "./semantics/index.ts";
import { moduleKey } from "./semantics/units.ts";

export { scanModules } from "./modules/scan.ts";

export function analyseFortran(file: SourceFile, context: FrontEndContext): Unit & { readonly program: Program } {
  const program = analyseProgram(file, context);
  let kept: Outline | undefined;
  const outline = (): Outline => (kept ??= outlineProgram(program, file, context.options.fixedForm === true));
  return {
    program,
    outline,
    moduleFiles: () =>
      program.units.filter(isModule).map((unit) => ({ name: `${moduleKey(unit.syntax)}.mod`, text: moduleText(unit) })),
    emit() {
      const routines = routineNames(outline());
      // The module needs the memory.
      kept = undefined;
      return emitUnit(program, context, (procedure) => routines.has(linkNameOf(procedure)));
    },
  };
}
