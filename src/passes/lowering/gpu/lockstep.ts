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

/** The last argument of these functions says whether they may use the whole warp's mask. */
const MASKED = ["__acc_barrier", "__acc_broadcast", "__acc_exchange", "__acc_agree"] as const;

export class Lockstep {
  /** The kernel's own ops within which a warp's threads may diverge. */
  private readonly divergent = new Set<Operation>();
  private readonly apart = new Set<Operation>();
  /** The calls in each gang loop. */
  private readonly loops: Operation[][] = [];

  /** This must be constructed while values can still be traced to the kernel's arguments. */
  constructor(
    private readonly kernel: Kernel,
    private readonly values: HostValues,
    private readonly runtime: Runtime,
  ) {
    kernel.walk((op) => {
      if (op.regions.length > 0 && op !== kernel.untyped && !this.keepsTogether(op)) this.divergent.add(op);
    });
  }

  /** Records the calls in an op. The op's contents must already have been mapped. */
  note(op: Operation): void {
    if (this.divergent.has(op)) for (const call of this.callsIn(op)) this.apart.add(call);
    else if (op.is(scf.ParallelOp)) this.loops.push(this.callsIn(op));
  }

  /**
   * Marks the calls that the whole warp reaches together. A gang that has left its loop must end without synchronizing
   * with the others, since they may still be waiting for it inside the loop. `mayMeetUnseen` says that routines or the
   * device library may synchronize them.
   */
  finish(mayMeetUnseen: boolean): void {
    const { kernel } = this;
    const calls = this.callsIn(kernel.untyped);
    for (const inLoop of this.loops) {
      if (mayMeetUnseen || !inLoop.includes(calls[calls.length - 1])) for (const call of inLoop) this.apart.add(call);
    }
    if (kernel.regions[0].blocks.length > 1) return;
    for (const call of calls.filter((each) => !this.apart.has(each))) {
      const { uses } = call;
      uses[uses.length - 1].set(llvm.constant(Builder.before(call), 1));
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
