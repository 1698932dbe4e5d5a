/** Reads a compilation database: `compile_commands.json`, as CMake and Bear write it. */
import { dirname, resolve } from "node:path";
import { split } from "shlex";
import type { FileSystem } from "../source/environment.ts";
import { Failure } from "../source/failure.ts";
import { decode } from "../source/text.ts";
import { applyFlag, noSourceFlags, sourceFlags, type SourceFlags } from "./flags.ts";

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

function flagsOf(entry: Entry, folder: string): SourceFlags {
  const args = entry.arguments ?? split(entry.command ?? "");
  const flags = noSourceFlags();
  for (let index = 1; index < args.length;) index += applyFlag(sourceFlags, flags, args, index) || 1;
  const absolute = (path: string): string => resolve(folder, path);
  return {
    ...flags,
    includeFolders: flags.includeFolders.map(absolute),
    systemFolders: flags.systemFolders.map(absolute),
    quoteFolders: flags.quoteFolders.map(absolute),
    lastFolders: flags.lastFolders.map(absolute),
    forcedIncludes: flags.forcedIncludes.map(absolute),
    moduleFolder: flags.moduleFolder && absolute(flags.moduleFolder),
  };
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
      database.set(resolve(folder, entry.file), flagsOf(entry, folder));
    }
  } catch (error) {
    throw new Failure("file", `'${found}' is not a compilation database: ${(error as Error).message}`);
  }
  return database;
}

/** The command line's flags take precedence over the database's. */
export function mergeFlags(recorded: SourceFlags, given: SourceFlags): SourceFlags {
  return {
    ...recorded,
    ...given,
    includeFolders: [...given.includeFolders, ...recorded.includeFolders],
    systemFolders: [...given.systemFolders, ...recorded.systemFolders],
    quoteFolders: [...given.quoteFolders, ...recorded.quoteFolders],
    lastFolders: [...given.lastFolders, ...recorded.lastFolders],
    forcedIncludes: [...recorded.forcedIncludes, ...given.forcedIncludes],
    macros: [...recorded.macros, ...given.macros],
  };
}
