/** The builtin type traits that the standard headers are written with. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { boolExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import type { Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { isDependent } from "../templates/dependent.ts";
import { about, classOf, isPolymorphic, pathToBase, type ClassInfo } from "../entities.ts";
import { initializeObject, isAggregate } from "../overloading/initialization.ts";
import { asMemberPointer } from "../classes/member-pointers.ts";
import { checkDestructor } from "./calls.ts";
import { imaginary } from "./names.ts";
import { binaryOperator } from "./operators.ts";
import { asSubstitution, quietly } from "../state.ts";
import { readArguments } from "../templates/template-arguments.ts";
import { needsDestruction } from "./temporaries.ts";
import { pureMethod } from "../classes/virtuals.ts";

type Trait = (sema: Sema, given: Type[], span: Span) => boolean;

/** What `std::declval` gives. */
function declval(type: Type, span: Span): Expr {
  const expires =
    !(type.kind === "pointer" && type.form === "lvalue-reference") && types.referent(type).kind !== "function";
  return { ...imaginary(types.referent(type), span), category: expires ? "xvalue" : "lvalue" };
}

const ofClasses =
  (test: (info: ClassInfo) => boolean): Trait =>
  (_, [type]) =>
    type.kind === "record" && test(classOf(type)!);

/** True of scalars, and of classes that pass a test; an array is as its elements are. */
const ofObjects =
  (test: (info: ClassInfo) => boolean): Trait =>
  (_, [type]) => {
    const element = types.innermostElement(type);
    return element.kind === "record" ? test(classOf(element)!) : types.isScalar(element) && !types.isReference(element);
  };

const compiles =
  (attempt: (sema: Sema, given: Type[], span: Span) => unknown): Trait =>
  (sema, given, span) =>
    given.every((type) => type.kind !== "void") &&
    !quietly(
      sema,
      asSubstitution(sema, "a trait", () => attempt(sema, given, span)),
    ).failed;

function traitNamed(name: string): Trait {
  const traits: Record<string, Trait> = {
    __is_same: (_, [a, b]) => a === b,
    __is_class: (_, [type]) => type.kind === "record" && type.record.tag !== "union" && !asMemberPointer(type),
    __is_union: (_, [type]) => type.kind === "record" && type.record.tag === "union",
    __is_enum: (_, [type]) => type.kind === "integer" && type.enumeration !== undefined,
    __is_base_of: (_, [base, derived]) => base.kind === "record" && pathToBase(derived, base) !== undefined,
    __is_abstract: ofClasses((info) => pureMethod(info) !== undefined),
    __is_aggregate: (sema, given, span) => given[0].kind === "array" || ofClasses(isAggregate)(sema, given, span),
    __is_empty: ofClasses((info) => info.dataSize === 0),
    __is_final: ofClasses((info) => info.final),
    __is_polymorphic: ofClasses(isPolymorphic),
    __has_virtual_destructor: ofClasses(
      ({ destructor }) => destructor !== undefined && (about(destructor).flags & VIRTUAL) !== 0,
    ),
    __has_trivial_destructor: (_, [type]) => !needsDestruction(type),
    __is_pod: ofObjects((info) => info.nontrivial.size === 0 && info.tables.length === 0),
    __is_trivial: ofObjects((info) => info.nontrivial.size === 0),
    __is_standard_layout: ofObjects(
      (info) =>
        info.tables.length === 0 &&
        (info.members.length === 0 || info.bases.every((base) => classOf(base.type)!.dataSize === 0)),
    ),
    __is_trivially_copyable: ofObjects(({ nontrivial }) => [...nontrivial].every((special) => special === "default")),
    __is_assignable: compiles((sema, [to, from], span) =>
      binaryOperator(sema, "=", declval(to, span), declval(from, span), span),
    ),
    __is_constructible: (sema, given, span) =>
      !pureMethod(classOf(given[0])) &&
      compiles((_, [to, ...from]) => {
        initializeObject(sema, to, { style: "parentheses", operands: from.map((type) => declval(type, span)) }, span);
        checkDestructor(sema, to, span);
      })(sema, given, span),
    __is_convertible_to: (sema, given, span) =>
      given.every((type) => type.kind === "void") ||
      compiles((_, [from, to]) => convertOperand(sema, declval(from, span), to))(sema, given, span),
  };
  return traits[name];
}

export function cppTrait(sema: Sema, node: SyntaxNode): Expr {
  const [name, ...operands] = node.children;
  const given = readArguments(sema, operands);
  if (given.some(isDependent)) return unknownExpr(node);
  const named = given.flatMap((argument) => (argument.kind === "type" ? [argument.type] : []));
  const needed = /same|assignable|convertible|base_of/.test(name.text) ? 2 : 1;
  return named.length < needed
    ? sema.mistyped(node, `this takes ${needed} types`)
    : boolExpr(traitNamed(name.text)(sema, named, node), node);
}
