/** Finds what qualified names and template ids mean. */
import { suggestion } from "../../../source/spelling.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { boolExpr, unknownExpr } from "../../model/build.ts";
import { unknownType, type Type } from "../../model/types.ts";
import { HINTS } from "../../syntax/hints.ts";
import { reportUndeclared } from "../expressions/names.ts";
import type { FunctionSet } from "../expressions/operands.ts";
import { misread } from "../readings.ts";
import { declarationOffset, isAmbiguousIn, lookUp, lookUpIn, Scope, type Entity } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { instantiateType, instantiateVariable } from "./templates/class-templates.ts";
import { satisfiesConcept } from "./templates/constraints.ts";
import { dependentOf, dependentType, flattened, typeArgument } from "./templates/dependent.ts";
import { checkTypeAccess } from "./classes/access.ts";
import { assignmentOperators } from "./classes/special-members.ts";
import { classOf, enumerations, homeOf, infoOf, lineage, type Callable, type Overloads } from "./entities.ts";
import { decltypeOf } from "./declarations/specifiers.ts";
import { isQuiet, quietly } from "./state.ts";
import { opaque, readArguments } from "./templates/template-arguments.ts";

export type Resolved = Exclude<Entity, Overloads> | FunctionSet;

export const CONVERSION_KEY = "operator conversion";

export function isName({ kind }: SyntaxNode): boolean {
  return kind === "identifier" || kind === "qualified_name" || kind === "template_id" || kind === "operator_name";
}

export function lastComponent(name: SyntaxNode): SyntaxNode {
  return name.kind === "qualified_name" ? name.field("name")! : name;
}

/** The key under which a name's last component is declared. */
export function nameKey(name: SyntaxNode): string {
  if (name.kind === "identifier") return name.text;
  if (name.kind === "qualified_name" || name.kind === "template_id") return nameKey(name.field("name")!);
  if (name.kind === "destructor_name") return "~";
  return name.kind === "conversion_name" ? CONVERSION_KEY : name.text.replace(/\s+/g, "");
}

/** The scope to which a declaration made in this one belongs. */
export function declaringScope(scope: Scope): Scope {
  return scope.kind === "template" || scope.kind === "expansion" ? declaringScope(scope.parent!) : scope;
}

export function enclosingNamespace(scope: Scope): Scope {
  return scope.kind === "namespace" || !scope.parent ? scope : enclosingNamespace(scope.owner?.home ?? scope.parent);
}

/** For messages. Inline namespaces are left out. */
export function qualifiedName(home: Scope, name: string): string {
  if (home.owner) return `${home.owner.type.record.name ?? "(unnamed)"}::${name}`;
  if (home.kind !== "namespace" || home.name === undefined) return name;
  return qualifiedName(
    home.parent!,
    home.parent!.inlines?.includes(home) || !home.name ? name : `${home.name}::${name}`,
  );
}

const isTemplate = (entity: Entity): boolean =>
  entity.kind.endsWith("-template") ||
  entity.kind === "concept" ||
  (entity.kind === "overloads" && entity.functions.some((one) => one.kind !== "function"));

/** What may stand before `::`. */
const namesScope = ({ kind }: Entity): boolean =>
  kind === "type" || kind === "namespace" || kind === "class-template" || kind === "alias-template";

function scopeOfType(sema: Sema, type: Type, node: SyntaxNode): Scope | Type {
  const info = classOf(type);
  if (info && !info.type.record.complete) sema.cppState.unfinishedUses++;
  if (info && (info.type.record.complete || info.scope.names)) return info.scope;
  if (type.kind === "integer" && type.enumeration) return enumerations.get(type.enumeration)!.scope;
  if (type.kind === "unknown") return type;
  return sema.incomplete
    ? unknownType
    : sema.mistyped(node, `${quoted(type)} ${info ? "is incomplete" : "has no members"}`).type;
}

