/** Turns pass flags into a pipeline. */
import { passes as builtIn } from "../passes/index.ts";
import type { Pass } from "../passes/pass.ts";
import { parsePassFlag, parsePipeline, type Step } from "../passes/pipeline.ts";
import { UsageError } from "../source/failure.ts";
import type { PassFlags } from "./pass-flags.ts";

/** A plugin's pass hides one of ours with its name. */
async function availablePasses({ loadPassPlugin = [] }: PassFlags): Promise<Pass[]> {
  const own: Pass[] = [];
  for (const path of loadPassPlugin) own.push(...(await (await import("./plugins.ts")).loadPasses(path)));
  return [...own, ...builtIn];
}

export async function chosenSteps(flags: PassFlags): Promise<readonly Step[]> {
  const { passFlags = [], passPipeline } = flags;
  const passes = await availablePasses(flags);
  const flagged = passFlags.map((flag) => parsePassFlag(flag, passes));
  if (passPipeline === undefined) return flagged;
  if (flagged.length > 0) throw new UsageError("'--pass-pipeline' cannot be used with individual pass flags");
  return parsePipeline(passPipeline, passes);
}

export async function passListing(flags: PassFlags): Promise<string> {
  let text = "";
  for (const { name, summary, options = {} } of await availablePasses(flags)) {
    text += `--${name.padEnd(36)} ${summary}\n`;
    for (const [key, option] of Object.entries(options)) {
      text += `    ${`${key}=${option.initial}`.padEnd(34)} ${option.summary}\n`;
    }
  }
  return text;
}
