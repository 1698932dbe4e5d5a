/**
 * Distributes a loop's iterations cyclically over a GPU's gangs and threads, so that adjacent lanes get adjacent
 * iterations. Collapsed levels are counted as one. A thread recovers their counters by multiplying with reciprocals
 * that the host supplies.
 */
import * as arith from "../../../dialects/arith.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Type } from "../../../ir/entity.ts";
import type { Value } from "../../../ir/operation.ts";
import { i1, i32, i64, index } from "../../../ir/types.ts";
import { known } from "../../../source/invariant.ts";
import type { Taker } from "../device/partition.ts";
import { dimsOf, isGangDim, tileSizesOf } from "../dimensions.ts";
import { countOf, levelsOf, moveOps, type Parallel } from "../loops.ts";
import type { Runtime } from "../runtime.ts";
import type { LaunchPlan } from "./plan.ts";

/** `__acc_divide` takes numbers below 2^31, and the last block's threads count on past the loop's end. */
const NARROW_LIMIT = 2 ** 31 - 2 ** 12;

/** What the host has computed for a loop, as parameters of the kernel. */
export interface Prepared {
  /** The number of iterations of all levels together, if the counts are certain. */
  readonly total?: Term;
  /** The count that the host expects for each level. */
  readonly counts: readonly Term[];
  /** Maps each of the kernel's bounds that the host could only guess to that guess. */
  readonly guesses: ReadonlyMap<Value, Term>;
  /**
   * For each count but the first, 2^63 divided by it. They are zero if there are no iterations, or too many for the
   * method to be exact.
   */
  readonly reciprocals: readonly Term[];
}

/**
 * Emits the host's computations for a loop. This must run while the loop's bounds can still be traced to the kernel's
 * arguments.
 */
export function prepare(loop: Parallel, plan: LaunchPlan | undefined): Prepared | undefined {
  if (!plan || tileSizesOf(loop) || loop.operands.every(({ constant }) => constant !== undefined)) return undefined;
  const { math, values } = plan;
  const isExact = loop.operands.every((operand) => values.has(operand, "exact"));
  const counts =
    isExact || loop.fields.step.length > 1 ? values.counts(loop, isExact ? "exact" : "guessed") : undefined;
  if (!counts) return undefined;
  const total = counts.reduce((product, count) => math.multiply(product, count));
  const isNarrow = math.compare("slt", math.select(math.compare("slt", 0, total), total, NARROW_LIMIT), NARROW_LIMIT);
  const reciprocalOf = (count: Value): Value =>
    math.select(isNarrow, math.add(math.divide(2n ** 63n - 1n, math.max(count, 1)), 1), 0);
  const reciprocals = counts.slice(1).map((count) => plan.pass(reciprocalOf(count)));
  const guessed = loop.operands.filter((bound) => !values.has(bound, "exact"));
  return {
    guesses: new Map(guessed.map((bound) => [bound, plan.pass(values.compute(bound, "guessed"))])),
    total: isExact ? plan.pass(total) : undefined,
    counts: counts.map((count) => plan.pass(count)),
    reciprocals,
  };
}

type RowOf = (patch: Value) => Value;

export class Spread {
  private readonly builder: Builder;
  private readonly math: Integers;
  private readonly counts: readonly Value[];
  /** The number that each level counts up to. For the elements of a tile, that is the size of a whole tile. */
  private readonly radices: readonly Value[];
  private readonly total: Value;

  constructor(
    private readonly loop: Parallel,
    private readonly runtime: Runtime,
    private readonly prepared: Prepared | undefined,
  ) {
    this.builder = Builder.before(loop);
    this.math = new Integers(this.builder, index);
    const isExact = prepared?.total !== undefined;
    this.counts = levelsOf(loop).map((steps, level) =>
      isExact ? this.math.of(prepared.counts[level]) : countOf(this.builder, steps),
    );
    this.radices = tileSizesOf(loop)?.map((size) => this.math.of(size)) ?? this.counts;
    this.total = this.math.of(
      prepared?.total ?? this.radices.reduce((product, count) => this.math.multiply(product, count)),
    );
  }

