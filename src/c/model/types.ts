/** The types of C and C++. They are interned, so `===` compares them; typedef names leave no trace. */
import type { Span } from "../../source/text.ts";
import type { FunctionSymbol, Variable } from "./symbols.ts";

export const CONST = 1;
export const VOLATILE = 2;
export const RESTRICT = 4;
export const ATOMIC = 8;

interface TypeBase {
  /** Unique within the process. */
  readonly id: number;
  /** A set of `CONST`, `VOLATILE`, `RESTRICT` and `ATOMIC`. An array's are those of its elements. */
  readonly qualifiers: number;
  /** An `aligned` attribute on a typedef sets this. */
  readonly alignment: number | undefined;
  /** The type without qualifiers or `alignment`. */
  readonly unqualified: Type;
  /** The types that have been built on this one, for interning. */
  derived: Map<number | string, Type> | undefined;
}

export interface VoidType extends TypeBase {
  readonly kind: "void";
}

/** The type of what has an error, or depends on a missing header. Every rule accepts it. */
export interface UnknownType extends TypeBase {
  readonly kind: "unknown";
}

export type IntegerName =
  | ("bool" | "char" | "signed char" | "unsigned char" | "short" | "unsigned short" | "int" | "unsigned int")
  | ("long" | "unsigned long" | "long long" | "unsigned long long" | "__int128" | "unsigned __int128")
  | ("wchar_t" | "char8_t" | "char16_t" | "char32_t");

/** `bool` and enumerations too. An enumeration has the name, size, sign and rank of its underlying type. */
export interface IntegerType extends TypeBase {
  readonly kind: "integer";
  readonly name: IntegerName;
  readonly size: number;
  readonly signed: boolean;
  readonly rank: number;
  readonly enumeration: Enumeration | undefined;
}

export interface FloatType extends TypeBase {
  readonly kind: "float";
  readonly name: "_Float16" | "float" | "double" | "long double" | "__float128";
  readonly size: number;
  /** The bits of the significand, with the leading one. */
  readonly precision: number;
  readonly exponentBits: number;
}

export interface ComplexType extends TypeBase {
  readonly kind: "complex";
  readonly element: FloatType | IntegerType;
}

/** References and `nullptr_t` are stored and passed as pointers are. No expression has a reference type. */
export interface PointerType extends TypeBase {
  readonly kind: "pointer";
  readonly target: Type;
  readonly form: "pointer" | "lvalue-reference" | "rvalue-reference" | "nullptr";
}

/** An array that has neither `length` nor `extent` is incomplete. */
export interface ArrayType extends TypeBase {
  readonly kind: "array";
  readonly element: Type;
  readonly length: number | undefined;
  /** The artificial `size_t` variable that holds a variable length. An ordinary statement declares it before any use. */
  readonly extent: Variable | undefined;
}

export interface FunctionType extends TypeBase {
  readonly kind: "function";
  readonly result: Type;
  /** The types are adjusted and unqualified. The first parameter of a member function is `this`. */
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
  /** False for C's `f()`, which has no parameters here and is called with promoted arguments. */
  readonly prototyped: boolean;
  /**
   * C++: the qualifiers and `noexcept` after the parameters of a type that the program spells. The type of a
   * function symbol has no suffix.
   */
  readonly suffix?: FunctionSuffix;
}

export interface FunctionSuffix {
  readonly qualifiers: number;
  readonly reference: "" | "&" | "&&";
  /** It is a type where it depends on a template's parameter. */
  readonly noThrow: boolean | Type;
}

export const NO_SUFFIX: FunctionSuffix = { qualifiers: 0, reference: "", noThrow: false };

export interface RecordType extends TypeBase {
  readonly kind: "record";
  readonly record: RecordDefinition;
}

export type Type =
  | (VoidType | UnknownType | IntegerType | FloatType | ComplexType)
  | (PointerType | ArrayType | FunctionType | RecordType);

export interface Enumeration {
  readonly name: string | undefined;
  readonly span: Span;
  /** C++'s `enum class`. */
  readonly scoped: boolean;
  /** C++: the promoted type, if it differs from the promotion of the underlying type. */
  promoted?: IntegerType;
  enumerators?: readonly (readonly [name: string, value: bigint])[];
}

/** A struct, union or class. Names need not be unique, even within a function. */
export interface RecordDefinition {
  readonly tag: "struct" | "union" | "class";
  /** Its tag, or else the first typedef that names it. */
  name: string | undefined;
  span: Span | undefined;
  complete: boolean;
  /** The fields are in order of offset. Zero-width bit-fields are left out. */
  fields: readonly Field[];
  size: number;
  alignment: number;
  /** The alignment that its bases and members alone would give it. */
  memberAlignment?: number;
  /** C++: completes an instance of a template, when its layout or members are first needed. */
  instantiate?: () => void;
  /** Whether it has members that we could not read. */
  partlyUnknown: boolean;
  /**
   * C++: it cannot be copied as bytes, so it is returned through a hidden pointer and passed as the address of the
   * caller's temporary.
   */
  indirect: boolean;
  /** This is set for a GNU vector, whose only field is the array of its lanes. */
  lanes?: { readonly element: IntegerType | FloatType; readonly length: number };
  /** C++: it is the type of a lambda, and its fields are the captures. */
  closure?: boolean;
  /** Whether that lambda is `mutable`, or has copied an object with a member that is. */
  isMutable?: boolean;
  /** Whether a member of it, at any depth, is `mutable`. */
  hasMutable?: boolean;
  /**
   * C++: the functions that construct, copy and destroy the private copies that a clause asks for, if copying bytes
   * is not enough.
   */
  lifecycle?: {
    construct?: FunctionSymbol;
    /** Takes the new object, then the original. */
    copy?: FunctionSymbol;
    destroy?: FunctionSymbol;
  };
}

