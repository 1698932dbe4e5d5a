/** Flang's FIR dialect. */
export * from "./arithmetic.ts";
export * from "./attributes.ts";
export * from "./build.ts";
export * from "./concurrent.ts";
export * from "./control.ts";
export * from "./descriptors.ts";
export * from "./memory.ts";
export * from "./select.ts";
export * from "./symbols.ts";
export * from "./type-helpers.ts";
export * from "./types.ts";
export * from "./values.ts";
