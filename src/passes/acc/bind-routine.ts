/** Makes device code call the procedure that a routine's `bind` clause names (OpenACC 2.15.1). */
import * as acc from "../../dialects/acc/index.ts";
import * as gpu from "../../dialects/gpu.ts";
import { Builder } from "../../ir/builder.ts";
import { nameOf, symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { boundName, deviceTypeOption, offloadRegions, routinesOf } from "../analysis/device-code.ts";
import { referencedSymbol } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { setReferencedSymbol } from "../rewrite.ts";

export const bindRoutine = definePass("acc-bind-routine", {
  summary: "Redirects the calls of a routine with a `bind` clause, in device code, to the bound name.",
  description: `Device code is a compute construct, a \`gpu.func\`, or a function marked \`acc.specialized_routine\`. A bound name
that the module lacks is declared with the routine's type.`,
  options: { "device-type": deviceTypeOption },
  run(module, { options }) {
    const code = new Set(offloadRegions(module));
    module.walk((op) => {
      if (op.is(gpu.FuncOp) || op.attributes?.has(acc.SPECIALIZED_ROUTINE)) code.add(op);
    });
    bindCalls(module, code, options["device-type"] as acc.DeviceType);
  },
});

/** Redirects the calls and addresses within some ops of a module. */
function bindCalls(module: Operation, code: Iterable<Operation>, device: acc.DeviceType): void {
  const tables = new Map([[module, symbolsOf(module)]]);
  const symbols = tables.get(module)!;
  for (const owner of code) {
    const table = owner.closest((op) => op.has("symbolTable")) ?? module;
    if (!tables.has(table)) tables.set(table, symbolsOf(table));
    const local = tables.get(table)!;
    owner.walk((op) => {
      const name = referencedSymbol(op);
      const procedure = name === undefined ? undefined : (local.get(name) ?? symbols.get(name));
      const bound = procedure && boundName(routinesOf(procedure, symbols), device);
      // The bound procedure may itself be a wrapper around the routine.
      if (!procedure || bound === undefined || bound === nameOf(owner)) return;
      if (!local.has(bound)) local.set(bound, declareLike(procedure, bound, table));
      setReferencedSymbol(op, bound);
    });
  }
}

export function declareLike(procedure: Operation, sym_name: string, table: Operation): Operation {
  const { function_type, arg_attrs, res_attrs } = procedure.fields;
  const builder = procedure.parent === table ? Builder.after(procedure) : Builder.atStart(table.body, table.location);
  const fields = { sym_name, function_type, arg_attrs, res_attrs, sym_visibility: "private" };
  return builder.create(procedure.definition, fields);
}
