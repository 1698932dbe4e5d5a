/**
 * Says which of the values that a loop computes are equal, and which are the same in every iteration. Two values are
 * equal if the same ops make them from equal operands, and if whatever those ops read cannot have changed in between.
 */
import { DominanceQueries } from "../../ir/dominance.ts";
import { loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { accessesWithin, isDefinedWithin, makesStorage, trace, variableOf, type Access } from "./accesses.ts";
import type { Effect, Effects } from "./effects.ts";
import { Footprint } from "./footprint.ts";
import { Forks } from "./forks.ts";
import { shapeOf, type Identity } from "./variables.ts";

/** Equal values share one of these. */
export interface Numbered {
  readonly id: number;
  readonly isInvariant: boolean;
}

/** Values that take more steps than this to make are not compared. */
const MOST_DEPTH = 64;

export class LoopValues {
  /** In the order of the code. */
  readonly effects: readonly Effect[];
  readonly accesses: ReadonlyMap<Identity, readonly Access[]>;
  /** The writes, in groups by the variable that they name. */
  readonly changes = new Footprint();
  readonly forks = new Forks();
  readonly dominance = new DominanceQueries();
  /** The ops that end an iteration. */
  readonly exits: readonly Operation[];
  private readonly writers: ReadonlySet<Operation>;
  /** The ops just before the loop, back to the last that writes. They compute its bounds. */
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
    for (let op = loop.previous; op && isBeforeLoop(op, memory); op = op.previous) this.prelude.add(op);
  }

  isInvariant(value: Value): boolean {
    return this.numberOf(value).isInvariant;
  }

  areEqual(left: Value, right: Value): boolean {
    return left === right || this.numberOf(left) === this.numberOf(right);
  }

  /** Whether an op, or one within it, writes. */
  writes(op: Operation): boolean {
    return this.writersAmong([op]).length > 0;
  }

  /** The ops that write, among these and within them. */
  writersAmong(ops: readonly Operation[]): Operation[] {
    const found: Operation[] = [];
    const visit = (op: Operation): void => void (this.writers.has(op) && found.push(op));
    for (const op of ops) {
      visit(op);
      op.walk(visit);
    }
    return found;
  }

  /** Whether nothing is written on any way from one of these ops to the other, in one iteration. */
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

  /** For a load of a variable that this iteration has surely assigned: the value assigned. */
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
    if (op.regions.length > 0 || makesStorage(op) || effects.some(({ writes }) => writes)) return undefined;
    const key = `${shapeOf(op)}#${op.results.indexOf(value)}`;
    if (!effects.some((read) => this.changes.overlap(read))) return this.intern(key, operands, true);
    return isInside ? this.intern(`${key}@${this.epochOf(op)}`, operands, false) : undefined;
  }

  private intern(name: string, operands: readonly Numbered[], isSteady: boolean): Numbered {
    const key = `${name}(${operands.map(({ id }) => id).join()})`;
    const number = this.byKey.get(key) ?? {
      id: this.count++,
      isInvariant: isSteady && operands.every(({ isInvariant }) => isInvariant),
    };
    this.byKey.set(key, number);
    return number;
  }

  /** Each write starts a new epoch, and so does each place where ways from different epochs meet. */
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
   * A load sees the last store before it in its own block. It sees the variable's only store if that dominates it:
   * within the body, that is in the same iteration. Neither holds if the variable may change under another name.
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

/** The ops that make a loop's private copies stand before it, and do nothing there. */
function isBeforeLoop(op: Operation, memory: Effects): boolean {
  return makesStorage(op) || memory.throughout(op).every(({ writes }) => !writes);
}
