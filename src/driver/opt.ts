/** Reads a file of MLIR, verifies it, runs passes on it, and prints it. */
import { registry } from "../dialects/index.ts";
import { adoptTarget } from "../dialects/target.ts";
import type { Operation } from "../ir/operation.ts";
import { parseModule } from "../ir/parse/index.ts";
import { printModule, type PrintOptions } from "../ir/print/index.ts";
import { verifyModule } from "../ir/verify/index.ts";
import { setSyntax, syntaxOf } from "../ir/versions.ts";
import { runPipeline, unobserved, type ManagerOptions } from "../passes/manager.ts";
import type { Step } from "../passes/pipeline.ts";
import { cpuTargets, type CpuTargetName } from "../source/cpu-targets.ts";
import { Diagnostics, InputError, type Diagnostic } from "../source/diagnostic.ts";
import { isOverflow } from "../source/failure.ts";
import { resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import type { SourceFile, Span } from "../source/text.ts";
import { piecesOf, SPLIT_MARKER } from "./split.ts";

export interface OptOptions extends PrintOptions, ManagerOptions {
  readonly steps: readonly Step[];
  /** The target to assume. Without one, each module is for the target that it states. */
  readonly target?: CpuTargetName;
  /** Whether the file holds several modules, between markers. */
  readonly split?: boolean;
  /** Whether to keep the passes' remarks. */
  readonly remarks?: boolean;
  /** If this is given, only the remarks whose category it matches are kept. */
  readonly remarksFilter?: RegExp;
}

export interface OptResult {
  /** The printed modules. A piece with an error contributes only its marker. */
  readonly output: string;
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

export function optimize(file: SourceFile, options: OptOptions): OptResult {
  const diagnostics = new Diagnostics();
  const pieces = options.split ? piecesOf(file) : [{ source: file, start: 0, end: file.text.length }];
  const { stage = unobserved } = options;
  const modules = pieces.map((piece) =>
    guarded(piece, diagnostics, () => stage("Parser", () => parseModule(piece, registry))),
  );
  // Most ops are spelled alike in both syntaxes, so one piece decides for all.
  const isOfMain = modules.some((module) => module && syntaxOf(module) === "main");
  const syntax = options.syntax ?? (isOfMain ? "main" : "llvm22");
  const outputs = modules.map((module, at) => {
    if (!module) return "";
    setSyntax(module, syntax);
    const work = (): string => {
      if (options.target) adoptTarget(module, cpuTargets[options.target], { ...pieces[at], end: pieces[at].start });
      return optimizeModule(module, options, diagnostics);
    };
    return guarded(pieces[at], diagnostics, work) ?? "";
  });
  const kept = diagnostics.all.filter((diagnostic) => isWanted(diagnostic, options));
  return { output: outputs.join(`${SPLIT_MARKER}\n`), diagnostics: kept.map(resolveDiagnostic) };
}

/** The verifier of offload regions gives remarks only when its own option asks for them. */
function isWanted({ severity, rule, alias }: Diagnostic, { remarks, remarksFilter }: OptOptions): boolean {
  if (severity !== "remark" || remarks || rule === "offload-target") return true;
  return alias !== undefined && (remarksFilter?.test(alias) ?? false);
}

function optimizeModule(module: Operation, options: OptOptions, diagnostics: Diagnostics): string {
  const { steps, stage = unobserved } = options;
  const valid = stage("Verifier", () => verifyModule(module, diagnostics));
  if (!valid || !runPipeline(module, steps, diagnostics, options)) return "";
  return stage("Output", () => `${printModule(module, options)}\n`);
}

/** Runs `work` on a piece. If that throws an input error, this reports it and returns undefined. */
function guarded<T>(piece: Span, diagnostics: Diagnostics, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError)
      for (const each of [error.diagnostic, ...error.consequences]) diagnostics.report(each);
    else if (isOverflow(error))
      diagnostics.error("limit", { ...piece, end: piece.start }, "this module is nested too deeply");
    else throw error;
    return undefined;
  }
}
