/** Prints an op's custom form from its format. */
import type { OpDefinition, PropertySlot, Slot, ValueSlot } from "./definition.ts";
import type { Type } from "./entity.ts";
import type { Element, Format } from "./format.ts";
import type { Block, Operation, Value } from "./operation.ts";
import type { Printer } from "./syntax.ts";

type Print = (op: Operation, printer: Printer) => string;

/** The work of reading the format is done once, and not for each op. */
export function formatPrinter(definition: OpDefinition, format: Format, elements = format.elements): Print {
  // Each part is a field, and the fixed text before it.
  const parts: { readonly lead: string; readonly spacedLead: string; readonly print: Print }[] = [];
  let lead = "";
  for (const element of elements) {
    const space = element.space ? " " : "";
    if (element.kind === "literal") {
      lead += space + element.text;
    } else {
      parts.push({ lead, spacedLead: lead + space, print: elementPrinter(definition, format, element) });
      lead = "";
    }
  }
  const tail = lead;
  return (op, printer) => {
    let text = "";
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at];
      const field = part.print(op, printer);
      text += field === "" ? part.lead : part.spacedLead + field;
    }
    return text + tail;
  };
}

function elementPrinter(
  definition: OpDefinition,
  format: Format,
  element: Exclude<Element, { kind: "literal" }>,
): Print {
  switch (element.kind) {
    case "operand": {
      const { name, arity } = element.slot;
      if (arity === "variadic") return (op, printer) => printer.values(op.fields[name] as Value[]);
      return (op, printer) => {
        const field = op.fields[name] as Value | undefined;
        return field ? printer.value(field) : "";
      };
    }
    case "operandType": {
      const { slot } = element;
      if (slot.arity === "one") return (op, printer) => printer.type((op.fields[slot.name] as Value).type);
      return (op, printer) => printer.types(typesOf(itemsOf<Value>(op, slot)));
    }
    case "resultType": {
      const alone = definition.results.length === 1;
      return (op, printer) =>
        alone && op.results.length === 1
          ? printer.type(op.results[0].type)
          : printer.types(typesOf(resultsOf(op, element.slot)));
    }
    case "property": {
      const { name, codec } = element.slot;
      return (op, printer) => {
        const value = op.fields[name];
        if (value === undefined) return "";
        return codec.inline ? codec.inline.print(value, printer) : printer.attribute(codec.toAttribute(value));
      };
    }
    case "successor":
      return (op, printer) =>
        itemsOf<Block>(op, element.slot)
          .map((block) => printer.block(block))
          .join(", ");
    case "region":
      return (op, printer) => printer.region(op.regions[element.position]);
    case "signature":
      return (op, printer) => {
        const inputs: Type[] = [];
        for (const slot of element.slots) for (const value of itemsOf<Value>(op, slot)) inputs.push(value.type);
        return printer.signature(inputs, typesOf(op.results));
      };
    case "attributes":
      return dictionaryPrinter(definition, format, element.keyword ? "attributes " : "");
    case "custom":
      return element.syntax.print.bind(element.syntax);
    case "group": {
      const alternatives = element.alternatives.map(({ anchor, elements }) => ({
        isPresent: presenceTest(anchor),
        print: formatPrinter(definition, format, elements),
      }));
      return (op, printer) => {
        let text = "";
        for (let at = 0; at < alternatives.length; at++) {
          if (alternatives[at].isPresent(op)) text += (text && " ") + alternatives[at].print(op, printer);
        }
        return text;
      };
    }
  }
}

function dictionaryPrinter({ properties }: OpDefinition, { shown, partial }: Format, keyword: string): Print {
  const others = properties.filter(({ name }) => !shown.includes(name));
  return (op, printer) => {
    let names = shown;
    for (let at = 0; at < partial.length; at++) {
      const unshown = partial[at].unshown!(op.fields, op);
      if (unshown !== undefined) names = withoutName(names, unshown);
    }
    const dictionary = printer.attributeDictionary(op, names, names === shown ? others : undefined);
    return dictionary === "" ? "" : keyword + dictionary;
  };
}

const withoutName = (names: readonly string[], name: string): string[] => names.filter((each) => each !== name);

function presenceTest(element: Element): (op: Operation) => boolean {
  switch (element.kind) {
    case "operand":
    case "operandType":
    case "successor": {
      const { name } = element.slot;
      return (op) => hasContent(op.fields[name]);
    }
    case "property": {
      const { slot } = element;
      return (op) => isSet(op, slot);
    }
    case "resultType":
      return (op) => resultsOf(op, element.slot).length > 0;
    case "region":
      return (op) => op.regions[element.position].blocks.length > 0;
    case "custom": {
      const { syntax } = element;
      const { fields } = syntax;
      if (!fields) return () => true;
      return (op) => {
        const left = syntax.unshown?.(op.fields, op);
        for (let at = 0; at < fields.length; at++)
          if (fields[at] !== left && hasContent(op.fields[fields[at]])) return true;
        return false;
      };
    }
    default:
      return () => true;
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
