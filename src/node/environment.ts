/** The command's environment: the disk, the user's cache, and the package's parsers. */
import { join } from "node:path";
import * as v8 from "node:v8";
import type { Workspace } from "../driver/workspace.ts";
import type { Environment } from "../source/environment.ts";
import { Interned } from "../source/maps.ts";
import { Parser, type GrammarName } from "../syntax/parser.ts";
import { DiskCache, noCache } from "./cache.ts";
import { diskFiles, isSettled } from "./files.ts";
import { host } from "./host.ts";
import { buildId, cacheFolder, packageRoot } from "./package.ts";
import { defaultParserBuild, loadParser, type ParserBuild } from "./parsers.ts";

/** A process that runs many commands, as the server does, loads each of these once. */
const caches = new Interned((folder: string) => new DiskCache(folder));
const parsers = new Interned(
  (build: ParserBuild) => new Interned((grammar: GrammarName) => new Parser(loadParser(packageRoot, grammar, build))),
);

/** V8's heap limit includes the young generation, although no large data can stay there. */
const YOUNG_GENERATION_BYTES = 48 * 2 ** 20;

export function diskEnvironment(): Environment {
  const folder = cacheFolder(buildId);
  const epoch = process.env.SOURCE_DATE_EPOCH ?? "";
  const cached = folder !== undefined && /^[\da-f]+$/.test(buildId);
  return {
    files: diskFiles,
    isSettled,
    host,
    cache: cached ? caches.of(folder) : noCache,
    runtimeFolder: join(packageRoot, "runtime"),
    heapBytes: () => v8.getHeapStatistics().heap_size_limit - YOUNG_GENERATION_BYTES,
    buildTime: /^\d+$/.test(epoch) ? new Date(Number(epoch) * 1000) : undefined,
  };
}

export function diskWorkspace(environment = diskEnvironment()): Workspace {
  return { environment, parser: (grammar) => parsers.of(defaultParserBuild()).of(grammar) };
}
