/** Runs a pipeline's passes in order, and verifies the IR after each. */
import type { Operation } from "../ir/operation.ts";
import { verifyModule } from "../ir/verify/index.ts";
import { Diagnostics } from "../source/diagnostic.ts";
import { internalError } from "../source/resolved.ts";
import { optionsOf, type Pass, type PrintLine } from "./pass.ts";
import type { Step } from "./pipeline.ts";

export interface ManagerOptions {
  /** Whether to verify the IR after each pass. The default is true. */
  readonly verifyEach?: boolean;
  /** Whether we made both the module and the pipeline. The module is then verified too, and any fault is our bug. */
  readonly isOwnInput?: boolean;
  /** This is called with the pipeline before it runs. */
  readonly announce?: (steps: readonly Step[]) => void;
  /** Wraps each run of a pass, to time it or to print the IR around it. */
  readonly around?: (pass: Pass, target: Operation, run: () => void) => void;
  /** Receives the lines that passes print. Without it, they are discarded. */
  readonly printLine?: PrintLine;
  /** Wraps the stages that are not passes, such as the verifier, to time them. */
  readonly stage?: <T>(name: string, run: () => T) => T;
}

export function unobserved<T>(_name: string, run: () => T): T {
  return run();
}

/** Runs the steps until a pass reports an error. Returns true if none did. */
export function runPipeline(
  module: Operation,
  steps: readonly Step[],
  diagnostics: Diagnostics,
  options: ManagerOptions = {},
): boolean {
  const { verifyEach = true, isOwnInput, around = (_pass, _target, run) => run(), stage = unobserved } = options;
  const { printLine: print = () => {} } = options;
  const errorsBefore = diagnostics.errorCount;
  const succeeded = (): boolean => diagnostics.errorCount === errorsBefore;

  function verify(author: string): void {
    if (!verifyEach || !succeeded()) return;
    const faults = isOwnInput ? new Diagnostics() : diagnostics;
    stage("Verifier", () => verifyModule(module, faults));
    if (!isOwnInput) return;
    for (const { span, message, notes } of faults.all)
      diagnostics.error(
        internalError,
        span,
        `${author} made invalid IR, which is a bug in acclower: ${message}`,
        notes,
      );
  }

  function runSteps(targets: readonly Operation[], nested: readonly Step[]): void {
    for (const step of nested) {
      if (!succeeded()) return;
      if ("pass" in step) {
        for (const target of targets) {
          around(step.pass, target, () => step.pass.run(target, { options: optionsOf(step), diagnostics, print }));
        }
        verify(`the pass '${step.pass.name}'`);
      } else {
        const inner = targets.flatMap(({ regions }) =>
          regions.flatMap(({ blocks }) => blocks.flatMap(({ ops }) => ops)),
        );
        const anchored = inner.filter((op) => (step.anchor === "any" ? op.has("isolated") : op.name === step.anchor));
        runSteps(anchored, step.steps);
      }
    }
  }

  options.announce?.(steps);
  if (isOwnInput) verify("the front end");
  runSteps([module], steps);
  return succeeded();
}
