/** Reads MLIR text, in custom or generic form, into ops. Whether they make sense is for the verifier to say. */
import { InputError } from "../../source/diagnostic.ts";
import { isOverflow } from "../../source/failure.ts";
import type { Span } from "../../source/text.ts";
import { AliasAttr, SplicedAttr, type NamedAttribute } from "../attributes.ts";
import { inferResultTypes } from "../builder.ts";
import type { OpDefinition } from "../definition.ts";
import type { Registry } from "../dialect.ts";
import { Type, type Attribute } from "../entity.ts";
import { formatOf } from "../format.ts";
import { createModule, ModuleOp } from "../module.ts";
import { Block, Operation, Region, Value, type Location } from "../operation.ts";
import { ALIAS_MENTION } from "./entities.ts";
import { FormatReader } from "./format.ts";
import { distribute, unknownDefinition } from "./generic.ts";
import { NameReader, UNRESOLVED } from "./names.ts";
import { Template } from "./repeats.ts";
import { EntityWriter } from "../print/entities.ts";
import { denseInt32s } from "../properties.ts";
import type { ArgumentDeclaration, OpState, Parser } from "../syntax.ts";
import { setSyntax, type Syntax } from "../versions.ts";

/**
 * Parses a module, or ops to be wrapped in one. Each op may be in either syntax, and the module has the syntax `main` if
 * any op needs that. This throws an `InputError` at the first fault.
 */
export function parseModule(input: Span, registry: Registry): Operation {
  const reader = new OpReader(input, registry);
  try {
    return reader.module();
  } catch (error) {
    if (isOverflow(error)) reader.fail("nested too deeply to read");
    throw error;
  }
}

/** The outcome of reading one op in one syntax, and the end of the last token that was read. */
interface Attempt {
  readonly outcome: OpState | InputError;
  readonly end: number;
}

/** The regions that have been read, by the position at which each starts. */
type ReadRegions = Map<number, { region: Region; end: number }>;

function isBetter(attempt: Attempt, other: Attempt): boolean {
  if (attempt.end !== other.end) return attempt.end > other.end;
  return other.outcome instanceof InputError && !(attempt.outcome instanceof InputError);
}

class OpReader extends NameReader implements Parser {
  /** The op whose regions are being read. At the top level there is none. */
  private owner: OpDefinition | undefined = undefined;
  /** The syntax to try first, which is that of the last op that fitted only one. */
  private syntax: Syntax = "llvm22";
  /** Whether some op has not fitted LLVM 22's syntax. */
  private needsMain = false;
  /** The regions of an op that may be read again in another syntax. Its regions are read only once. */
  private readRegions: ReadRegions | undefined = undefined;
  private depth = 0;
  private readonly unknown = new Map<string, OpDefinition>();
  private readonly templates = new Map<string, Template>();
  /** Aliases of locations are defined after their uses. */
  private readonly spelled: (Span & { spelling: string })[] = [];

  protected get parser(): Parser {
    return this;
  }

  module(): Operation {
    const module = createModule(this.span(this.position));
    this.inScope(true, () => {
      while (!this.atEnd) {
        if (this.next === "#" || this.next === "!") this.aliasDefinition();
        else if (this.at("{-#")) this.fail("file metadata and resources are not supported", this.position);
        else this.operation(module.body);
      }
    });
    this.resolveLocations();
    const { first, last } = module.body;
    const root = first === last && first?.is(ModuleOp) ? first.untyped : module;
    root.detach();
    setSyntax(root, this.needsMain ? "main" : "llvm22");
    return root;
  }

  region(entryArguments: readonly ArgumentDeclaration[] = []): Region {
    const { readRegions, position } = this;
    const known = readRegions?.get(position);
    if (known) {
      this.advanceTo(known.end);
      return known.region;
    }
    this.readRegions = undefined;
    this.depth++;
    const region = this.newRegion(entryArguments);
    this.depth--;
    this.readRegions = readRegions;
    readRegions?.set(position, { region, end: this.previousEnd });
    return region;
  }

