/** `acclower server`: shows and stops the user's resident compilers. */
import { Buffer } from "node:buffer";
import { lstatSync, readdirSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { print } from "../output.ts";
import { block, FRAME_BYTES } from "../server/frames.ts";
import type { ServerState } from "../server/index.ts";

/** A server does not answer while it is compiling. */
const PATIENCE_MILLISECONDS = 500;

type Answer = (ServerState & { readonly processId: number }) | "busy" | "gone";

export function command(): Command {
  return new Command("server")
    .description("show or stop the resident compilers")
    .addArgument(new Argument("[action]", "what to do").choices(["status", "stop"]).default("status"))
    .addHelpText("after", "\nExample:\n  acclower server stop")
    .action(run);
}

/** Lists the servers' sockets. They are in the folder that the client chooses, which must belong to the user alone. */
function sockets(): string[] {
  const { ACCLOWER_SERVER: chosen = "", XDG_RUNTIME_DIR: base = "" } = process.env;
  const user = process.geteuid?.();
  const folder = chosen.startsWith("/") ? chosen : join(base.startsWith("/") ? base : "/tmp", `acclower-${user}`);
  const status = lstatSync(folder, { throwIfNoEntry: false });
  if (!status?.isDirectory() || status.uid !== user || (status.mode & 0o077) !== 0) return [];
  const names = readdirSync(folder).filter((name) => /^[\da-f]{16}-\d+$/.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** Sends a request to a server. A server that is told to stop closes the connection only when it exits. */
function ask(path: string, request: "describe" | "stop"): Promise<Answer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const socket = connect(path, () => socket.write(block(request)));
    if (request === "describe") {
      socket.setTimeout(PATIENCE_MILLISECONDS, () => {
        resolve("busy");
        socket.destroy();
      });
    }
    socket.on("data", (chunk: Buffer) => chunks.push(chunk));
    socket.on("error", ({ code }: NodeJS.ErrnoException) => code === "ECONNREFUSED" && rmSync(path, { force: true }));
    socket.on("close", () => {
      const bytes = Buffer.concat(chunks);
      if (bytes.length <= 2 * FRAME_BYTES) return resolve("gone");
      const state: ServerState = JSON.parse(bytes.toString("utf8", 2 * FRAME_BYTES));
      resolve({ ...state, processId: bytes.readUInt32LE(FRAME_BYTES / 2) });
    });
  });
}

const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? "" : "s"}`;

function describe(answer: Exclude<Answer, "gone">): string {
  if (answer === "busy") return "a server is compiling\n";
  const { processId, calls, bytes, idleSeconds, packageRoot } = answer;
  const facts = [counted(calls, "call"), `${Math.round(bytes / 2 ** 20)} MB`, `idle for ${idleSeconds} s`];
  return `process ${processId}: ${facts.join(", ")}, from ${packageRoot}\n`;
}

async function run(action: "status" | "stop"): Promise<void> {
  const answers = await Promise.all(sockets().map((path) => ask(path, action === "stop" ? "stop" : "describe")));
  const running = answers.filter((answer) => answer !== "gone");
  if (running.length === 0) print("no server is running\n");
  else print(action === "stop" ? `stopped ${counted(running.length, "server")}\n` : running.map(describe).join(""));
}
