/** The server's view of a client, which is the `Caller` of the command that runs for it. */
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import type { Caller, Stream } from "../../node/caller.ts";
import { frame, readBlock, type Call } from "./frames.ts";

/** Matches the paths that mean something different in each process. */
const OWN_PATH = /\/dev\/(?:std(?:in|out|err)|tty|fd)\b|\/proc\/(?:thread-)?self\/(?!cwd\b)/;

export class Client implements Caller {
  readonly isClient = true;
  /** The frame that ends the call, if it is not the status. */
  ending: Buffer | undefined;

  constructor(
    private readonly socket: Socket,
    private readonly call: Call,
  ) {}

  /** Adopts the client's folder, environment and umask. Returns false if the command needs a process of its own. */
  impersonate(): boolean {
    const { processId, umask, args, environment } = this.call;
    if (args.some((arg) => OWN_PATH.test(arg))) return false;
    try {
      process.chdir(`/proc/${processId}/cwd`);
    } catch {
      // The client has gone, or may not enter its own folder.
      return false;
    }
    process.umask(umask);
    process.argv.splice(2, Infinity, ...args);
    setEnvironment(environment);
    return true;
  }

  write(stream: Stream, bytes: Uint8Array): void {
    if (bytes.length > 0) this.socket.write(frame(stream, bytes));
  }

  isTerminal(descriptor: 1 | 2): boolean {
    return this.call.terminals[descriptor];
  }

  async readInput(most: number): Promise<string> {
    this.socket.write(frame("input", most));
    return (await readBlock(this.socket)).toString("latin1");
  }

  takeProgram(path: string, command: readonly string[]): void {
    this.ending = frame("program", Buffer.from([path, ...command, ""].join("\0")));
  }

  /** Exits the server, which no code can catch. The client then runs the command itself. */
  leave(): never {
    process.exit();
  }

  checkPath(path: string, isPlain: boolean): void {
    if (isPlain ? OWN_PATH.test(path) : path !== "/dev/null") this.leave();
  }

  checkPresent(): void {
    if (!existsSync(`/proc/${this.call.processId}/cwd`)) process.exit();
  }
}

/**
 * The environment that was last applied to `process.env`. Reading that is slow, and most calls have the same one as the
 * call before.
 */
let applied: readonly string[] | undefined;

function setEnvironment(environment: readonly string[]): void {
  const nameOf = (entry: string): string => entry.slice(0, entry.indexOf("="));
  const before = new Set(applied ?? Object.entries(process.env).map((entry) => entry.join("=")));
  const after = new Set(environment);
  for (const entry of before) if (!after.has(entry)) delete process.env[nameOf(entry)];
  for (const entry of after) if (!before.has(entry)) process.env[nameOf(entry)] = entry.slice(entry.indexOf("=") + 1);
  applied = environment;
}
