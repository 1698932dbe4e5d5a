/** Link names, by the Itanium C++ ABI. */
import { hashOf } from "../../../source/hash.ts";
import { OPERATORS, UNARY_OPERATORS } from "../../../source/itanium.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import type { Scope } from "../scope.ts";
import type { Sema } from "../sema.ts";
import { autoType, CONSTEXPR, INLINE, STATIC } from "../declarations/specifiers.ts";
import { argumentsKey, dependentOf, expansionIn, typeArgument, type Dependent } from "./templates/dependent.ts";
import {
  about,
  enumerations,
  functions,
  infoOf,
  type ClassInfo,
  type Instance,
  type Signature,
  type TemplateArgument,
  type TemplateParameter,
} from "./entities.ts";
import { patternOf } from "./templates/function-templates.ts";
import { asMemberPointer } from "./classes/member-pointers.ts";
import { decltypeAutoType } from "./declarations/specifiers.ts";
import { nextOrdinal } from "./state.ts";
import { byParameter } from "./templates/template-arguments.ts";

function table(text: string): Readonly<Record<string, string>> {
  return Object.fromEntries(text.split(/\s*;\s*/).map((entry) => entry.split(/ (?=\S+$)/)));
}

const BUILTINS = `bool b; char c; signed char a; unsigned char h; short s; unsigned short t; int i; unsigned int j; long l;
  unsigned long m; long long x; unsigned long long y; __int128 n; unsigned __int128 o; wchar_t w; char16_t Ds;
  char32_t Di; _Float16 DF16_; float f; double d; long double e; __float128 g`;
const POINTERS = { pointer: "P", "lvalue-reference": "R", "rvalue-reference": "O" };

let codes: Readonly<Record<string, string>> | undefined;
const codeOf = (name: string): string | undefined => (codes ??= table(`${BUILTINS};${OPERATORS}`))[name];
const sourceName = (name: string): string => `${name.length}${name}`;
const numbered = (ordinal: number): string => `${ordinal === 0 ? "" : ordinal - 1}_`;
const discriminator = (ordinal: number): string =>
  ordinal === 0 ? "" : ordinal <= 10 ? `_${ordinal - 1}` : `__${ordinal - 1}_`;

function qualifiers(bits: number): string {
  return (bits & types.RESTRICT ? "r" : "") + (bits & types.VOLATILE ? "V" : "") + (bits & types.CONST ? "K" : "");
}

/** The function whose body holds a scope. */
function functionAround(scope: Scope | undefined): FunctionSymbol | undefined {
  while (scope && scope.kind !== "namespace" && !scope.function) scope = scope.owner?.home ?? scope.parent;
  return scope?.function;
}

/** The nearest namespace, class or function body. */
function context(scope: Scope): Scope {
  return scope.kind === "namespace" || scope.owner || scope.function || !scope.parent ? scope : context(scope.parent);
}

const isGlobal = (scope: Scope): boolean => !scope.owner && (scope.kind !== "namespace" || scope.name === undefined);
const isStd = (scope: Scope): boolean => scope.name === "std" && isGlobal(scope.parent!);

function callSignature(sema: Sema, { closure }: ClassInfo): Signature {
  const call = closure!.call!;
  return call.kind === "function" ? about(call).signature : patternOf(sema, call);
}

/** Whether no other file can have the same unnamed classes in a scope, so that they need only a number. */
function isKnownOnlyHere(scope: Scope): boolean {
  const info = scope.function && functions.get(scope.function);
  if (!info) return scope.kind === "namespace";
  return !(info.flags & (INLINE | CONSTEXPR)) && !info.instance && !info.home.owner?.templated;
}

/** Counts a class among those that would otherwise have its name. */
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
  /** Its own part of the name. It is a function because substitutions are numbered in the order of writing. */
  own(): string;
  readonly instance?: Pick<Instance, "template" | "arguments">;
  readonly ordinal?: number;
  /** A member function's. */
  readonly qualifiers?: string;
}

class Mangler {
  /** Whether the name could mean something else in another file. */
  internal = false;
  private readonly seen = new Map<object, string>();

  constructor(private readonly sema: Sema) {}

  private substituted(key: object, write: () => string): string {
    const known = this.seen.get(key);
    if (known) return known;
    const text = write();
    this.seen.set(key, `S${this.seen.size === 0 ? "" : (this.seen.size - 1).toString(36).toUpperCase()}_`);
    return text;
  }

  private prefix(within: Scope): string {
    const scope = context(within);
    if (scope.owner) return this.substituted(scope.owner.type, () => this.components(this.classNamed(scope.owner!)));
    if (isGlobal(scope) || isStd(scope)) return isGlobal(scope) ? "" : "St";
    this.internal ||= scope.name === "";
    return this.substituted(scope, () => this.prefix(scope.parent!) + sourceName(scope.name || "_GLOBAL__N_1"));
  }