  /** Lowers a loop for which the launch has one thread or gang per iteration. */
  once({ index: own }: Taker, state: Value): void {
    const { builder, math, runtime } = this;
    const iteration = math.add(runtime.call(builder, "__acc_first_iteration", [state]), own);
    scf.buildIf(builder, math.compare("slt", iteration, this.total), () => this.emitBody(this.positionsAt(iteration)));
    this.loop.erase();
  }

  /**
   * Lowers such a loop with collapsed levels. A row is a run of the innermost level, and a block takes a patch of
   * several rows, since neighbouring rows often use the same data. The rows of a patch count as one, so only the last
   * patches have idle threads.
   */
  onceInPatches(state: Value): void {
    const { builder, math, runtime } = this;
    const column = math.of(runtime.call(builder, "__acc_patch_column", [state]));
    scf.buildIf(builder, math.compare("slt", 0, this.total), () => {
      const rowOf = (patch: Value): Value => runtime.call(builder, "__acc_patch_row", [state, patch]);
      const positions = this.positionsAt(column, rowOf);
      scf.buildIf(builder, math.compare("slt", positions[0], this.counts[0]), () => this.emitBody(positions));
    });
    this.loop.erase();
  }

  /**
   * Lowers a loop in patches if the host has guessed its bounds correctly. Otherwise the threads take the iterations
   * cyclically.
   */
  probablyInPatches(taker: Taker, state: Value): void {
    const { builder, math, runtime, loop } = this;
    const prepared = known(this.prepared, "the host's guess at a loop's bounds");
    const isRight = this.all([
      this.isAsExpected(prepared),
      math.compare("ne", runtime.call(builder, "__acc_has_patches", [state]), 0),
    ]);
    const inPatch = (): Value[] => {
      const column = runtime.call(builder, "__acc_patch_column", [state]);
      const positions = this.splitByReciprocals(prepared, column, (patch) =>
        runtime.call(builder, "__acc_patch_row", [state, patch]),
      );
      return [math.compare("slt", positions[0], prepared.counts[0]), ...positions];
    };
    const inTurn = (trip: Value): Value[] => {
      const late = (bound: Value): Value => math.of(runtime.call(builder, "__acc_opaque", [bound]));
      const counts = levelsOf(loop).map((steps) => countOf(builder, { ...steps, end: late(steps.end) }));
      const iteration = math.add(taker.index, math.multiply(trip, math.of(late(math.of(taker.count)))));
      const isInside = math.compare(
        "slt",
        iteration,
        counts.reduce((product, count) => math.multiply(product, count)),
      );
      return [
        isInside,
        ...this.splitByDivision(
          iteration,
          counts.map((count) => math.max(count, 1)),
        ),
      ];
    };
    const narrow = new Integers(builder, i32);
    const made = builder.create(scf.WhileOp, { inits: [narrow.of(0)] }, [i32]);
    builder.fill(made.regions[0], [i32], ([trip]) => {
      runtime.call(builder, "__acc_opaque", [0]);
      const [isInside, ...positions] = this.choose(isRight, [i1, ...this.counts.map(() => index)], inPatch, () =>
        inTurn(trip),
      );
      scf.buildIf(builder, isInside, () => this.emitBody(positions));
      const condition = new Integers(builder, i1).select(isRight, 0, isInside);
      builder.create(scf.ConditionOp, { condition, args: [narrow.add(trip, 1)] });
    });
    builder.fill(made.regions[1], [i32], (results) => builder.create(scf.YieldOp, { results }));
    loop.erase();
  }

