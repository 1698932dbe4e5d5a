/**
 * Virtual tables as data, and the pointers to them in objects. They follow the Itanium ABI, but for classes that have
 * virtual bases. There a table starts with the offset of each virtual base and the address of a plan, and whoever
 * calls a constructor or destructor first points the object at its table. The plan then tells that function whether
 * the object is whole, which tables it has, and which to give each of its bases. So one function serves for all cases.
 */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, load, variableExpr } from "../../../model/build.ts";
import type { Constant } from "../../../model/constants.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import type { Field, Type } from "../../../model/types.ts";
import * as types from "../../../model/types.ts";
import { implicitFunction } from "../../declarations/functions.ts";
import { discarded } from "../../expressions/conversions.ts";
import { selectField } from "../../expressions/members.ts";
import { choice, sequence } from "../../expressions/operators.ts";
import { Sema } from "../../sema.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { register, useFunction } from "../declarations/usage.ts";
import { about, ClassInfo, classOf, type Position, type Slot, type Table } from "../entities.ts";
import { callFunction } from "../expressions/calls.ts";
import { displaced } from "../expressions/casts.ts";
import { initializeAt } from "../expressions/temporaries.ts";
import { mangleType } from "../mangle.ts";
import { apart } from "../state.ts";
import { generatedTable, typeInfoVariable } from "./type-info.ts";
import { deletingVariant, variantOf } from "./variants.ts";

const { voidPointerType } = types;

/** By their places before the slots. The offsets of virtual bases go on downwards. */
export const WORDS = { typeInfo: -1, offsetToTop: -2, plan: -3, virtualBases: -4 };

/** A class as part of a whole object, which may be just itself. */
interface Part {
  readonly info: ClassInfo;
  readonly whole: ClassInfo;
  readonly offset: number;
}

export const addressWord = (target: Variable | FunctionSymbol, offset = 0): Constant => ({
  kind: "address",
  target,
  offset,
});
export const numberWord = (value: number): Constant => ({ kind: "integer", value: BigInt.asUintN(64, BigInt(value)) });

export const hasVirtualBases = (type: Type): boolean => (classOf(type)?.virtualBases.length ?? 0) > 0;

/** In the order of their offsets in a table, which must suit the primary base too. */
function listedBases(info: ClassInfo): Type[] {
  const primary = info.bases.find(({ type, offset }) => offset === 0 && hasVirtualBases(type));
  return [
    ...new Set([...(primary ? listedBases(classOf(primary.type)!) : []), ...info.virtualBases.map(({ type }) => type)]),
  ];
}

export function virtualBaseWord(info: ClassInfo, base: Type): number {
  return WORDS.virtualBases - listedBases(info).indexOf(base);
}

const headerLength = ({ owner }: Table): number =>
  owner.virtualBases.length > 0 ? owner.virtualBases.length - WORDS.plan : -WORDS.offsetToTop;

/** Where each table's slots start in their variable, in bytes, and then where the plan does. */
function starts({ tables }: ClassInfo): number[] {
  let words = 0;
  const found = tables.map((table) => 8 * ((words += headerLength(table) + table.slots.length) - table.slots.length));
  return [...found, 8 * words];
}

/** The bases that need a table before they are constructed or destroyed. */
function plannedBases({ bases, virtualBases }: ClassInfo): Field[] {
  return [...bases.filter(({ virtual }) => !virtual), ...virtualBases].filter(({ type }) => hasVirtualBases(type));
}

/** `distance` is from the table's subobject to the method's. */
function entryFor(sema: Sema, { method, deleting }: Slot, distance: number, span: Span): FunctionSymbol {
  const { pure, deleted } = about(method);
  if (pure || deleted) return implicitFunction(sema, "__cxa_pure_virtual", types.functionOf(types.voidType, []), span);
  const target = deleting ? deletingVariant(sema, method) : method;
  if (distance === 0) return target;
  register(sema, target);
  const name = `_ZTh${distance < 0 ? "n" : ""}${Math.abs(distance)}_${target.linkName.slice("_Z".length)}`;
  return variantOf(sema, target, name, (self, given) => [
    callFunction(sema, target, [displaced(self, distance, self.type), ...given], span),
  ]);
}

