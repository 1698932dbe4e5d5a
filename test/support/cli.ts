// Runs the command as a user does.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const root = join(import.meta.dirname, "../..");
export const executable = join(root, "bin/acclower.js");
/** What users have on their path. It goes through a server, unless `ACCLOWER_SERVER` is 0. */
export const client = join(root, "bin/acclower");

export interface RunOptions {
  cwd?: string;
  input?: string | Buffer;
  env?: Record<string, string>;
  timeout?: number;
}

export function runProgram(
  program: string,
  args: string[],
  { cwd = root, input, env, timeout = 110_000 }: RunOptions = {},
) {
  const options = { cwd, input, env: { ...process.env, ...env }, maxBuffer: 2 ** 30, timeout };
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: "utf8" });
  if (error && status === null) throw error;
  return { status, stdout, stderr };
}

export function acclower(args: string[], options?: RunOptions) {
  return runProgram(client, args, options);
}

/** A folder that holds the files and is removed when the current test ends. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "acclower-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A file's bytes, one character for each. */
export const read = (...parts: string[]) => readFileSync(join(...parts), "latin1");

/** Runs a script in which `acclower` and its kin are this clone's commands. It stops at the first failure. */
export function shell(script: string, { env, ...options }: RunOptions = {}) {
  const bin = folderWith();
  for (const ending of ["", "-cc", "-c++", "-fortran"]) symlinkSync(client + ending, join(bin, `acclower${ending}`));
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(":");
  return runProgram("bash", ["-eo", "pipefail", "-c", script], { ...options, env: { PATH, ...env } });
}
