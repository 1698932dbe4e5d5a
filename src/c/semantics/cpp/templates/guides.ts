/** Deduces a class template's arguments from an initializer (C++20 12.4.1.8). */
import type { Span } from "../../../../source/text.ts";
import { qualify, referent, unknownType, type Type } from "../../../model/types.ts";
import * as types from "../../../model/types.ts";
import { declaratorsOf, declaredName } from "../../../syntax/declarators.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { NO_ATTRIBUTES } from "../../declarations/attributes.ts";
import { readDeclared, type Declared } from "../../declarations/declarations.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import type { Operand } from "../../expressions/operands.ts";
import { lookUp } from "../../scope.ts";
import { quoted, Sema } from "../../sema.ts";
import { bodyOf } from "../declarations/bodies.ts";
import { cppTypeSpecifier } from "../declarations/specifiers.ts";
import {
  about,
  type AliasTemplate,
  type ClassTemplate,
  type FunctionTemplate,
  type TemplateSource,
} from "../entities.ts";
import { isUnknown } from "../expressions/objects.ts";
import type { Initializer } from "../overloading/initialization.ts";
import { bestOf, viableFunctions } from "../overloading/overloads.ts";
import { quietly } from "../state.ts";
import { asInstance, boundTo, dependentOf, dependentType, flattened, typeArgument } from "./dependent.ts";
import { patternOf } from "./function-templates.ts";
import { expand } from "./packs.ts";
import { declaratorOwner, recordIn, soleDeclarator } from "./syntax.ts";
import { readParameters } from "./template-arguments.ts";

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

const itemOf = (member: Syntax.Node): Syntax.Node => member.field("item") ?? member;

const declaresAlias = (member: Syntax.Node): boolean =>
  itemOf(member).kind === "alias_declaration" || (member.kind === "declaration" && member.first?.text === "typedef");

/**
 * Runs `read` in a scope where a constructor's signature can be analysed without instantiating its class. The scope
 * holds the class's own name, and those of its aliases that can be analysed. `read` receives the class's type.
 */
function withAliases<T>(
  sema: Sema,
  template: ClassTemplate,
  members: readonly Syntax.Node[],
  read: (instance: Type) => T,
): T {
  const own = template.source.parameters.flatMap(({ name }) => boundTo(lookUp(sema.scope, name ?? "")) ?? []);
  const instance = sema.cppRecursion.instantiateType(sema, template, flattened(own), template.span);
  return sema.within("block", () => {
    sema.scope.set(template.name, { kind: "type", type: instance, span: undefined });
    for (const member of members.filter(declaresAlias))
      quietly(sema, () => sema.cppRecursion.cppItem(sema, member, []));
    return read(instance);
  });
}

function constructorGuide(
  sema: Sema,
  template: ClassTemplate,
  members: readonly Syntax.Node[],
  member: Syntax.Node,
): FunctionTemplate {
  const node = itemOf(member);
  const own = member.kind === "template_declaration" ? readParameters(sema, member.field("parameters")) : [];
  const requirement = childOfKind(member, "requires_clause")?.first;
  const source = {
    ...template.source,
    parameters: [...template.source.parameters, ...own],
    node,
    whole: member,
    requirement,
  };
  return newGuide(template, source, () =>
    withAliases(sema, template, members, (type) =>
      readDeclared(sema, member, { ...readSpecifiers(sema, node.children), type, typed: true }, soleDeclarator(node)),
    ),
  );
}

/** Returns the types of a class template's bases. While a pack of bases is dependent, one expansion stands for it. */
function baseTypes(sema: Sema, template: ClassTemplate): Type[] {
  const list = childOfKind(recordIn(template.source.node), "base_list");
  return (list?.children ?? []).flatMap((base) => {
    const name = base.field("name");
    if (!base.field("pack")) return cppTypeSpecifier(sema, name);
    const { results, dependent } = expand(sema, name, () => cppTypeSpecifier(sema, name));
    return dependent ? dependentType({ form: "expansion", pattern: typeArgument(results[0]) }) : results;
  });
}

/** Makes the guide for a class that has no constructor. Its parameters are the first `count` bases and data members. */
function aggregateGuide(
  sema: Sema,
  template: ClassTemplate,
  members: readonly Syntax.Node[],
  count: number,
): FunctionTemplate {
  const isData = (member: Syntax.Node): boolean =>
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
  const isConstructor = (member: Syntax.Node): boolean =>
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

/** Returns the type that the best guide deduces. Where two are equally good, a written guide beats a constructor. */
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

/** Deduces the arguments of a class template that is named without them. Any other type is returned unchanged. */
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
