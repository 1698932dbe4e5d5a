/** The initialization and destruction of static variables, before `main` or at their declarations. */
import { append } from "../../../../source/maps.ts";
import type { Span } from "../../../../source/text.ts";
import {
  builtinExpr,
  addressOf,
  convert,
  dereference,
  functionExpr,
  integerExpr,
  load,
  variableExpr,
} from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { DEFAULT_PRIORITY } from "../../declarations/attributes.ts";
import { newFunction } from "../../declarations/symbols.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { callExpr, callRuntime } from "../../expressions/calls.ts";
import { discarded } from "../../expressions/conversions.ts";
import { initializeAt } from "../../expressions/objects.ts";
import { arithmetic, choice, logical, sequence, unaryOperation } from "../../expressions/operators.ts";
import type { Sema } from "../../sema.ts";
import { block, expressionStatement } from "../../statements/statements.ts";
import { hiddenStatic, initializeStatically } from "../../declarations/variables.ts";
import { needsDestruction } from "../classes/members.ts";
import { generatedVariable } from "../generated.ts";
import type { Initializer } from "../overloading/initialization.ts";
import { synthesize } from "./bodies.ts";
import { classOf } from "../entities.ts";
import { apart } from "../state.ts";
import { destruction, type Keep } from "../expressions/temporaries.ts";
import { valueFor } from "./initializers.ts";

const { voidPointerType, voidType } = types;

/** Defines a function that the compiler generates, and that only this unit calls. */
export function helperFunction(
  sema: Sema,
  stem: string,
  parameters: readonly types.Type[],
  span: Span,
  build: (parameters: Variable[]) => Stmt[],
): FunctionSymbol {
  const symbol = newFunction(sema, sema.uniqueName(stem), types.functionOf(voidType, parameters), span);
  symbol.linkage = "internal";
  symbol.used = true;
  symbol.implicit = true;
  sema.symbols.push(symbol);
  apart(sema, sema.scope, () => synthesize(sema, symbol, build));
  return symbol;
}

function atExit(sema: Sema, variable: Variable): Expr {
  const { span } = variable;
  const destroyer = helperFunction(sema, "__cxx_destroy", [voidPointerType], span, () => [
    expressionStatement(destruction(sema, variableExpr(variable, span))),
  ]);
  const handle = generatedVariable(sema, "__dso_handle", types.signedCharType, span);
  const given = [
    addressOf(functionExpr(destroyer, span)),
    zeroOf(voidPointerType, span),
    addressOf(variableExpr(handle, span)),
  ];
  const name = variable.storage === "thread" ? "__cxa_thread_atexit" : "__cxa_atexit";
  return callRuntime(
    sema,
    name,
    types.intType,
    given.map((pointer) => convert(pointer, voidPointerType)),
    span,
  );
}

const encodingOf = ({ linkName }: Variable): string =>
  linkName.startsWith("_Z") ? linkName.slice(2) : linkName.length + linkName;

/** Guards statements so that they run once, in whichever thread or file reaches them first. */
function onlyOnce(sema: Sema, variable: Variable, statements: readonly Stmt[]): Stmt {
  const { span, linkage, storage } = variable;
  const flag = generatedVariable(sema, `_ZGV${encodingOf(variable)}`, types.longType, span, undefined, storage);
  flag.linkage = linkage;
  flag.data = [];
  flag.guards = variable;
  const guard = convert(addressOf(variableExpr(flag, span)), voidPointerType);
  const first = builtinExpr(
    "atomic_load",
    types.signedCharType,
    [convert(guard, types.pointerTo(types.signedCharType))],
    span,
  );
  const { guardMask } = sema.target;
  const mask = integerExpr(guardMask, types.intType, span);
  const done = guardMask === 0xff ? first : arithmetic(sema, "&", first, mask, span);
  const acquired = convert(callRuntime(sema, "__cxa_guard_acquire", types.intType, [guard], span), types.boolType);
  const release = expressionStatement(callRuntime(sema, "__cxa_guard_release", voidType, [guard], span));
  const abort: Stmt = { kind: "guard", span, cleanup: callRuntime(sema, "__cxa_guard_abort", voidType, [guard], span) };
  const condition = logical("and", unaryOperation(sema, "!", done, span), acquired, span);
  return { kind: "if", span, condition, then: block([abort, ...statements, release], span), otherwise: undefined };
}

/**
 * Returns the function that initializes a `thread_local` variable in the calling thread. It is weak until this unit
 * defines it, since no file may do so.
 */
