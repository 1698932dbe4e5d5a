/** Turns the value that constant evaluation has found back into an expression. */
import { addressOf, convert, functionExpr, integerExpr, variableExpr } from "../../model/build.ts";
import type { StaticPart } from "../../model/constants.ts";
import type { Expr } from "../../model/expressions.ts";
import * as types from "../../model/types.ts";
import type { Span } from "../../../source/text.ts";
import type { Sema } from "../sema.ts";
import { attempt } from "./evaluate.ts";
import { staticParts } from "./memory.ts";
import { notConstant } from "./values.ts";

function partExpr({ type: qualified, value }: StaticPart, span: Span): Expr {
  const type = qualified.unqualified;
  const common = { type, category: "prvalue", span } as const;
  if (value.kind === "float") return { kind: "float", ...common, value: value.value };
  if (value.kind === "bytes") return { kind: "string", ...common, bytes: value.bytes };
  if (value.kind === "integer")
    return convert(integerExpr(value.value, type.kind === "integer" ? type : types.sizeType, span), type);
  const { target, offset } = value;
  if (target.kind === "label") notConstant();
  if (target.kind !== "string") target.used = true;
  if (target.kind === "function") return convert(addressOf(functionExpr(target, span)), type);
  const start = addressOf(target.kind === "string" ? target : variableExpr(target, span));
  const pointer = convert(start, types.pointerTo(types.signedCharType));
  const index = integerExpr(offset, types.longType, span);
  return convert(offset === 0 ? start : { kind: "offset", ...common, type: pointer.type, pointer, index }, type);
}

/**
 * Evaluates a prvalue, and rebuilds it from literals and addresses alone. Returns undefined if it is not constant,
 * or points into itself.
 */
export function frozen(sema: Sema, expr: Expr): Expr | undefined {
  const { type, span } = expr;
  return attempt(sema, (evaluator): Expr => {
    evaluator.isRequired = true;
    const parts = staticParts(evaluator.place(expr).storage ?? notConstant());
    const values = parts.map((part) => partExpr(part, span));
    if (type.kind === "void") return convert(integerExpr(0, types.intType, span), type);
    if (type.kind === "complex")
      return { kind: "complex", type, category: "prvalue", span, real: values[0], imaginary: values[1] };
    if (types.isScalar(type)) return values[0];
    const elements = parts.map(({ offset, bits }, at) => ({ offset, bits, value: values[at] }));
    return { kind: "aggregate", type: type.unqualified, category: "prvalue", span, elements };
  });
}
