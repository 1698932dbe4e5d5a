/**
 * Computes a range of signed integers that has exactly the iterations of a C loop, whatever the types of its counter
 * and limit. If the counter and the limit keep their order as signed 64-bit integers, the range is the counter's own.
 * Otherwise the range counts iterations from zero.
 */
import type { Range } from "../../dialects/acc/trip-count.ts";
import * as cir from "../../dialects/cir/index.ts";
import { Integers } from "../../dialects/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { integer, widthOf } from "../../ir/types.ts";
import type { Header } from "./header.ts";

export interface CounterRange extends Range {
  /** Emits the counter's value for a given value of the induction variable. */
  counterAt(builder: Builder, induction: Value): Value;
}

export interface Assumptions {
  /** Whether a directive promises that the loop has a trip count, and therefore that its counter does not wrap. */
  readonly isPromised: boolean;
  /** Whether signed arithmetic wraps. */
  readonly wrapv: boolean;
}

/** Each floating-point type's number of significant bits, by its width. */
const precisions: Readonly<Partial<Record<number, number>>> = { 32: 24, 64: 53, 80: 64, 128: 113 };
/** Limits are clamped to this. Every floating-point type holds it exactly, and an `i64` has room to step past it. */
const LARGEST_LIMIT = 2 ** 63 - 2 ** 40;

function wrap(number: bigint, type: Type): bigint {
  const { signed, width } = type.as(cir.IntType) ?? { signed: true, width: 64 };
  return signed ? BigInt.asIntN(width, number) : BigInt.asUintN(width, number);
}

/** Returns the value of an integer constant, looking through conversions and negations. */
function constantOf(value: Value): bigint | undefined {
  const op = value.definingOp;
  if (!value.type.is(cir.IntType)) return undefined;
  const isNegation = op?.is(cir.UnaryOp) && op.fields.kind === "minus";
  const isCast = op?.is(cir.CastOp) && op.fields.kind === "integral";
  const number = op && (isNegation || isCast) ? constantOf(op.operands[0]) : value.constant;
  return number === undefined ? undefined : wrap(isNegation ? -number : number, value.type);
}

const isPowerOfTwo = (number: bigint): boolean => (number & (number - 1n)) === 0n;

export class RangeMaker {
  private readonly start: Value;
  private readonly width: number;
  private readonly isPointer: boolean;
  private readonly isFloat: boolean;
  /** The signed amount that each iteration adds to the counter, if it is a constant. */
  private readonly knownStep: bigint | undefined;
  private readonly ascends: boolean;
  private readonly inclusive: boolean;
  private readonly canWrap: boolean;

  constructor(
    private readonly header: Header,
    private readonly assumptions: Assumptions,
  ) {
    const { type, test, step, isSubtracted, limit } = header;
    this.start = header.start.fields.value;
    this.isPointer = type.is(cir.PointerType);
    this.isFloat = cir.floatFormat(limit.type) !== undefined;
    this.width = type.as(cir.IntType)?.width ?? 64;
    const size = constantOf(step);
    this.knownStep = size === undefined ? undefined : BigInt.asIntN(this.width, isSubtracted ? -size : size);
    this.ascends = test === "ne" ? (this.knownStep ?? 0n) > 0n : test === "lt" || test === "le";
    this.inclusive = test === "le" || test === "ge";
    this.canWrap = !this.isPointer && (!cir.isSigned(type) || this.width < 32 || assumptions.wrapv);
  }

  /** Whether `emit` can produce exactly the values that the loop itself would. */
  isPossible(): boolean {
    const { knownStep, header } = this;
    if (this.width > 64 || (header.limit.type.as(cir.IntType)?.width ?? 0) > 64) return false;
    if (knownStep === undefined ? header.test === "ne" : knownStep === 0n || knownStep > 0n !== this.ascends)
      return false;
    const isUnsignedWord = this.width === 64 && !cir.isSigned(header.type) && !this.isSlowAscent();
    if (this.isFloat && (header.test === "ne" || isUnsignedWord || this.precision() === undefined)) return false;
    return !this.canWrap || this.cannotEndAfterWrapping();
  }

