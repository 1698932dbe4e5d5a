/** Computes the runtime's map type for a data op and its directive. */
import * as acc from "../../../dialects/acc/index.ts";
import type { EntryOp } from "../../../dialects/acc/index.ts";
import { hostOf } from "../../../hosts/index.ts";
import type { Operation } from "../../../ir/operation.ts";
import { PATH } from "../../acc/implicit-members.ts";
import type { MapBit } from "../abi.ts";

/** This attribute marks a data op that only looks up a device address, and changes no reference count. */
export const LOOKUP = "acc.lookup";

/** This attribute marks a data op whose allocatable may be reallocated during the construct. */
export const REALLOCATED = "acc.reallocated";

/** This attribute marks a data op whose variable only one thread uses, and only once or twice. */
export const RESULT = "acc.result";

/**
 * This attribute marks a data op whose variable receives a device pointer, which the runtime translates back to a host
 * address.
 */
export const HOST_ADDRESS = "acc.host_address";

const { entryOps, exitOps } = acc;

const bitsByOp = new Map<unknown, readonly MapBit[]>([
  [entryOps.copyin, ["to"]],
  [entryOps.update_device, ["to"]],
  [entryOps.firstprivate_map, ["to", "private"]],
  [entryOps.present, ["present"]],
  [entryOps.nocreate, ["ifPresent"]],
  [entryOps.use_device, ["lookup", "present"]],
  [entryOps.attach, ["attach"]],
  [exitOps.detach, ["attach"]],
  [exitOps.copyout, ["from"]],
  [exitOps.update_host, ["from"]],
]);

const declareOps = new Set<unknown>([acc.DeclareOp, acc.DeclareEnterOp, acc.DeclareExitOp]);

const bitsByModifier: Readonly<Record<string, MapBit>> = {
  zero: "zero",
  capture: "capture",
  alwaysin: "alwaysTo",
  alwaysout: "alwaysFrom",
};

/** Whether a data op needs the runtime at all. */
export function isMapped({ definition }: EntryOp): boolean {
  return definition !== acc.entryOps.deviceptr && definition !== acc.entryOps.declare_link;
}

export function mapBitsOf(entry: EntryOp, directive: Operation): Set<MapBit> {
  if (entry.attributes?.has(PATH)) return new Set(["path"]);
  const { modifiers, dataClause, implicit, structured, bounds, var: variable, varType } = entry.fields;
  const exits = entry.result.users.filter(acc.isExitOp);
  const bits = new Set([entry, ...exits].flatMap(({ definition }) => bitsByOp.get(definition) ?? []));
  const isDeclare = declareOps.has(directive.definition);
  const isRegion = directive.regions.length > 0;
  const when = (condition: unknown, bit: MapBit): void => {
    if (condition) bits.add(bit);
  };

  for (const modifier of modifiers) when(bitsByModifier[modifier], bitsByModifier[modifier]);
  when(dataClause.endsWith("_zero"), "zero");
  when(implicit && !isDeclare, "implicit");
  when(entry.attributes?.has(acc.REST), "rest");
  when(entry.attributes?.has(LOOKUP), "lookup");
  when((isRegion || isDeclare) && !bits.has("lookup"), "hold");
  when(directive.is(acc.ExitDataOp) && exits.some(({ definition }) => definition === acc.exitOps.delete), "release");
  when(entry.attributes?.has(RESULT), "result");
  when(entry.attributes?.has(HOST_ADDRESS), "hostAddress");
  when(directive.parent?.is(acc.GlobalCtorOp) || directive.parent?.is(acc.GlobalDtorOp), "global");
  when(directive.fields.finalize, "finalize");
  when(directive.fields.ifPresent, "ifPresent");
  // A declared global is present from the start.
  when(isDeclare && !structured && bits.has("to"), "alwaysTo");
  // Programs write `present(p)` of a pointer to mean its target, which is looked up where the pointer is used.
  const isPointer = bounds.length === 0 && hostOf(variable.type)?.category(variable, varType) === "pointer";
  when(bits.has("present") && isPointer && !bits.has("lookup"), "ifPresent");
  return bits;
}
