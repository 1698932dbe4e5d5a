/** The OpenACC runtime library, which is compiled once for each user. */
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { diskFiles, replaceFile } from "../node/files.ts";
import { cacheFolder, packageRoot } from "../node/package.ts";
import { requireTool } from "./find.ts";
import { inParallel, type Tools } from "./tool.ts";

const folder = join(packageRoot, "runtime");

const digest = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex").slice(0, 16);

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
  const cache = cacheFolder(`runtime-${hash.digest("hex").slice(0, 16)}`);
  // A product is named for its content, so one that a crash or a full disk has damaged is not taken.
  const placeOf = (path: string): string => join(cache!, `${digest(readFileSync(path))}-${name}`);
  try {
    const paths = cache ? readdirSync(cache).map((each) => join(cache, each)) : [];
    const cached = paths.find((path) => path.endsWith(name) && path === placeOf(path));
    if (cached) return cached;
  } catch {
    // Nothing is cached yet.
  }

  const product = join(mkdtempSync(join(tools.folder, "runtime-")), name);
  await make(product);
  try {
    if (cache) {
      mkdirSync(cache, { recursive: true, mode: 0o700 });
      replaceFile(placeOf(product), (temporary) => copyFileSync(product, temporary));
    }
  } catch {
    // The cache may be read-only, or the disk full.
  }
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
