/** `acclower lsp`: the language server, on standard input and output. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import type { Sources } from "../../lsp/server.ts";
import { diskWorkspace } from "../../node/environment.ts";
import type { Device } from "../../openacc/devices.ts";
import { policyOf, withPolicy } from "../policy-options.ts";
import { deviceTypeOption, pathsIn, ProgramCommand } from "../program-command.ts";

/** Where CMake and Bear write the compilation database, relative to a project's root. */
const databasePlaces = ["compile_commands.json", "build/compile_commands.json"];

function sourcesFor(lsp: ProgramCommand): Sources {
  const { p: given } = lsp.opts<{ p?: string }>();
  return {
    async below(folders) {
      const places = folders.flatMap((folder) => databasePlaces.map((place) => join(folder, place)));
      const database = given ?? places.find((place) => existsSync(place));
      // If the database is unreadable, the open files are read without it.
      lsp.setOptionValue("p", undefined);
      const paths = database === undefined ? folders : pathsIn(database);
      lsp.setOptionValue("p", database);
      const inputs = await lsp.inputsBelow(paths);
      return inputs.map((input) => ({ ...input, path: resolve(input.path) }));
    },
    inputs: (paths) => lsp.inputsWith("", paths),
  };
}

export function command(): Command {
  const lsp = new ProgramCommand("lsp")
    .description("run the language server on standard input and output")
    .addOption(deviceTypeOption("the device that the program is for"))
    .option("--stdio", "accepted, since editors pass it")
    .option("--clientProcessId <pid>", "stop when this process does")
    .addHelpText("after", "\nExample:\n  acclower lsp -p build --strict");
  return withPolicy(lsp).action(async ({ deviceType }: { deviceType?: Device }) => {
    const { serve } = await import("../../lsp/server.ts");
    serve(diskWorkspace(), sourcesFor(lsp), { ...policyOf(lsp), devices: deviceType && [deviceType] });
  });
}
