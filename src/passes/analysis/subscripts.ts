/**
 * Expresses subscripts as polynomials in loop counters and invariant values, and proves from those that two iterations
 * select different elements.
 *
 * Arithmetic that may wrap at 32 bits, as C's `unsigned` does, equals its polynomial only modulo 2^32. Two iterations
 * could then meet only if the subscript ran through all of that range. So such a subscript is accepted unless its step
 * is large enough to get there: the analysis assumes that no array is subscripted past 2^32 in small steps.
 */
import * as acc from "../../dialects/acc/index.ts";
import { rangesOf, type Range } from "../../dialects/acc/trip-count.ts";
import { arithmeticOf, conversionOf, isInteger } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { widthOf } from "../../ir/types.ts";
import type { LoopValues } from "./loop-values.ts";
import { constantOf, difference, divided, factorsOf, product, sum, term, type Polynomial } from "./polynomials.ts";

/** A sum of values and numbers. */
export type Subscript = readonly (Value | number)[];

export interface Form {
  readonly polynomial: Polynomial;
  /** Whether the polynomial equals the subscript only modulo 2^32. */
  readonly wraps: boolean;
}

/** The least and the greatest value. */
type Span = readonly [least: Polynomial, greatest: Polynomial];

const MOST_DEPTH = 64;
const MOST_TERMS = 16;
const ONE = term([]);
/** With a step of this size or more, a subscript could wrap in a loop of ordinary length. */
const LARGE_STEPS = { wrapping: 2n ** 15n, exact: 2n ** 40n };

const combiners = { add: sum, sub: difference, mul: product };

function magnitude(form: Polynomial): Polynomial {
  return (constantOf(form) ?? 0n) < 0n ? difference(sum(), form) : form;
}

export class Subscripts {
  private readonly forms = new Map<Value, Form | undefined>();
  /** The ranges of the loop counters, keyed by the counters' names in the polynomials. */
  private readonly counters = new Map<string, Range>();

  constructor(private readonly values: LoopValues) {}

  formOfSum(subscript: Subscript): Form | undefined {
    const parts = subscript.map((part) =>
      typeof part === "number" ? exactly(term([], BigInt(part))) : this.formOf(part),
    );
    if (!parts.every((part) => part !== undefined)) return undefined;
    return { polynomial: sum(...parts.map((part) => part.polynomial)), wraps: parts.some((part) => part.wraps) };
  }

  /** Returns the coefficient of the loop's innermost counter in a subscript, if that is a constant. */
  strideOf(subscript: Subscript): bigint | undefined {
    const form = this.formOfSum(subscript);
    const counter = this.values.loop.body.arguments.at(-1);
    if (!form || !counter) return undefined;
    const [stride] = divided(form.polynomial, this.counterName(counter));
    return constantOf(stride);
  }

  /** Returns each subscript's distance from the first, if they are all invariant and differ only by constants. */
  offsetsOf(forms: readonly Form[]): bigint[] | undefined {
    if (!this.isInvariant(forms[0].polynomial)) return undefined;
    const offsets = forms.map(({ polynomial }) => constantOf(difference(polynomial, forms[0].polynomial)));
    if (!offsets.every((offset) => offset !== undefined)) return undefined;
    return forms.some(({ wraps }) => wraps) ? offsets.map((offset) => BigInt.asIntN(32, offset)) : offsets;
  }

  /**
   * Whether these subscripts never select the same element in two iterations that differ at `level` and agree at the
   * `fixed` levels.
   *
   * Each subscript must be `stride * counter + rest`, with the same invariant stride. Letting every other counter run
   * through its range gives one span that covers all the subscripts of an iteration. The next iteration's span is the
   * same one, moved by `stride * step`. If that distance exceeds the span's width, the spans are disjoint. In `a[i * n
   * + j]` with `0 <= j < n`, the width is `n - 1` and the distance is `n`.
   */
  separate(forms: readonly Form[], level: number, fixed: ReadonlySet<number>): boolean {
    const { arguments: counters } = this.values.loop.body;
    const name = this.counterName(counters[level]);
    const held = new Set([level, ...fixed].map((each) => this.counterName(counters[each])));
    let whole: Span | undefined;
    for (const { polynomial } of forms) {
      const span = this.spanOf(polynomial, held);
      whole = span && (whole ? joined(whole, span) : span);
      if (!whole) return false;
    }
    const step = this.counters.get(name)?.step;
    if (!whole || !step) return false;
    const [stride] = divided(whole[0], name);
    const distance = magnitude(product(stride, step.constant === undefined ? ONE : term([], step.constant)));
    const limit = forms.some(({ wraps }) => wraps) ? LARGE_STEPS.wrapping : LARGE_STEPS.exact;
    if (!this.isInvariant(stride) || [...distance.values()].some((each) => each >= limit || each <= -limit))
      return false;
    const room = constantOf(difference(distance, difference(whole[1], whole[0])));
    return stride.size > 0 && room !== undefined && room > 0n;
  }

