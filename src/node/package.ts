/** Facts about this installation. */
import { join } from "node:path";

/** The bundle lies as deep in the package as this file does. */
export const packageRoot = join(import.meta.dirname, "..", "..");

/** The bundler puts the bundle's hash here, so that no cached work outlives the code that made it. */
export const buildId: string = "unbundled-build";
