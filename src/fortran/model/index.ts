/** The typed model of a Fortran source file: what the semantics build, and what the emitter and the checker read. */
export type * from "./expressions.ts";
export * from "./layout.ts";
export * from "./queries.ts";
export type * from "./statements.ts";
export type * from "./symbols.ts";
export * from "./types.ts";
export * from "./values.ts";
export * from "./walk.ts";
export * from "./internal-procedures.ts";
