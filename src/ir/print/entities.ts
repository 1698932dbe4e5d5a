/** Prints types and attributes, each once, and collects the aliases that they need. */
import { Interned } from "../../source/maps.ts";
import { FloatAttr, IntegerAttr, unit, type NamedAttribute } from "../attributes.ts";
import type { Attribute, Type } from "../entity.ts";
import { bareOrQuoted, floatLiteral } from "../literals.ts";
import type { EntityPrinter } from "../syntax.ts";
import { f64, FunctionType, i64 } from "../types.ts";

const byName = (one: NamedAttribute, other: NamedAttribute): number => (one[0] < other[0] ? -1 : 1);

export class EntityWriter implements EntityPrinter {
  /** A line for each alias, after the lines of those that it uses. */
  aliasDeclarations = "";
  private readonly texts = new Map<Type | Attribute, string>();
  private readonly keys = new Interned(bareOrQuoted);
  private readonly aliases = new Set<string>();
  /** The named types whose bodies are being printed. */
  private readonly open = new Set<Type | Attribute>();
  private references = 0;

  /** Without aliases the text stands alone, as a message needs. */
  constructor(private readonly useAliases = true) {}

  type(type: Type): string {
    return this.texts.get(type) ?? this.write(type, "!");
  }

  attribute(attribute: Attribute): string {
    return this.texts.get(attribute) ?? this.write(attribute, "#");
  }

  types(types: readonly Type[]): string {
    let text = "";
    for (let at = 0; at < types.length; at++) text += (text && ", ") + this.type(types[at]);
    return text;
  }

  signature(inputs: readonly Type[], results: readonly Type[]): string {
    return `(${this.types(inputs)}) -> ${this.resultTypes(results)}`;
  }

  resultTypes(results: readonly Type[]): string {
    return results.length === 1 ? this.resultType(results[0]) : `(${this.types(results)})`;
  }

  protected resultType(type: Type): string {
    return type.kind === FunctionType ? `(${this.type(type)})` : this.type(type);
  }

  element(attribute: Attribute): string {
    const float = attribute.as(FloatAttr);
    if (float?.type === f64 && Number.isFinite(float.value)) return floatLiteral(Number(float.value), f64);
    const integer = attribute.as(IntegerAttr);
    return integer?.type === i64 ? String(integer.value) : this.attribute(attribute);
  }

  dictionary(entries: readonly NamedAttribute[]): string {
    const sorted = entries.length > 1 ? entries.toSorted(byName) : entries;
    let text = "{";
    for (let at = 0; at < sorted.length; at++) {
      const entry = sorted[at];
      if (at > 0) text += ", ";
      text += this.keys.of(entry[0]);
      if (entry[1] !== unit) text += ` = ${this.attribute(entry[1])}`;
    }
    return `${text}}`;
  }

  private write(entity: Type | Attribute, sigil: string): string {
    const { name, spec } = entity.kind;
    if (spec.printReference && this.open.has(entity)) {
      this.references++;
      return qualify(sigil, name, spec.printReference(entity.params));
    }
    const referencesBefore = this.references;
    if (spec.printReference) this.open.add(entity);
    let text = qualify(sigil, name, spec.print(entity.params, this));
    this.open.delete(entity);
    const alias = this.useAliases ? spec.alias?.(entity.params) : undefined;
    if (alias !== undefined) text = this.declare(sigil + alias.replace(/\W/g, "_"), text);
    // Text that mentions an open type is right only inside that type.
    if (alias !== undefined || this.references === referencesBefore || this.open.size === 0)
      this.texts.set(entity, text);
    return text;
  }

  private declare(wanted: string, text: string): string {
    let alias = wanted;
    for (let count = this.aliases.size; this.aliases.has(alias); count++) alias = `${wanted}_${count}`;
    this.aliases.add(alias);
    this.aliasDeclarations += `${alias} = ${text}\n`;
    return alias;
  }
}

/** MLIR writes `#acc.name<...>` where it can, and `#acc<name ...>` where it must. A type may follow. */
function qualify(sigil: string, name: string, body: string): string {
  const dot = name.indexOf(".");
  if (dot < 0) return body;
  if (body === "" || body.startsWith("<") || body.startsWith(" : ")) return sigil + name + body;
  return `${sigil}${name.slice(0, dot)}<${name.slice(dot + 1)}${body}>`;
}

/** A type as a message shows it. */
export function typeText(type: Type): string {
  return new EntityWriter(false).type(type);
}
