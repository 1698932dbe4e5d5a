/** The statements that C++ adds or changes. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { boolExpr, lengthExpr, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { resultType } from "../../declarations/declarators.ts";
import { parseAs, withoutParentheses } from "../../../syntax/reader.ts";
import { discarded, truthOf, valueOf } from "../../expressions/conversions.ts";
import { readDeclarator, newParameter } from "../../declarations/declarators.ts";
import { requireInteger } from "../../constants/evaluate.ts";
import { asExpression, fullExpression, fullOperand } from "../../expressions/expressions.ts";
import { knownParts, type Operand } from "../../expressions/operands.ts";
import { assignment, offsetPointer, unaryOperation } from "../../expressions/operators.ts";
import { quoted, type Body, type Sema } from "../../sema.ts";
import { autoType, readSpecifiers } from "../../declarations/specifiers.ts";
import { block, expressionStatement, loopBody, substatement, switchOn } from "../../statements/statements.ts";
import { callSet, methodsOf } from "../expressions/calls.ts";
import { convertOperand, implicitConversion } from "../overloading/conversions.ts";
import { cppItem, readQualifiedDeclared } from "../declarations/declarations.ts";
import { about } from "../entities.ts";
import { typeOfSignature } from "../declarations/functions.ts";
import { isName, natureOf } from "../lookup.ts";
import { binaryOperator, incrementOperator, unaryOperator } from "../expressions/operators.ts";
import { hasPlaceholder } from "../declarations/specifiers.ts";
import { dropped, fully } from "../expressions/temporaries.ts";
import { declareCppVariable, deducedType, defineAutomatic } from "../declarations/variables.ts";

/** What the parser took for a declaration or an expression statement, as scope says it is: a declaration, or the expression. */
function reread(sema: Sema, node: SyntaxNode): SyntaxNode {
  const { parser } = sema.context;
  if (node.kind === "declaration") {
    const type = node.field("type");
    const misread = type?.start === node.start && natureOf(sema, type) === "value";
    const expr =
      misread && parseAs(parser, { source: node.source, start: node.start, end: node.end - 1 }, "expression");
    return expr || node;
  }
  let leftmost = node.first;
  while (leftmost?.first?.start === node.start && !isName(leftmost)) leftmost = leftmost.first;
  const declares = leftmost && isName(leftmost) && leftmost.start === node.start && natureOf(sema, leftmost) === "type";
  const declaration = declares ? parseAs(parser, node, "declaration") : undefined;
  return declaration ?? node.first!;
}

