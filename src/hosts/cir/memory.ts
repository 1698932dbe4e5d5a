/** CIR's variables as raw memory. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { unrealizedCast } from "../../ir/module.ts";
import { i8 } from "../../ir/types.ts";
import type { Memory } from "../memory.ts";

export const cirMemory: Memory = {
  toPointer: (builder, address) => unrealizedCast(builder, address, llvm.ptr),
  originOf: (builder, variable) => unrealizedCast(builder, variable, llvm.ptr),
  relocate: ({ builder }, { type }, origin) => unrealizedCast(builder, origin, type),
  measure({ builder }, variable, varType) {
    const extents: number[] = [];
    for (let array = varType.as(cir.ArrayType); array; array = varType.as(cir.ArrayType)) {
      extents.unshift(array.count);
      varType = array.element;
    }
    return { origin: unrealizedCast(builder, variable, llvm.ptr), elementSize: cir.sizeOf(varType), extents };
  },
  /** Integers of one width share a class, and so do all pointers. A character or a record may overlap anything. */
  typeClassOf(op) {
    if ((!op.is(cir.LoadOp) && !op.is(cir.StoreOp)) || op.fields.may_alias) return undefined;
    const type = cir.memoryType(cir.targetOf(op.fields.addr.type));
    return type === i8 || type.is(llvm.StructType) || type.is(llvm.ArrayType) ? undefined : type;
  },
};
