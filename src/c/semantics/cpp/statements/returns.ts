/** Analyses `return`: the deduction of a result's type, implicit moves, and the elision of copies. */
import type { Span } from "../../../../source/text.ts";
import { unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { DeclarationStmt, Stmt } from "../../../model/statements.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { withoutParentheses } from "../../../syntax/declarators.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { resultType } from "../../declarations/declarators.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { discarded } from "../../expressions/conversions.ts";
import { fullOperand } from "../../expressions/expressions.ts";
import { fully } from "../../expressions/objects.ts";
import { asExpression, knownParts, type Operand } from "../../expressions/operands.ts";
import { quoted, Sema, type Body } from "../../sema.ts";
import { deducedType } from "../declarations/initializers.ts";
import { typeOfSignature } from "../declarations/signatures.ts";
import { bindingTypes } from "../declarations/specifiers.ts";
import { about } from "../entities.ts";
import { convertOperand, implicitConversion } from "../overloading/conversions.ts";

/** Gives a function whose result is `auto` the type of what it returns, or checks that the two agree. */
export function deduceResult(
  sema: Sema,
  { symbol, declaredResult }: Body,
  given: Operand | undefined,
  span: Span,
  written?: Syntax.Node,
): void {
  const nothing = !given || ("type" in given && given.type.kind === "void");
  const result =
    nothing || !declaredResult
      ? types.voidType
      : resultType(sema, deducedType(sema, declaredResult, { style: "equals", operands: [given] }, span, written));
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

/** Converts a returned value to the result's type. A local object is moved if it can be (C++17 15.8.3). */
function returned(sema: Sema, given: Operand, result: types.Type, variable: Variable | undefined): Expr {
  const isMovedReference =
    sema.isCpp20 &&
    variable?.type.kind === "pointer" &&
    variable.type.form === "rvalue-reference" &&
    !bindingTypes.has(variable);
  const local =
    variable !== undefined &&
    (isMovedReference ? types.referent(variable.type) : variable.type).kind === "record" &&
    (variable.storage === "automatic" || variable.storage === "parameter") &&
    !types.isReference(result);
  const moved = local && "type" in given && implicitConversion(sema, { ...given, category: "xvalue" }, result);
  return moved ? moved.apply() : convertOperand(sema, given, result);
}

export function cppReturn(sema: Sema, body: Body, node: Syntax.ReturnStatement): Stmt {
  const { symbol, declaredResult } = body;
  const written = node.first;
  let variable: Variable | undefined;
  const value = fully(sema, () => {
    const given = written && fullOperand(sema, written);
    const isPlainName = written && withoutParentheses(written).kind === "identifier";
    variable = isPlainName && given?.kind === "variable" ? given.symbol : undefined;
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
  body.returns ??= [];
  body.returns.push({ statement, variable });
  return statement;
}

/** Builds a local object in its function's result, if every `return` in its scope returns it (C++17 15.8.3). */
export function elideResultCopy({ symbol, returns = [], labels }: Body, statements: Stmt[]): void {
  const { result } = symbol.type;
  const variable = returns.at(-1)?.variable;
  if (
    result.kind !== "record" ||
    !result.record.indirect ||
    variable?.type.unqualified !== result.unqualified ||
    variable.storage !== "automatic" ||
    variable.alignment ||
    labels.length > 0
  )
    return;
  const declaration = statements.find(
    (statement): statement is DeclarationStmt => statement.kind === "declaration" && statement.variable === variable,
  );
  const inScope = returns.filter(({ statement }) => statement.span.start > variable.span.start);
  if (!declaration || inScope.some((one) => one.variable !== variable)) return;
  variable.isResult = true;
  const { cleanup, span } = declaration;
  // The caller destroys the result, so the variable's own cleanup runs only if the function throws.
  const guard: Stmt[] = cleanup ? [{ kind: "guard", span, cleanup }] : [];
  statements.splice(statements.indexOf(declaration), 1, { ...declaration, cleanup: undefined }, ...guard);
  for (const { statement } of inScope) Object.assign(statement, { value: undefined });
}
