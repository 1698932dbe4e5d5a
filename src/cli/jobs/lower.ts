/** Lowers one file of a build, and leaves the module in a file for LLVM's tools. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkProgram, type UnitSummary } from "../../check/index.ts";
import { summarizeUnit } from "../../driver/emit.ts";
import type { Input } from "../../driver/inputs.ts";
import type { Analysis } from "../../driver/job.ts";
import { isAllOurs, lowerUnit, printForLlvm, type LowerSettings, type Printing } from "../../driver/lower.ts";
import { offloadedTypes } from "../../driver/target.ts";
import { withPathsRenamed } from "../../ir/location.ts";
import { writeFile } from "../../node/files.ts";
import { hashOf } from "../../source/hash.ts";
import { renamedPath } from "../../source/options.ts";
import { encode } from "../../source/text.ts";
import { hasErrors } from "../../source/resolved.ts";
import { stem } from "../destination.ts";
import { wantedSteps, type PassFlags } from "../pass-flags.ts";
import { PassWatch } from "../pass-watch.ts";

export interface LowerJobSettings extends LowerSettings, Printing {
  readonly debug: boolean;
  /** The folder for temporary files. */
  readonly folder: string;
  readonly passes: PassFlags;
}

export interface Lowered {
  readonly summary: UnitSummary;
  /**
   * The common prefix of the paths of the module's files, which have a folder of their own. It is absent if the file
   * has an error, even one in its summary.
   */
  readonly stem?: string;
  readonly fuses?: boolean;
  readonly dependencies: readonly string[];
  readonly times: ReadonlyMap<string, number>;
}

/** Each input has a folder of its own. */
export function stemIn(folder: string, { path }: Input): string {
  return join(folder, hashOf(encode(path)), stem(path));
}

export async function lowerJob(analysis: Analysis, settings: LowerJobSettings): Promise<Lowered> {
  const { passes } = settings;
  const chosen = await wantedSteps(passes);
  const summary = summarizeUnit(analysis, settings);
  const breaksRules = hasErrors(checkProgram([summary], { complete: false, devices: offloadedTypes(settings) }));
  const watch = new PassWatch(passes, !isAllOurs(analysis, chosen), analysis.input.path);
  const renaming = <T>(work: () => T): T => withPathsRenamed((path) => renamedPath(path, analysis.input.options), work);
  const unit = breaksRules ? undefined : renaming(() => lowerUnit(analysis, settings, watch, chosen));
  const lowered = { summary, dependencies: [...analysis.dependencies], times: watch.times };
  if (!unit) return lowered;
  const path = stemIn(settings.folder, analysis.input);
  mkdirSync(dirname(path), { recursive: true });
  const isFir = analysis.input.options.language === "fortran";
  const files = watch.stage("Output", () => renaming(() => printForLlvm(unit, isFir, settings)));
  for (const [extension, text] of files) writeFile(path + extension, text);
  return { ...lowered, stem: path, fuses: unit.fuses };
}
