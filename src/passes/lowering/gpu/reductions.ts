/** Combines the copies of a reduction's variable across a GPU's threads and gangs, with the recipe's own combiner. */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { alignUp } from "../../../ir/alignment.ts";
import { Builder } from "../../../ir/builder.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { rawPointer } from "../../host-access.ts";
import { inlineRegion } from "../../rewrite.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { combineInto, exchangedSize, type Combine } from "../device/reductions.ts";
import { Scope } from "../device/scopes.ts";
import { dimsOf, isGangDim } from "../dimensions.ts";
import { moveOps } from "../loops.ts";
import { elementsOf, type Element } from "./elements.ts";
import type { LaunchPlan } from "./plan.ts";
import { APART, Threads, type GpuTools } from "./threads.ts";

/** `GPU_MOST_GATHERS` in runtime/gpu. */
const MOST_GATHERS = 64;
const STEPS_WITHIN_WARP = 5;

/** Returns the reductions that every gang reaches exactly once, and whose copies are small enough to exchange whole. */
export function gatheredIn(kernel: Operation, { host }: GpuTools): Combine[] {
  const isInLine = (op: Operation): boolean =>
    op.parentBlock.parentRegion.blocks.length === 1 &&
    (op.parent === kernel || (op.parentOp.is(scf.ExecuteRegionOp) && isInLine(op.parentOp)));
  const isSmall = (combine: Combine): boolean => exchangedSize(combine, host) !== undefined;
  const acrossGangs = kernel.collect(acc.ReductionCombineOp).filter((combine) => dimsOf(combine).some(isGangDim));
  return acrossGangs.filter((combine) => isInLine(combine) && isSmall(combine)).slice(0, MOST_GATHERS);
}

export class Reductions {
  private readonly gathered: readonly Combine[];

  /** A routine has no plan. `visit` maps an op that all the threads of a scope reach. */
  constructor(
    private readonly tools: GpuTools,
    private readonly plan: LaunchPlan | undefined,
    private readonly visit: (op: Operation, scope: Scope) => void,
  ) {
    this.gathered = plan ? gatheredIn(plan.kernel, tools) : [];
  }

  /** Lowers the combination of the copies in a `scope`, where each `inner` scope has one. */
  lower(combine: Combine, scope: Scope, inner: Scope): void {
    const { destVar, srcVar } = combine.fields;
    const size = exchangedSize(combine, this.tools.host);
    const builder = Builder.before(combine);
    const exchange = new Exchange(builder, this.tools, size ?? 0, srcVar, (total, part) =>
      combineInto(builder, combine, total, part),
    );
    if (this.plan && this.gathered.includes(combine)) {
      this.gather(combine, exchange, inner, this.plan);
    } else if (dimsOf(combine).some(isGangDim) || (size === undefined && inner !== scope)) {
      this.byElement(combine, scope, inner);
    } else {
      const total = inner === scope ? srcVar : exchange.reduce(exchange.copyOf(srcVar), scope, inner);
      this.asProgram(builder, scope, () => combineInto(builder, combine, destVar, total));
    }
    combine.erase();
  }

  /** Emits a store to the variable, and maps it onto threads like any of the program's own assignments. */
  private asProgram(builder: Builder, scope: Scope, emit: () => void): void {
    const holder = builder.create(scf.ExecuteRegionOp, {}, []);
    builder.fill(holder.regions[0], [], () => {
      emit();
      builder.create(scf.YieldOp, {});
    });
    this.visit(holder, scope);
    inlineRegion(holder);
  }

  /**
   * Emits a reduction across gangs. Each block leaves its total in scratch memory, and the last to finish combines
   * them, always in the same order.
   */
  private gather(combine: Combine, exchange: Exchange, inner: Scope, { numbers, state }: LaunchPlan): void {
    const { builder, size, threads } = exchange;
    const { runtime } = this.tools;

    const { srcVar, destVar } = combine.fields;
    const math = new Integers(builder);
    const before = Number(numbers.gathered);
    numbers.gathered = before + alignUp(size, PRIVATE_ALIGNMENT);
    const total = exchange.copyOf(srcVar, Builder.after(srcVar.producer));
    const own = exchange.pointerTo(exchange.reduce(exchange.copyOf(srcVar), Scope.block, inner));
    const blocks = runtime.call(builder, "__acc_publish", [state, this.gathered.indexOf(combine), before, own, size]);
    scf.buildIf(builder, math.compare("ne", blocks, 0), () => {
      const { index, count } = threads.part(Scope.block, Scope.thread);
      scf.buildFor(builder, [math.of(index), blocks, math.of(count)], (block) => {
        const part = runtime.call(builder, "__acc_published", [state, before, block, size]);
        exchange.combine(total, exchange.asVariable(part));
      });
      exchange.reduce(total, Scope.block, Scope.thread);
      threads.only(Scope.block, Scope.thread, () => exchange.combine(destVar, total));
    });
    threads.barrier(Scope.block);
  }

