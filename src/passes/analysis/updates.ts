/** Proves that the stores to an accumulator all apply one reduction operator, by going back from each stored value. */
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

/** Zero for a type that is not a number. */
function precisionOf(type: Type): number {
  const part = type.as(ComplexType) ?? type;
  return isInteger(part) || part.is(FloatType) ? widthOf(part) : 0;
}

const isWidening = (conversion: Conversion | undefined): boolean =>
  conversion === "exact" || conversion === "signed" || conversion === "unsigned";

/** The operand of a cast. */
const sourceOf = (value: Value): Value => value.definingOp?.operands[0] ?? value;

export class UpdateMatcher {
  private readonly operators = new Set<ReductionOperator>();
  private readonly orders = new Set<Numbers | undefined>();
  private readonly matched = new Set<Fork>();
  private needsTrust = false;

  constructor(
    private readonly dependents: Dependents,
    /** The variable's. */
    private readonly type: Type,
    private readonly loop: LoopValues,
    private readonly addresses: ReadonlySet<Value>,
  ) {}

  /** What all the stores that were matched come to. */
  reduction(): Reduction | undefined {
    const { operators, orders, matched, needsTrust } = this;
    if (operators.size !== 1 || orders.size > 1 || matched.size < this.dependents.forks.size) return undefined;
    return { operator: [...operators][0], order: [...orders][0], needsTrust };
  }

  store(store: Operation): boolean {
    const value = operandIn(store, "stored");
    const guard = this.dependents.guards.get(store);
    if (!value || !guard) return value !== undefined && this.update(value);
    // `if (test) x = value` is `x = test ? value : x`, provided that `x` has not changed since the test read it.
    const [whenTrue, whenFalse] = guard.arms.map((arm) => this.loop.writersAmong(arm));
    const test = whenTrue.length === 1 && whenFalse.length === 0 ? this.decidingTest(guard) : undefined;
    // A copy starts from the identity, so the test holds more often, and a further test is evaluated more often too.
    this.needsTrust ||= guard.arms[0].some((op) => op.has("conditional"));
    const total = test?.operands.find((operand) => this.depends(operand));
    const load = total && this.widenedFrom(total).value;
    if (!test || !load?.definingOp || !this.dependents.totals.has(load)) return false;
    return this.loop.seeSameMemory(load.definingOp, store) && this.extremumByTest(test, value, undefined);
  }

  /** Whether a value is the old one, with the operator applied to it any number of times. */
  update(stored: Value): boolean {
    // A sum may have very many terms, so this is a loop.
    for (let value: Value | undefined = stored; value; value = this.stepBack(value)) {
      if (this.dependents.totals.has(value)) return true;
      if (!this.depends(value)) return false;
      if (value.type === i1 && this.type !== i1) return this.truthUpdate(value);
      const choice = this.loop.forks.choiceOf(value);
      if (choice) return this.chosen(choice);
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

  /** The position of the only operand that depends on the old value, or -1. */
  private dependentOperand({ operands }: Operation): number {
    const positions = operands.flatMap((operand, at) => (this.depends(operand) ? at : []));
    return positions.length === 1 ? positions[0] : -1;
  }

  /**
   * The operand of a cast or of an operator that carries the old value. A type that is at least as wide as the variable's
   * keeps the low bits of an integer's sums and products, and only rounds those of a float in another place.
   */
  private stepBack(value: Value): Value | undefined {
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

  private chosen({ fork, whenTrue, whenFalse }: Choice): boolean {
    if (!this.depends(fork.condition)) return this.update(whenTrue) && this.update(whenFalse);
    const test = this.decidingTest(fork);
    // Only a language's own `max`, whose treatment of a NaN is left open, is a select.
    const isOpen = fork.op.has("select");
    const trusted = this.needsTrust;
    const found = test !== undefined && (test === fork.condition.definingOp || this.depends(whenFalse));
    const matches = found && this.extremumByTest(test, whenTrue, whenFalse);
    if (isOpen) this.needsTrust = trusted;
    return matches;
  }

  /** The one comparison in a fork's condition that depends on the old value. Other conditions may be joined to it by "and". */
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
    return this.applies(extremum, position, total, other);
  }

  private extremumByCall(op: Operation, extremum: Extremum, isLoaded: boolean): boolean {
    if (isLoaded !== (extremum.byReference ?? false)) return false;
    const named = op.operands.map((operand) => this.addresses.has(operand) || this.depends(operand));
    const position = named.indexOf(true);
    if (position < 0 || named.lastIndexOf(true) !== position) return false;
    if (!isLoaded) return this.applies(extremum, position, op.operands[position], op.operands[1 - position]);
    this.note(extremum, position, extremum.numbers);
    return this.addresses.has(op.operands[position]);
  }

  /** Rounding keeps order, but cutting an integer does not: both operands must then have come from the variable's type. */
  private applies(extremum: Extremum, position: number, total: Value, other: Value): boolean {
    const mine = this.widenedFrom(total);
    const theirs = this.widenedFrom(other);
    const isNarrow = isInteger(this.type) && widthOf(total.type) > widthOf(this.type);
    const fits = theirs.extension === mine.extension && theirs.value.type === this.type;
    if (isNarrow && (mine.value.type !== this.type || !fits)) return false;
    this.note(extremum, position, isNarrow && mine.extension === "unsigned" ? "unsigned" : extremum.numbers);
    return this.update(total);
  }

  private note({ operator, unordered }: Extremum, position: number, numbers: Numbers): void {
    this.operators.add(operator);
    this.orders.add(numbers === "float" && unordered === undefined ? undefined : numbers);
    // A NaN that replaces the total is itself replaced by the next value, so the result depends on their order.
    this.needsTrust ||= numbers === "float" && unordered !== undefined && unordered !== position;
  }

  /** The value before any casts that widen it, and the first of them. */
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

  /** The value before any casts among types that are as wide as the variable's, or wider. */
  private beforeCasts(cast: Value): Value {
    let value = cast;
    for (;;) {
      const conversion = conversionOf(value.definingOp);
      const precision = Math.min(precisionOf(value.type), precisionOf(sourceOf(value).type));
      if (!conversion || (conversion !== "exact" && precision < precisionOf(this.type))) return value;
      value = sourceOf(value);
    }
  }

  /** Whether a truth value is that of the old value, with a logical operator applied to it any number of times. */
  private truthUpdate(truth: Value): boolean {
    for (let value: Value | undefined = truth; value; value = this.truthStepBack(value)) {
      if (this.dependents.totals.has(value)) return true;
    }
    return false;
  }

  private truthStepBack(value: Value): Value | undefined {
    const choice = this.loop.forks.choiceOf(value);
    if (choice) return this.shortCircuit(choice);
    const op = value.definingOp;
    const position = op ? this.dependentOperand(op) : -1;
    if (!op || position < 0) return undefined;
    const source = op.operands[position];
    const conversion = conversionOf(op);
    // C keeps a `bool` in a byte, which it loads and cuts to one bit.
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
    // With any integer, "or" and "and" of zero or one are still the logical ones.
    const isBit = this.widenedFrom(source).value.type === i1;
    return operator && isBit && (source.type === i1 || operator !== "xor") ? onTruth[operator] : undefined;
  }

  /** `a || b` is `a ? true : b`, and `a && b` is `a ? b : false`. Gives the one of them that has the old value. */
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
