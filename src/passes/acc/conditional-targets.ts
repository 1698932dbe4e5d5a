/**
 * Under `data copy(p[0:n]) if(c)`, only the clause knows how far the pointer's target goes. A compute construct that
 * follows the pointer repeats the clause as an implicit one, which moves nothing if the condition was true.
 */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import type { Block, Use, Value } from "../../ir/operation.ts";
import { append } from "../../source/maps.ts";
import type { Symbols } from "../analysis/callees.ts";
import { routesFrom, type Place } from "../analysis/routes.ts";
import { enclosingIdentities, isDescriptorAddress, usesFromOutside, type Identity } from "../analysis/variables.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { appendOperands } from "../rewrite.ts";

/** This attribute marks a repeated clause. The pointer may have moved since the original clause was evaluated. */
export const REPEATED = "acc.repeated";

/**
 * Returns the address of the pointer whose target a clause names. A whole Fortran pointer counts as an ordinary
 * variable, and has none.
 */
function pointerOf({ fields }: EntryOp): Value | undefined {
  const isMember = isDescriptorAddress(fields.var) && enclosingIdentities(fields.var).length > 1;
  return fields.varPtrPtr ?? (isMember ? fields.var : undefined);
}

/** Returns the variable that an address is reached from, through members and pointers. */
function rootOf(address: Value): Identity {
  const outermost = enclosingIdentities(address).at(-1) ?? address;
  const holder = typeof outermost !== "string" && outermost.definingOp && loadedAddress(outermost.definingOp);
  return holder ? rootOf(holder) : outermost;
}

function writesTarget({ written, next, move }: Place, isPastPointer = false): boolean {
  const isTarget = isPastPointer || move?.kind === "pointer" || move?.kind === "descriptor";
  return (isTarget && written) || [...next.values()].some((place) => writesTarget(place, isTarget));
}

export function repeatTargets(construct: ComputeOp, conditional: readonly EntryOp[], symbols: Symbols): void {
  if (conditional.length === 0) return;
  const used = new Map<Identity, [Value, Use[]][]>();
  for (const [value, uses] of usesFromOutside(construct)) {
    const entry = value.definingOp;
    const variable = acc.isEntryOp(entry) ? entry.fields.var : value;
    append(used, rootOf(variable), [value, uses.filter(({ owner }) => owner !== construct)]);
  }
  const bodyOf = (name: string): Block | undefined => symbols.get(name)?.regions[0]?.blocks[0];
  // The construct's own clause for a pointer says which section it uses.
  const own = entriesOf(construct.fields.dataClauseOperands);
  const stemOf = ({ fields }: EntryOp): string | undefined => fields.name?.replace(/(?:\[[^\]]*\]|\([^)]*\))+$/, "");
  const named = new Set(own.filter(pointerOf).map(stemOf));

  for (const clause of conditional) {
    const pointer = pointerOf(clause);
    const isCopied = clause.definition === acc.entryOps.copyin || clause.definition === acc.entryOps.create;
    const views = pointer && used.get(rootOf(pointer));
    if (!isCopied || !views || named.has(stemOf(clause))) continue;
    // Data in `copyin` may lie in read-only memory, so it is copied back only if the construct writes it.
    const isInput = clause.fields.dataClause.startsWith("acc_copyin");
    repeat(clause, construct, !isInput || views.some(([value, uses]) => writesTarget(routesFrom(value, uses, bodyOf))));
  }
}

function repeat({ fields }: EntryOp, construct: ComputeOp, copiesBack: boolean): void {
  const { var: variable, varType, varPtrPtr, bounds, name } = fields;
  const shared = { bounds, name, implicit: true, dataClause: copiesBack ? "acc_copy" : "acc_copyin" } as const;
  const accVar = Builder.before(construct).value(acc.entryOps.copyin, { ...shared, var: variable, varType, varPtrPtr });
  accVar.definingOp?.setAttribute(REPEATED, unit);
  appendOperands(construct, "dataClauseOperands", [accVar]);
  const after = Builder.after(construct);
  if (copiesBack) after.create(acc.exitOps.copyout, { ...shared, accVar, var: variable, varType });
  else after.create(acc.exitOps.delete, { ...shared, accVar });
}