  /** Emits the range. `afterStart` inserts between the ops that compute the start and those that compute the limit. */
  emit(builder: Builder, afterStart: Builder): CounterRange {
    const { type, limit } = this.header;
    const isNarrow = (each: Type): boolean => (each.as(cir.IntType)?.width ?? 64) + Number(!cir.isSigned(each)) <= 32;
    if (!this.keepsOrder()) return this.emitCount(builder);
    const width = isNarrow(type) && isNarrow(limit.type) && (this.knownStep !== undefined || !this.canWrap) ? 32 : 64;
    const math = new Integers(builder, integer(width));
    const lower = this.builtin(afterStart, this.start, width);
    const upper = this.isFloat ? this.integerLimit(builder, lower) : this.builtin(builder, limit, width);
    // If the first test fails, the step may have any sign.
    const size = this.emitStep(builder, width);
    const step = size.constant === undefined ? math.select(this.runs(builder), size, this.ascends ? 1 : -1) : size;
    return {
      lower,
      upper,
      step,
      inclusive: this.inclusive && !this.isFloat,
      counterAt: (at, induction) => cir.convert(at, cir.fromBuiltin(at, induction, cir.int(true, width)), type),
    };
  }

  /**
   * Whether the loop either ends before its counter wraps, or never ends. With a step that is a power of two, a counter
   * that wraps returns to its start through values that all pass the test, so the loop never ends. With any other step
   * it might end after wrapping, so the counter must be known not to wrap.
   */
  private cannotEndAfterWrapping(): boolean {
    const { knownStep, header } = this;
    const size = knownStep === undefined || knownStep > 0n ? knownStep : -knownStep;
    if (size !== undefined && isPowerOfTwo(size)) return true;
    const [first, limit] = [this.start, header.limit].map(constantOf);
    if (knownStep === undefined || size === undefined || first === undefined || limit === undefined) {
      return this.assumptions.isPromised || (this.width === 64 && this.isSlowAscent());
    }
    const distance = (limit - wrap(first, header.limit.type)) * (this.ascends ? 1n : -1n);
    if (header.test === "ne") return distance >= 0n && distance % size === 0n;
    const reach = distance + (this.inclusive ? 1n : 0n);
    const final = reach <= 0n ? first : first + ((reach + size - 1n) / size) * knownStep;
    return final === wrap(final, header.type);
  }

  /** Whether the loop ascends so slowly from so low a start that no program runs long enough to reach 2^63. */
  private isSlowAscent(): boolean {
    const first = constantOf(this.start) ?? -1n;
    const step = this.knownStep ?? 0n;
    return first >= 0n && first < 2n ** 32n && step > 0n && step <= 2n ** 10n;
  }

  /** Whether the counter and its limit keep their order when both are read as signed 64-bit numbers. */
  private keepsOrder(): boolean {
    const { type, limit, test } = this.header;
    if (this.isPointer || this.isFloat) return this.isFloat;
    if (test === "ne" && this.canWrap && this.width < 64) return false;
    if (this.isSlowAscent()) return true;
    if (test === "ne") return !this.canWrap && cir.isSigned(limit.type);
    return cir.isSigned(limit.type) || (!cir.isSigned(type) && limit.type.as(cir.IntType)?.width !== 64);
  }

  private builtin(builder: Builder, value: Value, width: number): Value {
    const known = constantOf(value);
    if (known !== undefined) return new Integers(builder, integer(width)).of(known);
    return cir.toBuiltin(builder, cir.convert(builder, value, cir.int(true, width)));
  }

