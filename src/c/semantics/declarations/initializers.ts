/** Matches the items in braces to the subobjects that they initialize, and flattens the result (C17 6.7.9). */
import { InputError } from "../../../source/diagnostic.ts";
import { known } from "../../../source/invariant.ts";
import type { Span } from "../../../source/text.ts";
import { convert, integerExpr, unknownExpr, wrapInteger } from "../../model/build.ts";
import type { Element, Expr, StringExpr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import {
  arrayOf,
  innermostElement,
  intType,
  isScalar,
  isVariablySized,
  type ArrayType,
  type Field,
  type Type,
} from "../../model/types.ts";
import { mayHaveEffects } from "../../model/walk.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { constantValue, requireInteger } from "../constants/evaluate.ts";
import { convertImplicitly } from "../expressions/conversions.ts";
import { operand, rvalue } from "../expressions/expressions.ts";
import { findMember } from "../expressions/members.ts";
import { knownParts, type Braces, type Designator, type Item, type Operand } from "../expressions/operands.ts";
import { substitutedName } from "../frame.ts";
import { quoted, type Sema } from "../sema.ts";

const LONGEST_RANGE = 2 ** 20;

function readDesignator(sema: Sema, node: Syntax.Designator | Syntax.Identifier): Designator | undefined {
  if (node.kind === "identifier" || node.kind === "field_designator")
    return { span: node, name: (node.first ?? node).text };
  const ends = node.children.map((end) => requireInteger(sema, rvalue(sema, end), "an array designator"));
  const [first, last] = [ends[0], ends.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  if (last - first >= LONGEST_RANGE)
    throw new InputError("limit", node, `a range may have at most ${LONGEST_RANGE} elements`);
  return { span: node, first: Number(first), last: Number(last) };
}

export function readBraces(sema: Sema, node: Syntax.InitializerList): Operand {
  const items: Item[] = [];
  let known = true;
  for (const child of node.children) {
    if (child.kind === "pack_expansion" && sema.cpp)
      items.push(...sema.cpp.expandOperands(sema, [child]).map((value) => ({ value })));
    else if (child.kind !== "initializer_pair") items.push({ value: operand(sema, child) });
    else {
      const designators = child.fields("designator").map((designator) => readDesignator(sema, designator));
      known &&= !designators.includes(undefined);
      items.push({
        designators: designators.filter((one) => one !== undefined),
        value: operand(sema, child.field("value")),
      });
    }
  }
  const braces: Braces = { kind: "braces", span: node, items };
  return known ? braces : unknownExpr(node, knownParts(braces));
}

/**
 * The initializers that an array or a record has received so far, by element or field number. The parts override
 * `whole`.
 */
export interface Tree {
  readonly kind: "tree";
  readonly type: Type;
  readonly whole?: Expr;
  parts: Parts;
}

/** The map is sparse, since a designator may name any element of a huge array. */
type Parts = Map<number, Tree | Expr>;

/** Returns one more than the highest index that has an initializer. */
export function extentOf({ parts }: Tree): number {
  let extent = 0;
  for (const at of parts.keys()) extent = Math.max(extent, at + 1);
  return extent;
}

/** A place among the direct subobjects of one aggregate. */
interface Cursor {
  readonly tree: Tree;
  at: number;
}

const newTree = (type: Type, whole?: Expr): Tree => ({ kind: "tree", type, whole, parts: new Map() });
const isUnion = (type: Type): boolean => type.kind === "record" && type.record.tag === "union";

/**
 * Returns the type of the subobject at a cursor, after skipping unnamed bit-fields. Returns undefined at the
 * aggregate's end.
 */
function subobjectType(cursor: Cursor): Type | undefined {
  const { type } = cursor.tree;
  if (type.kind === "array") return cursor.at < (type.length ?? Infinity) ? type.element : undefined;
  if (type.kind !== "record") return undefined;
  const { fields } = type.record;
  while (fields[cursor.at]?.bits && fields[cursor.at].name === undefined) cursor.at++;
  return fields[cursor.at]?.type;
}

function advance(cursor: Cursor): void {
  cursor.at = isUnion(cursor.tree.type) ? Infinity : cursor.at + 1;
}

function put({ tree, at }: Cursor, value: Tree | Expr): void {
  if (isUnion(tree.type)) tree.parts = new Map();
  tree.parts.set(at, value);
}

function charactersOf({ bytes, type, span }: StringExpr): Expr[] {
  const element = innermostElement(type).unqualified;
  if (element.kind !== "integer") return [];
  return Array.from({ length: bytes.length / element.size }, (_, at) => {
    const unit = [...bytes.slice(at * element.size, (at + 1) * element.size)];
    const value = unit.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte.charCodeAt(0)), 0n);
    return integerExpr(wrapInteger(value, element), element, span);
  });
}

