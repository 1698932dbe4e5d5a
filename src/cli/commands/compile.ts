/** `acclower compile`: source files to MLIR. */
import type { Command } from "commander";
import { openInput } from "../../driver/inputs.ts";
import { diskEnvironment } from "../../node/environment.ts";
import { printBytes } from "../output.ts";
import { SourceCommand } from "../source-command.ts";

export function command(): Command {
  const compile = new SourceCommand("compile");
  return compile
    .description("compile source files to MLIR")
    .argument("<file...>", "C, C++ or Fortran files, or - for standard input")
    .action((paths: string[]) => {
      for (const input of compile.inputs(paths)) printBytes(openInput(input, diskEnvironment()).text);
    });
}
