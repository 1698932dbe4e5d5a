/** The pointers that code loads from data, and what it does with them. */
import * as acc from "../../dialects/acc/index.ts";
import { comparisonOf } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { calledSymbol, isVariable } from "./variables.ts";

/** The address that an op loads a pointer or a descriptor from, if it does. */
export function holderOf(op: Operation): Value | undefined {
  const { reads, writes } = op.definition.roles;
  return reads && !writes && op.results.length === 1 && isVariable(op.result) ? (op.fields[reads] as Value) : undefined;
}

export interface Usage {
  /** Its target may be read or written. */
  readonly followed: boolean;
  /** Its value may be kept, or may matter beyond whether it is null. */
  readonly observed: boolean;
}

/** The uses of what is loaded from a local pointer variable, if it is only ever named. */
function usesThrough(variable: Value): Use[] | undefined {
  const { uses } = variable;
  const isNamed = ({ owner, field }: Use): boolean =>
    [owner.definition.roles.reads, owner.definition.roles.writes].includes(field);
  if (!variable.definingOp?.has("alloca") || !uses.every(isNamed)) return undefined;
  const reads = uses.filter(({ owner, field }) => field === owner.definition.roles.reads);
  return reads.every(({ owner }) => holderOf(owner)) ? reads.flatMap(({ owner }) => owner.result.uses) : undefined;
}

const isNull = (value: Value): boolean => value.constant === 0n || value.definingOp?.has("zero") === true;

/** Follows a pointer through addresses made from it, local variables, and the callees that `bodyOf` knows. */
export function usageOf(uses: readonly Use[], bodyOf?: (callee: string) => Block | undefined): Usage {
  const pending = new Set(uses);
  let [followed, observed] = [false, false];
  for (const use of pending) {
    const { owner, field, value } = use;
    const { reads, writes, viewOf, partOf, callee } = owner.definition.roles;
    let next: readonly Use[] | undefined;
    if (field === reads || field === writes) {
      next = [];
      followed = true;
    } else if (field === viewOf || field === partOf) {
      next = owner.results.flatMap((result) => result.uses);
    } else if (callee) {
      next = bodyOf?.(calledSymbol(owner) ?? "")?.arguments[owner.uses.indexOf(use)]?.uses;
      followed ||= !next;
    } else if (writes) {
      next = usesThrough(owner.fields[writes] as Value);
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
