/**
 * Runs the chunks that scripts/build.js makes, from V8's code cache, which saves parsing and compiling them each time.
 * There is one cache file for each command and kind of input, with just the code that such runs have used.
 */
import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { readCacheFile, writeCacheFile } from "../node/cache-file.ts";
import { buildId, cacheFolder } from "../node/package.ts";
import { namedCommand } from "./command-names.ts";
import type * as Main from "./main.ts";

/**
 * A cache holds only the functions that have run, so it is rewritten after each of its first few uses, which run more
 * of them.
 */
const generations = 3;

/** The first line of a cached value. Each chunk's source and code follow it. */
type Contents = [generation: number, ...chunks: [name: string, sourceLength: number, codeLength: number][]];

interface Chunk {
  readonly source: Buffer;
  readonly code?: Buffer;
  script?: Script;
  exports?: unknown;
}

function kindOfInputs(args: readonly string[]): string {
  const [, cpp, c, fortran] = /\.(?:(cpp|cc|cxx)|(c)|(f\w*))(?:\n|$)/i.exec(args.join("\n")) ?? [];
  if (cpp) return "cpp";
  if (c) return "c";
  return fortran ? "fortran" : "any";
}

/**
 * Returns the cache file's path. Its folder is named for the code's hash, since V8 would accept a cache made from any
 * source of the same length.
 */
function cachePath(args: readonly string[], size: Size): string | undefined {
  const folder = cacheFolder(buildId);
  const command = namedCommand(args) ?? "compile";
  const kind = kindOfInputs(args);
  return folder && `${folder}/code-${process.version}-${process.arch}-${command}-${kind}-${size}`;
}

/**
 * Loads one of Node's modules. Three are slow to load and seldom used, so they load on first use. Commander imports
 * `child_process`, and never uses it for us.
 */
function builtIn(name: string): unknown {
  /* eslint-disable @typescript-eslint/no-require-imports */
  if (["node:child_process", "node:tty", "node:v8"].includes(name))
    return new Proxy({}, { get: (_, key) => require(name)[key] });
  return name === "node:process" ? process : require(name);
}

/**
 * Each size has its own cache. A cache also records which functions ran often, and V8 compiles those at once, which a
 * smaller input does not repay.
 */
type Size = "small" | "medium" | "large" | "resident" | "worker";

function sizeOfInputs(args: readonly string[]): Size {
  let bytes = 0;
  const given = args.slice(namedCommand(args) ? 1 : 0);
  for (const [index, arg] of given.entries()) {
    if (arg[0] === "-" || /^-[oIJ]$|^--out/.test(given[index - 1] ?? "") || arg.length > 250) continue;
    if (!existsSync(arg)) continue;
    const status = statSync(arg);
    bytes += status.size;
    if (status.isDirectory() || bytes > 40_000) return "large";
  }
  // C++ brings in much of its library's code.
  return bytes > 3500 || kindOfInputs(args) === "cpp" ? "medium" : "small";
}

/**
 * A compiler has much code and few hot loops. Node 20 and 22 have no middle tier, and with full inlining, they spend as long optimizing
 * as running; only a server gains from some. A cache is valid only under the flags that it was made with, so each size has its own.
 * Loading `node:v8` takes longer than this saves on a small input.
 */
function tuneV8(size: Size): void {
  // V8's flags belong to the process, so a worker uses those that the main thread chose.
  if (size === "small" || size === "worker") return;
  const flags = ["--no-flush-bytecode", "--no-incremental-marking", "--semi-space-growth-factor=16"];
  const node = parseInt(process.versions.node);
  if (size === "resident") flags.push("--no-allocation-site-pretenuring", "--max-inlined-bytecode-size-cumulative=200");
  else if (node < 23) flags.push("--no-turbo-inlining", "--no-turbo-loop-peeling", "--no-turbo-escape");
  if (size !== "resident" && node === 20) flags.push("--interrupt-budget=120000");
  const { setFlagsFromString }: typeof import("node:v8") = require("node:v8");
  setFlagsFromString(flags.join(" "));
}

/** Removes what other versions cached, once they have added nothing for a week. */
function removeOldBuilds(folder: string): void {
  const week = 7 * 24 * 3600 * 1000;
  for (const name of readdirSync(folder).filter((each) => /^[\da-f]{16}$/.test(each))) {
    const path = join(folder, name);
    const ours = readdirSync(path).some((file) => file.startsWith("code-v"));
    if (ours && Date.now() - statSync(path).mtimeMs > week) rmSync(path, { recursive: true, force: true });
  }
}

/** The type of `import()`, which code from the cache cannot call directly. */
export type ImportPackage = (name: string) => Promise<unknown>;

export class Launcher {
  private readonly path: string | undefined;
  private readonly chunks = new Map<string, Chunk>();
  private generation = 0;
  private incomplete = false;

  constructor(
    args: readonly string[],
    private readonly importPackage: ImportPackage,
    size = sizeOfInputs(args),
  ) {
    tuneV8(size);
    this.path = cachePath(args, size);
    const cached = this.path === undefined ? undefined : readCacheFile(this.path, buildId);
    if (cached) this.readCache(cached);
  }

  private readCache(bytes: Buffer): void {
    let at = bytes.indexOf(10) + 1;
    const [generation, ...chunks]: Contents = JSON.parse(bytes.toString("latin1", 0, at));
    for (const [name, sourceLength, codeLength] of chunks) {
      const middle = at + sourceLength;
      const end = middle + codeLength;
      this.chunks.set(name, { source: bytes.subarray(at, middle), code: bytes.subarray(middle, end) });
      at = end;
    }
    this.generation = generation;
  }

  get main(): typeof Main {
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- The chunk is the bundled main.ts.
    return this.require("./main.js") as typeof Main;
  }

  private readonly importModule = async (name: string): Promise<unknown> =>
    /^(?:\.\/|node:)/.test(name) ? this.require(name) : this.importPackage(name);

  private readonly require = (name: string): unknown => {
    if (name[0] !== ".") return builtIn(name);
    let chunk = this.chunks.get(name);
    if (chunk?.script) return chunk.exports;
    const filename = `${import.meta.dirname}/${buildId}${name.slice(1)}`;
    chunk ??= { source: readFileSync(filename) };
    this.chunks.set(name, chunk);
    chunk.script = new Script(chunk.source.toString("latin1"), { filename, cachedData: chunk.code });
    this.incomplete ||= chunk.script.cachedDataRejected !== false;
    chunk.exports = chunk.script.runInThisContext()(this.require, this.importModule, import.meta.dirname);
    return chunk.exports;
  };

  saveCache(): void {
    const { path, generation } = this;
    if (path === undefined || (generation >= generations && !this.incomplete)) return;
    const isNew = !existsSync(dirname(path));
    writeCacheFile(path, buildId, () => {
      const parts = [...this.chunks].map(([name, { source, code, script }]) => ({
        name,
        source,
        code: script?.createCachedData() ?? code ?? Buffer.alloc(0),
      }));
      const contents: Contents = [
        generation + 1,
        ...parts.map(({ name, source, code }): Contents[1] => [name, source.length, code.length]),
      ];
      return [Buffer.from(`${JSON.stringify(contents)}\n`), ...parts.flatMap(({ source, code }) => [source, code])];
    });
    try {
      if (isNew) removeOldBuilds(dirname(dirname(path)));
    } catch {
      // The cache may be missing or read-only.
    }
  }
}
