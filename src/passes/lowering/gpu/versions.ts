/** Keeps a kernel as it is, for the launches at which what a faster version assumes does not hold. */
import * as arith from "../../../dialects/arith.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import type { Kernel } from "../device/host-values.ts";

/** Gives the copy. The kernel itself is then launched only if all the host's conditions hold. */
export function keepGeneralVersion(kernel: Kernel, conditions: readonly Value[]): Kernel {
  const ops = [...kernel.fields.launchArgs.map(({ definingOp }) => definingOp!), kernel.untyped];
  const cloner = new Cloner();
  const copies = ops.map((op) => cloner.op(op));
  const builder = Builder.after(kernel);
  const condition = conditions.reduce((lhs, rhs) => builder.value(arith.AndIOp, { lhs, rhs }));
  const insert = (all: readonly Operation[]) => (): void => all.forEach((op) => builder.insert(op));
  scf.buildIf(builder, condition, insert(ops), insert(copies));
  return copies.at(-1) as Operation<unknown> as Kernel;
}
