/** The `gpu` dialect: modules, functions and launches of device code, and a thread's place in its launch. */
import { defineEnum, unit } from "../ir/attributes.ts";
import { anyType, defineOp, optional, variadic } from "../ir/definition.ts";
import { summarized } from "../ir/family.ts";
import { untypedState } from "../ir/fields.ts";
import {
  parseFunctionTail,
  parseSignature,
  printSignature,
  SIGNATURE_FIELDS,
  signatureAttributes,
  verifyEntryBlock,
} from "../ir/functions.ts";
import { symbolName } from "../ir/literals.ts";
import {
  anyAttribute,
  arrayOf,
  asKeyword,
  attributeOf,
  denseInt32s,
  flag,
  integerOf,
  symbolDefinition,
} from "../ir/properties.ts";
import { FunctionType, i32, index } from "../ir/types.ts";
import { functionType } from "./func.ts";
import { parseAssignments, printAssignments } from "./syntax.ts";

export const DimensionAttr = defineEnum("gpu.dim", ["x", "y", "z"], "spaced");
export const AddressSpaceAttr = defineEnum("gpu.address_space", ["global", "workgroup", "private"]);

export const ModuleOp = defineOp("gpu.module", {
  summary: "Holds the functions and globals of a device.",
  properties: { sym_name: symbolDefinition, targets: optional(arrayOf(anyAttribute)) },
  regions: ["bodyRegion"],
  traits: ["symbol", "symbolTable", "isolated", "noTerminator", "singleBlock"],
  format: "$sym_name custom(targets) attr-dict-with-keyword $bodyRegion",
  custom: {
    targets: {
      fields: ["targets"],
      print: ({ fields: { targets } }, printer) =>
        targets ? `[${targets.map((target) => printer.attribute(target)).join(", ")}]` : "",
      parse(parser, { fields }) {
        if (parser.at("[")) Object.assign(fields, { targets: parser.delimited("[", "]", () => parser.attribute()) });
      },
    },
  },
});

const KERNEL = "gpu.kernel";

export const FuncOp = defineOp("gpu.func", {
  summary: "A function of a device. The host can launch one that is marked `kernel`.",
  properties: {
    ...signatureAttributes,
    sym_name: { ...symbolDefinition, discardable: true },
    function_type: functionType,
    known_block_size: optional(denseInt32s),
    known_grid_size: optional(denseInt32s),
  },
  regions: ["body"],
  traits: ["function", "symbol", "isolated"],
  format: {
    print(op, printer) {
      const signature = printSignature(op.untyped, printer, op.fields.function_type.params);
      const dictionary = printer.attributeDictionary(op.untyped, [
        ...SIGNATURE_FIELDS,
        KERNEL,
        "workgroup_attributions",
      ]);
      const head = ` ${symbolName(op.fields.sym_name)}${signature}${op.attributes?.has(KERNEL) ? " kernel" : ""}`;
      return `${head}${dictionary && ` attributes ${dictionary}`} ${printer.region(op.regions[0], { entryArguments: false })}`;
    },
    parse(parser, state) {
      const sym_name = parser.symbol();
      const { inputs, results, declared } = parseSignature(parser, untypedState(state));
      Object.assign(state.fields, { sym_name, function_type: FunctionType.get({ inputs, results }) });
      if (parser.accept("kernel")) state.attributes.set(KERNEL, unit);
      parseFunctionTail(parser, untypedState(state), declared);
    },
  },
  verify(op, report) {
    if (!op.body) report("expected body with at least one block");
    verifyEntryBlock(op.untyped, op.fields.function_type.params.inputs, report);
  },
});

export const ReturnOp = defineOp("gpu.return", {
  summary: "Leaves a device function, with its results.",
  operands: { operands: variadic(anyType) },
  traits: ["terminator", "return"],
  format: "attr-dict {{$operands : type($operands)}}",
});

export const TerminatorOp = defineOp("gpu.terminator", {
  summary: "Ends the body of a launch.",
  traits: ["terminator"],
  format: "attr-dict",
});

export const BarrierOp = defineOp("gpu.barrier", {
  summary: "Waits for every thread of the block.",
  format: "attr-dict",
});

// prettier-ignore
const reductionKinds = [
  "add", "mul", "minui", "minsi", "minnumf", "maxui", "maxsi", "maxnumf", "and", "or", "xor", "minimumf", "maximumf",
];
export const AllReduceAttr = defineEnum("gpu.all_reduce_op", reductionKinds, "spaced");
const reductionKind = asKeyword(attributeOf(AllReduceAttr), reductionKinds);

