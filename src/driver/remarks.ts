/** Says what a file's directives come to on a device, by running the passes that decide it in a build. */
import { remarkOnClauses } from "../check/clause-remarks.ts";
import type { Policy } from "../check/policy.ts";
import type { Device } from "../openacc/devices.ts";
import { decideSchedule } from "../passes/lowering/index.ts";
import { checkAlone, convertForLlvm, emitModule } from "./emit.ts";
import type { Analysis } from "./job.ts";
import { offloadedTypes } from "./target.ts";

export async function remarksJob(
  analysis: Analysis,
  { device, policy }: { readonly device: Device; readonly policy: Policy },
): Promise<void> {
  const { unit, diagnostics } = analysis;
  checkAlone(analysis, offloadedTypes({ device, deviceType: device }));
  remarkOnClauses(unit.outline(), diagnostics);
  const module = emitModule(analysis, policy);
  if (!module) return;
  await convertForLlvm(module, analysis);
  if (diagnostics.errorCount === 0) decideSchedule(module, device, diagnostics);
}
