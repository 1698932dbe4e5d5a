/** Compiles one file to MLIR. */
import type { UnitSummary } from "../../check/index.ts";
import type { Policy } from "../../check/policy.ts";
import { checkAlone, checkAmongOthers, clangSteps, conversionSteps, emitModule, hasFailed } from "../../driver/emit.ts";
import type { Analysis } from "../../driver/job.ts";
import { moduleBytes } from "../../ir/print/index.ts";
import { setSyntax } from "../../ir/versions.ts";
import { writeFile } from "../../node/files.ts";
import { runPipeline } from "../../passes/manager.ts";
import { wantedSteps, wantsPasses, type PassFlags } from "../pass-flags.ts";
import { outputPath, type Destination } from "../destination.ts";
import { PassWatch } from "../pass-watch.ts";

export interface CompileSettings extends PassFlags {
  readonly emit: "mlir" | "cir" | "fir";
  readonly policy: Policy;
  readonly destination: Destination;
  /** Whether the run has other files. */
  readonly several: boolean;
}

export interface Compiled {
  /** The output, if it goes to standard output. */
  readonly bytes?: Uint8Array;
  /** The file's summary, if the run has other files. */
  readonly summary?: UnitSummary;
  readonly times: ReadonlyMap<string, number>;
}

export async function compileJob(analysis: Analysis, settings: CompileSettings): Promise<Compiled> {
  let summary: UnitSummary | undefined;
  if (settings.several) summary = checkAmongOthers(analysis, settings.policy);
  else checkAlone(analysis);
  const watch = new PassWatch(settings, wantsPasses(settings), analysis.input.path);
  return { bytes: await translate(analysis, settings, watch), summary, times: watch.times };
}

async function translate(
  analysis: Analysis,
  settings: CompileSettings,
  watch: PassWatch,
): Promise<Uint8Array | undefined> {
  const module = watch.stage("Emit", () => emitModule(analysis, settings.policy));
  if (!module) return undefined;
  setSyntax(module, settings.syntax ?? "llvm22");
  const conversion = settings.emit === "cir" ? [] : await conversionSteps(analysis);
  const chosen = await wantedSteps(settings);
  const ending = settings.emit === "cir" ? await clangSteps(settings.syntax) : [];
  runPipeline(module, [...conversion, ...chosen, ...ending], analysis.diagnostics, {
    ...watch,
    isOwnInput: chosen.length === 0,
  });
  if (hasFailed(analysis, settings.policy)) return undefined;

  const bytes = watch.stage("Output", () => moduleBytes(module, watch));
  const path = outputPath(analysis.input.path, settings.destination, analysis.dependencies);
  if (path === undefined) return bytes;
  writeFile(path, bytes);
  return undefined;
}
