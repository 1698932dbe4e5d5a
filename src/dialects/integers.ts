/** Signed integer arithmetic for generated code, which folds what it can. */
import type { Builder } from "../ir/builder.ts";
import type { Type } from "../ir/entity.ts";
import type { Value } from "../ir/operation.ts";
import { i64, widthOf } from "../ir/types.ts";
import * as arith from "./arith.ts";

export type Term = Value | number | bigint;

function known(term: Term): bigint | undefined {
  return typeof term === "object" ? term.constant : BigInt(term);
}

const comparisons = {
  eq: (a: bigint, b: bigint) => a === b,
  ne: (a: bigint, b: bigint) => a !== b,
  slt: (a: bigint, b: bigint) => a < b,
  sle: (a: bigint, b: bigint) => a <= b,
};

/** Emits integer arithmetic. Every term is first converted to one type, in which results wrap. */
export class Integers {
  constructor(
    private readonly builder: Builder,
    private readonly type: Type = i64,
  ) {}

  of(term: Term): Value {
    if (typeof term !== "object") return arith.integerConstant(this.builder, BigInt(term), this.type);
    if (term.type === this.type) return term;
    const number = known(term);
    if (number === undefined) return arith.castInteger(this.builder, term, this.type);
    return arith.integerConstant(this.builder, number, this.type);
  }

  add(a: Term, b: Term): Value {
    if (known(a) === 0n || known(b) === 0n) return this.of(known(a) === 0n ? b : a);
    return this.fold(a, b, (x, y) => x + y) ?? this.builder.value(arith.AddIOp, this.pair(a, b));
  }

  subtract(a: Term, b: Term): Value {
    if (known(b) === 0n) return this.of(a);
    return this.fold(a, b, (x, y) => x - y) ?? this.builder.value(arith.SubIOp, this.pair(a, b));
  }

  multiply(a: Term, b: Term): Value {
    if (known(a) === 0n || known(b) === 0n) return this.of(0);
    if (known(a) === 1n || known(b) === 1n) return this.of(known(a) === 1n ? b : a);
    return this.fold(a, b, (x, y) => x * y) ?? this.builder.value(arith.MulIOp, this.pair(a, b));
  }

  /** Divides, rounding towards zero. */
  divide(a: Term, b: Term): Value {
    if (known(b) === 1n) return this.of(a);
    return (
      this.fold(a, b, (x, y) => (y === 0n ? undefined : x / y)) ?? this.builder.value(arith.DivSIOp, this.pair(a, b))
    );
  }

  /** Divides both terms as unsigned, which is also faster for terms that are not negative. */
  divideUnsigned(a: Term, b: Term): Value {
    if (known(b) === 1n) return this.of(a);
    const unsigned = (number: bigint): bigint => BigInt.asUintN(widthOf(this.type), number);
    const folded = this.fold(a, b, (x, y) => (y === 0n ? undefined : unsigned(x) / unsigned(y)));
    return folded ?? this.builder.value(arith.DivUIOp, this.pair(a, b));
  }

  /** Divides terms that are not negative, rounding up. */
  divideUp(a: Term, b: Term): Value {
    return this.divide(this.add(a, this.subtract(b, 1)), b);
  }

  min(a: Term, b: Term): Value {
    return this.fold(a, b, (x, y) => (x < y ? x : y)) ?? this.builder.value(arith.MinSIOp, this.pair(a, b));
  }

  max(a: Term, b: Term): Value {
    return this.fold(a, b, (x, y) => (x > y ? x : y)) ?? this.builder.value(arith.MaxSIOp, this.pair(a, b));
  }

  /** Emits a comparison, whose result is an `i1`. */
  compare(predicate: keyof typeof comparisons, a: Term, b: Term): Value {
    const [x, y] = [known(a), known(b)];
    if (x !== undefined && y !== undefined) return arith.boolConstant(this.builder, comparisons[predicate](x, y));
    return this.builder.value(arith.CmpIOp, { predicate, ...this.pair(a, b) });
  }

  select(condition: Value, whenTrue: Term, whenFalse: Term): Value {
    if (condition.constant !== undefined) return this.of(condition.constant === 0n ? whenFalse : whenTrue);
    return this.builder.value(arith.SelectOp, {
      condition,
      true_value: this.of(whenTrue),
      false_value: this.of(whenFalse),
    });
  }

  private pair(a: Term, b: Term): { lhs: Value; rhs: Value } {
    return { lhs: this.of(a), rhs: this.of(b) };
  }

  private fold(a: Term, b: Term, compute: (x: bigint, y: bigint) => bigint | undefined): Value | undefined {
    const [x, y] = [known(a), known(b)];
    const result = x === undefined || y === undefined ? undefined : compute(x, y);
    return result === undefined ? undefined : this.of(result);
  }
}