export interface Field {
  /** An anonymous struct or union, a padding bit-field and a base class have no name. */
  readonly name: string | undefined;
  readonly type: Type;
  readonly span: Span | undefined;
  /** The offset in bytes. For a bit-field, it is the offset of the byte that holds the lowest bit. */
  readonly offset: number;
  /** `start` is from 0 to 7. The bits of a packed record may reach past a unit of the field's type. */
  readonly bits?: { readonly start: number; readonly width: number };
  /** The alignment that the field's address is known to have. In a packed record it may be less than the type's. */
  readonly alignment: number;
  /** C++: the variable that a lambda captures in it by reference, or `this`. */
  readonly captures?: Variable;
  /** C++: a base class. It may be empty, and later fields may lie in its tail padding. */
  readonly base?: boolean;
  /** C++: a member with `no_unique_address`, which shares its storage as a base class does. */
  readonly overlaps?: boolean;
  /** C++: a virtual base. It is at `offset` only in a whole object, and is no part of the class as a base. */
  readonly virtual?: boolean;
}

type Own<T extends Type> = Omit<T, keyof TypeBase>;
let nextId = 0;

/** Creates a type that is distinct from all others. */
export function newType<T extends Type>(own: Own<T>): T {
  const common = { id: nextId++, qualifiers: 0, alignment: undefined, unqualified: undefined, derived: undefined };
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- No literal can refer to itself.
  const type = Object.assign(common, own) as unknown as T & { unqualified: Type };
  type.unqualified = type;
  return type;
}

/** Returns the type that `base` caches under a key, and creates it on first use. */
export function intern<T extends Type>(base: Type, key: number | string, make: () => T): T {
  base.derived ??= new Map();
  const cached = base.derived.get(key);
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- A key determines the kind of its type.
  if (cached) return cached as T;
  const type = make();
  base.derived.set(key, type);
  return type;
}

export function integer(name: IntegerName, size: number, signed: boolean, rank: number): IntegerType {
  return newType<IntegerType>({ kind: "integer", name, size, signed, rank, enumeration: undefined });
}

export function floating(name: FloatType["name"], size: number, precision: number, exponentBits: number): FloatType {
  return newType<FloatType>({ kind: "float", name, size, precision, exponentBits });
}

export const voidType = newType<VoidType>({ kind: "void" });
export const unknownType = newType<UnknownType>({ kind: "unknown" });
export const boolType = integer("bool", 1, false, 0);
export const signedCharType = integer("signed char", 1, true, 1);
export const unsignedCharType = integer("unsigned char", 1, false, 1);
export const shortType = integer("short", 2, true, 2);
export const unsignedShortType = integer("unsigned short", 2, false, 2);
export const intType = integer("int", 4, true, 3);
export const unsignedType = integer("unsigned int", 4, false, 3);
export const longType = integer("long", 8, true, 4);
export const unsignedLongType = integer("unsigned long", 8, false, 4);
export const longLongType = integer("long long", 8, true, 5);
export const unsignedLongLongType = integer("unsigned long long", 8, false, 5);
export const int128Type = integer("__int128", 16, true, 6);
export const unsignedInt128Type = integer("unsigned __int128", 16, false, 6);
export const char8Type = integer("char8_t", 1, false, 1);
export const char16Type = integer("char16_t", 2, false, 2);
export const char32Type = integer("char32_t", 4, false, 3);
export const sizeType = unsignedLongType;
export const halfType = floating("_Float16", 2, 11, 5);
export const floatType = floating("float", 4, 24, 8);
export const doubleType = floating("double", 8, 53, 11);
export const nullptrType = newType<PointerType>({ kind: "pointer", target: voidType, form: "nullptr" });

export function pointerTo(target: Type, form: PointerType["form"] = "pointer"): PointerType {
  return intern(target, form, () => newType<PointerType>({ kind: "pointer", target, form }));
}

export function complexOf(element: FloatType | IntegerType): ComplexType {
  return intern(element, "complex", () => newType<ComplexType>({ kind: "complex", element }));
}

export function arrayOf(element: Type, length: number | undefined, extent?: Variable): ArrayType {
  const make = (): ArrayType => {
    const type = newType<ArrayType>({ kind: "array", element, length, extent });
    if (element === element.unqualified) return type;
    const unqualified = arrayOf(element.unqualified, length, extent);
    return Object.assign(type, { qualifiers: element.qualifiers, unqualified });
  };
  return extent ? make() : intern(element, `[${length}`, make);
}

