/** A procedure that device code reaches, in the file that defines it, gets an implicit `routine` (OpenACC 2.15.1). */
import { append } from "../../source/maps.ts";
import { siteOf, type Site } from "../../source/resolved.ts";
import { SEQ, type Level } from "../levels.ts";
import type { Procedure } from "../outline.ts";
import { computeKind } from "../rules/context.ts";
import { highestLevel } from "./directives.ts";
import type { ProcedureCode } from "./index.ts";
import { bindsOf, isNohost, runsOwnBody, valuesOf } from "./settings.ts";

/** `procedures` are by link name. */
export function addImplicitRoutines(procedures: ReadonlyMap<string, ProcedureCode>): void {
  const reached = new Set<ProcedureCode>();
  const callers = new Map<ProcedureCode, ProcedureCode[]>();
  function reach(linkName: string, site: () => Site): void {
    const code = procedures.get(linkName);
    if (!code?.definition || code.routines.length > 0) return;
    code.routines.push({ site: site(), form: "implicit", nohost: false, star: { level: SEQ } });
    reached.add(code);
  }

  const binds = [...procedures.values()].flatMap(({ routines }) => bindsOf(routines));
  // C++ cannot mangle a name that is declared only later.
  const byName = new Map(
    binds.length > 0 ? [...procedures].map(([linkName, { procedure }]) => [procedure.name, linkName]) : [],
  );
  const bound = new Map(
    binds.map(({ linkName, site }) => [procedures.has(linkName) ? linkName : (byName.get(linkName) ?? ""), site]),
  );
  for (const [linkName, site] of bound) reach(linkName, () => site);
  for (const code of procedures.values()) {
    for (const { call, constructs } of code.calls) {
      if (constructs.some(computeKind)) reach(call.callee.linkName, () => siteOf(call.span));
    }
  }
  for (const code of procedures.values()) if (runsOwnBody(code.routines)) reached.add(code);
  for (const code of reached) {
    for (const { call } of code.calls) {
      reach(call.callee.linkName, () => siteOf(call.span));
      const callee = procedures.get(call.callee.linkName)!;
      if (code.routines[0].form === "implicit") append(callers, callee, code);
    }
  }
  inheritFromCallees(reached, callers, ({ infersLevel, linkName }) => infersLevel || bound.has(linkName));
}

/** An implicit routine that calls a `nohost` one is `nohost` too. A lambda, or a target of `bind`, has the highest level in it. */
function inheritFromCallees(
  reached: ReadonlySet<ProcedureCode>,
  callers: ReadonlyMap<ProcedureCode, readonly ProcedureCode[]>,
  infersLevel: (procedure: Procedure) => boolean,
): void {
  const highest = ({ routines }: ProcedureCode): Level =>
    Math.max(SEQ, ...routines.flatMap(valuesOf).map(({ level }) => level ?? SEQ));
  const changed = [...callers.keys()];
  function raise(code: ProcedureCode, level: Level, nohost: boolean): void {
    const [routine] = code.routines;
    const higher = infersLevel(code.procedure) && level > highest(code);
    if (!higher && (routine.nohost || !nohost)) return;
    code.routines[0] = {
      ...routine,
      nohost: nohost || routine.nohost,
      star: higher ? { level } : routine.star,
    };
    changed.push(code);
  }

  for (const code of reached) {
    if (code.routines[0].form !== "implicit") continue;
    for (const loop of code.orphans)
      for (const at of valuesOf(highestLevel(loop))) raise(code, at?.level ?? SEQ, false);
  }
  for (let callee = changed.pop(); callee; callee = changed.pop()) {
    for (const caller of callers.get(callee) ?? []) raise(caller, highest(callee), isNohost(callee.routines));
  }
}
