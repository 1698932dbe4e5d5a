/** Prints IR as MLIR text. The output is ASCII. */
import type { Buffer } from "node:buffer";
import { known } from "../../source/invariant.ts";
import type { NamedAttribute } from "../attributes.ts";
import type { CustomSyntax, Fields, OpDefinition, PropertySlot } from "../definition.ts";
import { valuesIn } from "../fields.ts";
import { formatOf, type Format } from "../format.ts";
import { quote } from "../literals.ts";
import { placeOf, placeOfSpan } from "../location.ts";
import { assignNames } from "./names.ts";
import { typesOf, type Block, type Location, type Operation, type Region, type Value } from "../operation.ts";
import { blockNames, FormatWriter } from "./format.ts";
import { Templates, UNKNOWN_VALUE } from "./templates.ts";
import { denseInt32s } from "../properties.ts";
import { isSet } from "../slots.ts";
import type { Printer, RegionOptions } from "../syntax.ts";
import { syntaxOf, type Syntax } from "../versions.ts";

export interface PrintOptions {
  /** By default, a module that was read is printed in the syntax that it had, and any other in LLVM 22's. */
  readonly syntax?: Syntax;
  /** `--mlir-print-op-generic` */
  readonly generic?: boolean;
  /** `--mlir-print-debuginfo` */
  readonly locations?: boolean;
  /** Whether locations are given by `#loc` aliases, and are shown for parameters too, as MLIR's tools show them. */
  readonly locationAliases?: boolean;
  /** `--mlir-pretty-debuginfo`: a location is `file:line:column`, which cannot be read back. */
  readonly prettyLocations?: boolean;
}

export function printModule(module: Operation, options?: PrintOptions): string {
  return moduleBytes(module, options).toString("latin1");
}

/** Returns the text of `printModule` as bytes, for writing to a file. */
export function moduleBytes(module: Operation, options: PrintOptions = {}): Buffer {
  const { generic = false, locations = false, prettyLocations = false, syntax = syntaxOf(module) } = options;
  assignNames(module, !generic);
  const aliases = locations && options.locationAliases && !prettyLocations ? new Map<string, string>() : undefined;
  return new OpWriter(syntax, generic, locations, prettyLocations, aliases).print(module);
}

/** Gives a function that prints single ops within `root`. Their values have the names that they now have in its text. */
export function opPrinter(root: Operation): (op: Operation) => string {
  assignNames(root, true);
  return (op) => new OpWriter(syntaxOf(root), false, false, false, undefined).printAlone(op);
}

/** How the ops of one definition are printed. Without a format or a syntax, that is in generic form. */
interface Form {
  readonly dialect: string;
  readonly shortName: string;
  readonly format: Format | undefined;
  readonly syntax: CustomSyntax<Fields> | undefined;
  readonly needsGenericForm: OpDefinition["spec"]["needsGenericForm"];
}

/** The forms, indexed by the id of the definition. */
type Forms = (Form | undefined)[];
const formsBySyntax: Record<Syntax, Forms> = { llvm22: [], main: [] };

function newForm(definition: OpDefinition, syntax: Syntax): Form {
  const { name, dialect, spec } = definition;
  const format = definition.formatIn(syntax);
  return {
    dialect,
    shortName: name.slice(dialect.length + 1),
    format: typeof format === "string" ? formatOf(definition, format) : undefined,
    syntax: typeof format === "string" ? undefined : format,
    needsGenericForm: spec.needsGenericForm,
  };
}

/** Stands for a region in what hand-written syntax gives. No byte string holds it. */
const REGION = "\u0100";

const genericSyntax: Pick<CustomSyntax<Fields>, "print"> = { print: genericForm };

class OpWriter extends FormatWriter implements Printer {
  private readonly templates = new Templates(this.out, (op, isShort) => this.writeInFull(op, isShort));
  private lineBreak = "\n";
  private defaultDialect: string | undefined = "builtin";
  /** The regions that the hand-written syntax at hand has asked for. */
  private asked: [region: Region, entryArguments: boolean][] | undefined = undefined;

