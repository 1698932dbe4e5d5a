/** A command that reads source files, and so takes a compiler's flags, spelled as compilers spell them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command, type Help, type ParseOptionsResult } from "commander";
import { mergeFlags, readDatabase } from "../driver/database.ts";
import { applyFlag, noSourceFlags, sourceFlags, targetNamed, type Flag, type SourceFlags } from "../driver/flags.ts";
import { languageOfName, optionsFor, sourceExtensions, type Input } from "../driver/inputs.ts";
import { expandResponseFiles } from "../driver/response-files.ts";
import { respelled } from "../driver/spellings.ts";
import { passOver } from "../driver/other-flags.ts";
import { warningFlags, type WarningFlags } from "../driver/warning-flags.ts";
import { diskFiles, isFolder, readInput } from "../node/files.ts";
import { realPathOf } from "../source/environment.ts";
import { UsageError } from "../source/failure.ts";

/** The folders in which tools leave source files that are not part of the program. */
export const toolFolders = ["**/CMakeFiles/**", "**/node_modules/**"];

/** Formats the help for flags that commander cannot parse. */
export function flagHelp<T>(title: string, flags: readonly Flag<T>[], help: Help): string {
  const rows = flags.flatMap(({ names: [name], value, joined, summary }) => {
    const term = value === undefined ? name : `${name}${joined ? "" : " "}<${value}>`;
    return summary === undefined ? [] : [[term, summary]];
  });
  const width = Math.max(...rows.map(([term]) => term.length));
  return [`\n${title}:`, ...rows.map(([term, summary]) => help.formatItem(term, width, summary, help))].join("\n");
}

/** Splits a search path. An empty entry means the current folder. */
function foldersIn(list: string | undefined): string[] {
  return list ? list.split(":").map((folder) => folder || ".") : [];
}

export class SourceCommand extends Command {
  readonly flags = noSourceFlags();
  readonly warningFlags: WarningFlags = {};
  /** A warning for each flag that asks for something that a built program will lack. */
  readonly flagWarnings: string[] = [];
  /** The language that the last `-x` before it gives each file on the command line. */
  private readonly languages = new Map<string, string | undefined>();
  private responseFiles: string[] = [];

  constructor(name: string) {
    super(name);
    this.option("-p <compile_commands.json>", "take each file's flags from a compilation database");
    this.addHelpText("after", () => flagHelp("Source options", sourceFlags, this.createHelp()));
    this.addHelpText("after", () => flagHelp("Warning options", warningFlags, this.createHelp()));
  }

  /** Applies the flag at `index`. Returns how many arguments it consumed, which is 0 if the flag is unknown. */
  protected takeFlag(args: readonly string[], index: number): number {
    return (
      applyFlag(sourceFlags, this.flags, args, index) ||
      applyFlag(warningFlags, this.warningFlags, args, index) ||
      Number(passOver(args[index], this.flagWarnings))
    );
  }

  override parseOptions(given: string[]): ParseOptionsResult {
    const expanded = expandResponseFiles(given, diskFiles);
    const args = respelled(expanded.args);
    this.responseFiles = expanded.responseFiles;
    const rest: string[] = [];
    let index = 0;
    while (index < args.length && args[index] !== "--") {
      const own = this.options.find(({ short, long }) => args[index] === short || args[index] === long);
      const taken = own ? 0 : this.takeFlag(args, index);
      // Another compiler's flag, such as `-pg`, must not be read as `-p` with a path joined to it.
      if (taken === 0 && /^-p./.test(args[index]) && !existsSync(args[index].slice(2)))
        throw new UsageError(`unknown option '${args[index]}'`);
      const length = taken || (own?.required ? 2 : 1);
      if (taken === 0 && !/^-./.test(args[index])) this.languages.set(args[index], this.flags.language);
      if (taken === 0) rest.push(...args.slice(index, index + length));
      index += length;
    }
    this.flags.includeFolders.push(...foldersIn(process.env.CPATH));
    const { ACCLOWER_TARGET, ACCLOWER_SYSROOT } = process.env;
    if (ACCLOWER_TARGET) this.flags.target ??= targetNamed(ACCLOWER_TARGET);
    if (ACCLOWER_SYSROOT) this.flags.sysroot ??= ACCLOWER_SYSROOT;
    return super.parseOptions([...rest, ...args.slice(index)]);
  }

  /** The files that flags were read from. */
  get flagFiles(): string[] {
    const { p: database } = this.opts<{ p?: string }>();
    return [
      ...this.responseFiles,
      ...(database === undefined ? [] : [database, join(database, "compile_commands.json")]),
    ];
  }

  /** Returns a file's flags. A `-x` applies to the files after it, or to every file if it comes after the last one. */
  protected flagsFor(path: string): SourceFlags {
    const isPlaced = this.languages.has(path) && [...this.languages.values()].some((name) => name !== undefined);
    const language = isPlaced ? this.languages.get(path) : this.flags.language;
    const isCpp = (language ?? languageOfName(path))?.startsWith("c++");
    const system = foldersIn(isCpp ? process.env.CPLUS_INCLUDE_PATH : process.env.C_INCLUDE_PATH);
    return { ...this.flags, language, systemFolders: [...this.flags.systemFolders, ...system] };
  }

  /**
   * Returns the input for each path, where `-` is standard input. If the compilation database has several builds of a
   * file, this takes the last one, or all of them if `every` is set.
   */
  async inputs(paths: readonly string[], every = false): Promise<Input[]> {
    return this.inputsWith(paths.includes("-") ? await readInput() : "", paths, every);
  }

  inputsWith(standardInput: string, paths: readonly string[], every = false): Input[] {
    const { p: databasePath } = this.opts<{ p?: string }>();
    const database = databasePath === undefined ? undefined : readDatabase(databasePath, diskFiles);
    return paths.flatMap((path): Input | Input[] => {
      if (path === "-") {
        return {
          path: "<stdin>",
          options: optionsFor(path, { ...this.flags, language: this.flagsFor(path).language ?? "c" }),
          text: standardInput,
        };
      }
      const builds = database?.get(realPathOf(diskFiles, path))?.builds ?? [];
      if (builds.length === 0) return { path, options: optionsFor(path, this.flagsFor(path)) };
      return builds
        .slice(every ? 0 : -1)
        .map((recorded) => ({ path, options: optionsFor(path, mergeFlags(recorded, this.flags)) }));
    });
  }

  /** Does what `inputs` does, except that a folder stands for the source files below it, in sorted order. */
  async inputsBelow(paths: readonly string[], every = false): Promise<Input[]> {
    const files: string[][] = [];
    for (const path of paths) {
      if (!isFolder(path)) {
        files.push([path]);
        continue;
      }
      const { globSync, escapePath } = await import("tinyglobby");
      const patterns = sourceExtensions.map((extension) => `**/*${escapePath(extension)}`);
      files.push(
        globSync(patterns, { cwd: path, ignore: toolFolders })
          .sort()
          .map((name) => join(path, name)),
      );
    }
    return this.inputs([...new Set(files.flat())], every);
  }
}
