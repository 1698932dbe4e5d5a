/** Analyses `_Generic` and the builtins that take a type as an operand. */
import type { Span } from "../../../source/text.ts";
import { addressOf, convert, dereference, integerExpr, load, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { compatible } from "../declarations/compatibility.ts";
import { zeroOf } from "../declarations/initializers.ts";
import { involvesUnknown, quoted, type Sema } from "../sema.ts";
import { callLibrary } from "./calls.ts";
import { materialize } from "./conversions.ts";
import { expression, rvalue } from "./expressions.ts";
import { holding, sequence } from "./operators.ts";
import { convertedVector } from "./vectors.ts";

/** Whether a type's layout is known. Reports one that is incomplete. */
export function hasLayout(sema: Sema, type: Type, span: Span): boolean {
  const [element, complete] = [types.innermostElement(type), types.isComplete(type)];
  if (element.kind === "unknown" || (element.kind === "record" && element.record.partlyUnknown)) return false;
  if (complete) return !(type.kind === "array" && involvesUnknown(type));
  if (!sema.incomplete) sema.error("type", span, `${quoted(type)} is incomplete, so it has no size`);
  return false;
}

export function genericSelection(sema: Sema, node: Syntax.GenericExpression): Expr {
  const [control, ...associations] = node.children;
  const { type } = sema.withoutEvaluating(() => rvalue(sema, control));
  if (type.kind === "unknown") return unknownExpr(node);
  const matches = (association: Syntax.GenericAssociation): boolean => {
    const named = association.field("type");
    return named !== undefined && compatible(sema.recursion.typeName(sema, named), type);
  };
  const chosen = associations.find(matches) ?? associations.find((association) => !association.field("type"));
  return chosen
    ? expression(sema, chosen.field("value"))
    : sema.mistyped(control, `'_Generic' has no case for ${quoted(type)}`);
}

/** Analyses a builtin that takes a type among its operands. */
export function typedBuiltin(sema: Sema, node: Syntax.TraitExpression): Expr {
  const [{ text: name }, ...operands] = node.children;
  const [first, second] = operands.map((operand) => sema.recursion.typeOrExpression(sema, operand));
  if (name === "__builtin_convertvector" && operands.length === 2 && "category" in first && !("category" in second))
    return convertedVector(sema, first, second, node);
  if (operands.length === 2 && !("category" in first)) {
    if (name === "__builtin_bit_cast" && "category" in second) return bitCast(sema, first, second, node);
    if (name === "__builtin_types_compatible_p" && !("category" in second))
      return integerExpr(Number(compatible(first.unqualified, second.unqualified)), types.intType, node);
  }
  return sema.mistyped(node, `${quoted(name)} cannot take these operands`);
}

/** Reinterprets the bytes of a value as another type of the same size. */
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