/** The scope that a name's qualifier stands for; a type, if that is unknown. With `until`, only the components before it count. */
export function resolveQualifier(sema: Sema, name: SyntaxNode, until?: SyntaxNode): Scope | Type | undefined {
  let scope: Scope | Type | undefined = name.field("global") && sema.fileScope;
  for (const component of name.fields("scope")) {
    if (component.start === until?.start) break;
    const resolved: Resolved | undefined =
      component.kind === "decltype"
        ? { kind: "type", type: decltypeOf(sema, component), span: component }
        : resolveComponent(sema, component, scope, namesScope);
    if (resolved?.kind === "namespace") scope = resolved.scope;
    else if (resolved?.kind === "type") scope = scopeOfType(sema, resolved.type, component);
    else
      scope = resolved
        ? sema.mistyped(component, `${quoted(component.text)} needs template arguments`).type
        : unknownType;
  }
  return scope;
}

/** Whether a class has a base or members that we could not read. */
export function mayHaveMore(scope: Scope): boolean {
  return scope.owner !== undefined && lineage(scope.owner).some((info) => info.type.record.partlyUnknown);
}

export function reportMissing(sema: Sema, scope: Scope | undefined, key: string, node: SyntaxNode): void {
  for (let around: Scope | undefined = scope ?? sema.scope; around; around = scope ? undefined : around.parent) {
    if (mayHaveMore(around)) return;
  }
  if (isQuiet(sema) && !sema.incomplete) return sema.error("undeclared", node, `${quoted(key)} is not declared`);
  if (!scope) return reportUndeclared(sema, key, node);
  if (sema.incomplete && !scope.owner) return;
  const name = qualifiedName(scope, key);
  const hint = suggestion(
    key,
    [scope, ...(scope.inlines ?? [])].flatMap((one) => [...(one.names?.keys() ?? []), ...(one.waiting?.keys() ?? [])]),
  );
  sema.error("undeclared", node, `${quoted(name)} is not declared${hint}`);
}

/** A template's body is analysed late, but its names mean what they did where it stands (C++17 17.6). */
export function declaredBefore(found: readonly Callable[], { start }: Span): readonly Callable[] {
  if (found.length < 2) return found;
  const earlier = found.filter((one) => homeOf(one).owner ?? declarationOffset(one) <= start);
  return earlier.length > 0 ? earlier : found;
}

export function classScopeAround(scope: Scope): Scope | undefined {
  return scope.owner ? scope : scope.parent && classScopeAround(scope.parent);
}

function applyArguments(sema: Sema, found: Entity, id: SyntaxNode): Resolved | undefined {
  const list = id.field("arguments")!;
  const injected =
    found.kind === "type" && found.type.kind === "record" ? infoOf(found.type).instance?.template : undefined;
  const entity = injected ?? found;
  if (entity.kind === "type" && entity.type.kind === "unknown") {
    const instance = {
      form: "instance",
      template: typeArgument(entity.type),
      arguments: flattened(readArguments(sema, list.children)),
    } as const;
    return {
      ...entity,
      type: dependentOf(entity.type)?.form === "parameter" ? dependentType(instance) : opaque(sema, id),
    };
  }
  if (!isTemplate(entity))
    return void misread(sema, id, list.start, HINTS.less, `${quoted(nameKey(id))} is not a template`);
  const given = readArguments(sema, list.children);
  if (entity.kind === "class-template" || entity.kind === "alias-template")
    return { kind: "type", type: instantiateType(sema, entity, given, id), span: id };
  if (entity.kind === "concept") {
    const holds = satisfiesConcept(sema, entity, given, id);
    return { kind: "value", value: holds === undefined ? unknownExpr(id) : boolExpr(holds, id), span: id };
  }
  if (entity.kind === "variable-template")
    return instantiateVariable(sema, entity, given, id) ?? { kind: "value", value: unknownExpr(id), span: id };
  return entity.kind === "overloads"
    ? {
        kind: "functions",
        span: id,
        name: nameKey(id),
        candidates: declaredBefore(entity.functions, id),
        templateArguments: given,
      }
    : undefined;
}

