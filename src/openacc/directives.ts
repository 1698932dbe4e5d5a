/** Every directive, and the clauses that it allows. The reader, the rules, the editor and the docs all read this. */
import { tabulate } from "../source/tables.ts";
import { clauseForms, type ClauseForm, type ClauseName } from "./clauses.ts";

/** `perDevice` is once among the defaults and once for each device; those and `manyPerDevice` may follow `device_type`. */
export type ClauseCount = "once" | "many" | "perDevice" | "manyPerDevice";
export type ComputeKind = "parallel" | "serial" | "kernels";

export interface DirectiveRule {
  readonly section: string;
  readonly summary: string;
  readonly appliesTo: "block" | "loop" | "statement" | "procedure" | "nothing";
  /** The compute construct that it is, or begins with. */
  readonly compute?: ComputeKind;
  readonly clauses: Readonly<Partial<Record<ClauseName, ClauseCount>>>;
  /** The clauses that only NVIDIA's compilers allow on this directive. */
  readonly toleratedClauses?: readonly ClauseName[];
  readonly needsOneOf?: readonly ClauseName[];
  /** Sets of which a device may have only one clause. */
  readonly exclusive?: readonly (readonly ClauseName[])[];
  /** Clauses that have another form here. */
  readonly forms?: Readonly<Partial<Record<ClauseName, ClauseForm>>>;
  /** The clause whose arguments stand straight after the directive's name. */
  readonly ownArguments?: ClauseName;
  /** Whether `device_type` chooses the device to act on, instead of starting a group. */
  readonly selectsDevice?: boolean;
  /** Whether the directive is forbidden in device code. */
  readonly hostOnly?: boolean;
}

type Clauses = DirectiveRule["clauses"];

function many<C extends ClauseName>(names: readonly C[]): Record<C, "many"> {
  return tabulate(names, () => "many");
}

const dataClauses = ["copy", "copyin", "copyout", "create", "no_create", "present", "deviceptr", "attach"] as const;
const queued = {
  if: "once",
  async: "perDevice",
  wait: "manyPerDevice",
  device_type: "many",
} as const satisfies Clauses;
const dataRegion = { ...queued, ...many(dataClauses), default: "once" } as const satisfies Clauses;
const launchSizes = {
  num_gangs: "perDevice",
  num_workers: "perDevice",
  vector_length: "perDevice",
} as const satisfies Clauses;
const serialClauses = {
  ...dataRegion,
  self: "once",
  ...many(["private", "firstprivate", "reduction"]),
} as const satisfies Clauses;
const levels = {
  gang: "perDevice",
  worker: "perDevice",
  vector: "perDevice",
  seq: "perDevice",
} as const satisfies Clauses;

const parallel = {
  section: "2.5.1",
  summary: "Runs a region on the device, in every gang.",
  appliesTo: "block",
  compute: "parallel",
  clauses: { ...serialClauses, ...launchSizes },
} as const satisfies DirectiveRule;

const serial = {
  section: "2.5.2",
  summary: "Runs a region on the device, in one thread.",
  appliesTo: "block",
  compute: "serial",
  clauses: serialClauses,
} as const satisfies DirectiveRule;

const kernels = {
  section: "2.5.3",
  summary: "Runs a region on the device, with the loops that can be made parallel as kernels.",
  appliesTo: "block",
  compute: "kernels",
  clauses: { ...dataRegion, self: "once", ...launchSizes, ...many(["private", "reduction"]) },
  toleratedClauses: ["private", "reduction"],
  forms: { num_gangs: { ...clauseForms.num_gangs, most: 1 } },
} as const satisfies DirectiveRule;

const loop = {
  section: "2.9",
  summary: "Says how a loop's iterations are shared.",
  appliesTo: "loop",
  clauses: {
    ...levels,
    ...{ independent: "perDevice", auto: "perDevice", collapse: "perDevice", tile: "perDevice" },
    ...many(["private", "reduction", "device_type"]),
  },
  exclusive: [
    ["seq", "independent", "auto"],
    ["seq", "gang"],
    ["seq", "worker"],
    ["seq", "vector"],
  ],
} as const satisfies DirectiveRule;

type Rule<AppliesTo, C> = Omit<DirectiveRule, "clauses"> & { readonly appliesTo: AppliesTo; readonly clauses: C };

function combined<C extends Clauses>(compute: Rule<"block", C>): Rule<"loop", C & typeof loop.clauses> {
  const summary = `A \`${compute.compute}\` construct that holds one \`loop\` construct.`;
  return {
    ...loop,
    section: "2.11",
    summary,
    compute: compute.compute,
    forms: compute.forms,
    clauses: { ...compute.clauses, ...loop.clauses },
  };
}

function executable<const C extends Clauses, const More extends Partial<DirectiveRule>>(
  section: string,
  summary: string,
  clauses: C,
  more: More,
): Rule<"nothing", C> & More {
  return { section, summary, appliesTo: "nothing", clauses, ...more };
}

function needing<N extends ClauseName, const C extends Clauses>(
  names: readonly N[],
  others: C,
): { clauses: Record<N, "many"> & C; needsOneOf: readonly N[] } {
  return { clauses: { ...many(names), ...others }, needsOneOf: names };
}

