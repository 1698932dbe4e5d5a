/** The part of ClangIR that the C and C++ front end emits. Import it as a namespace: `cir.LoadOp`, `cir.s32i`. */
export * from "./arithmetic.ts";
export * from "./attributes.ts";
export * from "./build.ts";
export * from "./builtins.ts";
export * from "./control.ts";
export * from "./exceptions.ts";
export * from "./memory.ts";
export * from "./representation.ts";
export * from "./symbols.ts";
export * from "./types.ts";
