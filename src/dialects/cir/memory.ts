/** Variables, addresses, and accesses to memory. */
import { anyType, defineOp, optional, type CustomSyntax } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { attributeOf, flag, int32, int64, numberedEnum, string, type } from "../../ir/properties.ts";
import { known } from "../../source/invariant.ts";
import { BitFieldAttr, type BitField } from "./attributes.ts";
import { anyInt, anyPointer, bool, bytePointer, pointerTo, RecordType, s64i, targetOf } from "./types.ts";

/** This attribute marks a module in which accesses of different types may overlap. */
export const NO_STRICT_ALIASING = "cir.no_strict_aliasing";
/** This attribute marks a module in which signed arithmetic wraps. */
export const NO_STRICT_OVERFLOW = "cir.no_strict_overflow";

export const AllocaOp = defineOp("cir.alloca", {
  summary: "Reserves stack memory for a variable, or for `dynAllocSize` of them.",
  operands: { dynAllocSize: optional(anyInt) },
  properties: { allocaType: type, name: string, init: flag, constant: flag, alignment: optional(int64) },
  results: { addr: anyPointer },
  traits: ["alloca"],
  inferResults: ({ allocaType }) => [pointerTo(allocaType)],
  format: "$allocaType, type($addr), {{$dynAllocSize : type($dynAllocSize),}} [$name{{, init$init}}] attr-dict",
  mainFormat:
    "$name {{align($alignment)}} {{init$init | const$constant | size($dynAllocSize)}} : custom(address) attr-dict",
  custom: {
    address: {
      fields: ["allocaType"],
      print: ({ result }, printer) => printer.type(result.type),
      parse(parser, state) {
        const address = parser.type();
        if (!anyPointer.test(address)) parser.fail("expected a pointer type");
        Object.assign(state.fields, { allocaType: targetOf(address) });
        state.resultTypes = [address];
      },
    },
  },
});

const order = numberedEnum(["relaxed", "consume", "acquire", "release", "acq_rel", "seq_cst"], int32);
const placement = { is_volatile: flag, alignment: optional(int64) };
/** `may_alias` says that the memory may also be read as another type, as a union's is. */
const access = { ...placement, mem_order: optional(order), may_alias: flag };
const PLACEMENT = "{{volatile $is_volatile}} {{align($alignment)}}";
const ACCESS = `${PLACEMENT} {{atomic($mem_order)}}`;

const volatility = {
  isVolatile: (fields: { is_volatile: boolean; mem_order?: string }) =>
    fields.is_volatile || fields.mem_order !== undefined,
};

export const LoadOp = defineOp("cir.load", {
  summary: "Reads memory.",
  operands: { addr: anyPointer },
  properties: access,
  results: { result: anyType },
  roles: { reads: "addr" },
  meaning: volatility,
  inferResults: ({ addr }) => [targetOf(addr.type)],
  format: `${ACCESS} $addr : type($addr), type($result) attr-dict`,
  verify({ fields, result }, report) {
    if (targetOf(fields.addr.type) !== result.type) report("requires its address to point to its result's type");
  },
});

export const StoreOp = defineOp("cir.store", {
  summary: "Writes memory.",
  operands: { value: anyType, addr: anyPointer },
  properties: access,
  roles: { writes: "addr", stored: "value" },
  meaning: volatility,
  format: `${ACCESS} $value, $addr : type($value), type($addr) attr-dict`,
  verify({ fields }, report) {
    if (targetOf(fields.addr.type) !== fields.value.type) report("requires its address to point to its value's type");
  },
});

export const CopyOp = defineOp("cir.copy", {
  summary: "Copies an array or record.",
  operands: { dst: anyPointer, src: anyPointer },
  properties: { is_volatile: flag, may_alias: flag },
  traits: ["sameOperandType"],
  roles: { reads: "src", writes: "dst" },
  meaning: volatility,
  format: "$src to $dst {{volatile $is_volatile}} : type($dst) attr-dict",
});

export const GetMemberOp = defineOp("cir.get_member", {
  summary: "The address of a member of a record.",
  operands: { addr: anyPointer },
  properties: { index: int64, name: string },
  results: { result: anyPointer },
  traits: ["pure"],
  roles: { partOf: "addr" },
  inferResults: ({ addr, index }) => {
    const { members } = targetOf(addr.type).cast(RecordType);
    return [pointerTo(known(members, "the body of a record")[index])];
  },
  format: "$addr[$index] attr-dict : type($addr) -> type($result)",
  verify({ fields, result }, report) {
    const member = targetOf(fields.addr.type).as(RecordType)?.members?.[fields.index];
    if (member !== targetOf(result.type)) report("requires its result to point to a member of the record");
  },
});

