/** Deduces a class template's arguments from an initializer (C++20 12.4.1.8). */
import type { Span } from "../../../../source/text.ts";
import { SyntaxNode } from "../../../../syntax/tree.ts";
import { qualify, referent, unknownType, type Type } from "../../../model/types.ts";
import * as types from "../../../model/types.ts";
import { declaratorsOf, declaredName } from "../../../syntax/declarators.ts";
import { NO_ATTRIBUTES } from "../../declarations/attributes.ts";
import { readDeclared, type Declared } from "../../declarations/declarations.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import type { Operand } from "../../expressions/operands.ts";
import { lookUp } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { bodyOf } from "../declarations/bodies.ts";
import { cppItem } from "../declarations/declarations.ts";
import { cppTypeSpecifier } from "../declarations/specifiers.ts";
import {
  about,
  type AliasTemplate,
  type ClassTemplate,
  type FunctionTemplate,
  type TemplateSource,
} from "../entities.ts";
import type { Initializer } from "../overloading/initialization.ts";
import { bestOf, isUnknown, viableFunctions } from "../overloading/overloads.ts";
import { quietly } from "../state.ts";
import { instantiateType, recordIn } from "./class-templates.ts";
import { asInstance, dependentOf, dependentType, flattened, typeArgument } from "./dependent.ts";
import { declaratorOwner, patternOf } from "./function-templates.ts";
import { expand } from "./packs.ts";
import { boundTo, readParameters } from "./template-arguments.ts";

const implicitGuides = new WeakMap<TemplateSource, FunctionTemplate[]>();

export function newGuide(
  template: ClassTemplate,
  source: TemplateSource,
  guide?: FunctionTemplate["guide"],
): FunctionTemplate {
  const { name, span, home } = template;
  return {
    kind: "function-template",
    name,
    span,
    home,
    source,
    declarations: [source],
    instances: new Map(),
    routines: [],
    guide,
  };
}

const itemOf = (member: SyntaxNode): SyntaxNode => member.field("item") ?? member;

const declaresAlias = (member: SyntaxNode): boolean =>
  itemOf(member).kind === "alias_declaration" || (member.kind === "declaration" && member.first?.text === "typedef");

/**
 * Opens a scope in which a constructor's signature can be read without instantiating its class. That has the class's own name,
 * and such of its aliases as can be read. Gives the instance.
 */
function withAliases<T>(
  sema: Sema,
  template: ClassTemplate,
  members: readonly SyntaxNode[],
  read: (instance: Type) => T,
): T {
  const own = template.source.parameters.flatMap(({ name }) => boundTo(lookUp(sema.scope, name ?? "")) ?? []);
  const instance = instantiateType(sema, template, flattened(own), template.span);
  return sema.within("block", () => {
    sema.scope.set(template.name, { kind: "type", type: instance, span: undefined });
    for (const member of members.filter(declaresAlias)) quietly(sema, () => cppItem(sema, member, []));
    return read(instance);
  });
}

function constructorGuide(
  sema: Sema,
  template: ClassTemplate,
  members: readonly SyntaxNode[],
  member: SyntaxNode,
): FunctionTemplate {
  const node = itemOf(member);
  const head = member.field("parameters");
  const own = head && member !== node ? readParameters(sema, head) : [];
  const requirement = member.children.find(({ kind }) => kind === "requires_clause")?.first;
  const source = {
    ...template.source,
    parameters: [...template.source.parameters, ...own],
    node,
    whole: member,
    requirement,
  };
  return newGuide(template, source, () =>
    withAliases(sema, template, members, (type) =>
      readDeclared(sema, member, { ...readSpecifiers(sema, node.children), type, typed: true }, declaratorOwner(node)),
    ),
  );
}

/** Returns the types of a class template's bases. While a pack of bases is dependent, one expansion stands for it. */
function baseTypes(sema: Sema, template: ClassTemplate): Type[] {
  const list = recordIn(template.source.node).children.find(({ kind }) => kind === "base_list");
  return (list?.children ?? []).flatMap((base) => {
    const name = base.field("name")!;
    if (!base.field("pack")) return cppTypeSpecifier(sema, name);
    const { results, dependent } = expand(sema, name, () => cppTypeSpecifier(sema, name));
    return dependent ? dependentType({ form: "expansion", pattern: typeArgument(results[0]) }) : results;
  });
}

