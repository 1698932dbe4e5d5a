/** What a worker thread does. It serves one run. */
import { JobRunner, type Outcome, type Task } from "../../driver/job.ts";
import { diskWorkspace } from "../../node/environment.ts";
import { loadJob, type JobName, type SettingsOf, type ValueOf } from "./index.ts";
import { ModuleLog } from "./module-log.ts";

export interface WorkRequest {
  readonly name: JobName;
  readonly settings: SettingsOf<JobName>;
  readonly task: Task;
  readonly modules: SharedArrayBuffer;
  readonly modulesLength: number;
}

let runner: JobRunner<SettingsOf<JobName>, ValueOf<JobName>> | undefined;
let log: ModuleLog | undefined;
/** Requests are sent ahead, so that the thread is never idle, but are done one at a time. */
let queue: Promise<unknown> = Promise.resolve();

async function serve({ name, settings, task, modules, modulesLength }: WorkRequest): Promise<Outcome<unknown>> {
  runner ??= new JobRunner(diskWorkspace(), await loadJob(name), settings);
  log ??= new ModuleLog(modules);
  runner.learn(log.readUpTo(modulesLength));
  return runner.run(task);
}

export function work(request: WorkRequest): Promise<unknown> {
  return (queue = queue.then(() => serve(request)));
}
