/** The constructors, assignment operators and destructors that the compiler declares and defines (C++17 15). */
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
import { forwardedParameters, objectOf, synthesize } from "../declarations/bodies.ts";
import { callFunction } from "../expressions/calls.ts";
import { toBase } from "../expressions/casts.ts";
import { settleComparison } from "../expressions/comparisons.ts";
import { isNoexcept } from "../statements/exceptions.ts";
import { isEligible } from "../templates/constraints.ts";
import { compareConstraints } from "../templates/subsumption.ts";
import { destructorPrologue, initializeSubobjects, ownFields } from "./constructors.ts";
import {
  about,
  classOf,
  functions,
  homeOf,
  pathToBase,
  type Callable,
  type ClassInfo,
  type Special,
} from "../entities.ts";
import { addCallable, callablesIn, CONSTRUCTOR, makeFunction, sameSignature } from "../declarations/functions.ts";
import { constructorCall, copyOf } from "../overloading/initialization.ts";
import { imaginary } from "../expressions/names.ts";
import { binaryOperator } from "../expressions/operators.ts";
import { apart, quietly } from "../state.ts";

const ASSIGNMENT = "operator=";

export function specialKind(symbol: FunctionSymbol): Special | undefined {
  const { role, key, home, signature } = about(symbol);
  const [first] = signature.parameters;
  if (role === "destructor") return "destructor";
  if (role === "constructor" && signature.required === 0) return "default";
  if (!first || signature.required > 1 || types.referent(first).unqualified !== home.owner!.type) return undefined;
  const moves = first.kind === "pointer" && first.form === "rvalue-reference";
  return role === "constructor"
    ? moves
      ? "move"
      : "copy"
    : key === ASSIGNMENT
      ? moves
        ? "move-assign"
        : "copy-assign"
      : undefined;
}

export function isUserProvided(symbol: FunctionSymbol): boolean {
  return !about(symbol).defaulted && !about(symbol).deleted;
}

export function declaredSpecial(info: ClassInfo, special: Special): FunctionSymbol | undefined {
  return info.methods.find((symbol) => about(symbol).special === special);
}

function declareImplicit(sema: Sema, info: ClassInfo, special: Special, deleted = false): FunctionSymbol {
  const assigns = special.endsWith("assign");
  const source = special.startsWith("move")
    ? types.pointerTo(info.type, "rvalue-reference")
    : types.pointerTo(types.qualify(info.type, types.CONST), "lvalue-reference");
  const role = assigns ? "method" : special === "destructor" ? "destructor" : "constructor";
  const key = assigns ? ASSIGNMENT : special === "destructor" ? "~" : CONSTRUCTOR;
  const span = info.type.record.span ?? { source: sema.text, start: 0, end: 0 };
  const result = assigns ? types.pointerTo(info.type, "lvalue-reference") : types.voidType;
  const parameters = special === "default" || special === "destructor" ? [] : [source];
  const symbol = makeFunction(
    sema,
    { key, home: info.scope, role, span, flags: INLINE | CONSTEXPR },
    { result, parameters },
  );
  Object.assign(about(symbol), {
    special,
    defaulted: true,
    deleted: deleted || undefined,
    define: () => defineDefaulted(sema, symbol),
  });
  addCallable(sema, info.scope, key, Object.assign(symbol, { implicit: true }));
  return symbol;
}

/** They are declared when first looked for, since most structs never need them. */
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

/** Of an object that need not be whole. */
const partOf = (object: Expr, field: Field): Expr =>
  field.virtual ? toBase(object, field.type) : selectField(object, field);

function assignPart(sema: Sema, target: Expr, source: Expr): Expr {
  if (target.type.kind !== "array") return binaryOperator(sema, "=", target, source, target.span);
  const [first] = spread(sema, source);
  const from = (index: Expr): Expr => ({ ...subscript(sema, first, index, source.span), category: source.category });
  return forEachElement(sema, ...spread(sema, target), (element, index) => assignPart(sema, element, from(index)));
}

function defaultedBody(sema: Sema, special: Special, object: Expr, other: Expr | undefined): Stmt[] {
  const { span } = object;
  const info = classOf(object.type)!;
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
    types.isReference(field.type) ? addressOf(selectField(source, field)) : copyOf(sema, partOf(source, field));
  if (!assigns) return initializeSubobjects(sema, object, copied);
  const assigned = [...info.bases, ...ownFields(info)].map((field) => {
    if (types.isReference(field.type))
      return sema.mistyped(span, `the reference ${quoted(field.name!)} cannot be assigned`);
    return fully(sema, () => assignPart(sema, partOf(object, field), partOf(source, field)));
  });
  return [...assigned.map((expr) => expressionStatement(expr)), ...returned];
}

export function defineDefaulted(sema: Sema, symbol: FunctionSymbol): void {
  synthesize(sema, symbol, ([self, other], span) =>
    defaultedBody(sema, about(symbol).special!, objectOf(self, span), other && variableExpr(other, span)),
  );
}

/** A defaulted function is deleted if its body would have an error. */
export function isDeleted(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = functions.get(symbol);
  if (info?.comparesIn) settleComparison(sema, symbol);
  if (!info?.defaulted || info.deleted !== undefined) return info?.deleted ?? false;
  info.deleted = false;
  const { owner } = info.home;
  const [object, other] = symbol.type.parameters.map((type) =>
    imaginary((type as types.PointerType).target, symbol.span),
  );
  const simple = !owner!.nontrivial.has(info.special!) && !info.special!.endsWith("assign");
  return (info.deleted =
    !simple &&
    apart(sema, info.home, () => quietly(sema, () => defaultedBody(sema, info.special!, object, other)).failed));
}

const inherited = new WeakMap<ClassInfo, Map<FunctionSymbol, FunctionSymbol>>();

/** The constructor of a class that passes its arguments to one of a base's. */
export function inheritedConstructor(sema: Sema, info: ClassInfo, original: FunctionSymbol): FunctionSymbol {
  const made = inherited.get(info) ?? new Map<FunctionSymbol, FunctionSymbol>();
  inherited.set(info, made);
  if (made.has(original)) return made.get(original)!;
  const { signature, flags, home } = about(original);
  const symbol = makeFunction(
    sema,
    { key: CONSTRUCTOR, home: info.scope, role: "constructor", span: original.span, flags: flags | INLINE },
    signature,
  );
  Object.assign(symbol, {
    linkage: "internal",
    linkName: sema.uniqueName(".inherited_constructor"),
    implicit: true,
    noThrow: isNoexcept(sema, original),
  });
  const path = pathToBase(info.type, home.owner!.type)!;
  const shared = path.findLast(({ virtual }) => virtual);
  const step = shared ? info.virtualBases.find(({ type }) => type === shared.type)! : path[0];
  const base = classOf(step.type)!;
  const target = base === home.owner ? original : inheritedConstructor(sema, base, original);
  about(symbol).define = () =>
    synthesize(sema, symbol, ([self, ...rest], span) =>
      initializeSubobjects(sema, objectOf(self, span), (field) =>
        field === step
          ? constructorCall(sema, base, span, (pointer) =>
              forwardedParameters(sema, rest, (given) => callFunction(sema, target, [pointer, ...given], span)),
            )
          : undefined,
      ),
    );
  made.set(original, symbol);
  return symbol;
}

/** Of a class's special members of one kind, only the most constrained of those whose constraints hold counts (C++20 11.4.3). */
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
    else Object.assign(about(symbol), { deleted: true, defaulted: false });
  }
  info.destructor = kept.find((symbol) => about(symbol).special === "destructor") ?? info.destructor;
}
