/** Whoever ran the command: the parent of this process, or a client of the resident compiler. */
import { fstatSync, writeSync } from "node:fs";

/** `status` is the terminal's last line, which shows progress on standard error. */
export type Stream = "stdout" | "stderr" | "status";

export interface Caller {
  /** Throws what the system does. */
  write(stream: Stream, bytes: Uint8Array): void;
  isTerminal(descriptor: 1 | 2): boolean;

  // The rest is only for a caller that is another process than the parent.

  /** This process outlives the call, so what it warms up serves later ones. */
  readonly isClient?: true;
  /** Standard input as a byte string. It stops soon after `most` bytes. */
  readInput?(most: number): Promise<string>;
  /** Leaves it to the caller to run the command that runs a program, and then to remove the program and its folder. */
  takeProgram?(path: string, command: readonly string[]): void;
  /** Does not return if the path means something else to the caller. `isPlain` is false of a device or a pipe. */
  checkPath?(path: string, isPlain: boolean): void;
  /** Does not return, and has the caller do the work in a process of its own. */
  leave?(): never;
  /** Does not return if the caller has gone. */
  checkPresent?(): void;
}

/** How many bytes of each stream a server showed before it died. The client passes them on when it starts again. */
function alreadyShown(): Record<Stream, number> {
  const [stdout = 0, stderr = 0] = process.env.ACCLOWER_SHOWN?.split(",").map(Number) ?? [];
  delete process.env.ACCLOWER_SHOWN;
  return { stdout, stderr, status: 0 };
}

/** It writes directly, since setting up Node's streams is slow. */
class Parent implements Caller {
  private readonly toSkip = alreadyShown();

  write(stream: Stream, bytes: Uint8Array): void {
    let written = Math.min(this.toSkip[stream], bytes.length);
    this.toSkip[stream] -= written;
    while (written < bytes.length) {
      try {
        written += writeSync(stream === "stdout" ? 1 : 2, bytes, written);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        // The reader has seen all that it wants.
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

/** The same caller, with other standard input. */
export function withInput(base: Caller, input: string): Caller {
  return Object.create(base, { readInput: { value: () => Promise.resolve(input) } });
}

let current: Caller = new Parent();

export const caller = (): Caller => current;

export function setCaller(next: Caller): void {
  current = next;
}
