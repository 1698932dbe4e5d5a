/** The items of a namespace, a class or a block that declare something. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { variableExpr } from "../../../model/build.ts";
import type { Stmt } from "../../../model/statements.ts";
import { voidType, type Type } from "../../../model/types.ts";
import { declaratorsOf, declaredName, innermostDeclarator } from "../../../syntax/declarators.ts";
import { HINTS } from "../../../syntax/hints.ts";
import {
  declareTypedef,
  fileAssembly,
  readDeclared,
  staticAssertion,
  type Declared,
} from "../../declarations/declarations.ts";
import { typeName } from "../../declarations/declarators.ts";
import { dropPendingRoutines } from "../../acc/directives.ts";
import { attributedType, attributesAmong, NO_ATTRIBUTES } from "../../declarations/attributes.ts";
import { pragmaOutsideBlocks } from "../../declarations/pragmas.ts";
import { hiddenStatic } from "../../declarations/variables.ts";
import { memberPaths, selectField } from "../../expressions/members.ts";
import { declareName } from "../../expressions/names.ts";
import { once } from "../../readings.ts";
import { anonymousMember } from "../../declarations/records.ts";
import { Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { EXTERN, FRIEND, readSpecifiers, STATIC, TYPEDEF, type Specifiers } from "../../declarations/specifiers.ts";
import { declareAnonymousMember, declareDataMember } from "../classes/classes.ts";
import { enumerations, infoOf, type Access } from "../entities.ts";
import { defaultInitialize } from "../overloading/initialization.ts";
import { explicitInstantiation } from "../templates/explicit-instances.ts";
import { newGuide } from "../templates/guides.ts";
import { declareCppFunction } from "./functions.ts";
import { declaringScope, isName, lastComponent, nameKey, natureOf, resolveQualifier } from "../lookup.ts";
import { defineAutomatic } from "./initializers.ts";
import { namespaceAlias, namespaceDefinition, usingDeclaration } from "./namespaces.ts";
import { declareTemplate, noteFriend, templateDeclaration } from "../templates/templates.ts";
import { inventedParameters } from "./parameters.ts";
import { initializeStatic } from "./statics.ts";
import { declareCppVariable } from "./variables.ts";
import { putOff } from "./waiting.ts";

/** Where no expression can stand, the parser takes these for names. */
const PREFIX_KEYWORDS = new Set(["new", "sizeof", "not", "compl", "nullptr", "__null", "true", "false", "this"]);

/** The first parameter list of a declarator that is really a list of arguments. */
export function misreadAsParameters(sema: Sema, declarator: SyntaxNode | undefined): SyntaxNode | undefined {
  const isExpression = (parameter: SyntaxNode): boolean => {
    const type = parameter.field("type");
    const inner = parameter.field("declarator");
    if (!type || type.start !== parameter.start) return misreadAsParameters(sema, inner) !== undefined;
    const nature = PREFIX_KEYWORDS.has(type.text) ? "value" : natureOf(sema, type);
    if (nature === "type") return misreadAsParameters(sema, inner) !== undefined;
    return nature === "value" || (sema.body !== undefined && inner?.kind !== "identifier");
  };
  for (let node = declarator; node?.kind.endsWith("_declarator"); node = node.field("declarator")) {
    const list = node.kind === "function_declarator" ? node.field("parameters") : undefined;
    if (list?.children.some(isExpression)) return list;
  }
  return undefined;
}

/** After a qualified name, names are looked up in its scope, though a template's parameters still come first. */
export function scopeAfter(sema: Sema, name: SyntaxNode | undefined): Scope {
  const target = name?.kind === "qualified_name" ? resolveQualifier(sema, name) : undefined;
  if (!(target instanceof Scope)) return sema.scope;
  const moved = (scope: Scope): Scope =>
    scope.kind === "template"
      ? Object.assign(new Scope("template", moved(scope.parent!)), { names: scope.names })
      : target;
  return moved(sema.scope);
}

