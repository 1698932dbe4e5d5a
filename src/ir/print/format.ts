/** Prints an op's custom form from its format. */
import { SPACE } from "../../source/characters.ts";
import { AsciiBuffer } from "./ascii-buffer.ts";
import type { CustomSyntax, Fields, PropertySlot, ValueSlot } from "../definition.ts";
import { blocksIn } from "../fields.ts";
import type { Alternative, Element, Format } from "../format.ts";
import { typesOf, Value, type Block, type Operation, type Region } from "../operation.ts";
import { EntityWriter } from "./entities.ts";
import { isSet, resultsOf } from "../slots.ts";
import type { Syntax } from "../versions.ts";

export abstract class FormatWriter extends EntityWriter {
  protected readonly out = new AsciiBuffer();

  abstract readonly syntax: Syntax;
  abstract value(value: Value): string;
  abstract attributeDictionary(op: Operation, shown: readonly string[], others?: readonly PropertySlot[]): string;
  protected abstract writeRegion(region: Region, entryArguments: boolean): void;
  protected abstract writeCustom(op: Operation, syntax: CustomSyntax<Fields>): void;

  /** An element that prints nothing loses the space before it. */
  protected writeElements(op: Operation, format: Format, elements: readonly Element[]): void {
    const { out } = this;
    const { fields } = op;
    for (let at = 0; at < elements.length; at++) {
      const element = elements[at];
      if (element.space) out.addByte(SPACE);
      const start = out.length;
      switch (element.kind) {
        case "literal":
          out.add(element.text);
          break;
        case "operand": {
          const field = fields[element.slot.name];
          if (Array.isArray(field)) this.writeValues(field);
          else if (field instanceof Value) out.add(this.value(field));
          break;
        }
        case "operandType":
          this.writeOperandTypes(fields, element.slot);
          break;
        case "resultType":
          if (op.resultCount === 1 && element.slot.arity === "one") out.add(this.type(op.result.type));
          else this.writeTypes(resultsOf(op, element.slot));
          break;
        case "attributes":
          this.writeDictionary(op, format, element.keyword);
          break;
        case "group":
          this.writeGroup(op, format, element.alternatives);
          break;
        case "custom":
          this.writeCustom(op, element.syntax);
          break;
        case "property":
          out.add(this.inlineProperty(fields, element.slot));
          break;
        case "properties":
          this.writeProperties(fields, format.listed, element.braced);
          break;
        case "signature":
          this.writeSignature(op, element.slots);
          break;
        case "successor":
          out.add(blockNames(blocksIn(fields, element.slot.name)));
          break;
        case "region":
          this.writeRegion(op.regions[element.position], true);
      }
      if (element.space && out.length === start) out.length--;
    }
  }

  private inlineProperty(fields: Fields, { name, codec }: PropertySlot): string {
    const value = fields[name];
    if (value === undefined) return "";
    return codec.inline ? codec.inline.print(value, this) : this.attribute(codec.toAttribute(value));
  }

  private writeProperties(fields: Fields, slots: readonly PropertySlot[], braced: boolean): void {
    const present = slots.filter((slot) => isSet(fields, slot));
    if (present.length === 0) return;
    const entry = (slot: PropertySlot): string =>
      [slot.name, this.inlineProperty(fields, slot)].filter(Boolean).join(" = ");
    const text = braced
      ? this.dictionary(present.map(({ name, codec }) => [name, codec.toAttribute(fields[name])]))
      : present.map(entry).join(", ");
    this.out.add(`<${text}>`);
  }

  private writeValues(values: readonly Value[]): void {
    for (let at = 0; at < values.length; at++) {
      if (at > 0) this.out.add(", ");
      this.out.add(this.value(values[at]));
    }
  }

  private writeTypes(values: readonly Value[]): void {
    for (let at = 0; at < values.length; at++) {
      if (at > 0) this.out.add(", ");
      this.out.add(this.type(values[at].type));
    }
  }

  private writeOperandTypes(fields: Fields, { name }: ValueSlot): void {
    const field = fields[name];
    if (Array.isArray(field)) this.writeTypes(field);
    else if (field instanceof Value) this.out.add(this.type(field.type));
  }

  private writeSignature(op: Operation, slots: readonly ValueSlot[]): void {
    const { out } = this;
    const { fields } = op;
    out.add("(");
    const start = out.length;
    for (let at = 0; at < slots.length; at++) {
      if (!hasContent(fields[slots[at].name])) continue;
      if (out.length > start) out.add(", ");
      this.writeOperandTypes(fields, slots[at]);
    }
    out.add(") -> ");
    out.add(op.resultCount === 1 ? this.resultType(op.result.type) : this.resultTypes(typesOf(op.results)));
  }

  private writeGroup(op: Operation, format: Format, alternatives: readonly Alternative[]): void {
    const { out } = this;
    const start = out.length;
    for (let at = 0; at < alternatives.length; at++) {
      if (!isPresent(op, alternatives[at].anchor, this.syntax)) continue;
      if (out.length > start) out.addByte(SPACE);
      this.writeElements(op, format, alternatives[at].elements);
    }
  }

  private writeDictionary(op: Operation, { shown, others, partial }: Format, keyword: boolean): void {
    let names = shown;
    for (let at = 0; at < partial.length; at++) {
      const unshown = partial[at].unshown?.(op.fields, op, this.syntax);
      if (unshown !== undefined) names = withoutName(names, unshown);
    }
    const dictionary = this.attributeDictionary(op, names, names === shown ? others : undefined);
    if (dictionary === "") return;
    if (keyword) this.out.add("attributes ");
    this.out.add(dictionary);
  }
}

export function blockNames(blocks: readonly Block[]): string {
  return blocks.map((block) => block.printedName).join(", ");
}

const withoutName = (names: readonly string[], name: string): string[] => names.filter((each) => each !== name);

function isPresent(op: Operation, element: Element, syntax: Syntax): boolean {
  switch (element.kind) {
    case "operand":
    case "operandType":
    case "successor":
      return hasContent(op.fields[element.slot.name]);
    case "property":
      return isSet(op.fields, element.slot);
    case "resultType":
      return resultsOf(op, element.slot).length > 0;
    case "region":
      return op.regions[element.position].blocks.length > 0;
    case "custom": {
      const { fields } = element.syntax;
      if (!fields) return true;
      const left = element.syntax.unshown?.(op.fields, op, syntax);
      for (let at = 0; at < fields.length; at++)
        if (fields[at] !== left && hasContent(op.fields[fields[at]])) return true;
      return false;
    }
    default:
      return true;
  }
}

function hasContent(field: unknown): boolean {
  return Array.isArray(field) ? field.length > 0 : field !== undefined && field !== false;
}
