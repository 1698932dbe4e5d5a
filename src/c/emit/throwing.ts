/** Finds which calls may throw. The others need no landing pad. */
import { directCallee, type CallExpr } from "../model/expressions.ts";
import type { FunctionSymbol } from "../model/symbols.ts";
import { walk } from "../model/walk.ts";

export class Throwing {
  private readonly known = new Map<FunctionSymbol, boolean>();

  mayThrow(call: CallExpr): boolean {
    const symbol = directCallee(call);
    return !symbol || (!symbol.noThrow && (this.known.get(symbol) ?? this.search(symbol)));
  }

  /** Looks through all that a function calls, for a call of something whose body is not known. */
  private search(root: FunctionSymbol): boolean {
    const callers = new Map<FunctionSymbol, FunctionSymbol | undefined>([[root, undefined]]);
    for (const symbol of callers.keys()) {
      let throws = !symbol.definition || symbol.linkage === "weak";
      if (symbol.definition) {
        walk(symbol.definition.body, (node) => {
          if (throws || node.kind !== "call") return !throws;
          const callee = directCallee(node);
          const verdict = !callee || (!callee.noThrow && this.known.get(callee));
          if (callee && verdict === undefined && !callers.has(callee)) callers.set(callee, symbol);
          throws = verdict === true;
          return true;
        });
      }
      if (!throws) continue;
      for (let on: FunctionSymbol | undefined = symbol; on; on = callers.get(on)) this.known.set(on, true);
      return true;
    }
    for (const symbol of callers.keys()) this.known.set(symbol, false);
    return false;
  }
}
