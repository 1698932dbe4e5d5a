/** Keeps a copy of a kernel, for the launches where the assumptions of a faster version do not hold. */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import type { Kernel } from "../device/host-values.ts";

/** Returns the copy. The kernel itself is then launched only if all of the host's conditions hold. */
export function keepGeneralVersion(kernel: Kernel, conditions: readonly Value[]): Kernel {
  const ops = [...kernel.fields.launchArgs.map(({ producer }) => producer), kernel.untyped];
  const cloner = new Cloner();
  const copies = ops.map((op) => cloner.op(op));
  const builder = Builder.after(kernel);
  const condition = conditions.reduce((lhs, rhs) => builder.value(arith.AndIOp, { lhs, rhs }));
  const insert = (all: readonly Operation[]) => (): void => all.forEach((op) => builder.insert(op));
  scf.buildIf(builder, condition, insert(ops), insert(copies));
  return copies[copies.length - 1].cast(acc.ComputeRegionOp);
}
