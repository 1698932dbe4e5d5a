/** The library's functions for source files, which are held in memory. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { CallGraph } from "../check/call-graph.ts";
import type { UnitSummary } from "../check/index.ts";
import { applyPolicy, type Policy } from "../check/policy.ts";
import { resolveRoutine, routinesOf, type Resolution } from "../check/routines.ts";
import { checkFiles, programDiagnostics, readingDiagnostics } from "../driver/check.ts";
import { acrossFiles, checkAmongOthers, conversionSteps, emitModule, hasFailed } from "../driver/emit.ts";
import { applyFlag, noSourceFlags, sourceFlags, type SourceFlags } from "../driver/flags.ts";
import { respelled } from "../driver/spellings.ts";
import { passOver } from "../driver/other-flags.ts";
import { warningFlags, type WarningFlags } from "../driver/warning-flags.ts";
import { isSourcePath, optionsFor, type Input } from "../driver/inputs.ts";
import type { Analysis } from "../driver/job.ts";
import { Overlay } from "../driver/overlay.ts";
import { runInOrder } from "../driver/schedule.ts";
import type { Workspace } from "../driver/workspace.ts";
import type { Operation } from "../ir/operation.ts";
import { noCache } from "../node/cache.ts";
import { diskWorkspace } from "../node/environment.ts";
import { diskFiles } from "../node/files.ts";
import { host } from "../node/host.ts";
import { packageRoot } from "../node/package.ts";
import { devices, type Device } from "../openacc/devices.ts";
import { runPipeline } from "../passes/manager.ts";
import { UsageError } from "../source/failure.ts";
import { keyOf, type ResolvedDiagnostic } from "../source/resolved.ts";

/** The contents of files, by path. Those with a source file's extension are the program; the others can be included. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

export interface SourceOptions extends Policy {
  /** Flags as on the command line: `-I`, `-D`, `-std=`, `-ffixed-form` and the like. */
  readonly flags?: readonly string[];
}

export interface CompileOptions extends SourceOptions {
  /** `cir` keeps C and C++ in CIR. Fortran is always HLFIR. */
  readonly emit?: "mlir" | "cir";
}

export interface CheckOptions extends SourceOptions {
  /** The devices for which routines need a level, as with `--device-type`. */
  readonly devices?: readonly Device[];
}

export interface Compiled {
  /** The modules by path. A file with an error has none. */
  readonly modules: Readonly<Record<string, Operation>>;
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

/** The disk is read for what `files` lacks, such as system headers, and is never written. */
const disk = diskWorkspace({ files: diskFiles, cache: noCache, host, runtimeFolder: join(packageRoot, "runtime") });

function readFlags({ flags: given = [] }: SourceOptions): { flags: SourceFlags; policy: Policy } {
  const args = respelled(given);
  const flags = noSourceFlags();
  const policy: WarningFlags = {};
  for (let at = 0, taken; at < args.length; at += taken) {
    taken = applyFlag(sourceFlags, flags, args, at) || applyFlag(warningFlags, policy, args, at);
    taken ||= Number(passOver(args[at], []));
    if (taken === 0) throw new UsageError(`unknown option '${args[at]}'`);
  }
  return { flags, policy };
}

/** Adds the policy that flags such as `-Werror` set. */
function withPolicy<Options extends SourceOptions>(options: Options): Options {
  return { ...readFlags(options).policy, ...options };
}

function open(files: Files, options: SourceOptions): [Input[], Workspace] {
  const { flags } = readFlags(options);
  const overlay = new Overlay(diskFiles);
  for (const [path, content] of Object.entries(files)) overlay.set(path, Buffer.from(content).toString("latin1"));
  const paths = Object.keys(files).filter(isSourcePath);
  if (paths.length === 0) throw new UsageError("no file has the extension of a C, C++ or Fortran source");
  return [paths.map((path) => ({ path, options: optionsFor(path, flags) })), overlay.over(disk)];
}

export async function compile(files: Files, given: CompileOptions = {}): Promise<Compiled> {
  const options = withPolicy(given);
  const modules = new Map<string, Operation>();
  const diagnostics: ResolvedDiagnostic[] = [];
  const summaries: UnitSummary[] = [];

  async function translate(analysis: Analysis): Promise<void> {
    summaries.push(checkAmongOthers(analysis, options));
    const module = emitModule(analysis, options);
    if (module && options.emit !== "cir")
      runPipeline(module, await conversionSteps(analysis), analysis.diagnostics, { verifyEach: false });
    if (module && !hasFailed(analysis, options)) modules.set(analysis.input.path, module);
  }

  const [inputs, workspace] = open(files, options);
  await runInOrder(inputs, workspace, translate, undefined, (outcome) => diagnostics.push(...outcome.diagnostics));
  const own = applyPolicy(diagnostics, options).filter(({ severity }) => severity !== "remark");
  const shown = [...own, ...acrossFiles(summaries, new Set(own.map(keyOf)), options)];
  return { modules: Object.fromEntries(modules), diagnostics: shown };
}

/** What `acclower check` reports of the files as one program. */
export async function check(files: Files, options: CheckOptions = {}): Promise<ResolvedDiagnostic[]> {
  return programDiagnostics(await checkFiles(...open(files, options), options), withPolicy(options));
}

/** What each routine resolves to on a device, and whatever kept a file from being read in full. */
export async function resolveRoutines(
  files: Files,
  device: Device,
  options: SourceOptions = {},
): Promise<{ routines: Resolution[]; diagnostics: ResolvedDiagnostic[] }> {
  if (!devices.includes(device)) throw new UsageError(`the device must be one of ${devices.join(", ")}`);
  const all = await checkFiles(...open(files, options), { devices: [] });
  const graph = new CallGraph(all.flatMap(({ value }) => value ?? []));
  const routines = routinesOf(graph).map((routine) => resolveRoutine(routine, device));
  return { routines, diagnostics: readingDiagnostics(all) };
}
