/** Evaluates the bounds of a canonical loop as signed numbers, whatever the types of its counter and limit. */
import * as cir from "../../../dialects/cir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import type { Range } from "../../../dialects/acc/trip-count.ts";
import type { Value } from "../../../ir/operation.ts";
import { integer } from "../../../ir/types.ts";
import { wrapInteger } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { CanonicalLoop } from "../../model/loops.ts";
import { isBool, isVariablySized, longType, type IntegerType, type Type } from "../../model/types.ts";
import type { FunctionEmitter } from "../function.ts";
import { emitValue } from "../values.ts";
import { builtinInteger } from "./source.ts";

export interface CounterRange extends Range {
  /** The counter's value that goes with a value of the induction variable. */
  counterAt(induction: Value): Value;
}

const compareKinds = { "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "!=": "ne" } as const;

const constantOf = (expr: Expr): bigint | undefined => (expr.kind === "integer" ? expr.value : undefined);
const isSigned = (type: Type): boolean => type.kind === "integer" && type.signed;

/** The step's type: the signed one in which adding it to the counter wraps. */
function stepType({ counter: { type } }: CanonicalLoop): IntegerType {
  return type.kind === "integer" ? { ...type, name: "int", signed: true } : longType;
}

function constantStep(loop: CanonicalLoop): bigint | undefined {
  const { step } = loop;
  const value = step.kind === "negate" && step.operand.kind === "integer" ? -step.operand.value : constantOf(step);
  return value === undefined ? undefined : wrapInteger(loop.descending ? -value : value, stepType(loop));
}

/** Whether `emitRange` gives just the values that the loop itself would. */
export function hasRange(loop: CanonicalLoop): boolean {
  const { counter, comparison, lower, upper } = loop;
  const { type } = counter;
  const step = constantStep(loop);
  if (type.kind === "pointer" ? isVariablySized(type.target) : isBool(type) || (type as IntegerType).size > 8)
    return false;
  if (upper.type.kind === "complex" || (upper.type.kind === "integer" && upper.type.size > 8)) return false;
  if (comparison !== "!=") return step === undefined || (step !== 0n && step > 0n === comparison.startsWith("<"));
  const mayWrap = type.kind === "integer" && type.size < 8 && !(isSigned(type) && isSigned(upper.type));
  return !!step && upper.type.kind !== "float" && (!mayWrap || (constantOf(lower) === 0n && step > 0n));
}

/** The integer limit that lets the same counters through as a floating-point one. */
function roundedLimit(f: FunctionEmitter, { upper, comparison }: CanonicalLoop): Value {
  const { builder } = f;
  const limit = emitValue(f, upper);
  const truncated = f.fit(limit, cir.s64i);
  const up = comparison === "<" || comparison === ">=";
  const inexact = cir.compare(builder, up ? "lt" : "gt", f.fit(truncated, limit.type), limit);
  return cir.toBuiltin(builder, cir.binary(builder, up ? "add" : "sub", truncated, f.fit(inexact, cir.s64i)));
}

/** Whether the counter and its limit keep their order when both are read as signed 64-bit numbers. */
function keepsOrder({ counter, lower, upper, comparison }: CanonicalLoop): boolean {
  if (counter.type.kind === "pointer") return false;
  if (upper.type.kind !== "integer" || upper.type.signed) return true;
  if (!isSigned(counter.type) && upper.type.size < 8) return true;
  const start = constantOf(lower);
  return start !== undefined && start >= 0n && start < 2n ** 62n && !comparison.startsWith(">");
}

export function emitRange(f: FunctionEmitter, loop: CanonicalLoop): CounterRange {
  const { builder } = f;
  const { counter, comparison, upper: limit } = loop;
  const type = f.type(counter.type);
  const isNarrow = (each: Type): boolean => each.kind === "integer" && each.size + Number(!each.signed) <= 4;
  const width = isNarrow(counter.type) && isNarrow(limit.type) ? 32 : 64;
  const signed = cir.int(true, width);
  const integers = new Integers(builder, integer(width));
  const inclusive = comparison.endsWith("=") && comparison !== "!=";
  const fromBuiltin = (value: Value): Value => cir.fromBuiltin(builder, value, signed);
  const emitStep = (): Value => {
    const known = constantStep(loop);
    if (known !== undefined) return integers.of(known);
    const wrapped = f.fit(emitValue(f, loop.step), cir.int(true, 8 * stepType(loop).size));
    const size = cir.toBuiltin(builder, f.fit(wrapped, signed));
    return loop.descending ? integers.subtract(0, size) : size;
  };
  /** A limit that lets nothing through, if the first test fails. The step's sign need not then agree with the test. */
  const guarded = (runs: Value, lower: Value, upper: Value, step: Value): Value =>
    integers.select(runs, upper, inclusive ? integers.subtract(lower, step) : lower);

  if (keepsOrder(loop)) {
    const lower = builtinInteger(f, loop.lower, width);
    let upper = limit.type.kind === "float" ? roundedLimit(f, loop) : builtinInteger(f, limit, width);
    const step = emitStep();
    if (step.constant === undefined) {
      const [low, high] = comparison.startsWith("<") ? [lower, upper] : [upper, lower];
      upper = guarded(integers.compare(inclusive ? "sle" : "slt", low, high), lower, upper, step);
    }
    return { lower, upper, step, inclusive, counterAt: (induction) => f.fit(fromBuiltin(induction), type) };
  }

  // The induction variable is the distance from the start.
  const start = emitValue(f, loop.lower);
  const end = emitValue(f, limit);
  const first = f.fit(start, end.type);
  const isPointer = counter.type.kind === "pointer";
  const distance = isPointer
    ? builder.value(cir.PtrDiffOp, { lhs: f.fit(end, type), rhs: start })
    : f.fit(cir.binary(builder, "sub", f.fit(end, cir.u64i), f.fit(first, cir.u64i)), cir.s64i);
  const runs = cir.toBuiltin(builder, cir.compare(builder, compareKinds[comparison], first, end));
  const [lower, step] = [integers.of(0), emitStep()];
  const counterAt = (induction: Value): Value =>
    isPointer
      ? builder.value(cir.PtrStrideOp, { base: start, stride: fromBuiltin(induction) })
      : f.fit(cir.binary(builder, "add", f.fit(start, signed), fromBuiltin(induction)), type);
  return { lower, upper: guarded(runs, lower, cir.toBuiltin(builder, distance), step), step, inclusive, counterAt };
}
