/** Remarks on what a program's own clauses ask for. What is left to the compiler, its passes remark on. */
import type { ClauseName } from "../openacc/clauses.ts";
import { dataOperands, spellingOf, walkOutline, type Outline, type OutlineDirective } from "../openacc/outline.ts";
import type { Diagnostics } from "../source/diagnostic.ts";
import { decode, spanText } from "../source/text.ts";
import type { RuleName } from "../source/rules.ts";

const rules: Partial<Record<ClauseName, RuleName>> = {
  private: "private-variable",
  firstprivate: "private-variable",
  reduction: "reduction-variable",
};

export function remarkOnClauses({ conventions, definitions, directives }: Outline, diagnostics: Diagnostics): void {
  function remarkOn(directive: OutlineDirective): void {
    for (const { clause, span } of dataOperands(directive)) {
      const { name, modifiers, operator } = clause;
      const listed = modifiers.length > 0 ? `${modifiers.join(", ")}: ` : "";
      const prefix = operator ? `${spellingOf(operator, conventions)}:` : listed;
      const where = ["update", "enter data", "exit data", "declare"].includes(directive.name)
        ? `${directive.name} `
        : "";
      const message = `explicit ${where}${name}(${prefix}${decode(spanText(span)).replace(/\s+/g, " ")})`;
      diagnostics.report({ rule: rules[name] ?? "explicit-data", severity: "remark", span: directive.span, message });
    }
  }
  for (const directive of directives) remarkOn(directive);
  for (const { body } of definitions) {
    walkOutline(body, (node) => void (node.kind === "construct" && remarkOn(node.directive)));
  }
}
