/** The rules of `acc.loop`. */
import { listIn } from "../../../ir/fields.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { DeviceType } from "../attributes.ts";
import { copies, never, onePerDevice, rules, segmentPerDevice, yieldsResults, type Rule } from "./clauses.ts";

function sameLength(first: string, second: string, message: string): Rule {
  return never(message, (fields) => listIn(fields, first).length !== listIn(fields, second).length);
}

function repeated(devices: readonly DeviceType[]): DeviceType | undefined {
  return devices.find((device, position) => devices.indexOf(device) < position);
}

function distinct(field: string): Rule {
  return ({ fields }) => {
    const device = repeated(listIn(fields, field));
    return device && `duplicate device_type \`${device}\` found in ${field} attribute`;
  };
}

const LEVELS = [
  ...["gang", "gangOperandsDeviceType", "worker", "workerNumOperandsDeviceType"],
  ...["vector", "vectorOperandsDeviceType"],
];

const modes: Rule = ({ fields }) => {
  const devices = ["auto_", "independent", "seq"].flatMap((field) => listIn<DeviceType>(fields, field));
  if (repeated(devices)) return "only one of auto, independent, seq can be present at the same time";
  if (!devices.includes("none")) return "at least one of auto, independent, seq must be present";
  const hasLevel = (device: unknown): boolean => LEVELS.some((field) => listIn(fields, field).includes(device));
  return listIn(fields, "seq").some(hasLevel) ? "gang, worker or vector cannot appear with seq" : undefined;
};

/** A structured loop without induction variables holds as many loops, each within the last, as it collapses. */
const container: Rule = (op) => {
  const { fields, body } = op;
  if (!body) return "expected non-empty body.";
  if (body.arguments.length > 0) {
    if (fields.unstructured) return "unstructured acc.loop must not have induction variables";
    const counted = listIn(fields, "lowerbound").length === body.arguments.length;
    return counted ? undefined : "expected a lower bound for each induction variable";
  }
  if (fields.unstructured) return undefined;
  let missing = Math.max(1, ...listIn<number>(fields, "collapse"));
  let last: Operation = op;
  let hasSiblings = false;
  op.walk((inner) => {
    if (missing === 0 || hasSiblings || !inner.has("loop")) return;
    hasSiblings = inner.closest((outer) => outer.has("loop")) !== last;
    last = inner;
    missing--;
  });
  if (hasSiblings) return "found sibling loops inside container-like acc.loop";
  return missing > 0 ? "failed to find enough loop-like operations inside container-like acc.loop" : undefined;
};

export const loop = rules(
  yieldsResults,
  sameLength("upperbound", "step", "number of upperbounds expected to be the same as number of steps"),
  sameLength("upperbound", "lowerbound", "number of upperbounds expected to be the same as number of lowerbounds"),
  never("inclusiveUpperbound size is expected to be the same as upperbound size", (fields) => {
    const { length } = listIn(fields, "upperbound");
    return length > 0 && fields.inclusiveUpperbound && listIn(fields, "inclusiveUpperbound").length !== length;
  }),
  never(
    "collapse device_type attr must be define when collapse attr is present",
    (fields) => fields.collapse && !fields.collapseDeviceType,
  ),
  never(
    "collapse attribute count must match collapse device_type count",
    (fields) => fields.collapse && listIn(fields, "collapse").length !== listIn(fields, "collapseDeviceType").length,
  ),
  distinct("collapseDeviceType"),
  never(
    "gangOperandsArgType attribute must be defined when gang operands are present",
    (fields) => listIn(fields, "gangOperands").length > 0 && !fields.gangOperandsArgType,
  ),
  never("gangOperandsArgType attribute count must match gangOperands count", (fields) => {
    const { length } = listIn(fields, "gangOperands");
    return length > 0 && listIn(fields, "gangOperandsArgType").length !== length;
  }),
  distinct("gang"),
  segmentPerDevice("gang", "gangOperands"),
  distinct("worker"),
  distinct("workerNumOperandsDeviceType"),
  onePerDevice("worker", "workerNumOperands"),
  distinct("vector"),
  distinct("vectorOperandsDeviceType"),
  onePerDevice("vector", "vectorOperands"),
  segmentPerDevice("tile", "tileOperands"),
  modes,
  copies,
  container,
);
