/** Runs golden-file tests, in this process or a few long-lived ones, so that the compiler warms up once in each. */
import { join, resolve } from "node:path";
import type { Tinypool } from "tinypool";
import { packageRoot } from "../node/package.ts";
import type { GoldenTest } from "./find.ts";
import { judge, type Capture, type Capturer, type Verdict } from "./judge.ts";

export interface RunnerOptions {
  readonly jobs: number;
  /** Whether to record the tests' output, instead of failing where it differs. */
  readonly update: boolean;
  /** The time limit for one run, in seconds. */
  readonly timeout?: number;
  /** The plugins to load in each command that runs passes. */
  readonly plugins?: readonly string[];
}

const RUNS_PASSES = ["opt", "compile", "build", "run"];

/** This is thrown when a run times out or its process fails. */
class Stopped extends Error {}

export class Runner {
  private readonly pool: Promise<Tinypool> | undefined;

  /**
   * `captureHere` runs a command in this process. That is enough unless several must run at once, or a run may have to
   * be stopped.
   */
  constructor(
    private readonly options: RunnerOptions,
    private readonly captureHere: Capturer,
  ) {
    if (options.jobs === 1 && options.timeout === undefined) return;
    // The workers are processes, since threads cannot each have their own working folder.
    const settings = { filename: join(packageRoot, "bin", "test-worker.js"), runtime: "child_process" } as const;
    const size = { minThreads: options.jobs, maxThreads: options.jobs };
    this.pool = import("tinypool").then(({ Tinypool }) => new Tinypool({ ...settings, ...size }));
  }

  /** Runs no more than `jobs` at once, so that no test's time runs out while it waits. */
  async runAll(tests: readonly GoldenTest[], report: (verdict: Verdict) => void): Promise<void> {
    const verdicts: Verdict[] = [];
    const queue = tests.entries();
    let reported = 0;
    const work = async (): Promise<void> => {
      for (const [position, test] of queue) {
        verdicts[position] = await this.run(test);
        while (verdicts[reported]) report(verdicts[reported++]);
      }
    };
    await Promise.all(Array.from({ length: this.options.jobs }, work));
  }

  async run(test: GoldenTest): Promise<Verdict> {
    await this.pool;
    const start = Date.now();
    try {
      return { ...(await this.judge(test)), seconds: (Date.now() - start) / 1000 };
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      return { path: test.path, outcome: "failed", summary: error.message };
    }
  }

  /** A test with both `RUN:` lines and a golden file must satisfy both. */
  private async judge(test: GoldenTest): Promise<Verdict> {
    const { path, script, runs } = test;
    const scripted = script && (await (await import("./lit/run.ts")).runScript(path, script, this.capture));
    if (scripted && (scripted.outcome === "failed" || runs.length === 0)) return scripted;
    const captures: Capture[] = [];
    for (const [command, ...rest] of runs) {
      // Locations would tie a golden file to its source's line numbers, and to where the headers are.
      const args = [command, ...(command === "compile" ? ["--no-mlir-print-debuginfo"] : []), ...rest];
      captures.push(await this.capture({ folder: resolve(test.folder), args }));
    }
    const compared = judge(test, captures, this.options.update);
    return compared.outcome === "passed" ? (scripted ?? compared) : compared;
  }

  private readonly capture: Capturer = async (given) => {
    const { timeout, plugins = [] } = this.options;
    const [command, ...rest] = given.args;
    const loading = RUNS_PASSES.includes(command) ? plugins.map((path) => `--load-pass-plugin=${path}`) : [];
    const request = { ...given, args: [command, ...loading, ...rest] };
    const pool = await this.pool;
    const signal = timeout === undefined ? undefined : AbortSignal.timeout(timeout * 1000);
    try {
      return await (pool ? pool.run(request, { signal }) : this.captureHere(request));
    } catch (error) {
      throw new Stopped(signal?.aborted ? `took more than ${timeout} seconds` : `its process failed: ${error}`);
    }
  };

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }
}
