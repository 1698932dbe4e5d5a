/** Making folders. */
import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";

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
