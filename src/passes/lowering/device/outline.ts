/**
 * Moves each `acc.compute_region` into a function of the device module, and launches that in its place.
 *
 *                                                     store %a, %block[0]
 *     acc.compute_region ins(%x = %a) {        ->     __acc_launch(@kernel, %block, <sizes>, <queue>)
 *       <body>                                        gpu.module @acc_gpu_module {
 *     }                                                 llvm.func @kernel(%block) { %x = load %block[0]; <body> }
 *                                                     }
 */
import { alignUp } from "../../../ir/alignment.ts";
import * as acc from "../../../dialects/acc/index.ts";
import type { ParDim } from "../../../dialects/acc/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { kernelHostOf, type KernelHost, type Passing } from "../../../hosts/index.ts";
import { ArrayAttr, IntegerAttr, StringAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { nearestPlace } from "../../../ir/location.ts";
import { nameOf, spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { typeText } from "../../../ir/print/entities.ts";
import { i64, i8 } from "../../../ir/types.ts";
import { DESCRIBED, OUTLINED_FROM } from "../../../source/debug.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { deviceTypeOption } from "../../analysis/device-code.ts";
import { isVariable } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { ASYNC_SYNC, ASYNC_UNFINISHED, GENERAL_SUFFIX } from "../abi.ts";
import { ORIGIN } from "../data/constructs.ts";
import { queueOf } from "../data/executable.ts";
import { GANG_DIMS, VECTOR, WORKER } from "../dimensions.ts";
import { moveOps } from "../loops.ts";
import { Runtime } from "../runtime.ts";
import { stackOf } from "../stack.ts";
import { describeInputs, type KernelInput } from "./debugging.ts";
import { deviceModuleOf, importSymbols } from "./module.ts";

/** This attribute on a kernel's function holds the size of its argument block. */
export const ARGUMENT_BYTES = "acc.argument_bytes";
/**
 * This attribute on a kernel's function has a letter for each word of the argument block: `r` for an address whose data
 * nothing writes, `p` for any other address, and `w` for the rest.
 */
export const ARGUMENT_WORDS = "acc.argument_words";
/** This attribute on a region lists the positions of the inputs whose data nothing writes while it runs. */
export const UNWRITTEN_INPUTS = "acc.unwritten_inputs";
/**
 * This attribute marks a region whose first input is a `Plan` of runtime/gpu/launch.h. It holds the number of bytes
 * that the launch writes at the start of the argument block. Inside the kernel, that input is the address of those
 * bytes.
 */
export const STATE_BYTES = "acc.state_bytes";
/** This attribute marks the region that is a kernel's general version, for arrays of any stride and size. */
export const GENERAL = "acc.general";
const WORD = 8;

type ComputeRegion = OpOf<typeof acc.ComputeRegionOp>;

export const outlineKernels = definePass("acc-outline-kernels", {
  summary: "Makes a function in the device module of each `acc.compute_region`, and calls `__acc_launch` in its place.",
  description:
    "The function takes the address of a block that holds the region's arguments, a Fortran descriptor by value.",
  options: {
    "device-type": deviceTypeOption,
    "by-name": { summary: "launch by the kernel's name, as a GPU needs, and not by its address", initial: false },
    tag: { summary: "ends each kernel's name, to set it apart from those of other files", initial: "" },
    debug: { summary: "let a debugger see the variables that a kernel is given", initial: false },
  },
  run(module, { options, diagnostics }) {
    const regions = module.collect(acc.ComputeRegionOp);
    if (regions.length === 0) return;
    const host = kernelHostOf(module);
    const runtime = new Runtime(module);
    const device = new Builder(deviceModuleOf(module).body);
    const symbols = symbolsOf(module);
    const unfinished = new Set<Operation>();
    regions.forEach((region, position) => {
      const name = kernelName(region, position, options.tag);
      const slots = slotsOf(region, host, diagnostics);
      if (!slots) return;
      const size = Math.max(slots.at(-1)?.end ?? 0, WORD);
      device.location = region.location;
      const kernel = host.createKernel(device, name, (block) => {
        const inputs = unpack(device, slots, block);
        if (options.debug) describeInputs(device, inputs, host, symbols);
        moveOps(region.body, device);
      });
      const described = region.closest((op) => op.has("function"))?.attributes?.get(DESCRIBED);
      if (described) kernel.setAttribute(OUTLINED_FROM, described);
      for (const [key, value] of region.attributes ?? []) kernel.setAttribute(key, value);
      if (options["by-name"]) kernel.setAttribute(ARGUMENT_WORDS, StringAttr.get(wordsOf(slots) || "w"));
      kernel.setAttribute(ARGUMENT_BYTES, IntegerAttr.get({ value: BigInt(size), type: i64 }));

      const at = { builder: Builder.before(region), stack: stackOf(region) };
      const block = llvm.alloca(at.stack, llvm.arrayType(size / WORD, i64), 16);
      for (const { passing, start } of slots) passing.pack(at, llvm.gep(at.builder, block, i8, [start]));
      const symbol = options["by-name"]
        ? runtime.text(at.builder, name)
        : host.addressOf(at.builder, host.createKernel(new Builder(module.body, undefined, region.location), name));
      const environment = region.closest((op) => op.is(acc.KernelEnvironmentOp));
      environment?.setAttribute(ORIGIN, StringAttr.get(region.fields.origin));
      const given = environment && queueOf(environment, options["device-type"]);
      const isLast = !environment || environment.body.last === region.untyped;
      if (given === undefined && !isLast && !environment.body.lastOp.is(acc.ComputeRegionOp))
        unfinished.add(environment);
      const queue = given ?? (isLast ? ASYNC_SYNC : ASYNC_UNFINISHED);
      const sizes = [...GANG_DIMS, WORKER, VECTOR].map((dim) => widthOf(region, dim));
      const plan = region.attributes?.has(STATE_BYTES) ? region.fields.inputArgs[0] : undefined;
      runtime.call(at.builder, "__acc_launch", [symbol, block, size, ...sizes, queue, plan]);
      const widths = region.fields.launchArgs;
      region.erase();
      for (const width of widths) if (!width.firstUse) width.producer.erase();
    });
    for (const { body, location } of unfinished)
      runtime.call(new Builder(body, undefined, location), "__acc_finish", []);
    importSymbols(module);
  },
});

/** Names a kernel after its function and line, so that a profiler or a debugger shows where it came from. */
function kernelName(region: Operation, position: number, tag: string): string {
  const procedure = nameOf(region.closest((op) => op.has("function")) ?? region) ?? "";
  const line = nearestPlace(region)?.line ?? 0;
  const version = region.attributes?.has(GENERAL) ? GENERAL_SUFFIX : "";
  return `${procedure.replace(/\W/g, "_")}_line${line}_kernel${position}${tag}${version}`;
}

export function findWidth({ fields }: ComputeRegion, dim: ParDim): OpOf<typeof acc.ParWidthOp> | undefined {
  const widths = fields.launchArgs.flatMap(({ definingOp: op }) => (op?.is(acc.ParWidthOp) ? op : []));
  return widths.find((op) => op.fields.par_dim === dim);
}

/** Returns the launch's size in one dimension. Zero leaves the size to the device. */
function widthOf(region: ComputeRegion, dim: ParDim): Value | number {
  const width = findWidth(region, dim);
  return width ? (width.fields.launchArg ?? 0) : 1;
}

interface Slot {
  readonly input: Value;
  readonly parameter: Value;
  readonly passing: Passing;
  readonly start: number;
  readonly end: number;
  /** The letter of the slot's first word. */
  readonly kind: "r" | "p" | "w";
}

function wordsOf(slots: readonly Slot[]): string {
  return slots.reduce(
    (words, { start, end, kind }) => (words.padEnd(start / WORD, "w") + kind).padEnd(end / WORD, "w"),
    "",
  );
}

function stateSlot({ attributes, body, fields }: ComputeRegion): Slot[] {
  const size = Number(attributes?.get(STATE_BYTES)?.as(IntegerAttr)?.value ?? 0);
  const passing: Passing = { size, pack() {}, unpack: (_, slot) => slot };
  const parameter = body.arguments[fields.launchArgs.length];
  return size === 0 ? [] : [{ input: fields.inputArgs[0], parameter, passing, start: 0, end: size, kind: "p" }];
}

function slotsOf(region: ComputeRegion, host: KernelHost, diagnostics: Diagnostics): Slot[] | undefined {
  const { launchArgs, inputArgs } = region.fields;
  const slots = stateSlot(region);
  const listed = region.attributes?.get(UNWRITTEN_INPUTS)?.as(ArrayAttr) ?? [];
  const unwritten = new Set(listed.map((each) => Number(each.cast(IntegerAttr).value)));
  for (const [position, input] of inputArgs.entries()) {
    const parameter = region.body.arguments[launchArgs.length + position];
    if (!parameter.firstUse || parameter === slots[0]?.parameter) continue;
    const entry = input.definingOp;
    const passing = host.passing(input, acc.isEntryOp(entry) ? entry.fields.var : input);
    if (!passing) {
      diagnostics.unsupported(spanOf(region), `passing a value of type ${typeText(input.type)} to a kernel`);
      return undefined;
    }
    const start = alignUp(slots.at(-1)?.end ?? 0, passing.size % 16 === 0 ? 16 : WORD);
    const plainKind = isVariable(input) ? "p" : "w";
    const kind = unwritten.has(position) ? "r" : plainKind;
    slots.push({ input, parameter, passing, start, end: alignUp(start + Math.max(passing.size, 1), WORD), kind });
  }
  return slots;
}

function unpack(builder: Builder, slots: readonly Slot[], block: Value): KernelInput[] {
  return slots.map(({ input, parameter, passing, start }) => {
    const received = passing.unpack({ builder, stack: builder }, llvm.gep(builder, block, i8, [start]));
    parameter.replaceUsesWith(received);
    return { given: input, received };
  });
}
