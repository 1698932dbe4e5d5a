/** The constructors, assignment operators and destructors that the compiler declares and defines (C++17 15). */
import { known } from "../../../../source/invariant.ts";
import { addressOf, load, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Field } from "../../../model/types.ts";
import { selectField } from "../../expressions/members.ts";
import { forEachElement, fully, initializeAt, spread } from "../../expressions/objects.ts";
import { subscript } from "../../expressions/operators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { CONSTEXPR, INLINE } from "../../declarations/specifiers.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { synthesize } from "../declarations/bodies.ts";
import { makeFunction, sameSignature } from "../declarations/signatures.ts";
import { isNoexcept } from "../declarations/usage.ts";
import { settleComparison } from "../expressions/comparisons.ts";
import { forwardedParameters, imaginary, objectOf } from "../expressions/objects.ts";
import { addCallable, callablesIn, CONSTRUCTOR } from "../scopes.ts";
import { isEligible } from "../templates/constraints.ts";
import { compareConstraints } from "../templates/subsumption.ts";
import { toBase } from "./bases.ts";
import { destructorPrologue, initializeSubobjects } from "./constructors.ts";
import {
  about,
  classOf,
  classOfObject,
  functions,
  homeOf,
  ownerOf,
  pathToBase,
  type Callable,
  type ClassInfo,
  type FunctionInfo,
  type Special,
} from "../entities.ts";
import { apart, quietly } from "../state.ts";
import { ASSIGNMENT, declaredSpecial, ownFields, selectOwnField } from "./members.ts";

function identityOfSpecial(special: Special): Pick<FunctionInfo, "role" | "key"> {
  if (special === "destructor") return { role: "destructor", key: "~" };
  return special.endsWith("assign") ? { role: "method", key: ASSIGNMENT } : { role: "constructor", key: CONSTRUCTOR };
}

function declareImplicit(sema: Sema, info: ClassInfo, special: Special, deleted = false): FunctionSymbol {
  const assigns = special.endsWith("assign");
  const source = special.startsWith("move")
    ? types.pointerTo(info.type, "rvalue-reference")
    : types.pointerTo(types.qualify(info.type, types.CONST), "lvalue-reference");
  const { role, key } = identityOfSpecial(special);
  const span = info.type.record.span ?? { source: sema.text, start: 0, end: 0 };
  const result = assigns ? types.pointerTo(info.type, "lvalue-reference") : types.voidType;
  const parameters = special === "default" || special === "destructor" ? [] : [source];
  const symbol = makeFunction(
    sema,
    { key, home: info.scope, role, span, flags: INLINE | CONSTEXPR },
    { result, parameters },
  );
  const own = about(symbol);
  own.special = special;
  own.defaulted = true;
  own.deleted = deleted || undefined;
  own.define = () => defineDefaulted(sema, symbol, special);
  symbol.implicit = true;
  addCallable(sema, info.scope, key, symbol);
  return symbol;
}

/** Declares the implicit special members. This waits until they are looked up, since most structs never need them. */
function declareImplicitMembers(sema: Sema, info: ClassInfo): void {
  if (info.implicitMembersDeclared || !info.type.record.complete) return;
  info.implicitMembersDeclared = true;
  const has = (special: Special): boolean => declaredSpecial(info, special) !== undefined;
  const moves = has("move") || has("move-assign");
  const ownConstructors = info.constructors.some((one) => homeOf(one) === info.scope);
  if (!ownConstructors)
    declareImplicit(
      sema,
      info,
      "default",
      info.closure !== undefined && (!sema.isCpp20 || info.closure.captures.size > 0),
    );
  for (const special of ["copy", "copy-assign"] as const)
    if (!has(special)) declareImplicit(sema, info, special, moves);
  if (moves || has("copy") || has("copy-assign") || has("destructor")) return;
  for (const special of ["move", "move-assign"] as const) declareImplicit(sema, info, special);
}

export function constructorsOf(sema: Sema, info: ClassInfo): readonly Callable[] {
  declareImplicitMembers(sema, info);
  return info.constructors;
}

export function assignmentOperators(sema: Sema, info: ClassInfo): readonly Callable[] {
  declareImplicitMembers(sema, info);
  return callablesIn(info.scope, ASSIGNMENT);
}

export function destructorOf(sema: Sema, info: ClassInfo): FunctionSymbol {
  return info.destructor ?? declareImplicit(sema, info, "destructor");
}

/** Selects a base or a member of an object that may itself be a base. */
const partOf = (object: Expr, field: Field): Expr =>
  field.virtual ? toBase(object, field.type) : selectOwnField(object, field);

function assignPart(sema: Sema, target: Expr, source: Expr): Expr {
  if (target.type.kind !== "array") return sema.cppRecursion.binaryOperator(sema, "=", target, source, target.span);
  const [first] = spread(sema, source);
  const from = (index: Expr): Expr => ({ ...subscript(sema, first, index, source.span), category: source.category });
  return forEachElement(sema, ...spread(sema, target), (element, index) => assignPart(sema, element, from(index)));
}

