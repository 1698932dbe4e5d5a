/** The LLVM signature that the calling convention gives some CIR types, and how values are taken apart for it. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { RECORD_BYTES } from "../../hosts/flat-storage.ts";
import { TypeAttr, unit, type NamedAttribute } from "../../ir/attributes.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { int64 } from "../../ir/properties.ts";
import { i8 } from "../../ir/types.ts";
import { assignArguments, resultPassing, returnedType, type Passing, type Piece } from "./convention.ts";
import { valueType, type Lowering } from "./lowering.ts";

type Entries = readonly NamedAttribute[];

export interface Signature {
  /** One for each CIR input. */
  readonly passings: readonly Passing[];
  readonly returned: Passing | undefined;
  readonly inputs: readonly Type[];
  readonly result: Type;
  readonly arg_attrs: readonly Entries[] | undefined;
  readonly res_attrs: readonly Entries[] | undefined;
}

const NONE: Entries = [];

/** Integers narrower than `int` are widened by whoever gives them. */
function extension(type: Type): Entries {
  if (type !== cir.bool && (type.as(cir.IntType)?.width ?? 32) >= 32) return NONE;
  return [[cir.isSigned(type) ? "llvm.signext" : "llvm.zeroext", unit]];
}

function inMemory(name: string, type: Type, alignment: number): Entries {
  return [
    ["llvm.align", int64.toAttribute(alignment)],
    [name, TypeAttr.get(cir.memoryType(type))],
  ];
}

/** `given` has the attributes that the CIR inputs already have. */
export function signatureOf(
  types: readonly Type[],
  resultType: Type | undefined,
  given?: readonly Entries[],
): Signature {
  const returned = resultType && resultPassing(resultType);
  const passings = assignArguments(types, returned);
  const inputs: Type[] = [];
  const attributes: Entries[] = [];
  const add = (type: Type, entries: Entries): void => {
    inputs.push(type);
    attributes.push(entries);
  };
  if (returned?.kind === "memory") add(llvm.ptr, inMemory("llvm.sret", resultType!, cir.alignmentOf(resultType!)));
  passings.forEach(({ kind, pieces }, at) => {
    const type = types[at];
    if (kind === "direct") add(valueType(type), given?.[at].length ? given[at] : extension(type));
    else if (kind === "memory") add(llvm.ptr, inMemory("llvm.byval", type, Math.max(8, cir.alignmentOf(type))));
    else for (const piece of pieces) add(piece.type, NONE);
  });
  const direct = returned?.kind === "direct" ? resultType : undefined;
  const widened = direct ? extension(direct) : NONE;
  return {
    passings,
    returned,
    inputs,
    result: direct ? valueType(direct) : returnedType(returned?.pieces ?? []),
    arg_attrs: attributes.some((entries) => entries !== NONE) ? attributes : undefined,
    res_attrs: widened === NONE ? undefined : [widened],
  };
}

/** The address of a record, array or complex value. */
export function spill(lowering: Lowering, value: Value): Value {
  if (cir.isAggregate(value.type)) return value;
  const addr = lowering.temporary(value.type);
  lowering.builder.create(llvm.StoreOp, { value, addr });
  return addr;
}

/** The value of a CIR type that lies in memory which nothing will write. */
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
