/** Prints an op's custom form from its format. */
import type { PropertySlot, Slot, ValueSlot } from "./definition.ts";
import type { Type } from "./entity.ts";
import type { Element, Format } from "./format.ts";
import type { Block, Operation, Value } from "./operation.ts";
import type { Printer } from "./syntax.ts";

export function printFormat(op: Operation, format: Format, printer: Printer, elements = format.elements): string {
  let text = "";
  for (const element of elements) {
    const part = element.kind === "literal" ? element.text : printElement(op, format, printer, element);
    if (part !== "") text += element.space ? ` ${part}` : part;
  }
  return text;
}

function printElement(op: Operation, format: Format, printer: Printer, element: Element): string {
  switch (element.kind) {
    case "literal":
      return element.text;
    case "operand": {
      const field = op.fields[element.slot.name];
      if (element.slot.arity === "variadic") return printer.values(field as Value[]);
      return field ? printer.value(field as Value) : "";
    }
    case "operandType":
      if (element.slot.arity === "one") return printer.type((op.fields[element.slot.name] as Value).type);
      return printer.types(typesOf(itemsOf<Value>(op, element.slot)));
    case "resultType":
      if (op.definition.results.length === 1 && op.results.length === 1) return printer.type(op.results[0].type);
      return printer.types(typesOf(resultsOf(op, element.slot)));
    case "property": {
      const { name, codec } = element.slot;
      const value = op.fields[name];
      if (value === undefined) return "";
      return codec.inline ? codec.inline.print(value, printer) : printer.attribute(codec.toAttribute(value));
    }
    case "successor":
      return itemsOf<Block>(op, element.slot)
        .map((block) => printer.block(block))
        .join(", ");
    case "region":
      return printer.region(op.regions[element.position]);
    case "signature": {
      const inputs = element.slots.flatMap((slot) => itemsOf<Value>(op, slot));
      return printer.signature(typesOf(inputs), typesOf(op.results));
    }
    case "attributes": {
      let { shown } = format;
      for (const syntax of format.partial) {
        const unshown = syntax.unshown!(op.fields);
        if (unshown !== undefined) shown = shown.filter((name) => name !== unshown);
      }
      const dictionary = printer.attributeDictionary(op, shown);
      return dictionary !== "" && element.keyword ? `attributes ${dictionary}` : dictionary;
    }
    case "custom":
      return element.syntax.print(op, printer);
    case "group": {
      let text = "";
      for (const { anchor, elements } of element.alternatives) {
        if (isPresent(op, anchor)) text += (text && " ") + printFormat(op, format, printer, elements);
      }
      return text;
    }
  }
}

function isPresent(op: Operation, element: Element): boolean {
  switch (element.kind) {
    case "operand":
    case "operandType":
    case "successor":
      return hasContent(op.fields[element.slot.name]);
    case "property":
      return isSet(op, element.slot);
    case "resultType":
      return resultsOf(op, element.slot).length > 0;
    case "region":
      return op.regions[element.position].blocks.length > 0;
    case "custom": {
      const unshown = element.syntax.unshown?.(op.fields);
      return element.syntax.fields?.some((name) => name !== unshown && hasContent(op.fields[name])) ?? true;
    }
    default:
      return true;
  }
}

function hasContent(field: unknown): boolean {
  return Array.isArray(field) ? field.length > 0 : field !== undefined && field !== false;
}

/** Whether a property has a value, and one other than its default. */
export function isSet(op: Operation, { name, codec, fallback }: PropertySlot): boolean {
  const value = op.fields[name];
  if (value === undefined || value === fallback) return false;
  if (Array.isArray(fallback) && fallback.length === 0) return (value as unknown[]).length > 0;
  return typeof fallback !== "object" || codec.toAttribute(value) !== codec.toAttribute(fallback);
}

/** The operands or successors in a slot, whatever its arity. */
export function itemsOf<T extends Value | Block>(op: Operation, { name, arity }: Slot): readonly T[] {
  const field = op.fields[name];
  return arity === "variadic" ? (field as T[]) : field ? [field as T] : [];
}

/** The results in a slot. At most one of an op's result slots varies in number. */
export function resultsOf(op: Operation, slot: ValueSlot): readonly Value[] {
  const slots = op.definition.results;
  const position = slots.indexOf(slot);
  const surplus = op.results.length - slots.length;
  const start = position + (slots.slice(0, position).some(({ arity }) => arity !== "one") ? surplus : 0);
  return op.results.slice(start, start + 1 + (slot.arity === "one" ? 0 : surplus));
}

export function typesOf(values: readonly Value[]): Type[] {
  return values.map((value) => value.type);
}
