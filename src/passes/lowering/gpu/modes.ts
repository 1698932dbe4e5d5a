/**
 * Makes a GPU's threads follow OpenACC's modes. Where the program has one thread for a gang or worker, all of its
 * threads run the code, so that each has the values and takes the branches; one alone changes memory that they share.
 */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { typeText } from "../../../ir/print/entities.ts";
import { i8 } from "../../../ir/types.ts";
import { accessesOf, isDefinedWithin } from "../../analysis/accesses.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import { inlineRegion } from "../../rewrite.ts";
import { isAtomic } from "../device/atomics.ts";
import { gangOf, partition } from "../device/partition.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { Scope, Scopes } from "../device/scopes.ts";
import { allocationOf } from "../device/sharing.ts";
import { dimsOf, isGangDim, VECTOR } from "../dimensions.ts";
import { serialize, type Parallel } from "../loops.ts";
import { rankOf, SEQUENTIAL } from "../schedule/levels.ts";
import { Reductions } from "./reductions.ts";
import { Threads, type GpuTools } from "./threads.ts";

export class ThreadMapper {
  private readonly scopes: Scopes;
  private readonly reductions: Reductions;

  /** `gathers` says whether the kernel has few enough gangs for their reductions to be gathered. */
  constructor(
    private readonly code: Operation,
    private readonly tools: GpuTools,
    gathers: boolean,
  ) {
    this.scopes = new Scopes(code);
    this.reductions = new Reductions(code, tools, gathers, (op, scope) => this.visit(op, scope));
  }

  run(): void {
    this.visitInside(this.code, this.scopes.entry);
    for (const init of this.code.collect(acc.ReductionInitOp)) inlineRegion(init);
    if (this.code.is(acc.ComputeRegionOp)) this.dropIdleBarriers();
  }

  /** Whether a gang has one thread, for which all levels are the same. */
  private get isOneThread(): boolean {
    return this.scopes.entry === Scope.thread && this.code.is(acc.ComputeRegionOp);
  }

  private visitInside(op: Operation, scope: Scope): void {
    for (const inner of op.regions.flatMap(({ blocks }) => blocks.flatMap((block) => block.ops)))
      this.visit(inner, scope);
  }

  private visit(op: Operation, scope: Scope): void {
    const inner = this.scopes.within(scope, dimsOf(op));
    if (op.is(acc.ReductionCombineOp)) return this.reductions.lower(op, scope, inner);
    if (op.is(scf.ParallelOp)) return this.spread(op, scope, inner);
    if (op.regions.length > 0 && !isAtomic(op)) return this.visitInside(op, inner);
    const performer = this.performerOf(op);
    if (performer === undefined || this.isOneThread) return;
    if (performer < scope)
      this.tools.diagnostics.unsupported(spanOf(op), "on an NVIDIA GPU, a call of a routine above the caller's level");
    else if (scope !== Scope.thread) this.perform(op, scope, performer);
  }

  private spread(loop: Parallel, scope: Scope, inner: Scope): void {
    this.visitInside(loop, inner);
    const dim = dimsOf(loop).find(isGangDim);
    if (!dim && inner === scope) return serialize(loop);
    const before = new Threads(this.tools.runtime, Builder.before(loop));
    if (inner !== scope) {
      before.barrier(scope);
      new Threads(this.tools.runtime, Builder.after(loop)).barrier(scope);
    }
    const math = new Integers(before.builder);
    const gang = dim ? gangOf(before.builder, this.tools.runtime, dim) : { index: 0, count: 1 };
    const part = before.part(scope, inner);
    const taker = {
      index: math.add(math.multiply(gang.index, part.count), part.index),
      count: math.multiply(gang.count, part.count),
    };
    partition(loop, taker, "cyclic", loop.fields.step.length);
  }

  /** Who is to run an op that has an effect. Undefined if every thread may run it for itself. */
  private performerOf(op: Operation): Scope | undefined {
    const { writes, callee } = op.definition.roles;
    if (isAtomic(op) || op.has("allocates") || op.has("frees")) return Scope.thread;
    if (writes) return this.isThreadsOwn(op.fields[writes] as Value) ? undefined : Scope.thread;
    const library = libraryCallee(op, this.tools.levels.symbols);
    if (!callee || library?.effects === "none" || library?.runtime === "acclower") return undefined;
    const rank = this.tools.levels.calledRank(op);
    return rank === SEQUENTIAL ? Scope.thread : rank === rankOf(VECTOR) ? Scope.worker : Scope.gang;
  }

  private isThreadsOwn(address: Value): boolean {
    const allocation = allocationOf(address);
    return allocation !== undefined && (allocation.has("alloca") || allocation.has("temporary"));
  }

  /** Has the first `performer` of the scope run the op, while the others wait for its effects and results. */
  private perform(op: Operation, scope: Scope, performer: Scope): void {
    const { host, runtime, diagnostics } = this.tools;
    const builder = Builder.after(op);
    const threads = new Threads(runtime, builder);
    const at = { builder, stack: builder };
    const results = (performer === scope ? [] : op.results).flatMap((result) => {
      const passing = result.firstUse && host.passing(result, result);
      if (result.firstUse && !passing)
        diagnostics.unsupported(spanOf(op), `sharing a ${typeText(result.type)} among threads`);
      return passing
        ? {
            passing,
            uses: result.uses,
            slot: llvm.alloca(builder, llvm.arrayType(passing.size, i8), PRIVATE_ALIGNMENT),
          }
        : [];
    });
    threads.barrier(scope);
    threads.only(scope, performer, () => {
      builder.insert(op);
      for (const { passing, slot } of results) passing.pack(at, slot);
    });
    threads.barrier(scope);
    for (const { passing, slot, uses } of results) {
      runtime.call(builder, "__acc_broadcast", [scope, slot, passing.size]);
      const value = passing.unpack(at, slot);
      for (const use of uses) use.set(value);
    }
  }

  /** A barrier with no shared memory touched before it in the kernel, or none after it, orders nothing. */
  private dropIdleBarriers(): void {
    const isBarrier = (op: Operation): boolean => this.tools.runtime.isCall(op, "__acc_barrier");
    const isLocal = (op: Operation): boolean =>
      !op.definition.roles.callee &&
      accessesOf(op).every(({ address }) => isDefinedWithin(address, this.code) && this.isThreadsOwn(address));
    const { ops } = this.code.body;
    for (const run of [ops, ops.toReversed()]) {
      for (const op of run) {
        if (isBarrier(op)) op.erase();
        else if (op.regions.length > 0 || !isLocal(op)) break;
      }
    }
  }
}
