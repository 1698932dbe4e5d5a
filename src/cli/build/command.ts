/** What `build` and `run` take on the command line. */
import { extname } from "node:path";
import type { ParseOptionsResult } from "commander";
import { applyFlag } from "../../driver/flags.ts";
import { withWatchFlags } from "../pass-flags.ts";
import { withPolicy } from "../policy-options.ts";
import { flagHelp, SourceCommand } from "../source-command.ts";
import { withTarget } from "../target-options.ts";
import { buildFlags, defaultBuildFlags } from "./flags.ts";

export function isLinkerInput(path: string): boolean {
  return [".o", ".obj", ".a", ".so"].includes(extname(path)) || /\.so(?:\.\d+)+$/.test(path);
}

export class BuildCommand extends SourceCommand {
  readonly buildFlags = defaultBuildFlags();
  /** What follows `--`. */
  trailing: string[] = [];

  constructor(name: string) {
    super(name);
    withPolicy(withTarget(this))
      .argument("[file...]", "source files, objects and libraries")
      .option("--save-temps", "keep each stage's file in the current folder")
      .option("-v, --verbose", "show each command that is run")
      .addHelpText("after", () => flagHelp("Build options", buildFlags, this.createHelp()));
    withWatchFlags(this, "false");
  }

  protected override takeFlag(args: readonly string[], index: number): number {
    const text = args[index];
    if (text === "-" || !text.startsWith("-")) this.buildFlags.linkLine.push({ text, isFlag: false });
    return applyFlag(buildFlags, this.buildFlags, args, index) || super.takeFlag(args, index);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const end = args.includes("--") ? args.indexOf("--") : args.length;
    this.trailing = args.slice(end + 1);
    return super.parseOptions(args.slice(0, end).map((arg) => (arg === "-save-temps" ? `-${arg}` : arg)));
  }

  get files(): string[] {
    return this.buildFlags.linkLine.filter(({ isFlag }) => !isFlag).map(({ text }) => text);
  }
}
