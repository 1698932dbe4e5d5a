/**
 * Starts the bundled command from V8's code cache, which saves parsing and compiling it on each run. There is a cache
 * for each command and kind of input, so that a run loads only the code that such runs use.
 */
import { Buffer } from "node:buffer";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { Script } from "node:vm";
import { buildId, cacheFolder, packageRoot } from "../node/package.ts";
import type * as Main from "./main.ts";

/** A cache holds the functions that have run. It is written again after its first few uses, which add to them. */
const generations = 3;

/** The commands' names are plain words, and files' extensions are few. */
function cachePath(args: readonly string[]): string | undefined {
  const folder = cacheFolder();
  const command = /^[a-z]+$/.exec(args[0] ?? "")?.[0] ?? "compile";
  const kind =
    args.map((arg) => extname(arg)[1]?.toLowerCase()).find((letter) => letter === "c" || letter === "f") ?? "any";
  return folder && join(folder, buildId, `code-${process.version}-${process.arch}-${command}-${kind}`);
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    // The cache may be missing, read-only or full.
    return undefined;
  }
}

/** `importModule` is `import()`, which code from the cache cannot use for itself. */
export function load(
  args: readonly string[],
  importModule: (name: string) => Promise<unknown>,
): typeof Main & { saveCache(): void } {
  const filename = join(packageRoot, "dist", "cli", "main.cjs");
  const source = readFileSync(filename, "latin1");
  // V8 would run a cache that was made from any source of the same length.
  const path = source.endsWith(`${buildId}\n`) ? cachePath(args) : undefined;
  const stored = path === undefined ? undefined : attempt(() => readFileSync(path));
  const script = new Script(source, { filename, cachedData: stored?.subarray(0, -1) });
  const generation = stored && !script.cachedDataRejected ? stored[stored.length - 1] : 0;

  const module = { exports: {} as typeof Main };
  script.runInThisContext()(module, require, dirname(filename), importModule);
  const saveCache = (): void => {
    if (path === undefined || generation >= generations) return;
    attempt(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(`${path}.${process.pid}`, Buffer.concat([script.createCachedData(), Buffer.of(generation + 1)]));
      renameSync(`${path}.${process.pid}`, path);
    });
  };
  return { ...module.exports, saveCache };
}
