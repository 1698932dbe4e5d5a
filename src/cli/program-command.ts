/** A command that reads files and folders as one program. */
import { relative } from "node:path";
import { InvalidArgumentError, Option } from "commander";
import { forChecking, type CheckedFile, type CheckOptions } from "../driver/check.ts";
import { readDatabase } from "../driver/database.ts";
import type { SourceFlags } from "../driver/flags.ts";
import { isSourcePath, type Input } from "../driver/inputs.ts";
import { diskFiles } from "../node/files.ts";
import { devices, type Device, deviceNames, nearestDevice, defaultDeviceType } from "../openacc/devices.ts";
import { Failure, UsageError } from "../source/failure.ts";
import { runJobs } from "./jobs/run.ts";
import { printError } from "./output.ts";
import { SourceCommand } from "./source-command.ts";

function parseDevice(name: string): Device {
  const device = devices.find((each) => each === deviceNames.get(name.toLowerCase()));
  if (device) return device;
  const meant = nearestDevice(name.toLowerCase()).replace("default", defaultDeviceType);
  throw new InvalidArgumentError(`It must be one of ${devices.join(", ")}; did you mean '${meant}'?`);
}

export function deviceTypeOption(summary: string): Option {
  return new Option("--device-type <type>", `${summary}: ${devices.join(", ")}`).argParser(parseDevice);
}

export class ProgramCommand extends SourceCommand {
  withPaths(): this {
    return this.argument("[path...]", "files and folders; with -p and no path, the database's files");
  }

  async programInputs(paths: readonly string[]): Promise<Input[]> {
    const { p: database } = this.opts<{ p?: string }>();
    if (paths.length === 0 && database === undefined) throw new UsageError("give a file, a folder, or -p");
    const roots = paths.length === 0 && database !== undefined ? pathsIn(database, warnOfForeign) : paths;
    const inputs = await this.inputsBelow(roots, true);
    if (inputs.length > 0) return inputs;
    throw new Failure("file", `there is no C, C++ or Fortran file in '${paths.join("', '") || database}'`);
  }
}

function warnOfForeign(path: string): void {
  printError(`acclower: warning: '${path}' is left out, since its command names a language that we do not read\n`);
}

/**
 * Returns the C, C++ and Fortran files of a compilation database, as relative paths if they are below the current
 * folder. `leaveOut` is called for each file that is named like one, but is built as something else.
 */
export function pathsIn(database: string, leaveOut?: (path: string) => void): string[] {
  const paths = [...readDatabase(database, diskFiles).values()].flatMap(({ path, builds }) => {
    if (builds.length === 0 && isSourcePath(path)) leaveOut?.(path);
    const isSource = ({ language }: SourceFlags): boolean =>
      isSourcePath(path) || (language !== undefined && !language.endsWith("-header"));
    return builds.length > 0 && builds.every(isSource) ? path : [];
  });
  return paths.map((path) => (relative(".", path).startsWith("../") ? path : relative(".", path)));
}

export async function checkInputs(inputs: readonly Input[], options: CheckOptions): Promise<CheckedFile[]> {
  const files: CheckedFile[] = [];
  await runJobs(inputs.map(forChecking), "check", options, ({ diagnostics, value }, input) =>
    files.push({ input, diagnostics, value }),
  );
  return files;
}
