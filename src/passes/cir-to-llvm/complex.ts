/** Lowers complex numbers to pairs. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Type } from "../../ir/entity.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { f128, f32, f64, f80 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { CONTRACT } from "./arithmetic.ts";
import { callWithConvention } from "./calls.ts";
import { withInfinities, type Pair, type Parts } from "./infinities.ts";
import { rule, valueType, type Lowering, type Rule } from "./lowering.ts";

type Operate = (lhs: Value, rhs: Value) => Value;
type Arithmetic = Record<"add" | "sub" | "mul" | "div", Operate>;

/** The letter in the names of the compiler runtime's routines, such as `__muldc3`. */
const modes = new Map<Type, string>([
  [f32, "s"],
  [f64, "d"],
  [f80, "x"],
  [f128, "t"],
]);

function arithmeticOn({ builder, liberties }: Lowering, element: Type): Arithmetic {
  const using =
    (definition: llvm.BinaryOp, flags = {}): Operate =>
    (lhs, rhs) =>
      builder.value(definition, { lhs, rhs, ...flags });
  const { add, sub, mul, sdiv, udiv, fadd, fsub, fmul, fdiv } = llvm.binary;
  if (!cir.floatFormat(element)) {
    return { add: using(add), sub: using(sub), mul: using(mul), div: using(cir.isSigned(element) ? sdiv : udiv) };
  }
  const fused = { fastmathFlags: liberties.contraction ? CONTRACT : undefined };
  return { add: using(fadd, fused), sub: using(fsub, fused), mul: using(fmul, fused), div: using(fdiv) };
}

function product({ add, sub, mul }: Arithmetic, [a, b, c, d]: Parts): Pair {
  return [sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c))];
}

function plainQuotient({ add, sub, mul, div }: Arithmetic, [a, b, c, d]: Parts): Pair {
  const norm = add(mul(c, c), mul(d, d));
  return [div(add(mul(a, c), mul(b, d)), norm), div(sub(mul(b, c), mul(a, d)), norm)];
}

/** Smith's method, which divides through by the larger part of the divisor so that its square cannot overflow. */
function scaledQuotient(builder: Builder, { add, sub, mul, div }: Arithmetic, [a, b, c, d]: Parts): Pair {
  const size = (value: Value): Value => builder.value(llvm.math.fabs, { args: [value] });
  const condition = builder.value(llvm.FCmpOp, { predicate: "oge", lhs: size(c), rhs: size(d) });
  const choose: Operate = (trueValue, falseValue) => builder.value(llvm.SelectOp, { condition, trueValue, falseValue });
  const [large, small] = [choose(c, d), choose(d, c)];
  const ratio = div(small, large);
  const scale = add(large, mul(small, ratio));
  const [scaledA, scaledB] = [mul(a, ratio), mul(b, ratio)];
  return [div(choose(add(a, scaledB), add(scaledA, b)), scale), div(choose(sub(b, scaledA), sub(scaledB, a)), scale)];
}

function lowerProduct(op: OpOf<typeof cir.ComplexMulOp>, lowering: Lowering, divides: boolean): Value {
  const { builder } = lowering;
  const { lhs, rhs, range } = op.fields;
  const element = lhs.type.cast(cir.ComplexType);
  const part = (container: Value, at: bigint): Value =>
    builder.value(llvm.ExtractValueOp, { container, position: [at] }, element);
  const parts: Parts = [part(lhs, 0n), part(lhs, 1n), part(rhs, 0n), part(rhs, 1n)];
  const arithmetic = arithmeticOn(lowering, element);
  const mode = range === "full" ? modes.get(valueType(element)) : undefined;
  const callRuntime = (name: string): Value => {
    const value = callWithConvention(lowering, parts, { result: lhs.type }, ({ result, operands }) =>
      lowering.callLibrary(`__${name}${mode}c3`, result, operands),
    );
    return known(value, "the result of a complex routine");
  };
  const inline = (plain: Pair): Value => {
    const recovers = range === "improved" && cir.floatFormat(element);
    return llvm.aggregate(builder, recovers ? withInfinities(builder, parts, plain, divides) : plain, lhs.type);
  };
  if (divides) {
    if (mode) return callRuntime("div");
    const isFloat = cir.floatFormat(element);
    const quotient = isFloat ? scaledQuotient(builder, arithmetic, parts) : plainQuotient(arithmetic, parts);
    return inline(quotient);
  }
  const [real, imaginary] = product(arithmetic, parts);
  if (!mode) return inline([real, imaginary]);
  const plain = llvm.aggregate(builder, [real, imaginary], lhs.type);
  const [recover, merge] = [new Block(), new Block([lhs.type])];
  const condition = builder.value(llvm.FCmpOp, { predicate: "uno", lhs: real, rhs: imaginary });
  const destinations = { trueDest: recover, falseDest: merge, falseDestOperands: [plain] };
  builder.create(llvm.CondBrOp, { condition, ...destinations, branch_weights: [1, 2 ** 20] });
  lowering.start(recover);
  lowering.jump(merge, [callRuntime("mul")]);
  return lowering.start(merge).arguments[0];
}

export function complexRules(): Rule[] {
  const partRule = (definition: typeof cir.ComplexRealOp, at: bigint): Rule =>
    rule(definition, (op, lowering) =>
      lowering.become(op, llvm.ExtractValueOp, { container: op.fields.operand, position: [at] }),
    );
  return [
    partRule(cir.ComplexRealOp, 0n),
    partRule(cir.ComplexImagOp, 1n),
    rule(cir.ComplexCreateOp, (op, lowering) =>
      lowering.replace(op, llvm.aggregate(lowering.builder, op.operands, op.result.type)),
    ),
    rule(cir.ComplexMulOp, (op, lowering) => lowering.replace(op, lowerProduct(op, lowering, false))),
    rule(cir.ComplexDivOp, (op, lowering) => lowering.replace(op, lowerProduct(op, lowering, true))),
  ];
}