/** Returns a cursor into the subobject at a cursor. The subobject keeps the initializers that it has. */
function descend(cursor: Cursor, type: Type): Cursor {
  const given = cursor.tree.parts.get(cursor.at);
  const tree = given?.kind === "tree" ? { ...given } : newTree(type, given?.kind === "string" ? undefined : given);
  // A range's elements share one tree, so each is copied before it changes.
  if (given?.kind === "tree" && shared.has(given.parts)) tree.parts = new Map(given.parts);
  if (given?.kind === "string") tree.parts = new Map(charactersOf(given).entries());
  put(cursor, tree);
  return { tree, at: 0 };
}

const shared = new WeakSet<object>();

/** Marks a tree as shared by the elements of a range. Returns how many elements it flattens to, and at least one. */
function share(value: Tree | Expr): number {
  if (value.kind !== "tree") return value.kind === "aggregate" ? value.elements.length + 1 : 1;
  shared.add(value.parts);
  let count = value.parts.size === 0 || value.whole ? 1 : 0;
  for (const part of value.parts.values()) count += share(part);
  return count;
}

const lengthOf = ({ bytes, type }: StringExpr): number => bytes.length / sizeOf(innermostElement(type));

function isStringFor(type: Type, value: Operand): value is StringExpr {
  if (value.kind !== "string" || type.kind !== "array" || type.element.kind !== "integer") return false;
  return type.element.size === sizeOf(innermostElement(value.type));
}

function fitString(sema: Sema, type: ArrayType, string: StringExpr): Expr {
  const given = lengthOf(string);
  const length = Math.min(type.length ?? given, given);
  if (length < given - 1) sema.extension(string.span, `the string is too long for ${quoted(type)}`);
  const bytes = string.bytes.slice(0, length * sizeOf(type.element));
  return { ...string, type: arrayOf(type.element.unqualified, length), category: "prvalue", bytes };
}

/** Whether an item initializes all of a subobject, and not just its first part. */
function fills(sema: Sema, type: Type, value: Operand): boolean {
  if (value.kind === "braces" || (type.kind !== "array" && type.kind !== "record")) return true;
  if (sema.cpp && type.kind === "record") return sema.cpp.initializesWhole(sema, type, value);
  return (
    isStringFor(type, value) ||
    ("type" in value && (value.type.unqualified === type.unqualified || value.type.kind === "unknown"))
  );
}

const innermost = (cursors: readonly Cursor[]): Cursor => cursors[cursors.length - 1];

/** Enters the subobject that the last designator has selected. */
function enterDesignated(cursors: Cursor[]): void {
  const cursor = innermost(cursors);
  cursors.push(descend(cursor, known(subobjectType(cursor), "the type of a designated subobject")));
}

/** Moves the cursors to the designated subobject. Returns the last index of a final range, or undefined after an error. */
function designate(sema: Sema, cursors: Cursor[], designators: readonly Designator[]): number | undefined {
  cursors.length = 1;
  let last = 0;
  for (const [position, designator] of designators.entries()) {
    if (position > 0) enterDesignated(cursors);
    const { type } = innermost(cursors).tree;
    if ("name" in designator) {
      const path = findMember(sema, type, designator.name, designator.span);
      if (!path) return undefined;
      for (const [depth, field] of path.entries()) {
        if (depth > 0) enterDesignated(cursors);
        const cursor = innermost(cursors);
        const holder = cursor.tree.type;
        if (holder.kind === "record") cursor.at = holder.record.fields.indexOf(field);
        last = cursor.at;
      }
    } else if (type.kind === "array" && designator.first >= 0 && designator.last < (type.length ?? Infinity)) {
      innermost(cursors).at = designator.first;
      last = designator.last;
    } else {
      if (type.kind !== "unknown") sema.error("type", designator.span, `${quoted(type)} has no such element`);
      return undefined;
    }
  }
  return last;
}

