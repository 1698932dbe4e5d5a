/** Traces an address or descriptor back to the variable that it belongs to, through the roles of the ops between. */
import * as acc from "../../dialects/acc/index.ts";
import { hosts } from "../../hosts/index.ts";
import { operandNamed } from "../../ir/fields.ts";
import { operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { isPointerLike, pointee } from "../../ir/types.ts";
import { append } from "../../source/maps.ts";

/**
 * This is equal for all the values that stand for one variable. It is a global's symbol, or else the value that defines
 * the variable.
 */
export type Identity = Value | string;

export function isVariable({ type }: Value): boolean {
  return acc.pointerOrMappable.test(type);
}

/** Whether a value is the address of an allocatable's or a pointer's descriptor. */
export function isDescriptorAddress({ type }: Value): boolean {
  const held = pointee(type);
  return held !== undefined && acc.pointerOrMappable.test(held) && !isPointerLike(held);
}

/** Returns the symbol that an op refers to. For a nested reference, that is the last name of the path. */
function symbolInRole(op: Operation | undefined, role: "addressOf" | "callee"): string | undefined {
  const field = op?.definition.roles[role];
  const reference = field === undefined ? undefined : op?.fields[field];
  const name: unknown = Array.isArray(reference) ? reference.at(-1) : reference;
  return typeof name === "string" ? name : undefined;
}

export const addressedSymbol = (op: Operation | undefined): string | undefined => symbolInRole(op, "addressOf");
export const calledSymbol = (op: Operation): string | undefined => symbolInRole(op, "callee");
export const referencedSymbol = (op: Operation): string | undefined => calledSymbol(op) ?? addressedSymbol(op);

/**
 * Returns the value that this one is a view of. A loaded descriptor counts as a view of the address that it was loaded
 * from.
 */
function viewedBy(value: Value): Value | undefined {
  const op = value.definingOp;
  if (!op) return undefined;
  const { viewOf, reads } = op.definition.roles;
  const viewed = viewOf === undefined ? undefined : operandNamed(op, viewOf);
  if (viewed || reads === undefined) return viewed;
  return !isPointerLike(value.type) && isVariable(value) ? operandNamed(op, reads) : undefined;
}

/** Returns the value and each value that it is a view of, nearest first. */
export function viewsOf(value: Value): Value[] {
  return chain(value, viewedBy);
}

/** Returns the last of `viewsOf`: the value that all the others are views of. */
export function viewedRoot(value: Value): Value {
  const views = viewsOf(value);
  return views[views.length - 1];
}

/** Returns the value and each value that it is a view, an element or a member of, nearest first. */
export function enclosingValues(value: Value): Value[] {
  return chain(value, enclosingValue);
}

/** Returns the last of `enclosingValues`: the value that all the others are views or parts of. */
export function outermostValue(value: Value): Value {
  const values = enclosingValues(value);
  return values[values.length - 1];
}

function enclosingValue(value: Value): Value | undefined {
  return viewedBy(value) ?? operandIn(value.definingOp, "partOf");
}

/**
 * Follows `next` until it ends or repeats. It can repeat in an unreachable block, where an op may use its own result.
 */
function chain(first: Value, next: (value: Value) => Value | undefined): Value[] {
  const values = [first];
  for (let value = next(first); value; value = next(value)) {
    // A cycle is looked for only when the length has doubled, so the time stays linear.
    const mayRepeat = values.length >= 16 && (values.length & (values.length - 1)) === 0;
    if (mayRepeat && values.includes(value)) return [...new Set(values)];
    values.push(value);
  }
  return values;
}

export function identityOf(value: Value): Identity {
  const origin = viewedRoot(value);
  return addressedSymbol(origin.definingOp) ?? origin;
}

/** Returns the identities of a variable and of each variable that it is a part of, innermost first. */
export function enclosingIdentities(value: Value): Identity[] {
  const origins = enclosingValues(value).filter((each) => viewedBy(each) === undefined);
  return origins.map((origin) => addressedSymbol(origin.definingOp) ?? origin);
}

/** Returns a variable's source name as a byte string, which is empty if the IR does not record one. */
export function variableName(variable: Value): string {
  for (const value of enclosingValues(variable)) {
    const op = value.definingOp;
    const name =
      op?.attributes?.get(acc.VarNameAttr.name)?.as(acc.VarNameAttr) ??
      (acc.isEntryOp(op) ? op.fields.name : hosts.map((host) => host.variableName?.(value)).find(Boolean));
    if (name) return name;
  }
  return "";
}

/** Returns the live-in values of an op's regions with their uses there, in the order of their first uses. */
export function usesFromOutside(owner: Operation): Map<Value, Use[]> {
  const inner = new Set<unknown>(owner.regions);
  const ops: Operation[] = [];
  owner.walk((op) => {
    ops.push(op);
    for (const region of op.regions) inner.add(region);
  });
  const uses = new Map<Value, Use[]>();
  for (const use of ops.flatMap((op) => op.uses)) {
    if (!inner.has(use.value.block?.region)) append(uses, use.value, use);
  }
  return uses;
}

/**
 * Whether nothing is written through these uses of a variable, or through any address that derives from them. `bodyOf`
 * returns the body of a call's callee, if it is known.
 */
export function onlyRead(uses: readonly Use[], bodyOf?: (call: Operation) => Block | undefined): boolean {
  const pending = new Set(uses);
  for (const use of pending) {
    const { owner, field } = use;
    const parameter = bodyOf?.(owner)?.arguments[owner.uses.indexOf(use)];
    if (parameter) {
      for (const inner of parameter.uses) pending.add(inner);
      continue;
    }
    const { roles } = owner.definition;
    const derives = field === roles.viewOf || field === roles.partOf;
    const reads = field === roles.reads && field !== roles.writes;
    if (!derives && !reads && !(owner.has("pure") && !owner.has("terminator"))) return false;
    for (const result of owner.results) {
      if (derives || isVariable(result)) for (const use of result.uses) pending.add(use);
    }
  }
  return true;
}

/** Returns a key that is equal for ops that differ only in their operands. */
export function shapeOf({ definition, fields, results, uses }: Operation): string {
  const properties = definition.properties.map((slot) =>
    fields[slot.name] === undefined ? "" : slot.codec.toAttribute(fields[slot.name]).id,
  );
  const operands = uses.map(({ field }) => field);
  return `${definition.id}<${properties.join()}:${operands.join()}:${results.map(({ type }) => type.id).join()}>`;
}
