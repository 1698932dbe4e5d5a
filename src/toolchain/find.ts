/** Finds the programs of LLVM 22. */
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { Failure } from "../source/failure.ts";

export const installCommand =
  "apt-get install clang-22 flang-22 libflang-22-dev mlir-22-tools llvm-22 llvm-22-tools lld-22";

/**
 * `ACCLOWER_LLVM` names the folder of the programs. Without it, they are looked for in Debian's folder and on the path.
 */
export function findTool(name: string): string | undefined {
  const { ACCLOWER_LLVM, PATH = "" } = process.env;
  const onPath = PATH.split(delimiter).map((folder) => join(folder, `${name}-22`));
  const candidates = ACCLOWER_LLVM ? [join(ACCLOWER_LLVM, name)] : [join("/usr/lib/llvm-22/bin", name), ...onPath];
  return candidates.find((path) => existsSync(path));
}

/** Returns a program's path, or throws a `Failure`. A program that is not LLVM's must be given by its absolute path. */
export function requireTool(name: string): string {
  const path = isAbsolute(name) ? name : findTool(name);
  if (path !== undefined) return path;
  const advice = `run '${installCommand}', or set ACCLOWER_LLVM to the folder that holds it`;
  throw new Failure("toolchain", `cannot find LLVM 22's '${name}'; ${advice}`);
}
