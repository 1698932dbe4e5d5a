/** Reads the names of values and blocks, and joins each use to its definition, which may come later. */
import type { Type } from "../entity.ts";
import { Block, Value } from "../operation.ts";
import { EntityReader } from "./entities.ts";
import { typeText } from "../print/entities.ts";
import { OpaqueType } from "../types.ts";

/** The type of a value that has been used, but neither defined nor given a type. */
export const UNRESOLVED: Type = OpaqueType.get("<<unresolved>>");

const RESULT_NUMBER = /#\d+/y;
/** A module on one line must not be scanned again for each op. */
const LONGEST_REPEATED_LINE = 4000;

const withoutFirstNumber = (name: string): string => (name.endsWith("#0") ? name.slice(0, -2) : name);

interface BlockEntry {
  readonly block: Block;
  /** It is undefined once the block's label has been read. */
  firstUse: number | undefined;
}

/** The names that one region declares. */
interface Scope {
  readonly valueNames: string[];
  blocks?: Map<string, BlockEntry>;
}

export abstract class NameReader extends EntityReader {
  private defined = new Map<string, Value>();
  private readonly awaited = new Map<string, { placeholder: Value; firstUse: number }>();
  private lineEnd = -1;
  private scope: Scope = { valueNames: [] };

  value(): Value {
    const firstUse = this.position;
    let name = this.signedName("%", "SSA operand");
    if (this.next === "#" && this.position === this.previousEnd) name += this.match(RESULT_NUMBER) ?? "";
    name = withoutFirstNumber(name);
    const known = this.defined.get(name) ?? this.awaited.get(name)?.placeholder;
    if (known) return known;
    const placeholder = new Value(UNRESOLVED, new Block());
    placeholder.printedName = name;
    this.awaited.set(name, { placeholder, firstUse });
    return placeholder;
  }

  /** The rest of this line without the names of its values, and those values, if all of them have been defined. */
  protected knownLine(): { key: string; values: Value[]; end: number } | undefined {
    const { text, position } = this;
    if (this.lineEnd < position) this.lineEnd = (text.indexOf("\n", position) + 1 || text.length + 1) - 1;
    const end = this.lineEnd;
    if (end - position > LONGEST_REPEATED_LINE) return undefined;
    const line = text.slice(position, end);
    const values: Value[] = [];
    let key = "";
    let copied = 0;
    for (let at = line.indexOf("%"); at >= 0; at = line.indexOf("%", copied)) {
      key += line.slice(copied, at + 1);
      copied = this.endOfSignedName(position + at) - position;
      // The result's number stays out of the key too.
      if (line[copied] === "#") copied = this.endOfSignedName(position + copied) - position;
      const value = this.defined.get(withoutFirstNumber(line.slice(at, copied)));
      if (!value) return undefined;
      values.push(value);
    }
    return { key: key + line.slice(copied), values, end };
  }

  values(): Value[] {
    if (!this.at("%")) return [];
    const values = [this.value()];
    while (this.next === ",") {
      const comma = this.position;
      this.advanceTo(comma + 1);
      if (!this.at("%")) {
        this.position = comma;
        break;
      }
      values.push(this.value());
    }
    return values;
  }

  typed(values: readonly Value[], types: readonly Type[]): void {
    if (values.length !== types.length) {
      const counts = `got ${values.length} operands and ${types.length} types`;
      this.fail(`number of operands and types do not match: ${counts}`);
    }
    for (let position = 0; position < values.length; position++) this.requireType(values[position], types[position]);
  }

  protected requireType(value: Value, type: Type): void {
    if (value.type === UNRESOLVED) value.type = type;
    if (value.type === type) return;
    const types = `'${typeText(type)}' vs '${typeText(value.type)}'`;
    const use = this.text.lastIndexOf(value.printedName.replace(/#.*/, ""), this.previousEnd);
    this.fail(`use of value '${value.printedName}' expects different type than prior uses: ${types}`, use);
  }

  typedValue(): Value {
    const value = this.value();
    this.expect(":");
    this.requireType(value, this.type());
    return value;
  }

  typedValues(): Value[] {
    const values = this.values();
    if (values.length === 0) return values;
    this.expect(":");
    const types = [this.type()];
    while (types.length < values.length && this.accept(",")) types.push(this.type());
    this.typed(values, types);
    return values;
  }

  argumentName(): string {
    return this.signedName("%", "SSA identifier");
  }

  block(): Block {
    return this.blockEntry().block;
  }

  private blockEntry(): BlockEntry {
    const firstUse = this.position;
    const name = this.signedName("^", "block name");
    this.scope.blocks ??= new Map();
    const entry = this.scope.blocks.get(name) ?? { block: new Block(), firstUse };
    this.scope.blocks.set(name, entry);
    return entry;
  }

  successor(): { block: Block; operands: Value[] } {
    const block = this.block();
    return { block, operands: this.next === "(" ? this.between("(", ")", () => this.typedValues()) : [] };
  }

  /** Reads the name in a block's label. */
  protected defineBlock(): Block {
    const start = this.position;
    const entry = this.blockEntry();
    const name = this.text.slice(start, this.previousEnd);
    if (entry.firstUse === undefined) this.fail(`redefinition of block '${name}'`, start);
    entry.firstUse = undefined;
    return entry.block;
  }

  protected defineValue(name: string, value: Value, at: number): void {
    const { size } = this.defined;
    if (this.defined.set(name, value).size === size) this.fail(`redefinition of SSA value '${name}'`, at);
    this.scope.valueNames.push(name);
    value.printedName = name;
    const placeholder = this.awaited.size > 0 ? this.awaited.get(name)?.placeholder : undefined;
    if (!placeholder) return;
    if (placeholder.type !== UNRESOLVED && placeholder.type !== value.type) {
      const types = `has type '${typeText(value.type)}', but is used as '${typeText(placeholder.type)}'`;
      this.fail(`definition of SSA value '${name}' ${types}`, at);
    }
    placeholder.replaceUsesWith(value);
    this.awaited.delete(name);
  }

  /** Runs `read` in a region's scope. If it is `isolated`, nothing after it can define a value that it uses. */
  protected inScope(isolated: boolean, read: () => void): void {
    const { scope: outer, position: start } = this;
    const scope: Scope = { valueNames: [] };
    this.scope = scope;
    read();
    this.scope = outer;
    if (scope.valueNames.length === this.defined.size) this.defined = new Map();
    else for (const name of scope.valueNames) this.defined.delete(name);
    for (const { firstUse } of scope.blocks?.values() ?? []) {
      if (firstUse !== undefined) this.fail("reference to an undefined block", firstUse);
    }
    if (!isolated) return;
    for (const [name, { firstUse }] of this.awaited) {
      if (firstUse >= start) this.fail(`use of undeclared SSA value name '${name}'`, firstUse);
    }
  }
}
