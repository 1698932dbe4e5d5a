/** Combines the copies of a reduction's variable across a GPU's threads and gangs, with the recipe's own combiner. */
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { inlineRegion } from "../../rewrite.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { combineInto, exchangedSize, type Combine } from "../device/reductions.ts";
import { Scope } from "../device/scopes.ts";
import { dimsOf, isGangDim } from "../dimensions.ts";
import { Threads, type GpuTools } from "./threads.ts";

/** `GPU_MOST_GATHERS` in runtime/gpu. */
const MOST_GATHERS = 16;

/** Whether every gang reaches it exactly once, and its copies are small enough to pass around. */
export function isGatherable(combine: Combine, kernel: Operation, { host }: GpuTools): boolean {
  return combine.block === kernel.body && dimsOf(combine).some(isGangDim) && exchangedSize(combine, host) !== undefined;
}

export class Reductions {
  private slots = 0;

  /** `visit` maps an op that all the threads of a scope reach. */
  constructor(
    private readonly code: Operation,
    private readonly tools: GpuTools,
    private readonly gathers: boolean,
    private readonly visit: (op: Operation, scope: Scope) => void,
  ) {}

  /** Each `inner` of the `scope` has a copy. */
  lower(combine: Combine, scope: Scope, inner: Scope): void {
    const acrossGangs = dimsOf(combine).some(isGangDim);
    const size = exchangedSize(combine, this.tools.host);
    const steps = new Steps(combine, this.tools, size ?? 0);
    const { destVar, srcVar } = combine.fields;
    if (size === undefined && (inner !== scope || acrossGangs)) {
      steps.takeTurns(scope, inner, acrossGangs);
    } else {
      const total = inner === scope ? srcVar : steps.reduce(steps.copyOf(srcVar), scope, inner);
      if (!acrossGangs) this.combineAsProgram(steps.builder, combine, total, scope);
      else if (this.gathers && this.slots < MOST_GATHERS && isGatherable(combine, this.code, this.tools))
        steps.gather(total, this.slots++);
      else steps.locked(scope, () => steps.threads.only(scope, Scope.thread, () => steps.combine(destVar, total)));
    }
    combine.erase();
  }

  /** The total goes into the variable as any other assignment does. */
  private combineAsProgram(builder: Builder, combine: Combine, total: Value, scope: Scope): void {
    const holder = builder.create(scf.ExecuteRegionOp, {}, []);
    builder.fill(holder.regions[0], [], () => {
      combineInto(builder, combine, combine.fields.destVar, total);
      builder.create(scf.YieldOp, {});
    });
    this.visit(holder, scope);
    inlineRegion(holder);
  }
}

/** The pieces of one reduction's code, which go before its op. */
class Steps {
  readonly builder: Builder;
  readonly threads: Threads;
  private readonly math: Integers;

  constructor(
    private readonly op: Combine,
    private readonly tools: GpuTools,
    private readonly size: number,
  ) {
    this.builder = Builder.before(op);
    this.threads = new Threads(tools.runtime, this.builder);
    this.math = new Integers(this.builder);
  }

  combine(total: Value, part: Value): void {
    combineInto(this.builder, this.op, total, part);
  }

  /** One that is the running thread's own. */
  copyOf(variable: Value, builder = this.builder): Value {
    const dst = this.temporary(builder);
    builder.create(llvm.MemcpyOp, {
      dst,
      src: this.pointerTo(variable, builder),
      len: llvm.constant(builder, this.size),
    });
    return this.asVariable(dst, builder);
  }

  /** Leaves every thread of the scope with the total in its variable: by shuffles within a warp, then between warps. */
  reduce(own: Value, scope: Scope, inner: Scope): Value {
    const { builder, math, size } = this;
    const { runtime } = this.tools;
    const got = this.temporary(builder);
    const count = runtime.call(builder, "__acc_exchange_count", [scope, inner])!;
    scf.buildFor(builder, [math.of(0), count, math.of(1)], (step) => {
      runtime.call(builder, "__acc_exchange", [scope, inner, step, got, this.pointerTo(own), size]);
      this.combine(own, this.asVariable(got));
    });
    // Each warp has combined the others' values in its own order, which may round differently.
    runtime.call(builder, "__acc_broadcast", [scope, this.pointerTo(own), size]);
    return own;
  }

  /** Each gang leaves its total in scratch memory. The last to finish combines them all, always in the same order. */
  gather(gangTotal: Value, slot: number): void {
    const { builder, math, size, threads } = this;
    const { runtime } = this.tools;
    const { srcVar, destVar } = this.op.fields;
    const total = this.copyOf(srcVar, Builder.after(srcVar.definingOp!));
    const gangs = runtime.call(builder, "__acc_publish", [slot, this.pointerTo(gangTotal), size])!;
    scf.buildIf(builder, math.compare("ne", gangs, 0), () => {
      const { index, count } = threads.part(Scope.gang, Scope.thread);
      scf.buildFor(builder, [math.of(index), gangs, math.of(count)], (gang) =>
        this.combine(total, this.asVariable(runtime.call(builder, "__acc_published", [slot, gang, size])!)),
      );
      this.reduce(total, Scope.gang, Scope.thread);
      threads.only(Scope.gang, Scope.thread, () => this.combine(destVar, total));
    });
    threads.barrier(Scope.gang);
  }

  /** For a copy that is too large to pass around: each owner combines its own into the variable, one after another. */
  takeTurns(scope: Scope, inner: Scope, acrossGangs: boolean): void {
    const { builder, math, threads } = this;
    const { destVar, srcVar } = this.op.fields;
    const turns = (): void =>
      void scf.buildFor(builder, [math.of(0), math.of(threads.part(scope, inner).count), math.of(1)], (turn) => {
        threads.barrier(scope);
        threads.only(scope, inner, () => threads.only(inner, Scope.thread, () => this.combine(destVar, srcVar)), turn);
      });
    if (acrossGangs) return this.locked(scope, turns);
    turns();
    threads.barrier(scope);
  }

  locked(scope: Scope, emit: () => void): void {
    const call = (name: "__acc_lock" | "__acc_unlock"): void => {
      this.threads.barrier(scope);
      this.threads.only(scope, Scope.thread, () => this.tools.runtime.call(this.builder, name, []));
    };
    call("__acc_lock");
    emit();
    call("__acc_unlock");
  }

  private temporary(builder: Builder): Value {
    return llvm.alloca(builder, llvm.arrayType(this.size, i8), PRIVATE_ALIGNMENT);
  }

  private pointerTo(variable: Value, builder = this.builder): Value {
    return memoryOf(variable)!.toPointer(builder, variable);
  }

  private asVariable(pointer: Value, builder = this.builder): Value {
    return this.tools.host.fromPointer(builder, pointer, this.op.fields.srcVar.type);
  }
}
