/** Compute constructs, data constructs, and the directives that move data. */
import { anyType, defineOp, intOrIndex, optional, variadic, type OpOf } from "../../ir/definition.ts";
import type { Operation } from "../../ir/operation.ts";
import { attributeOf, flag } from "../../ir/properties.ts";
import { DefaultValueAttr } from "./attributes.ts";
import { anyOrder, condition, DATA_OPERANDS, IF, integers, keyword, named, operandsOrFlag, own } from "./clauses.ts";
import { queueOperands, queueProperties, segments, trailing, typed, variables } from "./clauses.ts";
import { deviceList, perDevice } from "./per-device.ts";
import * as rules from "./rules/constructs.ts";

export const YieldOp = defineOp("acc.yield", {
  summary: "Ends a region of a loop, recipe, atomic update, or parallel or serial construct.",
  verify: rules.yielding,
  operands: { operands: variadic(anyType) },
  traits: ["terminator", "yield"],
  format: "attr-dict {{$operands : type($operands)}}",
});

export const TerminatorOp = defineOp("acc.terminator", {
  summary: "Ends a region that gives no values.",
  traits: ["terminator", "yield"],
  format: "attr-dict",
});

const defaultAttr = optional(attributeOf(DefaultValueAttr));

const computeOperands = {
  ifCond: condition,
  selfCond: condition,
  reductionOperands: variables,
  privateOperands: variables,
  firstprivateOperands: variables,
  dataClauseOperands: variables,
};
const computeProperties = { ...queueProperties, selfAttr: flag, defaultAttr, combined: flag };

/**
 * Returns an op's formats for LLVM 22 and for the main branch. LLVM 22 prints these properties among the attributes.
 */
function formats(head: string, ...properties: string[]): { format: string; mainFormat: string } {
  return { format: `${head} attr-dict-with-keyword`, mainFormat: `${head} ${trailing(...properties)}` };
}

function computeFormats(sized: boolean): ReturnType<typeof formats> {
  const sizes = (...keywords: string[]): string[] => (sized ? keywords.map(own) : []);
  const clauses = anyOrder(
    DATA_OPERANDS,
    own("async"),
    typed("firstprivate", "firstprivateOperands"),
    ...sizes("num_gangs", "num_workers"),
    typed("private", "privateOperands"),
    ...sizes("vector_length"),
    own("wait"),
    "self($selfCond)",
    IF,
    typed("reduction", "reductionOperands"),
  );
  return formats(`{{combined(loop)$combined}} ${clauses} $region`, keyword("selfAttr"), named("defaultAttr"));
}

const sizedCompute = {
  operands: { ...queueOperands, numGangs: integers, numWorkers: integers, vectorLength: integers, ...computeOperands },
  properties: {
    ...computeProperties,
    numGangsSegments: segments,
    numGangsDeviceType: deviceList,
    numWorkersDeviceType: deviceList,
    vectorLengthDeviceType: deviceList,
  },
  regions: ["region"],
  ...computeFormats(true),
  custom: perDevice,
};

export const ParallelOp = defineOp("acc.parallel", {
  summary: "The `parallel` construct.",
  verify: rules.parallel,
  ...sizedCompute,
});
export const KernelsOp = defineOp("acc.kernels", {
  summary: "The `kernels` construct.",
  verify: rules.kernels,
  ...sizedCompute,
});

export const SerialOp = defineOp("acc.serial", {
  summary: "The `serial` construct.",
  verify: rules.serial,
  operands: { ...queueOperands, ...computeOperands },
  properties: computeProperties,
  regions: ["region"],
  ...computeFormats(false),
  custom: perDevice,
});

export type ComputeOp = OpOf<typeof ParallelOp> | OpOf<typeof KernelsOp> | OpOf<typeof SerialOp>;

export function isComputeOp(op: Operation): op is ComputeOp {
  return op.is(ParallelOp) || op.is(KernelsOp) || op.is(SerialOp);
}

export const DataOp = defineOp("acc.data", {
  summary: "The `data` construct.",
  verify: rules.data,
  operands: { ifCond: condition, ...queueOperands, dataClauseOperands: variables },
  properties: { ...queueProperties, defaultAttr },
  regions: ["region"],
  ...formats(`${anyOrder(IF, own("async"), DATA_OPERANDS, own("wait"))} $region`, named("defaultAttr")),
  custom: perDevice,
});

export const HostDataOp = defineOp("acc.host_data", {
  summary: "The `host_data` construct.",
  verify: rules.hostData,
  operands: { ifCond: condition, dataClauseOperands: variables },
  properties: { ifPresent: flag },
  regions: ["region"],
  ...formats(`${anyOrder(IF, DATA_OPERANDS)} $region`, keyword("ifPresent")),
});

export const UpdateOp = defineOp("acc.update", {
  summary: "The `update` directive.",
  verify: rules.update,
  operands: { ifCond: condition, ...queueOperands, dataClauseOperands: variables },
  properties: { ...queueProperties, ifPresent: flag },
  ...formats(anyOrder(IF, own("async"), own("wait"), DATA_OPERANDS), keyword("ifPresent")),
  custom: perDevice,
});

const WAIT_DEVNUM = typed("wait_devnum", "waitDevnum");
const oneQueue = operandsOrFlag("asyncOperand", "async", false);

const UNSTRUCTURED_CLAUSES = anyOrder(IF, own("async"), WAIT_DEVNUM, own("wait"), DATA_OPERANDS);

const unstructuredData = {
  operands: {
    ifCond: condition,
    asyncOperand: optional(intOrIndex),
    waitDevnum: optional(intOrIndex),
    waitOperands: integers,
    dataClauseOperands: variables,
  },
  format: `${UNSTRUCTURED_CLAUSES} attr-dict-with-keyword`,
  custom: { async: oneQueue, wait: operandsOrFlag("waitOperands", "wait", true) },
};

export const EnterDataOp = defineOp("acc.enter_data", {
  summary: "The `enter data` directive.",
  verify: rules.enterData,
  ...unstructuredData,
  properties: { async: flag, wait: flag },
});

export const ExitDataOp = defineOp("acc.exit_data", {
  summary: "The `exit data` directive.",
  verify: rules.exitData,
  ...unstructuredData,
  properties: { async: flag, wait: flag, finalize: flag },
  mainFormat: `${UNSTRUCTURED_CLAUSES} ${trailing(keyword("finalize"))}`,
});

export const WaitOp = defineOp("acc.wait", {
  summary: "The `wait` directive.",
  verify: rules.wait,
  operands: {
    waitOperands: integers,
    asyncOperand: optional(intOrIndex),
    waitDevnum: optional(intOrIndex),
    ifCond: condition,
  },
  properties: { async: flag },
  format: `{{${typed("", "waitOperands")}}} ${anyOrder(own("async"), WAIT_DEVNUM, IF)} attr-dict-with-keyword`,
  custom: { async: oneQueue },
});
