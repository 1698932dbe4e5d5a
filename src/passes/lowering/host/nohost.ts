/**
 * Removes the host versions of `nohost` routines. A call that remains in host code stops the program if it runs.
 *
 *     acc.routine @r func(@f) nohost             acc.routine @r func(@f) nohost
 *     llvm.func @f() { ... }              ->
 */
import { kernelHostOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { routinesOf } from "../../analysis/device-code.ts";
import { calledSymbol, referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { Runtime } from "../runtime.ts";

export const removeNohostRoutines = definePass("acc-remove-nohost-routines", {
  summary: "Erases the host version of each `nohost` routine.",
  description: "The host version of a compute construct may still call one. That stops the program, if it is ever run.",
  run: removeRoutines,
});

function removeRoutines(module: Operation): void {
  const symbols = symbolsOf(module);
  const isNohost = (op: Operation): boolean => routinesOf(op, symbols).some(({ fields }) => fields.nohost);
  const unused = new Map([...symbols].filter(([, op]) => op.has("function") && isNohost(op)));
  if (unused.size === 0) return;
  const runtime = new Runtime(module);
  const routines = new Map(unused);
  module.walk((op) => {
    if (op.has("symbolTable")) return "skip";
    const name = referencedSymbol(op) ?? "";
    if (routines.has(name)) unused.delete(name);
    if (routines.has(name) && calledSymbol(op)) runtime.call(Builder.before(op), "__acc_no_host_version", []);
    return undefined;
  });
  for (const routine of unused.values()) routine.erase();
  // The file that defines the routine has removed it, unless that file calls it too, so a declaration must be weak.
  for (const routine of routines.values()) {
    if (!routine.body) kernelHostOf(module).setLinkage(routine, "extern_weak");
  }
}
