/** From an expression's syntax to its model. */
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
  isScalar,
  qualify,
  voidPointerType,
  voidType,
  type FloatType,
  type IntegerType,
  type Type,
} from "../../model/types.ts";
import { characterLiteral, numberLiteral, stringContents } from "../../syntax/literals.ts";
import { callExpression, vaArg } from "./calls.ts";
import { convertExplicitly, truthOf, valueOf } from "./conversions.ts";
import { typeName, withExtents } from "../declarations/declarators.ts";
import { initialize, readBraces } from "../declarations/initializers.ts";
import { labelNamed } from "../statements/jumps.ts";
import { memberBase, selectMember } from "./members.ts";
import { nameExpression } from "./names.ts";
import { knownParts, type Operand } from "./operands.ts";
import {
  assignment,
  binaryOperation,
  conditional,
  holding,
  increment,
  subscript,
  unaryOperation,
} from "./operators.ts";
import { genericSelection, offsetOf, sizeOrAlignment, typedBuiltin } from "./queries.ts";
import { once, settle } from "../readings.ts";
import { lookUp } from "../scope.ts";
import { section } from "../acc/sections.ts";
import type { Sema } from "../sema.ts";
import { blockItems } from "../statements/statements.ts";
import { anonymousStatic } from "../declarations/variables.ts";
import { isVector, vectorChoice } from "./vectors.ts";

export function stringExpr(sema: Sema, bytes: string, element: IntegerType, span: Span): Expr {
  const type = arrayOf(qualify(element, sema.cpp ? CONST : 0), bytes.length / element.size + 1);
  return { kind: "string", type, category: "lvalue", span, bytes: bytes + "\0".repeat(element.size) };
}

function piecesOf(node: SyntaxNode): SyntaxNode[] {
  return node.kind === "concatenated_string" ? node.children : [node];
}

/** The bytes of a string where no expression is made of it. */
export function stringBytes(sema: Sema, node: SyntaxNode): string {
  return sema.recovering(() => stringContents(piecesOf(node), sema.types, sema.cpp !== undefined).bytes) ?? "";
}

/** `-fsingle-precision-constant` spares our own headers, which are written for the usual rule. */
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

function combine(sema: Sema, operator: string, left: Expr, right: SyntaxNode, span: Span): Expr {
  if (sema.cpp) return sema.cpp.binaryOperator(sema, operator, left, operand(sema, right), span);
  return binaryOperation(sema, operator, left, expression(sema, right), span);
}

/** A loop, since a long sum is deep on its left. */
function binaryChain(sema: Sema, last: SyntaxNode): Expr {
  const links: SyntaxNode[][] = [];
  let first = last;
  while (first.kind === "binary_expression") {
    const [left, operator, right] = first.children;
    links.push([first, operator, right]);
    first = left;
  }
  let result = expression(sema, first);
  for (let at = links.length - 1; at >= 0; at--) {
    const [whole, operator, right] = links[at];
    result = combine(sema, operator.kind, result, right, whole);
  }
  return result;
}

function conditionalExpression(sema: Sema, node: SyntaxNode): Expr {
  const [test, first, second] = node.children.map((child) => expression(sema, child));
  if (second && sema.cpp && isVector(test)) return vectorChoice(sema, test, first, second, node);
  if (second)
    return (sema.cpp ? sema.cpp.conditionalOperator : conditional)(sema, truthOf(sema, test), first, second, node);
  const value = valueOf(sema, test);
  const choose = (held: Expr): Expr => conditional(sema, truthOf(sema, held), held, first, node);
  return isScalar(value.type) ? holding(value, choose) : choose(value);
}

function compoundLiteral(sema: Sema, node: SyntaxNode): Expr {
  const declared = typeName(sema, node.field("type")!);
  const value = initialize(sema, declared, operand(sema, node.field("value")!));
  if (value.kind === "unknown") return value;
  if (sema.cpp && value.type.kind === "record") return value;
  const type = qualify(value.type, declared.qualifiers);
  if (!sema.body && !sema.frame.unevaluated) return anonymousStatic(sema, type, value, node);
  return { kind: "temporary", type, category: "lvalue", span: node, value };
}

function statementExpression(sema: Sema, node: SyntaxNode): Expr {
  if (!sema.body) return sema.mistyped(node, "a statement expression must be inside a function");
  const statements = once(sema, () => sema.within("block", () => blockItems(sema, node.first!.children)));
  const last = statements.at(-1);
  const result =
    last?.kind === "expression"
      ? (sema.cpp && last.expr.type.kind === "record" ? sema.cpp.copyOf : valueOf)(sema, last.expr)
      : undefined;
  if (result) statements.pop();
  return { kind: "statements", type: result?.type ?? voidType, category: "prvalue", span: node, statements, result };
}

function cast(sema: Sema, type: Type, value: SyntaxNode, span: Span): Expr {
  return sema.cpp
    ? sema.cpp.cStyleCast(sema, operand(sema, value), type, span)
    : convertExplicitly(sema, expression(sema, value), type, span);
}

