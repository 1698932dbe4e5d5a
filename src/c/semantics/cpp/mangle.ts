/**
 * Mangles link names by the Itanium C++ ABI (5.1).
 *
 * The ABI abbreviates a component that a name has already spelled, by its number in the order in which the components
 * were completed. So a `Mangler` serves one name, and writes its parts strictly from left to right.
 */
import { hashOf } from "../../../source/hash.ts";
import { known } from "../../../source/invariant.ts";
import { OPERATORS, UNARY_OPERATORS } from "../../../source/itanium.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import { mangledVaList } from "../../model/target-types.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { decltypeAutoType, hasPlaceholder } from "../declarations/placeholders.ts";
import type { Scope } from "../scope.ts";
import type { Sema } from "../sema.ts";
import { autoType, CONSTEXPR, INLINE, STATIC } from "../declarations/specifiers.ts";
import { asMemberPointer } from "./classes/member-pointer-types.ts";
import {
  argumentsKey,
  byParameter,
  dependentOf,
  expansionIn,
  typeArgument,
  type Dependent,
} from "./templates/dependent.ts";
import {
  about,
  aboutEnumeration,
  functions,
  infoOf,
  type ClassInfo,
  type Instance,
  type Signature,
  type Template,
  type TemplateArgument,
  type TemplateParameter,
} from "./entities.ts";
import { nextOrdinal } from "./state.ts";

function table(text: string): Readonly<Record<string, string>> {
  return Object.fromEntries(text.split(/\s*;\s*/).map((entry) => entry.split(/ (?=\S+$)/)));
}

const BUILTINS = `bool b; char c; signed char a; unsigned char h; short s; unsigned short t; int i; unsigned int j; long l;
  unsigned long m; long long x; unsigned long long y; __int128 n; unsigned __int128 o; wchar_t w; char8_t Du; char16_t Ds;
  char32_t Di; _Float16 DF16_; float f; double d; long double e; __float128 g`;
const POINTERS = { pointer: "P", nullptr: "", "lvalue-reference": "R", "rvalue-reference": "O" };

const REFERENCES = { "": "", "&": "R", "&&": "O" };
let codes: Readonly<Record<string, string>> | undefined;
function codeOf(name: string): string {
  codes ??= table(`${BUILTINS};${OPERATORS}`);
  return codes[name];
}
const sourceName = (name: string): string => `${name.length}${name}`;
const numbered = (ordinal: number): string => `${ordinal === 0 ? "" : ordinal - 1}_`;
function discriminator(ordinal: number): string {
  if (ordinal === 0) return "";
  return ordinal <= 10 ? `_${ordinal - 1}` : `__${ordinal - 1}_`;
}

function mangledQualifiers(bits: number): string {
  return (bits & types.RESTRICT ? "r" : "") + (bits & types.VOLATILE ? "V" : "") + (bits & types.CONST ? "K" : "");
}

/** Returns the function whose body contains a scope. */
function functionAround(scope: Scope | undefined): FunctionSymbol | undefined {
  while (scope && scope.kind !== "namespace" && !scope.function) scope = scope.owner?.home ?? scope.parent;
  return scope?.function;
}

/** Returns the nearest enclosing namespace, class or function body. */
function context(scope: Scope): Scope {
  return scope.kind === "namespace" || scope.owner || scope.function || !scope.parent ? scope : context(scope.parent);
}

const isGlobal = (scope: Scope): boolean => !scope.owner && (scope.kind !== "namespace" || scope.name === undefined);
const isStd = (scope: Scope): boolean => scope.name === "std" && scope.parent !== undefined && isGlobal(scope.parent);

function callSignature(sema: Sema, { closure }: ClassInfo): Signature {
  const call = known(closure?.call, "a lambda's call operator");
  return call.kind === "function" ? about(call).signature : sema.cppRecursion.patternOf(sema, call);
}

/**
 * Tests whether no other file can have the same unnamed classes in a scope, so that any number can distinguish them.
 */
