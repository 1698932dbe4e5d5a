/** Converts objects and pointers to their base classes. A virtual base is found through the vtable. */
import { known } from "../../../../source/invariant.ts";
import { addressOf, convert, dereference, integerExpr, load } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { zeroOf } from "../../declarations/initializers.ts";
import { selectField } from "../../expressions/members.ts";
import { choice, holding, offsetPointer } from "../../expressions/operators.ts";
import { ClassInfo, classOfObject, pathToBase } from "../entities.ts";
import { virtualBaseWord } from "./table-layout.ts";

export const wordAt = (start: Expr, index: number, type: Type): Expr =>
  load(dereference(displaced(start, 8 * index, types.pointerTo(type))));

/** Loads a word from the vtable of the object that a pointer points to. */
export function tableWord(pointer: Expr, index: number, type: Type): Expr {
  return wordAt(wordAt(pointer, 0, types.voidPointerType), index, type);
}

/** Returns the address of a virtual base of the object that a pointer points to. It evaluates the pointer twice. */
export function virtualBaseAt(pointer: Expr, info: ClassInfo, base: Type): Expr {
  return displaced(
    pointer,
    tableWord(pointer, virtualBaseWord(info, base.unqualified), types.longType),
    types.pointerTo(base),
  );
}

/** Adds a number of bytes to a pointer, and converts it to another pointer type. */
export function displaced(pointer: Expr, bytes: Expr | number, to: Type): Expr {
  const distance = typeof bytes === "number" ? integerExpr(bytes, types.longType, pointer.span) : bytes;
  return convert(
    bytes === 0 ? pointer : offsetPointer(convert(pointer, types.pointerTo(types.signedCharType)), distance),
    to,
  );
}

/** Selects the base subobject `base` of a glvalue. A glvalue of that class is returned unchanged. */
export function toBase(object: Expr, base: Type): Expr {
  const path = pathToBase(object.type, base) ?? [];
  const shared = path.findLastIndex(({ virtual }) => virtual);
  return path
    .slice(shared + 1)
    .reduce(
      (outer, field) => selectField(outer, field),
      shared < 0 ? object : toVirtualBase(object, path[shared].type),
    );
}

function toVirtualBase(object: Expr, base: Type): Expr {
  const info = classOfObject(object);
  if (isWhole(object))
    return selectField(
      object,
      known(
        info.virtualBases.find(({ type }) => type === base),
        "the field of a virtual base",
      ),
    );
  const address = holding(addressOf(object), (held) =>
    virtualBaseAt(held, info, types.qualify(base, object.type.qualifiers)),
  );
  return { ...dereference(address), category: object.category };
}

/** Tests whether an object's dynamic type is known to be the type of its expression. */
export function isWhole(object: Expr): boolean {
  if (object.kind === "variable") return !types.isReference(object.symbol.type);
  if (object.kind === "member") return !object.field.base && !types.isReference(object.field.type);
  return object.kind === "temporary" || classOfObject(object).final;
}

export function unlessNull(pointer: Expr, to: Type, change: (pointer: Expr) => Expr): Expr {
  if (pointer.kind === "address") return change(pointer);
  return holding(pointer, (held) =>
    choice(convert(held, types.boolType), change(held), zeroOf(to, held.span), held.span),
  );
}

/** Returns the offset of a base in a class, or undefined if it is not a base or lies in a virtual one. */
export function offsetOfBase(derived: Type, base: Type): number | undefined {
  const path = pathToBase(derived, base);
  return path?.some(({ virtual }) => virtual) ? undefined : path?.reduce((sum, field) => sum + field.offset, 0);
}

/** Converts a pointer to a base class. It returns undefined unless the conversion changes the address. */
export function pointerToBase(pointer: Expr, to: Type): Expr | undefined {
  if (
    pointer.type.kind !== "pointer" ||
    to.kind !== "pointer" ||
    !pathToBase(pointer.type.target, to.target)?.some(({ offset, virtual }) => offset > 0 || virtual)
  )
    return undefined;
  return unlessNull(pointer, to, (held) => convert(addressOf(toBase(dereference(held), to.target)), to));
}