/** Whether a type is built on one that a program declares. */
function isDeclared(type: Type): boolean {
  if (type.kind === "pointer") return isDeclared(type.target);
  if (type.kind === "array") return type.extent !== undefined || isDeclared(type.element);
  if (type.kind === "function") return isDeclared(type.result) || type.parameters.some(isDeclared);
  return (
    type.kind === "record" || type.kind === "unknown" || (type.kind === "integer" && type.enumeration !== undefined)
  );
}

export function functionOf(
  result: Type,
  parameters: readonly Type[],
  variadic = false,
  prototyped = true,
): FunctionType {
  let key = prototyped ? "(" : "(?";
  if (variadic) key = "(...";
  for (const parameter of parameters) key += `,${parameter.id}`;
  // The cache is on one of the unit's own types if possible, so that the built-in types do not keep the unit alive.
  return intern(parameters.find(isDeclared) ?? result, `${result.id}${key}`, () =>
    newType<FunctionType>({ kind: "function", result, parameters, variadic, prototyped }),
  );
}

export function withSuffix({ result, parameters, variadic }: FunctionType, suffix = NO_SUFFIX): FunctionType {
  const plain = functionOf(result, parameters, variadic);
  const { qualifiers, reference, noThrow } = suffix;
  if (qualifiers === 0 && reference === "" && noThrow === false) return plain;
  const key = `${qualifiers}${reference} ${typeof noThrow === "boolean" ? noThrow : noThrow.id}`;
  return intern(plain, key, () =>
    newType<FunctionType>({ kind: "function", result, parameters, variadic, prototyped: true, suffix }),
  );
}

/** Removes `noexcept` from a function type. Returns any other type unchanged. */
export function mayThrow(type: Type): Type {
  return type.kind === "function" && type.suffix ? withSuffix(type, { ...type.suffix, noThrow: false }) : type;
}

export function newRecord(tag: RecordDefinition["tag"], name: string | undefined, span: Span | undefined): RecordType {
  const layout = { complete: false, fields: [], size: 0, alignment: 1, partlyUnknown: false, indirect: false };
  return newType<RecordType>({ kind: "record", record: { tag, name, span, ...layout } });
}

function variant(type: Type, qualifiers: number, alignment: number | undefined): Type {
  const base = type.kind === "array" ? arrayOf(type.element, type.length, type.extent) : type.unqualified;
  if (qualifiers === base.qualifiers && alignment === undefined) return base;
  const key = qualifiers + 16 * (alignment ?? 0);
  return intern(base, key, () => ({ ...base, id: nextId++, qualifiers, alignment, derived: undefined }));
}

/** Returns the type with exactly these qualifiers. Functions and references cannot be qualified. */
export function withQualifiers(type: Type, qualifiers: number): Type {
  if (qualifiers === type.qualifiers || type.kind === "function" || type === unknownType) return type;
  if (isReference(type)) return type;
  if (type.kind !== "array") return variant(type, qualifiers, type.alignment);
  const array = arrayOf(withQualifiers(type.element, qualifiers), type.length, type.extent);
  return type.alignment === undefined ? array : variant(array, qualifiers, type.alignment);
}

export function qualify(type: Type, qualifiers: number): Type {
  return withQualifiers(type, type.qualifiers | qualifiers);
}

export function withAlignment(type: Type, alignment: number): Type {
  return variant(type, type.qualifiers, alignment);
}

export type ReferenceType = PointerType & { readonly form: "lvalue-reference" | "rvalue-reference" };

export function isReference(type: Type): type is ReferenceType {
  return type.kind === "pointer" && (type.form === "lvalue-reference" || type.form === "rvalue-reference");
}

/** Returns the type that a reference refers to, or any other type unchanged. */
export function referent(type: Type): Type {
  return isReference(type) ? type.target : type;
}

export function isBool(type: Type): boolean {
  return type.kind === "integer" && type.name === "bool";
}

export function isArithmetic(type: Type): type is IntegerType | FloatType | ComplexType {
  return type.kind === "integer" || type.kind === "float" || type.kind === "complex";
}

export function isScalar(type: Type): type is IntegerType | FloatType | ComplexType | PointerType {
  return type.kind === "pointer" || isArithmetic(type);
}

export function isComplete(type: Type): boolean {
  if (type.kind === "array") return (type.length ?? type.extent) !== undefined && isComplete(type.element);
  if (type.kind !== "record") return type.kind !== "void";
  type.record.instantiate?.();
  return type.record.complete;
}

/** Whether its size is known only at run time. */
export function isVariablySized(type: Type): boolean {
  return type.kind === "array" && (type.extent !== undefined || isVariablySized(type.element));
}

/** Strips all array dimensions from a type. */
export function innermostElement(type: Type): Type {
  return type.kind === "array" ? innermostElement(type.element) : type;
}

export const voidPointerType = pointerTo(voidType);

export const isClosure = (type: Type): boolean => type.kind === "record" && type.record.closure === true;

export const lanesOf = (type: Type): RecordDefinition["lanes"] =>
  type.kind === "record" ? type.record.lanes : undefined;
