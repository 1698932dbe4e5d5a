/**
 * Finds the declarations that are of one function template. Telling that needs their signatures, and most templates are never
 * used, so each declaration is a template of its own until a call fits one of them.
 */
import { Sema } from "../../sema.ts";
import type { Callable, FunctionTemplate, TemplateParameter } from "../entities.ts";
import { declaredIn } from "../scopes.ts";
import { quietly } from "../state.ts";
import { argumentKey, argumentsKey, placeholders, typeArgument } from "./dependent.ts";
import { constraintKey } from "./subsumption.ts";
import { parameterListOf } from "./syntax.ts";
import { parameterType } from "./template-arguments.ts";

const keys = new WeakMap<FunctionTemplate, string>();

/** Returns a key that is equal for all declarations of one template. */
function keyOf(sema: Sema, template: FunctionTemplate): string {
  const known = keys.get(template);
  if (known !== undefined) return known;
  const [source] = template.declarations;
  const { result, parameters, qualifiers, reference, variadic } = sema.cppRecursion.patternOf(sema, template);
  const own = placeholders(source);
  const typeOf = ({ kind, node }: TemplateParameter, at: number): string =>
    kind === "value"
      ? argumentKey(typeArgument(quietly(sema, () => parameterType(sema, source, own.slice(0, at), node)).result))
      : kind;
  const parts = [argumentsKey([result, ...parameters].map(typeArgument)), qualifiers, reference, variadic];
  const key = [...parts, ...source.parameters.map(typeOf), sema.isCpp20 && constraintKey(sema, source)].join();
  keys.set(template, key);
  return key;
}

const isDefined = ({ source }: FunctionTemplate): boolean => source.node.field("body") !== undefined;

/** Returns a cheap key, from the syntax alone, that all declarations of one template share. */
function shapeOf({ declarations: [source] }: FunctionTemplate): string {
  return `${source.parameters.map(({ kind, pack }) => kind + pack).join()} ${parameterListOf(source)?.children.length}`;
}

function mayRepeat(one: Callable, template: FunctionTemplate): one is FunctionTemplate {
  if (one.kind !== "function-template" || one === template || one.original) return false;
  return !(isDefined(one) && isDefined(template)) && shapeOf(one) === shapeOf(template);
}

function merge(first: FunctionTemplate, later: FunctionTemplate): void {
  later.original = first;
  first.declarations.push(...later.declarations);
  first.routines.push(...later.routines);
  if (isDefined(later)) first.source = later.source;
}

/**
 * Merges a definition that has a qualified name with the declaration that it repeats, and returns whether there is one.
 */
export function mergeWithEarlier(sema: Sema, template: FunctionTemplate): boolean {
  const alike = declaredIn(template.home, template.name).filter((one) => mayRepeat(one, template));
  const earlier = alike.length === 1 ? alike[0] : alike.find((one) => keyOf(sema, one) === keyOf(sema, template));
  if (earlier) merge(earlier, template);
  return earlier !== undefined;
}

/** Merges the declarations of a template so far, and returns the template that holds them all. */
export function firstDeclarationOf(sema: Sema, template: FunctionTemplate): FunctionTemplate {
  if (template.original) return template.original;
  if (template.home.owner || template.guide) return template;
  const all = declaredIn(template.home, template.name);
  if (template.compared === all.length) return template;
  template.compared = all.length;
  const repeats = (one: Callable): one is FunctionTemplate =>
    mayRepeat(one, template) && one.home === template.home && keyOf(sema, one) === keyOf(sema, template);
  const [first, ...later] = [template, ...all.filter(repeats)].sort(
    (a, b) => b.instances.size - a.instances.size || a.span.start - b.span.start,
  );
  for (const one of later) merge(first, one);
  return first;
}
