/** The `memref` dialect: the ops that make, address and copy memory. */
/* eslint-disable @typescript-eslint/explicit-function-return-type -- an op's type is derived from its declaration */
import { unit } from "../ir/attributes.ts";
import { anyType, defineOp, optional, variadic } from "../ir/definition.ts";
import type { CustomSyntax, Fields, Report, TypeConstraint } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import { listIn, valuesIn } from "../ir/fields.ts";
import type { Step } from "../ir/meaning.ts";
import type { Value } from "../ir/operation.ts";
import {
  anyAttribute,
  arrayOf,
  bool,
  denseInt64s,
  flag,
  int64,
  numberedEnum,
  string,
  symbol,
  symbolDefinition,
  type,
} from "../ir/properties.ts";
import { DYNAMIC, index, MemRefType, pointee, TensorType } from "../ir/types.ts";

const anyMemRef: TypeConstraint = { description: "memref of any type values", test: (given) => given.is(MemRefType) };

const shapeOf = ({ type: given }: Value): readonly number[] | undefined => given.as(MemRefType)?.shape;

const allocation = (name: string, summary: string) =>
  defineOp(`memref.${name}`, {
    summary,
    operands: { dynamicSizes: variadic(index), symbolOperands: variadic(index) },
    properties: { alignment: optional(int64) },
    results: { memref: anyMemRef },
    traits: name === "alloca" ? ["alloca"] : ["removable", "allocates"],
    format: "($dynamicSizes){{[$symbolOperands]}} attr-dict : type($memref)",
    resultName: () => name,
    verify({ fields, result }, report) {
      if (fields.dynamicSizes.length === shapeOf(result)?.filter((extent) => extent === DYNAMIC).length) return;
      report("dimension operand count does not equal memref dynamic dimension count");
    },
  });

export const AllocOp = allocation("alloc", "Reserves memory on the heap.");
export const AllocaOp = allocation("alloca", "Reserves memory on the stack.");

export const DeallocOp = defineOp("memref.dealloc", {
  summary: "Frees what `memref.alloc` reserved.",
  operands: { memref: anyMemRef },
  traits: ["frees"],
  roles: { updates: "memref" },
  format: "$memref attr-dict : type($memref)",
});

function verifyAccess(memref: Value, indices: readonly Value[], element: Type, report: Report): void {
  const rank = shapeOf(memref)?.length;
  if (indices.length !== rank) report(`incorrect number of indices, expected ${rank} but got ${indices.length}`);
  else if (element !== pointee(memref.type)) report("failed to verify that the value has the element type of 'memref'");
}

const accessProperties = { nontemporal: optional(bool), alignment: optional(int64) };

const subscripted = {
  steps: ({ fields: { indices } }: { fields: { indices: readonly Value[] } }): Step[] =>
    indices.length > 0 ? [{ kind: "element", subscripts: indices }] : [],
};

export const LoadOp = defineOp("memref.load", {
  summary: "Reads an element.",
  operands: { memref: anyMemRef, indices: variadic(index) },
  properties: accessProperties,
  results: { result: anyType },
  traits: ["removable"],
  roles: { reads: "memref" },
  meaning: subscripted,
  format: "$memref[$indices] attr-dict : type($memref)",
  inferResults: ({ memref }) => [pointee(memref.type) ?? memref.type],
  verify: ({ fields, result }, report) => verifyAccess(fields.memref, fields.indices, result.type, report),
});

export const StoreOp = defineOp("memref.store", {
  summary: "Writes an element.",
  operands: { value: anyType, memref: anyMemRef, indices: variadic(index) },
  properties: accessProperties,
  roles: { writes: "memref", stored: "value" },
  meaning: subscripted,
  format: "$value, $memref[$indices] attr-dict : type($memref)",
  verify: ({ fields }, report) => verifyAccess(fields.memref, fields.indices, fields.value.type, report),
});

export const CopyOp = defineOp("memref.copy", {
  summary: "Copies every element.",
  operands: { source: anyMemRef, target: anyMemRef },
  roles: { reads: "source", writes: "target" },
  format: "$source, $target attr-dict : type($source) to type($target)",
});

const view = (name: string, summary: string) =>
  defineOp(`memref.${name}`, {
    summary,
    operands: { source: anyMemRef },
    results: { dest: anyMemRef },
    traits: ["pure"],
    roles: { viewOf: "source" },
    format: "$source attr-dict : type($source) to type($dest)",
    resultName: () => (name === "cast" ? name : "memspacecast"),
  });

export const CastOp = view("cast", "The same memory, with more or less known of its shape.");
export const MemorySpaceCastOp = view("memory_space_cast", "The same memory, seen from another address space.");

export const ViewOp = defineOp("memref.view", {
  summary: "Some bytes of a buffer, as elements of another type.",
  operands: { source: anyMemRef, byte_shift: index, sizes: variadic(index) },
  results: { result: anyMemRef },
  traits: ["pure"],
  roles: { partOf: "source" },
  format: "$source[$byte_shift][$sizes] attr-dict : type($source) to type($result)",
  resultName: () => "view",
});

/** In a list of offsets, sizes or strides, this value stands for the next operand. */
const FROM_OPERAND = -(2n ** 63n);
const listNames = ["offsets", "sizes", "strides"] as const;

/** `[0, %n]` */
function mixedList(name: string): CustomSyntax<Fields> {
  const constants = `static_${name}`;
  return {
    fields: [name, constants],
    print({ fields }, printer) {
      const values = [...valuesIn(fields, name)];
      const spell = (item: bigint): string => (item === FROM_OPERAND ? printer.values(values.splice(0, 1)) : `${item}`);
      return `[${listIn<bigint>(fields, constants).map(spell).join(", ")}]`;
    },
    parse(parser, { fields }) {
      const values: Value[] = [];
      const items = parser.delimited("[", "]", () => {
        if (!parser.at("%")) return parser.integer();
        values.push(parser.value());
        parser.typed(values.slice(-1), [index]);
        return FROM_OPERAND;
      });
      Object.assign(fields, { [name]: values, [constants]: items });
    },
  };
}

