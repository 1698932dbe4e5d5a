/** Analyses one input and runs a job on it. Whatever goes wrong becomes a diagnostic of that input. */
import type { ModuleFile, Unit } from "../openacc/front-end.ts";
import { InputError, type Diagnostics } from "../source/diagnostic.ts";
import { Failure, isOverflow, isTooLong, UsageError } from "../source/failure.ts";
import type { SourceOptions } from "../source/options.ts";
import { errorWithoutSite, internalError, resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import { frontEndFor } from "./front-ends.ts";
import { openInput, type Input } from "./inputs.ts";
import { RunFiles } from "./run-files.ts";
import { contextFor, type Workspace } from "./workspace.ts";

export interface Analysis {
  readonly input: Input;
  readonly unit: Unit;
  readonly diagnostics: Diagnostics;
  /** The diagnostics whose locations are already resolved. */
  readonly findings: ResolvedDiagnostic[];
  /** The files that the input depends on, itself included. */
  readonly dependencies: ReadonlySet<string>;
  /** The name of a used module whose own file has errors. The input can then be checked, but not compiled. */
  readonly faultyModule?: string;
  /** Analyses the file again, with other options and with separate diagnostics. */
  again(options: SourceOptions): Pick<Analysis, "unit" | "diagnostics">;
}

/** The work to do on an analysed file. Its settings and its result are plain data, since it may run in a worker. */
export type Job<Settings, Value> = (analysis: Analysis, settings: Settings) => Value | Promise<Value>;

export interface Task {
  readonly input: Input;
  /** The module files to use where several inputs define the same name, keyed by that name. */
  readonly chosenModules: ReadonlyMap<string, string>;
  readonly faultyModule?: string;
}

export interface Outcome<Value> {
  readonly diagnostics: readonly ResolvedDiagnostic[];
  /** The job's result, which is absent if the file could not be read or the job could not finish. */
  readonly value?: Value;
  readonly moduleFiles: readonly ModuleFile[];
  /** Whether errors may have left the module files wrong. */
  readonly faulty?: boolean;
  /** Whether the job overflowed the stack, and so may succeed with a larger one. */
  readonly overflowed?: boolean;
}

function describe(error: unknown, { path }: Input): ResolvedDiagnostic {
  if (error instanceof UsageError) throw error;
  if (error instanceof InputError) return resolveDiagnostic(error.diagnostic);
  if (error instanceof Failure) return errorWithoutSite(error.rule, error.message);
  if (isOverflow(error)) return errorWithoutSite("limit", `the code in '${path}' nests too deeply`);
  if (isTooLong(error)) return errorWithoutSite("limit", `the output for '${path}' is too large`);
  return errorWithoutSite(internalError, `on '${path}': ${error instanceof Error ? error.stack : String(error)}`);
}

/** Runs one thread's share of a run's tasks, one at a time. */
export class JobRunner<Settings, Value> {
  private readonly files: RunFiles;
  private learned = 0;
  private readonly workspace: Workspace;

  constructor(
    { environment, parser }: Workspace,
    private readonly job: Job<Settings, Value>,
    private readonly settings: Settings,
  ) {
    this.files = new RunFiles(environment.files);
    this.workspace = { environment: { ...environment, files: this.files }, parser };
  }

  /** Records the module files that have been produced so far. The list only ever grows. */
  learn(published: readonly ModuleFile[]): void {
    for (; this.learned < published.length; this.learned++)
      this.files.modules.set(published[this.learned].name, published[this.learned].text);
  }

  async run({ input, chosenModules, faultyModule }: Task): Promise<Outcome<Value>> {
    const { files, workspace } = this;
    const context = contextFor(workspace, input.options);
    const { diagnostics } = context;
    const findings: ResolvedDiagnostic[] = [];
    let outcome: Omit<Outcome<Value>, "diagnostics"> = { moduleFiles: [] };
    try {
      const frontEnd = await frontEndFor(input);
      files.startInput(chosenModules);
      const source = openInput(input, workspace.environment);
      const unit = frontEnd.analyse(source, context);
      const again: Analysis["again"] = (options) => {
        const other = contextFor(workspace, options);
        return { unit: frontEnd.analyse(source, other), diagnostics: other.diagnostics };
      };
      outcome = {
        moduleFiles: unit.moduleFiles?.() ?? [],
        faulty: diagnostics.errorCount > 0 || faultyModule !== undefined,
      };
      const value = await this.job(
        { input, unit, diagnostics, findings, dependencies: files.touched, faultyModule, again },
        this.settings,
      );
      outcome = { ...outcome, value };
    } catch (error) {
      findings.push(describe(error, input));
      outcome = { ...outcome, overflowed: isOverflow(error) };
    }
    // An error in a module file that this run made has already been reported in its source.
    const isNew = ({ site }: ResolvedDiagnostic): boolean => faultyModule === undefined || !site?.path.endsWith(".mod");
    return { ...outcome, diagnostics: [...diagnostics.all.map(resolveDiagnostic).filter(isNew), ...findings] };
  }
}
