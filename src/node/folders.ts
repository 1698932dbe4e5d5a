/** Making and finding folders. */
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Makes a folder and those above it, and returns whether it was missing. Node's own `recursive` option tries for ever
 * where a folder that exists answers "no such file", as `/proc` and a deleted folder do.
 */
export function makeFolder(path: string, mode?: number): boolean {
  if (statSync(path, { throwIfNoEntry: false })) return false;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    // Another process may have made it meanwhile.
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  return true;
}

/** A name in the same folder, so that renaming it to `path` is atomic. */
export function temporaryBeside(path: string): string {
  return `${path}.${Math.random().toString(36).slice(2)}.tmp`;
}

/** The nearest folder at or above this one that is a Git checkout, or else this one. */
export function repositoryAround(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return start;
  }
}
