/** Reads a variable argument (psABI 3.5.7). */
import { alignUp } from "../../ir/alignment.ts";
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Type } from "../../ir/entity.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { i32, i64, i8 } from "../../ir/types.ts";
import { argumentPassing, REGISTERS, registersNeeded } from "./convention.ts";
import type { Lowering } from "./lowering.ts";
import { gather, reload } from "./signature.ts";

/** The offsets of the fields of a `va_list`. */
const STACK_AREA = 8;
const REGISTER_AREA = 16;
const banks = {
  integer: { cursor: 0, slot: 8, end: 8 * REGISTERS.integer },
  sse: { cursor: 4, slot: 16, end: 8 * REGISTERS.integer + 16 * REGISTERS.sse },
};

function fromStack({ builder }: Lowering, list: Value, type: Type): Value {
  const addr = llvm.gep(builder, list, i8, [STACK_AREA], true);
  let area = builder.value(llvm.LoadOp, { addr }, llvm.ptr);
  const alignment = cir.alignmentOf(type);
  if (alignment > 8) {
    const rhs = builder.value(llvm.casts.ptrtoint, { arg: area }, i64);
    const negated = builder.value(llvm.binary.sub, { lhs: llvm.constant(builder, 0), rhs });
    const gap = builder.value(llvm.binary.and, { lhs: negated, rhs: llvm.constant(builder, alignment - 1) });
    area = llvm.gep(builder, area, i8, [gap]);
  }
  builder.create(llvm.StoreOp, { value: llvm.gep(builder, area, i8, [alignUp(cir.sizeOf(type), 8)]), addr });
  return area;
}

export function readVariableArgument(lowering: Lowering, list: Value, type: Type): Value {
  const { builder } = lowering;
  const passing = argumentPassing(type);
  const { kind, pieces } = passing;
  if (kind === "memory" || pieces[0]?.bank === "x87") return reload(lowering, fromStack(lowering, list, type), type);

  const cursorOf = (bank: keyof typeof banks): [Value, Value] => {
    const addr = llvm.gep(builder, list, i8, [banks[bank].cursor], true);
    return [addr, builder.value(llvm.LoadOp, { addr }, i32)];
  };
  const [onStack, merge] = [new Block(), new Block([llvm.ptr])];
  for (const bank of ["integer", "sse"] as const) {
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
    const bank = piece.bank as keyof typeof banks;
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
