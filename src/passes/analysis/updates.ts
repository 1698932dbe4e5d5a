/**
 * Proves that every store to an accumulator applies the same reduction operator.
 *
 * The matcher walks from each stored value back to a load of the variable. Each op on the way must have exactly one
 * operand that depends on the loaded value, and must apply the one operator to it. Every iteration then has the form `x
 * = x op e`, where `e` does not depend on `x`. The operator is associative and commutative, so iterations may start
 * from its identity and be combined in any order. Floating-point sums and products are taken to be associative, as a
 * `reduction` clause takes them.
 */
import type { ReductionOperator } from "../../dialects/acc/index.ts";
import type { Type } from "../../ir/entity.ts";
import { arithmeticOf, comparisonOf, conversionOf, isInteger, loadedAddress, operandIn } from "../../ir/meaning.ts";
import type { Conversion, Numbers, Operator, Relation } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { ComplexType, FloatType, i1, widthOf } from "../../ir/types.ts";
import type { Dependents, Reduction } from "./accumulation.ts";
import { extremumBy, extremumOf, type Extremum } from "./extrema.ts";
import type { Choice, Fork } from "./forks.ts";
import type { LoopValues } from "./loop-values.ts";

const onNumbers: Partial<Record<Operator, ReductionOperator>> = {
  add: "add",
  sub: "add",
  mul: "mul",
  and: "iand",
  or: "ior",
  xor: "xor",
};
const onTruth: Partial<Record<Operator, ReductionOperator>> = { and: "land", or: "lor", xor: "neqv" };
const byRelation: Partial<Record<Relation, ReductionOperator>> = { "==": "eqv", "!=": "neqv" };

/** Returns the width of a number, or of each part of a complex one. Other types give zero. */
function precisionOf(type: Type): number {
  const part = type.as(ComplexType) ?? type;
  return isInteger(part) || part.is(FloatType) ? widthOf(part) : 0;
}

const isWidening = (conversion: Conversion | undefined): boolean =>
  conversion === "exact" || conversion === "signed" || conversion === "unsigned";

/** Returns the operand of a cast. */
const sourceOf = (value: Value): Value => value.definingOp?.operands[0] ?? value;

export class UpdateMatcher {
  private readonly operators = new Set<ReductionOperator>();
  private readonly orders = new Set<Numbers | undefined>();
  private readonly matched = new Set<Fork>();
  private needsTrust = false;

  constructor(
    private readonly dependents: Dependents,
    /** The type of the variable. */
    private readonly type: Type,
    private readonly loop: LoopValues,
    private readonly addresses: ReadonlySet<Value>,
  ) {}

  /** Returns the one reduction that all the matched stores perform, if there is one. */
  reduction(): Reduction | undefined {
    const { operators, orders, matched, needsTrust } = this;
    if (operators.size !== 1 || orders.size > 1 || matched.size < this.dependents.forks.size) return undefined;
    return { operator: [...operators][0], order: [...orders][0], needsTrust };
  }

  matchStore(store: Operation): boolean {
    const value = operandIn(store, "stored");
    const guard = this.dependents.guards.get(store);
    if (!value || !guard) return value !== undefined && this.matchUpdate(value);
    // `if (test) x = value` is `x = test ? value : x`, provided that `x` has not changed since the test read it.
    const [whenTrue, whenFalse] = guard.arms.map((arm) => this.loop.writersAmong(arm));
    const test = whenTrue.length === 1 && whenFalse.length === 0 ? this.decidingTest(guard) : undefined;
    // A private copy starts from the identity, so the test passes more often, and a nested test is evaluated more often
    // too.
    this.needsTrust ||= guard.arms[0].some((op) => op.has("conditional"));
    const total = test?.operands.find((operand) => this.depends(operand));
    const load = total && this.widenedFrom(total).value;
    if (!test || !load?.definingOp || !this.dependents.totals.has(load)) return false;
    return this.loop.seeSameMemory(load.definingOp, store) && this.extremumByTest(test, value, undefined);
  }

  /** Whether a stored value is the variable's old value with the operator applied to it any number of times. */
  matchUpdate(stored: Value): boolean {
    // A sum may have very many terms, so this is a loop.
    for (let value: Value | undefined = stored; value; value = this.carryingOperand(value)) {
      if (this.dependents.totals.has(value)) return true;
      if (!this.depends(value)) return false;
      if (value.type === i1 && this.type !== i1) return this.truthUpdate(value);
      const choice = this.loop.forks.choiceOf(value);
      if (choice) return this.matchChoice(choice);
      const call = loadedAddress(value.definingOp)?.definingOp;
      const op = call ?? value.definingOp;
      const extremum = op && extremumOf(op, this.loop.memory);
      if (op && extremum) return this.extremumByCall(op, extremum, call !== undefined);
    }
    return false;
  }

