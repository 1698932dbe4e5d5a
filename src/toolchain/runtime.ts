/** The OpenACC runtime library, which is compiled once for each user. */
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readCacheFile, writeCacheFile } from "../node/cache-file.ts";
import { diskFiles, writeFile } from "../node/files.ts";
import { cacheFolder, packageRoot } from "../node/package.ts";
import { entriesAssembly, ownName, VERSION_BYTES } from "./entries.ts";
import { requireTool } from "./find.ts";
import { inParallel, type Tools } from "./tool.ts";

const folder = join(packageRoot, "runtime");

/**
 * Returns the path of a file that Clang builds from some of the runtime's files with these flags. Concurrent builds
 * that miss the cache each build their own copy.
 */
export async function cachedBuild(
  tools: Tools,
  name: string,
  files: readonly string[],
  flags: readonly string[],
  make: (product: string) => Promise<void>,
): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify([flags, files, diskFiles.stamp(requireTool("clang"))]));
  for (const file of files) hash.update(readFileSync(join(folder, file)));
  return cachedProduct(tools, `runtime-${hash.digest("hex").slice(0, 16)}/${name}`, make);
}

/**
 * Returns the path of a file that comes from the cache, or else from `make`. The key is a cache folder and a name in
 * it.
 */
export async function cachedProduct(
  tools: Tools,
  key: string,
  make: (product: string) => Promise<void>,
): Promise<string> {
  const [cache, name] = [cacheFolder(dirname(key)), basename(key)];
  const cached = cache === undefined ? undefined : readCacheFile(join(cache, name), key);
  const product = join(mkdtempSync(join(tools.folder, "product-")), name);
  if (cached) {
    writeFile(product, cached);
    return product;
  }
  await make(product);
  if (cache !== undefined) writeCacheFile(join(cache, name), key, () => [readFileSync(product)]);
  return product;
}

/** These files keep no state, so each image uses its own copy, and links only those that it calls. */
const STATELESS = /^(?:fortran-.*|openmp|crashes|heap-calls|denormals|nvtx)\.c$/;

function filesIn(subfolder: string): string[] {
  const names = readdirSync(join(folder, subfolder)).filter((name) => /\.[ch]$/.test(name));
  return names.sort().map((name) => join(subfolder, name));
}

const textOf = (file: string): string => readFileSync(join(folder, file), "latin1");

/** Returns the functions in `llvm-nm`'s listing, except those that the runtime's internal headers declare. */
function entriesIn(listing: string, headers: readonly string[]): string[] {
  const declarations = headers.flatMap((header) => textOf(header).match(/^\w.*?\(/gm) ?? []);
  const internal = new Set(declarations.join(" ").match(/\w+/g));
  const functions = [...listing.matchAll(/^(\w+) T /gm)].map(([, name]) => name);
  return functions.filter((name) => !internal.has(name)).sort();
}

async function makeArchive(tools: Tools, archive: string, files: readonly string[], flags: string[]): Promise<void> {
  const inScratch = (name: string): string => join(dirname(archive), basename(name));
  const objectOf = (source: string): string => inScratch(`${source.replace("/", "-")}.o`);
  const sources = files.filter((name) => name.endsWith(".c"));
  await inParallel(sources, (source) => {
    const visibility = STATELESS.test(source) ? [] : ["-fvisibility=hidden"];
    return tools.run("clang", [...flags, ...visibility, join(folder, source), "-o", objectOf(source)]);
  });

  const stateful = sources.filter((source) => dirname(source) !== "image" && !STATELESS.test(source));
  await tools.run("llvm-ar", ["rcs", archive, ...stateful.map(objectOf)]);
  const headers = files.filter(
    (name) => [".", "cuda", "profile", "sanitizer"].includes(dirname(name)) && name.endsWith(".h") && name !== "abi.h",
  );
  const listing = await tools.output("llvm-nm", ["--portability", "--defined-only", "--extern-only", archive]);
  const entries = entriesIn(listing, headers);
  // Every symbol is renamed, so that a library which exports an older runtime cannot supply a part of this one.
  const renames = [...listing.matchAll(/^(\w+) [A-Z] /gm)].map(([, name]) => `${name} ${ownName(name)}\n`);
  writeFile(inScratch("renames"), renames.join(""));
  await tools.run("llvm-objcopy", [`--redefine-syms=${inScratch("renames")}`, archive]);

  // Copies of the runtime can work together if they agree on the interface.
  const version = createHash("sha256")
    .update([textOf("abi.h"), ...entries].join())
    .digest("hex");
  writeFile(inScratch("entries.s"), entriesAssembly(tools.platform.target, entries, version.slice(0, VERSION_BYTES)));
  await tools.run("clang", [
    ...tools.platform.flags,
    "-c",
    "-Wa,--noexecstack",
    inScratch("entries.s"),
    "-o",
    objectOf("entries.s"),
  ]);
  const others = [...sources.filter((source) => !stateful.includes(source)), "entries.s"];
  await tools.run("llvm-ar", ["rs", archive, ...others.map(objectOf)]);
}

/**
 * Returns the path of the archive. It has no `.a`, or CMake and Autoconf would take its temporary path from `-v` and
 * link it again.
 */
export function runtimeLibrary(tools: Tools): Promise<string> {
  const flags = [...tools.platform.flags, "-c", "-O2", "-gline-tables-only", "-fPIC", "-ffunction-sections"];
  const files = [
    ...filesIn("."),
    ...filesIn("cuda"),
    ...filesIn("image"),
    ...filesIn("profile"),
    ...filesIn("sanitizer"),
    "include/acc_callback.h",
    "include/openacc.h",
    "include/omp.h",
    "gpu/launch.h",
  ];
  // The table of entries is generated here, so a sample of it is part of the key.
  const key = [...flags, entriesAssembly(tools.platform.target, ["entry"], ""), ownName("symbol")];
  return cachedBuild(tools, "libacclower-runtime", files, key, (archive) => makeArchive(tools, archive, files, flags));
}
