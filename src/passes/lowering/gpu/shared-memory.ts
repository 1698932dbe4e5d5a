/**
 * Allocates the variables that a gang's or a worker's threads share. A kernel's variables of constant size go in shared
 * memory. Its others go in a workspace, called room, that the launch sizes if the host can compute their size. A
 * routine's small variables go in shared memory too. All the rest come from an arena, which runtime/gpu/storage.c
 * describes.
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { ParLevel } from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as scf from "../../../dialects/scf.ts";
import { alignUp } from "../../../ir/alignment.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { Interned } from "../../../source/maps.ts";
import { PRIVATE_ALIGNMENT, replacePrivateStorage } from "../device/private-storage.ts";
import { Scope } from "../device/scopes.ts";
import { WORKER } from "../dimensions.ts";
import { plausibleSize, mayBeSkipped, roundedUp } from "./arenas.ts";
import type { LaunchPlan } from "./plan.ts";
import { routineCallsIn } from "./shape.ts";
import { Threads, type GpuTools } from "./threads.ts";

type Privatize = OpOf<typeof acc.PrivatizeOp>;

export const SHARED_ADDRESS_SPACE = 3;
/** Any GPU gives a block 48 KB, for the kernel, the routines that it calls and the device library. */
const BUDGETS = { kernel: 32 << 10, routine: 4 << 10 };
/** `GPU_MOST_ROUTINE_WORKERS` in runtime/gpu. */
const MOST_WORKERS = 32;

const scopeOf = ({ fields }: Privatize): Scope => (fields.par_dims?.includes(WORKER) ? Scope.worker : Scope.gang);

/**
 * Places the shared variables of routines. All routines of one level, in all files, use the same piece of shared
 * memory. So a routine may use it only if it calls no routine of its own level, itself included.
 */
export class RoutineMemory {
  private readonly pieces = new Interned((level: ParLevel) => this.define(level));

  constructor(
    private readonly module: Operation,
    private readonly tools: GpuTools,
  ) {}

  place(routine: Operation): void {
    const { host, runtime, levels } = this.tools;
    const level = levels.routineLevel(routine);
    const rank = levels.routineRank(routine);
    const mayUse = routineCallsIn(routine, this.tools).every((call) => levels.calledRank(call) > rank);
    const stride = BUDGETS.routine / MOST_WORKERS;
    let used = 0;
    replacePrivateStorage(routine, host, (builder, bytes, privatize) => {
      // To a vector routine, all the threads that call it are one worker, and another worker may be in another routine.
      const scope = level === "vector" ? Scope.worker : scopeOf(privatize);
      const size = typeof bytes === "number" ? alignUp(Math.max(bytes, 1), PRIVATE_ALIGNMENT) : Infinity;
      const total = scope === Scope.worker ? size * MOST_WORKERS : size;
      if (!mayUse || used + total > BUDGETS.routine) return runtime.call(builder, "__acc_take", [scope, bytes]);
      const [start, step] = level === "vector" ? [used / MOST_WORKERS, stride] : [used, size];
      used += total;
      const { index } = new Threads(runtime, builder).part(Scope.block, scope);
      const math = new Integers(builder);
      const global_name = this.pieces.of(level);
      const arg = builder.value(llvm.AddressOfOp, { global_name }, llvm.PointerType.get(SHARED_ADDRESS_SPACE));
      const piece = builder.value(llvm.casts.addrspacecast, { arg }, llvm.ptr);
      return llvm.gep(builder, piece, i8, [math.add(math.multiply(index, step), start)]);
    });
  }

  private define(level: ParLevel): string {
    const sym_name = `__acc_shared_${level}`;
    const global_type = llvm.arrayType(BUDGETS.routine, i8);
    const at = new Builder(this.module.body, undefined, this.module.location);
    const placement = { addr_space: SHARED_ADDRESS_SPACE, alignment: PRIVATE_ALIGNMENT };
    const global = at.create(llvm.GlobalOp, { sym_name, global_type, linkage: "linkonce_odr", ...placement });
    at.fill(global.regions[0], [], () => at.create(llvm.ReturnOp, { arg: at.value(llvm.UndefOp, {}, global_type) }));
    return sym_name;
  }
}

interface Place {
  readonly offset: Term;
  /** For a variable in the room: its size there, and whether that is a guess that may be too small. */
  readonly room?: { readonly size: Term; readonly isGuess: boolean };
}

export class KernelMemory {
  private readonly places = new Map<Privatize, Place>();