export const YieldOp = defineOp("gpu.yield", {
  summary: "Ends the region of a `gpu.all_reduce`.",
  operands: { values: variadic(anyType) },
  traits: ["terminator", "yield"],
  format: "attr-dict {{$values : type($values)}}",
});

export const AllReduceOp = defineOp("gpu.all_reduce", {
  summary: "Combines the values that the threads of a block have, by an operator or by its region.",
  operands: { value: anyType },
  properties: { op: optional(reductionKind), uniform: flag },
  results: { result: anyType },
  regions: ["body"],
  traits: ["isolated", "sameType"],
  format: "{{$op}} $value {{uniform$uniform}} $body attr-dict : signature()",
});

export const DynamicSharedMemoryOp = defineOp("gpu.dynamic_shared_memory", {
  summary: "The bytes of shared memory that the launch reserved for a block.",
  results: { resultMemref: anyType },
  traits: ["pure"],
  format: "attr-dict : type($resultMemref)",
});

export const indices = summarized(
  "gpu",
  (name, summary) =>
    defineOp(name, {
      summary,
      properties: { dimension: attributeOf(DimensionAttr), upper_bound: optional(integerOf(index)) },
      results: { result: index },
      traits: ["pure"],
      format: "$dimension {{upper_bound $upper_bound}} attr-dict",
      resultName: ({ fields }) => `${name.slice("gpu.".length)}_${fields.dimension}`,
    }),
  {
    thread_id: "A thread's place in its block.",
    block_id: "A block's place in the grid.",
    block_dim: "The number of threads in a block.",
    grid_dim: "The number of blocks in the grid.",
  },
);

const SIZES = ["gridSizeX", "gridSizeY", "gridSizeZ", "blockSizeX", "blockSizeY", "blockSizeZ"] as const;
const LEVELS = ["blocks", "threads"] as const;

export const LaunchOp = defineOp("gpu.launch", {
  summary: "Runs its body on a grid of blocks of threads. The body's arguments are six places, then six sizes.",
  operands: {
    asyncDependencies: variadic(anyType),
    gridSizeX: index,
    gridSizeY: index,
    gridSizeZ: index,
    blockSizeX: index,
    blockSizeY: index,
    blockSizeZ: index,
    clusterSizeX: optional(index),
    clusterSizeY: optional(index),
    clusterSizeZ: optional(index),
    dynamicSharedMemorySize: optional(i32),
  },
  regions: ["body"],
  format: "custom(launch) attr-dict",
  custom: {
    launch: {
      print({ fields, body, regions }, printer) {
        const three = <T>(items: readonly T[], group: number): T[] => items.slice(3 * group, 3 * group + 3);
        const sizes = SIZES.map((name) => fields[name]);
        const levels = LEVELS.map((word, level) => {
          const assignments = printAssignments(printer, three(body.arguments, level + 2), three(sizes, level));
          return `${word}(${printer.values(three(body.arguments, level))}) in ${assignments}`;
        });
        const memory = fields.dynamicSharedMemorySize;
        if (memory) levels.push(`dynamic_shared_memory_size ${printer.value(memory)}`);
        return `${levels.join(" ")} ${printer.region(regions[0], { entryArguments: false })}`;
      },
      parse(parser, state) {
        const levels = LEVELS.map((word) => {
          parser.expect(word);
          const places = parser.delimited("(", ")", () => parser.argumentName());
          parser.expect("in");
          const sizes = parseAssignments(parser);
          return places.length === 3 && sizes.length === 3 ? { places, sizes } : parser.fail("expected 3 dimensions");
        });
        const sizes = levels.flatMap((level) => level.sizes);
        const dynamicSharedMemorySize = parser.accept("dynamic_shared_memory_size") ? parser.value() : undefined;
        const fields = Object.fromEntries(SIZES.map((name, position) => [name, sizes[position].value]));
        Object.assign(state.fields, fields, { dynamicSharedMemorySize });
        const names = [...levels.flatMap((level) => level.places), ...sizes.map(({ name }) => name)];
        state.regions[0] = parser.region(names.map((name) => ({ name, type: index })));
      },
    },
  },
  verify({ body, fields }, report) {
    if (body?.arguments.length !== 12) report("unexpected number of region arguments");
    if (fields.clusterSizeX || fields.asyncDependencies.length > 0) report("with clusters or tokens is not supported");
  },
});
