/** Runs a job for each input. Worker threads start only once it is clear that they will repay their start-up time. */
import type { Input } from "../../driver/inputs.ts";
import { JobRunner, type Outcome, type Task } from "../../driver/job.ts";
import { orderModules } from "../../driver/module-order.ts";
import { Schedule, type Report } from "../../driver/schedule.ts";
import { caller } from "../../node/caller.ts";
import { diskWorkspace } from "../../node/environment.ts";
import { fileSize } from "../../node/files.ts";
import { Progress } from "../progress.ts";
import { loadJob, type JobName, type SettingsOf, type ValueOf } from "./index.ts";
import type { Pool } from "./pool.ts";

/** A worker must load and warm up the compiler for itself, so it pays only if about this much work is left. */
const millisecondsPerWorker = 1500;
/** A server's workers serve its later runs too. */
const millisecondsPerKeptWorker = 400;
const filesForWarmWorkers = 8;
/** Before this much time has passed, the time per file reflects our own warm-up more than the files. */
const millisecondsToJudge = 150;

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** The densest code needs about this many bytes of heap for each byte of source. */
const heapPerByte = 1000;

async function mayExhaustHeap({ input: { path, text } }: Task): Promise<boolean> {
  const needed = (text?.length ?? fileSize(path) ?? 0) * heapPerByte;
  return needed > 2 ** 28 && needed > (await import("node:v8")).getHeapStatistics().heap_size_limit;
}

class Run<N extends JobName> {
  private pool: Pool<N> | undefined;
  private capacity = 0;
  private readonly running = new Set<Promise<void>>();
  private readonly start = Date.now();
  private doneHere = 0;

  /** `threads` includes this thread. If it is undefined, the number is chosen from the work that is left. */
  constructor(
    private readonly name: N,
    private readonly settings: SettingsOf<N>,
    private readonly schedule: Schedule<ValueOf<N>>,
    private readonly runner: JobRunner<SettingsOf<N>, ValueOf<N>>,
    private readonly threads: number | undefined,
  ) {}

  async complete(progress: Progress): Promise<void> {
    const { schedule, running } = this;
    try {
      while (schedule.remaining > 0) {
        progress.show(schedule.remaining);
        if (!this.pool && schedule.readyCount > 1) await this.considerWorkers();
        const own = schedule.take();
        if (this.pool) {
          this.feedWorkers(this.pool);
          await nextTurn();
        }
        if (own) schedule.finish(own[0], await this.runHere(own[1]));
        else if (running.size > 0) await Promise.race(running);
      }
    } finally {
      progress.clear();
      await this.pool?.close(running.size === 0);
    }
  }

  private async considerWorkers(): Promise<void> {
    const elapsed = Date.now() - this.start;
    const left = elapsed < millisecondsToJudge ? 0 : (elapsed / (this.doneHere + 2)) * this.schedule.remaining;
    const { remaining } = this.schedule;
    const worth = Math.floor(left / (caller().isClient ? millisecondsPerKeptWorker : millisecondsPerWorker));
    const mayBeWarm = caller().isClient && remaining >= filesForWarmWorkers;
    if (this.threads === undefined ? worth === 0 && !mayBeWarm : this.threads === 1) return;
    const { Pool, defaultThreads, tasksPerWorker, warmWorkers } = await import("./pool.ts");
    const wanted = Math.min(
      this.threads === undefined ? Math.min(worth, defaultThreads() - 1) : this.threads - 1,
      remaining - 1,
    );
    const size = this.threads === undefined ? Math.max(wanted, warmWorkers()) : wanted;
    if (size === 0) return;
    this.pool = new Pool(size, this.name, this.settings);
    this.capacity = size * tasksPerWorker;
    await this.pool.started();
  }

  private feedWorkers(pool: Pool<N>): void {
    const { schedule, running } = this;
    while (running.size < Math.min(this.capacity, schedule.readyCount * 2)) {
      const taken = schedule.take();
      if (!taken) return;
      this.delegate(pool, ...taken);
    }
  }

  private delegate(pool: Pool<N>, index: number, task: Task): void {
    const { schedule, running } = this;
    const work: Promise<void> = pool.run(task, schedule.published).then((outcome) => {
      schedule.finish(index, outcome);
      running.delete(work);
    });
    // A failure stays in `running`, and surfaces when this thread waits there.
    work.catch(() => undefined);
    running.add(work);
  }

  private async runHere(task: Task): Promise<Outcome<ValueOf<N>>> {
    this.runner.learn(this.schedule.published);
    const outcome = (await mayExhaustHeap(task)) ? undefined : await this.runner.run(task);
    this.doneHere++;
    if (outcome && !outcome.overflowed) return outcome;
    // A worker has a much larger stack, and this process survives if a worker runs out of memory.
    this.pool ??= new (await import("./pool.ts")).Pool(1, this.name, this.settings);
    return this.pool.run(task, this.schedule.published);
  }
}

/**
 * Runs a job for each input. `report` receives the outcomes in the order of the inputs, however many threads there are.
 * With `inTurn`, only one job runs at a time.
 */
export async function runJobs<N extends JobName>(
  inputs: readonly Input[],
  name: N,
  settings: SettingsOf<N>,
  report: Report<ValueOf<N>>,
  inTurn = false,
): Promise<void> {
  const workspace = diskWorkspace();
  const progress = new Progress(inputs.length);
  const schedule = new Schedule<ValueOf<N>>(
    inputs,
    await orderModules(inputs, workspace),
    workspace,
    (outcome, input) => {
      progress.clear();
      report(outcome, input);
    },
  );
  const runner = new JobRunner(workspace, await loadJob(name), settings);
  const given = process.env.ACCLOWER_JOBS ?? "";
  const threads = /^[1-9]\d*$/.test(given) ? Number(given) : undefined;
  await new Run(name, settings, schedule, runner, inTurn ? 1 : threads).complete(progress);
}
