/** `acclower compile`: source files to MLIR. */
import { Option, type Command } from "commander";
import type { UnitSummary } from "../../check/index.ts";
import { applyPolicy } from "../../check/policy.ts";
import { acrossFiles } from "../../driver/emit.ts";
import { UsageError } from "../../source/failure.ts";
import { hasErrors, keyOf } from "../../source/resolved.ts";
import { destinationFor, refuseOverwrite, writeModuleFiles } from "../destination.ts";
import { runJobs } from "../jobs/run.ts";
import { print, printBytes, printDiagnostics } from "../output.ts";
import { printsWhileRunning, wantsPasses, withPassFlags, type PassFlags } from "../pass-flags.ts";
import { Times } from "../pass-watch.ts";
import { policyOf, withPolicy } from "../policy-options.ts";
import { SourceCommand } from "../source-command.ts";
import { withTarget } from "../target-options.ts";

interface Options extends PassFlags {
  readonly emit: "mlir" | "cir" | "fir" | "llvm";
  readonly output?: string;
  readonly outDir?: string;
  readonly E?: boolean;
}

export function command(): Command {
  const compile = new SourceCommand("compile")
    .description("compile source files to MLIR")
    .argument("[file...]", "C, C++ or Fortran files, folders of them, or - for standard input")
    .addOption(new Option("--emit <form>", "what to print").choices(["mlir", "cir", "fir", "llvm"]).default("mlir"))
    .option("-o, --output <file>", "write to a file")
    .option("--out-dir <dir>", "write one file for each input")
    .option("-E", "only preprocess")
    .addHelpText("after", "\nExample:\n  acclower saxpy.c -Iinclude -o saxpy.mlir");
  return withPassFlags(withPolicy(withTarget(compile)), "with pass flags").action((paths: string[], options: Options) =>
    run(compile, paths, options),
  );
}

async function run(compile: SourceCommand, paths: string[], options: Options): Promise<void> {
  if (wantsPasses(options)) {
    const { chosenSteps, passListing } = await import("../pass-choice.ts");
    if (options.listPasses) return print(await passListing(options));
    // This reports a wrong pass flag before any work is done.
    await chosenSteps(options);
  }
  if (paths.length === 0) throw new UsageError("no input files");
  const inputs = await compile.inputsBelow(paths);
  if (inputs.length === 0) throw new UsageError(`there is no source file in '${paths[0]}'`);
  const { emit, output: file, outDir: folder } = options;
  refuseOverwrite(file, compile.flagFiles);
  const foreign = inputs.find(({ options: { language } }) => emit === (language === "fortran" ? "cir" : "fir"));
  if (foreign)
    throw new UsageError(`'--emit ${emit}' is for ${emit === "cir" ? "C and C++" : "Fortran"}, not '${foreign.path}'`);
  const extension = emit === "llvm" ? ".ll" : ".mlir";
  const destination = destinationFor(
    inputs.map(({ path }) => path),
    { file, folder, extension: options.E ? ".i" : extension },
  );
  if (options.E) return (await import("../preprocess-only.ts")).preprocessOnly(inputs, destination);
  if (emit === "llvm") {
    if (wantsPasses(options)) throw new UsageError("'--emit llvm' runs its own passes, and takes no others");
    return (await import("../build/emit-llvm.ts")).emitLlvm(compile, inputs, destination);
  }

  const policy = policyOf(compile);
  const summaries: UnitSummary[] = [];
  const reported = new Set<string>();
  const times = new Times();
  await runJobs(
    inputs,
    "compile",
    { ...options, emit, policy, destination, several: inputs.length > 1 },
    ({ diagnostics, value, moduleFiles }, input) => {
      const shown = applyPolicy(diagnostics, policy).filter(({ severity }) => options.remarks || severity !== "remark");
      printDiagnostics(shown);
      for (const diagnostic of shown) reported.add(keyOf(diagnostic));
      if (value?.summary) summaries.push(value.summary);
      times.add(value?.times ?? []);
      if (value?.bytes) printBytes(value.bytes);
      const writesFiles = (input.options.moduleFolder ?? destination.file ?? destination.folder) !== undefined;
      if (writesFiles && !hasErrors(shown)) writeModuleFiles(moduleFiles, input);
    },
    printsWhileRunning(options),
  );
  printDiagnostics(acrossFiles(summaries, reported, policy));
  if (options.mlirTiming) times.report();
}
