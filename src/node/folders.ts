/** Creates and finds folders. */
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../source/errors.ts";

/**
 * Creates a folder and those above it, and returns whether it was missing. Node's own `recursive` option loops for ever
 * where a folder that exists answers "no such file", as `/proc` and a deleted folder do.
 */
export function makeFolder(path: string, mode?: number): boolean {
  if (statSync(path, { throwIfNoEntry: false })) return false;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    // Another process may have created it meanwhile.
    if (codeOf(error) !== "EEXIST") throw error;
  }
  return true;
}

/** Returns a temporary name in the same folder, so that renaming it to `path` is atomic. */
export function temporaryBeside(path: string): string {
  return `${path}.${Math.random().toString(36).slice(2)}.tmp`;
}

/** Returns the nearest folder at or above `start` that is a Git checkout, or else `start`. */
export function repositoryAround(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return start;
  }
}
