/** Lowers variables, addresses, and accesses to memory. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { RECORD_BYTES, REFERENT, WITHOUT_POINTERS } from "../../hosts/flat-storage.ts";
import { TypeAttr, unit } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { InitialOf, OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { int64 } from "../../ir/properties.ts";
import { i1, i64, i8, widthOf } from "../../ir/types.ts";
import { accessTags } from "./aliasing.ts";
import { binaryOp, resize } from "./arithmetic.ts";
import { rule, valueType, type Lowering, type Rule } from "./lowering.ts";

type Access = OpOf<typeof cir.LoadOp | typeof cir.StoreOp>["fields"];
type MemoryOrder = NonNullable<Access["mem_order"]>;

/** The number of ops that are searched for the use of a loaded record. */
const LOOK_AHEAD = 32;

function orderingOf(order: MemoryOrder): llvm.Ordering {
  if (order === "relaxed") return "monotonic";
  return order === "consume" ? "acquire" : order;
}

function lowerAlloca(op: OpOf<typeof cir.AllocaOp>, lowering: Lowering): void {
  const { allocaType, dynAllocSize } = op.fields;
  const stated = op.fields.alignment ?? cir.alignmentOf(allocaType);
  const alignment = stated === cir.naturalAlignment(allocaType) ? undefined : stated;
  const elem_type = cir.memoryType(allocaType);
  if (dynAllocSize) return lowering.become(op, llvm.AllocaOp, { arraySize: dynAllocSize, elem_type, alignment });
  lowering.reserve((arraySize) => lowering.become(op, llvm.AllocaOp, { arraySize, elem_type, alignment }));
}

function accessFields(access: Access, type: Type, lowering: Lowering): InitialOf<typeof llvm.LoadOp> {
  const { addr, mem_order, alignment } = access;
  const typed =
    lowering.liberties.strictAliasing && !access.may_alias && !mem_order && !addr.definingOp?.is(llvm.AllocaOp);
  return {
    addr,
    alignment: mem_order ? (alignment ?? cir.alignmentOf(type)) : alignment,
    volatile_: access.is_volatile,
    ordering: mem_order && orderingOf(mem_order),
    tbaa: typed ? accessTags(type) : undefined,
  };
}

/** Whether a load's only use comes before anything can write memory. */
function isUsedAtOnce({ firstUse }: Value, lowering: Lowering): boolean {
  let op: Operation | undefined = lowering.upcoming;
  for (let steps = 0; op && op !== firstUse?.owner && steps < LOOK_AHEAD; steps++) {
    op = op.has("pure") || op.is(cir.LoadOp) ? op.next : undefined;
  }
  return op !== undefined && op === firstUse?.owner && !firstUse.next;
}

function lowerLoad(op: OpOf<typeof cir.LoadOp>, lowering: Lowering): void {
  const { type } = op.result;
  const { addr, alignment, is_volatile } = op.fields;
  if (cir.isAggregate(type)) {
    const aligned = (alignment ?? Infinity) >= cir.alignmentOf(type);
    if (aligned && !is_volatile && isUsedAtOnce(op.result, lowering)) return lowering.replace(op, addr);
    const copy = lowering.temporary(type);
    lowering.copy(copy, addr, type, is_volatile);
    return lowering.replace(op, copy);
  }
  const fields = accessFields(op.fields, type, lowering);
  if (op.attributes?.has(REFERENT)) op.setAttribute(REFERENT, TypeAttr.get(cir.memoryType(cir.targetOf(type))));
  if (type !== cir.bool) return lowering.become(op, llvm.LoadOp, fields);
  lowering.become(op, llvm.casts.trunc, { arg: lowering.builder.value(llvm.LoadOp, fields, i8) });
}

/** Whether a type may hold a pointer. An array of bytes may, since it can be the storage of any object that fits. */
function mayHoldPointer(type: Type): boolean {
  if (type.is(cir.RecordType)) return type.params.members?.some(mayHoldPointer) ?? true;
  if (!type.is(cir.ArrayType)) return type.is(cir.PointerType);
  const isStorage = cir.sizeOf(type.params.element) === 1 && cir.sizeOf(type) >= cir.sizeOf(cir.voidPointer);
  return !cir.isPadding(type) && (isStorage || mayHoldPointer(type.params.element));
}

function storeAggregate(
  dst: Value,
  src: Value,
  type: Type,
  access: Pick<Access, "is_volatile" | "may_alias">,
  lowering: Lowering,
): void {
  const copy = lowering.copy(dst, src, type, access.is_volatile);
  const isTyped = lowering.liberties.strictAliasing && !access.may_alias;
  if (isTyped && !mayHoldPointer(type)) copy.setAttribute(WITHOUT_POINTERS, unit);
}

function lowerStore(op: OpOf<typeof cir.StoreOp>, lowering: Lowering): void {
  const { value, addr } = op.fields;
  if (cir.isAggregate(value.type)) {
    storeAggregate(addr, value, value.type, op.fields, lowering);
    return op.erase();
  }
  const stored = value.type === cir.bool ? resize(lowering.builder, value, i8) : value;
  const { alignment, volatile_, ordering, tbaa } = accessFields(op.fields, value.type, lowering);
  lowering.become(op, llvm.StoreOp, { value: stored, addr, alignment, volatile_, ordering, tbaa });
}

function withConstant(builder: Builder, name: keyof typeof llvm.binary, lhs: Value, number: bigint | number): Value {
  const rhs = llvm.constant(builder, number, lhs.type);
  return builder.value(binaryOp(name), { lhs, rhs });
}

