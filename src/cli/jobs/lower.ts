/** Lowers one file of a build, and leaves the module in a file for LLVM's tools. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { checkProgram, type UnitSummary } from "../../check/index.ts";
import { summarizeUnit } from "../../driver/emit.ts";
import type { Analysis } from "../../driver/job.ts";
import { lowerUnit, type LowerSettings } from "../../driver/lower.ts";
import { offloadedTypes } from "../../driver/target.ts";
import { printModule } from "../../ir/print/index.ts";
import { writeFile } from "../../node/files.ts";
import { hasErrors } from "../../source/resolved.ts";
import { stem } from "../destination.ts";

export interface LowerJobSettings extends LowerSettings {
  /** For temporary files. */
  readonly folder: string;
  readonly debug: boolean;
}

export interface Lowered {
  readonly summary: UnitSummary;
  /** The module is in `STEM.mlir`, and any GPU code in `STEM.gpu.mlir`, in a folder of their own. Absent if the file has an error, even one in its summary. */
  readonly stem?: string;
  readonly dependencies: readonly string[];
}

export async function lowerJob(analysis: Analysis, settings: LowerJobSettings): Promise<Lowered> {
  const summary = summarizeUnit(analysis);
  const breaksRules = hasErrors(checkProgram([summary], { complete: false, devices: offloadedTypes(settings) }));
  const modules = breaksRules ? undefined : await lowerUnit(analysis, settings);
  const dependencies = [...analysis.dependencies];
  if (!modules) return { summary, dependencies };
  const path = join(mkdtempSync(join(settings.folder, "unit-")), stem(analysis.input.path));
  writeFile(`${path}.mlir`, printModule(modules.host, { locations: settings.debug }));
  if (modules.gpu) writeFile(`${path}.gpu.mlir`, printModule(modules.gpu, { locations: true }));
  return { summary, stem: path, dependencies };
}