const strided = (name: string, summary: string, lists: string) =>
  defineOp(`memref.${name}`, {
    summary,
    operands: { source: anyMemRef, offsets: variadic(index), sizes: variadic(index), strides: variadic(index) },
    properties: { static_offsets: denseInt64s, static_sizes: denseInt64s, static_strides: denseInt64s },
    results: { result: anyMemRef },
    traits: ["pure"],
    roles: { partOf: "source" },
    format: `$source${lists} attr-dict : type($source) to type($result)`,
    custom: Object.fromEntries(listNames.map((list) => [list, mixedList(list)])),
    resultName: () => name,
    verify({ fields }, report) {
      for (const list of listNames) {
        const wanted = fields[`static_${list}`].filter((item) => item === FROM_OPERAND).length;
        if (wanted !== fields[list].length) report(`expected ${wanted} dynamic ${list.slice(0, -1)} values`);
      }
    },
  });

export const SubViewOp = strided("subview", "A part of an array.", "~custom(offsets) custom(sizes) custom(strides)");
export const ReinterpretCastOp = strided(
  "reinterpret_cast",
  "The same memory, with another shape.",
  " to offset: custom(offsets), sizes: custom(sizes), strides: custom(strides)",
);

const reshaping = {
  results: { result: anyMemRef },
  traits: ["pure"],
  roles: { partOf: "src" },
} as const;

export const CollapseShapeOp = defineOp("memref.collapse_shape", {
  summary: "The same memory, with each group of dimensions joined into one.",
  ...reshaping,
  operands: { src: anyMemRef },
  properties: { reassociation: arrayOf(arrayOf(int64)) },
  format: "$src $reassociation attr-dict : type($src) into type($result)",
  resultName: () => "collapse_shape",
});

export const ExpandShapeOp = defineOp("memref.expand_shape", {
  summary: "The same memory, with each dimension split into a group.",
  ...reshaping,
  operands: { src: anyMemRef, output_shape: variadic(index) },
  properties: { reassociation: arrayOf(arrayOf(int64)), static_output_shape: denseInt64s },
  format: "$src $reassociation output_shape custom(shape) attr-dict : type($src) into type($result)",
  custom: { shape: mixedList("output_shape") },
  resultName: () => "expand_shape",
});

// prettier-ignore
const atomicKinds = [
  "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu", "mulf",
  "muli", "ori", "xori",
];

export const AtomicRmwOp = defineOp("memref.atomic_rmw", {
  summary: "Combines a value into an element atomically, and gives the element's old value.",
  operands: { value: anyType, memref: anyMemRef, indices: variadic(index) },
  properties: { kind: numberedEnum(atomicKinds) },
  results: { result: anyType },
  traits: ["atomic"],
  roles: { reads: "memref", writes: "memref" },
  meaning: subscripted,
  format: "$kind $value, $memref[$indices] attr-dict : signature($value, $memref)",
  verify: ({ fields }, report) => verifyAccess(fields.memref, fields.indices, fields.value.type, report),
});

export const DimOp = defineOp("memref.dim", {
  summary: "The extent of one dimension.",
  operands: { source: anyMemRef, index },
  results: { result: index },
  traits: ["pure", "inquiry"],
  format: "attr-dict $source, $index : type($source)",
  resultName: () => "dim",
});

export const ExtractPointerOp = defineOp("memref.extract_aligned_pointer_as_index", {
  summary: "The address of the memory, as a number.",
  operands: { source: anyMemRef },
  results: { aligned_pointer: index },
  traits: ["pure"],
  format: "$source : type($source) -> type($aligned_pointer) attr-dict",
  resultName: () => "intptr",
});

export const GlobalOp = defineOp("memref.global", {
  summary: "A global variable. Without an initial value it is a declaration.",
  properties: {
    sym_name: symbolDefinition,
    sym_visibility: optional(string),
    type,
    initial_value: optional(anyAttribute),
    constant: flag,
    alignment: optional(int64),
  },
  traits: ["symbol", "global"],
  roles: { initializer: "initial_value" },
  format: "{{$sym_visibility}} {{constant $constant}} $sym_name : $type custom(value) attr-dict",
  custom: {
    value: {
      fields: ["initial_value"],
      print({ fields: { initial_value: value } }, printer) {
        if (!value) return "";
        return value === unit ? "= uninitialized" : `= ${printer.attribute(value).replace(/ : tensor<.*$/, "")}`;
      },
      parse(parser, { fields }) {
        if (!parser.accept("=")) return;
        const { shape, element } = fields.type?.as(MemRefType) ?? parser.fail("type should be static shaped memref");
        const value = parser.accept("uninitialized") ? unit : parser.attribute(TensorType.get({ shape, element }));
        Object.assign(fields, { initial_value: value });
      },
    },
  },
});

export const GetGlobalOp = defineOp("memref.get_global", {
  summary: "The memory of a global variable.",
  properties: { name: symbol },
  results: { result: anyMemRef },
  traits: ["pure"],
  roles: { addressOf: "name" },
  format: "$name : type($result) attr-dict",
  verify({ fields, result }, report, symbols) {
    const global = symbols(fields.name);
    if (!global?.is(GlobalOp)) report(`'${fields.name}' does not reference a valid global memref`);
    else if (global.fields.type !== result.type) report(`result type does not match the global memref @${fields.name}`);
  },
});
