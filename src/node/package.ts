/** Facts about this installation. */
import { join } from "node:path";

/** The bundle lies as deep in the package as this file does. */
export const packageRoot = join(import.meta.dirname, "..", "..");

/** The bundler puts the bundle's hash here, so that no cached work outlives the code that made it. */
export const buildId: string = "unbundled-build";

/** This user's cache folder, if there is one. */
export function cacheFolder(): string | undefined {
  const { ACCLOWER_CACHE, XDG_CACHE_HOME, HOME } = process.env;
  const base = XDG_CACHE_HOME || (HOME && join(HOME, ".cache"));
  return ACCLOWER_CACHE || (base ? join(base, "acclower") : undefined);
}
