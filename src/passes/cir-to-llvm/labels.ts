/** The blocks that `cir.label`s become, and their addresses. */
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf } from "../../ir/module.ts";
import { Block, type Location } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { remembered } from "../../source/maps.ts";

export class Labels {
  private readonly blocks = new Map<string, Block>();
  private readonly tags = new Map<Block, number>();
  private readonly jumps: { from: Block; to: Block; location: Location }[] = [];

  block(functionName: string, label: string): Block {
    return remembered(this.blocks, `${functionName}\0${label}`, () => new Block());
  }

  /** Returns the block of a label that the builder is about to jump to, and records the jump for `finish` to check. */
  target(functionName: string, label: string, { block: from, location }: Builder): Block {
    const to = this.block(functionName, label);
    this.jumps.push({ from, to, location: location ?? spanOf(from.parentOp) });
    return to;
  }

  tag(functionName: string, label: string): number {
    const block = this.block(functionName, label);
    return remembered(this.tags, block, () => this.tags.size);
  }

  finish(diagnostics: Diagnostics): void {
    for (const [block, tag] of this.tags)
      Builder.atStart(block, block.first?.location).create(llvm.BlockTagOp, { tag });
    for (const { from, to, location } of this.jumps) {
      if (from.region === to.region) continue;
      const problem = to.region ? "enters or leaves an OpenACC construct" : "names no label of its function";
      diagnostics.error("invalid-ir", location, `this jump ${problem}`);
    }
  }
}
