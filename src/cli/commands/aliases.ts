/** `acclower aliases`: commands with the names of NVIDIA's compilers, for projects that ask for those. */
import { chmodSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { join as shellWords } from "shlex";
import { diskFiles, fileFailure, writeFile } from "../../node/files.ts";
import { packageRoot } from "../../node/package.ts";
import { Failure } from "../../source/failure.ts";
import { encode } from "../../source/text.ts";

const aliases = {
  "acclower-cc": ["nvc", "pgcc"],
  "acclower-c++": ["nvc++", "pgc++"],
  "acclower-fortran": ["nvfortran", "pgfortran", "pgf90", "pgf95", "pgf77"],
};

const HEADING = "#!/bin/sh\n# Written by 'acclower aliases'.\n";

export function command(): Command {
  return new Command("aliases")
    .description("write nvc, nvc++, nvfortran and their older names into a folder, as commands that run acclower")
    .argument("<folder>", "where to write them; put it first in PATH")
    .argument("[flags...]", "flags that each adds, such as --device nvidia")
    .passThroughOptions()
    .addHelpText("after", "\nExample:\n  acclower aliases nv --device multicore")
    .action(run);
}

function run(folder: string, flags: readonly string[]): void {
  const scripts = Object.entries(aliases).flatMap(([driver, names]) => {
    const call = shellWords([resolve(packageRoot, "bin", driver), "-fnvidia-dialect", ...flags]);
    return names.map((name) => [join(folder, name), encode(`${HEADING}exec ${call} "$@"\n`)] as const);
  });
  for (const [path] of scripts) {
    if (diskFiles.stamp(path) !== undefined && !diskFiles.read(path)?.startsWith(HEADING))
      throw new Failure("file", `'${path}' is another program, so nothing was written; choose another folder`);
  }
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileFailure("make", folder, error);
  }
  for (const [path, text] of scripts) {
    writeFile(path, text);
    chmodSync(path, 0o755);
  }
}
