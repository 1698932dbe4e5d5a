/** Tells a debugger where one function's variables are, and in which blocks of the source they can be seen. */
import { IntegerAttr } from "../ir/attributes.ts";
import type { Attribute } from "../ir/entity.ts";
import { argumentAttributesOf } from "../ir/functions.ts";
import { quote } from "../ir/literals.ts";
import { placeOf, placeOfSpan, type Place } from "../ir/location.ts";
import type { Operation, Value } from "../ir/operation.ts";
import { DESCRIBED, DESCRIBED_VALUE, type DescribedEntity } from "../source/debug.ts";
import { lastAtOrBefore, type Span } from "../source/text.ts";
import type { Body } from "./body.ts";
import type { Metadata } from "./metadata.ts";

export function positionIn(attribute: Attribute | undefined): number | undefined {
  const value = attribute?.as(IntegerAttr)?.value;
  return value === undefined ? undefined : Number(value);
}

/** Orders the places of one file. */
const rankOf = ({ line, column }: Place): number => line * 2 ** 24 + column;

interface Scope {
  readonly start: Place;
  readonly end: number;
  readonly parent: Scope | undefined;
  node?: string;
}

interface Local {
  readonly position: number;
  /** The variable's address if `isAddress` is set, and otherwise its value. */
  readonly value: Value;
  readonly isAddress: boolean;
  /** The place of the declaration, or undefined if the variable is visible in the whole function. */
  readonly place: Place | undefined;
}

export class Subprogram {
  private readonly scopes: Scope[] = [];
  private readonly starts: number[] = [];
  private readonly locals = new Map<Value, Local>();
  private readonly slots = new Map<Value, string>();
  /**
   * Maps each source variable to its own local, or else to its first copy. The type of a variable-length array refers
   * to the local that holds its length.
   */
  private readonly originals = new Map<number, Local>();

  constructor(
    private readonly metadata: Metadata,
    readonly node: string,
    private readonly path: string,
    private readonly definition: Operation,
    private readonly described: DescribedEntity | undefined,
    /** A kernel has the blocks and the variables of the function that it came from, but not its parameters. */
    private readonly isKernel: boolean,
  ) {
    if (!described) return;
    for (const span of described.scopes ?? []) this.addScope(span);
    const attributes = argumentAttributesOf(definition);
    definition.body.arguments.forEach((value, at) =>
      this.addLocal(attributes?.[at].find(([name]) => name === DESCRIBED)?.[1], value, true, undefined),
    );
    definition.walk((op) => {
      if (op.resultCount !== 1) return;
      const place = op.has("alloca") ? placeOf(op.location) : undefined;
      this.addLocal(op.attributes?.get(DESCRIBED), op.result, true, place);
      this.addLocal(op.attributes?.get(DESCRIBED_VALUE), op.result, false, undefined);
    });
  }

  /** Returns the `!dbg` suffix of an instruction. */
  location(place: Place | undefined): string {
    return `, !dbg ${this.locationNode(place)}`;
  }

  /**
   * Allocates a stack slot, at the function's start, for each local that has no fixed one. Without optimization, LLVM
   * tracks only variables in fixed slots.
   */
  start(body: Body): void {
    for (const { value, isAddress } of this.locals.values()) {
      const op = value.definingOp;
      if (isAddress && op?.has("alloca") && op.operands.every(({ constant }) => constant !== undefined)) continue;
      const slot = body.newName();
      body.add(`alloca ${body.type(value)}`, slot);
      this.slots.set(value, slot);
    }
    for (const argument of this.definition.body.arguments) this.declare(body, argument);
  }

  /** Writes the debug record of a value that stands for a variable. Call it just after the value's definition. */
  declare(body: Body, value: Value): void {
    const local = this.locals.get(value);
    if (!local) return;
    const slot = this.slots.get(value);
    if (slot) body.add(`store ${body.typed(value)}, ptr ${slot}`);
    const address = slot ?? body.name(value);
    const expression = `!DIExpression(${slot && local.isAddress ? "DW_OP_deref" : ""})`;
    body.addRecord(
      `#dbg_declare(ptr ${address}, ${this.variableNode(local)}, ${expression}, ${this.locationNode(local.place)})`,
    );
  }

  private addScope(span: Span): void {
    const start = placeOfSpan(span);
    const last = placeOfSpan({ source: span.source, start: Math.max(span.start, span.end - 1), end: span.end });
    if (start.path !== this.path || last.path !== this.path || rankOf(start) < (this.starts.at(-1) ?? 0)) return;
    this.scopes.push({ start, end: rankOf(last), parent: this.scopeAt(start) });
    this.starts.push(rankOf(start));
  }

  private addLocal(mark: Attribute | undefined, value: Value, isAddress: boolean, place: Place | undefined): void {
    const position = positionIn(mark);
    if (position === undefined) return;
    const local = { position, value, isAddress, place };
    this.locals.set(value, local);
    const declared = placeOfSpan(this.metadata.entity(position).span);
    if (!this.originals.has(position) || (place && rankOf(place) === rankOf(declared)))
      this.originals.set(position, local);
  }

  private scopeAt(place: Place): Scope | undefined {
    const rank = rankOf(place);
    let scope = this.scopes.at(lastAtOrBefore(this.starts, rank));
    while (scope && (rank < rankOf(scope.start) || rank > scope.end)) scope = scope.parent;
    return scope;
  }

  private blockNode(scope: Scope | undefined): string {
    if (!scope) return this.node;
    const { line } = scope.start;
    const fields = (): string => `scope: ${this.blockNode(scope.parent)}, file: ${this.metadata.file(this.path)}`;
    scope.node ??= this.metadata.add(`distinct !DILexicalBlock(${fields()}, line: ${line})`);
    return scope.node;
  }

  private scopeNode(place: Place | undefined): string {
    if (!place) return this.node;
    if (place.path === this.path) return this.blockNode(this.scopeAt(place));
    const file = this.metadata.file(place.path);
    return this.metadata.of(`!DILexicalBlockFile(scope: ${this.node}, file: ${file}, discriminator: 0)`);
  }

  private locationNode(place: Place | undefined): string {
    const { line = 0, column = 0 } = place ?? {};
    // LLVM keeps a column in 16 bits.
    const at = `line: ${line}, column: ${column < 2 ** 16 ? column : 0}`;
    return this.metadata.of(`!DILocation(${at}, scope: ${this.scopeNode(place)})`);
  }

  private variableNode(local: Local): string {
    const { metadata } = this;
    return metadata.lazily(local, () => {
      const { name, span, argument, type } = metadata.entity(local.position);
      const isOriginal = this.originals.get(local.position) === local && !this.isKernel;
      const isArgument = argument !== undefined && isOriginal && this.scopeNode(local.place) === this.node;
      const nodeAt = (position: number): string | undefined => {
        const original = this.originals.get(position);
        return original && this.variableNode(original);
      };
      const fields = [
        name ? `name: ${quote(name)}` : "flags: DIFlagArtificial",
        isArgument ? `arg: ${argument}` : [],
        `scope: ${this.scopeNode(local.place)}, ${metadata.source(placeOfSpan(span))}`,
        `type: ${type({ of: metadata.of, lazily: metadata.lazily, local: nodeAt })}`,
      ];
      return `distinct !DILocalVariable(${fields.flat().join(", ")})`;
    });
  }
}