/** Extracts the value of a bit-field from its storage unit. */
function extractBits(builder: Builder, storage: Value, { size, offset, signed }: cir.BitField, type: Type): Value {
  const width = widthOf(storage.type);
  const top = withConstant(builder, "shl", storage, width - size - offset);
  return resize(builder, withConstant(builder, signed ? "ashr" : "lshr", top, width - size), valueType(type), signed);
}

function lowerBitField(op: OpOf<typeof cir.GetBitfieldOp | typeof cir.SetBitfieldOp>, lowering: Lowering): void {
  const { builder } = lowering;
  const { addr, bitfield_info: info, alignment = 1, is_volatile: volatile_ } = op.fields;
  const type = valueType(info.storage);
  let value = builder.value(llvm.LoadOp, { addr, alignment, volatile_ }, type);
  if ("src" in op.fields) {
    value.definingOp?.setAttribute(RECORD_BYTES, int64.toAttribute(0));
    const mask = ((1n << BigInt(info.size)) - 1n) << BigInt(info.offset);
    const shifted = builder.value(
      llvm.binary.shl,
      { lhs: resize(builder, op.fields.src, type), rhs: llvm.constant(builder, info.offset, type) },
      type,
    );
    const parts = { lhs: withConstant(builder, "and", value, ~mask), rhs: withConstant(builder, "and", shifted, mask) };
    value = builder.value(llvm.binary.or, parts);
    builder.create(llvm.StoreOp, { value, addr, alignment, volatile_ });
  }
  if (op.result.firstUse) lowering.replace(op.untyped, extractBits(builder, value, info, op.result.type));
  else op.erase();
}

function addressRules(): Rule[] {
  return [
    rule(cir.GetMemberOp, (op, lowering) => {
      const { addr: base, index } = op.fields;
      const record = cir.targetOf(base.type);
      if (record.cast(cir.RecordType).tag === "union") return lowering.replace(op, base);
      const elem_type = cir.memoryType(record);
      lowering.become(op, llvm.GepOp, { base, rawConstantIndices: [0, index], elem_type, noWrapFlags: llvm.INBOUNDS });
    }),
    rule(cir.PtrStrideOp, (op, lowering) => {
      const { base, stride, wraps } = op.fields;
      lowering.become(op, llvm.GepOp, {
        base,
        dynamicIndices: [resize(lowering.builder, stride, i64)],
        rawConstantIndices: [llvm.DYNAMIC_INDEX],
        elem_type: cir.memoryType(cir.targetOf(base.type)),
        noWrapFlags: wraps ? undefined : llvm.INBOUNDS,
      });
    }),
    rule(cir.PtrDiffOp, (op, lowering) => {
      const { builder } = lowering;
      const [lhs, rhs] = op.operands.map((arg) => builder.value(llvm.casts.ptrtoint, { arg }, i64));
      const bytes = builder.value(llvm.binary.sub, { lhs, rhs });
      const size = cir.sizeOf(cir.targetOf(op.fields.lhs.type));
      if (size <= 1) lowering.replace(op, bytes);
      else lowering.become(op, llvm.binary.sdiv, { lhs: bytes, rhs: llvm.constant(builder, size), isExact: true });
    }),
  ];
}

function atomicRules(): Rule[] {
  const operators = { add: "add", sub: "sub", and: "_and", xor: "_xor", or: "_or", nand: "nand" } as const;
  return [
    rule(cir.AtomicXchgOp, (op, lowering) => {
      const { ptr, val, mem_order } = op.fields;
      lowering.become(op, llvm.AtomicRmwOp, { ptr, val, bin_op: "xchg", ordering: orderingOf(mem_order) });
    }),
    rule(cir.AtomicFetchOp, (op, lowering) => {
      const { ptr, val, binop, mem_order } = op.fields;
      lowering.become(op, llvm.AtomicRmwOp, { ptr, val, bin_op: operators[binop], ordering: orderingOf(mem_order) });
    }),
    rule(cir.AtomicCmpXchgOp, (op, lowering) => {
      const { builder } = lowering;
      const { ptr, expected: cmp, desired: val, succ_order, fail_order } = op.fields;
      const orders = { success_ordering: orderingOf(succ_order), failure_ordering: orderingOf(fail_order) };
      const type = llvm.structType([valueType(val.type), i1]);
      const container = builder.value(llvm.CmpXchgOp, { ptr, cmp, val, ...orders }, type);
      lowering.replace(op, ...[0n, 1n].map((at) => builder.value(llvm.ExtractValueOp, { container, position: [at] })));
    }),
    rule(cir.AtomicFenceOp, (op, lowering) =>
      lowering.become(op, llvm.FenceOp, { ordering: orderingOf(op.fields.ordering) }),
    ),
  ];
}

export function memoryRules(): Rule[] {
  return [
    ...addressRules(),
    ...atomicRules(),
    rule(cir.AllocaOp, lowerAlloca),
    rule(cir.LoadOp, lowerLoad),
    rule(cir.StoreOp, lowerStore),
    rule(cir.GetBitfieldOp, lowerBitField),
    rule(cir.SetBitfieldOp, lowerBitField),
    rule(cir.CopyOp, (op, lowering) => {
      const { dst, src } = op.fields;
      storeAggregate(dst, src, cir.targetOf(dst.type), op.fields, lowering);
      op.erase();
    }),
    rule(cir.StackSaveOp, (op, lowering) => lowering.become(op, llvm.StackSaveOp, {})),
    rule(cir.StackRestoreOp, (op, lowering) => lowering.become(op, llvm.StackRestoreOp, { ptr: op.fields.ptr })),
  ];
}
