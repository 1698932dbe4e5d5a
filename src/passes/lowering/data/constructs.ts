/** Finds which of the standard's constructs an op stands for, as the runtime reports it to profiling tools. */
import * as acc from "../../../dialects/acc/index.ts";
import { StringAttr } from "../../../ir/attributes.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { ConstructName } from "../abi.ts";

/** This attribute, on a kernel environment whose kernels have been outlined, holds the name of the original op. */
export const ORIGIN = "acc.origin";

const constructs: readonly (readonly [{ readonly name: string }, ConstructName])[] = [
  [acc.ParallelOp, "parallel"],
  [acc.KernelsOp, "kernels"],
  [acc.SerialOp, "serial"],
  [acc.DataOp, "data"],
  [acc.EnterDataOp, "enterData"],
  [acc.ExitDataOp, "exitData"],
  [acc.HostDataOp, "hostData"],
  [acc.UpdateOp, "update"],
  [acc.DeclareOp, "declare"],
  [acc.DeclareEnterOp, "declare"],
  [acc.DeclareExitOp, "declare"],
  [acc.InitOp, "init"],
  [acc.ShutdownOp, "shutdown"],
  [acc.SetOp, "set"],
  [acc.WaitOp, "wait"],
];

export function constructOf(op: Operation): ConstructName | undefined {
  const origin = op.attributes?.get(ORIGIN)?.as(StringAttr);
  return constructs.find(([definition]) => definition === op.definition || definition.name === origin)?.[1];
}
