/** Namespaces, their aliases, and `using`. */
import { unknownType } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { attributesAmong } from "../../declarations/attributes.ts";
import { declareName } from "../../expressions/names.ts";
import { lookUpIn, Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { addCallable, CONVERSION_KEY, declaringScope, nameKey } from "../scopes.ts";
import { about, enumerations, lineage, type ClassInfo } from "../entities.ts";
import { reportMissing, resolveComponent, resolveName, resolveQualifier } from "../lookup.ts";
import { expand } from "../templates/packs.ts";
import { assignmentOperators, constructorsOf } from "../classes/special-members.ts";
import { cppTypeSpecifier } from "./specifiers.ts";

/**
 * Returns the scope of a namespace, and declares the namespace if it is new. An unnamed namespace has the empty name.
 */
function openNamespace(sema: Sema, parent: Scope, name: string, node: Syntax.Node, inline: boolean): Scope {
  const earlier = parent.own(name) ?? parent.inlines?.map((inner) => inner.own(name)).find((one) => one);
  if (earlier?.kind === "namespace") return earlier.scope;
  const scope = new Scope("namespace", parent);
  scope.name = name;
  sema.within(parent, () => declareName(sema, name, { kind: "namespace", span: node, scope }, node));
  if (inline || name === "") {
    parent.inlines ??= [];
    parent.inlines.push(scope);
  }
  return scope;
}

const followsInline = ({ source, start }: Syntax.Node): boolean =>
  /\binline\s+$/.test(source.text.slice(Math.max(start - 16, 0), start));

export function namespaceDefinition(sema: Sema, node: Cpp.NamespaceDefinition): void {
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
  sema.within(scope, () => sema.cppRecursion.listedItems(sema, node.field("body").children));
  sema.leave();
}

/** Resolves the name of a namespace. For any other name it reports an error and returns undefined. */
function namespaceNamed(sema: Sema, name: Syntax.Node): Scope | undefined {
  const resolved =
    name.kind === "identifier"
      ? resolveComponent(sema, name, undefined, ({ kind }) => kind === "namespace")
      : resolveName(sema, name);
  if (resolved?.kind === "namespace") return resolved.scope;
  if (resolved && (resolved.kind !== "type" || resolved.type.kind !== "unknown"))
    sema.error("type", name, `${quoted(name.text)} is not a namespace`);
  return undefined;
}

export function namespaceAlias(sema: Sema, node: Cpp.NamespaceAliasDefinition): void {
  const span = node.field("name");
  const scope = namespaceNamed(sema, node.field("value"));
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

function useName(sema: Sema, name: Syntax.Node): void {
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

function useEnumerators(sema: Sema, name: Syntax.Node): void {
  const type = cppTypeSpecifier(sema, name);
  const info = type.kind === "integer" && type.enumeration ? enumerations.get(type.enumeration) : undefined;
  if (!info && type.kind !== "unknown") sema.error("type", name, `${quoted(type)} is not an enumeration`);
  for (const [text, entity] of info?.scope.names ?? []) declaringScope(sema.scope).set(text, entity);
}

export function usingDeclaration(sema: Sema, node: Cpp.UsingDeclaration): void {
  for (const name of node.fields("name")) {
    if (name.kind === "pack_expansion") expand(sema, name.first, () => useName(sema, name.first));
    else if (node.field("keyword")?.kind === "enum") useEnumerators(sema, name);
    else if (node.field("keyword")?.kind !== "namespace") useName(sema, name);
    else {
      const scope = namespaceNamed(sema, name);
      if (!scope) continue;
      sema.scope.usings ??= [];
      sema.scope.usings.push(scope);
    }
  }
}
