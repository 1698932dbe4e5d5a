/** What lowering needs of a dialect whose functions become kernels. */
import type { Builder } from "../ir/builder.ts";
import type { Type } from "../ir/entity.ts";
import type { Operation, Value } from "../ir/operation.ts";
import type { Builders } from "./memory.ts";

/** How a value is passed to a kernel in a block of memory. */
export interface Passing {
  readonly size: number;
  pack(at: Builders, slot: Value): void;
  unpack(at: Builders, slot: Value): Value;
}

/** The variable that a kernel's input stands for. */
export interface InputSource {
  /** Whether the input is its address, and not its value. */
  readonly isAddress: boolean;
  /** The global or the allocation that holds it. */
  readonly storage: Operation | undefined;
  /** The host's views of it, of which the last is that storage. */
  readonly chain: readonly Value[];
}

export interface KernelHost {
  /** The ops that declare its symbols. */
  readonly symbolOps: readonly unknown[];
  /** The attributes of a module that its code depends on, and that a GPU's module needs too. */
  readonly moduleAttributes: readonly string[];
  /** `source` is the host's variable, if the value is a device copy of one. */
  passing(value: Value, source: Value): Passing | undefined;
  /** Lets a debugger see a kernel's input under the name of its variable. */
  describe(builder: Builder, input: Value, source: InputSource): void;
  fromPointer(builder: Builder, pointer: Value, type: Type): Value;
  /** The type that an alloca or a global holds. It is undefined if the size is not constant. */
  storedType(op: Operation): Type | undefined;
  /** How many bytes an op that allocates reserves, as an `i64`. Undefined for one of an unknown dialect. */
  bytesOf(builder: Builder, alloca: Operation): Value | undefined;
  sizeOf(type: Type): number;
  /** The `!llvm.ptr` of a function or global. */
  addressOf(builder: Builder, symbol: Operation): Value;
  /** A function that takes one pointer. It is only declared, unless `build` fills its body. */
  createKernel(builder: Builder, name: string, build?: (argument: Value) => void): Operation;
  callKernel(builder: Builder, kernel: Operation, argument: Value): void;
  /** Changes how a symbol links. `weak` also gives a declared global a definition, if the dialect can. */
  setLinkage(symbol: Operation, linkage: "external" | "extern_weak" | "weak" | "internal"): void;
}