  private newRegion(entryArguments: readonly ArgumentDeclaration[]): Region {
    const region = new Region();
    const start = this.position;
    if (!this.accept("{")) this.fail("expected '{' to begin a region");
    this.inScope(this.owner?.has("isolated") ?? false, () => {
      let block: Block | undefined;
      if (entryArguments.length > 0) {
        if (this.next === "^") this.fail("invalid block name in region with named arguments", this.position);
        block = region.append();
        for (const { name, type } of entryArguments) this.defineValue(name, block.addArgument(type), start);
      }
      while (!this.accept("}")) {
        if (this.next === "^") {
          block = region.append(this.label());
        } else {
          block ??= region.append();
          this.operation(block);
        }
      }
    });
    return region;
  }

  attributeDictionary(state: OpState, keyword?: "attributes"): void {
    if (keyword ? this.accept(keyword) : this.next === "{") this.store(state, this.dictionary());
  }

  skipLocation(): void {
    if (this.accept("loc")) this.brackets("(");
  }

  private label(): Block {
    const block = this.defineBlock();
    if (this.next === "(") {
      this.delimited("(", ")", () => {
        const start = this.position;
        const name = this.argumentName();
        this.expect(":");
        this.defineValue(name, block.addArgument(this.type()), start);
        this.skipLocation();
      });
    }
    this.expect(":");
    return block;
  }

  private operation(block: Block): void {
    const start = this.position;
    const names = this.next === "%" ? this.resultNames() : undefined;
    const op = this.repeatedOrNew();
    block.insert(op);
    if (!names) return;
    if (names.length === 1 && op.resultCount === 1) return this.defineValue(names[0], op.result, start);
    if (names.length !== op.results.length) {
      if (op.results.length === 0) this.fail("cannot name an operation with no results", start);
      this.fail(`operation defines ${op.results.length} results but was provided ${names.length} to bind`, start);
    }
    for (let position = 0; position < names.length; position++) {
      this.defineValue(names[position], op.results[position], start);
    }
  }

  private repeatedOrNew(): Operation {
    const start = this.position;
    const line = this.knownLine();
    const repeated = line && this.templates.get(line.key)?.instantiate(line.values, this.input.source, start);
    if (repeated) {
      this.advanceTo(line.end);
      if (this.atNextOp()) return repeated;
      repeated.erase();
      this.position = start;
    }
    const { owner } = this;
    const state = this.next === '"' ? this.genericForm() : this.customForm();
    this.owner = owner;
    const op = this.create(state);
    // A name without its dialect depends on the op around it.
    const hasFullName = state.end - start >= op.name.length;
    if (line && hasFullName && this.previousEnd <= line.end && this.position >= line.end) {
      const template = Template.of(op, line.values);
      if (template) this.templates.set(line.key, template);
    }
    return op;
  }

  /** Whether what comes next cannot be the rest of an op that runs over several lines. */
  private atNextOp(): boolean {
    const { next } = this;
    return next === "%" || next === "}" || next === "^" || next === '"' || this.peekKeyword().includes(".");
  }

  private resultNames(): string[] {
    const names: string[] = [];
    do {
      const name = this.argumentName();
      names.push(name);
      const count = this.accept(":") ? this.integer() : 1;
      if (count < 1 || count > this.text.length) this.fail("expected a number of results");
      for (let position = 1; position < count; position++) names.push(`${name}#${position}`);
    } while (this.accept(","));
    this.expect("=");
    return names;
  }

  private begin(definition: OpDefinition, start: number, end: number): OpState {
    this.owner = definition;
    return { definition, start, end, fields: {}, resultTypes: undefined, regions: [], attributes: new Map() };
  }

