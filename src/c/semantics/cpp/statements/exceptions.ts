/** `throw`, `try` and `noexcept`, as calls of the Itanium ABI's runtime. */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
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
import { directCallee, virtualMethod, type Expr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import type { Handler, Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { walk, type ModelNode } from "../../../model/walk.ts";
import { integerValue } from "../../constants/evaluate.ts";
import { adjustedParameterType, parameterDeclarator } from "../../declarations/declarators.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { builtinExpr } from "../../expressions/builtins.ts";
import { callRuntime } from "../../expressions/calls.ts";
import { discarded, truthOf } from "../../expressions/conversions.ts";
import { expression, fullExpression } from "../../expressions/expressions.ts";
import { declareName } from "../../expressions/names.ts";
import { initializeAt } from "../../expressions/objects.ts";
import { holding, sequence } from "../../expressions/operators.ts";
import { hasLayout } from "../../expressions/queries.ts";
import { Sema, type Body } from "../../sema.ts";
import { block, expressionStatement, substatement } from "../../statements/statements.ts";
import { destructorOf } from "../classes/special-members.ts";
import { typeInfo, typeInfoVariable } from "../classes/type-info.ts";
import { defineAutomatic } from "../declarations/initializers.ts";
import { ensureDefined, functionValue } from "../declarations/usage.ts";
import { classOf, functions } from "../entities.ts";
import { guarded, needsDestruction } from "../expressions/temporaries.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { apart, quietly, tentatively } from "../state.ts";
import { decayed } from "../templates/deduction.ts";

const { voidPointerType, voidType } = types;

/** A call of the runtime that does not return. */
export function callWithoutReturn(sema: Sema, name: string, given: readonly Expr[], span: Span): Expr {
  return sequence(callRuntime(sema, name, voidType, given, span), builtinExpr("unreachable", voidType, [], span));
}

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

function tryBlock(sema: Sema, node: SyntaxNode): Stmt {
  const { body } = sema;
  const outer = body && openTryBlocks.get(body);
  if (body) openTryBlocks.set(body, node);
  const statement = substatement(sema, node);
  if (body) openTryBlocks.set(body, outer);
  return statement;
}

export function throwExpression(sema: Sema, node: SyntaxNode): Expr {
  if (!node.first) return callWithoutReturn(sema, "__cxa_rethrow", [], node);
  const thrown = expression(sema, node.first);
  const type = decayed(thrown.type);
  if (!hasLayout(sema, type, node)) return discarded(unknownExpr(node, [thrown]));
  const value = thrownValue(sema, thrown, type);
  const destructor = needsDestruction(type)
    ? addressOf(functionValue(sema, destructorOf(sema, classOf(type)!), node))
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

/** Declares a handler's parameter, and gives the descriptor of the type that it catches. */
function catchParameter(sema: Sema, node: SyntaxNode, caught: Expr, out: Stmt[]): Variable | undefined {
  const { type: written, name } = parameterDeclarator(sema, node);
  const variable = sema.newVariable(name?.text ?? "", adjustedParameterType(written), name ?? node, "automatic");
  const type = types.referent(variable.type).unqualified;
  const pointer = (): Expr => {
    const held = sema.newVariable("", type, node, "automatic");
    out.push({ kind: "declaration", span: node, variable: held, initializer: convert(caught, type) });
    return variableExpr(held, node);
  };
  const known = hasLayout(sema, type, node);
  const object = !known
    ? unknownExpr(node)
    : type.kind === "pointer"
      ? pointer()
      : dereference(convert(caught, types.pointerTo(type)));
  if (name) declareName(sema, variable.name, variable, name);
  defineAutomatic(sema, variable, () => ({ style: "parentheses", operands: [object] }), out);
  return known ? typeInfoVariable(sema, type, node) : undefined;
}

/** `body` is the `try` block. With `rethrows`, as for a constructor's, a handler that ends throws again. */
export function tryStatement(
  sema: Sema,
  node: SyntaxNode,
  body = tryBlock(sema, node.field("body")!),
  rethrows = false,
): Stmt {
  const exception = heldExpr(voidPointerType, node);
  const clauses = node.children.filter(({ kind }) => kind === "catch_clause");
  const read = (clause: SyntaxNode): Handler => {
    const [parameter, other] = clause.field("parameters")!.children;
    const catchesAll = parameter?.kind === "variadic_parameter";
    if (!parameter || other)
      sema.error("syntax", clause.field("parameters")!, "a handler takes one parameter, or '...'");
    else if (catchesAll && clause !== clauses.at(-1))
      sema.error("syntax", parameter, "'catch (...)' must be the last handler");
    const out: Stmt[] = [];
    const caught = beginCatch(sema, exception, clause, out);
    const type = parameter && !catchesAll ? catchParameter(sema, parameter, caught, out) : undefined;
    out.push(substatement(sema, clause.field("body")!));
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

/** The body of a function that is `noexcept`. */
export function terminating(sema: Sema, body: Stmt): Stmt {
  const { span } = body;
  const exception = heldExpr(voidPointerType, span);
  const caught = callRuntime(sema, "__cxa_begin_catch", voidPointerType, [exception], span);
  const end = expressionStatement(sequence(caught, callWithoutReturn(sema, "_ZSt9terminatev", [], span)));
  return { kind: "try", span, body, exception, handlers: [{ type: undefined, body: end }] };
}

/** Whether a function is declared not to throw. The condition after its `noexcept` is read when first asked about. */
export function isNoexcept(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = functions.get(symbol);
  const condition = info?.noexceptIf;
  if (condition) {
    info.noexceptIf = undefined;
    const read = (): bigint | undefined => integerValue(sema, truthOf(sema, fullExpression(sema, condition.node)));
    symbol.noThrow = apart(sema, condition.scope, () => tentatively(sema, read)) === 1n;
  }
  if (info?.role === "destructor" && !info.hasNoexcept && info.home.owner?.type.record.complete) {
    // Without a specification, a destructor may throw if that of a base or a member may.
    info.hasNoexcept = true;
    symbol.noThrow = info.home.owner.type.record.fields.every(({ type }) => {
      const part = needsDestruction(type) ? classOf(types.innermostElement(type)) : undefined;
      return !part || isNoexcept(sema, destructorOf(sema, part));
    });
  }
  return symbol.noThrow === true;
}

/** The type that a program sees in a function that is no member. Since C++17, `noexcept` is part of it. */
export function typeOfFunction(sema: Sema, symbol: FunctionSymbol): types.FunctionType {
  const isPromised = functions.get(symbol)?.hasNoexcept && sema.isCpp17;
  return isPromised && isNoexcept(sema, symbol)
    ? types.withSuffix(symbol.type, { ...types.NO_SUFFIX, noThrow: true })
    : symbol.type;
}

export function noexceptOperator(sema: Sema, node: SyntaxNode): Expr {
  const subject = node.field("operand")!;
  if (subject.kind === "type_descriptor") return sema.mistyped(subject, "'noexcept' takes an expression, not a type");
  const expr = sema.withoutEvaluating(() => expression(sema, subject));
  return expr.kind === "unknown" ? expr : boolExpr(cannotThrow(sema, expr), node);
}

/** Going by declarations. A defaulted function throws only if what it calls does. */
export function cannotThrow(sema: Sema, code: ModelNode): boolean {
  let safe = true;
  walk(code, (part) => {
    if (part.kind !== "call" || !safe) return safe;
    const symbol = directCallee(part);
    const method = symbol ?? virtualMethod(part);
    if (part.signature.suffix?.noThrow === true || (method && isNoexcept(sema, method))) return true;
    const defaulted = symbol && functions.get(symbol)?.defaulted;
    if (defaulted) ensureDefined(sema, symbol, part.span);
    return (safe =
      defaulted === true && symbol!.definition !== undefined && cannotThrow(sema, symbol!.definition.body));
  });
  return safe;
}
