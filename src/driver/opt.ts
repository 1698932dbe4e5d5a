/** Reads a file of MLIR, verifies it, runs passes on it, and prints it. */
import { registry } from "../dialects/index.ts";
import { parseModule } from "../ir/parse/index.ts";
import { printModule, type PrintOptions } from "../ir/print/index.ts";
import { verifyModule } from "../ir/verify/index.ts";
import { runPipeline, unobserved, type ManagerOptions } from "../passes/manager.ts";
import type { Step } from "../passes/pipeline.ts";
import { Diagnostics, InputError } from "../source/diagnostic.ts";
import { isOverflow } from "../source/failure.ts";
import { resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import type { SourceFile, Span } from "../source/text.ts";
import { piecesOf, SPLIT_MARKER } from "./split.ts";

export interface OptOptions extends PrintOptions, ManagerOptions {
  readonly steps: readonly Step[];
  /** Whether the file holds several modules, between markers. */
  readonly split?: boolean;
  /** Whether to keep the passes' remarks. */
  readonly remarks?: boolean;
}

export interface OptResult {
  /** A piece with an error adds nothing but its marker. */
  readonly output: string;
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

export function optimize(file: SourceFile, options: OptOptions): OptResult {
  const diagnostics = new Diagnostics();
  const pieces = options.split ? piecesOf(file) : [{ source: file, start: 0, end: file.text.length }];
  const outputs = pieces.map((piece) => optimizePiece(piece, options, diagnostics));
  const kept = diagnostics.all.filter(({ severity }) => options.remarks || severity !== "remark");
  return { output: outputs.join(`${SPLIT_MARKER}\n`), diagnostics: kept.map(resolveDiagnostic) };
}

function optimizePiece(piece: Span, options: OptOptions, diagnostics: Diagnostics): string {
  const { steps, stage = unobserved } = options;
  try {
    const module = stage("Parser", () => parseModule(piece, registry));
    const valid = stage("Verifier", () => verifyModule(module, diagnostics));
    if (!valid || !runPipeline(module, steps, diagnostics, options)) return "";
    return stage("Output", () => `${printModule(module, options)}\n`);
  } catch (error) {
    if (error instanceof InputError) diagnostics.report(error.diagnostic);
    else if (isOverflow(error))
      diagnostics.error("limit", { ...piece, end: piece.start }, "this module is nested too deeply");
    else throw error;
    return "";
  }
}
