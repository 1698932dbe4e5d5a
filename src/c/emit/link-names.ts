/** Finds the symbols of a file that no object file could hold. */
import * as cir from "../../dialects/cir/index.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { libraryFunction } from "../../openacc/library.ts";
import { signatures } from "../../passes/lowering/abi.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { decode } from "../../source/text.ts";

function aliaseeOf(op: Operation | undefined): string | undefined {
  return op?.is(cir.FuncOp) || op?.is(cir.GlobalOp) ? op.fields.aliasee : undefined;
}

function isDefinition(op: Operation | undefined): boolean {
  if (op?.is(cir.GlobalOp)) return op.fields.initial_value !== undefined;
  return op?.is(cir.FuncOp) === true && op.body !== undefined;
}

export function checkLinkNames(module: Operation, diagnostics: Diagnostics): void {
  const symbols = symbolsOf(module);
  for (const [name, op] of symbols) {
    const isOwn = op.has("global") || op.body !== undefined;
    if (isOwn && (Object.hasOwn(signatures, name) || libraryFunction(name)?.runtime === "llvm"))
      diagnostics.error("redeclared", spanOf(op), `the link name '${decode(name)}' is reserved for the compiler`);
    if (aliaseeOf(op) === undefined) continue;

    // A set grows as it is read, and a cycle ends it.
    const chain = new Set([name]);
    for (const link of chain) chain.add(aliaseeOf(symbols.get(link)) ?? link);
    const target = [...chain].at(-1) ?? name;
    if (!isDefinition(symbols.get(target)))
      diagnostics.error(
        "undeclared",
        spanOf(op),
        `this is an alias of '${decode(target)}', which the file does not define`,
      );
  }
}
