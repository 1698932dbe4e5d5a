/** Reads and writes files, and words their errors for the user. */
import { Buffer } from "node:buffer";
import {
  chmodSync,
  closeSync,
  copyFileSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { dirname, resolve } from "node:path";
import type { FileSystem } from "../source/environment.ts";
import { messageOf } from "../source/errors.ts";
import { Failure } from "../source/failure.ts";
import { limits } from "../source/limits.ts";
import { caller } from "./caller.ts";
import { makeFolder, temporaryBeside } from "./folders.ts";

/** Words a system error for the user. Node's messages read "ENOSPC: no space left on device, write". */
export function fileFailure(action: string, path: string, error: unknown): Failure {
  const message = messageOf(error);
  return new Failure("file", `cannot ${action} '${path}': ${/^[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message}`);
}

function statusOf(path: string): Stats | undefined {
  let status;
  try {
    status = statSync(path, { throwIfNoEntry: false });
  } catch {
    // A folder in the path is a file, or we may not search it.
  }
  caller().checkPath?.(path, !status || status.isFile() || status.isDirectory());
  return status;
}

/** Returns undefined if there are more than `most` bytes. A pipe or a device has no size, and may never end. */
function readUpTo(descriptor: number, most: number): string | undefined {
  const status = fstatSync(descriptor);
  if (status.isFile()) return status.size > most ? undefined : readFileSync(descriptor, "latin1");
  const chunk = Buffer.allocUnsafe(2 ** 16);
  let text = "";
  while (text.length <= most) {
    const count = readSync(descriptor, chunk);
    if (count === 0) return text;
    text += chunk.toString("latin1", 0, count);
  }
  return undefined;
}

const tooLarge = (name: string, most: number): Failure =>
  new Failure("limit", `'${name}' is larger than ${most >> 20} MiB`);

/** Reads standard input as a byte string. */
export async function readInput(most: number = limits.fileBytes): Promise<string> {
  const text = (await caller().readInput?.(most)) ?? readBytes(0, most);
  if (text.length > most) throw tooLarge("<stdin>", most);
  return text;
}

/** Reads a file that must exist, as a byte string. */
export function readFile(path: string, most: number = limits.fileBytes): string {
  statusOf(path);
  return readBytes(path, most);
}

function readBytes(path: string | 0, most: number): string {
  const name = path === 0 ? "<stdin>" : path;
  let descriptor, text;
  try {
    descriptor = path === 0 ? 0 : openSync(path, "r");
    text = readUpTo(descriptor, most);
  } catch (error) {
    throw fileFailure("read", name, error);
  } finally {
    if (path !== 0 && descriptor !== undefined) closeSync(descriptor);
  }
  if (text === undefined) throw tooLarge(name, most);
  return text;
}

function fileStatus(path: string): Stats | undefined {
  const status = statusOf(path);
  return status?.isDirectory() ? undefined : status;
}

export function fileSize(path: string): number | undefined {
  return fileStatus(path)?.size;
}

export function isFolder(path: string): boolean {
  return statusOf(path)?.isDirectory() ?? false;
}

export const diskFiles: FileSystem = {
  stamp(path) {
    const status = fileStatus(path);
    return status && `${status.dev}:${status.ino}:${status.size}:${status.mtimeMs}:${status.ctimeMs}`;
  },
  read: (path) => fileStatus(path) && readBytes(path, limits.fileBytes),
  realPath: (path) => (statusOf(path)?.isFile() ? realpathSync.native(path) : resolve(path)),
};

/**
 * Returns whether a file is old enough that another change would alter its stamp. A file's times advance by the
 * kernel's tick, or on some file systems by as much as two seconds.
 */
export function isSettled(stamp: string): boolean {
  const changed = Number(stamp.slice(stamp.lastIndexOf(":") + 1));
  return !(Math.abs(Date.now() - changed) < (changed % 1000 === 0 ? 2020 : 20));
}

/** Calls `make` to write a temporary file beside `path`, and renames that to `path` once it is complete. */
export function replaceFile(path: string, make: (temporary: string) => void): void {
  const existing = statusOf(path);
  // A device or a pipe must be written to, not replaced.
  if (existing && (!existing.isFile() || /^\/dev\/(?:std|fd\/)/.test(path))) return make(path);
  const target = existing ? realpathSync.native(path) : path;
  const temporary = temporaryBeside(target);
  try {
    caller().checkPresent?.();
    make(temporary);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Writes the file `to` with the permissions of `path`, if that exists. */
function writeWithModeOf(path: string, to: string, bytes: string | Uint8Array): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  writeFileSync(to, bytes, { encoding: "latin1", mode });
  // The umask applies to a new file.
  if (mode !== undefined && to !== path) chmodSync(to, mode);
}

/** Writes a byte string atomically, and creates its folder if necessary. */
export function writeFile(path: string, bytes: string | Uint8Array): void {
  try {
    makeFolder(dirname(path));
    replaceFile(path, (to) => writeWithModeOf(path, to, bytes));
  } catch (error) {
    throw fileFailure("write", path, error);
  }
}

/** Replaces the content of files, which are named by their real paths. None changes until all are written. */
export function rewriteFiles(contents: ReadonlyMap<string, string>): void {
  const temporaries = new Map<string, string>();
  let current = "";
  caller().checkPresent?.();
  try {
    for (const [path, bytes] of contents) {
      current = path;
      const temporary = temporaryBeside(path);
      temporaries.set(path, temporary);
      writeWithModeOf(path, temporary, bytes);
    }
    for (const [path, temporary] of temporaries) {
      current = path;
      renameSync(temporary, path);
    }
  } catch (error) {
    for (const temporary of temporaries.values()) if (statusOf(temporary)) rmSync(temporary);
    throw fileFailure("write", current, error);
  }
}

/** Copies a file atomically, permissions included. */
export function copyFile(from: string, path: string): void {
  try {
    makeFolder(dirname(path));
    replaceFile(path, (to) => (to === path ? writeFileSync(to, readFileSync(from)) : copyFileSync(from, to)));
  } catch (error) {
    throw fileFailure("write", path, error);
  }
}
