/** Compiles one file to MLIR. */
import type { Policy } from "../../check/policy.ts";
import { checkAlone, convertForLlvm, emitModule, hasFailed } from "../../driver/emit.ts";
import type { Analysis } from "../../driver/job.ts";
import type { Operation } from "../../ir/operation.ts";
import { printModule } from "../../ir/printer.ts";
import { writeFile } from "../../node/files.ts";
import { wantsPasses, type PassFlags } from "../pass-flags.ts";
import { outputPath, type Destination } from "../destination.ts";

export interface CompileSettings extends PassFlags {
  readonly emit: "mlir" | "cir" | "fir";
  readonly policy: Policy;
  readonly destination: Destination;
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

/** Returns the text if it is bound for standard output. */
export async function compileJob(analysis: Analysis, settings: CompileSettings): Promise<{ text?: string }> {
  checkAlone(analysis);
  const module = emitModule(analysis, settings.policy);
  if (!module) return {};
  if (settings.emit !== "cir") await convertForLlvm(module, analysis);
  if (wantsPasses(settings) && analysis.diagnostics.errorCount === 0) await runPasses(module, analysis, settings);
  if (hasFailed(analysis, settings.policy)) return {};

  const text = printModule(module, { generic: settings.mlirPrintOpGeneric, locations: settings.mlirPrintDebuginfo });
  const path = outputPath(analysis.input.path, settings.destination, analysis.dependencies);
  if (path === undefined) return { text };
  writeFile(path, text);
  return {};
}