  private customForm(): OpState {
    const start = this.position;
    if (!this.peekKeyword()) this.fail(this.atEnd ? "expected '}'" : "expected operation name in quotes", start);
    const name = this.keyword();
    const { ops } = this.registry;
    const definition =
      ops.get(name) ??
      ops.get(`${this.owner?.spec.defaultDialect}.${name}`) ??
      ops.get(`builtin.${name}`) ??
      this.fail(`custom op '${name}' is unknown; write it in generic form to pass it through`, start);
    const { implicitTerminator, mainFormat } = definition.spec;
    const state = mainFormat ? this.inEitherSyntax(definition, start) : this.inSyntax("llvm22", definition, start);
    this.implyTypes(state);
    if (implicitTerminator !== undefined || definition.has("noTerminator")) this.completeBlocks(state);
    return state;
  }

  /** Reads what follows the name of an op. */
  private inSyntax(syntax: Syntax, definition: OpDefinition, start: number): OpState {
    const format = definition.formatIn(syntax);
    if (format === undefined) this.fail(`op '${definition.name}' has no custom assembly form`, start);
    const state = this.begin(definition, start, this.previousEnd);
    if (typeof format === "string") new FormatReader(this, definition, state).read(formatOf(definition, format));
    else format.parse(this, state);
    return state;
  }

  /** If the syntax that was tried first fails or leaves text over, this takes the one that gets further. */
  private inEitherSyntax(definition: OpDefinition, start: number): OpState {
    const { syntax, previousEnd: endOfName } = this;
    this.readRegions = definition.regions.length > 0 ? new Map() : undefined;
    let best = this.attempt(syntax, definition, start);
    if (best.outcome instanceof InputError || !(this.atNextOp() || this.at("loc"))) {
      const otherSyntax = syntax === "main" ? "llvm22" : "main";
      this.advanceTo(endOfName);
      const other = this.attempt(otherSyntax, definition, start);
      if (isBetter(other, best)) {
        best = other;
        this.syntax = otherSyntax;
        this.needsMain = true;
      }
      this.advanceTo(best.end);
    }
    this.readRegions = undefined;
    if (best.outcome instanceof InputError) throw best.outcome;
    return best.outcome;
  }

  private attempt(syntax: Syntax, definition: OpDefinition, start: number): Attempt {
    const { depth } = this;
    try {
      return { outcome: this.inSyntax(syntax, definition, start), end: this.previousEnd };
    } catch (error) {
      // A fault within one of the op's regions is a fault in either syntax.
      if (!(error instanceof InputError) || this.depth !== depth) throw error;
      return { outcome: error, end: this.previousEnd };
    }
  }

  /** Fills in the types that a custom form leaves to the definition. */
  private implyTypes(state: OpState): void {
    const { definition } = state;
    const same = definition.has("sameType") ? state.resultTypes?.[0] : undefined;
    for (const { name, arity, constraint } of definition.operands) {
      const field = state.fields[name];
      const type = constraint instanceof Type ? constraint : same;
      if (!field) {
        if (arity === "one") this.reject(state, `requires operand '${name}'`);
      } else if (type && Array.isArray(field)) for (const value of field) this.requireType(value, type);
      else if (type && field instanceof Value) this.requireType(field, type);
    }
    state.resultTypes ??= inferResultTypes(definition, state.fields);
    if (state.resultTypes.includes(UNRESOLVED)) this.reject(state, "takes its type from a value not yet defined");
  }

  private completeBlocks({ definition, regions }: OpState): void {
    const terminator = this.registry.ops.get(definition.spec.implicitTerminator ?? "");
    regions.forEach((region) => {
      const block = region.blocks.at(-1) ?? region.append();
      if (!terminator || block.terminator) return;
      block.insert(new Operation(terminator, {}, [], undefined));
    });
  }

