/** The statements that C++ adds or changes. */
import { known } from "../../../../source/invariant.ts";
import { boolExpr, integerExpr, lengthExpr, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import * as types from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { truthOf, valueOf } from "../../expressions/conversions.ts";
import { requireInteger } from "../../constants/evaluate.ts";
import { fullExpression, fullOperand } from "../../expressions/expressions.ts";
import { fully } from "../../expressions/objects.ts";
import type { Operand } from "../../expressions/operands.ts";
import { assignment, offsetPointer, unaryOperation } from "../../expressions/operators.ts";
import type { Sema } from "../../sema.ts";
import { autoType, readSpecifiers } from "../../declarations/specifiers.ts";
import { block, expressionStatement, loopBody, substatement, switchOn } from "../../statements/statements.ts";
import { methodsOf } from "../classes/members.ts";
import { readQualifiedDeclared } from "../declarations/declarators.ts";
import { defineAutomatic } from "../declarations/initializers.ts";
import { callSet } from "../expressions/calls.ts";
import { cppItem } from "../declarations/declarations.ts";
import { natureOf } from "../lookup.ts";
import { binaryOperator, incrementOperator, unaryOperator } from "../expressions/operators.ts";
import { dropped } from "../expressions/temporaries.ts";
import { declareCppVariable } from "../declarations/variables.ts";
import { isName } from "../scopes.ts";
import { tryStatement } from "./exceptions.ts";
import { countedLoop } from "./iterator-loops.ts";

const TYPE_KEYWORDS = new Set(["primitive_type", "decltype", "typename_specifier", "type_trait"]);

/**
 * Decides by name lookup whether a statement is a declaration or an expression, and parses it again if the parser chose
 * wrongly.
 */
function reread(sema: Sema, node: Syntax.SimpleStatement): Syntax.Node | undefined {
  if (node.kind === "declaration") {
    const type = node.field("type");
    const misread = type?.start === node.start && natureOf(sema, type) === "value";
    const expr =
      misread && sema.reader.piece({ source: node.source, start: node.start, end: node.end - 1 }, "expression");
    return expr || node;
  }
  let leftmost: Syntax.Node | undefined = node.first;
  while (leftmost?.first?.start === node.start && !isName(leftmost)) leftmost = leftmost.first;
  const declares =
    leftmost?.start === node.start &&
    (isName(leftmost) ? natureOf(sema, leftmost) === "type" : TYPE_KEYWORDS.has(leftmost.kind));
  const declaration = declares ? sema.reader.piece(node, "declaration") : undefined;
  return declaration ?? node.first;
}

export function cppSimpleStatement(sema: Sema, written: Syntax.SimpleStatement, out: Stmt[]): void {
  const node = written.first && reread(sema, written);
  if (node?.kind === "declaration") cppItem(sema, node, out);
  else if (node)
    out.push(
      expressionStatement(
        fully(sema, () => dropped(sema, fullExpression(sema, node))),
        written,
      ),
    );
}

type Loop = Syntax.OfKind<"for_statement" | "while_statement">;
type Conditional = Loop | Syntax.IfStatement | Syntax.SwitchStatement;

/** Analyses the condition of a statement. If the condition declares a variable, the declaration goes to `out`. */
function testOf(sema: Sema, node: Conditional, out: Stmt[], finish: (expr: Expr) => Expr): Expr {
  const test = known(node.field("condition"), "the condition of a statement");
  if (test.kind !== "declaration") return fully(sema, () => finish(fullExpression(sema, test)));
  cppItem(sema, test, out);
  const last = out.at(-1);
  return fully(sema, () =>
    finish(last?.kind === "declaration" ? variableExpr(last.variable, test) : unknownExpr(test)),
  );
}

/** Tests whether a statement is `if constexpr`, or its parentheses hold more than C allows. */
export function hasCppCondition(node: Syntax.Node): boolean {
  if (node.field("condition")?.kind === "declaration") return true;
  return node.kind !== "for_statement" && (node.field("initializer") ?? node.field("constexpr")) !== undefined;
}

/**
 * Analyses a loop whose condition declares a variable. The variable lives until the end of each iteration, the step
 * included.
 */
function declaringLoop(sema: Sema, node: Loop): Stmt {
  const [init, round]: Stmt[][] = [[], []];
  const [initializer, update] = [node.field("initializer"), node.field("update")];
  if (initializer) cppSimpleStatement(sema, initializer, init);
  const condition = unaryOperation(
    sema,
    "!",
    testOf(sema, node, round, (expr) => truthOf(sema, expr)),
    node,
  );
  round.push({ kind: "if", span: node, condition, then: { kind: "break", span: node }, otherwise: undefined });
  const step = update && fully(sema, () => dropped(sema, fullExpression(sema, update)));
  const body = loopBody(sema, node.field("body"));
  if (!step) round.push(body);
  else {
    // The body is a loop of one round, so that 'continue' reaches the step; only 'break' leaves the flag set.
    const variable = sema.newVariable("", types.boolType, node, "automatic");
    const flag = variableExpr(variable, node);
    const cleared = assignment(sema, "=", flag, boolExpr(false, node), node);
    round.push(
      { kind: "declaration", span: node, variable, initializer: boolExpr(true, node) },
      { kind: "for", span: node, init: [], condition: valueOf(sema, flag), step: cleared, body },
      {
        kind: "if",
        span: node,
        condition: valueOf(sema, flag),
        then: { kind: "break", span: node },
        otherwise: undefined,
      },
      expressionStatement(step),
    );
  }
  return { kind: "for", span: node, init, condition: undefined, step: undefined, body: block(round, node) };
}

function conditionalStatement(sema: Sema, node: Conditional): Stmt {
  if (node.kind === "for_statement" || node.kind === "while_statement") return declaringLoop(sema, node);
  const out: Stmt[] = [];
  const initializer = node.field("initializer");
  if (initializer) cppSimpleStatement(sema, initializer, out);
  if (node.kind === "switch_statement") {
    const value = testOf(sema, node, out, (expr) => valueOf(sema, expr));
    return block([...out, switchOn(sema, node, value)], node);
  }
  const condition = testOf(sema, node, out, (expr) => truthOf(sema, expr));
  const arms = [node.field("consequence"), node.field("alternative")];
  if (node.field("constexpr")) {
    const value = requireInteger(sema, condition, "the condition of 'if constexpr'");
    const chosen = value === undefined ? undefined : arms[value ? 0 : 1];
    return block(
      [
        ...out,
        ...(value === undefined ? [{ kind: "unknown", span: node } as const] : []),
        ...(chosen ? [substatement(sema, chosen)] : []),
      ],
      node,
    );
  }
  const then = substatement(sema, node.field("consequence"));
  const otherwise = arms[1] && substatement(sema, arms[1]);
  return block([...out, { kind: "if", span: node, condition, then, otherwise }], node);
}

function rangeEnd(sema: Sema, range: Expr, name: "begin" | "end"): Expr {
  const { type, span } = range;
  if (type.kind === "unknown") return range;
  if (type.kind === "array")
    return name === "begin" ? valueOf(sema, range) : offsetPointer(valueOf(sema, range), lengthExpr(type, span));
  const members = methodsOf(range, name);
  return callSet(
    sema,
    members ?? { kind: "functions", span, name, candidates: [] },
    members ? [] : [range],
    span,
    true,
  );
}

function rangeFor(sema: Sema, node: Cpp.ForRangeLoop): Stmt {
  const [element, source] = [node.field("element"), node.field("range")];
  const init: Stmt[] = [];
  const initializer = node.field("initializer");
  if (initializer) cppSimpleStatement(sema, initializer, init);
  const hidden = (type: types.Type, value: () => Operand): Expr => {
    const variable = sema.newVariable("", type, source, "automatic");
    variable.used = true;
    defineAutomatic(sema, variable, () => ({ style: "equals", operands: [value()] }), init);
    return variableExpr(variable, source);
  };
  const range = hidden(types.pointerTo(autoType, "rvalue-reference"), () => fullOperand(sema, source));
  const [position, end] = (["begin", "end"] as const).map((name) =>
    hidden(autoType, () => rangeEnd(sema, range, name)),
  );
  const round = (iterator: () => Expr): Stmt => {
    const first: Stmt[] = [];
    const owner = known(childOfKind(element, "init_declarator"), "the declarator of a range's element");
    const declared = readQualifiedDeclared(sema, element, readSpecifiers(sema, element.children), owner);
    declareCppVariable(sema, declared, owner, first, () => ({
      style: "equals",
      operands: [unaryOperator(sema, "*", iterator(), source)],
    }));
    return block([...first, loopBody(sema, node.field("body"))], node.field("body"));
  };
  if (position.type.kind === "record" && sema.cppState.associatedLoops.has(node.start)) {
    const one = integerExpr(1, types.longType, source);
    const counted = countedLoop(
      sema,
      { lower: () => position, upper: () => end, comparison: "<", operator: "+=", step: one },
      node,
      round,
    );
    if (counted) return { ...counted, init: [...init, ...counted.init] };
  }
  const condition = fully(sema, () => truthOf(sema, binaryOperator(sema, "!=", position, end, source)));
  const step = fully(sema, () => dropped(sema, incrementOperator(sema, "++", position, false, source)));
  return { kind: "for", span: node, init, condition, step, body: round(() => position) };
}

/** Analyses a statement by C++'s rules. It returns undefined for one that is analysed as in C. */
export function cppStatement(sema: Sema, node: Syntax.Node): Stmt | undefined {
  if (node.kind === "for_range_loop") return rangeFor(sema, node);
  if (node.kind === "try_statement") return tryStatement(sema, node);
  switch (node.kind) {
    case "for_statement":
    case "while_statement":
    case "if_statement":
    case "switch_statement":
      return hasCppCondition(node) ? conditionalStatement(sema, node) : undefined;
    default:
      return undefined;
  }
}
