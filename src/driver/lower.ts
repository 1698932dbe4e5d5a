/** From an analysed file to a module that LLVM's tools can finish. */
import type { Policy } from "../check/policy.ts";
import { hostTriple } from "../dialects/llvm/index.ts";
import { StringAttr } from "../ir/attributes.ts";
import type { Operation } from "../ir/operation.ts";
import { lowerForDevice } from "../passes/lowering/index.ts";
import { SourceFile } from "../source/text.ts";
import { convertForLlvm, emitModule, hasFailed, type ConversionOptions } from "./emit.ts";
import type { Analysis } from "./job.ts";
import type { Target } from "./target.ts";

export interface LowerSettings extends Target {
  readonly policy: Policy;
  readonly conversion?: ConversionOptions;
}

/** Undefined if the file has an error. */
export async function lowerUnit(
  analysis: Analysis,
  { device, deviceType, policy, conversion }: LowerSettings,
): Promise<{ host: Operation; gpu?: Operation } | undefined> {
  const module = emitModule(analysis, policy);
  if (!module) return undefined;
  // Debug information names its unit after this.
  module.location = { source: new SourceFile(analysis.input.path, ""), start: 0, end: 0 };
  module.setAttribute("llvm.target_triple", StringAttr.get(hostTriple));
  await convertForLlvm(module, analysis, conversion);
  if (analysis.diagnostics.errorCount > 0) return undefined;
  const gpu = lowerForDevice(module, { device, deviceType }, analysis.diagnostics);
  return hasFailed(analysis, policy) ? undefined : { host: module, gpu };
}