function threadInitializer(sema: Sema, variable: Variable): FunctionSymbol {
  const linkName = `_ZTH${encodingOf(variable)}`;
  const existing = sema.cppState.generated.get(linkName);
  if (existing?.kind === "function") return existing;
  const symbol = newFunction(sema, linkName, types.functionOf(voidType, []), variable.span);
  symbol.linkage = "weak";
  symbol.used = true;
  symbol.implicit = true;
  sema.cppState.generated.set(linkName, symbol);
  sema.symbols.push(symbol);
  return symbol;
}

function defineThreadInitializer(sema: Sema, variable: Variable, statement: Stmt): void {
  const symbol = threadInitializer(sema, variable);
  symbol.linkage = variable.linkage;
  apart(sema, sema.scope, () => synthesize(sema, symbol, () => [statement]));
}

/** Returns a use of a `thread_local` variable, preceded by the call that initializes it if it may need one. */
export function afterThreadInitializer(sema: Sema, variable: Variable, named: Expr): Expr {
  const isDefined = sema.initialized.has(variable);
  const mayNeedCode = isDefined
    ? sema.cppState.generated.has(`_ZTH${encodingOf(variable)}`)
    : !sema.inLibrary(variable.span);
  if (variable.owner || sema.frame.unevaluated || sema.frame.inClause || !mayNeedCode) return named;
  const { span } = named;
  const address = addressOf(functionExpr(threadInitializer(sema, variable), span));
  const call = callExpr(address, types.functionOf(voidType, []), [], span);
  const nothing = discarded(integerExpr(0, types.intType, span));
  return sequence(isDefined ? call : choice(convert(address, types.boolType), call, nothing, span), named, span);
}

/**
 * Initializes a static variable, as data if its value is constant and by code otherwise. `kept` holds the temporaries
 * whose lifetimes it extends. `out` receives the code for a local variable.
 */
export function initializeStatic(
  sema: Sema,
  variable: Variable,
  value: Expr | undefined,
  kept: readonly (readonly [Variable, Expr])[],
  out?: Stmt[],
): void {
  const steps = [...kept, [variable, value] as const].flatMap(([one, initializer]): Expr[] => {
    const constant = initializeStatically(sema, one, initializer ?? zeroOf(one.type, one.span)) || !initializer;
    const destroyed = needsDestruction(one.type);
    one.readOnly &&= !destroyed && !classOf(types.innermostElement(one.type))?.hasMutable;
    one.used ||= !constant || destroyed;
    return [
      ...(constant ? [] : [initializeAt(variableExpr(one, one.span), initializer)]),
      ...(destroyed ? [atExit(sema, one)] : []),
    ];
  });
  const statements = steps.map((expr) => expressionStatement(expr));
  out?.push({ kind: "declaration", span: variable.span, variable });
  if (statements.length === 0) return;
  if (out) out.push(onlyOnce(sema, variable, statements));
  else if (variable.storage === "thread") defineThreadInitializer(sema, variable, onlyOnce(sema, variable, statements));
  else {
    const guarded = variable.linkage === "shared" ? [onlyOnce(sema, variable, statements)] : statements;
    for (const statement of guarded)
      append(sema.cppState.initializers, variable.priority ?? DEFAULT_PRIORITY, statement);
  }
}

/** Makes the functions that run the unit's initializers, one for each priority. */
export function finishStatics(sema: Sema): void {
  for (const [priority, statements] of sema.cppState.initializers) {
    helperFunction(sema, "_GLOBAL__sub_I", [], statements[0].span, () => statements).constructorPriority = priority;
  }
}

/** Returns a function that turns a temporary into a static variable, and adds the variable and its value to `steps`. */
export function keepingIn(sema: Sema, steps: [Variable, Expr][]): Keep {
  return ({ type, span, value }, isConditional) => {
    if (isConditional)
      return sema.unsupported(span, "binding a static reference to a part of a temporary through '?:'");
    const kept = hiddenStatic(sema, ".reference_temporary", type, span);
    steps.push([kept, { kind: "full-expression", type, category: "prvalue", span, operand: value }]);
    return variableExpr(kept, span);
  };
}

/** Defines a static variable with the type that `model` comes to have. Returns the object that it is or refers to. */
export function defineUnnamedStatic(
  sema: Sema,
  model: Variable,
  read: () => Initializer | undefined,
  out?: Stmt[],
): Expr {
  const steps: [Variable, Expr][] = [];
  const value = valueFor(sema, model, read, keepingIn(sema, steps), 0);
  const { type, span } = model;
  const variable = hiddenStatic(sema, ".binding", types.isReference(type) ? types.pointerTo(type.target) : type, span);
  initializeStatic(sema, variable, value, steps, out);
  const named = variableExpr(variable, span);
  return types.isReference(type) ? dereference(load(named)) : named;
}
