/**
 * Turns the device module into a module of its own, for LLVM's NVPTX back end.
 *
 *     gpu.module @acc_gpu_module {             module @acc_gpu_module attributes {llvm.target_triple = "nvptx64-..."} {
 *       llvm.func @k(%block)            ->       llvm.func internal @k_body(%block)
 *     }                                          llvm.func ptx_kernelcc @k(%word0, %word1, ...)
 *                                              }
 */
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { targetOfModule } from "../../../dialects/target.ts";
import { kernelHostOf, type KernelHost } from "../../../hosts/index.ts";
import { isConstantGlobal, isLocalGlobal, rename } from "../../../hosts/symbols.ts";
import { ArrayAttr, IntegerAttr, StringAttr, unit, type NamedAttribute } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import { functionTypeOf } from "../../../ir/fields.ts";
import { createModule, definedName, nameOf, spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ComplexType, FunctionType, i64, i8 } from "../../../ir/types.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { known } from "../../../source/invariant.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { setReferencedSymbol } from "../../rewrite.ts";
import { NEEDS_CONVENTION } from "../abi.ts";
import { storeWord } from "../data/operands.ts";
import { defineIfOnlyDeclared, DEVICE_SYMBOL, hasDeviceCopy } from "../device/link.ts";
import { findDeviceModule } from "../device/module.ts";
import { ARGUMENT_BYTES, ARGUMENT_WORDS, GENERAL } from "../device/outline.ts";
import { Runtime } from "../runtime.ts";
import { gpuTarget } from "../targets.ts";
import { stateAlignments } from "./alignment.ts";
import { ARENAS } from "./arenas.ts";
import { checkLimits } from "./limits.ts";
import { exportBindings } from "./polymorphism.ts";
import { SHARED_ADDRESS_SPACE } from "./shared-memory.ts";

export const finishGpuModule = definePass("acc-finish-gpu-module", {
  summary:
    "Turns the device module into a nested `builtin.module` for an NVIDIA GPU, with an entry point for each kernel.",
  description: `It reports what a GPU cannot do. A global that has a copy on the GPU is marked with the copy's name, as
\`acc.device_symbol\`.`,
  options: { tag: { summary: "ends the name of each global that is local to the file", initial: "" } },
  run(module, { options, diagnostics }) {
    const device = findDeviceModule(module);
    if (device) finish(module, device, options.tag, diagnostics);
  },
});

function finish(host: Operation, device: Operation, tag: string, diagnostics: Diagnostics): void {
  const kernels = kernelHostOf(host);
  stateAlignments(device);
  const module = createModule(host.location);
  module.set({ sym_name: nameOf(device) });
  module.attributes = new Map([...(host.attributes ?? [])].filter(([key]) => kernels.moduleAttributes.includes(key)));
  module.setAttribute("llvm.target_triple", StringAttr.get(gpuTarget.triple));
  module.setAttribute("llvm.data_layout", StringAttr.get(gpuTarget.dataLayout));
  if (passesAggregates(device)) module.setAttribute(NEEDS_CONVENTION, unit);
  checkLimits(device, targetOfModule(host), diagnostics);
  relaxLoads(device);
  exportBindings(host, device);
  nameSymbols(host, device, kernels, tag);
  for (const symbol of device.body.ops) module.body.insert(symbol);
  Builder.before(device).insert(module);
  device.erase();
  for (const symbol of host.body.ops) {
    if (symbol.is(llvm.GlobalOp) && symbol.fields.addr_space === SHARED_ADDRESS_SPACE) symbol.erase();
  }

  const runtime = new Runtime(module);
  for (const kernel of module.body.ops) {
    const bytes = kernel.attributes?.get(ARGUMENT_BYTES)?.as(IntegerAttr)?.value;
    if (bytes === undefined) continue;
    if (bytes > gpuTarget.mostArgumentBytes)
      diagnostics.unsupported(spanOf(kernel), `a kernel with ${bytes} bytes of arguments`);
    addEntry(kernel, kernels, runtime);
  }
}

/**
 * Turns relaxed atomic loads into volatile ones, which mean the same in PTX. LLVM's back end crashes on such a load
 * from memory that a kernel only reads.
 */
function relaxLoads(device: Operation): void {
  for (const load of device.collect(llvm.LoadOp)) {
    if (load.fields.ordering === "monotonic") load.set({ ordering: "not_atomic", volatile_: true });
  }
}

