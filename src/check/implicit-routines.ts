/** A procedure that device code reaches, in the file that defines it, gets an implicit `routine` (OpenACC 2.15.1). */
import { SEQ, type Level } from "../openacc/levels.ts";
import type { Call, Construct, Definition, Procedure } from "../openacc/outline.ts";
import { computeKind } from "../openacc/rules/context.ts";
import { siteOf, type Site } from "../source/resolved.ts";
import { highestLevel } from "./summarize-directives.ts";
import { bindsOf, isNohost, runsOwnBody, valuesOf, type Routine } from "./summary.ts";

/** A procedure on its way from the outline to the summary. */
export interface Draft {
  readonly procedure: Procedure;
  readonly definition: Definition | undefined;
  readonly routines: Routine[];
  /** Each with the constructs around it, from its compute construct inward. */
  readonly calls: { readonly call: Call; readonly constructs: readonly Construct[] }[];
  /** Its gang, worker and vector loops outside compute constructs. */
  readonly orphans: Construct[];
  /** Whether it holds a directive that is for the host. */
  hostOnly: boolean;
}

/** `drafts` are by link name. */
export function addImplicitRoutines(drafts: ReadonlyMap<string, Draft>): void {
  const reached = new Set<Draft>();
  const callers = new Map<Draft, Draft[]>();
  function reach(linkName: string, site: () => Site): void {
    const draft = drafts.get(linkName);
    if (!draft?.definition || draft.routines.length > 0) return;
    draft.routines.push({ site: site(), form: "implicit", nohost: false, star: { level: SEQ } });
    reached.add(draft);
  }

  const binds = [...drafts.values()].flatMap(({ routines }) => bindsOf(routines));
  // C++ cannot mangle a name that is declared only later.
  const byName = new Map(
    binds.length > 0 ? [...drafts].map(([linkName, { procedure }]) => [procedure.name, linkName]) : [],
  );
  const bound = new Map(
    binds.map(({ linkName, site }) => [drafts.has(linkName) ? linkName : (byName.get(linkName) ?? ""), site]),
  );
  for (const [linkName, site] of bound) reach(linkName, () => site);
  for (const draft of drafts.values()) {
    for (const { call, constructs } of draft.calls) {
      if (constructs.some(computeKind)) reach(call.callee.linkName, () => siteOf(call.span));
    }
  }
  for (const draft of drafts.values()) if (runsOwnBody(draft.routines)) reached.add(draft);
  for (const draft of reached) {
    for (const { call } of draft.calls) {
      reach(call.callee.linkName, () => siteOf(call.span));
      const callee = drafts.get(call.callee.linkName)!;
      if (draft.routines[0].form !== "implicit") continue;
      if (callers.has(callee)) callers.get(callee)!.push(draft);
      else callers.set(callee, [draft]);
    }
  }
  inheritFromCallees(reached, callers, ({ infersLevel, linkName }) => infersLevel || bound.has(linkName));
}

/** An implicit routine that calls a `nohost` one is `nohost` too. A lambda, or a target of `bind`, has the highest level in it. */
function inheritFromCallees(
  reached: ReadonlySet<Draft>,
  callers: ReadonlyMap<Draft, readonly Draft[]>,
  infersLevel: (procedure: Procedure) => boolean,
): void {
  const highest = ({ routines }: Draft): Level =>
    Math.max(SEQ, ...routines.flatMap(valuesOf).map(({ level }) => level ?? SEQ));
  const changed = [...callers.keys()];
  function raise(draft: Draft, level: Level, nohost: boolean): void {
    const [routine] = draft.routines;
    const higher = infersLevel(draft.procedure) && level > highest(draft);
    if (!higher && (routine.nohost || !nohost)) return;
    draft.routines[0] = {
      ...routine,
      nohost: nohost || routine.nohost,
      star: higher ? { level } : routine.star,
    };
    changed.push(draft);
  }

  for (const draft of reached) {
    if (draft.routines[0].form !== "implicit") continue;
    for (const loop of draft.orphans)
      for (const at of valuesOf(highestLevel(loop))) raise(draft, at?.level ?? SEQ, false);
  }
  for (let callee = changed.pop(); callee; callee = changed.pop()) {
    for (const caller of callers.get(callee) ?? []) raise(caller, highest(callee), isNohost(callee.routines));
  }
}
