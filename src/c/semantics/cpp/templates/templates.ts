/** Declares templates and their specializations. A template's body is not analysed until it is instantiated. */
import { append } from "../../../../source/maps.ts";
import type { Span } from "../../../../source/text.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { declaredName, innermostDeclarator } from "../../../syntax/declarators.ts";
import { HINTS } from "../../../syntax/hints.ts";
import { childOfKind, typed } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { declareName } from "../../expressions/names.ts";
import { lookUpIn, type Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { addFriend, restrictAccess } from "../classes/access.ts";
import { defineWhenNeeded } from "../classes/classes.ts";
import { scopeAfter } from "../declarations/declarators.ts";
import { sameSignature, signatureOf } from "../declarations/signatures.ts";
import {
  callablesIn,
  declaringScope,
  enclosingNamespace,
  enterFunction,
  functionKey,
  lastComponent,
  nameKey,
} from "../scopes.ts";
import { argumentsFor, defineVariableInstance } from "./class-templates.ts";
import {
  about,
  infoOf,
  type ClassTemplate,
  type FunctionTemplate,
  type Specialization,
  type TemplateSource,
  type VariableTemplate,
} from "../entities.ts";
import { isEligible } from "./constraints.ts";
import { opaque, placeholders } from "./dependent.ts";
import { instanceForType } from "./function-templates.ts";
import { homeOfName, peekEntity, resolveName } from "../lookup.ts";
import { newGuide } from "./guides.ts";
import { compareTemplates } from "./ordering.ts";
import { mergeWithEarlier } from "./redeclarations.ts";
import { constraintKey } from "./subsumption.ts";
import { declaratorOwner, inventedParameters, recordIn } from "./syntax.ts";
import { bind, readArguments, readParameters } from "./template-arguments.ts";

function subjectOf(node: Syntax.Node): Syntax.Node | undefined {
  if (node.kind === "template_declaration") return subjectOf(node.field("item"));
  if (node.kind === "alias_declaration" || node.kind === "concept_definition") return node.field("name");
  const name = declaredName(declaratorOwner(node).field("declarator"));
  return name ? typed(name) : childOfKind(node, "record_specifier")?.field("name");
}

/**
 * Returns the qualifiers of an out-of-line member's name, from the first template id that uses this head's parameters.
 */
function scopesOf(sema: Sema, { node, parameters }: TemplateSource): Syntax.Node[] {
  const scopes = subjectOf(node)?.fields("scope") ?? [];
  const names = new Set(parameters.map(({ name }) => name));
  const isOwn = ({ kind, text }: Syntax.Node): boolean =>
    kind === "template_id" && text.split(/\W+/).some((word) => names.has(word));
  const first = scopes.findIndex(isOwn);
  return first < 0 ? [] : scopes.slice(first);
}

/**
 * Keeps an out-of-line member of a class template until an instance needs it, and returns whether this is such a
 * member.
 */
function deferMember(sema: Sema, source: TemplateSource, name: Syntax.Node): boolean {
  const [id, ...inner] = scopesOf(sema, source);
  if (id?.kind !== "template_id") return false;
  const owner = peekEntity(sema, name, id);
  const template = inner.findIndex(({ kind }) => kind === "template_id");
  const key = template >= 0 ? `${nameKey(inner[template])}::` : functionKey(name, nameKey(inner.at(-1) ?? id));
  const path = (template >= 0 ? inner.slice(0, template) : inner).map(nameKey);
  if (owner?.kind === "class-template") append(owner.outOfLine, key, { source, id, path });
  else if (!sema.incomplete) sema.error("undeclared", id, `${quoted(nameKey(id))} is not a class template`);
  const pending = sema.frame.pendingRoutines.splice(0);
  if (pending.length > 0) sema.cppState.outOfLineRoutines.set(source, pending);
  return true;
}

/** Records the friend that a declaration declares, and returns whether it is a friend declaration. */
export function noteFriend(sema: Sema, node: Syntax.Node): boolean {
  const { owner } = declaringScope(sema.scope);
  if (!owner) return false;
  if (node.kind === "template_declaration") return noteFriend(sema, node.field("item"));
  const friend = node.children.some((child) => child.kind === "storage_class_specifier" && child.text === "friend");
  if (friend) addFriend(owner, subjectOf(node));
  return friend;
}

function common(
  name: Syntax.Node,
  home: Scope,
  source: TemplateSource,
): Pick<FunctionTemplate, "name" | "span" | "home" | "source" | "declarations"> {
  return { name: nameKey(name), span: name, home, source, declarations: [source] };
}

function declareFunctionTemplate(sema: Sema, source: TemplateSource, name: Syntax.Node, home: Scope): void {
  const key = functionKey(name, home.owner?.name);
  const defines = source.node.field("body") !== undefined;
  const template: FunctionTemplate = {
    kind: "function-template",
    ...common(name, home, source),
    name: key,
    instances: new Map(),
    routines: sema.frame.pendingRoutines.splice(0).map((directive) => ({ directive, onDefinition: defines })),
  };
  if (name.kind === "qualified_name") {
    if (!mergeWithEarlier(sema, template) && !sema.incomplete)
      sema.error("undeclared", name, `no template ${quoted(name.text)} has been declared with this signature`);
    return;
  }
  sema.cppState.templates.push(template);
  if (home.owner) restrictAccess(home.owner, template);
  enterFunction(sema, home, key, template);
}

function declareClassTemplate(sema: Sema, source: TemplateSource, name: Syntax.Node, home: Scope): void {
  const earlier = home.own(nameKey(name));
  if (earlier?.kind !== "class-template") {
    const lists = { specializations: [], outOfLine: new Map(), guides: [], instances: new Map() };
    const template: ClassTemplate = { kind: "class-template", ...common(name, home, source), ...lists };
    sema.cppState.templates.push(template);
    return sema.within(home, () => declareName(sema, template.name, template, name));
  }
  earlier.declarations.push(source);
  if (!recordIn(source.node).field("body")) return;
  if (recordIn(earlier.source.node).field("body"))
    sema.redeclared(name, `${quoted(name.text)} is already defined`, earlier.span);
  earlier.source = source;
}

/** Adds a partial specialization. A definition replaces an earlier declaration that is spelled in the same way. */
function addSpecialization(
  sema: Sema,
  { specializations }: ClassTemplate | VariableTemplate,
  added: Specialization,
): void {
  const keyOf = ({ source, id }: Specialization): string =>
    sema.within(
      bind(sema, source, placeholders(source)),
      () => `${opaque(sema, id).id} ${constraintKey(sema, source)}`,
    );
  const isForward = ({ source }: Specialization): boolean => {
    const record = childOfKind(source.node, "record_specifier");
    return record !== undefined && !record.field("body");
  };
  const earlier = specializations.findIndex((one) => isForward(one) && keyOf(one) === keyOf(added));
  specializations[earlier < 0 ? specializations.length : earlier] = added;
}

/** Finds the most specialized function template that matches a declaration, and returns its instance. */
function instanceNamed(sema: Sema, declared: Declared, home: Scope): FunctionSymbol | undefined {
  const id = lastComponent(declared.name);
  const explicit = id.kind === "template_id" ? readArguments(sema, id.field("arguments").children) : undefined;
  const signature = signatureOf(declared);
  const key = functionKey(declared.name, home.owner?.name);
  const visible = lookUpIn(home, key);
  const found = (visible?.kind === "overloads" ? visible.functions : callablesIn(home, key))
    .flatMap((one) => {
      if (one.kind !== "function") return instanceForType(sema, one, explicit, signature, declared.name) ?? [];
      return explicit || !home.owner ? [] : one;
    })
    .filter((one) => sameSignature(about(one).signature, signature) && isEligible(sema, one));
  const order = (a: FunctionSymbol, b: FunctionSymbol): number => {
    const [first, second] = [a, b].map((symbol) => about(symbol).instance?.template);
    if (first && second) return compareTemplates(sema, first, second, signature.parameters.length);
    return first ? -1 : 1;
  };
  const best = found.find((one) => found.every((other) => one === other || order(one, other) > 0));
  if (!best && !sema.incomplete)
    sema.error("undeclared", declared.name, `no template ${quoted(key)} has an instance of this type`);
  return best;
}

/** Returns the function that a declaration after `template<>` or `template` names. */
export function specializedFunction(sema: Sema, declared: Declared): FunctionSymbol | undefined {
  const home = homeOfName(sema, declared.name);
  return home && instanceNamed(sema, declared, home);
}

/** Checks that a specialization declares a class if its template is a class template, and a variable otherwise. */
function suitsTemplate(
  sema: Sema,
  template: ClassTemplate | VariableTemplate,
  { node }: TemplateSource,
  id: Span,
): boolean {
  const isClass = template.kind === "class-template";
  if (childOfKind(node, isClass ? "record_specifier" : "init_declarator")) return true;
  sema.error("type", id, `a specialization of ${quoted(template.name)} must be a ${isClass ? "class" : "variable"}`);
  return false;
}

function explicitSpecialization(sema: Sema, source: TemplateSource, name: Syntax.Node): void {
  const { node, whole } = source;
  const id = lastComponent(name);
  const template = peekEntity(sema, name);
  if (template?.kind === "variable-template" && id.kind === "template_id") {
    if (!suitsTemplate(sema, template, source, id)) return;
    const given = argumentsFor(sema, template, readArguments(sema, id.field("arguments").children), id);
    if (given) defineVariableInstance(sema, template, source, given);
    return;
  }
  if (declaratorOwner(node).field("declarator") || node.kind === "template_declaration")
    return sema.cppRecursion.cppItem(sema, node, [], whole, true);
  const resolved = resolveName(sema, name);
  if (resolved?.kind !== "type" || resolved.type.kind !== "record") return;
  const { type } = resolved;
  const record = recordIn(node);
  if (!record.field("body") && !infoOf(type).templated) return;
  if (type.record.complete)
    return sema.redeclared(name, `${quoted(type)} has already been defined or instantiated`, type.record.span);
  type.record.instantiate = undefined;
  const info = infoOf(type);
  info.templated = false;
  if (record.field("body")) defineWhenNeeded(sema, info, record, [...record.children, ...node.children]);
}

/** The parser reads `f(T (&array)[N]);` as a variable and its arguments. What can be read as parameters is parameters. */
function withParameters(sema: Sema, item: Syntax.Node): Syntax.Node {
  const list = item.kind === "declaration" ? declaratorOwner(item).field("arguments") : undefined;
  if (list?.kind !== "argument_list") return item;
  return sema.reader.piece(item, "declaration", [[list.start, HINTS.type]]) ?? item;
}

export function templateDeclaration(sema: Sema, node: Cpp.TemplateDeclaration, whole: Syntax.Node): void {
  const [list, item] = [node.field("parameters"), withParameters(sema, node.field("item"))];
  const requirement = childOfKind(node, "requires_clause")?.first;
  const invented = sema.isCpp20 ? inventedParameters(declaratorOwner(item).field("declarator")) : [];
  const parameters = [...readParameters(sema, list), ...invented];
  declareTemplate(sema, { parameters, node: item, scope: sema.scope, whole, requirement });
}

export function declareTemplate(sema: Sema, written: TemplateSource): void {
  let source = written;
  const { node: item } = source;
  const name = subjectOf(item);
  const friend = noteFriend(sema, item);
  if (friend && !item.field("body")) return;
  if (!name) return sema.error("syntax", item, "this template declares nothing");
  if (source.parameters.length === 0) return explicitSpecialization(sema, source, name);

  if (deferMember(sema, source, name)) return;
  const home = friend ? enclosingNamespace(sema.scope) : homeOfName(sema, name);
  if (!home) {
    sema.frame.pendingRoutines.length = 0;
    return;
  }
  const declarator = declaratorOwner(item).field("declarator");
  const id = lastComponent(name);
  if (!declarator && name.kind === "qualified_name") source = { ...source, scope: scopeAfter(sema, name) };
  const mayBeGuide =
    (declarator && nameKey(id) !== home.owner?.name && item.first?.end === declaratorOwner(item).end) ||
    item.first?.kind === "explicit_specifier";
  const named = id.kind === "template_id" || mayBeGuide ? lookUpIn(home, nameKey(id)) : undefined;
  const declare = (kind: "alias-template" | "variable-template" | "concept"): void => {
    const earlier = home.own(nameKey(name));
    if (earlier?.kind === "variable-template" && kind === "variable-template") {
      earlier.declarations.push(source);
      earlier.source = source;
    } else if (earlier?.kind !== "alias-template" || kind !== "alias-template")
      declareName(
        sema,
        nameKey(name),
        { kind, ...common(name, home, source), instances: new Map(), specializations: [] },
        name,
      );
  };

  if (innermostDeclarator(declarator)?.kind === "function_declarator") {
    if (named?.kind === "class-template") named.guides.push(newGuide(named, source));
    else declareFunctionTemplate(sema, source, name, home);
  } else if (id.kind === "template_id") {
    if (named?.kind === "class-template" || named?.kind === "variable-template") {
      if (suitsTemplate(sema, named, source, id)) addSpecialization(sema, named, { source, id });
    } else if (!sema.incomplete) sema.error("undeclared", id, `${quoted(nameKey(id))} is not a template`);
  } else if (item.kind === "alias_declaration") declare("alias-template");
  else if (item.kind === "concept_definition") declare("concept");
  else if (declarator) declare("variable-template");
  else declareClassTemplate(sema, source, name, home);
}
