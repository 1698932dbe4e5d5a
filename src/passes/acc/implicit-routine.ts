/**
 * Applies an implicit `routine` directive to each function that device code reaches (OpenACC 2.15.1).
 *
 *     func.func @f() { ... }                 acc.routine @acc_routine_0 func(@f) implicit
 *     acc.serial { func.call @f() }    ->    func.func @f() attributes {acc.routine_info = ...} { ... }
 */
import * as acc from "../../dialects/acc/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { nameOf, spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { syntaxOf } from "../../ir/versions.ts";
import { libraryFunction } from "../../openacc/library.ts";
import { makeImplicitRoutines, type ProcedureUse } from "../../openacc/routines/rule.ts";
import { isVirtualTable } from "../../source/cpp-names.ts";
import { sourceName } from "../../source/source-names.ts";
import { decode } from "../../source/text.ts";
import { boundName, deviceTypeOption, isRoutine, offloadRegions, routinesOf } from "../analysis/device-code.ts";
import { throwsIn } from "../analysis/throws.ts";
import { referencedSymbol } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";

export const implicitRoutine = definePass("acc-implicit-routine", {
  summary: "Makes a routine of each function that a compute construct or a routine calls or takes the address of.",
  description: `The body of a routine that is bound to another name on the device is not followed. A function that is only declared
becomes a routine too. In the syntax \`main\`, it is an error instead, unless the device's library has the function.`,
  options: { "device-type": deviceTypeOption },
  run(module, { options, diagnostics }) {
    const symbols = symbolsOf(module);
    const device = options["device-type"];
    const all = [...symbols.values()];
    let count = all.filter((op) => op.is(acc.RoutineOp)).length;

    const isMain = syntaxOf(module) === "main";
    const followed = new Set<Operation>();
    makeImplicitRoutines({
      procedures: all,
      offloadedUses: offloadRegions(module).flatMap((region) => usesIn(region, symbols, followed)),
      usesIn: (procedure) => usesIn(procedure, symbols, followed),
      lacksRoutine: (procedure) => !isRoutine(procedure) && !isIntrinsic(procedure),
      runsOwnBody: (procedure) =>
        isRoutine(procedure) && boundName(routinesOf(procedure, symbols), device) === undefined,
      makeRoutine({ procedure, place }) {
        const name = nameOf(procedure) ?? "";
        if (isMain && !procedure.body && !libraryFunction(name)?.onDevice) {
          diagnostics.error("offload-target", spanOf(place), `${missingRoutine(place)}: "${decode(name)}"`);
          return;
        }
        while (symbols.has(`acc_routine_${count}`)) count++;
        const sym_name = `acc_routine_${count++}`;
        Builder.before(procedure).create(acc.RoutineOp, { sym_name, func_name: [name], implicit: true });
        procedure.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get([sym_name]));
        if (!procedure.body) return;
        const message = `implicit routine(${sourceName(name)}) seq`;
        diagnostics.report({ rule: "implicit-routine", severity: "remark", span: spanOf(place), message });
      },
    });
  },
});

function missingRoutine(call: Operation): string {
  return call.closest(isRoutine)
    ? "Calls in acc routine must also be marked with acc routine"
    : "Calls in an acc compute region must be marked with acc routine";
}

function isIntrinsic(procedure: Operation): boolean {
  if (llvm.declaresIntrinsic(procedure)) return true;
  return !procedure.body && libraryFunction(nameOf(procedure) ?? "")?.runtime === "llvm";
}

/**
 * Returns the functions that some code calls or takes the address of. Two other kinds of symbol go to the device with
 * the code that uses them: a privatization recipe, which may call constructors, and a vtable, which a constructor
 * installs. `followed` makes sure that each of those is searched once.
 */
function usesIn(
  code: Operation,
  symbols: ReadonlyMap<string, Operation>,
  followed: Set<Operation>,
): ProcedureUse<Operation, Operation>[] {
  const uses: ProcedureUse<Operation, Operation>[] = [];
  const pending = [code];
  function follow(symbol: Operation | undefined): void {
    if (!symbol || followed.has(symbol)) return;
    followed.add(symbol);
    pending.push(symbol);
  }
  function followRecipe(op: Operation | undefined): void {
    if (acc.isEntryOp(op)) follow(symbols.get(op.fields.recipe ?? ""));
  }
  for (const operand of code.operands) followRecipe(operand.definingOp);
  for (const each of pending) {
    // A device stops where an exception would be thrown, so it needs nothing that makes one.
    const { starts, laterOps, laterBlocks } = throwsIn(each);
    const throwing = new Set([...starts, ...laterOps, ...laterBlocks.flatMap(({ ops }) => ops)]);
    each.walk((op) => {
      if (throwing.has(op)) return;
      followRecipe(op);
      const name = referencedSymbol(op);
      if (name === undefined) return;
      const symbol = symbols.get(name);
      if (symbol?.has("function")) uses.push({ procedure: symbol, place: op });
      else if (isVirtualTable(name)) follow(symbol);
    });
  }
  return uses;
}
