/** Fixes that add a `routine` directive. */
import { describeLevel, SEQ } from "../openacc/levels.ts";
import { isNohost, type Routine } from "../openacc/routines/settings.ts";
import type { ResolvedFix } from "../source/resolved.ts";
import type { ProcedureSummary } from "./summary.ts";

/** The clauses that give a procedure the same device version as `routines`, if they are the same for all devices. */
export function clausesLike(routines: readonly Routine[]): string | undefined {
  const [{ star, named }] = routines;
  if (star.level === undefined || star.bind || named) return undefined;
  return describeLevel(star.level) + (isNohost(routines) ? " nohost" : "");
}

/**
 * Adds the directive to each of `procedures`, but for one from a module, which gets it from there. There is no fix if
 * any has no place for it, since the files would then disagree. It is unsafe if a body may need another level.
 */
export function addingRoutine(
  procedures: readonly ProcedureSummary[],
  clauses: string | undefined = describeLevel(SEQ),
): ResolvedFix | undefined {
  if (procedures.some(({ insertion, imported }) => !insertion && !imported)) return undefined;
  const edits = procedures.flatMap(({ insertion }) =>
    insertion ? { site: insertion.site, replacement: `${insertion.before}${clauses}${insertion.after}` } : [],
  );
  if (edits.length === 0) return undefined;
  const safe = !procedures.some(({ parallel }) => parallel);
  return { title: `Add 'routine ${clauses}' to '${procedures[0].name}'`, safe, edits };
}
