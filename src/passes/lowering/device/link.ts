/**
 * Resolves the symbols of the device module, and registers the module with the runtime at start-up. For a CPU, it
 * merges the two modules:
 *
 *     llvm.func @f()                                    llvm.func @f()
 *     gpu.module @acc_gpu_module {              ->      llvm.func @f.acc()
 *       llvm.func @f()                                  llvm.func internal @kernel() { llvm.call @f.acc() }
 *       llvm.func @kernel() { llvm.call @f() }
 *     }
 */
import * as acc from "../../../dialects/acc/index.ts";
import { kernelHostOf, type KernelHost } from "../../../hosts/index.ts";
import { isConstantGlobal, isExternGlobal, rename } from "../../../hosts/symbols.ts";
import { StringAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { definedName, nameOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import { encode } from "../../../source/text.ts";
import { deviceTypeOption } from "../../analysis/device-code.ts";
import { DEVICE_SUFFIX, sourceName } from "../../../source/source-names.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { setReferencedSymbol } from "../../rewrite.ts";
import { deviceTypeCodes } from "../abi.ts";
import { SUITS_ANY_DEVICE } from "../note-target.ts";
import { Runtime } from "../runtime.ts";
import { deviceOption, targetDevices } from "../targets.ts";
import { isRoutineElsewhere } from "./calls.ts";
import { findDeviceModule, findGpuModule } from "./module.ts";
import { ARGUMENT_BYTES } from "./outline.ts";

/** This attribute on a host global holds the name of its copy on the device. */
export const DEVICE_SYMBOL = "acc.device_symbol";

/** This attribute marks a module whose device code may change a pointer in mapped data. */
export const MOVES_POINTERS = "acc.moves_pointers";

/** Whether a symbol is a global with its own copy on the device, which must be entered in the present table. */
export function hasDeviceCopy(symbol: Operation): boolean {
  return symbol.has("global") && !isConstantGlobal(symbol) && symbol.attributes?.has(acc.DECLARE) === true;
}

export const mergeDeviceModule = definePass("acc-merge-device-module", {
  summary: "For a device that is a CPU, moves the device module's symbols into the host's, with `.acc` on their names.",
  description: "A global that gets a copy in this way is marked with the copy's name, as `acc.device_symbol`.",
  options: { "shared-memory": { summary: "let device code use the host's globals", initial: false } },
  run(module, { options }) {
    const device = findDeviceModule(module);
    if (device) merge(module, device, kernelHostOf(module), options["shared-memory"]);
  },
});

function merge(module: Operation, device: Operation, host: KernelHost, sharedMemory: boolean): void {
  const outer = symbolsOf(module);
  const isOwn = (symbol: Operation): boolean => {
    const name = definedName(symbol);
    if (symbol.has("function")) return symbol.body !== undefined || isRoutineElsewhere(name, outer);
    return !sharedMemory && hasDeviceCopy(symbol);
  };
  const isKernel = (symbol: Operation): boolean => symbol.attributes?.has(ARGUMENT_BYTES) === true;
  const renamed = new Set(device.body.ops.filter((symbol) => isOwn(symbol) && !isKernel(symbol)).map(nameOf));
  device.walk((op) => {
    const name = referencedSymbol(op);
    if (renamed.has(name)) setReferencedSymbol(op, name + DEVICE_SUFFIX);
  });
  for (const symbol of device.body.ops) {
    const name = definedName(symbol);
    if (isKernel(symbol)) {
      outer.get(name)?.erase();
      host.setLinkage(symbol, "internal");
    } else if (renamed.has(name)) {
      rename(symbol, name + DEVICE_SUFFIX);
      defineIfOnlyDeclared(symbol, host);
      if (symbol.has("global")) outer.get(name)?.setAttribute(DEVICE_SYMBOL, StringAttr.get(name + DEVICE_SUFFIX));
    } else if (outer.has(name)) {
      continue;
    }
    module.body.insert(symbol);
  }
  device.erase();
}

/**
 * Gives an `extern` variable a weak definition, since `declare` may name it here and not in the file that defines it.
 */
export function defineIfOnlyDeclared(symbol: Operation, host: KernelHost): void {
  if (isExternGlobal(symbol)) host.setLinkage(symbol, "weak");
}

export function createConstructor(module: Operation, sym_name: string, fill: (builder: Builder) => void): void {
  const builder = new Builder(module.body, undefined, module.location);
  builder.fill(builder.create(acc.GlobalCtorOp, { sym_name }).regions[0], [], () => {
    fill(builder);
    builder.create(acc.TerminatorOp, {});
  });
}

export const registerModule = definePass("acc-register-module", {
  summary:
    "Adds an `acc.global_ctor` that tells the runtime which device the module is for, and gives it any GPU code.",
  description: "It must run before the constructors of `declare`.",
  options: {
    device: deviceOption,
    "device-type": deviceTypeOption,
  },
  run(module, { options }) {
    if (module.attributes?.has(SUITS_ANY_DEVICE)) return;
    const runtime = new Runtime(module);
    createConstructor(module, "__acc_register", (builder) => {
      runtime.call(builder, "__acc_register_module", [
        targetDevices[options.device].code,
        deviceTypeCodes[options["device-type"]],
        findGpuModule(module) && runtime.gpuCode(builder),
      ]);
      if (module.attributes?.has(MOVES_POINTERS)) runtime.call(builder, "__acc_note_moving_pointers", []);
    });
  },
});

export const registerGlobals = definePass("acc-register-globals", {
  summary: "Adds an `acc.global_ctor` that enters each global with an `acc.device_symbol` in the present table.",
  description: "It must run once every module has registered.",
  options: {
    "by-name": { summary: "give the name of each copy, as a GPU needs, and not its address", initial: false },
  },
  run(module, { options }) {
    const globals = module.body.ops.flatMap((global) => {
      const copyName = global.attributes?.get(DEVICE_SYMBOL)?.as(StringAttr);
      return copyName === undefined ? [] : { global, copyName };
    });
    if (globals.length === 0) return;
    const [host, runtime, symbols] = [kernelHostOf(module), new Runtime(module), symbolsOf(module)];
    createConstructor(module, "__acc_register_globals", (builder) => {
      for (const { global, copyName } of globals) {
        builder.location = global.location;
        const address = host.addressOf(builder, global);
        const name = runtime.text(builder, runtime.describe(encode(sourceName(definedName(global))), global.location));
        const isLink = global.attributes?.get(acc.DECLARE)?.as(acc.DeclareAttr)?.dataClause === "acc_declare_link";
        const size = host.sizeOf(known(host.storedType(global), "the type of a global"));
        const copy = options["by-name"]
          ? runtime.text(builder, copyName)
          : host.addressOf(builder, known(symbols.get(copyName), "the device's copy of a global"));
        runtime.call(builder, "__acc_register_global", [name, address, size, copy, Number(isLink)]);
      }
    });
  },
});
