/** Finds golden-file tests, and reads from each one's header what to run. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join, normalize } from "node:path";
import { globSync } from "tinyglobby";
import { isModulePath, sourceExtensions } from "../driver/inputs.ts";
import { readFile } from "../node/files.ts";
import { byteOrderMark } from "../source/encoding.ts";
import { Failure } from "../source/failure.ts";
import { limits } from "../source/limits.ts";
import { decode, SourceFile } from "../source/text.ts";
import { readScript, type Script } from "./lit/script.ts";

export const GOLDEN = ".golden";
/** A folder that holds a file of this name is one test. Each line of the file is a command. */
const FOLDER_TEST = "acclower.test";

const COMMANDS = ["compile", "check", "opt", "routines", "remarks", "run"];
const HEADER = /^(?:\xEF\xBB\xBF)?\s*(?:\/\/|\/\*|!|[Cc*])\s*acclower:(.*?)(?:\*\/)?\s*$/gm;

export interface GoldenTest {
  /** The input, or the `acclower.test` of a folder. Its golden file is this path and `.golden`. */
  readonly path: string;
  /** Where the commands run. */
  readonly folder: string;
  /** Its `RUN:` lines. */
  readonly script?: Script;
  /** The arguments of each run that the golden file records. */
  readonly runs: readonly (readonly string[])[];
  /** The files that may expect diagnostics, with paths relative to `folder`. */
  readonly files: readonly SourceFile[];
}

export interface Suite {
  readonly tests: readonly GoldenTest[];
  /** Golden files that belong to no test. */
  readonly orphans: readonly string[];
}

function isInput(path: string): boolean {
  return isModulePath(path) || sourceExtensions.includes(extname(path));
}

const isTestPath = (path: string): boolean => isInput(path) || basename(path) === FOLDER_TEST;

function filesBelow(folder: string): string[] {
  return globSync("**/*", { cwd: folder, ignore: "**/node_modules/**" }).sort();
}

export function findTests(paths: readonly string[]): Suite {
  const found = new Set(paths.flatMap(candidatesAt));
  const folders = new Set([...found].filter((path) => basename(path) === FOLDER_TEST).map(dirname));
  const inFolderTest = (path: string): boolean =>
    path !== dirname(path) && (folders.has(dirname(path)) || inFolderTest(dirname(path)));
  const tests = [...found].flatMap((path) => {
    if (basename(path) === FOLDER_TEST) return folderTest(path);
    return isInput(path) && !inFolderTest(path) ? (fileTest(path) ?? []) : [];
  });
  const owners = new Set(tests.map(({ path }) => path));
  const orphans = [...found].filter((path) => {
    const owner = path.slice(0, -GOLDEN.length);
    return path.endsWith(GOLDEN) && isTestPath(owner) && !owners.has(owner);
  });
  return { tests, orphans };
}

function candidatesAt(path: string): string[] {
  if (!existsSync(path)) throw new Failure("file", `cannot read '${path}': no such file or folder`);
  if (statSync(path).isDirectory()) return filesBelow(path).map((name) => join(path, name));
  const input = normalize(path.endsWith(GOLDEN) ? path.slice(0, -GOLDEN.length) : path);
  if (!isTestPath(input))
    throw new Failure("file", `'${path}' is neither a source file nor a .mlir, .fir or .cir file`);
  return [input, input + GOLDEN].filter((each) => existsSync(each));
}

/** Reads the test in one file. Returns undefined for a file that only supports other tests. */
function fileTest(path: string): GoldenTest | undefined {
  const file = new SourceFile(basename(path), readFile(path, limits.moduleBytes));
  const headers = [...file.text.matchAll(HEADER)].map(([, line]) => line.trim());
  if (headers.includes("ignore")) return undefined;
  const command = isModulePath(path) ? "opt" : "compile";
  const input = file.path.startsWith("-") ? `./${file.path}` : file.path;
  const script = readScript(file.text);
  const isPlain = headers.length === 0 && (!script || existsSync(path + GOLDEN));
  const runs = (isPlain ? [""] : headers).map((line) => argumentsOf(line, command, [input]));
  return { path, folder: dirname(path), script, runs, files: [file] };
}

function folderTest(path: string): GoldenTest {
  const folder = dirname(path);
  const names = filesBelow(folder).filter((name) => !name.endsWith(GOLDEN) && name !== FOLDER_TEST);
  const lines = readFile(path)
    .replace(byteOrderMark, "")
    .match(/^[^\S\n]*[^\s#].*/gm) ?? [""];
  const runs = lines.map((line) => argumentsOf(line, "check", names.filter(isInput)));
  return { path, folder, runs, files: names.map((name) => new SourceFile(name, readFile(join(folder, name)))) };
}

/** Splits a header line into arguments at spaces, except within quotes. No shell sees them. */
function argumentsOf(line: string, command: string, inputs: readonly string[]): string[] {
  const quoted = decode(line).match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const words = quoted.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  return COMMANDS.includes(words[0]) ? [words[0], ...inputs, ...words.slice(1)] : [command, ...inputs, ...words];
}
