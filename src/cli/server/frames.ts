/**
 * What passes between the client, client/client.c, and a server. Both are of one build, so there is no version.
 *
 * The server sends frames: a kind and a number, of four bytes each, and for some kinds that many bytes. The client sends
 * blocks: a length of four bytes, and that many bytes. Its first block is a request, and a second is standard input.
 */
import { Buffer } from "node:buffer";
import type { Socket } from "node:net";

export const frameKinds = {
  /** The first frame. Its number is the server's process ID. */
  greeting: "P",
  stdout: "1",
  stderr: "2",
  status: "S",
  /** Asks for standard input. The number is the most that is wanted. */
  input: "I",
  /** A final frame: the command has ended, and the number is its status. */
  exit: "E",
  /**
   * A final frame: the client must run a program. The bytes are its path and its arguments, each ended by a zero byte.
   */
  program: "X",
} as const;

export const FRAME_BYTES = 8;
const LENGTH_BYTES = 4;

export function frame(kind: keyof typeof frameKinds, content: number | Uint8Array): Buffer {
  const isNumber = typeof content === "number";
  const bytes = Buffer.allocUnsafe(FRAME_BYTES + (isNumber ? 0 : content.length));
  bytes.writeUInt32LE(frameKinds[kind].charCodeAt(0));
  bytes.writeUInt32LE(isNumber ? content : content.length, LENGTH_BYTES);
  if (!isNumber) bytes.set(content, FRAME_BYTES);
  return bytes;
}

export function block(text: string): Buffer {
  const bytes = Buffer.from(`\0\0\0\0${text}`);
  bytes.writeUInt32LE(bytes.length - LENGTH_BYTES);
  return bytes;
}

/** Reads one block. The promise never settles if the client disconnects first. */
export function readBlock(socket: Socket): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let received = 0;
    let wanted = Infinity;
    socket.on("data", function take(chunk: Buffer) {
      chunks.push(chunk);
      received += chunk.length;
      if (wanted === Infinity && received >= LENGTH_BYTES) wanted = LENGTH_BYTES + Buffer.concat(chunks).readUInt32LE();
      if (received < wanted) return;
      socket.off("data", take);
      resolve(Buffer.concat(chunks).subarray(LENGTH_BYTES));
    });
  });
}

/** A command to run, and the circumstances of the process that asks for it. */
export interface Call {
  readonly kind: "call";
  readonly processId: number;
  readonly umask: number;
  readonly terminals: Readonly<Record<1 | 2, boolean>>;
  readonly args: string[];
  /** Each is `NAME=VALUE`. */
  readonly environment: readonly string[];
}

export type Request = Call | { readonly kind: "describe" | "stop" };

/** A request is a line of words. For a call, its arguments and its environment follow, each after a zero byte. */
export function parseRequest(bytes: Buffer): Request {
  const [head, ...strings] = bytes.toString().split("\0");
  const [kind, ...numbers] = head.split(" ");
  if (kind !== "call") return { kind: kind === "stop" ? "stop" : "describe" };
  const [processId, umask, stdout, stderr, count] = numbers.map(Number);
  const terminals = { 1: stdout === 1, 2: stderr === 1 };
  return { kind, processId, umask, terminals, args: strings.slice(0, count), environment: strings.slice(count) };
}
