/** Copies of variables that are plain bytes, as C's are. The CIR and LLVM hosts share this. */
import * as acc from "../dialects/acc/index.ts";
import { Integers, type Term } from "../dialects/integers.ts";
import { ptr, structType } from "../dialects/llvm/index.ts";
import { buildFor } from "../dialects/scf.ts";
import type { Builder } from "../ir/builder.ts";
import type { Type } from "../ir/entity.ts";
import type { Value } from "../ir/operation.ts";
import type { Host, Scalar, Storage } from "./host.ts";

/** What a type is made of. A union has no members that can be visited. */
export type Parts =
  | { readonly kind: "scalar"; readonly scalar: Scalar }
  | { readonly kind: "array"; readonly element: Type; readonly count: number }
  | { readonly kind: "record"; readonly members: readonly { type: Type; offset: number }[] };

/** A dialect's way to reach memory. Sizes and offsets are in bytes, and their values are `i64`s. */
export interface FlatMemory extends Pick<Host, "load" | "store"> {
  allocate(builder: Builder, type: Type, alignment?: number): Value;
  /** Different for types whose copies need different code. */
  nameOf(type: Type): string;
  sizeOf(type: Type): number;
  partsOf(type: Type): Parts;
  pointerTo(type: Type): Type;
  /** An address some bytes on, as the given pointer type. It may lie outside the object. */
  advance(builder: Builder, address: Value, bytes: Term, pointer: Type): Value;
  allocateHeap(builder: Builder, bytes: Value): Value;
  free(builder: Builder, address: Value): void;
  copyBytes(builder: Builder, to: Value, from: Value, bytes: Value): void;
}

export interface Shape {
  /** The type of the data op's variable. */
  readonly pointer: Type;
  /** Of a whole variable, or else of the elements of a section. */
  readonly type: Type;
  /** For each bound, innermost first: whether it is reached through a pointer in the one outside it. */
  readonly indirect: readonly boolean[];
  /** A type that starts at the variable's address and holds all of the section, if one is known. */
  readonly enclosing?: Type;
  /** What an attribute asks of the variable, if that is more than any type needs. */
  readonly alignment?: number;
}

/** Larger copies are made on the heap. A GPU thread's stack holds at most twice this. */
const LARGEST_ON_STACK = 256 * 1024;

interface Dimension {
  readonly lower: Value;
  readonly extent: Value;
  readonly stride: Value;
  readonly indirect: boolean;
}

/** One region of a recipe, being written. Dimensions are outermost first. */
export class Section {
  private readonly integers: Integers;
  private readonly dimensions: readonly Dimension[];

  constructor(
    private readonly memory: FlatMemory,
    private readonly builder: Builder,
    private readonly shape: Shape,
    bounds: readonly Value[],
  ) {
    const integers = new Integers(builder);
    this.integers = integers;
    const dimension = (bounds: Value, at: number): Dimension => ({
      lower: integers.of(builder.value(acc.GetLowerboundOp, { bounds })),
      extent: integers.of(builder.value(acc.GetExtentOp, { bounds })),
      stride: integers.of(builder.value(acc.GetStrideOp, { bounds })),
      indirect: shape.indirect[at],
    });
    this.dimensions = bounds.map(dimension).reverse();
  }

  /** Heap memory for a dimension and those within it, as the address that its element zero would have. */
  allocate(level = 0): Value {
    const { memory, builder, integers, shape } = this;
    const [start, size] = this.range(level);
    const base = memory.advance(
      builder,
      memory.allocateHeap(builder, size),
      integers.subtract(0, start),
      shape.pointer,
    );
    this.forEachLink([base], level, ([link], inner) => memory.store(builder, this.allocate(inner), link));
    return base;
  }

  release(base: Value, level = 0): void {
    const { memory, builder, shape } = this;
    this.forEachLink([base], level, ([link], inner) => this.release(memory.load(builder, link, shape.pointer), inner));
    memory.free(builder, memory.advance(builder, base, this.range(level)[0], shape.pointer));
  }

  /** Visits each run of adjacent elements, giving its start in each variable, and its size. */
  forEachRun(bases: readonly Value[], visit: (starts: Value[], size: Value) => void, level = 0): void {
    const { memory, builder, shape, dimensions } = this;
    if (level >= dimensions.length - 1) {
      const [start, size] = this.range(level);
      return visit(this.advanceAll(bases, start, shape.pointer), size);
    }
    const { indirect } = dimensions[level + 1];
    this.forEachRow(bases, level, indirect, (rows) => {
      const inner = indirect ? rows.map((link) => memory.load(builder, link, shape.pointer)) : rows;
      this.forEachRun(inner, visit, level + 1);
    });
  }

  /** Visits the values of a type that is no array, and that all of the section is made of. */
  forEachElement(bases: readonly Value[], visit: (type: Type, addresses: readonly Value[]) => void): void {
    const { memory, shape } = this;
    if (this.dimensions.length === 0 && memory.partsOf(shape.type).kind !== "array") return visit(shape.type, bases);
    this.forEachRun(bases, (starts, size) => this.forEachInRun(starts, size, shape.type, visit));
  }

  forEachScalar(bases: readonly Value[], visit: (scalar: Scalar, addresses: readonly Value[]) => void): void {
    const { memory, integers } = this;
    const descend = (type: Type, addresses: readonly Value[]): void => {
      const parts = memory.partsOf(type);
      if (parts.kind === "scalar") return visit(parts.scalar, addresses);
      if (parts.kind === "array") return this.forEachInRun(addresses, integers.of(memory.sizeOf(type)), type, descend);
      for (const member of parts.members) {
        descend(member.type, this.advanceAll(addresses, member.offset, memory.pointerTo(member.type)));
      }
    };
    this.forEachElement(bases, descend);
  }

