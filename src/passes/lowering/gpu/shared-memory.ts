/** Puts what a gang's or worker's threads share in a GPU's shared memory, or on its heap if that is too small. */
import { alignUp } from "../../../ir/alignment.ts";
import * as acc from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i8 } from "../../../ir/types.ts";
import { PRIVATE_ALIGNMENT, replacePrivateStorage } from "../device/private-storage.ts";
import { Scope } from "../device/scopes.ts";
import { WORKER } from "../dimensions.ts";
import { Threads, type GpuTools } from "./threads.ts";

export const SHARED_ADDRESS_SPACE = 3;
/** A kernel has 48 KB, for itself, the routines that it calls and the device library. */
const BUDGETS = { kernel: 36 << 10, routine: 2 << 10 };
const MOST_WORKERS = 32;

export class SharedMemory {
  private count = 0;

  constructor(
    private readonly module: Operation,
    private readonly tools: GpuTools,
  ) {}

  place(code: Operation): void {
    let left = code.is(acc.ComputeRegionOp) ? BUDGETS.kernel : BUDGETS.routine;
    replacePrivateStorage(code, this.tools.host, (builder, bytes, { fields }) => {
      const scope = fields.par_dims?.includes(WORKER) ? Scope.worker : Scope.gang;
      if (typeof bytes !== "number") return this.onHeap(code, builder, scope, bytes);
      const size = alignUp(Math.max(bytes, 1), PRIVATE_ALIGNMENT);
      const total = scope === Scope.worker ? size * MOST_WORKERS : size;
      if (total > left) return this.onHeap(code, Builder.atStart(code.body, code.location), scope, size);
      left -= total;
      const { index } = new Threads(this.tools.runtime, builder).part(Scope.gang, scope);
      return llvm.gep(builder, this.reserve(builder, total), i8, [new Integers(builder).multiply(index, size)]);
    });
  }

  private reserve(builder: Builder, size: number): Value {
    const sym_name = `__acc_shared_${this.count++}`;
    const global_type = llvm.arrayType(size, i8);
    const at = new Builder(this.module.body, undefined, builder.location);
    const placement = { addr_space: SHARED_ADDRESS_SPACE, alignment: PRIVATE_ALIGNMENT, linkage: "internal" } as const;
    const global = at.create(llvm.GlobalOp, { sym_name, global_type, ...placement });
    at.fill(global.regions[0], [], () => at.create(llvm.ReturnOp, { arg: at.value(llvm.UndefOp, {}, global_type) }));
    const arg = builder.value(llvm.AddressOfOp, { global_name: sym_name }, llvm.PointerType.get(SHARED_ADDRESS_SPACE));
    return builder.value(llvm.casts.addrspacecast, { arg }, llvm.ptr);
  }

  /** Memory that is reserved again, in a loop, takes the place of the last. */
  private onHeap(code: Operation, builder: Builder, scope: Scope, size: Term): Value {
    const { runtime } = this.tools;
    const start = Builder.atStart(code.body, code.location);
    const addr = llvm.alloca(start, llvm.ptr);
    start.create(llvm.StoreOp, { value: start.value(llvm.ZeroOp, {}, llvm.ptr), addr });
    const free = (at: Builder): void =>
      void runtime.call(at, "__acc_free_shared", [scope, at.value(llvm.LoadOp, { addr }, llvm.ptr)]);
    if (builder.block !== code.body) free(builder);
    const value = runtime.call(builder, "__acc_allocate_shared", [scope, size])!;
    builder.create(llvm.StoreOp, { value, addr });
    for (const { terminator } of code.regions[0].blocks)
      if (terminator?.successors.length === 0) free(Builder.before(terminator));
    return value;
  }
}
