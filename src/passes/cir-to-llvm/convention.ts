/** How the x86-64 System V ABI passes a value of each CIR type (psABI 3.2.3). */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Type } from "../../ir/entity.ts";
import { f128, f16, f32, f64, f80, integer, VectorType } from "../../ir/types.ts";

/** The part of a value that one register holds. */
export interface Piece {
  readonly type: Type;
  readonly offset: number;
  readonly bank: "integer" | "sse" | "x87";
}

/** A `direct` value is left to LLVM, and has pieces only so that its registers can be counted. */
export interface Passing {
  readonly kind: "direct" | "pieces" | "memory";
  readonly pieces: readonly Piece[];
}

type Class = "none" | "integer" | "sse" | "sse-up" | "x87" | "x87-up" | "memory";

const IN_MEMORY: Passing = { kind: "memory", pieces: [] };
export const REGISTERS = { integer: 6, sse: 8 };

function merge(a: Class, b: Class): Class {
  if (a === b || b === "none") return a;
  if (a === "none") return b;
  if (a === "memory" || b === "memory") return "memory";
  if (a === "integer" || b === "integer") return "integer";
  return a.startsWith("x87") || b.startsWith("x87") ? "memory" : "sse";
}

/** The classes of the two eightbytes of a type of at most 16 bytes, and which of them hold a `double`. */
function classify(whole: Type): { classes: Class[]; doubles: boolean[] } {
  const classes: Class[] = ["none", "none"];
  const doubles = [false, false];
  const visit = (type: Type, offset: number): void => {
    const size = cir.sizeOf(type);
    if (size === 0 || cir.isPadding(type)) return;
    if (offset % cir.alignmentOf(type) !== 0) classes[0] = "memory";
    const isVector = type.as(cir.RecordType)?.isVector === true;
    if (type.is(cir.RecordType) && !isVector) {
      return type.params.members!.forEach((member, at) => visit(member, offset + cir.memberOffset(type, at)));
    }
    const element = type.as(cir.ArrayType)?.element ?? type.as(cir.ComplexType);
    if (element) {
      for (let at = 0; at < size; at += cir.sizeOf(element)) visit(element, offset + at);
      return;
    }
    const format = cir.floatFormat(type);
    const low: Class = format === f80 ? "x87" : format || (isVector && size >= 8) ? "sse" : "integer";
    if (classes[0] === "memory") return;
    classes[offset >> 3] = merge(classes[offset >> 3], low);
    doubles[offset >> 3] ||= format === f64 || isVector;
    if (size === 16) classes[1] = merge(classes[1], low === "x87" ? "x87-up" : low === "sse" ? "sse-up" : low);
  };
  visit(whole, 0);
  return { classes, doubles };
}

function ssePiece(bytes: number, isDouble: boolean): Type {
  if (bytes === 8) return isDouble ? f64 : VectorType.get({ shape: [2], element: f32 });
  return bytes === 4 ? f32 : bytes === 2 ? f16 : VectorType.get({ shape: [bytes >> 1], element: f16 });
}

function computePassing(type: Type): Passing {
  const size = cir.sizeOf(type);
  const kind = cir.isAggregate(type) || type.kind === cir.ComplexType ? "pieces" : "direct";
  if (type.as(cir.ComplexType) === cir.longDouble) {
    return { kind, pieces: [0, 16].map((offset) => ({ type: f80, offset, bank: "x87" })) };
  }
  if (size > 16) return IN_MEMORY;
  const { classes, doubles } = classify(type);
  const [low, high] = classes;
  if (low === "x87" && high === "x87-up") return { kind, pieces: [{ type: f80, offset: 0, bank: "x87" }] };
  if (low === "sse" && high === "sse-up") return { kind, pieces: [{ type: f128, offset: 0, bank: "sse" }] };
  if (classes.some((each) => each === "memory" || each.startsWith("x87"))) return IN_MEMORY;
  const pieces = classes.flatMap((each, at): Piece[] => {
    const [offset, bytes] = [8 * at, Math.min(8, size - 8 * at)];
    if (each === "none") return [];
    if (each === "integer") return [{ type: integer(8 * bytes), offset, bank: "integer" }];
    return [{ type: ssePiece(bytes, doubles[at]), offset, bank: "sse" }];
  });
  return { kind, pieces };
}

const passings = new WeakMap<Type, Passing>();

export function resultPassing(type: Type): Passing {
  let passing = passings.get(type);
  if (!passing) passings.set(type, (passing = computePassing(type)));
  return passing;
}

/** How an argument is passed while there are registers enough. */
export function argumentPassing(type: Type): Passing {
  const passing = resultPassing(type);
  return passing.kind === "pieces" && passing.pieces[0]?.bank === "x87" ? IN_MEMORY : passing;
}

export function registersNeeded({ pieces }: Passing, bank: Piece["bank"]): number {
  return pieces.reduce((count, piece) => count + Number(piece.bank === bank), 0);
}

/** An argument that does not fit wholly in the registers that are left goes wholly in memory. */
export function assignArguments(inputs: readonly Type[], result: Passing | undefined): Passing[] {
  let integers = REGISTERS.integer - Number(result?.kind === "memory");
  let vectors = REGISTERS.sse;
  return inputs.map((type) => {
    const passing = argumentPassing(type);
    const [wantsIntegers, wantsVectors] = [registersNeeded(passing, "integer"), registersNeeded(passing, "sse")];
    if (wantsIntegers > integers || wantsVectors > vectors) return passing.kind === "direct" ? passing : IN_MEMORY;
    integers -= wantsIntegers;
    vectors -= wantsVectors;
    return passing;
  });
}

/** The LLVM type in which some pieces are returned. */
export function returnedType(pieces: readonly Piece[]): Type {
  if (pieces.length === 0) return llvm.voidType;
  return pieces.length === 1 ? pieces[0].type : llvm.structType(pieces.map(({ type }) => type));
}
