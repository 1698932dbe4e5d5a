/** What C++ knows of classes, functions and templates beyond what the model holds. */
import type { Directive } from "../../../openacc/model.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr } from "../../model/expressions.ts";
import type { MemberDeclaration } from "../../model/layout.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { Enumeration, Field, RecordDefinition, RecordType, Type } from "../../model/types.ts";
import type { Declared } from "../declarations/declarations.ts";
import type { Operand } from "../expressions/operands.ts";
import { Scope, type Entity } from "../scope.ts";

/** Syntax to be analysed later, or many times, and where its names are looked up. */
export interface Deferred {
  readonly node: SyntaxNode;
  readonly scope: Scope;
}

/** What depends on a template parameter is a `type`, whatever it will be. */
export type TemplateArgument =
  | { readonly kind: "type"; readonly type: Type }
  | {
      readonly kind: "value";
      readonly type: Type;
      readonly value: bigint;
      readonly symbol?: Variable | FunctionSymbol;
      /** The variable that was named for it, which a reference parameter wants instead. */ readonly named?: Variable;
      /** An object or a floating value as it was written, until the parameter's type says what it becomes. */
      readonly written?: Operand;
    }
  | { readonly kind: "template"; readonly template: ClassTemplate | AliasTemplate }
  | { readonly kind: "pack"; readonly elements: readonly TemplateArgument[] };

export interface TemplateParameter {
  readonly kind: "type" | "value" | "template";
  readonly name: string | undefined;
  readonly node: SyntaxNode;
  readonly pack: boolean;
  /** The concept that its type must satisfy, without the first argument. */
  readonly constraint?: SyntaxNode;
}

/** One declaration of a template. `node` is what follows the head. */
export interface TemplateSource extends Deferred {
  readonly parameters: readonly TemplateParameter[];
  readonly whole: SyntaxNode;
  /** The condition of a `requires` after the head. */
  readonly requirement?: SyntaxNode;
}

interface TemplateBase {
  readonly name: string;
  readonly span: Span;
  readonly home: Scope;
  /** The definition if there is one, and otherwise the first declaration. */
  source: TemplateSource;
  /** All of them, since any may give default arguments. */
  readonly declarations: TemplateSource[];
}

/** A partial specialization, with the arguments that it is for. */
export interface Specialization {
  readonly source: TemplateSource;
  readonly id: SyntaxNode;
  pattern?: readonly TemplateArgument[];
}

export interface OutOfLine extends Specialization {
  /** The names of the nested classes that lie between the template and the member. */
  readonly path: readonly string[];
}

export interface ClassTemplate extends TemplateBase {
  readonly kind: "class-template";
  readonly instances: Map<string, Type>;
  readonly specializations: Specialization[];
  /** The members defined outside the class, by key. Those of a member template `Inner` are under `Inner::`. */
  readonly outOfLine: Map<string, OutOfLine[]>;
  readonly guides: FunctionTemplate[];
}

export interface AliasTemplate extends TemplateBase {
  readonly kind: "alias-template";
  readonly instances: Map<string, Type>;
}

export interface VariableTemplate extends TemplateBase {
  readonly kind: "variable-template";
  readonly instances: Map<string, Variable>;
  readonly specializations: Specialization[];
}

export interface Concept extends TemplateBase {
  readonly kind: "concept";
  /** Whether each list of arguments satisfies it. */
  readonly instances: Map<string, boolean>;
}

/** A function's signature without `this`. A template's is in terms of its parameters. */
export interface Signature {
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
  readonly qualifiers: number;
  readonly reference: "" | "&" | "&&";
  /** How many parameters have no default argument. */
  readonly required: number;
}

export interface FunctionTemplate extends TemplateBase {
  readonly kind: "function-template";
  /** Undefined where substitution has failed. */
  readonly instances: Map<string, FunctionSymbol | undefined>;
  readonly routines: { readonly directive: Directive<Expr>; readonly onDefinition: boolean }[];
  pattern?: Signature;
  /** The first declaration of it, once a later one has been found to repeat that. */
  original?: FunctionTemplate;
  /** How many functions had its name when it was last compared with them. */
  compared?: number;
  /** For one that stands for a constructor in deducing a class's arguments: how its signature is read. */
  readonly guide?: () => Declared;
  closure?: Closure;
}

export type Template = ClassTemplate | AliasTemplate | VariableTemplate | FunctionTemplate | Concept;
export type Callable = FunctionSymbol | FunctionTemplate;

export interface Instance<T extends Template = Template> {
  readonly template: T;
  readonly arguments: readonly TemplateArgument[];
}

export interface Overloads {
  readonly kind: "overloads";
  readonly span: Span | undefined;
  readonly functions: Callable[];
}