function isKnownOnlyHere(scope: Scope): boolean {
  const info = scope.function && functions.get(scope.function);
  if (!info) return scope.kind === "namespace";
  return !(info.flags & (INLINE | CONSTEXPR)) && !info.instance && !info.home.owner?.templated;
}

/** Numbers a local or unnamed class among those that would otherwise have the same mangled name. */
export function localOrdinal(sema: Sema, info: ClassInfo): number {
  const home = context(info.home);
  if (info.name !== undefined && !home.function) return 0;
  if (info.name === undefined && isKnownOnlyHere(home)) return nextOrdinal(sema, home.function ?? sema, "unnamed");
  return nextOrdinal(
    sema,
    home,
    info.closure ? `(${argumentsKey(callSignature(sema, info).parameters.map(typeArgument))}` : (info.name ?? ""),
  );
}

interface Named {
  readonly home: Scope;
  /**
   * Writes the entity's own part of the name. It is a function because substitutions are numbered in the order of
   * writing.
   */
  own(): string;
  readonly instance?: Pick<Instance, "template" | "arguments">;
  readonly ordinal?: number;
  /** The mangled qualifiers of a member function. */
  readonly qualifiers?: string;
}

/** The standard library's names that the ABI abbreviates. */
const TEMPLATE_CODES: Readonly<Record<string, string>> = { allocator: "Sa", basic_string: "Sb" };
const STREAM_CODES: Readonly<Record<string, string>> = {
  basic_istream: "Si",
  basic_ostream: "So",
  basic_iostream: "Sd",
};

const isChar = (type: Type): boolean =>
  type.kind === "integer" && type.name === "char" && !type.enumeration && type === type.unqualified;

function abbreviationOf({ home, name = "", instance }: ClassInfo): string | undefined {
  const code = isStd(home) && (name === "basic_string" ? "Ss" : STREAM_CODES[name]);
  const isStandard = (argument: TemplateArgument): boolean => {
    const type = argument.kind === "type" ? argument.type : types.voidType;
    const inner = type.kind === "record" ? infoOf(type) : undefined;
    const isHelper = inner && isStd(inner.home) && (inner.name === "char_traits" || inner.name === "allocator");
    return isHelper ? (inner.instance?.arguments.every(isStandard) ?? false) : isChar(type);
  };
  return code && instance?.arguments.every(isStandard) ? code : undefined;
}

/** A global variable's link name is its plain name, but it is mangled where it is part of another name. */
const asMangled = (linkName: string): string => (linkName.startsWith("_Z") ? linkName : `_Z${sourceName(linkName)}`);

const tagged = (tags: Iterable<string>): string =>
  [...new Set(tags)]
    .sort()
    .map((tag) => `B${sourceName(tag)}`)
    .join("");

class Mangler {
  /** Whether the name could denote something else in another file, so that its symbol must be internal. */
  internal = false;
  /** The ABI tags of everything that has been mangled so far. */
  readonly tags = new Set<string>();
  private readonly seen = new Map<object, string>();

  constructor(private readonly sema: Sema) {}

  private substituted(key: object, write: () => string): string {
    const abbreviation = this.seen.get(key);
    if (abbreviation) return abbreviation;
    const text = write();
    this.seen.set(key, `S${this.seen.size === 0 ? "" : (this.seen.size - 1).toString(36).toUpperCase()}_`);
    return text;
  }

  private prefix(within: Scope): string {
    const scope = context(within);
    const { owner } = scope;
    if (owner)
      return abbreviationOf(owner) ?? this.substituted(owner.type, () => this.components(this.classNamed(owner)));
    for (const tag of scope.abiTags ?? []) this.tags.add(tag);
    const { parent } = scope;
    if (isGlobal(scope) || !parent) return "";
    if (isStd(scope)) return "St";
    this.internal ||= scope.name === "";
    return this.substituted(scope, () => this.prefix(parent) + sourceName(scope.name || "_GLOBAL__N_1"));
  }

  private templateName(template: Template, write: () => string): string {
    const code = template.kind === "class-template" && isStd(template.home) ? TEMPLATE_CODES[template.name] : undefined;
    return code ?? this.substituted(template, write);
  }

