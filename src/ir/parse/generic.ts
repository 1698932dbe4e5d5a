/** Sorts the flat lists of an op's generic form into its fields, and stands in for definitions that we lack. */
import { StringAttr, type NamedAttribute } from "../attributes.ts";
import { anyType, OpDefinition, optional, variadic, type Slot } from "../definition.ts";
import type { Block, Value } from "../operation.ts";
import { anyAttribute, string } from "../properties.ts";

/** A definition that keeps whatever an op of an unknown dialect was written with. */
export function unknownDefinition(name: string, properties: readonly NamedAttribute[]): OpDefinition {
  const codecs = properties.map(([key, value]) => [key, optional(value.is(StringAttr) ? string : anyAttribute)]);
  return new OpDefinition(name, {
    summary: "An op that no dialect here defines.",
    operands: { "<operands>": variadic(anyType) },
    successors: { "<successors>": "variadic" },
    results: { results: variadic(anyType) },
    properties: Object.fromEntries(codecs),
    traits: ["unknown", "variadicRegions"],
  });
}

/**
 * Deals operands or successors to their slots, by `sizes` or else evenly among the slots that vary in number.
 * Gives what is wrong, if anything is.
 */
export function distribute(
  fields: Record<string, unknown>,
  slots: readonly Slot[],
  items: readonly (Value | Block)[],
  noun: "operand" | "successor",
  sizes?: readonly number[],
): string | undefined {
  const fixed = slots.filter(({ arity }) => arity === "one").length;
  if (sizes) {
    const total = sizes.reduce((sum, size) => sum + size, 0);
    const attribute = "'operandSegmentSizes' attribute";
    if (sizes.length !== slots.length)
      return `${attribute} must have ${slots.length} elements, but got ${sizes.length}`;
    if (sizes.some((size) => size < 0)) return `${attribute} cannot have negative elements`;
    if (total !== items.length) {
      return `operand count (${items.length}) does not match with the total size (${total}) specified in attribute 'operandSegmentSizes'`;
    }
  } else if (items.length < fixed || (fixed === slots.length && items.length > fixed)) {
    return `expected ${fixed}${fixed < slots.length ? " or more" : ""} ${noun}s, but found ${items.length}`;
  }
  const share = Math.ceil((items.length - fixed) / (slots.length - fixed));
  let start = 0;
  for (const [position, { name, arity }] of slots.entries()) {
    const size = sizes?.[position] ?? (arity === "one" ? 1 : share);
    if (arity === "one" ? size !== 1 : arity === "optional" && size > 1) {
      return `${noun} group starting at #${start} requires ${arity === "one" ? "1" : "0 or 1"} element, but found ${size}`;
    }
    const group = items.slice(start, start + size);
    fields[name] = arity === "variadic" ? group : group.at(0);
    start += size;
  }
  return start === items.length ? undefined : `cannot divide ${items.length} ${noun}s evenly among its groups`;
}