export interface FieldEntity {
  readonly kind: "field";
  readonly span: Span | undefined;
  readonly name: string;
  readonly type: Type;
  readonly owner: ClassInfo;
  readonly mutable: boolean;
}

/** While a template's signature is read, a pack is `dependent`, with one element that stands for them all. */
export interface PackEntity {
  readonly kind: "pack";
  readonly span: Span | undefined;
  readonly elements: readonly Entity[];
  readonly dependent: boolean;
}

export interface NamespaceEntity {
  readonly kind: "namespace";
  readonly span: Span | undefined;
  readonly scope: Scope;
}

export type CppEntity =
  Overloads | FieldEntity | PackEntity | NamespaceEntity | ClassTemplate | AliasTemplate | VariableTemplate | Concept;

export type Special = "default" | "copy" | "move" | "copy-assign" | "move-assign" | "destructor";

export interface FunctionInfo {
  /** The namespace or class of which it is a member. */
  readonly home: Scope;
  readonly role: "function" | "method" | "constructor" | "destructor" | "conversion";
  /** Its name in its scope, such as `operator+`. */
  readonly key: string;
  signature: Signature;
  readonly defaults: (Deferred | undefined)[];
  /** A set of `INLINE`, `CONSTEXPR`, `EXPLICIT`, `VIRTUAL` and `STATIC`. */
  flags: number;
  cLinkage?: boolean;
  pure?: boolean;
  final?: boolean;
  /** Whether it has an exception specification. */
  hasNoexcept?: boolean;
  /** The condition after its `noexcept`, until it has been read. */
  noexceptIf?: Deferred;
  /** The condition of a `requires` after its parameters, and whether that holds, once it has been asked. */
  requirement?: Deferred;
  isEligible?: boolean;
  /** From the attribute `abi_tag`. */
  tags?: readonly string[];
  /** For a defaulted comparison, until it is known whether that is deleted: where it was declared. */
  comparesIn?: { readonly scope: Scope };
  /** Whether its result was declared with `auto`. */
  isDeduced?: boolean;
  /** Whether it is one that the ABI derives from another. */
  isVariant?: boolean;
  /** Whether `template<>` has declared it, so that its template does not define it. */
  isSpecialized?: boolean;
  /** Whether another file is promised to define it, by `extern template`. */
  isDefinedElsewhere?: boolean;
  /** For a constructor or destructor of a class with virtual bases: the function that has its body. */
  sharedBody?: FunctionSymbol;
  deleted?: boolean;
  special?: Special;
  /** Whether the compiler gives it its body, from its first declaration on. */
  defaulted?: boolean;
  instance?: Instance<FunctionTemplate>;
  /** Makes its definition, once. */
  define?: () => void;
  /** Whether it has its link name and is among the unit's symbols. */
  registered?: boolean;
  /** The first use, for an error in an instance to cite. */
  neededAt?: Span;
  /** How many instantiations led to it. */
  depth?: number;
}

/** A place in a virtual table. */
export interface Slot {
  /** What the functions that may fill it have in common. */
  readonly key: string;
  /** What a call through it returns. An overrider's result may point to a derived class. */
  readonly result: Type;
  /** A destructor has two slots, and the second frees the object too. */
  readonly deleting?: boolean;
}

export interface Closure {
  readonly info: ClassInfo;
  readonly implicit: "" | "=" | "&";
  readonly captures: Map<Variable, Field>;
  /** Adds a field for a variable, until the closure is complete. */
  capture(variable: Variable, byReference: boolean, span: Span): Field | undefined;
  call?: Callable;
  /** The function that it converts to. */
  readonly invokers: Map<FunctionSymbol, FunctionSymbol>;
}

export type Access = "public" | "protected" | "private";