  private components({ home, own, instance }: Named): string {
    const plain = (): string => this.prefix(home) + own();
    return instance
      ? `${this.templateName(instance.template, plain)}I${this.arguments(instance.arguments, instance.template.source.parameters)}E`
      : plain();
  }

  name(named: Named): string {
    const home = context(named.home);
    const around = functionAround(home);
    this.internal ||= around !== undefined && around.linkage !== "shared" && around.linkage !== "weak";
    const local = around ? `Z${this.encoding(around)}E` : "";
    const text = this.components(named);
    let ordinal = named.ordinal ?? 0;
    for (let { owner } = home; owner; owner = context(owner.home).owner)
      ordinal = owner.name === undefined ? 0 : owner.ordinal;
    return (
      local +
      (isGlobal(home) || isStd(home) ? text : `N${named.qualifiers ?? ""}${text}E`) +
      (around ? discriminator(ordinal) : "")
    );
  }

  private classNamed(info: ClassInfo): Named {
    const { home, name, instance, ordinal, closure } = info;
    const own = (): string => {
      for (const tag of info.tags) this.tags.add(tag);
      if (name !== undefined) return sourceName(name) + tagged(info.tags);
      if (isKnownOnlyHere(context(home))) {
        this.internal = true;
        return sourceName(`$_${ordinal}`);
      }
      return closure
        ? `Ul${this.parameters(callSignature(this.sema, info))}E${numbered(ordinal)}`
        : `Ut${numbered(ordinal)}`;
    };
    return { home, own, instance, ordinal: name === undefined ? 0 : ordinal };
  }

  parameters({ parameters, variadic }: Pick<Signature, "parameters" | "variadic">): string {
    return parameters.map((type) => this.type(type)).join("") + (variadic ? "z" : "") || "v";
  }

  /** Mangles a dependent value. Any expression but a parameter or its expansion gets a vendor name of our own. */
  private expression(type: Type): string {
    const dependent = dependentOf(type);
    if (dependent?.form === "parameter") return `T${numbered(dependent.index)}`;
    return dependent?.form === "expansion" && dependent.pattern.kind === "type"
      ? `sp${this.expression(dependent.pattern.type)}`
      : this.type(type);
  }

  private argument(argument: TemplateArgument, parameter: TemplateParameter | undefined): string {
    switch (argument.kind) {
      case "type":
        return parameter?.kind === "value" ? `X${this.expression(argument.type)}E` : this.type(argument.type);
      case "pack":
        return `J${argument.elements.map((element) => this.argument(element, parameter)).join("")}E`;
      case "template": {
        const { template } = argument;
        return this.templateName(template, () =>
          this.name({ home: template.home, own: () => sourceName(template.name) }),
        );
      }
      case "value": {
        const { type, value, symbol } = argument;
        const digits = value < 0n ? `n${-value}` : value;
        if (!symbol) return `L${this.type(type)}${type === types.nullptrType ? "" : digits}E`;
        this.internal ||= symbol.linkage === "internal";
        const name = symbol.kind === "function" ? `_Z${this.encoding(symbol)}` : asMangled(symbol.linkName);
        return types.isReference(type) ? `L${name}E` : `XadL${name}EE`;
      }
    }
  }

  private arguments(given: readonly TemplateArgument[], parameters: readonly TemplateParameter[]): string {
    return given.map((argument, at) => this.argument(argument, parameters[at])).join("");
  }

  private dependentName({ template, arguments: given }: Dependent & { form: "instance" }): Named | undefined {
    if (template.kind !== "template") return undefined;
    const named = template.template;
    const grouped =
      given.some(expansionIn) && !named.source.parameters.some(({ pack }) => pack)
        ? given
        : (byParameter(named, given) ?? given);
    return { home: named.home, own: () => sourceName(named.name), instance: { template: named, arguments: grouped } };
  }

