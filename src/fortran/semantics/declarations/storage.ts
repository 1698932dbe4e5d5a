/** Lays out common blocks and equivalenced variables. */
import { alignUp } from "../../../ir/alignment.ts";
import type { Span } from "../../../source/text.ts";
import { automaticParts, entityLayout, integerValue, rootVariable, typeLayout } from "../../model/index.ts";
import type { Expr, Placement, StorageBlock, Variable } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { chargeFor } from "../constants/budget.ts";
import { writeInitial } from "../constants/bytes.ts";
import { selectedPositions } from "../constants/designators.ts";
import { constantExpression, notConstant } from "../expressions/index.ts";
import { isUnknown, type Names } from "../scope.ts";
import { bindingLabel } from "./entities.ts";

/** A common block or a namelist group: where it is first named, and its members. */
export interface GroupSyntax {
  readonly span: Span;
  readonly members: ast.Name[];
}

export interface StorageSyntax {
  readonly commons: Map<string, GroupSyntax>;
  readonly equivalences: ast.Argument[][];
  /** Each `/name/` in a `save` or `bind` statement. */
  readonly attributes: { readonly name: ast.GroupName; readonly bind?: ast.Arguments }[];
}

function place(variable: Variable, block: StorageBlock, offset: number): Placement {
  const storage = { block, offset };
  block.members.push(Object.assign(variable, { storage }));
  return storage;
}

/** Starts an equivalence with one member. */
function placeAlone(variable: Variable, span: Span, blocks: Set<StorageBlock>, scope: Names): Placement {
  const block: StorageBlock = {
    kind: "equivalence",
    name: "",
    span,
    scope,
    members: [],
    size: 0,
    alignment: 1,
    saved: false,
  };
  blocks.add(block);
  return place(variable, block, 0);
}

function canShareStorage(variable: Variable, span: Span, scope: Names): boolean {
  const { role, allocatable, name, crayPointer } = variable;
  if (role !== "local" || allocatable || crayPointer) {
    return !scope.fault(span, `'${name}' cannot be in a common block or an equivalence`);
  }
  const [part] = automaticParts(variable);
  // Other units have no automatic variables, so there it has been reported.
  if (part && scope.kind === "subprogram") notConstant(part, scope);
  return !part;
}

/** Lays the variables out one after another. */
export function commonBlock(name: string, span: Span, members: Iterable<Variable>, scope: Names): StorageBlock {
  const block: StorageBlock = { kind: "common", name, span, scope, members: [], size: 0, alignment: 1, saved: true };
  for (const variable of members) {
    const { size, alignment } = entityLayout(variable) ?? { size: 0, alignment: 1 };
    const { offset } = place(variable, block, alignUp(block.size, alignment));
    block.size = offset + size;
    block.alignment = Math.max(block.alignment, alignment);
  }
  return block;
}

function layOutCommon(name: string, { span, members: names }: GroupSyntax, scope: Names): StorageBlock {
  const members = new Set<Variable>();
  for (const member of names) {
    const variable = scope.own(member.text);
    if (variable?.kind !== "variable") scope.fault(member, `'${member.text}' is not a variable`);
    else if (variable.storage || members.has(variable))
      scope.fault(member, `'${member.text}' is already in a common block`, "redeclared");
    else if (canShareStorage(variable, member, scope)) members.add(variable);
  }
  return commonBlock(name, span, members, scope);
}

/** How far into its variable an element or substring starts, if that is constant. */
function byteOffset(expr: Expr): number | undefined {
  if (expr.kind === "variable") return 0;
  if (expr.kind === "element" && expr.base.kind === "variable") {
    const [position, size] = [selectedPositions(expr)?.[0], typeLayout(expr.type)?.size];
    return position === undefined || size === undefined ? undefined : position * size;
  }
  if (expr.kind !== "substring" || expr.type.category !== "character") return undefined;
  const [start, first] = [byteOffset(expr.base), expr.lower ? integerValue(expr.lower) : 1];
  return start === undefined || first === undefined ? undefined : start + (first - 1) * expr.type.kind;
}

