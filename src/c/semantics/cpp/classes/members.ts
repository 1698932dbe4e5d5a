/** Questions about the members that a class has already declared. */
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Field, Type } from "../../../model/types.ts";
import { EXPLICIT, VIRTUAL } from "../../declarations/specifiers.ts";
import { selectField } from "../../expressions/members.ts";
import type { FunctionSet } from "../../expressions/operands.ts";
import { lookUpIn } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import { about, classOf, lineage, ownerOf, type Callable, type ClassInfo, type Special } from "../entities.ts";

export const VIRTUAL_POINTER = ".vptr";

/** Returns the data members of a class in order, without its bases, its padding and its vtable pointer. */
export function ownFields({ type }: ClassInfo): Field[] {
  return type.record.fields.filter(
    (field) => !field.base && field.name !== VIRTUAL_POINTER && !(field.bits && field.name === undefined),
  );
}

/** Selects a data member of an object. A `mutable` member is not const even if the object is. */
export function selectOwnField(object: Expr, field: Field): Expr {
  const member = selectField(object, field);
  const entity = classOf(object.type)?.scope.own(field.name ?? "");
  if (entity?.kind !== "field" || !entity.mutable) return member;
  return { ...member, type: types.withQualifiers(member.type, member.type.qualifiers & ~types.CONST) };
}

export const ASSIGNMENT = "operator=";

export function specialKind(symbol: FunctionSymbol): Special | undefined {
  const info = about(symbol);
  const { role, key, signature } = info;
  const [first] = signature.parameters;
  if (role === "destructor") return "destructor";
  if (role === "constructor" && signature.required === 0) return "default";
  if (!first || signature.required > 1 || types.referent(first).unqualified !== ownerOf(info).type) return undefined;
  const moves = first.kind === "pointer" && first.form === "rvalue-reference";
  if (role === "constructor") return moves ? "move" : "copy";
  if (key !== ASSIGNMENT) return undefined;
  return moves ? "move-assign" : "copy-assign";
}

export function isUserProvided(symbol: FunctionSymbol): boolean {
  return !about(symbol).defaulted && !about(symbol).deleted;
}

export function declaredSpecial(info: ClassInfo, special: Special): FunctionSymbol | undefined {
  return info.methods.find((symbol) => about(symbol).special === special);
}

export function needsDestruction(type: Type): boolean {
  return classOf(types.innermostElement(type))?.nontrivial.has("destructor") ?? false;
}

export function needsConstruction(type: Type): boolean {
  return classOf(types.innermostElement(type))?.nontrivial.has("default") ?? false;
}

export function isAggregate(sema: Sema, info: ClassInfo): boolean {
  const blocks = (one: Callable): boolean =>
    one.kind !== "function" ||
    (sema.isCpp20 ? !one.implicit : isUserProvided(one)) ||
    (about(one).flags & (EXPLICIT | VIRTUAL)) !== 0;
  return (
    !info.hasHiddenFields &&
    !info.isDynamic &&
    !info.closure &&
    !info.inheritsConstructors &&
    !info.constructors.some(blocks)
  );
}

/** Returns the member functions of a name in an object's class, if it has any. */
export function methodsOf(object: Expr, name: string): FunctionSet | undefined {
  const info = classOf(object.type);
  const entity = info && lookUpIn(info.scope, name);
  return entity?.kind === "overloads"
    ? { kind: "functions", span: object.span, name, candidates: entity.functions, object }
    : undefined;
}

export function conversionFunctions(info: ClassInfo): Callable[] {
  const found: Callable[] = [];
  const resultOf = (one: Callable): Type | undefined => (one.kind === "function" ? one.type.result : undefined);
  for (const { conversions } of lineage(info)) {
    found.push(
      ...conversions.filter((one) => !resultOf(one) || !found.some((nearer) => resultOf(nearer) === resultOf(one))),
    );
  }
  return found;
}

/** Returns the functions that implicitly convert a class to a number or a pointer. */
export function scalarConversions(type: Type): Callable[] {
  const info = classOf(type);
  const yieldsScalar = (one: Callable): boolean =>
    one.kind === "function" && !(about(one).flags & EXPLICIT) && types.isScalar(types.referent(one.type.result));
  return info ? conversionFunctions(info).filter(yieldsScalar) : [];
}

/** Tests whether `extern template` covers a class. It covers the nested classes of an instance too. */
export function isClassDefinedElsewhere(info: ClassInfo | undefined): boolean {
  return info !== undefined && (info.instance ? info.isDefinedElsewhere : isClassDefinedElsewhere(info.home.owner));
}
