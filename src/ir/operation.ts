/** The IR's object graph: ops in blocks in regions, joined by SSA values that know their uses. */
import { known } from "../source/invariant.ts";
import type { Span } from "../source/text.ts";
import { dialectBit } from "./dialect-sets.ts";
import type { Fields, OpDefinition, Trait } from "./definition.ts";
import type { Attribute, Type } from "./entity.ts";

/** Where an op came from. `spelling` is the inside of a `loc(...)` that the input gave it. */
export interface Location extends Span {
  readonly spelling?: string;
}

type MutableFields = Record<string, unknown>;

/**
 * An empty array with the same V8 layout as other arrays of objects. V8 reads a frozen array, or a plain `[]` among
 * them, more slowly.
 */
const NO_VALUES: readonly never[] = [{} as never].slice(1);
const SINGLE = -1;

/** One operand of one op: a link in its value's list of uses. */
export class Use {
  next: Use | undefined = undefined;
  private previous: Use | undefined = undefined;
  /** The next operand of the same op. */
  nextOperand: Use | undefined = undefined;

  constructor(
    readonly owner: Operation,
    public field: string,
    public position: number,
    public value: Value,
  ) {
    this.link();
  }

  set(value: Value): void {
    this.unlink();
    this.value = value;
    this.link();
    const fields = this.owner.fields as MutableFields;
    if (this.position === SINGLE) fields[this.field] = value;
    else (fields[this.field] as Value[])[this.position] = value;
  }

  unlink(): void {
    if (this.previous) this.previous.next = this.next;
    else if (this.value.firstUse === this) this.value.firstUse = this.next;
    if (this.next) this.next.previous = this.previous;
    this.previous = undefined;
    this.next = undefined;
  }

  private link(): void {
    this.next = this.value.firstUse;
    if (this.next) this.next.previous = this;
    this.value.firstUse = this;
  }
}

export class Value {
  firstUse: Use | undefined = undefined;
  /** Scratch space for the printer. */
  printedName = "";

  /** The owner is the op whose result this is, or the block whose argument it is. */
  constructor(
    public type: Type,
    readonly owner: Operation | Block,
  ) {}

  get definingOp(): Operation | undefined {
    return this.owner instanceof Operation ? this.owner : undefined;
  }

  /** The defining op of a value that must be an op's result. */
  get producer(): Operation {
    if (this.owner instanceof Operation) return this.owner;
    throw new Error("expected an op's result, but got a block argument");
  }

  get block(): Block | undefined {
    return this.owner instanceof Operation ? this.owner.block : this.owner;
  }

  /** The value's number, if a constant op of any dialect defines it. */
  get constant(): bigint | undefined {
    const op = this.definingOp;
    return op?.definition.spec.integerValue?.(op.fields);
  }

  /** A snapshot of the value's uses, oldest first. */
  get uses(): Use[] {
    const uses: Use[] = [];
    for (let use = this.firstUse; use; use = use.next) uses.push(use);
    return uses.reverse();
  }

  get users(): Operation[] {
    return this.uses.map((use) => use.owner);
  }

  replaceUsesWith(value: Value, where?: (use: Use) => boolean): void {
    for (const use of this.uses) if (!where || where(use)) use.set(value);
  }
}

export function typesOf(values: readonly Value[]): Type[] {
  return values.map(typeOf);
}

const typeOf = (value: Value): Type => value.type;
const newValues = (types: readonly Type[], owner: Operation | Block): Value[] =>
  types.map((type) => new Value(type, owner));
const newRegion = (): Region => new Region();

export class Operation<F = Fields> {
  block: Block | undefined = undefined;
  previous: Operation | undefined = undefined;
  next: Operation | undefined = undefined;
  /** Attributes that are no part of the op's definition, such as `acc.declare`. */
  attributes: Map<string, Attribute> | undefined = undefined;
  /**
   * The first operand. The rest follow by `nextOperand`, in the order of the definition, since arrays would add a third
   * to a module's size.
   */
  firstOperand: Use | undefined = undefined;
  /** The first result, of an op that has one. */
  readonly result: Value;
  /** The list of results. For an op with a single result, it is created on first use. */
  private resultList: readonly Value[] | undefined;
  readonly regions: readonly Region[];

