/** Data clauses become an entry op before their construct, and an exit op after it. */
import * as acc from "../../dialects/acc/index.ts";
import type { DataClause, DataModifier, EntryOp } from "../../dialects/acc/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/operation.ts";
import { isKeyOf } from "../../source/tables.ts";
import { makesCopies, type ClauseName, type VariableClauseName } from "../clauses.ts";
import type { Clause } from "../model.ts";
import type { DataReference } from "./source.ts";

interface Action {
  readonly clause: DataClause;
  readonly entry: keyof typeof acc.entryOps;
  readonly exit?: keyof typeof acc.exitOps;
  /** The modifier that has a `DataClause` of its own. */
  readonly variant?: readonly [DataModifier, DataClause];
}

/** The ops of each clause. Exit ops are emitted in the order of this table. */
const actions = {
  copy: { clause: "acc_copy", entry: "copyin", exit: "copyout" },
  copyin: { clause: "acc_copyin", entry: "copyin", exit: "delete", variant: ["readonly", "acc_copyin_readonly"] },
  copyout: { clause: "acc_copyout", entry: "create", exit: "copyout", variant: ["zero", "acc_copyout_zero"] },
  attach: { clause: "acc_attach", entry: "attach", exit: "detach" },
  create: { clause: "acc_create", entry: "create", exit: "delete", variant: ["zero", "acc_create_zero"] },
  no_create: { clause: "acc_no_create", entry: "nocreate", exit: "delete" },
  present: { clause: "acc_present", entry: "present", exit: "delete" },
  delete: { clause: "acc_delete", entry: "getdeviceptr", exit: "delete" },
  detach: { clause: "acc_detach", entry: "getdeviceptr", exit: "detach" },
  deviceptr: { clause: "acc_deviceptr", entry: "deviceptr" },
  use_device: { clause: "acc_use_device", entry: "use_device" },
  device_resident: { clause: "acc_declare_device_resident", entry: "declare_device_resident", exit: "delete" },
  link: { clause: "acc_declare_link", entry: "declare_link" },
  host: { clause: "acc_update_host", entry: "getdeviceptr", exit: "update_host" },
  self: { clause: "acc_update_self", entry: "getdeviceptr", exit: "update_host" },
  device: { clause: "acc_update_device", entry: "update_device" },
  cache: { clause: "acc_cache", entry: "cache", variant: ["readonly", "acc_cache_readonly"] },
  private: { clause: "acc_private", entry: "private" },
  firstprivate: { clause: "acc_firstprivate", entry: "firstprivate" },
  reduction: { clause: "acc_reduction", entry: "reduction" },
} satisfies Record<VariableClauseName | "self", Action>;

export type ActionName = keyof typeof actions;

/** Narrows the name of a clause that takes variables. */
export function actionNameOf(name: ClauseName): ActionName {
  if (isKeyOf(actions, name)) return name;
  throw new Error(`the clause '${name}' takes no variables`);
}

const exitOrder = Object.keys(actions);
const allActions: readonly Action[] = Object.values(actions);

function actionOf(dataClause: DataClause): [rank: number, action: Action | undefined] {
  // The copy that a reduction implies is like any other.
  const clause = dataClause === "acc_reduction" ? "acc_copy" : dataClause;
  const rank = allActions.findIndex((action) => action.clause === clause || action.variant?.[1] === clause);
  return [rank, allActions[rank]];
}

export const exitRank = (dataClause: DataClause): number => actionOf(dataClause)[0];

interface Modified {
  readonly dataClause: DataClause;
  readonly modifiers?: readonly DataModifier[];
}

/** Flang gives `readonly` or `zero` a `DataClause` of its own, where Clang keeps it among the modifiers. */
export function withModifierInClause({ dataClause, modifiers }: Modified): Modified {
  const [modifier, variant] = actionOf(dataClause)[1]?.variant ?? [];
  if (!modifier || !variant || !modifiers?.includes(modifier)) return { dataClause, modifiers };
  return { dataClause: variant, modifiers: modifiers.filter((each) => each !== modifier) };
}

/** An entry op, with what it was made from. */
export interface Entry {
  readonly op: EntryOp;
  readonly action: ActionName;
  readonly reference: DataReference;
}

export interface EntryOptions {
  readonly modifiers?: readonly string[];
  readonly isAsClang?: boolean;
  readonly unstructured?: boolean;
  readonly implicit?: boolean;
  /** Whether the data was put on the device elsewhere, so that this only finds it for the exit op. */
  readonly exiting?: boolean;
  readonly async?: readonly acc.Group[];
  readonly dataClause?: DataClause;
  readonly recipe?: string;
}

/** Whether a clause moves or finds data, as opposed to making copies of it. */
export function isDataClause({ name, arguments: given }: Clause<unknown>): boolean {
  return given[0]?.kind === "variable" && !makesCopies(name);
}

/** The `DataClause` that a `declare` clause marks its variables with. */
export function dataClauseOf({ name, modifiers }: Clause<unknown>): DataClause {
  const { clause, variant }: Action = actions[actionNameOf(name)];
  return variant && modifiers.includes(variant[0]) ? variant[1] : clause;
}

export function hasExit(action: ActionName): boolean {
  return "exit" in actions[action];
}

export function emitEntry(
  builder: Builder,
  action: ActionName,
  reference: DataReference,
  options: EntryOptions,
): Entry {
  const { clause, entry }: Action = actions[action];
  const written = options.modifiers ?? [];
  const has = (modifier: string): boolean =>
    written.includes(modifier) || (modifier.startsWith("always") && written.includes("always"));
  const modified = { dataClause: clause, modifiers: written.length > 0 ? acc.dataModifiers.filter(has) : undefined };
  const { dataClause, modifiers } =
    options.isAsClang || !modified.modifiers ? modified : withModifierInClause(modified);
  const op = builder.create(acc.entryOps[options.exiting ? "getdeviceptr" : entry], {
    var: reference.variable,
    varType: reference.varType,
    varPtrPtr: reference.pointerAddress,
    bounds: reference.bounds,
    name: reference.name,
    dataClause: options.dataClause ?? dataClause,
    modifiers,
    structured: !options.unstructured,
    implicit: options.implicit,
    recipe: options.recipe,
    ...(options.async?.length ? acc.perDevice.async.write(options.async) : undefined),
  });
  return { op, action, reference };
}

export function resultsOf(entries: readonly Entry[]): Value[] {
  return entries.map(({ op }) => op.result);
}

export function inExitOrder(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => exitOrder.indexOf(a.action) - exitOrder.indexOf(b.action));
}

export function emitExits(builder: Builder, entries: readonly Entry[], isAsClang = false): void {
  for (const { op, action } of isAsClang ? entries.toReversed() : inExitOrder(entries)) {
    const { exit }: Action = actions[action];
    if (!exit) continue;
    const { var: variable, varType, varPtrPtr, recipe, ...shared } = op.fields;
    builder.location = op.location;
    if (exit === "delete" || exit === "detach") builder.create(acc.exitOps[exit], { ...shared, accVar: op.result });
    else builder.create(acc.exitOps[exit], { ...shared, accVar: op.result, var: variable, varType });
  }
}
