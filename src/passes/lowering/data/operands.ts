/** Computes the addresses and the size that a mapper call takes for one data op. */
import * as acc from "../../../dialects/acc/index.ts";
import type { EntryOp } from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { hostOf, type Builders, type Footprint, type Memory } from "../../../hosts/index.ts";
import { IntegerAttr } from "../../../ir/attributes.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Value } from "../../../ir/operation.ts";
import { i64, i8 } from "../../../ir/types.ts";
import { STEP } from "../../acc/implicit-members.ts";
import { lengthOf, lowerOf } from "../../analysis/bounds.ts";
import { rawPointer } from "../../host-access.ts";
import type { MapBit } from "../abi.ts";
import { REALLOCATED } from "./map-types.ts";

type BoundsOp = OpOf<typeof acc.BoundsOp>;

export interface MapperOperand {
  readonly base: Value;
  readonly begin: Value;
  readonly size: Term;
  /** A `Section` of runtime/abi.h, if the elements may not be contiguous. */
  readonly section?: Value;
}

interface Dimension {
  readonly lower: Term;
  readonly length: Term;
  /** The stride is in bytes. */
  readonly stride: Term;
  /** This is 1 if the dimension is reached through pointers. For a step of a path, it holds the step's bits. */
  readonly indirect: number;
}

const POINTER_SIZE = 8;

/** Emits the description of one operand, and adds to `bits` the map-type bits that its form needs. */
export function encodeOperand(at: Builders, entry: EntryOp, memory: Memory, bits: Set<MapBit>): MapperOperand {
  const { builder } = at;
  const math = new Integers(builder);
  const { var: variable, varType, varPtrPtr } = entry.fields;
  const footprint = memory.measure(at, variable, varType);
  const boundsOps = (values: readonly Value[]): BoundsOp[] => values.map(({ producer }) => producer.cast(acc.BoundsOp));
  let bounds = boundsOps(entry.fields.bounds);

  if (bits.has("path")) {
    const base = "descriptor" in footprint ? footprint.descriptor : footprint.origin;
    const steps = bounds.map((each) => dimensionOf(math, each, each.fields.stride ?? 0));
    return {
      base,
      begin: builder.value(llvm.ZeroOp, {}, llvm.ptr),
      size: 0,
      section: writeSection(at, base, 0, steps),
    };
  }
  if ("descriptor" in footprint) {
    const { descriptor, holder } = footprint;
    bits.add("descriptor");
    if (holder) bits.add("throughPointer");
    const dimensions = bounds.map((each) => dimensionOf(math, each, 0));
    const section = bounds.length > 0 ? writeSection(at, descriptor, 0, dimensions) : undefined;
    const begin = holder && entry.attributes?.has(REALLOCATED) ? holder : descriptor;
    return { base: holder ?? descriptor, begin, size: 0, section };
  }

  const { origin } = footprint;
  const base = varPtrPtr ? rawPointer(builder, varPtrPtr) : origin;
  if (varPtrPtr || bits.has("attach")) bits.add("throughPointer");
  // A pointer says where its target starts, but not how far it goes.
  const onlyPoints = bits.has("attach") || (bits.has("lookup") && (varPtrPtr !== undefined || bits.has("present")));
  if (bounds.length === 0 && onlyPoints) return { base, begin: origin, size: 0 };
  if (bounds.length === 0 && footprint.extents.includes(undefined)) {
    bounds = boundsOps(hostOf(variable.type)?.wholeBounds?.(builder, variable, varType) ?? []);
  }

  const { dimensions, elementSize } = dimensionsOf(math, footprint, bounds);
  const outer = dimensions.slice(dimensions.findLastIndex(({ indirect }) => indirect) + 1);
  const sum = (terms: Term[]): Term => terms.reduce<Term>((total, term) => math.add(total, term), 0);
  const offset = sum(outer.map(({ lower, stride }) => math.multiply(lower, stride)));
  const reach = sum(outer.map(({ length, stride }) => math.multiply(math.subtract(length, 1), stride)));
  const size = math.add(reach, outer.length < dimensions.length ? POINTER_SIZE : elementSize);
  const begin = math.of(offset).constant === 0n ? origin : llvm.gep(builder, origin, i8, [math.of(offset)]);
  if (dimensions.length > 1) return { base, begin, size, section: writeSection(at, origin, elementSize, dimensions) };
  if (!footprint.hasMembers || !bits.has("implicit") || !bits.has("to")) return { base, begin, size };

  // The runtime uses the element size to tell whether a present part of the variable is a section or a member.
  const stride = math.max(footprint.elementSize, 1);
  const elements = { lower: math.divide(offset, stride), length: math.divide(size, stride), stride, indirect: 0 };
  return { base, begin, size, section: writeSection(at, origin, stride, [elements]) };
}

function dimensionOf(math: Integers, { fields, attributes }: BoundsOp, stride: Term): Dimension {
  return {
    lower: lowerOf(math, fields),
    length: lengthOf(math, fields),
    stride,
    indirect: Number(attributes?.get(STEP)?.as(IntegerAttr)?.value ?? attributes?.has(acc.INDIRECT) ?? 0),
  };
}

/**
 * Computes the dimensions of a section. The bounds cover the outermost dimensions, and the type's remaining dimensions
 * make up one element.
 */
function dimensionsOf(
  math: Integers,
  footprint: Extract<Footprint, { origin: Value }>,
  bounds: readonly BoundsOp[],
): { dimensions: Dimension[]; elementSize: Term } {
  const inner = Math.max(footprint.extents.length - bounds.length, 0);
  let stride = footprint.extents
    .slice(0, inner)
    .reduce<Term>((size, extent) => math.multiply(size, extent ?? 0), footprint.elementSize);
  const first = bounds.at(0)?.fields;
  const elementSize = first?.strideInBytes && first.stride ? first.stride : stride;
  const dimensions = bounds.map((each, level) => {
    const given = each.fields.strideInBytes ? each.fields.stride : undefined;
    const dimension = dimensionOf(math, each, given ?? stride);
    if (level + 1 < bounds.length) {
      stride = math.multiply(
        dimension.stride,
        footprint.extents[inner + level] ?? each.fields.extent ?? dimension.length,
      );
    }
    return dimension;
  });
  return { dimensions, elementSize };
}

export function storeWord(builder: Builder, array: Value, position: number, value: Value): void {
  builder.create(llvm.StoreOp, { value, addr: wordAt(builder, array, position) });
}

export function wordAt(builder: Builder, array: Value, position: number): Value {
  return position === 0 ? array : llvm.gep(builder, array, i64, [position]);
}

function writeSection(
  { builder, stack }: Builders,
  origin: Value,
  elementSize: Term,
  dimensions: readonly Dimension[],
): Value {
  const math = new Integers(builder);
  const numbers = dimensions.flatMap(({ lower, length, stride, indirect }) => [lower, length, stride, indirect]);
  const words = [origin, ...[dimensions.length, elementSize, ...numbers].map((term) => math.of(term))];
  const section = llvm.alloca(stack, llvm.arrayType(words.length, i64));
  words.forEach((word, position) => storeWord(builder, section, position, word));
  return section;
}