  /** Takes `fields` as its own. Use a `Builder`, which also infers result types and inserts the op. */
  constructor(
    readonly definition: OpDefinition<F>,
    readonly fields: F,
    resultTypes: readonly Type[],
    public location: Location | undefined,
    regions?: readonly Region[],
  ) {
    const self = this.untyped;
    const count = resultTypes.length;
    if (count === 1) {
      this.resultList = undefined;
      this.result = new Value(resultTypes[0], self);
    } else {
      this.resultList = count === 0 ? NO_VALUES : newValues(resultTypes, self);
      this.result = this.resultList[0];
    }
    const declared = definition.derived.regions;
    this.regions = regions ?? (declared.length === 0 ? NO_VALUES : declared.map(newRegion));
    for (let at = 0; at < this.regions.length; at++) this.regions[at].owner = self;
    this.adoptFields();
  }

  /** The same op, for code that handles ops of every kind. */
  get untyped(): Operation {
    return this as Operation<unknown> as Operation;
  }

  get name(): string {
    return this.definition.name;
  }

  get results(): readonly Value[] {
    this.resultList ??= [this.result];
    return this.resultList;
  }

  get resultCount(): number {
    return this.resultList === undefined ? 1 : this.resultList.length;
  }

  /** A snapshot of its operands' uses. */
  get uses(): readonly Use[] {
    const first = this.firstOperand;
    if (!first?.nextOperand) return first ? [first] : NO_VALUES;
    const uses: Use[] = [];
    for (let use: Use | undefined = first; use; use = use.nextOperand) uses.push(use);
    return uses;
  }

  get operands(): Value[] {
    return this.uses.map((use) => use.value);
  }

  get successors(): Block[] {
    return this.definition.successors.flatMap(({ name }) => this.untyped.fields[name] as Block | Block[]);
  }

  /** The entry block of the first region. */
  get body(): Block {
    return this.regions[0].blocks[0];
  }

  get parent(): Operation | undefined {
    return this.block?.region?.owner;
  }

  /** The block of an op that must be in one. */
  get parentBlock(): Block {
    return known(this.block, "an op's block");
  }

  /** The parent of an op that must have one. */
  get parentOp(): Operation {
    return this.parentBlock.parentOp;
  }

  /** The same op, which must be of that kind, like MLIR's `cast`. */
  cast<G>(definition: OpDefinition<G>): Operation<G> {
    const op = this.untyped;
    if (op.is(definition)) return op;
    throw new Error(`expected '${definition.name}', but got '${this.name}'`);
  }

  is<G>(definition: OpDefinition<G>): this is Operation<G> {
    return this.definition === (definition as unknown);
  }

  has(trait: Trait): boolean {
    return this.definition.has(trait);
  }

  /** Changes some fields, keeping use lists right. */
  set(changes: Partial<F>): void {
    this.definition.requireFields(changes);
    Object.assign(this.untyped.fields, changes);
    this.adoptFields();
  }

  /**
   * Turns the op into one of another kind that has the same results and regions, which is cheaper than replacing it.
   */
  become<G, I>(definition: OpDefinition<G, I>, fields: NoInfer<I>): void {
    const self = this as { definition: unknown; fields: unknown };
    self.definition = definition;
    self.fields = fields;
    this.adoptFields();
    this.block?.noteDialects(definition.dialectBit);
  }

  setAttribute(name: string, attribute: Attribute): void {
    this.attributes ??= new Map();
    this.attributes.set(name, attribute);
  }

  /** The nearest op around this one that passes the test. */
  closest(test: (op: Operation) => boolean): Operation | undefined {
    let op = this.parent;
    while (op && !test(op)) op = op.parent;
    return op;
  }

