/** The flags that choose passes and say how IR is printed, spelled as `mlir-opt` spells them. */
import { Option, type Command } from "commander";
import { sourceFlags } from "../driver/flags.ts";
import { syntaxes, type Syntax } from "../ir/versions.ts";
import type { Step } from "../passes/pipeline.ts";

/** What to show and to check while passes run, whoever chose them. It is plain data, so a worker can be sent it. */
export interface WatchFlags {
  readonly syntax?: Syntax;
  readonly verifyEach?: string;
  readonly dumpPassPipeline?: boolean;
  readonly mlirPrintIrAfterAll?: boolean;
  readonly mlirPrintIrBeforeAll?: boolean;
  readonly mlirTiming?: boolean;
  readonly mlirPrintOpGeneric?: boolean;
  readonly mlirPrintDebuginfo?: boolean;
  readonly mlirPrettyDebuginfo?: boolean;
  readonly mlirPrintLocalScope?: boolean;
  /** The value of `--emit`. CIR is printed with locations by default, as Clang's is. */
  readonly emit?: string;
}

export interface PassFlags extends WatchFlags {
  /** The arguments that name no option of the command, in order. Each must name a pass. */
  readonly passFlags?: readonly string[];
  readonly passPipeline?: string;
  readonly loadPassPlugin?: readonly string[];
  readonly listPasses?: boolean;
  readonly remarks?: boolean;
}

/** As in `mlir-opt`, the flag may stand alone, and so takes its value only after `=`. */
const withVerifyValue = (arg: string): string => (arg === "--verify-each" ? `${arg}=true` : arg);

/** Gives a command the options of `WatchFlags`. */
export function withWatchFlags<C extends Command>(command: C, verifyDefault: string): C {
  const verifyEach = new Option("--verify-each <boolean>", `verify the IR after each pass (default: ${verifyDefault})`);
  command
    .addOption(verifyEach.env("ACCLOWER_VERIFY_EACH"))
    .option("--dump-pass-pipeline", "print the passes that run, on standard error")
    .option("--mlir-print-ir-before-all", "print the IR before each pass, on standard error")
    .option("--mlir-print-ir-after-all", "print the IR after each pass, on standard error")
    .option("--mlir-timing", "print the time that each pass takes, on standard error")
    .option("--mlir-print-op-generic", "print every op in generic form")
    .option("--mlir-print-debuginfo", "print source locations")
    .option("--no-mlir-print-debuginfo", "print none, even in CIR")
    .option("--mlir-pretty-debuginfo", "print locations as file:line:column, which cannot be read back")
    .option("--mlir-print-local-scope", "print locations in place, without aliases");

  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const end = args.includes("--") ? args.indexOf("--") : args.length;
    return parseOptions([...args.slice(0, end).map(withVerifyValue), ...args.slice(end)]);
  };
  return command;
}

/**
 * Whether IR is printed while passes run. That output is written at once, so that a crash does not lose it, and files
 * must then be compiled one at a time.
 */
export function printsWhileRunning(flags: WatchFlags): boolean {
  return Boolean(flags.dumpPassPipeline || flags.mlirPrintIrBeforeAll || flags.mlirPrintIrAfterAll);
}

/** These flags ask for what we always do. */
const needlessFlags = ["--allow-unregistered-dialect", "--mlir-disable-threading"];

export function pluginOption(): Option {
  return new Option("--load-pass-plugin <file>", "add the passes that a JavaScript module exports").argParser(
    (path: string, earlier: string[] = []) => [...earlier, path],
  );
}

function syntaxOption(): Option {
  const help = "spell ops as this version of LLVM does (default: as the input does, or else llvm22)";
  return new Option("--syntax <version>", help).choices(syntaxes);
}

export function pipelineOption(): Option {
  return new Option("--pass-pipeline <text>", "run passes, as in 'builtin.module(a{option=value},func.func(b))'");
}

/** Gives a command the options of `PassFlags`, and lets it take its long options with one dash too. */
export function withPassFlags<C extends Command>(command: C, verifyDefault = "true"): C {
  command
    .addOption(syntaxOption())
    .addOption(pipelineOption())
    .addOption(pluginOption())
    .option("--list-passes", "list the passes; each is also a flag, as in --name or --name='option=value'")
    .option("--remarks", "show what the passes decide");
  withWatchFlags(command, verifyDefault);
  for (const flag of needlessFlags) command.addOption(new Option(flag).hideHelp());

  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const isLong = (arg: string): boolean => command.options.some(({ long }) => long === `-${arg.split("=")[0]}`);
    const passFlags: string[] = [];
    const rest: string[] = [];
    for (const [position, given] of args.entries()) {
      const arg = isLong(given) ? `-${given}` : given;
      if (namesPass(command, arg, rest.at(-1)) && !args.slice(0, position).includes("--")) passFlags.push(arg);
      else rest.push(withVerifyValue(arg));
    }
    command.setOptionValue("passFlags", passFlags);
    return parseOptions(rest);
  };
  return command;
}

/**
 * Whether an argument names a pass. It goes by the argument's form, so that a run without passes need not load them.
 */
export function namesPass({ options }: Command, arg: string, previous: string | undefined): boolean {
  if (options.some(({ short, long, required }) => required && previous && [short, long].includes(previous)))
    return false;
  const name = arg.split("=")[0];
  if (sourceFlags.some(({ names }) => names.includes(name))) return false;
  if (name.startsWith("--")) return !["--", "--help"].includes(name) && !options.some(({ long }) => long === name);
  // Words with hyphens after `-o` are a pass, and not the name of an output joined to its flag.
  return /^-(?:acc|openacc|convert|cir)-|^-(?:canonicalize|cse)$|^-o[a-z]+(?:-[a-z\d]+)+$/.test(name);
}

export function wantsPasses({ passFlags = [], passPipeline, listPasses, loadPassPlugin }: PassFlags): boolean {
  return passFlags.length > 0 || (passPipeline ?? listPasses ?? loadPassPlugin) !== undefined;
}

/** A run without pass flags does not load the passes. */
export async function wantedSteps(flags: PassFlags): Promise<readonly Step[]> {
  return wantsPasses(flags) ? (await import("./pass-choice.ts")).chosenSteps(flags) : [];
}
