/** The LLVM dialect's variables as raw memory. */
import * as llvm from "../../dialects/llvm/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { Memory } from "../memory.ts";

const RESTRICT = "acc.restrict";

export const llvmMemory: Memory = {
  toPointer: (_, address) => address,
  originOf: (_, variable) => variable,
  relocate: (_at, _variable, origin) => origin,
  measure(_, origin, varType) {
    const extents: number[] = [];
    for (let array; (array = varType.as(llvm.ArrayType)); varType = array.element) extents.unshift(array.count);
    return { origin, elementSize: llvm.sizeOf(varType), extents };
  },
};

/** Whether a pointer variable was declared `restrict`. */
export function isRestrict(variable: Value): boolean {
  return variable.definingOp?.attributes?.has(RESTRICT) ?? false;
}
