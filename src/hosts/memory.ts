/** What lowering needs of a host dialect: its variables as raw memory, which is all that the runtime knows of them. */
import type { Term } from "../dialects/integers.ts";
import type { Builder } from "../ir/builder.ts";
import type { Type } from "../ir/entity.ts";
import type { Step } from "../ir/meaning.ts";
import type { Operation, Value } from "../ir/operation.ts";

/** Where a variable is and how large. Every address here is an `!llvm.ptr`, and null for an absent argument. */
export type Footprint =
  | {
      readonly origin: Value;
      readonly elementSize: Term;
      /** Whether its elements are structures. */
      readonly hasMembers?: boolean;
      /** Innermost first; undefined where the type does not say. */
      readonly extents: readonly (Term | undefined)[];
    }
  | {
      /** A copy of its descriptor, as it is now. */
      readonly descriptor: Value;
      /** The descriptor itself, for an allocatable or a pointer. */
      readonly holder?: Value;
    };

/** The first and last positions in each dimension, counted from zero. It is empty for a whole variable. */
export type Section = readonly (readonly [first: Value, last: Value])[];

/** One step of an address through data. Offsets, strides and sizes are in bytes. */
export type Move =
  /** To a member or a constant element, of which `size` bytes may be used. */
  | { readonly kind: "part"; readonly offset: number; readonly size: number; readonly component?: string }
  /** A step to an element of an array, whose length need not be known. Without an index, it may be any element. */
  | { readonly kind: "element"; readonly stride: number; readonly count?: number; readonly index?: Value }
  /** To where the pointer here points. */
  | { readonly kind: "pointer" }
  /** A step to any element of the descriptor at this address. An allocatable's descriptor `owns` its elements. */
  | { readonly kind: "descriptor"; readonly rank: number; readonly size: number; readonly owns: boolean };

/** `stack` is at the start of the function, for temporaries. */
export interface Builders {
  readonly builder: Builder;
  readonly stack: Builder;
}

export interface Memory {
  toPointer(builder: Builder, address: Value): Value;
  /** Where a variable's data starts. */
  originOf(builder: Builder, variable: Value): Value;
  /** The same variable, with its data at another address. */
  relocate(at: Builders, variable: Value, origin: Value): Value;
  measure(at: Builders, variable: Value, varType: Type): Footprint;
  /** The steps from a variable's address or descriptor to the base of the ops that select its parts. */
  movesInto?(variable: Value): readonly Move[];
  /** From the operand of an op that selects a part to its result. Undefined if that is not known. */
  movesOf?(op: Operation): readonly Move[] | undefined;
  /** The step from the address that a pointer or a descriptor was loaded from to its target. */
  moveThrough?(loaded: Value): Move | undefined;
  /** Whether it is the address of a descriptor that owns its data. */
  isAllocatable?(address: Value): boolean;
  /**
   * This applies to data with allocatable components. It emits code that visits the address of each allocated
   * component, outer before inner.
   */
  componentsOf?(
    variable: Value,
  ): ((builder: Builder, section: Section, visit: (address: Value) => void) => void) | undefined;
  mayBeAbsent?(variable: Value): boolean;
  /** Declares the device copy of a host variable, so that the optimiser knows all that the host's declaration says. */
  redeclare?(builder: Builder, variable: Value, copy: Value): Value | undefined;
  /** Whether the language promises that what is written through this address is reached by no other name. */
  isUnaliased?(address: Value): boolean;
  /** Where an access need not be as wide as what its address points to: the sizes of both, in bytes, if they are known. */
  readonly sizes?: {
    ofType(type: Type): number | undefined;
    accessedBy(op: Operation): number | undefined;
  };
  /** Where an address may stray from the part that it was made for: how many of the first steps to it confine an op. */
  confiningSteps?(steps: readonly Step[], op: Operation): number;
  /**
   * Accesses of different classes never overlap, by the language's rules for types. `variable` is set if the address
   * is that of a whole variable, and is the value that defines it.
   */
  typeClassOf?(op: Operation, address: Value, variable: Value | undefined): unknown;
  /** The name that this very value declares, unless another variable may share its storage. */
  ownName?(value: Value): string | undefined;
  /** Whether this is the value of a pointer, where roles take it for a view of the variable that holds it. */
  isPointerValue?(value: Value): boolean;
}
