/** The worker threads of one run. A server keeps them for the next, since they take seconds to warm up. */
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { SHARE_ENV } from "node:worker_threads";
import type { Tinypool } from "tinypool";
import type { Outcome, Task } from "../../driver/job.ts";
import { caller } from "../../node/caller.ts";
import { packageRoot } from "../../node/package.ts";
import type { ModuleFile } from "../../openacc/front-end.ts";
import { codeOf } from "../../source/errors.ts";
import { errorWithoutSite } from "../../source/resolved.ts";
import type { JobName, SettingsOf, ValueOf } from "./index.ts";
import { ModuleLog } from "./module-log.ts";
import type { WorkRequest } from "./worker.ts";

/** The main thread works too, and cannot hand out tasks meanwhile, so each worker holds a few. */
export const tasksPerWorker = 3;

/** This stack is enough for nesting far deeper than that of real code. */
const stackSizeMb = 64;

export function defaultThreads(): number {
  return Math.min(availableParallelism(), 16);
}

let kept: { readonly size: number; readonly threads: Promise<Tinypool> } | undefined;
let runs = 0;

export const warmWorkers = (): number => kept?.size ?? 0;

async function startThreads(size: number): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  return new Tinypool({
    filename: join(packageRoot, "bin", "worker.js"),
    minThreads: size,
    maxThreads: size,
    concurrentTasksPerWorker: tasksPerWorker,
    useAtomics: false,
    argv: process.argv.slice(2),
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- Tinypool passes this on to Node.
    env: SHARE_ENV as unknown as Record<string, string>,
    resourceLimits: { stackSizeMb, maxYoungGenerationSizeMb: 192 },
  });
}

export class Pool<N extends JobName> {
  private readonly id = runs++;
  private readonly log = new ModuleLog();
  private readonly threads: Promise<Tinypool>;

  constructor(
    readonly size: number,
    private readonly name: N,
    private readonly settings: SettingsOf<N>,
  ) {
    if (kept && kept.size !== size) void kept.threads.then((threads) => threads.destroy());
    this.threads = kept?.size === size ? kept.threads : startThreads(size);
    kept = undefined;
  }

  async started(): Promise<void> {
    await this.threads;
  }

  async run(task: Task, published: readonly ModuleFile[]): Promise<Outcome<ValueOf<N>>> {
    const { name, settings, log } = this;
    log.write(published);
    const request: WorkRequest = { run: this.id, name, settings, task, modules: log.memory, modulesLength: log.length };
    try {
      const threads = await this.threads;
      return await threads.run(request);
    } catch (error) {
      if (codeOf(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      return { diagnostics: [errorWithoutSite("limit", `ran out of memory on '${task.input.path}'`)], moduleFiles: [] };
    }
  }

  async close(isIdle: boolean): Promise<void> {
    if (isIdle && caller().isClient) kept = { size: this.size, threads: this.threads };
    else await (await this.threads).destroy();
  }
}
