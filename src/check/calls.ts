/** What may be called from where (OpenACC 2.15.1). */
import { forDevice, isGpu } from "../openacc/devices.ts";
import { describeLevel, GANG } from "../openacc/levels.ts";
import { libraryFunction } from "../openacc/library.ts";
import {
  devicesIn,
  isNohost,
  onDevice,
  settingOf,
  type DeviceOrStar,
  type Routine,
} from "../openacc/routines/settings.ts";
import type { ResolvedNote } from "../source/resolved.ts";
import type { RuleName } from "../source/rules.ts";
import { verbOf, type CallEdge, type CallGraph } from "./call-graph.ts";
import type { Findings } from "./findings.ts";
import { addingRoutine, clausesLike } from "./routine-fixes.ts";
import type { ProcedureSummary } from "./summary.ts";

export function checkCalls(graph: CallGraph, findings: Findings): void {
  for (const edge of graph.deviceCalls) {
    const { call, callee } = edge;
    if (callee.routines.length > 0) {
      if (!call.address && !callee.routines.some(({ form }) => form === "faulty")) checkLevels(edge, graph, findings);
    } else if (isLibraryCall(edge, graph)) {
      checkLibraryCall(edge, graph, findings);
    } else {
      checkUndeclared(edge, graph, findings);
    }
  }
  if (!graph.procedures.some(({ item }) => isNohost(item.routines))) return;
  for (const caller of graph.procedures) {
    if (isNohost(caller.item.routines)) continue;
    for (const edge of graph.callsOf(caller))
      if (!edge.call.region && !edge.call.address) checkHostCall(edge, graph, findings);
  }
}

/** A program may declare a function of the device's library by itself, without the header. */
function isLibraryCall({ unit, callee }: CallEdge, graph: CallGraph): boolean {
  if (callee.origin === "library") return true;
  return libraryFunction(callee.linkName)?.onDevice === true && graph.definitionsOf(unit, callee).length === 0;
}

function checkLibraryCall(edge: CallEdge, graph: CallGraph, findings: Findings): void {
  const { call, callee } = edge;
  const library = libraryFunction(callee.linkName);
  if (callee.hasHiddenBody || library?.onDevice || library?.handlesExceptions || !findings.targets.some(isGpu)) return;
  const message =
    library?.throws === "always"
      ? "device code cannot throw an exception, so the program stops if this does"
      : `'${callee.name}' is a library procedure that GPUs do not have`;
  findings.report("warning", "host-library-call", call.site, message, graph.chainFrom(edge));
}

/** A call to a procedure that the file neither defines nor sees a directive for. */
function checkUndeclared(edge: CallEdge, graph: CallGraph, findings: Findings): void {
  const { unit, call, callee } = edge;
  const definitions = graph.definitionsOf(unit, callee);
  const routines = definitions.find(({ item }) => item.routines.length > 0)?.item.routines;
  const unseen = callee.origin === "unknown" && (definitions.length === 0 || unit.incomplete || routines);
  if (unseen) return;

  if (definitions.length > 0 && !routines) {
    const defined = definitions.map(({ item }) => item);
    const notes = [definedHere(defined[0]), ...graph.chainFrom(edge)];
    const message = `'${callee.name}' is ${verbOf(call)} on the device, but has no device version`;
    return findings.report("error", "missing-routine", call.site, message, notes, addingRoutine([...defined, callee]));
  }
  const clauses = routines && clausesLike(routines);
  const notes = [...(routines ? [routineNote(callee, routines[0])] : []), ...graph.chainFrom(edge)];
  const message = `'${callee.name}' is ${verbOf(call)} on the device, but this file sees no 'routine' directive for it`;
  const severity = routines && clauses !== "seq" ? "error" : findings.ifComplete;
  const fix = clauses ? addingRoutine([callee], clauses) : undefined;
  findings.report(severity, "routine-not-visible", call.site, message, notes, fix);
}

export function definedHere({ name, site }: ProcedureSummary): ResolvedNote {
  return { site, message: `'${name}' is defined here, with no 'routine' directive` };
}

export function routineNote({ name }: ProcedureSummary, { site, form }: Routine): ResolvedNote {
  const message =
    form === "implicit" ? `this gives '${name}' an implicit 'routine'` : `the directive for '${name}' is here`;
  return { site, message };
}

function checkLevels(edge: CallEdge, graph: CallGraph, findings: Findings): void {
  const { caller, call, callee } = edge;
  const outer = call.region ? [] : caller.routines;
  const callsFor = (device: DeviceOrStar): boolean => {
    const { level, bind } = settingOf(outer, device);
    return call.region !== undefined || (level !== undefined && !bind);
  };
  const report = (rule: RuleName, message: string, ...notes: ResolvedNote[]): void => {
    const chain = call.region && rule === "routine-level" ? [] : graph.chainFrom(edge);
    findings.report("error", rule, call.site, message, [routineNote(callee, callee.routines[0]), ...notes, ...chain]);
  };

  const named = devicesIn([call.loops], outer).slice(1);
  const lacks = (device: DeviceOrStar): boolean =>
    settingOf(callee.routines, device).level === undefined && callsFor(device);
  const lacking = [...named, ...findings.targets.filter((target) => !named.includes(target))].filter(lacks);
  if (lacking.length > 0)
    report("routine-without-level", `'${callee.name}' is called for ${lacking.join(" and ")}, but has no level there`);

  for (const device of devicesIn([call.loops], outer, callee.routines)) {
    const { level } = settingOf(callee.routines, device);
    if (level === undefined || !callsFor(device)) continue;
    const loop = call.loops && onDevice(call.loops, device);
    const allowed = settingOf(outer, device).level ?? Infinity;
    if (level < (loop?.level ?? Infinity) && level <= allowed) continue;
    const subject = `the ${describeLevel(level)} routine '${callee.name}'`;
    const where = device === "star" ? "" : forDevice(device);
    if (loop && level >= loop.level) {
      const note = { site: loop.site, message: `this loop already uses the ${describeLevel(loop.level)} level` };
      const message = `${subject} cannot be called in a ${describeLevel(loop.level)} loop${where}`;
      if (level >= GANG) return report("routine-level", message, note);
      const notes = [routineNote(callee, callee.routines[0]), note];
      return findings.report("warning", "portability", call.site, `${message}; its loops run in order here`, notes);
    }
    return report(
      "routine-level",
      `${subject} cannot be called from the ${describeLevel(allowed)} routine '${caller.name}'${where}`,
    );
  }
}

function checkHostCall({ unit, caller, call, callee }: CallEdge, graph: CallGraph, findings: Findings): void {
  const definitions = graph.definitionsOf(unit, callee).map(({ item }) => item);
  const source =
    isNohost(callee.routines) || !definitions.every(({ routines }) => isNohost(routines)) ? callee : definitions[0];
  const routine = source?.routines.find(({ nohost }) => nohost);
  if (!routine || (caller.routines[0]?.form === "implicit" && !isNohost(callee.routines))) return;
  const why = routine.form === "implicit" ? "calls a nohost routine, so it has" : "is nohost, so it has";
  const message = `'${callee.name}' ${why} no host version for '${caller.name}' to call`;
  findings.report("error", "nohost-call", call.site, message, [routineNote(callee, routine)]);
}
