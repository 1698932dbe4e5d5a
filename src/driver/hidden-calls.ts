/** Finds the library calls in device code that the source does not spell, by running the passes that a build would. */
import type { Device } from "../openacc/devices.ts";
import { sourceName } from "../source/source-names.ts";
import { checkDeviceCalls, hostCallsIn } from "../passes/lowering/device/calls.ts";
import { loweringPipeline } from "../passes/lowering/index.ts";
import { standIns, targetDevices } from "../passes/lowering/targets.ts";
import { runPipeline } from "../passes/manager.ts";
import { dialectOf, emitModule } from "./emit.ts";
import type { Analysis } from "./job.ts";

/**
 * Reports those calls. `spelled` holds the names and link names of the procedures that the source calls, which the
 * rules have already checked.
 */
export function reportHiddenCalls(analysis: Analysis, deviceType: Device, spelled: ReadonlySet<string>): void {
  // The checker's model has gaps wherever a header or a module was missing, so it cannot be emitted.
  const strict = analysis.again({ ...analysis.input.options, tolerateMissingIncludes: false });
  const module = emitModule({ ...analysis, ...strict, findings: [] }, {});
  if (!module) return;
  const steps = loweringPipeline({
    dialect: dialectOf(analysis),
    device: targetDevices[standIns[deviceType]],
    deviceType,
  });
  const preparation = steps.slice(
    0,
    steps.findIndex(({ pass }) => pass === checkDeviceCalls),
  );
  // An error in these passes is our own limit, and not a fault of the program.
  if (!runPipeline(module, preparation, strict.diagnostics, { verifyEach: false })) return;
  for (const { span, name, why } of hostCallsIn(module)) {
    if (!spelled.has(name) && !spelled.has(sourceName(name)))
      analysis.diagnostics.warning("host-library-call", span, why);
  }
}
