/** The ways in which C++ initializes an object (C++17 11.6). Each returns the prvalue that builds the object. */
import { spanText, type Span } from "../../../../source/text.ts";
import { convert, dereference, integerExpr, lengthExpr, load, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import type { Field, Type } from "../../../model/types.ts";
import { valueOf } from "../../expressions/conversions.ts";
import { initialize, initializeAggregate, zeroOf } from "../../declarations/initializers.ts";
import { initializeAt, spread } from "../../expressions/objects.ts";
import { knownParts, type Braces, type Operand } from "../../expressions/operands.ts";
import { arithmetic, holding, offsetPointer, sequence, subscript } from "../../expressions/operators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { toBase } from "../classes/bases.ts";
import { asMemberPointer } from "../classes/member-pointer-types.ts";
import { isAggregate, isUserProvided, needsConstruction } from "../classes/members.ts";
import { asImmediate, callArguments, callFunction } from "../expressions/calls.ts";
import { constructing, isUnknown, nothing, referredTo } from "../expressions/objects.ts";
import { convertOperand, implicitConversion } from "./conversions.ts";
import { about, classOf, classOfObject, listElement, pathToBase, type Callable, type ClassInfo } from "../entities.ts";
import { patternOf } from "../templates/function-templates.ts";
import { nullMemberPointer } from "../classes/member-pointers.ts";
import { bestOf, noMatch, viableFunctions, type OverloadOptions, type Viable } from "./overloads.ts";
import { constructorsOf, inheritedConstructor, isDeleted } from "../classes/special-members.ts";
import { narrows } from "./narrowing.ts";
import { tentatively } from "../state.ts";
import { destroy, guarded, initializeEach, temporary } from "../expressions/temporaries.ts";
import { compareConversions, EXACT, USER, type Conversion, type ConversionOptions } from "./ranks.ts";

/** An initializer is `= x`, `(x, y)`, or `{x}`, whose one operand is the braced list. */
export interface Initializer {
  readonly style: "equals" | "braces" | "parentheses";
  readonly operands: readonly Operand[];
}

export function constructWith(sema: Sema, info: ClassInfo, viable: Viable, span: Span, zeroFirst = false): Expr {
  const own = about(viable.symbol).home === info.scope;
  const { special, defaulted } = about(viable.symbol);
  if (special === "default" && asMemberPointer(info.type)) return nullMemberPointer(info.type, span);
  const given = callArguments(sema, viable, span);
  if (own && defaulted && special && !info.nontrivial.has(special) && !isDeleted(sema, viable.symbol)) {
    return special === "default" ? zeroOf(info.type, span) : load(dereference(given[0]));
  }
  const symbol = own ? viable.symbol : inheritedConstructor(sema, info, viable.symbol);
  const call = (self: Expr): Expr => callFunction(sema, symbol, [self, ...given], span);
  return asImmediate(sema, symbol, constructorCall(sema, info, span, call, zeroFirst && info.dataSize > 0));
}

export function constructorCall(
  sema: Sema,
  info: ClassInfo,
  span: Span,
  make: (self: Expr) => Expr,
  zeroFirst = false,
): Expr {
  return constructing(info.type, span, (object, self) => {
    const call = make(self);
    return zeroFirst ? sequence(initializeAt(object, zeroOf(info.type, span)), call) : call;
  });
}

export function construct(
  sema: Sema,
  info: ClassInfo,
  given: readonly Operand[],
  span: Span,
  options: OverloadOptions = {},
  zeroed = false,
): Expr {
  const { type } = info;
  if (!type.record.complete)
    return sema.incomplete
      ? unknownExpr(span, given.flatMap(knownParts))
      : sema.mistyped(span, `${quoted(type)} is incomplete`);
  const candidates = constructorsOf(sema, info);
  const viable = viableFunctions(sema, candidates, given, span, options);
  const best = bestOf(sema, viable);
  if (best) return constructWith(sema, info, best, span, zeroed && !isUserProvided(best.symbol));
  if (type.record.partlyUnknown) return unknownExpr(span, given.flatMap(knownParts));
  // In direct initialization, an explicit conversion function may give the argument of a copy or move constructor.
  const only = given.length === 1 ? given[0] : undefined;
  const mayConvert =
    viable.length === 0 &&
    !options.noExplicit &&
    !options.notForCopies &&
    only &&
    "type" in only &&
    only.type.kind === "record";
  const converted = mayConvert
    ? sema.cppRecursion.userConversion(sema, only, types.pointerTo(type, "rvalue-reference"), { direct: true })
    : undefined;
  if (converted)
    return copyClass(sema, referredTo(converted.apply(), types.pointerTo(type, "rvalue-reference")), type, true);
  const takesParentheses =
    sema.isCpp20 && viable.length === 0 && given.length > 0 && !options.notForCopies && isAggregate(sema, info);
  const fields = type.record.fields.filter(({ bits, name }) => !bits || name !== undefined);
  if (takesParentheses && given.length <= fields.length) {
    const forField = (value: Operand, { type: wanted }: Field): Operand =>
      wanted.kind === "array" || types.isReference(wanted) ? value : convertOperand(sema, value, wanted);
    return initializeAggregate(sema, type, {
      kind: "braces",
      span,
      items: given.map((value, at) => ({ value: forField(value, fields[at]) })),
    });
  }
  return noMatch(sema, `constructor of ${quoted(type)}`, candidates, viable, given, span);
}

/** Initializes an object from one of the same class, or of a derived class. */
export function copyClass(sema: Sema, from: Expr, type: Type, direct = false): Expr {
  if (from.category === "prvalue" && from.type.unqualified === type) return { ...from, type };
  const info = classOfObject({ type });
  // A constructor that takes a derived class fits better than the copy constructor does.
  const takesDerived = (one: Callable): boolean => {
    const [first] = one.kind === "function" ? about(one).signature.parameters : [];
    return first !== undefined && (pathToBase(types.referent(first), type)?.length ?? 0) > 0;
  };
  const bytes =
    (from.type.unqualified === type || !info.constructors.some(takesDerived)) &&
    !info.nontrivial.has("copy") &&
    !info.nontrivial.has("move") &&
    !(from.type.qualifiers & types.VOLATILE) &&
    info.constructors.every((one) => one.kind === "function" && !(about(one).special && about(one).deleted));
  if (bytes && info.type.record.complete) return load(toBase(temporary(sema, from), type));
  return construct(sema, info, [from], from.span, { noExplicit: !direct, notForCopies: true });
}

/** Copies an object of any type, as a capture or a defaulted constructor does. */
export function copyOf(sema: Sema, source: Expr): Expr {
  const type = source.type.unqualified;
  if (type.kind !== "array")
    return type.kind === "record" ? copyClass(sema, source, type, true) : valueOf(sema, source);
  const [first] = spread(sema, source);
  return constructing(type, source.span, (object) =>
    initializeEach(sema, ...spread(sema, object), (_, index) =>
      copyOf(sema, { ...subscript(sema, first, index, source.span), category: source.category }),
    ),
  );
}

/** Initializes every element of an array in the same way. */
function repeated(sema: Sema, type: Type, span: Span, make: (element: Type) => Expr | undefined): Expr {
  return constructing(type, span, (object) =>
    initializeEach(sema, ...spread(sema, object), (element) => make(element.type)),
  );
}

/** Default-initializes an object. It returns undefined if that does nothing. */
export function defaultInitialize(sema: Sema, type: Type, span: Span): Expr | undefined {
  if (!needsConstruction(type)) return undefined;
  if (type.kind === "array") return repeated(sema, type, span, (element) => defaultInitialize(sema, element, span));
  return construct(sema, classOfObject({ type }), [], span);
}

export function valueInitialize(sema: Sema, type: Type, span: Span): Expr {
  if (types.isReference(type) || type.kind === "function")
    return sema.mistyped(span, `${quoted(type)} needs an initializer`);
  if (type.kind === "unknown") return unknownExpr(span);
  if (type.kind === "void") return convert(integerExpr(0, types.intType, span), type);
  if (!needsConstruction(type) && types.isComplete(type)) return zeroOf(type, span);
  if (type.kind === "array") return repeated(sema, type, span, (element) => valueInitialize(sema, element, span));
  return construct(sema, classOfObject({ type }), [], span, {}, true);
}

/** Builds an `std::initializer_list`, which holds a pointer to a temporary array and its length. */
function makeList(sema: Sema, type: Type, element: Type, braces: Braces): Expr {
  const { span, items } = braces;
  const [start, length] = classOfObject({ type }).type.record.fields;
  if (items.length === 0) return zeroOf(type, span);
  const array = temporary(sema, initialize(sema, types.arrayOf(element.unqualified, items.length), braces));
  const elements = [
    { offset: start.offset, value: convert(valueOf(sema, array), start.type) },
    { offset: length.offset, value: integerExpr(items.length, length.type, span) },
  ];
  return { kind: "aggregate", type, category: "prvalue", span, elements };
}

function takesList(sema: Sema, candidate: Callable): boolean {
  const { parameters, required } =
    candidate.kind === "function" ? about(candidate).signature : patternOf(sema, candidate);
  const first = parameters[0] && types.referent(parameters[0]);
  return first !== undefined && required <= 1 && (listElement(first) !== undefined || first.kind === "unknown");
}

/**
 * Returns the viable constructors for a braced list. Those that take an `initializer_list` come first, and the others
 * count only if none of those is viable.
 */
function constructorsForList(sema: Sema, info: ClassInfo, braces: Braces): Viable[] {
  const all = constructorsOf(sema, info);
  const given = braces.items.map((item) => item.value);
  const others = (): Viable[] =>
    viableFunctions(sema, all, given, braces.span, { notForCopies: given[0]?.kind === "braces" });
  if (given.length === 0 && others().length > 0) return others();
  const listed = viableFunctions(
    sema,
    all.filter((one) => takesList(sema, one)),
    [braces],
    braces.span,
  );
  const found = listed.filter(({ symbol }) => listElement(types.referent(about(symbol).signature.parameters[0])));
  return found.length > 0 ? found : others();
}

function worstOf(sema: Sema, braces: Braces, element: Type): Pick<Conversion, "rank" | "penalty"> | undefined {
  let worst: Conversion | undefined;
  for (const { value } of braces.items) {
    const conversion = implicitConversion(sema, value, element);
    if (!conversion) return undefined;
    if (!worst || compareConversions(conversion, worst) < 0) worst = conversion;
  }
  return { rank: worst?.rank ?? EXACT, penalty: worst?.penalty };
}

function soleItem({ items }: Braces): Operand | undefined {
  return items.length === 1 && !items[0].designators ? items[0].value : undefined;
}

/** Finds the conversion of a braced list to `type`, which is unqualified and is not a reference. */
export function listConversion(
  sema: Sema,
  braces: Braces,
  type: Type,
  options: ConversionOptions,
): Conversion | undefined {
  const { items } = braces;
  const only = soleItem(braces);
  const apply = (): Expr => listInitialize(sema, type, braces, options.direct);
  const element = listElement(type) ?? (type.kind === "array" ? type.element : undefined);
  if (element) {
    const worst =
      only?.kind === "string" && element.kind === "integer" && type.kind === "array"
        ? { rank: EXACT }
        : worstOf(sema, braces, element);
    const fits = type.kind !== "array" || items.length <= (type.length ?? 0);
    const arrayLength = type.kind === "array" ? type.length : undefined;
    return worst && fits ? { ...worst, toList: type.kind !== "array", arrayLength, apply } : undefined;
  }
  const info = classOf(type);
  if (!info) {
    if (items.length === 0) return { rank: EXACT, apply };
    return only && only.kind !== "braces" ? implicitConversion(sema, only, type, options) : undefined;
  }
  if (!info.type.record.complete) return undefined;
  if (items.some(({ designators }) => designators) && !isAggregate(sema, info)) return undefined;
  const copied = only && "type" in only && pathToBase(only.type, type);
  if (isAggregate(sema, info) && copied) return implicitConversion(sema, only, type, options);
  if (options.standardOnly && !copied) return undefined;
  const after = { rank: EXACT, apply };
  if (isAggregate(sema, info)) return tentatively(sema, apply) && { rank: USER, after, apply };
  const viable = constructorsForList(sema, info, braces);
  return viable.length === 0
    ? undefined
    : { rank: copied ? EXACT : USER, via: bestOf(sema, viable)?.symbol, after, apply };
}

/** Tests whether braces hold only literal zeros. */
function isAllZero(operand: Operand): boolean {
  if (operand.kind === "braces") return operand.items.every(({ value }) => isAllZero(value));
  return operand.kind === "integer"
    ? operand.value === 0n
    : operand.kind === "float" && /^[0.]+[fF]?$/.test(spanText(operand.span));
}

/** Initializes a variable-length array from braces, as g++ allows. */
function initializeVariableArray(sema: Sema, type: types.ArrayType, braces: Braces): Expr {
  const { span } = braces;
  if (types.isScalar(types.innermostElement(type)) ? isAllZero(braces) : braces.items.length === 0)
    return repeated(sema, type, span, (element) => valueInitialize(sema, element, span));
  if (types.isVariablySized(type.element))
    return sema.unsupported(span, "listing rows of variable length", ...knownParts(braces));
  const initializer = { style: "braces", operands: [braces] } as const;
  return constructing(type, span, (object) =>
    holding(valueOf(sema, object), (first) =>
      initializeElements(sema, first, lengthExpr(type, span), initializer, span),
    ),
  );
}

export function listInitialize(sema: Sema, declared: Type, braces: Braces, direct = false): Expr {
  const type = declared.unqualified;
  const { span, items } = braces;
  const only = soleItem(braces);
  const info = classOf(type);
  if (type.kind === "array" && types.isVariablySized(type)) return initializeVariableArray(sema, type, braces);
  if (type.kind === "array" || type.kind === "unknown") return initialize(sema, declared, braces);
  if (types.isReference(type)) return convertOperand(sema, braces, type);
  if (!info) {
    if (items.length === 0) return valueInitialize(sema, type, span);
    if (type.kind === "complex" && items.length === 2) {
      const [real, imaginary] = items.map((item) => convertOperand(sema, item.value, type.element));
      return { kind: "complex", type, category: "prvalue", span, real, imaginary };
    }
    if (!only) return sema.mistyped(span, `${quoted(type)} takes only one initializer`, ...knownParts(braces));
    if ("type" in only && narrows(sema, only, type))
      return sema.mistyped(span, `braces cannot narrow ${quoted(only.type)} to ${quoted(type)}`, only);
    const fromNumber =
      direct && type.kind === "integer" && type.enumeration && "type" in only && only.type.kind === "integer";
    return fromNumber ? convert(valueOf(sema, only), type) : convertOperand(sema, only, type, { direct });
  }
  const element = listElement(type);
  if (element)
    return only && "type" in only && only.type.unqualified === type
      ? copyClass(sema, only, type)
      : makeList(sema, type, element, braces);
  if (!info.type.record.complete || (isUnknown(braces) && !isAggregate(sema, info)))
    return construct(
      sema,
      info,
      items.map((item) => item.value),
      span,
    );
  if (isAggregate(sema, info)) {
    return only && "type" in only && pathToBase(only.type, type)
      ? copyClass(sema, only, type)
      : initializeAggregate(sema, type, braces);
  }
  const viable = constructorsForList(sema, info, braces);
  const best = bestOf(sema, viable);
  if (!best)
    return noMatch(
      sema,
      `constructor of ${quoted(type)}`,
      constructorsOf(sema, info),
      viable,
      items.map((item) => item.value),
      span,
    );
  const elided =
    only &&
    "type" in only &&
    only.category === "prvalue" &&
    only.type.unqualified === type &&
    about(best.symbol).special;
  return elided
    ? { ...only, type }
    : constructWith(sema, info, best, span, items.length === 0 && !isUserProvided(best.symbol));
}

/**
 * Initializes an object, or a reference with an address. It returns undefined if there is no initializer and nothing to
 * do.
 */
export function initializeObject(
  sema: Sema,
  type: Type,
  initializer: Initializer | undefined,
  span: Span,
): Expr | undefined {
  if (initializer) return initializeFrom(sema, type, initializer, span);
  return types.isReference(type) ? valueInitialize(sema, type, span) : defaultInitialize(sema, type, span);
}

export function initializeFrom(sema: Sema, type: Type, initializer: Initializer, span: Span): Expr {
  const { style, operands } = initializer;
  const direct = style !== "equals";
  const [first, second] = operands;
  if (type.kind === "unknown") return unknownExpr(span, operands.flatMap(knownParts));
  if (!first) return valueInitialize(sema, type, span);
  if (first.kind === "braces" && style !== "parentheses") return listInitialize(sema, type, first, direct);
  const info = classOf(type);
  if (info && direct) {
    const copies = !second && "type" in first && first.type.unqualified === info.type;
    return copies ? copyClass(sema, first, info.type, true) : construct(sema, info, operands, span);
  }
  if (sema.isCpp20 && type.kind === "array" && style === "parentheses" && (second || first.kind !== "string")) {
    const items = operands.map((value) => ({ value: convertOperand(sema, value, type.element) }));
    return initialize(sema, type, { kind: "braces", span, items });
  }
  if (second)
    return sema.mistyped(second.span, `${quoted(type)} takes only one initializer`, ...operands.flatMap(knownParts));
  return type.kind === "array" ? initialize(sema, type, first) : convertOperand(sema, first, type, { direct });
}

/** Initializes `count` elements from the address `first`. Braces may give the values of the leading ones. */
export function initializeElements(
  sema: Sema,
  first: Expr,
  count: Expr,
  initializer: Initializer | undefined,
  span: Span,
): Expr {
  const { type: target } = dereference(first);
  const [braces] = initializer?.operands ?? [];
  if (braces && braces.kind !== "braces")
    return sema.mistyped(span, "an array's initializer must be in braces", ...knownParts(braces));
  if (!initializer && !needsConstruction(target)) return nothing(span);
  const listed = braces?.items.length ? initialize(sema, types.arrayOf(target, undefined), braces) : undefined;
  const done = integerExpr(listed?.type.kind === "array" ? (listed.type.length ?? 0) : 0, types.sizeType, span);
  const rest = initializeEach(sema, offsetPointer(first, done), arithmetic(sema, "-", count, done, span), () =>
    initializer ? valueInitialize(sema, target, span) : defaultInitialize(sema, target, span),
  );
  if (!listed) return rest;
  const start = dereference(convert(first, types.pointerTo(listed.type)));
  return sequence(initializeAt(start, listed), guarded(rest, destroy(sema, start)));
}
