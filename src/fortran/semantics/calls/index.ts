/** References to procedures, as functions or by `call`. */
import type { Span } from "../../../source/text.ts";
import { isDecName } from "../../intrinsics/index.ts";
import { EXTENSION_NAMES } from "../../intrinsics/system.ts";
import { SCALAR, signatureOf, walkExpression } from "../../model/index.ts";
import type {
  Expr,
  FortranSymbol,
  Invocation,
  Procedure,
  Statement,
  StatementFunction,
  Variable,
} from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { constant } from "../constants/index.ts";
import { completeBindings } from "../declarations/pending-bindings.ts";
import { componentPath, member } from "../expressions/components.ts";
import { describeValue, expression } from "../expressions/index.ts";
import { structureConstructor } from "../expressions/structure-constructors.ts";
import { noteUse, undeclared, unknownName } from "../lookup.ts";
import { isUnknown, namesOf, once, unknown, type Names } from "../scope.ts";
import { assignedValue } from "../statements/assignments.ts";
import { matchArguments, readActuals, unknownOperands, type Actual, type PassedObject } from "./arguments.ts";
import { bindingCallee, resolveGeneric, resolveGenericBinding, type Choice } from "./generics.ts";
import { intrinsicFunction, intrinsicProcedure, intrinsicSubroutine, isIntrinsic } from "./intrinsics.ts";
import { libraryCall, libraryResult, noteUnfitCall } from "./library.ts";
import {
  calleeOf,
  elementalShape,
  externalProcedure,
  functionResult,
  isCallable,
  mayBeProcedure,
  namesake,
  turnIntoProcedure,
} from "./procedures.ts";

/** Resolves a name that is not a variable's and has no argument list. */
export function procedureValue(symbol: FortranSymbol, span: Span, scope: Names): Expr {
  const specific = symbol.kind === "generic" ? namesake(symbol) : symbol;
  if (specific?.kind === "intrinsic") return intrinsicProcedure(specific.name, span, scope);
  if (specific?.kind === "procedure" || specific?.kind === "variable") return calleeOf(specific, span, scope);
  return scope.fault(span, `'${symbol.name}' is a ${symbol.kind.replace("-", " ")} name, and has no value`);
}

/** The procedure that a name with an argument list means, unless it is generic or intrinsic. */
function specificProcedure(
  symbol: FortranSymbol | undefined,
  name: ast.Designator,
  isFunction: boolean,
  scope: Names,
): FortranSymbol {
  const { text } = name;
  if (!symbol) {
    if (scope.mayHide(text)) return undeclared(text, name, scope);
    const result = isFunction ? scope.implicitType(text) : undefined;
    if (isFunction && !result)
      return undeclared(text, name, scope, `'${text}' is not declared as an array or a function`);
    return externalProcedure(text, name, scope.unit, result);
  }
  if (symbol.kind !== "variable" || symbol.type.category === "procedure") return symbol;
  const recursive = symbol.role === "result" && namesOf(symbol).procedures.find((each) => each.name === text);
  return recursive || (mayBeProcedure(symbol) ? turnIntoProcedure(symbol, isFunction) : symbol);
}

/** Whether a name may still mean an intrinsic procedure. A type declaration alone does not hide one. */
function mayMeanIntrinsic(symbol: FortranSymbol | undefined): boolean {
  return !symbol || (symbol.kind === "variable" && symbol.role === "local" && mayBeProcedure(symbol));
}

function intrinsicNamed(
  symbol: FortranSymbol | undefined,
  name: string,
  isFunction: boolean,
  scope: Names,
): string | undefined {
  if (symbol?.kind === "intrinsic") return symbol.name;
  const { externals, context } = scope.analysis;
  // A program for gfortran may well have a `shift` or an `imod` of its own in another file.
  const isUsers = isDecName(name)
    ? externals.has(name) || (!context.options.isNvidiaDialect && symbol !== undefined)
    : externals.has(name) && EXTENSION_NAMES.test(name);
  return mayMeanIntrinsic(symbol) && !isUsers && isIntrinsic(name, isFunction) ? name : undefined;
}

/** Returns the arguments of a call through an implicit interface, or a message that says what is wrong. */
function implicitArguments(actuals: readonly Actual[]): Expr[] | string {
  const keyword = actuals.find((actual) => actual.keyword !== undefined)?.keyword;
  return keyword === undefined ? valuesOf(actuals) : `its interface is not explicit, so '${keyword}=' cannot be used`;
}

