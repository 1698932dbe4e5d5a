/** Folds integer arithmetic and constant conditions, so that the clauses that depend on them become constant. */
import * as arith from "../../dialects/arith.ts";
import * as scf from "../../dialects/scf.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { elementOf, widthOf } from "../../ir/types.ts";
import { inlineRegion } from "../rewrite.ts";
import { pattern, type Pattern } from "./simplify.ts";

interface BinaryRule {
  /** Returns undefined if the op has no defined result for these operands. */
  compute(left: bigint, right: bigint): bigint | undefined;
  readonly unsigned?: boolean;
  readonly commutes?: boolean;
  /** The right operand that leaves the left operand unchanged. */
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

const binaryRules: readonly (readonly [unknown, BinaryRule])[] = [
  [arith.AddIOp, { compute: (a, b) => a + b, commutes: true, neutral: 0n }],
  [arith.SubIOp, { compute: (a, b) => a - b, neutral: 0n }],
  [arith.MulIOp, { compute: (a, b) => a * b, commutes: true, neutral: 1n, absorbing: 0n }],
  [arith.DivSIOp, { compute: quotient, neutral: 1n }],
  [arith.DivUIOp, { compute: quotient, unsigned: true, neutral: 1n }],
  [arith.RemSIOp, { compute: remainder }],
  [arith.RemUIOp, { compute: remainder, unsigned: true }],
  [arith.AndIOp, { compute: (a, b) => a & b, commutes: true, neutral: -1n, absorbing: 0n }],
  [arith.OrIOp, { compute: (a, b) => a | b, commutes: true, neutral: 0n, absorbing: -1n }],
  [arith.XOrIOp, { compute: (a, b) => a ^ b, commutes: true, neutral: 0n }],
  [arith.ShLIOp, { compute: shift((a, b) => a << b), neutral: 0n }],
  [arith.ShRSIOp, { compute: shift((a, b) => a >> b), neutral: 0n }],
  [arith.ShRUIOp, { compute: shift((a, b) => a >> b), unsigned: true, neutral: 0n }],
  [arith.MaxSIOp, { compute: (a, b) => (a > b ? a : b), commutes: true }],
  [arith.MinSIOp, { compute: (a, b) => (a < b ? a : b), commutes: true }],
];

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

function predicatesThatHold(left: bigint, right: bigint): string[] {
  if (left === right) return ["eq", "le", "ge"];
  return left < right ? ["ne", "lt", "le"] : ["ne", "gt", "ge"];
}

function foldComparison(op: OpOf<typeof arith.CmpIOp>): boolean {
  const { predicate } = op.fields;
  const [lhs, rhs] = op.operands;
  const [left, right] = lhs === rhs ? [0n, 0n] : [lhs, rhs].map((value) => numberOf(value, predicate.startsWith("u")));
  if (left === undefined || right === undefined) return false;
  const holding = predicatesThatHold(left, right);
  return replace(op, holding.includes(predicate.slice(-2)) ? 1n : 0n);
}

function foldSelect(op: Operation): boolean {
  const [{ constant }, chosen, other] = op.operands;
  if (chosen === other || constant) return replace(op, chosen);
  return constant === 0n && replace(op, other);
}

export function foldIf(op: Operation): boolean {
  const { constant } = op.operands[0];
  const isEmpty = op.regions.every(({ blocks }) => blocks[0]?.first === blocks[0]?.last);
  if (isEmpty && op.results.length === 0) op.erase();
  else if (constant === undefined) return false;
  else inlineRegion(op, op.regions[constant ? 0 : 1]);
  return true;
}

const foldCast = (unsigned: boolean) => (op: Operation) => replace(op, numberOf(op.operands[0], unsigned));

export const hostPatterns: readonly Pattern[] = [
  ...binaryRules.map(([definition, rule]): Pattern => [definition, (op) => foldBinary(op, rule)]),
  pattern(arith.CmpIOp, foldComparison),
  pattern(arith.SelectOp, foldSelect),
  pattern(arith.ExtSIOp, foldCast(false)),
  pattern(arith.TruncIOp, foldCast(false)),
  pattern(arith.IndexCastOp, foldCast(false)),
  pattern(arith.ExtUIOp, foldCast(true)),
  pattern(arith.IndexCastUIOp, foldCast(true)),
  pattern(scf.IfOp, foldIf),
];
