/**
 * Represents the types in a template's signature that depend on its parameters. All other code treats them as unknown
 * types, so whatever is computed from one is unknown too. Only deduction and mangling look inside them.
 */
import type { Span } from "../../../../source/text.ts";
import { describeType } from "../../../model/describe.ts";
import { newType, voidType, type FunctionType, type Type, type UnknownType } from "../../../model/types.ts";
import { Scope, type Entity } from "../../scope.ts";
import { involvesUnknown, type Sema } from "../../sema.ts";
import {
  infoOf,
  type AliasTemplate,
  type ClassTemplate,
  type Template,
  type TemplateArgument,
  type TemplateSource,
} from "../entities.ts";

export type Dependent =
  | { readonly form: "parameter"; readonly index: number }
  | { readonly form: "instance"; readonly template: TemplateArgument; readonly arguments: readonly TemplateArgument[] }
  | { readonly form: "member"; readonly of: Type; readonly name: string }
  | { readonly form: "expansion"; readonly pattern: TemplateArgument }
  /** An expression is kept as its tokens, with the arguments in place of the names of template parameters. */
  | { readonly form: "expression"; readonly parts: readonly (string | TemplateArgument)[] }
  /** A class template's name, whose arguments its initializer will give. */
  | { readonly form: "deduced"; readonly template: ClassTemplate };

const dependents = new WeakMap<Type, Dependent>();
const interned = new Map<string, Type>();
const templateIds = new WeakMap<object, number>();
let nextTemplateId = 0;

export function dependentOf(type: Type): Dependent | undefined {
  return type.kind === "unknown" ? dependents.get(type.unqualified) : undefined;
}

function idOf(thing: object): number {
  const id = templateIds.get(thing);
  if (id !== undefined) return id;
  templateIds.set(thing, nextTemplateId);
  return nextTemplateId++;
}

/** An array with a dependent length is not interned, so its parts are named instead. */
function typeKey(type: Type): string {
  if (type.kind === "pointer" && involvesUnknown(type))
    return `${type.form}${type.qualifiers}(${typeKey(type.target)})`;
  return type.kind === "array" && type.extent ? `[${type.extent.type.id}]${typeKey(type.element)}` : `${type.id}`;
}

/** Returns a key that is equal for equal arguments. */
export function argumentKey(argument: TemplateArgument): string {
  switch (argument.kind) {
    case "type":
      return typeKey(argument.type);
    case "value":
      return `${argument.type.id}=${argument.symbol ? `&${idOf(argument.symbol)}` : argument.value}`;
    case "template":
      return `t${idOf(argument.template)}`;
    case "pack":
      return `{${argumentsKey(argument.elements)}}`;
  }
}

export function argumentsKey(given: readonly TemplateArgument[]): string {
  return given.map(argumentKey).join();
}

function keyOf(dependent: Dependent): string {
  switch (dependent.form) {
    case "parameter":
      return `${dependent.index}`;
    case "instance":
      return `${argumentKey(dependent.template)}<${argumentsKey(dependent.arguments)}`;
    case "member":
      return `${dependent.of.id}:${dependent.name}`;
    case "expansion":
      return argumentKey(dependent.pattern);
    case "expression":
      return dependent.parts.map((part) => (typeof part === "string" ? part : `(${argumentKey(part)})`)).join("");
    case "deduced":
      return `${idOf(dependent.template)}`;
  }
}

/** Clears the interned types at the start of a unit, so that none of them keeps an earlier unit alive. */
export function forgetDependentTypes(): void {
  interned.clear();
}

export function dependentType(dependent: Dependent): Type {
  const key = `${dependent.form} ${keyOf(dependent)}`;
  let type = interned.get(key);
  if (type) return type;
  type = newType<UnknownType>({ kind: "unknown" });
  interned.set(key, type);
  dependents.set(type, dependent);
  return type;
}

export const typeArgument = (type: Type): TemplateArgument => ({ kind: "type", type });

export function flattened(given: readonly TemplateArgument[]): TemplateArgument[] {
  return given.flatMap((argument) => (argument.kind === "pack" ? argument.elements : [argument]));
}

export function isDependent(argument: TemplateArgument): boolean {
  if (argument.kind === "pack") return argument.elements.some(isDependent);
  return argument.kind !== "template" && involvesUnknown(argument.type);
}

/** Returns the pattern of an argument that is a pack expansion. */
export function expansionIn(argument: TemplateArgument | undefined): TemplateArgument | undefined {
  const dependent = argument?.kind === "type" ? dependentOf(argument.type) : undefined;
  return dependent?.form === "expansion" ? dependent.pattern : undefined;
}