function invoke(
  callee: Invocation["callee"],
  actuals: readonly Actual[],
  passed: PassedObject | undefined,
  name: ast.Designator,
  scope: Names,
): Invocation | undefined {
  const signature = signatureOf(callee.kind === "dispatch" ? callee.binding.procedure : callee);
  if (!signature && callee.kind === "procedure") {
    scope.analysis.implicitCalls.push({ procedure: callee.symbol, argumentCount: actuals.length, span: name });
  }
  const byValue = actuals.flatMap((actual, position) => (actual.byValue ? [position] : []));
  const args = signature ? matchArguments(signature, actuals, passed, false) : implicitArguments(actuals);
  if (typeof args !== "string") return { callee, signature, args, byValue: byValue.length > 0 ? byValue : undefined };
  scope.fault(name, `cannot call '${name.text}': ${args}`);
  return undefined;
}

function invokeNamed(
  symbol: Procedure | Variable,
  actuals: readonly Actual[],
  isFunction: boolean,
  name: ast.Designator,
  scope: Names,
): Invocation | undefined {
  const invocation = invoke(calleeOf(symbol, name, scope), actuals, undefined, name, scope);
  if (invocation && symbol.kind === "procedure") noteUnfitCall(symbol, invocation.args, isFunction, name, scope);
  return invocation;
}

function reportNoSpecific(name: ast.Designator, actuals: readonly Actual[], scope: Names): undefined {
  const given = actuals.map(({ keyword, value }) => (keyword ? `${keyword}=` : "") + describeValue(value));
  scope.fault(name, `no procedure of the generic '${name.text}' takes (${given.join(", ")})`);
  return undefined;
}

function statementFunctionValue(
  { name, dummies, body }: StatementFunction,
  actuals: readonly Actual[],
  span: Span,
  scope: Names,
): Expr {
  if (actuals.length !== dummies.length) return scope.fault(span, `'${name}' takes ${dummies.length} argument(s)`);
  const bindings = dummies.map((variable, position) => ({
    variable,
    value: assignedValue(variable, actuals[position].value, scope),
  }));
  walkExpression(body, (part) => {
    if (part.kind === "variable" && part.symbol.role !== "construct") noteUse(part.symbol, scope);
  });
  return { kind: "let", type: body.type, shape: SCALAR, span, bindings, body };
}

const valuesOf = (actuals: readonly Actual[]): Expr[] => actuals.map(({ value }) => value);

function chosenResult(
  choice: Choice,
  actuals: readonly Actual[],
  name: ast.Designator,
  span: Span,
  scope: Names,
): Expr {
  return typeof choice === "object" ? functionResult(choice, span, scope) : unknown(span, valuesOf(actuals), name.text);
}

/** Resolves `name(list)`, where the name is not an array's. */
export function functionReference(
  found: FortranSymbol | undefined,
  name: ast.Designator,
  list: ast.Arguments,
  span: Span,
  scope: Names,
): Expr {
  const intrinsic = intrinsicNamed(found, name.text, true, scope);
  const hasRange = list.children.some(({ kind }) => kind === "range");
  if (hasRange && !scope.mayHide(name.text) && found?.kind !== "unknown") {
    return scope.fault(name, `'${name.text}' is not declared as an array`, found ? "type" : "undeclared");
  }
  const doubleKind = intrinsic === "kind" ? kindOfDouble(list, span, scope) : undefined;
  if (doubleKind) return doubleKind;
  if (intrinsic && !hasRange) return intrinsicFunction(intrinsic, readActuals(list, scope), span, scope);
  const read = once(() => readActuals(list, scope));
  const library = hasRange || !mayMeanIntrinsic(found) ? undefined : libraryCall(found, name, read, true, scope);
  if (library) return libraryResult(functionResult(library, span, scope), found, scope);
  const symbol = specificProcedure(found, name, true, scope);
  if (symbol.kind === "unknown" || hasRange) return unknownName(symbol, span, scope, unknownOperands(list, scope));
  const actuals = read();
  switch (symbol.kind) {
    case "type":
      return structureConstructor(symbol, actuals, span, scope);
    case "statement-function":
      return statementFunctionValue(symbol, actuals, span, scope);
    case "generic": {
      // A constant cannot call a function, though one may be added to the generic name later.
      const constructs = symbol.derived && scope.analysis.constantWanted;
      const choice = constructs ? undefined : resolveGeneric(name.text, actuals, true, name, scope);
      if (!choice && symbol.derived) return structureConstructor(symbol.derived, actuals, span, scope);
      if (!choice && isIntrinsic(symbol.name, true, true)) return intrinsicFunction(symbol.name, actuals, span, scope);
      return chosenResult(choice ?? reportNoSpecific(name, actuals, scope), actuals, name, span, scope);
    }
    default:
      if (!isCallable(symbol)) return scope.fault(name, `'${name.text}' is not an array or a function`);
      return chosenResult(invokeNamed(symbol, actuals, true, name, scope), actuals, name, span, scope);
  }
}

