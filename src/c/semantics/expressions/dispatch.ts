/** Analyses one expression node according to its kind. Subexpressions go back through the entry points of expressions.ts. */
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/expressions.ts";
import { isScalar, qualify, voidPointerType, voidType } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { section } from "../acc/sections.ts";
import { typeName, withExtents } from "../declarations/declarators.ts";
import { initialize, readBraces } from "../declarations/initializers.ts";
import { anonymousStatic } from "../declarations/variables.ts";
import { once } from "../readings.ts";
import type { Sema } from "../sema.ts";
import { labelNamed } from "../statements/jumps.ts";
import { blockItems } from "../statements/statements.ts";
import { callExpression, vaArg } from "./call-expressions.ts";
import { truthOf, valueOf } from "./conversions.ts";
import { cast, expression, literal, operand, piecesOf } from "./expressions.ts";
import { memberBase, selectMember } from "./members.ts";
import { nameExpression } from "./names.ts";
import { isVector, type Operand } from "./operands.ts";
import {
  assignment,
  binaryOperation,
  conditional,
  holding,
  increment,
  subscript,
  unaryOperation,
} from "./operators.ts";
import { genericSelection, typedBuiltin } from "./queries.ts";
import { offsetOf, sizeOrAlignment } from "./sizeof.ts";
import { vectorChoice } from "./vectors.ts";

function combine(sema: Sema, operator: string, left: Expr, right: Syntax.Node, span: Span): Expr {
  if (sema.cpp) return sema.cpp.binaryOperator(sema, operator, left, operand(sema, right), span);
  return binaryOperation(sema, operator, left, expression(sema, right), span);
}

/** Analyses a binary expression with a loop, since a long sum is deeply nested on its left. */
function binaryChain(sema: Sema, last: Syntax.BinaryExpression): Expr {
  const links: [whole: Span, operator: string, right: Syntax.Node][] = [];
  let first: Syntax.Node = last;
  while (first.kind === "binary_expression") {
    const [left, operator, right]: Syntax.Node[] = first.children;
    links.push([first, operator.kind, right]);
    first = left;
  }
  let result = expression(sema, first);
  for (let at = links.length - 1; at >= 0; at--) {
    const [whole, operator, right] = links[at];
    result = combine(sema, operator, result, right, whole);
  }
  return result;
}

function conditionalExpression(sema: Sema, node: Syntax.ConditionalExpression): Expr {
  const [test, first, second] = node.children.map((child) => expression(sema, child));
  if (second && sema.cpp && isVector(test)) return vectorChoice(sema, test, first, second, node);
  if (second)
    return (sema.cpp ? sema.cpp.conditionalOperator : conditional)(sema, truthOf(sema, test), first, second, node);
  const value = valueOf(sema, test);
  const choose = (held: Expr): Expr => conditional(sema, truthOf(sema, held), held, first, node);
  return isScalar(value.type) ? holding(value, choose) : choose(value);
}

function compoundLiteral(sema: Sema, node: Syntax.CompoundLiteralExpression): Expr {
  const declared = typeName(sema, node.field("type"));
  const value = initialize(sema, declared, operand(sema, node.field("value")));
  if (value.kind === "unknown") return value;
  if (sema.cpp && value.type.kind === "record") return value;
  const type = qualify(value.type, declared.qualifiers);
  if (!sema.body && !sema.frame.unevaluated) return anonymousStatic(sema, type, value, node);
  return { kind: "temporary", type, category: "lvalue", span: node, value };
}

function statementExpression(sema: Sema, node: Syntax.StatementExpression): Expr {
  if (!sema.body) return sema.mistyped(node, "a statement expression must be inside a function");
  const statements = once(sema, () => sema.within("block", () => blockItems(sema, node.first.children)));
  const last = statements.at(-1);
  const read = sema.cpp && last?.kind === "expression" && last.expr.type.kind === "record" ? sema.cpp.copyOf : valueOf;
  const result = last?.kind === "expression" ? read(sema, last.expr) : undefined;
  if (result) statements.pop();
  return { kind: "statements", type: result?.type ?? voidType, category: "prvalue", span: node, statements, result };
}

export function analyseExpression(sema: Sema, node: Syntax.Node): Operand {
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
      return operand(sema, node.first);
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
      return withExtents(sema, () => cast(sema, typeName(sema, node.field("type")), node.field("value"), node));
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
      const base = expression(sema, node.first);
      const [lower, length] = [node.field("lower"), node.field("length")].map((part) => part && expression(sema, part));
      return section(sema, base, lower, length, node);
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
      const label = labelNamed(sema.body, node.first);
      label.addressTaken = true;
      return { kind: "label-address", type: voidPointerType, category: "prvalue", span: node, label };
    }
    default:
      return sema.unsupported(node, "this kind of expression");
  }
}
