/** The LLVM signature that the calling convention gives some CIR types, and how values are taken apart for it. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { RECORD_BYTES } from "../../hosts/flat-storage.ts";
import { alignUp } from "../../ir/alignment.ts";
import { TypeAttr, unit, type NamedAttribute } from "../../ir/attributes.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { int64 } from "../../ir/properties.ts";
import { i64, i8 } from "../../ir/types.ts";
import type { Convention, Passing, Piece } from "./convention.ts";
import { valueType, type Lowering } from "./lowering.ts";

type Entries = readonly NamedAttribute[];

export interface Signature {
  /** The passing of each CIR input. */
  readonly passings: readonly Passing[];
  /** The passing of the result, or undefined if the function has none or its caller passes the address as `sret`. */
  readonly returned: Passing | undefined;
  readonly inputs: readonly Type[];
  readonly result: Type;
  readonly arg_attrs: readonly Entries[] | undefined;
  readonly res_attrs: readonly Entries[] | undefined;
}

const NONE: Entries = [];

function extension({ widensIntegers }: Convention, type: Type): Entries {
  const isNarrow = type === cir.bool || (type.as(cir.IntType)?.width ?? 32) < 32;
  if (!isNarrow || !widensIntegers) return NONE;
  return [[cir.isSigned(type) ? "llvm.signext" : "llvm.zeroext", unit]];
}

function inMemory(name: string, type: Type, alignment = cir.alignmentOf(type)): Entries {
  return [
    ["llvm.align", int64.toAttribute(alignment)],
    [name, TypeAttr.get(cir.memoryType(type))],
  ];
}

/** The types of the LLVM arguments that pass a value which is not `direct`. */
export function argumentTypes({ kind, pieces }: Passing): Type[] {
  if (kind === "pieces") return pieces.map(({ type }) => type);
  return [kind === "array" ? llvm.arrayType(pieces.length, pieces[0].type) : llvm.ptr];
}

function returnedType(pieces: readonly Piece[]): Type {
  if (pieces.length === 0) return llvm.voidType;
  return pieces.length === 1 ? pieces[0].type : llvm.structType(pieces.map(({ type }) => type));
}

export interface CirSignature {
  readonly inputs: readonly Type[];
  readonly result?: Type;
  /** Whether the first input is the address for the result. CIR's function returns that address, and LLVM's does not. */
  readonly sret?: boolean;
  /** The attributes that the inputs already have. */
  readonly arg_attrs?: readonly Entries[];
}

export function signatureOf(convention: Convention, written: CirSignature): Signature {
  const resultType = written.sret ? undefined : written.result;
  const returned = resultType && convention.resultPassing(resultType);
  const passings = convention.assignArguments(written.inputs, returned);
  const inputs: Type[] = [];
  const attributes: Entries[] = [];
  const add = (type: Type, entries: Entries): void => {
    inputs.push(type);
    attributes.push(entries);
  };
  if (resultType && returned?.kind === "memory") add(llvm.ptr, inMemory("llvm.sret", resultType));
  passings.forEach((passing, at) => {
    const { kind, stackAlignment } = passing;
    const type = written.inputs[at];
    const given = written.arg_attrs?.[at] ?? NONE;
    if (written.sret && at === 0) add(llvm.ptr, [...inMemory("llvm.sret", cir.targetOf(type)), ...given]);
    else if (kind === "direct") add(valueType(type), given.length > 0 ? given : extension(convention, type));
    else if (kind === "memory") add(llvm.ptr, inMemory("llvm.byval", type, Math.max(8, cir.alignmentOf(type))));
    else {
      const aligned: Entries = stackAlignment ? [["llvm.alignstack", int64.toAttribute(stackAlignment)]] : NONE;
      for (const each of argumentTypes(passing)) add(each, aligned);
    }
  });
  const direct = returned?.kind === "direct" ? resultType : undefined;
  const widened = direct ? extension(convention, direct) : NONE;
  return {
    passings,
    returned,
    inputs,
    result: direct ? valueType(direct) : returnedType(returned?.pieces ?? []),
    arg_attrs: attributes.some((entries) => entries !== NONE) ? attributes : undefined,
    res_attrs: widened === NONE ? undefined : [widened],
  };
}

/** Returns the address of a record, array or complex value, after storing the value if it is not in memory. */
export function spill(lowering: Lowering, value: Value): Value {
  if (cir.isAggregate(value.type)) return value;
  const addr = lowering.temporary(value.type);
  lowering.builder.create(llvm.StoreOp, { value, addr });
  return addr;
}

/** Returns the value of a CIR type that lies in memory which nothing will write. */
export function reload({ builder }: Lowering, addr: Value, type: Type): Value {
  return cir.isAggregate(type) ? addr : builder.value(llvm.LoadOp, { addr }, valueType(type));
}

function pieceAddress({ builder }: Lowering, address: Value, { offset }: Piece): Value {
  return offset === 0 ? address : llvm.gep(builder, address, i8, [offset], true);
}

export function takeApart(lowering: Lowering, value: Value, pieces: readonly Piece[]): Value[] {
  const address = spill(lowering, value);
  const alignment = Math.min(8, cir.alignmentOf(value.type));
  return pieces.map((piece) => {
    const addr = pieceAddress(lowering, address, piece);
    const load = lowering.builder.create(llvm.LoadOp, { addr, alignment }, [piece.type]);
    const bytes = piece.offset === 0 ? cir.sizeOf(value.type) : 0;
    if (cir.isAggregate(value.type)) load.setAttribute(RECORD_BYTES, int64.toAttribute(bytes));
    return load.result;
  });
}

/** Stores pieces in a new temporary, and gives its address. */
export function gather(lowering: Lowering, values: readonly Value[], pieces: readonly Piece[], type: Type): Value {
  const address = lowering.temporary(type);
  pieces.forEach((piece, at) => {
    const addr = pieceAddress(lowering, address, piece);
    lowering.builder.create(llvm.StoreOp, { value: values[at], addr, alignment: 8 });
  });
  return address;
}

/** Makes one `array` argument of pieces. The last may be narrower than the first. */
export function joinPieces(builder: Builder, values: readonly Value[], passing: Passing): Value {
  const { type } = passing.pieces[0];
  const elements = values.map((arg) => (arg.type === type ? arg : builder.value(llvm.casts.zext, { arg }, type)));
  return llvm.aggregate(builder, elements, argumentTypes(passing)[0]);
}

export function splitPieces(builder: Builder, container: Value, pieces: readonly Piece[]): Value[] {
  return pieces.map(({ type }, at) => {
    const arg = builder.value(llvm.ExtractValueOp, { container, position: [BigInt(at)] });
    return arg.type === type ? arg : builder.value(llvm.casts.trunc, { arg }, type);
  });
}

/** Gives the address of a variable argument on the stack, and moves the pointer at `cursor` past its slots of 8 bytes. */
export function takeFromStack(builder: Builder, cursor: Value, size: number, alignment: number): Value {
  let area = builder.value(llvm.LoadOp, { addr: cursor }, llvm.ptr);
  if (alignment > 8) {
    const rhs = builder.value(llvm.casts.ptrtoint, { arg: area }, i64);
    const negated = builder.value(llvm.binary.sub, { lhs: llvm.constant(builder, 0), rhs });
    const gap = builder.value(llvm.binary.and, { lhs: negated, rhs: llvm.constant(builder, alignment - 1) });
    area = llvm.gep(builder, area, i8, [gap]);
  }
  builder.create(llvm.StoreOp, { value: llvm.gep(builder, area, i8, [alignUp(size, 8)]), addr: cursor });
  return area;
}