  private isInvariant(form: Polynomial): boolean {
    return [...form.keys()].flatMap(factorsOf).every((name) => !this.counters.has(name));
  }

  /** Bounds a polynomial over the iterations of every loop whose counter is not in `held`. */
  private spanOf(form: Polynomial, held: ReadonlySet<string>, depth = 0): Span | undefined {
    const name = [...form.keys()].flatMap(factorsOf).find((factor) => this.counters.has(factor) && !held.has(factor));
    if (name === undefined) return [form, form];
    const [quotient, rest] = divided(form, name);
    const factor = constantOf(quotient);
    const range = factor === undefined || depth > MOST_TERMS ? undefined : this.rangeOf(name);
    if (factor === undefined || !range) return undefined;
    const [low, high] = factor > 0n ? range : range.toReversed();
    const least = this.spanOf(sum(product(low, quotient), rest), held, depth + 1);
    const greatest = this.spanOf(sum(product(high, quotient), rest), held, depth + 1);
    return least && greatest && [least[0], greatest[1]];
  }

  private rangeOf(name: string): Span | undefined {
    const range = this.counters.get(name);
    const step = range?.step.constant;
    if (!range || !step) return undefined;
    const first = this.formOf(range.lower)?.polynomial;
    const end = this.formOf(range.upper)?.polynomial;
    if (!first || !end) return undefined;
    const margin = range.inclusive ? sum() : ONE;
    return step > 0n ? [first, difference(end, margin)] : [sum(end, margin), first];
  }

  private formOf(value: Value, depth = 0): Form | undefined {
    if (value.constant !== undefined) return exactly(term([], value.constant));
    if (this.forms.has(value)) return this.forms.get(value);
    const expanded = depth > MOST_DEPTH || !isInteger(value.type) ? undefined : this.expand(value, depth + 1);
    const form = expanded && expanded.polynomial.size <= MOST_TERMS ? expanded : this.asFactor(value);
    this.forms.set(value, form);
    return form;
  }

  private asFactor(value: Value): Form | undefined {
    const { id, isInvariant } = this.values.numberOf(value);
    return isInvariant ? exactly(term([`%${id}`])) : undefined;
  }

  private expand(value: Value, depth: number): Form | undefined {
    const op = value.definingOp;
    if (!op) {
      const loop = value.block?.region?.owner;
      const isCounter = loop?.is(acc.LoopOp) && value.block === loop.body && this.values.loop.contains(loop);
      return isCounter ? exactly(term([this.counterName(value)])) : undefined;
    }
    const stored = this.values.storedValueOf(op);
    if (stored) return this.formOf(stored, depth);
    return conversionOf(op) ? this.converted(op, depth) : this.computed(op, depth);
  }

  private converted(cast: Operation, depth: number): Form | undefined {
    const [source] = cast.operands;
    const conversion = conversionOf(cast);
    const form = isInteger(source.type) ? this.formOf(source, depth) : undefined;
    if (!form || conversion === "exact" || conversion === "signed") return form;
    const narrower = Math.min(widthOf(source.type), widthOf(cast.result.type));
    return narrower >= 32 ? { ...form, wraps: true } : undefined;
  }

  private computed(op: Operation, depth: number): Form | undefined {
    const operator = arithmeticOf(op)?.operator;
    if (operator !== "add" && operator !== "sub" && operator !== "mul") return undefined;
    const width = widthOf(op.result.type);
    const isExact = width >= 64 || op.definition.meaning.cannotOverflow?.(op.fields) === true;
    const [left, right] = op.operands.map((operand) => this.formOf(operand, depth));
    if (!left || !right || (!isExact && width < 32)) return undefined;
    const polynomial = combiners[operator](left.polynomial, right.polynomial);
    return { polynomial, wraps: left.wraps || right.wraps || !isExact };
  }

  private counterName(counter: Value): string {
    const name = `%${this.values.numberOf(counter).id}`;
    const loop = counter.block?.region?.owner;
    if (!this.counters.has(name) && loop?.is(acc.LoopOp)) {
      this.counters.set(name, rangesOf(loop)[loop.body.arguments.indexOf(counter)]);
    }
    return name;
  }
}

function exactly(polynomial: Polynomial): Form {
  return { polynomial, wraps: false };
}

/** Returns the span that covers both spans, if their ends differ by constants. */
function joined(first: Span, second: Span): Span | undefined {
  const below = constantOf(difference(second[0], first[0]));
  const above = constantOf(difference(second[1], first[1]));
  if (below === undefined || above === undefined) return undefined;
  return [below < 0n ? second[0] : first[0], above > 0n ? second[1] : first[1]];
}
