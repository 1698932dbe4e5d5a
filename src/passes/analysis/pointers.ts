/** Finds the pointers that code loads from data, and what it does with them. */
import * as acc from "../../dialects/acc/index.ts";
import { comparisonOf, operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { calledSymbol, isVariable } from "./variables.ts";

/** Returns the address that an op loads a pointer or a descriptor from, if it is such a load. */
export function holderOf(op: Operation): Value | undefined {
  const { reads, writes } = op.definition.roles;
  return reads && !writes && op.results.length === 1 && isVariable(op.result) ? operandIn(op, "reads") : undefined;
}

export interface Usage {
  /** The pointer's target may be read or written. */
  readonly followed: boolean;
  /** The pointer's value may be stored, or may matter beyond whether it is null. */
  readonly observed: boolean;
}

/**
 * Returns the uses of the values loaded from a local pointer variable, if the variable is only ever loaded and stored.
 */
function usesThrough(variable: Value): Use[] | undefined {
  const { uses } = variable;
  const isNamed = ({ owner, field }: Use): boolean =>
    [owner.definition.roles.reads, owner.definition.roles.writes].includes(field);
  if (!variable.definingOp?.has("alloca") || !uses.every(isNamed)) return undefined;
  const reads = uses.filter(({ owner, field }) => field === owner.definition.roles.reads);
  return reads.every(({ owner }) => holderOf(owner)) ? reads.flatMap(({ owner }) => owner.result.uses) : undefined;
}

const isNull = (value: Value): boolean => value.constant === 0n || value.definingOp?.has("zero") === true;

/** Follows a pointer through derived addresses, local variables, and the callees that `bodyOf` knows. */
export function usageOf(uses: readonly Use[], bodyOf?: (callee: string) => Block | undefined): Usage {
  const pending = new Set(uses);
  let [followed, observed] = [false, false];
  for (const use of pending) {
    const { owner, field, value } = use;
    const { reads, writes, viewOf, partOf, callee } = owner.definition.roles;
    const destination = operandIn(owner, "writes");
    let next: readonly Use[] | undefined;
    if (field === reads || field === writes) {
      next = [];
      followed = true;
    } else if (field === viewOf || field === partOf) {
      next = owner.results.flatMap((result) => result.uses);
    } else if (callee) {
      next = bodyOf?.(calledSymbol(owner) ?? "")?.arguments[owner.uses.indexOf(use)]?.uses;
      followed ||= !next;
    } else if (destination) {
      next = usesThrough(destination);
      followed ||= !next;
    } else if (owner.has("inquiry") || (comparisonOf(owner) && owner.operands.some(isNull))) {
      next = [];
    } else {
      followed ||= acc.isEntryOp(owner) || (isVariable(value) && !comparisonOf(owner));
    }
    observed ||= !next;
    for (const each of next ?? []) pending.add(each);
  }
  return { followed, observed };
}
