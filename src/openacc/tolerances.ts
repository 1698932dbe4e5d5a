/** Clauses that the standard forbids and NVIDIA's compilers take. Each becomes what it plainly means, with a warning. */
import type { Diagnostics } from "../source/diagnostic.ts";
import { spanText } from "../source/text.ts";
import { directives } from "./directives.ts";
import { removing } from "./fixes.ts";
import type { Clause, ParsedDirective } from "./model.ts";

type Parsed = Clause<never>;

const areForSameDevices = (a: Parsed, b: Parsed): boolean => a.devices.join() === b.devices.join();
const wordingOf = ({ span }: Parsed): string => spanText(span).replace(/\s+/g, "");

/** Why a clause adds nothing, if it is one that the standard does not let stand there. */
function reasonToDrop(clause: Parsed, { name, clauses }: ParsedDirective): string | undefined {
  const count = directives[name].clauses[clause.name];
  const others = clauses.filter((other) => other !== clause && areForSameDevices(other, clause));
  const isRepeat = (other: Parsed): boolean =>
    other.span.start < clause.span.start && wordingOf(other) === wordingOf(clause);
  if ((count === "once" || count === "perDevice") && others.some(isRepeat)) return `'${clause.name}' is repeated`;
  if (clause.name === "independent" && others.some((other) => other.name === "seq"))
    return "'independent' conflicts with 'seq', so this loop runs in order";
  return undefined;
}

export function withTolerances(directive: ParsedDirective, diagnostics: Diagnostics): ParsedDirective {
  const clauses = directive.clauses.flatMap((clause): Parsed | [] => {
    const reason = directive.clauses.length > 1 ? reasonToDrop(clause, directive) : undefined;
    if (reason) diagnostics.extension(clause.span, reason, [], removing(clause));
    if (reason) return [];
    if (!directives[directive.name].toleratedClauses?.includes(clause.name)) return clause;
    diagnostics.extension(clause.span, `the standard has no '${clause.name}' on '${directive.name}'`);
    // A `kernels` construct gives the result of its code run in order, and finds the reductions of its loops.
    return clause.name === "reduction" ? { ...clause, name: "copy", operator: undefined } : clause;
  });
  return { ...directive, clauses };
}
