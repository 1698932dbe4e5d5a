/** Applies the rule of implicit routines to the procedures that a file defines, and works out their clauses. */
import { append } from "../../source/maps.ts";
import { siteOf, type Site } from "../../source/resolved.ts";
import { SEQ, type Level } from "../levels.ts";
import type { Procedure } from "../outline.ts";
import { computeKind } from "../rules/context.ts";
import { highestLevel } from "./directives.ts";
import type { ProcedureCode } from "./index.ts";
import { makeImplicitRoutines, type ProcedureUse } from "./rule.ts";
import { bindsOf, isNohost, runsOwnBody, valuesOf } from "./settings.ts";

/** Its site is worked out only if it brings a routine about. */
type Use = ProcedureUse<ProcedureCode, () => Site>;

/** `procedures` are by link name. */
export function addImplicitRoutines(procedures: ReadonlyMap<string, ProcedureCode>): void {
  const binds = [...procedures.values()].flatMap(({ routines }) => bindsOf(routines));
  // C++ cannot mangle a name that is declared only later.
  const byName = new Map(
    binds.length > 0 ? [...procedures].map(([linkName, { procedure }]) => [procedure.name, linkName]) : [],
  );
  const bound = new Map(
    binds.map(({ linkName, site }) => [procedures.has(linkName) ? linkName : (byName.get(linkName) ?? ""), site]),
  );
  const useOf = (linkName: string, place: () => Site): Use[] => {
    const procedure = procedures.get(linkName);
    return procedure ? [{ procedure, place }] : [];
  };
  const usesBy = (calls: ProcedureCode["calls"]): Use[] =>
    calls.flatMap(({ call }) => useOf(call.callee.linkName, () => siteOf(call.span)));

  const all = [...procedures.values()];
  const inConstructs = all.flatMap(({ calls }) => calls.filter(({ constructs }) => constructs.some(computeKind)));
  const reached = makeImplicitRoutines({
    procedures: all,
    offloadedUses: [...[...bound].flatMap(([linkName, site]) => useOf(linkName, () => site)), ...usesBy(inConstructs)],
    usesIn: ({ calls }) => usesBy(calls),
    lacksRoutine: ({ definition, routines }) => definition !== undefined && routines.length === 0,
    runsOwnBody: ({ routines }) => runsOwnBody(routines),
    makeRoutine({ procedure, place }) {
      procedure.routines.push({ site: place(), form: "implicit", nohost: false, star: { level: SEQ } });
    },
  });

  const callers = new Map<ProcedureCode, ProcedureCode[]>();
  for (const code of reached) {
    if (code.routines[0].form === "implicit")
      for (const { procedure } of usesBy(code.calls)) append(callers, procedure, code);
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
