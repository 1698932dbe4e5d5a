/** The Procedure Call Standard for the Arm 64-bit Architecture: how a value of each CIR type is passed, and how `va_arg` reads it. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { alignUp } from "../../ir/alignment.ts";
import type { Type } from "../../ir/entity.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { f32, i32, i8, integer, VectorType } from "../../ir/types.ts";
import { IN_MEMORY, remembering, type Convention, type Passing, type Piece } from "./convention.ts";
import type { Lowering } from "./lowering.ts";
import { gather, reload, takeFromStack } from "./signature.ts";

const BY_REFERENCE: Passing = { kind: "reference", pieces: [] };
const MOST_HOMOGENEOUS_MEMBERS = 4;
const LARGEST_IN_REGISTERS = 16;
const INTEGER_REGISTERS = 8;

/** The type of the vector register that holds a floating-point number, or a vector of 8 or 16 bytes. */
function registerTypeOf(type: Type): Type | undefined {
  if (!type.as(cir.RecordType)?.isVector) return cir.floatFormat(type);
  const size = cir.sizeOf(type);
  return size === 8 || size === 16 ? VectorType.get({ shape: [size / 4], element: f32 }) : undefined;
}

/**
 * Returns the register type of each scalar in a homogeneous aggregate, in order. Returns undefined if the type holds
 * anything else, padding included, or too many members.
 */
function floatingMembers(type: Type): Type[] | undefined {
  const own = registerTypeOf(type);
  if (own) return [own];
  const repeated = type.is(cir.ComplexType) ? { element: type.params, count: 2 } : type.as(cir.ArrayType);
  if (repeated) {
    const members = repeated.count > 0 ? floatingMembers(repeated.element) : undefined;
    if (!members || members.length === 0) return members;
    if (repeated.count > MOST_HOMOGENEOUS_MEMBERS) return undefined;
    return Array.from({ length: repeated.count }, () => members).flat();
  }
  const record = type.as(cir.RecordType);
  if (!record?.members || record.isVector) return undefined;
  const parts = record.members.filter((member) => !cir.isPadding(member)).map(floatingMembers);
  if (!parts.every((part) => part !== undefined)) return undefined;
  const all = parts.flat();
  // An empty class counts for nothing, though the room that it takes is padding in the record around it.
  if (all.length === 0) return all;
  if (all.some((member) => member !== all[0])) return undefined;
  const count = record.tag === "union" ? Math.max(...parts.map(({ length }) => length)) : all.length;
  const isFilled = count * llvm.sizeOf(all[0]) === cir.sizeOf(type);
  return isFilled && count <= MOST_HOMOGENEOUS_MEMBERS ? all.slice(0, count) : undefined;
}

/**
 * Returns the alignment of an argument's stack slot. An alignment of 16 also makes it start at an even integer
 * register.
 */
function slotAlignment(type: Type): number {
  const natural = type.as(cir.RecordType)?.memberAlignment ?? cir.alignmentOf(type);
  return natural < 16 ? 8 : 16;
}

/**
 * Returns how an argument is passed. A result is passed in the same way, except that a large one goes to the caller's
 * memory.
 */
const argumentPassing = remembering((type): Passing => {
  const size = cir.sizeOf(type);
  const isComposite = cir.isAggregate(type) || type.is(cir.ComplexType);
  const members = floatingMembers(type) ?? [];
  if (members.length > 0) {
    const step = size / members.length;
    const pieces = members.map((member, at): Piece => ({ type: member, offset: at * step, bank: "vector" }));
    if (!isComposite) return { kind: "direct", pieces };
    const isNatural = slotAlignment(type) === Math.max(step, 8);
    return { kind: "array", pieces, stackAlignment: isNatural ? undefined : slotAlignment(type) };
  }
  if (size > LARGEST_IN_REGISTERS) return BY_REFERENCE;
  const word = (offset: number, bytes: number): Piece => ({ type: integer(8 * bytes), offset, bank: "integer" });
  if (!isComposite) return { kind: "direct", pieces: [word(0, size)] };
  if (size === 0) return { kind: "pieces", pieces: [] };
  if (size <= 8) return { kind: "pieces", pieces: [word(0, size)] };
  return { kind: "array", pieces: [word(0, 8), word(8, size - 8)] };
});

function resultPassing(type: Type): Passing {
  const passing = argumentPassing(type);
  if (passing.kind === "reference") return IN_MEMORY;
  return passing.kind === "array" ? { kind: "pieces", pieces: passing.pieces } : passing;
}

