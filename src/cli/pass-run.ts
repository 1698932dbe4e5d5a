/** Turns pass flags into a pipeline, and shows what they ask to see while it runs. */
import type { Operation } from "../ir/operation.ts";
import { printModule, type PrintOptions } from "../ir/print/index.ts";
import { passes } from "../passes/index.ts";
import type { ManagerOptions } from "../passes/manager.ts";
import type { Pass } from "../passes/pass.ts";
import { parsePassFlag, parsePipeline, type Step } from "../passes/pipeline.ts";
import { UsageError } from "../source/failure.ts";
import { printError } from "./output.ts";
import type { PassFlags } from "./pass-flags.ts";

export class PassRun implements PrintOptions, ManagerOptions {
  readonly steps: readonly Step[];
  readonly generic: boolean | undefined;
  readonly locations: boolean | undefined;
  readonly remarks: boolean | undefined;
  readonly verifyEach: boolean;
  /** In milliseconds. */
  private readonly times = new Map<string, number>();

  constructor(private readonly flags: PassFlags) {
    const { passFlags = [], passPipeline } = flags;
    const flagged = passFlags.map((flag) => parsePassFlag(flag, passes));
    if (passPipeline !== undefined && flagged.length > 0) {
      throw new UsageError("'--pass-pipeline' cannot be used with individual pass flags");
    }
    this.steps = passPipeline === undefined ? flagged : parsePipeline(passPipeline, passes);
    this.generic = flags.mlirPrintOpGeneric;
    this.locations = flags.mlirPrintDebuginfo;
    this.remarks = flags.remarks;
    this.verifyEach = !["false", "0"].includes(String(flags.verifyEach));
  }

  readonly stage = <T>(name: string, run: () => T): T => {
    if (!this.flags.mlirTiming) return run();
    const start = performance.now();
    const result = run();
    this.times.set(name, (this.times.get(name) ?? 0) + performance.now() - start);
    return result;
  };

  readonly around = ({ name }: Pass, target: Operation, run: () => void): void => {
    const dump = (when: string): void =>
      printError(`// -----// IR Dump ${when} ${name} //----- //\n${printModule(target, this)}\n`);
    if (this.flags.mlirPrintIrBeforeAll) dump("Before");
    this.stage(name, run);
    if (this.flags.mlirPrintIrAfterAll) dump("After");
  };

  reportTimes(): void {
    if (!this.flags.mlirTiming) return;
    const total = [...this.times.values()].reduce((sum, time) => sum + time, 0);
    const seconds = (time: number): string => (time / 1000).toFixed(4);
    const rule = `===${"-".repeat(73)}===\n`;
    let text = `${rule}${" ".repeat(25)}... Execution time report ...\n${rule}`;
    text += `  Total Execution Time: ${seconds(total)} seconds\n\n  ----Wall Time----  ----Name----\n`;
    for (const [name, time] of [...this.times, ["Total", total] as const]) {
      text += `${seconds(time).padStart(10)} (${((100 * time) / (total || 1)).toFixed(1).padStart(5)}%)  ${name}\n`;
    }
    printError(text);
  }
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
