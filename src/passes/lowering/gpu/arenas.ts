/**
 * Allocates variables of varying size from arenas, since a GPU does not check that its stack has room for them. It also
 * makes Fortran's allocations report an error when the heap is full. runtime/gpu/storage.c has the functions that the
 * code calls.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { StringAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { nameOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import { DEVICE_SUFFIX } from "../../../source/source-names.ts";
import { calledSymbol } from "../../analysis/variables.ts";
import { rawPointer } from "../../host-access.ts";
import { opsWithin } from "../../rewrite.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { Scope, Scopes } from "../device/scopes.ts";
import { alignedUp } from "../device/sharing.ts";
import { isRepeatable } from "../kernels/repeatable.ts";
import type { LaunchPlan } from "./plan.ts";
import { routineCallsIn } from "./shape.ts";
import type { GpuTools } from "./threads.ts";

/**
 * This attribute marks a kernel that must set up arenas. It is `sure`, or `unknown` if only routines of other files may
 * use them.
 */
export const ARENAS = "acc.arenas";

export function roundedUp(builder: Builder, bytes: Term): Value {
  const math = new Integers(builder);
  const lhs = math.add(math.max(bytes, 1), PRIVATE_ALIGNMENT - 1);
  return builder.value(arith.AndIOp, { lhs, rhs: math.of(-PRIVATE_ALIGNMENT) });
}

/** A guess may come from data that the host has never set, so one above this many bytes is ignored. */
const LARGEST_GUESS = 1 << 28;

export function plausibleSize(builder: Builder, guess: Term): Value {
  const math = new Integers(builder);
  return roundedUp(builder, math.select(math.compare("sle", guess, LARGEST_GUESS), guess, 0));
}

/**
 * Whether an allocation is in a branch. One that is not taken may ask for any size, so the host's value for its size is
 * only a guess.
 */
export function mayBeSkipped(allocation: Operation): boolean {
  for (let op = allocation; !op.is(acc.ComputeRegionOp); op = op.parentOp) {
    if (op.has("conditional") || op.block !== op.parentBlock.parentRegion.blocks[0]) return true;
  }
  return false;
}

function sizeOfAllocation(builder: Builder, allocation: Operation, { host }: GpuTools): Value {
  return known(host.bytesOf(builder, allocation), "the size of a stack allocation");
}

function hasVaryingSize(op: Operation): boolean {
  return op.has("alloca") && op.operands.some(({ constant }) => constant === undefined);
}

/**
 * Replaces each stack allocation of varying size. It must be constructed before the threads are mapped, to record each
 * saved stack's scope.
 */
export class Arenas {
  private readonly saves = new Map<Operation, Scope>();
  private readonly entry: Scope;

  constructor(
    private readonly code: Operation,
    private readonly tools: GpuTools,
    plan?: LaunchPlan,
  ) {
    const scopes = new Scopes(code);
    this.entry = scopes.entry;
    for (const save of code.collect(llvm.StackSaveOp)) this.saves.set(save.untyped, scopes.of(save));
    if (!plan) return;
    for (const allocation of opsWithin(code, hasVaryingSize)) {
      const bytes = sizeOfAllocation(Builder.before(allocation), allocation, tools);
      const exact = mayBeSkipped(allocation) ? undefined : plan.values.of(bytes, "exact");
      const guess = exact ? undefined : plan.values.of(bytes, "guessed");
      const size = exact ? roundedUp(plan.builder, exact) : guess && plausibleSize(plan.builder, guess);
      if (size) plan.numbers.threadRoom = plan.math.add(plan.numbers.threadRoom, size);
    }
  }

  /** Rewrites the code. This must run last, after the shared variables have been placed. */
  use(): void {
    const { code } = this;
    const { host, runtime } = this.tools;
    for (const allocation of opsWithin(code, hasVaryingSize)) {
      const builder = Builder.before(allocation);
      const alignment = Number(allocation.fields.alignment ?? 0);
      const slack = alignment > PRIVATE_ALIGNMENT ? alignment : 0;
      const bytes = new Integers(builder).add(sizeOfAllocation(builder, allocation, this.tools), slack);
      const memory = runtime.call(builder, "__acc_take", [Scope.thread, bytes]);
      allocation.replaceWith([
        host.fromPointer(builder, slack ? alignedUp(builder, memory, alignment) : memory, allocation.result.type),
      ]);
    }
    this.checkHeap();
    const scopes = new Set(this.takes().map(scopeOfTake));
    for (const scope of scopes) this.takeTogether(scope);
    const keep = (builder: Builder, scope: Scope, ends: readonly Operation[]): void => {
      const isShared = scope !== Scope.thread && (scopes.has(Scope.gang) || scopes.has(Scope.worker));
      for (const arena of [...(scopes.has(Scope.thread) ? [Scope.thread] : []), ...(isShared ? [scope] : [])]) {
        const mark = runtime.call(builder, "__acc_mark", [arena]);
        for (const end of ends) runtime.call(Builder.before(end), "__acc_reset", [arena, mark]);
      }
    };
    for (const [save, scope] of this.saves) {
      const { users } = save.result;
      if (!save.block || !users.every((user) => user.is(llvm.StackRestoreOp))) continue;
      keep(Builder.before(save), scope, users);
      for (const op of [...users, save]) op.erase();
    }
    const returns = code.regions[0].blocks.flatMap(({ terminator }) =>
      terminator?.successors.length === 0 && !terminator.has("unreachable") ? terminator : [],
    );
    const started = code.body.ops.find((op) => runtime.isCall(op, "__acc_start_worker_arena"));
    keep(started ? Builder.after(started) : Builder.atStart(code.body, code.location), this.entry, returns);
  }

