/** The items of a namespace, a class or a block that declare something. */
import { known } from "../../../../source/invariant.ts";
import { variableExpr } from "../../../model/build.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { declaratorsOf, declaredName, innermostDeclarator } from "../../../syntax/declarators.ts";
import { HINTS } from "../../../syntax/hints.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { declareTypedef, fileAssembly, staticAssertion, type Declared } from "../../declarations/declarations.ts";
import { typeName } from "../../declarations/declarators.ts";
import { dropPendingRoutines } from "../../acc/directives.ts";
import { attributedType, attributesAmong, NO_ATTRIBUTES } from "../../declarations/attributes.ts";
import { pragmaOutsideBlocks } from "../../declarations/pragmas.ts";
import { hiddenStatic } from "../../declarations/variables.ts";
import { memberPaths, selectField } from "../../expressions/members.ts";
import { declareName } from "../../expressions/names.ts";
import { once } from "../../readings.ts";
import { anonymousMember } from "../../declarations/records.ts";
import { quoted, type Sema } from "../../sema.ts";
import { EXTERN, FRIEND, readSpecifiers, STATIC, TYPEDEF, type Specifiers } from "../../declarations/specifiers.ts";
import { accessOf, declareAnonymousMember, declareDataMember } from "../classes/classes.ts";
import { aboutEnumeration, infoOf, type DeclaratorOwner } from "../entities.ts";
import { defaultInitialize } from "../overloading/initialization.ts";
import { declaringScope, isName, nameKey } from "../scopes.ts";
import { explicitInstantiation } from "../templates/explicit-instances.ts";
import { newGuide } from "../templates/guides.ts";
import { inventedParameters } from "../templates/syntax.ts";
import { misreadAsParameters, readQualifiedDeclared, scopeAfter } from "./declarators.ts";
import { declareCppFunction } from "./functions.ts";
import { natureOf } from "../lookup.ts";
import { defineAutomatic } from "./initializers.ts";
import { namespaceAlias, namespaceDefinition, usingDeclaration } from "./namespaces.ts";
import { declareTemplate, noteFriend, templateDeclaration } from "../templates/templates.ts";
import { initializeStatic } from "./statics.ts";
import { declareCppVariable } from "./variables.ts";
import { putOff } from "./waiting.ts";

/** A typedef gives a class or an enumeration that has no name its name for linkage. */
function nameForLinkage(type: Type, name: string): void {
  if (type.kind === "integer" && type.enumeration) aboutEnumeration(type.enumeration).name ??= name;
  const info = type.kind === "record" ? infoOf(type) : undefined;
  if (!info || info.name !== undefined || info.closure) return;
  info.name = name;
  info.ordinal = 0;
}

function declareAlias(sema: Sema, declared: Declared): void {
  nameForLinkage(declared.type, declared.name.text);
  sema.within(declaringScope(sema.scope), () => declareTypedef(sema, declared));
}

function withoutDeclarators(sema: Sema, node: Syntax.Declaration, { type, flags }: Specifiers, out: Stmt[]): void {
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

/**
 * Applies the rule that whatever can be a parameter list is one (C++20 9.3.2). If the declarator at `at` was parsed
 * with arguments instead, this parses the declaration again and returns its declarators.
 */
function asFunctionIfItCanBe(
  sema: Sema,
  node: Syntax.Node,
  at: number,
  hints: [number, number][],
): Syntax.InitDeclarator[] | undefined {
  const owner = declaratorsOf(node).at(at);
  const list = owner?.field("arguments");
  let leftmost: Syntax.Node | undefined = list?.kind === "argument_list" ? list.first : undefined;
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
function namesEarlierFriend(owner: Syntax.Node): boolean {
  const kind = declaredName(owner.field("declarator"))?.kind;
  return !owner.field("body") && (kind === "qualified_name" || kind === "template_id");
}

function simpleDeclaration(
  sema: Sema,
  node: Syntax.Node,
  out: Stmt[],
  whole: Syntax.Node,
  specializing: boolean,
  flags: number,
): void {
  let declarators: DeclaratorOwner[] = node.kind === "function_definition" ? [node] : declaratorsOf(node);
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
  if (node.kind === "declaration" && declarators.length === 0) withoutDeclarators(sema, node, specifiers, out);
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
    } else if (owner.kind === "function_definition")
      sema.error("syntax", declared.name, `expected ';' after ${quoted(declared.name.text)}`);
    else if (within && !(declared.flags & (STATIC | FRIEND))) declareDataMember(sema, within, declared, owner);
    else
      declareCppVariable(sema, specializing ? { ...declared, flags: declared.flags | EXTERN } : declared, owner, out);
  }
}

function linkageSpecification(sema: Sema, node: Cpp.LinkageSpecification): void {
  const { frame } = sema;
  const outer = frame.cLinkage;
  const body = node.field("body");
  frame.cLinkage = node.field("value").text === '"C"';
  if (body.kind === "declaration_list") listedItems(sema, body.children);
  else if (body.kind === "template_declaration" || body.kind === "namespace_definition") cppItem(sema, body, []);
  else simpleDeclaration(sema, body, [], node, false, body.kind === "declaration" ? EXTERN : 0);
  frame.cLinkage = outer;
}

function aliasDeclaration(sema: Sema, node: Cpp.AliasDeclaration, whole: Syntax.Node): void {
  const attributes = attributesAmong(sema, node.children);
  const type = attributedType(sema, typeName(sema, node.field("type")), attributes);
  const name = node.field("name");
  declareAlias(sema, { name, type, parameters: undefined, boundsQualifiers: 0, flags: TYPEDEF, attributes, whole });
}

/**
 * Analyses one declaration. `whole` includes any template heads, and `specializing` says that `template<>` stands
 * before it.
 */
export function cppItem(sema: Sema, node: Syntax.Node, out: Stmt[], whole = node, specializing = false): void {
  const outer = sema.frame.extents;
  sema.frame.extents = out;
  once(sema, () => {
    if (node.kind === "declaration" || node.kind === "function_definition")
      simpleDeclaration(sema, node, out, whole, specializing, 0);
    else if (node.kind === "template_declaration") templateDeclaration(sema, node, whole);
    else if (node.kind === "template_instantiation") explicitInstantiation(sema, node);
    else if (node.kind === "alias_declaration") aliasDeclaration(sema, node, whole);
    else if (node.kind === "using_declaration") usingDeclaration(sema, node);
    else if (node.kind === "namespace_definition") namespaceDefinition(sema, node);
    else if (node.kind === "namespace_alias_definition") namespaceAlias(sema, node);
    else if (node.kind === "linkage_specification") linkageSpecification(sema, node);
    else if (node.kind === "static_assertion") staticAssertion(sema, node);
    else if (node.kind === "access_specifier")
      known(sema.scope.owner, "the class around an access specifier").access = accessOf(node);
    else if (node.kind === "asm_statement") fileAssembly(sema, node);
    else sema.error("syntax", node, "expected a declaration");
  });
  sema.frame.extents = outer;
}

/** Analyses the items of a namespace or a class, and returns whether they were all free of syntax errors. */
export function listedItems(sema: Sema, nodes: readonly Syntax.Node[]): boolean {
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
