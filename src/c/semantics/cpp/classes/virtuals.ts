/** Virtual functions: which overrides which, their slots, and calls through them. */
import type { Span } from "../../../../source/text.ts";
import { convert, dereference, integerExpr, load } from "../../../model/build.ts";
import type { Expr, VirtualCallee } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { subscript } from "../../expressions/operators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { argumentsKey, typeArgument } from "../templates/dependent.ts";
import { about, classOf, pathToBase, type ClassInfo, type Position, type Slot, type Table } from "../entities.ts";
import { VIRTUAL_POINTER } from "./class-layout.ts";
import { destructorOf } from "./special-members.ts";

function slotKey(symbol: FunctionSymbol): string {
  const { key, role, signature } = about(symbol);
  const { parameters, qualifiers, reference, result } = signature;
  return `${key}(${argumentsKey([...parameters, ...(role === "conversion" ? [result] : [])].map(typeArgument))})${qualifiers}${reference}`;
}

function checkCovariance(sema: Sema, overrider: FunctionSymbol, { method }: Slot): void {
  const [own, inherited] = [overrider.type.result, method.type.result];
  if (own.kind !== "pointer" || inherited.kind !== "pointer" || own.target.unqualified === inherited.target.unqualified)
    return;
  if (pathToBase(own.target, inherited.target)?.some((field) => field.offset > 0))
    sema.unsupported(overrider.span, "a covariant result whose base lies at an offset");
}

const START: Position = { root: undefined, offset: 0 };

/** The bases' tables, the primary one first. A virtual base that is reached twice has one, with the nearest overriders. */
function inheritedTables(info: ClassInfo): Table[] {
  const tables: Table[] = [];
  for (const { type, offset, virtual } of info.bases) {
    const moved = (at: Position): Position =>
      at.root ? at : virtual ? { root: type, offset: at.offset } : { root: undefined, offset: offset + at.offset };
    for (const table of classOf(type)!.tables) {
      const at = moved(table.at);
      const slots = table.slots.map((slot) => ({ ...slot, at: moved(slot.at) }));
      const known = tables.find((one) => one.at.root === at.root && one.at.offset === at.offset);
      if (!at.root && at.offset === 0) tables.unshift({ at, owner: info, slots });
      else if (!known) tables.push({ at, owner: table.owner, slots });
      else
        slots.forEach((slot, index) => {
          const [own, other] = [slot, known.slots[index]].map(({ method }) => about(method).home.owner!.type);
          if (pathToBase(own, other)) known.slots[index] = slot;
        });
    }
  }
  return tables;
}

export function buildVirtualTables(sema: Sema, info: ClassInfo): void {
  const tables = (info.tables = inheritedTables(info));
  if (info.type.record.fields[0]?.name === VIRTUAL_POINTER) tables.unshift({ at: START, owner: info, slots: [] });
  if (tables.length === 0) return;
  const destroys = tables.some(({ slots }) => slots.some((slot) => slot.deleting));
  for (const method of new Set([...info.methods, ...(destroys ? [destructorOf(sema, info)] : [])])) {
    const own = about(method);
    if (own.role === "function" || own.role === "constructor") continue;
    const key = slotKey(method);
    for (const { slots } of tables) {
      for (const [at, slot] of slots.entries()) {
        if (slot.key !== key) continue;
        checkCovariance(sema, method, slot);
        slots[at] = { ...slot, method, at: START };
        own.flags |= VIRTUAL;
      }
    }
    if (!(own.flags & VIRTUAL) || tables[0].slots.some((slot) => slot.key === key)) continue;
    tables[0].slots.push(
      { key, method, at: START },
      ...(own.role === "destructor" ? [{ key, method, at: START, deleting: true }] : []),
    );
  }
}

export function pureMethod(info: ClassInfo | undefined): FunctionSymbol | undefined {
  return info?.tables.flatMap(({ slots }) => slots).find(({ method }) => about(method).pure)?.method;
}

export function checkNotAbstract(sema: Sema, type: types.Type, span: Span): void {
  const pure = pureMethod(classOf(types.innermostElement(type)));
  if (pure)
    sema.error("type", span, `${quoted(type)} is abstract`, [
      { span: pure.span, message: `${quoted(pure.name)} is pure` },
    ]);
}

/** A virtual function's place in its own class's table. */
export function slotIndex(method: FunctionSymbol, deleting = false): number {
  const key = slotKey(method);
  return (
    about(method).home.owner!.tables[0]?.slots.findIndex((slot) => slot.key === key && !slot.deleting !== deleting) ?? 0
  );
}

/** `self` points to an object of the method's own class. */
export function virtualCallee(sema: Sema, self: Expr, method: FunctionSymbol, deleting = false): VirtualCallee {
  const index = slotIndex(method, deleting);
  const table = load(dereference(convert(self, types.pointerTo(types.pointerTo(types.pointerTo(method.type))))));
  return { ...load(subscript(sema, table, integerExpr(index, types.longType, self.span), self.span)), method };
}
