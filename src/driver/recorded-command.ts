/** Extracts the flags that affect a file's meaning from the command with which another compiler built it. */
import { basename, resolve } from "node:path";
import { targetOfTriple } from "../source/cpu-targets.ts";
import type { FileSystem } from "../source/environment.ts";
import { UsageError } from "../source/failure.ts";
import { applyFlag, folderLists, noSourceFlags, sourceFlags, type SourceFlags } from "./flags.ts";
import { isLanguage, languageOfName } from "./inputs.ts";
import { refusalFor } from "./other-flags.ts";
import { expandResponseFiles } from "./response-files.ts";
import { respelled, WITH_OTHER_VALUE } from "./spellings.ts";

/** Matches a C++ driver, which reads a `.c` file as C++. */
const CPP_DRIVER = /(?:\+\+|cxx|icp[cx]|CC)(?:-[\d.]+)?$/;

/** The name of a cross compiler starts with its target, as in `aarch64-linux-gnu-gcc`. */
const CROSS_DRIVER = /^(.*-linux(?:-gnu)?)-/;

/**
 * Matches the `-x` languages that we cannot read. Any other unknown word after `-x` names one of Intel's processors.
 */
const FOREIGN_LANGUAGE = /^(?:assembler.*|cu|cuda|hip|cl|objective-c.*)$/;

function argumentsOf(command: readonly string[], folder: string, files: FileSystem): string[] {
  const expanded = (args: readonly string[]): string[] => expandResponseFiles(args, files, folder).args;
  const namesFile = (previous: string | undefined): boolean => previous === "--options-file" || previous === "-optf";
  const ours = respelled(expanded(command)).map((arg, index, all) => (namesFile(all[index - 1]) ? `@${arg}` : arg));
  const args = ours.some((arg) => arg[0] === "@") ? respelled(expanded(ours)) : ours;
  const unread = args.find((arg) => arg[0] === "@" && files.stamp(resolve(folder, arg)) === undefined);
  // CMake writes the map of a file's C++ modules only as it builds, and the map has none of our flags.
  if (unread !== undefined && !unread.endsWith(".modmap"))
    throw new UsageError(`its arguments are in '${resolve(folder, unread.slice(1))}', and there is no such file`);
  return args;
}

/**
 * Returns a file's flags, or undefined if it is in a language that we do not read. Throws a `UsageError` if the flags
 * cannot be determined.
 */
export function recordedFlags(
  command: readonly string[],
  folder: string,
  file: string,
  files: FileSystem,
): SourceFlags | undefined {
  const absolute = (path: string): string => resolve(folder, path);
  const args = argumentsOf(command, folder, files);
  const flags = noSourceFlags();
  // A `-x` applies only to the files after it.
  let languageOfFile: { readonly name?: string } | undefined;
  for (let index = 1; index < args.length;) {
    const arg = args[index];
    const { language } = flags;
    if (arg[0] !== "-" && absolute(arg) === file) languageOfFile = { name: language };
    if (!/^-o/.test(arg)) flags.refusal ??= refusalFor(arg);
    // A file that is built for a system that we lack can still be checked.
    const isForeign = arg === "--target" && !targetOfTriple(args[index + 1] ?? "");
    if (isForeign) flags.refusal ??= `the target '${args[index + 1]}' is not one of ours`;
    index += isForeign || WITH_OTHER_VALUE.test(arg) ? 2 : applyFlag(sourceFlags, flags, args, index) || 1;
    if (flags.language !== undefined && !isLanguage(flags.language) && !FOREIGN_LANGUAGE.test(flags.language))
      flags.language = language;
  }
  if (languageOfFile) flags.language = languageOfFile.name;
  // CMake may compile a preprocessed copy, and name the original in the entry.
  if (!languageOfFile) flags.preprocessed = undefined;
  if (flags.language !== undefined && !isLanguage(flags.language)) return undefined;

  // A launcher such as ccache may come before the driver.
  const firstFlag = args.findIndex((arg) => arg[0] === "-");
  const programs = args.slice(0, firstFlag).flatMap((arg) => (absolute(arg) === file ? [] : basename(arg)));
  const isCppDriver = programs.some((name) => CPP_DRIVER.test(name));
  const [implied] = programs.flatMap((name) => targetOfTriple(CROSS_DRIVER.exec(name)?.[1] ?? "") ?? []);
  if (implied) flags.target ??= implied.name;
  if (isCppDriver && languageOfName(file) === "c") flags.language ??= "c++";

  for (const list of folderLists) flags[list] = flags[list].map(absolute);
  // A forced include that is not in the working folder is left to the search path.
  const located = (path: string): string => (files.stamp(absolute(path)) === undefined ? path : absolute(path));
  flags.forcedIncludes = flags.forcedIncludes.map(located);
  flags.macroIncludes = flags.macroIncludes.map(located);
  flags.sysroot &&= absolute(flags.sysroot);
  flags.moduleFolder &&= absolute(flags.moduleFolder);
  return flags;
}