  private components({ home, own, instance }: Named): string {
    const plain = (): string => this.prefix(home) + own();
    return instance
      ? `${this.substituted(instance.template, plain)}I${this.arguments(instance.arguments, instance.template.source.parameters)}E`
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
      if (name !== undefined) return sourceName(name);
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

  /** A dependent value. One that is more than a parameter gets a name of our own. */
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
        return this.substituted(template, () =>
          this.name({ home: template.home, own: () => sourceName(template.name) }),
        );
      }
      case "value": {
        const { type, value, symbol } = argument;
        if (!symbol)
          return `L${this.type(type)}${type === types.nullptrType ? "" : value < 0n ? `n${-value}` : value}E`;
        this.internal ||= symbol.linkage === "internal";
        const name =
          symbol.kind === "function"
            ? `_Z${this.encoding(symbol)}`
            : symbol.linkName.startsWith("_Z")
              ? symbol.linkName
              : `_Z${sourceName(symbol.linkName)}`;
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

  /** What stands before a dependent member's name. */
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
        return `u${sourceName(`x${hashOf(dependent?.form === "expression" ? dependent.text : "")}`)}`;
    }
  }

  private compound(type: Type): string {
    const { owner, member } = asMemberPointer(type) ?? {};
    if (owner && member) {
      // A member function's type is a candidate for substitution that nothing can repeat.
      const method = (): string => this.substituted({}, () => qualifiers(owner.qualifiers) + this.compound(member));
      return `M${this.type(owner.unqualified)}${member.kind === "function" ? method() : this.type(member)}`;
    }
    switch (type.kind) {
      case "pointer":
        return POINTERS[type.form as keyof typeof POINTERS] + this.type(type.target);
      case "complex":
        return `C${this.type(type.element)}`;
      case "array":
        return `A${type.extent?.type.kind === "unknown" ? this.expression(type.extent.type) : (type.length ?? "")}_${this.type(type.element)}`;
      case "function":
        return `F${this.type(type.result)}${this.parameters(type)}E`;
      case "record":
        return this.name(this.classNamed(infoOf(type)));
      case "integer": {
        const { home, name } = enumerations.get(type.enumeration!)!;
        this.internal ||= name === undefined;
        return this.name({ home, own: () => sourceName(name ?? `$_e${type.enumeration!.span.start}`) });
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
      return this.substituted(given, () => atomic + qualifiers(given.qualifiers) + this.type(type));
    }
    if (type === autoType || type === decltypeAutoType) return type === autoType ? "Da" : "Dc";
    if (type.kind === "void" || type === types.nullptrType) return type.kind === "void" ? "v" : "Dn";
    if (type.kind === "float" || (type.kind === "integer" && !type.enumeration)) return codeOf(type.name)!;
    return this.substituted(type, () => this.compound(type));
  }

  /** `variant` is 2 for a base's constructor or destructor, 1 for a whole object's, and 0 for one that deletes. */
  encoding(symbol: FunctionSymbol, variant = 2): string {
    const info = functions.get(symbol);
    if (!info || info.cLinkage) return sourceName(symbol.name);
    const { home, role, key, instance } = info;
    const signature = instance ? patternOf(this.sema, instance.template) : info.signature;
    const own = (): string => {
      // A class with virtual bases is not laid out as other compilers do it, so their files must not link with ours.
      if (role === "constructor" || role === "destructor")
        return `${role[0].toUpperCase()}${variant}${home.sharesBases ? "B4lean" : ""}`;
      if (role === "conversion") return `cv${this.type(signature.result)}`;
      const [, operator] = /^operator(\W.*|(?:new|delete)(?:\[\])?)$/.exec(key) ?? [];
      if (operator === undefined)
        return (
          (symbol.linkage === "internal" && info.flags & STATIC && !home.owner && home.name !== "" ? "L" : "") +
          sourceName(key)
        );
      if (operator.startsWith('""')) return `li${sourceName(operator.slice(2))}`;
      return (symbol.type.parameters.length === 1 && UNARY_OPERATORS[operator]) || codeOf(operator)!;
    };
    const reference = signature.reference === "" ? "" : signature.reference === "&" ? "R" : "O";
    const name = this.name({ home, own, instance, qualifiers: qualifiers(signature.qualifiers) + reference });
    const showsResult = instance && (role === "function" || role === "method");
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

/** A function of the global namespace that has the parameters of another, with its object's address first if it has one. */
export function mangleLike(sema: Sema, name: string, { type }: FunctionSymbol): Mangled {
  return mangled(sema, (mangler) => `_Z${sourceName(name)}${mangler.parameters(type)}`);
}

export function mangleType(sema: Sema, type: Type): Mangled {
  return mangled(sema, (mangler) => mangler.type(type));
}

export function mangleVariable(sema: Sema, name: string, home: Scope, isStatic: boolean, instance?: Instance): Mangled {
  const scope = context(home);
  if (isGlobal(scope) && !scope.function && !isStatic && !instance) return { name, internal: false };
  const ordinal = scope.function ? nextOrdinal(sema, scope, ` ${name}`) : 0;
  const own = (): string => (isStatic && scope.kind === "namespace" && scope.name !== "" ? "L" : "") + sourceName(name);
  return mangled(sema, (mangler) => `_Z${mangler.name({ home, own, instance, ordinal })}`);
}
