/** Recognizes the ways in which code takes the minimum or the maximum of two numbers. */
import { arithmeticOf, comparisonOf, loadedAddress, type Numbers } from "../../ir/meaning.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { definedCallee, libraryCallee } from "./callees.ts";
import type { Effects } from "./effects.ts";
import { Forks } from "./forks.ts";

export interface Extremum {
  readonly operator: "min" | "max";
  readonly numbers: Numbers;
  /** The position of the operand that is the result if either is a NaN. It is undefined if a NaN is ignored. */
  readonly unordered?: number;
  /** Whether it takes and returns addresses, as C++'s `std::max` does. */
  readonly byReference?: boolean;
}

/**
 * Classifies a choice that yields a comparison's operand at `position` if the comparison holds, and otherwise the other
 * operand.
 */
export function extremumBy(comparison: Operation | undefined, position: number): Extremum | undefined {
  const test = comparisonOf(comparison);
  if (!test || test.relation === "==" || test.relation === "!=") return undefined;
  const isGreater = test.relation.startsWith(">") === (position === 0);
  return { operator: isGreater ? "max" : "min", numbers: test.numbers, unordered: 1 - position };
}

/** The greatest number of nested wrapper functions that are followed. */
const MOST_DEPTH = 4;

/**
 * Recognizes a minimum or maximum of two operands: an arithmetic op, a library call, or a call of a function that does
 * only that.
 */
export function extremumOf(op: Operation, memory: Effects, depth = 0): Extremum | undefined {
  if (op.uses.length !== 2) return undefined;
  const { operator, numbers = "float" } = arithmeticOf(op) ?? { operator: libraryCallee(op, memory.symbols)?.computes };
  if (operator === "min" || operator === "max") return { operator, numbers };
  const callee = depth < MOST_DEPTH ? definedCallee(op, memory.symbols) : undefined;
  if (!callee || memory.of(op).some(({ writes }) => writes)) return undefined;
  const returns = callee.regions[0].blocks.flatMap(({ last }) => (last?.has("return") ? last : []));
  const result = returns.length === 1 ? returns[0].operands.at(0) : undefined;
  return result && extremumOfParameters(result, callee, memory, depth + 1);
}

function extremumOfParameters(result: Value, callee: Operation, memory: Effects, depth: number): Extremum | undefined {
  /** C spills each parameter to a local variable. */
  const positionOf = (value: Value | undefined): number => {
    const holder = loadedAddress(value?.definingOp);
    const source = holder ? memory.origins.onlyValueIn(holder) : value;
    return source ? callee.body.arguments.indexOf(source) : -1;
  };
  const areBoth = ([first, second]: readonly number[]): boolean => first >= 0 && first + second === 1;

  const choice = new Forks().choiceOf(result);
  const op = choice ? choice.fork.condition.definingOp : result.definingOp;
  if (!op) return undefined;
  const direct = op.operands.map(positionOf);
  const byReference = choice !== undefined && !areBoth(direct);
  const operands = byReference ? op.operands.map(({ definingOp }) => positionOf(loadedAddress(definingOp))) : direct;
  const chosen = choice && [choice.whenTrue, choice.whenFalse].map(positionOf);
  if (!areBoth(operands) || (chosen && !areBoth(chosen))) return undefined;
  const inner = chosen ? extremumBy(op, operands.indexOf(chosen[0])) : extremumOf(op, memory, depth);
  if (!inner || inner.byReference) return undefined;
  return { ...inner, byReference, unordered: inner.unordered === undefined ? undefined : operands[inner.unordered] };
}
