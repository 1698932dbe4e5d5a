/** Emits vtables and VTTs as data, and the thunks in them that adjust `this`. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, variableExpr } from "../../../model/build.ts";
import type { Constant } from "../../../model/constants.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { implicitFunction } from "../../declarations/symbols.ts";
import { holding } from "../../expressions/operators.ts";
import { quoted, Sema } from "../../sema.ts";
import { register, useFunction } from "../declarations/usage.ts";
import { about, ClassInfo, classOf, type Slot } from "../entities.ts";
import { addressWord, fillTable, generatedTable, generatedVariable, numberWord } from "../generated.ts";
import { mangleFunction, mangleType } from "../mangle.ts";
import { apart, instantiating } from "../state.ts";
import { displaced, pointerToBase, tableWord, toBase } from "./bases.ts";
import { isClassDefinedElsewhere } from "./members.ts";
import { finalOverrider, partsWithin, primaryChain, subobjectsOf, type Subobject } from "./subobjects.ts";
import {
  allEntries,
  offsetWords,
  tablesOf,
  virtualBaseWord,
  WORDS,
  type OffsetWord,
  type TableEntry,
} from "./table-layout.ts";
import { typeInfoVariable } from "./type-info.ts";
import { deletingVariant, variantOf } from "./variants.ts";
import { keyFunction, resultPath } from "./virtuals.ts";

const { voidPointerType } = types;

const mangledNumber = (number: number): string => `${number < 0 ? "n" : ""}${Math.abs(number)}_`;

function mangledMove(distance: number, word: number | undefined): string {
  return word === undefined ? `h${mangledNumber(distance)}` : `v${mangledNumber(distance)}${mangledNumber(8 * word)}`;
}

/** The part of a thunk's name that says how its result is adjusted. */
function mangledResultMove({ type }: FunctionSymbol, path: readonly types.Field[]): string {
  const shared = path.findLastIndex(({ virtual }) => virtual);
  const distance = path.slice(shared + 1).reduce((sum, { offset }) => sum + offset, 0);
  const derived = shared >= 0 && type.result.kind === "pointer" ? classOf(type.result.target) : undefined;
  return mangledMove(distance, derived && virtualBaseWord(derived, path[shared].type));
}

/**
 * Returns the function that a slot holds for `target`. That is a thunk if `this` must be adjusted, first by `distance`
 * and then by the virtual call offset in `word`, or if a covariant result must be converted to a base.
 */
function thunkTo(sema: Sema, target: FunctionSymbol, slot: Slot, distance: number, word?: number): FunctionSymbol {
  const path = resultPath(target, slot);
  if (distance === 0 && word === undefined && !path) return target;
  register(sema, target);
  const moves = path
    ? `c${mangledMove(distance, word)}${mangledResultMove(target, path)}`
    : mangledMove(distance, word);
  const name =
    about(target).key === "~" && !about(target).isVariant ? mangleFunction(sema, target, 1).name : target.linkName;
  const adjusted = (self: Expr): Expr =>
    holding(displaced(self, distance, self.type), (held) =>
      word === undefined ? held : displaced(held, tableWord(held, word, types.longType), self.type),
    );
  const { result } = slot;
  const converted = (value: Expr): Expr => {
    if (!path) return value;
    return types.isReference(result)
      ? toBase(value, result.target)
      : (pointerToBase(value, result.unqualified) ?? value);
  };
  const { parameters, variadic } = target.type;
  return variantOf(sema, target, {
    linkName: `_ZT${moves}${name.slice("_Z".length)}`,
    type: path && types.functionOf(result, parameters, variadic),
    call: (self, given, span) => [
      converted(sema.cppRecursion.callFunction(sema, target, [adjusted(self), ...given], span)),
    ],
  });
}

/**
 * Finds the final overrider for one slot of a subobject's vtable. `make` creates the function or thunk that fills the
 * slot.
 */
function entryFor(
  sema: Sema,
  top: Subobject,
  table: Subobject,
  slot: Slot,
): { method: FunctionSymbol; make: () => FunctionSymbol } {
  const { key, deleting } = slot;
  const declaring = primaryChain(table).find(({ info }) => info.virtuals.has(key)) ?? table;
  const { method, part } = finalOverrider(top, declaring, key);
  const make = (): FunctionSymbol => {
    const { pure, deleted } = about(method);
    if (pure || deleted)
      return implicitFunction(sema, "__cxa_pure_virtual", types.functionOf(types.voidType, []), method.span);
    const target = deleting ? deletingVariant(sema, method) : method;
    const root = declaring.virtualRoot;
    if (!root || root === part.virtualRoot || declaring.offset !== table.offset)
      return thunkTo(sema, target, slot, part.offset - table.offset);
    const word = WORDS.offsets - offsetWords(root).findIndex((one) => "key" in one && one.key === key);
    return thunkTo(sema, target, slot, root.offset - table.offset, word);
  };
  return { method, make };
}

/**
 * Returns the thunks that a class's vtables hold for one of its functions. Other files expect them beside the
 * function's definition.
 */
