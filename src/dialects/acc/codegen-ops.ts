/** The ops that compute constructs are lowered to, on the way to a kernel. */
import { anyType, defineOp, haveTypes, optional, pointerLike, variadic } from "../../ir/definition.ts";
import { Builder } from "../../ir/builder.ts";
import type { CustomSyntax, Fields, OpOf, TypeConstraint } from "../../ir/definition.ts";
import { operandsNamed } from "../../ir/fields.ts";
import { typesOf, type Value } from "../../ir/operation.ts";
import { attributeOf, int64, string, symbol } from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { index, MemRefType } from "../../ir/types.ts";
import { AddressSpaceAttr } from "../gpu.ts";
import {
  assignedArguments,
  assignedValues,
  parseAssignments,
  printAssignments,
  takes,
  type Assignment,
} from "../syntax.ts";
import { ParDimAttr, ParDimsAttr } from "./attributes.ts";
import { anyOrder, DATA_OPERANDS, named, own, qualified, queueOperands, queueProperties } from "./clauses.ts";
import { YieldOp } from "./construct-ops.ts";
import { perDevice } from "./per-device.ts";
import { PrivateType } from "./types.ts";

/** The attribute that holds a loop's `ParDimsAttr`. */
export const PAR_DIMS = "acc.par_dims";

/** This attribute on a loop says how many source loops it stands for. */
export const COLLAPSE_COUNT = "acc.collapse_count";

/** This attribute marks the code of an `independent` loop that could not be counted because of its jumps. */
export const UNSTRUCTURED_INDEPENDENT = "acc.unstructured_independent_loop";

export const parDims = qualified(attributeOf(ParDimsAttr));

const privateHandle: TypeConstraint = { description: "private handle", test: (type) => type.is(PrivateType) };

