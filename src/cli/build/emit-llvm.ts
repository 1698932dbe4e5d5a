/** `--emit llvm`: LLVM IR text, lowered for a device. */
import { readFileSync } from "node:fs";
import type { Input } from "../../driver/inputs.ts";
import { writeFile } from "../../node/files.ts";
import { outputPath, type Destination } from "../destination.ts";
import { printBytes } from "../output.ts";
import type { SourceCommand } from "../source-command.ts";
import { Build } from "./build.ts";
import { defaultBuildFlags } from "./flags.ts";

export function emitLlvm(command: SourceCommand, inputs: readonly Input[], destination: Destination): Promise<void> {
  const debug = command.getOptionValue("mlirPrintDebuginfo") === true;
  const build = new Build(command, { ...defaultBuildFlags(), optimization: "0", debug });
  return build.during(async () => {
    for (const made of await build.compile(inputs, "llvm", (destination.file ?? destination.folder) !== undefined)) {
      const path = outputPath(made.input.path, destination, made.dependencies);
      // The first line names our temporary file.
      const text = readFileSync(made.path, "latin1").replace(/^; ModuleID = .*\n/, "");
      if (path === undefined) printBytes(text);
      else writeFile(path, text);
    }
  });
}
