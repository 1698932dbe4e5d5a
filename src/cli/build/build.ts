/** Takes source files through lowering and LLVM's tools. */
import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { checkProgram } from "../../check/index.ts";
import { applyPolicy } from "../../check/policy.ts";
import type { Input } from "../../driver/inputs.ts";
import type { Report } from "../../driver/schedule.ts";
import { offloadedTypes, settingsOn } from "../../driver/target.ts";
import { copyFile, diskFiles } from "../../node/files.ts";
import { targetDevices } from "../../passes/lowering/targets.ts";
import type { ProgramSetting } from "../../source/options.ts";
import { Failure, UsageError } from "../../source/failure.ts";
import { errorWithoutSite, hasErrors, resolveDiagnostic, type ResolvedDiagnostic } from "../../source/resolved.ts";
import { generateCode, prepareForC, type CodeOptions, type Product } from "../../toolchain/back-end.ts";
import { cudaLibraryFlags, link, withoutMissingNvtx } from "../../toolchain/link.ts";
import { Platform } from "../../toolchain/platform.ts";
import { inParallel, Tools } from "../../toolchain/tool.ts";
import { refuseOverwrite, stem, writeModuleFiles, type ModuleWriting } from "../destination.ts";
import { stemIn, type Lowered } from "../jobs/lower.ts";
import { runJobs } from "../jobs/run.ts";
import { printDiagnostics, printError } from "../output.ts";
import { printsWhileRunning, wantedSteps, type PassFlags, type WatchFlags } from "../pass-flags.ts";
import { Times } from "../pass-watch.ts";
import { policyOf } from "../policy-options.ts";
import { Progress } from "../progress.ts";
import type { SourceCommand } from "../source-command.ts";
import { askedTarget, targetOf } from "../target-options.ts";
import { isLinkerInput } from "./command.ts";
import { writeDependencies } from "./dependencies.ts";
import { namedFiles, type BuildFlags } from "./flags.ts";

export interface Made {
  readonly input: Input;
  /** The product's path in the temporary folder. */
  readonly path: string;
  readonly dependencies: readonly string[];
}

const ONLY_HEAP_IS_SHARED =
  "on a GPU and under the sanitizer, unified memory covers only the heap; other variables have separate copies, " +
  "which need data clauses and 'update'";

export class Build {
  readonly tools: Tools;
  private failed = false;
  private readonly times = new Times();

  constructor(
    private readonly command: SourceCommand,
    private readonly flags: BuildFlags,
  ) {
    if (flags.sanitizers.has("openacc") && !targetDevices[targetOf(command).device].canSanitize)
      throw new UsageError("'-fsanitize=openacc' needs the emulator, so leave out '--device'");
    this.tools = new Tools(new Platform(command.flags), printError, command.getOptionValue("verbose") === true);
    if (command.warningFlags.quiet) return;
    const unknown = [
      ...[...flags.sanitizers].flatMap((name) => (["openacc", "address"].includes(name) ? [] : `-fsanitize=${name}`)),
      ...[...flags.checks].flatMap((name) => (/^(?:bounds|all)$/.test(name) ? [] : `-fcheck=${name}`)),
    ];
    const unmade = unknown.map(
      (flag) => `'${flag}' has no effect: its checks stop only a faulty program, and are not made`,
    );
    const unshared = command.flags.unifiesMemory && !this.settings.has("unifiesMemory") ? [ONLY_HEAP_IS_SHARED] : [];
    for (const warning of new Set([...command.flagWarnings, ...unmade, ...unshared]))
      printError(`acclower: warning: ${warning}\n`);
  }

  private get settings(): Set<ProgramSetting> {
    const { command, flags } = this;
    return settingsOn(command.flags, { ...targetOf(command), sanitizes: flags.sanitizers.has("openacc") });
  }

