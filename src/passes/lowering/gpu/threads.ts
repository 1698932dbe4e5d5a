/**
 * Emits the code by which a GPU's threads find their indices and synchronize. `runtime/gpu` has the functions that it
 * calls.
 */
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import type { Taker } from "../device/partition.ts";
import { Scope } from "../device/scopes.ts";
import type { Runtime } from "../runtime.ts";
import type { Levels } from "../schedule/levels.ts";

export interface GpuTools {
  readonly host: KernelHost;
  readonly runtime: Runtime;
  readonly levels: Levels;
  readonly diagnostics: Diagnostics;
}

/** The last argument of a barrier or a shuffle, until `Lockstep` finds that all of a warp's threads reach it together. */
export const APART = 0;

export class Threads {
  constructor(
    private readonly runtime: Runtime,
    readonly builder: Builder,
  ) {}

  /** Emits the running thread's index and the number of parts, when `outer` is divided into `inner` scopes. */
  part(outer: Scope, inner: Scope): Taker {
    if (outer === inner) return { index: 0, count: 1 };
    const [index, count] = (["__acc_thread_index", "__acc_thread_count"] as const).map((query) =>
      this.runtime.call(this.builder, query, [outer, inner]),
    );
    return { index, count };
  }

  barrier(scope: Scope): void {
    if (scope !== Scope.thread) this.runtime.call(this.builder, "__acc_barrier", [scope, APART]);
  }

  /** Emits code that only one `inner` scope of each `outer` runs. */
  only(outer: Scope, inner: Scope, emit: () => void, which: Term = 0): void {
    if (outer === inner) return emit();
    scf.buildIf(this.builder, new Integers(this.builder).compare("eq", this.part(outer, inner).index, which), emit);
  }
}
