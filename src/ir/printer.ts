/** Prints IR as MLIR text. The output is ASCII. */
import { encode, locate } from "../source/text.ts";
import type { NamedAttribute } from "./attributes.ts";
import type { OpDefinition, PropertySlot } from "./definition.ts";
import type { Attribute } from "./entity.ts";
import { formatOf } from "./format.ts";
import { quote } from "./literals.ts";
import { assignNames } from "./names.ts";
import type { Block, Location, Operation, Region, Value } from "./operation.ts";
import { EntityWriter } from "./print-entities.ts";
import { formatPrinter, isSet, itemsOf, typesOf } from "./print-format.ts";
import { denseInt32s } from "./properties.ts";
import type { Printer, RegionOptions } from "./syntax.ts";

export interface PrintOptions {
  /** `--mlir-print-op-generic` */
  readonly generic?: boolean;
  /** `--mlir-print-debuginfo` */
  readonly locations?: boolean;
}

export function printModule(module: Operation, options: PrintOptions = {}): string {
  assignNames(module, !options.generic);
  const writer = new OpWriter(options);
  const text = writer.op(module);
  return `${writer.aliasDeclarations}${text}\n`;
}

/** How the ops of one definition are printed. */
interface CustomForm {
  readonly dialect: string;
  readonly shortName: string;
  readonly print: ((op: Operation, printer: Printer) => string) | undefined;
  readonly needsGenericForm: OpDefinition["spec"]["needsGenericForm"];
}

const forms = new Map<OpDefinition, CustomForm>();

function formOf(definition: OpDefinition): CustomForm {
  let form = forms.get(definition);
  if (form) return form;
  const { name, spec } = definition;
  const { format, needsGenericForm } = spec;
  const print =
    typeof format === "string" ? formatPrinter(definition, formatOf(definition, format)) : format?.print.bind(format);
  const dot = name.indexOf(".");
  form = { dialect: name.slice(0, dot), shortName: name.slice(dot + 1), print, needsGenericForm };
  forms.set(definition, form);
  return form;
}

const linesPerPiece = 200;

/**
 * Makes V8 join the pieces of a string now. They then die young, and the garbage collector, which would otherwise take
 * as long as the printing, never copies them.
 */
function flattened(text: string): string {
  text.charCodeAt(0);
  return text;
}

function unshownAttributes(attributes: ReadonlyMap<string, Attribute>, shown: readonly string[]): NamedAttribute[] {
  return [...attributes].filter(([name]) => !shown.includes(name));
}

class OpWriter extends EntityWriter implements Printer {
  private lineBreak = "\n";
  private defaultDialect: string | undefined = "builtin";

  constructor(private readonly options: PrintOptions) {
    super();
  }

  op(op: Operation): string {
    const { results, definition } = op;
    const form = formOf(definition);
    let text = "";
    if (results.length === 1) text = `${results[0].printedName} = `;
    else if (results.length > 1) text = `${results[0].printedName.slice(0, -"#0".length)}:${results.length} = `;
    if (this.isGeneric(op, form)) text += this.genericForm(op);
    else text += (form.dialect === this.defaultDialect ? form.shortName : definition.name) + form.print!(op, this);
    return this.options.locations ? `${text} loc(${locationText(op.location)})` : text;
  }

  value(value: Value): string {
    return value.printedName || "<<UNKNOWN SSA VALUE>>";
  }

  values(values: readonly Value[]): string {
    return values.length === 1 ? this.value(values[0]) : values.map((value) => this.value(value)).join(", ");
  }

  typedValues(values: readonly Value[]): string {
    return `${this.values(values)} : ${this.types(typesOf(values))}`;
  }

  block(block: Block): string {
    return block.printedName;
  }

  successor(block: Block, operands: readonly Value[]): string {
    return operands.length > 0 ? `${block.printedName}(${this.typedValues(operands)})` : block.printedName;
  }

  newline(): string {
    return this.lineBreak;
  }

