/** MLIR's `acc` dialect: LLVM 22's, and the ops of LLVM's main branch. */
export * from "./atomic-ops.ts";
export * from "./attributes.ts";
export * from "./codegen-ops.ts";
export * from "./construct-ops.ts";
export * from "./data-ops.ts";
export * from "./declare-ops.ts";
export * from "./device-ops.ts";
export * from "./loop-op.ts";
export * from "./map-info-op.ts";
export * from "./membership.ts";
export * from "./per-device.ts";
export * from "./recipe-ops.ts";
export * from "./reduction-ops.ts";
export * from "./routine-op.ts";
export * from "./types.ts";
