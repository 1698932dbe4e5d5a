/** What `build` and `run` take on the command line. */
import { extname } from "node:path";
import type { ParseOptionsResult } from "commander";
import { applyFlag, sourceFlags, type SourceFlags } from "../../driver/flags.ts";
import { isModulePath, languageOfName } from "../../driver/inputs.ts";
import { readFile } from "../../node/files.ts";
import { limits } from "../../source/limits.ts";
import { namesPass, pipelineOption, pluginOption, withWatchFlags, type PassFlags } from "../pass-flags.ts";
import { withPolicy } from "../policy-options.ts";
import { flagHelp, SourceCommand } from "../source-command.ts";
import { withTarget } from "../target-options.ts";
import { namedFiles, buildFlags, defaultBuildFlags } from "./flags.ts";

export function isLinkerInput(path: string): boolean {
  return [".o", ".obj", ".a", ".so"].includes(extname(path)) || /\.so(?:\.\d+)+$/.test(path);
}

/** Infers the source language of a file of MLIR, which decides its back end and the libraries to link. */
function languageBehind(module: string): string {
  if (/^[^"/\n]*\bfir\.\w/m.test(module)) return "f95";
  return /@_Z|@__cxa_/.test(module) ? "c++" : "c";
}

export class BuildCommand extends SourceCommand {
  readonly buildFlags = defaultBuildFlags();
  /** The arguments after `--`. */
  trailing: string[] = [];

  constructor(name: string) {
    super(name);
    withPolicy(withTarget(this))
      .argument("[file...]", "source files, MLIR files, objects and libraries")
      .option("--save-temps", "keep each stage's file in the current folder")
      .addOption(pipelineOption())
      .addOption(pluginOption())
      .option("-v, --verbose", "show each command that is run")
      .addHelpText("after", () => flagHelp("Build options", buildFlags, this.createHelp()));
    withWatchFlags(this, "with pass flags or MLIR files");
    this.hook("preAction", () => this.followNvidiaTarget());
  }

  protected override takeFlag(args: readonly string[], index: number): number {
    const text = args[index];
    if (text === "-" || !text.startsWith("-")) this.buildFlags.linkLine.push({ text, isFlag: false });
    const taken = applyFlag(buildFlags, this.buildFlags, args, index);
    // Some build flags, such as `-O`, also affect the source's meaning.
    if (taken > 0) applyFlag(sourceFlags, this.flags, args, index);
    return taken || super.takeFlag(args, index) || this.takePassFlag(text);
  }

  private takePassFlag(text: string): number {
    if (!text.startsWith("--") || !namesPass(this, text, undefined)) return 0;
    this.setOptionValue("passFlags", [...(this.opts<PassFlags>().passFlags ?? []), text]);
    return 1;
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const end = args.includes("--") ? args.indexOf("--") : args.length;
    this.trailing = args.slice(end + 1);
    return super.parseOptions(args.slice(0, end));
  }

  /** As `g++` does, `acclower-c++` reads a C file as C++. */
  protected override flagsFor(path: string): SourceFlags {
    const flags = super.flagsFor(path);
    if (isModulePath(path)) return { ...flags, language: languageBehind(readFile(path, limits.moduleBytes)) };
    const isC = path === "-" || languageOfName(path) === "c";
    if (flags.language !== undefined) return flags;
    if (this.name() === "acclower-c++" && isC) return { ...flags, language: "c++" };
    return this.name() === "acclower-fortran" && path === "-" ? { ...flags, language: "f95-cpp-input" } : flags;
  }

  /** Lets NVIDIA's `-acc=` choose a CPU device, unless the device was chosen in another way. */
  private followNvidiaTarget(): void {
    const { targetsOfNvidia: named } = this.buildFlags;
    if (this.getOptionValueSource("device") !== "default") return;
    const device = ["multicore", "host"].find((name) => named.has(name));
    if (named.has("gpu"))
      this.flagWarnings.push(
        "this builds for the emulator of a GPU; for a real one, give '--device nvidia' or set ACCLOWER_DEVICE",
      );
    else if (device) this.setOptionValueWithSource("device", device, "implied");
  }

  get files(): string[] {
    return namedFiles(this.buildFlags);
  }
}
