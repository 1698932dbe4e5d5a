/** Operators on classes and enumerations. Where no function takes the operands, the built-in operator is tried. */
import type { Span } from "../../../../source/text.ts";
import { integerExpr, unknownExpr } from "../../../model/build.ts";
import type { ComparisonOperator, Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import { bitFieldWidth } from "../../expressions/arithmetic.ts";
import { discarded, valueOf } from "../../expressions/conversions.ts";
import { memberBase } from "../../expressions/members.ts";
import { asExpression, knownParts, type Operand } from "../../expressions/operands.ts";
import * as builtIn from "../../expressions/operators.ts";
import { choice, comparison, holding, unaryOperation } from "../../expressions/operators.ts";
import { lookUp, type Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { pointerToBase, toBase } from "../classes/bases.ts";
import { asMemberPointer } from "../classes/member-pointer-types.ts";
import { methodsOf, scalarConversions } from "../classes/members.ts";
import { withAssociated } from "../overloading/associated.ts";
import { CONVERSION, literalZero, USER } from "../overloading/ranks.ts";
import { scalarOf } from "../overloading/user-conversions.ts";
import { declaredBefore, mayHaveMore, RELATIONS } from "../scopes.ts";
import { callViable } from "./calls.ts";
import { convertOperand, implicitConversion, isScopedEnum } from "../overloading/conversions.ts";
import { about, classOf, classOfObject, homeOf, lineage, pathToBase } from "../entities.ts";
import { copyClass } from "../overloading/initialization.ts";
import { compareMemberPointers, throughMemberPointer } from "../classes/member-pointers.ts";
import { bestOf, noMatch, viableFunctions, type Viable } from "../overloading/overloads.ts";
import { assignmentOperators, isDeleted } from "../classes/special-members.ts";
import { ordering } from "./comparisons.ts";
import { isUnknown } from "./objects.ts";
import { dropped, temporary } from "./temporaries.ts";

const isClass = (operand: Operand): boolean => "type" in operand && operand.type.kind === "record";
const isEnum = (operand: Operand): boolean =>
  "type" in operand && operand.type.kind === "integer" && operand.type.enumeration !== undefined;
const holdsFreeFunctions = (entity: Entity): boolean =>
  entity.kind === "overloads" && entity.functions.every((one) => !homeOf(one).owner);

/** The built-in operator is better than a function that needs a user-defined conversion even for a scalar operand. */
function losesToBuiltIn({ conversions }: Viable, operands: readonly Operand[]): boolean {
  const scalar = (operand: Operand): boolean =>
    "type" in operand && (!isClass(operand) || scalarConversions(operand.type).length > 0);
  return conversions.every(({ rank }) => rank === USER) && !operands.every(isClass) && operands.every(scalar);
}

/** Returns the member and non-member operator functions that are viable for the operands. */
export function operatorCandidates(sema: Sema, operator: string, operands: readonly Operand[], span: Span): Viable[] {
  const hasClass = operands.some(isClass);
  const [first, ...rest] = operands;
  const key = `operator${operator}`;
  const members = "type" in first ? methodsOf(first, key) : undefined;
  const visible = lookUp(sema.scope, key, holdsFreeFunctions, span.start);
  const free =
    operator === "[]"
      ? []
      : withAssociated(visible?.kind === "overloads" ? declaredBefore(visible.functions, span) : [], key, operands);
  const takesEnum = (parameters: readonly types.Type[]): boolean =>
    operands.some(
      (operand, at) =>
        "type" in operand && isEnum(operand) && types.referent(parameters[at]).unqualified === operand.type.unqualified,
    );
  // Beside a free function, an inherited member needs its object converted to the base.
  const object = members?.object?.type;
  const declaring =
    object?.kind === "record" ? lineage(classOf(object)).find(({ scope }) => scope.own(key)) : undefined;
  const penalty = (object && declaring && pathToBase(object, declaring.type)?.length) ?? 0;
  const ranked = (one: Viable): Viable =>
    penalty > 0 && one.object ? { ...one, object: { ...one.object, rank: CONVERSION, penalty } } : one;
  return [
    ...(members ? viableFunctions(sema, members.candidates, rest, span, { object: members.object }).map(ranked) : []),
    ...viableFunctions(sema, free, operands, span).filter((one) =>
      hasClass ? !losesToBuiltIn(one, operands) : takesEnum(one.symbol.type.parameters),
    ),
  ];
}

/** Calls the best operator function for the operands. It returns undefined if none is viable. */
function overloaded(sema: Sema, operator: string, operands: readonly Operand[], span: Span): Expr | undefined {
  if (!operands.some(isClass) && !operands.some(isEnum)) return undefined;
  if (operands.some(isUnknown)) return unknownExpr(span, operands.flatMap(knownParts));
  const viable = [
    ...operatorCandidates(sema, operator, operands, span),
    ...rewrittenCandidates(sema, operator, operands, span),
  ];
  if (viable.length > 0) {
    const best =
      bestOf(sema, viable) ??
      bestOf(
        sema,
        viable.filter(({ rewritten }) => rewritten !== "reversed"),
      );
    if (!best) return noMatch(sema, quoted(`operator${operator}`), [], viable, operands, span);
    return best.rewritten ? callRewritten(sema, operator, best, span) : callViable(sema, best, span);
  }
  const uncertain = operands.some(
    (operand) => "type" in operand && operand.type.kind === "record" && mayHaveMore(classOf(operand.type).scope),
  );
  return uncertain ? unknownExpr(span, operands.flatMap(knownParts)) : undefined;
}

/** Converts two pointers to related classes to a common type, which points to the base. */
function meet(sema: Sema, left: Expr, right: Expr): [Expr, Expr] {
  if (
    left.type.kind !== "pointer" ||
    right.type.kind !== "pointer" ||
    left.type.target.unqualified === right.type.target.unqualified
  )
    return [left, right];
  const towards = (from: Expr, target: types.Type, other: types.Type): Expr => {
    const to = types.pointerTo(types.qualify(other, target.qualifiers));
    if (!pathToBase(target, other)) return from;
    return pointerToBase(valueOf(sema, from), to) ?? convertOperand(sema, from, to);
  };
  const [a, b] = [left.type.target, right.type.target];
  return [towards(left, a, b), towards(right, b, a)];
}

function assignClass(sema: Sema, target: Expr, source: Operand, span: Span): Expr {
  const info = classOfObject(target);
  if (!info.type.record.complete || isUnknown(source))
    return sema.mistyped(span, `${quoted(target.type)} is incomplete`, target, ...knownParts(source));
  const candidates = assignmentOperators(sema, info);
  const viable = viableFunctions(sema, candidates, [source], span, { object: target });
  const best = bestOf(sema, viable);
  if (!best) return noMatch(sema, `'operator=' of ${quoted(target.type)}`, candidates, viable, [source], span);
  const { special, defaulted, home } = about(best.symbol);
  // A base's tail padding may hold another class's members, which a copy of all its bytes would overwrite.
  const bytes =
    defaulted &&
    special &&
    home === info.scope &&
    !info.nontrivial.has(special) &&
    info.dataSize === info.type.record.size;
  if (!bytes || isDeleted(sema, best.symbol)) return callViable(sema, best, span);
  const value = convertOperand(sema, source, info.type);
  return { kind: "assign", type: target.type, category: "lvalue", span, target: temporary(sema, target), value };
}

/** Returns the operand that a built-in assignment or increment changes. A class may convert to a reference to it. */
const modifiable = (sema: Sema, target: Expr): Expr => (isClass(target) && scalarOf(sema, target)) || target;

export function binaryOperator(sema: Sema, operator: string, first: Operand, second: Operand, span: Span): Expr {
  if (operator === "=" && "type" in first && isClass(first)) return assignClass(sema, first, second, span);
  const called = operator === "=" ? undefined : overloaded(sema, operator, [first, second], span);
  if (called) return called;
  const left = asExpression(sema, first);
  const compares = /^[=!<>]=$|^[<>]$|^<=>$/.test(operator);
  if (operator.endsWith("=") && !compares)
    return builtIn.assignment(sema, operator, modifiable(sema, left), second, span);
  const right = asExpression(sema, second);
  if (operator === ".*" || operator === "->*")
    return throughMemberPointer(sema, memberBase(sema, left, operator.slice(0, -1)), right, undefined, span);
  const pointer = [left, right].find(({ type }) => type.kind === "record" && asMemberPointer(type));
  if (pointer && (operator === "==" || operator === "!=")) {
    return compareMemberPointers(
      sema,
      operator,
      convertOperand(sema, left, pointer.type),
      convertOperand(sema, right, pointer.type),
      span,
    );
  }
  if (operator === ",") return builtIn.sequence(dropped(sema, left), right, span);
  if (operator === "[]") {
    const element = builtIn.subscript(sema, left, right, span);
    const expires = element.kind === "index" && left.type.kind === "array" && left.category === "xvalue";
    return expires ? { ...element, category: "xvalue" } : element;
  }
  const scoped = [left, right].some(({ type }) => isScopedEnum(type));
  if (scoped && (!compares || left.type.unqualified !== right.type.unqualified)) {
    return sema.mistyped(
      span,
      `'${operator}' cannot be applied to ${quoted(left.type)} and ${quoted(right.type)}`,
      left,
      right,
    );
  }
  if (operator === "<=>")
    return threeWayComparison(sema, ...meet(sema, valueOf(sema, left), valueOf(sema, right)), span);
  return builtIn.binaryOperation(sema, operator, ...meet(sema, left, right), span);
}

export function unaryOperator(sema: Sema, operator: string, operand: Expr, span: Span): Expr {
  return overloaded(sema, operator, [operand], span) ?? builtIn.unaryOperation(sema, operator, operand, span);
}

export function incrementOperator(sema: Sema, operator: string, target: Expr, postfix: boolean, span: Span): Expr {
  const marker = postfix ? [integerExpr(0, types.intType, span)] : [];
  return (
    overloaded(sema, operator, [target, ...marker], span) ??
    builtIn.increment(sema, operator, modifiable(sema, target), postfix, span)
  );
}

/** Returns whichever of two types is the other's base, or the second if they differ at most in qualifiers. */
function commonBase(a: types.Type, b: types.Type): types.Type | undefined {
  if (pathToBase(a, b)) return b;
  return pathToBase(b, a) ? a : undefined;
}

/** Analyses `?:`. The condition has already been converted to `bool`. */
export function conditionalOperator(sema: Sema, condition: Expr, first: Expr, second: Expr, span: Span): Expr {
  const [a, b] = [first.type, second.type];
  if ((a.kind === "void") !== (b.kind === "void")) {
    // One arm throws, so what comes after it is reached only for the other.
    const [then, otherwise] = [first, second].map((arm) =>
      arm.type.kind === "void" ? arm : discarded(integerExpr(0, types.intType, span)),
    );
    return builtIn.sequence(builtIn.choice(condition, then, otherwise, span), a.kind === "void" ? second : first, span);
  }
  const base = commonBase(a, b);
  const plain = [first, second].every((arm) => bitFieldWidth(arm) === undefined && arm.type.kind !== "void");
  if (base && plain && first.category === second.category && first.category !== "prvalue") {
    const type = types.withQualifiers(base, a.qualifiers | b.qualifiers);

    const [then, otherwise] = [first, second].map((arm): Expr => {
      const operand = toBase(arm, base);
      return operand.type === type
        ? operand
        : { kind: "convert", type, category: arm.category, span: arm.span, operand, explicit: false };
    });
    return builtIn.choice(condition, then, otherwise, span);
  }
  if (a.kind !== "record" && b.kind !== "record")
    return builtIn.conditional(sema, condition, ...meet(sema, first, second), span);
  if (base) {
    const [then, otherwise] = [first, second].map((arm) => copyClass(sema, arm, base.unqualified));
    const type = types.withQualifiers(base, a.qualifiers | b.qualifiers);
    return { ...builtIn.choice(condition, then, otherwise, span), type };
  }
  const [forwards, backwards] = [
    implicitConversion(sema, first, b.unqualified),
    implicitConversion(sema, second, a.unqualified),
  ];
  if (!forwards === !backwards) return builtIn.conditional(sema, condition, first, second, span);
  const type = (forwards ? b : a).unqualified;
  const [then, otherwise] = [first, second].map(
    (arm) => implicitConversion(sema, arm, type)?.apply() ?? unknownExpr(span, [arm]),
  );
  return builtIn.choice(condition, then, otherwise, span);
}

/** Applies the built-in `<=>` to two prvalues. */
export function threeWayComparison(sema: Sema, left: Expr, right: Expr, span: Span): Expr {
  const isReal = left.type.kind === "float" || right.type.kind === "float";
  const result = (name: string): Expr => ordering(sema, isReal ? "partial_ordering" : "strong_ordering", name, span);
  if (!types.isScalar(left.type) || !types.isScalar(right.type) || left.type.kind === "complex")
    return sema.mistyped(
      span,
      `'<=>' cannot be applied to ${quoted(left.type)} and ${quoted(right.type)}`,
      left,
      right,
    );
  return holding(left, (a) =>
    holding(right, (b) => {
      const is = (operator: ComparisonOperator): Expr => comparison(sema, operator, a, b, span);
      const last = isReal ? choice(is(">"), result("greater"), result("unordered"), span) : result("greater");
      return choice(is("=="), result("equivalent"), choice(is("<"), result("less"), last, span), span);
    }),
  );
}

/**
 * Returns the rewritten candidates of a comparison: `a != b` may be `!(a == b)`, `a < b` may be `(a <=> b) < 0`, and
 * each may take its operands in the other order.
 */
export function rewrittenCandidates(sema: Sema, operator: string, operands: readonly Operand[], span: Span): Viable[] {
  const isEquality = operator === "==" || operator === "!=";
  if (!sema.isCpp20 || operands.length !== 2 || !(isEquality || operator === "<=>" || RELATIONS.includes(operator)))
    return [];
  const used = isEquality ? "==" : "<=>";
  const forward = used === operator ? [] : operatorCandidates(sema, used, operands, span);
  const reversed = operatorCandidates(sema, used, operands.toReversed(), span);
  const isDefining = ({ symbol }: Viable): boolean =>
    symbol === sema.body?.symbol && about(symbol).key !== `operator${operator}`;
  return [
    ...forward.map((one): Viable => ({ ...one, rewritten: "forward" })),
    ...reversed.map((one): Viable => ({ ...one, rewritten: "reversed" })),
  ].filter((one) => !isDefining(one) || one.rewritten === "forward");
}

export function callRewritten(sema: Sema, operator: string, best: Viable, span: Span): Expr {
  const call = callViable(sema, best, span);
  if (operator === "==" || operator === "!=") return operator === "==" ? call : unaryOperation(sema, "!", call, span);
  const zero = literalZero(span);
  return best.rewritten === "reversed"
    ? binaryOperator(sema, operator, zero, call, span)
    : binaryOperator(sema, operator, call, zero, span);
}