/** Whether Fortran code passes or returns a complex number or a structure by value. */
function passesAggregates(device: Operation): boolean {
  const isAggregate = (type: Type): boolean => type.is(ComplexType) || type.is(fir.RecordType);
  return device.body.ops.some((symbol) => {
    const signature = functionTypeOf(symbol)?.as(FunctionType);
    return signature !== undefined && [...signature.inputs, ...signature.results].some(isAggregate);
  });
}

/** Escapes a name for PTX, which takes only ASCII. Each other byte becomes `$` and its code. */
function ptxName(name: string): string {
  return name.replace(/[\x80-\xff]/g, (byte) => `$${byte.charCodeAt(0).toString(16)}`);
}

/**
 * Gives the device's symbols their names in PTX. The runtime, and routines that other files inline, find a variable by
 * name among all the program's files. So a variable that is local to its file needs a unique name.
 */
function nameSymbols(host: Operation, device: Operation, kernels: KernelHost, tag: string): void {
  const outer = symbolsOf(host);
  const names = new Map<string, string>();
  for (const [name, symbol] of symbolsOf(device)) {
    const isVariable =
      symbol.has("global") && !isConstantGlobal(symbol) && symbol.fields.addr_space !== SHARED_ADDRESS_SPACE;
    const isExported = isVariable && isLocalGlobal(symbol);
    const onDevice = isExported ? ptxName(name).replace(/[^\w$]/g, "_") + tag : ptxName(name);
    if (onDevice !== name) names.set(name, onDevice);
    rename(symbol, onDevice);
    if (isExported) kernels.setLinkage(symbol, "external");
    if (!hasDeviceCopy(symbol)) continue;
    outer.get(name)?.setAttribute(DEVICE_SYMBOL, StringAttr.get(onDevice));
    defineIfOnlyDeclared(symbol, kernels);
  }
  device.walk((op) => {
    const name = names.get(referencedSymbol(op) ?? "");
    if (name !== undefined) setReferencedSymbol(op, name);
  });
}

const parameterAttributes: Readonly<Record<string, NamedAttribute[]>> = {
  r: [
    ["llvm.noalias", unit],
    ["llvm.readonly", unit],
  ],
};

/**
 * Adds the entry point, which takes over the kernel's name and has a parameter for each word of the argument block.
 * LLVM can then see which addresses it may read through the read-only cache. The block that the entry point rebuilds is
 * optimized away.
 */
function addEntry(kernel: Operation, kernels: KernelHost, runtime: Runtime): void {
  const sym_name = definedName(kernel);
  rename(kernel, `${sym_name}_body`);
  kernels.setLinkage(kernel, "internal");
  const words = [...known(kernel.attributes?.get(ARGUMENT_WORDS), "a kernel's argument words").cast(StringAttr)];
  const types = words.map((kind) => (kind === "w" ? i64 : llvm.ptr));
  const builder = Builder.after(kernel);
  const entry = builder.create(llvm.FuncOp, {
    sym_name,
    function_type: llvm.functionType(llvm.voidType, types),
    arg_attrs: words.map((kind) => parameterAttributes[kind] ?? []),
    CConv: "ptx_kernelcc",
    passthrough: kernel.attributes?.has(GENERAL) ? ArrayAttr.get([StringAttr.get("optsize")]) : undefined,
  });
  builder.fill(entry.regions[0], types, (parameters) => {
    const block = llvm.alloca(builder, llvm.arrayType(words.length, i64), 16);
    parameters.forEach((parameter, at) => storeWord(builder, block, at, parameter));
    const arenas = kernel.attributes?.get(ARENAS)?.as(StringAttr);
    if (arenas) startArenas(builder, block, Number(arenas === "sure"), runtime);
    kernels.callKernel(builder, kernel, block);
    builder.create(llvm.ReturnOp, {});
  });
}

/**
 * Allocates the stack for arenas. It must be the first and only stack allocation of varying size: after a later one,
 * NVIDIA's assembler may spill a register through the frame pointer before it has set that. LLVM may assume an
 * alignment of 16 bytes unless it is asked for more.
 */
function startArenas(builder: Builder, state: Value, isSure: number, runtime: Runtime): void {
  const arraySize = runtime.call(builder, "__acc_stack_room", [state, isSure]);
  const stack = builder.value(llvm.AllocaOp, { arraySize, elem_type: i8, alignment: 32 });
  runtime.call(builder, "__acc_start_arenas", [state, isSure, stack]);
}