  /** Runs `work` while the build's tools are available, and then reports any timings. */
  async during(work: () => Promise<void>): Promise<void> {
    await this.tools.during(work);
    if (!this.command.opts<WatchFlags>().mlirTiming) return;
    this.times.add(this.tools.times);
    this.times.report();
  }

  /** Whether to emit debug information. gcov needs the source's lines too. */
  private get describesSource(): boolean {
    return this.flags.debug || this.flags.covers === true;
  }

  /** Prints diagnostics, and returns whether there was an error. */
  private report(diagnostics: readonly ResolvedDiagnostic[]): boolean {
    const shown = applyPolicy(diagnostics, policyOf(this.command)).filter(
      ({ severity }) => this.flags.remarks || severity !== "remark",
    );
    printDiagnostics(shown);
    this.failed ||= hasErrors(shown);
    return hasErrors(shown);
  }

  /** Lowers the inputs. The rules check them as one program if that is the goal, and otherwise one by one. */
  private async lower(
    inputs: readonly Input[],
    goal: Product | "program",
    modules?: ModuleWriting,
  ): Promise<[Input, Lowered][]> {
    const linked = goal === "program";
    const { command, flags, tools } = this;
    const target = targetOf(command);
    const foreign = inputs.find(({ options }) => new Platform(options).target !== tools.platform.target);
    if (foreign)
      throw new UsageError(`the database builds '${foreign.path}' for ${foreign.options.target}; give '--target'`);
    const passes = command.opts<PassFlags>();
    // This finds an invalid pass flag before any work is done.
    await wantedSteps(passes);
    const settings = {
      ...target,
      policy: policyOf(command),
      debug: this.describesSource,
      checksBounds: flags.checks.has("bounds") || flags.checks.has("all"),
      sanitizes: flags.sanitizers.has("openacc"),
      keepsMlir: command.getOptionValue("saveTemps") === true,
      folder: tools.folder,
      passes,
    };
    const check = (units: readonly Lowered[]): ResolvedDiagnostic[] =>
      checkProgram(
        units.map(({ summary }) => summary),
        { complete: false, devices: offloadedTypes(target) },
      );
    const lowered: [Input, Lowered][] = [];
    const take: Report<Lowered> = ({ diagnostics, value, moduleFiles }, input) => {
      this.times.add(value?.times ?? []);
      const failed = this.report(value && !linked ? [...diagnostics, ...check([value])] : diagnostics);
      if (value && (linked || !failed)) lowered.push([input, value]);
      const writing = input.options.moduleFolder === undefined ? modules : "all";
      if (!failed && writing) writeModuleFiles(moduleFiles, input, writing);
    };
    const [first] = inputs;
    if (first && first.options.language !== "fortran" && !first.options.traps)
      prepareForC(tools, stemIn(tools.folder, first), linked ? "object" : goal, flags);
    const checksAccesses = settings.checksBounds || settings.sanitizes;
    const jobs = inputs.map((input) => ({ ...input, options: { ...input.options, checksAccesses } }));
    await runJobs(jobs, "lower", settings, take, printsWhileRunning(passes));
    if (linked) this.report(check(lowered.map(([, unit]) => unit)));
    return lowered;
  }

  /** As in GCC, the counts of a file go beside its object. */
  private coverageStem(source: string, product: Product): string {
    const { output } = this.command.opts<{ output?: string }>();
    const isNamed = output !== undefined && this.flags.product === product;
    return resolve(isNamed ? join(dirname(output), stem(output)) : stem(source));
  }

