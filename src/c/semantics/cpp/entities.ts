/** What C++ knows of classes, functions and templates beyond what the model holds. */
import type { Directive } from "../../../openacc/model.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr } from "../../model/expressions.ts";
import type { MemberDeclaration } from "../../model/layout.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { Enumeration, Field, RecordDefinition, RecordType, Type } from "../../model/types.ts";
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
    }
  | { readonly kind: "template"; readonly template: ClassTemplate | AliasTemplate }
  | { readonly kind: "pack"; readonly elements: readonly TemplateArgument[] };

export interface TemplateParameter {
  readonly kind: "type" | "value" | "template";
  readonly name: string | undefined;
  readonly node: SyntaxNode;
  readonly pack: boolean;
}

/** One declaration of a template. `node` is what follows the head. */
export interface TemplateSource extends Deferred {
  readonly parameters: readonly TemplateParameter[];
  readonly whole: SyntaxNode;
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

export interface ClassTemplate extends TemplateBase {
  readonly kind: "class-template";
  readonly instances: Map<string, Type>;
  readonly specializations: Specialization[];
  /** The members defined outside the class. */
  readonly outOfLine: TemplateSource[];
  readonly guides: TemplateSource[];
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
  closure?: Closure;
}

export type Template = ClassTemplate | AliasTemplate | VariableTemplate | FunctionTemplate;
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
  Overloads | FieldEntity | PackEntity | NamespaceEntity | ClassTemplate | AliasTemplate | VariableTemplate;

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
  /** The condition after its `noexcept`, until it has been read. */
  noexceptIf?: Deferred;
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

/** Where a subobject lies: from the start of a virtual base, or else of the class. */
export interface Position {
  readonly root: Type | undefined;
  readonly offset: number;
}

/** The virtual table of a subobject, which it shares with its primary base. */
export interface Table {
  readonly at: Position;
  readonly owner: ClassInfo;
  readonly slots: Slot[];
}

export interface Slot {
  /** What an overrider has in common with it. */
  readonly key: string;
  readonly method: FunctionSymbol;
  /** Where the method's class lies in this one. */
  readonly at: Position;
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
  /** Its name in its first declaration. */
  declared: Span | undefined = undefined;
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
  /** The virtual tables of it and its bases, the primary one first. None without virtual functions or bases. */
  tables: Table[] = [];
  /** Its size as a base class. */
  dataSize = 0;
  pod = true;
  /** The special members that do more than copy bytes, or nothing. */
  readonly nontrivial = new Set<Special>();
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
/** The type for which each `std::type_info` object stands. */
export const describedTypes = new WeakMap<Variable, Type>();
export const staticMembers = new WeakMap<Variable, ClassInfo>();

/** It may be incomplete. */
export function infoOf(type: RecordType): ClassInfo {
  const known = classes.get(type.record);
  if (known) return known;
  const nowhere = new Scope("builtin", undefined);
  return new ClassInfo(type.unqualified as RecordType, nowhere, type.record.name, nowhere);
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

export function isPolymorphic(info: ClassInfo | undefined): boolean {
  return info?.tables.some(({ slots }) => slots.length > 0) ?? false;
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
