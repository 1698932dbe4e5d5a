/** Virtual functions: which overrides which, their slots, and calls through them. */
import type { Span } from "../../../../source/text.ts";
import { convert, dereference, integerExpr, load } from "../../../model/build.ts";
import type { Expr, VirtualCallee } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { CONSTEXPR, INLINE, VIRTUAL } from "../../declarations/specifiers.ts";
import { subscript } from "../../expressions/operators.ts";
import { quoted, Sema } from "../../sema.ts";
import { about, ClassInfo, classOf, lineage, ownerOf, pathToBase, type Slot } from "../entities.ts";
import { argumentsKey, typeArgument } from "../templates/dependent.ts";
import { finalOverrider, partsWithin, subobjectsOf } from "./subobjects.ts";

function slotKey(symbol: FunctionSymbol): string {
  const { key, role, signature } = about(symbol);
  const { parameters, qualifiers, reference, result } = signature;
  return `${key}(${argumentsKey([...parameters, ...(role === "conversion" ? [result] : [])].map(typeArgument))})${qualifiers}${reference}`;
}

const DESTRUCTOR_KEY = "~()0";

/**
 * Returns the path of bases that converts an overrider's covariant result for a slot, if the conversion moves the
 * pointer.
 */
export function resultPath(method: FunctionSymbol, { result }: Slot): types.Field[] | undefined {
  const own = method.type.result;
  const path = own.kind === "pointer" && result.kind === "pointer" ? pathToBase(own.target, result.target) : undefined;
  return path?.some(({ offset, virtual }) => offset > 0 || virtual) ? path : undefined;
}

/**
 * Finds a class's virtual functions and assigns their slots. A function reuses a slot of the primary base unless its
 * result needs adjusting there.
 */
export function findVirtuals(sema: Sema, info: ClassInfo): void {
  if (!info.isDynamic) return;
  const ancestors = lineage(info).slice(1);
  const destroys = ancestors.some(({ virtuals }) => virtuals.has(DESTRUCTOR_KEY));
  info.slots = [...(info.primary?.base.slots ?? [])];
  for (const method of new Set([...info.methods, ...(destroys ? [sema.cppRecursion.destructorOf(sema, info)] : [])])) {
    const own = about(method);
    if (own.role === "function" || own.role === "constructor") continue;
    const key = slotKey(method);
    if (ancestors.some(({ virtuals }) => virtuals.has(key))) own.flags |= VIRTUAL;
    if (!(own.flags & VIRTUAL)) continue;
    info.virtuals.set(key, method);
    if (info.slots.some((slot) => slot.key === key && !resultPath(method, slot))) continue;
    const slot = { key, result: method.type.result };
    info.slots.push(slot, ...(own.role === "destructor" ? [{ ...slot, deleting: true }] : []));
  }
  info.isPolymorphic = info.virtuals.size > 0 || ancestors.some(({ isPolymorphic }) => isPolymorphic);
}

const pureMethods = new WeakMap<ClassInfo, FunctionSymbol | undefined>();

/** Returns a pure virtual function that nothing overrides, if the class is abstract. */
export function pureMethod(info: ClassInfo | undefined): FunctionSymbol | undefined {
  if (!info?.isPolymorphic) return undefined;
  if (pureMethods.has(info)) return pureMethods.get(info);
  const top = subobjectsOf(info);
  const overriders = [...partsWithin(top)].flatMap((part) =>
    [...part.info.virtuals].flatMap(([key, method]) =>
      about(method).pure ? finalOverrider(top, part, key).method : [],
    ),
  );
  const pure = overriders.find((method) => about(method).pure);
  pureMethods.set(info, pure);
  return pure;
}

export function checkNotAbstract(sema: Sema, type: types.Type, span: Span): void {
  const pure = pureMethod(classOf(types.innermostElement(type)));
  if (pure)
    sema.error("type", span, `${quoted(type)} is abstract`, [
      { span: pure.span, message: `${quoted(pure.name)} is pure` },
    ]);
}

/**
 * Returns a class's key function. The file that defines it also defines the vtables. Without one, each file that needs
 * them does.
 */
export function keyFunction({ templated, virtuals }: ClassInfo): FunctionSymbol | undefined {
  const isKey = (method: FunctionSymbol): boolean => {
    const { pure, deleted, defaulted, flags } = about(method);
    return !pure && !deleted && !defaulted && !(flags & (INLINE | CONSTEXPR));
  };
  return templated ? undefined : [...virtuals.values()].find(isKey);
}

/** Returns the index of a virtual function's slot in the vtable of its own class. */
export function slotIndex(method: FunctionSymbol, deleting = false): number {
  const key = slotKey(method);
  return Math.max(
    ownerOf(about(method)).slots.findIndex(
      (slot) => slot.key === key && !slot.deleting !== deleting && !resultPath(method, slot),
    ),
    0,
  );
}

/** Loads a virtual function from the vtable. `self` points to an object of the class that declares the function. */
export function virtualCallee(sema: Sema, self: Expr, method: FunctionSymbol, deleting = false): VirtualCallee {
  const index = slotIndex(method, deleting);
  const table = load(dereference(convert(self, types.pointerTo(types.pointerTo(types.pointerTo(method.type))))));
  return { ...load(subscript(sema, table, integerExpr(index, types.longType, self.span), self.span)), method };
}