  private forEachInRun(
    starts: readonly Value[],
    size: Value,
    type: Type,
    visit: (type: Type, addresses: readonly Value[]) => void,
  ): void {
    const { memory, integers } = this;
    const parts = memory.partsOf(type);
    if (parts.kind === "array") return this.forEachInRun(starts, size, parts.element, visit);
    const step = memory.sizeOf(type);
    if (step === 0) return;
    buildFor(this.builder, [integers.of(0), size, integers.of(step)], (offset) =>
      visit(type, this.advanceAll(starts, offset, memory.pointerTo(type))),
    );
  }

  /** The offset and size of the part of a dimension that is in the section. */
  private range(level: number): [start: Term, size: Value] {
    const { integers, memory, shape } = this;
    if (this.dimensions.length === 0) return [0, integers.of(memory.sizeOf(shape.type))];
    const { lower, extent, stride } = this.dimensions[level];
    return [integers.multiply(lower, stride), integers.multiply(extent, stride)];
  }

  /** Visits the pointers that lead from this dimension's memory to that of the next indirect one. */
  private forEachLink(bases: readonly Value[], level: number, visit: (links: Value[], inner: number) => void): void {
    if (!this.dimensions.some(({ indirect }, at) => indirect && at > level)) return;
    const { indirect } = this.dimensions[level + 1];
    this.forEachRow(bases, level, indirect, (rows) =>
      indirect ? visit(rows, level + 1) : this.forEachLink(rows, level + 1, visit),
    );
  }

  private forEachRow(bases: readonly Value[], level: number, areLinks: boolean, visit: (rows: Value[]) => void): void {
    const { integers, memory, shape } = this;
    const { lower, extent, stride } = this.dimensions[level];
    const pointer = areLinks ? memory.pointerTo(shape.pointer) : shape.pointer;
    buildFor(this.builder, [lower, integers.add(lower, extent), integers.of(1)], (row) =>
      visit(this.advanceAll(bases, integers.multiply(row, stride), pointer)),
    );
  }

  private advanceAll(addresses: readonly Value[], bytes: Term, pointer: Type): Value[] {
    return addresses.map((address) => this.memory.advance(this.builder, address, bytes, pointer));
  }
}

export function flatStorage(memory: FlatMemory, shape: Shape): Storage {
  const { pointer, type, indirect, alignment } = shape;
  const whole = indirect.length === 0 ? type : shape.enclosing;
  const enclosing = indirect.includes(true) ? undefined : whole;
  const onStack = enclosing && memory.sizeOf(enclosing) <= LARGEST_ON_STACK ? enclosing : undefined;
  const section = (builder: Builder, bounds: readonly Value[]): Section => new Section(memory, builder, shape, bounds);
  const dimensions = indirect.map((each) => (each ? "p" : "s")).join("");
  const within = onStack ? `_in_${memory.nameOf(onStack)}` : "";
  const name = dimensions
    ? `${dimensions}_${memory.nameOf(type)}_at_${memory.nameOf(pointer)}${within}`
    : memory.nameOf(type);
  return {
    name: alignment ? `${name}_aligned_${alignment}` : name,
    allocate: (builder, _, bounds) =>
      onStack
        ? memory.advance(builder, memory.allocate(builder, onStack, alignment), 0, pointer)
        : section(builder, bounds).allocate(),
    release: onStack ? undefined : (builder, copy, bounds) => section(builder, bounds).release(copy),
    copy(builder, from, to, bounds) {
      if (bounds.length === 0 && memory.partsOf(type).kind === "scalar") {
        return memory.store(builder, memory.load(builder, from, type), to);
      }
      section(builder, bounds).forEachRun([to, from], ([target, source], size) =>
        memory.copyBytes(builder, target, source, size),
      );
    },
    forEachScalar: (builder, variables, bounds, visit) => section(builder, bounds).forEachScalar(variables, visit),
  };
}

/** The bounds of an array of `count` elements, which only the program knows. */
export function countedBounds(builder: Builder, count: Value, elementSize: number): Value[] {
  const integers = new Integers(builder);
  const [lowerbound, extent, stride] = [0, count, elementSize].map((term) => integers.of(term));
  return [builder.value(acc.BoundsOp, { lowerbound, extent, stride, startIdx: lowerbound, strideInBytes: true })];
}

/** The attribute on a loaded C++ reference, or `this`, that makes it a variable. It holds the referent's type. */
export const REFERENT = "acc.referent";

/** The attribute on a copy of bytes whose destination, by its type, holds no pointer. */
export const WITHOUT_POINTERS = "acc.without_pointers";

/** A `varType` may not be the type of its `varPtr`, so in the LLVM dialect that of a pointer variable is this. */
export const POINTER_VARIABLE = structType([ptr]);

/** The type of the value that a variable with this `varType` holds. */
export function valueTypeOf(varType: Type): Type {
  return varType === POINTER_VARIABLE ? ptr : varType;
}

export function asVarType(type: Type): Type {
  return type === ptr ? POINTER_VARIABLE : type;
}

/** The attribute on the allocation of a contiguous copy of an argument that the callee may set, and so need not read. */
export const ARGUMENT_COPY = "acc.argument_copy";

/**
 * The attribute on a load whose width is not that of what the program reads: how many bytes of a record that is. The first piece
 * of a record that is passed in registers stands for all of it. The other pieces read none, nor does setting a bit-field.
 */
export const RECORD_BYTES = "acc.record_bytes";
