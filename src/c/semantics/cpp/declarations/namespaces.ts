/** Namespaces, their aliases, and `using`. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { unknownType } from "../../../model/types.ts";
import { attributesAmong } from "../../declarations/attributes.ts";
import { declareName } from "../../expressions/names.ts";
import { lookUpIn, Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { listedItems } from "./declarations.ts";
import { about, enumerations, lineage, type ClassInfo } from "../entities.ts";
import { addCallable } from "./functions.ts";
import {
  CONVERSION_KEY,
  declaringScope,
  nameKey,
  reportMissing,
  resolveComponent,
  resolveName,
  resolveQualifier,
} from "../lookup.ts";
import { expand } from "../templates/packs.ts";
import { assignmentOperators, constructorsOf } from "../classes/special-members.ts";
import { cppTypeSpecifier } from "./specifiers.ts";

/** The unnamed namespace's name is empty. */
function openNamespace(sema: Sema, parent: Scope, name: string, node: SyntaxNode, inline: boolean): Scope {
  const known = parent.own(name) ?? parent.inlines?.map((inner) => inner.own(name)).find((one) => one);
  if (known?.kind === "namespace") return known.scope;
  const scope = Object.assign(new Scope("namespace", parent), { name });
  sema.within(parent, () => declareName(sema, name, { kind: "namespace", span: node, scope }, node));
  if (inline || name === "") (parent.inlines ??= []).push(scope);
  return scope;
}

const followsInline = ({ source, start }: SyntaxNode): boolean =>
  /\binline\s+$/.test(source.text.slice(Math.max(start - 16, 0), start));

export function namespaceDefinition(sema: Sema, node: SyntaxNode): void {
  const names = node.fields("name");
  const inline = node.source.text.startsWith("inline", node.start);
  const scope =
    names.length === 0
      ? openNamespace(sema, sema.scope, "", node, inline)
      : names.reduce(
          (parent, name) => openNamespace(sema, parent, name.text, name, inline || followsInline(name)),
          sema.scope,
        );
  const { visibility, tags } = attributesAmong(sema, node.children);
  if (tags) scope.abiTags = tags.length > 0 ? tags : [scope.name ?? ""];
  if (visibility) sema.visibleScopes.push({ span: node, visibility });
  sema.enter(node);
  sema.within(scope, () => listedItems(sema, node.field("body")!.children));
  sema.leave();
}

/** Undefined, after any error, if the name is not a namespace's. */
function namespaceNamed(sema: Sema, name: SyntaxNode): Scope | undefined {
  const resolved =
    name.kind === "identifier"
      ? resolveComponent(sema, name, undefined, ({ kind }) => kind === "namespace")
      : resolveName(sema, name);
  if (resolved?.kind === "namespace") return resolved.scope;
  if (resolved && (resolved.kind !== "type" || resolved.type.kind !== "unknown"))
    sema.error("type", name, `${quoted(name.text)} is not a namespace`);
  return undefined;
}

export function namespaceAlias(sema: Sema, node: SyntaxNode): void {
  const span = node.field("name")!;
  const scope = namespaceNamed(sema, node.field("value")!);
  sema.scope.set(span.text, scope ? { kind: "namespace", span, scope } : { kind: "type", type: unknownType, span });
}

function inheritConstructors(sema: Sema, info: ClassInfo, base: ClassInfo): void {
  info.inheritsConstructors = true;
  info.constructors.push(
    ...constructorsOf(sema, base).filter(
      (one) => one.kind !== "function" || (about(one).special ?? "default") === "default",
    ),
  );
}

function useName(sema: Sema, name: SyntaxNode): void {
  const here = declaringScope(sema.scope);
  const key = nameKey(name);
  if (name.kind !== "qualified_name") return sema.error("syntax", name, "'using' needs a qualified name");
  const from = resolveQualifier(sema, name);
  if (!(from instanceof Scope))
    return here.owner ? undefined : here.set(key, { kind: "type", type: unknownType, span: undefined });
  const last = name.fields("scope").at(-1);
  if (here.owner && from.owner && last && (key === nameKey(last) || key === from.owner.name))
    return inheritConstructors(sema, here.owner, from.owner);
  if (key === CONVERSION_KEY) return;
  if (from.owner) assignmentOperators(sema, from.owner);
  const entity = lookUpIn(from, key);
  if (!entity) return reportMissing(sema, from, key, name);
  // What a class makes public this way is taken to be public in its base too.
  for (const base of from.owner && here.owner?.access === "public" ? lineage(from.owner) : []) {
    for (const member of entity.kind === "overloads" ? entity.functions : [entity]) base.hidden.delete(member);
  }
  if (entity.kind === "overloads") for (const one of entity.functions) addCallable(sema, here, key, one);
  else here.set(key, entity);
  const tag = from.tags?.get(key);
  if (tag) here.setTag(key, tag);
}

function useEnumerators(sema: Sema, name: SyntaxNode): void {
  const type = cppTypeSpecifier(sema, name);
  const info = type.kind === "integer" && type.enumeration ? enumerations.get(type.enumeration) : undefined;
  if (!info && type.kind !== "unknown") sema.error("type", name, `${quoted(type)} is not an enumeration`);
  for (const [text, entity] of info?.scope.names ?? []) declaringScope(sema.scope).set(text, entity);
}

export function usingDeclaration(sema: Sema, node: SyntaxNode): void {
  for (const name of node.fields("name")) {
    if (name.kind === "pack_expansion") expand(sema, name.first!, () => useName(sema, name.first!));
    else if (node.field("keyword")?.kind === "enum") useEnumerators(sema, name);
    else if (node.field("keyword")?.kind !== "namespace") useName(sema, name);
    else {
      const scope = namespaceNamed(sema, name);
      if (scope) (sema.scope.usings ??= []).push(scope);
    }
  }
}
