/** Analyses a C++ unit: its items, then the definitions that they turn out to need. */
import type { Diagnostic } from "../../../source/diagnostic.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import type { Sema } from "../sema.ts";
import { callWholeVariants, exportVariants } from "./classes/variants.ts";
import { predeclareAllocation } from "./expressions/allocation.ts";
import { listedItems } from "./declarations/declarations.ts";
import { forgetDependentTypes } from "./templates/dependent.ts";
import { finishRoutines } from "./directives.ts";
import { finishStatics } from "./declarations/statics.ts";
import { analyseUnusedTemplates } from "./templates/unused-templates.ts";
import { defineNeeded } from "./declarations/usage.ts";

export function analyseCpp(sema: Sema, items: readonly Syntax.Node[]): void {
  const { cppState } = sema;
  forgetDependentTypes();
  predeclareAllocation(sema, { source: sema.text, start: 0, end: 0 });
  listedItems(sema, items);
  defineNeeded(sema);
  // Only the checker tolerates missing headers, and nothing is emitted for it.
  if (sema.context.options.tolerateMissingIncludes) analyseUnusedTemplates(sema);
  for (const symbol of cppState.exported)
    if (symbol.kind === "function" && symbol.definition) exportVariants(sema, symbol);
  defineNeeded(sema);
  finishRoutines(sema);
  finishStatics(sema);
  defineNeeded(sema);
  callWholeVariants(sema);
  for (const symbol of sema.symbols) {
    if (symbol.linkage === "shared" && !(symbol.kind === "function" ? symbol.definition : symbol.data))
      symbol.linkage = "external";
  }
  for (const symbol of cppState.exported) if (symbol.linkage === "shared") symbol.linkage = "weak";
  for (const record of cppState.lazyClasses) record.instantiate = undefined;
}

/** Returns the diagnostics of instantiations. Each appears once, however many instances repeat it. */
export function lateDiagnostics(sema: Sema): Diagnostic[] {
  const seen = new Set<string>();
  return sema.cppState.late.all.filter(({ span, message }) => {
    const key = `${span.start} ${message}`;
    return !seen.has(key) && seen.add(key);
  });
}
