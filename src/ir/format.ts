/**
 * The notation for an op's custom form. Text stands for itself, spaces included, except:
 *
 *     $name                    an operand, property, successor or region
 *     type($name)              the types of an operand or result
 *     signature($a, $b)        `(types of a and b) -> result types`; `signature()` has every operand
 *     attr-dict                whatever the rest does not show; also `attr-dict-with-keyword`
 *     prop-list                the properties that the rest does not show, as `<a = 1, b>`
 *     prop-dict                the same, as `<{a = 1 : i64, b}>`; either reads both forms
 *     custom(name)             a part written by hand
 *     ~                        nothing; parts two words that no space parts
 *     {{ ... }}                printed only if its first field is present
 *     {{ ... | ... }}          several such parts, which are read in any order
 *
 * A space follows the op's name unless the format starts with a bracket.
 */
import type { CustomSyntax, Fields, OpDefinition, PropertySlot, Slot, ValueSlot } from "./definition.ts";

export type Element = { space: boolean } & (
  | { readonly kind: "literal"; readonly text: string }
  | { readonly kind: "operand" | "operandType"; readonly slot: ValueSlot }
  | { readonly kind: "resultType"; readonly slot: ValueSlot }
  | { readonly kind: "property"; readonly slot: PropertySlot }
  | { readonly kind: "successor"; readonly slot: Slot }
  | { readonly kind: "region"; readonly position: number }
  | { readonly kind: "signature"; readonly slots: readonly ValueSlot[] }
  | { readonly kind: "attributes"; readonly keyword: boolean }
  | { readonly kind: "properties"; readonly braced: boolean }
  | { readonly kind: "custom"; readonly syntax: CustomSyntax<Fields> }
  | { readonly kind: "group"; readonly alternatives: readonly Alternative[] }
);

export interface Alternative {
  readonly elements: readonly Element[];
  /** The element whose presence decides whether it is printed. */
  readonly anchor: Element;
}

export interface Format {
  readonly elements: readonly Element[];
  /** The properties that `attr-dict` leaves out. */
  readonly shown: readonly string[];
  /** The rest, if they go to `attr-dict`. */
  readonly others: readonly PropertySlot[];
  /** The rest, if they go to `prop-list` or `prop-dict`. */
  readonly listed: readonly PropertySlot[];
  /** The parts written by hand that may hand a property back to `attr-dict`. */
  readonly partial: readonly CustomSyntax<Fields>[];
}

const TOKEN =
  /(\s*)(\{\{|\}\}|(?:type|signature)\((?:\$\w+(?:, )?)*\)|custom\(\w+\)|attr-dict[\w-]*|prop-(?:list|dict)|\$?\w+|->|\S)/g;

/** Gives all elements one layout, which V8 reads much faster than several. */
// prettier-ignore
const BLANK = {
  kind: undefined, space: undefined, text: undefined, slot: undefined, slots: undefined, position: undefined,
  keyword: undefined, braced: undefined, syntax: undefined, alternatives: undefined,
};

const formats = new WeakMap<OpDefinition, Format>();
const mainFormats = new WeakMap<OpDefinition, Format>();

/** Compiled on first use, so that start-up pays for no op that a run does not meet. */
export function formatOf(definition: OpDefinition, text: string): Format {
  const known = text === definition.spec.format ? formats : mainFormats;
  let format = known.get(definition);
  if (format) return format;
  format = new FormatCompiler(definition, text).compile();
  known.set(definition, format);
  return format;
}

class FormatCompiler {
  private readonly tokens: RegExpExecArray[];
  private readonly shown: string[] = [];
  private readonly partial: CustomSyntax<Fields>[] = [];
  private at = 0;

  constructor(
    private readonly definition: OpDefinition,
    private readonly text: string,
  ) {
    this.tokens = [...text.matchAll(TOKEN)];
  }

  compile(): Format {
    const elements = this.sequence();
    if (this.at < this.tokens.length) this.fail("an unbalanced group");
    if (elements.length > 0 && !/^(\{\{)?[([<]/.test(this.text)) elements[0].space = true;
    const rest = this.definition.properties.filter(({ name }) => !this.shown.includes(name));
    const [others, listed] = elements.some(({ kind }) => kind === "properties") ? [[], rest] : [rest, []];
    return { elements, shown: this.shown, others, listed, partial: this.partial };
  }

  private sequence(): Element[] {
    const elements: Element[] = [];
    while (this.at < this.tokens.length && !["|", "}}"].includes(this.tokens[this.at][2])) {
      const [, gap, token] = this.tokens[this.at++];
      if (token !== "~") elements.push({ ...BLANK, ...this.element(token, gap !== "") });
    }
    return elements;
  }

  private element(token: string, space: boolean): Element {
    const { operands, results, spec } = this.definition;
    const names = token.match(/(?<=\$)\w+/g) ?? [];
    if (token === "{{") return { kind: "group", space, alternatives: this.alternatives() };
    if (token.startsWith("$")) return this.field(token.slice(1), space);
    if (token.startsWith("attr-dict")) return { kind: "attributes", space, keyword: token !== "attr-dict" };
    if (token.startsWith("prop-")) return { kind: "properties", space, braced: token === "prop-dict" };
    if (token.startsWith("type(")) {
      const operand = operands.find(({ name }) => name === names[0]);
      if (operand) return { kind: "operandType", space, slot: operand };
      return { kind: "resultType", space, slot: this.find(results, names[0]) };
    }
    if (token.startsWith("signature(")) {
      const slots = names.length > 0 ? names.map((name) => this.find(operands, name)) : operands;
      return { kind: "signature", space, slots };
    }
    if (token.startsWith("custom(")) {
      const syntax = spec.custom?.[token.slice("custom(".length, -1)] ?? this.fail(`an unknown ${token}`);
      this.shown.push(...(syntax.fields ?? []));
      if (syntax.unshown) this.partial.push(syntax);
      return { kind: "custom", space, syntax };
    }
    return { kind: "literal", space, text: token };
  }

  private field(name: string, space: boolean): Element {
    const { operands, properties, successors, regions } = this.definition;
    const named = (slot: Slot): boolean => slot.name === name;
    if (regions.includes(name)) return { kind: "region", space, position: regions.indexOf(name) };
    if (operands.some(named)) return { kind: "operand", space, slot: this.find(operands, name) };
    if (successors.some(named)) return { kind: "successor", space, slot: this.find(successors, name) };
    this.shown.push(name);
    return { kind: "property", space, slot: this.find(properties, name) };
  }

  private alternatives(): Alternative[] {
    const alternatives: Alternative[] = [];
    do {
      const elements = this.sequence();
      const anchor = elements.find(({ kind }) => kind !== "literal") ?? this.fail("a group with no field");
      elements[0].space = false;
      alternatives.push({ elements, anchor });
    } while ((this.tokens[this.at++] ?? this.fail("an unclosed group"))[2] === "|");
    return alternatives;
  }

  private find<S extends Slot>(slots: readonly S[], name: string | undefined): S {
    return slots.find((slot) => slot.name === name) ?? this.fail(`an unknown field '${name}'`);
  }

  private fail(problem: string): never {
    throw new Error(`the format of ${this.definition.name} has ${problem}`);
  }
}
