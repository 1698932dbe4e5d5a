/** The start of a function or a region, where its stack memory is reserved however deep in it the need arises. */
import type { Builder } from "./builder.ts";
import type { Block, Operation } from "./operation.ts";

/** A run of ops at the start of a block, which grows at its end. */
export class Prologue {
  private own: Operation | undefined = undefined;

  /** If there is an `earlier` prologue in the block, this one follows it, and both can grow. */
  constructor(
    readonly block: Block,
    private readonly earlier?: Prologue,
  ) {}

  /** The last op of this prologue, or else of the earlier one. */
  get last(): Operation | undefined {
    return this.own ?? this.earlier?.last;
  }

  /** Runs `build` with the builder at the end of the prologue, and then moves the builder back. */
  extend<T>(builder: Builder, build: () => T): T {
    const { block, anchor } = builder;
    const next = this.last ? this.last.next : this.block.first;
    builder.moveTo(this.block, next);
    const result = build();
    const last = next ? next.previous : this.block.last;
    if (last !== this.earlier?.last) this.own = last;
    builder.moveTo(block, anchor);
    return result;
  }
}
