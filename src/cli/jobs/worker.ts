/** What a worker thread does. It serves one run at a time. */
import { JobRunner, type Outcome, type Task } from "../../driver/job.ts";
import { diskWorkspace } from "../../node/environment.ts";
import { loadJob, type JobName, type SettingsOf, type ValueOf } from "./index.ts";
import { ModuleLog } from "./module-log.ts";

export interface WorkRequest {
  /** The run's number, which is unique among runs. */
  readonly run: number;
  readonly name: JobName;
  readonly settings: SettingsOf<JobName>;
  readonly task: Task;
  readonly modules: SharedArrayBuffer;
  readonly modulesLength: number;
}

interface Run {
  readonly id: number;
  readonly runner: JobRunner<SettingsOf<JobName>, ValueOf<JobName>>;
  readonly log: ModuleLog;
}

let current: Run | undefined;
/** Requests are sent ahead, so that the thread is never idle, but are done one at a time. */
let queue: Promise<unknown> = Promise.resolve();

async function serve({ run, name, settings, task, modules, modulesLength }: WorkRequest): Promise<Outcome<unknown>> {
  if (current?.id !== run) {
    const runner = new JobRunner(diskWorkspace(), await loadJob(name), settings);
    current = { id: run, runner, log: new ModuleLog(modules) };
  }
  const { runner, log } = current;
  runner.learn(log.readUpTo(modulesLength));
  return runner.run(task);
}

export function work(request: WorkRequest): Promise<unknown> {
  const outcome = queue.then(() => serve(request));
  queue = outcome.catch(() => undefined);
  return outcome;
}
