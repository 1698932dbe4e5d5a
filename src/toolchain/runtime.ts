/** The OpenACC runtime library, which is compiled once for each user. */
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { diskFiles, replaceFile } from "../node/files.ts";
import { cacheFolder, packageRoot } from "../node/package.ts";
import { requireTool } from "./find.ts";
import { inParallel, type Tools } from "./tool.ts";

const folder = join(packageRoot, "runtime");
const flags = ["-c", "-O2", "-gline-tables-only", "-fPIC", "-ffunction-sections"];

function cachedPath(files: readonly string[]): string | undefined {
  const hash = createHash("sha256").update(JSON.stringify([flags, files, diskFiles.stamp(requireTool("clang"))]));
  for (const file of files) hash.update(readFileSync(join(folder, file)));
  const cache = cacheFolder();
  return cache && join(cache, `runtime-${hash.digest("hex").slice(0, 16)}`, "libacclower.a");
}

/** The path of the archive. Builds that race each make their own, and whichever is cached last stays. */
export async function runtimeLibrary(tools: Tools): Promise<string> {
  const files = readdirSync(folder)
    .filter((name) => /\.[ch]$/.test(name))
    .sort();
  const cached = cachedPath([...files, "include/openacc.h"]);
  if (cached !== undefined && existsSync(cached)) return cached;

  const sources = files.filter((name) => name.endsWith(".c"));
  const objectOf = (source: string): string => join(tools.folder, `runtime-${source}.o`);
  const archive = join(tools.folder, "libacclower.a");
  await inParallel(sources, (source) => tools.run("clang", [...flags, join(folder, source), "-o", objectOf(source)]));
  await tools.run("llvm-ar", ["rcs", archive, ...sources.map(objectOf)]);
  try {
    if (cached !== undefined) {
      mkdirSync(dirname(cached), { recursive: true, mode: 0o700 });
      replaceFile(cached, (temporary) => copyFileSync(archive, temporary));
    }
  } catch {
    // The cache may be read-only, or the disk full.
  }
  return archive;
}