  /**
   * Computes the sizes. This must be constructed while the variables' sizes can still be traced to the kernel's
   * arguments.
   */
  constructor(
    private readonly plan: LaunchPlan,
    private readonly tools: GpuTools,
  ) {
    for (const privatize of plan.kernel.collect(acc.PrivatizeOp)) {
      const place = this.inSharedMemory(privatize) ?? this.inRoom(privatize);
      if (place) this.places.set(privatize, place);
      else plan.traits.add("workerArenas");
    }
  }

  place(): void {
    const { kernel, numbers, state, traits } = this.plan;
    const { runtime, host } = this.tools;
    const start = Builder.atStart(kernel.body, kernel.location);
    const hasRoom = traits.has("workerArenas") || [...this.places.values()].some(({ room }) => room);
    const slot = hasRoom ? runtime.call(start, "__acc_claim_room", [state]) : undefined;
    const shared = new Interned((scope: Scope) =>
      runtime.call(start, "__acc_shared", [state, scope, numbers.gangShared, numbers.workerShared]),
    );
    const sizes = [numbers.gangRoom, numbers.workerRoom].map((size) => this.plan.pass(size));
    const rooms = new Interned((scope: Scope) => runtime.call(start, "__acc_room", [state, slot, scope, ...sizes]));
    if (traits.has("workerArenas")) {
      const begin = llvm.gep(start, rooms.of(Scope.worker), i8, [new Integers(start).of(sizes[1])]);
      runtime.call(start, "__acc_start_worker_arena", [state, begin]);
    }
    replacePrivateStorage(kernel, host, (builder, bytes, privatize) => {
      const scope = scopeOf(privatize);
      const place = this.places.get(privatize);
      if (!place) return runtime.call(builder, "__acc_take", [scope, bytes]);
      const { offset, room } = place;
      const address = llvm.gep(builder, (room ? rooms : shared).of(scope), i8, [
        new Integers(builder).of(this.plan.pass(offset)),
      ]);
      return room?.isGuess
        ? this.orOnHeap(builder, start, scope, address, [bytes, this.plan.pass(room.size)])
        : address;
    });
    if (slot) runtime.call(Builder.before(kernel.body.lastOp), "__acc_release_room", [state, slot]);
  }

  private unitOf({ result }: Privatize): number {
    return this.tools.host.sizeOf(result.type.cast(acc.PrivateType));
  }

  private inSharedMemory(privatize: Privatize): Place | undefined {
    const { numbers } = this.plan;
    const size = alignUp(Math.max(this.unitOf(privatize), 1), PRIVATE_ALIGNMENT);
    const used = Number(numbers.gangShared) + Number(numbers.workerShared);
    if (privatize.uses.length > 0 || used + size > BUDGETS.kernel) return undefined;
    const field = scopeOf(privatize) === Scope.gang ? "gangShared" : "workerShared";
    const offset = Number(numbers[field]);
    numbers[field] = offset + size;
    return { offset };
  }

  private inRoom(privatize: Privatize): Place | undefined {
    const { math, numbers, values, builder } = this.plan;
    const isExact = !mayBeSkipped(privatize.untyped) && privatize.operands.every((size) => values.has(size, "exact"));
    const certainty = isExact ? "exact" : "guessed";
    if (!privatize.operands.every((size) => values.has(size, certainty))) return undefined;
    const factors = privatize.operands.map((size) => values.compute(size, certainty));
    const bytes = factors.reduce<Term>((product, factor) => math.multiply(product, factor), this.unitOf(privatize));
    const size = certainty === "exact" ? roundedUp(builder, bytes) : plausibleSize(builder, bytes);
    const field = scopeOf(privatize) === Scope.gang ? "gangRoom" : "workerRoom";
    const offset = numbers[field];
    numbers[field] = math.add(offset, size);
    if (certainty === "guessed") this.plan.traits.add("calls");
    return { offset, room: { size, isGuess: certainty === "guessed" } };
  }

  /**
   * Falls back on the heap if the guessed room is too small. Memory that a loop allocates again replaces the last
   * allocation.
   */
  private orOnHeap(
    builder: Builder,
    start: Builder,
    scope: Scope,
    address: Value,
    [needed, room]: readonly Term[],
  ): Value {
    const { runtime } = this.tools;
    const addr = llvm.alloca(start, llvm.ptr);
    start.create(llvm.StoreOp, { value: start.value(llvm.ZeroOp, {}, llvm.ptr), addr });
    runtime.call(Builder.before(this.plan.kernel.body.lastOp), "__acc_replace_on_heap", [scope, addr, -1]);
    const fits = new Integers(builder).compare("sle", needed, room);
    const onHeap = (): Value => runtime.call(builder, "__acc_replace_on_heap", [scope, addr, needed]);
    return scf.choose(builder, fits, llvm.ptr, () => address, onHeap);
  }
}
