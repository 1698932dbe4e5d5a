/** Applies the safe fixes among some diagnostics to the files' bytes, and changes nothing else. */
import { realPathOf, type FileSystem } from "../source/environment.ts";
import type { ResolvedDiagnostic, ResolvedFix, Site } from "../source/resolved.ts";

type Edit = ResolvedFix["edits"][number];

export interface FixedFiles {
  /** The old and the new bytes, by real path. */
  readonly files: ReadonlyMap<string, { readonly before: string; readonly after: string }>;
  readonly applied: number;
}

/** A fix is applied whole or not at all: not if it meets an earlier one, or if a file has changed since it was checked. */
export function applyFixes(diagnostics: readonly ResolvedDiagnostic[], files: FileSystem): FixedFiles {
  const plans = new Map<string, { text: string; edits: Edit[] }>();
  function planFor({ path }: Site): { text: string; edits: Edit[] } {
    const real = realPathOf(files, path);
    const plan = plans.get(real) ?? { text: files.read(path) ?? "", edits: [] };
    plans.set(real, plan);
    return plan;
  }

  let applied = 0;
  for (const { fix } of diagnostics) {
    if (!fix?.safe) continue;
    // One fix may reach a file by two names, or through two files that include it.
    const fresh = fix.edits.filter((edit, index) => {
      const plan = planFor(edit.site);
      const earlier = fix.edits.slice(0, index).filter(({ site }) => planFor(site) === plan);
      return ![...plan.edits, ...earlier].some((other) => isSame(edit, other));
    });
    const fits = ({ site }: Edit): boolean => {
      const { text, edits } = planFor(site);
      const lineStart = site.start - site.column + 1;
      const unchanged = text.slice(lineStart, lineStart + site.lineText.length + 2).split(/\r?\n/)[0] === site.lineText;
      return unchanged && edits.every((other) => other.site.end < site.start || site.end < other.site.start);
    };
    if (fresh.length === 0 || !fresh.every(fits)) continue;
    for (const edit of fresh) planFor(edit.site).edits.push(edit);
    applied++;
  }

  const changed = [...plans].filter(([, { edits }]) => edits.length > 0);
  return {
    files: new Map(changed.map(([path, { text, edits }]) => [path, { before: text, after: edited(text, edits) }])),
    applied,
  };
}

function isSame(a: Edit, b: Edit): boolean {
  return a.site.start === b.site.start && a.site.end === b.site.end && a.replacement === b.replacement;
}

function edited(text: string, edits: readonly Edit[]): string {
  let result = "";
  let at = 0;
  for (const { site, replacement } of edits.toSorted((a, b) => a.site.start - b.site.start)) {
    result += text.slice(at, site.start) + replacement;
    at = site.end;
  }
  return result + text.slice(at);
}
