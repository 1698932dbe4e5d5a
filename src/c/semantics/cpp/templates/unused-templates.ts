/** Lets the checker see the directives in templates that the unit never instantiates, with their parameters unknown. */
import { Diagnostics } from "../../../../source/diagnostic.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type { Sema } from "../../sema.ts";
import { defineInstance, newInstance } from "./class-templates.ts";
import type { ClassTemplate, FunctionTemplate } from "../entities.ts";
import { placeholders } from "./dependent.ts";
import { substitute } from "./function-templates.ts";
import { instantiating } from "../state.ts";
import { recordIn } from "./syntax.ts";
import { ensureDefined } from "../declarations/usage.ts";

/** Only these rules are reported, since any other error may come from not knowing the template arguments. */
const SURE_RULES = /directive|clause|device-type/;

function dependentFunctions(sema: Sema, template: ClassTemplate | FunctionTemplate): (FunctionSymbol | undefined)[] {
  const { source } = template;
  if (template.kind === "function-template") return [substitute(sema, template, placeholders(source))];
  if (!recordIn(source.node).field("body")) return [];
  const info = newInstance(sema, template, placeholders(source));
  defineInstance(sema, info, source, placeholders(source));
  return info.methods;
}

export function analyseUnusedTemplates(sema: Sema): void {
  const { cppState } = sema;
  const { late } = cppState;
  const scratch = new Diagnostics();
  cppState.late = scratch;
  for (const template of [...cppState.templates]) {
    const { whole } = template.source;
    if (template.instances.size > 0 || sema.inLibrary(whole) || !whole.text.includes("#pragma acc")) continue;
    const found = instantiating(
      sema,
      template.home,
      whole,
      () => "",
      () => dependentFunctions(sema, template),
    );
    for (const symbol of found) if (symbol) ensureDefined(sema, symbol, whole);
  }
  cppState.late = late;
  for (const diagnostic of scratch.all) if (SURE_RULES.test(diagnostic.rule)) late.report({ ...diagnostic, notes: [] });
}
