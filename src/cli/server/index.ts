/**
 * The resident compiler. A client starts it with a listening socket, and it runs one command at a time, as that client.
 * A client that finds every server taken starts another, and one that loses its server runs the command for itself.
 */
import { Buffer } from "node:buffer";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { packageRoot } from "../../node/package.ts";
import { exitStatus } from "../exit-status.ts";
import { Launcher, type ImportPackage } from "../launch.ts";
import { Client } from "./client.ts";
import { frame, parseRequest, readBlock, type Call } from "./frames.ts";

const LISTENER = 3;
const IDLE_SECONDS = 300;
/** A server that uses more memory than this exits after the current command. */
const MOST_BYTES = 2 ** 30;

/** What `acclower server` shows. */
export interface ServerState {
  readonly calls: number;
  readonly bytes: number;
  readonly idleSeconds: number;
  readonly packageRoot: string;
}

class Server {
  private launcher: Launcher | undefined;
  /** The connection whose command is running. */
  private working: Socket | undefined;
  private timer: NodeJS.Timeout | undefined;
  private calls = 0;
  private lastCall = Date.now();
  private isStopping = false;

  constructor(private readonly importPackage: ImportPackage) {
    this.rest();
  }

  async accept(socket: Socket): Promise<void> {
    socket.on("error", () => undefined);
    socket.on("close", () => this.working === socket && process.exit());
    socket.write(frame("greeting", process.pid));
    const request = parseRequest(await readBlock(socket));
    if (request.kind === "call") {
      if (this.working || this.isStopping) socket.end();
      else await this.run(socket, request);
      return;
    }
    this.isStopping ||= request.kind === "stop";
    socket.write(frame("stdout", Buffer.from(JSON.stringify(this.state))));
    if (!this.isStopping) socket.end();
    else if (!this.working) process.exit();
  }

  private get state(): ServerState {
    const idleSeconds = this.working ? 0 : Math.round((Date.now() - this.lastCall) / 1000);
    return { calls: this.calls, bytes: process.memoryUsage.rss(), idleSeconds, packageRoot };
  }

  private async run(socket: Socket, call: Call): Promise<void> {
    const client = new Client(socket, call);
    if (!client.impersonate()) {
      socket.end();
      return;
    }
    clearTimeout(this.timer);
    this.working = socket;
    this.launcher ??= new Launcher(call.args, this.importPackage, "resident");
    const status = await this.launcher.main.runFor(client, call.args);
    if (this.calls === 0) this.launcher.saveCache();
    await new Promise((resolve) => socket.write(client.ending ?? frame("exit", status), resolve));
    this.working = undefined;
    socket.end();
    this.calls++;
    // After an internal error, none of this process's state can be trusted.
    if (this.isStopping || status === exitStatus.bug || process.memoryUsage.rss() > MOST_BYTES) process.exit();
    this.rest();
  }

  private rest(): void {
    process.chdir("/");
    this.lastCall = Date.now();
    const seconds = Math.min(Number(process.env.ACCLOWER_SERVER_IDLE) || IDLE_SECONDS, 24 * 3600);
    this.timer = setTimeout(() => process.exit(), seconds * 1000);
  }
}

/** Serves calls on the inherited socket, whose path is `path`. */
export function serve(path: string, importPackage: ImportPackage): void {
  process.on("exit", () => rmSync(path, { force: true }));
  const server = new Server(importPackage);
  createServer((socket) => void server.accept(socket)).listen({ fd: LISTENER });
}
