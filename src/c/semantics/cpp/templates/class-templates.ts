/** Instances of class, alias and variable templates. */
import { known } from "../../../../source/invariant.ts";
import type { Span } from "../../../../source/text.ts";
import type { Variable } from "../../../model/symbols.ts";
import { newRecord, unknownType, type RecordType, type Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import { childOfKind } from "../../../syntax/kinds.ts";
import { attributesAmong, tagsAmong } from "../../declarations/attributes.ts";
import { applyVariableAttributes } from "../../declarations/linkage.ts";
import { typeName } from "../../declarations/declarators.ts";
import { quoted, type Sema } from "../../sema.ts";
import { readSpecifiers } from "../../declarations/specifiers.ts";
import { defineClass } from "../classes/classes.ts";
import { readQualifiedDeclared } from "../declarations/declarators.ts";
import { qualifiedName } from "../scopes.ts";
import { isConstrained, satisfiesHead } from "./constraints.ts";
import { Deduction } from "./deduction.ts";
import {
  argumentsKey,
  byParameter,
  dependentType,
  describeArguments,
  expansionIn,
  flattened,
  isDependent,
  placeholders,
  templateArgument,
} from "./dependent.ts";
import {
  ClassInfo,
  type AliasTemplate,
  type ClassTemplate,
  type Concept,
  type Specialization,
  type TemplateArgument,
  type TemplateSource,
  type VariableTemplate,
} from "../entities.ts";
import { apart, asSubstitution, deeper, instantiating, quietly, tentatively } from "../state.ts";
import { compareConstraints } from "./subsumption.ts";
import { recordIn, soleDeclarator } from "./syntax.ts";
import { bind, completeArguments, readArguments } from "./template-arguments.ts";
import { defineStatic, newStatic } from "../declarations/variables.ts";

type Specializable = ClassTemplate | VariableTemplate;

/**
 * Returns one argument for each parameter of a template. It returns undefined after an error, or if an expansion hides
 * how many arguments there are.
 */
export function argumentsFor(
  sema: Sema,
  template: Specializable | AliasTemplate | Concept,
  written: readonly TemplateArgument[],
  span: Span,
): TemplateArgument[] | undefined {
  const { parameters } = template.source;
  if (written.some((argument, at) => expansionIn(argument) && !parameters.slice(0, at + 1).some(({ pack }) => pack)))
    return undefined;
  const given = byParameter(template, written);
  if (!given) sema.error("type", span, `${quoted(template.name)} has only ${parameters.length} template parameters`);
  return given && completeArguments(sema, template.declarations, given, span);
}

function argumentsOfId(
  sema: Sema,
  template: Specializable,
  source: TemplateSource,
  id: Cpp.TemplateId,
  given: readonly TemplateArgument[],
): TemplateArgument[] {
  return apart(sema, bind(sema, source, given), () => {
    const read = (): TemplateArgument[] => {
      const written = readArguments(sema, id.field("arguments").children);
      return argumentsFor(sema, template, written, id) ?? written;
    };
    const attempt = quietly(sema, asSubstitution(sema, template.name, read));
    return attempt.failed && !given.some(isDependent) ? [] : attempt.result;
  });
}

function patternOf(sema: Sema, template: Specializable, specialization: Specialization): readonly TemplateArgument[] {
  const { source, id } = specialization;
  specialization.pattern ??= argumentsOfId(sema, template, source, id, placeholders(source));
  return specialization.pattern;
}

/**
 * Deduces the arguments of a partial specialization, if it matches. Deduction skips the non-deduced parts of a pattern,
 * so the result is substituted back and must reproduce `given`.
 */
function matchSpecialization(
  sema: Sema,
  template: Specializable,
  specialization: Specialization,
  given: readonly TemplateArgument[],
): TemplateArgument[] | undefined {
  const { source, id } = specialization;
  const deduction = new Deduction(source.parameters);
  if (!deduction.matchList(patternOf(sema, template, specialization), given)) return undefined;
  const complete = (): TemplateArgument[] | undefined => completeArguments(sema, [source], deduction.found, id);
  const own = tentatively(sema, asSubstitution(sema, template.name, complete));
  if (!own || !satisfiesHead(sema, source, own)) return undefined;
  return argumentsKey(argumentsOfId(sema, template, source, id, own)) === argumentsKey(given) ? own : undefined;
}

/**
 * Chooses the primary template or the most specialized partial specialization, and returns it with its own arguments.
 */
function chooseSource(
  sema: Sema,
  template: Specializable,
  given: readonly TemplateArgument[],
  span: Span,
): [TemplateSource, readonly TemplateArgument[]] {
  const matching = template.specializations.flatMap((specialization) => {
    const own = matchSpecialization(sema, template, specialization, given);
    return own ? [{ specialization, own }] : [];
  });
  const covers = (general: Specialization, specific: Specialization): boolean => {
    const deduction = new Deduction(general.source.parameters);
    const pattern = patternOf(sema, template, specific);
    if (!deduction.matchList(patternOf(sema, template, general), pattern)) return false;
    const own = general.source.parameters.map(
      ({ pack }, at) => deduction.found[at] ?? (pack ? { kind: "pack" as const, elements: [] } : undefined),
    );
    if (!isStrict || !own.every((one) => one !== undefined)) return true;
    return argumentsKey(argumentsOfId(sema, template, general.source, general.id, own)) === argumentsKey(pattern);
  };
  const beats = (one: Specialization, other: Specialization): boolean =>
    covers(other, one) && (!covers(one, other) || compareConstraints(sema, one.source, other.source) >= 0);
  const findBest = (): (typeof matching)[number] | undefined =>
    matching.findLast((one) =>
      matching.every((other) => other === one || beats(one.specialization, other.specialization)),
    );
  // The non-deduced parts must match too. Dependent types cannot always show that, so only the first round requires it.
  let isStrict = true;
  let best = findBest();
  isStrict = false;
  best ??= findBest();
  if (!best && matching.length > 0)
    sema.error("type", span, `several specializations of ${quoted(template.name)} fit, and none fits best`);
  return best ? [best.specialization.source, best.own] : [template.source, given];
}

export function newInstance(sema: Sema, template: ClassTemplate, given: readonly TemplateArgument[]): ClassInfo {
  const tag = recordIn(template.source.node).field("keyword").kind;
  const type = newRecord(tag, qualifiedName(template.home, template.name) + describeArguments(given), template.span);
  const info = new ClassInfo(type, template.home, template.name, template.source.scope);
  const tags = template.declarations.flatMap(({ node }) => tagsAmong(sema, recordIn(node).children));
  info.instance = { template, arguments: given };
  info.templated = true;
  info.tags = tags;
  return info;
}

/** Instantiates the members of a class from one declaration of its template. */
export function defineInstance(
  sema: Sema,
  info: ClassInfo,
  source: TemplateSource,
  own: readonly TemplateArgument[],
): void {
  const node = recordIn(source.node);
  info.source = source;
  info.scope.parent = bind(sema, source, own);
  sema.within(info.scope.parent, () =>
    defineClass(sema, info, node, attributesAmong(sema, [...node.children, ...source.node.children])),
  );
}

function lazyInstance(sema: Sema, template: ClassTemplate, given: readonly TemplateArgument[], span: Span): RecordType {
  const info = newInstance(sema, template, given);
  const { record } = info.type;
  const instantiate = (): void => {
    record.instantiate = undefined;
    instantiating(
      sema,
      template.home,
      span,
      () => quoted(info.type),
      () => {
        const [source, own] = chooseSource(sema, template, given, span);
        if (recordIn(source.node).field("body")) defineInstance(sema, info, source, own);
        else record.instantiate = instantiate;
      },
    );
  };
  record.instantiate = instantiate;
  sema.cppState.lazyClasses.push(record);
  return info.type;
}

function aliasedType(sema: Sema, { node }: TemplateSource): Type {
  return typeName(sema, known(childOfKind(node, "type_descriptor"), "the type of an alias template"));
}

export function instantiateType(
  sema: Sema,
  template: ClassTemplate | AliasTemplate,
  written: readonly TemplateArgument[],
  span: Span,
): Type {
  const given = argumentsFor(sema, template, written, span);
  if (!given || (template.kind === "class-template" && given.some(isDependent))) {
    if (!written.some(isDependent)) return unknownType;
    return dependentType({
      form: "instance",
      template: templateArgument(template),
      arguments: flattened(given ?? written),
    });
  }
  const key = argumentsKey(given);
  const existing = template.instances.get(key);
  if (existing) return existing;
  const { source } = template;
  const errors = sema.diagnostics.errorCount;
  if (!satisfiesHead(sema, source, given))
    return sema.mistyped(span, `these arguments do not satisfy the constraints of ${quoted(template.name)}`).type;
  const type =
    template.kind === "class-template"
      ? lazyInstance(sema, template, given, span)
      : deeper(sema, span, () => apart(sema, bind(sema, source, given), () => aliasedType(sema, source)));
  if (errors === sema.diagnostics.errorCount) template.instances.set(key, type);
  return type;
}

export function defineVariableInstance(
  sema: Sema,
  template: VariableTemplate,
  source: TemplateSource,
  given: readonly TemplateArgument[],
): Variable {
  const owner = soleDeclarator(source.node);
  const declared = readQualifiedDeclared(sema, source.whole, readSpecifiers(sema, source.node.children), owner);
  const variable = newStatic(sema, declared, template.home, { template, arguments: given });
  applyVariableAttributes(sema, variable, declared);
  template.instances.set(argumentsKey(given), variable);
  defineStatic(sema, variable, declared, owner);
  return variable;
}

/** Instantiates a variable template. It returns undefined if the arguments are dependent or invalid. */
export function instantiateVariable(
  sema: Sema,
  template: VariableTemplate,
  written: readonly TemplateArgument[],
  span: Span,
): Variable | undefined {
  const given = argumentsFor(sema, template, written, span);
  if (!given || given.some(isDependent)) return undefined;
  const make = (): Variable => {
    const [source, own] = chooseSource(sema, template, given, span);
    return sema.within(bind(sema, source, own), () => defineVariableInstance(sema, template, source, given));
  };
  const what = (): string => quoted(template.name + describeArguments(given));
  return template.instances.get(argumentsKey(given)) ?? instantiating(sema, template.home, span, what, make);
}

/**
 * Tests whether an out-of-line definition belongs to `source`, which is the primary template or a partial
 * specialization.
 */
function isMemberOf(
  sema: Sema,
  template: ClassTemplate,
  definition: Specialization,
  source: TemplateSource | undefined,
): boolean {
  const specialization = template.specializations.find((one) => one.source === source);
  const wanted = specialization ? patternOf(sema, template, specialization) : placeholders(template.source);
  const isAlike = argumentsKey(patternOf(sema, template, definition)) === argumentsKey(wanted);
  return isAlike && source !== undefined && isConstrained(source) === isConstrained(definition.source);
}

const applied = new WeakMap<ClassInfo, Set<TemplateSource>>();

/** Instantiates, for one class, the out-of-line definitions of the members that have a key. */
export function defineOutOfLine(sema: Sema, member: ClassInfo, key: string): void {
  let info: ClassInfo | undefined = member;
  let depth = 0;
  for (; info && !info.instance; depth++) info = info.home.owner;
  if (!info?.templated || !info.instance) return;
  const { template, arguments: given } = info.instance;
  const outer = template.home.owner;
  if (outer?.templated) defineOutOfLine(sema, outer, `${template.name}::`);
  const done = applied.get(info) ?? new Set();
  applied.set(info, done);
  for (const definition of template.outOfLine.get(key) ?? []) {
    // A member of a nested class waits until that class is the one that is asked about.
    const { source, path } = definition;
    if (done.has(source) || path.length !== depth || (depth > 0 && path.at(-1) !== member.name)) continue;
    done.add(source);
    const own =
      isMemberOf(sema, template, definition, info.source) && matchSpecialization(sema, template, definition, given);
    if (!own) continue;
    apart(sema, bind(sema, source, own), () => {
      sema.frame.pendingRoutines.push(...(sema.cppState.outOfLineRoutines.get(source) ?? []));
      sema.cppRecursion.cppItem(sema, source.node, [], source.whole);
    });
  }
}
