/** Writes dependency files, for `-M`, `-MD` and related flags. */
import { extname, join } from "node:path";
import { writeFile } from "../../node/files.ts";
import { packageRoot } from "../../node/package.ts";
import { depfile, escapeForMake } from "../../toolchain/depfile.ts";
import { refuseOverwrite, stem } from "../destination.ts";
import { printBytes } from "../output.ts";
import { preprocessOnly } from "../preprocess-only.ts";
import type { SourceCommand } from "../source-command.ts";
import type { BuildCommand } from "./command.ts";
import { namedFiles, type BuildFlags } from "./flags.ts";

/** Returns the rules for one output. The source comes first in `dependencies`. */
function rulesFor(command: SourceCommand, flags: BuildFlags, output: string, dependencies: readonly string[]): string {
  const system = [
    "/usr/",
    join(packageRoot, "runtime/"),
    ...command.flags.systemFolders.map((folder) => join(folder, "/")),
  ];
  const listed = dependencies.filter(
    (file, index) => index === 0 || flags.dependencies === "all" || !system.some((folder) => file.startsWith(folder)),
  );
  const targets = flags.targets.length > 0 ? flags.targets : [escapeForMake(output)];
  return depfile(targets, listed, flags.phonyTargets);
}

/** Writes an output's dependency file, if the flags ask for one. */
export function writeDependencies(
  command: SourceCommand,
  flags: BuildFlags,
  output: string,
  dependencies: readonly string[],
): void {
  if (!flags.dependencies) return;
  const rules = flags.depfile ?? `${output.slice(0, output.length - extname(output).length)}.d`;
  refuseOverwrite(rules, [...dependencies, ...namedFiles(flags)]);
  writeFile(rules, rulesFor(command, flags, output, dependencies));
}

/** Prints dependencies in place of compiling, for `-M` and `-MM`. */
export async function printDependencies(command: BuildCommand, output: string | undefined): Promise<void> {
  const { buildFlags: flags, files } = command;
  const read: string[] = [];
  let rules = "";
  await preprocessOnly(await command.inputs(files), undefined, {
    listsMissing: flags.listsMissing,
    onRead({ path }, dependencies) {
      rules += rulesFor(command, flags, `${stem(path)}.o`, dependencies);
      read.push(...dependencies);
    },
  });
  const file = flags.depfile ?? output;
  refuseOverwrite(file, read);
  if (file === undefined) printBytes(rules);
  else if (!process.exitCode) writeFile(file, rules);
}
