/** Flang's HLFIR dialect: Fortran's variables, values and assignments, above FIR. */
export * from "./assignments.ts";
export * from "./expressions.ts";
export * from "./intrinsics.ts";
export * from "./types.ts";
export * from "./variables.ts";
