/** Reads a compilation database: `compile_commands.json`, as CMake and Bear write it. */
import { dirname, resolve } from "node:path";
import { split } from "shlex";
import { realPathOf, type FileSystem } from "../source/environment.ts";
import { messageOf } from "../source/errors.ts";
import { Failure, UsageError } from "../source/failure.ts";
import { decode } from "../source/text.ts";
import { folderLists, type SourceFlags } from "./flags.ts";
import { recordedFlags } from "./recorded-command.ts";

interface Entry {
  readonly directory: string;
  readonly file: string;
  readonly arguments?: readonly string[];
  readonly command?: string;
}

function isEntry(value: unknown): value is Entry {
  const { directory, file, arguments: args, command }: Record<string, unknown> = Object(value);
  const hasCommand = Array.isArray(args) ? args.every((arg) => typeof arg === "string") : typeof command === "string";
  return typeof directory === "string" && typeof file === "string" && hasCommand;
}

export interface RecordedFile {
  /** The file's absolute path, as the database spells it. */
  readonly path: string;
  /** The flags of each different way in which it is built. There are none if it is in a language that we do not read. */
  readonly builds: SourceFlags[];
}

function entriesIn(path: string, text: string): { entry: Entry; command: readonly string[] }[] {
  try {
    const entries: unknown = JSON.parse(decode(text).replace(/^\ufeff/, ""));
    if (!Array.isArray(entries) || !entries.every(isEntry)) {
      throw new Error("expected a list of entries with 'directory', 'file', and 'arguments' or 'command'");
    }
    return entries.map((entry) => ({ entry, command: entry.arguments ?? split(entry.command ?? "") }));
  } catch (error) {
    throw new Failure("file", `'${path}' is not a compilation database: ${messageOf(error)}`);
  }
}

/**
 * Reads a database, keyed by real path so that a file is found however it is named. `path` is the database or its
 * folder.
 */
export function readDatabase(path: string, files: FileSystem): Map<string, RecordedFile> {
  const found = files.stamp(path) === undefined ? resolve(path, "compile_commands.json") : path;
  const text = files.read(found);
  if (text === undefined) throw new Failure("file", `there is no compilation database at '${path}'`);
  const database = new Map<string, RecordedFile>();
  for (const { entry, command } of entriesIn(found, text)) {
    const folder = resolve(dirname(found), entry.directory);
    const file = resolve(folder, entry.file);
    const key = realPathOf(files, file);
    const recorded = database.get(key) ?? { path: file, builds: [] };
    database.set(key, recorded);
    try {
      const flags = recordedFlags(command, folder, file, files);
      const isKnown = recorded.builds.some((other) => JSON.stringify(other) === JSON.stringify(flags));
      if (flags && !isKnown) recorded.builds.push(flags);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new Failure("file", `cannot read the command for '${entry.file}' in '${found}': ${error.message}`);
    }
  }
  return database;
}

/** The command line's flags take precedence over the database's. */
export function mergeFlags(recorded: SourceFlags, given: SourceFlags): SourceFlags {
  const merged = { ...recorded, ...given };
  for (const list of folderLists) merged[list] = [...given[list], ...recorded[list]];
  merged.forcedIncludes = [...recorded.forcedIncludes, ...given.forcedIncludes];
  merged.macroIncludes = [...recorded.macroIncludes, ...given.macroIncludes];
  merged.macros = [...recorded.macros, ...given.macros];
  return merged;
}