  /** Whether `inner` is this op or lies within it. */
  contains(inner: Operation | undefined): boolean {
    while (inner && inner !== this.untyped) inner = inner.parent;
    return inner !== undefined;
  }

  /** Visits the ops within this one, each before those within it unless `visit` says "skip". It may erase its op. */
  walk(visit: (op: Operation) => "skip" | void): void {
    const { regions } = this;
    for (let region = 0; region < regions.length; region++) {
      const { blocks } = regions[region];
      for (let block = 0; block < blocks.length; block++) {
        for (let op = blocks[block].first, next; op; op = next) {
          next = op.next;
          if (visit(op) !== "skip" && op.regions.length > 0) op.walk(visit);
        }
      }
    }
  }

  /**
   * Walks like `walk`, but visits only the ops of one dialect. It skips the regions and blocks that have never held
   * one.
   */
  walkDialect(dialect: string, visit: (op: Operation) => "skip" | void): void {
    this.walkWhere(dialectBit(dialect), (op) => (op.definition.dialect === dialect ? visit(op) : undefined));
  }

  /** If this is false, there is no op of the dialect within this one. */
  mayHold(dialect: string): boolean {
    return this.regions.some(({ dialects }) => dialects & dialectBit(dialect));
  }

  private walkWhere(dialects: number, visit: (op: Operation) => "skip" | void): void {
    const { regions } = this;
    for (let region = 0; region < regions.length; region++) {
      if (!(regions[region].dialects & dialects)) continue;
      const { blocks } = regions[region];
      for (let block = 0; block < blocks.length; block++) {
        if (!(blocks[block].dialects & dialects)) continue;
        for (let op = blocks[block].first, next; op; op = next) {
          next = op.next;
          const isSkipped = op.definition.dialectBit & dialects && visit(op) === "skip";
          if (!isSkipped && op.regions.length > 0) op.walkWhere(dialects, visit);
        }
      }
    }
  }

  /** The ops of one kind within this one, outer before inner. */
  collect<G>(definition: OpDefinition<G>): Operation<G>[] {
    const found: Operation<G>[] = [];
    this.walkWhere(definition.dialectBit, (op) => {
      if (op.is(definition)) found.push(op);
    });
    return found;
  }

  /** Takes the op out of its block, to be inserted elsewhere. */
  detach(): void {
    if (!this.block) return;
    if (this.previous) this.previous.next = this.next;
    else this.block.first = this.next;
    if (this.next) this.next.previous = this.previous;
    else this.block.last = this.previous;
    this.block = undefined;
    this.previous = undefined;
    this.next = undefined;
  }

  erase(): void {
    if (this.regions.length > 0) this.walk((op) => op.dropUses());
    this.dropUses();
    this.detach();
  }

  /** Gives the uses of its results to `values`, and erases it. */
  replaceWith(values: readonly Value[]): void {
    this.results.forEach((result, position) => result.replaceUsesWith(values[position]));
    this.erase();
  }

  private dropUses(): void {
    for (let use = this.firstOperand; use; use = use.nextOperand) use.unlink();
    this.firstOperand = undefined;
  }

  /** Makes a value the operand after `last`. The use that stands there is kept if it is of the same value. */
  private adopt(last: Use | undefined, field: string, position: number, value: Value): Use {
    const old = last === undefined ? this.firstOperand : last.nextOperand;
    if (old !== undefined && old.value === value) {
      old.field = field;
      old.position = position;
      return old;
    }
    const use = new Use(this.untyped, field, position, value);
    use.nextOperand = old;
    if (last === undefined) this.firstOperand = use;
    else last.nextOperand = use;
    return use;
  }

