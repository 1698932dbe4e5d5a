/**
 * OpenMP's directives and clauses, as they bear on a team of one thread with no device. That thread runs everything in
 * the order of the source, and each task at once, so only the rules for private copies can change a result.
 */
import { treatmentsByName, type TreatmentRow } from "../source/treatment.ts";

/** What follows a directive; or for a `declaration`, that it names variables which no implicit rule makes private. */
export type Form = "block" | "loop" | "declaration";

/** An underscore stands for a blank. `for` is spelled `do` in Fortran. */
export const directiveRows: readonly TreatmentRow<Form>[] = [
  ["parallel teams target task sections single scope workshare taskgroup master masked", { effect: "block" }],
  ["for simd distribute taskloop loop", { effect: "loop" }],
  ["threadprivate declare_target begin_declare_target", { effect: "declaration" }],
  [
    "barrier taskwait taskyield flush critical atomic ordered section depobj nothing",
    { harmless: "one thread has nothing to wait for or to exclude" },
  ],
  [
    "target_data target_enter_data target_exit_data target_update declare_mapper requires",
    { harmless: "with no device, a target region uses the host's own data" },
  ],
  ["cancel cancellation_point", { harmless: "cancellation is off, as it is by default" }],
  ["declare_simd unroll assume assumes begin_assumes", { harmless: "it bears only on speed" }],
  ["declare_reduction", { harmless: "it does nothing until a clause names it, and that is an error" }],
  ["scan tile interchange reverse", { refused: "it changes the order of a loop's statements" }],
  [
    "metadirective begin_metadirective declare_variant begin_declare_variant dispatch interop",
    { refused: "it chooses among variants of the code" },
  ],
  ["allocate allocators", { refused: "it changes how variables are allocated" }],
  ["error", { refused: "it stops the compiler or the program" }],
];

/** The names that may follow each in a combined directive. */
export const followers: Readonly<Record<string, readonly string[] | undefined>> = {
  target: ["teams", "parallel", "simd", "loop"],
  teams: ["distribute", "loop"],
  distribute: ["parallel", "simd"],
  parallel: ["for", "sections", "workshare", "loop", "master", "masked"],
  master: ["taskloop"],
  masked: ["taskloop"],
  for: ["simd"],
  taskloop: ["simd"],
};

/**
 * With `original`, the construct uses the variable itself: one thread leaves in it the value that the last iteration
 * would copy there, and a map has no other memory to copy it to.
 */
export type ClauseEffect =
  "private" | "firstprivate" | "reduction" | "shared" | "original" | "default" | "defaultmap" | "depth" | "tasks";

export const clauseRows: readonly TreatmentRow<ClauseEffect>[] = [
  ["private", { effect: "private" }],
  ["firstprivate", { effect: "firstprivate" }],
  ["reduction", { effect: "reduction" }],
  ["shared", { effect: "shared" }],
  ["lastprivate linear map has_device_addr in_reduction task_reduction copyin", { effect: "original" }],
  ["default", { effect: "default" }],
  ["defaultmap", { effect: "defaultmap" }],
  ["collapse ordered", { effect: "depth" }],
  ["grainsize num_tasks", { effect: "tasks" }],
  [
    `if num_threads num_teams thread_limit proc_bind schedule dist_schedule order bind nowait nogroup depend priority
     untied mergeable final affinity copyprivate`,
    { harmless: "it says how work is shared or ordered among threads" },
  ],
  ["device is_device_ptr uses_allocators", { harmless: "there is no device but the host" }],
  ["safelen simdlen aligned nontemporal", { harmless: "it bears only on speed" }],
  ["detach", { refused: "it makes a task wait for an event" }],
  ["filter", { refused: "it may choose a thread that does not exist" }],
  ["allocate", { refused: "it changes how variables are allocated" }],
];

export const directives = treatmentsByName(directiveRows);
export const clauses = treatmentsByName(clauseRows);
