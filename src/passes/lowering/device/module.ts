/** The device module: a `gpu.module` whose symbols have the names of the host's that they are versions of. */
import * as acc from "../../../dialects/acc/index.ts";
import * as gpu from "../../../dialects/gpu.ts";
import { declarationOf, leaveComdat } from "../../../hosts/symbols.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { ModuleOp, nameOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";

const DEVICE_MODULE = "acc_gpu_module";

export function findDeviceModule(module: Operation): Operation | undefined {
  return module.body.ops.find((op) => op.is(gpu.ModuleOp) && op.fields.sym_name === DEVICE_MODULE);
}

/** What the device module becomes for a GPU: a module for another target, nested in the host's. */
export function findGpuModule(module: Operation): Operation | undefined {
  return module.body.ops.find((op) => op.is(ModuleOp) && op.fields.sym_name === DEVICE_MODULE);
}

export function deviceModuleOf(module: Operation): Operation {
  const found = findDeviceModule(module);
  if (found) return found;
  module.setAttribute("gpu.container_module", unit);
  const created = new Builder(module.body, undefined, module.location).create(gpu.ModuleOp, {
    sym_name: DEVICE_MODULE,
  });
  created.regions[0].append();
  return created;
}

export const declareGpuModuleInsertion = definePass("acc-declare-gpu-module-insertion", {
  summary: "Copies each global that `declare` names into the device module.",
  run(module) {
    const declared = module.body.ops.filter((op) => op.has("global") && op.attributes?.has(acc.DECLARE));
    if (declared.length === 0) return;
    const device = deviceModuleOf(module);
    const present = symbolsOf(device);
    for (const global of declared) if (!present.has(nameOf(global)!)) device.body.insert(copyOf(global));
    importSymbols(module);
  },
});

/** Gives the device module each of the host's symbols that it refers to and lacks. */
export function importSymbols(module: Operation): void {
  const device = deviceModuleOf(module);
  const outer = symbolsOf(module);
  const inner = symbolsOf(device);
  for (let symbol = device.body.first; symbol; symbol = symbol.next) {
    leaveComdat(symbol);
    symbol.walk((op) => {
      const name = referencedSymbol(op);
      const original = name === undefined || inner.has(name) ? undefined : outer.get(name);
      if (!original) return;
      inner.set(name!, original.has("function") ? declarationOf(original) : copyOf(original));
      device.body.insert(inner.get(name!)!);
    });
  }
}

function copyOf(global: Operation): Operation {
  return new Cloner().op(global);
}
