/** The device module is a `gpu.module` that holds device versions of the host's symbols, under the same names. */
import * as acc from "../../../dialects/acc/index.ts";
import * as gpu from "../../../dialects/gpu.ts";
import { declarationOf, isConstantGlobal, leaveComdat, makeExternal } from "../../../hosts/symbols.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { ModuleOp, nameOf, spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { decode } from "../../../source/text.ts";
import { referencedSymbol, shapeOf } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";

const DEVICE_MODULE = "acc_gpu_module";

export function findDeviceModule(module: Operation): Operation | undefined {
  return module.body.ops.find((op) => op.is(gpu.ModuleOp) && op.fields.sym_name === DEVICE_MODULE);
}

/** Finds what the device module becomes for a GPU: a module for another target, nested in the host's. */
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

/**
 *     memref.global @a {acc.declare = ...}      ->      memref.global @a {acc.declare = ...}
 *                                                       gpu.module @acc_gpu_module { memref.global @a {acc.declare = ...} }
 */
export const declareGpuModuleInsertion = definePass("acc-declare-gpu-module-insertion", {
  summary: "Copies each global that `declare` names into the device module.",
  description: "A symbol of that name which is already there must be an equal global.",
  options: {
    "cuda-unified": {
      summary: "only declare a global that is neither constant nor `device_resident`, since the host's serves both",
      initial: false,
    },
  },
  run(module, { options, diagnostics }) {
    const declared = module.body.ops.filter((op) => op.has("global") && op.attributes?.has(acc.DECLARE));
    if (declared.length === 0) return;
    const device = deviceModuleOf(module);
    const present = symbolsOf(device);
    for (const global of declared) {
      const name = nameOf(global) ?? "";
      const existing = present.get(name);
      const version = existing ?? copyOf(global);
      if (!existing) {
        device.body.insert(version);
      } else if (!isVersionOf(existing, global)) {
        diagnostics.notYetImplemented(spanOf(global), `duplicate global symbol '${decode(name)}' in gpu module`);
        continue;
      }
      const declare = global.attributes?.get(acc.DECLARE);
      if (declare) version.setAttribute(acc.DECLARE, declare);
      const isResident = declare?.as(acc.DeclareAttr)?.dataClause === "acc_declare_device_resident";
      if (options["cuda-unified"] && !isResident && !isConstantGlobal(global)) makeExternal(version);
    }
    importSymbols(module);
  },
});

/** Whether a symbol of the device module is a copy of the host's global, or a declaration of it. */
function isVersionOf(symbol: Operation, global: Operation): boolean {
  const expected = copyOf(global);
  leaveComdat(expected);
  const isCopy = [global, expected].some((each) => shapeOf(each) === shapeOf(symbol));
  makeExternal(expected);
  return isCopy || shapeOf(expected) === shapeOf(symbol);
}

/** Copies or declares in the device module each host symbol that it refers to and lacks. */
export function importSymbols(module: Operation): void {
  const device = deviceModuleOf(module);
  const outer = symbolsOf(module);
  const inner = symbolsOf(device);
  for (let symbol = device.body.first; symbol; symbol = symbol.next) {
    leaveComdat(symbol);
    symbol.walk((op) => {
      const name = referencedSymbol(op);
      if (name === undefined || inner.has(name)) return;
      const original = outer.get(name);
      if (!original) return;
      const imported = original.has("function") ? declarationOf(original) : copyOf(original);
      inner.set(name, imported);
      device.body.insert(imported);
    });
  }
}

function copyOf(global: Operation): Operation {
  return new Cloner().op(global);
}
