/** The cache on disk. A fault here only costs time, so none is reported. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cache } from "../source/environment.ts";
import { hashOf } from "../source/hash.ts";
import { replaceFile } from "./files.ts";

/** One file for each key, which holds the key and the value's length, so that no collision or damage goes unseen. */
export class DiskCache implements Cache {
  constructor(private readonly folder: string) {}

  get(key: string): string | undefined {
    try {
      const text = readFileSync(join(this.folder, hashOf(key)), "utf8");
      const start = text.indexOf("\n", key.length) + 1;
      return text.slice(0, start) === `${key} ${text.length - start}\n` ? text.slice(start) : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: string): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      replaceFile(join(this.folder, hashOf(key)), (path) => writeFileSync(path, `${key} ${value.length}\n${value}`));
    } catch {
      // The cache may be read-only, or the disk full.
    }
  }
}

export const noCache: Cache = { get: () => undefined, set: () => undefined };
