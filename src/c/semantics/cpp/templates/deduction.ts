/** Deduces template arguments by matching patterns against types (C++17 17.8.2). */
import { wrapInteger } from "../../../model/build.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { withCore } from "../../declarations/placeholders.ts";
import type { Operand } from "../../expressions/operands.ts";
import { involvesUnknown, type Sema } from "../../sema.ts";
import { typeOfMethod } from "../classes/member-pointer-types.ts";
import { typeOfFunction } from "../declarations/usage.ts";
import { decayed } from "../expressions/objects.ts";
import {
  argumentKey,
  asInstance,
  deducibleIn,
  dependentOf,
  dependentType,
  expansionIn,
  flattened,
  typeArgument,
} from "./dependent.ts";
import { about, classOf, lineage, type TemplateArgument, type TemplateParameter } from "../entities.ts";

function sameArgument(a: TemplateArgument, b: TemplateArgument): boolean {
  if (a.kind !== "value" || b.kind !== "value" || a.symbol || b.symbol) return argumentKey(a) === argumentKey(b);
  return (a.type.kind === "integer" ? wrapInteger(b.value, a.type) : b.value) === a.value;
}

export class Deduction {
  /** The argument that has been deduced for each template parameter. */
  found: (TemplateArgument | undefined)[];
  /** How many parameters have explicit arguments. */
  private readonly fixed: number;

  constructor(
    private readonly parameters: readonly Pick<TemplateParameter, "pack">[],
    explicit: readonly TemplateArgument[] = [],
  ) {
    this.found = [...explicit];
    this.fixed = explicit.length;
  }

  private set(index: number, argument: TemplateArgument): boolean {
    const earlier = this.found[index] ?? argument;
    this.found[index] = earlier;
    return sameArgument(earlier, argument);
  }

  /** Runs a match, and forgets what it found if it fails. */
  private trying(match: () => boolean): boolean {
    const before = [...this.found];
    if (match()) return true;
    this.found = before;
    return false;
  }

  /** Matches a type against a pattern. With `loose`, the pattern may be more qualified than the type. */
  matchType(pattern: Type, type: Type, loose = false): boolean {
    if (!involvesUnknown(pattern)) return loose ? pattern.unqualified === type.unqualified : pattern === type;
    if (loose && pattern.kind === "function" && !pattern.suffix?.noThrow) type = types.mayThrow(type);
    const dependent = dependentOf(pattern);
    if (dependent?.form === "parameter") {
      if (!loose && pattern.qualifiers & ~type.qualifiers) return false;
      return this.set(dependent.index, typeArgument(types.withQualifiers(type, type.qualifiers & ~pattern.qualifiers)));
    }
    if (pattern.kind === "unknown" && dependent?.form !== "instance") return true;
    if (pattern.kind === "array" && type.kind === "array") {
      const length = type.extent
        ? typeArgument(type.extent.type)
        : ({ kind: "value", type: types.sizeType, value: BigInt(type.length ?? 0) } as const);
      const sized = pattern.extent
        ? (type.length ?? type.extent) !== undefined && this.match(typeArgument(pattern.extent.type), length)
        : pattern.length === type.length;
      return sized && this.matchType(pattern.element, type.element, loose);
    }
    if (!loose && pattern.qualifiers !== type.qualifiers) return false;
    if (dependent?.form === "instance") {
      const instance = asInstance(type);
      return (
        instance !== undefined &&
        this.match(dependent.template, instance.template) &&
        this.matchList(dependent.arguments, instance.arguments)
      );
    }
    if (pattern.kind === "pointer")
      return (
        type.kind === "pointer" && pattern.form === type.form && this.matchType(pattern.target, type.target, loose)
      );
    if (pattern.kind !== "function" || type.kind !== "function" || pattern.variadic !== type.variadic) return false;
    return (
      this.matchSuffix(pattern.suffix, type.suffix) &&
      this.matchType(pattern.result, type.result) &&
      this.matchList(pattern.parameters.map(typeArgument), type.parameters.map(typeArgument))
    );
  }

  private matchSuffix(pattern = types.NO_SUFFIX, suffix = types.NO_SUFFIX): boolean {
    const asArgument = ({ noThrow }: types.FunctionSuffix): TemplateArgument =>
      typeof noThrow === "boolean"
        ? { kind: "value", type: types.boolType, value: BigInt(noThrow) }
        : typeArgument(noThrow);
    const isAlike = pattern.qualifiers === suffix.qualifiers && pattern.reference === suffix.reference;
    return isAlike && this.match(asArgument(pattern), asArgument(suffix));
  }

  match(pattern: TemplateArgument, argument: TemplateArgument): boolean {
    if (pattern.kind !== "type") return sameArgument(pattern, argument);
    if (argument.kind === "type") return this.matchType(pattern.type, argument.type);
    const dependent = dependentOf(pattern.type);
    return dependent?.form === "parameter"
      ? this.set(dependent.index, argument)
      : dependent !== undefined && dependent.form !== "instance";
  }

  /**
   * Matches an expansion's pattern against each item in turn, and deduces each of its packs as the list of those
   * results.
   */
  matchEach<T>(pattern: TemplateArgument, items: readonly T[], match: (item: T) => boolean): boolean {
    const packs = [...deducibleIn(pattern)].filter((index) => this.parameters[index]?.pack);
    const before = packs.map((index) => this.found[index]);
    const gathered = packs.map((): TemplateArgument[] => []);
    for (const item of items) {
      for (const index of packs) this.found[index] = undefined;
      if (!match(item)) return false;
      for (const [at, index] of packs.entries()) {
        const element = this.found[index];
        if (!element) return false;
        gathered[at].push(element);
      }
    }
    // Deduction may add to a pack whose first elements are explicit.
    for (const [at, index] of packs.entries()) this.found[index] = index < this.fixed ? undefined : before[at];
    return packs.every((index, at) => this.set(index, { kind: "pack", elements: gathered[at] }));
  }

