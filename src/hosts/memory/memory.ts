/** What lowering needs of a host dialect: its variables as raw memory, which is all that the runtime knows of them. */
import type { Term } from "../../dialects/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation, Value } from "../../ir/operation.ts";

/** Where a variable is and how large. Every address here is an `!llvm.ptr`, and null for an absent argument. */
export type Footprint =
  | {
      readonly origin: Value;
      readonly elementSize: Term;
      /** Innermost first; undefined where the type does not say. */
      readonly extents: readonly (Term | undefined)[];
    }
  | {
      /** A copy of its descriptor, as it is now. */
      readonly descriptor: Value;
      /** The descriptor itself, for an allocatable or a pointer. */
      readonly holder?: Value;
    };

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
  mayBeAbsent?(variable: Value): boolean;
  /** For the device copy of a host variable: a view that tells the optimiser all that the host's declaration does. */
  redeclare?(builder: Builder, variable: Value, copy: Value): Value | undefined;
  /** Whether the language promises that what is written through this address is reached by no other name. */
  isUnaliased?(address: Value): boolean;
  /** Whether this is the value of a pointer, where roles take it for a view of the variable that holds it. */
  isPointerValue?(value: Value): boolean;
}

/** How a value is passed to a kernel in a block of memory. */
export interface Passing {
  readonly size: number;
  pack(at: Builders, slot: Value): void;
  unpack(at: Builders, slot: Value): Value;
}

/** The dialects whose functions can become kernels. */
export interface KernelHost {
  /** `source` is the host's variable, if the value is a device copy of one. */
  passing(value: Value, source: Value): Passing | undefined;
  fromPointer(builder: Builder, pointer: Value, type: Type): Value;
  /** Of what an alloca or a global holds. Undefined if it is not constant. */
  storedType(op: Operation): Type | undefined;
  sizeOf(type: Type): number;
  /** The `!llvm.ptr` of a function or global. */
  addressOf(builder: Builder, symbol: Operation): Value;
  /** A function that takes one pointer. It is only declared, unless `build` fills its body. */
  createKernel(builder: Builder, name: string, build?: (argument: Value) => void): Operation;
  callKernel(builder: Builder, kernel: Operation, argument: Value): void;
  /** Changes how a symbol links. `weak` also gives a declared global a definition, if the dialect can. */
  setLinkage(symbol: Operation, linkage: "external" | "extern_weak" | "weak" | "internal"): void;
}
