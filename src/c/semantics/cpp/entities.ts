/** The facts about C++'s classes, functions and templates that the model does not hold. */
import type { Directive } from "../../../openacc/model.ts";
import { known } from "../../../source/invariant.ts";
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/expressions.ts";
import type { MemberDeclaration } from "../../model/layout.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { Enumeration, Field, RecordDefinition, RecordType, Type } from "../../model/types.ts";
import type * as Cpp from "../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import type { Declared } from "../declarations/declarations.ts";
import type { Operand } from "../expressions/operands.ts";
import { Scope, type Entity } from "../scope.ts";

/** Syntax that is analysed later, or many times, with the scope in which its names are looked up. */
export interface Deferred {
  readonly node: Syntax.Node;
  readonly scope: Scope;
}

/** An argument that depends on a template parameter has the kind `type`, even if it will become a value. */
export type TemplateArgument =
  | { readonly kind: "type"; readonly type: Type }
  | {
      readonly kind: "value";
      readonly type: Type;
      readonly value: bigint;
      readonly symbol?: Variable | FunctionSymbol;
      /** The variable that the argument names. A reference parameter binds to it instead of taking its value. */
      readonly named?: Variable;
      /** An object or a floating value stays an operand until the parameter's type says what it converts to. */
      readonly written?: Operand;
    }
  | { readonly kind: "template"; readonly template: ClassTemplate | AliasTemplate }
  | { readonly kind: "pack"; readonly elements: readonly TemplateArgument[] };

/** A node that holds one declarator, with its initializer or its body. */
export type DeclaratorOwner = Syntax.InitDeclarator | Syntax.FunctionDefinition;

export interface TemplateParameter {
  readonly kind: "type" | "value" | "template";
  readonly name: string | undefined;
  readonly node: Syntax.Node;
  readonly pack: boolean;
  /** The concept that a type parameter must satisfy. The parameter itself is the concept's first argument. */
  readonly constraint?: Syntax.Node;
}

/** One declaration of a template. `node` is the item that follows the template head. */
export interface TemplateSource extends Deferred {
  readonly parameters: readonly TemplateParameter[];
  readonly whole: Syntax.Node;
  /** The condition of the `requires` clause after the template head. */
  readonly requirement?: Syntax.Node;
}

interface TemplateBase {
  readonly name: string;
  readonly span: Span;
  readonly home: Scope;
  /** The definition if there is one, and otherwise the first declaration. */
  source: TemplateSource;
  /** Every declaration is kept, since any of them may give default arguments. */
  readonly declarations: TemplateSource[];
}

/** A partial specialization. `id` is the template id that says which arguments it applies to. */
export interface Specialization {
  readonly source: TemplateSource;
  readonly id: Cpp.TemplateId;
  pattern?: readonly TemplateArgument[];
}

/** A member of a class template that is defined outside the class. */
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

/** A function's signature without `this`. The signature of a template uses placeholders for its parameters. */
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
  /** The instances by their arguments. An entry is undefined if substitution has failed. */
  readonly instances: Map<string, FunctionSymbol | undefined>;
  readonly routines: { readonly directive: Directive<Expr>; readonly onDefinition: boolean }[];
  pattern?: Signature;
  /** The first declaration of this template, if this one has been found to redeclare it. */
  original?: FunctionTemplate;
  /** How many functions had this name when the template was last compared with them. */
  compared?: number;
  /** For an implicit deduction guide, this reads the signature of the constructor that the guide stands for. */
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

