/** The ops that compute constructs are lowered to, on the way to a kernel. */
import { anyType, defineOp, haveTypes, optional, pointerLike, variadic } from "../../ir/definition.ts";
import type { CustomSyntax, Fields, TypeConstraint } from "../../ir/definition.ts";
import { typesOf, type Value } from "../../ir/operation.ts";
import { attributeOf, string, symbol } from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { index } from "../../ir/types.ts";
import {
  assignedArguments,
  assignedValues,
  parseAssignments,
  printAssignments,
  takes,
  type Assignment,
} from "../syntax.ts";
import { ParDimAttr, ParDimsAttr } from "./attributes.ts";
import { anyOrder, DATA_OPERANDS, own, queueOperands, queueProperties } from "./clauses.ts";
import { perDevice } from "./per-device.ts";
import * as rules from "./rules/constructs.ts";
import { pointerOrMappable, PrivateType } from "./types.ts";

/** The attribute that holds a loop's `ParDimsAttr`. */
export const PAR_DIMS = "acc.par_dims";

const privateHandle: TypeConstraint = { description: "private handle", test: (type) => type.is(PrivateType) };

export const KernelEnvironmentOp = defineOp("acc.kernel_environment", {
  summary: "The data and queues of a compute construct, apart from its computation.",
  operands: { dataClauseOperands: variadic(anyType), ...queueOperands },
  properties: queueProperties,
  regions: ["region"],
  traits: ["singleBlock", "noTerminator"],
  verify: ({ body }, report) =>
    void (body || report("region #0 ('region') failed to verify constraint: region with 1 blocks")),
  format: `${anyOrder(DATA_OPERANDS, own("async"), own("wait"))} $region attr-dict`,
  custom: perDevice,
});

export const ParWidthOp = defineOp("acc.par_width", {
  summary: "The size of one dimension of a launch. Without an operand, it is chosen later.",
  operands: { launchArg: optional(index) },
  properties: { par_dim: attributeOf(ParDimAttr) },
  results: { output: index },
  format: "{{$launchArg}} attr-dict",
});

/** Reads `keyword(%inner = %outer, ...)`, if it comes next. */
function parseBindings(parser: Parser, keyword: string): Assignment[] {
  return parser.accept(keyword) ? parseAssignments(parser) : [];
}

const computeRegionSyntax: CustomSyntax<Fields> = {
  print(op, printer) {
    const launch = op.fields.launchArgs as Value[];
    const inputs = op.fields.inputArgs as Value[];
    const bindings = (values: Value[], first: number): string =>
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
  custom: { body: computeRegionSyntax },
  verify({ fields: { launchArgs, inputArgs }, body, regions, results }, report) {
    if (!takes(regions[0], [...launchArgs, ...inputArgs])) {
      report("expected a block argument of its type for each launch and ins operand");
    } else if (launchArgs.some(({ definingOp }) => !definingOp?.is(ParWidthOp))) {
      report("launch arguments must be results of acc.par_width operations");
    } else if (body.last?.name === "acc.yield" && !haveTypes(body.last.operands, typesOf(results))) {
      report("has a region that yields values which do not match its results");
    }
  },
});

export const ReductionInitOp = defineOp("acc.reduction_init", {
  summary: "Makes the copy of `var` that one gang or thread reduces into.",
  operands: { var: pointerOrMappable },
  results: { result: pointerOrMappable },
  regions: ["region"],
  traits: ["sameType", "transparent"],
  format: "$var : type($result) $region attr-dict",
  verify: rules.reductionInit,
});

export const ReductionCombineOp = defineOp("acc.reduction_combine_region", {
  summary: "Combines the copies in all of its `acc.par_dims` into `destVar`. Its region combines one.",
  operands: { destVar: pointerOrMappable, srcVar: pointerOrMappable },
  regions: ["region"],
  traits: ["sameOperandType", "transparent"],
  format: "$srcVar into $destVar : type($destVar) $region attr-dict",
  verify: rules.reductionCombine,
});

export const PrivatizeOp = defineOp("acc.privatize", {
  summary: "Reserves storage of which each index of some launch dimensions has its own part.",
  operands: { dynamicSizes: variadic(index) },
  properties: { par_dims: optional({ ...attributeOf(ParDimsAttr), inline: undefined }) },
  results: { result: privateHandle },
  traits: ["transparent"],
  format: "{{($dynamicSizes)}} {{[$par_dims]}} attr-dict : signature()",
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
