/** Struct and union specifiers, and their members. */
import { known } from "../../../source/invariant.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { layOut, sizeOf, type MemberDeclaration } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { RecordDefinition, RecordType, Type } from "../../model/types.ts";
import { declaratorsOf, hasBody } from "../../syntax/declarators.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { transparentUnions } from "../expressions/calls.ts";
import { fullValue } from "../expressions/expressions.ts";
import { memberPaths } from "../expressions/members.ts";
import { once } from "../readings.ts";
import { lookUpTag } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { attributedType, attributesAfterStar, attributesAmong, type Attributes } from "./attributes.ts";
import { staticAssertion } from "./declarations.ts";
import { readDeclarator, type Declarator } from "./declarators.ts";
import { packingAt, pragmaOutsideBlocks } from "./pragmas.ts";
import { readSpecifiers } from "./specifiers.ts";

function bitWidth(sema: Sema, node: SyntaxNode, type: Type, named: boolean): number | undefined {
  const width = requireInteger(sema, fullValue(sema, node), "a bit-field's width");
  if (width === undefined || type.kind === "unknown") return undefined;
  const [least, most] = [named ? 1 : 0, types.isBool(type) && !sema.cpp ? 1 : 8 * sizeOf(type)];
  if (type.kind === "integer" && width >= least && width <= most) return Number(width);
  const integer = type.kind === "integer";
  sema.error(
    "type",
    node,
    integer
      ? `this bit-field's width must be from ${least} to ${most}`
      : `a bit-field must be an integer, not ${quoted(type)}`,
  );
  return undefined;
}

/** Describes the member that one declarator declares, and checks its type and its width. */
export function dataMember(
  sema: Sema,
  node: Syntax.InitDeclarator,
  declarator: Declarator,
  attributes: Attributes,
): MemberDeclaration {
  const { name } = declarator;
  const span = name ?? node;
  let type = attributedType(sema, declarator.type, attributes);
  if (type.kind === "function" || !types.isComplete(type.kind === "array" ? type.element : type)) {
    type = sema.incomplete
      ? types.unknownType
      : sema.mistyped(span, `a member cannot have the type ${quoted(type)}`).type;
  } else if (types.isVariablySized(type)) {
    type =
      sema.incomplete || sema.diagnostics.errorCount > 0
        ? types.unknownType
        : sema.unsupported(span, "a member of variable length").type;
  }
  // With its default initializer, a bit-field's width is read as an assignment.
  const written = node.field("width");
  const widthNode = sema.cpp && written?.kind === "assignment_expression" ? written.first : written;
  const width = widthNode && bitWidth(sema, widthNode, type, name !== undefined);
  if (widthNode && width === undefined) type = types.unknownType;
  return { name: name?.text, type, span, width, aligned: attributes.aligned, packed: attributes.packed };
}

/** Returns the anonymous struct or union that a declaration without declarators declares, if there is one. */
export function anonymousMember(
  node: Syntax.Declaration,
  type: Type,
  { aligned, packed }: Attributes,
): MemberDeclaration[] {
  const isUnnamedDefinition = (child: Syntax.Node): boolean => hasBody(child) && !child.field("name");
  const anonymous = type.kind === "record" && node.children.some(isUnnamedDefinition);
  return anonymous ? [{ name: undefined, type, span: node, aligned, packed }] : [];
}

function readMembers(sema: Sema, node: Syntax.Node): MemberDeclaration[] {
  if (node.kind === "pragma") pragmaOutsideBlocks(sema, node);
  if (node.kind === "static_assertion") staticAssertion(sema, node);
  if (node.kind !== "declaration") return [];
  const { children } = node;
  const declarators = declaratorsOf(node);
  const { type, flags, attributes } = readSpecifiers(sema, children);
  if (flags) sema.error("syntax", node, "a member cannot have a storage class");
  if (declarators.length === 0) return anonymousMember(node, type, attributes);
  return declarators.map((one) =>
    dataMember(
      sema,
      one,
      readDeclarator(sema, type, one.field("declarator")),
      attributesAmong(sema, [...attributesAfterStar(one.field("declarator")), ...one.children], attributes),
    ),
  );
}

