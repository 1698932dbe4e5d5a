/**
 * What shared code may ask of the dialect that the acc ops sit in: CIR, FIR, LLVM or memref.
 * Facts about single ops and types are in their definitions instead, as traits, roles and `pointee`.
 */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";
import type { Builder } from "../ir/builder.ts";
import type { Type } from "../ir/entity.ts";
import type { Value } from "../ir/operation.ts";

/** OpenACC's classes of variable (2.6.2), which decide how one in no clause is treated. A `pointer` is C's. */
export type VariableCategory = "scalar" | "pointer" | "array" | "composite" | "nonscalar";

/** The value that a reduction's copies start from. */
export type Identity = "zero" | "one" | "allBits" | "least" | "greatest" | "false" | "true";

/** Arithmetic on one scalar type, for reductions. */
export interface Scalar {
  readonly type: Type;
  identity(builder: Builder, identity: Identity): Value;
  combine(builder: Builder, operator: ReductionOperator, left: Value, right: Value): Value;
}

/**
 * How to make, fill and drop copies of a variable: the body of a recipe. Every variable here has the original's type
 * and is indexed as the original is, even if only a section of it exists. `bounds` are `acc.bounds` values, innermost
 * first, to be read with `acc.get_lowerbound` and the like; there are none for a whole variable.
 */
export interface Storage {
  /** Ends the recipe's name. Equal names mean equal code. */
  readonly name: string;
  /** Uninitialised. Stack memory must have a fixed size, since the code may end up in a loop. */
  allocate(builder: Builder, original: Value, bounds: readonly Value[]): Value;
  copy(builder: Builder, from: Value, to: Value, bounds: readonly Value[]): void;
  /** Undoes `allocate`, if anything has to. */
  release?(builder: Builder, copy: Value, bounds: readonly Value[]): void;
  /** Emits code that visits the scalars of several variables in step, giving the address of each. Reductions need it. */
  forEachScalar?(
    builder: Builder,
    variables: readonly Value[],
    bounds: readonly Value[],
    visit: (scalar: Scalar, addresses: readonly Value[]) => void,
  ): void;
}

export interface Host {
  /** Whether a pointer-like or mappable type is this dialect's. */
  owns(type: Type): boolean;
  /** The type of the variable that a value points to or describes, for a data op's `varType`. */
  variableType(variable: Value): Type | undefined;
  category(variable: Value, varType: Type): VariableCategory;
  /** The source name of the variable that this very value defines, if it does: an alloca's, a declaration's. */
  variableName?(variable: Value): string | undefined;
  /**
   * The `acc.bounds` of a whole variable, innermost first, where neither its type nor a descriptor gives its size.
   * None if they do; undefined if nothing does, as for an assumed-size array.
   */
  wholeBounds?(builder: Builder, variable: Value, varType: Type): readonly Value[] | undefined;
  /**
   * For a value that refers to a variable, but that no data op can take (an address paired with a length): a descriptor
   * of the variable, and a way to make such a value again from another descriptor.
   */
  describe?(
    builder: Builder,
    value: Value,
  ): { descriptor: Value; restore(builder: Builder, from: Value): Value } | undefined;
  /** Whether the language forbids changing it, as Fortran does an `intent(in)` argument. */
  isReadOnly?(variable: Value): boolean;
  /** Stack memory for one value. */
  allocate(builder: Builder, type: Type): Value;
  load(builder: Builder, address: Value, type: Type): Value;
  store(builder: Builder, value: Value, address: Value): void;
  /** Frees memory that came from the heap. */
  free?(builder: Builder, address: Value): void;
  /** Views an address as another pointer-like type. The result is undefined if the dialect has no such cast. */
  cast?(builder: Builder, address: Value, type: Type): Value | undefined;
  /** The end of a recipe's name, if the variable's type alone decides it. */
  typeName?(type: Type): string;
  /** Describes how to copy a variable, or returns undefined if it cannot be copied. `rank` is the number of bounds. */
  storage(variable: Value, varType: Type, rank: number): Storage | undefined;
}
