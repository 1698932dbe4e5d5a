/** Hands out the inputs of a run so that each comes after the modules that it needs, and reports them in the order given. */
import type { ModuleFile } from "../openacc/front-end.ts";
import { openInput, type Input } from "./inputs.ts";
import { JobRunner, type Job, type Outcome, type Task } from "./job.ts";
import { cycleError, orderModules, type ModuleOrder } from "./module-order.ts";
import type { Workspace } from "./workspace.ts";

export type Report<Value> = (outcome: Outcome<Value>, input: Input) => void;

export class Schedule<Value> {
  /** The module files that only one input defines, in the order in which they were made. */
  readonly published: ModuleFile[] = [];
  /** The inputs that need nothing more. Those before `next` have been taken. */
  private readonly ready: number[] = [];
  private next = 0;
  private finished = 0;
  private reported = 0;
  private readonly faulty = new Set<number>();
  private readonly outcomes = new Map<number, Outcome<Value>>();
  /** For each input, those that it still waits for, and those that wait for it. */
  private readonly awaited: Set<number>[];
  private readonly dependents: number[][];
  /** For each input, the versions of ambiguous module files that it must see. */
  private readonly chosen: Map<string, string>[];

  constructor(
    private readonly inputs: readonly Input[],
    private readonly order: ModuleOrder,
    private readonly workspace: Workspace,
    private readonly report: Report<Value>,
  ) {
    this.awaited = order.needs.map((needs) => new Set(needs.keys()));
    this.dependents = inputs.map(() => []);
    this.chosen = inputs.map(() => new Map());
    this.awaited.forEach((awaited, index) => {
      for (const needed of awaited) this.dependents[needed].push(index);
      if (awaited.size === 0) this.ready.push(index);
    });
  }

  get remaining(): number {
    return this.inputs.length - this.finished;
  }

  get readyCount(): number {
    return this.ready.length - this.next;
  }

  /** Takes an input that can start now, if there is one. */
  take(): [index: number, task: Task] | undefined {
    while (this.readyCount === 0 && this.next === this.finished && this.remaining > 0) this.failCycle();
    if (this.readyCount === 0) return undefined;
    const index = this.ready[this.next++];
    const faultyModule = [...this.order.needs[index]].find(([needed]) => this.faulty.has(needed))?.[1];
    return [index, { input: this.inputs[index], chosenModules: this.chosen[index], faultyModule }];
  }

  finish(index: number, outcome: Outcome<Value>): void {
    if (outcome.faulty) this.faulty.add(index);
    const handedOn = this.chosen[index];
    for (const file of outcome.moduleFiles) {
      if (this.order.ambiguous.has(file.name.replace(/\.s?mod$/, ""))) handedOn.set(file.name, file.text);
      else this.published.push(file);
    }
    for (const dependent of this.dependents[index]) {
      for (const [name, text] of handedOn) this.chosen[dependent].set(name, text);
      if (this.awaited[dependent].delete(index) && this.awaited[dependent].size === 0) this.ready.push(dependent);
    }
    this.finished++;
    this.outcomes.set(index, outcome);
    for (let first = this.outcomes.get(this.reported); first; first = this.outcomes.get(this.reported)) {
      this.outcomes.delete(this.reported);
      this.report(first, this.inputs[this.reported++]);
    }
  }

  /**
   * Reports a cycle of modules. If nothing is running and nothing is ready, following what each input waits for must
   * lead into one.
   */
  private failCycle(): void {
    const path = new Set<number>();
    let index = this.awaited.findIndex(({ size }) => size > 0);
    while (!path.has(index)) {
      path.add(index);
      [index] = this.awaited[index];
    }
    const cycle = [...path].slice([...path].indexOf(index));
    const error = cycleError(cycle, this.order, this.inputs, openInput(this.inputs[index], this.workspace.environment));
    for (const member of cycle) {
      this.awaited[member].clear();
      this.ready.push(member);
    }
    this.next += cycle.length;
    for (const member of cycle) this.finish(member, { diagnostics: member === index ? [error] : [], moduleFiles: [] });
  }
}

/** Runs a job for each input, all on this thread. */
export async function runInOrder<Settings, Value>(
  inputs: readonly Input[],
  workspace: Workspace,
  job: Job<Settings, Value>,
  settings: Settings,
  report: Report<Value>,
): Promise<void> {
  const schedule = new Schedule(inputs, await orderModules(inputs, workspace), workspace, report);
  const runner = new JobRunner(workspace, job, settings);
  for (let taken = schedule.take(); taken; taken = schedule.take()) {
    runner.learn(schedule.published);
    schedule.finish(taken[0], await runner.run(taken[1]));
  }
}
