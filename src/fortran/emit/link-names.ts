/** Finds the procedures, common blocks and `bind(c)` entities of a file that the linker would know by one name. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import type { Type } from "../../ir/entity.ts";
import { nameOf, spanOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { i64 } from "../../ir/types.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import { decode } from "../../source/text.ts";

/** Flang's back end gives an external procedure its name and an underscore. */
const linkName = (symbol: string): string => (symbol.startsWith("_QP") ? `${symbol.slice(3)}_` : symbol);

export function checkLinkNames(module: Operation, diagnostics: Diagnostics): void {
  /** The first op with each link name. The entry becomes undefined once the name has been reported. */
  const seen = new Map<string, Operation | undefined>();
  for (let op = module.body.first; op; op = op.next) {
    if (!op.has("function") && !op.has("global")) continue;
    const name = linkName(known(nameOf(op), "the name of a symbol"));
    const other = seen.get(name);
    seen.set(name, seen.has(name) ? undefined : op);
    if (!other) continue;
    const message = `two procedures, common blocks or variables have the link name '${decode(name)}'`;
    diagnostics.error("redeclared", spanOf(op), message, [{ span: spanOf(other), message: "the other is here" }]);
  }
}

/**
 * Reports a conflicting `malloc` or `free`. Flang's back end calls these for `allocate` and `deallocate`, and assumes
 * that any declaration of them is C's.
 */
export function checkAllocatorNames(
  module: Operation,
  symbols: ReadonlyMap<string, Operation>,
  diagnostics: Diagnostics,
): void {
  for (const [name, { user, takes }] of Object.entries({
    malloc: { user: fir.AllocMemOp, takes: (type: Type) => type === i64 },
    free: { user: fir.FreeMemOp, takes: fir.isAddress },
  })) {
    const symbol = symbols.get(name);
    const inputs = symbol?.is(func.FuncOp) ? symbol.fields.function_type.params.inputs : [];
    if (!symbol || (inputs.length === 1 && takes(inputs[0])) || module.collect<unknown>(user).length === 0) continue;
    const message = `this file allocates memory with C's '${name}', so nothing else in it can have that link name`;
    diagnostics.error("redeclared", spanOf(symbol), `${message} or give it another interface`);
  }
}