  private depends(value: Value): boolean {
    return this.dependents.values.has(value);
  }

  /** Returns the position of the only operand that depends on the old value, or -1 if there is not exactly one. */
  private dependentOperand({ operands }: Operation): number {
    const positions = operands.flatMap((operand, at) => (this.depends(operand) ? at : []));
    return positions.length === 1 ? positions[0] : -1;
  }

  /**
   * Returns the operand that carries the old value into a cast or an arithmetic op, and records the op's operator. A
   * cast is harmless if its source is at least as wide as the variable: integer sums and products keep their low bits,
   * and floating-point ones are only rounded at another point.
   */
  private carryingOperand(value: Value): Value | undefined {
    const op = value.definingOp;
    if (!op) return undefined;
    const source = sourceOf(value);
    if (conversionOf(op))
      return source.type === i1 || precisionOf(source.type) >= precisionOf(this.type) ? source : undefined;
    const operator = arithmeticOf(op)?.operator;
    const position = this.dependentOperand(op);
    const reducing = operator && onNumbers[operator];
    if (!reducing || position < 0 || (operator === "sub" && position > 0)) return undefined;
    this.operators.add(reducing);
    return op.operands[position];
  }

  private matchChoice({ fork, whenTrue, whenFalse }: Choice): boolean {
    if (!this.depends(fork.condition)) return this.matchUpdate(whenTrue) && this.matchUpdate(whenFalse);
    const test = this.decidingTest(fork);
    // Front ends emit a select only for a language's own `max` and `min`, whose result for a NaN is unspecified.
    const ignoresNaN = fork.op.has("select");
    const trusted = this.needsTrust;
    const found = test !== undefined && (test === fork.condition.definingOp || this.depends(whenFalse));
    const matches = found && this.extremumByTest(test, whenTrue, whenFalse);
    if (ignoresNaN) this.needsTrust = trusted;
    return matches;
  }

  /**
   * Finds the one comparison in a fork's condition that depends on the old value. Other tests may be joined to it by
   * "and".
   */
  private decidingTest(fork: Fork): Operation | undefined {
    this.matched.add(fork);
    let condition = fork.condition;
    for (;;) {
      const op = condition.definingOp;
      const choice = this.loop.forks.choiceOf(condition);
      if (choice?.whenFalse.constant === 0n && this.depends(choice.fork.condition) !== this.depends(choice.whenTrue)) {
        const isFirst = this.depends(choice.fork.condition);
        if (isFirst) this.matched.add(choice.fork);
        this.needsTrust ||= isFirst;
        condition = isFirst ? choice.fork.condition : choice.whenTrue;
      } else if (op && (conversionOf(op) === "truth" || arithmeticOf(op)?.operator === "and")) {
        if (this.dependentOperand(op) < 0) return undefined;
        condition = op.operands[this.dependentOperand(op)];
      } else {
        return comparisonOf(op) ? op : undefined;
      }
    }
  }

  /** Matches `left > right ? whenTrue : whenFalse` and its like. Without `whenFalse`, the variable stays as it is. */
  private extremumByTest(test: Operation, whenTrue: Value, whenFalse: Value | undefined): boolean {
    const position = this.dependentOperand(test);
    if (position < 0) return false;
    const [total, other] = position === 0 ? test.operands : test.operands.toReversed();
    const keepsTotal = this.depends(whenTrue);
    const [kept, taken] = keepsTotal ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
    const extremum = extremumBy(test, keepsTotal ? position : 1 - position);
    if (!extremum || !taken || this.depends(taken) || !this.isSameNumber(taken, other)) return false;
    if (kept && !this.isSameNumber(kept, total)) return false;
    return this.matchExtremum(extremum, position, total, other);
  }

  private extremumByCall(op: Operation, extremum: Extremum, isLoaded: boolean): boolean {
    if (isLoaded !== (extremum.byReference ?? false)) return false;
    const named = op.operands.map((operand) => this.addresses.has(operand) || this.depends(operand));
    const position = named.indexOf(true);
    if (position < 0 || named.lastIndexOf(true) !== position) return false;
    if (!isLoaded) return this.matchExtremum(extremum, position, op.operands[position], op.operands[1 - position]);
    this.recordExtremum(extremum, position, extremum.numbers);
    return this.addresses.has(op.operands[position]);
  }