  private adoptFields(): void {
    const fields = this.fields as MutableFields;
    const { operands, defaulted } = this.definition.derived;
    let last: Use | undefined;
    for (let slot = 0; slot < operands.length; slot++) {
      const { name, arity } = operands[slot];
      const field = fields[name];
      if (arity !== "variadic") {
        if (field !== undefined) last = this.adopt(last, name, SINGLE, field as Value);
      } else if (field === undefined || (field as Value[]).length === 0) {
        fields[name] = NO_VALUES;
      } else {
        // A copy, since uses write into it and the caller may give the same array to another op.
        const values = (field as Value[]).slice();
        fields[name] = values;
        for (let at = 0; at < values.length; at++) last = this.adopt(last, name, at, values[at]);
      }
    }
    if (last === undefined) this.dropUses();
    else if (last.nextOperand !== undefined) {
      for (let stale: Use | undefined = last.nextOperand; stale; stale = stale.nextOperand) stale.unlink();
      last.nextOperand = undefined;
    }
    for (let slot = 0; slot < defaulted.length; slot++) fields[defaulted[slot].name] ??= defaulted[slot].fallback;
  }
}

export class Block {
  readonly arguments: Value[];
  region: Region | undefined = undefined;
  first: Operation | undefined = undefined;
  last: Operation | undefined = undefined;
  /** The dialects of the ops that it has ever held, at any depth. The region around it has these too. */
  dialects = 0;
  /** Scratch space for the printer. */
  printedName = "";

  constructor(argumentTypes: readonly Type[] = NO_VALUES) {
    this.arguments = argumentTypes.length === 0 ? [] : newValues(argumentTypes, this);
  }

  addArgument(type: Type): Value {
    const argument = new Value(type, this);
    this.arguments.push(argument);
    return argument;
  }

  /** A snapshot of the block's ops. */
  get ops(): Operation[] {
    const ops: Operation[] = [];
    for (let op = this.first; op; op = op.next) ops.push(op);
    return ops;
  }

  /** The region of a block that must be in one. */
  get parentRegion(): Region {
    return known(this.region, "a block's region");
  }

  /** The op around a block that must be in one. */
  get parentOp(): Operation {
    return known(this.parentRegion.owner, "a region's op");
  }

  /** The last op of a block that must not be empty, such as one that needs a terminator. */
  get lastOp(): Operation {
    return known(this.last, "a block's last op");
  }

  get terminator(): Operation | undefined {
    return this.last?.has("terminator") ? this.last : undefined;
  }

  /** Puts an op before `anchor`, or at the end, taking it from wherever it was. */
  insert(op: Operation, anchor?: Operation): void {
    if (anchor && anchor.block !== this)
      throw new Error(`cannot insert before '${anchor.name}', which has left its block`);
    op.detach();
    op.block = this;
    op.next = anchor;
    op.previous = anchor ? anchor.previous : this.last;
    if (op.previous) op.previous.next = op;
    else this.first = op;
    if (anchor) anchor.previous = op;
    else this.last = op;
    let dialects = op.definition.dialectBit;
    for (let at = 0; at < op.regions.length; at++) dialects |= op.regions[at].dialects;
    this.noteDialects(dialects);
  }

  noteDialects(dialects: number): void {
    if (!(dialects & ~this.dialects)) return;
    this.dialects |= dialects;
    this.region?.noteDialects(dialects);
  }
}

export class Region {
  blocks: Block[] = [];
  owner: Operation | undefined = undefined;
  /** The dialects of the ops that it has ever held, at any depth. The block around it has these too. */
  dialects = 0;

  noteDialects(dialects: number): void {
    this.dialects |= dialects;
    this.owner?.block?.noteDialects(dialects);
  }

  /** Appends a block that is in no region. */
  append(block: Block = new Block()): Block {
    block.region = this;
    this.blocks.push(block);
    this.noteDialects(block.dialects);
    return block;
  }

  /** Moves all of another region's blocks to the end of this one. */
  take(other: Region): void {
    for (const block of other.blocks) this.append(block);
    other.blocks = [];
  }
}