/** A parameter pack. While a template's signature is read, the pack is `dependent` and has one placeholder element. */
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
  /** The namespace or class of which the function is a member. */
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
  /** The condition after `noexcept`, which is kept here until it has been evaluated. */
  noexceptIf?: Deferred;
  /** The condition of a trailing `requires` clause. `isEligible` caches whether it holds. */
  requirement?: Deferred;
  isEligible?: boolean;
  /** The tags from the attribute `abi_tag`. */
  tags?: readonly string[];
  /** The scope that declared a defaulted comparison. It is kept until we know whether the comparison is deleted. */
  comparesIn?: { readonly scope: Scope };
  /** Whether its result was declared with `auto`. */
  isDeduced?: boolean;
  /** Whether the ABI derives this function from another, as it does a thunk or a deleting destructor. */
  isVariant?: boolean;
  /** Whether `template<>` has declared it, so that its template does not define it. */
  isSpecialized?: boolean;
  /** Whether `extern template` says that another file defines the function. */
  isDefinedElsewhere?: boolean;
  /** The function that holds the body of a constructor or destructor whose class has virtual bases. */
  sharedBody?: FunctionSymbol;
  deleted?: boolean;
  special?: Special;
  /** Whether the function is implicit, or is defaulted on its first declaration. */
  defaulted?: boolean;
  instance?: Instance<FunctionTemplate>;
  /** Analyses the definition. It is cleared before it runs, so that it runs once. */
  define?: () => void;
  /** Whether it has its link name and is among the unit's symbols. */
  registered?: boolean;
  /** The first use, which an error in the instantiation cites. */
  neededAt?: Span;
  /** How many instantiations led to the first use. */
  depth?: number;
}

/** An entry for a function in a vtable. */
export interface Slot {
  /** The name and signature that a function shares with its overriders. */
  readonly key: string;
  /** The type that a call through the slot returns. An overrider's result may point to a derived class. */
  readonly result: Type;
  /** A destructor has two slots. The second holds the deleting destructor, which also frees the object. */
  readonly deleting?: boolean;
}

export interface Closure {
  readonly info: ClassInfo;
  readonly implicit: "" | "=" | "&";
  readonly captures: Map<Variable, Field>;
  /** Adds a field that captures a variable. It returns undefined once the closure type is complete. */
  capture(variable: Variable, byReference: boolean, span: Span): Field | undefined;
  call?: Callable;
  /** The static function that the closure converts to, for each call operator. */
  readonly invokers: Map<FunctionSymbol, FunctionSymbol>;
}

export type Access = "public" | "protected" | "private";

/** The field that holds a base class. */
export interface BaseField extends Field {
  readonly type: RecordType;
}

export class ClassInfo {
  readonly scope: Scope;
  /** The direct bases, in order of declaration. */
  bases: BaseField[] = [];
  /** The virtual bases, direct and indirect, in order of construction. */
  virtualBases: BaseField[] = [];
  readonly constructors: Callable[] = [];
  destructor: FunctionSymbol | undefined = undefined;
  readonly conversions: Callable[] = [];
  /** The member functions, in order of declaration. */
  readonly methods: FunctionSymbol[] = [];
  readonly memberInitializers = new Map<string, Deferred>();
  instance: Instance<ClassTemplate> | undefined = undefined;
  closure: Closure | undefined = undefined;
  /** The number that distinguishes the class from others in its scope that have the same name, or no name. */
  ordinal = 0;
  /** Whether the class is instantiated from a template, or is nested in a class that is. */
  templated = false;
  final = false;
  /** Whether some class of the unit is derived from it. */
  isBase = false;
  /** While the class is being defined, these are its data members so far, and `access` applies to the next member. */
  readonly members: MemberDeclaration[] = [];
  access: Access = "public";
  hasHiddenFields = false;
  /** The access of each member, and of each base's type, that is not public. */
  readonly hidden = new Map<object, Access>();
  /** The names of its friends, and of those of the classes derived from it. */
  readonly friends = new Set<string>();
  readonly friendsOfHeirs = new Set<string>();
  /** The friend functions that are declared only in this class. Only argument-dependent lookup finds them. */
  hiddenFriends: Map<string, Callable[]> | undefined = undefined;
  hasMutable = false;
  inheritsConstructors = false;
  /** Its `<=>`, if that is defaulted. */
  defaultedOrder: FunctionSymbol | undefined = undefined;
  /** A dynamic class has a vtable pointer. A polymorphic class has virtual functions too. */
  isDynamic = false;
  isPolymorphic = false;
  /** The primary base, which shares the class's vtable pointer. */
  primary: { readonly base: ClassInfo; readonly virtual: boolean } | undefined = undefined;
  /** The virtual functions that it declares, in order, by their slots' keys. */
  readonly virtuals = new Map<string, FunctionSymbol>();
  /** The slots of the primary vtable. */
  slots: Slot[] = [];
  /** Its size and alignment as a base class. */
  dataSize = 0;
  baseAlignment = 1;
  /** The tags from the attribute `abi_tag`. */
  tags: readonly string[] = [];
  /** Whether `extern template` says that another file defines the members. */
  isDefinedElsewhere = false;
  /** The declaration from which the class was instantiated, if it is an instance. */
  source: TemplateSource | undefined = undefined;
  pod = true;
  /** The special members that cannot be taken to copy bytes, or to do nothing, without overload resolution. */
  readonly nontrivial = new Set<Special>();
  /**
   * The special members that run code, and are not merely deleted or missing. The standard calls only these
   * non-trivial.
   */
  readonly provided = new Set<Special>();
  implicitMembersDeclared = false;

