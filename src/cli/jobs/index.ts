/** What commands do with each analysed file. A worker finds its job here by name. */
import type { Job } from "../../driver/job.ts";

const jobs = {
  remarks: async () => (await import("../../driver/remarks.ts")).remarksJob,
  check: async () => (await import("../../driver/check.ts")).thoroughCheckJob,
  compile: async () => (await import("./compile.ts")).compileJob,
  lower: async () => (await import("./lower.ts")).lowerJob,
};

export type JobName = keyof typeof jobs;
type Loaded<N extends JobName> = Awaited<ReturnType<(typeof jobs)[N]>>;
export type SettingsOf<N extends JobName> = Parameters<Loaded<N>>[1];
export type ValueOf<N extends JobName> = Awaited<ReturnType<Loaded<N>>>;

export function loadJob<N extends JobName>(name: N): Promise<Job<SettingsOf<N>, ValueOf<N>>> {
  const loaders: { [Name in JobName]: () => Promise<Job<SettingsOf<Name>, ValueOf<Name>>> } = jobs;
  return loaders[name]();
}
