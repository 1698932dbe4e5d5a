/**
 * Reads and writes one file of the cache. It holds a CRC-32 of the rest, the key, a zero byte, and the value, so a file
 * that is damaged or belongs to another key is never used. A failure here only costs time, so none is reported.
 */
import { Buffer } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { makeFolder, temporaryBeside } from "./folders.ts";

const CHECKSUM_BYTES = 4;

/** Reads a regular file only. Opening a pipe would wait for a writer, and reading a device may never end. */
function readPlainFile(path: string): Buffer | undefined {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return fstatSync(descriptor).isFile() ? readFileSync(descriptor) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

export function readCacheFile(path: string, key: string): Buffer | undefined {
  try {
    const bytes = readPlainFile(path);
    if (!bytes || bytes.readUInt32LE() !== crc32(bytes.subarray(CHECKSUM_BYTES))) return undefined;
    const head = Buffer.from(`${key}\0`);
    const start = CHECKSUM_BYTES + head.length;
    return head.equals(bytes.subarray(CHECKSUM_BYTES, start)) ? bytes.subarray(start) : undefined;
  } catch {
    // The file may be missing, or too short to have a checksum.
    return undefined;
  }
}

/** Replaces the file atomically. `makeValue` is not called if the cache is read-only. */
export function writeCacheFile(path: string, key: string, makeValue: () => readonly Uint8Array[]): void {
  const temporary = temporaryBeside(path);
  try {
    makeFolder(dirname(path), 0o700);
    writeFileSync(temporary, "");
    try {
      const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), Buffer.from(`${key}\0`), ...makeValue()]);
      bytes.writeUInt32LE(crc32(bytes.subarray(CHECKSUM_BYTES)));
      writeFileSync(temporary, bytes);
      renameSync(temporary, path);
    } catch {
      // The disk may be full.
      rmSync(temporary);
    }
  } catch {
    // The folder is read-only, or cannot be created.
  }
}
