/** Finds what qualified names and template ids mean. */
import { suggestion } from "../../../source/spelling.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { boolExpr, unknownExpr } from "../../model/build.ts";
import { unknownType, type Type } from "../../model/types.ts";
import type * as Cpp from "../../syntax/cpp-nodes.ts";
import { HINTS } from "../../syntax/hints.ts";
import { hasKind, typed } from "../../syntax/kinds.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { reportUndeclared } from "../expressions/names.ts";
import type { FunctionSet } from "../expressions/operands.ts";
import { misread } from "../readings.ts";
import { isAmbiguousIn, lookUp, lookUpIn, Scope, type Entity } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import {
  classScopeAround,
  declaredBefore,
  declaringScope,
  lastComponent,
  mayHaveMore,
  nameKey,
  qualifiedName,
} from "./scopes.ts";
import { dependentOf, dependentType, flattened, opaque, typeArgument } from "./templates/dependent.ts";
import { checkTypeAccess } from "./classes/access.ts";
import { aboutEnumeration, classOf, infoOf, type Overloads } from "./entities.ts";
import { isQuiet, quietly } from "./state.ts";

export type Resolved = Exclude<Entity, Overloads> | FunctionSet;

const isTemplate = (entity: Entity): boolean =>
  entity.kind.endsWith("-template") ||
  entity.kind === "concept" ||
  (entity.kind === "overloads" && entity.functions.some((one) => one.kind !== "function"));

/** Tests whether an entity may stand before `::`. */
const namesScope = ({ kind }: Entity): boolean =>
  kind === "type" || kind === "namespace" || kind === "class-template" || kind === "alias-template";

function scopeOfType(sema: Sema, type: Type, node: Syntax.Node): Scope | Type {
  const info = classOf(type);
  if (info && !info.type.record.complete) sema.cppState.unfinishedUses++;
  if (info && (info.type.record.complete || info.scope.names)) return info.scope;
  if (type.kind === "integer" && type.enumeration) return aboutEnumeration(type.enumeration).scope;
  if (type.kind === "unknown") return type;
  return sema.incomplete
    ? unknownType
    : sema.mistyped(node, `${quoted(type)} ${info ? "is incomplete" : "has no members"}`).type;
}

/**
 * Resolves the qualifier of a name to a scope, or to a type if it is dependent or unknown. With `until`, only the
 * components before that one count.
 */
export function resolveQualifier(
  sema: Sema,
  name: Cpp.QualifiedName | Syntax.PointerDeclarator,
  until?: Span,
): Scope | Type | undefined {
  let scope: Scope | Type | undefined = name.field("global") && sema.fileScope;
  for (const component of name.fields("scope")) {
    if (component.start === until?.start) break;
    const resolved: Resolved | undefined =
      component.kind === "decltype"
        ? { kind: "type", type: sema.cppRecursion.decltypeOf(sema, component), span: component }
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

export function reportMissing(sema: Sema, scope: Scope | undefined, key: string, node: Syntax.Node): void {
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

function applyArguments(sema: Sema, found: Entity, id: Cpp.TemplateId): Resolved | undefined {
  const list = id.field("arguments");
  const injected =
    found.kind === "type" && found.type.kind === "record" ? infoOf(found.type).instance?.template : undefined;
  const entity = injected ?? found;
  if (entity.kind === "type" && entity.type.kind === "unknown") {
    const instance = {
      form: "instance",
      template: typeArgument(entity.type),
      arguments: flattened(sema.cppRecursion.readArguments(sema, list.children)),
    } as const;
    return {
      ...entity,
      type: dependentOf(entity.type)?.form === "parameter" ? dependentType(instance) : opaque(sema, id),
    };
  }
  if (!isTemplate(entity)) {
    misread(sema, id, list.start, HINTS.less, `${quoted(nameKey(id))} is not a template`);
    return undefined;
  }
  const given = sema.cppRecursion.readArguments(sema, list.children);
  if (entity.kind === "class-template" || entity.kind === "alias-template")
    return { kind: "type", type: sema.cppRecursion.instantiateType(sema, entity, given, id), span: id };
  if (entity.kind === "concept") {
    const holds = sema.cppRecursion.satisfiesConcept(sema, entity, given, id);
    return { kind: "value", value: holds === undefined ? unknownExpr(id) : boolExpr(holds, id), span: id };
  }
  if (entity.kind === "variable-template")
    return (
      sema.cppRecursion.instantiateVariable(sema, entity, given, id) ?? {
        kind: "value",
        value: unknownExpr(id),
        span: id,
      }
    );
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

/** Resolves one component of a name, in `scope` if it has a qualifier. It returns undefined after an error. */
export function resolveComponent(
  sema: Sema,
  node: Syntax.Node,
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
  if (searched?.owner) sema.cppRecursion.assignmentOperators(sema, searched.owner);
  const filter = node.kind === "template_id" ? undefined : accept;
  const entity = scope ? lookUpIn(scope, key, filter) : lookUp(sema.scope, key, filter, node.start);
  if (!entity) {
    reportMissing(sema, scope, key, node);
    return undefined;
  }
  if (scope && entity.kind !== "type" && isQuiet(sema) && isAmbiguousIn(scope, key)) {
    sema.error("type", node, `several bases have a member ${quoted(key)}`);
    return undefined;
  }
  if (scope && entity.kind === "type") checkTypeAccess(sema, scope, key, entity, node);
  if (node.kind === "template_id") return applyArguments(sema, entity, node);
  if (isTemplate(entity) && isBeforeLess(node) && sema.frame.misreadings) {
    const opening = node.source.text.indexOf("<", node.end);
    misread(sema, node, opening, HINTS.arguments, "this template's arguments cannot be read");
    return undefined;
  }
  return entity.kind === "overloads"
    ? { kind: "functions", span: node, name: key, candidates: declaredBefore(entity.functions, node) }
    : entity;
}

export function resolveName(sema: Sema, name: SyntaxNode): Resolved | undefined {
  if (!hasKind(name, "qualified_name")) return resolveComponent(sema, typed(name), undefined);
  const resolved = resolveComponent(sema, name.field("name"), resolveQualifier(sema, name));
  return resolved?.kind === "functions" ? { ...resolved, span: name, qualified: true } : resolved;
}

/** Looks up a name, or one of its components, without applying its template arguments. It reports nothing. */
export function peekEntity(sema: Sema, name: Syntax.Node, component = lastComponent(name)): Entity | undefined {
  const scope =
    name.kind === "qualified_name" ? quietly(sema, () => resolveQualifier(sema, name, component)).result : undefined;
  if (!scope) return lookUp(sema.scope, nameKey(component), undefined, component.start);
  return scope instanceof Scope ? lookUpIn(scope, nameKey(component)) : undefined;
}

/** Says whether a name denotes a type or a value. It returns undefined if that cannot be known. */
export function natureOf(sema: Sema, name: Syntax.Node): "type" | "value" | undefined {
  const found = peekEntity(sema, name);
  const entity = found?.kind === "pack" ? found.elements[0] : found;
  if (found?.kind === "pack" && !entity)
    return found.span && "kind" in found.span && found.span.kind === "type_parameter" ? "type" : "value";
  return entity && (namesScope(entity) ? "type" : "value");
}

/** Returns the scope of which a declared name is a member, or undefined if its qualifier is unknown. */
export function homeOfName(sema: Sema, name: SyntaxNode): Scope | undefined {
  const scope = hasKind(name, "qualified_name") ? resolveQualifier(sema, name) : declaringScope(sema.scope);
  return scope instanceof Scope ? scope : undefined;
}
