/** Folds integer arithmetic and constant conditions, so that the clauses that depend on them become constant. */
import * as arith from "../../dialects/arith.ts";
import * as scf from "../../dialects/scf.ts";
import { Builder } from "../../ir/builder.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { elementOf, widthOf } from "../../ir/types.ts";
import { inlineRegion } from "../rewrite.ts";
import type { Patterns } from "./simplify.ts";

interface BinaryRule {
  /** Undefined if the op has no result for these operands. */
  compute(left: bigint, right: bigint): bigint | undefined;
  readonly unsigned?: boolean;
  readonly commutes?: boolean;
  /** The right operand that leaves the left as it is. */
  readonly neutral?: bigint;
  /** The right operand that is also the result. */
  readonly absorbing?: bigint;
}

const shift =
  (compute: BinaryRule["compute"]): BinaryRule["compute"] =>
  (a, b) =>
    b >= 0n && b < 64n ? compute(a, b) : undefined;
const quotient: BinaryRule["compute"] = (a, b) => (b === 0n ? undefined : a / b);
const remainder: BinaryRule["compute"] = (a, b) => (b === 0n ? undefined : a % b);

const binaryRules: Readonly<Record<string, BinaryRule>> = {
  addi: { compute: (a, b) => a + b, commutes: true, neutral: 0n },
  subi: { compute: (a, b) => a - b, neutral: 0n },
  muli: { compute: (a, b) => a * b, commutes: true, neutral: 1n, absorbing: 0n },
  divsi: { compute: quotient, neutral: 1n },
  divui: { compute: quotient, unsigned: true, neutral: 1n },
  remsi: { compute: remainder },
  remui: { compute: remainder, unsigned: true },
  andi: { compute: (a, b) => a & b, commutes: true, neutral: -1n, absorbing: 0n },
  ori: { compute: (a, b) => a | b, commutes: true, neutral: 0n, absorbing: -1n },
  xori: { compute: (a, b) => a ^ b, commutes: true, neutral: 0n },
  shli: { compute: shift((a, b) => a << b), neutral: 0n },
  shrsi: { compute: shift((a, b) => a >> b), neutral: 0n },
  shrui: { compute: shift((a, b) => a >> b), unsigned: true, neutral: 0n },
  maxsi: { compute: (a, b) => (a > b ? a : b), commutes: true },
  minsi: { compute: (a, b) => (a < b ? a : b), commutes: true },
};

function numberOf(value: Value, unsigned = false): bigint | undefined {
  const { constant, type } = value;
  return constant === undefined ? undefined : BigInt[unsigned ? "asUintN" : "asIntN"](widthOf(type), constant);
}

function replace(op: Operation, result: Value | bigint | undefined): boolean {
  const { type } = op.result;
  if (result === undefined || result === op.result || elementOf(type) !== type) return false;
  op.replaceWith([typeof result === "bigint" ? arith.integerConstant(Builder.before(op), result, type) : result]);
  return true;
}

function foldBinary(op: Operation, { compute, unsigned, commutes, neutral, absorbing }: BinaryRule): boolean {
  const [lhs, rhs] = op.operands;
  const [left, right] = [numberOf(lhs, unsigned), numberOf(rhs, unsigned)];
  if (right !== undefined && right === neutral) return replace(op, lhs);
  if (right !== undefined && right === absorbing) return replace(op, rhs);
  if (left === undefined) return false;
  if (right !== undefined) return replace(op, compute(left, right));
  if (commutes) op.set({ lhs: rhs, rhs: lhs });
  return commutes === true;
}

function foldComparison(op: Operation): boolean {
  const predicate = op.fields.predicate as arith.IntegerPredicate;
  const [lhs, rhs] = op.operands;
  const [left, right] = lhs === rhs ? [0n, 0n] : [lhs, rhs].map((value) => numberOf(value, predicate.startsWith("u")));
  if (left === undefined || right === undefined) return false;
  const holding = left === right ? ["eq", "le", "ge"] : left < right ? ["ne", "lt", "le"] : ["ne", "gt", "ge"];
  return replace(op, holding.includes(predicate.slice(-2)) ? 1n : 0n);
}

function foldSelect(op: Operation): boolean {
  const [{ constant }, chosen, other] = op.operands;
  return replace(op, chosen === other || constant ? chosen : constant === 0n ? other : undefined);
}

function foldIf(op: Operation): boolean {
  const { constant } = op.operands[0];
  const isEmpty = op.regions.every(({ blocks }) => blocks[0]?.first === blocks[0]?.last);
  if (isEmpty && op.results.length === 0) op.erase();
  else if (constant === undefined) return false;
  else inlineRegion(op, op.regions[constant ? 0 : 1]);
  return true;
}

const foldCast = (unsigned: boolean) => (op: Operation) => replace(op, numberOf(op.operands[0], unsigned));

export const hostPatterns: Patterns = {
  ...Object.fromEntries(
    Object.entries(binaryRules).map(([name, rule]) => [`arith.${name}`, (op: Operation) => foldBinary(op, rule)]),
  ),
  [arith.CmpIOp.name]: foldComparison,
  [arith.SelectOp.name]: foldSelect,
  [arith.ExtSIOp.name]: foldCast(false),
  [arith.TruncIOp.name]: foldCast(false),
  [arith.IndexCastOp.name]: foldCast(false),
  [arith.ExtUIOp.name]: foldCast(true),
  [arith.IndexCastUIOp.name]: foldCast(true),
  [scf.IfOp.name]: foldIf,
};
