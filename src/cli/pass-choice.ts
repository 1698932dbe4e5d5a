/** Turns pass flags into a pipeline. */
import { passes } from "../passes/index.ts";
import { parsePassFlag, parsePipeline, type Step } from "../passes/pipeline.ts";
import { UsageError } from "../source/failure.ts";
import type { PassFlags } from "./pass-flags.ts";

export function chosenSteps({ passFlags = [], passPipeline }: PassFlags): readonly Step[] {
  const flagged = passFlags.map((flag) => parsePassFlag(flag, passes));
  if (passPipeline === undefined) return flagged;
  if (flagged.length > 0) throw new UsageError("'--pass-pipeline' cannot be used with individual pass flags");
  return parsePipeline(passPipeline, passes);
}

export function passListing(): string {
  let text = "";
  for (const { name, summary, options = {} } of passes) {
    text += `--${name.padEnd(36)} ${summary}\n`;
    for (const [key, option] of Object.entries(options)) {
      text += `    ${`${key}=${option.initial}`.padEnd(34)} ${option.summary}\n`;
    }
  }
  return text;
}