export function thunksOf(sema: Sema, info: ClassInfo, method: FunctionSymbol): FunctionSymbol[] {
  const top = subobjectsOf(info);
  const declaring = [...partsWithin(top)].filter((part) => part.info.isDynamic && !part.isPrimary);
  const entries = declaring.flatMap((part) => part.info.slots.map((slot) => entryFor(sema, top, part, slot)));
  const made = entries.flatMap((entry) => (entry.method === method ? entry.make() : []));
  return made.filter(({ linkName }) => linkName.startsWith("_ZT"));
}

function wordsOf(sema: Sema, top: Subobject, span: Span): Constant[] {
  const offsetIn = ({ offset }: Subobject, word: OffsetWord): Constant =>
    numberWord(("base" in word ? word.base : finalOverrider(top, word.declaring, word.key).part).offset - offset);
  return tablesOf(top).flatMap(({ part, offsets }) => [
    ...offsets.map((word) => offsetIn(part, word)).reverse(),
    numberWord(top.offset - part.offset),
    addressWord(typeInfoVariable(sema, top.info.type, span)),
    ...part.info.slots.map((slot) => {
      const target = entryFor(sema, top, part, slot).make();
      useFunction(sema, target, span);
      return addressWord(target);
    }),
  ]);
}

/**
 * Tests whether another file defines a class's vtables. A true answer is final only at the end of the unit, since the
 * key function may be defined later.
 */
function hasTablesElsewhere(info: ClassInfo): boolean {
  const key = keyFunction(info);
  return key ? !key.definition && !about(key).define : isClassDefinedElsewhere(info);
}

/** The file with a class's key function need not have device code, so a file that has any keeps its own copy of the tables. */
function mayBeMadeOnDevice(sema: Sema, info: ClassInfo): boolean {
  const declared = info.type.record.span;
  return sema.directivesRead.size > 0 && declared !== undefined && !sema.inLibrary(declared);
}

/** Returns the variable for one of a class's tables, and defines it unless another file does. */
function classTable(sema: Sema, info: ClassInfo, prefix: string, span: Span, words: () => Constant[]): Variable {
  const { name, internal } = mangleType(sema, info.type);
  return generatedVariable(
    sema,
    prefix + name,
    types.arrayOf(voidPointerType, undefined),
    info.type.record.span ?? span,
    (variable) => {
      variable.readOnly = true;
      const fill = (): void => fillTable(variable, internal, apart(sema, info.scope, words));
      const fillIfNeeded = (): void => {
        if (hasTablesElsewhere(info) && !mayBeMadeOnDevice(sema, info)) return;
        instantiating(sema, info.scope, span, () => quoted(info.type), fill);
      };
      if (hasTablesElsewhere(info)) sema.cppState.atEnd.push(fillIfNeeded);
      else fill();
    },
  );
}

/** Returns the value of the vtable pointer of the subobject at an offset, as an address in a group of vtables. */
function pointInto(group: Variable, top: Subobject, offset: number): Constant & { kind: "address" } {
  return {
    kind: "address",
    target: group,
    offset: tablesOf(top).find(({ part }) => part.offset === offset)?.start ?? 0,
  };
}

function virtualTables(sema: Sema, info: ClassInfo, span: Span): Variable {
  return classTable(sema, info, "_ZTV", span, () => wordsOf(sema, subobjectsOf(info), span));
}

/** Returns the value of the vtable pointer of the subobject at an offset in a complete object. */
export function tablePointer(sema: Sema, info: ClassInfo, offset: number, span: Span): Expr {
  const group = virtualTables(sema, info, span);
  return displaced(
    addressOf(variableExpr(group, span)),
    pointInto(group, subobjectsOf(info), offset).offset,
    voidPointerType,
  );
}

/** Returns the VTT, from which the constructors and destructors of a class's bases take their vtables. */
export function tableOfTables(sema: Sema, whole: ClassInfo, span: Span): Variable {
  const { name, internal } = mangleType(sema, whole.type);
  const entry = ({ top: { info, offset }, part }: TableEntry): Constant => {
    const top = subobjectsOf(info, whole, offset);
    if (info === whole) return pointInto(virtualTables(sema, whole, span), top, part.offset);
    // Only this VTT refers to a construction vtable, so its name and layout need not match another compiler's.
    const linkName = `_ZTC${name}${offset}_${mangleType(sema, info.type).name}.tables`;
    return pointInto(
      generatedTable(sema, linkName, internal, span, () => wordsOf(sema, top, span)),
      top,
      part.offset,
    );
  };
  return classTable(sema, whole, "_ZTT", span, () => allEntries(subobjectsOf(whole)).map(entry));
}

/** Defines a class's tables for other files too. */
export function exportTables(sema: Sema, info: ClassInfo, span: Span): void {
  const tables = [virtualTables(sema, info, span), typeInfoVariable(sema, info.type, span)];
  sema.cppState.exported.push(...tables, ...(info.virtualBases.length > 0 ? [tableOfTables(sema, info, span)] : []));
}
