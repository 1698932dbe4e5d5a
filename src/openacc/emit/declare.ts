/** The `declare` directive. */
import * as acc from "../../dialects/acc/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Operation } from "../../ir/operation.ts";
import type { ClauseEmitter } from "./clauses.ts";
import { emitEntry, emitExits, hasExit, resultsOf, type ActionName, type Entry, type EntryOptions } from "./data.ts";
import type { Evaluated } from "./evaluated.ts";
import type { DataReference } from "./source.ts";

export function markDeclared({ op }: Entry, ...marked: (Operation | undefined)[]): void {
  const attribute = acc.DeclareAttr.get({ dataClause: op.fields.dataClause, implicit: false });
  for (const each of marked) each?.setAttribute(acc.DECLARE, attribute);
}

/** Starts a procedure's data region. The function that it gives ends the region, and is for each way out. */
export function emitDeclare<E>(clauses: ClauseEmitter<E>): () => void {
  const { data: entries } = { data: clauses.entries({}) } satisfies Evaluated<"declare">;
  if (entries.length === 0) return () => {};
  for (const entry of entries) {
    const { definition = entry.reference.variable.definingOp } = entry.reference;
    // The mark on a global would give it a device copy for the whole run, and data that is present is not copied.
    const isGlobal = definition?.parent?.parent === undefined;
    if (!isGlobal || entry.op.fields.dataClause === "acc_declare_link") markDeclared(entry, definition);
  }
  const token = clauses.here.value(acc.DeclareEnterOp, { dataClauseOperands: resultsOf(entries) });
  const dataClauseOperands = resultsOf(entries.filter(({ action }) => hasExit(action)));
  return () => {
    const { location } = clauses.builder;
    clauses.here.create(acc.DeclareExitOp, { token, dataClauseOperands });
    clauses.emitDeclaredExits(entries);
    clauses.builder.location = location;
  };
}

/** Puts a declared variable on the device outside any procedure's region: at start-up, or after `allocate`. */
export function enterDeclared(
  builder: Builder,
  action: ActionName,
  reference: DataReference,
  options: EntryOptions = {},
): Entry {
  const entry = emitEntry(builder, action, reference, { ...options, unstructured: !options.isAsClang });
  builder.create(acc.DeclareEnterOp, { dataClauseOperands: [entry.op.result] });
  return entry;
}

/** Takes it off again: at the program's end, or before `deallocate`. */
export function exitDeclared(
  builder: Builder,
  action: ActionName,
  reference: DataReference,
  options: EntryOptions = {},
): Entry {
  const entry = emitEntry(builder, action, reference, { ...options, unstructured: !options.isAsClang, exiting: true });
  builder.create(acc.DeclareExitOp, { dataClauseOperands: [entry.op.result] });
  emitExits(builder, [entry]);
  return entry;
}
