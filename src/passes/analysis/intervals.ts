/** Bounds on an integer of a compute construct, in terms of the variables that the host has when the construct starts. */
import * as acc from "../../dialects/acc/index.ts";
import { rangesOf } from "../../dialects/acc/trip-count.ts";
import { Dominance, DominanceQueries, successorsOf } from "../../ir/dominance.ts";
import { arithmeticOf, comparisonOf, conversionOf, isInteger, loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Region, Value } from "../../ir/operation.ts";
import { widthOf } from "../../ir/types.ts";
import { append, Interned } from "../../source/maps.ts";
import { accessesWithin, isChanged, variableOf, type Access } from "./accesses.ts";
import { Formulas, type Formula } from "./formulas.ts";
import { enclosingValues } from "./variables.ts";

/** An end that is left out is not known. */
export interface Interval {
  readonly low?: Formula;
  readonly high?: Formula;
}

/** Past this many steps back from a use, its value is taken as unknown. */
const DEEPEST = 400;

export class Intervals {
  readonly formulas = new Formulas();
  /** The intervals hold only if none of these is negative. */
  readonly assumed = new Set<Formula>();
  readonly accesses: ReturnType<typeof accessesWithin>;
  private readonly known = new Map<Value, Interval>();
  private readonly variables = new Interned((address: Value) => new VariableIntervals(this, address));
  private readonly positiveParts = new Interned((formula: Formula) =>
    this.formulas.extreme("max", [formula, this.formulas.of(0n)], new Set()),
  );
  private depth = 0;

  /** Whether a factor was taken not to be negative, which `takesAnySign` would spare. */
  assumesSign = false;

  /** With `takesAnySign`, a product's bounds hold for a negative factor too, and are harder to read. */
  constructor(
    readonly construct: Operation,
    private readonly takesAnySign = false,
  ) {
    this.accesses = accessesWithin(construct);
  }

  of(value: Value): Interval {
    return this.remembering(this.known, value, () => (isInteger(value.type) ? this.find(value) : {}));
  }

  /** What depends on itself is unknown. */
  remembering<Key>(known: Map<Key, Interval>, key: Key, find: () => Interval): Interval {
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
    if (operator === "rem") return { low: this.assuming(left.low, right.low), high: this.shifted(right, -1n).high };
    if (operator !== "div" || divisor <= 0n) return {};
    this.assuming(left.low);
    return {
      low: this.formulas.divide(left.low, divisor),
      high: left.high && this.formulas.divide(left.high, divisor),
    };
  }

  /** Gives zero. */
  private assuming(...formulas: Formula[]): Formula {
    for (const formula of formulas) this.assumed.add(formula);
    return this.formulas.of(0n);
  }

  private product(a: Interval, b: Interval): Interval {
    const times = (x?: Formula, y?: Formula): Formula | undefined => x && y && this.formulas.multiply(x, y);
    const isFactor = ({ low, high }: Interval): boolean => low !== undefined && low === high;
    if (!isFactor(b) || (isFactor(a) && a.low!.constant !== undefined)) [a, b] = [b, a];
    if (!b.low || (!isFactor(b) && !a.low)) return {};
    if (isFactor(b) && (b.low.constant ?? 0n) < 0n) return { low: times(a.high, b.low), high: times(a.low, b.low) };
    const hasUnknownSign = isFactor(b) && !isFactor(a) && b.low.constant === undefined;
    if (hasUnknownSign && this.takesAnySign && a.low && a.high) {
      const { formulas } = this;
      const positive = this.positiveParts.of(b.low);
      const negative = formulas.subtract(b.low, positive);
      const end = (near: Formula, far: Formula): Formula =>
        formulas.add(formulas.multiply(near, positive), formulas.multiply(far, negative));
      return { low: end(a.low, a.high), high: end(a.high, a.low) };
    }
    this.assumesSign ||= hasUnknownSign;
    if (!isFactor(a) || !isFactor(b)) this.assuming(b.low, ...(isFactor(b) ? [] : [a.low!]));
    return { low: times(a.low, b.low), high: times(a.high, b.high) };
  }

  private ofCounter(value: Value): Interval {
    const loop = value.block?.region?.owner;
    if (!loop?.is(acc.LoopOp) || value.block !== loop.body) return {};
    const { lower, upper, step, inclusive } = rangesOf(loop)[loop.body.arguments.indexOf(value)];
    // A step that varies is replaced by 1 or -1 where the loop does not run.
    const steps = step.definingOp?.has("select") ? step.definingOp.operands.slice(1) : [step];
    const strides = steps.map((each) => this.of(each));
    const descends = (strides.at(-1)!.high?.constant ?? 0n) < 0n;
    const { formulas } = this;
    const sizes = strides.map(({ low, high }) => (descends ? high && formulas.subtract(formulas.of(0n), high) : low));
    if (!sizes.every((size) => size !== undefined)) return {};
    this.assuming(...sizes);
    const last = this.shifted(this.of(upper), inclusive ? 0n : descends ? 1n : -1n);
    return descends ? { low: last.low, high: this.of(lower).high } : { low: this.of(lower).low, high: last.high };
  }
}

const exactly = (formula: Formula): Interval => ({ low: formula, high: formula });

