/** What the body of a routine may hold: no loop above its level, no static data, and only declared globals. */
import { forDevice } from "../openacc/devices.ts";
import { describeLevel } from "../openacc/levels.ts";
import { devicesIn, onDevice, settingOf } from "../openacc/routines/settings.ts";
import type { CallGraph } from "./call-graph.ts";
import { routineNote } from "./calls.ts";
import type { Findings } from "./findings.ts";
import type { DeviceBody, ProcedureSummary } from "./summary.ts";

const adviceOnStatics = {
  read: "make it a constant",
  "set-first": "each call gets its own, if it is always set before it is read",
  shared: "all threads share one copy, so calls that run at once race on it",
};

export function checkRoutineBodies(graph: CallGraph, findings: Findings): void {
  for (const { unit, item } of graph.procedures) {
    const { name, body } = item;
    if (!body) continue;
    for (const loop of body.loops) checkLoop(item, loop, findings);
    for (const { name: variable, site, declaration } of unit.sharesGlobals ? [] : body.globals) {
      const message = `the routine '${name}' uses the global '${variable}', which is in no 'declare' directive`;
      const notes = [{ site: declaration, message: `'${variable}' is declared here` }, ...graph.chainTo(item)];
      findings.report("error", "global-without-declare", site, message, notes);
    }
    for (const { name: variable, site, use } of body.statics) {
      const message = `'${variable}' keeps its value between calls, which is not allowed in the routine '${name}'`;
      if (use === "changed") findings.report("error", "static-in-routine", site, message, graph.chainTo(item));
      else findings.report("warning", "portability", site, `${message}; ${adviceOnStatics[use]}`);
    }
  }
}

function checkLoop(procedure: ProcedureSummary, loop: DeviceBody["loops"][number], findings: Findings): void {
  const { name, routines } = procedure;
  for (const device of devicesIn([loop], routines)) {
    const used = onDevice(loop, device);
    const { level, bind } = settingOf(routines, device);
    if (!used || bind || level === undefined || used.level <= level) continue;
    const where = device === "star" ? "" : forDevice(device);
    const message = `a ${describeLevel(used.level)} loop cannot be in the ${describeLevel(level)} routine '${name}'${where}`;
    return findings.report("error", "routine-level", used.site, message, [routineNote(procedure, routines[0])]);
  }
}
