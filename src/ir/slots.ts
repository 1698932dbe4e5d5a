/** Reads an op through the slots of its definition, for code that handles ops of every kind. */
import type { Fields, PropertySlot, ValueSlot } from "./definition.ts";
import type { Operation, Value } from "./operation.ts";

/** Whether a property has a value, and one other than its default. */
export function isSet(fields: Fields, { name, codec, fallback }: PropertySlot): boolean {
  const value = fields[name];
  if (value === undefined || value === fallback) return false;
  if (typeof fallback !== "object") return true;
  if (Array.isArray(fallback) && fallback.length === 0) return Array.isArray(value) && value.length > 0;
  return codec.toAttribute(value) !== codec.toAttribute(fallback);
}

/** Returns the results in a slot. At most one of an op's result slots varies in number. */
export function resultsOf(op: Operation, slot: ValueSlot): readonly Value[] {
  const slots = op.definition.results;
  if (slots.length === 1) return op.results;
  const position = slots.indexOf(slot);
  const surplus = op.results.length - slots.length;
  const start = position + (slots.slice(0, position).some(({ arity }) => arity !== "one") ? surplus : 0);
  return op.results.slice(start, start + 1 + (slot.arity === "one" ? 0 : surplus));
}
