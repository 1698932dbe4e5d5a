/** Turns an analysed file into its module. The rules are checked first, and IR is emitted only if none is broken. */
import { checkProgram, checkUnit, type ProgramOptions, type UnitSummary } from "../check/index.ts";
import { applyPolicy, type Policy } from "../check/policy.ts";
import type { Operation } from "../ir/operation.ts";
import type { Syntax } from "../ir/versions.ts";
import type { PassStep } from "../passes/pass.ts";
import { errorWithoutSite, hasErrors, keyOf, resolveDiagnostic, type ResolvedDiagnostic } from "../source/resolved.ts";
import { SourceFile } from "../source/text.ts";
import { isModulePath } from "./inputs.ts";
import type { Analysis } from "./job.ts";
import { settingsOn, type Execution } from "./target.ts";

export function summarizeUnit({ input, unit, diagnostics }: Analysis, execution?: Execution): UnitSummary {
  const { path } = input;
  if (isModulePath(path)) return { path, hasMain: false, incomplete: true, procedures: [], globals: [], devices: [] };
  const sharesGlobals = settingsOn(input.options, execution).has("unifiesMemory");
  return { ...checkUnit(path, unit.outline(), diagnostics), ...(sharesGlobals && { sharesGlobals }) };
}

/** Applies the rules to the file as a part of some program whose other files we do not see. */
export function checkAlone(analysis: Analysis, devices?: ProgramOptions["devices"]): UnitSummary {
  const summary = summarizeUnit(analysis);
  for (const finding of checkProgram([summary], { complete: false, devices })) analysis.findings.push(finding);
  return summary;
}

/**
 * Applies the rules to one of several files. The others may resolve what is only a warning here, so warnings are left
 * to `acrossFiles`.
 */
export function checkAmongOthers(analysis: Analysis, policy: Policy): UnitSummary {
  const summary = summarizeUnit(analysis);
  for (const finding of applyPolicy(checkProgram([summary], { complete: false }), policy)) {
    if (finding.severity === "error") analysis.findings.push(finding);
  }
  return summary;
}

/**
 * Returns the diagnostics that only the files together show. `reported` holds the keys of those that a single file
 * already gave.
 */
export function acrossFiles(
  summaries: readonly UnitSummary[],
  reported: ReadonlySet<string>,
  policy: Policy,
): ResolvedDiagnostic[] {
  return applyPolicy(checkProgram(summaries, { complete: false }), policy).filter((each) => !reported.has(keyOf(each)));
}

export function hasFailed({ diagnostics, findings }: Analysis, policy: Policy): boolean {
  if (diagnostics.errorCount > 0 || hasErrors(findings)) return true;
  const warnings = diagnostics.all.filter(({ severity }) => severity === "warning");
  return hasErrors(applyPolicy([...warnings.map(resolveDiagnostic), ...findings], policy));
}

/** Emits CIR or HLFIR, unless the file has an error. */
export function emitModule(analysis: Analysis, policy: Policy): Operation | undefined {
  const { faultyModule, input, findings } = analysis;
  if (faultyModule !== undefined) {
    const message = `'${input.path}' is not compiled, since it uses '${faultyModule}', whose file has errors`;
    findings.push(errorWithoutSite("missing-module", message));
  }
  if (input.options.refusal !== undefined)
    findings.push(errorWithoutSite("unsupported", `in the command for '${input.path}', ${input.options.refusal}`));
  if (hasFailed(analysis, policy)) return undefined;
  // Debug information names its unit after the module's location.
  const module = analysis.unit.emit({ source: new SourceFile(input.path, ""), start: 0, end: 0 });
  return hasFailed(analysis, policy) ? undefined : module;
}

/** Returns the dialect that the file's front end emits. */
export function dialectOf({ input }: Analysis): "cir" | "fir" {
  return input.options.language === "fortran" ? "fir" : "cir";
}

/** Returns the passes that turn the front end's module into one that LLVM's own `mlir-opt` or `fir-opt` reads. */
export async function conversionSteps(analysis: Analysis): Promise<PassStep[]> {
  if (dialectOf(analysis) === "fir") return [];
  const { cirOperands } = await import("../passes/acc/cir-operands.ts");
  const { countLoops } = await import("../passes/count-loops/index.ts");
  const { cirToLlvm } = await import("../passes/cir-to-llvm/index.ts");
  return [{ pass: cirOperands }, { pass: countLoops }, { pass: cirToLlvm, options: { "derive-operands": false } }];
}

/** Returns the pass that ends `--emit cir`. */
export async function clangSteps(syntax: Syntax | undefined): Promise<PassStep[]> {
  const { clangForm } = await import("../passes/clang-form/index.ts");
  return [{ pass: clangForm, options: { syntax } }];
}
