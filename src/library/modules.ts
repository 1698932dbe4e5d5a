/** The library's functions for MLIR. */
import { registry } from "../dialects/index.ts";
import type { Operation } from "../ir/operation.ts";
import { parseModule } from "../ir/parse/index.ts";
import { verifyModule } from "../ir/verify/index.ts";
import { passes as known } from "../passes/index.ts";
import { runPipeline } from "../passes/manager.ts";
import type { Pass } from "../passes/pass.ts";
import { parsePipeline } from "../passes/pipeline.ts";
import { Diagnostics, InputError } from "../source/diagnostic.ts";
import { resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import { encode, SourceFile } from "../source/text.ts";

export interface Parsed {
  /** The module, unless the text is malformed or invalid. */
  readonly module?: Operation;
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

/** Parses and verifies a module. Diagnostics name it by `path`. */
export function parse(text: string, path = "<input>"): Parsed {
  const source = new SourceFile(path, encode(text));
  try {
    const module = parseModule({ source, start: 0, end: source.text.length }, registry);
    const diagnostics = verify(module);
    return diagnostics.length > 0 ? { diagnostics } : { module, diagnostics };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { diagnostics: [resolveDiagnostic(error.diagnostic)] };
  }
}

export function verify(module: Operation): ResolvedDiagnostic[] {
  const diagnostics = new Diagnostics();
  verifyModule(module, diagnostics);
  return diagnostics.all.map(resolveDiagnostic);
}

/**
 * Transforms the module in place, and returns the passes' errors and remarks. `pipeline` is what `--pass-pipeline`
 * takes inside `builtin.module(...)`, and may name the passes in `own`.
 */
export function runPasses(module: Operation, pipeline: string, own: readonly Pass[] = []): ResolvedDiagnostic[] {
  const diagnostics = new Diagnostics();
  runPipeline(module, parsePipeline(`builtin.module(${pipeline})`, [...own, ...known]), diagnostics);
  return diagnostics.all.map(resolveDiagnostic);
}
