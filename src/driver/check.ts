/** Checks files as one program, whether or not they can be compiled. */
import { resolve } from "node:path";
import { applyFixes } from "../check/apply-fixes.ts";
import { CallGraph } from "../check/call-graph.ts";
import { checkProgram, type ProgramOptions, type UnitSummary } from "../check/index.ts";
import { applyPolicy, type Policy } from "../check/policy.ts";
import { isGpu, defaultDeviceType } from "../openacc/devices.ts";
import { lastColumnOf } from "../source/options.ts";
import { hasErrors, keyOf, type ResolvedDiagnostic, type ResolvedFix } from "../source/resolved.ts";
import { summarizeUnit } from "./emit.ts";
import { isSourcePath, type Input } from "./inputs.ts";
import type { Analysis, Outcome } from "./job.ts";
import { Overlay } from "./overlay.ts";
import { runInOrder } from "./schedule.ts";
import type { Workspace } from "./workspace.ts";

export interface CheckOptions extends Policy, Pick<ProgramOptions, "devices"> {}

export interface Checked extends UnitSummary {
  /** The absolute paths of the source files, not headers, that it includes. */
  readonly included: readonly string[];
}

export interface CheckedFile extends Pick<Outcome<Checked>, "diagnostics" | "value"> {
  readonly input: Input;
}

/** These rules report that we lack a file, not that the program is wrong. */
const lacking = ["missing-include", "missing-module"];
/** A routine that a fix makes may call another that needs one, and so on. */
const MOST_ROUNDS = 50;

export function forChecking(input: Input): Input {
  return { ...input, options: { ...input.options, tolerateMissingIncludes: true } };
}

export function checkJob(analysis: Analysis): Checked {
  const sources = [...analysis.dependencies].filter((path) => isSourcePath(path) && path !== analysis.input.path);
  return { ...summarizeUnit(analysis), included: sources.map((path) => resolve(path)) };
}

/**
 * Checks a file as `checkJob` does. If the source alone cannot show what its device code calls, this also lowers the
 * file, which is slower.
 */
export async function thoroughCheckJob(
  analysis: Analysis,
  { devices = [defaultDeviceType] }: CheckOptions,
): Promise<Checked> {
  const checked = checkJob(analysis);
  const gpu = devices.find(isGpu);
  if (
    !gpu ||
    analysis.diagnostics.errorCount > 0 ||
    analysis.diagnostics.all.some(({ rule }) => lacking.includes(rule))
  )
    return checked;
  const callees = new CallGraph([checked]).deviceCalls.map(({ callee }) => callee);
  if (callees.some(({ hasHiddenBody }) => hasHiddenBody) || analysis.unit.mayHideCalls?.()) {
    const spelled = new Set(callees.flatMap(({ name, linkName }) => [name, linkName]));
    (await import("./hidden-calls.ts")).reportHiddenCalls(analysis, gpu, spelled);
  }
  return checked;
}

/** Leaves out the pieces of code that another file includes, and that make no sense alone. */
function withoutFragments(files: readonly CheckedFile[]): CheckedFile[] {
  const included = new Set(files.flatMap(({ value }) => value?.included ?? []));
  return files.filter(({ input, diagnostics }) => !hasErrors(diagnostics) || !included.has(resolve(input.path)));
}

/** Returns the diagnostics of every file, and those of the program as a whole. */
export function programDiagnostics(all: readonly CheckedFile[], options: CheckOptions): ResolvedDiagnostic[] {
  const files = withoutFragments(all);
  const summaries = files.flatMap(({ value }) => value ?? []);
  const complete = summaries.length === files.length;
  const found = [...files.flatMap(ownDiagnostics), ...checkProgram(summaries, { complete, devices: options.devices })];

  return inOrder(applyPolicy(found, options), files);
}

/** Returns only the diagnostics that may have kept a file from being fully understood. */
export function readingDiagnostics(files: readonly CheckedFile[]): ResolvedDiagnostic[] {
  const found = withoutFragments(files)
    .flatMap(ownDiagnostics)
    .filter(({ rule, severity }) => severity === "error" || lacking.includes(rule));
  return inOrder(found, files);
}

/** Removes repeated diagnostics, and sorts them by file and then by position. */
export function inOrder(
  diagnostics: readonly ResolvedDiagnostic[],
  files: readonly CheckedFile[],
): ResolvedDiagnostic[] {
  const ranks = new Map(files.map(({ input }, index) => [input.path, index]));
  const unique = new Map<string, ResolvedDiagnostic>();
  for (const diagnostic of diagnostics) {
    const { rule, site, message } = diagnostic;
    const key = lacking.includes(rule) ? message : keyOf(diagnostic);
    if (!unique.has(key)) unique.set(key, diagnostic);
    if (site && !ranks.has(site.path)) ranks.set(site.path, ranks.size);
  }
  const rankOf = ({ site }: ResolvedDiagnostic): number => (site && ranks.get(site.path)) ?? -1;
  return [...unique.values()].sort((a, b) => rankOf(a) - rankOf(b) || (a.site?.start ?? 0) - (b.site?.start ?? 0));
}

function ownDiagnostics({ input: { options }, diagnostics }: CheckedFile): ResolvedDiagnostic[] {
  const lastColumn = lastColumnOf(options);
  const shiftsPast = ({ site, replacement }: ResolvedFix["edits"][number]): boolean =>
    site.lineText.length + Math.max(0, replacement.length - (site.end - site.start)) > lastColumn;
  const lacksHeader = diagnostics.some(({ rule }) => rule === "missing-include");
  return diagnostics.flatMap((diagnostic) => {
    const { rule, fix } = diagnostic;
    if (rule === "unsupported" || (rule === "error-directive" && lacksHeader)) return [];
    if (lacking.includes(rule)) return { ...diagnostic, severity: "warning" };
    return fix?.edits.some(shiftsPast) ? { ...diagnostic, fix: { ...fix, safe: false } } : diagnostic;
  });
}

/** Checks files on this thread, reading only through the workspace. */
export async function checkFiles(
  inputs: readonly Input[],
  workspace: Workspace,
  options: CheckOptions = {},
): Promise<CheckedFile[]> {
  const files: CheckedFile[] = [];
  await runInOrder(inputs.map(forChecking), workspace, thoroughCheckJob, options, ({ diagnostics, value }, input) =>
    files.push({ input, diagnostics, value }),
  );
  return files;
}

export interface Fixed {
  /** The bytes of each changed file before and after, keyed by its real path. */
  readonly files: ReadonlyMap<string, { readonly before: string; readonly after: string }>;
  readonly applied: number;
  /** The diagnostics that remain in the fixed program. */
  readonly diagnostics: readonly ResolvedDiagnostic[];
}

/** Applies safe fixes in memory, and checks again, until there are no more. `diagnostics` are those of `inputs` as they are. */
export async function fixProgram(
  inputs: readonly Input[],
  diagnostics: readonly ResolvedDiagnostic[],
  workspace: Workspace,
  options: CheckOptions,
): Promise<Fixed> {
  const overlay = new Overlay(workspace.environment.files, true);
  const files = new Map<string, { before: string; after: string }>();
  let applied = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const fixed = applyFixes(diagnostics, overlay);
    if (fixed.applied === 0) break;
    applied += fixed.applied;
    for (const [path, { before, after }] of fixed.files) {
      files.set(path, { before: files.get(path)?.before ?? before, after });
      overlay.set(path, after);
    }
    diagnostics = programDiagnostics(await checkFiles(inputs, overlay.over(workspace), options), options);
  }
  return { files, applied, diagnostics };
}
