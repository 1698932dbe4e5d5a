/** The x86-64 System V ABI: how a value of each CIR type is passed (3.2.3), and how a variable argument is read (3.5.7). */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Type } from "../../ir/entity.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { f16, f32, f64, f80, i32, i8, integer, VectorType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { IN_MEMORY, remembering, type Convention, type Passing, type Piece } from "./convention.ts";
import type { Lowering } from "./lowering.ts";
import { gather, reload, takeFromStack } from "./signature.ts";

type Class = "none" | "integer" | "sse" | "sse-up" | "x87" | "x87-up" | "memory";

const REGISTERS = { integer: 6, vector: 8 };

function merge(a: Class, b: Class): Class {
  if (a === b || b === "none") return a;
  if (a === "none") return b;
  if (a === "memory" || b === "memory") return "memory";
  if (a === "integer" || b === "integer") return "integer";
  return a.startsWith("x87") || b.startsWith("x87") ? "memory" : "sse";
}

/** Returns the class of the first eightbyte of a scalar or a vector. */
function scalarClass(format: Type | undefined, isWideVector: boolean): Class {
  if (format === f80) return "x87";
  return format || isWideVector ? "sse" : "integer";
}

/** Returns the class of the second eightbyte of a scalar or a vector of 16 bytes. */
function upperClass(low: Class): Class {
  if (low === "x87") return "x87-up";
  return low === "sse" ? "sse-up" : low;
}

/** Classifies the two eightbytes of a type of at most 16 bytes, and says which of them hold a `double`. */
function classify(whole: Type): { classes: Class[]; doubles: boolean[] } {
  const classes: Class[] = ["none", "none"];
  const doubles = [false, false];
  const visit = (type: Type, offset: number): void => {
    const size = cir.sizeOf(type);
    if (size === 0 || cir.isPadding(type)) return;
    if (offset % cir.alignmentOf(type) !== 0) classes[0] = "memory";
    const isVector = type.as(cir.RecordType)?.isVector === true;
    if (type.is(cir.RecordType) && !isVector) {
      const members = known(type.params.members, "the body of a record that is passed");
      return members.forEach((member, at) => visit(member, offset + cir.memberOffset(type, at)));
    }
    const element = type.as(cir.ArrayType)?.element ?? type.as(cir.ComplexType);
    if (element) {
      for (let at = 0; at < size; at += cir.sizeOf(element)) visit(element, offset + at);
      return;
    }
    const format = cir.floatFormat(type);
    const low = scalarClass(format, isVector && size >= 8);
    if (classes[0] === "memory") return;
    classes[offset >> 3] = merge(classes[offset >> 3], low);
    doubles[offset >> 3] ||= format === f64 || isVector;
    if (size === 16) classes[1] = merge(classes[1], upperClass(low));
  };
  visit(whole, 0);
  return { classes, doubles };
}

function ssePiece(bytes: number, isDouble: boolean): Type {
  if (bytes === 8) return isDouble ? f64 : VectorType.get({ shape: [2], element: f32 });
  if (bytes === 4) return f32;
  return bytes === 2 ? f16 : VectorType.get({ shape: [bytes >> 1], element: f16 });
}

function computePassing(type: Type): Passing {
  const size = cir.sizeOf(type);
  const kind = cir.isAggregate(type) || type.kind === cir.ComplexType ? "pieces" : "direct";
  if (type.as(cir.ComplexType) === cir.longDoubles.extended) {
    return { kind, pieces: [0, 16].map((offset) => ({ type: f80, offset, bank: "x87" })) };
  }
  if (size > 16) return IN_MEMORY;
  const { classes, doubles } = classify(type);
  const [low, high] = classes;
  if (low === "x87" && high === "x87-up") return { kind, pieces: [{ type: f80, offset: 0, bank: "x87" }] };
  if (low === "sse" && high === "sse-up") {
    // A `__float128` takes the same register as this vector, which a GPU has too.
    return { kind, pieces: [{ type: VectorType.get({ shape: [2], element: f64 }), offset: 0, bank: "vector" }] };
  }
  if (classes.some((each) => each === "memory" || each.startsWith("x87"))) return IN_MEMORY;
  const pieces = classes.flatMap((each, at): Piece[] => {
    const [offset, bytes] = [8 * at, Math.min(8, size - 8 * at)];
    if (each === "none") return [];
    if (each === "integer") return [{ type: integer(8 * bytes), offset, bank: "integer" }];
    return [{ type: ssePiece(bytes, doubles[at]), offset, bank: "vector" }];
  });
  return { kind, pieces };
}

