/** Creates, converts, compares and applies pointers to members, in the representation of the Itanium ABI (2.3). */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, integerExpr, load, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { callValue } from "../../expressions/calls.ts";
import { memberPaths, selectField } from "../../expressions/members.ts";
import { initializeAt } from "../../expressions/objects.ts";
import { knownParts, type FunctionSet, type Operand } from "../../expressions/operands.ts";
import { arithmetic, choice, comparison, holding, logical, unaryOperation } from "../../expressions/operators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { decltypeOf } from "../declarations/specifiers.ts";
import { constructing } from "../expressions/objects.ts";
import { CONVERSION, EXACT, isNullLiteral, type Conversion } from "../overloading/ranks.ts";
import { about, pathToBase, type FieldEntity } from "../entities.ts";
import { resolveComponent, resolveQualifier } from "../lookup.ts";
import { temporary } from "../expressions/temporaries.ts";
import { functionValue, useFunction } from "../declarations/usage.ts";
import { checkAccess } from "./access.ts";
import { displaced, offsetOfBase, toBase } from "./bases.ts";
import { asMemberPointer, memberPointerType, typeOfMethod } from "./member-pointer-types.ts";
import { slotIndex } from "./virtuals.ts";

const { longType } = types;

/** Returns the type that a declarator's `C::*` builds on the type `member`. */
export function declaredMemberPointer(sema: Sema, member: Type, node: Syntax.PointerDeclarator): Type {
  const last = node.fields("scope").at(-1);
  const named =
    last?.kind === "decltype"
      ? { kind: "type" as const, type: decltypeOf(sema, last) }
      : last && resolveComponent(sema, last, resolveQualifier(sema, node, last));
  if (
    named?.kind === "type" &&
    (named.type.kind === "record" || named.type.kind === "unknown") &&
    member.kind !== "void" &&
    !types.isReference(member)
  )
    return memberPointerType(named.type.unqualified, member, node);
  return named ? sema.mistyped(node, "there can be no such pointer to a member").type : types.unknownType;
}

function fromWords(type: Type, words: readonly Expr[]): Expr {
  const elements = words.map((word, at) => ({ offset: 8 * at, value: convert(word, longType) }));
  return { kind: "aggregate", type: type.unqualified, category: "prvalue", span: words[0].span, elements };
}

/** Tests whether a member pointer marks a virtual function in its second word, as on AArch64, and not in its first. */
function marksAdjustment(sema: Sema, type: Type): boolean {
  return sema.target.virtualBit === "adjustment" && asMemberPointer(type)?.member.kind === "function";
}

/**
 * Returns the pointer to the member that one word identifies. That word is the offset of a data member, the address of
 * a function, or one more than a virtual function's offset in the vtable.
 */
export function memberPointerValue(sema: Sema, type: Type, identity: Expr): Expr {
  const isVirtual = identity.kind === "integer" && identity.value % 2n === 1n;
  if (!isVirtual || !marksAdjustment(sema, type)) return fromWords(type, [identity]);
  const words = [identity.value - 1n, 1n].map((word) => integerExpr(word, longType, identity.span));
  return fromWords(type, words);
}

/**
 * Returns the word that identifies the member that a pointer points to. This is the inverse of `memberPointerValue`.
 */
export function identityOf(sema: Sema, pointer: Expr): Expr {
  const { span, type } = pointer;
  return withWords(sema, pointer, (first, adjustment) => {
    if (!marksAdjustment(sema, type)) return first;
    const one = integerExpr(1, longType, span);
    return choice(isOdd(sema, adjustment), arithmetic(sema, "+", first, one, span), first, span);
  });
}

/** How far a call through the pointer moves the object's address. */
export function adjustmentOf(sema: Sema, pointer: Expr): Expr {
  const one = integerExpr(1, longType, pointer.span);
  return withWords(sema, pointer, (_, adjustment) =>
    marksAdjustment(sema, pointer.type) ? arithmetic(sema, ">>", adjustment, one, pointer.span) : adjustment,
  );
}

function isOdd(sema: Sema, word: Expr): Expr {
  return convert(arithmetic(sema, "&", word, integerExpr(1, longType, word.span), word.span), types.boolType);
}

export function nullMemberPointer(type: Type, span: Span): Expr {
  return fromWords(type, [integerExpr(asMemberPointer(type)?.member.kind === "function" ? 0 : -1, longType, span)]);
}