/** Returns the template and the arguments of a class template's instance, dependent or not. Packs are flattened. */
export function asInstance(
  type: Type,
): { template: TemplateArgument; arguments: readonly TemplateArgument[] } | undefined {
  const dependent = dependentOf(type);
  if (dependent) return dependent.form === "instance" ? dependent : undefined;
  const instance = type.kind === "record" ? infoOf(type).instance : undefined;
  return instance && { template: templateArgument(instance.template), arguments: flattened(instance.arguments) };
}

export const templateArgument = (template: ClassTemplate | AliasTemplate): TemplateArgument => ({
  kind: "template",
  template,
});

const noThrowOf = ({ suffix }: FunctionType): Type => (typeof suffix?.noThrow === "object" ? suffix.noThrow : voidType);

/** Returns the indexes of the template parameters that can be deduced from a pattern. */
export function deducibleIn(argument: TemplateArgument, found = new Set<number>()): Set<number> {
  if (argument.kind === "pack") argument.elements.forEach((element) => deducibleIn(element, found));
  if (argument.kind !== "type") return found;
  const { type } = argument;
  const dependent = dependentOf(type);
  let parts: readonly TemplateArgument[] = [];
  if (dependent?.form === "parameter") found.add(dependent.index);
  else if (dependent?.form === "instance") parts = [dependent.template, ...dependent.arguments];
  else if (dependent?.form === "expansion") parts = [dependent.pattern];
  else if (type.kind === "pointer") parts = [typeArgument(type.target)];
  else if (type.kind === "array") parts = [type.element, type.extent?.type ?? voidType].map(typeArgument);
  else if (type.kind === "function") parts = [type.result, ...type.parameters, noThrowOf(type)].map(typeArgument);
  for (const part of parts) deducibleIn(part, found);
  return found;
}

export function describeArguments(given: readonly TemplateArgument[]): string {
  const described = flattened(given).map((argument) => {
    if (argument.kind === "value") return argument.symbol?.name ?? `${argument.value}`;
    if (argument.kind === "type") return describeType(argument.type).replace(/\b(struct|class|union|enum) /g, "");
    return argument.kind === "template" ? argument.template.name : "";
  });
  const text = described.join(", ");
  return `<${text.length > 200 ? "..." : text}>`;
}

/** Groups written arguments by parameter, and gathers those of a pack. It returns undefined if there are too many. */
export function byParameter(
  { source }: Template,
  written: readonly TemplateArgument[],
): TemplateArgument[] | undefined {
  const pack = source.parameters.findIndex((parameter) => parameter.pack);
  if (pack < 0 || written.length <= pack) return written.length <= source.parameters.length ? [...written] : undefined;
  return [...written.slice(0, pack), { kind: "pack", elements: written.slice(pack) }];
}

/** Returns the dependent arguments that stand for a template's own parameters. */
export function placeholders({ parameters }: TemplateSource): TemplateArgument[] {
  return parameters.map(({ pack }, index) => {
    const pattern = typeArgument(dependentType({ form: "parameter", index }));
    return pack ? { kind: "pack", elements: [typeArgument(dependentType({ form: "expansion", pattern }))] } : pattern;
  });
}

/**
 * Returns the argument that an entity stands for, if it is a parameter of a template or of the function whose signature
 * is being analysed.
 */
export function boundTo(entity: Entity | undefined): TemplateArgument | undefined {
  if (entity?.kind === "type" || entity?.kind === "variable") return typeArgument(entity.type);
  if (entity?.kind === "pack") {
    const elements = entity.elements.flatMap((one) => boundTo(one) ?? []);
    const expanded = (pattern: TemplateArgument): TemplateArgument =>
      typeArgument(dependentType({ form: "expansion", pattern }));
    return { kind: "pack", elements: entity.dependent ? elements.map(expanded) : elements };
  }
  if (entity?.kind === "class-template" || entity?.kind === "alias-template") return templateArgument(entity);
  if (entity?.kind !== "value") return undefined;
  const { value } = entity;
  return value.kind === "integer" ? { kind: "value", type: value.type, value: value.value } : typeArgument(value.type);
}

function parameterNamed(from: Scope, name: string): Entity | undefined {
  for (let scope: Scope | undefined = from; scope && scope.kind !== "namespace"; scope = scope.parent) {
    const entity = scope.kind === "class" ? undefined : scope.own(name);
    if (entity) return entity;
  }
  return undefined;
}

/**
 * Returns a type that stands for a dependent construct that deduction does not look into. Two are equal if they differ
 * only in the names of parameters.
 */
export function opaque(sema: Sema, { source, start, end }: Span): Type {
  const words =
    source.text
      .slice(start, end)
      .replace(/\b(?:typename|template)\b/g, "")
      .match(/(?:::|\.|->)?\s*\w+|\S/g) ?? [];
  const parts = words
    .map((word) => word.replace(/\s/g, ""))
    .map((word) => boundTo(parameterNamed(sema.scope, word)) ?? word);
  return dependentType({ form: "expression", parts });
}
