/** Shows what the flags ask to see while passes run: the pipeline, the IR around each pass, and the times. */
import type { Operation } from "../ir/operation.ts";
import { printModule, type PrintOptions } from "../ir/print/index.ts";
import type { Syntax } from "../ir/versions.ts";
import type { ManagerOptions } from "../passes/manager.ts";
import type { Pass, PrintLine } from "../passes/pass.ts";
import { printPipeline, type Step } from "../passes/pipeline.ts";
import { decode } from "../source/text.ts";
import { printBytes, printError } from "./output.ts";
import { printsWhileRunning, type WatchFlags } from "./pass-flags.ts";

/** Times in milliseconds, keyed by the name of a pass or a stage. */
export class Times extends Map<string, number> {
  add(times: Iterable<readonly [string, number]>): void {
    for (const [name, time] of times) this.set(name, (this.get(name) ?? 0) + time);
  }

  report(): void {
    const total = [...this.values()].reduce((sum, time) => sum + time, 0);
    const seconds = (time: number): string => (time / 1000).toFixed(4);
    const rule = `===${"-".repeat(73)}===\n`;
    let text = `${rule}${" ".repeat(25)}... Execution time report ...\n${rule}`;
    text += `  Total Execution Time: ${seconds(total)} seconds\n\n  ----Wall Time----  ----Name----\n`;
    for (const [name, time] of [...this, ["Total", total] as const]) {
      text += `${seconds(time).padStart(10)} (${((100 * time) / (total || 1)).toFixed(1).padStart(5)}%)  ${name}\n`;
    }
    printError(text);
  }
}

export class PassWatch implements PrintOptions, ManagerOptions {
  readonly syntax: Syntax | undefined;
  readonly generic: boolean | undefined;
  readonly locations: boolean | undefined;
  readonly locationAliases: boolean;
  readonly prettyLocations: boolean | undefined;
  readonly verifyEach: boolean;
  readonly times = new Times();

  /** `path` is that of the source file, if the module comes from one. */
  constructor(
    private readonly flags: WatchFlags,
    verifiesByDefault: boolean,
    private readonly path?: string,
  ) {
    this.syntax = flags.syntax;
    this.generic = flags.mlirPrintOpGeneric;
    this.locations = flags.mlirPrintDebuginfo ?? flags.emit === "cir";
    this.locationAliases = !flags.mlirPrintLocalScope;
    this.prettyLocations = flags.mlirPrettyDebuginfo;
    this.verifyEach = flags.verifyEach === undefined ? verifiesByDefault : !["false", "0"].includes(flags.verifyEach);
  }

  readonly announce = (steps: readonly Step[]): void => {
    const { flags, path } = this;
    if (path !== undefined && printsWhileRunning(flags)) printError(`// File: ${JSON.stringify(path)}\n`);
    if (flags.dumpPassPipeline) printError(`Pass Manager with ${steps.length} passes:\n${printPipeline(steps)}\n\n`);
  };

  readonly printLine: PrintLine = (line, stream) => {
    if (stream === "stdout") printBytes(`${line}\n`);
    else printError(`${decode(line)}\n`);
  };

  readonly stage = <T>(name: string, run: () => T): T => {
    if (!this.flags.mlirTiming) return run();
    const start = performance.now();
    const result = run();
    this.times.add([[name, performance.now() - start]]);
    return result;
  };

  readonly around = ({ name }: Pass, target: Operation, run: () => void): void => {
    const dump = (when: string): void =>
      printError(`// -----// IR Dump ${when} ${name} //----- //\n${printModule(target, this)}\n`);
    if (this.flags.mlirPrintIrBeforeAll) dump("Before");
    this.stage(name, run);
    if (this.flags.mlirPrintIrAfterAll) dump("After");
  };
}
