/** The builtin type traits that the standard headers are written with. */
import { TRAITS, type TraitName } from "../../../../preprocess/traits.ts";
import type { Span } from "../../../../source/text.ts";
import { boolExpr, unknownExpr } from "../../../model/build.ts";
import { directCallee, type Expr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { walk } from "../../../model/walk.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { typedBuiltin } from "../../expressions/queries.ts";
import type { Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { asMemberPointer } from "../classes/member-pointer-types.ts";
import { isAggregate } from "../classes/members.ts";
import { cannotThrow } from "../declarations/usage.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { isDependent } from "../templates/dependent.ts";
import { about, classOf, functions, lineage, pathToBase, type ClassInfo, type Special } from "../entities.ts";
import { construct, initializeObject } from "../overloading/initialization.ts";
import { checkDestructor } from "./calls.ts";
import { imaginary } from "./objects.ts";
import { binaryOperator } from "./operators.ts";
import { apart, asSubstitution, quietly } from "../state.ts";
import { readArguments } from "../templates/template-arguments.ts";
import { checkNotAbstract, pureMethod } from "../classes/virtuals.ts";
import { dropped } from "./temporaries.ts";

type Trait = (sema: Sema, given: Type[], span: Span) => boolean;

/** Returns an expression such as `std::declval` gives. */
function declval(type: Type, span: Span): Expr {
  const expires =
    !(type.kind === "pointer" && type.form === "lvalue-reference") && types.referent(type).kind !== "function";
  return { ...imaginary(types.referent(type), span), category: expires ? "xvalue" : "lvalue" };
}

const ofClasses =
  (test: (info: ClassInfo) => boolean): Trait =>
  (_, [type]) =>
    type.kind === "record" && test(classOf(type));

/**
 * Makes a trait that holds for scalars, and for classes that pass a test. For an array, it asks about the element type.
 */
const ofObjects =
  (test: (info: ClassInfo) => boolean): Trait =>
  (_, [type]) => {
    const element = types.innermostElement(type);
    return element.kind === "record" ? test(classOf(element)) : types.isScalar(element) && !types.isReference(element);
  };

type Attempt = (sema: Sema, given: Type[], span: Span) => Expr | undefined;

/** Makes a trait that holds if an operation compiles without special access, and its code passes a test. */
const compiles =
  (attempt: Attempt, test: (sema: Sema, code: Expr) => boolean = () => true): Trait =>
  (sema, given, span) => {
    if (given.some((type) => type.kind === "void")) return false;
    const make = asSubstitution(sema, "a trait", () => attempt(sema, given, span));
    const { result, failed } = apart(sema, sema.fileScope, () => quietly(sema, make));
    return !failed && (result === undefined || sema.withoutEvaluating(() => test(sema, result)));
  };

const assigning: Attempt = (sema, [to, from], span) =>
  binaryOperator(sema, "=", declval(to, span), declval(from, span), span);

const constructing: Attempt = (sema, [to, ...from], span) => {
  if (to.kind === "function" || !types.isComplete(to)) return sema.mistyped(span, "there can be no such object");
  checkNotAbstract(sema, to, span);
  checkDestructor(sema, types.innermostElement(to), span);
  const operands = from.map((type) => declval(type, span));
  const info = classOf(to);
  // A class whose default constructor does nothing may still lack one.
  const value =
    info && operands.length === 0
      ? construct(sema, info, [], span)
      : initializeObject(sema, to, { style: "parentheses", operands }, span);
  return value && dropped(sema, value);
};

/** Tests whether code calls only trivial special members. */
function isTrivial(_: Sema, code: Expr): boolean {
  let trivial = true;
  walk(code, (part) => {
    const symbol = part.kind === "call" ? directCallee(part) : undefined;
    const { defaulted, special, home } = (symbol && functions.get(symbol)) ?? {};
    if (part.kind === "call")
      trivial &&= defaulted === true && special !== undefined && home?.owner?.provided.has(special) === false;
    return trivial;
  });
  return trivial;
}

const lacks = (...specials: Special[]): Trait =>
  ofObjects(({ provided }) => !specials.some((special) => provided.has(special)));
const isTriviallyCopyable = lacks("copy", "move", "copy-assign", "move-assign", "destructor");
const isTrivialType: Trait = (sema, given, span) =>
  isTriviallyCopyable(sema, given, span) &&
  ofObjects(({ nontrivial, type }) => !nontrivial.has("default") || asMemberPointer(type) !== undefined)(
    sema,
    given,
    span,
  );
const isTriviallyDestructible: Trait = (_, [type]) =>
  classOf(types.innermostElement(type))?.provided.has("destructor") !== true;

function hasStandardLayout(info: ClassInfo): boolean {
  const holders = lineage(info).filter(({ members }) => members.length > 0);
  const isPlain = ({ type }: { type: Type }): boolean => {
    const inner = classOf(types.innermostElement(type));
    return inner ? hasStandardLayout(inner) : !types.isReference(type);
  };
  const accesses = holders.flatMap(({ scope, hidden }) =>
    [...(scope.names?.values() ?? [])].flatMap((one) => (one.kind === "field" ? [hidden.get(one)] : [])),
  );
  return (
    !info.isDynamic &&
    holders.length <= 1 &&
    new Set(accesses).size <= 1 &&
    holders.every(({ members }) => members.every(isPlain))
  );
}

/** Tests whether equal values of a type always have equal bytes. */
function hasNoPadding(type: Type): boolean {
  if (type.kind === "array") return hasNoPadding(type.element);
  if (type.kind !== "record") return type.kind === "integer" || (type.kind === "pointer" && !types.isReference(type));
  const fields = type.record.fields.filter((field) => !field.base || classOf(field.type)?.dataSize !== 0);
  const bits = fields.map((field) => field.bits?.width ?? 8 * sizeOf(field.type));
  const covered = type.record.tag === "union" ? Math.min(...bits) : bits.reduce((sum, width) => sum + width, 0);
  return covered === 8 * sizeOf(type) && fields.every((field) => hasNoPadding(field.type));
}

const isSame: Trait = (_, [a, b]) => a === b;

const hasForm =
  (form: types.PointerType["form"]): Trait =>
  (_, [type]) =>
    type.kind === "pointer" && type.form === form;

const constReferenceTo = (type: Type): Type =>
  types.pointerTo(types.qualify(types.referent(type), types.CONST), "lvalue-reference");

const destroying: Attempt = (sema, [type], span) => {
  if (type.kind === "function" || !types.isComplete(type)) return sema.mistyped(span, "there can be no such object");
  checkDestructor(sema, types.innermostElement(type), span);
  return undefined;
};

const converting: Attempt = (sema, [from, to], span) => {
  if (to.kind === "array" || to.kind === "function") return sema.mistyped(span, "nothing converts to this type");
  checkNotAbstract(sema, to, span);
  return convertOperand(sema, declval(from, span), to);
};

const isConvertible: Trait = (sema, given, span) =>
  given.every((type) => type.kind === "void") || compiles(converting)(sema, given, span);

const traits: Readonly<Record<TraitName, Trait>> = {
  __has_trivial_assign: lacks("copy-assign"),
  __has_trivial_constructor: lacks("default"),
  __has_trivial_copy: lacks("copy"),
  __has_trivial_destructor: isTriviallyDestructible,
  __has_unique_object_representations: (sema, given, span) =>
    isTriviallyCopyable(sema, given, span) && hasNoPadding(given[0]),
  __has_virtual_destructor: ofClasses(
    ({ destructor }) => destructor !== undefined && (about(destructor).flags & VIRTUAL) !== 0,
  ),
  __is_abstract: ofClasses((info) => pureMethod(info) !== undefined),
  __is_aggregate: (sema, given, span) =>
    given[0].kind === "array" || ofClasses((info) => isAggregate(sema, info))(sema, given, span),
  __is_assignable: compiles(assigning),
  __is_base_of: (_, [base, derived]) =>
    base.kind === "record" &&
    base.record.tag !== "union" &&
    !asMemberPointer(base) &&
    pathToBase(derived, base) !== undefined,
  __is_class: (_, [type]) =>
    type.kind === "record" && type.record.tag !== "union" && !asMemberPointer(type) && !type.record.lanes,
  __is_constructible: compiles(constructing),
  __is_const: (_, [type]) => (type.qualifiers & types.CONST) !== 0,
  __is_volatile: (_, [type]) => (type.qualifiers & types.VOLATILE) !== 0,
  __is_array: (_, [type]) => type.kind === "array",
  __is_function: (_, [type]) => type.kind === "function",
  __is_object: (_, [type]) => type.kind !== "function" && type.kind !== "void" && !types.isReference(type),
  __is_pointer: hasForm("pointer"),
  __is_void: (_, [type]) => type.kind === "void",
  __is_reference: (_, [type]) => types.isReference(type),
  __is_lvalue_reference: hasForm("lvalue-reference"),
  __is_rvalue_reference: hasForm("rvalue-reference"),
  __is_member_pointer: (_, [type]) => asMemberPointer(type) !== undefined,
  __is_convertible: isConvertible,
  __is_convertible_to: isConvertible,
  __is_destructible: compiles(destroying),
  __has_nothrow_constructor: compiles(constructing, cannotThrow),
  __has_nothrow_copy: (sema, [type], span) =>
    compiles(constructing, cannotThrow)(sema, [type, constReferenceTo(type)], span),
  __has_nothrow_assign: (sema, [type], span) =>
    compiles(assigning, cannotThrow)(
      sema,
      [types.pointerTo(types.referent(type), "lvalue-reference"), constReferenceTo(type)],
      span,
    ),
  __is_empty: ofClasses((info) => info.dataSize === 0 && info.type.record.tag !== "union"),
  __is_enum: (_, [type]) => type.kind === "integer" && type.enumeration !== undefined,
  __is_final: ofClasses((info) => info.final),
  __is_literal_type: isTriviallyDestructible,
  __is_nothrow_assignable: compiles(assigning, cannotThrow),
  __is_nothrow_constructible: compiles(constructing, cannotThrow),
  __is_pod: (sema, given, span) => isTrivialType(sema, given, span) && ofObjects(hasStandardLayout)(sema, given, span),
  __is_polymorphic: ofClasses((info) => info.isPolymorphic),
  __is_same: isSame,
  __is_same_as: isSame,
  __is_standard_layout: ofObjects(hasStandardLayout),
  __is_trivial: isTrivialType,
  __is_trivially_assignable: compiles(assigning, isTrivial),
  __is_trivially_constructible: compiles(constructing, isTrivial),
  __is_trivially_copyable: isTriviallyCopyable,
  __is_trivially_destructible: isTriviallyDestructible,
  __is_union: (_, [type]) => type.kind === "record" && type.record.tag === "union",
};

export function cppTrait(sema: Sema, node: Syntax.TraitExpression): Expr {
  const [{ text }, ...operands] = node.children;
  const name = TRAITS.find((one) => one === text);
  if (!name) return typedBuiltin(sema, node);
  const given = readArguments(sema, operands);
  if (given.some(isDependent)) return unknownExpr(node);
  const named = given.flatMap((argument) => (argument.kind === "type" ? [argument.type] : []));
  const needed = /same|assignable|convertible|base_of/.test(name) ? 2 : 1;
  return named.length < needed
    ? sema.mistyped(node, `this takes ${needed} types`)
    : boolExpr(traits[name](sema, named, node), node);
}
