/** Analyses a declaration, and declares each of its names as a typedef, a function or a variable. */
import { decode } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Stmt } from "../../model/statements.ts";
import { withAlignment, type Type } from "../../model/types.ts";
import { declaratorsOf, declaredName } from "../../syntax/declarators.ts";
import { HINTS, type Hint } from "../../syntax/hints.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import type { Pieces } from "../../syntax/reader.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { transparentUnions } from "../expressions/calls.ts";
import { truthOf } from "../expressions/conversions.ts";
import { fullExpression, stringBytes } from "../expressions/expressions.ts";
import { declareName } from "../expressions/names.ts";
import { once } from "../readings.ts";
import { lookUp } from "../scope.ts";
import type { Sema } from "../sema.ts";
import { attributedType, attributesAfterStar, attributesAmong, type Attributes } from "./attributes.ts";
import { compatible } from "./compatibility.ts";
import { readDeclarator, type Declarator } from "./declarators.ts";
import { declareFunction } from "./functions.ts";
import { hasPlaceholder } from "./placeholders.ts";
import { readSpecifiers, TYPEDEF, type Specifiers } from "./specifiers.ts";
import { declareVariable } from "./variables.ts";

/** One name that a declaration declares, with its type, specifiers and attributes. */
export interface Declared extends Declarator {
  readonly name: SyntaxNode;
  readonly flags: number;
  readonly attributes: Attributes;
  /** The whole declaration or definition. */
  readonly whole: SyntaxNode;
}

export function staticAssertion(sema: Sema, node: Syntax.StaticAssertion): void {
  const condition = node.field("condition");
  if (requireInteger(sema, truthOf(sema, fullExpression(sema, condition)), "a static assertion's condition") !== 0n)
    return;
  const message = node.field("message");
  sema.error(
    "static-assertion",
    condition,
    `the static assertion fails${message ? `: ${decode(stringBytes(sema, message))}` : ""}`,
  );
}

export function fileAssembly(sema: Sema, node: Syntax.AsmStatement): void {
  const template = node.field("template");
  if (!template || node.field("output") || node.field("input"))
    sema.error("syntax", node, "'asm' outside a function takes only a string");
  else sema.assembly.push(stringBytes(sema, template));
}

export function declareTypedef(sema: Sema, { name, type: named, attributes }: Declared): void {
  const { text } = name;
  const type: Type = attributes.aligned ? withAlignment(named, attributes.aligned) : named;
  if (type.kind === "record") type.record.name ??= text;
  if (type.kind === "record" && attributes.transparent_union) transparentUnions.add(type.record);
  const earlier = sema.scope.own(text);
  if (earlier?.kind !== "type" || !compatible(earlier.type, type))
    declareName(sema, text, { kind: "type", type, span: name }, name);
}

/** Reads one declarator of a declaration. `owner` is the node that holds the declarator and its attributes. */
export function readDeclared(
  sema: Sema,
  whole: SyntaxNode,
  specifiers: Specifiers,
  owner: Syntax.InitDeclarator | Syntax.FunctionDefinition,
): Declared {
  const declarator = readDeclarator(sema, specifiers.type, owner.field("declarator"));
  const suffixes = (sema.cpp && declarator.parameters?.node?.children) || [];
  const starred = attributesAfterStar(owner.field("declarator"));
  const attributes = attributesAmong(sema, [...starred, ...suffixes, ...owner.children], specifiers.attributes);
  const name = declarator.name ?? owner;
  if (!specifiers.typed) sema.extension(name, "no type is given, so it is 'int'", "implicit-int");
  const { parameters, boundsQualifiers } = declarator;
  const type = attributedType(sema, declarator.type, attributes);
  return { type, name, parameters, boundsQualifiers, flags: specifiers.flags, attributes, whole };
}

/**
 * Returns the hint that corrects a declaration, if the parser took a value for its type, or took its type for the
 * declared name.
 */
function correction(
  sema: Sema,
  node: Syntax.Declaration,
  declarators: readonly Syntax.InitDeclarator[],
): Hint | undefined {
  const type = node.field("type");
  if (type) {
    const entity = lookUp(sema.scope, type.text);
    return (entity ? entity.kind !== "type" : declarators.length === 0) ? [type.start, HINTS.value] : undefined;
  }
  const name = declaredName(declarators[0]);
  const typed = node.children.some(({ kind }) => /^(primitive|record|enum|typeof|atomic|complex)_/.test(kind));
  return name && !typed && lookUp(sema.scope, name.text)?.kind === "type" ? [name.start, HINTS.type] : undefined;
}

/** Parses a declaration again if scope shows that the parser misread it. In a block, it may prove to be an expression. */
export function rereadDeclaration<Entry extends "statement" | "declaration">(
  sema: Sema,
  node: Syntax.Declaration,
  entry: Entry,
): Syntax.Declaration | Pieces[Entry] {
  if (node.first.kind === "primitive_type") return node;
  const hint = correction(sema, node, declaratorsOf(node));
  return (hint && sema.reader.piece(node, entry, [hint])) ?? node;
}

/** Adds to `out` the statements that a declaration needs, if it is in a block. */
export function declaration(sema: Sema, node: Syntax.Declaration | Syntax.BlockDeclaration, out: Stmt[]): void {
  if (sema.cpp) return sema.cpp.cppItem(sema, node, out);
  if (node.kind !== "declaration") return;
  const outer = sema.frame.extents;
  sema.frame.extents = out;
  once(sema, () => {
    const { children } = node;
    const declarators = declaratorsOf(node);
    const specifiers = readSpecifiers(sema, children, declarators.length === 0);
    for (const one of declarators) {
      const declared = readDeclared(sema, node, specifiers, one);
      const value = one.field("value");
      if (hasPlaceholder(specifiers.type) && !value)
        sema.error("syntax", declared.name, "an inferred type needs an initializer to take it from");
      if (declared.flags & TYPEDEF) declareTypedef(sema, declared);
      else if (declared.type.kind === "function") declareFunction(sema, declared, declared.type, false);
      else {
        declareVariable(sema, declared, value, out);
        continue;
      }
      if (value) sema.error("syntax", value, "only a variable may have an initializer");
    }
  });
  sema.frame.extents = outer;
}
