/** Finds the code that a call runs. */
import type { Operation } from "../../ir/operation.ts";
import { libraryFunction, type LibraryFunction } from "../../openacc/library.ts";
import { routinesOf } from "./device-code.ts";
import { calledSymbol } from "./variables.ts";

/** A module's symbols, by name. */
export type Symbols = ReadonlyMap<string, Operation>;

/** Returns the library's record of the function that an op calls, unless the module defines that function itself. */
export function libraryCallee(call: Operation, symbols: Symbols): LibraryFunction | undefined {
  const name = calledSymbol(call);
  return name === undefined || symbols.get(name)?.body ? undefined : libraryFunction(name);
}

/**
 * Returns the function that a call is certain to run: the module has its body, and neither the linker nor `bind` can
 * replace it.
 */
export function definedCallee(call: Operation, symbols: Symbols): Operation | undefined {
  const callee = symbols.get(calledSymbol(call) ?? "");
  if (!callee?.has("function") || !callee.body || callee.definition.meaning.isOverridable?.(callee.fields))
    return undefined;
  const isBound = routinesOf(callee, symbols).some(
    ({ fields }) => fields.bindIdName?.length || fields.bindStrName?.length,
  );
  return isBound ? undefined : callee;
}

/** Whether an op's result is new memory on the heap. */
export function allocatesOnHeap(op: Operation, symbols: Symbols): boolean {
  return op.has("allocates") || libraryCallee(op, symbols)?.heap === "allocates";
}