  /**
   * Emits a reduction of one element at a time, in which all threads step through the copy together. Gangs then update
   * the variable atomically.
   */
  private byElement(combine: Combine, scope: Scope, inner: Scope): void {
    const elements = elementsOf(combine);
    if (!elements)
      return this.tools.diagnostics.unsupported(spanOf(combine), "on an NVIDIA GPU, this reduction's combiner");
    const isAcrossGangs = dimsOf(combine).some(isGangDim);
    for (const element of elements) {
      const builder = Builder.before(element.store);
      const total = this.reduceElement(builder, element, scope, inner);
      if (isAcrossGangs)
        new Threads(this.tools.runtime, builder).only(scope, Scope.thread, () =>
          element.updateAtomically(builder, total),
        );
      else this.asProgram(builder, scope, () => element.combine(builder, element.total, total));
      element.erase();
    }
    this.plan?.lockstep.note(combine.untyped);
    moveOps(combine.body, Builder.before(combine));
  }

  /** Reduces one element, and returns the address of the thread's own copy of the scope's total. */
  private reduceElement(builder: Builder, element: Element, scope: Scope, inner: Scope): Value {
    if (scope === inner) return element.part;
    const size = this.tools.host.sizeOf(element.type);
    const exchange = new Exchange(builder, this.tools, size, element.part, (total, part) =>
      element.combine(builder, total, part),
    );
    return exchange.reduce(exchange.copyOf(element.part), scope, inner);
  }
}

/** Emits the code by which threads exchange variables of `size` bytes, whose addresses have the type of `model`. */
class Exchange {
  readonly threads: Threads;

  constructor(
    readonly builder: Builder,
    private readonly tools: GpuTools,
    readonly size: number,
    private readonly model: Value,
    readonly combine: (total: Value, part: Value) => void,
  ) {
    this.threads = new Threads(tools.runtime, builder);
  }

  /** Emits a copy of a variable that is private to the running thread. */
  copyOf(variable: Value, builder = this.builder): Value {
    const dst = this.temporary(builder);
    const [src, len] = [this.pointerTo(variable, builder), llvm.constant(builder, this.size)];
    builder.create(llvm.MemcpyOp, { dst, src, len });
    return this.asVariable(dst, builder);
  }

  /**
   * Emits a reduction that leaves the total in every thread's variable. It shuffles within each warp, and then between
   * warps.
   */
  reduce(own: Value, scope: Scope, inner: Scope): Value {
    const { builder, size } = this;
    const { runtime } = this.tools;
    const math = new Integers(builder);
    const [got, pointer] = [this.temporary(builder), this.pointerTo(own)];
    scf.buildFor(builder, [math.of(0), math.of(STEPS_WITHIN_WARP), math.of(1)], (step) => {
      const hasGot = runtime.call(builder, "__acc_exchange", [scope, inner, step, got, pointer, size, APART]);
      scf.buildIf(builder, math.compare("ne", hasGot, 0), () => this.combine(own, this.asVariable(got)));
    });
    const warps = runtime.call(builder, "__acc_post", [scope, inner, pointer, size]);
    scf.buildIf(builder, math.compare("slt", 1, warps), () =>
      scf.buildFor(builder, [math.of(0), math.of(STEPS_WITHIN_WARP), math.of(1)], (step) => {
        const distance = builder.value(arith.ShLIOp, { lhs: math.of(1), rhs: step });
        scf.buildIf(builder, math.compare("slt", distance, warps), () => {
          runtime.call(builder, "__acc_exchange_posted", [distance, got, pointer, size]);
          this.combine(own, this.asVariable(got));
        });
      }),
    );
    runtime.call(builder, "__acc_agree", [scope, inner, pointer, size, APART]);
    return own;
  }

  pointerTo(variable: Value, builder = this.builder): Value {
    return rawPointer(builder, variable);
  }

  asVariable(pointer: Value, builder = this.builder): Value {
    return this.tools.host.fromPointer(builder, pointer, this.model.type);
  }

  private temporary(builder: Builder): Value {
    return llvm.alloca(builder, llvm.arrayType(this.size, i8), PRIVATE_ALIGNMENT);
  }
}
