/** Restructures a region of several blocks, so that the only branches left are those around parallel loops. */
import * as cf from "../../../dialects/cf.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { successorsOf } from "../../../ir/dominance.ts";
import { Block, typesOf, type Operation, type Region } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";

const isDeadEnd = ({ last }: Block): boolean => last?.has("unreachable") ?? false;

/**
 * The blocks of a region, by position. Front ends lay blocks out in source order, so each statement is a contiguous
 * run.
 */
class Layout {
  readonly positions: ReadonlyMap<Block, number>;
  readonly predecessors: readonly number[][];

  constructor(readonly blocks: readonly Block[]) {
    this.positions = new Map(blocks.map((block, at) => [block, at]));
    this.predecessors = blocks.map(() => []);
    blocks.forEach((_, at) => this.successors(at).forEach((next) => this.predecessors[next].push(at)));
  }

  successors(at: number): number[] {
    return successorsOf(this.blocks[at]).map((block) => known(this.positions.get(block), "a successor's position"));
  }

  /**
   * Returns the first block where all paths from `start` join, provided that nothing else branches into the blocks
   * between.
   */
  meetingAfter(start: number, isKept: (block: Block) => boolean): number | undefined {
    let end = start + 1;
    for (let at = start; at < this.blocks.length - 1; at++) {
      const [from, to] = [at > start ? this.predecessors[at] : [], this.successors(at)];
      const leaves = (to.length === 0 && !isDeadEnd(this.blocks[at])) || (at > start && isKept(this.blocks[at]));
      if (leaves || from.some((each) => each < start) || to.some((each) => each <= start)) return undefined;
      end = Math.max(end, at + 1, ...to, ...from.map((each) => each + 1));
      if (end === at + 1 && (at > start || this.predecessors[end].length === 1)) return end;
    }
    return undefined;
  }
}

function isSelfContained(blocks: readonly Block[]): boolean {
  const inside = new Set<Block | undefined>(blocks);
  const isInside = (op: Operation | undefined): boolean =>
    op !== undefined && (inside.has(op.block) || isInside(op.parent));
  const values = blocks.flatMap((block) => [...block.arguments, ...block.ops.flatMap(({ results }) => results)]);
  return values.every((value) => value.users.every(isInside));
}

function redirect(branch: Operation, from: Block, to: Block): void {
  const swap = (block: unknown): unknown => (block === from ? to : block);
  for (const { name } of branch.definition.successors) {
    const field = branch.fields[name];
    branch.set({ [name]: Array.isArray(field) ? field.map(swap) : swap(field) });
  }
}

/** Moves the branch that ends `first`, and the blocks between it and `meeting`, into an `scf.execute_region`. */
function wrap(first: Block, between: readonly Block[], meeting: Block, isOnlyWayIn: boolean): void {
  const region = first.parentRegion;
  const branch = first.lastOp;
  const builder = Builder.after(branch);
  const types = typesOf(meeting.arguments);
  const gone = new Set(isOnlyWayIn ? [...between, meeting] : between);
  region.blocks = region.blocks.filter((block) => !gone.has(block));

  const wrapper = builder.create(scf.ExecuteRegionOp, {}, types);
  const [inner] = wrapper.regions;
  inner.append().insert(branch);
  const exit = new Block(types);
  for (const block of [...between, exit]) inner.append(block);
  builder.within(exit, () => builder.create(scf.YieldOp, { results: exit.arguments }));
  for (const block of inner.blocks) redirect(block.lastOp, meeting, exit);

  if (!isOnlyWayIn) {
    builder.create(cf.BranchOp, { dest: meeting, destOperands: wrapper.results });
    return;
  }
  meeting.arguments.forEach((argument, at) => argument.replaceUsesWith(wrapper.results[at]));
  for (const op of meeting.ops) first.insert(op);
  if (between.length === 0 && branch.successors.length === 1) wrapper.replaceWith(branch.operands);
}

/**
 * Wraps each statement that branches but holds no kept block, so that one kernel can run it whole. Returns whether the
 * host can take the remaining branches: each loop among them must hold a kept block, and none may lead to
 * `unreachable`.
 */
export function wrapPlainBranches(region: Region, isKept: (block: Block) => boolean): boolean {
  let layout = new Layout(region.blocks);
  for (let start = 0; start < region.blocks.length; start++) {
    const end = layout.meetingAfter(start, isKept);
    const between = end === undefined ? [] : layout.blocks.slice(start + 1, end);
    if (end === undefined || !isSelfContained(between)) continue;
    const isOnlyWayIn = layout.predecessors[end].every((each) => each >= start && each < end);
    wrap(layout.blocks[start], between, layout.blocks[end], isOnlyWayIn);
    layout = new Layout(region.blocks);
    if (isOnlyWayIn) start--;
  }
  return layout.blocks.every((block, at) => {
    const last = Math.max(...layout.predecessors[at]);
    return !isDeadEnd(block) && (last < at || layout.blocks.slice(at, last + 1).some(isKept));
  });
}