/** Expands a range that other designators follow into one item for each of its elements. */
function* withoutInnerRanges(item: Item): Iterable<Item> {
  const { designators = [], value } = item;
  const position = designators.slice(0, -1).findIndex((one) => "first" in one && one.last > one.first);
  const range = designators[position];
  if (position < 0 || "name" in range) return yield item;
  for (let at = range.first; at <= range.last; at++) {
    yield* withoutInnerRanges({
      designators: designators.with(position, { span: range.span, first: at, last: at }),
      value,
    });
  }
}

/** Charges the budget for the items that `withoutInnerRanges` creates, each of which is analysed separately. */
function payForInnerRanges(sema: Sema, { designators = [], value }: Item): void {
  const lengths = designators.map((one) => ("first" in one ? Math.max(one.last - one.first + 1, 1) : 1));
  const copies = lengths.slice(0, -1).reduce((product, length) => product * length, 1);
  if (copies === 1) return;
  sema.budget.require("repeated", copies * lengths[lengths.length - 1], value.span);
  sema.budget.spend("repeated", copies * writtenSize(value), value.span);
}

/** GCC evaluates a range's value once, and our elements would each evaluate it. */
function refuseRepeatedEffects(sema: Sema, { designators = [], value }: Item): void {
  const isRepeated = designators.some((one) => "first" in one && one.last > one.first);
  const hasEffects = (part: Expr): boolean => mayHaveEffects(part) && !constantValue(sema, part);
  if (isRepeated && knownParts(value).some(hasEffects))
    sema.diagnostics.unsupported(value.span, "a value with side effects for a range of elements");
}

function writtenSize(value: Operand): number {
  return value.kind === "braces" ? value.items.reduce((sum, item) => sum + writtenSize(item.value), 1) : 1;
}

/**
 * Assigns the items in braces to the subobjects of an aggregate.
 *
 * The cursors are a path from the whole object to the standard's "current object". An item that does not initialize the
 * whole subobject at the innermost cursor pushes a cursor into it, which is how inner braces may be omitted. A cursor
 * that reaches its aggregate's end is popped, and its parent advances. A designator rebuilds the path from the root, so
 * the items after it continue from the designated subobject. A later item replaces an earlier one in the tree, as the
 * standard requires.
 */
function fillTree(sema: Sema, type: Type, braces: Braces): Tree | Expr {
  const root = newTree(type);
  const cursors: Cursor[] = [{ tree: root, at: 0 }];
  for (const item of braces.items) {
    payForInnerRanges(sema, item);
    refuseRepeatedEffects(sema, item);
  }
  const items = braces.items.some((item) => item.designators)
    ? braces.items.flatMap((item) => [...withoutInnerRanges(item)])
    : braces.items;
  for (const { designators, value } of items) {
    const last = designators ? designate(sema, cursors, designators) : 0;
    if (last === undefined) return unknownExpr(braces.span, knownParts(braces));
    const ranged = innermost(cursors);
    let cursor = ranged;
    let target = subobjectType(cursor);
    while (target ? !fills(sema, target, value) : cursors.length > 1) {
      if (target) cursors.push(descend(cursor, target));
      else {
        cursors.pop();
        advance(innermost(cursors));
      }
      cursor = innermost(cursors);
      target = subobjectType(cursor);
    }
    if (!target) {
      if (sema.incomplete) return unknownExpr(braces.span, knownParts(braces));
      const message = `there are more initializers than ${quoted(type)} has room for`;
      if (sema.cpp) return sema.mistyped(value.span, message);
      sema.extension(value.span, message);
      if (!braces.items.some((item) => item.designators)) break;
      continue;
    }
    put(cursor, subobject(sema, target, value));
    if (designators && last > ranged.at) {
      const { parts } = ranged.tree;
      const first = known(parts.get(ranged.at), "the first element of a range");
      sema.budget.spend("repeated", (last - ranged.at) * share(first), value.span);
      while (ranged.at < last) parts.set(++ranged.at, first);
      cursors.length = cursors.indexOf(ranged) + 1;
      cursor = ranged;
    }
    advance(cursor);
  }
  return sema.cpp ? sema.cpp.completeTree(sema, root, braces.span) : root;
}

