/** Analyses `throw`, `try` and `noexcept`, as calls of the Itanium ABI's runtime. */
import type { Span } from "../../../../source/text.ts";
import {
  addressOf,
  boolExpr,
  convert,
  dereference,
  heldExpr,
  integerExpr,
  load,
  unknownExpr,
  variableExpr,
} from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import type { Handler, Stmt } from "../../../model/statements.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { adjustedParameterType, parameterDeclarator } from "../../declarations/declarators.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { callRuntime } from "../../expressions/calls.ts";
import { discarded } from "../../expressions/conversions.ts";
import { expression } from "../../expressions/expressions.ts";
import { declareName } from "../../expressions/names.ts";
import { initializeAt } from "../../expressions/objects.ts";
import { holding, sequence } from "../../expressions/operators.ts";
import { hasLayout } from "../../expressions/queries.ts";
import { Sema, type Body } from "../../sema.ts";
import { block, expressionStatement, substatement } from "../../statements/statements.ts";
import { needsDestruction } from "../classes/members.ts";
import { destructorOf } from "../classes/special-members.ts";
import { typeInfo, typeInfoVariable } from "../classes/type-info.ts";
import { defineAutomatic } from "../declarations/initializers.ts";
import { cannotThrow, functionValue } from "../declarations/usage.ts";
import { classOfObject } from "../entities.ts";
import { decayed } from "../expressions/objects.ts";
import { guarded } from "../expressions/temporaries.ts";
import { callWithoutReturn } from "../generated.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { quietly } from "../state.ts";

const { voidPointerType, voidType } = types;

/** The innermost `try` block that is open in each function. */
const openTryBlocks = new WeakMap<Body, Span | undefined>();

/** Initializes an exception object. A local object is moved if no handler can name it (C++17 15.8.3). */
function thrownValue(sema: Sema, thrown: Expr, type: types.Type): Expr {
  const variable = thrown.kind === "variable" ? thrown.symbol : undefined;
  const tryStart = (sema.body && openTryBlocks.get(sema.body)?.start) ?? 0;
  const mayMove =
    variable?.type.kind === "record" && variable.storage === "automatic" && variable.span.start > tryStart;
  const move = (): Expr => convertOperand(sema, { ...thrown, category: "xvalue" }, type);
  return mayMove && !quietly(sema, move).failed ? move() : convertOperand(sema, thrown, type);
}

function tryBlock(sema: Sema, node: Cpp.CompoundStatement): Stmt {
  const { body } = sema;
  const outer = body && openTryBlocks.get(body);
  if (body) openTryBlocks.set(body, node);
  const statement = substatement(sema, node);
  if (body) openTryBlocks.set(body, outer);
  return statement;
}

export function throwExpression(sema: Sema, node: Cpp.ThrowExpression): Expr {
  if (!node.first) return callWithoutReturn(sema, "__cxa_rethrow", [], node);
  const thrown = expression(sema, node.first);
  const type = decayed(thrown.type);
  if (!hasLayout(sema, type, node)) return discarded(unknownExpr(node, [thrown]));
  const value = thrownValue(sema, thrown, type);
  const destructor = needsDestruction(type)
    ? addressOf(functionValue(sema, destructorOf(sema, classOfObject({ type })), node))
    : zeroOf(voidPointerType, node);
  const size = integerExpr(sizeOf(type), types.sizeType, node);
  return holding(callRuntime(sema, "__cxa_allocate_exception", voidPointerType, [size], node), (memory) => {
    const built = initializeAt(dereference(convert(memory, types.pointerTo(type))), value);
    const free = callRuntime(sema, "__cxa_free_exception", voidType, [memory], node);
    const given = [memory, typeInfo(sema, type, node), destructor].map((one) => convert(one, voidPointerType));
    return sequence(guarded(built, free), callWithoutReturn(sema, "__cxa_throw", given, node));
  });
}

