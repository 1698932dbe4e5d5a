/** CIR's variables as raw memory. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { unrealizedCast } from "../../ir/module.ts";
import type { Memory } from "../memory.ts";

export const cirMemory: Memory = {
  toPointer: (builder, address) => unrealizedCast(builder, address, llvm.ptr),
  originOf: (builder, variable) => unrealizedCast(builder, variable, llvm.ptr),
  relocate: ({ builder }, { type }, origin) => unrealizedCast(builder, origin, type),
  measure({ builder }, variable, varType) {
    const extents: number[] = [];
    for (let array; (array = varType.as(cir.ArrayType)); varType = array.element) extents.unshift(array.count);
    return { origin: unrealizedCast(builder, variable, llvm.ptr), elementSize: cir.sizeOf(varType), extents };
  },
};