  private readonly forms: Forms;

  constructor(
    readonly syntax: Syntax,
    private readonly generic: boolean,
    private readonly locations: boolean,
    private readonly prettyLocations: boolean,
    /** Maps the text of each location to its alias. */
    private readonly locationAliases: Map<string, string> | undefined,
  ) {
    super();
    this.forms = formsBySyntax[syntax];
  }

  private formOf(definition: OpDefinition): Form {
    const form = this.forms[definition.id] ?? newForm(definition, this.syntax);
    this.forms[definition.id] = form;
    return form;
  }

  print(module: Operation): Buffer {
    this.writeOp(module);
    this.out.add("\n");
    for (const [text, alias] of this.locationAliases ?? []) this.out.add(`${alias} = loc(${text})\n`);
    return this.out.after(this.aliasDeclarations);
  }

  printAlone(op: Operation): string {
    this.writeOp(op);
    return this.out.after("").toString("latin1");
  }

  value(value: Value): string {
    return value.printedName || UNKNOWN_VALUE;
  }

  values(values: readonly Value[]): string {
    let text = "";
    for (let at = 0; at < values.length; at++) text += (text && ", ") + this.value(values[at]);
    return text;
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

  region(region: Region, options?: RegionOptions): string {
    this.asked ??= [];
    this.asked.push([region, options?.entryArguments ?? true]);
    return REGION;
  }

  attributeDictionary(op: Operation, shown: readonly string[] = [], others?: readonly PropertySlot[]): string {
    const { fields, attributes } = op;
    let entries: NamedAttribute[] | undefined;
    if (attributes) {
      for (const entry of attributes) {
        if (shown.includes(entry[0])) continue;
        entries ??= [];
        entries.push(entry);
      }
    }
    const slots = others ?? op.definition.properties;
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      const value = fields[slot.name];
      if (value === undefined || !isSet(fields, slot) || (!others && shown.includes(slot.name))) continue;
      entries ??= [];
      entries.push([slot.name, slot.codec.toAttribute(value)]);
    }
    return entries ? this.dictionary(entries) : "";
  }

  private writeOp(op: Operation): void {
    const { out } = this;
    const { result } = op;
    if (result !== undefined) {
      const count = op.resultCount;
      out.add(count === 1 ? result.printedName : `${result.printedName.slice(0, -"#0".length)}:${count}`);
      out.add(" = ");
    }
    this.templates.write(op, this.formOf(op.definition).dialect === this.defaultDialect);
    if (this.locations) out.add(this.locationOf(op));
  }

  private locationOf({ location }: Operation): string {
    if (!this.prettyLocations) return ` loc(${this.aliased(locationText(location))})`;
    const place = placeOf(location);
    return place ? ` ${place.path}:${place.line}:${place.column}` : " [unknown]";
  }

  private aliased(text: string): string {
    const aliases = this.locationAliases;
    if (aliases && !aliases.has(text)) aliases.set(text, `#loc${aliases.size || ""}`);
    return aliases?.get(text) ?? text;
  }

  parameterLocation(op: Operation): string {
    return this.locationAliases ? ` loc(${locationText(op.location)})` : "";
  }

  private writeInFull(op: Operation, isShort: boolean): void {
    const form = this.formOf(op.definition);
    if (this.isGeneric(op, form)) return this.writeCustom(op, genericSyntax);
    this.out.add(isShort ? form.shortName : op.name);
    if (form.format) this.writeElements(op, form.format, form.format.elements);
    else this.writeCustom(op, known(form.syntax, "an op's custom syntax"));
  }

  protected writeCustom(op: Operation, syntax: Pick<CustomSyntax<Fields>, "print">): void {
    const text = syntax.print(op, this);
    const { asked, out } = this;
    if (!asked) return out.add(text);
    this.asked = undefined;
    const pieces = text.split(REGION);
    for (let at = 0; at < pieces.length; at++) {
      if (at > 0) this.writeRegion(...asked[at - 1]);
      out.add(pieces[at]);
    }
  }

