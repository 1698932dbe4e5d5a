/** Reads the command with which another compiler built a file, for the flags that decide what the file says. */
import { basename, resolve } from "node:path";
import type { FileSystem } from "../source/environment.ts";
import { UsageError } from "../source/failure.ts";
import { applyFlag, folderLists, noSourceFlags, sourceFlags, type SourceFlags } from "./flags.ts";
import { isLanguage, languageOfName } from "./inputs.ts";
import { refusalFor } from "./other-flags.ts";
import { expandResponseFiles } from "./response-files.ts";

/** Such a driver reads a `.c` file as C++. */
const CPP_DRIVER = /(?:\+\+|cxx|icp[cx]|CC)(?:-[\d.]+)?$/;

/** What `-x` may say that we cannot read. Any other unknown word is a processor, as in Intel's `-xHost` and `-xavx`. */
const FOREIGN_LANGUAGE = /^(?:assembler.*|cu|cuda|hip|cl|objective-c.*)$/;

/** Other spellings of flags that we know. */
const spellings = new Map([
  ["--define-macro", "-D"],
  ["--undefine-macro", "-U"],
  ["--include-directory", "-I"],
  ["--include-path", "-I"],
  ["--include-directory-after", "-idirafter"],
  ["--system-include", "-isystem"],
  ["-cxx-isystem", "-isystem"],
  ["--include", "-include"],
  ["--pre-include", "-include"],
  ["--preinclude", "-include"],
  ["--imacros", "-imacros"],
  ["--language", "-x"],
  ["-ansi", "-std=c89"],
  ["-free", "-ffree-form"],
  ["-FR", "-ffree-form"],
  ["-qfree", "-ffree-form"],
  ["-Mfreeform", "-ffree-form"],
  ["-fixed", "-ffixed-form"],
  ["-FI", "-ffixed-form"],
  ["-qfixed", "-ffixed-form"],
  ["-132", "-ffixed-line-length=132"],
  ["-extend-source", "-ffixed-line-length=132"],
  ["-extend_source", "-ffixed-line-length=132"],
  ["-nofpp", "-nocpp"],
  ["-qpreprocess", "-cpp"],
  ["-eZ", "-cpp"],
  ["-eT", "-cpp"],
]);

/** These take the next argument, which is no flag however it looks. */
const WITH_OTHER_VALUE = /^(?:-o|-M[FTQJ]|-include-pch|-Xlinker|-Xassembler|-mllvm)$/;

/** The arguments that one stands for: those that it hands on to the preprocessor, or itself in our spelling. */
function unwrapped(arg: string, previous = ""): string[] {
  if (/^-W[pF],/.test(arg)) return arg.split(",").slice(1);
  if (/^-X(?:clang|flang|preprocessor|compiler)$/.test(arg)) return [];
  if (arg.startsWith("-Xcompiler=")) return arg.slice(arg.indexOf("=") + 1).split(/[, ]+/);
  if (previous === "-Xcompiler" || previous === "--compiler-options") return arg.split(/[, ]+/);
  if (previous === "--options-file" || previous === "-optf") return [`@${arg}`];
  return [arg];
}

function respelled(arg: string): string[] {
  const [, name = arg, value] = /^(--[\w-]+|-isystem)=(.*)$/s.exec(arg) ?? [];
  const ours = name === "-isystem" ? name : spellings.get(name);
  if (ours === undefined) return [arg];
  return value === undefined ? [ours] : [ours, value];
}

function argumentsOf(command: readonly string[], folder: string, files: FileSystem): string[] {
  const expanded = (args: readonly string[]): string[] => expandResponseFiles(args, files, folder).args;
  const args = expanded(expanded(command).flatMap((arg, index, all) => unwrapped(arg, all[index - 1])));
  const unread = args.find((arg) => arg[0] === "@" && files.stamp(resolve(folder, arg)) === undefined);
  // CMake writes the map of a file's C++ modules only as it builds, and the map has none of our flags.
  if (unread !== undefined && !unread.endsWith(".modmap"))
    throw new UsageError(`its arguments are in '${resolve(folder, unread.slice(1))}', and there is no such file`);
  return args.flatMap(respelled);
}

/** Undefined if the file is in a language that we do not read. Throws a `UsageError` if the flags cannot be known. */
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
    index += WITH_OTHER_VALUE.test(arg) ? 2 : applyFlag(sourceFlags, flags, args, index) || 1;
    if (flags.language !== undefined && !isLanguage(flags.language) && !FOREIGN_LANGUAGE.test(flags.language))
      flags.language = language;
  }
  if (languageOfFile) flags.language = languageOfFile.name;
  // CMake may compile a preprocessed copy, and name the original in the entry.
  if (!languageOfFile) flags.preprocessed = undefined;
  if (flags.language !== undefined && !isLanguage(flags.language)) return undefined;

  // A launcher such as ccache may come before the driver.
  const firstFlag = args.findIndex((arg) => arg[0] === "-");
  const isCppDriver = args.slice(0, firstFlag).some((arg) => absolute(arg) !== file && CPP_DRIVER.test(basename(arg)));
  if (isCppDriver && languageOfName(file) === "c") flags.language ??= "c++";

  for (const list of folderLists) flags[list] = flags[list].map(absolute);
  // One that is not in the working folder is left to the search path.
  const located = (path: string): string => (files.stamp(absolute(path)) === undefined ? path : absolute(path));
  flags.forcedIncludes = flags.forcedIncludes.map(located);
  flags.macroIncludes = flags.macroIncludes.map(located);
  flags.moduleFolder &&= absolute(flags.moduleFolder);
  return flags;
}
