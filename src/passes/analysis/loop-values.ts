/**
 * Value numbering for one loop: it finds which values are equal, and which are loop-invariant.
 *
 * Two values are equal if the same kind of op computes them from equal operands, and the memory that those ops read is
 * the same. Memory is the same if no write in the loop may alias it, or if both reads lie in one epoch, which is a
 * stretch of an iteration with no write. A value is invariant if it is defined outside the loop, or is computed from
 * invariant operands and memory that the loop does not write. Any other value gets a number of its own.
 */
import { DominanceQueries } from "../../ir/dominance.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { accessesWithin, isDefinedWithin, createsStorage, trace, variableOf, type Access } from "./accesses.ts";
import type { Effect, Effects } from "./effects.ts";
import { Footprint } from "./footprint.ts";
import { Forks } from "./forks.ts";
import { shapeOf, type Identity } from "./variables.ts";

/** A value number. Equal values share one of these objects. */
export interface Numbered {
  readonly id: number;
  readonly isInvariant: boolean;
}

/** Expressions that are deeper than this are not compared. */
const MOST_DEPTH = 64;

export class LoopValues {
  /** The effects of the loop's body, in program order. */
  readonly effects: readonly Effect[];
  readonly accesses: ReadonlyMap<Identity, readonly Access[]>;
  /** The loop's writes, grouped by the variable that they name. */
  readonly changes = new Footprint();
  readonly forks = new Forks();
  readonly dominance = new DominanceQueries();
  /** The ops that end an iteration. */
  readonly exits: readonly Operation[];
  private readonly writers: ReadonlySet<Operation>;
  /** The ops just before the loop, back to the last one that writes. They compute the loop's bounds. */
  readonly prelude = new Set<Operation>();
  private readonly numbers = new Map<Value, Numbered>();
  private readonly byKey = new Map<string, Numbered>();
  private count = 0;
  private epochs: Map<Operation, number> | undefined;
  private stores: Map<Operation, Operation> | undefined;

  constructor(
    readonly loop: Operation,
    readonly memory: Effects,
  ) {
    this.exits = loop.regions[0].blocks.flatMap(({ last }) => (last?.has("yield") ? last : []));
    this.effects = memory.within(loop);
    this.accesses = accessesWithin(loop);
    const writes = this.effects.filter((effect) => effect.writes);
    for (const write of writes) this.changes.add(write, write.address && variableOf(write.address));
    this.writers = new Set(writes.map(({ op }) => op));
    for (let op = loop.previous; op && belongsToPrelude(op, memory); op = op.previous) this.prelude.add(op);
  }

  isInvariant(value: Value): boolean {
    return this.numberOf(value).isInvariant;
  }

  areEqual(left: Value, right: Value): boolean {
    return left === right || this.numberOf(left) === this.numberOf(right);
  }

  /** Whether an op, or one within it, writes memory. */
  writes(op: Operation): boolean {
    return this.writersAmong([op]).length > 0;
  }

  /** Returns the ops that write memory, among these ops and within them. */
  writersAmong(ops: readonly Operation[]): Operation[] {
    const found: Operation[] = [];
    const visit = (op: Operation): void => {
      if (this.writers.has(op)) found.push(op);
    };
    for (const op of ops) {
      visit(op);
      op.walk(visit);
    }
    return found;
  }

  /** Whether no path from one of these ops to the other writes memory, within one iteration. */
  seeSameMemory(first: Operation, second: Operation): boolean {
    return this.epochOf(first) === this.epochOf(second);
  }

  numberOf(value: Value, depth = 0): Numbered {
    const known = this.numbers.get(value);
    if (known) return known;
    const isInside = isDefinedWithin(value, this.loop);
    const number = this.structureOf(value, isInside, depth) ?? { id: this.count++, isInvariant: !isInside };
    this.numbers.set(value, number);
    return number;
  }

  /** Forwards a store to a load: returns the value that this iteration has certainly stored in the loaded variable. */
  storedValueOf(load: Operation): Value | undefined {
    this.stores ??= this.findStores();
    const value = operandIn(this.stores.get(load), "stored");
    return value?.type === load.result?.type ? value : undefined;
  }