/** Resolves `object%name(list)`. It returns undefined if the name is neither a binding nor a procedure component. */
function method(
  object: Expr,
  name: ast.Designator,
  list: ast.Arguments | undefined,
  scope: Names,
): { choice: Choice; actuals: Actual[] } | undefined {
  if (object.type.category !== "derived") return undefined;
  const { derived } = object.type;
  const component = componentPath(derived, name.text)?.at(-1);
  if (component && component.type.category !== "procedure") return undefined;
  completeBindings(derived);
  const binding = derived.bindings.findLast((each) => each.name === name.text);
  if (!component && !binding && !derived.generics.has(name.text)) return undefined;
  const actuals = readActuals(list, scope);
  if (!component && !binding) {
    return {
      actuals,
      choice:
        resolveGenericBinding(object, derived, name.text, actuals, name) ?? reportNoSpecific(name, actuals, scope),
    };
  }
  const callee = binding ? bindingCallee(object, binding, name) : member(object, name.text, name, scope);
  if (callee.kind !== "component" && callee.kind !== "dispatch" && callee.kind !== "procedure")
    return { actuals, choice: "unknown" };
  const position = (binding ?? component)?.pass;
  return {
    actuals,
    choice: invoke(callee, actuals, position === undefined ? undefined : { object, position }, name, scope),
  };
}

export function methodReference(
  object: Expr,
  name: ast.Designator,
  list: ast.Arguments,
  span: Span,
  scope: Names,
): Expr | undefined {
  const found = method(object, name, list, scope);
  return found && chosenResult(found.choice, found.actuals, name, span, scope);
}

/** Reads a `call` statement. `returnLabels` are the labels among its arguments. */
export function callStatement(span: ast.Call, returnLabels: readonly number[], scope: Names): Statement {
  const { first } = span;
  const [target, list] = first.kind === "reference" ? first.children : [first];
  const [objectNode, name] = target.kind === "member" ? target.children : [undefined, target];

  function statement(choice: Choice, actuals: readonly Actual[]): Statement {
    if (typeof choice !== "object") return { kind: "unknown", span, name: name.text, operands: valuesOf(actuals) };
    const { callee, signature, args, byValue } = choice;
    if (signature?.result) scope.fault(name, `'${name.text}' is a function, so it cannot be used with 'call'`);
    if (signature?.elemental) elementalShape(args, span, scope);
    return { kind: "call", span, callee, signature, args, byValue, returnLabels };
  }

  if (objectNode) {
    const object = expression(objectNode, scope);
    const found = method(object, name, list, scope);
    if (found) return statement(found.choice, found.actuals);
    if (!isUnknown(member(object, name.text, target, scope))) scope.fault(name, `'${name.text}' is not a procedure`);
    return statement("unknown", [{ value: object }, ...readActuals(list, scope)]);
  }
  const actuals = readActuals(list, scope);
  const found = scope.find(name.text);
  const intrinsic = intrinsicNamed(found, name.text, false, scope);
  if (intrinsic) return intrinsicSubroutine(intrinsic, actuals, span, scope);
  const library = mayMeanIntrinsic(found) && libraryCall(found, name, () => actuals, false, scope);
  if (library) return statement(library, actuals);
  const symbol = specificProcedure(found, name, false, scope);
  if (isCallable(symbol)) return statement(invokeNamed(symbol, actuals, false, name, scope), actuals);
  if (symbol.kind === "generic") {
    const choice = resolveGeneric(name.text, actuals, false, name, scope);
    if (!choice && isIntrinsic(symbol.name, false, true)) return intrinsicSubroutine(symbol.name, actuals, span, scope);
    return statement(choice ?? reportNoSpecific(name, actuals, scope), actuals);
  }
  if (symbol.kind === "unknown") unknownName(symbol, name, scope);
  else scope.fault(name, `'${name.text}' is not a subroutine`);
  return statement("unknown", actuals);
}

/**
 * Folds `kind(1d0)` without creating the literal, so that it works even where double precision is a kind that we lack.
 */
export function kindOfDouble(list: ast.Arguments, span: Span, scope: Names): Expr | undefined {
  const [literal, other] = list.children;
  if (other || literal?.kind !== "real" || !/^[\d.]+d[+-]?\d+$/.test(literal.text)) return undefined;
  return constant(scope.defaults.integer, BigInt(scope.defaults.double.kind), span);
}