  takes(): Operation[] {
    return opsWithin(this.code, (op) => this.tools.runtime.isCall(op, "__acc_take"));
  }

  private checkHeap(): void {
    const { host, runtime } = this.tools;
    for (const allocation of this.code.collect(fir.AllocMemOp)) {
      const builder = Builder.before(allocation);
      const memory = runtime.call(builder, "__acc_allocate", [host.bytesOf(builder, allocation)]);
      allocation.replaceWith([host.fromPointer(builder, memory, allocation.result.type)]);
    }
    for (const free of this.code.collect(fir.FreeMemOp)) {
      const { heapref } = free.fields;
      const builder = Builder.before(free);
      runtime.call(builder, "__acc_free", [rawPointer(builder, heapref)]);
      free.erase();
    }
  }

  /**
   * Merges the allocations of a routine's automatic arrays into one. If many callers each held some of their arrays and
   * waited for the heap to have room for the next, they would deadlock.
   */
  private takeTogether(scope: Scope): void {
    const { runtime } = this.tools;
    const takes: Operation[] = [];
    const dependent = new Set<Operation | undefined>();
    for (const op of this.code.body.ops) {
      const isTake = runtime.isCall(op, "__acc_take") && scopeOfTake(op) === scope;
      const depends = op.operands.some(({ definingOp }) => dependent.has(definingOp));
      if (isTake ? depends : takes.length > 0 && !isRepeatable(op) && !runtime.isCall(op, "__acc_take")) break;
      if (isTake) takes.push(op);
      if (isTake || depends) dependent.add(op);
    }
    if (takes.length < 2) return;
    const last = takes[takes.length - 1];
    const builder = Builder.after(last);
    const isEarlier = new Set(this.code.body.ops.slice(0, this.code.body.ops.indexOf(last)));
    const math = new Integers(builder);
    const ends: Term[] = [0];
    for (const [at, take] of takes.entries()) ends.push(math.add(ends[at], roundedUp(builder, take.operands[1])));
    const memory = runtime.call(builder, "__acc_take", [scope, ends.at(-1)]);
    takes.forEach((take, at) => take.replaceWith([llvm.gep(builder, memory, i8, [math.of(ends[at])])]));
    for (const op of dependent) if (op?.block && isEarlier.has(op)) builder.insert(op);
  }
}

function scopeOfTake(take: Operation): Scope {
  const code = Number(take.operands[0].constant);
  return known(
    Object.values(Scope).find((scope) => scope === code),
    "the scope of an arena",
  );
}

/**
 * Records in a kernel's plan whether it, or a routine that it may call, uses arenas. The routines must already be
 * lowered.
 */
export function planArenas(plan: LaunchPlan, routines: readonly Operation[], tools: GpuTools): void {
  const byName = new Map(routines.map((routine) => [nameOf(routine), routine]));
  const reached = new Set<Operation | undefined>([plan.kernel.untyped]);
  const scopes = new Set<Scope>(plan.traits.has("workerArenas") ? [Scope.worker] : []);
  for (const code of reached) {
    if (!code) continue;
    for (const call of routineCallsIn(code, tools)) reached.add(byName.get(calledSymbol(call) + DEVICE_SUFFIX));
    code.walk((op) => {
      if (tools.runtime.isCall(op, "__acc_take")) scopes.add(scopeOfTake(op));
      if (hasVaryingSize(op)) scopes.add(Scope.thread);
    });
  }
  const isUnknown = reached.has(undefined);
  if (scopes.size === 0 && !isUnknown) return;
  plan.traits.add("arenas");
  plan.kernel.setAttribute(ARENAS, StringAttr.get(scopes.size > 0 ? "sure" : "unknown"));
  if (scopes.has(Scope.gang) || scopes.has(Scope.worker) || (isUnknown && plan.traits.has("fewWorkers")))
    plan.traits.add("workerArenas");
}