const resultPassing = remembering(computePassing);

/** Returns how an argument is passed while enough registers are left. */
function argumentPassing(type: Type): Passing {
  const passing = resultPassing(type);
  return passing.kind === "pieces" && passing.pieces[0]?.bank === "x87" ? IN_MEMORY : passing;
}

function registersNeeded({ pieces }: Passing, bank: Piece["bank"]): number {
  return pieces.reduce((count, piece) => count + Number(piece.bank === bank), 0);
}

/** An argument that does not fit wholly in the registers that are left goes wholly in memory. */
function assignArguments(inputs: readonly Type[], result: Passing | undefined): Passing[] {
  let integers = REGISTERS.integer - Number(result?.kind === "memory");
  let vectors = REGISTERS.vector;
  return inputs.map((type) => {
    const passing = argumentPassing(type);
    const [wantsIntegers, wantsVectors] = [registersNeeded(passing, "integer"), registersNeeded(passing, "vector")];
    if (wantsIntegers > integers || wantsVectors > vectors) return passing.kind === "direct" ? passing : IN_MEMORY;
    integers -= wantsIntegers;
    vectors -= wantsVectors;
    return passing;
  });
}

/** The offsets of the fields of a `va_list`. */
const STACK_AREA = 8;
const REGISTER_AREA = 16;
const banks = {
  integer: { cursor: 0, slot: 8, end: 8 * REGISTERS.integer },
  vector: { cursor: 4, slot: 16, end: 8 * REGISTERS.integer + 16 * REGISTERS.vector },
};

function fromStack({ builder }: Lowering, list: Value, type: Type): Value {
  const cursor = llvm.gep(builder, list, i8, [STACK_AREA], true);
  return takeFromStack(builder, cursor, cir.sizeOf(type), cir.alignmentOf(type));
}

function readVariableArgument(lowering: Lowering, list: Value, type: Type): Value {
  const { builder } = lowering;
  const passing = argumentPassing(type);
  const { kind, pieces } = passing;
  if (kind === "memory" || pieces[0]?.bank === "x87") return reload(lowering, fromStack(lowering, list, type), type);

  const cursorOf = (bank: keyof typeof banks): [Value, Value] => {
    const addr = llvm.gep(builder, list, i8, [banks[bank].cursor], true);
    return [addr, builder.value(llvm.LoadOp, { addr }, i32)];
  };
  const [onStack, merge] = [new Block(), new Block([llvm.ptr])];
  for (const bank of ["integer", "vector"] as const) {
    const needed = registersNeeded(passing, bank) * banks[bank].slot;
    if (needed === 0) continue;
    const rhs = llvm.constant(builder, banks[bank].end - needed, i32);
    const condition = builder.value(llvm.ICmpOp, { predicate: "ule", lhs: cursorOf(bank)[1], rhs });
    const trueDest = new Block();
    builder.create(llvm.CondBrOp, { condition, trueDest, falseDest: onStack });
    lowering.start(trueDest);
  }
  const area = builder.value(llvm.LoadOp, { addr: llvm.gep(builder, list, i8, [REGISTER_AREA], true) }, llvm.ptr);
  const values = pieces.map((piece) => {
    const { bank } = piece;
    if (bank === "x87") throw new Error("an x87 argument is never in a register");
    const [addr, lhs] = cursorOf(bank);
    const value = builder.value(llvm.binary.add, { lhs, rhs: llvm.constant(builder, banks[bank].slot, i32) });
    builder.create(llvm.StoreOp, { value, addr });
    return builder.value(llvm.LoadOp, { addr: llvm.gep(builder, area, i8, [lhs]), alignment: 8 }, piece.type);
  });
  lowering.jump(merge, [gather(lowering, values, pieces, type)]);
  lowering.start(onStack);
  lowering.jump(merge, [fromStack(lowering, list, type)]);
  return reload(lowering, lowering.start(merge).arguments[0], type);
}

export const sysv: Convention = { widensIntegers: true, resultPassing, assignArguments, readVariableArgument };
