/** Recognizes a two-way choice in each of its forms: a select, an `if` with regions, or a diamond of branches. */
import { successorsOf } from "../../ir/dominance.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";

export interface Fork {
  /** The select, the `if` or the conditional branch. */
  readonly op: Operation;
  readonly condition: Value;
  /** The ops that run only if the condition is true, and those that run only if it is false. They may have regions. */
  readonly arms: readonly [whenTrue: readonly Operation[], whenFalse: readonly Operation[]];
  /** The values that the choice produces. */
  readonly results: readonly Value[];
  /** The values that each arm yields for those results. */
  readonly given: readonly [whenTrue: readonly Value[], whenFalse: readonly Value[]];
}

export interface Choice {
  readonly fork: Fork;
  readonly whenTrue: Value;
  readonly whenFalse: Value;
}

/** One path from a conditional branch to the block where both paths join. */
interface Arm {
  readonly branch: Operation;
  readonly side: number;
  readonly blocks: readonly Block[];
  readonly given: readonly Value[];
}

interface Diamond {
  readonly fork: Fork;
  readonly blocks: readonly Block[];
}

/** Finds and caches forks. The answers hold while the control flow is unchanged. */
export class Forks {
  private readonly predecessors = new Map<Block, Block[]>();
  private readonly indexed = new Set<Region>();
  private readonly byMeeting = new Map<Block, Diamond | undefined>();
  private readonly byBranch = new Map<Operation, Fork>();

  /** Returns the fork at an op, if the op chooses by a condition and both paths then join. */
  at(op: Operation): Fork | undefined {
    const [condition, whenTrue, whenFalse] = op.operands;
    if (op.has("select"))
      return { op, condition, arms: [[], []], results: op.results, given: [[whenTrue], [whenFalse]] };
    if (!op.has("conditional")) return undefined;
    if (op.has("terminator")) {
      this.index(op.block?.region);
      return this.byBranch.get(op);
    }
    if (op.regions.some(({ blocks }) => blocks.length > 1 || blocks[0]?.last?.has("jump"))) return undefined;
    const [first, second] = op.regions.map(({ blocks }) => blocks[0]?.ops ?? []);
    const given = [first.at(-1)?.operands ?? [], second.at(-1)?.operands ?? []] as const;
    return { op, condition, arms: [first, second], results: op.results, given };
  }

  choiceOf(value: Value): Choice | undefined {
    const { definingOp: op, block } = value;
    if (!op) this.index(block?.region);
    const fork = op ? this.at(op) : block && this.byMeeting.get(block)?.fork;
    const position = fork?.results.indexOf(value) ?? -1;
    if (!fork || position < 0) return undefined;
    return { fork, whenTrue: fork.given[0][position], whenFalse: fork.given[1][position] };
  }

  predecessorsOf(block: Block): readonly Block[] {
    this.index(block.region);
    return this.predecessors.get(block) ?? [];
  }

  /**
   * Finds the diamonds of a region. Front ends place an inner diamond before the outer one's join block, so one pass
   * finds them all.
   */
  private index(region: Region | undefined): void {
    if (!region || this.indexed.has(region)) return;
    this.indexed.add(region);
    for (const block of region.blocks) for (const next of successorsOf(block)) append(this.predecessors, next, block);
    for (const block of region.blocks) {
      const diamond = this.diamondBefore(block);
      this.byMeeting.set(block, diamond);
      if (diamond) this.byBranch.set(diamond.fork.op, diamond.fork);
    }
  }

  private diamondBefore(meeting: Block): Diamond | undefined {
    const from = this.predecessors.get(meeting) ?? [];
    if (from.length !== 2) return undefined;
    const arms = from.flatMap((block) => this.armThrough(block, meeting) ?? []).sort((a, b) => a.side - b.side);
    const [first, second] = arms;
    if (!second || first.branch !== second.branch || first.side === second.side) return undefined;
    const opsOf = ({ blocks }: Arm): Operation[] => blocks.flatMap(({ ops }) => ops);
    const fork: Fork = {
      op: first.branch,
      condition: first.branch.operands[0],
      arms: [opsOf(first), opsOf(second)],
      results: meeting.arguments,
      given: [first.given, second.given],
    };
    return { fork, blocks: [...first.blocks, ...second.blocks] };
  }

  /**
   * Walks back from one edge into the join block to a conditional branch, stepping over any diamonds within the arm.
   */
  private armThrough(last: Block, meeting: Block): Arm | undefined {
    const exit = last.last;
    const given = exit?.definition.spec.successorOperands?.(exit.fields)[exit.successors.indexOf(meeting)] ?? [];
    const blocks = new Set<Block>();
    let next = meeting;
    let block: Block | undefined = last;
    while (block?.last && !block.last.has("conditional")) {
      if (block.last.successors.length !== 1 || blocks.has(block)) return undefined;
      next = this.startOfRun(block, blocks);
      const from = this.predecessors.get(next) ?? [];
      block = from.length === 1 ? from[0] : undefined;
    }
    const branch = block?.last;
    return branch && { branch, side: branch.successors.indexOf(next), blocks: [...blocks], given };
  }

  /**
   * Returns the first block of the run of diamonds that ends in this block, and adds all of the run's blocks to
   * `blocks`.
   */
  private startOfRun(block: Block, blocks: Set<Block>): Block {
    let start = block;
    for (;;) {
      blocks.add(start);
      const diamond = this.byMeeting.get(start);
      const head = diamond?.fork.op.block;
      if (!head || blocks.has(head)) return start;
      for (const inner of diamond.blocks) blocks.add(inner);
      start = head;
    }
  }
}
