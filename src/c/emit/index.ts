/** Emits CIR for a typed translation unit. */
import { ArrayAttr, boolAttr, StringAttr } from "../../ir/attributes.ts";
import type { Operation } from "../../ir/operation.ts";
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { Level } from "../../openacc/levels.ts";
import { InputError } from "../../source/diagnostic.ts";
import { spanText } from "../../source/text.ts";
import type { Expr } from "../model/expressions.ts";
import type { FunctionSymbol, TranslationUnit, Variable } from "../model/symbols.ts";
import { walk } from "../model/walk.ts";
import { avoidComplexRuntime } from "./acc/device-code.ts";
import { sourceEmitter } from "./acc/source.ts";
import { emitDefinition } from "./definitions.ts";
import { entryPoints } from "./entry-points.ts";
import { FunctionEmitter } from "./function.ts";
import { checkLinkNames } from "./link-names.ts";
import { UnitEmitter } from "./unit.ts";

/** Whether a symbol is emitted even if nothing in this unit uses it. */
function isRoot(symbol: Variable | FunctionSymbol): boolean {
  const isFunction = symbol.kind === "function";
  if (!(isFunction ? symbol.definition : symbol.data) && symbol.alias === undefined) return false;
  if (isFunction && (symbol.constructorPriority ?? symbol.destructorPriority) !== undefined) return true;
  return (
    symbol.linkage === "external" ||
    symbol.linkage === "weak" ||
    symbol.section !== undefined ||
    symbol.retained === true
  );
}

function requireSymbols(unit: UnitEmitter, { symbols, routines, directives }: TranslationUnit): void {
  for (const symbol of symbols) if (isRoot(symbol)) unit.symbolOp(symbol);
  for (const { target } of routines) if (target) unit.symbolOp(target);
  for (const { clauses } of [...directives, ...routines.map(({ directive }) => directive)]) {
    for (const { operand } of clauses.flatMap((clause) => clause.arguments)) {
      if (!operand) continue;
      walk(operand.expr, (node) => {
        if (node.kind === "function" || (node.kind === "variable" && node.symbol.linkName)) unit.symbolOp(node.symbol);
      });
    }
  }
}

/** Returns the symbol that a `bind` clause names, which may be a function that is not declared. */
function symbolNamedBy(expr: Expr): string {
  if (expr.kind === "function") return expr.symbol.linkName;
  return expr.kind === "address" ? symbolNamedBy(expr.operand) : spanText(expr.span);
}

/** Runs `emit`, and reports what it cannot compile. */
function reporting(unit: UnitEmitter, emit: () => void): void {
  try {
    emit();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    unit.diagnostics.report(error.diagnostic);
  }
}

/** Emits a unit's module. `levels` has the level of parallelism that each lambda takes from the loops in it. */
export function emitUnit(
  model: TranslationUnit,
  { diagnostics, options }: Pick<FrontEndContext, "diagnostics" | "options">,
  levels: ReadonlyMap<string, Level>,
): Operation {
  const unit = new UnitEmitter(model, diagnostics, options.exceptions !== false);
  const { module, acc } = unit;
  module.setAttribute("cir.triple", StringAttr.get(model.target.triple));
  for (const liberty of model.forbidden) module.setAttribute(`cir.no_${liberty.replace("-", "_")}`, boolAttr(true));
  if (model.assembly.length > 0)
    module.setAttribute("llvm.module_asm", ArrayAttr.get(model.assembly.map((text) => StringAttr.get(text))));
  requireSymbols(unit, model);
  // Emitting a definition may add more to the list.
  for (const symbol of unit.pending) reporting(unit, () => emitDefinition(unit, symbol));
  unit.placeSymbols();
  if (diagnostics.errorCount === 0) checkLinkNames(module, diagnostics);
  for (const { directive, target } of model.routines) {
    if (target) acc.routine(directive, unit.symbolOp(target), symbolNamedBy);
  }
  acc.implicitRoutines(levels);
  for (const directive of model.directives) {
    reporting(unit, () =>
      acc.declareGlobals(directive, (builder) => sourceEmitter(new FunctionEmitter(unit, builder, entryPoints))),
    );
  }
  acc.finish();
  if (unit.types.hasComplex) avoidComplexRuntime(module);
  return module;
}
