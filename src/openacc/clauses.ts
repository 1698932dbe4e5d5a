/** Every clause, and the form of what stands between its parentheses. */

/** `constant` and `size` are positive integer constants; a `size` may also be `*`. */
export type ArgumentKind = "variable" | "integer" | "constant" | "size" | "condition" | "word" | "device" | "procedure";

export interface ClauseForm {
  readonly summary: string;
  /** What each argument is. A clause without this takes none. */
  readonly takes?: ArgumentKind;
  readonly parenthesesOptional?: boolean;
  /** How many arguments it may have, if not any number. */
  readonly most?: number;
  /** The words that may stand first, in a list that a colon ends. */
  readonly modifiers?: readonly string[];
  /** The `modifiers` that the standard does not allow here, though their meaning is clear. */
  readonly tolerated?: readonly string[];
  /** The labels that an argument may have, with the kind that it then is. */
  readonly labels?: Readonly<Record<string, ArgumentKind | "integerOrStar">>;
  /** The label that an argument without one has. */
  readonly impliedLabel?: string;
  readonly words?: readonly string[];
}

function variables(summary: string, more: Partial<ClauseForm> = {}): ClauseForm & { takes: "variable" } {
  return { summary, ...more, takes: "variable" };
}

function one(takes: ArgumentKind, summary: string, more: Partial<ClauseForm> = {}): ClauseForm {
  return { summary, takes, most: 1, ...more };
}

function level(label: string, summary: string): ClauseForm {
  return one("integer", summary, { parenthesesOptional: true, labels: { [label]: "integer" }, impliedLabel: label });
}

const forms = {
  async: one("integer", "Lets the host go on while the work runs on a queue.", { parenthesesOptional: true }),
  attach: variables("Points the device copies of pointers at the device copies of their targets."),
  auto: { summary: "Leaves it to the compiler whether the iterations are independent." },
  bind: one("procedure", "Names the procedure to call on the device instead."),
  cache: variables("The data to keep in the fastest memory.", { modifiers: ["readonly"] }),
  capture: { summary: "Updates a variable atomically, and keeps its old or new value." },
  collapse: one("constant", "Applies the directive to this many nested loops as one.", { modifiers: ["force"] }),
  copy: variables("Copies data to the device on entry and back on exit.", {
    modifiers: ["always", "alwaysin", "alwaysout", "capture"],
  }),
  copyin: variables("Copies data to the device on entry.", {
    modifiers: ["always", "alwaysin", "readonly", "capture"],
  }),
  copyout: variables("Copies data back to the host on exit.", {
    modifiers: ["always", "alwaysout", "zero", "capture"],
  }),
  create: variables("Allocates data on the device without copying it.", { modifiers: ["zero", "capture"] }),
  default: one("word", "Says how data in no clause is treated.", { words: ["none", "present"] }),
  default_async: one("integer", "Sets the queue that `async` without an argument uses."),
  delete: variables("Releases the device copies without copying them back."),
  detach: variables("Undoes `attach`."),
  device: variables("Copies data from the host to the device."),
  device_num: one("integer", "Selects a device by number."),
  device_resident: variables("Allocates data on the device only."),
  device_type: { summary: "Applies the clauses that follow to these devices only.", takes: "device" },
  deviceptr: variables("Says that the variables already hold device addresses."),
  finalize: { summary: "Sets the dynamic reference counts to zero." },
  firstprivate: variables("Gives each gang its own copy, starting from the host's value."),
  gang: {
    summary: "Spreads the iterations over gangs, or says that a routine does.",
    takes: "integer",
    parenthesesOptional: true,
    labels: { num: "integer", dim: "constant", static: "integerOrStar" },
    impliedLabel: "num",
  },
  host: variables("Copies data from the device to the host."),
  if: one("condition", "Makes the directive conditional."),
  if_present: { summary: "Passes over data that is not on the device." },
  independent: { summary: "States that the iterations do not depend on each other." },
  link: variables("Makes a global usable in routines once a data clause has put it on the device."),
  no_create: variables("Uses the device copy if there is one, and the host's otherwise."),
  nohost: { summary: "Compiles the routine for the device only." },
  num_gangs: { summary: "Sets the number of gangs, in up to three dimensions.", takes: "integer", most: 3 },
  num_workers: one("integer", "Sets the number of workers in each gang."),
  present: variables("Requires the data to be on the device already."),
  private: variables("Gives each gang, or each thread of a loop, its own uninitialised copy."),
  read: { summary: "Reads a variable atomically." },
  reduction: variables("Gives each thread its own copy, and combines the copies at the end."),
  self: one("condition", "Runs the region on the local device.", { parenthesesOptional: true }),
  seq: { summary: "Runs the iterations in order, or says that a routine has no parallel loop." },
  tile: { summary: "Splits nested loops into tiles of these sizes, innermost first.", takes: "size" },
  update: { summary: "Updates a variable atomically." },
  use_device: variables("Makes the names stand for their device addresses."),
  vector: level("length", "Spreads the iterations over vector lanes, or says that a routine does."),
  vector_length: one("integer", "Sets the number of vector lanes of each worker."),
  wait: {
    summary: "Waits for these queues, or for all.",
    takes: "integer",
    parenthesesOptional: true,
    labels: { devnum: "integer", queues: "integer" },
    impliedLabel: "queues",
  },
  worker: level("num", "Spreads the iterations over workers, or says that a routine does."),
  write: { summary: "Writes a variable atomically." },
} satisfies Record<string, ClauseForm>;

export type ClauseName = keyof typeof forms;
export type VariableClauseName = {
  [C in ClauseName]: (typeof forms)[C] extends { takes: "variable" } ? C : never;
}[ClauseName];
export type CopyingClauseName = "private" | "firstprivate" | "reduction";
/** The clauses that move data, or find it on the device. */
export type DataClauseName = Exclude<VariableClauseName, CopyingClauseName>;
export const clauseForms: Readonly<Record<ClauseName, ClauseForm>> = forms;

/** Other spellings. All but `dtype` were dropped from the standard's text, and are kept for old programs. */
export const clauseAliases: Readonly<Record<string, ClauseName>> = {
  dtype: "device_type",
  pcopy: "copy",
  pcopyin: "copyin",
  pcopyout: "copyout",
  pcreate: "create",
  present_or_copy: "copy",
  present_or_copyin: "copyin",
  present_or_copyout: "copyout",
  present_or_create: "create",
};

/** Whether a clause gives threads their own copies of a variable, as opposed to moving or finding data. */
export function makesCopies(clause: ClauseName): clause is CopyingClauseName {
  return clause === "private" || clause === "firstprivate" || clause === "reduction";
}

/** The clauses of `declare` whose data can last as long as the program. */
export const lastingClauses: readonly ClauseName[] = ["create", "copyin", "device_resident", "link"];

/** The clauses that allocate device memory for a variable. */
export const allocatingClauses: readonly ClauseName[] = ["create", "copy", "copyin", "copyout", "device_resident"];
