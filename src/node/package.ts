/** Facts about this installation. */
import { lstatSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RuleName } from "../source/rules.ts";

/** The bundle is as many folders deep in the package as this file is. */
export const packageRoot = join(import.meta.dirname, "..", "..");

/** The bundler puts the bundle's hash here, so that no cached work outlives the code that made it. */
export const buildId: string = "unbundled-build";

/**
 * Returns a folder of the cache, which may not exist yet. The cache holds code, so the result is undefined if another
 * user could write to the folder.
 */
export function cacheFolder(name: string): string | undefined {
  const { ACCLOWER_CACHE, XDG_CACHE_HOME, HOME } = process.env;
  const home = XDG_CACHE_HOME || (HOME && join(HOME, ".cache"));
  const base = ACCLOWER_CACHE || (home && join(home, "acclower"));
  if (!base) return undefined;
  try {
    const folder = resolve(base, name);
    const status = lstatSync(folder, { throwIfNoEntry: false });
    const isPrivate = !status || !process.getuid || (status.uid === process.getuid() && (status.mode & 0o022) === 0);
    return isPrivate ? folder : undefined;
  } catch {
    // A folder in the path is a file, or we may not search it.
    return undefined;
  }
}

/** Returns a rule's page, in Markdown. */
export function rulePage(name: RuleName): string {
  return readFileSync(join(packageRoot, "docs/rules", `${name}.md`), "utf8");
}