/** Makes the guide for a class that has no constructor. Its parameters are the first `count` bases and data members. */
function aggregateGuide(
  sema: Sema,
  template: ClassTemplate,
  members: readonly SyntaxNode[],
  count: number,
): FunctionTemplate {
  const isData = (member: SyntaxNode): boolean =>
    member.kind === "declaration" && !/\b(?:static|typedef|friend)\b|^[^={]*\(/.test(member.text);
  const read = (instance: Type): Declared => {
    const fields = members.filter(isData).flatMap((member) => {
      const specifiers = readSpecifiers(sema, member.children);
      return declaratorsOf(member).map((owner) => readDeclared(sema, member, specifiers, owner));
    });
    const passed = ({ type }: Declared): Type =>
      type.kind === "array" ? types.pointerTo(type, "rvalue-reference") : type.unqualified;
    const name = recordIn(template.source.node).field("name") ?? template.source.node;
    const type = types.functionOf(instance, [...baseTypes(sema, template), ...fields.map(passed)].slice(0, count));
    return { type, name, parameters: undefined, boundsQualifiers: 0, flags: 0, attributes: NO_ATTRIBUTES, whole: name };
  };
  return newGuide(template, template.source, () => withAliases(sema, template, members, read));
}

function guidesFromClass(sema: Sema, template: ClassTemplate, count: number): FunctionTemplate[] {
  const body = recordIn(template.source.node).field("body");
  const members = (body && bodyOf(sema, body, true)?.children) ?? [];
  const isConstructor = (member: SyntaxNode): boolean =>
    declaredName(declaratorOwner(itemOf(member)).field("declarator"))?.text === template.name;
  const guides =
    implicitGuides.get(template.source) ??
    sema.within(template.source.scope, () =>
      members.filter(isConstructor).map((member) => constructorGuide(sema, template, members, member)),
    );
  implicitGuides.set(template.source, guides);
  return guides.length > 0 ? guides : [aggregateGuide(sema, template, members, count)];
}

function templateOf(type: Type): ClassTemplate | AliasTemplate | undefined {
  const template = asInstance(referent(type))?.template;
  return template?.kind === "template" ? template.template : undefined;
}

/** Of two that fit equally well, a guide that is written wins over a constructor. */
function bestGuide(
  sema: Sema,
  guides: readonly FunctionTemplate[],
  given: readonly Operand[],
  span: Span,
): Type | undefined {
  const viable = viableFunctions(sema, guides, given, span);
  const best = viable.filter((one) => !viable.some((other) => other !== one && bestOf(sema, [one, other]) === other));
  const written = best.filter(({ symbol }) => !about(symbol).instance?.template.guide);
  const results = new Set((written.length > 0 ? written : best).map(({ symbol }) => symbol.type.result));
  return results.size === 1 ? [...results][0] : undefined;
}

/** Any type but a bare class template's name is left as it is. */
export function withDeducedArguments(sema: Sema, named: Type, initializer: Initializer | undefined, span: Span): Type {
  const dependent = dependentOf(named);
  if (dependent?.form !== "deduced") return named;
  const { template } = dependent;
  const { operands = [] } = initializer ?? {};
  if (operands.some(isUnknown)) return unknownType;
  const braces = initializer?.style !== "parentheses" && operands[0]?.kind === "braces" ? operands[0] : undefined;
  const given = braces?.items.map((item) => item.value) ?? operands;
  const explicit = template.guides;
  const [only] = given;
  const isCopy = given.length === 1 && "type" in only && templateOf(only.type) === template;
  if (isCopy)
    return qualify(
      (!braces && bestGuide(sema, explicit.filter(takesOwnClass), given, span)) || only.type.unqualified,
      named.qualifiers,
    );

  const guides = [...explicit, ...guidesFromClass(sema, template, given.length)];
  const takesList = (guide: FunctionTemplate): boolean => {
    const [first] = patternOf(sema, guide).parameters;
    return first !== undefined && templateOf(first)?.name === "initializer_list";
  };
  const found =
    (braces && given.length > 0 && bestGuide(sema, guides.filter(takesList), [braces], span)) ||
    bestGuide(sema, guides, given, span);
  if (found) return qualify(found, named.qualifiers);
  return sema.mistyped(span, `the arguments of ${quoted(template.name)} cannot be deduced from this initializer`).type;

  function takesOwnClass(guide: FunctionTemplate): boolean {
    const [first] = patternOf(sema, guide).parameters;
    return first !== undefined && templateOf(first) === template;
  }
}
