/** The expressions that C++ adds, and those in which it may overload or resolve a name differently from C. */
import { addressOf, boolExpr, convert, integerExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import { boolType } from "../../../model/types.ts";
import { numberLiteral } from "../../../syntax/literals.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { withExtents } from "../../declarations/declarators.ts";
import { discarded } from "../../expressions/conversions.ts";
import { expression, literal, operand, stringExpr } from "../../expressions/expressions.ts";
import type { Operand } from "../../expressions/operands.ts";
import { lookUp } from "../../scope.ts";
import { section } from "../../acc/sections.ts";
import type { Sema } from "../../sema.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import { typeidOperator } from "../classes/type-info.ts";
import { isName } from "../scopes.ts";
import { noexceptOperator, throwExpression } from "../statements/exceptions.ts";
import { requiresExpression } from "../templates/constraints.ts";
import { foldParts } from "../templates/syntax.ts";
import { deleteExpression, newExpression } from "./allocation.ts";
import { callExpression } from "./call-expressions.ts";
import { callSet } from "./calls.ts";
import { functionalCast, namedCast } from "./casts.ts";
import { about, type Callable, type TemplateArgument } from "../entities.ts";
import { instancesWithoutCall } from "../templates/function-templates.ts";
import { lambdaExpression } from "./lambdas.ts";
import { peekEntity, resolveName } from "../lookup.ts";
import { pointerToField, pointerToMethod } from "../classes/member-pointers.ts";
import { memberOperand } from "./members.ts";
import { nameOperand, soleFunction, thisPointer } from "./names.ts";
import { binaryOperator, unaryOperator } from "./operators.ts";
import { expand, packsIn, packSize } from "../templates/packs.ts";
import { cppTrait } from "./traits.ts";

const LITERAL_SUFFIX = /(?<=["'\da-fA-F.])(_\w*|(?<=")sv?|(?<=[\d.])(?:h|min|s|ms|us|ns|i|if|il|d|y))$/;

/**
 * Analyses a user-defined literal. It returns undefined unless the literal has a suffix for which an operator is
 * declared.
 */
function userLiteral(
  sema: Sema,
  node: Syntax.OfKind<"number_literal" | "char_literal" | "string_literal" | "concatenated_string">,
): Expr | undefined {
  const { text } = node;
  const suffix = LITERAL_SUFFIX.exec(text)?.[0];
  const name = `operator""${suffix}`;
  const entity = suffix && !/^0x[\da-f]*$/i.test(text) && lookUp(sema.scope, name);
  if (!entity || entity.kind !== "overloads") return undefined;
  const span = { source: node.source, start: node.start, end: node.end - suffix.length };
  const set = { kind: "functions", span: node, name, candidates: entity.functions } as const;
  if (node.kind === "char_literal") return callSet(sema, set, [literal(sema, node.kind, [span], span)], node);
  if (node.kind !== "number_literal") {
    const written = node.kind === "concatenated_string" ? node.children : [node];
    const pieces = written.map((piece) => (piece.end === node.end ? { ...span, start: piece.start } : piece));
    const string = literal(sema, node.kind, pieces, node);
    if (entity.functions.every(({ kind }) => kind !== "function")) {
      const templateArguments = [{ kind: "value", type: string.type, value: 0n, written: string } as const];
      return callSet(sema, { ...set, templateArguments }, [], node);
    }
    return callSet(
      sema,
      set,
      [string, integerExpr(string.type.kind === "array" ? (string.type.length ?? 1) - 1 : 0, types.sizeType, node)],
      node,
    );
  }
  const digits = text.slice(0, -suffix.length);
  const isFloating = /^0x/i.test(digits) ? /p/i.test(digits) : /[.e]/i.test(digits);
  const type = isFloating ? sema.types.longDouble : types.unsignedLongLongType;
  const taking = (test: (parameter: types.Type) => boolean): Callable[] =>
    entity.functions.filter(
      (one) => one.kind === "function" && one.type.parameters.length === 1 && test(one.type.parameters[0]),
    );
  const [cooked, raw] = [taking((parameter) => parameter === type), taking(({ kind }) => kind === "pointer")];
  if (cooked.length > 0) {
    const number = sema.recovering(() => numberLiteral(span, sema.types, sema.types.longDouble)) ?? unknownExpr(span);
    return callSet(sema, { ...set, candidates: cooked }, [convert(number, type)], node);
  }
  if (raw.length > 0)
    return callSet(sema, { ...set, candidates: raw }, [stringExpr(sema, digits, sema.types.char, span)], node);
  const templateArguments = [...digits].map((digit): TemplateArgument => ({
    kind: "value",
    type: sema.types.char,
    value: BigInt(digit.charCodeAt(0)),
  }));
  return callSet(sema, { ...set, templateArguments }, [], node);
}

function unaryExpression(sema: Sema, node: Syntax.OfKind<"unary_expression">): Operand {
  const [{ kind: operator }, argument] = node.children;
  const member = operator === "&" && argument.kind === "qualified_name" ? peekEntity(sema, argument) : undefined;
  if (member?.kind === "field" && resolveName(sema, argument)) return pointerToField(sema, member, node);
  if (member?.kind === "field") return unknownExpr(node);
  const given = operand(sema, argument);
  if (given.kind === "functions" && operator === "&") {
    const [only, other] = instancesWithoutCall(sema, given);
    if (!only || other || (given.candidates.length > 1 && !given.templateArguments)) return given;
    return member && about(only).role !== "function"
      ? pointerToMethod(sema, only, node)
      : addressOf(soleFunction(sema, given), node);
  }
  if (given.kind === "functions") return unaryOperator(sema, operator, soleFunction(sema, given), node);
  return "type" in given
    ? unaryOperator(sema, operator, given, node)
    : sema.mistyped(node, `'${operator}' cannot be applied to this`);
}

/** Analyses an expression by C++'s rules. It returns undefined for one that is analysed as in C. */
export function cppOperand(sema: Sema, node: Syntax.Node): Operand | undefined {
  if (isName(node)) return nameOperand(sema, node);
  switch (node.kind) {
    case "number_literal":
    case "char_literal":
    case "string_literal":
    case "concatenated_string":
      return userLiteral(sema, node);
    case "parenthesized_expression": {
      const fold = node.text.includes("...") ? foldParts(node.first) : undefined;
      return fold && foldExpression(sema, node, fold.operator, fold.operands);
    }
    case "subscript_expression": {
      const [first, second] = node.children;
      const base = expression(sema, first);
      return base.kind === "section"
        ? section(sema, base, expression(sema, second), "one", node)
        : binaryOperator(sema, "[]", base, operand(sema, second), node);
    }
    case "call_expression":
      return callExpression(sema, node);
    case "field_expression":
      return memberOperand(sema, node);
    case "unary_expression":
      return unaryExpression(sema, node);

    case "this":
      return {
        ...(thisPointer(sema, node) ?? sema.mistyped(node, "'this' may be used only in a member function")),
        span: node,
      };
    case "keyword_literal": {
      const { text } = node;
      if (text === "true" || text === "false") return boolExpr(text === "true", node);
      return convert(integerExpr(0, types.longType, node), text === "nullptr" ? types.nullptrType : types.longType);
    }
    case "construct_expression":
      return functionalCast(sema, readSpecifiers(sema, [node.first]).type, node.field("arguments"), node);
    case "named_cast":
      return withExtents(sema, () => namedCast(sema, node));
    case "lambda_expression":
      return lambdaExpression(sema, node);
    case "new_expression":
      return newExpression(sema, node);
    case "delete_expression":
      return deleteExpression(sema, node);
    case "throw_expression":
      return throwExpression(sema, node);
    case "pack_size":
      return packSize(sema, node);
    case "keyword_operation":
      return (node.text.startsWith("typeid") ? typeidOperator : noexceptOperator)(sema, node);
    case "requires_expression":
      return requiresExpression(sema, node);
    case "trait_expression":
      return cppTrait(sema, node);
    case "ellipsis":
    case "pack_expansion":
    case "default":
    case "delete":
      sema.error("syntax", node, `unexpected '${node.kind === "pack_expansion" ? "..." : node.text}'`);
      return unknownExpr(node);
    default:
      return undefined;
  }
}

export function foldExpression(
  sema: Sema,
  node: Syntax.Node,
  operator: string,
  operands: readonly Syntax.Node[],
): Expr {
  const rightward = operands[0].kind !== "ellipsis" && packsIn(sema, operands[0]).size > 0;
  const [pattern, , start] = rightward ? operands : operands.toReversed();
  const seed = start && !rightward ? [expression(sema, start)] : [];
  const { results, dependent } = expand(sema, pattern, () => expression(sema, pattern));
  if (dependent) return unknownExpr(node);
  const all = [...seed, ...results, ...(start && rightward ? [expression(sema, start)] : [])];
  if (all.length > 0) {
    return rightward
      ? all.reduceRight((right, left) => binaryOperator(sema, operator, left, right, node))
      : all.reduce((left, right) => binaryOperator(sema, operator, left, right, node));
  }
  const truth = integerExpr(Number(operator === "&&"), boolType, node);
  if (operator === "&&" || operator === "||") return truth;
  return operator === ","
    ? discarded(truth)
    : sema.mistyped(node, `a fold over '${operator}' of an empty pack has no value`);
}
