/** Calls: of overloaded names, member functions, objects, and types. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, convert, dereference, load, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { mayHaveEffects } from "../../../model/walk.ts";
import { withoutParentheses } from "../../../syntax/declarators.ts";
import { requireConstant } from "../../constants/evaluate.ts";
import { frozen } from "../../constants/frozen.ts";
import { builtinCall } from "../../expressions/builtins.ts";
import { callExpr, callValue } from "../../expressions/calls.ts";
import { discarded } from "../../expressions/conversions.ts";
import { expression, fullOperand, operand } from "../../expressions/expressions.ts";
import { memberBase } from "../../expressions/members.ts";
import { reportUndeclared } from "../../expressions/names.ts";
import { knownParts, type FunctionSet, type Operand } from "../../expressions/operands.ts";
import { holding, sequence } from "../../expressions/operators.ts";
import { lookUp, lookUpIn } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { CONSTEVAL, VIRTUAL } from "../../declarations/specifiers.ts";
import { checkAccess, checkBaseAccess } from "../classes/access.ts";
import { makeFunction } from "../declarations/functions.ts";
import { withAssociated } from "../overloading/associated.ts";
import { scalarConversions } from "../overloading/user-conversions.ts";
import { isQuiet } from "../state.ts";
import { decayed } from "../templates/deduction.ts";
import { readArguments } from "../templates/template-arguments.ts";
import { cppBuiltinCall, forCaller } from "./builtins.ts";
import { functionalCast, isWhole } from "./casts.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { dependentType } from "../templates/dependent.ts";
import { about, classOf, functions, homeOf } from "../entities.ts";
import { isName, mayHaveMore, nameKey, resolveName } from "../lookup.ts";
import { throughMemberPointer } from "../classes/member-pointers.ts";
import { conversionOperand, implicitObject, resolvedOperand, selectedObject, thisPointer } from "./names.ts";
import { bestOf, isUnknown, noMatch, viableFunctions, type Viable } from "../overloading/overloads.ts";
import { expandOperands } from "../templates/packs.ts";
import { destructorOf, isDeleted } from "../classes/special-members.ts";
import { destroy, temporary } from "./temporaries.ts";
import { functionValue } from "../declarations/usage.ts";
import { virtualCallee } from "../classes/virtuals.ts";

/** A converted argument, as it is passed. */
export function passed(sema: Sema, value: Expr): Expr {
  return classOf(value.type)?.type.record.indirect ? temporary(sema, value) : value;
}

function finishCall(sema: Sema, callee: Expr, signature: types.FunctionType, given: readonly Expr[], span: Span): Expr {
  const { result } = signature;
  if (sema.frame.unevaluated || result.kind !== "record" || types.isComplete(result) || sema.incomplete)
    return callExpr(callee, signature, given, span);
  return sema.mistyped(span, `the result's type ${quoted(result)} is incomplete`, callee);
}

/** A call of a `consteval` function is replaced by its value, unless it stands in another. `call` may be a whole construction. */
export function asImmediate(sema: Sema, symbol: FunctionSymbol, call: Expr): Expr {
  const isImmediate = (one: FunctionSymbol | undefined): boolean =>
    one !== undefined && ((functions.get(one)?.flags ?? 0) & CONSTEVAL) !== 0;
  const isPart = about(symbol)?.role === "constructor" && call.kind === "call";
  if (
    !isImmediate(symbol) ||
    isPart ||
    sema.frame.unevaluated ||
    isImmediate(sema.body?.symbol) ||
    call.category !== "prvalue"
  )
    return call;
  return (
    frozen(sema, call) ??
    (sema.inLibrary(call.span) ? call : requireConstant(sema, call, `a call of ${quoted(symbol.name)}`))
  );
}

/** The arguments are converted, and `this` is among them. */
export function callFunction(sema: Sema, symbol: FunctionSymbol, given: readonly Expr[], span: Span): Expr {
  if (isDeleted(sema, symbol)) {
    sema.error("type", span, `${quoted(symbol.qualifiedName)} is deleted`, [
      { span: symbol.span, message: "it is declared here" },
    ]);
    return unknownExpr(span, given);
  }
  const named = functionValue(sema, symbol, span);
  return named.kind === "unknown"
    ? unknownExpr(span, given)
    : asImmediate(sema, symbol, finishCall(sema, addressOf(named), symbol.type, given, span));
}

/** With the default arguments, and without `this`. */
export function callArguments(sema: Sema, { symbol, conversions }: Viable, span: Span): Expr[] {
  const { signature, defaults, home, instance } = about(symbol);
  if (home.owner) checkAccess(sema, home.owner, symbol, span, instance?.template);
  const given = conversions.map((conversion) => conversion.apply());
  for (let at = given.length; at < signature.parameters.length; at++) {
    const deferred = defaults[at];
    const read = (): Expr => convertOperand(sema, fullOperand(sema, deferred!.node), signature.parameters[at]);
    given.push(
      deferred
        ? forCaller(sema, span, () => sema.within(deferred.scope, read))
        : sema.mistyped(span, `argument ${at + 1} has no default`),
    );
  }
  return given.map((value) => passed(sema, value));
}