  /** Mangles the qualifier of a dependent member's name. */
  private dependentPrefix(type: Type): string {
    const dependent = dependentOf(type);
    if (dependent?.form === "member")
      return this.substituted(type, () => this.dependentPrefix(dependent.of) + sourceName(dependent.name));
    const named = dependent?.form === "instance" && this.dependentName(dependent);
    return named ? this.substituted(type, () => this.components(named)) : this.type(type);
  }

  private dependent(dependent: Dependent | undefined): string {
    switch (dependent?.form) {
      case "parameter":
        return `T${numbered(dependent.index)}`;
      case "expansion":
        return `Dp${this.argument(dependent.pattern, undefined)}`;
      case "member":
        return `N${this.dependentPrefix(dependent.of)}${sourceName(dependent.name)}E`;
      case "instance": {
        const named = this.dependentName(dependent);
        return named
          ? this.name(named)
          : `${this.argument(dependent.template, undefined)}I${this.arguments(dependent.arguments, [])}E`;
      }
      default:
        return `u${sourceName(`x${hashOf(dependent?.form === "expression" ? this.spelling(dependent.parts) : "")}`)}`;
    }
  }

  private spelling(parts: readonly (string | TemplateArgument)[]): string {
    const inner = new Mangler(this.sema);
    return parts.map((part) => (typeof part === "string" ? part : inner.argument(part, undefined))).join(" ");
  }

  private compound(type: Type): string {
    const { owner, member } = asMemberPointer(type) ?? {};
    if (owner && member) {
      // A member function's type is a candidate for substitution that nothing can repeat.
      const method = (): string => this.substituted({}, () => this.compound(member));
      return `M${this.type(owner.unqualified)}${member.kind === "function" ? method() : this.type(member)}`;
    }
    switch (type.kind) {
      case "pointer":
        return POINTERS[type.form] + this.type(type.target);
      case "complex":
        return `C${this.type(type.element)}`;
      case "array":
        return `A${type.extent?.type.kind === "unknown" ? this.expression(type.extent.type) : (type.length ?? "")}_${this.type(type.element)}`;
      case "function": {
        const { qualifiers: own, reference, noThrow } = type.suffix ?? types.NO_SUFFIX;
        let promise = noThrow ? "Do" : "";
        if (typeof noThrow === "object") promise = `DO${this.expression(noThrow)}E`;
        return `${mangledQualifiers(own)}${promise}F${this.type(type.result)}${this.parameters(type)}${REFERENCES[reference]}E`;
      }
      case "record":
        if (type.record.lanes) return `Dv${type.record.lanes.length}_${this.type(type.record.lanes.element)}`;
        return this.name(this.classNamed(infoOf(type)));
      case "integer": {
        const enumeration = known(type.enumeration, "the enumeration of an integer type that has no code");
        const { home, name } = aboutEnumeration(enumeration);
        this.internal ||= name === undefined;
        return this.name({ home, own: () => sourceName(name ?? `$_e${enumeration.span.start}`) });
      }
      default:
        return this.dependent(dependentOf(type));
    }
  }

  type(given: Type): string {
    const type = given.unqualified;
    if (given.kind === "array") return this.substituted(given, () => this.compound(given));
    if (given.qualifiers !== 0) {
      const atomic = given.qualifiers & types.ATOMIC ? "U7_Atomic" : "";
      return this.substituted(given, () => atomic + mangledQualifiers(given.qualifiers) + this.type(type));
    }
    if (type === autoType || type === decltypeAutoType) return type === autoType ? "Da" : "Dc";
    if (type.kind === "void" || type === types.nullptrType) return type.kind === "void" ? "v" : "Dn";
    if (type.kind === "float" || (type.kind === "integer" && !type.enumeration)) return codeOf(type.name);
    if (type === this.sema.types.vaListRecord) return this.substituted(type, () => mangledVaList(this.sema.target));
    const code = type.kind === "record" ? abbreviationOf(infoOf(type)) : undefined;
    return code ?? this.substituted(type, () => this.compound(type));
  }

