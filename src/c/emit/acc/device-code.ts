/** A device has no compiler runtime, so complex arithmetic in code that may run on one is done inline. */
import * as acc from "../../../dialects/acc/index.ts";
import * as cir from "../../../dialects/cir/index.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";

export function avoidComplexRuntime(module: Operation): void {
  const symbols = symbolsOf(module);
  const roots = new Set<Operation>();
  const definitions: unknown[] = [acc.ParallelOp, acc.KernelsOp, acc.SerialOp, acc.AtomicUpdateOp];
  module.walk((op) => {
    if (!definitions.includes(op.definition) && !op.attributes?.has(acc.ROUTINE_INFO)) return undefined;
    roots.add(op);
    return "skip";
  });
  for (const root of roots) {
    root.walk((op) => {
      if (op.is(cir.ComplexMulOp) || op.is(cir.ComplexDivOp)) op.set({ range: "improved" });
      else if (op.is(cir.CallOp) && op.fields.callee)
        roots.add(known(symbols.get(op.fields.callee), "a call's function"));
    });
  }
}