  private async generate(lowered: readonly [Input, Lowered][], product: Product): Promise<Made[]> {
    const made = new Map<Input, Made>();
    const { gpuArch } = this.command.opts<{ gpuArch: string }>();
    const optionsFor = ({ options, path }: Input, fuses: boolean): CodeOptions => ({
      ...this.flags,
      gpuArch,
      fuses,
      debug: this.describesSource,
      coverage: this.flags.covers ? this.coverageStem(path, product) : undefined,
      checksAddresses: this.flags.sanitizers.has("address"),
      visibility: options.visibility,
      // LLVM assumes that arithmetic has no effects, and would move a trapping division ahead of the test that guards
      // it.
      optimization: options.traps ? "0" : this.flags.optimization,
    });
    const progress = new Progress(lowered.length, "files through LLVM");
    let done = 0;
    await inParallel(lowered, async ([input, { stem, dependencies, fuses = true }]) => {
      if (stem === undefined) {
        this.failed = true;
        return;
      }
      try {
        made.set(input, {
          input,
          dependencies,
          path: await generateCode(this.tools, input.options.language, stem, product, optionsFor(input, fuses)),
        });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const { rule, span, message } = error;
        this.report([
          span
            ? resolveDiagnostic({ rule, severity: "error", span, message })
            : errorWithoutSite(rule, `on '${input.path}': ${message}`),
        ]);
      }
      if (this.command.getOptionValue("saveTemps")) {
        for (const name of readdirSync(dirname(stem))) {
          refuseOverwrite(name, [...dependencies, ...namedFiles(this.flags)]);
          copyFile(join(dirname(stem), name), name);
        }
      }
      progress.show(lowered.length - ++done);
    }).finally(() => progress.clear());
    return lowered.flatMap(([input]) => made.get(input) ?? []);
  }

  /** Reports what a build would, and writes the module files. */
  async check(inputs: readonly Input[]): Promise<void> {
    await this.lower(inputs, "llvm", "all");
  }

  /** Compiles each input that has no error to one product. */
  async compile(inputs: readonly Input[], product: Product, keepsModules: boolean): Promise<Made[]> {
    const distinct = [...new Map(inputs.map((input) => [input.path, input])).values()];
    return this.generate(await this.lower(distinct, product, keepsModules ? "all" : undefined), product);
  }

  /** Compiles and links everything that the command line names. Returns undefined if there was an error. */
  async program(modules?: ModuleWriting): Promise<Omit<Made, "input"> | undefined> {
    const { linkLine } = this.flags;
    const files = namedFiles(this.flags);
    const sources = [...new Set(files.filter((path) => !isLinkerInput(path)))];
    const missing = files.filter((path) => isLinkerInput(path) && diskFiles.stamp(path) === undefined);
    this.report(missing.map((path) => errorWithoutSite("file", `cannot read '${path}': no such file`)));

    const lowered = await this.lower(await this.command.inputs(sources), "program", modules);
    const made = this.failed ? [] : await this.generate(lowered, "object");
    if (this.failed) return undefined;
    const objects = new Map(sources.map((path, index) => [path, made[index].path]));
    const args = linkLine.map(({ text, isFlag }) => (isFlag ? text : (objects.get(text) ?? text.replace(/^@/, "./@"))));
    const isForGpu = targetDevices[targetOf(this.command).device].processor === "gpu";
    if (isForGpu) args.push(...cudaLibraryFlags(this.flags.cudaLibraries));
    const allOurs = linkLine.every(({ text, isFlag }) => (isFlag ? text === "-lm" : !isLinkerInput(text)));
    const languages = allOurs ? new Set(made.map(({ input }) => input.options.language)) : undefined;
    const dependencies = [...new Set(made.flatMap((unit) => unit.dependencies))];
    return {
      path: await link(this.tools, withoutMissingNvtx(args, this.tools.platform), {
        languages,
        asked: askedTarget(this.command),
        tracesCrashes: this.flags.debug,
        settings: [...this.settings],
        covers: this.flags.covers === true,
        checksAddresses: this.flags.sanitizers.has("address"),
      }),
      dependencies,
    };
  }

  /** Copies a product to its destination, and writes its dependency file if one is wanted. */
  install({ path, dependencies }: Omit<Made, "input">, output: string): void {
    refuseOverwrite(output, [...dependencies, ...namedFiles(this.flags)]);
    writeDependencies(this.command, this.flags, output, dependencies);
    copyFile(path, output);
  }
}
