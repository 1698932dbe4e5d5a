/** Resolves a call among overloads, converts its arguments, and builds it. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, load, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { mayHaveEffects } from "../../../model/walk.ts";
import { requireConstant } from "../../constants/evaluate.ts";
import { frozen } from "../../constants/frozen.ts";
import { callExpr } from "../../expressions/calls.ts";
import { fullOperand } from "../../expressions/expressions.ts";
import { reportUndeclared } from "../../expressions/names.ts";
import { knownParts, type FunctionSet, type Operand } from "../../expressions/operands.ts";
import { holding, sequence } from "../../expressions/operators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { CONSTEVAL, VIRTUAL } from "../../declarations/specifiers.ts";
import { checkAccess, checkBaseAccess } from "../classes/access.ts";
import { isWhole } from "../classes/bases.ts";
import { withAssociated } from "../overloading/associated.ts";
import { forCaller, isQuiet } from "../state.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { about, classOf, functions, homeOf, ownerOf } from "../entities.ts";
import { implicitObject } from "./names.ts";
import { bestOf, noMatch, viableFunctions, type Viable } from "../overloading/overloads.ts";
import { isDeleted } from "../classes/special-members.ts";
import { isUnknown } from "./objects.ts";
import { temporary } from "./temporaries.ts";
import { functionValue } from "../declarations/usage.ts";
import { virtualCallee } from "../classes/virtuals.ts";

/**
 * Prepares a converted argument for passing. A class that is not trivially copyable is passed as the caller's
 * temporary.
 */
export function passed(sema: Sema, value: Expr): Expr {
  return classOf(value.type)?.type.record.indirect ? temporary(sema, value) : value;
}

function finishCall(sema: Sema, callee: Expr, signature: types.FunctionType, given: readonly Expr[], span: Span): Expr {
  const { result } = signature;
  if (sema.frame.unevaluated || result.kind !== "record" || types.isComplete(result) || sema.incomplete)
    return callExpr(callee, signature, given, span);
  return sema.mistyped(span, `the result's type ${quoted(result)} is incomplete`, callee);
}

/**
 * Replaces a call of a `consteval` function by its value, unless the caller is `consteval` too. For a constructor,
 * `call` is the whole construction.
 */
export function asImmediate(sema: Sema, symbol: FunctionSymbol, call: Expr): Expr {
  const isImmediate = (one: FunctionSymbol | undefined): boolean =>
    one !== undefined && ((functions.get(one)?.flags ?? 0) & CONSTEVAL) !== 0;
  const isPart = functions.get(symbol)?.role === "constructor" && call.kind === "call";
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

/** Calls a function directly. The arguments are already converted, and include `this`. */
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

/** Converts the arguments of a chosen function, and adds the default arguments. The result does not include `this`. */
export function callArguments(sema: Sema, { symbol, conversions }: Viable, span: Span): Expr[] {
  const { signature, defaults, home, instance } = about(symbol);
  if (home.owner) checkAccess(sema, home.owner, symbol, span, instance?.template);
  const given = conversions.map((conversion) => conversion.apply());
  for (let at = given.length; at < signature.parameters.length; at++) {
    const deferred = defaults[at];
    if (deferred) {
      const read = (): Expr => convertOperand(sema, fullOperand(sema, deferred.node), signature.parameters[at]);
      given.push(forCaller(sema, span, () => sema.within(deferred.scope, read)));
    } else given.push(sema.mistyped(span, `argument ${at + 1} has no default`));
  }
  return given.map((value) => passed(sema, value));
}

export function callMethod(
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

/** Resolves a call among overloads, and makes it. `associated` allows argument-dependent lookup. */
export function callSet(sema: Sema, set: FunctionSet, given: readonly Operand[], span: Span, associated = false): Expr {
  const { name, templateArguments, qualified } = set;
  const member = set.candidates.find((one) => homeOf(one).owner);
  const owner = member && homeOf(member).owner;
  const mayNeedObject = set.candidates.some((one) => one.kind !== "function" || about(one).role !== "function");
  const object = set.object ?? (owner && mayNeedObject ? implicitObject(sema, owner, set.span) : undefined);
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
  if (object && best.object && !qualified)
    checkBaseAccess(sema, object.type, ownerOf(about(best.symbol)).type, span, name);
  const call = callViable(sema, best, span, qualified);
  return set.object && !best.object && mayHaveEffects(set.object) ? sequence(temporary(sema, set.object), call) : call;
}

export function checkDestructor(sema: Sema, type: Type, span: Span): void {
  const info = classOf(type);
  if (!info?.destructor) return;
  if (isDeleted(sema, info.destructor)) sema.error("type", span, `the destructor of ${quoted(type)} is deleted`);
  else checkAccess(sema, info, info.destructor, span);
}
