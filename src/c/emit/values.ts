/** Emits expressions for their values, or only for their effects. */
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import type { BinaryExpr, DifferenceExpr, Expr, SequenceExpr, UnaryExpr } from "../model/expressions.ts";
import { isVariablySized } from "../model/types.ts";
import { isThis, keyOf } from "./acc/paths.ts";
import { emitAddress, load } from "./access.ts";
import { emitAssignment, emitModification } from "./assignments.ts";
import { emitBuiltin } from "./builtins.ts";
import { emitCall } from "./calls.ts";
import { withGuards } from "./exceptions.ts";
import { dependsOnEnvironment, pinned } from "./float-environment.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { initialize } from "./initializers.ts";
import { advance, decay, elementCount, emitPlace } from "./places.ts";
import { conditionally, emitChoice, emitChoiceEffects, emitResultOf, emitThrough } from "./sequencing.ts";
import { floatValue } from "./static-data.ts";
import { isAggregate, targetOf } from "./types.ts";

const binaryKinds = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "div",
  "%": "rem",
  "&": "and",
  "|": "or",
  "^": "xor",
} as const;
const compareKinds = { "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" } as const;

/** Emits the value of an expression. If the expression is an lvalue, this loads it. */
export function emitValue(f: FunctionEmitter, expr: Expr): Value {
  if (!dependsOnEnvironment(f, expr)) return emitPlainValue(f, expr);
  if (expr.kind !== "convert") return pinned(f, emitPlainValue(f, expr));
  const operand = pinned(f, emitValue(f, expr.operand));
  return pinned(f, cir.convert(f.at(expr), operand, f.type(expr.type)));
}

function emitPlainValue(f: FunctionEmitter, expr: Expr): Value {
  const { builder } = f;
  if (expr.category !== "prvalue") return load(f, emitPlace(f, expr), expr);
  switch (expr.kind) {
    case "integer":
      return cir.number(f.at(expr), expr.value, f.type(expr.type));
    case "float": {
      const type = f.type(expr.type);
      return cir.constant(f.at(expr), floatValue(expr.value, expr.type, type), type);
    }
    case "load": {
      const { operand } = expr;
      const key = f.captured.size > 0 && isThis(operand) ? keyOf(operand) : undefined;
      const captured = key === undefined ? undefined : f.captured.get(key);
      return captured ?? load(f, emitPlace(f, operand), expr);
    }
    case "convert": {
      if (expr.operand.kind === "integer" && expr.type.kind === "pointer") {
        return cir.number(f.at(expr), BigInt.asIntN(64, expr.operand.value), f.type(expr.type));
      }
      const operand = emitValue(f, expr.operand);
      return cir.convert(f.at(expr), operand, f.type(expr.type));
    }
    case "binary":
    case "and":
    case "or":
      return emitChain(f, expr);
    case "compare": {
      const left = emitValue(f, expr.left);
      const right = f.fit(emitValue(f, expr.right), left.type);
      return cir.compare(f.at(expr), compareKinds[expr.operator], left, right);
    }
    case "address":
      return f.fit(emitAddress(f, expr.operand), f.type(expr.type));
    case "decay":
      return decay(f, emitAddress(f, expr.operand), targetOf(expr.type));
    case "offset": {
      const base = emitValue(f, expr.pointer);
      return advance(f, base, emitValue(f, expr.index), targetOf(expr.type), expr.span);
    }
    case "difference":
      return emitDifference(f, expr);
    case "negate":
    case "not":
    case "complement":
    case "real":
    case "imaginary":
    case "va-arg":
      return emitUnary(f, expr);
    case "complex": {
      const [real, imaginary] = [emitValue(f, expr.real), emitValue(f, expr.imaginary)];
      return cir.complex(f.at(expr), real, imaginary);
    }
    case "held":
      return known(f.held.get(expr), "a held value");
    case "assign":
      return emitAssignment(f, expr).value();
    case "modify":
      return emitModification(f, expr).value();
    case "call":
      return known(emitCall(f, expr), "the result of a call");
    case "builtin":
      return known(emitBuiltin(f, expr), "the result of a builtin");
    case "label-address": {
      const type = f.type(expr.type);
      const value = { symbol: f.function.linkName, label: f.unit.labelName(expr.label) };
      return cir.constant(builder, cir.BlockAddressAttr.get({ value, type }), type);
    }
    case "conditional":
      if (isAggregate(expr.type)) return load(f, emitPlace(f, expr), expr);
      return emitChoice(f, expr, f.type(expr.type), (arm) => emitValue(f, arm));
    case "member":
    case "string":
    case "aggregate":
    case "construct":
      return load(f, emitPlace(f, expr), expr);
    default:
      return emitResultOf(f, expr, (inner) => emitValue(f, inner));
  }
}

/** A chain such as `a + b + c` is deep on its left, so that side is followed with a loop. */
function emitChain(f: FunctionEmitter, last: BinaryExpr | SequenceExpr): Value {
  const links: (BinaryExpr | SequenceExpr)[] = [];
  let first: Expr = last;
  for (; first.kind === "binary" || first.kind === "and" || first.kind === "or"; first = first.left) links.push(first);
  let value = emitValue(f, first);
  for (const link of links.reverse()) {
    value = link.kind === "binary" ? emitBinary(f, link, value) : emitLogical(f, link, value);
  }
  return value;
}