export function cppSimpleStatement(sema: Sema, written: SyntaxNode, out: Stmt[]): void {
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

/** A condition's expression. If it declares a variable, that goes to `out`. */
function testOf(sema: Sema, node: SyntaxNode, out: Stmt[], finish: (expr: Expr) => Expr): Expr {
  const test = node.field("condition")!;
  if (test.kind !== "declaration") return fully(sema, () => finish(fullExpression(sema, test)));
  cppItem(sema, test, out);
  const last = out.at(-1);
  return fully(sema, () =>
    finish(last?.kind === "declaration" ? variableExpr(last.variable, test) : unknownExpr(test)),
  );
}

/** Whether a statement's parentheses hold more than C allows, or it is `if constexpr`. */
export function hasCppCondition(node: SyntaxNode): boolean {
  if (node.field("condition")?.kind === "declaration") return true;
  return node.kind !== "for_statement" && (node.field("initializer") ?? node.field("constexpr")) !== undefined;
}

/** A loop whose condition declares a variable, which lives until the end of each round, the step included. */
function declaringLoop(sema: Sema, node: SyntaxNode): Stmt {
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
  const body = loopBody(sema, node.field("body")!);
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

export function conditionalStatement(sema: Sema, node: SyntaxNode): Stmt {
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
  const [then, otherwise] = arms.map((arm) => arm && substatement(sema, arm));
  return block([...out, { kind: "if", span: node, condition, then: then!, otherwise }], node);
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

export function rangeFor(sema: Sema, node: SyntaxNode): Stmt {
  const [element, source] = [node.field("element")!, node.field("range")!];
  const init: Stmt[] = [];
  const hidden = (type: types.Type, value: () => Operand): Expr => {
    const variable: Variable = Object.assign(sema.newVariable("", type, source, "automatic"), { used: true });
    defineAutomatic(sema, variable, () => ({ style: "equals", operands: [value()] }), init);
    return variableExpr(variable, source);
  };
  const range = hidden(types.pointerTo(autoType, "rvalue-reference"), () => fullOperand(sema, source));
  const [position, end] = (["begin", "end"] as const).map((name) =>
    hidden(autoType, () => rangeEnd(sema, range, name)),
  );
  const condition = fully(sema, () => truthOf(sema, binaryOperator(sema, "!=", position, end, source)));
  const step = fully(sema, () => dropped(sema, incrementOperator(sema, "++", position, false, source)));
  const first: Stmt[] = [];
  const owner = element.children.at(-1)!;
  const declared = readQualifiedDeclared(sema, element, readSpecifiers(sema, element.children), owner);
  declareCppVariable(sema, declared, owner, first, () => ({
    style: "equals",
    operands: [unaryOperator(sema, "*", position, source)],
  }));
  return {
    kind: "for",
    span: node,
    init,
    condition,
    step,
    body: block([...first, loopBody(sema, node.field("body")!)], node.field("body")!),
  };
}

/** The handlers are analysed for the checker's sake. */
export function tryStatement(sema: Sema, node: SyntaxNode): Stmt {
  const [body, ...handlers] = node.children;
  const analysed = handlers.map((handler) =>
    sema.within("block", () => {
      const [parameter] = handler
        .field("parameters")!
        .children.filter((child) => child.kind === "parameter_declaration");
      if (parameter)
        newParameter(
          sema,
          readDeclarator(sema, readSpecifiers(sema, parameter.children).type, parameter.field("declarator")),
          parameter,
        );
      const condition = sema.unsupported(
        { source: handler.source, start: handler.start, end: handler.start + "catch".length },
        "'catch'",
      );
      return {
        kind: "if",
        span: handler,
        condition,
        then: substatement(sema, handler.field("body")!),
        otherwise: undefined,
      } as const;
    }),
  );
  return block([substatement(sema, body), ...analysed], node);
}

/** Gives a function whose result is `auto` the type of what it returns, or checks that the two agree. */
export function deduceResult(
  sema: Sema,
  { symbol, declaredResult }: Body,
  given: Operand | undefined,
  span: Span,
  written?: SyntaxNode,
): void {
  const nothing = !given || ("type" in given && given.type.kind === "void");
  const result = nothing
    ? types.voidType
    : resultType(sema, deducedType(sema, declaredResult!, { style: "equals", operands: [given] }, span, written));
  const earlier = symbol.type.result;
  if (hasPlaceholder(earlier)) {
    const info = about(symbol);
    info.signature = { ...info.signature, result: sema.damaged.size > 0 && !given ? types.unknownType : result };
    symbol.type = typeOfSignature(info, info.signature);
  } else if (earlier !== result && earlier.kind !== "unknown" && result.kind !== "unknown") {
    sema.error(
      "type",
      span,
      `this returns ${quoted(result)}, but an earlier 'return' made the result ${quoted(earlier)}`,
    );
  }
}

/** A local object is moved out of its function if it can be (C++17 15.8.3). */
function returned(sema: Sema, given: Operand, result: types.Type, variable: Variable | undefined): Expr {
  const local =
    variable?.type.kind === "record" &&
    (variable.storage === "automatic" || variable.storage === "parameter") &&
    !types.isReference(result);
  const moved = local && implicitConversion(sema, { ...(given as Expr), category: "xvalue" }, result);
  return moved ? moved.apply() : convertOperand(sema, given, result);
}

export function cppReturn(sema: Sema, body: Body, node: SyntaxNode): Stmt {
  const { symbol, declaredResult } = body;
  const written = node.first;
  let variable: Variable | undefined;
  const value = fully(sema, () => {
    const given = written && fullOperand(sema, written);
    variable =
      given?.kind === "variable" && withoutParentheses(written!).kind === "identifier" ? given.symbol : undefined;
    if (declaredResult && hasPlaceholder(declaredResult)) deduceResult(sema, body, given, node, written);
    const { result } = symbol.type;
    if (result.kind === "unknown") return given && unknownExpr(node, knownParts(given));
    if (!given)
      return result.kind === "void" ? undefined : sema.mistyped(node, `${quoted(symbol.name)} must return a value`);
    if (result.kind !== "void") return returned(sema, given, result.unqualified, variable);
    const expr = asExpression(sema, given);
    return expr.type.kind === "void"
      ? discarded(expr)
      : sema.mistyped(expr.span, `${quoted(symbol.name)} returns 'void', and cannot return a value`, expr);
  });
  const statement = { kind: "return", span: node, value } as const;
  (body.returns ??= []).push({ statement, variable });
  return statement;
}

/** Builds a local object in its function's result, if every `return` in its scope returns it (C++17 15.8.3). */
export function elideResultCopy({ symbol, returns = [], labels }: Body, statements: readonly Stmt[]): void {
  const { result } = symbol.type;
  const variable = returns.at(-1)?.variable;
  if (
    result.kind !== "record" ||
    !result.record.indirect ||
    variable?.type.unqualified !== result.unqualified ||
    variable.alignment ||
    labels.length > 0
  )
    return;
  const declaration = statements.find(
    (statement) => statement.kind === "declaration" && statement.variable === variable,
  );
  const inScope = returns.filter(({ statement }) => statement.span.start > variable.span.start);
  if (!declaration || inScope.some((one) => one.variable !== variable)) return;
  variable.isResult = true;
  Object.assign(declaration, { cleanup: undefined });
  for (const { statement } of inScope) Object.assign(statement, { value: undefined });
}
