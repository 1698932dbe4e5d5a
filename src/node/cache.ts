/** The cache on disk, with one file for each key. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import type { Cache } from "../source/environment.ts";
import { hashOf } from "../source/hash.ts";
import { readCacheFile, writeCacheFile } from "./cache-file.ts";

export class DiskCache implements Cache {
  constructor(private readonly folder: string) {}

  get(key: string): string | undefined {
    return readCacheFile(join(this.folder, hashOf(key)), key)?.toString();
  }

  set(key: string, value: string): void {
    writeCacheFile(join(this.folder, hashOf(key)), key, () => [Buffer.from(value)]);
  }
}

export const noCache: Cache = { get: () => undefined, set: () => undefined };
