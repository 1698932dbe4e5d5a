/** `acclower run`: builds a program in a temporary folder, and runs it. */
import type { Command } from "commander";
import { UsageError } from "../../source/failure.ts";
import { Build } from "../build/build.ts";
import { BuildCommand } from "../build/command.ts";
import { isRecorded, print } from "../output.ts";

export function command(): Command {
  const run = new BuildCommand("run");
  return run
    .description("build a program and run it, with LLVM 22")
    .usage("[options] <file...> [-- args...]")
    .addHelpText("after", "\nExample:\n  acclower run heat.c --device host -- 512 100")
    .action(async () => {
      if (run.files.length === 0) throw new UsageError("no input files");
      if (run.buildFlags.product) throw new UsageError("'run' needs a whole program; use 'build' with -c or -S");
      const build = new Build(run, run.buildFlags);
      await build.during(async () => {
        // A program that cannot be run here is not worth building.
        build.tools.platform.launcher();
        const made = await build.program();
        if (!made) return;
        const { tools } = build;
        const ending = isRecorded()
          ? tools.recordProgram(made.path, run.trailing, print)
          : tools.runProgram(made.path, run.trailing);
        process.exitCode = await ending;
      });
    });
}
