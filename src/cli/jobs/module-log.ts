/** The module files of a run, in memory that all threads share, so that each thread copies each file only once. */
import { Buffer } from "node:buffer";
import type { ModuleFile } from "../../openacc/front-end.ts";

/** Only the pages that are written take up memory. */
const capacity = 2 ** 30;

export class ModuleLog {
  readonly files: ModuleFile[] = [];
  /** How many bytes this thread has written or read. */
  length = 0;
  private readonly bytes: Buffer;

  constructor(readonly memory = new SharedArrayBuffer(capacity)) {
    this.bytes = Buffer.from(memory);
  }

  /** Appends the files that the log does not have yet. */
  write(files: readonly ModuleFile[]): void {
    for (const file of files.slice(this.files.length)) {
      const size = this.bytes.write(JSON.stringify(file), this.length + 4, "latin1");
      this.length = this.bytes.writeUInt32LE(size, this.length) + size;
      this.files.push(file);
    }
  }

  readUpTo(length: number): readonly ModuleFile[] {
    while (this.length < length) {
      const start = this.length + 4;
      this.length = start + this.bytes.readUInt32LE(this.length);
      this.files.push(JSON.parse(this.bytes.toString("latin1", start, this.length)));
    }
    return this.files;
  }
}
