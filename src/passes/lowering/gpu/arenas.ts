/**
 * Takes the variables whose size varies from arenas, since a GPU does not check that its stack has room for them, and gives
 * Fortran's allocations an error where the heap is full. runtime/gpu/storage.c has the other half.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as arith from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { StringAttr } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { nameOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { DEVICE_SUFFIX } from "../../../source/source-names.ts";
import { calledSymbol } from "../../analysis/variables.ts";
import { PRIVATE_ALIGNMENT } from "../device/private-storage.ts";
import { Scope, Scopes } from "../device/scopes.ts";
import { alignedUp } from "../device/sharing.ts";
import { isRepeatable } from "../kernels/repeatable.ts";
import type { LaunchPlan } from "./plan.ts";
import { routineCallsIn } from "./shape.ts";
import type { GpuTools } from "./threads.ts";

/** On a kernel that must start arenas: `sure`, or `unknown` if only routines of other files may use them. */
export const ARENAS = "acc.arenas";

export function roundedUp(builder: Builder, bytes: Term): Value {
  const math = new Integers(builder);
  const lhs = math.add(math.max(bytes, 1), PRIVATE_ALIGNMENT - 1);
  return builder.value(arith.AndIOp, { lhs, rhs: math.of(-PRIVATE_ALIGNMENT) });
}

/** A guess may come from data that the host has never set. One past this many bytes is taken for that. */
const LARGEST_GUESS = 1 << 28;

export function believed(builder: Builder, guess: Term): Value {
  const math = new Integers(builder);
  return roundedUp(builder, math.select(math.compare("sle", guess, LARGEST_GUESS), guess, 0));
}

/** A branch that a kernel does not take may have a variable of any size, so the size of one in a branch is only a guess. */
export function mayBeSkipped(allocation: Operation): boolean {
  for (let op = allocation; !op.is(acc.ComputeRegionOp); op = op.parent!) {
    if (op.has("conditional") || op.block !== op.block!.region!.blocks[0]) return true;
  }
  return false;
}

function hasVaryingSize(op: Operation): boolean {
  return op.has("alloca") && op.operands.some(({ constant }) => constant === undefined);
}

function collect(code: Operation, test: (op: Operation) => boolean): Operation[] {
  const found: Operation[] = [];
  code.walk((op) => void (test(op) && found.push(op)));
  return found;
}

/** Call this before the threads are mapped. It replaces each stack allocation of varying size, and notes each saved stack's scope. */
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
    for (const allocation of plan ? collect(code, hasVaryingSize) : []) {
      const bytes = tools.host.bytesOf(Builder.before(allocation), allocation)!;
      const exact = mayBeSkipped(allocation) ? undefined : plan!.values.of(bytes, "exact");
      const guess = exact ? undefined : plan!.values.of(bytes, "guessed");
      const size = exact ? roundedUp(plan!.builder, exact) : guess && believed(plan!.builder, guess);
      if (size) plan!.numbers.threadRoom = plan!.math.add(plan!.numbers.threadRoom, size);
    }
  }

  /** Call this last, once what threads share has been placed. */
  use(): void {
    const { code } = this;
    const { host, runtime } = this.tools;
    for (const allocation of collect(code, hasVaryingSize)) {
      const builder = Builder.before(allocation);
      const alignment = Number(allocation.fields.alignment ?? 0);
      const slack = alignment > PRIVATE_ALIGNMENT ? alignment : 0;
      const bytes = new Integers(builder).add(host.bytesOf(builder, allocation)!, slack);
      const memory = runtime.call(builder, "__acc_take", [Scope.thread, bytes])!;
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
    return collect(this.code, (op) => this.tools.runtime.isCall(op, "__acc_take"));
  }

  private checkHeap(): void {
    const { host, runtime } = this.tools;
    for (const allocation of this.code.collect(fir.AllocMemOp)) {
      const builder = Builder.before(allocation);
      const memory = runtime.call(builder, "__acc_allocate", [host.bytesOf(builder, allocation)])!;
      allocation.replaceWith([host.fromPointer(builder, memory, allocation.result.type)]);
    }
    for (const free of this.code.collect(fir.FreeMemOp)) {
      const { heapref } = free.fields;
      const builder = Builder.before(free);
      runtime.call(builder, "__acc_free", [memoryOf(heapref)!.toPointer(builder, heapref)]);
      free.erase();
    }
  }

  /**
   * A routine takes all its automatic arrays at once. If each of many callers had some of them and waited for the heap to have
   * room for the next, none could go on.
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
    const builder = Builder.after(takes.at(-1)!);
    const isEarlier = new Set(this.code.body.ops.slice(0, this.code.body.ops.indexOf(takes.at(-1)!)));
    const math = new Integers(builder);
    const ends = takes.reduce<Term[]>(
      (sums, take) => [...sums, math.add(sums.at(-1)!, roundedUp(builder, take.operands[1]))],
      [0],
    );
    const memory = runtime.call(builder, "__acc_take", [scope, ends.at(-1)])!;
    takes.forEach((take, at) => take.replaceWith([llvm.gep(builder, memory, i8, [math.of(ends[at])])]));
    for (const op of dependent) if (op?.block && isEarlier.has(op)) builder.insert(op);
  }
}

const scopeOfTake = (take: Operation): Scope => Number(take.operands[0].constant) as Scope;

/** Notes in a kernel's plan whether it, or a routine that it may call, uses arenas. The routines have been lowered. */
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