export function readQualifiedDeclared(
  sema: Sema,
  whole: SyntaxNode,
  specifiers: Specifiers,
  owner: SyntaxNode,
): Declared {
  const name = declaredName(owner.field("declarator"));
  return sema.within(scopeAfter(sema, name), () => {
    const last = name && lastComponent(name);
    const type = specifiers.typed
      ? specifiers.type
      : last?.kind === "conversion_name"
        ? typeName(sema, last.first!)
        : voidType;
    const special =
      !last ||
      last.kind !== "identifier" ||
      last.text === declaringScope(sema.scope).owner?.name ||
      /->/.test(owner.text);
    if (!specifiers.typed && !special && !sema.incomplete)
      sema.error("syntax", name, `${quoted(name.text)} needs a type before it`);
    return readDeclared(sema, whole, { ...specifiers, type, typed: true }, owner);
  });
}

/** A typedef gives a class or an enumeration that has no name its name for linkage. */
function nameForLinkage(type: Type, name: string): void {
  const info =
    type.kind === "record"
      ? infoOf(type)
      : type.kind === "integer" && type.enumeration
        ? enumerations.get(type.enumeration)
        : undefined;
  if (info && info.name === undefined && !("closure" in info && info.closure))
    Object.assign(info, { name, ordinal: 0 });
}

function declareAlias(sema: Sema, declared: Declared): void {
  nameForLinkage(declared.type, declared.name.text);
  sema.within(declaringScope(sema.scope), () => declareTypedef(sema, declared));
}

function withoutDeclarators(sema: Sema, node: SyntaxNode, { type, flags }: Specifiers, out: Stmt[]): void {
  if (type.kind !== "record" || flags & TYPEDEF || anonymousMember(node, type, NO_ATTRIBUTES).length === 0) return;
  const { owner } = declaringScope(sema.scope);
  if (owner) return declareAnonymousMember(sema, owner, type, node);
  const automatic = sema.body && !(flags & STATIC);
  const variable = automatic
    ? sema.newVariable("", type, node, "automatic")
    : hiddenStatic(sema, ".anonymous_union", type, node);
  if (automatic) defineAutomatic(sema, variable, () => undefined, out);
  else initializeStatic(sema, variable, defaultInitialize(sema, type, node), [], sema.body && out);
  for (const [name, path] of memberPaths(type.record)) {
    const value = path.reduce((outer, field) => selectField(outer, field), variableExpr(variable, node));
    declareName(sema, name, { kind: "value", value, span: node }, node);
  }
}

/** What can be read as parameters is parameters (C++20 9.3.2). Gives the declarators anew, if one was read with arguments instead. */
function asFunctionIfItCanBe(
  sema: Sema,
  node: SyntaxNode,
  at: number,
  hints: [number, number][],
): SyntaxNode[] | undefined {
  const owner = declaratorsOf(node).at(at);
  const list = owner?.field("arguments");
  let leftmost = list?.kind === "argument_list" ? list.first : undefined;
  while (leftmost && !isName(leftmost) && leftmost.first?.start === leftmost.start) leftmost = leftmost.first;
  if (
    !list ||
    !leftmost ||
    !(isName(leftmost) ? natureOf(sema, leftmost) === "type" : leftmost.kind === "primitive_type")
  )
    return undefined;
  const reread = sema.reader.piece(node, "declaration", [...hints, [list.start, HINTS.type]]);
  const declarators = reread && declaratorsOf(reread);
  if (!declarators || misreadAsParameters(sema, declarators[at].field("declarator"))) return undefined;
  hints.push([list.start, HINTS.type]);
  return declarators;
}

/** A friend with a qualified name or a template's arguments has been declared already, so only its access matters. */
function namesEarlierFriend(owner: SyntaxNode): boolean {
  const kind = declaredName(owner.field("declarator"))?.kind;
  return !owner.field("body") && (kind === "qualified_name" || kind === "template_id");
}

