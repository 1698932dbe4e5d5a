/** Warns of `copy(a[n])` or `copy(a(n))`, which moves one number, where a section of `n` was most likely meant. */
import { decode, spanText } from "../../source/text.ts";
import { allocatingClauses } from "../clauses.ts";
import { replacing } from "../fixes.ts";
import type { TypeClass } from "../model.ts";
import { walkOutline, type Construct } from "../outline.ts";
import type { ConstructContext } from "./context.ts";

const numbers: readonly TypeClass[] = ["integer", "real", "complex", "logical"];
/**
 * Matches an operand whose one subscript starts with a name. A subscript that is a number is taken to mean that
 * element.
 */
const SUBSCRIPTED = /^([\w.%>-]+\s*[[(])\s*([a-z_][^,[\]()]*)([\])])$/i;

export function checkElements({ directive, body }: Construct, { around, diagnostics }: ConstructContext): void {
  // Each iteration of a loop may move an element of its own.
  if (around.some(({ kind }) => kind === "loop")) return;
  for (const clause of directive.clauses) {
    for (const { span, operand } of allocatingClauses.includes(clause.name) ? clause.arguments : []) {
      if (operand?.expr?.kind !== "data" || operand.expr.form !== "element" || !numbers.includes(operand.type))
        continue;
      const [written, start, length, end] = SUBSCRIPTED.exec(spanText(span)) ?? [];
      if (written === undefined || mentions(body, written)) continue;
      const section = `${start}:${length}${end}`;
      diagnostics.report({
        rule: "single-element",
        severity: "warning",
        span,
        message: `'${decode(written)}' is one element; did you mean '${decode(section)}'?`,
        fix: replacing(span, section, false),
      });
    }
  }
}

/** Whether the construct's own code names just that element. */
function mentions(body: Construct["body"], element: string): boolean {
  const wanted = element.replace(/\s/g, "");
  let found = false;
  walkOutline(body, (node) => {
    if (node.kind !== "access" || node.whole) return;
    const { source, start } = node.span;
    found ||= source.text
      .slice(start, start + 2 * element.length)
      .replace(/\s/g, "")
      .startsWith(wanted);
  });
  return found;
}
