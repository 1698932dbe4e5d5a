/**
 * Emits each kind of expression, by handing it to the module for that kind. Those modules recurse through
 * `expressions.ts` and `elements.ts`, which reach this file by `entryPoints`.
 */
import * as fir from "../../dialects/fir/index.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import * as model from "../model/index.ts";
import { emitInvocation } from "./calls.ts";
import { emitConstant } from "./constants.ts";
import { emitArrayConstructor, emitStructureConstructor } from "./constructors.ts";
import type { Context, EntryPoints } from "./context.ts";
import { emitDesignator } from "./designators.ts";
import { emitElemental, prepareExpression } from "./elemental.ts";
import { nullBox } from "./entity.ts";
import { bindValues, emitEntity, emitOperand, emitValue, fitToLength, leftChain } from "./expressions.ts";
import { emitElementalIntrinsic, emitIntrinsic } from "./intrinsics/index.ts";
import { applyBinary, applyConversion, applyUnary } from "./operators.ts";
import { emitProcedureRef } from "./procedure-addresses.ts";
import { emitProcedure } from "./procedure-values.ts";
import { isElemental, mayBeAbsent } from "./properties.ts";
import { descriptorOf } from "./types.ts";

function emitBinary(cx: Context, expr: model.Binary): Value {
  const { first, links } = leftChain(expr, (inner) => !cx.evaluated.get(inner));
  let value = emitOperand(cx, first);
  for (const { operator, right } of links) value = applyBinary(cx, operator, value, emitOperand(cx, right));
  return value;
}

function emitExpression(cx: Context, expr: model.Expr): Value {
  if (expr.shape.length > 0 && isElemental(expr)) return emitElemental(cx, expr);
  switch (expr.kind) {
    case "constant":
      return typeof expr.value === "boolean" ? cx.bool(expr.value) : emitConstant(cx, expr);
    case "array-constant":
      return emitConstant(cx, expr);
    case "variable":
    case "component":
    case "element":
    case "substring":
    case "complex-part":
      return emitDesignator(cx, expr);
    case "unary":
      return applyUnary(cx, expr.operator, emitOperand(cx, expr.operand));
    case "binary":
      return emitBinary(cx, expr);
    case "convert":
      return applyConversion(cx, expr.type, emitOperand(cx, expr.operand));
    case "call":
      return emitInvocation(cx, expr);
    case "intrinsic": {
      if (!expr.elemental) return emitIntrinsic(cx, expr);
      const args = expr.args.map((arg) => arg && (mayBeAbsent(arg) ? emitEntity(cx, arg) : emitValue(cx, arg)));
      return emitElementalIntrinsic(cx, expr, args);
    }
    case "array":
      return emitArrayConstructor(cx, expr);
    case "structure":
      return emitStructureConstructor(cx, expr);
    case "procedure":
      return emitProcedureRef(cx, expr);
    case "null": {
      if (expr.type.category === "procedure") return emitProcedure(cx, expr);
      const type = descriptorOf(fir.ptr(nullTarget(cx, expr)), model.isPolymorphic(expr.type));
      const pointer = cx.alloca(type);
      fir.store(cx.builder, nullBox(cx, type), pointer);
      return pointer;
    }
    case "let":
      return cx.withBindings(() => {
        bindValues(cx, expr.bindings);
        const fixed = expr.type.category === "character" && typeof expr.type.length === "number";
        const value = emitValue(cx, expr.body);
        return fixed ? fitToLength(cx, expr.type, value) : value;
      });
    case "common":
    case "unknown":
      return cx.unsupported("this expression", expr.span);
  }
}

function nullTarget(cx: Context, { type, shape }: model.Null): Type {
  const element = cx.types.element(type.category === "unknown" ? model.INTEGER : type);
  return fir.array(fir.dynamicShape(shape.length), element);
}

export const entryPoints: EntryPoints = { expression: emitExpression, elements: prepareExpression };
