/** The rules of the constructs and the executable directives. */
import type { Operation } from "../../../ir/operation.ts";
import { syntaxOf } from "../../../ir/versions.ts";
import { copies, dataFrom, needsData, never, onePerDevice, queueConflicts, queueCounts, rules } from "./clauses.ts";
import { segmentPerDevice, singleQueue, yieldsResults } from "./clauses.ts";

const ENTRY_OR_EXIT = "expect data entry/exit operation or acc.getdeviceptr as defining op";
const ENTRY = "expect data entry operation as defining op";

const mapped = dataFrom(
  ["attach", "copyin", "create", "deviceptr", "getdeviceptr", "nocreate", "present"],
  ENTRY_OR_EXIT,
);
const queuesAndData = [...queueCounts, ...queueConflicts, mapped];
const sizes = [
  segmentPerDevice("num_gangs", "numGangs", 3),
  onePerDevice("num_workers", "numWorkers"),
  onePerDevice("vector_length", "vectorLength"),
];

export const parallel = rules(yieldsResults, copies, ...sizes, ...queuesAndData);
export const serial = rules(yieldsResults, copies, ...queuesAndData);
export const kernels = rules(...sizes, ...queuesAndData);

export const data = rules(
  never(
    "at least one operand or the default attribute must appear on the data operation",
    (fields, op) => op.uses.length === 0 && !fields.defaultAttr,
  ),
  mapped,
  ...queueConflicts,
);

/** LLVM 22 does not have this rule. */
function distinctVariables(op: Operation): string | undefined {
  if (syntaxOf(op) !== "main") return undefined;
  const variables = op.uses.flatMap(({ field, value }) =>
    field === "dataClauseOperands" ? [value.definingOp?.fields.var] : [],
  );
  return new Set(variables).size < variables.length ? "duplicate use_device variable" : undefined;
}

export const hostData = rules(
  needsData("at least one operand must appear on the host_data operation"),
  dataFrom(["use_device"], ENTRY),
  distinctVariables,
);

export const enterData = rules(
  needsData("at least one operand must be present in dataOperands on the enter data operation"),
  ...singleQueue,
  dataFrom(["attach", "copyin", "create"], ENTRY),
);

export const exitData = rules(
  needsData("at least one operand must be present in dataOperands on the exit data operation"),
  ...singleQueue,
);

export const update = rules(
  needsData("at least one value must be present in dataOperands"),
  ...queueCounts,
  ...queueConflicts,
  dataFrom(["update_device", "getdeviceptr"], ENTRY_OR_EXIT),
);

export const wait = rules(...singleQueue);

export const declare = rules(
  needsData("at least one operand must appear on the declare operation", "token"),
  dataFrom(
    ["copyin", "create", "deviceptr", "getdeviceptr", "present", "declare_device_resident", "declare_link"],
    "expect valid declare data entry operation or acc.getdeviceptr as defining op",
  ),
);

const COMPUTE = ["acc.parallel", "acc.serial", "acc.kernels", "acc.loop"];
const onHost = never("cannot be nested in a compute operation", (_, op) =>
  op.closest(({ name }) => COMPUTE.includes(name)),
);

export const connection = rules(onHost);
export const set = rules(
  onHost,
  never(
    "at least one default_async, device_num, or device_type operand must appear",
    (fields) => !fields.defaultAsync && !fields.deviceNum && !fields.device_type,
  ),
);

// prettier-ignore
const YIELDING = [
  "acc.firstprivate.recipe", "acc.loop", "acc.parallel", "acc.private.recipe", "acc.reduction.recipe", "acc.serial",
  "acc.atomic.update", "acc.compute_region", "acc.reduction_init", "acc.reduction_combine_region",
];

export const yielding = rules(
  never(
    `expects parent op to be one of '${YIELDING.join(", ")}'`,
    (_, op) => !YIELDING.includes(op.parent?.name ?? ""),
  ),
);

const hasBody = never("expects a non-empty region", (_, op) => !op.body);

export const reductionInit = rules(hasBody, yieldsResults);
export const reductionCombine = rules(hasBody, yieldsResults);

export const bounds = rules(never("expected extent or upperbound.", (fields) => !fields.extent && !fields.upperbound));