/** Declares the variable that points to the exception object, or is that object if it is a pointer. */
function beginCatch(sema: Sema, exception: Expr, span: Span, out: Stmt[]): Expr {
  const variable = sema.newVariable("", voidPointerType, span, "automatic");
  const initializer = callRuntime(sema, "__cxa_begin_catch", voidPointerType, [exception], span);
  out.push({
    kind: "declaration",
    span,
    variable,
    initializer,
    cleanup: callRuntime(sema, "__cxa_end_catch", voidType, [], span),
  });
  return load(variableExpr(variable, span));
}

/** Declares a handler's parameter, and returns the descriptor of the type that it catches. */
function catchParameter(
  sema: Sema,
  node: Syntax.ParameterDeclaration,
  caught: Expr,
  out: Stmt[],
): Variable | undefined {
  const { type: written, name } = parameterDeclarator(sema, node);
  const variable = sema.newVariable(name?.text ?? "", adjustedParameterType(written), name ?? node, "automatic");
  const type = types.referent(variable.type).unqualified;
  const pointer = (): Expr => {
    const held = sema.newVariable("", type, node, "automatic");
    out.push({ kind: "declaration", span: node, variable: held, initializer: convert(caught, type) });
    return variableExpr(held, node);
  };
  const isComplete = hasLayout(sema, type, node);
  let object: Expr = unknownExpr(node);
  if (isComplete) object = type.kind === "pointer" ? pointer() : dereference(convert(caught, types.pointerTo(type)));
  if (name) declareName(sema, variable.name, variable, name);
  defineAutomatic(sema, variable, () => ({ style: "parentheses", operands: [object] }), out);
  return isComplete ? typeInfoVariable(sema, type, node) : undefined;
}

/**
 * Analyses a `try` statement whose block is `body`. With `rethrows`, as in a constructor's function-try-block, a
 * handler that reaches its end throws again.
 */
export function tryStatement(
  sema: Sema,
  node: Cpp.TryStatement,
  body = tryBlock(sema, node.field("body")),
  rethrows = false,
): Stmt {
  const exception = heldExpr(voidPointerType, node);
  const clauses = node.children.filter((child) => child.kind === "catch_clause");
  const read = (clause: Cpp.CatchClause): Handler => {
    const [parameter, other] = clause.field("parameters").children;
    const catchesAll = parameter?.kind === "variadic_parameter";
    if (!parameter || other)
      sema.error("syntax", clause.field("parameters"), "a handler takes one parameter, or '...'");
    else if (catchesAll && clause !== clauses.at(-1))
      sema.error("syntax", parameter, "'catch (...)' must be the last handler");
    const out: Stmt[] = [];
    const caught = beginCatch(sema, exception, clause, out);
    const type = parameter && !catchesAll ? catchParameter(sema, parameter, caught, out) : undefined;
    out.push(substatement(sema, clause.field("body")));
    if (rethrows) out.push(expressionStatement(callWithoutReturn(sema, "__cxa_rethrow", [], clause)));
    return { type, body: block(out, clause) };
  };
  return {
    kind: "try",
    span: node,
    body,
    exception,
    handlers: clauses.map((clause) => sema.within("block", () => read(clause))),
  };
}

/** Wraps the body of a `noexcept` function in a handler that terminates the program. */
export function terminating(sema: Sema, body: Stmt): Stmt {
  const { span } = body;
  const exception = heldExpr(voidPointerType, span);
  const caught = callRuntime(sema, "__cxa_begin_catch", voidPointerType, [exception], span);
  const end = expressionStatement(sequence(caught, callWithoutReturn(sema, "_ZSt9terminatev", [], span)));
  return { kind: "try", span, body, exception, handlers: [{ type: undefined, body: end }] };
}

export function noexceptOperator(sema: Sema, node: Cpp.KeywordOperation): Expr {
  const subject = node.field("operand");
  if (subject.kind === "type_descriptor") return sema.mistyped(subject, "'noexcept' takes an expression, not a type");
  const expr = sema.withoutEvaluating(() => expression(sema, subject));
  return expr.kind === "unknown" ? expr : boolExpr(cannotThrow(sema, expr), node);
}