  region(region: Region, { entryArguments = true }: RegionOptions = {}): string {
    const { lineBreak, defaultDialect } = this;
    const { definition } = region.owner!;
    const { spec } = definition;
    const generic = this.isGeneric(region.owner!, formOf(definition));
    const implicit = generic ? undefined : spec.implicitTerminator;
    const inner = (this.lineBreak = `${lineBreak}  `);
    this.defaultDialect = spec.defaultDialect;
    let text = "{";
    let recent = "";
    let lines = 0;
    for (const block of region.blocks) {
      const isEntry = block === region.blocks[0];
      if (!isEntry || (entryArguments && block.arguments.length > 0) || (generic && !block.first)) {
        recent += lineBreak + this.label(block);
      }
      for (let op = block.first; op; op = op.next) {
        if (op.next || op.definition.name !== implicit || op.uses.length > 0 || op.attributes)
          recent += inner + this.op(op);
        if (++lines % linesPerPiece === 0 || (op.definition.regions.length > 0 && lineBreak === "\n")) {
          text += flattened(recent);
          recent = "";
        }
      }
    }
    this.lineBreak = lineBreak;
    this.defaultDialect = defaultDialect;
    return `${text}${recent}${lineBreak}}`;
  }

  attributeDictionary(op: Operation, shown: readonly string[] = [], others?: readonly PropertySlot[]): string {
    let entries: NamedAttribute[] | undefined = op.attributes?.size
      ? unshownAttributes(op.attributes, shown)
      : undefined;
    const slots = others ?? op.definition.properties;
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      if (!isSet(op, slot) || (!others && shown.includes(slot.name))) continue;
      (entries ??= []).push([slot.name, slot.codec.toAttribute(op.fields[slot.name])]);
    }
    return entries?.length ? this.dictionary(entries) : "";
  }

  private isGeneric({ fields }: Operation, form: CustomForm): boolean {
    return this.options.generic === true || !form.print || form.needsGenericForm?.(fields) === true;
  }

  private label({ printedName, arguments: values }: Block): string {
    const declared = values.map((value) => `${value.printedName}: ${this.type(value.type)}`).join(", ");
    return values.length > 0 ? `${printedName}(${declared}):` : `${printedName}:`;
  }

  private genericForm(op: Operation): string {
    const { operands, successors } = op;
    let text = `${quote(op.name)}(${this.values(operands)})`;
    if (successors.length > 0) text += `[${successors.map((block) => block.printedName).join(", ")}]`;
    const attributes: NamedAttribute[] = [...(op.attributes ?? [])];
    const properties = genericProperties(op, attributes);
    if (properties.length > 0) text += ` <${this.dictionary(properties)}>`;
    if (op.regions.length > 0) text += ` (${op.regions.map((region) => this.region(region)).join(", ")})`;
    if (attributes.length > 0) text += ` ${this.dictionary(attributes)}`;
    return `${text} : ${this.signature(typesOf(operands), typesOf(op.results))}`;
  }
}

/** Every property that has a value, default or not; only a flag that is off has none. */
function genericProperties(op: Operation, discardable: NamedAttribute[]): NamedAttribute[] {
  const { properties, operands, segmented } = op.definition;
  const entries: NamedAttribute[] = [];
  for (const { name, codec } of properties) {
    const value = op.fields[name];
    const attribute = value === undefined ? undefined : codec.toAttribute(value);
    if (!attribute || (value === false && codec.fromAttribute(attribute) !== false)) continue;
    (codec.discardable ? discardable : entries).push([name, attribute]);
  }
  if (segmented) {
    entries.push(["operandSegmentSizes", denseInt32s.toAttribute(operands.map((slot) => itemsOf(op, slot).length))]);
  }
  return entries;
}

function locationText(location: Location | undefined): string {
  if (!location) return "unknown";
  if (location.spelling !== undefined) return location.spelling;
  const { file, start } = locate(location);
  const { line, column } = file.position(start);
  return `${quote(encode(file.path))}:${line}:${column}`;
}
