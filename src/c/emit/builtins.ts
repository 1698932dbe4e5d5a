/** Emits the builtins that are no library function. */
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { BuiltinExpr } from "../model/expressions.ts";
import { emitAtomicBuiltin } from "./atomics.ts";
import type { FunctionEmitter } from "./function.ts";

const overflowKinds = { add_overflow: "add", sub_overflow: "sub", mul_overflow: "mul" } as const;

/** Computes in a type that holds every value of the operands and of the result, and checks that nothing is lost. */
function emitOverflow(f: FunctionEmitter, kind: "add" | "sub" | "mul", [left, right, addr]: readonly Value[]): Value {
  const { builder } = f;
  const target = cir.targetOf(addr.type);
  const types = [left.type, right.type, target].map((type) => type.as(cir.IntType) ?? { signed: false, width: 1 });
  const signed = types.some((type) => type.signed);
  const wide = cir.int(signed, Math.max(...types.map((type) => type.width + Number(signed && !type.signed))));
  const [exact, overflowed] = builder.create(cir.OverflowOp, {
    kind,
    lhs: f.fit(left, wide),
    rhs: f.fit(right, wide),
  }).results;
  const value = f.fit(exact, target);
  builder.create(cir.StoreOp, { value, addr });
  return cir.binary(builder, "or", overflowed, cir.compare(builder, "ne", f.fit(value, wide), exact));
}

export function emitBuiltin(f: FunctionEmitter, expr: BuiltinExpr): Value | undefined {
  const values = expr.arguments.map((argument) => f.value(argument));
  const builder = f.at(expr);
  const type = f.type(expr.type);
  const [first, second] = values;
  const { name } = expr;
  switch (name) {
    case "va_start":
    case "va_end":
      return void builder.create(name === "va_start" ? cir.VaStartOp : cir.VaEndOp, { arg_list: first });
    case "va_copy":
      return void builder.create(cir.VaCopyOp, { dst_list: first, src_list: second });
    case "alloca": {
      const fields = { allocaType: cir.u8i, dynAllocSize: first, name: "bi_alloca", alignment: 16 };
      return f.fit(builder.value(cir.AllocaOp, fields), type);
    }
    case "unreachable":
    case "trap":
      builder.create(name === "trap" ? cir.TrapOp : cir.UnreachableOp, {});
      return void f.startUnreachable();
    case "clz":
    case "ctz":
    case "popcount":
    case "bswap":
      return builder.value(cir.bitOps[name === "bswap" ? "byte_swap" : name], { input: first });
    case "is_constant_evaluated":
      return cir.number(builder, 0, type);
    case "signbit":
      return f.fit(builder.value(cir.SignBitOp, { input: first }), type);
    case "add_overflow":
    case "sub_overflow":
    case "mul_overflow":
      return f.fit(emitOverflow(f, overflowKinds[name], values), type);
    default:
      return emitAtomicBuiltin(f, name, expr, values);
  }
}