  protected writeRegion(region: Region, entryArguments: boolean): void {
    const { blocks } = region;
    const owner = known(region.owner, "a region's op");
    const { out, lineBreak, defaultDialect } = this;
    const { definition } = owner;
    const generic = this.isGeneric(owner, this.formOf(definition));
    const implicit = generic || definition.spec.printsTerminator ? undefined : definition.spec.implicitTerminator;
    const inner = lineBreakAt(lineBreak.length + 2);
    this.lineBreak = inner;
    this.defaultDialect = definition.spec.defaultDialect;
    out.add("{");
    for (let at = 0; at < blocks.length; at++) {
      const block = blocks[at];
      if (at > 0 || (entryArguments && block.arguments.length > 0) || (generic && !block.first)) {
        out.add(lineBreak);
        out.add(this.label(block));
      }
      for (let op = block.first; op; op = op.next) {
        if (!op.next && op.definition.name === implicit && !op.firstOperand && !op.attributes) break;
        out.add(inner);
        this.writeOp(op);
      }
    }
    this.lineBreak = lineBreak;
    this.defaultDialect = defaultDialect;
    out.add(lineBreak);
    out.add("}");
  }

  private isGeneric(op: Operation, form: Form): boolean {
    return (
      this.generic || !(form.format ?? form.syntax) || form.needsGenericForm?.(op.fields, op, this.syntax) === true
    );
  }

  private label({ printedName, arguments: values }: Block): string {
    if (values.length === 0) return `${printedName}:`;
    return `${printedName}(${values.map((value) => `${value.printedName}: ${this.type(value.type)}`).join(", ")}):`;
  }
}

const lineBreaks: string[] = [];

function lineBreakAt(length: number): string {
  lineBreaks[length >> 1] ??= "\n".padEnd(length);
  return lineBreaks[length >> 1];
}

function genericForm(op: Operation, printer: Printer): string {
  const { operands, successors } = op;
  let text = `${quote(op.name)}(${printer.values(operands)})`;
  if (successors.length > 0) text += `[${blockNames(successors)}]`;
  const attributes: NamedAttribute[] = [...(op.attributes ?? [])];
  const properties = genericProperties(op, attributes, printer.syntax);
  if (properties.length > 0) text += ` <${printer.dictionary(properties)}>`;
  if (op.regions.length > 0) text += ` (${op.regions.map((region) => printer.region(region)).join(", ")})`;
  if (attributes.length > 0) text += ` ${printer.dictionary(attributes)}`;
  return `${text} : ${printer.signature(typesOf(operands), typesOf(op.results))}`;
}

/** Every property that has a value, default or not; only a flag that is off has none. */
function genericProperties(op: Operation, discardable: NamedAttribute[], syntax: Syntax): NamedAttribute[] {
  const { properties, operands, segmented } = op.definition;
  const entries: NamedAttribute[] = [];
  for (const { name, codec } of properties) {
    const value = op.fields[name];
    const attribute = value === undefined ? undefined : codec.toAttribute(value);
    if (!attribute || (value === false && codec.fromAttribute(attribute) !== false)) continue;
    (codec.discardable ? discardable : entries).push([name, attribute]);
  }
  if (segmented) {
    const sizes = operands.map((slot) => valuesIn(op.fields, slot.name).length);
    if (syntax === "llvm22" && op.definition.spec.mainOperand && sizes.at(-1) === 0) sizes.pop();
    entries.push(["operandSegmentSizes", denseInt32s.toAttribute(sizes)]);
  }
  return entries;
}

function locationText(location: Location | undefined): string {
  if (!location) return "unknown";
  if (location.spelling !== undefined) return location.spelling;
  const { path, line, column } = placeOfSpan(location);
  return `${quote(path)}:${line}:${column}`;
}
