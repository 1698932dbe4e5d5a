/** Build systems put a long command line in a file, and pass `@FILE`. */
import { resolve } from "node:path";
import { split } from "shlex";
import type { FileSystem } from "../source/environment.ts";
import { messageOf } from "../source/errors.ts";
import { UsageError } from "../source/failure.ts";
import { decode } from "../source/text.ts";

export interface ExpandedArguments {
  readonly args: string[];
  /** The files that were read. */
  readonly responseFiles: string[];
}

/**
 * Replaces each `@FILE` by the arguments in the file, which may name other such files. As in GCC, every path is relative
 * to the working folder, and an argument that names no file stays as it is.
 */
export function expandResponseFiles(given: readonly string[], files: FileSystem, folder = "."): ExpandedArguments {
  const responseFiles: string[] = [];
  function expand(arg: string, open: readonly string[]): string[] {
    if (arg[0] !== "@" || files.stamp(resolve(folder, arg)) !== undefined) return [arg];
    const name = arg.slice(1);
    const path = resolve(folder, name);
    const text = files.read(path);
    if (text === undefined) return [arg];
    if (open.includes(path)) throw new UsageError(`the arguments in '${name}' include themselves`);
    responseFiles.push(path);
    return wordsIn(name, text).flatMap((word) => expand(word, [...open, path]));
  }
  return { args: given.flatMap((arg) => expand(arg, [])), responseFiles };
}

function wordsIn(name: string, bytes: string): string[] {
  try {
    return split(decode(bytes).replace(/^\ufeff/, ""));
  } catch (error) {
    throw new UsageError(`cannot read the arguments in '${name}': ${messageOf(error)}`);
  }
}
