/**
 * Interval analysis: bounds an integer in a compute construct by formulas over the host's variables at the construct's
 * start.
 *
 * Loop counters take their bounds from their ranges, arithmetic combines the bounds of its operands, and a load takes
 * those of the store that reaches it. A rule that holds only for operands that are not negative adds them to `assumed`,
 * and the caller must test those at run time. Arithmetic of 32 bits or more is assumed not to overflow. A value that is
 * not understood has no bounds.
 */
import * as acc from "../../dialects/acc/index.ts";
import { rangesOf } from "../../dialects/acc/trip-count.ts";
import { Dominance, DominanceQueries, successorsOf } from "../../ir/dominance.ts";
import {
  arithmeticOf,
  comparisonOf,
  conversionOf,
  isInteger,
  loadedAddress,
  operandIn,
  type Relation,
} from "../../ir/meaning.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { widthOf } from "../../ir/types.ts";
import { append, Interned } from "../../source/maps.ts";
import { accessesWithin, isChanged, variableOf, type Access } from "./accesses.ts";
import { Formulas, type Formula } from "./formulas.ts";
import { enclosingValues } from "./variables.ts";

/** Inclusive bounds. A bound that is omitted is unknown. */
export interface Interval {
  readonly low?: Formula;
  readonly high?: Formula;
}

/** A value that lies more than this many steps back from a use is treated as unknown. */
const DEEPEST = 400;

export class Intervals {
  readonly formulas = new Formulas();
  /** The intervals hold only if none of these formulas is negative. */
  readonly assumed = new Set<Formula>();
  readonly accesses: ReturnType<typeof accessesWithin>;
  private readonly known = new Map<Value, Interval>();
  private readonly variables = new Interned((address: Value) => new VariableIntervals(this, address));
  private readonly positiveParts = new Interned((formula: Formula) =>
    this.formulas.extreme("max", [formula, this.formulas.of(0n)], new Set()),
  );
  private depth = 0;

  /** Whether a factor was assumed not to be negative, which `takesAnySign` would avoid. */
  assumesSign = false;

  /** With `takesAnySign`, a product's bounds hold for a negative factor too, and are harder to read. */
  constructor(
    readonly construct: Operation,
    private readonly takesAnySign = false,
  ) {
    this.accesses = accessesWithin(construct);
  }

  of(value: Value): Interval {
    return this.cached(this.known, value, () => (isInteger(value.type) ? this.find(value) : {}));
  }

  /** Caches the result of `find`. An interval that depends on itself is unknown. */
  cached<Key>(known: Map<Key, Interval>, key: Key, find: () => Interval): Interval {
    if (known.has(key) || this.depth > DEEPEST) return known.get(key) ?? {};
    known.set(key, {});
    this.depth++;
    const interval = find();
    this.depth--;
    known.set(key, interval);
    return interval;
  }

  shifted({ low, high }: Interval, by: bigint): Interval {
    const { formulas } = this;
    return { low: low && formulas.add(low, formulas.of(by)), high: high && formulas.add(high, formulas.of(by)) };
  }

  sum(a: Interval, b: Interval): Interval {
    const add = (x?: Formula, y?: Formula): Formula | undefined => x && y && this.formulas.add(x, y);
    return { low: add(a.low, b.low), high: add(a.high, b.high) };
  }

  private find(value: Value): Interval {
    const { constant, definingOp: op } = value;
    if (constant !== undefined) return exactly(this.formulas.of(BigInt.asIntN(widthOf(value.type), constant)));
    if (!op) return this.ofCounter(value);
    const address = loadedAddress(op);
    if (address) return this.variables.of(address).before(op);
    const conversion = conversionOf(op);
    const keepsValue = conversion === "wraps" ? widthOf(value.type) >= 32 : conversion && conversion !== "truth";
    if (keepsValue) return widthOf(op.operands[0].type) >= 32 ? this.of(op.operands[0]) : {};
    const operator = arithmeticOf(op)?.operator;
    if (!operator) return {};
    const [left, right] = op.operands.map((operand) => this.of(operand));
    const minusOne = exactly(this.formulas.of(-1n));
    if (operator === "add") return this.sum(left, right);
    if (operator === "sub") return this.sum(left, this.product(right, minusOne));
    if (operator === "mul") return this.product(left, right);
    if (operator === "min") return { low: undefined, high: left.high ?? right.high };
    if (operator === "max") return { low: left.low ?? right.low, high: undefined };
    if (!left.low || !right.low || right.low !== right.high) return {};
    const divisor = right.low.constant ?? 0n;
    if (operator === "rem") {
      this.assumeNotNegative(left.low, right.low);
      return { low: this.formulas.of(0n), high: this.shifted(right, -1n).high };
    }
    if (operator !== "div" || divisor <= 0n) return {};
    this.assumeNotNegative(left.low);
    return {
      low: this.formulas.divide(left.low, divisor),
      high: left.high && this.formulas.divide(left.high, divisor),
    };
  }

