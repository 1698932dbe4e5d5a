/** FIR's ops that make and read shapes and descriptors. */
import { anyType, defineOp, optional, type Constraint, type OpDefinition } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { flag, int32, numberedEnum, type } from "../../ir/properties.ts";
import { i1, index } from "../../ir/types.ts";
import { anyAddress, anyBox, many, maybe, TYPED } from "./syntax.ts";
import { baseAddressType, boxchar, character, elementType, ref } from "./type-helpers.ts";
import {
  BoxCharType,
  BoxProcType,
  CharacterType,
  ShapeShiftType,
  ShapeType,
  ShiftType,
  SliceType,
  TypeDescType,
} from "./types.ts";

const pure = { traits: ["pure"], results: { result: anyType } } as const;

export const ShapeOp = defineOp("fir.shape", {
  ...pure,
  summary: "Gathers an array's extents.",
  operands: { extents: many },
  inferResults: ({ extents }) => [ShapeType.get(extents.length)],
  format: `$extents ${TYPED}`,
});

export const ShapeShiftOp = defineOp("fir.shape_shift", {
  ...pure,
  summary: "Gathers a lower bound and an extent for each dimension.",
  operands: { pairs: many },
  inferResults: ({ pairs }) => [ShapeShiftType.get(pairs.length / 2)],
  format: `$pairs ${TYPED}`,
});

export const ShiftOp = defineOp("fir.shift", {
  ...pure,
  summary: "Gathers an array's lower bounds.",
  operands: { origins: many },
  inferResults: ({ origins }) => [ShiftType.get(origins.length)],
  format: `$origins ${TYPED}`,
});

export const SliceOp = defineOp("fir.slice", {
  ...pure,
  summary: "Gathers a triplet for each dimension, a path of components, and a substring's offset and length.",
  operands: { triples: many, fields: many, substr: many },
  inferResults: ({ triples }) => [SliceType.get(triples.length / 3)],
  format: `$triples {{path $fields}} {{substr $substr}} ${TYPED}`,
});

export const EmboxOp = defineOp("fir.embox", {
  ...pure,
  summary: "Makes a descriptor for the data at an address.",
  operands: { memref: anyAddress, shape: maybe, slice: maybe, typeparams: many, sourceBox: maybe },
  properties: { allocator_idx: optional(int32) },
  roles: { viewOf: "memref" },
  format: `$memref{{($shape)}} {{[$slice]}} {{typeparams $typeparams}} {{source_box $sourceBox}} ${TYPED}`,
});

export const ReboxOp = defineOp("fir.rebox", {
  ...pure,
  summary: "Makes a descriptor from another, with new bounds or for a section.",
  operands: { box: anyBox, shape: maybe, slice: maybe },
  roles: { viewOf: "box" },
  format: `$box{{($shape)}} {{[$slice]}} ${TYPED}`,
});

export const ReboxAssumedRankOp = defineOp("fir.rebox_assumed_rank", {
  summary: "Copies a descriptor of assumed rank.",
  operands: { box: anyType },
  properties: { lbs_modifier: numberedEnum(["preserve", "ones", "zeroes"], int32) },
  results: { result: anyBox },
  roles: { viewOf: "box" },
  format: `$box lbs $lbs_modifier ${TYPED}`,
});

export const EmboxCharOp = defineOp("fir.emboxchar", {
  ...pure,
  summary: "Pairs a string's address with its length.",
  operands: { memref: anyAddress, len: anyType },
  roles: { viewOf: "memref" },
  inferResults: ({ memref }) => [boxchar(elementType(memref.type).cast(CharacterType).kind)],
  format: `$memref, $len ${TYPED}`,
});

export const UnboxCharOp = defineOp("fir.unboxchar", {
  summary: "Gives a string's address and length.",
  operands: { boxchar: { description: "!fir.boxchar", test: (given: Type) => given.is(BoxCharType) } },
  results: { address: anyAddress, length: anyType },
  traits: ["pure"],
  roles: { viewOf: "boxchar" },
  inferResults: ({ boxchar: pair }) => [ref(character(pair.type.cast(BoxCharType))), index],
  format: `$boxchar ${TYPED}`,
});