  /** Lowers a loop for which the launch has roughly one thread or gang per iteration. */
  seldomRepeating({ index: first, count }: Taker): void {
    const { builder, math } = this;
    scf.buildFor(builder, [math.of(first), this.total, math.of(count)], (iteration) =>
      this.emitBody(this.positionsAt(math.of(this.runtime.call(builder, "__acc_opaque", [iteration])))),
    );
    this.loop.erase();
  }

  /** Lowers any other loop. Each thread first counts its own iterations, which lets LLVM unroll the loop. */
  repeating(taker: Taker): void {
    const { builder, loop, math, total } = this;
    const isEven = typeof taker.count === "number" && Number(total.constant) % taker.count === 0;
    const isOfThreads = Number(!dimsOf(loop).some(isGangDim));
    const trips = isEven
      ? math.divide(total, taker.count)
      : this.runtime.call(builder, "__acc_share", [total, taker.index, taker.count, isOfThreads]);
    const [counter] = loop.body.arguments;
    const isNarrow =
      this.counts.length === 1 && counter.users.every((user) => user.is(arith.IndexCastOp) && user.result.type === i32);
    if (isNarrow && counter.firstUse && !tileSizesOf(loop)) this.withNarrowCounter(trips, taker);
    else if (this.radices.slice(1).some(({ constant }) => constant === undefined)) this.withCarries(trips, taker);
    else {
      scf.buildFor(builder, [math.of(0), math.of(trips), math.of(1)], (trip) =>
        this.emitBody(this.positionsAt(math.add(taker.index, math.multiply(trip, taker.count)))),
      );
    }
    loop.erase();
  }

  /**
   * Emits a loop that carries the program's own 32-bit counter, which cannot overflow until after the last iteration.
   */
  private withNarrowCounter(trips: Value, taker: Taker): void {
    const { builder, loop, math } = this;
    const narrow = new Integers(builder, i32);
    const [{ start, step }] = levelsOf(loop);
    const first = narrow.of(math.add(start, math.multiply(taker.index, step)));
    const stride = narrow.multiply(taker.count, step);
    const range = { lowerBound: narrow.of(0), upperBound: narrow.of(trips), step: narrow.of(1), unsignedCmp: true };
    const made = builder.create(scf.ForOp, { ...range, initArgs: [first] });
    builder.fill(made.regions[0], [i32, i32], ([, counter]) => {
      for (const cast of loop.body.arguments[0].users) cast.replaceWith([counter]);
      moveOps(loop.body, builder);
      const next = builder.value(arith.AddIOp, { lhs: counter, rhs: stride, overflowFlags: ["nsw"] });
      builder.create(scf.YieldOp, { results: [next] });
    });
  }

  /**
   * Emits a loop in which a thread divides only once, beforehand. Each iteration then adds the stride to the counters,
   * with carries.
   */
  private withCarries(trips: Value, taker: Taker): void {
    const { builder, math, radices } = this;
    scf.buildIf(builder, math.compare("slt", 0, trips), () => {
      const [initArgs, stride] = [taker.index, taker.count].map((number) =>
        this.positionsAt(math.of(number), undefined, true),
      );
      const range = { lowerBound: math.of(0), upperBound: math.of(trips), step: math.of(1) };
      const made = builder.create(scf.ForOp, { ...range, initArgs });
      builder.fill(made.regions[0], [index, ...initArgs.map(() => index)], ([, ...positions]) => {
        this.emitBody(positions);
        const results: Value[] = [];
        let carry: Term = 0;
        for (let level = radices.length - 1; level > 0; level--) {
          const sum = math.add(math.add(positions[level], stride[level]), carry);
          const wraps = math.compare("sle", radices[level], sum);
          results.unshift(math.select(wraps, math.subtract(sum, radices[level]), sum));
          carry = math.select(wraps, 1, 0);
        }
        builder.create(scf.YieldOp, { results: [math.add(math.add(positions[0], stride[0]), carry), ...results] });
      });
    });
  }

