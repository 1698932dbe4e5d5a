/** Reports what a file's directives become on a device, by running the passes that decide that in a build. */
import { remarkOnClauses } from "../check/clause-remarks.ts";
import type { Policy } from "../check/policy.ts";
import type { Device } from "../openacc/devices.ts";
import { decidingPipeline } from "../passes/lowering/index.ts";
import { decidingDevice } from "../passes/lowering/targets.ts";
import { runPipeline } from "../passes/manager.ts";
import { checkAlone, dialectOf, emitModule } from "./emit.ts";
import type { Analysis } from "./job.ts";
import { offloadedTypes } from "./target.ts";

export function remarksJob(
  analysis: Analysis,
  { device: deviceType, policy }: { readonly device: Device; readonly policy: Policy },
): void {
  const { unit, diagnostics } = analysis;
  const device = decidingDevice(deviceType);
  checkAlone(analysis, offloadedTypes({ device: device.name, deviceType }));
  remarkOnClauses(unit.outline(), diagnostics);
  const module = emitModule(analysis, policy);
  const steps = decidingPipeline({ dialect: dialectOf(analysis), device, deviceType });
  if (module) runPipeline(module, steps, diagnostics, { verifyEach: false });
}
