/** Runs a pipeline's passes in order, and verifies what each leaves. */
import type { Operation } from "../ir/operation.ts";
import { verifyModule } from "../ir/verify/index.ts";
import type { Diagnostics } from "../source/diagnostic.ts";
import { runPass, type Pass } from "./pass.ts";
import type { Step } from "./pipeline.ts";

export interface ManagerOptions {
  /** On unless false. */
  readonly verifyEach?: boolean;
  /** Wraps each run of a pass, to time it or to print the IR around it. */
  readonly around?: (pass: Pass, target: Operation, run: () => void) => void;
}

/** Stops at the first pass that reports an error, and gives whether none did. */
export function runPipeline(
  module: Operation,
  steps: readonly Step[],
  diagnostics: Diagnostics,
  { verifyEach = true, around = (_pass, _target, run) => run() }: ManagerOptions = {},
): boolean {
  const errorsBefore = diagnostics.errorCount;
  const succeeded = (): boolean => diagnostics.errorCount === errorsBefore;

  function runSteps(targets: readonly Operation[], nested: readonly Step[]): void {
    for (const step of nested) {
      if (!succeeded()) return;
      if ("pass" in step) {
        for (const target of targets) {
          around(step.pass, target, () => runPass(step.pass, target, diagnostics, step.options));
        }
        if (verifyEach && succeeded()) verifyModule(module, diagnostics);
      } else {
        const inner = targets.flatMap(({ regions }) =>
          regions.flatMap(({ blocks }) => blocks.flatMap(({ ops }) => ops)),
        );
        const anchored = inner.filter((op) => (step.anchor === "any" ? op.has("isolated") : op.name === step.anchor));
        runSteps(anchored, step.steps);
      }
    }
  }

  runSteps([module], steps);
  return succeeded();
}
