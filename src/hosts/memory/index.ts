/** Finds the view as raw memory of a variable's host dialect. */
import * as cir from "../../dialects/cir/index.ts";
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref.ts";
import { indexConstant } from "../../dialects/arith.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import { UnrealizedCastOp } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { DYNAMIC, MemRefType } from "../../ir/types.ts";
import { firHost } from "../fir/index.ts";
import { firKernels, firMemory } from "./fir.ts";
import { llvmKernels, llvmMemory } from "./llvm.ts";
import type { KernelHost, Memory } from "./memory.ts";

export type * from "./memory.ts";

function cast(builder: Builder, value: Value, type: Type): Value {
  return builder.value(UnrealizedCastOp, { inputs: [value] }, type);
}

const cirMemory: Memory = {
  toPointer: (builder, address) => cast(builder, address, llvm.ptr),
  originOf: (builder, variable) => cast(builder, variable, llvm.ptr),
  relocate: ({ builder }, { type }, origin) => cast(builder, origin, type),
  measure({ builder }, variable, varType) {
    const extents: number[] = [];
    for (let array; (array = varType.as(cir.ArrayType)); varType = array.element) extents.unshift(array.count);
    return { origin: cast(builder, variable, llvm.ptr), elementSize: cir.sizeOf(varType), extents };
  },
};

const memrefMemory: Memory = {
  toPointer(builder, source) {
    const arg = new Integers(builder).of(builder.value(memref.ExtractPointerOp, { source }));
    return builder.value(llvm.casts.inttoptr, { arg }, llvm.ptr);
  },
  originOf: (builder, variable) => memrefMemory.toPointer(builder, variable),
  relocate: ({ builder }, variable, origin) =>
    builder.value(UnrealizedCastOp, { inputs: [variable, origin] }, variable.type),
  measure({ builder }, source) {
    const { shape = [DYNAMIC], element } = source.type.as(MemRefType)!;
    const extents = shape.map((extent, at) =>
      extent === DYNAMIC ? builder.value(memref.DimOp, { source, index: indexConstant(builder, at) }) : extent,
    );
    return {
      origin: this.toPointer(builder, source),
      elementSize: llvm.layoutOf(element)?.size ?? 0,
      extents: extents.reverse(),
    };
  },
};

export function memoryOf({ type }: Value): Memory | undefined {
  if (type.is(llvm.PointerType)) return llvmMemory;
  if (type.is(cir.PointerType)) return cirMemory;
  if (type.is(MemRefType)) return memrefMemory;
  return firHost.owns(type) ? firMemory : undefined;
}

/** A module's code is in `func.func` ops only if it is Fortran, or a test's. */
export function kernelHostOf(module: Operation): KernelHost {
  return module.body.ops.some(({ name }) => name === "func.func" || name.startsWith("fir.")) ? firKernels : llvmKernels;
}