/** The block that holds an object of an `equivalence` statement, and the object's offset there. */
function locate(node: ast.Argument, blocks: Set<StorageBlock>, scope: Names): Placement | undefined {
  const expr = constantExpression(node, scope);
  const [variable, offset] = [rootVariable(expr), byteOffset(expr)];
  if (isUnknown(expr)) return undefined;
  if (!variable || offset === undefined)
    return void scope.fault(node, "expected a variable, or a part of one with constant subscripts in bounds");
  if (!canShareStorage(variable, node, scope)) return undefined;
  const start = variable.storage ?? placeAlone(variable, node, blocks, scope);
  return { block: start.block, offset: start.offset + offset };
}

/**
 * Makes the objects of one equivalence set start at the same byte.
 *
 * Every variable belongs to one block. When two objects lie in different blocks, all members of one block move into the
 * other, shifted so that the objects coincide, which keeps every earlier equivalence. A common block never moves, and
 * offsets may be negative until `finish` shifts them.
 */
function joinSet(objects: readonly ast.Argument[], blocks: Set<StorageBlock>, scope: Names): void {
  let anchor: Placement | undefined;
  for (const node of objects) {
    let other = locate(node, blocks, scope);
    if (!anchor || !other) {
      anchor ??= other;
      continue;
    }
    if (other.block.kind === "common") [anchor, other] = [other, anchor];
    if (other.block === anchor.block || other.block.kind === "common") {
      if (other.block !== anchor.block || other.offset !== anchor.offset)
        scope.fault(node, "this contradicts where the variable already is");
      continue;
    }
    for (const member of other.block.members)
      place(member, anchor.block, member.storage.offset + anchor.offset - other.offset);
    blocks.delete(other.block);
  }
}

function finish(block: StorageBlock, scope: Names): StorageBlock {
  const { members } = block;
  const lowest = members.reduce((least, { storage }) => Math.min(least, storage.offset), 0);
  if (lowest < 0 && block.kind === "common")
    scope.fault(block.span, "an equivalence cannot extend a common block before its start");
  const done = block.kind === "common" ? block : { ...block, name: members.map(({ name }) => name).sort()[0] };
  for (const member of members) {
    const { size, alignment } = entityLayout(member) ?? { size: 0, alignment: 1 };
    member.storage = { block: done, offset: member.storage.offset - lowest };
    member.saved ||= done.saved;
    done.size = Math.max(done.size, member.storage.offset + size);
    done.alignment = Math.max(done.alignment, alignment);
  }
  return done;
}

export function layOutStorage({ commons, equivalences, attributes }: StorageSyntax, scope: Names): void {
  const blocks = new Set([...commons].map(([name, nodes]) => layOutCommon(name, nodes, scope)));
  for (const objects of equivalences) joinSet(objects, blocks, scope);
  for (const block of blocks) scope.storageBlocks.push(finish(block, scope));
  for (const { name, bind } of attributes) {
    const block = scope.storageBlocks.find((each) => each.kind === "common" && each.name === name.first?.text);
    if (block && bind) block.bindName = bindingLabel(bind, block.name, scope);
    else if (!block && !scope.incomplete) scope.fault(name, `there is no common block ${name.text}`, "undeclared");
  }
}

/**
 * Call this once all initial values are known. It saves each block that has a saved member, and builds the block's
 * image.
 */
export function initializeStorage(scope: Names): void {
  for (const block of scope.storageBlocks) {
    block.saved ||= block.members.some(({ saved }) => saved);
    for (const member of block.members) {
      member.saved = block.saved;
      const layout = member.initial && !isUnknown(member.initial) ? entityLayout(member) : undefined;
      if (!layout) continue;
      if (!block.image) chargeFor("bytes", block.size, member.span);
      const bytes = new Uint8Array(layout.size);
      if (!writeInitial(new DataView(bytes.buffer), 0, member.initial, member)) {
        scope.unsupported(member.span, "an initialized pointer in a common block");
      }
      // What `data` leaves out of one member is zero, and another may overlap it.
      block.image ??= new Uint8Array(block.size);
      const { image } = block;
      const { offset } = member.storage;
      for (let index = 0; index < bytes.length; index++) if (bytes[index] !== 0) image[offset + index] |= bytes[index];
    }
  }
}
