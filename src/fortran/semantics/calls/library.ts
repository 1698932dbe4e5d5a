/** Calls of the procedures that other compilers have built in or in their libraries. */
import { locate, type Span } from "../../../source/text.ts";
import { isInLibrary, LIBRARY_NAMES, unfitCall } from "../../intrinsics/library.ts";
import { elementCount, INTEGER, REAL, sameType } from "../../model/index.ts";
import type { Expr, FortranSymbol, Generic, Invocation, Procedure, Type } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { convert } from "../constants/index.ts";
import type { Names } from "../scope.ts";
import type { Actual } from "./arguments.ts";
import { chooseAmong } from "./generics.ts";

/** The procedures that only read their numbers, which they take in kind 4. */
const READS_NUMBERS = /^(flush|i?rand|secnds)$/;

/** How many elements a procedure fills, if its first argument is an array. */
const FILLED: Readonly<Record<string, number | undefined>> = { etime: 2, dtime: 2, itime: 3, idate: 3 };

function requireRoom(array: Expr | undefined, name: ast.Designator, scope: Names): void {
  const needed = FILLED[name.text];
  const given = array && array.shape.length > 0 ? elementCount(array.shape) : undefined;
  if (needed !== undefined && given !== undefined && given < needed)
    scope.fault(name, `'${name.text}' needs an array of ${needed} elements, but is given ${given}`);
}

function inKind4(actual: Actual): Actual {
  const { category } = actual.value.type;
  if (category !== "integer" && category !== "real") return actual;
  return { ...actual, value: convert(actual.value, category === "integer" ? INTEGER : REAL) };
}

/** Maps a result of kind 4, as the module `__library` declares it, to the default kind. */
function inDefaultKind(type: Type, scope: Names): Type {
  if (sameType(type, REAL)) return scope.defaults.real;
  return sameType(type, INTEGER) ? scope.defaults.integer : type;
}

function specificsOf(symbol: FortranSymbol | undefined): Generic["specifics"] {
  if (symbol?.kind === "generic") return symbol.specifics;
  return symbol?.kind === "procedure" ? [symbol] : [];
}

/**
 * Resolves a call to a built-in procedure, if the file defines none of that name and the call suits it. `found` is what
 * the name means in the scope, which is at most a name with a type.
 */
export function libraryCall(
  found: FortranSymbol | undefined,
  name: ast.Designator,
  actuals: () => readonly Actual[],
  isFunction: boolean,
  scope: Names,
): Invocation | undefined {
  const { analysis } = scope;
  if (!LIBRARY_NAMES.test(name.text) || analysis.externals.has(name.text)) return undefined;
  const symbol = analysis.loadModule("__library", "intrinsic", name, scope)?.find(name.text);
  const specifics = specificsOf(symbol);
  const given = READS_NUMBERS.test(name.text) ? actuals().map(inKind4) : actuals();
  const choice = chooseAmong(specifics, given, isFunction, name, scope);
  if (typeof choice !== "object") return undefined;
  requireRoom(choice.args[0], name, scope);
  const result = choice.signature?.result?.type;
  if (!result || found?.kind !== "variable" || found.type.category === "integer") return choice;
  return sameType(found.type, result) || sameType(found.type, inDefaultKind(result, scope)) ? choice : undefined;
}

/** A built-in function's value in the kind that the program expects. */
export function libraryResult(value: Expr, found: FortranSymbol | undefined, scope: Names): Expr {
  const declared = found?.kind === "variable" && found.type.category === value.type.category ? found.type : undefined;
  return convert(value, declared ?? inDefaultKind(value.type, scope));
}

/**
 * Records a call that would not suit the library's procedure of its name. Only the link knows whether the program has
 * its own procedure, so the link reports it.
 */
export function noteUnfitCall(
  { name, linkage, bindName, type }: Procedure,
  args: readonly (Expr | undefined)[],
  isFunction: boolean,
  at: Span,
  scope: Names,
): void {
  if (linkage !== "external" || bindName !== undefined || scope.analysis.externals.has(name)) return;
  const result = isFunction ? (type.signature?.result?.type ?? type.result ?? scope.implicitType(name)) : undefined;
  const fault = unfitCall(name, args, result);
  if (fault === undefined) return;
  const { file, start } = locate(at);
  const { line, column } = file.position(start);
  const message = `${file.path}:${line}:${column}: ${fault}`;
  scope.analysis.unfitCalls.push({ symbol: `${name}_`, isInLibrary: isInLibrary(name), message });
}
