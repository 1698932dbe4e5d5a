/**
 * The types in a template's signature that depend on its parameters. They are unknown to all other code, so whatever
 * is computed from one is unknown too. Only deduction and mangling look inside them.
 */
import { describeType } from "../../../model/describe.ts";
import { newType, voidType, type FunctionType, type Type, type UnknownType } from "../../../model/types.ts";
import { involvesUnknown } from "../../sema.ts";
import { infoOf, type AliasTemplate, type ClassTemplate, type TemplateArgument } from "../entities.ts";

export type Dependent =
  | { readonly form: "parameter"; readonly index: number }
  | { readonly form: "instance"; readonly template: TemplateArgument; readonly arguments: readonly TemplateArgument[] }
  | { readonly form: "member"; readonly of: Type; readonly name: string }
  | { readonly form: "expansion"; readonly pattern: TemplateArgument }
  /** Its words, with the arguments in place of the names of template parameters. */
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
  if (!templateIds.has(thing)) templateIds.set(thing, nextTemplateId++);
  return templateIds.get(thing)!;
}

/** An array with a dependent length is not interned, so its parts are named instead. */
function typeKey(type: Type): string {
  if (type.kind === "pointer" && involvesUnknown(type))
    return `${type.form}${type.qualifiers}(${typeKey(type.target)})`;
  return type.kind === "array" && type.extent ? `[${type.extent.type.id}]${typeKey(type.element)}` : `${type.id}`;
}

/** Equal for equal arguments. */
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

/** Makes the types afresh for each unit, so that none keeps an earlier unit alive. */
export function forgetDependentTypes(): void {
  interned.clear();
}

export function dependentType(dependent: Dependent): Type {
  const key = `${dependent.form} ${keyOf(dependent)}`;
  let type = interned.get(key);
  if (type) return type;
  interned.set(key, (type = newType<UnknownType>({ kind: "unknown" })));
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

/** The pattern that an argument repeats, if it is a pack's expansion. */
export function expansionIn(argument: TemplateArgument | undefined): TemplateArgument | undefined {
  const dependent = argument?.kind === "type" ? dependentOf(argument.type) : undefined;
  return dependent?.form === "expansion" ? dependent.pattern : undefined;
}

/** The template and arguments of an instance of a class template, dependent or not. Packs are spread. */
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

/** The numbers of the parameters that can be deduced from a pattern. */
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
    return argument.kind === "type"
      ? describeType(argument.type).replace(/\b(struct|class|union|enum) /g, "")
      : argument.kind === "template"
        ? argument.template.name
        : "";
  });
  const text = described.join(", ");
  return `<${text.length > 200 ? "..." : text}>`;
}