/** Follows one variable back to what was last stored in it. */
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
      for (let each: Operation = op; each !== intervals.construct; each = each.parent!)
        append(this.stores, each.block!, each);
    }
  }

  before(load: Operation): Interval {
    this.load = load;
    if (!isChanged(this.accesses)) return this.outside();
    const isPlain = ({ kind, whole }: Access): boolean => kind === "read" || (kind === "write" && whole);
    return this.accesses.every(isPlain) ? this.reaching(load.block!, load) : {};
  }

  /** The value that the host gives the construct. A copy that was on the device already may have another. */
  private outside(): Interval {
    const chain = enclosingValues(this.address);
    const entry = chain.at(-1)!.definingOp;
    const isCopy = entry?.definition === acc.entryOps.firstprivate || entry?.definition === acc.entryOps.copyin;
    const isFixed = ({ definingOp }: Value): boolean =>
      definingOp!.operands.slice(1).every(({ constant }) => constant !== undefined);
    if (!isCopy || this.intervals.construct.contains(entry) || !chain.slice(0, -1).every(isFixed)) return {};
    return exactly(this.intervals.formulas.loaded(this.load));
  }

  /** Just before an op, or else at the end of its block. */
  private reaching(block: Block, op?: Operation): Interval {
    const store = this.stores.get(block)?.findLast((each) => !op || (each !== op && this.order.dominates(each, op)));
    if (store) return operandIn(store, "writes") === this.address ? this.intervals.of(operandIn(store, "stored")!) : {};
    return this.intervals.remembering(this.atStarts, block, () => this.atStart(block));
  }

  private atStart(block: Block): Interval {
    const region = block.region!;
    const owner = region.owner!;
    if (block === region.blocks[0]) {
      if (owner === this.intervals.construct) return this.outside();
      const repeats = owner.has("loop") && this.stores.get(owner.block!)?.includes(owner);
      return repeats ? {} : this.reaching(owner.block!, owner);
    }
    const { predecessors, dominance } = this.graphs.of(region);
    const all = predecessors.get(block) ?? [];
    const latches = all.filter((each) => dominance.dominates(block, each));
    const [first = {}, ...others] = all.flatMap((each) => (latches.includes(each) ? [] : this.along(each, block)));
    if (others.some(({ low, high }) => low !== first.low || high !== first.high)) return {};
    const body = new Set([block, ...latches]);
    for (const each of body) if (each !== block) for (const earlier of predecessors.get(each) ?? []) body.add(earlier);
    const changes = latches.length > 0 ? [...body].flatMap((each) => this.stores.get(each) ?? []) : [];
    if (changes.length === 0) return first;
    const signs = new Set(changes.map((store) => this.signOfStep(store)));
    return signs.size > 1 || signs.has(0) ? {} : signs.has(1) ? { low: first.low } : { high: first.high };
  }

  /** Zero unless it adds a constant to the variable. */
  private signOfStep(store: Operation): number {
    const sum = operandIn(store, "stored")?.definingOp;
    const operator = arithmeticOf(sum)?.operator;
    if ((operator !== "add" && operator !== "sub") || loadedAddress(sum!.operands[0].definingOp) !== this.address)
      return 0;
    const { low, high } = this.intervals.of(sum!.operands[1]);
    return low === high ? Math.sign(Number(low?.constant ?? 0)) * (operator === "add" ? 1 : -1) : 0;
  }

  /** A test of the variable that leads from one block to another supplies an end that is missing. */
  private along(from: Block, to: Block): Interval {
    const branch = from.terminator!;
    const isTaken = branch.has("conditional") && successorsOf(from)[1] !== to;
    return isTaken ? this.whereTrue(from, branch.operands[0]) : this.reaching(from);
  }

  /** For `a && b`, whose value is a block's argument: the only block that may pass it as true, and what that passes. */
  private sourceOfTruth(block: Block, condition: Value): [Block, Value] | undefined {
    const position = block.arguments.indexOf(condition);
    const earlier = position < 0 ? [] : (this.graphs.of(block.region!).predecessors.get(block) ?? []);
    const isPlain = (each: Block): boolean =>
      successorsOf(each).length === 1 && each.terminator!.operands.length === block.arguments.length;
    if (this.stores.has(block) || !earlier.every(isPlain)) return undefined;
    const sources = earlier
      .map((each): [Block, Value] => [each, each.terminator!.operands[position]])
      .filter(([, passed]) => passed.constant !== 0n);
    const isLatch = sources.some(([each]) => this.graphs.of(block.region!).dominance.dominates(block, each));
    return sources.length === 1 && !isLatch ? sources[0] : undefined;
  }

  /** At the end of a block, if a condition holds there. */
  private whereTrue(from: Block, condition: Value): Interval {
    const source = this.sourceOfTruth(from, condition);
    if (source) return this.whereTrue(...source);
    const interval = this.reaching(from);
    const test = condition.definingOp;
    const relation = comparisonOf(test)?.relation;
    let tested = relation && test!.operands[0];
    while (tested && ["signed", "unsigned"].includes(conversionOf(tested.definingOp)!))
      tested = tested.definingOp!.operands[0];
    const load = tested?.definingOp;
    if (loadedAddress(load) !== this.address || load!.block !== from || this.stores.has(from)) return interval;
    const limit = this.intervals.shifted(
      this.intervals.of(test!.operands[1]),
      relation === "<" ? -1n : relation === ">" ? 1n : 0n,
    );
    if (relation === "<" || relation === "<=") return { low: interval.low, high: interval.high ?? limit.high };
    return relation === ">" || relation === ">=" ? { low: interval.low ?? limit.low, high: interval.high } : interval;
  }
}

function graphOf(region: Region): { predecessors: Map<Block, Block[]>; dominance: Dominance } {
  const dominance = new Dominance(region);
  const predecessors = new Map<Block, Block[]>();
  for (const block of region.blocks)
    if (dominance.reaches(block)) for (const next of successorsOf(block)) append(predecessors, next, block);
  return { predecessors, dominance };
}
