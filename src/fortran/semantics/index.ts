/** Builds the typed model of a Fortran file. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import { InputError } from "../../source/diagnostic.ts";
import { remembered } from "../../source/maps.ts";
import type { SourceFile } from "../../source/text.ts";
import type { Program } from "../model/index.ts";
import { ModuleLoader } from "../modules/load.ts";
import { parseFile } from "../syntax/index.ts";
import { isUnit, type FileMember, type UnitSyntax } from "../syntax/units.ts";
import { declarativeDirective } from "./acc/directives.ts";
import { startBudget } from "./constants/budget.ts";
import { checkImplicitCalls } from "./restrictions.ts";
import { Names } from "./scope.ts";
import { analyseUnit, kindOfUnit, moduleKey, type AnalysedUnit } from "./units.ts";

export interface AnalysedProgram extends Program {
  readonly units: readonly AnalysedUnit[];
  /** The checksums of the module files that were read, by module name. */
  readonly checksums: ReadonlyMap<string, string>;
}

export const isModule = ({ kind }: Pick<AnalysedUnit, "kind">): boolean => kind === "module" || kind === "submodule";

function checkNames(units: readonly UnitSyntax[], file: Names): void {
  const seen = new Map<string, UnitSyntax>();
  for (const unit of units) {
    const kind = kindOfUnit(unit);
    const key = kind === "program" ? "a main program" : `a ${kind.replace("-", " ")} '${moduleKey(unit)}'`;
    const { node } = unit.heading ?? unit.items[0] ?? unit.end;
    if (seen.has(key) && file.diagnostics.errorCount === 0)
      file.fault(node, `this file already has ${key}`, "redeclared");
    seen.set(key, unit);
  }
}

/** Analyses each unit in order, but a module before whatever uses it. */
function analyseUnits(
  members: readonly FileMember[],
  file: Names,
  loader: ModuleLoader,
  done: Map<UnitSyntax, AnalysedUnit>,
): void {
  const units = members.filter(isUnit);
  checkNames(units, file);
  for (const unit of units) if (kindOfUnit(unit) === "subprogram") loader.externals.add(moduleKey(unit));
  const analyse = (unit: UnitSyntax): Names => remembered(done, unit, () => analyseUnit(unit, file)).scope;
  const modules = new Set(units.filter((unit) => isModule({ kind: kindOfUnit(unit) })));
  for (const unit of modules) loader.local.set(moduleKey(unit), () => analyse(unit));
  for (const unit of units) {
    if (modules.has(unit)) loader.whileLoading(moduleKey(unit), () => analyse(unit));
    else analyse(unit);
  }
  checkImplicitCalls(loader.implicitCalls, [...done.values()], file);
  // The external procedures are defined only now, so that they do not make the interfaces of calls explicit.
  const between = members.filter((member) => !isUnit(member));
  for (const { procedure } of between.length > 0 ? done.values() : []) if (procedure) file.define(procedure);
  for (const member of between) if (!isUnit(member)) declarativeDirective(member.node, file, false);
}

export function analyseProgram(source: SourceFile, context: FrontEndContext): AnalysedProgram {
  const loader = new ModuleLoader(context);
  const budget = startBudget(loader);
  const scope = new Names("file", "", { analysis: loader, diagnostics: context.diagnostics });
  const done = new Map<UnitSyntax, AnalysedUnit>();
  try {
    const { members, gaps } = parseFile(source, context);
    scope.gaps = gaps;
    analyseUnits(members, scope, loader, done);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    context.diagnostics.report(error.diagnostic);
  }
  return { units: [...done.values()], scope, budget, unfitCalls: loader.unfitCalls, checksums: loader.checksums };
}