function simpleDeclaration(
  sema: Sema,
  node: SyntaxNode,
  out: Stmt[],
  whole: SyntaxNode,
  specializing: boolean,
  flags: number,
): void {
  let declarators = node.kind === "function_definition" ? [node] : declaratorsOf(node);
  const { children } = node;
  if (noteFriend(sema, node) && declarators.every(namesEarlierFriend)) return;
  const invented =
    sema.isCpp20 && whole === node && declarators.length === 1
      ? inventedParameters(declarators[0].field("declarator"))
      : [];
  if (invented.length > 0) return declareTemplate(sema, { parameters: invented, node, scope: sema.scope, whole });
  const read = readSpecifiers(sema, children, declarators.length === 0);
  const specifiers = { ...read, flags: read.flags | flags };
  const { owner: within } = declaringScope(sema.scope);
  if (declarators.length === 0) withoutDeclarators(sema, node, specifiers, out);
  const hints: [number, number][] = [];
  for (let at = 0; at < declarators.length; at++) {
    declarators = asFunctionIfItCanBe(sema, node, at, hints) ?? declarators;
    const declarator = declarators[at].field("declarator");
    const mayBeVariable =
      !within && node.kind === "declaration" && innermostDeclarator(declarator)?.kind === "function_declarator";
    const list = mayBeVariable
      ? sema.within(scopeAfter(sema, declaredName(declarator)), () => misreadAsParameters(sema, declarator))
      : undefined;
    const reread = list && hints.push([list.start, HINTS.value]) && sema.reader.piece(node, "declaration", hints);
    if (reread) declarators = declaratorsOf(reread);

    const owner = declarators[at];
    const declared = readQualifiedDeclared(sema, whole, specifiers, owner);
    if (declared.flags & TYPEDEF) declareAlias(sema, declared);
    else if (declared.type.kind === "function") {
      const guided =
        !specifiers.typed &&
        !within &&
        declared.name.kind === "identifier" &&
        declaringScope(sema.scope).own(nameKey(declared.name));
      if (guided && guided.kind === "class-template")
        guided.guides.push(newGuide(guided, { parameters: [], node, scope: sema.scope, whole }));
      else declareCppFunction(sema, declared, owner, specializing);
    } else if (owner === node) sema.error("syntax", declared.name, `expected ';' after ${quoted(declared.name.text)}`);
    else if (within && !(declared.flags & (STATIC | FRIEND))) declareDataMember(sema, within, declared, owner);
    else
      declareCppVariable(sema, specializing ? { ...declared, flags: declared.flags | EXTERN } : declared, owner, out);
  }
}

function linkageSpecification(sema: Sema, node: SyntaxNode): void {
  const { frame } = sema;
  const outer = frame.cLinkage;
  const body = node.field("body")!;
  frame.cLinkage = node.first!.text === '"C"';
  if (body.kind === "declaration_list") listedItems(sema, body.children);
  else if (body.kind === "template_declaration" || body.kind === "namespace_definition") cppItem(sema, body, []);
  else simpleDeclaration(sema, body, [], node, false, body.kind === "declaration" ? EXTERN : 0);
  frame.cLinkage = outer;
}

/** `whole` includes any template heads. `specializing` says that `template<>` stands before it. */
export function cppItem(sema: Sema, node: SyntaxNode, out: Stmt[], whole = node, specializing = false): void {
  const outer = sema.frame.extents;
  sema.frame.extents = out;
  once(sema, () => {
    switch (node.kind) {
      case "declaration":
      case "function_definition":
        return simpleDeclaration(sema, node, out, whole, specializing, 0);
      case "template_declaration":
        return templateDeclaration(sema, node, whole);
      case "template_instantiation":
        return explicitInstantiation(sema, node);
      case "alias_declaration": {
        const attributes = attributesAmong(sema, node.children);
        const declared = {
          name: node.field("name")!,
          type: attributedType(sema, typeName(sema, node.field("type")!), attributes),
          parameters: undefined,
          boundsQualifiers: 0,
        };
        return declareAlias(sema, { ...declared, flags: TYPEDEF, attributes, whole });
      }
      case "using_declaration":
        return usingDeclaration(sema, node);
      case "namespace_definition":
        return namespaceDefinition(sema, node);
      case "namespace_alias_definition":
        return namespaceAlias(sema, node);
      case "linkage_specification":
        return linkageSpecification(sema, node);
      case "static_assertion":
        return staticAssertion(sema, node);
      case "access_specifier":
        return void (sema.scope.owner!.access = node.text as Access);
      default:
        return fileAssembly(sema, node);
    }
  });
  sema.frame.extents = outer;
}

/** The items of a namespace or a class. Says whether they could all be read. */
export function listedItems(sema: Sema, nodes: readonly SyntaxNode[]): boolean {
  let whole = true;
  for (const node of nodes) {
    if (node.kind === "pragma") pragmaOutsideBlocks(sema, node);
    else if (sema.damaged.has(node.start)) {
      sema.incomplete = true;
      sema.frame.pendingRoutines = [];
      whole = false;
    } else if (!putOff(sema, node)) {
      cppItem(sema, node, []);
      dropPendingRoutines(sema);
    }
  }
  dropPendingRoutines(sema);
  return whole;
}
