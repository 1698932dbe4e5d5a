/** Reads a file of MLIR, verifies it, runs passes on it, and prints it. */
import { registry } from "../dialects/index.ts";
import { parseModule } from "../ir/parser.ts";
import { printModule, type PrintOptions } from "../ir/printer.ts";
import { verifyModule } from "../ir/verifier.ts";
import { runPipeline, type ManagerOptions } from "../passes/manager.ts";
import type { Step } from "../passes/pipeline.ts";
import { Diagnostics, InputError } from "../source/diagnostic.ts";
import { resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import type { SourceFile, Span } from "../source/text.ts";

export const SPLIT_MARKER = "// -----";

export interface OptOptions extends PrintOptions, ManagerOptions {
  readonly steps: readonly Step[];
  /** What divides the file into pieces that are each a module. */
  readonly splitMarker?: string;
  /** Whether to keep the passes' remarks. */
  readonly remarks?: boolean;
  /** Wraps the stages that are no pass, to time them. */
  readonly stage?: <T>(name: string, run: () => T) => T;
}

export interface OptResult {
  /** A piece with an error adds nothing but its marker. */
  readonly output: string;
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

export function optimize(file: SourceFile, options: OptOptions): OptResult {
  const diagnostics = new Diagnostics();
  const outputs = piecesOf(file, options.splitMarker).map((piece) => optimizePiece(piece, options, diagnostics));
  const kept = diagnostics.all.filter(({ severity }) => options.remarks || severity !== "remark");
  return { output: outputs.join(`${options.splitMarker}\n`), diagnostics: kept.map(resolveDiagnostic) };
}

function piecesOf(source: SourceFile, marker: string | undefined): Span[] {
  const { text } = source;
  const pieces: Span[] = [];
  let start = 0;
  for (let at = marker ? text.indexOf(marker) : -1; marker && at >= 0; at = text.indexOf(marker, at + marker.length)) {
    // A longer rule of dashes is only a comment.
    if (text[at + marker.length] === "-") continue;
    pieces.push({ source, start, end: at });
    start = marker.startsWith("//") ? at : at + marker.length;
  }
  return [...pieces, { source, start, end: text.length }];
}

function optimizePiece(piece: Span, options: OptOptions, diagnostics: Diagnostics): string {
  const { steps, stage = (_name, run) => run() } = options;
  try {
    const module = stage("Parser", () => parseModule(piece, registry));
    const valid = stage("Verifier", () => verifyModule(module, diagnostics));
    if (!valid || !runPipeline(module, steps, diagnostics, options)) return "";
    return stage("Output", () => `${printModule(module, options)}\n`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    diagnostics.report(error.diagnostic);
    return "";
  }
}
