/** Which warnings a user wants to see, and which are errors. Only a waivable error can be turned off. */
import type { ResolvedDiagnostic } from "../source/resolved.ts";
import { catalogue, type RuleName } from "../source/rules.ts";

export interface Policy {
  /** Makes errors of the warnings about portability and about calls that GPUs lack. */
  readonly strict?: boolean;
  /** The rules whose warnings, or waivable errors, are left out. */
  readonly disabled?: readonly string[];
  /** Leaves out every warning that is not made an error by `strict`. */
  readonly quiet?: boolean;
  /** Makes every warning an error. */
  readonly fatal?: boolean;
  /** What becomes of some warnings, whatever `fatal` says. A key is a rule's name or a diagnostic's `alias`. */
  readonly chosen?: Readonly<Record<string, "error" | "warning" | "off" | undefined>>;
}

/** The rules for code that some compiler or device refuses. */
const UNPORTABLE: readonly RuleName[] = ["portability", "host-library-call"];

/** `acclower-ignore`, for every warning on its line, or `acclower-ignore(rule, rule)`. */
const IGNORE = /(?:\/\/|\/\*|!).*?\bacclower-ignore\b(?:\(([^)]*)\))?/;

function isIgnored({ rule, alias, site, trail }: ResolvedDiagnostic): boolean {
  return [site, ...trail.map((note) => note.site)].some((each) => {
    const comment = each?.lineText.includes("acclower-ignore") && IGNORE.exec(each.lineText);
    return (
      comment && (comment[1] === undefined || comment[1].split(",").some((name) => [rule, alias].includes(name.trim())))
    );
  });
}

export function applyPolicy(
  diagnostics: readonly ResolvedDiagnostic[],
  { strict, disabled, quiet, fatal, chosen }: Policy,
): ResolvedDiagnostic[] {
  return diagnostics.flatMap((diagnostic) => {
    if (diagnostic.severity !== "warning") return diagnostic;
    if (disabled?.some((name) => name === diagnostic.rule || name === diagnostic.alias)) return [];
    if (catalogue[diagnostic.rule].severity === "waivable") return { ...diagnostic, severity: "error" };
    if (isIgnored(diagnostic)) return [];
    if (strict && UNPORTABLE.includes(diagnostic.rule)) return { ...diagnostic, severity: "error" };
    const choice = chosen?.[diagnostic.alias ?? diagnostic.rule] ?? chosen?.[diagnostic.rule];
    if (quiet || choice === "off") return [];
    const isError = choice === undefined ? fatal : choice === "error";
    return isError ? { ...diagnostic, severity: "error" } : diagnostic;
  });
}