/** Reports repeated names and misplaced flexible arrays, and notes whether all members are known. */
export function checkMembers(sema: Sema, record: RecordDefinition, members: readonly MemberDeclaration[]): void {
  const seen = new Map<string, Span | undefined>();
  for (const member of members) {
    const { name, type, span } = member;
    const place = (): Span => known(span, "the position of a declared member");
    const inner = name === undefined && type.kind === "record" ? memberPaths(type.record).keys() : [];
    for (const one of name === undefined ? inner : [name]) {
      if (seen.has(one)) sema.redeclared(place(), `there is already a member ${quoted(one)}`, seen.get(one));
      seen.set(one, span);
    }
    if (type.kind === "array" && !types.isComplete(type) && member !== members.at(-1) && record.tag !== "union") {
      sema.error("type", place(), "only the last member may be an array without a length");
    }
    const element = types.innermostElement(type);
    record.partlyUnknown ||= element.kind === "unknown" || (element.kind === "record" && element.record.partlyUnknown);
  }
}

function defineRecord(sema: Sema, record: RecordDefinition, body: Syntax.MemberList, attributes: Attributes): void {
  const pack = packingAt(sema, body);
  const members = body.children.flatMap((child) => {
    if (!sema.damaged.has(child.start)) return readMembers(sema, child);
    record.partlyUnknown = true;
    return [];
  });
  checkMembers(sema, record, members);
  layOut(record, members, sema.target, { packed: attributes.packed, aligned: attributes.aligned, pack });
}

function definitionOf(tagged: Type): Span | undefined {
  if (tagged.kind === "record") return tagged.record.span;
  return tagged.kind === "integer" ? tagged.enumeration?.span : undefined;
}

/** Returns the type that a tag names or declares. If `declares` is true, only a type of the current scope matches. */
function taggedRecord(
  sema: Sema,
  tag: RecordDefinition["tag"],
  name: SyntaxNode,
  declares: boolean,
  body: SyntaxNode | undefined,
): RecordType {
  const { text } = name;
  const known = declares ? sema.scope.tags?.get(text) : lookUpTag(sema.scope, text);
  if (known?.kind === "record" && known.record.tag === tag && !(body && known.record.complete)) return known;
  if (known) {
    const again = known.kind === "record" && known.record.tag === tag;
    sema.redeclared(
      name,
      again ? `${quoted(known)} is already defined` : `${quoted(text)} is the tag of ${quoted(known)}`,
      definitionOf(known),
    );
  }
  const type = types.newRecord(tag, text, name);
  if (!known) sema.scope.setTag(text, type);
  return type;
}

export function recordSpecifier(
  sema: Sema,
  node: Syntax.RecordSpecifier,
  trailing: readonly Syntax.AttributeSpecifier[],
  alone: boolean,
): Type {
  const defined = sema.definedTypes.get(node.start);
  if (defined) return defined;
  const tag = node.field("keyword").kind;
  const [name, body] = [node.field("name"), node.field("body")];
  const type = name
    ? taggedRecord(sema, tag, name, alone || body !== undefined, body)
    : types.newRecord(tag, undefined, node);
  if (!body) return type;
  // Only C++ defers a body, and it defines its classes itself.
  if (body.kind !== "member_list") return type;
  if (sema.frame.misreadings) sema.definedTypes.set(node.start, type);
  const attributes = attributesAmong(sema, [...node.children, ...trailing]);
  type.record.span = name ?? node;
  sema.enter(node);
  once(sema, () => defineRecord(sema, type.record, body, attributes));
  sema.leave();
  if (attributes.transparent_union) transparentUnions.add(type.record);
  return attributedType(sema, type, attributes);
}