function callMethod(
  sema: Sema,
  symbol: FunctionSymbol,
  object: Expr,
  given: readonly Expr[],
  span: Span,
  direct: boolean,
): Expr {
  const self = convert(addressOf(object), symbol.type.parameters[0]);
  const { flags, final } = about(symbol);
  if (direct || !(flags & VIRTUAL) || final || isWhole(object))
    return callFunction(sema, symbol, [self, ...given], span);
  return holding(self, (held) =>
    finishCall(sema, virtualCallee(sema, held, symbol), symbol.type, [held, ...given], span),
  );
}

const isAssignmentKey = (key: string): boolean => /^operator(?:[-+*/%&|^]|<<|>>)?=$/.test(key);

/** Evaluates a converted argument now, and gives `use` an expression that passes it without evaluating it again. */
export function holdingArgument(sema: Sema, argument: Expr, use: (held: Expr) => Expr): Expr {
  if (argument.type.kind !== "record") return holding(argument, use);
  return holding(addressOf(temporary(sema, argument)), (address) =>
    use(argument.category === "prvalue" ? load(dereference(address)) : dereference(address)),
  );
}

export function callViable(sema: Sema, viable: Viable, span: Span, qualified = false): Expr {
  const { symbol } = viable;
  const { role, key } = about(symbol);
  const object = viable.object?.apply();
  const given = callArguments(sema, viable, span);
  if (role !== "function" && !object)
    return sema.mistyped(span, `the member function ${quoted(symbol.name)} needs an object`, ...given);
  const call = (operands: readonly Expr[]): Expr =>
    object ? callMethod(sema, symbol, object, operands, span, qualified) : callFunction(sema, symbol, operands, span);
  if (!isAssignmentKey(key)) return call(given);
  // The right operand of an assignment is evaluated first, even where the operator is a function (C++17 16.3.1.2).
  const [left, right] = object ? [object, ...given] : given;
  const isNamed = (left.kind === "address" ? left.operand : left).kind === "variable";
  if (!right || isNamed || !(mayHaveEffects(left) || mayHaveEffects(right))) return call(given);
  return holdingArgument(sema, right, (held) => call(object ? [held] : [left, held]));
}

export function callSet(sema: Sema, set: FunctionSet, given: readonly Operand[], span: Span, associated = false): Expr {
  const { name, templateArguments, qualified } = set;
  const member = set.candidates.find((one) => homeOf(one).owner);
  const mayNeedObject = set.candidates.some((one) => one.kind !== "function" || about(one).role !== "function");
  const object =
    set.object ?? (member && mayNeedObject ? implicitObject(sema, homeOf(member).owner!, set.span) : undefined);
  const candidates = associated && !member && !qualified ? withAssociated(set.candidates, name, given) : set.candidates;
  const known = [...(object ? [object] : []), ...given.flatMap(knownParts)];
  if (object?.type.kind === "unknown" || ((candidates.length > 1 || isQuiet(sema)) && given.some(isUnknown)))
    return unknownExpr(span, known);
  if (candidates.length === 0) {
    if (!given.some(isUnknown)) reportUndeclared(sema, name, set.span);
    return unknownExpr(span, known);
  }
  const viable = viableFunctions(sema, candidates, given, span, { object, templateArguments });
  const best = bestOf(sema, viable);
  if (!best) return noMatch(sema, `function ${quoted(name)}`, candidates, viable, given, span);
  if (best.object && !qualified) checkBaseAccess(sema, object!.type, about(best.symbol).home.owner!.type, span, name);
  const call = callViable(sema, best, span, qualified);
  return set.object && !best.object && mayHaveEffects(set.object) ? sequence(temporary(sema, set.object), call) : call;
}

/** The member functions of a name in an object's class, if it has any. */
export function methodsOf(object: Expr, name: string): FunctionSet | undefined {
  const info = classOf(object.type);
  const entity = info && lookUpIn(info.scope, name);
  return entity?.kind === "overloads"
    ? { kind: "functions", span: object.span, name, candidates: entity.functions, object }
    : undefined;
}

/** Converts an object to the pointer to a function that best takes these arguments, if it converts to any (C++20 12.4.1.1.2). */
function surrogateFor(sema: Sema, object: Expr, given: readonly Operand[], span: Span): Expr | undefined {
  const pointers = new Map<FunctionSymbol, Type>();
  for (const conversion of scalarConversions(object.type)) {
    const pointer = conversion.kind === "function" ? decayed(types.referent(conversion.type.result)) : types.voidType;
    if (pointer.kind !== "pointer" || pointer.target.kind !== "function") continue;
    const parts = { key: "operator()", home: sema.fileScope, role: "function", span, flags: 0 } as const;
    pointers.set(makeFunction(sema, parts, pointer.target), pointer);
  }
  const best = bestOf(sema, viableFunctions(sema, [...pointers.keys()], given, span));
  const chosen = best && pointers.get(best.symbol);
  return chosen && convertOperand(sema, object, chosen);
}

