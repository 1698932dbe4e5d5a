/** Reaches the elements of the data at an address or in a descriptor, and makes room for more like it. */
import * as acc from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { DYNAMIC, i64, index } from "../../ir/types.ts";
import type { Section } from "../memory.ts";
import { characterOf, rankedShape } from "./types.ts";

export function sectionOf(builder: Builder, bounds: readonly Value[]): Section {
  return bounds.map((each) => [
    builder.value(acc.GetLowerboundOp, { bounds: each }),
    builder.value(acc.GetUpperboundOp, { bounds: each }),
  ]);
}

/** The last extent of an array that has no descriptor may be open, if a section says where the array ends. */
export function extentsOf(builder: Builder, data: Value, section: Section = []): Value[] {
  const m = new fir.Arithmetic(builder);
  return rankedShape(data.type).map((extent, at) => {
    if (extent !== DYNAMIC) return m.as(index, extent);
    return fir.isBox(data.type) ? fir.boxDimension(builder, data, at).extent : m.add(section[at][1], 1);
  });
}

/** The length of the strings in a descriptor, where their type leaves it open. */
export function lengthsOf(builder: Builder, data: Value): Value[] {
  if (!fir.hasDynamicLength(data.type)) return [];
  const size = builder.value(fir.BoxEleSizeOp, { val: data }, index);
  return [new fir.Arithmetic(builder).div(size, characterOf(fir.elementType(data.type)).kind)];
}

/** Emits loops over several variables of one shape, or over a section of each, giving the addresses of their elements. */
export function forEachElement(
  builder: Builder,
  variables: readonly Value[],
  section: Section,
  visit: (addresses: readonly Value[]) => void,
): void {
  const [first] = variables;
  const extents = extentsOf(builder, first, section);
  if (extents.length === 0) {
    return visit(variables.map((val) => (fir.isBox(val.type) ? builder.value(fir.BoxAddrOp, { val }) : val)));
  }
  const m = new fir.Arithmetic(builder);
  const shape = fir.isBox(first.type) ? undefined : builder.value(fir.ShapeOp, { extents });
  const ranges = extents.map((extent, at): fir.Steps =>
    section[at] ? [m.add(section[at][0], 1), m.add(section[at][1], 1)] : [1, extent],
  );
  const element = fir.ref(fir.elementType(first.type));
  fir.buildNest(builder, ranges, [], (indices) =>
    visit(variables.map((memref) => builder.value(fir.ArrayCoorOp, { memref, shape, indices }, element))),
  );
}

/** The address of a section's first element. */
export function firstElement(builder: Builder, memref: Value, section: Section): Value {
  const m = new fir.Arithmetic(builder);
  const extents = extentsOf(builder, memref, section);
  const shape = fir.isBox(memref.type) ? undefined : builder.value(fir.ShapeOp, { extents });
  const indices = section.map(([first]) => m.add(first, 1));
  return builder.value(fir.ArrayCoorOp, { memref, shape, indices }, fir.ref(fir.elementType(memref.type)));
}

export interface Room {
  /** What to free. */
  readonly memory: Value;
  /** Where the array would start if all of it were there. */
  readonly origin: Value;
}

/** Heap memory for a contiguous copy of some data: for a section, only from its first element to its last. */
export function reserve(builder: Builder, data: Value, section: Section): Room {
  const m = new fir.Arithmetic(builder);
  const in_type = fir.dataType(data.type);
  const typeparams = lengthsOf(builder, data);
  const extents = extentsOf(builder, data, section);
  if (section.length === 0) {
    const shape = extents.filter((_, at) => rankedShape(in_type)[at] === DYNAMIC);
    const memory = builder.value(fir.AllocMemOp, { in_type, typeparams, shape });
    return { memory, origin: memory };
  }
  const [first, last] = [0, 1].map((end) =>
    section.reduceRight((offset, stretch, at) => m.add(m.mul(offset, extents[at]), stretch[end]), m.as(index, 0)),
  );
  const run = fir.array([DYNAMIC], fir.elementType(in_type));
  const count = m.max(m.add(m.sub(last, first), 1), 0);
  const memory = builder.value(fir.AllocMemOp, { in_type: run, typeparams, shape: [count] });
  const shape = builder.value(fir.ShapeOp, { extents: [count] });
  const fields = { memref: memory, shape, indices: [m.sub(1, first)], typeparams };
  const start = builder.value(fir.ArrayCoorOp, fields, fir.ref(fir.elementType(in_type)));
  return { memory, origin: m.as(fir.heap(in_type), start) };
}

/** A descriptor with the bounds and length of `model`, for contiguous data at `origin`. */
export function describeLike(builder: Builder, model: Value, origin: Value): Value {
  const pairs = rankedShape(model.type).flatMap((_, at) => {
    const { lower, extent } = fir.boxDimension(builder, model, at);
    return [lower, extent];
  });
  const shape = pairs.length > 0 ? builder.value(fir.ShapeShiftOp, { pairs }) : undefined;
  const memref = fir.convert(builder, origin, fir.baseAddressType(model.type));
  return builder.value(fir.EmboxOp, { memref, shape, typeparams: lengthsOf(builder, model) }, model.type);
}

/** Frees heap memory, given its address in any type, or a descriptor. */
export function free(builder: Builder, memory: Value): void {
  builder.create(fir.FreeMemOp, { heapref: fir.convert(builder, fir.addressBits(builder, memory), fir.heap(i64)) });
}
