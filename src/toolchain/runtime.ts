/** The OpenACC runtime library, which is compiled once for each user. */
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { diskFiles, replaceFile } from "../node/files.ts";
import { cacheFolder, packageRoot } from "../node/package.ts";
import { requireTool } from "./find.ts";
import { inParallel, type Tools } from "./tool.ts";

const folder = join(packageRoot, "runtime");

/**
 * The path of something that Clang makes from some of the runtime's files with these flags. Builds that race each make
 * their own, and whichever is cached last stays.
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
  const cache = cacheFolder();
  const cached = cache && join(cache, `runtime-${hash.digest("hex").slice(0, 16)}`, name);
  if (cached && existsSync(cached)) return cached;

  const product = join(mkdtempSync(join(tools.folder, "runtime-")), name);
  await make(product);
  try {
    if (cached) {
      mkdirSync(dirname(cached), { recursive: true, mode: 0o700 });
      replaceFile(cached, (temporary) => copyFileSync(product, temporary));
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
