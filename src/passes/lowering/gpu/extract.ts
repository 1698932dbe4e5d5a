/** Makes the device module a module of its own, for LLVM's NVPTX back end. */
import * as fir from "../../../dialects/fir/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { kernelHostOf, type KernelHost } from "../../../hosts/index.ts";
import { isLocalGlobal, rename } from "../../../hosts/symbols.ts";
import { ArrayAttr, IntegerAttr, StringAttr, TypeAttr, unit, type NamedAttribute } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { createModule, nameOf, spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation } from "../../../ir/operation.ts";
import { i64, i8 } from "../../../ir/types.ts";
import { libraryFunction } from "../../../openacc/library.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { setReferencedSymbol } from "../../rewrite.ts";
import { GPU_TRIPLE } from "../abi.ts";
import { defineIfOnlyDeclared, DEVICE_SYMBOL, hasDeviceCopy } from "../device/link.ts";
import { findDeviceModule } from "../device/module.ts";
import { ARGUMENT_BYTES } from "../device/outline.ts";
import { Runtime } from "../runtime.ts";
import { stateAlignments } from "./alignment.ts";
import { checkLimits } from "./limits.ts";
import { SHARED_ADDRESS_SPACE } from "./shared-memory.ts";

const DATA_LAYOUT = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
/** What a launch may pass, less the address of the scratch memory. */
const MOST_ARGUMENT_BYTES = 32752;

/**
 * Left to itself, `ptxas` saves registers by waiting for each load of a loop with 64-bit subscripts before the next.
 * These bounds offer it 64 registers a thread, which is also more than a short kernel could miss.
 */
const ROOM_FOR_LOADS = ArrayAttr.get(
  Object.entries({ "nvvm.maxntid": "256", "nvvm.minctasm": "4" }).map((pair) =>
    ArrayAttr.get(pair.map(StringAttr.get)),
  ),
);
const SHORT_KERNEL = 300;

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
  module.setAttribute("llvm.target_triple", StringAttr.get(GPU_TRIPLE));
  module.setAttribute("llvm.data_layout", StringAttr.get(DATA_LAYOUT));
  checkLimits(device, diagnostics);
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
    if (bytes > MOST_ARGUMENT_BYTES)
      diagnostics.unsupported(spanOf(kernel), `a kernel with ${bytes} bytes of arguments`);
    addEntry(kernel, Number(bytes), kernels, runtime);
  }
}

/** A name in PTX is ASCII, so each other byte becomes `$` and its code. */
function ptxName(name: string): string {
  return name.replace(/[\x80-\xff]/g, (byte) => `$${byte.charCodeAt(0).toString(16)}`);
}

/** The runtime finds a global by name among all the program's files, so one that is local to its file needs a name of its own. */
function nameSymbols(host: Operation, device: Operation, kernels: KernelHost, tag: string): void {
  const outer = symbolsOf(host);
  const names = new Map<string, string>();
  for (const [name, symbol] of symbolsOf(device)) {
    const isExported = hasDeviceCopy(symbol) && isLocalGlobal(symbol);
    const onDevice = isExported ? ptxName(name).replace(/[^\w$]/g, "_") + tag : ptxName(name);
    if (onDevice !== name) names.set(name, onDevice);
    rename(symbol, onDevice);
    if (!hasDeviceCopy(symbol)) continue;
    outer.get(name)?.setAttribute(DEVICE_SYMBOL, StringAttr.get(onDevice));
    if (isExported) kernels.setLinkage(symbol, "external");
    defineIfOnlyDeclared(symbol, kernels);
  }
  device.walk((op) => {
    const name = names.get(referencedSymbol(op) ?? "");
    if (name !== undefined) setReferencedSymbol(op, name);
  });
}

/** A kernel that calls a routine takes no bounds: the driver will not link it to one that needs more registers. */
function isShortLeaf(kernel: Operation): boolean {
  let count = 0;
  let callsRoutine = false;
  kernel.walk((op) => {
    count++;
    callsRoutine ||= op.is(fir.CallOp) && libraryFunction(referencedSymbol(op) ?? "")?.runtime !== "acclower";
  });
  return count <= SHORT_KERNEL && !callsRoutine;
}

/**
 * In a function whose stack grows as it runs, NVIDIA's assembler may spill a register through the frame pointer before it
 * has set that. So such a kernel gets no limit that would make it spill.
 */
function growsStack(kernel: Operation): boolean {
  let grows = false;
  kernel.walk((op) => void (grows ||= op.has("alloca") && op.operands.some(({ constant }) => constant === undefined)));
  return grows;
}

/** The kernel's name goes to an entry point, which takes the block of arguments by value. */
function addEntry(kernel: Operation, bytes: number, kernels: KernelHost, runtime: Runtime): void {
  const sym_name = nameOf(kernel)!;
  rename(kernel, `${sym_name}_body`);
  kernels.setLinkage(kernel, "internal");
  const byValue: NamedAttribute[] = [
    ["llvm.align", IntegerAttr.get({ value: 16n, type: i64 })],
    ["llvm.byval", TypeAttr.get(llvm.arrayType(bytes, i8))],
    ["llvm.readonly", unit],
  ];
  const builder = Builder.after(kernel);
  const entry = builder.create(llvm.FuncOp, {
    sym_name,
    function_type: llvm.functionType(llvm.voidType, [llvm.ptr, llvm.ptr]),
    arg_attrs: [byValue, []],
    CConv: "ptx_kernelcc",
    passthrough: kernels.hasWideSubscripts && isShortLeaf(kernel) && !growsStack(kernel) ? ROOM_FOR_LOADS : undefined,
  });
  builder.fill(entry.regions[0], [llvm.ptr, llvm.ptr], ([block, scratch]) => {
    runtime.call(builder, "__acc_start_kernel", [scratch]);
    kernels.callKernel(builder, kernel, block);
    builder.create(llvm.ReturnOp, {});
  });
}
