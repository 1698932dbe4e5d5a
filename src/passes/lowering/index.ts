/** The passes that take a module with acc ops to one that LLVM can compile. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import type { Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { implicitData } from "../acc/implicit-data.ts";
import { implicitDeclare } from "../acc/implicit-declare.ts";
import { runPass } from "../pass.ts";
import type { TargetDevice } from "./abi.ts";
import { isDeviceDirective, lowerExecutable } from "./data/executable.ts";
import { useFirControlFlow } from "./fir-control-flow.ts";
import { specializeForHost } from "./host/specialize.ts";
import { Runtime } from "./runtime.ts";
import { hoistAllocations } from "./stack.ts";

export interface LoweringTarget {
  readonly device: TargetDevice;
  readonly deviceType: DeviceType;
}

export function lowerForDevice(module: Operation, target: LoweringTarget, diagnostics: Diagnostics): void {
  runPass(implicitDeclare, module, diagnostics);
  runPass(implicitData, module, diagnostics, { "ignore-default-none": true, "copy-in-unwritten": true });
  const runtime = new Runtime(module);
  module.walk((op) => void (isDeviceDirective(op) && lowerExecutable(op, runtime, target.deviceType)));
  runPass(specializeForHost, module, diagnostics, { "enable-host-fallback": true });
  removeLeftovers(module);
  hoistAllocations(module);
  if (module.attributes?.has("fir.defaultkind")) useFirControlFlow(module);
}

/** What only described directives, and that LLVM's tools do not know. */
function removeLeftovers(module: Operation): void {
  const described = (op: Operation): boolean =>
    op.is(acc.RoutineOp) || op.is(acc.GlobalCtorOp) || op.is(acc.GlobalDtorOp) || op.is(acc.BoundsOp);
  module.walk((op) => {
    if (described(op) || op.name.endsWith(".recipe")) {
      op.erase();
      return "skip";
    }
    for (const name of op.attributes?.keys() ?? []) if (name.startsWith("acc.")) op.attributes!.delete(name);
    return undefined;
  });
}
