/** `acclower routines`: what each routine resolves to on each device. */
import { Option, type Command } from "commander";
import { CallGraph } from "../../check/call-graph.ts";
import { routineFormats } from "../../check/formats/routines.ts";
import { readingDiagnostics } from "../../driver/check.ts";
import type { Device } from "../../openacc/devices.ts";
import { print, printDiagnostics } from "../output.ts";
import { checkInputs, deviceTypeOption, ProgramCommand } from "../program-command.ts";

interface Options {
  readonly format: keyof typeof routineFormats;
  readonly deviceType?: Device;
}

export function command(): Command {
  const routines = new ProgramCommand("routines").withPaths();
  return routines
    .description("list what each routine resolves to on each device")
    .addOption(new Option("--format <format>", "what to print").choices(Object.keys(routineFormats)).default("table"))
    .addOption(deviceTypeOption("show one device"))
    .addHelpText("after", "\nExample:\n  acclower routines src --format dot | dot -Tsvg > routines.svg")
    .action(async (paths: string[], { format, deviceType }: Options) => {
      const files = await checkInputs(await routines.programInputs(paths), { devices: [] });
      printDiagnostics(readingDiagnostics(files));
      print(routineFormats[format](new CallGraph(files.flatMap(({ value }) => value ?? [])), deviceType));
    });
}
