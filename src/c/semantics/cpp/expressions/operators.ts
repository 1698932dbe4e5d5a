/** Operators on classes and enumerations. Where no function takes the operands, the built-in operator is tried. */
import type { Span } from "../../../../source/text.ts";
import { integerExpr, unknownExpr } from "../../../model/build.ts";
import { type Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import { bitFieldWidth } from "../../expressions/arithmetic.ts";
import { discarded, valueOf } from "../../expressions/conversions.ts";
import { asExpression } from "../../expressions/expressions.ts";
import { memberBase } from "../../expressions/members.ts";
import { knownParts, type Operand } from "../../expressions/operands.ts";
import * as builtIn from "../../expressions/operators.ts";
import { lookUp, type Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { withAssociated } from "../overloading/associated.ts";
import { scalarConversions, scalarOf } from "../overloading/user-conversions.ts";
import { callSet, callViable, methodsOf } from "./calls.ts";
import { pointerToBase, toBase } from "./casts.ts";
import { CONVERSION, convertOperand, implicitConversion, isScopedEnum, USER } from "../overloading/conversions.ts";
import { about, classOf, homeOf, lineage, pathToBase } from "../entities.ts";
import { copyClass } from "../overloading/initialization.ts";
import { declaredBefore, mayHaveMore } from "../lookup.ts";
import { asMemberPointer, compareMemberPointers, throughMemberPointer } from "../classes/member-pointers.ts";
import { bestOf, isUnknown, noMatch, viableFunctions, type Viable } from "../overloading/overloads.ts";
import { assignmentOperators, isDeleted } from "../classes/special-members.ts";
import { callRewritten, rewrittenCandidates, threeWayComparison } from "./comparisons.ts";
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

/** The member and free functions for an operator that can take the operands. */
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
  const declaring = object && lineage(classOf(object)!).find(({ scope }) => scope.own(key));
  const penalty = (declaring && pathToBase(object, declaring.type)?.length) ?? 0;
  const ranked = (one: Viable): Viable =>
    penalty > 0 && one.object ? { ...one, object: { ...one.object, rank: CONVERSION, penalty } } : one;
  return [
    ...(members ? viableFunctions(sema, members.candidates, rest, span, { object: members.object }).map(ranked) : []),
    ...viableFunctions(sema, free, operands, span).filter((one) =>
      hasClass ? !losesToBuiltIn(one, operands) : takesEnum(one.symbol.type.parameters),
    ),
  ];
}

/** Undefined if no function takes the operands. */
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
    (operand) => "type" in operand && operand.type.kind === "record" && mayHaveMore(classOf(operand.type)!.scope),
  );
  return uncertain ? unknownExpr(span, operands.flatMap(knownParts)) : undefined;
}

/** Two pointers to related classes meet at the base. */
function meet(sema: Sema, left: Expr, right: Expr): [Expr, Expr] {
  if (
    left.type.kind !== "pointer" ||
    right.type.kind !== "pointer" ||
    left.type.target.unqualified === right.type.target.unqualified
  )
    return [left, right];
  const towards = (from: Expr, other: types.PointerType): Expr => {
    const { target } = from.type as types.PointerType;
    const to = types.pointerTo(types.qualify(other.target, target.qualifiers));
    return pathToBase(target, other.target)
      ? (pointerToBase(valueOf(sema, from), to) ?? implicitConversion(sema, from, to)!.apply())
      : from;
  };
  return [towards(left, right.type), towards(right, left.type)];
}

function assignClass(sema: Sema, target: Expr, source: Operand, span: Span): Expr {
  const info = classOf(target.type)!;
  if (!info.type.record.complete || isUnknown(source))
    return sema.mistyped(span, `${quoted(target.type)} is incomplete`, target, ...knownParts(source));
  const candidates = assignmentOperators(sema, info);
  const viable = viableFunctions(sema, candidates, [source], span, { object: target });
  const best = bestOf(sema, viable);
  if (!best) return noMatch(sema, `'operator=' of ${quoted(target.type)}`, candidates, viable, [source], span);
  const { special, defaulted, home } = about(best.symbol);
  // A base's tail padding may hold another class's members, which a copy of all its bytes would overwrite.
  const bytes =
    defaulted && home === info.scope && !info.nontrivial.has(special!) && info.dataSize === info.type.record.size;
  if (!bytes || isDeleted(sema, best.symbol)) return callViable(sema, best, span);
  const value = implicitConversion(sema, source, info.type)!.apply();
  return { kind: "assign", type: target.type, category: "lvalue", span, target: temporary(sema, target), value };
}

/** A built-in operator may change what an object converts to. */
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
  if (operator === "[]") return builtIn.subscript(sema, left, right, span);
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

/** Applies `operator->` for as long as there is one. */
export function arrowTarget(sema: Sema, object: Expr): Expr {
  const seen = new Set<types.Type>();
  for (
    let set = methodsOf(object, "operator->");
    set && !seen.has(object.type);
    set = methodsOf(object, "operator->")
  ) {
    seen.add(object.type);
    object = callSet(sema, set, [], object.span);
  }
  return object.type.kind === "record" && mayHaveMore(classOf(object.type)!.scope)
    ? unknownExpr(object.span, [object])
    : object;
}

/** `condition` is a `bool`. */
export function conditionalOperator(sema: Sema, condition: Expr, first: Expr, second: Expr, span: Span): Expr {
  const [a, b] = [first.type, second.type];
  if ((a.kind === "void") !== (b.kind === "void")) {
    // One arm throws, so what comes after it is reached only for the other.
    const [then, otherwise] = [first, second].map((arm) =>
      arm.type.kind === "void" ? arm : discarded(integerExpr(0, types.intType, span)),
    );
    return builtIn.sequence(builtIn.choice(condition, then, otherwise, span), a.kind === "void" ? second : first, span);
  }
  const base = pathToBase(a, b) ? b : pathToBase(b, a) ? a : undefined;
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
