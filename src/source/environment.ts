/** What the core may know of the world. The outer layer supplies the disk, an editor's buffers, or memory. */
import { resolve } from "node:path";
import type { Host } from "./cpu-targets.ts";

export interface FileSystem {
  /** A file's content as a byte string, or undefined if there is no such file. */
  read(path: string): string | undefined;
  /** A value that changes whenever the content does, or undefined if there is no such file. */
  stamp(path: string): string | undefined;
  /** The absolute path with its symbolic links followed. A file system without links leaves this out. */
  realPath?(path: string): string;
}

/** The one path for all the names of a file. */
export function realPathOf(files: FileSystem, path: string): string {
  return files.realPath?.(path) ?? resolve(path);
}

/** Keeps work between runs. It may forget anything at any time. */
export interface Cache {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

export interface Environment {
  readonly files: FileSystem;
  /**
   * Returns false for a stamp so recent that the file could change again and keep it. Nothing is cached under such a
   * stamp.
   */
  isSettled?(stamp: string): boolean;
  readonly cache: Cache;
  readonly host?: Host;
  /** The package's `runtime` folder, which holds our headers and Fortran modules. */
  readonly runtimeFolder: string;
  /** What `__DATE__` and `__TIME__` give, if not the present. */
  readonly buildTime?: Date;
  /** How large the heap may grow. */
  heapBytes?(): number;
}
