/** The Fortran front end. */
import { unitViews, type FrontEndContext, type Unit } from "../openacc/front-end.ts";
import { routineNames } from "../openacc/routines/index.ts";
import type { SourceFile } from "../source/text.ts";
import { emitUnit } from "./emit/index.ts";
import type { Program } from "./model/index.ts";
import { moduleFiles } from "./modules/write.ts";
import { outlineProgram } from "./outline/index.ts";
import { linkNameOf } from "./outline/symbols.ts";
import { analyseProgram, isModule } from "./semantics/index.ts";

export { scanModules } from "./modules/scan.ts";

export function analyseFortran(file: SourceFile, context: FrontEndContext): Unit & { readonly program: Program } {
  const program = analyseProgram(file, context);
  return {
    program,
    moduleFiles: () => moduleFiles(program.units.filter(isModule), program.checksums),
    ...unitViews(
      () => outlineProgram(program, file, context.options.fixedForm === true),
      routineNames,
      (routines) => emitUnit(program, context, (procedure) => routines.has(linkNameOf(procedure))),
    ),
  };
}
