/** The process that ran the command: the parent of this process, or a client of the resident compiler. */
import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../source/errors.ts";

/** `status` is the terminal's last line, which shows progress on standard error. */
export type Stream = "stdout" | "stderr" | "status";

export interface Caller {
  /** Throws the system's error if the write fails. */
  write(stream: Stream, bytes: Uint8Array): void;
  isTerminal(descriptor: 1 | 2): boolean;

  // Only a client of the resident compiler has the other members.

  /** This process outlives the call, so whatever it loads or caches serves later calls. */
  readonly isClient?: true;
  /** Reads standard input as a byte string. It stops soon after `most` bytes. */
  readInput?(most: number): Promise<string>;
  /** Hands a built program to the client, which runs `command` and then removes the program and its folder. */
  takeProgram?(path: string, command: readonly string[]): void;
  /** Does not return if the path would name another file in the client. `isPlain` is false for a device or a pipe. */
  checkPath?(path: string, isPlain: boolean): void;
  /** Abandons the call, and tells the client to do the work in a process of its own. */
  leave?(): never;
  /** Does not return if the client has disconnected. */
  checkPresent?(): void;
}

/**
 * Returns how many bytes of each stream a server printed before it died. The client passes the counts when it retries.
 */
function alreadyShown(): Record<Stream, number> {
  const [stdout = 0, stderr = 0] = process.env.ACCLOWER_SHOWN?.split(",").map(Number) ?? [];
  delete process.env.ACCLOWER_SHOWN;
  return { stdout, stderr, status: 0 };
}

/** The parent process. Output goes straight to the descriptors, since setting up Node's streams is slow. */
class Parent implements Caller {
  private readonly toSkip = alreadyShown();

  write(stream: Stream, bytes: Uint8Array): void {
    let written = Math.min(this.toSkip[stream], bytes.length);
    this.toSkip[stream] -= written;
    while (written < bytes.length) {
      try {
        written += writeSync(stream === "stdout" ? 1 : 2, bytes, written);
      } catch (error) {
        const code = codeOf(error);
        // The reader has closed the pipe, and wants no more.
        if (code === "EPIPE") return;
        if (code !== "EAGAIN") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  }

  isTerminal(descriptor: 1 | 2): boolean {
    return fstatSync(descriptor).isCharacterDevice() && (descriptor === 1 ? process.stdout : process.stderr).isTTY;
  }
}

/** Returns the same caller with different standard input. */
export function withInput(base: Caller, input: string): Caller {
  return Object.create(base, { readInput: { value: () => Promise.resolve(input) } });
}

let current: Caller = new Parent();

export const caller = (): Caller => current;

export function setCaller(next: Caller): void {
  current = next;
}