  /** Returns the ABI tags of a result type or a variable's type that the rest of the name does not show. */
  impliedTags(type: Type, writeRest: (mangler: Mangler) => unknown): string[] {
    const [ofType, ofRest] = [new Mangler(this.sema), new Mangler(this.sema)];
    if (types.isArithmetic(type) || type.kind === "void" || hasPlaceholder(type)) return [];
    ofType.type(type);
    if (ofType.tags.size > 0) writeRest(ofRest);
    return [...ofType.tags].filter((tag) => !ofRest.tags.has(tag));
  }

  /**
   * Mangles a function. `variant` is 2 for a base-object constructor or destructor, 1 for a complete-object one, and 0
   * for a deleting destructor.
   */
  encoding(symbol: FunctionSymbol, variant?: number, hasTags = true): string {
    const info = functions.get(symbol);
    if (!info || info.cLinkage) return sourceName(symbol.name);
    const { home, role, key, instance } = info;
    const signature = instance ? this.sema.cppRecursion.patternOf(this.sema, instance.template) : info.signature;
    const own = (): string => {
      if (role === "constructor" || role === "destructor")
        return `${role[0].toUpperCase()}${variant ?? (home.sharesBases ? 1 : 2)}`;
      if (role === "conversion") return `cv${this.type(signature.result)}`;
      const [, operator] = /^operator(\W.*|(?:new|delete)(?:\[\])?)$/.exec(key) ?? [];
      if (operator === undefined)
        return (
          (symbol.linkage === "internal" && info.flags & STATIC && !home.owner && home.name !== "" ? "L" : "") +
          sourceName(key)
        );
      if (operator.startsWith('""')) return `li${sourceName(operator.slice(2))}`;
      return (symbol.type.parameters.length === 1 && UNARY_OPERATORS[operator]) || codeOf(operator);
    };
    const showsResult = instance && (role === "function" || role === "method");
    const hidesResult = hasTags && !showsResult && role !== "conversion" && !info.isDeduced;
    const implied = hidesResult
      ? this.impliedTags(signature.result, (rest) => rest.encoding(symbol, variant, false))
      : [];
    const withTags = (): string => own() + tagged([...(info.tags ?? []), ...implied]);
    const name = this.name({
      home,
      own: withTags,
      instance,
      qualifiers: mangledQualifiers(signature.qualifiers) + REFERENCES[signature.reference],
    });
    return name + (showsResult ? this.type(signature.result) : "") + this.parameters(signature);
  }
}

export interface Mangled {
  readonly name: string;
  readonly internal: boolean;
}

function mangled(sema: Sema, write: (mangler: Mangler) => string): Mangled {
  const mangler = new Mangler(sema);
  return { name: write(mangler), internal: mangler.internal };
}

export function mangleFunction(sema: Sema, symbol: FunctionSymbol, variant?: number): Mangled {
  return mangled(sema, (mangler) => `_Z${mangler.encoding(symbol, variant)}`);
}

/** Mangles a global function that has the parameters of another function, including its `this`. */
export function mangleLike(sema: Sema, name: string, { type }: FunctionSymbol): Mangled {
  return mangled(sema, (mangler) => `_Z${sourceName(name)}${mangler.parameters(type)}`);
}

export function mangleType(sema: Sema, type: Type): Mangled {
  return mangled(sema, (mangler) => mangler.type(type));
}

export function mangleVariable(
  sema: Sema,
  { name, type }: Variable,
  home: Scope,
  isStatic: boolean,
  tags: readonly string[] = [],
  instance?: Instance,
): Mangled {
  const scope = context(home);
  const ordinal = scope.function ? nextOrdinal(sema, scope, ` ${name}`) : 0;
  const local = isStatic && scope.kind === "namespace" && scope.name !== "" ? "L" : "";
  const named = (own: readonly string[]): Named => ({
    home,
    own: () => local + sourceName(name) + tagged(own),
    instance,
    ordinal,
  });
  const isShown = !isStatic && !scope.function && !instance;
  const all = [...tags, ...(isShown ? new Mangler(sema).impliedTags(type, (rest) => rest.name(named(tags))) : [])];
  if (isGlobal(scope) && isShown && all.length === 0) return { name, internal: false };
  return mangled(sema, (mangler) => `_Z${mangler.name(named(all))}`);
}
