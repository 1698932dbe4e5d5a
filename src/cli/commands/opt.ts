/** `acclower opt`: reads MLIR, runs passes on it and prints it, with `mlir-opt`'s interface. */
import { Command } from "commander";
import { targetNamed } from "../../driver/flags.ts";
import { optimize } from "../../driver/opt.ts";
import { SPLIT_MARKER } from "../../driver/split.ts";
import { readFile, readInput, writeFile } from "../../node/files.ts";
import type { CpuTargetName } from "../../source/cpu-targets.ts";
import { requireText } from "../../source/encoding.ts";
import { unmetExpectations } from "../../source/expectations.ts";
import { limits } from "../../source/limits.ts";
import { hasErrors } from "../../source/resolved.ts";
import { SourceFile } from "../../source/text.ts";
import { refuseOverwrite } from "../destination.ts";
import { print, printBytes, printDiagnostics } from "../output.ts";
import { chosenSteps, passListing } from "../pass-choice.ts";
import { withPassFlags, type PassFlags } from "../pass-flags.ts";
import { PassWatch } from "../pass-watch.ts";
import { pattern } from "../pattern-argument.ts";

interface Flags extends PassFlags {
  readonly output: string;
  readonly target?: CpuTargetName;
  readonly splitInputFile?: boolean;
  readonly remarksFilter?: RegExp;
  readonly verifyDiagnostics?: boolean;
}

export function command(): Command {
  const opt = new Command("opt")
    .description("read MLIR, verify it, run passes on it and print it")
    .argument("[file]", "an MLIR file, or - for standard input", "-")
    .option("-o, --output <file>", "where to write", "-")
    .option("--target <triple>", "the target of a module that states none", targetNamed)
    .option("--sysroot <dir>", "has no effect, since no header is read")
    .option("--split-input-file", `treat each piece between '${SPLIT_MARKER}' lines as a module of its own`)
    .option("--verify-diagnostics", "succeed only if the diagnostics are those that comments in the input expect")
    .option("--remarks-filter <regex>", "show the remarks in MLIR's form whose category matches", pattern)
    .addHelpText(
      "after",
      "\nExample:\n  acclower opt saxpy.mlir --acc-implicit-data --acc-loop-tiling=default-tile-size=8",
    );
  return withPassFlags(opt).action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  if (flags.listPasses) return print(await passListing(flags));
  const steps = await chosenSteps(flags);
  const watch = new PassWatch(flags, true);
  refuseOverwrite(flags.output, [path]);
  const text = path === "-" ? await readInput(limits.moduleBytes) : readFile(path, limits.moduleBytes);
  const file = new SourceFile(path === "-" ? "<stdin>" : path, text);
  requireText(file);
  const result = optimize(file, {
    ...watch,
    steps,
    target: flags.target,
    remarks: flags.remarks,
    remarksFilter: flags.remarksFilter,
    split: flags.splitInputFile,
  });
  const diagnostics = flags.verifyDiagnostics ? unmetExpectations([file], result.diagnostics) : result.diagnostics;
  printDiagnostics(diagnostics);
  if (flags.output === "-") printBytes(result.output);
  else if (!hasErrors(diagnostics)) writeFile(flags.output, result.output);
  if (flags.mlirTiming) watch.times.report();
}
