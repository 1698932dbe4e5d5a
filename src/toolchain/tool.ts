/** Runs LLVM's programs. Arguments reach them as an array, never through a shell. */
import { caller } from "../node/caller.ts";
import { spawn, type ChildProcess, type StdioOptions } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { availableParallelism, constants, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { join as shellWords } from "shlex";
import { fileFailure } from "../node/files.ts";
import { Failure } from "../source/failure.ts";
import { findTool, requireTool } from "./find.ts";
import type { Platform } from "./platform.ts";

export class ToolFailure extends Failure {
  constructor(
    readonly tool: string,
    readonly status: number,
    readonly output: string,
  ) {
    super("toolchain", `${tool} failed with status ${status}:\n${output}\n`);
  }
}

interface Exit {
  readonly status: number;
  readonly output: string;
}

interface Running {
  readonly child: ChildProcess;
  readonly exit: Promise<Exit>;
}

function temporaryFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), "acclower-"));
  } catch (error) {
    throw fileFailure("make a folder in", tmpdir(), error);
  }
}

/** Runs the tools of one build, in a temporary folder that is removed when the build ends. */
export class Tools {
  readonly folder: string;
  /** Each tool that has run, with the milliseconds that it took. */
  readonly times: [string, number][] = [];
  private readonly early = new Map<string, Running>();
  private readonly stop = new AbortController();

  /** `show` receives the output of tools that succeed, and each command if `verbose` is set. */
  constructor(
    readonly platform: Platform,
    readonly show: (text: string) => void,
    readonly verbose = false,
  ) {
    this.folder = temporaryFolder();
  }

  /** Runs `work` and then cleans up, even if a signal stops the process meanwhile. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
    const close = (): void => {
      for (const signal of signals) process.off(signal, interrupt);
      process.off("exit", close);
      this.stop.abort();
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    };
    const interrupt = (signal: NodeJS.Signals): void => {
      close();
      process.kill(process.pid, signal);
    };
    for (const signal of signals) process.on(signal, interrupt);
    process.on("exit", close);
    try {
      return await work();
    } finally {
      close();
    }
  }

  private announce(program: string, args: readonly string[], input?: string): void {
    if (this.verbose) this.show(`${shellWords([program, ...args])}${input ? ` < ${shellWords([input])}` : ""}\n`);
  }

  private start(program: string, args: readonly string[], stdio: StdioOptions): Running {
    const child = spawn(program, args, { stdio });
    const kill = (): boolean => child.kill();
    this.stop.signal.addEventListener("abort", kill);
    const pieces: string[] = [];
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding("utf8").on("data", (text: string) => pieces.push(text));
    const exit = new Promise<Exit>((resolve, reject) => {
      child.on("error", (error) => reject(fileFailure("run", program, error)));
      child.on("close", (status, signal) => {
        this.stop.signal.removeEventListener("abort", kill);
        resolve({ status: status ?? 128 + constants.signals[signal ?? "SIGKILL"], output: pieces.join("") });
      });
    });
    return { child, exit };
  }

  /**
   * Starts a tool that is likely to be run with these arguments. It waits for its input, or is killed when the build
   * ends.
   */
  startEarly(name: string, args: readonly string[]): void {
    const program = findTool(name);
    if (!program) return;
    const running = this.start(program, args, "pipe");
    // If the process is used, its exit status reports any failure.
    running.exit.catch(() => undefined);
    running.child.stdin?.on("error", () => undefined);
    this.early.set(shellWords([program, ...args]), running);
  }

  private finish(program: string, args: readonly string[], input?: string): Promise<Exit> {
    const command = shellWords([program, ...args]);
    const early = this.early.get(command);
    if (early && input !== undefined) {
      this.early.delete(command);
      early.child.stdin?.end(readFileSync(input));
      return early.exit;
    }
    const stdin = input === undefined ? "ignore" : openSync(input, "r");
    const { exit } = this.start(program, args, [stdin, "pipe", "pipe"]);
    if (stdin !== "ignore") closeSync(stdin);
    return exit;
  }

  /** Runs a tool and returns its output. If the tool fails, this throws a `ToolFailure` that quotes the output. */
  async output(name: string, args: readonly string[], input?: string): Promise<string> {
    const program = requireTool(name);
    this.announce(program, args, input);
    const start = Date.now();
    const { status, output } = await this.finish(program, args, input);
    this.times.push([name, Date.now() - start]);
    if (status === 0) return output;
    throw new ToolFailure(name, status, output.trimEnd());
  }

  /** Runs a tool and shows its output. `input` is a file for its standard input. */
  async run(name: string, args: readonly string[], input?: string): Promise<void> {
    const output = await this.output(name, args, input);
    if (output) this.show(output);
  }

  private commandFor(program: string, args: readonly string[]): string[] {
    return [...this.platform.launcher(), program, ...args];
  }

  /** Runs the user's program with no input, and passes on what it prints. */
  async recordProgram(path: string, args: readonly string[], print: (text: string) => void): Promise<number> {
    const [program, ...words] = this.commandFor(path, args);
    const { child, exit } = this.start(program, words, ["ignore", "pipe", "pipe"]);
    child.stdout?.on("data", print);
    child.stderr?.on("data", this.show);
    return (await exit).status;
  }

  /** Runs the user's program on the caller's standard streams. As in a shell, a signal gives 128 plus its number. */
  async runProgram(path: string, args: readonly string[]): Promise<number> {
    const client = caller();
    if (!client.takeProgram) {
      const [program, ...words] = this.commandFor(path, args);
      this.announce(program, words);
      return (await this.start(program, words, "inherit").exit).status;
    }
    const kept = join(temporaryFolder(), basename(path));
    renameSync(path, kept);
    const command = this.commandFor(kept, args);
    this.announce(command[0], command.slice(1));
    client.takeProgram(kept, command);
    return 0;
  }
}

/** Runs `work` on each item, on as many at a time as there are cores. */
export async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values();
  const lanes = Array.from({ length: Math.min(availableParallelism(), 8) }, async () => {
    for (const item of queue) await work(item);
  });
  await Promise.all(lanes);
}
