/** Enumerations and their constants. */
import { integerExpr, unknownExpr, wrapInteger } from "../../model/build.ts";
import * as types from "../../model/types.ts";
import type { Enumeration, IntegerType, Type } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { INTEGER_PAIRS } from "../expressions/arithmetic.ts";
import { fullValue } from "../expressions/expressions.ts";
import { declareName } from "../expressions/names.ts";
import { lookUpTag, type ValueEntity } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { attributedType, attributesAmong, type Attributes } from "./attributes.ts";
import { typeName } from "./declarators.ts";

const defined = new WeakSet<Type>();

export function newEnumeration(enumeration: Enumeration, underlying = types.unsignedType): IntegerType {
  const { name, size, signed, rank } = underlying;
  return types.newType<IntegerType>({ kind: "integer", name, size, signed, rank, enumeration });
}

/**
 * Sets an enumeration's underlying type. That is known only after its constants, so qualified variants may exist
 * already, and they change too.
 */
export function setUnderlying(type: IntegerType, { name, size, signed, rank }: IntegerType): void {
  for (const variant of [type, ...(type.derived?.values() ?? [])]) {
    if (variant.unqualified === type) Object.assign(variant, { name, size, signed, rank });
  }
}

/** Returns the first type of at least a given rank that holds all the values, as GCC chooses it. */
export function typeHolding(values: readonly bigint[], leastRank: number): IntegerType {
  const signed = values.some((value) => value < 0n);
  const candidates = INTEGER_PAIRS.slice(leastRank).map((pair) => pair[signed ? 0 : 1]);
  return (
    candidates.find((type) => values.every((value) => wrapInteger(value, type) === value)) ??
    candidates[candidates.length - 1]
  );
}

/** Declares the constants in the current scope. Each has the type that `typeFor` gives its value. */
export function declareEnumerators(
  sema: Sema,
  { enumeration }: IntegerType,
  body: Syntax.EnumeratorList,
  typeFor: (value: bigint) => Type,
): ValueEntity[] {
  const enumerators: [string, bigint][] = [];
  if (enumeration) enumeration.enumerators = enumerators;
  let next: bigint | undefined = 0n;
  return body.children.map((node) => {
    const name = node.field("name");
    const given = node.field("value");
    const value = given ? requireInteger(sema, fullValue(sema, given), "an enumerator's value") : next;
    next = value === undefined ? undefined : value + 1n;
    const wanted = value === undefined ? undefined : typeFor(value);
    if (value !== undefined && wanted?.kind === "integer" && wrapInteger(value, wanted) !== value)
      sema.error("type", name, `${value} does not fit in ${quoted(wanted.name)}`);
    if (value !== undefined) enumerators.push([name.text, value]);
    const entity: ValueEntity = {
      kind: "value",
      value: value === undefined ? unknownExpr(name) : integerExpr(value, typeFor(value), name),
      span: name,
    };
    declareName(sema, name.text, entity, name);
    return entity;
  });
}

export function valuesOf(constants: readonly ValueEntity[]): bigint[] {
  return constants.flatMap(({ value }) => (value.kind === "integer" ? [value.value] : []));
}

export function naturalType(value: bigint): IntegerType {
  return wrapInteger(value, types.intType) === value ? types.intType : typeHolding([value], types.intType.rank);
}

/** Chooses the underlying type of an enumeration that does not state one. */
export function chooseUnderlying(
  sema: Sema,
  type: IntegerType,
  constants: readonly ValueEntity[],
  attributes: Attributes,
): void {
  const isShort = attributes.packed ?? sema.context.options.shortEnums;
  const underlying = attributedType(
    sema,
    typeHolding(valuesOf(constants), isShort ? 1 : types.intType.rank),
    attributes,
  );
  if (underlying.kind === "integer") setUnderlying(type, underlying);
}

/** The type after an enumeration's colon, if it has one. */
export function statedUnderlying(sema: Sema, node: Syntax.EnumSpecifier): IntegerType | undefined {
  const base = node.field("underlying");
  const stated = base && typeName(sema, base).unqualified;
  if (stated && stated.kind !== "integer" && stated.kind !== "unknown")
    sema.error("type", base, `${quoted(stated)} is not an integer type`);
  return stated?.kind === "integer" ? stated : undefined;
}

export function enumSpecifier(
  sema: Sema,
  node: Syntax.EnumSpecifier,
  trailing: readonly Syntax.AttributeSpecifier[],
): Type {
  const settled = sema.definedTypes.get(node.start);
  if (settled) return settled;
  const [name, body] = [node.field("name"), node.field("body")];
  const known = name && (body ? sema.scope.tags?.get(name.text) : lookUpTag(sema.scope, name.text));
  if (name && known?.kind === "record")
    sema.redeclared(name, `${quoted(name.text)} is the tag of ${quoted(known)}`, known.record.span);
  const reused = known?.kind === "integer" && !(body && defined.has(known));
  if (name && known?.kind === "integer" && !reused)
    sema.redeclared(name, `${quoted(known)} is already defined`, known.enumeration?.span);
  const stated = statedUnderlying(sema, node);
  const type = reused ? known : newEnumeration({ name: name?.text, span: name ?? node, scoped: false }, stated);
  if (name && !known) sema.scope.setTag(name.text, type);
  if (!body) return type;

  defined.add(type);
  if (sema.frame.misreadings) sema.definedTypes.set(node.start, type);
  const attributes = attributesAmong(sema, [...node.children, ...trailing]);
  const constants = declareEnumerators(sema, type, body, (value) => (stated ? type : naturalType(value)));
  if (!stated) chooseUnderlying(sema, type, constants, attributes);
  for (const constant of constants) {
    if (constant.value.kind === "integer" && constant.value.type !== types.intType)
      constant.value = { ...constant.value, type };
  }
  return type;
}
