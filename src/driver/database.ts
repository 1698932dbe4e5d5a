/** Reads a compilation database: `compile_commands.json`, as CMake and Bear write it. */
import { dirname, resolve } from "node:path";
import { split } from "shlex";
import type { FileSystem } from "../source/environment.ts";
import { Failure } from "../source/failure.ts";
import { decode } from "../source/text.ts";
import { applyFlag, folderLists, noSourceFlags, sourceFlags, type SourceFlags } from "./flags.ts";

interface Entry {
  readonly directory: string;
  readonly file: string;
  readonly arguments?: readonly string[];
  readonly command?: string;
}

function isEntry(value: unknown): value is Entry {
  const { directory, file, arguments: args, command } = Object(value) as Record<string, unknown>;
  const hasCommand = Array.isArray(args) ? args.every((arg) => typeof arg === "string") : typeof command === "string";
  return typeof directory === "string" && typeof file === "string" && hasCommand;
}

/** The command's arguments, with those that it only hands on to the compiler or the preprocessor unwrapped. */
function argumentsOf(entry: Entry): string[] {
  const args = (entry.arguments ?? split(entry.command ?? ""))
    .slice(1)
    .flatMap((arg) =>
      arg.startsWith("-Wp,") ? arg.split(",").slice(1) : /^-X(?:clang|flang|preprocessor)$/.test(arg) ? [] : arg,
    );
  // A precompiled header comes with an `-include` of its text. Intel's `-xHost` and the like name a processor.
  return args.filter((arg) => !/^(?:-include-pch|-x(?:[A-Z].*|host))$/.test(arg));
}

function flagsOf(entry: Entry, folder: string, files: FileSystem): SourceFlags {
  const args = argumentsOf(entry);
  const flags = noSourceFlags();
  for (let index = 0; index < args.length;) index += applyFlag(sourceFlags, flags, args, index) || 1;
  const absolute = (path: string): string => resolve(folder, path);
  for (const list of folderLists) flags[list] = flags[list].map(absolute);
  // One that is not in the working folder is left to the search path.
  flags.forcedIncludes = flags.forcedIncludes.map((path) =>
    files.stamp(absolute(path)) === undefined ? path : absolute(path),
  );
  flags.moduleFolder &&= absolute(flags.moduleFolder);
  return flags;
}

/** The flags of each file, by absolute path. `path` is the database or its folder. */
export function readDatabase(path: string, files: FileSystem): Map<string, SourceFlags> {
  const found = files.stamp(path) === undefined ? resolve(path, "compile_commands.json") : path;
  const text = files.read(found);
  if (text === undefined) throw new Failure("file", `there is no compilation database at '${path}'`);
  const database = new Map<string, SourceFlags>();
  try {
    const entries: unknown = JSON.parse(decode(text).replace(/^\ufeff/, ""));
    if (!Array.isArray(entries) || !entries.every(isEntry)) {
      throw new Error("expected a list of entries with 'directory', 'file', and 'arguments' or 'command'");
    }
    for (const entry of entries) {
      const folder = resolve(dirname(found), entry.directory);
      database.set(resolve(folder, entry.file), flagsOf(entry, folder, files));
    }
  } catch (error) {
    throw new Failure("file", `'${found}' is not a compilation database: ${(error as Error).message}`);
  }
  return database;
}

/** The command line's flags take precedence over the database's. */
export function mergeFlags(recorded: SourceFlags, given: SourceFlags): SourceFlags {
  const merged = { ...recorded, ...given };
  for (const list of folderLists) merged[list] = [...given[list], ...recorded[list]];
  merged.forcedIncludes = [...recorded.forcedIncludes, ...given.forcedIncludes];
  merged.macros = [...recorded.macros, ...given.macros];
  return merged;
}
