/** Which warnings a user wants to see, and which are errors. Only a waivable error can be turned off. */
import type { ResolvedDiagnostic } from "../source/resolved.ts";
import { catalogue } from "../source/rules.ts";

export interface Policy {
  /** Makes portability warnings errors. */
  readonly strict?: boolean;
  /** The rules whose warnings, or waivable errors, are left out. */
  readonly disabled?: readonly string[];
}

/** `acclower-ignore`, for every warning on its line, or `acclower-ignore(rule, rule)`. */
const IGNORE = /(?:\/\/|\/\*|!).*?\bacclower-ignore\b(?:\(([^)]*)\))?/;

function isIgnored({ rule, site, trail }: ResolvedDiagnostic): boolean {
  return [site, ...trail.map((note) => note.site)].some((each) => {
    const comment = each?.lineText.includes("acclower-ignore") && IGNORE.exec(each.lineText);
    return comment && (comment[1] === undefined || comment[1].split(",").some((name) => name.trim() === rule));
  });
}

export function applyPolicy(
  diagnostics: readonly ResolvedDiagnostic[],
  { strict, disabled }: Policy,
): ResolvedDiagnostic[] {
  return diagnostics.flatMap((diagnostic) => {
    if (diagnostic.severity !== "warning") return diagnostic;
    if (disabled?.includes(diagnostic.rule)) return [];
    if (catalogue[diagnostic.rule].severity === "waivable") return { ...diagnostic, severity: "error" };
    if (isIgnored(diagnostic)) return [];
    return strict && diagnostic.rule === "portability" ? { ...diagnostic, severity: "error" } : diagnostic;
  });
}