export const EmboxProcOp = defineOp("fir.emboxproc", {
  ...pure,
  summary: "Pairs a procedure with its host's variables.",
  operands: { func: anyType, host: maybe },
  format: `$func{{, $host}} ${TYPED}`,
});

export const BoxAddrOp = defineOp("fir.box_addr", {
  ...pure,
  summary: "The address in a descriptor, a string pair or a procedure pair.",
  operands: { val: anyType },
  roles: { viewOf: "val" },
  inferResults: ({ val: { type: boxed } }) => [
    boxed.as(BoxProcType) ?? (boxed.is(BoxCharType) ? ref(character(boxed.params)) : baseAddressType(boxed)),
  ],
  format: `$val ${TYPED}`,
});

export const BoxDimsOp = defineOp("fir.box_dims", {
  summary: "The lower bound, extent and stride in bytes of a dimension, counted from zero.",
  operands: { val: anyBox, dim: anyType },
  results: { lowerBound: index, extent: index, byteStride: index },
  traits: ["pure", "inquiry"],
  format: `$val, $dim ${TYPED}`,
});

export const BoxOffsetOp = defineOp("fir.box_offset", {
  ...pure,
  summary: "The address of a field of the descriptor at an address.",
  operands: { box_ref: anyAddress },
  properties: { field: numberedEnum(["base_addr", "derived_type"], int32) },
  roles: { partOf: "box_ref" },
  format: `$box_ref $field ${TYPED}`,
});

type Inquiry<K extends string> = OpDefinition<Readonly<Record<K, Value>>, Readonly<Record<K, Value>>>;

function inquiry<K extends string>(name: string, operand: K, result: Constraint, summary: string): Inquiry<K> {
  const operands = { [operand]: anyType };
  const spec = {
    summary,
    operands,
    results: { result },
    traits: ["pure", "inquiry"] as const,
    format: `$${operand} ${TYPED}`,
  };
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- TypeScript widens a computed key to `string`.
  return defineOp(name, spec) as unknown as Inquiry<K>;
}

export const BoxCharLenOp = inquiry("fir.boxchar_len", "val", anyType, "A string's length.");
export const BoxEleSizeOp = inquiry("fir.box_elesize", "val", anyType, "The size of an element in bytes.");
export const BoxRankOp = inquiry("fir.box_rank", "box", anyType, "The rank in a descriptor.");
export const BoxTotalElementsOp = inquiry("fir.box_total_elements", "box", anyType, "The number of elements.");
export const BoxTypeCodeOp = inquiry("fir.box_typecode", "box", anyType, "The type code in a descriptor.");
export const BoxTypeDescOp = inquiry("fir.box_tdesc", "box", anyType, "The description of the dynamic type.");
export const IsPresentOp = inquiry("fir.is_present", "val", i1, "Whether an optional argument is present.");
export const IsAssumedSizeOp = inquiry("fir.is_assumed_size", "val", i1, "Whether it describes an assumed-size array.");
export const IsAssumedSizeExtentOp = inquiry("fir.is_assumed_size_extent", "val", i1, "Whether an extent is `*`.");

export const IsContiguousBoxOp = defineOp("fir.is_contiguous_box", {
  summary: "Whether an array, or only its first dimension, is contiguous.",
  operands: { box: anyBox },
  properties: { innermost: flag },
  results: { result: i1 },
  traits: ["pure", "inquiry"],
  format: `$box custom(extent) ${TYPED}`,
  custom: {
    extent: {
      fields: ["innermost"],
      print: ({ fields }) => (fields.innermost ? "innermost" : "whole"),
      parse: (parser, { fields }) =>
        void Object.assign(fields, { innermost: parser.oneOf(["innermost", "whole"]) === "innermost" }),
    },
  },
});

export const AssumedSizeExtentOp = defineOp("fir.assumed_size_extent", {
  summary: "The last extent of an assumed-size array.",
  results: { result: index },
  traits: ["pure"],
  format: "attr-dict : type($result)",
});

export const TypeDescOp = defineOp("fir.type_desc", {
  ...pure,
  summary: "The address of a derived type's description.",
  properties: { in_type: type },
  inferResults: ({ in_type }) => [TypeDescType.get(in_type)],
  format: "$in_type attr-dict",
});
