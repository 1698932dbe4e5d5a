/** What each kernel of a `kernels` construct can work out again for itself. */
import * as acc from "../../../dialects/acc/index.ts";
import * as fir from "../../../dialects/fir/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { ComplexType, FloatType, index, IntegerType } from "../../../ir/types.ts";
import { accessesOf, accessesWithin, isUnaliased, trace, variableOf, type Access } from "../../analysis/accesses.ts";

/** Whether an op changes nothing, so that each kernel that needs it can have its own. */
export function isRepeatable(op: Operation): boolean {
  const { reads, writes, viewOf, partOf } = op.definition.roles;
  if (op.regions.length > 0 || writes || op.has("terminator")) return false;
  return op.has("pure") || op.has("alloca") || acc.isEntryOp(op) || (reads ?? viewOf ?? partOf) !== undefined;
}

export function isNumber({ type }: Value): boolean {
  return type === index || [IntegerType, FloatType, ComplexType, fir.LogicalType].some((kind) => type.kind === kind);
}

export function changesBy(op: Operation): Access[] {
  return [...accessesOf(op), ...[...accessesWithin(op).values()].flat()].filter(({ kind }) => kind !== "read");
}

const mayBeAliased = ({ address }: Access): boolean => isUnaliased(address) === false;

/** Whether what a load reads may be changed by these ops, which have effects. */
export function isDisturbed(load: Access, effects: readonly Operation[], changes = changesBy): boolean {
  const variable = variableOf(load.address);
  const throughPointer = trace(load.address).root.definingOp?.definition.roles.reads !== undefined;
  // Pointers and routines change these without naming them. One loop's own bounds are taken to stay as they are.
  const isOneLoop = effects.length <= 1 && effects.every((op) => op.is(acc.LoopOp) || op.is(fir.IfOp));
  if ((throughPointer || typeof variable === "string") && !isOneLoop) return true;
  const disturbs = (change: Access): boolean =>
    variableOf(change.address) === variable || (mayBeAliased(load) && mayBeAliased(change));
  return effects.some((op) => changes(op).some(disturbs));
}

/** Whether an op is a parallel loop, or a conditional that only chooses among such loops, as every gang can for itself. */
export function isSpread(op: Operation, isParallel: (op: Operation) => boolean): boolean {
  if (!op.is(fir.IfOp) || op.results.length > 0) return isParallel(op);
  const branches = op.regions.map(({ blocks }) => blocks[0]?.ops.slice(0, -1) ?? []);
  const effects = branches.map((ops) => ops.filter((each) => !isRepeatable(each)));
  if (effects.some(({ length }) => length > 1) || effects.flat().length === 0) return false;
  const loads = branches.flat().flatMap((each) => (each.definition.roles.reads ? accessesOf(each) : []));
  return effects.flat().every((each) => isSpread(each, isParallel)) && !loads.some((load) => isDisturbed(load, [op]));
}
