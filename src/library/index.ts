/** The library. docs/api.md describes it. */
export { check, compile, resolveRoutines } from "./sources.ts";
export type { CheckOptions, Compiled, CompileOptions, Files, SourceOptions } from "./sources.ts";
export { parse, runPasses, verify, type Parsed } from "./modules.ts";
export { printModule as print, type PrintOptions } from "../ir/print/index.ts";
export type { Device } from "../openacc/devices.ts";
export type { Resolution as Routine } from "../check/routines.ts";

export { UsageError } from "../source/failure.ts";
export { renderDiagnostic } from "../source/render.ts";
export type { ResolvedDiagnostic as Diagnostic } from "../source/resolved.ts";

export { definePass, type Pass } from "../passes/pass.ts";
export { Builder } from "./builder.ts";
export { Cloner } from "../ir/clone.ts";
export { spanOf } from "../ir/module.ts";
export type { Attribute, Type } from "../ir/entity.ts";
export type { Block, Operation, Region, Value } from "../ir/operation.ts";
export * as attributes from "../ir/attributes.ts";
export * as types from "../ir/types.ts";
export * as acc from "./acc.ts";
export * as arith from "../dialects/arith.ts";
export * as cir from "../dialects/cir/index.ts";
export * as fir from "../dialects/fir/index.ts";
export * as func from "../dialects/func.ts";
export * as hlfir from "../dialects/hlfir/index.ts";
export * as llvm from "../dialects/llvm/index.ts";
export * as memref from "../dialects/memref.ts";
export * as scf from "../dialects/scf.ts";
