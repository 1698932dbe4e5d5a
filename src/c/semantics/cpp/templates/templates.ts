/** Declarations of templates, their specializations, and explicit instantiations. Nothing is analysed until it is used. */
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import { declaredName, innermostDeclarator } from "../../../syntax/reader.ts";
import { attributesAmong } from "../../declarations/attributes.ts";
import type { Declared } from "../../declarations/declarations.ts";
import { declareName } from "../../expressions/names.ts";
import { lookUpIn, type Scope } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import { addFriend, restrictAccess } from "../classes/access.ts";
import { argumentsFor, defineVariableInstance, recordIn } from "./class-templates.ts";
import { defineClass } from "../classes/classes.ts";
import { cppItem, readQualifiedDeclared } from "../declarations/declarations.ts";
import { argumentsKey, typeArgument } from "./dependent.ts";
import {
  about,
  classOf,
  infoOf,
  type Callable,
  type ClassTemplate,
  type FunctionTemplate,
  type Signature,
  type TemplateSource,
} from "../entities.ts";
import { compareTemplates, declaratorOwner, instanceForType, patternOf, sourcePattern } from "./function-templates.ts";
import {
  callablesIn,
  declaredIn,
  enterFunction,
  functionKey,
  sameSignature,
  signatureOf,
} from "../declarations/functions.ts";
import {
  declaringScope,
  enclosingNamespace,
  homeOfName,
  lastComponent,
  nameKey,
  peekEntity,
  resolveName,
} from "../lookup.ts";
import { readArguments, readParameters } from "./template-arguments.ts";
import { useFunction } from "../declarations/usage.ts";

function subjectOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.kind === "template_declaration") return subjectOf(node.field("item")!);
  if (node.kind === "alias_declaration") return node.field("name");
  return declaredName(declaratorOwner(node).field("declarator")) ?? recordIn(node)?.field("name");
}

/** The class template's id in the name of a member that is defined outside it. */
export function templateIdOf(node: SyntaxNode): SyntaxNode | undefined {
  return subjectOf(node)
    ?.fields("scope")
    .find((scope) => scope.kind === "template_id");
}

export function memberNamed(node: SyntaxNode): string {
  const name = subjectOf(node)!;
  const scope = name.fields("scope").at(-1);
  return functionKey(name, scope && nameKey(scope));
}

/** Says whether a declaration is a friend's, and gives that friend its access. */
export function noteFriend(sema: Sema, node: SyntaxNode): boolean {
  const { owner } = declaringScope(sema.scope);
  if (!owner) return false;
  if (node.kind === "template_declaration") return noteFriend(sema, node.field("item")!);
  const friend = node.children.some((child) => child.kind === "storage_class_specifier" && child.text === "friend");
  if (friend) addFriend(owner, subjectOf(node));
  return friend;
}

function common(
  name: SyntaxNode,
  home: Scope,
  source: TemplateSource,
): Pick<FunctionTemplate, "name" | "span" | "home" | "source" | "declarations"> {
  return { name: nameKey(name), span: name, home, source, declarations: [source] };
}

function patternKey(
  { result, parameters, qualifiers, reference, variadic }: Signature,
  { parameters: own }: TemplateSource,
): string {
  return [
    argumentsKey([result, ...parameters].map(typeArgument)),
    qualifiers,
    reference,
    variadic,
    own.map(({ kind }) => kind),
  ].join();
}

function declareFunctionTemplate(sema: Sema, source: TemplateSource, name: SyntaxNode, home: Scope): void {
  const key = functionKey(name, home.owner?.name);
  const defines = source.node.field("body") !== undefined;
  const repeats = (one: Callable): one is FunctionTemplate =>
    one.kind === "function-template" &&
    one.home === home &&
    !one.source.node.field("body") &&
    defines &&
    patternKey(patternOf(sema, one), one.source) === patternKey(sourcePattern(sema, source), source);
  let template = declaredIn(home, key).find(repeats);
  if (template) {
    template.declarations.push(source);
    template.source = source;
  } else if (name.kind === "qualified_name") {
    return sema.error("undeclared", name, `no template ${quoted(name.text)} has been declared with this signature`);
  } else {
    template = {
      kind: "function-template",
      ...common(name, home, source),
      name: key,
      instances: new Map(),
      routines: [],
    };
    sema.cppState.templates.push(template);
    if (home.owner) restrictAccess(home.owner, template);
  }
  enterFunction(sema, home, key, template);
  template.routines.push(...sema.pendingRoutines.splice(0).map((directive) => ({ directive, onDefinition: defines })));
}

