/** Analyses `sizeof`, `_Alignof` and `offsetof`. */
import { convert, integerExpr, sizeExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { alignOf, sizeOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import { withoutParentheses } from "../../syntax/declarators.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { typeName, typeSpelledBy } from "../declarations/declarators.ts";
import { quoted, type Sema } from "../sema.ts";
import { bitFieldWidth } from "./arithmetic.ts";
import { expression, rvalue } from "./expressions.ts";
import { findMember } from "./members.ts";
import { arithmetic, sequence } from "./operators.ts";
import { hasLayout } from "./queries.ts";

function declaredAlignment(expr: Expr): number | undefined {
  if (expr.kind === "variable") return expr.symbol.alignment;
  return expr.kind === "member" ? expr.field.alignment : undefined;
}

export function sizeOrAlignment(sema: Sema, node: Syntax.SizeofExpression): Expr {
  const [operator, subject] = node.children;
  const named =
    subject.kind === "type_descriptor" ? typeName(sema, subject) : typeSpelledBy(sema, withoutParentheses(subject));
  const measured = named ?? sema.withoutEvaluating(() => expression(sema, subject));
  const expr = "category" in measured ? measured : undefined;
  const type = types.referent("category" in measured ? measured.type : measured);
  if (expr && bitFieldWidth(expr) !== undefined && expr.category !== "prvalue")
    return sema.mistyped(node, "a bit-field has no size in bytes");
  if (type.kind !== "void" && !hasLayout(sema, type, node)) return unknownExpr(node);
  if (operator.kind !== "sizeof")
    return integerExpr((expr && declaredAlignment(expr)) ?? alignOf(type), types.sizeType, node);
  const evaluated = expr && expr.kind !== "variable" && types.isVariablySized(type);
  return evaluated ? sequence(expression(sema, subject), sizeExpr(type, node)) : sizeExpr(type, node);
}

export function offsetOf(sema: Sema, node: Syntax.OffsetofExpression): Expr {
  const [record, ...steps] = node.children;
  const size = (value: number): Expr => integerExpr(value, types.sizeType, node);
  let type = typeName(sema, record);
  let total = size(0);
  for (const step of steps) {
    let added: Expr;
    if (step.kind === "subscript_designator") {
      const index = rvalue(sema, step.first);
      if (type.kind !== "array" || index.type.kind !== "integer")
        return sema.mistyped(step, `${quoted(type)} has no such element`, index);
      type = type.element;
      added = arithmetic(sema, "*", convert(index, types.sizeType), size(sizeOf(type)), node);
    } else {
      const path = hasLayout(sema, type, record) && findMember(sema, type, (step.first ?? step).text, step);
      if (!path) return unknownExpr(node);
      const member = path[path.length - 1];
      if (member.bits) return sema.mistyped(step, "a bit-field has no offset in bytes");
      type = member.type;
      added = size(path.reduce((sum, field) => sum + field.offset, 0));
    }
    total = arithmetic(sema, "+", total, added, node);
  }
  return total;
}
