/** Tells the sanitizer what the host allocates and frees. */
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import { rawPointer } from "../../host-access.ts";
import type { SanitizerTools } from "./accesses.ts";
import { forEachComponent } from "./arrays.ts";
import { beforeConversion } from "./libraries.ts";
import { placeFlags, UNNAMED } from "./places.ts";

/**
 * Reports the release of a structure's allocatable components, which Fortran's runtime frees when the structure is
 * destroyed.
 */
function noteDestruction(op: Operation, { runtime, places, symbols }: SanitizerTools): void {
  const releases = libraryCallee(op, symbols)?.releases;
  if (releases !== "descriptor" && releases !== "components") return;
  const builder = Builder.before(op);
  forEachComponent(builder, beforeConversion(op.operands[0]), (component) => {
    const memory = memoryOf(component)?.originOf(builder, component);
    runtime.call(builder, "__acc_note_release", [places.text(builder, UNNAMED), memory]);
  });
}

/** Returns the heap memory that a host op frees, if any. */
function releasedBy(op: Operation, builder: Builder, { symbols }: SanitizerTools): Value | undefined {
  const callee = libraryCallee(op, symbols);
  const [first] = op.operands;
  if (op.has("frees") || callee?.heap === "frees" || callee?.releases === "pointer")
    return memoryOf(first)?.toPointer(builder, first);
  const descriptor = callee?.releases === "descriptor" ? first : undefined;
  return descriptor && memoryOf(descriptor)?.originOf(builder, descriptor);
}

export function noteHeap(op: Operation, tools: SanitizerTools): void {
  const { runtime, places, host, symbols } = tools;
  if (!op.definition.roles.callee && !op.has("frees") && !op.has("allocates")) return;
  noteDestruction(op, tools);
  const before = Builder.before(op);
  const released = releasedBy(op, before, tools);
  if (released) runtime.call(before, "__acc_note_release", [places.text(before, UNNAMED), released]);
  const callee = libraryCallee(op, symbols);
  const isCall = callee?.heap === "allocates" && op.successors.length === 0;
  if (!op.is(fir.AllocMemOp) && !isCall) return;
  const after = Builder.after(op);
  const factors = callee?.allocatesProduct ? op.operands : op.operands.slice(0, 1);
  const size = isCall
    ? factors.reduce<Term>((product, factor) => new Integers(after).multiply(product, factor), 1)
    : host.bytesOf(after, op);
  // Only C++'s operator new throws, and what it allocates may be objects of a class.
  const text = places.text(after, UNNAMED, callee?.throws ? placeFlags.aggregate : 0);
  runtime.call(after, "__acc_note_allocation", [text, rawPointer(after, op.result), size]);
}