  /**
   * Checks and records a minimum or maximum of `total` and `other`. Rounding preserves order but truncation does not,
   * so integers that are compared in a wider type must both have been extended from the variable's type.
   */
  private matchExtremum(extremum: Extremum, position: number, total: Value, other: Value): boolean {
    const mine = this.widenedFrom(total);
    const theirs = this.widenedFrom(other);
    const isNarrow = isInteger(this.type) && widthOf(total.type) > widthOf(this.type);
    const fits = theirs.extension === mine.extension && theirs.value.type === this.type;
    if (isNarrow && (mine.value.type !== this.type || !fits)) return false;
    this.recordExtremum(extremum, position, isNarrow && mine.extension === "unsigned" ? "unsigned" : extremum.numbers);
    return this.matchUpdate(total);
  }

  private recordExtremum({ operator, unordered }: Extremum, position: number, numbers: Numbers): void {
    this.operators.add(operator);
    this.orders.add(numbers === "float" && unordered === undefined ? undefined : numbers);
    // A NaN that replaces the total is itself replaced by the next value, so the result depends on their order.
    this.needsTrust ||= numbers === "float" && unordered !== undefined && unordered !== position;
  }

  /** Strips widening casts from a value, and returns the innermost extension among them. */
  private widenedFrom(widened: Value): { value: Value; extension?: Conversion } {
    let value = widened;
    let extension: Conversion | undefined;
    while (isWidening(conversionOf(value.definingOp))) {
      const conversion = conversionOf(value.definingOp);
      if (conversion !== "exact") extension = conversion;
      value = sourceOf(value);
    }
    return { value, extension };
  }

  /** Whether two values are equal once they are stored in the variable. */
  private isSameNumber(first: Value, second: Value): boolean {
    const [left, right] = [first, second].map((value) => this.beforeCasts(value));
    return this.loop.areEqual(left, right);
  }

  /** Strips the casts between types that are at least as wide as the variable's. */
  private beforeCasts(cast: Value): Value {
    let value = cast;
    for (;;) {
      const conversion = conversionOf(value.definingOp);
      const precision = Math.min(precisionOf(value.type), precisionOf(sourceOf(value).type));
      if (!conversion || (conversion !== "exact" && precision < precisionOf(this.type))) return value;
      value = sourceOf(value);
    }
  }

  /** Whether a boolean is the old value with a logical operator applied to it any number of times. */
  private truthUpdate(truth: Value): boolean {
    for (let value: Value | undefined = truth; value; value = this.carryingBoolean(value)) {
      if (this.dependents.totals.has(value)) return true;
    }
    return false;
  }

  private carryingBoolean(value: Value): Value | undefined {
    const choice = this.loop.forks.choiceOf(value);
    if (choice) return this.shortCircuit(choice);
    const op = value.definingOp;
    const position = op ? this.dependentOperand(op) : -1;
    if (!op || position < 0) return undefined;
    const source = op.operands[position];
    const conversion = conversionOf(op);
    // C stores a `bool` in a byte, which it loads and truncates to one bit.
    const isLoadedBool = conversion === "wraps" && value.type === i1 && this.dependents.totals.has(source);
    if (conversion === "truth" || isWidening(conversion) || isLoadedBool) return source;

    const relation = comparisonOf(op)?.relation;
    if (relation === "!=" && op.operands[1 - position].constant === 0n) return source;
    const operator = this.logicalOperator(op, source);
    if (operator) this.operators.add(operator);
    return operator && source;
  }

  private logicalOperator(op: Operation, source: Value): ReductionOperator | undefined {
    const relation = comparisonOf(op)?.relation;
    if (relation) return source.type === i1 ? byRelation[relation] : undefined;
    const operator = arithmeticOf(op)?.operator;
    // In an integer of any width, bitwise "or" and "and" of zero or one are the logical operators.
    const isBit = this.widenedFrom(source).value.type === i1;
    return operator && isBit && (source.type === i1 || operator !== "xor") ? onTruth[operator] : undefined;
  }

  /**
   * Matches `a || b` as `a ? true : b`, and `a && b` as `a ? b : false`. Returns the side that depends on the old
   * value.
   */
  private shortCircuit({ fork, whenTrue, whenFalse }: Choice): Value | undefined {
    const isOr = whenTrue.type === i1 && (whenTrue.constant ?? 0n) !== 0n;
    const second = isOr ? whenFalse : whenTrue;
    const isFirst = this.depends(fork.condition);
    if ((!isOr && whenFalse.constant !== 0n) || whenTrue.type !== i1 || isFirst === this.depends(second))
      return undefined;
    this.operators.add(isOr ? "lor" : "land");
    if (isFirst) this.matched.add(fork);
    this.needsTrust ||= isFirst;
    return isFirst ? fork.condition : second;
  }
}
