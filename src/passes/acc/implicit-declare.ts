/** Makes each global that device code uses reach the device: as a variable of the construct, or by `declare`. */
import * as acc from "../../dialects/acc/index.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { isRoutine, offloadRegions } from "../analysis/device-code.ts";
import { sourceName } from "../analysis/source-names.ts";
import { addressedSymbol } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { appendOperands } from "../rewrite.ts";

export const implicitDeclare = definePass("acc-implicit-declare", {
  summary: "Moves the addresses of globals out of compute constructs, and declares the globals that stay in use there.",
  description: `A global variable whose address is moved out is then mapped by \`acc-implicit-data\` like any other. Constants, and
the globals that routines, recipes in use and the initializers of declared globals mention, get \`declare copyin\`.`,
  run(module, { diagnostics }) {
    const symbols = symbolsOf(module);
    const globalOf = (op: Operation): Operation | undefined => {
      const name = addressedSymbol(op);
      const target = name === undefined ? undefined : symbols.get(name);
      return target?.has("global") ? target : undefined;
    };
    const regions = offloadRegions(module);
    for (const region of regions) hoistAddresses(region, globalOf);

    const pending = new Set([...regions, ...[...symbols.values()].filter((op) => isRoutine(op) || isDeclared(op))]);
    module.walk((op) => {
      const recipe = acc.isEntryOp(op) && op.fields.recipe !== undefined && symbols.get(op.fields.recipe);
      if (recipe) pending.add(recipe);
    });
    const copyin = acc.DeclareAttr.get({ dataClause: "acc_copyin", implicit: false });
    for (const code of pending) {
      code.walk((op) => {
        const global = globalOf(op);
        if (!global || isDeclared(global)) return;
        global.setAttribute(acc.DECLARE, copyin);
        pending.add(global);
        if (global.fields.constant) return;
        const message = `implicit declare copyin(${sourceName(addressedSymbol(op)!)})`;
        diagnostics.report({ rule: "implicit-declare", severity: "remark", span: spanOf(op), message });
      });
    }
  },
});

function isDeclared(global: Operation): boolean {
  return global.attributes?.has(acc.DECLARE) ?? false;
}

/** Whether the device can have a copy of its own, made when its code is compiled. */
function isDefinedConstant({ fields, regions, definition: { roles } }: Operation): boolean {
  const hasValue = roles.initializer !== undefined && fields[roles.initializer] !== undefined;
  return fields.constant === true && (hasValue || regions.some(({ blocks }) => blocks.length > 0));
}

/** One address of each global stands for all, so that the construct has one copy of it. */
function hoistAddresses(region: Operation, globalOf: (op: Operation) => Operation | undefined): void {
  const hoisted = new Map<string, Value>();
  region.walk((op) => {
    const global = globalOf(op);
    if (!global || isDeclared(global) || isDefinedConstant(global)) return;
    const key = `${op.result.type.id} ${addressedSymbol(op)}`;
    const known = hoisted.get(key);
    if (known) return op.replaceWith([known]);
    Builder.before(region).insert(op);
    hoisted.set(key, region.is(acc.ComputeRegionOp) ? passIn(op.result, region) : op.result);
  });
}

function passIn(value: Value, region: Operation): Value {
  const argument = region.body.addArgument(value.type);
  value.replaceUsesWith(argument);
  appendOperands(region, "inputArgs", [value]);
  return argument;
}
