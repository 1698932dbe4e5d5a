/** The questions that build systems put to a compiler, in place of files to compile. */
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { diskEnvironment } from "../../node/environment.ts";
import { optionsFor } from "../../driver/inputs.ts";
import { diskFiles } from "../../node/files.ts";
import { packageRoot } from "../../node/package.ts";
import { LLVM_VERSION } from "../../preprocess/predefined.ts";
import { HeaderSearch } from "../../preprocess/search.ts";
import { Platform } from "../../toolchain/platform.ts";
import { Tools } from "../../toolchain/tool.ts";
import { print, printError } from "../output.ts";
import type { BuildCommand } from "./command.ts";

/**
 * Returns the text of `--version`. Meson and Autoconf take its first version number for the compiler's, and the name
 * there for the dialect of its flags.
 */
export function versionText(command: BuildCommand): string {
  const own = `acclower ${manifest.version}`;
  if (command.name() === "build") return own;
  const peer = command.name() === "acclower-fortran" ? "flang-new" : "clang";
  return `${command.name()}, with the flags of ${peer} version ${LLVM_VERSION.join(".")}\n${own}`;
}

/** Prints the search path for `-v` in GCC's words, which CMake reads. */
export function showHeaderSearch(command: BuildCommand, language: "c" | "c++"): void {
  const search = new HeaderSearch(diskEnvironment(), optionsFor("", { ...command.flags, language }));
  const listed = (folders: readonly string[]): string => folders.map((folder) => ` ${folder}\n`).join("");
  printError(
    `#include "..." search starts here:\n${listed(search.folders.slice(0, search.firstAngledFolder))}` +
      `#include <...> search starts here:\n${listed(search.folders.slice(search.firstAngledFolder))}End of search list.\n`,
  );
}

async function askClang({ flags }: BuildCommand, args: readonly string[]): Promise<void> {
  const tools = new Tools(new Platform(flags), printError);
  await tools.during(async () => print(await tools.output("clang", [...tools.platform.flags, ...args])));
}

/** Returns whether the command line was such a question. */
export async function answerQuery(command: BuildCommand): Promise<boolean> {
  const { query, linkLine } = command.buildFlags;
  const ownFile = join(packageRoot, "runtime/cmake", /^-print-file-name=([\w.]+)$/.exec(query ?? "")?.[1] ?? "?");
  if (query === "-dumpversion" || query === "-dumpfullversion") print(`${LLVM_VERSION.join(".")}\n`);
  else if (diskFiles.stamp(ownFile) !== undefined) print(`${ownFile}\n`);
  else if (query !== undefined) await askClang(command, [query]);
  else if (command.files.length > 0) return false;
  else if (linkLine.some(({ text }) => /^-Wl,(?:--version|-v|--help)$/.test(text)))
    await askClang(command, ["-fuse-ld=lld", ...linkLine.map(({ text }) => text)]);
  else if (command.getOptionValue("verbose")) printError(`${versionText(command)}\n`);
  else return false;
  return true;
}