  private structureOf(value: Value, isInside: boolean, depth: number): Numbered | undefined {
    if (value.constant !== undefined) return this.intern(`${value.constant}:${value.type.id}`, [], true);
    const op = value.definingOp;
    if (depth > MOST_DEPTH || !(isInside || (op && this.prelude.has(op)))) return undefined;
    const choice = this.forks.choiceOf(value);
    const inputs = choice ? [choice.fork.condition, choice.whenTrue, choice.whenFalse] : op?.operands;
    if (!inputs) return undefined;
    const operands = inputs.map((input) => this.numberOf(input, depth + 1));
    if (choice || !op) return this.intern("choice", operands, true);

    const effects = this.memory.of(op);
    if (op.regions.length > 0 || createsStorage(op) || effects.some(({ writes }) => writes)) return undefined;
    const key = `${shapeOf(op)}#${op.results.indexOf(value)}`;
    if (!effects.some((read) => this.changes.overlap(read))) return this.intern(key, operands, true);
    return isInside ? this.intern(`${key}@${this.epochOf(op)}`, operands, false) : undefined;
  }

  private intern(name: string, operands: readonly Numbered[], readsInvariantMemory: boolean): Numbered {
    const key = `${name}(${operands.map(({ id }) => id).join()})`;
    const number = this.byKey.get(key) ?? {
      id: this.count++,
      isInvariant: readsInvariantMemory && operands.every(({ isInvariant }) => isInvariant),
    };
    this.byKey.set(key, number);
    return number;
  }

  /** Numbers the epochs. Each write starts a new one, and so does each block where paths from different epochs join. */
  private epochOf(op: Operation): number | undefined {
    if (this.epochs) return this.epochs.get(op);
    const epochs = new Map<Operation, number>();
    this.epochs = epochs;
    let last = 0;
    const visit = (region: Region, start: number): void => {
      const atEnd = new Map<Block, number>();
      for (const block of region.blocks) {
        const incoming = new Set(this.forks.predecessorsOf(block).map((from) => atEnd.get(from)));
        if (block === region.blocks[0]) incoming.add(start);
        let epoch = (incoming.size === 1 ? [...incoming][0] : undefined) ?? ++last;
        for (let each = block.first; each; each = each.next) {
          epochs.set(each, epoch);
          for (const inner of each.regions) visit(inner, each.has("conditional") ? epoch : ++last);
          if (this.writes(each)) epoch = ++last;
        }
        atEnd.set(block, epoch);
      }
    };
    visit(this.loop.regions[0], 0);
    return epochs.get(op);
  }

  /**
   * Maps each load to the store whose value it reads. That is the last store before it in its own block, or the
   * variable's only store if that dominates the load, since it then ran in the same iteration. Neither holds if an
   * alias may write the variable.
   */
  private findStores(): Map<Operation, Operation> {
    const stores = new Map<Operation, Operation>();
    for (const [variable, accesses] of this.accesses) {
      const changes = accesses.filter(({ kind }) => kind !== "read").length;
      let store: Operation | undefined;
      for (const { op, address, kind, whole } of changes > 0 ? accesses : []) {
        if (kind !== "read") store = kind === "write" && whole ? op : undefined;
        if (kind !== "read" || !store || !whole || loadedAddress(op) !== address) continue;
        const read = this.memory.at(op, address, false);
        const isLast = store.block === op.block || (changes === 1 && this.dominance.dominates(store, op));
        const isNamed = read.origin.root === trace(address).root;
        if (isLast && isNamed && !this.changes.overlap(read, variable)) stores.set(op, store);
      }
    }
    return stores;
  }
}

/**
 * Whether an op can be part of the prelude. The ops for the loop's private copies stand before it, but have no effect
 * there.
 */
function belongsToPrelude(op: Operation, memory: Effects): boolean {
  return createsStorage(op) || memory.throughout(op).every(({ writes }) => !writes);
}
