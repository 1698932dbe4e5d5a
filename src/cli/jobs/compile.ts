/** Compiles one file to MLIR. */
import type { UnitSummary } from "../../check/index.ts";
import type { Policy } from "../../check/policy.ts";
import { checkAlone, checkAmongOthers, convertForLlvm, emitModule, hasFailed } from "../../driver/emit.ts";
import type { Analysis } from "../../driver/job.ts";
import type { Operation } from "../../ir/operation.ts";
import { moduleBytes } from "../../ir/print/index.ts";
import { writeFile } from "../../node/files.ts";
import { wantsPasses, type PassFlags } from "../pass-flags.ts";
import { outputPath, type Destination } from "../destination.ts";

export interface CompileSettings extends PassFlags {
  readonly emit: "mlir" | "cir" | "fir";
  readonly policy: Policy;
  readonly destination: Destination;
  /** Whether the run has other files. */
  readonly several: boolean;
}

async function runPasses(module: Operation, { diagnostics }: Analysis, flags: PassFlags): Promise<void> {
  const [{ PassRun }, { runPipeline }] = await Promise.all([
    import("../pass-run.ts"),
    import("../../passes/manager.ts"),
  ]);
  const run = new PassRun(flags);
  runPipeline(module, run.steps, diagnostics, run);
  run.reportTimes();
}

export interface Compiled {
  /** If it is bound for standard output. */
  readonly bytes?: Uint8Array;
  /** If there are other files. */
  readonly summary?: UnitSummary;
}

export async function compileJob(analysis: Analysis, settings: CompileSettings): Promise<Compiled> {
  const summary = settings.several ? checkAmongOthers(analysis, settings.policy) : void checkAlone(analysis);
  return { ...(await translate(analysis, settings)), summary };
}

async function translate(analysis: Analysis, settings: CompileSettings): Promise<Compiled> {
  const module = emitModule(analysis, settings.policy);
  if (!module) return {};
  if (settings.emit !== "cir") await convertForLlvm(module, analysis);
  if (wantsPasses(settings) && analysis.diagnostics.errorCount === 0) await runPasses(module, analysis, settings);
  if (hasFailed(analysis, settings.policy)) return {};

  const bytes = moduleBytes(module, { generic: settings.mlirPrintOpGeneric, locations: settings.mlirPrintDebuginfo });
  const path = outputPath(analysis.input.path, settings.destination, analysis.dependencies);
  if (path === undefined) return { bytes };
  writeFile(path, bytes);
  return {};
}