export const PtrStrideOp = defineOp("cir.ptr_stride", {
  summary: "Moves a pointer by a number of elements. Only with `wraps` may it leave its object.",
  operands: { base: anyPointer, stride: anyInt },
  properties: { wraps: flag },
  results: { result: anyPointer },
  traits: ["pure"],
  roles: { partOf: "base" },
  inferResults: ({ base }) => [base.type],
  format: "$base, $stride : signature() attr-dict",
});

export const PtrDiffOp = defineOp("cir.ptr_diff", {
  summary: "The number of elements between two pointers.",
  operands: { lhs: anyPointer, rhs: anyPointer },
  results: { result: s64i },
  traits: ["pure", "sameOperandType", "inquiry"],
  format: "$lhs, $rhs : type($lhs) -> type($result) attr-dict",
});

const bitFieldInfo: CustomSyntax<{ bitfield_info: BitField }> = {
  fields: ["bitfield_info"],
  print: ({ fields }, printer) => printer.attribute(BitFieldAttr.get(fields.bitfield_info)),
  parse(parser, { fields }) {
    fields.bitfield_info = parser.attribute().as(BitFieldAttr) ?? parser.fail("expected #cir.bitfield_info");
  },
};
const bitField = {
  properties: { bitfield_info: attributeOf(BitFieldAttr), ...placement },
  results: { result: anyType },
  custom: { info: bitFieldInfo },
};

export const GetBitfieldOp = defineOp("cir.get_bitfield", {
  ...bitField,
  summary: "Reads a bit-field.",
  operands: { addr: anyPointer },
  roles: { reads: "addr" },
  meaning: volatility,
  format: `${PLACEMENT} (custom(info), $addr : type($addr)) attr-dict -> type($result)`,
});

export const SetBitfieldOp = defineOp("cir.set_bitfield", {
  ...bitField,
  summary: "Writes a bit-field, and gives the value that it then has.",
  operands: { addr: anyPointer, src: anyType },
  roles: { reads: "addr", writes: "addr" },
  meaning: volatility,
  format: `${PLACEMENT} (custom(info), $addr : type($addr), $src : type($src)) attr-dict -> type($result)`,
});

export const StackSaveOp = defineOp("cir.stacksave", {
  summary: "The state of the stack, before a variable-length array is made.",
  results: { result: bytePointer },
  traits: ["transparent"],
  format: "attr-dict : type($result)",
});

export const StackRestoreOp = defineOp("cir.stackrestore", {
  summary: "Frees the stack memory reserved since `cir.stacksave`.",
  operands: { ptr: bytePointer },
  traits: ["inquiry", "transparent"],
  format: "$ptr attr-dict : type($ptr)",
});

const atomic = {
  traits: ["atomic"],
  roles: { reads: "ptr", writes: "ptr" },
  inferResults: ({ val }: { val: Value }) => [val.type],
} as const;

export const AtomicXchgOp = defineOp("cir.atomic.xchg", {
  ...atomic,
  summary: "Stores atomically, and gives the old value.",
  operands: { ptr: anyPointer, val: anyType },
  properties: { mem_order: order },
  results: { result: anyType },
  format: "$mem_order $ptr, $val : signature() attr-dict",
});

const fetchKinds = ["add", "sub", "and", "xor", "or", "nand"] as const;
export type FetchKind = (typeof fetchKinds)[number];

export const AtomicFetchOp = defineOp("cir.atomic.fetch", {
  ...atomic,
  summary: "Updates memory atomically, and gives the old value.",
  operands: { ptr: anyPointer, val: anyType },
  properties: { binop: numberedEnum(fetchKinds, int32), mem_order: order },
  results: { result: anyType },
  format: "$binop $mem_order fetch_first $ptr, $val : signature() attr-dict",
});

export const AtomicCmpXchgOp = defineOp("cir.atomic.cmpxchg", {
  summary: "Stores atomically if memory holds the expected value. Gives the old value, and whether it did.",
  operands: { ptr: anyPointer, expected: anyType, desired: anyType },
  properties: { succ_order: order, fail_order: order },
  results: { old: anyType, success: bool },
  traits: atomic.traits,
  roles: atomic.roles,
  inferResults: ({ expected }) => [expected.type, bool],
  format: "success($succ_order) failure($fail_order) $ptr, $expected, $desired : signature() attr-dict",
});

export const AtomicFenceOp = defineOp("cir.atomic.fence", {
  summary: "Orders memory accesses.",
  properties: { ordering: order },
  format: "$ordering attr-dict",
});
