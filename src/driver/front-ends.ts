/** The front end of each language. Each is loaded when first needed. */
import type { FrontEndContext, Unit } from "../openacc/front-end.ts";
import type { SourceFile } from "../source/text.ts";
import { isModulePath, type Input } from "./inputs.ts";

/** The base names of the module files that a Fortran file makes, and of those that it needs. */
export interface ModuleUse {
  readonly defines: readonly string[];
  readonly uses: readonly string[];
}

export interface FrontEnd {
  analyse(file: SourceFile, context: FrontEndContext): Unit;
  scanModules?(file: SourceFile, context: FrontEndContext): ModuleUse;
}

export async function frontEndFor({ path, options: { language } }: Input): Promise<FrontEnd> {
  if (isModulePath(path)) return { analyse: (await import("./module-input.ts")).readModule };
  if (language !== "fortran") return { analyse: (await import("../c/index.ts")).analyseC };
  const { analyseFortran, scanModules } = await import("../fortran/index.ts");
  return { analyse: analyseFortran, scanModules };
}
