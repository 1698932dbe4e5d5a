/** Which procedures of one file have a device version, and why. The checker and the front ends both ask this. */
import type { DeviceType } from "../../dialects/acc/attributes.ts";
import { remembered } from "../../source/maps.ts";
import { namedDevices } from "../devices.ts";
import { directives } from "../directives.ts";
import { parallelClauses, SEQ, type Level } from "../levels.ts";
import { walkOutline } from "../outline.ts";
import type { Call, Construct, Definition, IndirectCall, Outline, Procedure } from "../outline.ts";
import { computeKind, devicesOf, fromCompute, isLoopConstruct } from "../rules/context.ts";
import { routineOf } from "./directives.ts";
import { addImplicitRoutines } from "./implicit.ts";
import type { Routine } from "./settings.ts";

/** A call with the constructs around it, from its compute construct inward. */
export interface Placed<C> {
  readonly call: C;
  readonly constructs: readonly Construct[];
}

export interface ProcedureCode {
  readonly procedure: Procedure;
  readonly definition: Definition | undefined;
  /** Its directives, or else an implicit one. */
  readonly routines: Routine[];
  readonly calls: Placed<Call>[];
  readonly indirectCalls: Placed<IndirectCall>[];
  /** Its gang, worker and vector loops outside compute constructs. */
  readonly orphans: Construct[];
  /** Whether it holds a directive that is for the host. */
  hostOnly: boolean;
}

export interface FileCode {
  /** The procedures are keyed by link name, since each Fortran scope has its own symbol for an external procedure. */
  readonly procedures: ReadonlyMap<string, ProcedureCode>;
  /** Those that its `device_type` clauses name. */
  readonly devices: ReadonlySet<DeviceType>;
}

const collected = new WeakMap<Outline, FileCode>();

export function codeIn(outline: Outline): FileCode {
  return remembered(collected, outline, () => collect(outline));
}

/** The link names of the procedures that have a `routine` directive, stated or implicit. */
export function routineNames(outline: Outline): Set<string> {
  const routines = [...codeIn(outline).procedures].filter(([, code]) => code.routines.length > 0);
  return new Set(routines.map(([linkName]) => linkName));
}

/** The levels, by link name, of the lambdas whose implicit `routine` is above `seq`. The passes would assume `seq`. */
export function inferredLevels(outline: Outline): Map<string, Level> {
  const levels = new Map<string, Level>();
  for (const [linkName, { procedure, routines }] of codeIn(outline).procedures) {
    const level = procedure.infersLevel && routines[0]?.form === "implicit" ? (routines[0].star.level ?? SEQ) : SEQ;
    if (level > SEQ) levels.set(linkName, level);
  }
  return levels;
}

function collect(outline: Outline): FileCode {
  const procedures = new Map<string, ProcedureCode>();
  const devices = new Set<DeviceType>();
  const add = (procedure: Procedure, definition?: Definition): ProcedureCode =>
    remembered(procedures, procedure.linkName, () => ({
      procedure,
      definition,
      routines: [],
      calls: [],
      indirectCalls: [],
      orphans: [],
      hostOnly: false,
    }));
  for (const definition of outline.definitions) add(definition.procedure, definition);
  for (const procedure of outline.procedures) {
    const code = add(procedure);
    for (const directive of procedure.routines) {
      code.routines.push(routineOf(directive));
      for (const device of namedDevices(directive)) devices.add(device);
    }
  }

  for (const { procedure, body } of outline.definitions) {
    const code = add(procedure);
    walkOutline(body, (node, around) => {
      if (node.kind !== "call" && node.kind !== "indirect-call" && node.kind !== "construct") return;
      const constructs = fromCompute(around.filter((container) => container.kind === "construct"));
      if (node.kind === "call") return void code.calls.push({ call: node, constructs });
      if (node.kind === "indirect-call") return void code.indirectCalls.push({ call: node, constructs });
      for (const device of namedDevices(node.directive)) devices.add(device);
      if (computeKind(node) || directives[node.directive.name].hostOnly) code.hostOnly = true;
      else if (isLoopConstruct(node) && !constructs.some(computeKind) && isParallel(node)) code.orphans.push(node);
    });
  }
  addImplicitRoutines(procedures);
  return { procedures, devices };
}

function isParallel(loop: Construct): boolean {
  return loop.directive.valid && devicesOf([loop]).some((device) => parallelClauses(loop.directive, device).length > 0);
}