export function pointerToField(sema: Sema, entity: FieldEntity, span: Span): Expr {
  const { owner, name, type } = entity;
  checkAccess(sema, owner, entity, span);
  const path = memberPaths(owner.type.record).get(name);
  if (!path) return sema.unsupported(span, "a pointer to a member of a class that is still incomplete");
  if (path.at(-1)?.bits || types.isReference(type))
    return sema.mistyped(span, "a bit-field or a reference has no address");
  const offset = path.reduce((sum, field) => sum + field.offset, 0);
  return memberPointerValue(sema, memberPointerType(owner.type, type, span), integerExpr(offset, longType, span));
}

export function pointerToMethod(sema: Sema, symbol: FunctionSymbol, span: Span): Expr {
  const { home, instance } = about(symbol);
  if (home.owner) checkAccess(sema, home.owner, symbol, span, instance?.template);
  sema.withoutEvaluating(() => useFunction(sema, symbol, span));
  const first =
    about(symbol).flags & VIRTUAL
      ? integerExpr(8 * slotIndex(symbol) + 1, longType, span)
      : addressOf(functionValue(sema, symbol, span));
  return memberPointerValue(sema, typeOfMethod(symbol, span), first);
}

/**
 * Evaluates a member pointer once, and gives its words to `use`. An operand that failed to convert is returned
 * unchanged.
 */
function withWords(sema: Sema, pointer: Expr, use: (first: Expr, adjustment: Expr) => Expr): Expr {
  if (pointer.type.kind !== "record") return pointer;
  const { fields } = pointer.type.record;
  return holding(addressOf(temporary(sema, pointer)), (held) => {
    const [first, adjustment = integerExpr(0, longType, pointer.span)] = fields.map((field) =>
      load(selectField(dereference(held), field)),
    );
    return use(first, adjustment);
  });
}

function chosenMethod(sema: Sema, set: FunctionSet, member: Type): FunctionSymbol | undefined {
  if (member.kind !== "function") return undefined;
  return sema.cppRecursion.functionWithType(sema, set, member, (symbol) => {
    const own = about(symbol).role === "function" ? undefined : asMemberPointer(typeOfMethod(symbol, set.span));
    return own?.member === types.mayThrow(member);
  });
}

/** Converts a member pointer to one of another class, whose objects start `distance` bytes before those of its own. */
function movedMemberPointer(sema: Sema, from: Expr, to: Type, distance: number): Expr {
  const { span } = from;
  if (distance === 0) return load(dereference(convert(addressOf(temporary(sema, from)), types.pointerTo(to))));
  const isMethod = asMemberPointer(to)?.member.kind === "function";
  // An adjustment whose lowest bit marks a virtual function is stored doubled.
  const step = marksAdjustment(sema, to) ? 2 * distance : distance;
  const moved = (word: Expr): Expr => arithmetic(sema, "+", word, integerExpr(step, longType, span), span);
  return constructing(to, span, (object) =>
    withWords(sema, from, (first, adjustment) => {
      // A null pointer to a function stays null whatever its adjustment, and one to data must stay -1.
      const isNullOffset = (): Expr => comparison(sema, "==", first, integerExpr(-1, longType, span), span);
      const words = isMethod ? [first, moved(adjustment)] : [choice(isNullOffset(), first, moved(first), span)];
      const elements = words.map((value, at) => ({ offset: at * longType.size, value }));
      return initializeAt(object, { kind: "aggregate", type: to, category: "prvalue", span, elements });
    }),
  );
}

/**
 * Casts between member pointers in the ways that are not implicit. It returns undefined if the cast is not possible.
 */
export function memberPointerCast(sema: Sema, from: Expr, to: Type, isStatic: boolean): Expr | undefined {
  const [source, target] = [asMemberPointer(from.type), asMemberPointer(to)];
  if (!source || !target || (source.member.kind === "function") !== (target.member.kind === "function"))
    return undefined;
  const offset = isStatic ? offsetOfBase(source.owner, target.owner) : 0;
  return offset === undefined ? undefined : movedMemberPointer(sema, from, to.unqualified, -offset);
}

