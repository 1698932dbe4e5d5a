/** Loads the passes of `--load-pass-plugin`. A plugin that imports "acclower" gets this very copy of the library. */
import * as modules from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as library from "../library/index.ts";
import { caller } from "../node/caller.ts";
import { readFile } from "../node/files.ts";
import { packageRoot } from "../node/package.ts";
import { spanOf } from "../ir/module.ts";
import type { Pass } from "../passes/pass.ts";
import { messageOf } from "../source/errors.ts";
import { UsageError } from "../source/failure.ts";

const LIBRARY = "acclower.library";
const asUrl = (code: string): string => `data:text/javascript,${encodeURIComponent(code)}`;

/**
 * Makes "acclower" resolve to this copy of the library. Ops are recognized by the identity of their definitions, so an
 * installed copy would match none of ours.
 */
function shareLibrary(): void {
  if (!Reflect.defineProperty(globalThis, LIBRARY, { value: { ...library } })) return;
  const url = asUrl(`export const { ${Object.keys(library).join()} } = globalThis["${LIBRARY}"];`);
  const found = JSON.stringify({ url, shortCircuit: true });
  modules.register(
    asUrl(`export const resolve = (name, context, next) => (name === "acclower" ? ${found} : next(name, context));`),
  );
}

function isPass(value: unknown): value is Pass {
  const { name, run }: Partial<Pass> = Object(value);
  return typeof name === "string" && typeof run === "function";
}

/** Wraps a plugin's pass, so that what it throws is reported as the plugin's error and not as our bug. */
function guarded(pass: Pass, url: string): Pass {
  const run: Pass["run"] = (module, context) => {
    const fail = (why: string): void =>
      context.diagnostics.error("plugin", spanOf(module), `the pass '${pass.name}' failed: ${why}`);
    try {
      const result: unknown = pass.run(module, context);
      if (result instanceof Promise) fail("it gave a promise, and must finish before it returns");
    } catch (error) {
      const place = error instanceof Error ? error.stack?.split("\n").find((line) => line.includes(url)) : undefined;
      fail(`${messageOf(error)}${place ? `, ${place.trim()}` : ""}`);
    }
  };
  return { ...pass, summary: pass.summary ?? "", run };
}

/** Imports a plugin, and returns each export that is a pass or an array of passes. */
export async function loadPasses(path: string): Promise<Pass[]> {
  // A resident compiler would not notice changes to a module that it has already imported.
  caller().leave?.();
  readFile(path);
  shareLibrary();
  const url = pathToFileURL(resolve(path)).href;
  const require = modules.createRequire(join(packageRoot, "bin", "acclower.js"));
  const importModule: (url: string) => Promise<object> = require("./import.js");
  const exported = await importModule(url).catch((error: unknown) => {
    throw new UsageError(`cannot load the plugin '${path}': ${messageOf(error)}`);
  });
  const passes = new Set(Object.values(exported).flat().filter(isPass));
  if (passes.size === 0) throw new UsageError(`the plugin '${path}' exports no pass; make one with 'definePass'`);
  return [...passes].map((pass) => guarded(pass, url));
}
