/** A command that reads source files, and so takes a compiler's flags, spelled as compilers spell them. */
import { join, resolve } from "node:path";
import { Command, type Help, type ParseOptionsResult } from "commander";
import { split } from "shlex";
import { mergeFlags, readDatabase } from "../driver/database.ts";
import { applyFlag, neutralFlags, noSourceFlags, sourceFlags, type Flag } from "../driver/flags.ts";
import { optionsFor, sourceExtensions, type Input } from "../driver/inputs.ts";
import { diskFiles, isFolder, readFile } from "../node/files.ts";
import { UsageError } from "../source/failure.ts";
import { decode } from "../source/text.ts";

/** The source files that tools leave in a project are no part of its program. */
export const toolFolders = ["**/CMakeFiles/**", "**/node_modules/**"];

/** Help for flags that commander cannot parse. */
export function flagHelp<T>(title: string, flags: readonly Flag<T>[], help: Help): string {
  const rows = flags.flatMap(({ names: [name], value, joined, summary }) => {
    const term = value === undefined ? name : `${name}${joined ? "" : " "}<${value}>`;
    return summary === undefined ? [] : [[term, summary]];
  });
  const width = Math.max(...rows.map(([term]) => term.length));
  return [`\n${title}:`, ...rows.map(([term, summary]) => help.formatItem(term, width, summary, help))].join("\n");
}

/** Build systems put a long command line in a file, and pass `@FILE`. */
function withResponseFiles(args: readonly string[]): string[] {
  return args.flatMap((arg) => {
    const text = arg[0] === "@" && diskFiles.stamp(arg) === undefined ? diskFiles.read(arg.slice(1)) : undefined;
    try {
      return text === undefined ? arg : split(decode(text).replace(/^\ufeff/, ""));
    } catch (error) {
      throw new UsageError(`cannot read the arguments in '${arg.slice(1)}': ${(error as Error).message}`);
    }
  });
}

export class SourceCommand extends Command {
  readonly flags = noSourceFlags();
  private responseFiles: string[] = [];

  constructor(name: string) {
    super(name);
    this.option("-p <compile_commands.json>", "take each file's flags from a compilation database");
    this.addHelpText("after", () => flagHelp("Source options", sourceFlags, this.createHelp()));
  }

  /** Returns how many arguments it took. */
  protected takeFlag(args: readonly string[], index: number): number {
    return applyFlag(sourceFlags, this.flags, args, index) || applyFlag(neutralFlags, undefined, args, index);
  }

  override parseOptions(given: string[]): ParseOptionsResult {
    this.responseFiles = given.filter((arg) => arg[0] === "@").map((arg) => arg.slice(1));
    const args = withResponseFiles(given);
    const rest: string[] = [];
    let index = 0;
    while (index < args.length && args[index] !== "--") {
      const own = this.options.find(({ short, long }) => args[index] === short || args[index] === long);
      const taken = own ? 0 : this.takeFlag(args, index);
      const length = taken || (own?.required ? 2 : 1);
      if (taken === 0) rest.push(...args.slice(index, index + length));
      index += length;
    }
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

  /** How to read each path. `-` is standard input. */
  inputs(paths: readonly string[]): Input[] {
    const { p: databasePath } = this.opts<{ p?: string }>();
    const database = databasePath === undefined ? undefined : readDatabase(databasePath, diskFiles);
    return paths.map((path) => {
      if (path === "-") {
        return {
          path: "<stdin>",
          options: optionsFor(path, { language: "c", ...this.flags }),
          text: readFile(0),
        };
      }
      const recorded = database?.get(resolve(path));
      return { path, options: optionsFor(path, recorded ? mergeFlags(recorded, this.flags) : this.flags) };
    });
  }

  /** The same, where a folder stands for the source files below it, in sorted order. */
  async inputsBelow(paths: readonly string[]): Promise<Input[]> {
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
    return this.inputs([...new Set(files.flat())]);
  }
}
