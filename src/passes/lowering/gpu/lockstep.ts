/**
 * Finds the shuffles and barriers that all of a warp's threads reach together, although they may belong to several gangs.
 * Those can name the whole warp. A mask that differs among a warp's threads costs several slow instructions each time.
 */
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation } from "../../../ir/operation.ts";
import type { HostValues, Kernel } from "../device/host-values.ts";
import { dimsOf, isGangDim } from "../dimensions.ts";
import type { Runtime } from "../runtime.ts";

/** Their last argument says whether they may name the whole warp. */
const MASKED = ["__acc_barrier", "__acc_broadcast", "__acc_exchange", "__acc_agree"] as const;

export class Lockstep {
  /** The kernel's own ops within which a warp's threads may part. */
  private readonly parting = new Set<Operation>();
  private readonly apart = new Set<Operation>();
  /** The calls in each gang loop. */
  private readonly loops: Operation[][] = [];

  /** Make it while values can still be traced to the kernel's arguments. */
  constructor(
    private readonly kernel: Kernel,
    private readonly values: HostValues,
    private readonly runtime: Runtime,
  ) {
    kernel.walk((op) => {
      if (op.regions.length > 0 && op !== kernel.untyped && !this.keepsTogether(op)) this.parting.add(op);
    });
  }

  /** Call this once what an op holds has been mapped. */
  note(op: Operation): void {
    if (this.parting.has(op)) for (const call of this.callsIn(op)) this.apart.add(call);
    else if (op.is(scf.ParallelOp)) this.loops.push(this.callsIn(op));
  }

  /**
   * A gang that has left its loop must end without meeting the others, since those may still be waiting for it in there.
   * `mayMeetUnseen` says that routines or the device library may have them meet.
   */
  finish(mayMeetUnseen: boolean): void {
    const { kernel } = this;
    const calls = this.callsIn(kernel.untyped);
    for (const inLoop of this.loops) {
      if (mayMeetUnseen || !inLoop.includes(calls.at(-1)!)) for (const call of inLoop) this.apart.add(call);
    }
    if (kernel.regions[0].blocks.length > 1) return;
    for (const call of calls.filter((each) => !this.apart.has(each))) {
      call.uses.at(-1)!.set(llvm.constant(Builder.before(call), 1));
    }
  }

  private keepsTogether(op: Operation): boolean {
    if (op.regions.some(({ blocks }) => blocks.length > 1)) return false;
    if (op.is(scf.ParallelOp))
      return (
        dimsOf(op).some(isGangDim) &&
        !op.closest((outer) => outer !== op && outer.has("loop") && this.kernel.contains(outer))
      );
    const isStructured = op.is(scf.ExecuteRegionOp) || op.is(scf.ForOp) || op.is(scf.IfOp);
    return isStructured && op.operands.every((operand) => this.values.has(operand, "exact"));
  }

  private callsIn(code: Operation): Operation[] {
    return code
      .collect(llvm.CallOp)
      .flatMap(({ untyped: call }) => (MASKED.some((name) => this.runtime.isCall(call, name)) ? call : []));
  }
}
