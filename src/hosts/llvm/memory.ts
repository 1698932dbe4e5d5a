/** The LLVM dialect's variables as raw memory. */
import * as llvm from "../../dialects/llvm/index.ts";
import type { Step } from "../../ir/meaning.ts";
import { i64 } from "../../ir/types.ts";
import { POINTER_VARIABLE } from "../flat-storage.ts";
import type { Memory, Move } from "../memory.ts";
import { bytesAccessedBy, confiningSteps, sizeOf, typeClassOf } from "./accesses.ts";

function moveOf(step: Step): Move | undefined {
  if (step.kind === "member") {
    const offset = llvm.layoutOf(step.record)?.offsets?.[Number(step.member)];
    return offset === undefined ? undefined : { kind: "part", offset, size: 0 };
  }
  if (step.kind !== "offset") return undefined;
  const { count } = step;
  const stride = llvm.sizeOf(step.unit);
  if (typeof count === "number") return { kind: "part", offset: count * stride, size: stride };
  if (count.constant === undefined) return { kind: "element", stride, index: count };
  return { kind: "part", offset: Number(count.constant) * stride, size: stride };
}

export const llvmMemory: Memory = {
  toPointer: (_, address) => address,
  originOf: (_, variable) => variable,
  relocate: (_at, _variable, origin) => origin,
  measure(_, origin, varType) {
    const extents: number[] = [];
    for (let array = varType.as(llvm.ArrayType); array; array = varType.as(llvm.ArrayType)) {
      extents.unshift(array.count);
      varType = array.element;
    }
    const hasMembers = varType.is(llvm.StructType) && varType !== POINTER_VARIABLE;
    return { origin, elementSize: llvm.sizeOf(varType), hasMembers, extents };
  },
  movesOf(op) {
    const moves = op.definition.meaning.steps?.(op).map(moveOf);
    return moves?.every((move) => move !== undefined) ? moves : undefined;
  },
  // The pointers in a structure that is passed in registers are loaded as integers.
  moveThrough: ({ type }) => (type === llvm.ptr || type === i64 ? { kind: "pointer" } : undefined),
  sizes: { ofType: sizeOf, accessedBy: bytesAccessedBy },
  confiningSteps,
  typeClassOf,
};