  /** The class is a member of `home`. A name in its body that is not a member is looked up in `lexical`. */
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

/** Returns the facts about a class without instantiating it, so the class may be incomplete. */
export function infoOf(type: RecordType): ClassInfo {
  const existing = classes.get(type.record);
  if (existing) return existing;
  const nowhere = new Scope("builtin", undefined);
  const { unqualified } = type;
  const info = new ClassInfo(unqualified.kind === "record" ? unqualified : type, nowhere, type.record.name, nowhere);
  info.dataSize = type.record.size;
  info.baseAlignment = type.record.alignment;
  return info;
}

/** Returns the facts about a class type, and instantiates the class if that has not been done. */
export function classOf(type: RecordType): ClassInfo;
export function classOf(type: Type): ClassInfo | undefined;
export function classOf(type: Type): ClassInfo | undefined {
  if (type.kind !== "record") return undefined;
  type.record.instantiate?.();
  return infoOf(type);
}

/** Returns the class of an expression or a field that the caller knows to have a class type. */
export function classOfObject({ type }: { readonly type: Type }): ClassInfo {
  return known(classOf(type), "the class of an object");
}

/** Returns the facts about a function that C++ has declared. A builtin's library function has none. */
export function about(symbol: FunctionSymbol): FunctionInfo {
  return known(functions.get(symbol), "the declaration of a function");
}

export function aboutEnumeration(enumeration: Enumeration): EnumInfo {
  return known(enumerations.get(enumeration), "the declaration of an enumeration");
}

/** Returns the class of a member function. */
export function ownerOf({ home }: Pick<FunctionInfo, "home">): ClassInfo {
  return known(home.owner, "the class of a member function");
}

export function homeOf(callable: Callable): Scope {
  return callable.kind === "function" ? about(callable).home : callable.home;
}

/** Returns the base fields that lead from a class to one of its bases. The path from a class to itself is empty. */
export function pathToBase(derived: Type, base: Type): BaseField[] | undefined {
  if (derived.unqualified === base.unqualified) return [];
  if (base.kind !== "record") return undefined;
  for (const field of classOf(derived)?.bases ?? []) {
    const rest = pathToBase(field.type, base);
    if (rest) return [field, ...rest];
  }
  return undefined;
}

/** Returns a class and all its bases, nearest first. */
export function lineage(info: ClassInfo): ClassInfo[] {
  const found = [info];
  for (const one of found) found.push(...one.bases.map((base) => classOf(base.type)));
  return found;
}

/** Returns the element type of an `std::initializer_list`, or undefined for any other type. */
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