/** A data clause off a structured construct: nothing is captured there, and `zero` is standard only on `enter data`. */
function uncaptured(name: ClauseName, tolerated: readonly string[] = []): DirectiveRule["forms"] {
  const modifiers = clauseForms[name].modifiers?.filter(
    (modifier) => modifier !== "capture" || tolerated.includes(modifier),
  );
  return { [name]: { ...clauseForms[name], modifiers, tolerated } };
}

const unstructured = { if: "once", async: "once", wait: "many" } as const satisfies Clauses;
const deviceChoice = { device_type: "many", device_num: "once", if: "once" } as const satisfies Clauses;

const rules = {
  parallel,
  serial,
  kernels,
  loop,
  "parallel loop": combined(parallel),
  "serial loop": combined(serial),
  "kernels loop": combined(kernels),
  data: {
    section: "2.6.5",
    hostOnly: true,
    summary: "Keeps data on the device for the length of a region.",
    appliesTo: "block",
    clauses: dataRegion,
    needsOneOf: [...dataClauses, "default"],
  },
  "enter data": {
    section: "2.6.6",
    hostOnly: true,
    summary: "Puts data on the device until an `exit data`.",
    appliesTo: "nothing",
    ...needing(["copyin", "create", "attach"], unstructured),
    forms: { ...uncaptured("copyin"), ...uncaptured("create") },
  },
  "exit data": {
    section: "2.6.6",
    hostOnly: true,
    summary: "Takes data off the device.",
    appliesTo: "nothing",
    ...needing(["copyout", "delete", "detach"], { ...unstructured, finalize: "many" }),
    forms: uncaptured("copyout", ["zero"]),
  },
  host_data: {
    section: "2.8",
    hostOnly: true,
    summary: "Makes device addresses available to host code.",
    appliesTo: "block",
    ...needing(["use_device"], { if: "once", if_present: "many" }),
  },
  cache: executable(
    "2.10",
    "Asks for data to be kept in the fastest memory during a loop.",
    {},
    { ownArguments: "cache" },
  ),
  atomic: {
    section: "2.12",
    summary: "Makes one access to a variable indivisible.",
    appliesTo: "statement",
    clauses: { read: "once", write: "once", update: "once", capture: "once", if: "once" },
    exclusive: [["read", "write", "update", "capture"]],
  },
  declare: {
    section: "2.13",
    summary: "Keeps data on the device for the length of a procedure or of the program.",
    appliesTo: "nothing",
    ...needing(["copy", "copyin", "copyout", "create", "present", "deviceptr", "device_resident", "link"], {}),
    forms: {
      // Clang takes `capture` here.
      ...uncaptured("copy", ["capture"]),
      ...uncaptured("copyin", ["capture"]),
      ...uncaptured("copyout", ["zero", "capture"]),
      ...uncaptured("create", ["zero", "capture"]),
    },
  },
  init: executable("2.14.1", "Connects the program to a device.", deviceChoice, {
    selectsDevice: true,
    hostOnly: true,
  }),
  shutdown: executable("2.14.2", "Disconnects the program from a device.", deviceChoice, {
    selectsDevice: true,
    hostOnly: true,
  }),
  set: {
    section: "2.14.3",
    hostOnly: true,
    summary: "Chooses the current device or the default queue.",
    appliesTo: "nothing",
    clauses: { default_async: "once", device_num: "once", device_type: "once", if: "once" },
    needsOneOf: ["default_async", "device_num", "device_type"],
    forms: { device_type: { ...clauseForms.device_type, most: 1 } },
    selectsDevice: true,
  },
  update: {
    section: "2.14.4",
    hostOnly: true,
    summary: "Copies data between the host and the device.",
    appliesTo: "nothing",
    ...needing(["self", "host", "device"], { ...queued, if_present: "many" }),
    forms: { self: clauseForms.host },
  },
  routine: {
    section: "2.15.1",
    summary: "Compiles a procedure for the device, and states the parallelism within it.",
    appliesTo: "procedure",
    clauses: { ...levels, bind: "perDevice", nohost: "many", device_type: "many" },
    exclusive: [["gang", "worker", "vector", "seq"]],
    forms: {
      gang: { ...clauseForms.gang, most: 1, labels: { dim: "constant" }, impliedLabel: undefined },
      worker: { summary: clauseForms.worker.summary },
      vector: { summary: clauseForms.vector.summary },
    },
  },
  wait: executable(
    "2.16.3",
    "Waits for queued work.",
    { async: "once", if: "once" },
    { ownArguments: "wait", hostOnly: true },
  ),
} as const satisfies Record<string, DirectiveRule>;

export type DirectiveName = keyof typeof rules;
/** The directives whose rules have these fields. */
export type DirectiveWith<Fields> = {
  [D in DirectiveName]: (typeof rules)[D] extends Fields ? D : never;
}[DirectiveName];
type OwnArguments<R> = R extends { ownArguments: infer C } ? C : never;
/** The clauses that any of these directives may have. */
export type ClauseOf<D extends DirectiveName> = D extends unknown
  ? Extract<keyof (typeof rules)[D]["clauses"] | OwnArguments<(typeof rules)[D]>, ClauseName>
  : never;
export const directives: Readonly<Record<DirectiveName, DirectiveRule>> = rules;

export function formOf(directive: DirectiveName, clause: ClauseName): ClauseForm {
  return directives[directive].forms?.[clause] ?? clauseForms[clause];
}
