/** Creates the symbols of functions, and adds symbols with linkage to the unit. */
import { libraryFunction } from "../../../openacc/library.ts";
import type { Span } from "../../../source/text.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { FunctionType } from "../../model/types.ts";
import type { Sema } from "../sema.ts";

export type Linked = Variable | FunctionSymbol;

/** Adds a new symbol with linkage to the unit. */
export function link<T extends Linked>(sema: Sema, symbol: T): T {
  sema.linked.set(symbol.linkName, symbol);
  sema.symbols.push(symbol);
  return symbol;
}

export function newFunction(
  sema: Sema,
  name: string,
  type: FunctionType,
  span: Span,
  declarationStart = span,
  qualifiedName = name,
): FunctionSymbol {
  return {
    kind: "function",
    name,
    span,
    linkage: "external",
    linkName: name,
    used: false,
    type,
    qualifiedName,
    declared: span,
    declarationStart,
    fromSystemHeader: sema.inLibrary(span),
    returnsTwice: libraryFunction(name)?.returns === "twice",
    implicit: false,
    definition: undefined,
    constructorPriority: undefined,
    destructorPriority: undefined,
    noThrow: undefined,
    noReturn: undefined,
    noInline: undefined,
    alwaysInline: undefined,
    visibility: undefined,
    lambda: undefined,
  };
}

/** Returns the symbol of an external function, and declares it if the program has not. */
export function implicitFunction(sema: Sema, name: string, type: FunctionType, span: Span): FunctionSymbol {
  const known = sema.linked.get(name);
  if (known?.kind === "function") return known;
  return link(sema, {
    ...newFunction(sema, name, type, span),
    implicit: true,
    fromSystemHeader: type.prototyped,
    noThrow: libraryFunction(name)?.throws === undefined,
  });
}
