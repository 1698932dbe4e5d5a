/** Says what a file's directives come to on a device, by compiling it as far as those decisions. */
import { remarkOnClauses } from "../check/clause-remarks.ts";
import type { Device } from "../check/summary.ts";
import { implicitData } from "../passes/acc/implicit-data.ts";
import { runPass } from "../passes/pass.ts";
import { checkAlone, emitModule } from "./emit.ts";
import type { Analysis } from "./job.ts";

export function remarksJob(analysis: Analysis, { device }: { readonly device: Device }): void {
  checkAlone(analysis, [device]);
  remarkOnClauses(analysis.unit.outline(), analysis.diagnostics);
  const module = emitModule(analysis, {});
  if (module) runPass(implicitData, module, analysis.diagnostics);
}