/** The standard conversions to a member pointer's type, and from one to `bool`. */
export function memberPointerConversion(sema: Sema, from: Expr | FunctionSet, to: Type): Conversion | undefined {
  const { span } = from;
  const target = asMemberPointer(to);
  if (from.kind === "functions") {
    const symbol = target && chosenMethod(sema, from, target.member);
    const owner = symbol && about(symbol).home.owner;
    const offset = target && owner && offsetOfBase(target.owner, owner.type);
    if (!symbol || offset === undefined) return undefined;
    const apply = (): Expr => {
      const own = pointerToMethod(sema, symbol, span);
      return offset === 0 ? { ...own, type: to } : movedMemberPointer(sema, own, to, offset);
    };
    return { rank: EXACT, apply };
  }
  if (target && isNullLiteral(from)) return { rank: CONVERSION, apply: () => nullMemberPointer(to, span) };
  const source = asMemberPointer(from.type);
  if (source && types.isBool(to))
    return {
      rank: CONVERSION,
      apply: () => compareMemberPointers(sema, "!=", from, nullMemberPointer(from.type, span), span),
    };
  if (!source || !target || from.type.unqualified === to) return undefined;
  const alike =
    types.mayThrow(types.qualify(source.member, target.member.qualifiers)) === types.mayThrow(target.member);
  const offset = alike ? offsetOfBase(target.owner, source.owner) : undefined;
  return offset === undefined
    ? undefined
    : { rank: CONVERSION, apply: () => movedMemberPointer(sema, from, to, offset) };
}

/** Compares two member pointers of the same type. */
export function compareMemberPointers(sema: Sema, operator: "==" | "!=", left: Expr, right: Expr, span: Span): Expr {
  const equal = withWords(sema, left, (a, b) =>
    withWords(sema, right, (c, d) => {
      const sameMember = comparison(sema, "==", a, c, span);
      if (asMemberPointer(left.type)?.member.kind !== "function") return sameMember;
      // A null pointer to a function may have any adjustment that does not mark it as virtual.
      let areNull = unaryOperation(sema, "!", a, span);
      if (marksAdjustment(sema, left.type)) {
        const eitherIsVirtual = isOdd(sema, arithmetic(sema, "|", b, d, span));
        areNull = logical("and", areNull, unaryOperation(sema, "!", eitherIsVirtual, span), span);
      }
      return logical("and", sameMember, logical("or", comparison(sema, "==", b, d, span), areNull, span), span);
    }),
  );
  return operator === "==" ? equal : unaryOperation(sema, "!", equal, span);
}

/** Analyses `object.*pointer`. If `given` is defined, it holds the arguments of a call through the pointer. */
export function throughMemberPointer(
  sema: Sema,
  object: Expr,
  pointer: Expr,
  given: readonly Operand[] | undefined,
  span: Span,
): Expr {
  const { owner, member } = asMemberPointer(pointer.type) ?? {};
  if (!owner || !member || pointer.type.kind !== "record" || !pathToBase(object.type, owner)) {
    sema.mistyped(
      span,
      `${quoted(pointer.type)} does not point to a member of ${quoted(object.type)}`,
      object,
      pointer,
    );
    return unknownExpr(span, [object, pointer, ...(given ?? []).flatMap(knownParts)]);
  }
  const base = toBase(temporary(sema, object), owner);
  if (member.kind !== "function") {
    const type = types.pointerTo(types.qualify(member, object.type.qualifiers));
    const address = holding(addressOf(base), (start) =>
      withWords(sema, pointer, (offset) => displaced(start, offset, type)),
    );
    const value = { ...dereference(address, span), category: base.category };
    return given ? callValue(sema, value, given, span) : value;
  }
  if (!given) return sema.mistyped(span, "a member function must be called", object, pointer);
  const { qualifiers, reference, noThrow } = member.suffix ?? types.NO_SUFFIX;
  const isLvalue = object.category === "lvalue";
  if (reference === "&&" ? isLvalue : reference === "&" && !isLvalue && qualifiers !== types.CONST)
    return sema.mistyped(span, "this member function cannot be called for such an object", object, pointer);
  const self = types.pointerTo(types.qualify(owner, qualifiers));
  const plain = types.functionOf(member.result, [self, ...member.parameters], member.variadic);
  const type = types.pointerTo(types.withSuffix(plain, { ...types.NO_SUFFIX, noThrow }));
  const one = integerExpr(1, longType, span);
  const isShifted = marksAdjustment(sema, pointer.type);
  const objectPointer = types.pointerTo(types.qualify(owner, object.type.qualifiers));
  return holding(addressOf(base), (start) =>
    withWords(sema, pointer, (word, adjustment) => {
      const distance = isShifted ? arithmetic(sema, ">>", adjustment, one, span) : adjustment;
      const slot = isShifted ? word : arithmetic(sema, "-", word, one, span);
      const isVirtual = isOdd(sema, isShifted ? adjustment : word);
      return holding(displaced(start, distance, objectPointer), (self) => {
        const table = load(dereference(convert(self, types.pointerTo(types.voidPointerType))));
        const fromTable = load(dereference(displaced(table, slot, types.pointerTo(type))));
        return callValue(sema, choice(isVirtual, fromTable, convert(word, type), span), [self, ...given], span);
      });
    }),
  );
}
