/** Reads an op's custom form by its format. */
import { unit } from "../attributes.ts";
import { pointerLike, type OpDefinition, type PropertySlot, type ValueSlot } from "../definition.ts";
import { Type } from "../entity.ts";
import { valuesIn } from "../fields.ts";
import type { Alternative, Element, Format } from "../format.ts";
import type { Value } from "../operation.ts";
import type { OpState, Parser } from "../syntax.ts";

/** The methods that a format needs beyond the `Parser` that hand-written syntax sees. */
export interface FormatInput extends Parser {
  position: number;
}

export class FormatReader {
  private readonly fields: Record<string, unknown>;
  /** The types that have been read for each result slot. */
  private resultTypes: (Type[] | undefined)[] | undefined;

  constructor(
    private readonly parser: FormatInput,
    private readonly definition: OpDefinition,
    private readonly state: OpState,
  ) {
    this.fields = state.fields;
  }

  read(format: Format): void {
    this.sequence(format.elements);
    const { definition, resultTypes, state } = this;
    if (!resultTypes || state.resultTypes) return;
    if (definition.results.length === 1) {
      state.resultTypes = resultTypes[0];
      return;
    }
    const inferred = definition.spec.inferResults?.(this.fields);
    state.resultTypes = definition.results.flatMap(({ arity, constraint }, position) => {
      const implied = arity === "one" && (constraint instanceof Type ? constraint : inferred?.[position]);
      return resultTypes[position] ?? (implied || []);
    });
  }

  private sequence(elements: readonly Element[], anchor?: Element): void {
    for (const element of elements) this.element(element, element === anchor);
  }

  /** The anchor of a group that has been entered is required, though its field is optional. */
  private element(element: Element, required: boolean): void {
    const { parser, fields, state } = this;
    switch (element.kind) {
      case "literal":
        return parser.expect(element.text);
      case "operand": {
        const { name, arity } = element.slot;
        if (arity === "variadic") fields[name] = parser.values();
        else if (arity === "one" || required || parser.at("%")) fields[name] = parser.value();
        return;
      }
      case "operandType":
        return this.operandTypes(element.slot);
      case "resultType": {
        const { arity } = element.slot;
        const present = arity === "one" || required || parser.atType();
        this.resultTypes ??= [];
        this.resultTypes[this.definition.results.indexOf(element.slot)] = present ? this.typesOf(element.slot) : [];
        return;
      }
      case "property":
        if (element.slot.arity === "one" || required || this.comesNext(element) !== false) this.property(element.slot);
        return;
      case "successor": {
        const { name, arity } = element.slot;
        if (arity === "one") fields[name] = parser.block();
        else fields[name] = parser.at("^") ? parser.list(() => parser.block()) : [];
        return;
      }
      case "region":
        state.regions[element.position] = parser.region();
        return;
      case "signature": {
        const { inputs, results } = parser.signature();
        const operands = element.slots.flatMap((slot) => this.operandsIn(slot));
        parser.typed(operands, inputs);
        state.resultTypes = [...results];
        return;
      }
      case "attributes":
        return parser.attributeDictionary(state, element.keyword ? "attributes" : undefined);
      case "properties":
        return this.properties();
      case "custom":
        return element.syntax.parse(parser, state);
      case "group":
        return this.group(element.alternatives);
    }
  }

  private operandsIn({ name }: ValueSlot): readonly Value[] {
    return valuesIn(this.fields, name);
  }

  private typesOf({ arity }: ValueSlot): Type[] {
    const { parser } = this;
    return arity === "variadic" ? parser.list(() => parser.type()) : [parser.type()];
  }

  private operandTypes(slot: ValueSlot): void {
    const { parser } = this;
    const values = this.operandsIn(slot);
    const types: Type[] = [];
    while (types.length < values.length && (types.length === 0 || parser.accept(","))) types.push(parser.type());
    // MLIR reads the type of a required operand as a type of its interface, so its parser finds this fault.
    if (slot.constraint === pointerLike && slot.arity === "one" && !types.every(pointerLike.test)) {
      parser.fail("invalid kind of type specified: expected a pointer-like type");
    }
    parser.typed(values, types);
  }

  private property({ name, codec }: PropertySlot): void {
    const { parser } = this;
    this.fields[name] = codec.inline
      ? codec.inline.parse(parser)
      : (codec.fromAttribute(parser.attribute()) ??
        parser.fail(`invalid kind of attribute specified: expected ${codec.description}`));
  }

  private properties(): void {
    const { parser } = this;
    if (!parser.accept("<")) return;
    if (parser.at("{")) parser.attributeDictionary(this.state);
    else parser.list(() => this.namedProperty());
    parser.expect(">");
  }

  /** Reads `name = value`, or the name of a flag. */
  private namedProperty(): void {
    const { parser, definition } = this;
    const key = parser.keyword();
    const slot = definition.properties.find(({ name }) => name === key);
    if (!slot) parser.fail(`'${definition.name}' has no property '${key}'`);
    else if (parser.accept("=")) this.property(slot);
    else this.fields[key] = slot.codec.fromAttribute(unit) ?? parser.fail("expected '='");
  }

  private group(alternatives: readonly Alternative[]): void {
    const { parser } = this;
    let seen: Alternative[] | undefined;
    for (let position = 0; position < alternatives.length; position++) {
      const alternative = alternatives[position];
      const { elements, anchor } = alternative;
      if (!this.opens(elements)) continue;
      const start = parser.position;
      if (seen?.includes(alternative)) {
        if (elements[0].kind !== "literal") continue;
        parser.fail(`\`${elements[0].text}\` clause can appear at most once in the expansion of the oilist directive`);
      }
      this.sequence(elements, anchor);
      if (alternatives.length === 1 || parser.position === start) continue;
      seen ??= [];
      seen.push(alternative);
      position = -1;
    }
  }

  /** A keyword decides alone. After punctuation, which several groups may start with, the next element decides. */
  private opens(elements: readonly Element[]): boolean {
    const { parser } = this;
    const [first, second] = elements;
    if (this.comesNext(first) === false) return false;
    if (first.kind !== "literal" || /^\w/.test(first.text) || !second) return true;
    const start = parser.position;
    parser.expect(first.text);
    const opens = this.comesNext(second) !== false || (first.text === "(" && parser.at(")"));
    parser.position = start;
    return opens;
  }

  /** Whether the element comes next. The answer is undefined if only reading the element can tell. */
  private comesNext(element: Element): boolean | undefined {
    const { parser } = this;
    switch (element.kind) {
      case "literal":
        return parser.at(element.text);
      case "operand":
        return parser.at("%");
      case "successor":
        return parser.at("^");
      case "region":
        return parser.at("{");
      case "operandType":
        return this.operandsIn(element.slot).length > 0;
      case "resultType":
        return parser.atType();
      case "property":
        return element.slot.codec.inline?.at?.(parser);
      default:
        return undefined;
    }
  }
}
