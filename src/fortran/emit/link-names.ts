/** Finds the procedures, common blocks and `bind(c)` entities of a file that the linker would know by one name. */
import { nameOf, spanOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { decode } from "../../source/text.ts";

/** Flang's back end gives an external procedure its name and an underscore. */
const linkName = (symbol: string): string => (symbol.startsWith("_QP") ? `${symbol.slice(3)}_` : symbol);

export function checkLinkNames(module: Operation, diagnostics: Diagnostics): void {
  /** Undefined once the name has been reported. */
  const seen = new Map<string, Operation | undefined>();
  for (let op = module.body.first; op; op = op.next) {
    if (!op.has("function") && !op.has("global")) continue;
    const name = linkName(nameOf(op)!);
    const other = seen.get(name);
    seen.set(name, seen.has(name) ? undefined : op);
    if (!other) continue;
    const message = `two procedures, common blocks or variables have the link name '${decode(name)}'`;
    diagnostics.error("redeclared", spanOf(op), message, [{ span: spanOf(other), message: "the other is here" }]);
  }
}
