/** The entry points for analysing an expression, and the literals. dispatch.ts handles each kind of expression. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { convert, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import {
  arrayOf,
  char8Type,
  CONST,
  doubleType,
  floatType,
  qualify,
  type FloatType,
  type IntegerType,
  type Type,
} from "../../model/types.ts";
import { hasKind, typed } from "../../syntax/kinds.ts";
import { characterLiteral, numberLiteral, stringContents } from "../../syntax/literals.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { settle } from "../readings.ts";
import { lookUp } from "../scope.ts";
import type { Sema } from "../sema.ts";
import { convertExplicitly, valueOf } from "./conversions.ts";
import { asExpression, type Operand } from "./operands.ts";

export function stringExpr(sema: Sema, bytes: string, element: IntegerType, span: Span): Expr {
  const type = arrayOf(qualify(element, sema.cpp ? CONST : 0), bytes.length / element.size + 1);
  return { kind: "string", type, category: "lvalue", span, bytes: bytes + "\0".repeat(element.size) };
}

export function piecesOf(node: SyntaxNode): SyntaxNode[] {
  return hasKind(node, "concatenated_string") ? node.children : [node];
}

/** Returns the bytes of a string that is not an expression, such as the message of a static assertion. */
export function stringBytes(sema: Sema, node: SyntaxNode): string {
  return sema.recovering(() => stringContents(piecesOf(node), sema.types, sema.cpp !== undefined).bytes) ?? "";
}

/** `-fsingle-precision-constant` does not apply to our own headers, which are written for the usual rule. */
function plainFloatType(sema: Sema, literal: Span): FloatType {
  const isSingle = sema.context.options.singleConstants && !(sema.cpp && sema.inLibrary(literal));
  return isSingle ? floatType : doubleType;
}

export function literal(sema: Sema, kind: string, pieces: readonly Span[], node: Span): Expr {
  const value = sema.recovering(() => {
    if (kind === "number_literal") return numberLiteral(node, sema.types, plainFloatType(sema, node));
    const isUtf8 = sema.isCpp20 && pieces.some(({ source, start }) => source.text.startsWith("u8", start));
    if (kind === "char_literal")
      return isUtf8
        ? convert(characterLiteral(node, sema.types, true), char8Type)
        : characterLiteral(node, sema.types, sema.cpp !== undefined);
    const { bytes, element } = stringContents(pieces, sema.types, sema.cpp !== undefined);
    return stringExpr(sema, bytes, isUtf8 ? char8Type : element, node);
  });
  return value ?? unknownExpr(node);
}

export function cast(sema: Sema, type: Type, value: SyntaxNode, span: Span): Expr {
  return sema.cpp
    ? sema.cpp.cStyleCast(sema, operand(sema, value), type, span)
    : convertExplicitly(sema, expression(sema, value), type, span);
}

const POSTFIX_OPERATOR = /\s*(?:[[(.]|->|\+\+|--)/y;

/**
 * Recognises the cast `(T)(x)`, which the parser reads as a call and which macros often write. This avoids parsing
 * it again, unless a postfix operator after it binds to `(x)`.
 */
function castReadAsCall(sema: Sema, node: Syntax.CallExpression): Expr | undefined {
  if (node.source.text[node.start] !== "(") return undefined;
  const [callee, list] = node.children;
  const [only, other] = list.children;
  const entity =
    callee.first?.kind === "identifier" && callee.kind === "parenthesized_expression"
      ? lookUp(sema.scope, callee.first.text)
      : undefined;
  POSTFIX_OPERATOR.lastIndex = node.end;
  if (entity?.kind !== "type" || !only || other || POSTFIX_OPERATOR.test(node.source.text)) return undefined;
  return cast(sema, entity.type, only, node);
}

/** Analyses a subexpression, which may also be a list in braces or a set of overloaded functions. */
export function operand(sema: Sema, node: SyntaxNode): Operand {
  sema.enter(node);
  const result =
    (hasKind(node, "call_expression") && castReadAsCall(sema, node)) ||
    (sema.cpp && sema.cpp.cppOperand(sema, node)) ||
    sema.recursion.expression(sema, typed(node));
  sema.leave();
  return result;
}

export function expression(sema: Sema, node: SyntaxNode): Expr {
  return asExpression(sema, operand(sema, node));
}

export function rvalue(sema: Sema, node: SyntaxNode): Expr {
  return valueOf(sema, expression(sema, node));
}

/**
 * Analyses an expression that is not part of another. If scope shows that the parser misread it, it is parsed
 * again.
 */
export function fullExpression(sema: Sema, node: SyntaxNode): Expr {
  return settle(sema, node, "expression", expression);
}

export function fullValue(sema: Sema, node: SyntaxNode): Expr {
  return settle(sema, node, "expression", rvalue);
}

export function fullOperand(sema: Sema, node: SyntaxNode): Operand {
  return settle(sema, node, "expression", operand);
}