  /** Records the assumption that none of these formulas is negative. */
  private assumeNotNegative(...formulas: Formula[]): void {
    for (const formula of formulas) this.assumed.add(formula);
  }

  private product(a: Interval, b: Interval): Interval {
    const times = (x?: Formula, y?: Formula): Formula | undefined => x && y && this.formulas.multiply(x, y);
    const isExact = ({ low, high }: Interval): boolean => low !== undefined && low === high;
    if (!isExact(b) || (isExact(a) && a.low?.constant !== undefined)) [a, b] = [b, a];
    if (!b.low || (!isExact(b) && !a.low)) return {};
    if (isExact(b) && (b.low.constant ?? 0n) < 0n) return { low: times(a.high, b.low), high: times(a.low, b.low) };
    const hasUnknownSign = isExact(b) && !isExact(a) && b.low.constant === undefined;
    if (hasUnknownSign && this.takesAnySign && a.low && a.high) {
      const { formulas } = this;
      const positive = this.positiveParts.of(b.low);
      const negative = formulas.subtract(b.low, positive);
      const end = (near: Formula, far: Formula): Formula =>
        formulas.add(formulas.multiply(near, positive), formulas.multiply(far, negative));
      return { low: end(a.low, a.high), high: end(a.high, a.low) };
    }
    this.assumesSign ||= hasUnknownSign;
    if (!isExact(a) || !isExact(b)) this.assumeNotNegative(b.low);
    if (!isExact(b) && a.low) this.assumeNotNegative(a.low);
    return { low: times(a.low, b.low), high: times(a.high, b.high) };
  }

  private ofCounter(value: Value): Interval {
    const loop = value.block?.region?.owner;
    if (!loop?.is(acc.LoopOp) || value.block !== loop.body) return {};
    const { lower, upper, step, inclusive } = rangesOf(loop)[loop.body.arguments.indexOf(value)];
    // A step that is not constant is a select, which gives 1 or -1 where the loop does not run.
    const steps = step.definingOp?.has("select") ? step.definingOp.operands.slice(1) : [step];
    const strides = steps.map((each) => this.of(each));
    const descends = (strides.at(-1)?.high?.constant ?? 0n) < 0n;
    const { formulas } = this;
    const sizes = strides.map(({ low, high }) => (descends ? high && formulas.subtract(formulas.of(0n), high) : low));
    if (!sizes.every((size) => size !== undefined)) return {};
    this.assumeNotNegative(...sizes);
    const backwards = descends ? 1n : -1n;
    const last = this.shifted(this.of(upper), inclusive ? 0n : backwards);
    return descends ? { low: last.low, high: this.of(lower).high } : { low: this.of(lower).low, high: last.high };
  }
}

const exactly = (formula: Formula): Interval => ({ low: formula, high: formula });

/** Bounds the value of one variable by finding the stores that reach a load. */
class VariableIntervals {
  private readonly stores = new Map<Block, Operation[]>();
  private readonly atStarts = new Map<Block, Interval>();
  private readonly order = new DominanceQueries();
  private readonly graphs = new Interned((region: Region) => graphOf(region));
  private readonly accesses: readonly Access[];
  private load!: Operation;

  constructor(
    private readonly intervals: Intervals,
    private readonly address: Value,
  ) {
    this.accesses = intervals.accesses.get(variableOf(address)) ?? [];
    for (const { op, kind } of this.accesses) {
      if (kind === "read") continue;
      for (let each: Operation = op; each !== intervals.construct; each = each.parentOp)
        append(this.stores, each.parentBlock, each);
    }
  }

  before(load: Operation): Interval {
    this.load = load;
    if (!isChanged(this.accesses)) return this.atConstructEntry();
    const isPlain = ({ kind, whole }: Access): boolean => kind === "read" || (kind === "write" && whole);
    return this.accesses.every(isPlain) ? this.reaching(load.parentBlock, load) : {};
  }

  /**
   * Returns the value that the host passes in. A clause that may find the data already present gives no bounds, since
   * the device's copy may differ.
   */
  private atConstructEntry(): Interval {
    const chain = enclosingValues(this.address);
    const entry = chain[chain.length - 1].definingOp;
    const isCopy = entry?.definition === acc.entryOps.firstprivate || entry?.definition === acc.entryOps.copyin;
    const isFixed = ({ producer }: Value): boolean =>
      producer.operands.slice(1).every(({ constant }) => constant !== undefined);
    if (!isCopy || this.intervals.construct.contains(entry) || !chain.slice(0, -1).every(isFixed)) return {};
    return exactly(this.intervals.formulas.loaded(this.load));
  }

  /** Bounds the variable just before an op, or at the end of the block if no op is given. */
  private reaching(block: Block, op?: Operation): Interval {
    const store = this.stores.get(block)?.findLast((each) => !op || (each !== op && this.order.dominates(each, op)));
    if (store) {
      const stored = operandIn(store, "stored");
      return stored && operandIn(store, "writes") === this.address ? this.intervals.of(stored) : {};
    }
    return this.intervals.cached(this.atStarts, block, () => this.atStart(block));
  }

