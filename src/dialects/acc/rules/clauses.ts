/** Rules for the clauses that several acc ops have. A rule returns its message if the op breaks it. */
import type { Fields, Report } from "../../../ir/definition.ts";
import { listIn } from "../../../ir/fields.ts";
import type { Operation, Value } from "../../../ir/operation.ts";

export type Rule = (op: Operation) => string | undefined;

/** A verifier that tries rules in order. */
export function rules(...all: Rule[]): (op: Operation<unknown>, report: Report) => void {
  return ({ untyped }, report) => {
    for (const rule of all) {
      const broken = rule(untyped);
      if (broken !== undefined) return report(broken);
    }
  };
}

/** A rule that is broken where `test` holds. */
export function never(message: string, test: (fields: Fields, op: Operation) => unknown): Rule {
  return (op) => (test(op.fields, op) ? message : undefined);
}

export function needsData(message: string, unless?: string): Rule {
  return never(message, (fields) => listIn(fields, "dataClauseOperands").length === 0 && !(unless && fields[unless]));
}

/**
 * Requires each data operand to be the result of an `acc.map_info`, or of an op with one of these names after `acc.`.
 */
export function dataFrom(names: readonly string[], message: string): Rule {
  const allowed = new Set([...names, "map_info"].map((name) => `acc.${name}`));
  return never(message, (fields) =>
    listIn<Value>(fields, "dataClauseOperands").some(({ definingOp }) => !allowed.has(definingOp?.name ?? "")),
  );
}

export const copies: Rule = ({ fields }) => {
  for (const clause of ["private", "firstprivate", "reduction"]) {
    const values = listIn<Value>(fields, `${clause}Operands`);
    if (values.some(({ definingOp }) => definingOp?.name !== `acc.${clause}`))
      return `expected ${clause} as defining op`;
    if (values.length > 1 && new Set(values).size < values.length) return `${clause} operand appears more than once`;
  }
  return undefined;
};

/** Requires a device for each operand in `field`. */
export function onePerDevice(keyword: string, field: string): Rule {
  return never(
    `${keyword} operands count must match ${keyword} device_type count`,
    (fields) =>
      listIn(fields, field).length > 0 && listIn(fields, field).length !== listIn(fields, `${field}DeviceType`).length,
  );
}

/** Requires the operands in `field` to be divided into segments, with a device for each segment. */
export function segmentPerDevice(keyword: string, field: string, most = Infinity): Rule {
  return ({ fields }) => {
    const sizes = listIn<number>(fields, `${field}Segments`);
    const devicesField = `${field}DeviceType`;
    const devices = fields[devicesField] === undefined ? undefined : listIn(fields, devicesField);
    const { length } = listIn(fields, field);
    if (sizes.some((size) => size > most)) return `${keyword} expects a maximum of ${most} values per segment`;
    if (
      sizes.some((size) => size < 0) ||
      sizes.reduce((sum, size) => sum + size, 0) !== length ||
      (length > 0 && !devices)
    ) {
      return `${keyword} operand count does not match count in segments`;
    }
    return devices && devices.length !== sizes.length
      ? `${keyword} segment count does not match device_type count`
      : undefined;
  };
}

function shareDevice(fields: Fields, first: string, second: string): boolean {
  return listIn(fields, first).some((device) => listIn(fields, second).includes(device));
}

export const queueCounts = [segmentPerDevice("wait", "waitOperands"), onePerDevice("async", "asyncOperands")];

export const queueConflicts = [
  never("asyncOnly attribute cannot appear with asyncOperand", (fields) =>
    shareDevice(fields, "asyncOnly", "asyncOperandsDeviceType"),
  ),
  never("wait attribute cannot appear with waitOperands", (fields) =>
    shareDevice(fields, "waitOnly", "waitOperandsDeviceType"),
  ),
];

/** The rules of the directives that have one queue for all devices. */
export const singleQueue = [
  never("async attribute cannot appear with asyncOperand", (fields) => fields.async && fields.asyncOperand),
  never(
    "wait attribute cannot appear with waitOperands",
    (fields) => fields.wait && listIn(fields, "waitOperands").length,
  ),
  never(
    "wait_devnum cannot appear without waitOperands",
    (fields) => fields.waitDevnum && !listIn(fields, "waitOperands").length,
  ),
];

/** A region must yield as many values as its op has results. */
export const yieldsResults = never("has a region that yields values which do not match its results", (_, op) =>
  op.regions[0].blocks.some(({ last }) => last?.name === "acc.yield" && last.uses.length !== op.results.length),
);
