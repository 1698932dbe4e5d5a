/** `acclower compile`: source files to MLIR. */
import { Option, type Command } from "commander";
import { applyPolicy } from "../../check/policy.ts";
import { openInput, type Input } from "../../driver/inputs.ts";
import { diskEnvironment } from "../../node/environment.ts";
import { writeFile } from "../../node/files.ts";
import { Diagnostics } from "../../source/diagnostic.ts";
import { UsageError } from "../../source/failure.ts";
import { hasErrors, resolveDiagnostic } from "../../source/resolved.ts";
import { destinationFor, outputPath, writeModuleFiles, type Destination } from "../destination.ts";
import { runJobs } from "../jobs/run.ts";
import { print, printBytes, printDiagnostics } from "../output.ts";
import { wantsPasses, withPassFlags, type PassFlags } from "../pass-flags.ts";
import { policyOf, withPolicy } from "../policy-options.ts";
import { SourceCommand } from "../source-command.ts";

interface Options extends PassFlags {
  readonly emit: "mlir" | "cir" | "fir";
  readonly output?: string;
  readonly outDir?: string;
  readonly E?: boolean;
}

export function command(): Command {
  const compile = new SourceCommand("compile")
    .description("compile source files to MLIR")
    .argument("[file...]", "C, C++ or Fortran files, or - for standard input")
    .addOption(new Option("--emit <form>", "what to print").choices(["mlir", "cir", "fir"]).default("mlir"))
    .option("-o, --output <file>", "write to a file")
    .option("--out-dir <dir>", "write one file for each input")
    .option("-E", "only preprocess")
    .addHelpText("after", "\nExample:\n  acclower saxpy.c -Iinclude -o saxpy.mlir");
  return withPassFlags(withPolicy(compile)).action((paths: string[], options: Options) => run(compile, paths, options));
}

async function run(compile: SourceCommand, paths: string[], options: Options): Promise<void> {
  if (wantsPasses(options)) {
    const { PassRun, passListing } = await import("../pass-run.ts");
    if (options.listPasses) return print(passListing());
    // Finds a wrong flag before any work is done.
    new PassRun(options);
  }
  if (paths.length === 0) throw new UsageError("no input files");
  const inputs = compile.inputs(paths);
  const { emit, output: file, outDir: folder } = options;
  const foreign = inputs.find(({ options: { language } }) => emit === (language === "fortran" ? "cir" : "fir"));
  if (foreign)
    throw new UsageError(`'--emit ${emit}' is for ${emit === "cir" ? "C and C++" : "Fortran"}, not '${foreign.path}'`);
  const destination = destinationFor(
    inputs.map(({ path }) => path),
    { file, folder, extension: options.E ? ".i" : ".mlir" },
  );
  if (options.E) return preprocessOnly(inputs, destination);

  const policy = policyOf(compile);
  await runJobs(
    inputs,
    "compile",
    { ...options, policy, destination },
    ({ diagnostics, value, moduleFiles }, input) => {
      const shown = applyPolicy(diagnostics, policy).filter(({ severity }) => options.remarks || severity !== "remark");
      printDiagnostics(shown);
      if (value?.text !== undefined) printBytes(value.text);
      const writesFiles = (input.options.moduleFolder ?? destination.file ?? destination.folder) !== undefined;
      if (writesFiles && !hasErrors(shown)) writeModuleFiles(moduleFiles, input);
    },
  );
}

async function preprocessOnly(inputs: readonly Input[], destination: Destination): Promise<void> {
  const { preprocess } = await import("../../preprocess/index.ts");
  const environment = diskEnvironment();
  for (const input of inputs) {
    const diagnostics = new Diagnostics();
    const { text } = preprocess(openInput(input, environment), { environment, options: input.options, diagnostics });
    printDiagnostics(diagnostics.all.map(resolveDiagnostic));
    const path = outputPath(input.path, destination);
    if (path === undefined) printBytes(text);
    else if (diagnostics.errorCount === 0) writeFile(path, text);
  }
}
