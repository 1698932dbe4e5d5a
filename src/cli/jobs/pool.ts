/** The worker threads of one run. */
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Tinypool } from "tinypool";
import type { Outcome, Task } from "../../driver/job.ts";
import { packageRoot } from "../../node/package.ts";
import type { ModuleFile } from "../../openacc/front-end.ts";
import { errorWithoutSite } from "../../source/resolved.ts";
import type { JobName, SettingsOf, ValueOf } from "./index.ts";
import { ModuleLog } from "./module-log.ts";
import type { WorkRequest } from "./worker.ts";

/** The main thread works too, and cannot hand out tasks meanwhile, so each worker holds a few. */
export const tasksPerWorker = 3;

/** Enough for nesting far beyond real code. */
const stackSizeMb = 64;

export function defaultThreads(): number {
  return Math.min(availableParallelism(), 16);
}

export class Pool<N extends JobName> {
  private readonly log = new ModuleLog();
  private readonly threads: Promise<Tinypool>;

  constructor(
    readonly size: number,
    private readonly name: N,
    private readonly settings: SettingsOf<N>,
  ) {
    const options = {
      filename: join(packageRoot, "bin", "worker.js"),
      minThreads: size,
      maxThreads: size,
      concurrentTasksPerWorker: tasksPerWorker,
      useAtomics: false,
      argv: process.argv.slice(2),
      resourceLimits: { stackSizeMb, maxYoungGenerationSizeMb: 192 },
    };
    this.threads = import("tinypool").then(({ Tinypool }) => new Tinypool(options));
  }

  async started(): Promise<void> {
    await this.threads;
  }

  async run(task: Task, published: readonly ModuleFile[]): Promise<Outcome<ValueOf<N>>> {
    const { name, settings, log } = this;
    log.write(published);
    const request: WorkRequest = { name, settings, task, modules: log.memory, modulesLength: log.length };
    try {
      return (await (await this.threads).run(request)) as Outcome<ValueOf<N>>;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      return { diagnostics: [errorWithoutSite("limit", `ran out of memory on '${task.input.path}'`)], moduleFiles: [] };
    }
  }

  async close(): Promise<void> {
    await (await this.threads).destroy();
  }
}