  matchList(written: readonly TemplateArgument[], given: readonly TemplateArgument[]): boolean {
    const [patterns, actual] = [flattened(written), flattened(given)];
    for (const [at, one] of patterns.entries()) {
      const pattern = expansionIn(one);
      if (pattern)
        return this.matchEach(pattern, actual.slice(at), (item) => this.match(pattern, expansionIn(item) ?? item));
      if (!actual[at] || expansionIn(actual[at]) || !this.match(one, actual[at])) return false;
    }
    return patterns.length === actual.length;
  }

  /** Matches a type, or else one of its bases if it is a class or a pointer to one. */
  private matchOrBase(pattern: Type, type: Type): boolean {
    if (this.trying(() => this.matchType(pattern, type, true))) return true;
    const [inner, derived] =
      pattern.kind === "pointer" && type.kind === "pointer" ? [pattern.target, type.target] : [pattern, type];
    const info = dependentOf(inner)?.form === "instance" ? classOf(derived) : undefined;
    return (
      info !== undefined && lineage(info).some((base) => this.trying(() => this.matchType(inner, base.type, true)))
    );
  }

  private isFixed(pattern: Type): boolean {
    return [...deducibleIn(typeArgument(pattern))].every(
      (index) => index < this.fixed && this.found[index] !== undefined,
    );
  }

  /** Matches one function parameter against its argument. */
  matchArgument(sema: Sema, parameter: Type, argument: Operand): boolean {
    if (this.isFixed(parameter)) return true;
    const pattern = types.referent(parameter);
    const byReference = pattern !== parameter;
    if (argument.kind === "braces") {
      const instance = asInstance(pattern);
      const [listed] =
        instance?.template.kind === "template" && instance.template.template.name === "initializer_list"
          ? instance.arguments
          : [];
      const listedType = listed?.kind === "type" ? listed.type : undefined;
      const element = pattern.kind === "array" ? pattern.element : listedType;
      if (!element || argument.items.length === 0) return true;
      const length = { kind: "value", type: types.sizeType, value: BigInt(argument.items.length) } as const;
      if (pattern.kind === "array" && pattern.extent && !this.match(typeArgument(pattern.extent.type), length))
        return false;
      return argument.items.every((item) => this.matchArgument(sema, element.unqualified, item.value));
    }
    if (argument.kind === "functions") {
      const typed = sema.cppRecursion
        .instancesWithoutCall(sema, argument)
        .map((symbol) =>
          about(symbol).role === "function" ? typeOfFunction(sema, symbol) : typeOfMethod(symbol, argument.span),
        );
      const attempt = (type: Type): boolean =>
        this.matchArgument(sema, parameter, {
          kind: "unknown",
          type,
          category: "lvalue",
          span: argument.span,
          parts: [],
        });
      const matching = typed.filter((type) => {
        const before = [...this.found];
        const matches = attempt(type);
        this.found = before;
        return matches;
      });
      return matching.length !== 1 || attempt(matching[0]);
    }
    const forwards =
      parameter.kind === "pointer" &&
      parameter.form === "rvalue-reference" &&
      pattern.qualifiers === 0 &&
      dependentOf(pattern)?.form === "parameter";
    if (forwards && argument.category === "lvalue")
      return this.matchType(pattern, types.pointerTo(argument.type, "lvalue-reference"));
    return this.matchOrBase(
      byReference ? pattern : pattern.unqualified,
      byReference ? argument.type : decayed(argument.type),
    );
  }

  /** Returns how many elements the packs in a pattern already have, or infinity if they have no arguments yet. */
  private lengthOf(pattern: TemplateArgument): number {
    const packs = [...deducibleIn(pattern)].map((index) => this.found[index]);
    return packs.find((one) => one?.kind === "pack")?.elements.length ?? Infinity;
  }

  /**
   * Matches the parameters after a pack that is not last. Such a pack takes only as many arguments as it already has
   * elements.
   */
  private matchAfterPack(
    sema: Sema,
    pattern: TemplateArgument,
    rest: readonly Type[],
    given: readonly Operand[],
  ): boolean {
    const length = this.lengthOf(pattern);
    return this.matchCall(sema, rest, given.slice(length === Infinity ? 0 : length));
  }

  matchCall(sema: Sema, parameters: readonly Type[], given: readonly Operand[]): boolean {
    for (const [at, parameter] of parameters.entries()) {
      const pattern = expansionIn(typeArgument(parameter));
      if (pattern?.kind === "type") {
        if (at < parameters.length - 1)
          return this.matchAfterPack(sema, pattern, parameters.slice(at + 1), given.slice(at));
        if (this.isFixed(pattern.type) && this.lengthOf(pattern) >= given.length - at) return true;
        return this.matchEach(pattern, given.slice(at), (argument) => this.matchArgument(sema, pattern.type, argument));
      }
      if (at < given.length && !this.matchArgument(sema, parameter, given[at])) return false;
    }
    return true;
  }
}

/** Deduces a type that is built on `auto` from an initializer. It returns undefined if they do not match. */
export function deduceAuto(sema: Sema, declared: Type, value: Operand): Type | undefined {
  const deduction = new Deduction([{ pack: false }]);
  const pattern = withCore(declared, dependentType({ form: "parameter", index: 0 }));
  const [core] = deduction.matchArgument(sema, pattern, value) ? deduction.found : [];
  return core?.kind === "type" ? withCore(declared, core.type) : undefined;
}
