/** Computes which blocks of a region dominate which. */
import { known } from "../source/invariant.ts";
import { remembered } from "../source/maps.ts";
import type { Block, Operation, Region } from "./operation.ts";

export function successorsOf(block: Block): Block[] {
  return block.last?.successors ?? [];
}

/** The blocks that the entry reaches, each before those it leads to, back edges aside. */
function reversePostorder(region: Region): Block[] {
  const order: Block[] = [];
  const seen = new Set(region.blocks.slice(0, 1));
  const stack = [...seen].map((block) => ({ block, pending: successorsOf(block) }));
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const block = top.pending.pop();
    if (!block) {
      order.push(top.block);
      stack.pop();
    } else if (!seen.has(block) && block.region === region) {
      seen.add(block);
      stack.push({ block, pending: successorsOf(block) });
    }
  }
  return order.reverse();
}

export class Dominance {
  /** Each reachable block's place in reverse postorder, which indexes the arrays. */
  private readonly numbers = new Map<Block, number>();
  /** A block's subtree of the dominator tree is `sizes` long, from its place in a preorder of that tree. */
  private readonly places: number[] = [0];
  private readonly sizes: number[];

  constructor(region: Region) {
    const order = reversePostorder(region);
    order.forEach((block, number) => this.numbers.set(block, number));
    const parents = this.immediateDominators(order);
    this.sizes = order.map(() => 1);
    for (let block = order.length - 1; block > 0; block--) this.sizes[parents[block]] += this.sizes[block];
    const free = [1];
    for (let block = 1; block < order.length; block++) {
      this.places[block] = free[parents[block]];
      free[parents[block]] += this.sizes[block];
      free[block] = this.places[block] + 1;
    }
  }

  reaches(block: Block): boolean {
    return this.numbers.has(block);
  }

  /** Every block dominates one that cannot be reached. */
  dominates(first: Block, second: Block): boolean {
    const [above, below] = [this.numbers.get(first), this.numbers.get(second)];
    if (above === undefined || below === undefined) return below === undefined;
    const distance = this.places[below] - this.places[above];
    return distance >= 0 && distance < this.sizes[above];
  }

  /** Cooper, Harvey and Kennedy's iteration. */
  private immediateDominators(order: readonly Block[]): number[] {
    const predecessors = order.map((): number[] => []);
    order.forEach((block, number) => {
      for (const successor of successorsOf(block)) predecessors[this.numbers.get(successor) ?? 0].push(number);
    });
    // Latest first, so that the walks up a chain of branches to one block add up to the chain's length.
    for (const list of predecessors) list.reverse();
    const parents = order.map((_, number): number => (number === 0 ? 0 : -1));
    for (let changed = true; changed;) {
      changed = false;
      for (let block = 1; block < order.length; block++) {
        let common = -1;
        for (let other of predecessors[block]) {
          if (parents[other] < 0) continue;
          if (common < 0) common = other;
          while (other !== common) {
            if (other > common) other = parents[other];
            else common = parents[common];
          }
        }
        changed ||= parents[block] !== common;
        parents[block] = common;
      }
    }
    return parents;
  }
}

/** Asks about single ops. It remembers each region's dominators and each block's order, so neither may change. */
export class DominanceQueries {
  private readonly regions = new Map<Region, Dominance>();
  private readonly places = new Map<Operation, number>();

  /** Whether every path to `second` passes `first`, which does not contain it. */
  dominates(first: Operation, second: Operation): boolean {
    const region = first.block?.region;
    const peer = second.block?.region === region ? second : second.closest((op) => op.block?.region === region);
    if (!region || !peer) return false;
    const { parentBlock: block } = first;
    if (peer.block === block) {
      if (!this.places.has(first) || !this.places.has(peer)) block.ops.forEach((op, at) => this.places.set(op, at));
      return this.placeOf(first) < this.placeOf(peer);
    }
    return remembered(this.regions, region, () => new Dominance(region)).dominates(block, peer.parentBlock);
  }

  private placeOf(op: Operation): number {
    return known(this.places.get(op), "an op's position");
  }
}
