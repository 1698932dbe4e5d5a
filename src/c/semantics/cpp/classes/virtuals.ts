/** Virtual functions and their tables, by the Itanium ABI. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, integerExpr, load, variableExpr } from "../../../model/build.ts";
import type { Constant } from "../../../model/constants.ts";
import type { Expr, VirtualCallee } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { libraryFunction } from "../../declarations/functions.ts";
import { subscript } from "../../expressions/operators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { INLINE, VIRTUAL } from "../../declarations/specifiers.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { deallocate } from "../expressions/allocation.ts";
import { forwardedParameters, synthesize } from "../declarations/bodies.ts";
import { callFunction } from "../expressions/calls.ts";
import { displaced } from "../expressions/casts.ts";
import { argumentsKey, typeArgument } from "../templates/dependent.ts";
import { about, classOf, functions, pathToBase, type ClassInfo, type Slot } from "../entities.ts";
import { mangleFunction, mangleType } from "../mangle.ts";
import { destructorOf } from "./special-members.ts";
import { apart } from "../state.ts";
import { initializeAt } from "../expressions/temporaries.ts";
import { generatedTable, typeInfoVariable } from "./type-info.ts";
import { register, useFunction } from "../declarations/usage.ts";

const { voidPointerType } = types;
/** Each table starts with the offset to the whole object and the type's descriptor. */
const HEADER_WORDS = 2;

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

export function buildVirtualTables(sema: Sema, info: ClassInfo): void {
  const inherited = info.bases
    .toSorted((a, b) => Number(b.offset === 0) - Number(a.offset === 0))
    .flatMap(({ type, offset }) =>
      classOf(type)!.tables.map((table) => ({
        offset: offset + table.offset,
        slots: table.slots.map((slot) => ({ ...slot, at: offset + slot.at })),
      })),
    );
  if (inherited.length === 0 && !info.methods.some((symbol) => about(symbol).flags & VIRTUAL)) return;
  const tables = (info.tables = inherited.length > 0 ? inherited : [{ offset: 0, slots: [] }]);
  const destroys = tables.some(({ slots }) => slots.some((slot) => slot.deleting));
  for (const method of new Set([...info.methods, ...(destroys ? [destructorOf(sema, info)] : [])])) {
    const own = about(method);
    if (own.role === "function" || own.role === "constructor") continue;
    const key = slotKey(method);
    for (const { slots } of tables) {
      for (const [at, slot] of slots.entries()) {
        if (slot.key !== key) continue;
        checkCovariance(sema, method, slot);
        slots[at] = { ...slot, method, at: 0 };
        own.flags |= VIRTUAL;
      }
    }
    if (!(own.flags & VIRTUAL) || tables[0].slots.some((slot) => slot.key === key)) continue;
    tables[0].slots.push(
      { key, method, at: 0 },
      ...(own.role === "destructor" ? [{ key, method, at: 0, deleting: true }] : []),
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

/** A function of the ABI that has another's type, and is defined in terms of it. */
function variantOf(
  sema: Sema,
  original: FunctionSymbol,
  linkName: string,
  call: (self: Expr, given: Expr[], span: Span) => Expr[],
): FunctionSymbol {
  const known = sema.cppState.generated.get(linkName);
  if (known?.kind === "function") return known;
  register(sema, original);
  const linkage = original.linkage === "internal" ? "internal" : "shared";
  const symbol: FunctionSymbol = { ...original, linkName, linkage, used: false, definition: undefined, implicit: true };
  const define = (): void =>
    synthesize(sema, symbol, (parameters, span) => {
      const steps: Stmt[] = [];
      const value = forwardedParameters(sema, parameters, ([self, ...given]) => {
        const all = call(self, given, span);
        steps.push(...all.slice(0, -1).map((expr) => expressionStatement(expr)));
        return all.at(-1)!;
      });
      return [...steps, { kind: "return", span, value }];
    });
  const { home, role, key, signature } = about(original);
  functions.set(symbol, { home, role, key, signature, defaults: [], flags: INLINE, define });
  sema.cppState.generated.set(linkName, symbol);
  return symbol;
}

/** Without virtual bases, the constructor or destructor of a whole object is that of a base. */
function completeVariant(sema: Sema, symbol: FunctionSymbol): FunctionSymbol {
  return variantOf(sema, symbol, mangleFunction(sema, symbol, 1).name, (self, given, span) => [
    callFunction(sema, symbol, [self, ...given], span),
  ]);
}

function deletingVariant(sema: Sema, destructor: FunctionSymbol): FunctionSymbol {
  const { type } = about(destructor).home.owner!;
  return variantOf(sema, destructor, mangleFunction(sema, destructor, 0).name, (self, _, span) => [
    callFunction(sema, destructor, [self], span),
    deallocate(sema, type, self, integerExpr(sizeOf(type), types.sizeType, span), false),
  ]);
}

/** Defines the other symbols that files from other compilers expect beside a constructor or destructor. */
export function exportVariants(sema: Sema, symbol: FunctionSymbol): void {
  const { role, flags } = about(symbol);
  if (role !== "constructor" && role !== "destructor") return;
  for (const variant of [completeVariant(sema, symbol), ...(flags & VIRTUAL ? [deletingVariant(sema, symbol)] : [])]) {
    variant.linkage = "weak";
    useFunction(sema, variant, symbol.span);
  }
}

function entryFor(sema: Sema, { method, at, deleting }: Slot, offset: number, span: Span): FunctionSymbol {
  const { pure, deleted } = about(method);
  if (pure || deleted) return libraryFunction(sema, "__cxa_pure_virtual", types.functionOf(types.voidType, []), span);
  const target = deleting ? deletingVariant(sema, method) : method;
  if (at === offset) return target;
  register(sema, target);
  const name = `_ZTh${at < offset ? "n" : ""}${Math.abs(offset - at)}_${target.linkName.slice("_Z".length)}`;
  return variantOf(sema, target, name, (self, given) => [
    callFunction(sema, target, [displaced(self, at - offset, self.type), ...given], span),
  ]);
}

export function virtualTable(sema: Sema, info: ClassInfo, span: Span): Variable {
  const { name, internal } = mangleType(sema, info.type);
  const words = (): Constant[] =>
    info.tables.flatMap(({ offset, slots }): Constant[] => [
      { kind: "integer", value: BigInt.asUintN(64, BigInt(-offset)) },
      { kind: "address", target: typeInfoVariable(sema, info.type, span), offset: 0 },
      ...slots.map((slot): Constant => {
        const target = entryFor(sema, slot, offset, span);
        useFunction(sema, target, span);
        return { kind: "address", target, offset: 0 };
      }),
    ]);
  return generatedTable(sema, `_ZTV${name}`, internal, span, () => apart(sema, info.scope, words));
}

export function setVirtualPointers(sema: Sema, object: Expr): Stmt[] {
  const info = classOf(object.type)!;
  if (info.tables.length === 0 || sema.unevaluated) return [];
  const table = addressOf(variableExpr(virtualTable(sema, info, object.span), object.span));
  let word = 0;
  return info.tables.map(({ offset, slots }) => {
    const start = displaced(table, 8 * (word + HEADER_WORDS), voidPointerType);
    word += HEADER_WORDS + slots.length;
    return expressionStatement(
      initializeAt(dereference(displaced(addressOf(object), offset, types.pointerTo(voidPointerType))), start),
    );
  });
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
