/** Lowers the ops behind C's and GNU's builtins. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { ArrayAttr, DictionaryAttr, TypeAttr } from "../../ir/attributes.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { i1, integer, widthOf } from "../../ir/types.ts";
import { rule, valueType, type Lowering, type Rule } from "./lowering.ts";

/** Replaces an op that has several results with the members of a struct. */
function replaceWithMembers(op: Operation, container: Value, lowering: Lowering): void {
  const member = (_: Value, at: number): Value =>
    lowering.builder.value(llvm.ExtractValueOp, { container, position: [BigInt(at)] });
  lowering.replace(op, ...op.results.map(member));
}

function lowerAsm(op: OpOf<typeof cir.AsmOp>, lowering: Lowering): void {
  const { asm_string, constraints, operands } = op.fields;
  const taken = constraints.split(",").filter((each) => /^(=\*|[^=~])/.test(each));
  const attributes = operands.map(({ type }, at) =>
    DictionaryAttr.get(
      taken[at].includes("*") ? [["elementtype", TypeAttr.get(cir.memoryType(cir.targetOf(type)))]] : [],
    ),
  );
  // Without a result, LLVM 22 gives the first dictionary to the return value.
  if (op.results.length === 0) attributes.unshift(DictionaryAttr.get([]));
  const fields = {
    asm_string,
    constraints,
    operands,
    has_side_effects: true,
    operand_attrs: ArrayAttr.get(attributes),
  };
  if (op.results.length <= 1) return lowering.become(op, llvm.InlineAsmOp, fields);
  const type = llvm.structType(op.results.map((result) => valueType(result.type)));
  replaceWithMembers(op, lowering.builder.value(llvm.InlineAsmOp, fields, type), lowering);
}

export function builtinRules(): Rule[] {
  const { clz, ctz, popcount, byte_swap } = cir.bitOps;
  const countingZeros = (definition: typeof clz, intrin: string): Rule =>
    rule(definition, (op, lowering) => {
      const args = [op.fields.input, llvm.constant(lowering.builder, 0, i1)];
      lowering.become(op, llvm.CallIntrinsicOp, { intrin, args });
    });
  return [
    countingZeros(clz, "llvm.ctlz"),
    countingZeros(ctz, "llvm.cttz"),
    rule(popcount, (op, lowering) => lowering.become(op, llvm.math.ctpop, { args: op.operands })),
    rule(byte_swap, (op, lowering) => lowering.become(op, llvm.math.bswap, { args: op.operands })),
    rule(cir.VaStartOp, (op, lowering) => lowering.become(op, llvm.VaStartOp, { arg_list: op.fields.arg_list })),
    rule(cir.VaEndOp, (op, lowering) => lowering.become(op, llvm.VaEndOp, { arg_list: op.fields.arg_list })),
    rule(cir.VaCopyOp, (op, lowering) =>
      lowering.become(op, llvm.VaCopyOp, { dest_list: op.fields.dst_list, src_list: op.fields.src_list }),
    ),
    rule(cir.VaArgOp, (op, lowering) =>
      lowering.replace(op, lowering.convention.readVariableArgument(lowering, op.fields.arg_list, op.result.type)),
    ),
    rule(cir.SignBitOp, (op, lowering) => {
      const { builder } = lowering;
      const type = integer(widthOf(valueType(op.fields.input.type)));
      const lhs = builder.value(llvm.casts.bitcast, { arg: op.fields.input }, type);
      lowering.become(op, llvm.ICmpOp, { predicate: "slt", lhs, rhs: llvm.constant(builder, 0, type) });
    }),
    rule(cir.OverflowOp, (op, lowering) => {
      const { kind, lhs } = op.fields;
      const intrin = `llvm.${cir.isSigned(lhs.type) ? "s" : "u"}${kind}.with.overflow`;
      const type = llvm.structType([valueType(lhs.type), i1]);
      replaceWithMembers(
        op,
        lowering.builder.value(llvm.CallIntrinsicOp, { intrin, args: op.operands }, type),
        lowering,
      );
    }),
    rule(cir.MemcpyOp, (op, lowering) => lowering.become(op, llvm.MemcpyOp, { ...op.fields })),
    rule(cir.MemsetOp, (op, lowering) => lowering.become(op, llvm.MemsetOp, { ...op.fields })),
    rule(cir.MallocOp, (op, lowering) => lowering.replace(op, lowering.callLibrary("malloc", llvm.ptr, op.operands))),
    rule(cir.FreeOp, (op, lowering) => {
      lowering.callLibrary("free", llvm.voidType, op.operands);
      op.erase();
    }),
    rule(cir.AsmOp, lowerAsm),
  ];
}