function tablesOf(sema: Sema, { info, whole, offset }: Part, span: Span): Variable {
  const { name, internal } = mangleType(sema, whole.type);
  const place = (at: Position): number =>
    at.offset + (at.root ? whole.virtualBases.find(({ type }) => type === at.root)!.offset - offset : 0);
  const tableWords = (variable: Variable, { at, owner, slots }: Table): Constant[] => [
    ...listedBases(owner)
      .reverse()
      .map((root) => numberWord(place({ root, offset: 0 }) - place(at))),
    ...(owner.virtualBases.length > 0 ? [addressWord(variable, starts(info).at(-1))] : []),
    numberWord(-place(at)),
    addressWord(typeInfoVariable(sema, info.type, span)),
    ...slots.map((slot) => {
      const target = entryFor(sema, slot, place(slot.at) - place(at), span);
      useFunction(sema, target, span);
      return addressWord(target);
    }),
  ];
  const baseTable = (field: Field): Constant => {
    const base = classOf(field.type)!;
    if (field.virtual && info !== whole) return numberWord(0);
    return addressWord(tablesOf(sema, { info: base, whole, offset: offset + field.offset }, span), starts(base)[0]);
  };
  const plan = (variable: Variable): Constant[] => [
    numberWord(Number(info === whole)),
    ...starts(info)
      .slice(0, -1)
      .map((start) => addressWord(variable, start)),
    ...plannedBases(info).map(baseTable),
  ];
  const planned = info.virtualBases.length > 0;
  const linkName = planned ? `_ZTC${name}${offset}_${mangleType(sema, info.type).name}.lean` : `_ZTV${name}`;
  return generatedTable(sema, linkName, internal, whole.type.record.span ?? span, (variable) =>
    apart(sema, info.scope, () => [
      ...info.tables.flatMap((table) => tableWords(variable, table)),
      ...(planned ? plan(variable) : []),
    ]),
  );
}

export function virtualTable(sema: Sema, info: ClassInfo, span: Span): Variable {
  return tablesOf(sema, { info, whole: info, offset: 0 }, span);
}

const wordAt = (start: Expr, index: number, type: Type): Expr =>
  load(dereference(displaced(start, 8 * index, types.pointerTo(type))));

/** A word of the table of the object that a pointer points to. */
export function tableWord(pointer: Expr, index: number, type: Type): Expr {
  return wordAt(wordAt(pointer, 0, voidPointerType), index, type);
}

/** The address of a virtual base of the object that a pointer points to. The pointer is used twice. */
export function virtualBaseAt(pointer: Expr, info: ClassInfo, base: Type): Expr {
  return displaced(
    pointer,
    tableWord(pointer, virtualBaseWord(info, base.unqualified), types.longType),
    types.pointerTo(base),
  );
}

const setPointer = (address: Expr, table: Expr): Expr =>
  initializeAt(dereference(convert(address, types.pointerTo(voidPointerType))), table);

function wholeTable(sema: Sema, info: ClassInfo, index: number, span: Span): Expr {
  return displaced(addressOf(variableExpr(virtualTable(sema, info, span), span)), starts(info)[index], voidPointerType);
}

/** What comes before the constructor of a whole object that has virtual bases. */
export function announceWhole(sema: Sema, self: Expr, info: ClassInfo): Expr {
  return sema.unevaluated ? self : setPointer(self, wholeTable(sema, info, 0, self.span));
}

/** How one constructor or destructor sets the table pointers of its object. */
export class Plan {
  private readonly info: ClassInfo;
  private readonly words: Expr | undefined;

  /** Adds to `out` what must come first. */
  constructor(
    private readonly sema: Sema,
    readonly object: Expr,
    out: Stmt[],
  ) {
    this.info = classOf(object.type)!;
    if (this.info.virtualBases.length === 0) return;
    const { span } = object;
    const variable = sema.newVariable("", voidPointerType, span, "automatic");
    out.push({
      kind: "declaration",
      span,
      variable,
      initializer: tableWord(addressOf(object), WORDS.plan, voidPointerType),
    });
    this.words = load(variableExpr(variable, span));
  }

  /** Does something to a base or a member; to a virtual base, only if the object is whole. */
  onPart(field: Field, action: Expr): Expr {
    if (!field.virtual) return action;
    const whole = convert(wordAt(this.words!, 0, types.longType), types.boolType);
    return choice(whole, discarded(action), discarded(whole), action.span);
  }

  /** Calls a base's constructor or destructor, with the table that it needs. */
  announcing(field: Field, call: Expr): Expr {
    const index = plannedBases(this.info).indexOf(field);
    if (index < 0) return call;
    const table = wordAt(this.words!, 1 + this.info.tables.length + index, voidPointerType);
    return sequence(setPointer(addressOf(selectField(this.object, field)), table), call);
  }

  /** The first `count` of them, or all. The primary one is first, so the others may be found through it. */
  setPointers(count = Infinity): Stmt[] {
    const { sema, object, info, words } = this;
    const self = addressOf(object);
    return (sema.unevaluated ? [] : info.tables.slice(0, count)).map(({ at: { root, offset } }, index) => {
      const table = words ? wordAt(words, 1 + index, voidPointerType) : wholeTable(sema, info, index, object.span);
      return expressionStatement(
        setPointer(displaced(root ? virtualBaseAt(self, info, root) : self, offset, voidPointerType), table),
      );
    });
  }
}