  private genericForm(): OpState {
    const start = this.position;
    const name = this.string() || this.fail("empty operation name is invalid", start);
    const endOfName = this.previousEnd;
    const operands = this.delimited("(", ")", () => this.value());
    const successors = this.next === "[" ? this.delimited("[", "]", () => this.block()) : [];
    const properties = this.next === "<" ? this.between("<", ">", () => this.dictionary()) : [];
    const definition = this.registry.ops.get(name) ?? this.standIn(name, properties);
    const state = this.begin(definition, start, endOfName);
    this.store(state, properties);
    if (this.next === "(") state.regions.push(...this.delimited("(", ")", () => this.region()));
    this.attributeDictionary(state);
    this.expect(":");
    if (!this.at("(")) this.fail("expected function type");
    const { inputs, results } = this.signature();
    this.typed(operands, inputs);
    state.resultTypes = [...results];

    let sizes = definition.segmented ? (state.segmentSizes ?? definition.operands.map(() => 0)) : undefined;
    if (definition.spec.mainOperand && sizes?.length === definition.operands.length - 1) sizes = [...sizes, 0];
    const problem =
      distribute(state.fields, definition.operands, operands, "operand", sizes) ??
      distribute(state.fields, definition.successors, successors, "successor");
    if (problem) this.reject(state, problem);
    if (state.regions.length !== definition.regions.length && !definition.has("variadicRegions")) {
      this.reject(state, `requires ${definition.regions.length} regions, but found ${state.regions.length}`);
    }
    return state;
  }

  private standIn(name: string, properties: readonly NamedAttribute[]): OpDefinition {
    const key = JSON.stringify([name, properties.map(([key, { kind }]) => [key, kind.name])]);
    const definition = this.unknown.get(key) ?? unknownDefinition(name, properties);
    this.unknown.set(key, definition);
    return definition;
  }

  private store(state: OpState, entries: readonly NamedAttribute[]): void {
    const { properties, segmented } = state.definition;
    for (const [name, attribute] of entries) {
      const codec = properties.find((slot) => slot.name === name)?.codec;
      const wrong = (description: string): never =>
        this.reject(state, `attribute '${name}' failed to satisfy constraint: ${description}`);
      if (codec) state.fields[name] = codec.fromAttribute(attribute) ?? wrong(codec.description);
      else if (segmented && (name === "operandSegmentSizes" || name === "operand_segment_sizes")) {
        state.segmentSizes = denseInt32s.fromAttribute(attribute) ?? wrong(denseInt32s.description);
      } else state.attributes.set(name, attribute);
    }
  }

  private create(state: OpState): Operation {
    const { definition, fields, attributes, resultTypes = [] } = state;
    for (const { name, arity } of definition.properties) {
      if (arity === "one" && fields[name] === undefined) this.reject(state, `requires attribute '${name}'`);
    }
    let location: Location = this.span(state.start, state.end);
    if (this.accept("loc")) {
      const spelled = { ...location, spelling: this.brackets("(") };
      this.spelled.push(spelled);
      location = spelled;
    }
    const count = Math.max(definition.regions.length, state.regions.length);
    const regions =
      count === 0 ? undefined : Array.from({ length: count }, (_, at) => state.regions[at] ?? new Region());
    const op = new Operation(definition, fields, resultTypes, location, regions);
    // A terminator that was left out has the location of the op that implies it.
    for (const { blocks } of op.regions) {
      const end = blocks.at(-1)?.last;
      if (end) end.location ??= location;
    }
    if (attributes.size > 0) op.attributes = attributes;
    return op;
  }

  private reject({ definition, start }: OpState, problem: string): never {
    return this.fail(`'${definition.name}' op ${problem}`, start);
  }

  private resolveLocations(): void {
    const writer = new EntityWriter(false);
    // Within a location, another is written without its `loc(...)`.
    const textOf = (attribute: Attribute): string => {
      const inner = attribute.as(AliasAttr)?.value ?? attribute;
      const parts = inner.as(SplicedAttr)?.map((part) => (typeof part === "string" ? part : textOf(part)));
      return (parts?.join("") ?? writer.attribute(inner)).replace(/^loc\((.*)\)$/s, "$1");
    };
    for (const location of this.spelled) {
      location.spelling = location.spelling.replace(ALIAS_MENTION, (whole, alias?: string) => {
        if (alias === undefined) return whole;
        const attribute = this.attributeAliases.get(alias);
        return attribute ? textOf(attribute) : this.fail(`location alias '${alias}' was never defined`, location.start);
      });
    }
  }
}
