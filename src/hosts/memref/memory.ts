/** Memrefs as raw memory. */
import { indexConstant } from "../../dialects/arith.ts";
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref.ts";
import { UnrealizedCastOp } from "../../ir/module.ts";
import { DYNAMIC, MemRefType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import type { Memory } from "../memory.ts";

export const memrefMemory: Memory = {
  toPointer(builder, source) {
    const arg = new Integers(builder).of(builder.value(memref.ExtractPointerOp, { source }));
    return builder.value(llvm.casts.inttoptr, { arg }, llvm.ptr);
  },
  originOf: (builder, variable) => memrefMemory.toPointer(builder, variable),
  relocate: ({ builder }, variable, origin) =>
    builder.value(UnrealizedCastOp, { inputs: [variable, origin] }, variable.type),
  measure({ builder }, source) {
    const { shape = [DYNAMIC], element } = known(source.type.as(MemRefType), "the type of a memref");
    const extents = shape.map((extent, at) =>
      extent === DYNAMIC ? builder.value(memref.DimOp, { source, index: indexConstant(builder, at) }) : extent,
    );
    return {
      origin: this.toPointer(builder, source),
      elementSize: llvm.sizeOf(element),
      extents: extents.reverse(),
    };
  },
};