export class ClassInfo {
  readonly scope: Scope;
  /** In order of declaration. */
  bases: Field[] = [];
  /** Direct and indirect, in order of construction. */
  virtualBases: Field[] = [];
  readonly constructors: Callable[] = [];
  destructor: FunctionSymbol | undefined = undefined;
  readonly conversions: Callable[] = [];
  /** The member functions, in order of declaration. */
  readonly methods: FunctionSymbol[] = [];
  readonly memberInitializers = new Map<string, Deferred>();
  instance: Instance<ClassTemplate> | undefined = undefined;
  closure: Closure | undefined = undefined;
  /** Tells it from others of the same name, or of none, in its scope. */
  ordinal = 0;
  /** Whether it is made from a template, or lies within something that is. */
  templated = false;
  final = false;
  /** Whether some class of the unit is derived from it. */
  isBase = false;
  /** While it is defined: its data members so far, and the access that the next would have. */
  readonly members: MemberDeclaration[] = [];
  access: Access = "public";
  hasHiddenFields = false;
  /** Its members and its bases' types that are not public. */
  readonly hidden = new Map<object, Access>();
  /** The names of its friends, and of those of the classes derived from it. */
  readonly friends = new Set<string>();
  readonly friendsOfHeirs = new Set<string>();
  /** The functions that only it declares, as friends, by name. Nothing but an argument of its type finds them. */
  hiddenFriends: Map<string, Callable[]> | undefined = undefined;
  hasMutable = false;
  inheritsConstructors = false;
  /** Its `<=>`, if that is defaulted. */
  defaultedOrder: FunctionSymbol | undefined = undefined;
  /** Whether its objects point to a virtual table, and whether that has functions in it. */
  isDynamic = false;
  isPolymorphic = false;
  /** The base that shares that pointer. */
  primary: { readonly base: ClassInfo; readonly virtual: boolean } | undefined = undefined;
  /** The virtual functions that it declares, in order, by their slots' keys. */
  readonly virtuals = new Map<string, FunctionSymbol>();
  /** Those of its primary table. */
  slots: Slot[] = [];
  /** Its size and alignment as a base class. */
  dataSize = 0;
  baseAlignment = 1;
  /** From the attribute `abi_tag`. */
  tags: readonly string[] = [];
  /** Whether another file is promised to define its members, by `extern template`. */
  isDefinedElsewhere = false;
  /** For an instance: the declaration that it was made from. */
  source: TemplateSource | undefined = undefined;
  pod = true;
  /** The special members that cannot be taken to copy bytes, or to do nothing, without overload resolution. */
  readonly nontrivial = new Set<Special>();
  /** Those of them that run code, and are not merely deleted or missing. The language calls only these non-trivial. */
  readonly provided = new Set<Special>();
  implicitMembersDeclared = false;

  /** `home` is where it is a member; `lexical` is where its body's names are looked up next. */
  constructor(
    readonly type: RecordType,
    readonly home: Scope,
    public name: string | undefined,
    lexical: Scope,
  ) {
    this.scope = new Scope("class", lexical);
    this.scope.owner = this;
    classes.set(type.record, this);
  }
}

export interface EnumInfo {
  readonly home: Scope;
  readonly scope: Scope;
  name: string | undefined;
  /** Whether it has a stated underlying type. */
  readonly fixed: boolean;
}

const classes = new WeakMap<RecordDefinition, ClassInfo>();
export const enumerations = new WeakMap<Enumeration, EnumInfo>();
export const functions = new WeakMap<FunctionSymbol, FunctionInfo>();
export const staticMembers = new WeakMap<Variable, ClassInfo>();

/** It may be incomplete. */
export function infoOf(type: RecordType): ClassInfo {
  const known = classes.get(type.record);
  if (known) return known;
  const nowhere = new Scope("builtin", undefined);
  const info = new ClassInfo(type.unqualified as RecordType, nowhere, type.record.name, nowhere);
  return Object.assign(info, { dataSize: type.record.size, baseAlignment: type.record.alignment });
}

/** The class that a type is, instantiated if need be. */
export function classOf(type: Type): ClassInfo | undefined {
  if (type.kind !== "record") return undefined;
  type.record.instantiate?.();
  return infoOf(type);
}

export function about(symbol: FunctionSymbol): FunctionInfo {
  return functions.get(symbol)!;
}

export function homeOf(callable: Callable): Scope {
  return callable.kind === "function" ? about(callable).home : callable.home;
}

/** The fields that lead from a class to one of its bases, or to itself. */
export function pathToBase(derived: Type, base: Type): Field[] | undefined {
  if (derived.unqualified === base.unqualified) return [];
  if (base.kind !== "record") return undefined;
  for (const field of classOf(derived)?.bases ?? []) {
    const rest = pathToBase(field.type, base);
    if (rest) return [field, ...rest];
  }
  return undefined;
}

/** A class and all its bases, nearest first. */
export function lineage(info: ClassInfo): ClassInfo[] {
  const found = [info];
  for (const one of found) found.push(...one.bases.map((base) => classOf(base.type)!));
  return found;
}

/** The argument of `std::initializer_list`, if that is what a type is. */
export function listElement(type: Type): Type | undefined {
  const instance = type.kind === "record" ? infoOf(type).instance : undefined;
  const [argument] = instance?.template.name === "initializer_list" ? instance.arguments : [];
  return argument?.kind === "type" ? argument.type : undefined;
}

// The semantics of C import nothing from this folder, so C++ adds its own fields to their types.
declare module "../scope.ts" {
  interface Entities {
    readonly cpp: CppEntity;
  }
  interface Scope {
    /** The class whose members this scope holds. */
    owner?: ClassInfo;
  }
}

declare module "../expressions/operands.ts" {
  interface FunctionSet {
    readonly candidates: readonly Callable[];
    readonly templateArguments?: readonly TemplateArgument[];
  }
}

declare module "../sema.ts" {
  interface Body {
    /** The closure whose call operator this is. */
    closure?: Closure;
  }
}