function defaultedBody(sema: Sema, special: Special, object: Expr, other: Expr | undefined): Stmt[] {
  const { span } = object;
  const info = classOfObject(object);
  const blocks = (type: types.Type): boolean => classOf(types.innermostElement(type))?.provided.has(special) === true;
  const anonymous = ownFields(info).flatMap(({ name, type }) =>
    name === undefined && type.kind === "record" && type.record.tag === "union" ? type.record.fields : [],
  );
  const variants = info.type.record.tag === "union" ? ownFields(info) : anonymous;
  if (special !== "default" && variants.some(({ type }) => blocks(type)))
    sema.error("type", span, "a member of this union has a function of its own for this");
  if (special === "destructor") return destructorPrologue(sema, object, span);
  if (!other) return initializeSubobjects(sema, object, () => undefined);
  const source: Expr = special.startsWith("move") ? { ...other, category: "xvalue" } : other;
  const assigns = special.endsWith("assign");
  const returned: Stmt[] = assigns ? [{ kind: "return", span, value: addressOf(object) }] : [];
  if (info.type.record.tag === "union") {
    return [expressionStatement(initializeAt(object, load(source))), ...returned];
  }
  const copied = (field: Field): Expr =>
    types.isReference(field.type)
      ? addressOf(selectField(source, field))
      : sema.cppRecursion.copyOf(sema, partOf(source, field));
  if (!assigns) return initializeSubobjects(sema, object, copied);
  const assigned = [...info.bases, ...ownFields(info)].map((field) => {
    if (types.isReference(field.type))
      return sema.mistyped(span, `the reference ${quoted(field.name ?? "")} cannot be assigned`);
    return fully(sema, () => assignPart(sema, partOf(object, field), partOf(source, field)));
  });
  return [...assigned.map((expr) => expressionStatement(expr)), ...returned];
}

export function defineDefaulted(sema: Sema, symbol: FunctionSymbol, special: Special): void {
  synthesize(sema, symbol, ([self, other], span) =>
    defaultedBody(sema, special, objectOf(self, span), other && variableExpr(other, span)),
  );
}

/** Tests whether a function is deleted. A defaulted function is deleted if its body would have an error. */
export function isDeleted(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = functions.get(symbol);
  if (info?.comparesIn) settleComparison(sema, symbol);
  if (!info?.defaulted || info.deleted !== undefined) return info?.deleted ?? false;
  info.deleted = false;
  const special = known(info.special, "the kind of a defaulted member");
  const [object, other] = symbol.type.parameters.map((type) =>
    imaginary(type.kind === "pointer" ? type.target : type, symbol.span),
  );
  if (!ownerOf(info).nontrivial.has(special) && !special.endsWith("assign")) return false;
  info.deleted = apart(sema, info.home, () => quietly(sema, () => defaultedBody(sema, special, object, other)).failed);
  return info.deleted;
}

const inherited = new WeakMap<ClassInfo, Map<FunctionSymbol, FunctionSymbol>>();

/** Returns the constructor of a derived class that forwards its arguments to an inherited constructor. */
export function inheritedConstructor(sema: Sema, info: ClassInfo, original: FunctionSymbol): FunctionSymbol {
  const made = inherited.get(info) ?? new Map<FunctionSymbol, FunctionSymbol>();
  inherited.set(info, made);
  const existing = made.get(original);
  if (existing) return existing;
  const { signature, flags } = about(original);
  const declaring = ownerOf(about(original));
  const symbol = makeFunction(
    sema,
    { key: CONSTRUCTOR, home: info.scope, role: "constructor", span: original.span, flags: flags | INLINE },
    signature,
  );
  symbol.linkage = "internal";
  symbol.linkName = sema.uniqueName(".inherited_constructor");
  symbol.implicit = true;
  symbol.noThrow = isNoexcept(sema, original);
  const path = known(pathToBase(info.type, declaring.type), "the base of an inherited constructor");
  const shared = path.findLast(({ virtual }) => virtual);
  const step = info.virtualBases.find(({ type }) => type === shared?.type) ?? path[0];
  const base = classOf(step.type);
  const target = base === declaring ? original : inheritedConstructor(sema, base, original);
  about(symbol).define = () =>
    synthesize(sema, symbol, ([self, ...rest], span) =>
      initializeSubobjects(sema, objectOf(self, span), (field) =>
        field === step
          ? sema.cppRecursion.constructorCall(sema, base, span, (pointer) =>
              forwardedParameters(sema, rest, (given) =>
                sema.cppRecursion.callFunction(sema, target, [pointer, ...given], span),
              ),
            )
          : undefined,
      ),
    );
  made.set(original, symbol);
  return symbol;
}

/** Keeps, for each kind of special member, only the most constrained of those whose constraints hold (C++20 11.4.3). */
export function dropIneligibleMembers(sema: Sema, info: ClassInfo): void {
  const special = info.methods.filter((symbol) => about(symbol).special);
  if (!special.some((symbol) => about(symbol).requirement)) return;
  const eligible = special.filter((symbol) => isEligible(sema, symbol));
  const beats = (other: FunctionSymbol, symbol: FunctionSymbol): boolean =>
    about(other).special === about(symbol).special &&
    sameSignature(about(other).signature, about(symbol).signature) &&
    compareConstraints(sema, other, symbol) > 0;
  const kept = eligible.filter((symbol) => !eligible.some((other) => beats(other, symbol)));
  for (const symbol of special.filter((one) => !kept.includes(one))) {
    about(symbol).isEligible = false;
    const isReplaced = kept.some((other) => about(other).special === about(symbol).special);
    if (isReplaced) info.methods.splice(info.methods.indexOf(symbol), 1);
    else {
      about(symbol).deleted = true;
      about(symbol).defaulted = false;
    }
  }
  info.destructor = kept.find((symbol) => about(symbol).special === "destructor") ?? info.destructor;
}
