// What the bundles of the command and the library share.
import { build } from "esbuild";
import { root } from "./parser-sources.js";

/**
 * In Node 20, each object made by `{ ...old, added }` gets a hidden class of its own, which takes 15 times as long as
 * `Object.assign` and slows whatever reads it. So esbuild turns spreads into calls, and these are made `Object.assign`.
 * It would call an accessor that follows a spread, so ESLint forbids those.
 */
const spreadHelpers = /\b__spread(?:Values|Props)(?=\()/g;

/** The output files, not yet written. */
export async function bundle(entry, options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    target: "node20",
    supported: { "object-rest-spread": false },
    logLevel: "warning",
    write: false,
    ...options,
  });
  return outputFiles.map(({ path, text }) => ({ path, text: text.replace(spreadHelpers, "Object.assign") }));
}
