/**
 * Stops device code before it changes the allocation of a component of mapped data. The runtime owns the component's
 * memory, and the host would not see the change. A routine cannot tell whose data it is given, so the code asks the device.
 *
 *                                   scf.if __acc_is_mapped(%component) { error stop }
 *     fir.freemem %data      ->     fir.freemem %data
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import { hasAllocatables, isAllocatable } from "../../../hosts/fir/components.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import { loadedAddress } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { createsStorage } from "../../analysis/accesses.ts";
import { addressedSymbol, enclosingValues, variableName } from "../../analysis/variables.ts";
import { rawPointer, requireMemory } from "../../host-access.ts";
import { definePass } from "../../pass.ts";
import { deviceRoutines } from "../dimensions.ts";
import type { Runtime } from "../runtime.ts";
import { Stops } from "./stops.ts";

export const checkComponents = definePass("acc-check-components", {
  summary:
    "Makes device code stop the program before it allocates, frees or gives other bounds to a component of mapped data.",
  description: "Run it after `acc-compute-lowering`.",
  options: { "note-heap": { summary: "tell the device where its heap holds structures", initial: false } },
  run(module, { options }) {
    const stops = new Stops(module);
    for (const code of [...module.collect(acc.ComputeRegionOp), ...deviceRoutines(module)]) {
      for (const free of code.collect(fir.FreeMemOp)) {
        const holder = holderOf(free.fields.heapref);
        if (holder && mayBeMapped(holder, code)) stopIfMapped(stops, Builder.before(free), holder);
      }
      for (const store of code.collect(fir.StoreOp)) {
        const { value, memref } = store.fields;
        if (!isAllocatable(value.type) || !mayBeMapped(memref, code)) continue;
        const builder = Builder.before(store);
        stopIfMapped(stops, builder, memref, differs(builder, fir.load(builder, memref), value));
      }
      if (options["note-heap"]) for (const memory of code.collect(fir.AllocMemOp)) noteHeap(stops.runtime, memory);
    }
  },
});

/** Returns the descriptor that the address of some memory was loaded from. */
function holderOf(memory: Value): Value | undefined {
  const op = memory.definingOp;
  if (op?.is(fir.ConvertOp) || op?.is(fir.BoxAddrOp)) return holderOf(op.operands[0]);
  return op && isAllocatable(memory.type) ? loadedAddress(op) : undefined;
}

/**
 * Whether a descriptor may lie in mapped data. `acc-check-allocations` covers a whole host variable, and a whole global
 * has its own descriptor on the device.
 */
function mayBeMapped(descriptor: Value, code: Operation): boolean {
  const makers = enclosingValues(descriptor).map(({ definingOp }) => definingOp);
  const root = makers.at(-1);
  if (makers.some((op) => op && loadedAddress(op))) return true;
  if (createsStorage(root)) return false;
  const isWhole = !makers.some((op) => op?.definition.roles.partOf);
  return !isWhole || (root ? addressedSymbol(root) === undefined : !code.is(acc.ComputeRegionOp));
}

/**
 * Emits a test of whether a descriptor's allocation has changed. Memory that is kept has the same extents, so only the
 * lower bounds are compared.
 */
function differs(builder: Builder, before: Value, after: Value): Value {
  const m = new fir.Arithmetic(builder);
  const isAllocated = fir.isAllocated(builder, after);
  const lowerOf = (box: Value, at: number): Value => fir.boxDimension(builder, box, at).lower;
  return (fir.shapeOf(after.type) ?? []).reduce(
    (any, _, at) => m.or(any, m.and(isAllocated, m.compare(lowerOf(before, at), "/=", lowerOf(after, at)))),
    m.compare(fir.addressBits(builder, before), "/=", fir.addressBits(builder, after)),
  );
}

function stopIfMapped(stops: Stops, builder: Builder, descriptor: Value, changes?: Value): void {
  const address = rawPointer(builder, descriptor);
  const isMapped = new Integers(builder).compare("ne", stops.runtime.call(builder, "__acc_is_mapped", [address]), 0);
  const name = variableName(descriptor);
  stops.when(
    builder,
    changes ? new fir.Arithmetic(builder).and(isMapped, changes) : isMapped,
    `device code would change the allocation of a component that it shares with the host${name && `, through '${name}'`}`,
  );
}

/**
 * Tells the device of a heap allocation that holds structures. That is the only way a GPU can tell its own heap from
 * mapped data.
 */
function noteHeap(runtime: Runtime, { fields, result, untyped }: OpOf<typeof fir.AllocMemOp>): void {
  if (!hasAllocatables(fields.in_type)) return;
  const builder = Builder.after(untyped);
  const footprint = requireMemory(result).measure({ builder, stack: builder }, result, fields.in_type);
  if ("descriptor" in footprint) return;
  const math = new Integers(builder);
  const factors = [...footprint.extents.filter((extent) => extent !== undefined), ...fields.shape];
  const size = factors.reduce<Term>((product, factor) => math.multiply(product, factor), footprint.elementSize);
  runtime.call(builder, "__acc_note_own", [footprint.origin, size]);
}