  /**
   * Emits the signed step. If the counter can wrap, the step has no sign of its own, and takes it from the direction of
   * the test.
   */
  private emitStep(builder: Builder, width: number): Value {
    const math = new Integers(builder, integer(width));
    const { step, isSubtracted } = this.header;
    if (this.knownStep !== undefined) return math.of(this.knownStep);
    const own = cir.convert(builder, step, cir.int(!this.canWrap, this.width));
    const isOpposed = this.canWrap && isSubtracted === this.ascends;
    const size = this.builtin(builder, isOpposed ? cir.negate(builder, own) : own, width);
    return isSubtracted === isOpposed ? size : math.subtract(0, size);
  }

  /** Emits the loop's test for a value of the counter, as an `i1`. */
  private passes(builder: Builder, counter: Value): Value {
    const { test, limit } = this.header;
    return cir.toBuiltin(builder, cir.compare(builder, test, cir.convert(builder, counter, limit.type), limit));
  }

  private runs(builder: Builder): Value {
    return this.passes(builder, this.start);
  }

  private precision(): number | undefined {
    const format = cir.floatFormat(this.header.limit.type);
    return format && precisions[widthOf(format)];
  }

  /**
   * Emits the first integer that fails the test against a floating-point limit. The counter is rounded before it is
   * compared, so that integer lies within one unit in the last place of the limit, and a binary search finds it. If the
   * limit is a NaN, the first test fails.
   */
  private integerLimit(builder: Builder, lower: Value): Value {
    const { limit } = this.header;
    const math = new Integers(builder);
    const direction = this.ascends ? 1n : -1n;
    const bound = cir.number(builder, Number(direction) * LARGEST_LIMIT, limit.type);
    const clamped = cir.select(builder, cir.compare(builder, this.ascends ? "lt" : "gt", limit, bound), limit, bound);
    const runs = this.runs(builder);
    const near = math.select(runs, this.builtin(builder, clamped, 64), lower);
    const magnitude = this.width - Number(cir.isSigned(this.header.type) || this.width === 64);
    const unit = 2n ** BigInt(Math.max(magnitude - (this.precision() ?? 0), 0));
    let last = math.subtract(near, direction * unit);
    for (let stride = unit; stride > 0n; stride /= 2n) {
      const next = math.add(last, direction * stride);
      last = math.select(this.passes(builder, cir.fromBuiltin(builder, next, cir.s64i)), next, last);
    }
    return math.select(runs, math.add(last, direction), lower);
  }

  private emitCount(builder: Builder): CounterRange {
    const { type, test } = this.header;
    const math = new Integers(builder);
    const distance = this.emitDistance(builder);
    const step = this.emitStep(builder, 64);
    const runs = this.runs(builder);
    const size = this.ascends ? step : math.subtract(0, step);
    const divisor = size.constant === undefined ? math.select(runs, size, 1) : size;
    const isOpen = test !== "le" && test !== "ge";
    const count = math.add(math.divideUnsigned(math.subtract(distance, Number(isOpen)), divisor), 1);
    const counterAt = (at: Builder, induction: Value): Value => {
      const offset = cir.fromBuiltin(at, new Integers(at).multiply(induction, step), cir.s64i);
      if (this.isPointer) return at.value(cir.PtrStrideOp, { base: this.start, stride: offset });
      return cir.convert(at, cir.binary(at, "add", cir.convert(at, this.start, cir.s64i), offset), type);
    };
    return { lower: math.of(0), upper: math.select(runs, count, 0), step: math.of(1), inclusive: false, counterAt };
  }

  /**
   * Emits the distance from the start to the limit in the loop's direction, as an unsigned `i64`. With `!=`, the
   * counter may wrap on the way.
   */
  private emitDistance(builder: Builder): Value {
    const { type, limit, test } = this.header;
    const working = this.isPointer
      ? type
      : cir.int(false, test === "ne" ? this.width : (limit.type.as(cir.IntType)?.width ?? 64));
    const ends = [limit, this.start].map((end) => cir.convert(builder, end, working));
    const [lhs, rhs] = this.ascends ? ends : ends.toReversed();
    const distance = this.isPointer ? builder.value(cir.PtrDiffOp, { lhs, rhs }) : cir.binary(builder, "sub", lhs, rhs);
    return this.builtin(builder, distance, 64);
  }
}