const LONE_LESS = /\s*<(?![<=])/y;

function isBeforeLess({ source, end }: Span): boolean {
  LONE_LESS.lastIndex = end;
  return LONE_LESS.test(source.text);
}

/** One component of a name, in a scope if it has a qualifier. Undefined after any error. */
export function resolveComponent(
  sema: Sema,
  node: SyntaxNode,
  scope: Scope | Type | undefined,
  accept?: (entity: Entity) => boolean,
): Resolved | undefined {
  const key = nameKey(node);
  if (scope && !(scope instanceof Scope)) {
    const member =
      node.kind === "template_id" ? opaque(sema, node) : dependentType({ form: "member", of: scope, name: key });
    return { kind: "type", type: scope === unknownType ? scope : member, span: node };
  }
  const searched = key === "operator=" ? (scope ?? classScopeAround(sema.scope)) : undefined;
  if (searched?.owner) assignmentOperators(sema, searched.owner);
  const filter = node.kind === "template_id" ? undefined : accept;
  const entity = scope ? lookUpIn(scope, key, filter) : lookUp(sema.scope, key, filter, node.start);
  if (!entity) return void reportMissing(sema, scope, key, node);
  if (scope && entity.kind !== "type" && isQuiet(sema) && isAmbiguousIn(scope, key))
    return void sema.error("type", node, `several bases have a member ${quoted(key)}`);
  if (scope && entity.kind === "type") checkTypeAccess(sema, scope, key, entity, node);
  if (node.kind === "template_id") return applyArguments(sema, entity, node);
  if (isTemplate(entity) && isBeforeLess(node) && sema.frame.misreadings) {
    return void misread(
      sema,
      node,
      node.source.text.indexOf("<", node.end),
      HINTS.arguments,
      "this template's arguments cannot be read",
    );
  }
  return entity.kind === "overloads"
    ? { kind: "functions", span: node, name: key, candidates: declaredBefore(entity.functions, node) }
    : entity;
}

export function resolveName(sema: Sema, name: SyntaxNode): Resolved | undefined {
  if (name.kind !== "qualified_name") return resolveComponent(sema, name, undefined);
  const resolved = resolveComponent(sema, name.field("name")!, resolveQualifier(sema, name));
  return resolved?.kind === "functions" ? { ...resolved, span: name, qualified: true } : resolved;
}

/** What a name or one of its components is declared as, before any template arguments. It reports nothing. */
export function peekEntity(sema: Sema, name: SyntaxNode, component = lastComponent(name)): Entity | undefined {
  const scope =
    name.kind === "qualified_name" ? quietly(sema, () => resolveQualifier(sema, name, component)).result : undefined;
  if (!scope) return lookUp(sema.scope, nameKey(component), undefined, component.start);
  return scope instanceof Scope ? lookUpIn(scope, nameKey(component)) : undefined;
}

/** Whether a name is a type's or a value's. Undefined if that cannot be known. */
export function natureOf(sema: Sema, name: SyntaxNode): "type" | "value" | undefined {
  const found = peekEntity(sema, name);
  const entity = found?.kind === "pack" ? found.elements[0] : found;
  if (found?.kind === "pack" && !entity)
    return found.span && "kind" in found.span && found.span.kind === "type_parameter" ? "type" : "value";
  return entity && (namesScope(entity) ? "type" : "value");
}

/** The scope of which a declared name is a member. Undefined, after any error, if that is unknown. */
export function homeOfName(sema: Sema, name: SyntaxNode): Scope | undefined {
  const scope = name.kind === "qualified_name" ? resolveQualifier(sema, name) : declaringScope(sema.scope);
  return scope instanceof Scope ? scope : undefined;
}

/** A member of the standard library, if its header has been included. */
export function standardEntity(sema: Sema, name: string): Entity | undefined {
  const std = sema.fileScope.own("std");
  return std?.kind === "namespace" ? lookUpIn(std.scope, name) : undefined;
}
