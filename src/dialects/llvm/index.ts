/** MLIR's LLVM dialect, as of LLVM 22. Import it as a namespace: `llvm.LoadOp`, `llvm.binary.add`, `llvm.ptr`. */
export * from "./aliasing.ts";
export * from "./arithmetic.ts";
export * from "./attributes.ts";
export * from "./calls.ts";
export * from "./control.ts";
export * from "./exceptions.ts";
export * from "./intrinsics.ts";
export * from "./layout.ts";
export * from "./memory.ts";
export * from "./symbols.ts";
export * from "./types.ts";
export * from "./values.ts";
export * from "./loop-annotations.ts";
