/**
 * A program that is being edited. It keeps each file's summary, and reanalyses only the files that a change affects.
 */
import { sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import { checkJob, forChecking, programDiagnostics, type CheckedFile, type CheckOptions } from "../driver/check.ts";
import type { Input } from "../driver/inputs.ts";
import { JobRunner, type Job, type Outcome } from "../driver/job.ts";
import { orderModules } from "../driver/module-order.ts";
import { Overlay } from "../driver/overlay.ts";
import type { Workspace } from "../driver/workspace.ts";
import { UsageError } from "../source/failure.ts";
import { errorWithoutSite, type ResolvedDiagnostic } from "../source/resolved.ts";
import { dependencyKey, ModuleStore } from "./modules.ts";

interface Entry extends CheckedFile {
  /** The files that the analysis read or looked for, each by its `dependencyKey`. */
  readonly dependencies: ReadonlySet<string>;
}

/** The limit on analyses of one file after a change. Without it, modules that use each other would never settle. */
const MOST_PASSES = 8;

/** All paths are absolute. */
export class Project {
  readonly files: Overlay;
  readonly modules = new ModuleStore();
  private readonly entries = new Map<string, Entry>();
  /**
   * The files that the user has just changed. They are analysed before the stale ones, which only depend on a change.
   */
  private readonly urgent = new Set<string>();
  private readonly stale = new Set<string>();
  private readonly passes = new Map<string, number>();
  private working: Promise<void> | undefined;

  constructor(
    private readonly workspace: Workspace,
    readonly options: CheckOptions,
    private readonly publish: (diagnostics: readonly ResolvedDiagnostic[]) => void,
  ) {
    this.files = new Overlay(workspace.environment.files);
  }

  get checked(): CheckedFile[] {
    return [...this.entries.values()];
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  /** Returns the input at a path, or else an input that includes the file. */
  inputReading(path: string): Input | undefined {
    return (this.entries.get(path) ?? [...this.entries.values()].find(({ dependencies }) => dependencies.has(path)))
      ?.input;
  }

  /** Replaces the program's list of files. */
  async setInputs(inputs: readonly Input[]): Promise<void> {
    const paths = new Set(inputs.map(({ path }) => path));
    for (const path of this.entries.keys()) if (!paths.has(path)) this.remove(path);
    const changed = inputs.filter(
      (input) => JSON.stringify(input) !== JSON.stringify(this.entries.get(input.path)?.input),
    );
    for (const input of changed) this.entries.set(input.path, { input, diagnostics: [], dependencies: new Set() });

    const { needs } = await orderModules(changed, this.files.over(this.workspace));
    const visited = new Set<number>();
    const visit = (index: number): void => {
      if (visited.has(index)) return;
      visited.add(index);
      for (const needed of needs[index].keys()) visit(needed);
      this.stale.add(changed[index].path);
    };
    for (const index of changed.keys()) visit(index);
    this.wake();
  }

  private remove(path: string): void {
    this.entries.delete(path);
    for (const name of this.modules.update(path, [])) this.invalidate(name);
  }

  /** Records that a file has been changed, created or deleted. */
  changed(path: string): void {
    if (this.entries.has(path) && !this.stale.has(path)) this.urgent.add(path);
    this.invalidate(dependencyKey(path));
    const [first] = this.stale;
    if (!this.entries.has(path) && first !== undefined) this.urgent.add(first);
    this.wake();
  }

  /** Returns the inputs that have read, or looked for, a file at any depth in a folder. */
  private readersBelow(folder: string): string[] {
    const isBelow = (key: string): boolean => key.startsWith(folder + sep);
    return [...this.entries].flatMap(([path, { dependencies }]) => ([path, ...dependencies].some(isBelow) ? path : []));
  }

  readsBelow(folder: string): boolean {
    return this.readersBelow(folder).length > 0;
  }

  /** Records that a folder has been created or deleted. */
  changedBelow(folder: string): void {
    for (const path of this.readersBelow(folder)) {
      // A deleted file is about to leave the program, and must not be reported as unreadable.
      if (this.files.stamp(path) !== undefined) this.stale.add(path);
    }
    this.wake();
  }

  private invalidate(key: string): void {
    for (const [path, { dependencies }] of this.entries) if (dependencies.has(key)) this.stale.add(path);
  }

  /** Waits until every change has been analysed, and its diagnostics published. */
  async settled(): Promise<void> {
    while (this.working) await this.working;
  }

  private wake(): void {
    this.passes.clear();
    this.working ??= this.work();
  }

  /** Analyses the changed files. It yields to messages between files, so that a burst of edits is analysed once. */
  private async work(): Promise<void> {
    const { urgent, stale } = this;
    try {
      for (let published = false; !published || urgent.size + stale.size > 0;) {
        await setImmediate();
        const [path] = urgent.size > 0 ? urgent : stale;
        const wasUrgent = urgent.delete(path);
        stale.delete(path);
        await this.check(path);
        published = urgent.size === 0 && (wasUrgent || stale.size === 0);
        if (published) this.publish(programDiagnostics(this.checked, this.options));
      }
    } finally {
      this.working = undefined;
    }
  }

  private async check(path: string): Promise<void> {
    const input = this.entries.get(path)?.input;
    const passes = (this.passes.get(path) ?? 0) + 1;
    if (!input || passes > MOST_PASSES) return;
    this.passes.set(path, passes);
    const dependencies = new Set<string>();
    const { diagnostics, value, moduleFiles } = await this.run(input, checkJob, undefined, dependencies);
    if (this.entries.get(path)?.input !== input) return;
    this.entries.set(path, { input, diagnostics, value, dependencies });
    for (const name of this.modules.update(path, moduleFiles)) this.invalidate(name);
    if (!this.urgent.has(path) && moduleFiles.length > 0) this.stale.delete(path);
  }

  /** Analyses the current text of one input, and runs a job on the result. */
  async run<Settings, Value>(
    input: Input,
    job: Job<Settings, Value>,
    settings: Settings,
    dependencies = new Set<string>(),
  ): Promise<Outcome<Value>> {
    const { environment, parser } = this.workspace;
    const files = this.modules.filesFor(input.path, this.files, dependencies);
    const runner = new JobRunner({ environment: { ...environment, files }, parser }, job, settings);
    try {
      return await runner.run({ input: forChecking(input), chosenModules: new Map() });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return { diagnostics: [errorWithoutSite("file", `on '${input.path}': ${error.message}`)], moduleFiles: [] };
    }
  }
}
