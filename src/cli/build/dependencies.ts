/** `-MD` and `-MMD`: the file that says what an output was made from. */
import { extname, join } from "node:path";
import { writeFile } from "../../node/files.ts";
import { packageRoot } from "../../node/package.ts";
import { depfile, escapeForMake } from "../../toolchain/depfile.ts";
import { refuseOverwrite } from "../destination.ts";
import type { SourceCommand } from "../source-command.ts";
import type { BuildFlags } from "./flags.ts";

/** Writes it if the flags ask for one. The source comes first in `dependencies`. */
export function writeDependencies(
  command: SourceCommand,
  flags: BuildFlags,
  output: string,
  dependencies: readonly string[],
): void {
  if (!flags.dependencies) return;
  const rules = flags.depfile ?? `${output.slice(0, output.length - extname(output).length)}.d`;
  refuseOverwrite(rules, [...dependencies, ...flags.linkLine.filter(({ isFlag }) => !isFlag).map(({ text }) => text)]);
  const system = [
    "/usr/",
    join(packageRoot, "runtime/"),
    ...command.flags.systemFolders.map((folder) => join(folder, "/")),
  ];
  const listed = dependencies.filter(
    (file, index) => index === 0 || flags.dependencies === "all" || !system.some((folder) => file.startsWith(folder)),
  );
  const targets = flags.targets.length > 0 ? flags.targets : [escapeForMake(output)];
  writeFile(rules, depfile(targets, listed, flags.phonyTargets));
}
