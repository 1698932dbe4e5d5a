/**
 * Makes a GPU's threads follow OpenACC's execution modes.
 *
 * Where the program has a single thread for a gang or a worker, all of that gang's or worker's threads run the code
 * redundantly. Each then has the same values and takes the same branches, so all of them reach every parallel loop and
 * every barrier. Only one of them performs each effect on shared memory, between two barriers: the first lets the
 * others finish reading, and the second makes the effect visible to them. The effect's results are then broadcast.
 * `barriers.ts` removes the barriers that order nothing.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { operandIn } from "../../../ir/meaning.ts";
import { spanOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { typeText } from "../../../ir/print/entities.ts";
import { i8 } from "../../../ir/types.ts";
import { libraryCallee } from "../../analysis/callees.ts";
import { inlineRegion } from "../../rewrite.ts";
import { isAtomic } from "../device/atomics.ts";
import { gangOf } from "../device/partition.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { Scope, Scopes } from "../device/scopes.ts";
import { dimsOf, isGangDim, VECTOR } from "../dimensions.ts";
import { serialize, type Parallel } from "../loops.ts";
import { rankOf, SEQUENTIAL } from "../schedule/levels.ts";
import { dropIdleBarriers, isThreadsOwn, mergeBarriers } from "./barriers.ts";
import type { LaunchPlan } from "./plan.ts";
import { Reductions } from "./reductions.ts";
import { prepare, Spread, type Prepared } from "./spread.ts";
import { APART, Threads, type GpuTools } from "./threads.ts";

export class ThreadMapper {
  private readonly scopes: Scopes;
  private readonly reductions: Reductions;
  private readonly prepared: ReadonlyMap<Parallel, Prepared | undefined>;
  /** Whether the iterations of a gang loop can communicate through memory that a gang's threads share. */
  private readonly sharesMemory: boolean;
  /** The ops that only the first thread of their scope runs. */
  private readonly leaderOnly = new Set<Operation>();

  /** A routine has no plan. `unwritten` holds the kernel's parameters whose data nothing writes. */
  constructor(
    private readonly code: Operation,
    private readonly tools: GpuTools,
    private readonly plan?: LaunchPlan,
    private readonly unwritten: ReadonlySet<Value> = new Set(),
  ) {
    this.scopes = new Scopes(code);
    this.reductions = new Reductions(tools, plan, (op, scope) => this.visit(op, scope));
    this.prepared = new Map(code.collect(scf.ParallelOp).map((loop) => [loop, prepare(loop, plan)]));
    this.sharesMemory = !plan || plan.traits.has("calls") || code.collect(acc.PrivatizeOp).length > 0;
  }

  run(): void {
    this.visitInside(this.code, this.scopes.entry);
    for (const init of this.code.collect(acc.ReductionInitOp)) inlineRegion(init);
    const mayChange = (root: Value): boolean => !this.unwritten.has(root);
    mergeBarriers(this.code, this.tools, this.leaderOnly, mayChange);
    if (!this.plan) return;
    // If the launch chooses how many gangs share a loop, nothing orders one gang's writes with another's reads anyway.
    const hasFreeGangs = this.plan.traits.has("freeGangs") && !this.sharesMemory;
    dropIdleBarriers(this.code.body, this.tools, (root) => !hasFreeGangs && mayChange(root));
  }

  /** Whether a gang has only one thread, so that all levels are the same. */
  private get isOneThread(): boolean {
    return this.scopes.entry === Scope.thread && this.code.is(acc.ComputeRegionOp);
  }

  private visitInside(op: Operation, scope: Scope): void {
    for (const inner of op.regions.flatMap(({ blocks }) => blocks.flatMap((block) => block.ops)))
      this.visit(inner, scope);
    this.plan?.lockstep.note(op);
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
    if (!dim && inner === scope) {
      serialize(loop);
      return;
    }
    const { runtime } = this.tools;
    const before = new Threads(runtime, Builder.before(loop));
    // The iterations of a gang loop need no barriers between them, only before the first and after the last.
    const losesBarriers = dim !== undefined && !this.sharesMemory;
    if (losesBarriers) dropIdleBarriers(loop.body, this.tools, (root) => !this.unwritten.has(root));
    if (inner !== scope || losesBarriers) {
      before.barrier(scope);
      new Threads(runtime, Builder.after(loop)).barrier(scope);
    }
    const math = new Integers(before.builder);
    const part = before.part(scope, inner);
    const lanes = inner !== scope ? this.plan?.lanes : undefined;
    const gang = dim && gangOf(before.builder, runtime, dim);
    const taker = gang
      ? {
          index: math.add(math.multiply(gang.index, part.count), part.index),
          count: math.multiply(gang.count, part.count),
        }
      : { index: part.index, count: lanes ?? part.count };
    const spread = new Spread(loop, runtime, this.prepared.get(loop));
    const { plan } = this;
    if (dim && plan?.traits.has("patches") && plan.traits.has("covers")) spread.onceInPatches(plan.state);
    else if (dim && plan?.traits.has("patches")) spread.probablyInPatches(taker, plan.state);
    else if (dim && plan?.traits.has("covers")) spread.once(taker, plan.state);
    else if (dim && !this.isWorthUnrolling(loop)) spread.seldomRepeating(taker);
    else spread.repeating(taker);
  }

  /** Whether a gang loop holds no other loop, and has far more iterations than the launch will have threads. */
  private isWorthUnrolling(loop: Parallel): boolean {
    const { plan } = this;
    const isInnermost = loop.collect(scf.ForOp).length === 0;
    return isInnermost && (!plan || plan.traits.has("lastingGangs") || plan.updated.length > 0);
  }

  /** Returns the scope that performs an op with an effect, or undefined if every thread may run the op for itself. */
  private performerOf(op: Operation): Scope | undefined {
    const { callee } = op.definition.roles;
    const destination = operandIn(op, "writes");
    if (op.is(fir.SaveResultOp)) return undefined;
    if (isAtomic(op) || op.has("allocates") || op.has("frees")) return Scope.thread;
    if (destination) return isThreadsOwn(destination) ? undefined : Scope.thread;
    const library = libraryCallee(op, this.tools.levels.symbols);
    if (!callee || library?.effects === "none" || library?.runtime === "acclower") return undefined;
    const rank = this.tools.levels.calledRank(op);
    if (rank === SEQUENTIAL) return Scope.thread;
    return rank === rankOf(VECTOR) ? Scope.worker : Scope.gang;
  }

  /** Makes the first `performer` of the scope run an op, while the others wait for its effects and results. */
  private perform(op: Operation, scope: Scope, performer: Scope): void {
    const { host, runtime, diagnostics } = this.tools;
    // A result that is returned through memory has no value, and the op that saves it is part of the call.
    const saving = op.result?.users.find((user) => user.is(fir.SaveResultOp));
    const builder = Builder.after(saving ?? op);
    const threads = new Threads(runtime, builder);
    const at = { builder, stack: builder };
    const results = (performer === scope || saving ? [] : op.results).flatMap((result) => {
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
      if (saving) builder.insert(saving);
      for (const { passing, slot } of results) passing.pack(at, slot);
    });
    if (performer === Scope.thread) this.leaderOnly.add(op.parentOp);
    threads.barrier(scope);
    for (const { passing, slot, uses } of results) {
      runtime.call(builder, "__acc_broadcast", [scope, slot, passing.size, APART]);
      const value = passing.unpack(at, slot);
      for (const use of uses) use.set(value);
    }
  }
}