  private emitBody(positions: readonly Value[]): void {
    const { builder, loop, math } = this;
    levelsOf(loop).forEach(({ start, step }, level) =>
      loop.body.arguments[level].replaceUsesWith(math.add(start, math.multiply(positions[level], step))),
    );
    if (!tileSizesOf(loop)) return moveOps(loop.body, builder);
    const narrow = new Integers(builder, i32);
    const tests = positions.map((position, level) => narrow.compare("slt", position, this.counts[level]));
    scf.buildIf(builder, this.all(tests), () => moveOps(loop.body, builder));
  }

  private all(tests: readonly Value[]): Value {
    return tests.reduce((lhs, rhs) => this.builder.value(arith.AndIOp, { lhs, rhs }));
  }

  /**
   * Splits an iteration's number into its position at each level. `rowOf` adjusts the first quotient. With
   * `mayBeLarge`, the number may lie far past the end.
   */
  private positionsAt(iteration: Value, rowOf?: RowOf, mayBeLarge = false): readonly Value[] {
    const { math, radices, prepared } = this;
    const byDivision = (): Value[] => this.splitByDivision(iteration, radices, rowOf);
    if (!prepared || radices.length === 1) return byDivision();
    const condition = this.all([
      this.isAsExpected(prepared),
      ...(mayBeLarge ? [math.compare("slt", iteration, NARROW_LIMIT)] : []),
    ]);
    return this.choose(
      condition,
      radices.map(() => index),
      () => this.splitByReciprocals(prepared, iteration, rowOf),
      byDivision,
    );
  }

  /** Emits a test of whether the host's counts and reciprocals can be used. */
  private isAsExpected({ guesses, reciprocals }: Prepared): Value {
    const tests = [...guesses].map(([bound, guess]) => this.math.compare("eq", bound, guess));
    return this.all([this.math.compare("ne", reciprocals[0], 0), ...tests]);
  }

  private choose(condition: Value, types: readonly Type[], ...ways: readonly (() => Value[])[]): readonly Value[] {
    const { builder } = this;
    const choice = builder.create(scf.IfOp, { condition }, types);
    ways.forEach((way, at) =>
      builder.fill(choice.regions[at], [], () => builder.create(scf.YieldOp, { results: way() })),
    );
    return choice.results;
  }

  private splitByDivision(iteration: Value, radices: readonly Value[], rowOf?: RowOf): Value[] {
    const { builder, math, runtime } = this;
    const divide = (rest: Value, level: number): Value =>
      radices[level].constant === undefined
        ? math.of(runtime.call(builder, "__acc_quotient", [rest, radices[level]]))
        : math.divideUnsigned(rest, radices[level]);
    return digitsOf(math, iteration, radices, divide, rowOf);
  }

  private splitByReciprocals({ reciprocals, counts }: Prepared, iteration: Value, rowOf?: RowOf): Value[] {
    const { builder, math, runtime } = this;

    const narrow = new Integers(builder, i32);
    const divide = (rest: Value, level: number): Value =>
      narrow.of(runtime.call(builder, "__acc_divide", [rest, reciprocals[level - 1]]));
    const digits = digitsOf(narrow, narrow.of(iteration), counts, divide, rowOf);
    return digits.map((digit) => math.of(builder.value(arith.ExtUIOp, { in: digit }, i64)));
  }
}

function digitsOf(
  math: Integers,
  number: Value,
  radices: readonly Term[],
  divide: (rest: Value, level: number) => Value,
  rowOf?: RowOf,
): Value[] {
  const digits: Value[] = [];
  let rest = number;
  for (let level = radices.length - 1; level > 0; level--) {
    const quotient = divide(rest, level);
    digits.unshift(math.subtract(rest, math.multiply(quotient, radices[level])));
    rest = rowOf && digits.length === 1 ? math.of(rowOf(quotient)) : quotient;
  }
  return [rest, ...digits];
}
