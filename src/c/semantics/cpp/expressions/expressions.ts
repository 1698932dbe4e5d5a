/** The expressions that C++ adds, and those in which it may overload or resolve a name differently from C. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, boolExpr, convert, integerExpr, unknownExpr } from "../../../model/build.ts";
import { describeType } from "../../../model/describe.ts";
import { directCallee, type Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import { walk } from "../../../model/walk.ts";
import { numberLiteral } from "../../../syntax/literals.ts";
import { builtinExpr } from "../../expressions/builtins.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { withExtents } from "../../declarations/declarators.ts";
import { expression, literal, operand, stringExpr } from "../../expressions/expressions.ts";
import type { Operand } from "../../expressions/operands.ts";
import { sequence } from "../../expressions/operators.ts";
import { lookUp } from "../../scope.ts";
import { section } from "../../acc/sections.ts";
import type { Sema } from "../../sema.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import { deleteExpression, newExpression } from "./allocation.ts";
import { callExpression, callRuntime, callSet, methodsOf } from "./calls.ts";
import { functionalCast, namedCast } from "./casts.ts";
import { about, functions } from "../entities.ts";
import { instancesWithoutCall } from "../templates/function-templates.ts";
import { lambdaExpression } from "./lambdas.ts";
import { isName, peekEntity } from "../lookup.ts";
import { pointerToField, pointerToMethod } from "../classes/member-pointers.ts";
import { memberOperand, nameOperand, soleFunction, thisPointer } from "./names.ts";
import { binaryOperator, unaryOperator } from "./operators.ts";
import { foldExpression, foldParts, packSize } from "../templates/packs.ts";
import { dropped, temporary } from "./temporaries.ts";
import { cppTrait } from "./traits.ts";

const STANDARD_ERROR = 2;

/** Nothing can catch it, since `catch` is refused, so the program ends as it would with no handler. */
function throwExpression(sema: Sema, node: SyntaxNode): Expr {
  const text = (bytes: string): Expr => valueOf(sema, stringExpr(sema, bytes, types.charType, node));
  const thrown = node.first && expression(sema, node.first);
  const described = thrown && methodsOf(temporary(sema, thrown), "what");
  const what = described && callSet(sema, described, [], node);
  const shown =
    what?.type.kind === "pointer"
      ? [text("terminate called after throwing '%s': %s\n"), valueOf(sema, what)]
      : [text("terminate called after throwing '%s'\n")];
  const name = text(
    thrown ? describeType(thrown.type.unqualified).replace(/^(class|struct) /, "") : "an exception again",
  );
  const report = callRuntime(
    sema,
    "dprintf",
    types.intType,
    [integerExpr(STANDARD_ERROR, types.intType, node), shown[0], name, ...shown.slice(1)],
    node,
    2,
  );
  const end = sequence(
    callRuntime(sema, "abort", types.voidType, [], node),
    builtinExpr("unreachable", types.voidType, [], node),
  );
  return [...(thrown && shown.length === 1 ? [dropped(sema, thrown)] : []), report].reduceRight(
    (rest, first) => sequence(first, rest, node),
    end,
  );
}

function noexceptOperator(sema: Sema, node: SyntaxNode): Expr {
  const subject = node.field("operand")!;
  if (node.first!.kind === "typeid" || subject.kind === "type_descriptor") return sema.unsupported(node, "'typeid'");
  const expr = sema.withoutEvaluating(() => expression(sema, subject));
  let safe = true;
  walk(expr, (part) => {
    const symbol = part.kind === "call" ? directCallee(part) : undefined;
    const info = symbol && functions.get(symbol);
    if (part.kind === "call")
      safe &&= info !== undefined && (info.noexcept === true || info.defaulted === true || info.role === "destructor");
  });
  return expr.kind === "unknown" ? expr : boolExpr(safe, node);
}

const LITERAL_SUFFIX = /(?<=["\d.])(_\w*|(?<=")sv?|(?<!")(?:h|min|s|ms|us|ns|i|if|il))$/;

/** Undefined unless a literal has a suffix for which there is an operator. */
function userLiteral(sema: Sema, node: SyntaxNode): Expr | undefined {
  const suffix = LITERAL_SUFFIX.exec(node.text)?.[0];
  const name = `operator""${suffix}`;
  const entity = suffix && lookUp(sema.scope, name);
  if (!entity || entity.kind !== "overloads") return undefined;
  const span = { source: node.source, start: node.start, end: node.end - suffix.length };
  let given: Expr[];
  if (node.kind === "number_literal") {
    const number = sema.recovering(() => numberLiteral(span, types.longDoubleType)) ?? unknownExpr(span);
    given = [number.type.kind === "integer" ? convert(number, types.unsignedLongLongType) : number];
  } else {
    const string = literal(sema, node.kind, [span], node);
    given = [string, integerExpr(string.type.kind === "array" ? string.type.length! - 1 : 0, types.sizeType, node)];
  }
  return callSet(sema, { kind: "functions", span: node, name, candidates: entity.functions }, given, node);
}

function unaryExpression(sema: Sema, node: SyntaxNode): Operand {
  const [{ kind: operator }, argument] = node.children;
  const member = operator === "&" && argument.kind === "qualified_name" ? peekEntity(sema, argument) : undefined;
  if (member?.kind === "field") return pointerToField(sema, member, node);
  const given = operand(sema, argument);
  if (given.kind === "functions" && operator === "&") {
    const [only, other] = instancesWithoutCall(sema, given);
    if (!only || other || (given.candidates.length > 1 && !given.templateArguments)) return given;
    return member && about(only).role !== "function"
      ? pointerToMethod(sema, only, node)
      : addressOf(soleFunction(sema, given), node);
  }
  return "type" in given
    ? unaryOperator(sema, operator, given, node)
    : sema.mistyped(node, `'${operator}' cannot be applied to this`);
}

/** Undefined for what is as in C. */
export function cppOperand(sema: Sema, node: SyntaxNode): Operand | undefined {
  if (isName(node)) return nameOperand(sema, node);
  switch (node.kind) {
    case "number_literal":
    case "string_literal":
      return userLiteral(sema, node);
    case "parenthesized_expression": {
      const fold = node.text.includes("...") ? foldParts(node.first!) : undefined;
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
      return functionalCast(sema, readSpecifiers(sema, [node.first!]).type, node.field("arguments")!, node);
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
      return noexceptOperator(sema, node);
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
