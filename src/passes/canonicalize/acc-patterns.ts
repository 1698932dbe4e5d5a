/** Simplifications of acc ops. Each returns whether it changed anything. */
import * as acc from "../../dialects/acc/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import { UnrealizedCastOp } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { isPointerLike } from "../../ir/types.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { inlineRegion, replaceOp, replaceUsesWithin } from "../rewrite.ts";
import { dropRepeatedClause } from "./repeated-clauses.ts";
import { pattern, type Pattern } from "./simplify.ts";

/** Drops an `if` clause that is true, and a directive whose clause is false. */
export function foldCondition(op: Operation, ifCond: Value | undefined): boolean {
  const condition = ifCond?.constant;
  if (condition === undefined) return false;
  if (condition !== 0n) op.set({ ifCond: undefined });
  else if (!op.is(acc.HostDataOp)) op.erase();
  else {
    replaceUsesWithin(op, new Map(entriesOf(op.fields.dataClauseOperands).map((use) => [use.result, use.fields.var])));
    inlineRegion(op);
  }
  return true;
}

/** An update that ignores the old value is a write, and one that keeps it does nothing. */
function simplifyUpdate(op: OpOf<typeof acc.AtomicUpdateOp>): boolean {
  if (op.body.first !== op.body.last) return false;
  const { x, ifCond } = op.fields;
  const expr = op.body.last?.operands[0];
  if (!expr) return false;
  const keeps = expr === op.body.arguments[0];
  // A capture must keep both of its ops, and may hold a write only after a read.
  if (op.parent?.is(acc.AtomicCaptureOp) && (keeps || !op.previous)) return false;
  if (!keeps) Builder.before(op).create(acc.AtomicWriteOp, { x, expr, ifCond });
  op.erase();
  return true;
}

/** Replaces a construct that holds no code with its `wait` clause, if it has one. */
function dropEmptyEnvironment(op: Operation): boolean {
  if (op.body?.first) return false;
  const [waits, queues] = [acc.perDevice.wait, acc.perDevice.async].map((clause) => clause.read(op.fields));
  if (waits.length > 1 || [...waits, ...queues].some(({ device }) => device !== "none")) return false;
  const queue = { async: queues[0]?.values.length === 0, asyncOperand: queues[0]?.values[0] };
  for (const { values, devnum } of waits) {
    const awaited = devnum ? { waitDevnum: values[0], waitOperands: values.slice(1) } : { waitOperands: values };
    Builder.before(op).create(acc.WaitOp, { ...awaited, ...queue });
  }
  op.erase();
  return true;
}

/** Removes a region's duplicate and unused inputs. */
function trimInputs(op: OpOf<typeof acc.ComputeRegionOp>): boolean {
  const { launchArgs, inputArgs } = op.fields;
  const inner = op.body.arguments.splice(launchArgs.length);
  inputArgs.forEach((input, at) => {
    const first = inputArgs.indexOf(input);
    if (first < at) inner[at].replaceUsesWith(inner[first]);
  });
  const kept = inputArgs.filter((_, at) => inner[at].firstUse);
  op.body.arguments.push(...inner.filter(({ firstUse }) => firstUse));
  op.set({ inputArgs: kept });
  return kept.length < inputArgs.length;
}

/** A cast of a private handle to a pointer is a view of the storage behind it. */
function unwrapPrivate(op: Operation): boolean {
  const { operands, results } = op;
  if (operands.length !== 1 || results.length !== 1) return false;
  if (!operands[0].type.is(acc.PrivateType) || !isPointerLike(results[0].type)) return false;
  if (operands[0].type === results[0].type) op.replaceWith(operands);
  else replaceOp(op, acc.UnwrapPrivateOp, { handle: operands[0] });
  return true;
}

/** Erases an unused entry op. This is only for the ops that do no more than look up an address. */
function dropUnused(op: Operation): boolean {
  if (op.result.firstUse) return false;
  op.erase();
  return true;
}

const { getdeviceptr, use_device, deviceptr, cache } = acc.entryOps;

export const accPatterns: readonly Pattern[] = [
  pattern(acc.EnterDataOp, (op) => foldCondition(op, op.fields.ifCond)),
  pattern(acc.ExitDataOp, (op) => foldCondition(op, op.fields.ifCond)),
  pattern(acc.UpdateOp, (op) => foldCondition(op, op.fields.ifCond)),
  pattern(acc.HostDataOp, (op) => foldCondition(op, op.fields.ifCond)),
  pattern(acc.AtomicUpdateOp, simplifyUpdate),
  pattern(acc.KernelEnvironmentOp, (op) => dropEmptyEnvironment(op) || dropRepeatedClause(op)),
  pattern(acc.ComputeRegionOp, trimInputs),
  pattern(UnrealizedCastOp, unwrapPrivate),
  ...[getdeviceptr, use_device, deviceptr, cache].map((definition): Pattern => [definition, dropUnused]),
];
