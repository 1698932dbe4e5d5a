/** The ops behind C's and GNU's builtins. */
import { anyType, defineOp, variadic } from "../../ir/definition.ts";
import { family } from "../../ir/family.ts";
import { int32, numberedEnum, string } from "../../ir/properties.ts";
import { anyInt, anyPointer, bool, u64i, u8i, voidPointer } from "./types.ts";

export const { va_start: VaStartOp, va_end: VaEndOp } = family(["va_start", "va_end"], (name) =>
  defineOp(`cir.${name}`, {
    summary: `C's \`${name}\`.`,
    operands: { arg_list: anyPointer },
    format: "$arg_list attr-dict : type($arg_list)",
  }),
);

export const VaCopyOp = defineOp("cir.va_copy", {
  summary: "C's `va_copy`.",
  operands: { dst_list: anyPointer, src_list: anyPointer },
  format: "$src_list to $dst_list attr-dict : type($dst_list), type($src_list)",
});

export const VaArgOp = defineOp("cir.va_arg", {
  summary: "C's `va_arg`.",
  operands: { arg_list: anyPointer },
  results: { result: anyType },
  format: "$arg_list attr-dict : signature()",
});

export const bitOps = family(["clz", "ctz", "popcount", "byte_swap"], (name) =>
  defineOp(`cir.${name}`, {
    summary: "Counts or reorders the bits of an integer.",
    operands: { input: anyInt },
    results: { result: anyInt },
    traits: ["pure", "sameType"],
    format: "$input : type($result) attr-dict",
  }),
);

export const SignBitOp = defineOp("cir.signbit", {
  summary: "Whether the sign of a float is set.",
  operands: { input: anyType },
  results: { res: bool },
  traits: ["pure"],
  format: "$input : type($input) -> type($res) attr-dict",
});

export const OverflowOp = defineOp("cir.binop.overflow", {
  summary: "Arithmetic on integers, and whether it overflowed.",
  operands: { lhs: anyInt, rhs: anyInt },
  properties: { kind: numberedEnum(["add", "sub", "mul"], int32) },
  results: { result: anyInt, overflow: bool },
  traits: ["pure", "sameOperandType"],
  inferResults: ({ lhs }) => [lhs.type, bool],
  format: "($kind, $lhs, $rhs) : type($lhs), (type($result), type($overflow)) attr-dict",
});

export const MemcpyOp = defineOp("cir.libc.memcpy", {
  summary: "Copies bytes.",
  operands: { dst: anyPointer, src: anyPointer, len: u64i },
  roles: { reads: "src", writes: "dst" },
  format: "$len bytes from $src to $dst attr-dict : type($len), type($src) -> type($dst)",
});

export const MemsetOp = defineOp("cir.libc.memset", {
  summary: "Fills bytes.",
  operands: { dst: anyPointer, val: u8i, len: u64i },
  roles: { writes: "dst" },
  format: "$len bytes at $dst to $val attr-dict : type($dst), type($val), type($len)",
});

export const MallocOp = defineOp("cir.libc.malloc", {
  summary: "Calls `malloc`, however the program has declared it. Upstream has no such op.",
  operands: { size: u64i },
  results: { result: voidPointer },
  traits: ["allocates"],
  format: "$size attr-dict",
});

export const FreeOp = defineOp("cir.libc.free", {
  summary: "Calls `free`, however the program has declared it. Upstream has no such op.",
  operands: { ptr: voidPointer },
  traits: ["frees"],
  roles: { updates: "ptr" },
  format: "$ptr attr-dict",
});

export const AsmOp = defineOp("cir.asm", {
  summary: "Inline assembly, with LLVM's template and constraints. There is a result for each output in a register.",
  operands: { operands: variadic(anyType) },
  properties: { asm_string: string, constraints: string },
  results: { results: variadic(anyType) },
  format: "$asm_string, $constraints ($operands) attr-dict : signature()",
});
