/** Where outputs go. */
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { diskFiles, writeFile } from "../node/files.ts";
import type { Input } from "../driver/inputs.ts";
import type { ModuleFile } from "../openacc/front-end.ts";
import { Failure, UsageError } from "../source/failure.ts";

/** A destination with neither a file nor a folder is standard output. */
export interface Destination {
  readonly file?: string;
  readonly folder?: string;
  readonly extension: string;
  /** A longer output name for each input that would otherwise share its name with another. */
  readonly names?: ReadonlyMap<string, string>;
}

export function stem(path: string): string {
  return path === "<stdin>" ? "stdin" : basename(path, extname(path));
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(resolve(paths[0]));
  while (paths.some((path) => relative(folder, path).startsWith("../"))) folder = dirname(folder);
  return folder;
}

/**
 * Names the inputs that share a stem. They keep the folders that tell them apart, and if necessary their extensions.
 */
function longerNames(paths: readonly string[]): Map<string, string> {
  const byStem = new Map<string, string[]>();
  for (const path of new Set(paths)) byStem.set(stem(path), [...(byStem.get(stem(path)) ?? []), path]);
  const groups = [...byStem.values()].filter(({ length }) => length > 1);
  return new Map(
    groups.flatMap((group) => {
      const folder = commonFolder(group);
      const apart = new Set(group.map((path) => dirname(resolve(path)))).size === group.length;
      return group.map((path) => [path, relative(folder, apart ? join(dirname(path), stem(path)) : path)] as const);
    }),
  );
}

export function destinationFor(paths: readonly string[], { file, folder, extension }: Destination): Destination {
  if (file !== undefined && folder !== undefined) throw new UsageError("give either -o or --out-dir, not both");
  if (file !== undefined && paths.length > 1)
    throw new UsageError("-o takes the output of one file; use --out-dir for several");
  refuseOverwrite(file, paths);
  return {
    file: file === "-" ? undefined : file,
    folder,
    extension,
    names: folder === undefined ? undefined : longerNames(paths),
  };
}

/** Throws a `Failure` if the output is one of the inputs. Links and other spellings of a path are seen through. */
export function refuseOverwrite(output: string | undefined, inputs: Iterable<string>): void {
  if (output === undefined || output === "-" || output.startsWith("/dev/")) return;
  const stamp = diskFiles.stamp(output);
  if (stamp === undefined) return;
  // The output often exists, and an input may depend on hundreds of system headers, so most of those are not examined.
  const mayBe = (path: string): boolean => basename(path) === basename(output) || !path.startsWith("/usr/include/");
  if ([...inputs].some((path) => mayBe(path) && diskFiles.stamp(path) === stamp))
    throw new Failure("file", `the output '${output}' would overwrite an input`);
}

/**
 * Returns an input's output path, or undefined for standard output. `inputs` are the files that the output is made
 * from.
 */
export function outputPath(
  input: string,
  { file, folder, extension, names }: Destination,
  inputs: Iterable<string> = [],
): string | undefined {
  const path = folder === undefined ? file : join(folder, (names?.get(input) ?? stem(input)) + extension);
  refuseOverwrite(path, inputs);
  return path;
}

/** Which module files to write: all of them, or only those whose older version would otherwise remain. */
export type ModuleWriting = "all" | "existing";

/** A module file that has not changed keeps its date, so that what depends on it is not rebuilt. */
export function writeModuleFiles(files: readonly ModuleFile[], { options }: Input, which: ModuleWriting = "all"): void {
  for (const { name, text } of files) {
    const path = join(options.moduleFolder ?? ".", name);
    const old = diskFiles.read(path);
    if (old !== text && (old !== undefined || which === "all")) writeFile(path, text);
  }
}