function callOperand(sema: Sema, callee: Operand, given: readonly Operand[], span: Span, associated: boolean): Expr {
  if (callee.kind === "functions") return callSet(sema, callee, given, span, associated);
  if (callee.kind === "braces") return sema.mistyped(span, "a list in braces cannot be called");
  const operators = methodsOf(callee, "operator()");
  if (operators) return callSet(sema, operators, given, span);
  const pointer = surrogateFor(sema, callee, given, span);
  if (pointer) return callValue(sema, pointer, given, span);
  const uncertain = callee.type.kind === "record" && mayHaveMore(classOf(callee.type)!.scope);
  return callValue(sema, uncertain ? unknownExpr(span, [callee]) : callee, given, span);
}

export function checkDestructor(sema: Sema, type: Type, span: Span): void {
  const info = classOf(type);
  if (!info?.destructor) return;
  if (isDeleted(sema, info.destructor)) sema.error("type", span, `the destructor of ${quoted(type)} is deleted`);
  else checkAccess(sema, info, info.destructor, span);
}

/** Destroys an object through its virtual destructor if it has one. */
function destroyWhole(sema: Sema, object: Expr, span: Span): Expr | undefined {
  const info = classOf(object.type);
  if (!info?.nontrivial.has("destructor")) return undefined;
  return about(destructorOf(sema, info)).flags & VIRTUAL
    ? callMethod(sema, destructorOf(sema, info), object, [], span, false)
    : destroy(sema, object);
}

export function callExpression(sema: Sema, node: SyntaxNode): Expr {
  const [callee, list] = node.children;
  const given = (): Operand[] => expandOperands(sema, list.children);
  const member = callee.kind === "field_expression" ? callee.field("field") : undefined;
  if (member && nameKey(member) === "~") {
    const object = selectedObject(sema, callee);
    checkDestructor(sema, object.type, node);
    return (
      (member.kind === "qualified_name" ? destroy(sema, object) : destroyWhole(sema, object, node)) ?? discarded(object)
    );
  }
  if (callee.kind === "conversion_name") {
    const self = thisPointer(sema, callee) ?? sema.mistyped(callee, "a conversion function needs an object");
    return callOperand(sema, conversionOperand(sema, dereference(self), callee, callee), given(), node, false);
  }
  const inner = withoutParentheses(callee);
  const selector = inner.kind === "binary_expression" ? inner.field("operator")!.kind : "";
  if (selector === ".*" || selector === "->*") {
    const object = memberBase(sema, expression(sema, inner.field("left")!), selector.slice(0, -1));
    return throughMemberPointer(sema, object, expression(sema, inner.field("right")!), given(), node);
  }
  if (!isName(callee)) return callOperand(sema, operand(sema, callee), given(), node, false);

  const name = nameKey(callee);
  const isGlobal = callee.kind === "qualified_name" && !callee.field("scope") && name.startsWith("__builtin_");
  if ((callee.kind !== "qualified_name" || isGlobal) && !lookUp(sema.scope, name, undefined, callee.start)) {
    const builtin = cppBuiltinCall(sema, name, list, node) ?? builtinCall(sema, name, list.children, node);
    if (builtin) return builtin;
    const written = callee.field("arguments");
    const templateArguments = written && readArguments(sema, written.children);
    const operands = given();
    const uncertain = sema.body && about(sema.body.symbol) && mayHaveMore(about(sema.body.symbol).home);
    if (uncertain) return unknownExpr(node, operands.flatMap(knownParts));
    return callSet(
      sema,
      { kind: "functions", span: callee, name, candidates: [], templateArguments },
      operands,
      node,
      true,
    );
  }
  const resolved = resolveName(sema, callee);
  if (resolved?.kind === "type") return functionalCast(sema, resolved.type, list, node);
  if (resolved?.kind === "class-template")
    return functionalCast(sema, dependentType({ form: "deduced", template: resolved }), list, node);
  return callOperand(sema, resolvedOperand(sema, resolved, callee), given(), node, true);
}

/** The object or function that the address for a reference designates. */
export function referredTo(address: Expr, reference: types.PointerType, span = address.span): Expr {
  if (address.kind === "unknown") return address;
  const expires = reference.form === "rvalue-reference" && reference.target.kind !== "function";
  return {
    ...dereference(convert(address, types.pointerTo(reference.target)), span),
    category: expires ? "xvalue" : "lvalue",
  };
}
