/** Reading and writing files, with faults worded for the user. */
import {
  copyFileSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";
import type { FileSystem } from "../source/environment.ts";
import { Failure } from "../source/failure.ts";
import { limits } from "../source/limits.ts";

/** Node's messages read "ENOSPC: no space left on device, write". */
export function fileFailure(action: string, path: string, error: unknown): Failure {
  const { message } = error as Error;
  return new Failure("file", `cannot ${action} '${path}': ${/^[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message}`);
}

function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // Some folder on the way is a file, or is closed to us.
    return undefined;
  }
}

/** The bytes of a file that must exist, or of standard input. */
export function readFile(path: string | 0): string {
  try {
    return readFileSync(path, "latin1");
  } catch (error) {
    throw fileFailure("read", path === 0 ? "<stdin>" : path, error);
  }
}

function fileStatus(path: string): Stats | undefined {
  const status = statusOf(path);
  return status?.isDirectory() ? undefined : status;
}

export function isFolder(path: string): boolean {
  return statusOf(path)?.isDirectory() ?? false;
}

export const diskFiles: FileSystem = {
  stamp(path) {
    const status = fileStatus(path);
    return status && `${status.dev}:${status.ino}:${status.size}:${status.mtimeMs}:${status.ctimeMs}`;
  },
  read(path) {
    const size = fileStatus(path)?.size;
    if (size === undefined) return undefined;
    if (size > limits.fileBytes) throw new Failure("limit", `'${path}' is larger than ${limits.fileBytes >> 20} MiB`);
    return readFile(path);
  },
};

/** Has `make` write a neighbouring file, and puts that in the place of `path` only once it is whole. */
export function replaceFile(path: string, make: (temporary: string) => void): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe must be written to, not replaced.
  if (existing && (!existing.isFile() || /^\/dev\/(?:std|fd\/)/.test(path))) return make(path);
  const target = existing ? realpathSync.native(path) : path;
  const temporary = `${target}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    make(temporary);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Writes a byte string atomically, making its folder if need be. An existing file keeps its permissions. */
export function writeFile(path: string, bytes: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    replaceFile(path, (temporary) => writeFileSync(temporary, bytes, { encoding: "latin1", mode }));
  } catch (error) {
    throw fileFailure("write", path, error);
  }
}

/** Copies a file atomically, permissions included. */
export function copyFile(from: string, path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, (to) => (to === path ? writeFileSync(to, readFileSync(from)) : copyFileSync(from, to)));
  } catch (error) {
    throw fileFailure("write", path, error);
  }
}