const POSTFIX_OPERATOR = /\s*(?:[[(.]|->|\+\+|--)/y;

/** `(T)(x)`, which macros write all the time. Unless an operator after it binds to `(x)`, it need not be parsed again. */
function castReadAsCall(sema: Sema, node: SyntaxNode): Expr | undefined {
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

function analyse(sema: Sema, node: SyntaxNode): Operand {
  switch (node.kind) {
    case "identifier":
      return nameExpression(sema, node);
    case "number_literal":
    case "char_literal":
    case "string_literal":
    case "concatenated_string":
      return literal(sema, node.kind, piecesOf(node), node);
    case "binary_expression":
      return binaryChain(sema, node);
    case "parenthesized_expression":
      return operand(sema, node.first!);
    case "subscript_expression": {
      const [base, index] = node.children.map((child) => expression(sema, child));
      return base.kind === "section" ? section(sema, base, index, "one", node) : subscript(sema, base, index, node);
    }
    case "assignment_expression": {
      const [left, operator, right] = node.children;
      return (sema.cpp ? sema.cpp.binaryOperator : assignment)(
        sema,
        operator.kind,
        expression(sema, left),
        operand(sema, right),
        node,
      );
    }
    case "call_expression":
      return callExpression(sema, node);
    case "field_expression": {
      const [object, operator, name] = node.children;
      return selectMember(sema, memberBase(sema, expression(sema, object), operator.kind), name.text, name, node);
    }
    case "unary_expression": {
      const [operator, argument] = node.children;
      return unaryOperation(sema, operator.kind, expression(sema, argument), node);
    }
    case "update_expression": {
      const [first, second] = node.children;
      const postfix = second.role === "operator";
      return (sema.cpp ? sema.cpp.incrementOperator : increment)(
        sema,
        (postfix ? second : first).kind,
        expression(sema, postfix ? first : second),
        postfix,
        node,
      );
    }
    case "cast_expression":
      return withExtents(sema, () => cast(sema, typeName(sema, node.field("type")!), node.field("value")!, node));
    case "conditional_expression":
      return conditionalExpression(sema, node);
    case "comma_expression": {
      const [first, ...rest] = node.children;
      return rest.reduce((left, right) => combine(sema, ",", left, right, node), expression(sema, first));
    }
    case "initializer_list":
      return readBraces(sema, node);
    case "sizeof_expression":
      return withExtents(sema, () => sizeOrAlignment(sema, node));
    case "compound_literal_expression":
      return withExtents(sema, () => compoundLiteral(sema, node));
    case "section_expression": {
      const [base, lower, length] = [node.first, node.field("lower"), node.field("length")].map(
        (part) => part && expression(sema, part),
      );
      return section(sema, base!, lower, length, node);
    }
    case "statement_expression":
      return statementExpression(sema, node);
    case "generic_expression":
      return genericSelection(sema, node);
    case "va_arg_expression":
      return withExtents(sema, () => vaArg(sema, node));
    case "offsetof_expression":
      return offsetOf(sema, node);
    case "trait_expression":
      return typedBuiltin(sema, node);
    case "label_address": {
      if (!sema.body) return sema.mistyped(node, "a label's address can be taken only inside its function");
      const label = labelNamed(sema.body, node.first!);
      label.addressTaken = true;
      return { kind: "label-address", type: voidPointerType, category: "prvalue", span: node, label };
    }
    default:
      return sema.unsupported(node, "this kind of expression");
  }
}

/** Part of a full expression. */
export function operand(sema: Sema, node: SyntaxNode): Operand {
  sema.enter(node);
  const result =
    (node.kind === "call_expression" && castReadAsCall(sema, node)) ||
    (sema.cpp && sema.cpp.cppOperand(sema, node)) ||
    analyse(sema, node);
  sema.leave();
  return result;
}

/** An operand that has no target to give it a type. */
export function asExpression(sema: Sema, given: Operand): Expr {
  if (given.kind === "functions") return sema.cpp?.soleFunction(sema, given) ?? unknownExpr(given.span);
  return given.kind === "braces"
    ? sema.mistyped(given.span, "a list in braces cannot stand here", ...knownParts(given))
    : given;
}

export function expression(sema: Sema, node: SyntaxNode): Expr {
  return asExpression(sema, operand(sema, node));
}

export function rvalue(sema: Sema, node: SyntaxNode): Expr {
  return valueOf(sema, expression(sema, node));
}

/** An expression that is part of no other. */
export function fullExpression(sema: Sema, node: SyntaxNode): Expr {
  return settle(sema, node, "expression", expression);
}

export function fullValue(sema: Sema, node: SyntaxNode): Expr {
  return settle(sema, node, "expression", rvalue);
}

export function fullOperand(sema: Sema, node: SyntaxNode): Operand {
  return settle(sema, node, "expression", operand);
}
