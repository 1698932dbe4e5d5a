/** The expressions that ask about types: `sizeof`, `_Alignof`, `offsetof`, `_Generic` and the traits. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { addressOf, convert, dereference, integerExpr, load, sizeExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { alignOf, sizeOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { withoutParentheses } from "../../syntax/declarators.ts";
import { zeroOf } from "../declarations/initializers.ts";
import { bitFieldWidth } from "./arithmetic.ts";
import { compatible } from "../declarations/compatibility.ts";
import { typeName, typeOrExpression, typeSpelledBy } from "../declarations/declarators.ts";
import { callLibrary } from "./builtins.ts";
import { materialize } from "./conversions.ts";
import { expression, rvalue } from "./expressions.ts";
import { findMember } from "./members.ts";
import { arithmetic, holding, sequence } from "./operators.ts";
import { involvesUnknown, quoted, type Sema } from "../sema.ts";
import { convertedVector } from "./vectors.ts";

/** Whether a type's layout is known. Reports one that is incomplete. */
export function hasLayout(sema: Sema, type: Type, span: Span): boolean {
  const [element, complete] = [types.innermostElement(type), types.isComplete(type)];
  if (element.kind === "unknown" || (element.kind === "record" && element.record.partlyUnknown)) return false;
  if (complete) return !(type.kind === "array" && involvesUnknown(type));
  if (!sema.incomplete) sema.error("type", span, `${quoted(type)} is incomplete, so it has no size`);
  return false;
}

function declaredAlignment(expr: Expr): number | undefined {
  if (expr.kind === "variable") return expr.symbol.alignment;
  return expr.kind === "member" ? expr.field.alignment : undefined;
}

export function sizeOrAlignment(sema: Sema, node: SyntaxNode): Expr {
  const [operator, subject] = node.children;
  const named =
    subject.kind === "type_descriptor" ? typeName(sema, subject) : typeSpelledBy(sema, withoutParentheses(subject));
  const expr = named ? undefined : sema.withoutEvaluating(() => expression(sema, subject));
  const type = types.referent(named ?? expr!.type);
  if (expr && bitFieldWidth(expr) !== undefined && expr.category !== "prvalue")
    return sema.mistyped(node, "a bit-field has no size in bytes");
  if (type.kind !== "void" && !hasLayout(sema, type, node)) return unknownExpr(node);
  if (operator.kind !== "sizeof")
    return integerExpr((expr && declaredAlignment(expr)) ?? alignOf(type), types.sizeType, node);
  const evaluated = expr && expr.kind !== "variable" && types.isVariablySized(type);
  return evaluated ? sequence(expression(sema, subject), sizeExpr(type, node)) : sizeExpr(type, node);
}

export function offsetOf(sema: Sema, node: SyntaxNode): Expr {
  const [record, ...steps] = node.children;
  const size = (value: number): Expr => integerExpr(value, types.sizeType, node);
  let type = typeName(sema, record);
  let total = size(0);
  for (const step of steps) {
    let added: Expr;
    if (step.kind === "subscript_designator") {
      const index = rvalue(sema, step.first!);
      if (type.kind !== "array" || index.type.kind !== "integer")
        return sema.mistyped(step, `${quoted(type)} has no such element`, index);
      type = type.element;
      added = arithmetic(sema, "*", convert(index, types.sizeType), size(sizeOf(type)), node);
    } else {
      const path = hasLayout(sema, type, record) && findMember(sema, type, (step.first ?? step).text, step);
      if (!path) return unknownExpr(node);
      if (path.at(-1)!.bits) return sema.mistyped(step, "a bit-field has no offset in bytes");
      type = path.at(-1)!.type;
      added = size(path.reduce((sum, field) => sum + field.offset, 0));
    }
    total = arithmetic(sema, "+", total, added, node);
  }
  return total;
}

export function genericSelection(sema: Sema, node: SyntaxNode): Expr {
  const [control, ...associations] = node.children;
  const { type } = sema.withoutEvaluating(() => rvalue(sema, control));
  if (type.kind === "unknown") return unknownExpr(node);
  const matches = (association: SyntaxNode): boolean => {
    const named = association.field("type");
    return named !== undefined && compatible(typeName(sema, named), type);
  };
  const chosen = associations.find(matches) ?? associations.find((association) => !association.field("type"));
  return chosen
    ? expression(sema, chosen.field("value")!)
    : sema.mistyped(control, `'_Generic' has no case for ${quoted(type)}`);
}

/** The builtins that take a type among their operands. */
export function typedBuiltin(sema: Sema, node: SyntaxNode): Expr {
  const [{ text: name }, ...operands] = node.children;
  const [first, second] = operands.map((operand) => typeOrExpression(sema, operand));
  if (name === "__builtin_convertvector" && operands.length === 2 && "category" in first && !("category" in second))
    return convertedVector(sema, first, second, node);
  if (operands.length === 2 && !("category" in first)) {
    if (name === "__builtin_bit_cast" && "category" in second) return bitCast(sema, first, second, node);
    if (name === "__builtin_types_compatible_p" && !("category" in second))
      return integerExpr(Number(compatible(first.unqualified, second.unqualified)), types.intType, node);
  }
  return sema.mistyped(node, `${quoted(name)} cannot take these operands`);
}

/** The value of one type that has the bytes of another's. */
export function bitCast(sema: Sema, type: Type, from: Expr, span: Span): Expr {
  if (!hasLayout(sema, type, span) || !hasLayout(sema, from.type, span)) return unknownExpr(span, [from]);
  if (sizeOf(type) !== sizeOf(from.type))
    return sema.mistyped(span, `${quoted(from.type)} and ${quoted(type)} differ in size`, from);
  const copy: Expr = { kind: "temporary", type: type.unqualified, category: "lvalue", span, value: zeroOf(type, span) };
  const size = integerExpr(sizeOf(type), types.sizeType, span);
  const copyInto = (target: Expr): Expr => {
    const pointers = [target, addressOf(materialize(from))].map((pointer) => convert(pointer, types.voidPointerType));
    return sequence(callLibrary(sema, "memcpy", [...pointers, size], span), load(dereference(target)), span);
  };
  return holding(addressOf(copy), copyInto);
}
