/** The OpenACC runtime library, which is compiled once for each user. */
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readCacheFile, writeCacheFile } from "../node/cache-file.ts";
import { diskFiles, writeFile } from "../node/files.ts";
import { cacheFolder, packageRoot } from "../node/package.ts";
import { requireTool } from "./find.ts";
import { inParallel, type Tools } from "./tool.ts";

const folder = join(packageRoot, "runtime");

/**
 * The path of something that Clang makes from some of the runtime's files with these flags. Builds that race each make
 * their own.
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
  const key = `runtime-${hash.digest("hex").slice(0, 16)}`;
  const cache = cacheFolder(key);
  const cached = cache === undefined ? undefined : readCacheFile(join(cache, name), key);
  const product = join(mkdtempSync(join(tools.folder, "runtime-")), name);
  if (cached) {
    writeFile(product, cached);
    return product;
  }
  await make(product);
  if (cache !== undefined) writeCacheFile(join(cache, name), key, () => [readFileSync(product)]);
  return product;
}

/** The path of the archive. */
export function runtimeLibrary(tools: Tools): Promise<string> {
  const flags = ["-c", "-O2", "-gline-tables-only", "-fPIC", "-ffunction-sections"];
  const files = readdirSync(folder)
    .filter((name) => /\.[ch]$/.test(name))
    .sort();
  return cachedBuild(
    tools,
    "libacclower.a",
    [...files, "include/openacc.h", "include/omp.h", "gpu/launch.h"],
    flags,
    async (archive) => {
      const sources = files.filter((name) => name.endsWith(".c"));
      const objectOf = (source: string): string => join(dirname(archive), `${source}.o`);
      await inParallel(sources, (source) =>
        tools.run("clang", [...flags, join(folder, source), "-o", objectOf(source)]),
      );
      await tools.run("llvm-ar", ["rcs", archive, ...sources.map(objectOf)]);
    },
  );
}