/** For each bank, the offsets in a `va_list` of the end of the saved registers and of the distance back from there. */
const banks = {
  integer: { top: 8, distance: 24, slot: 8 },
  vector: { top: 16, distance: 28, slot: 16 },
};

/** The address of the next argument. `pieces` are those that it has in registers. */
function nextArgument(lowering: Lowering, list: Value, type: Type, pieces: readonly Piece[]): Value {
  const { builder } = lowering;
  const isInVectors = pieces[0].bank === "vector";
  const bank = isInVectors ? banks.vector : banks.integer;
  const constant = (value: number): Value => llvm.constant(builder, value, i32);
  const add = (lhs: Value, bytes: number): Value => builder.value(llvm.binary.add, { lhs, rhs: constant(bytes) });
  const [onStack, merge] = [new Block(), new Block([llvm.ptr])];
  const goOnIf = (predicate: "slt" | "sle", lhs: Value): void => {
    const condition = builder.value(llvm.ICmpOp, { predicate, lhs, rhs: constant(0) });
    const trueDest = new Block();
    builder.create(llvm.CondBrOp, { condition, trueDest, falseDest: onStack });
    lowering.start(trueDest);
  };

  // The distance is negative while registers are left. An argument that does not fit in those uses them up.
  const addr = llvm.gep(builder, list, i8, [bank.distance], true);
  let start = builder.value(llvm.LoadOp, { addr }, i32);
  goOnIf("slt", start);
  if (!isInVectors && slotAlignment(type) === 16)
    start = builder.value(llvm.binary.and, { lhs: add(start, 15), rhs: constant(-16) });
  const end = add(start, isInVectors ? pieces.length * bank.slot : alignUp(cir.sizeOf(type), bank.slot));
  builder.create(llvm.StoreOp, { value: end, addr });
  goOnIf("sle", end);

  const top = builder.value(llvm.LoadOp, { addr: llvm.gep(builder, list, i8, [bank.top], true) }, llvm.ptr);
  const saved = llvm.gep(builder, top, i8, [start]);
  const copy = (area: Value, offsetOf: (piece: Piece, at: number) => number): Value => {
    const values = pieces.map((piece, at) => {
      const source = llvm.gep(builder, area, i8, [offsetOf(piece, at)]);
      return builder.value(llvm.LoadOp, { addr: source, alignment: 8 }, piece.type);
    });
    return gather(lowering, values, pieces, type);
  };
  lowering.jump(merge, [copy(saved, (_, at) => at * bank.slot)]);
  // It is copied from the stack too, since its slot may be less aligned than its type.
  lowering.start(onStack);
  const slot = takeFromStack(builder, list, cir.sizeOf(type), slotAlignment(type));
  lowering.jump(merge, [copy(slot, ({ offset }) => offset)]);
  return lowering.start(merge).arguments[0];
}

function readVariableArgument(lowering: Lowering, list: Value, type: Type): Value {
  const { kind, pieces } = argumentPassing(type);
  if (kind === "reference") return reload(lowering, readVariableArgument(lowering, list, cir.voidPointer), type);
  return reload(
    lowering,
    pieces.length > 0 ? nextArgument(lowering, list, type, pieces) : lowering.temporary(type),
    type,
  );
}

/**
 * LLVM gives out the registers, and puts an array wholly in them or wholly on the stack. But it starts only an `i128` at an even
 * register, and no analysis could follow a pointer through one. So a record that is aligned so stays two words where it fits,
 * after a word that fills the odd register if there is one. That word is a copy of the first, and the callee overwrites it.
 */
function assignArguments(inputs: readonly Type[]): Passing[] {
  let next = 0;
  return inputs.map((type): Passing => {
    const passing = argumentPassing(type);
    const { kind, pieces } = passing;
    if (kind === "reference") next += 1;
    if (pieces[0]?.bank !== "integer") return passing;
    const skipsOne = slotAlignment(type) === 16 && next % 2 === 1;
    next += Number(skipsOne) + Math.ceil(cir.sizeOf(type) / 8);
    if (kind !== "array" || slotAlignment(type) !== 16) return passing;
    if (next > INTEGER_REGISTERS) return { kind: "pieces", pieces: [{ ...pieces[0], type: integer(128) }] };
    return { kind: "pieces", pieces: skipsOne ? [pieces[0], ...pieces] : pieces };
  });
}

export const aapcs64: Convention = { widensIntegers: false, resultPassing, assignArguments, readVariableArgument };
