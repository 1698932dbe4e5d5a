/** Parses OpenMP's directives among the lines, and leaves out those that have no effect. */
import { endedBy, parseOpenMp, type OpenMpDirective } from "../../openmp/parse.ts";
import { listedCopies, startsTask } from "../../openmp/sharing.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { OMP_SENTINEL } from "../source/index.ts";
import { directiveSyntax } from "./directives.ts";
import type { Line } from "./lines.ts";

function hasEffect(directive: OpenMpDirective): boolean {
  if (directive.form === "declaration") return directive.listed.length > 0;
  return directive.form === "loop" || startsTask(directive) || listedCopies(directive).length > 0;
}

/** The directives that remain become lines of the kinds `openmp`, `openmp_declaration` and `openmp_end`. */
export function withOpenMp(lines: readonly Line[], mode: "all" | "simd", diagnostics: Diagnostics): Line[] {
  const open: OpenMpDirective[] = [];
  const kept = lines.flatMap((line): Line | Line[] => {
    const { kind, node } = line;
    if (kind !== "directive" || !node.text.startsWith(OMP_SENTINEL)) return line;
    const span = { source: node.source, start: node.start + OMP_SENTINEL.length, end: node.end };
    const innermost = open.at(-1);
    if (innermost && endedBy(span, directiveSyntax) === innermost.names.join(" ")) {
      open.pop();
      return hasEffect(innermost) ? { kind: "openmp_end", node, openmp: innermost } : [];
    }
    const openmp = parseOpenMp(span, directiveSyntax, mode, diagnostics);
    if (openmp?.form === "block") open.push(openmp);
    if (!openmp || !hasEffect(openmp)) return [];
    return { kind: openmp.form === "declaration" ? "openmp_declaration" : "openmp", node, openmp };
  });
  const unended = open.at(-1);
  if (unended) {
    const name = unended.names.join(" ");
    diagnostics.error("unmatched-end", unended.span, `this OpenMP '${name}' has no 'end ${name}'`);
  }
  return kept;
}