function emitBinary(f: FunctionEmitter, expr: BinaryExpr, left: Value): Value {
  const { operator } = expr;
  const right = emitValue(f, expr.right);
  const builder = f.at(expr);
  if (operator === "<<" || operator === ">>") {
    const direction = operator === "<<" ? "left" : "right";
    return builder.value(cir.ShiftOp, { direction, value: left, amount: right }, left.type);
  }
  const cannotWrap = cir.isSigned(left.type) && (operator === "+" || operator === "-" || operator === "*");
  return cir.binary(builder, binaryKinds[operator], left, right, cannotWrap);
}

function emitLogical(f: FunctionEmitter, expr: SequenceExpr, cond: Value): Value {
  const op = f.at(expr).create(cir.TernaryOp, { cond }, [cir.bool]);
  const decisive = expr.kind === "or";
  f.fill(op.regions[decisive ? 0 : 1], () => cir.number(f.builder, Number(decisive), cir.bool));
  conditionally(f, op, () => f.fill(op.regions[decisive ? 1 : 0], () => emitValue(f, expr.right)));
  return op.result;
}

function emitDifference(f: FunctionEmitter, expr: DifferenceExpr): Value {
  const lhs = emitValue(f, expr.left);
  const rhs = f.fit(emitValue(f, expr.right), lhs.type);
  const count = f.at(expr).value(cir.PtrDiffOp, { lhs, rhs });
  const target = targetOf(expr.left.type);
  if (!isVariablySized(target)) return count;
  return cir.binary(f.builder, "div", count, f.fit(elementCount(f, target, expr.span), cir.s64i));
}

function emitUnary(f: FunctionEmitter, expr: UnaryExpr): Value {
  const input = emitValue(f, expr.operand);
  const builder = f.at(expr);
  if (expr.kind === "va-arg") return builder.value(cir.VaArgOp, { arg_list: input }, f.type(expr.type));
  if (expr.kind === "negate") return cir.negate(builder, input);
  if (expr.kind === "real") return builder.value(cir.ComplexRealOp, { operand: input });
  if (expr.kind === "imaginary") return builder.value(cir.ComplexImagOp, { operand: input });
  if (input.type.kind !== cir.ComplexType) return builder.value(cir.UnaryOp, { kind: "not", input });
  const [real, imaginary] = cir.complexParts(builder, input);
  return cir.complex(builder, real, cir.negate(builder, imaginary));
}

/** Emits an expression for its effects only. If the expression is an lvalue, this does not load it. */
export function emitEffects(f: FunctionEmitter, expr: Expr): void {
  switch (expr.kind) {
    case "assign":
      return void emitAssignment(f, expr);
    case "modify":
      return void emitModification(f, expr);
    case "call":
      return void emitCall(f, expr);
    case "builtin":
      return void emitBuiltin(f, expr);
    case "convert":
      return emitEffects(f, expr.operand);
    case "conditional":
      return emitChoiceEffects(f, expr, (arm) => emitEffects(f, arm));
    case "initialize":
      return initialize(
        f,
        emitPlace(f, expr.target),
        expr.value,
        expr.target.kind === "member" && (expr.target.field.base || expr.target.field.overlaps),
      );
    case "guarded":
      return withGuards(f, (guard) => {
        guard(() => emitEffects(f, expr.cleanup));
        emitEffects(f, expr.body);
      });
    case "comma":
    case "let":
    case "statements":
    case "full-expression":
      return emitThrough(f, expr, (inner) => emitEffects(f, inner));
    case "integer":
    case "variable":
    case "function":
    case "held":
      return;
    case "section":
    case "unknown":
      return unsupported(expr, "this expression");
    case "dereference":
      return emitEffects(f, expr.operand);
    default:
      if (expr.category === "prvalue") emitValue(f, expr);
      else emitPlace(f, expr);
  }
}

function withoutRoundTrip(truth: Value): Value {
  const outer = truth.definingOp;
  const inner = outer?.is(cir.CastOp) && !truth.firstUse ? outer.fields.src.definingOp : undefined;
  if (!outer || !inner?.is(cir.CastOp) || inner.fields.kind !== "bool_to_int") return truth;
  const { src } = inner.fields;
  outer.erase();
  if (!inner.result.firstUse) inner.erase();
  return src;
}

/**
 * Emits a loop's condition as Clang does: a comparison does not go through `int`, and a constant is an `int` that is
 * converted.
 */
export function emitTest(f: FunctionEmitter, test: Expr): Value {
  if (test.kind !== "integer") return withoutRoundTrip(f.fit(emitValue(f, test), cir.bool));
  const builder = f.at(test);
  const src = cir.number(builder, Number(test.value !== 0n), cir.s32i);
  return builder.value(cir.CastOp, { kind: "int_to_bool", src }, cir.bool);
}
