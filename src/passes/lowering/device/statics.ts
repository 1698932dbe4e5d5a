/**
 * Turns a routine's static or saved variable into a local one, since all threads would otherwise share it. That is
 * right if no value in it outlasts a call: the routine sets it before reading it, its address does not escape, and the
 * routine is not recursive.
 *
 *     %t = llvm.mlir.addressof @temporary      ->      %t = llvm.alloca
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { pointee } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { append } from "../../../source/maps.ts";
import { sourceName } from "../../../source/source-names.ts";
import { accessesWithin, variableOf } from "../../analysis/accesses.ts";
import { isRoutine } from "../../analysis/device-code.ts";
import { Effects } from "../../analysis/effects.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { addressedSymbol, calledSymbol } from "../../analysis/variables.ts";
import { requireHost } from "../../host-access.ts";
import { definePass } from "../../pass.ts";
import { opsWithin } from "../../rewrite.ts";

export const localizeStatics = definePass("acc-localize-statics", {
  summary: "Makes a local variable of each saved one that a routine sets before it reads.",
  description: "One whose value may pass from one call to the next is an error, unless the threads may share it.",
  options: { "may-share": { summary: "leave such a variable as one for all threads", initial: false } },
  run(module, { options, diagnostics }) {
    const symbols = symbolsOf(module);
    for (const routine of symbols.values()) {
      if (!routine.has("function") || !routine.body || !isRoutine(routine)) continue;
      for (const [name, addresses] of changedStatics(routine, module, symbols)) {
        const [{ result: first }] = addresses;
        const type =
          pointee(first.type) ?? known(symbols.get(name), "a static variable").cast(llvm.GlobalOp).fields.global_type;
        const local = requireHost(first).allocate(Builder.atStart(routine.body, routine.location), type);
        const uses = addresses.flatMap(({ result }) => result.uses.map((use) => [use, result] as const));
        for (const [use] of uses) use.set(local);
        const accesses = accessesWithin(routine).get(variableOf(local)) ?? [];
        const isSetFirst = new Liveness(accesses).fateIn(routine.regions[0]) !== "read";
        const isSealed = new Effects(symbols).origins.of(local).reach === "sealed";
        if (isSetFirst && isSealed && !callsItself(routine, symbols)) {
          for (const address of addresses) address.erase();
          continue;
        }
        for (const [use, address] of uses) use.set(address);
        local.producer.erase();
        const message = `'${sourceName(name)}' may keep a value from one call to the next, which is not allowed in a routine`;
        if (!options["may-share"]) diagnostics.error("static-in-routine", spanOf(addresses[0]), message);
      }
    }
  },
});

/**
 * Returns the globals that only this routine can name and that it stores to, each with the ops that take its address.
 */
function changedStatics(
  routine: Operation,
  module: Operation,
  symbols: ReadonlyMap<string, Operation>,
): Map<string, Operation[]> {
  const found = new Map<string, Operation[]>();
  routine.walk((op) => {
    const name = addressedSymbol(op) ?? "";
    const global = symbols.get(name);
    const isOwn = global?.fields.linkage === "internal" || global?.fields.linkName === "internal";
    if (global?.has("global") && isOwn && !global.attributes?.has(acc.DECLARE)) append(found, name, op);
  });
  if (found.size === 0) return found;
  const accesses = accessesWithin(routine);
  for (const [name, [{ result }]] of found)
    if (!accesses.get(variableOf(result))?.some(({ kind }) => kind === "write")) found.delete(name);
  if (found.size === 0) return found;
  module.walk((op) => {
    if (op === routine) return "skip";
    found.delete(addressedSymbol(op) ?? "");
    return undefined;
  });
  return found;
}

function callsItself(routine: Operation, symbols: ReadonlyMap<string, Operation>): boolean {
  const calleesOf = (procedure: Operation): Operation[] =>
    opsWithin(procedure, calledSymbol).flatMap((call) => symbols.get(calledSymbol(call) ?? "") ?? []);
  const reached = new Set(calleesOf(routine));
  for (const procedure of reached) for (const callee of calleesOf(procedure)) reached.add(callee);
  return reached.has(routine);
}
