/** Lowers an analysed file to the modules that LLVM's tools finish. */
import type { Policy } from "../check/policy.ts";
import type { Operation } from "../ir/operation.ts";
import { printModule } from "../ir/print/index.ts";
import { printLlvmIr } from "../llvm-ir/index.ts";
import { findGpuModule } from "../passes/lowering/device/module.ts";
import { loweringPipeline } from "../passes/lowering/index.ts";
import { addAssembly, noteTarget } from "../passes/lowering/note-target.ts";
import { targetDevices } from "../passes/lowering/targets.ts";
import { runPipeline, unobserved, type ManagerOptions } from "../passes/manager.ts";
import type { Step } from "../passes/pipeline.ts";
import type { Description } from "../source/debug.ts";
import { hashOf } from "../source/hash.ts";
import { settingAssembly } from "../source/notes.ts";
import { dialectOf, emitModule, hasFailed } from "./emit.ts";
import { isModulePath } from "./inputs.ts";
import type { Analysis } from "./job.ts";
import { settingsOn, type Target } from "./target.ts";

export interface LowerSettings extends Target {
  readonly policy: Policy;
  /** Whether to emit debug information, for `-g`. */
  readonly debug?: boolean;
  readonly sanitizes?: boolean;
  readonly checksBounds?: boolean;
}

export interface LoweredUnit {
  /** The host's module, with a GPU's module nested in it. */
  readonly module: Operation;
  /** Whether the back end may fuse a product with a sum, which a flag or a pragma may forbid. */
  readonly fuses: boolean;
  readonly description?: Description;
}

/** Whether we made both the module and its pipeline, so that invalid IR is our bug. */
export function isAllOurs({ input }: Analysis, chosen: readonly Step[]): boolean {
  return chosen.length === 0 && !isModulePath(input.path);
}

/**
 * Emits and lowers a file, or returns undefined if it has an error. The `chosen` passes run on the module that
 * `compile` prints.
 */
export function lowerUnit(
  analysis: Analysis,
  settings: LowerSettings,
  manager: ManagerOptions,
  chosen: readonly Step[] = [],
): LoweredUnit | undefined {
  const { stage = unobserved } = manager;
  const module = stage("Emit", () => emitModule(analysis, settings.policy));
  if (!module) return undefined;
  const { options } = analysis.input;
  const fuses = options.contracts !== false && !module.attributes?.has("cir.no_fp_contract");
  const programSettings = settingsOn(options, settings);
  const device = {
    ...targetDevices[settings.device],
    ...(programSettings.has("unifiesMemory") && { sharesMemory: true }),
  };
  const tag = device.processor === "gpu" ? `_${hashOf(printModule(module, { locations: true }))}` : undefined;
  const description = settings.debug ? analysis.unit.describe?.(module) : undefined;
  const { ignoresAsync } = options;
  const steps: Step[] = loweringPipeline({ ...settings, dialect: dialectOf(analysis), device, tag, ignoresAsync });
  const isOwnInput = isAllOurs(analysis, chosen);
  const converted = steps.findIndex((step) => "pass" in step && step.pass === noteTarget);
  steps.splice(converted, 0, ...chosen);
  for (const name of programSettings) addAssembly(module, settingAssembly(name));
  runPipeline(module, steps, analysis.diagnostics, { ...manager, isOwnInput });
  return hasFailed(analysis, settings.policy) ? undefined : { module, fuses, description };
}

export interface Printing {
  readonly debug: boolean;
  /** Whether to print MLIR even where LLVM's tools do not read it. */
  readonly keepsMlir: boolean;
}

/**
 * Prints the files for LLVM's tools, keyed by their extensions. LLVM compiles for one target at a time, so a GPU's
 * module is taken out of the host's. Flang finishes FIR, and everything else is written as LLVM IR.
 */
export function printForLlvm(
  { module, description }: Pick<LoweredUnit, "module" | "description">,
  isFir: boolean,
  { debug, keepsMlir }: Printing,
): Map<string, string> {
  const gpu = findGpuModule(module);
  gpu?.detach();
  const files = new Map<string, string>();
  if (isFir || keepsMlir) files.set(".mlir", printModule(module, { locations: debug }));
  if (gpu && (isFir || keepsMlir)) files.set(".gpu.mlir", printModule(gpu, { locations: true }));
  if (!isFir) files.set(".raw.ll", printLlvmIr(module, description));
  if (gpu && !isFir) files.set(".gpu.ll", printLlvmIr(gpu));
  return files;
}
