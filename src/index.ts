/** The package's entry point. */
export * from "./library/index.ts";
