/** Lets the checker see the directives in templates that the unit never instantiates, with their parameters unknown. */
import { Diagnostics } from "../../../../source/diagnostic.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type { Sema } from "../../sema.ts";
import { defineInstance, newInstance, recordIn } from "./class-templates.ts";
import type { ClassTemplate, FunctionTemplate } from "../entities.ts";
import { substitute } from "./function-templates.ts";
import { instantiating } from "../state.ts";
import { placeholders } from "./template-arguments.ts";
import { ensureDefined } from "../declarations/usage.ts";

/** Whatever else goes wrong may be only for want of the arguments. */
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
  const scratch = (cppState.late = new Diagnostics());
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