/** LLVM's main branch has one `wait` clause here, for whichever device the construct was lowered for. */
const plainWait: CustomSyntax<Fields> = {
  fields: perDevice.wait.fields,
  print(op, printer) {
    const [group, other] = perDevice.wait.read(op.fields);
    if (other || group.device !== "none" || group.values.length === 0)
      return `wait${perDevice.wait.print(op, printer)}`;
    const devnum = group.values.slice(0, group.devnum ? 1 : 0);
    const queues = `wait(${printer.typedValues(group.values.slice(devnum.length))})`;
    return group.devnum ? `wait_devnum(${printer.typedValues(devnum)}) ${queues}` : queues;
  },
  parse(parser, state) {
    const devnum = parser.accept("wait_devnum") ? [parser.between("(", ")", () => parser.typedValue())] : [];
    if (devnum.length > 0) parser.expect("wait");
    else if (!parser.accept("wait")) return;
    if (parser.match(/\((?=\s*%)/y) === undefined && devnum.length === 0) return perDevice.wait.parse(parser, state);
    const values = [...devnum, ...parser.typedValues()];
    parser.expect(")");
    Object.assign(state.fields, perDevice.wait.write([{ device: "none", values, devnum: devnum.length > 0 }]));
  },
};

export const KernelEnvironmentOp = defineOp("acc.kernel_environment", {
  summary: "The data and queues of a compute construct, apart from its computation.",
  operands: { dataClauseOperands: variadic(anyType), ...queueOperands },
  properties: queueProperties,
  regions: ["region"],
  traits: ["singleBlock", "noTerminator"],
  verify: ({ body }, report) =>
    void (body || report("region #0 ('region') failed to verify constraint: region with 1 blocks")),
  format: `${anyOrder(DATA_OPERANDS, own("async"), own("wait"))} $region attr-dict`,
  mainFormat: `${anyOrder(DATA_OPERANDS, own("async"), "custom(plainWait)")} $region attr-dict`,
  custom: { ...perDevice, plainWait },
});

export const ParWidthOp = defineOp("acc.par_width", {
  summary: "The size of one dimension of a launch. Without an operand, it is chosen later.",
  operands: { launchArg: optional(index) },
  properties: { par_dim: qualified(attributeOf(ParDimAttr)) },
  results: { output: index },
  format: "{{$launchArg}} attr-dict",
  mainFormat: `{{$launchArg}} {{${named("par_dim")}}} attr-dict`,
});

/** Reads `keyword(%inner = %outer, ...)`, if it comes next. */
function parseBindings(parser: Parser, keyword: string): Assignment[] {
  return parser.accept(keyword) ? parseAssignments(parser) : [];
}

const computeRegionSyntax: CustomSyntax<Fields> = {
  print(op, printer) {
    const launch = operandsNamed(op, "launchArgs");
    const inputs = operandsNamed(op, "inputArgs");
    const bindings = (values: readonly Value[], first: number): string =>
      printAssignments(printer, op.body.arguments.slice(first), values);
    const parts = [
      launch.length > 0 && `launch${bindings(launch, 0)}`,
      inputs.length > 0 && `ins${bindings(inputs, launch.length)} : (${printer.types(typesOf(inputs))})`,
      op.results.length > 0 && `-> ${printer.resultTypes(typesOf(op.results))}`,
      printer.region(op.regions[0], { entryArguments: false }),
    ];
    return parts.filter(Boolean).join(" ");
  },
  parse(parser, state) {
    const launch = parseBindings(parser, "launch");
    const inputs = parseBindings(parser, "ins");
    const [launchArgs, inputArgs] = [launch, inputs].map(assignedValues);
    const inputTypes = parser.accept(":") ? parser.delimited("(", ")", () => parser.type()) : [];
    const types = [...launch.map(() => index), ...inputTypes];
    parser.typed([...launchArgs, ...inputArgs], types);
    Object.assign(state.fields, { launchArgs, inputArgs });
    state.resultTypes = parser.accept("->") ? parser.resultTypes() : [];
    state.regions[0] = parser.region(assignedArguments([...launch, ...inputs]));
    const block = state.regions[0].blocks.at(-1) ?? state.regions[0].append();
    if (!block.terminator) new Builder(block).create(YieldOp, {});
  },
};

export const ComputeRegionOp = defineOp("acc.compute_region", {
  summary: "Code for the device, with its launch sizes and all that it takes from the host as arguments.",
  operands: { launchArgs: variadic(index), inputArgs: variadic(anyType), stream: optional(anyType) },
  properties: { origin: string, kernel_func_name: optional(symbol), kernel_module_name: optional(symbol) },
  results: { results: variadic(anyType) },
  regions: ["region"],
  traits: ["isolated"],
  format: "{{stream($stream : type($stream))}} custom(body) attr-dict",
  mainFormat: "{{stream($stream : type($stream))}} custom(body) prop-dict attr-dict",
  custom: { body: computeRegionSyntax },
  verify({ fields: { launchArgs, inputArgs }, body, regions, results }, report) {
    const expected = launchArgs.length + inputArgs.length;
    if (body && body.arguments.length !== expected) {
      report(`expected ${expected} block arguments (launch + input), got ${body.arguments.length}`);
    } else if (!takes(regions[0], [...launchArgs, ...inputArgs])) {
      report("expected a block argument of its type for each launch and ins operand");
    } else if (launchArgs.some(({ definingOp }) => !definingOp?.is(ParWidthOp))) {
      report("launch arguments must be results of acc.par_width operations");
    } else if (body.last?.name === "acc.yield" && !haveTypes(body.last.operands, typesOf(results))) {
      report("has a region that yields values which do not match its results");
    }
  },
});

/** Returns whether a region came from a compute construct or from a routine, if its `origin` says. */
export function sourceOf({ fields: { origin } }: OpOf<typeof ComputeRegionOp>): "construct" | "routine" | undefined {
  if (origin === "acc.routine") return "routine";
  return ["acc.parallel", "acc.kernels", "acc.serial"].includes(origin) ? "construct" : undefined;
}

export const PrivatizeOp = defineOp("acc.privatize", {
  summary: "Reserves storage of which each index of some launch dimensions has its own part.",
  operands: { dynamicSizes: variadic(index) },
  properties: { par_dims: optional(parDims) },
  results: { result: privateHandle },
  traits: ["transparent"],
  format: "{{($dynamicSizes)}} {{[$par_dims]}} attr-dict : signature()",
  mainFormat: `{{($dynamicSizes)}} {{${named("par_dims")}}} attr-dict : signature()`,
});

export const PrivateLocalOp = defineOp("acc.private_local", {
  summary: "The running thread's part of private storage.",
  operands: { privatized: privateHandle },
  results: { output: anyType },
  roles: { partOf: "privatized" },
  format: "$privatized attr-dict : signature()",
});

export const UnwrapPrivateOp = defineOp("acc.unwrap_private", {
  summary: "All of the storage behind a private handle, as a pointer.",
  operands: { handle: privateHandle },
  results: { result: pointerLike },
  traits: ["pure"],
  roles: { viewOf: "handle" },
  format: "$handle attr-dict : type($handle) to type($result)",
});

export const PredicateRegionOp = defineOp("acc.predicate_region", {
  summary: "Code between the loops of a nest, which only some of a kernel's threads run.",
  regions: ["region"],
  traits: ["noTerminator", "transparent"],
  format: "$region attr-dict",
  verify(op, report) {
    if (!op.body?.first) report("region needs to have at least one block");
    else if (op.body.arguments.length > 0) report("region cannot have any arguments");
    else if (!op.closest((outer) => outer.is(ComputeRegionOp)))
      report("must be nested within an acc.compute_region operation");
  },
});

export const GpuSharedMemoryOp = defineOp("acc.gpu_shared_memory", {
  summary: "Reserves a part of a block's shared memory. Its size may grow with a width of the launch.",
  operands: { dynamic_sizes: variadic(index) },
  properties: {
    num_copies: int64,
    static_upper_bound_bytes: int64,
    dynamic_shared_memory_scaling_bytes: optional(int64),
    dynamic_shared_memory_fixed_bytes: optional(int64),
  },
  results: { result: { description: "memref", test: (type) => type.is(MemRefType) } },
  traits: ["transparent"],
  format: "{{($dynamic_sizes)}} attr-dict : signature()",
  mainFormat: "{{($dynamic_sizes)}} prop-list attr-dict : signature()",
  verify({ fields, result }, report) {
    const [scaling, fixed] = [fields.dynamic_shared_memory_scaling_bytes, fields.dynamic_shared_memory_fixed_bytes];
    const spaces = result.type.as(MemRefType)?.attributes ?? [];
    if (fields.num_copies <= 0) report("num_copies must be positive");
    else if (fields.static_upper_bound_bytes <= 0) report("static_upper_bound_bytes must be positive");
    else if ((scaling === undefined) !== (fixed === undefined))
      report(
        "dynamic_shared_memory_scaling_bytes and dynamic_shared_memory_fixed_bytes must both be present or both be absent",
      );
    else if ((scaling ?? 0) < 0) report("dynamic_shared_memory_scaling_bytes must be non-negative");
    else if ((fixed ?? 0) < 0) report("dynamic_shared_memory_fixed_bytes must be non-negative");
    else if (!spaces.includes(AddressSpaceAttr.get("workgroup")))
      report("result memref must use #gpu.address_space<workgroup>");
  },
});