function declareClassTemplate(sema: Sema, source: TemplateSource, name: SyntaxNode, home: Scope): void {
  const earlier = home.own(nameKey(name));
  if (earlier?.kind !== "class-template") {
    const lists = { specializations: [], outOfLine: [], guides: [], instances: new Map() };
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

/** The instance of a function template that a declaration names. */
function instanceNamed(sema: Sema, declared: Declared, home: Scope): FunctionSymbol | undefined {
  const id = lastComponent(declared.name);
  const explicit = id.kind === "template_id" ? readArguments(sema, id.field("arguments")!.children) : undefined;
  const signature = signatureOf(declared);
  const key = functionKey(declared.name, home.owner?.name);
  const visible = lookUpIn(home, key);
  const found = (visible?.kind === "overloads" ? visible.functions : callablesIn(home, key))
    .map((one) =>
      one.kind === "function"
        ? explicit || !home.owner
          ? undefined
          : one
        : instanceForType(sema, one, explicit, signature, declared.name),
    )
    .filter((one) => one !== undefined && sameSignature(about(one).signature, signature));
  const order = (a: FunctionSymbol, b: FunctionSymbol): number => {
    const [first, second] = [a, b].map((symbol) => about(symbol).instance?.template);
    return first && second ? compareTemplates(sema, first, second, signature.parameters.length) : first ? -1 : 1;
  };
  const best = found.find((one) => found.every((other) => one === other || order(one!, other!) > 0));
  if (!best && !sema.incomplete)
    sema.error("undeclared", declared.name, `no template ${quoted(key)} has an instance of this type`);
  return best;
}

/** The function that a declaration after `template<>` or `template` names. */
export function specializedFunction(sema: Sema, declared: Declared): FunctionSymbol | undefined {
  const home = homeOfName(sema, declared.name);
  return home && instanceNamed(sema, declared, home);
}

function explicitSpecialization(sema: Sema, source: TemplateSource, name: SyntaxNode): void {
  const { node, whole } = source;
  const id = lastComponent(name);
  const template = peekEntity(sema, name);
  if (template?.kind === "variable-template" && id.kind === "template_id") {
    const given = argumentsFor(sema, template, readArguments(sema, id.field("arguments")!.children), id);
    return void (given && defineVariableInstance(sema, template, source, given));
  }
  if (declaratorOwner(node).field("declarator") || node.kind === "template_declaration")
    return cppItem(sema, node, [], whole, true);
  const resolved = resolveName(sema, name);
  if (resolved?.kind !== "type" || resolved.type.kind !== "record") return;
  const { type } = resolved;
  if (type.record.complete)
    return sema.redeclared(name, `${quoted(type)} has already been defined or instantiated`, type.record.span);
  type.record.instantiate = undefined;
  const info = Object.assign(infoOf(type), { templated: false });
  const record = recordIn(node);
  if (record.field("body"))
    defineClass(sema, info, record, attributesAmong(sema, [...record.children, ...node.children]));
}

export function templateDeclaration(sema: Sema, node: SyntaxNode, whole: SyntaxNode): void {
  const item = node.field("item")!;
  const source: TemplateSource = {
    parameters: readParameters(node.field("parameters")!),
    node: item,
    scope: sema.scope,
    whole,
  };
  const name = subjectOf(item);
  const friend = noteFriend(sema, item);
  if (friend && !item.field("body")) return;
  if (!name) return sema.error("syntax", item, "this template declares nothing");
  if (source.parameters.length === 0) return explicitSpecialization(sema, source, name);

  // The outermost head of a member's definition is its class's, unless that class is already an instance.
  const classId = sema.scope.kind === "template" ? undefined : templateIdOf(item);
  const mentioned =
    classId && source.parameters.some((parameter) => classId.text.split(/\W+/).includes(parameter.name ?? "?"));
  if (mentioned) {
    const owner = peekEntity(sema, name, classId);
    if (owner?.kind === "class-template") owner.outOfLine.push(source);
    else if (!sema.incomplete) sema.error("undeclared", classId, `${quoted(nameKey(classId))} is not a class template`);
    const pending = sema.pendingRoutines.splice(0);
    if (pending.length > 0) sema.cppState.outOfLineRoutines.set(source, pending);
    return;
  }

  const home = friend
    ? enclosingNamespace(sema.scope)
    : name.kind === "qualified_name"
      ? homeOfName(sema, name)
      : declaringScope(sema.scope);
  if (!home) return void sema.pendingRoutines.splice(0);
  const declarator = declaratorOwner(item).field("declarator");
  const id = lastComponent(name);
  const named = id.kind === "template_id" || (declarator && !home.owner) ? lookUpIn(home, nameKey(id)) : undefined;
  const declare = (kind: "alias-template" | "variable-template"): void =>
    declareName(
      sema,
      nameKey(name),
      { kind, ...common(name, home, source), instances: new Map(), specializations: [] },
      name,
    );

  if (innermostDeclarator(declarator)?.kind === "function_declarator") {
    if (named?.kind === "class-template") named.guides.push(source);
    else declareFunctionTemplate(sema, source, name, home);
  } else if (id.kind === "template_id") {
    if (named?.kind === "class-template" || named?.kind === "variable-template")
      named.specializations.push({ source, id });
    else if (!sema.incomplete) sema.error("undeclared", id, `${quoted(nameKey(id))} is not a template`);
  } else if (item.kind === "alias_declaration") declare("alias-template");
  else if (declarator) declare("variable-template");
  else declareClassTemplate(sema, source, name, home);
}

/** `extern template` is passed over: the instance is then made here as well, which the linker allows. */
export function explicitInstantiation(sema: Sema, node: SyntaxNode): void {
  const item = node.field("item")!;
  if (node.text.startsWith("extern")) return;
  const specifiers = readSpecifiers(sema, item.children);
  const owner = declaratorOwner(item);
  const declared = owner === item ? undefined : readQualifiedDeclared(sema, node, specifiers, owner);
  if (declared && declared.type.kind !== "function") {
    const variable = resolveName(sema, declared.name);
    if (variable?.kind === "variable") sema.cppState.lazyVariables.get(variable)?.();
    if (variable?.kind === "variable") Object.assign(variable, { used: true, linkage: "weak" });
    return;
  }
  const members = declared ? [specializedFunction(sema, declared)] : (classOf(specifiers.type)?.methods ?? []);
  for (const symbol of members) {
    if (!symbol || about(symbol).deleted || about(symbol).defaulted) continue;
    useFunction(sema, symbol, node);
    sema.cppState.exported.push(symbol);
  }
}
