/** Says what a file's directives come to on a device, by lowering it as a build would. */
import { remarkOnClauses } from "../check/clause-remarks.ts";
import type { Device } from "../check/summary.ts";
import { checkAlone } from "./emit.ts";
import type { Analysis } from "./job.ts";
import { lowerUnit } from "./lower.ts";
import { offloadedTypes, type Target } from "./target.ts";

export async function remarksJob(analysis: Analysis, { device }: { readonly device: Device }): Promise<void> {
  const target: Target = {
    device: device === "host" || device === "multicore" ? device : "emulator",
    deviceType: device,
  };
  checkAlone(analysis, offloadedTypes(target));
  remarkOnClauses(analysis.unit.outline(), analysis.diagnostics);
  await lowerUnit(analysis, { ...target, policy: {} });
}
