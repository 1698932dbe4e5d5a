// What the suite runner and the benchmarks share.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { root } from "../scripts/parser-sources.js";

/** The command as users have it, and as it runs with no server. */
export const acclower = [join(root, "bin/acclower")];
export const acclowerAlone = [process.execPath, join(root, "bin/acclower.js")];

export const llvm = (name) => join(process.env.ACCLOWER_LLVM ?? "/usr/lib/llvm-22/bin", name);

export function languageOf(path) {
  return /\.c$/.test(path)
    ? "c"
    : /\.(?:cpp|cc|cxx)$/.test(path)
      ? "c++"
      : /\.f(?:or|90|95|03|08)?$/i.test(path)
        ? "fortran"
        : undefined;
}

/** npm runs scripts in the package's folder, but the user's paths start from where npm was called. */
export const callersFolder = process.env.INIT_CWD ?? process.cwd();

export function sourcesBelow(paths) {
  const below = (path) =>
    statSync(path).isDirectory() ? globSync("**/*", { cwd: path, absolute: true }).sort() : [path];
  return paths.flatMap((path) => below(resolve(callersFolder, path))).filter(languageOf);
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "acclower-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `status` is 0, another exit status, a signal's name, or "timeout". */
export function execute([program, ...args], options = {}, input = undefined) {
  return new Promise((done) => {
    const child = execFile(program, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      done({ status: !error ? 0 : error.killed ? "timeout" : (error.signal ?? error.code), stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

/** The first error of a command, without what differs from file to file. */
export function firstError({ status, stderr }) {
  const lines = stderr.split("\n");
  const line = lines.find((each) => /error/i.test(each)) ?? lines.find(Boolean) ?? `status ${status}`;
  const detail = line.endsWith(":") ? ` ${lines[lines.indexOf(line) + 1]}` : "";
  const general = (line + detail)
    .replace(/^.*?error: (?:on '[^']*': )?/, "")
    .replace(/\S*\/\S+:\d+(?::\d+)?|0x[\da-f]+/g, "_");
  return general.slice(0, 200);
}

export async function inParallel(items, jobs, work) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: jobs }, lane));
}

const separator = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
export const ownArguments = process.argv.slice(0, separator);
/** What follows `--`, for the compilers. */
export const passedFlags = process.argv.slice(separator + 1);
