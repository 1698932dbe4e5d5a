/** Traces an address or descriptor back to the variable that it belongs to, through the roles of the ops between. */
import * as acc from "../../dialects/acc/index.ts";
import { hosts } from "../../hosts/index.ts";
import { operandIn } from "../../ir/meaning.ts";
import type { Block, Operation, Use, Value } from "../../ir/operation.ts";
import { isPointerLike, pointee } from "../../ir/types.ts";

/** Equal for all the values that stand for one variable: a global's symbol, or else the value that defines it. */
export type Identity = Value | string;

export function isVariable({ type }: Value): boolean {
  return acc.pointerOrMappable.test(type);
}

/** Whether it is where an allocatable or a pointer keeps its descriptor. */
export function isDescriptorAddress({ type }: Value): boolean {
  const held = pointee(type);
  return held !== undefined && acc.pointerOrMappable.test(held) && !isPointerLike(held);
}

function fieldInRole<T>(op: Operation | undefined, role: keyof Operation["definition"]["roles"]): T | undefined {
  const name = op?.definition.roles[role];
  return name === undefined ? undefined : (op!.fields[name] as T | undefined);
}

/** The last name of a reference, which may be a path. */
function symbolInRole(op: Operation | undefined, role: "addressOf" | "callee"): string | undefined {
  const reference = fieldInRole<string | readonly string[]>(op, role);
  return typeof reference === "string" ? reference : reference?.at(-1);
}

export const addressedSymbol = (op: Operation | undefined): string | undefined => symbolInRole(op, "addressOf");
export const calledSymbol = (op: Operation): string | undefined => symbolInRole(op, "callee");
export const referencedSymbol = (op: Operation): string | undefined => calledSymbol(op) ?? addressedSymbol(op);

/** What a value is another view of. A descriptor that was loaded is a view of the place that holds it. */
function viewedBy(value: Value): Value | undefined {
  const op = value.definingOp;
  if (!op) return undefined;
  const { viewOf, reads } = op.definition.roles;
  const viewed = viewOf === undefined ? undefined : (op.fields[viewOf] as Value | undefined);
  if (viewed || reads === undefined) return viewed;
  return !isPointerLike(value.type) && isVariable(value) ? (op.fields[reads] as Value | undefined) : undefined;
}

/** The value and what it is a view of, nearest first. */
export function viewsOf(value: Value): Value[] {
  return chain(value, viewedBy);
}

/** The same, going on to whatever each is an element or a member of. */
export function enclosingValues(value: Value): Value[] {
  return chain(value, enclosingValue);
}

function enclosingValue(value: Value): Value | undefined {
  return viewedBy(value) ?? operandIn(value.definingOp, "partOf");
}

/** In a block that cannot be reached, an op may use its own result. */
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
  const origin = viewsOf(value).at(-1)!;
  return addressedSymbol(origin.definingOp) ?? origin;
}

/** The identities of a variable and of each that it is a part of, innermost first. */
export function enclosingIdentities(value: Value): Identity[] {
  const origins = enclosingValues(value).filter((each) => viewedBy(each) === undefined);
  return origins.map((origin) => addressedSymbol(origin.definingOp) ?? origin);
}

/** The name that the source gives it, as a byte string; empty if the IR does not say. */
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

/** The uses within an op of the values that are defined outside it, in the order of their first uses. */
export function usesFromOutside(owner: Operation): Map<Value, Use[]> {
  const inner = new Set<unknown>(owner.regions);
  const ops: Operation[] = [];
  owner.walk((op) => {
    ops.push(op);
    for (const region of op.regions) inner.add(region);
  });
  const uses = new Map<Value, Use[]>();
  for (const use of ops.flatMap((op) => op.uses)) {
    if (inner.has(use.value.block?.region)) continue;
    if (!uses.get(use.value)?.push(use)) uses.set(use.value, [use]);
  }
  return uses;
}

/**
 * Whether nothing is written through these uses of a variable, nor through any address that they lead to. `bodyOf` gives
 * the code that a call runs, if it is known.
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

/** Equal for ops that differ only in their operands. */
export function shapeOf({ definition, fields, results, uses }: Operation): string {
  const properties = definition.properties.map((slot) =>
    fields[slot.name] === undefined ? "" : slot.codec.toAttribute(fields[slot.name]).id,
  );
  const operands = uses.map(({ field }) => field);
  return `${definition.id}<${properties.join()}:${operands.join()}:${results.map(({ type }) => type.id).join()}>`;
}