  private atStart(block: Block): Interval {
    const { parentRegion: region, parentOp: owner } = block;
    if (block === region.blocks[0]) {
      if (owner === this.intervals.construct) return this.atConstructEntry();
      const repeats = owner.has("loop") && this.stores.get(owner.parentBlock)?.includes(owner);
      return repeats ? {} : this.reaching(owner.parentBlock, owner);
    }
    const { predecessors, dominance } = this.graphs.of(region);
    const all = predecessors.get(block) ?? [];
    const latches = all.filter((each) => dominance.dominates(block, each));
    const [first = {}, ...others] = all.flatMap((each) => (latches.includes(each) ? [] : this.alongEdge(each, block)));
    if (others.some(({ low, high }) => low !== first.low || high !== first.high)) return {};
    const body = new Set([block, ...latches]);
    for (const each of body) if (each !== block) for (const earlier of predecessors.get(each) ?? []) body.add(earlier);
    const changes = latches.length > 0 ? [...body].flatMap((each) => this.stores.get(each) ?? []) : [];
    if (changes.length === 0) return first;
    const signs = new Set(changes.map((store) => this.signOfStep(store)));
    if (signs.size > 1 || signs.has(0)) return {};
    return signs.has(1) ? { low: first.low } : { high: first.high };
  }

  /** Returns the sign of the constant that a store adds to the variable, or zero if the store does anything else. */
  private signOfStep(store: Operation): number {
    const sum = operandIn(store, "stored")?.definingOp;
    const operator = arithmeticOf(sum)?.operator;
    if (!sum || (operator !== "add" && operator !== "sub")) return 0;
    if (loadedAddress(sum.operands[0].definingOp) !== this.address) return 0;
    const { low, high } = this.intervals.of(sum.operands[1]);
    return low === high ? Math.sign(Number(low?.constant ?? 0)) * (operator === "add" ? 1 : -1) : 0;
  }

  /**
   * Bounds the variable along an edge between blocks. A branch on a test of the variable can supply a missing bound.
   */
  private alongEdge(from: Block, to: Block): Interval {
    const branch = from.lastOp;
    const isTaken = branch.has("conditional") && successorsOf(from)[1] !== to;
    return isTaken ? this.whereTrue(from, branch.operands[0]) : this.reaching(from);
  }

  /**
   * The value of `a && b` is a block argument. This returns the only predecessor that can pass true for it, and the
   * value that it passes.
   */
  private sourceOfTruth(block: Block, condition: Value): [Block, Value] | undefined {
    const position = block.arguments.indexOf(condition);
    const earlier = position < 0 ? [] : (this.graphs.of(block.parentRegion).predecessors.get(block) ?? []);
    const isPlain = (each: Block): boolean =>
      successorsOf(each).length === 1 && each.lastOp.operands.length === block.arguments.length;
    if (this.stores.has(block) || !earlier.every(isPlain)) return undefined;
    const sources = earlier
      .map((each): [Block, Value] => [each, each.lastOp.operands[position]])
      .filter(([, passed]) => passed.constant !== 0n);
    const isLatch = sources.some(([each]) => this.graphs.of(block.parentRegion).dominance.dominates(block, each));
    return sources.length === 1 && !isLatch ? sources[0] : undefined;
  }

  /** Bounds the variable at the end of a block, given that a condition holds there. */
  private whereTrue(from: Block, condition: Value): Interval {
    const source = this.sourceOfTruth(from, condition);
    if (source) return this.whereTrue(...source);
    const interval = this.reaching(from);
    const test = condition.definingOp;
    const relation = comparisonOf(test)?.relation;
    if (!test || !relation) return interval;
    let load = test.operands[0].definingOp;
    while (load && isExtension(load)) load = load.operands[0].definingOp;
    if (loadedAddress(load) !== this.address || load?.block !== from || this.stores.has(from)) return interval;
    const limit = this.intervals.shifted(this.intervals.of(test.operands[1]), STRICT_MARGINS[relation] ?? 0n);
    if (relation === "<" || relation === "<=") return { low: interval.low, high: interval.high ?? limit.high };
    return relation === ">" || relation === ">=" ? { low: interval.low ?? limit.low, high: interval.high } : interval;
  }
}

/** What turns the limit of a strict comparison into an inclusive bound. */
const STRICT_MARGINS: Partial<Record<Relation, bigint>> = { "<": -1n, ">": 1n };

function isExtension(op: Operation): boolean {
  const conversion = conversionOf(op);
  return conversion === "signed" || conversion === "unsigned";
}

function graphOf(region: Region): { predecessors: Map<Block, Block[]>; dominance: Dominance } {
  const dominance = new Dominance(region);
  const predecessors = new Map<Block, Block[]>();
  for (const block of region.blocks)
    if (dominance.reaches(block)) for (const next of successorsOf(block)) append(predecessors, next, block);
  return { predecessors, dominance };
}