export function zeroOf(type: Type, span: Span): Expr {
  if (isScalar(type)) return convert(integerExpr(0, intType, span), type);
  return { kind: "aggregate", type: type.unqualified, category: "prvalue", span, elements: [] };
}

function subobject(sema: Sema, type: Type, value: Operand): Tree | Expr {
  if (type.kind === "unknown") return unknownExpr(value.span, knownParts(value));
  if (type.kind === "array" && isStringFor(type, value)) return fitString(sema, type, value);
  if (value.kind !== "braces") {
    const isNarrowed = substitutedName(sema) !== undefined && "type" in value && sema.cpp?.narrows(sema, value, type);
    if (isNarrowed)
      return sema.mistyped(value.span, `braces cannot narrow ${quoted(value.type)} to ${quoted(type)}`, value);
    if (type.kind !== "array") return convertImplicitly(sema, value, type);
    return sema.mistyped(value.span, "an array's initializer must be in braces", ...knownParts(value));
  }
  if (sema.cpp && type.kind !== "array") return sema.cpp.listInitialize(sema, type, value);
  const [first, second] = value.items;
  const plain = first && !first.designators;
  if (plain && !second && isStringFor(type, first.value)) return subobject(sema, type, first.value);
  if (!isScalar(type)) return fillTree(sema, type, value);
  if (first && !plain) return sema.mistyped(value.span, `${quoted(type)} has no parts to designate`);
  if (second && type.kind === "complex") {
    const [real, imaginary] = [first, second].map((item) => initialize(sema, type.element, item.value));
    return { kind: "complex", type: type.unqualified, category: "prvalue", span: value.span, real, imaginary };
  }
  if (second) sema.extension(second.value.span, `there are more initializers than ${quoted(type)} has room for`);
  return first ? subobject(sema, type, first.value) : zeroOf(type, value.span);
}

function flatten(given: Tree | Expr, offset: number, bits: Field["bits"], elements: Element[]): void {
  if (given.kind === "aggregate") {
    for (const element of given.elements) elements.push({ ...element, offset: offset + element.offset });
  } else if (given.kind !== "tree") elements.push({ offset, value: given, bits });
  else {
    const { type, whole, parts } = given;
    if (whole) flatten(whole, offset, undefined, elements);
    const stride = type.kind === "array" ? sizeOf(type.element) : 0;
    for (const [at, part] of [...parts].sort(([a], [b]) => a - b)) {
      const field = type.kind === "record" ? type.record.fields[at] : undefined;
      flatten(part, offset + (field?.offset ?? at * stride), field?.bits, elements);
    }
  }
}

/** Returns the prvalue that initializes an object. For an array of unknown size, its type has the deduced length. */
export function initialize(sema: Sema, type: Type, value: Operand): Expr {
  if (isVariablySized(type) && (value.kind !== "braces" || value.items.length > 0)) {
    // A length that comes from a missing header may be a constant.
    if (sema.incomplete) return unknownExpr(value.span, knownParts(value));
    return sema.mistyped(value.span, "a variable-length array cannot have an initializer", ...knownParts(value));
  }
  const given = subobject(sema, type, value);
  if (given.kind !== "tree" && given.kind !== "string") return given;
  if (type.kind === "array" && type.length === undefined && !type.extent) {
    type = arrayOf(type.element, given.kind === "tree" ? extentOf(given) : lengthOf(given));
  }
  return flattenTree(sema, type, given, value.span);
}

export function flattenTree(sema: Sema, type: Type, given: Tree | Expr, span: Span): Expr {
  const elements: Element[] = [];
  flatten(given, 0, undefined, elements);
  return {
    kind: "aggregate",
    type: type.unqualified,
    category: "prvalue",
    span,
    elements: sema.cpp ? sema.cpp.withCleanups(sema, elements) : elements,
  };
}

/** Initializes a C++ class that has no constructor to take the braces. */
export function initializeAggregate(sema: Sema, type: Type, braces: Braces): Expr {
  const given = fillTree(sema, type, braces);
  return given.kind === "tree" ? flattenTree(sema, type, given, braces.span) : given;
}
