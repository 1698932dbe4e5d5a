/**
 * What an op means, for the passes that serve every dialect. They ask here and never look at an op's name. An op that
 * declares nothing is assumed to do anything.
 */
import type { Type } from "./entity.ts";
import { operandNamed } from "./fields.ts";
import type { Operation, Value } from "./operation.ts";
import { index, IntegerType, widthOf } from "./types.ts";

/** The fields that have a part in an op's effect on memory. */
export interface Roles<K = string> {
  /** The symbol of the function that it calls, if the call is direct. */
  readonly callee?: K;
  /** The symbol whose address it gives. */
  readonly addressOf?: K;
  /** A global's first value, where no region gives it. */
  readonly initializer?: K;
  /** The operand that its results are another view of: a cast, a declaration, a descriptor. */
  readonly viewOf?: K;
  /** The operand that its result points into: an element or a member. */
  readonly partOf?: K;
  /** The address that it loads from. */
  readonly reads?: K;
  /** The address that it stores to. */
  readonly writes?: K;
  /** The value that it stores there. */
  readonly stored?: K;
  /** An address that it may read, and may write or free, without keeping it. */
  readonly updates?: K;
}

export type Operator = "add" | "sub" | "mul" | "div" | "rem" | "and" | "or" | "xor" | "min" | "max";

/** How an op reads its operands. With `integer`, their sign makes no difference. */
export type Numbers = "integer" | "signed" | "unsigned" | "float" | "complex";

/** The op applies the operator to its two operands, left first. A quotient may be rounded in any way. */
export interface Arithmetic {
  readonly operator: Operator;
  readonly numbers: Numbers;
}

/**
 * How the result of a cast follows from its operand.
 * - `exact`: it is the same value, however that is read.
 * - `signed`, `unsigned`: it is the same value, if the operand is read in that way.
 * - `wraps`: it has the low bits.
 * - `rounds`: it is the nearest floating-point number, so order is kept.
 * - `truth`: it is the same truth value in another type.
 */
export type Conversion = "exact" | "signed" | "unsigned" | "wraps" | "rounds" | "truth";

export type Relation = "<" | "<=" | ">" | ">=" | "==" | "!=";

/** The op tests a relation between its two operands, left first. With a NaN, only `!=` holds. */
export interface Comparison {
  readonly relation: Relation;
  readonly numbers: Numbers;
}

/** One step from some memory to a part of it. */
export type Step =
  /** Members of one record do not overlap. */
  | { readonly kind: "member"; readonly record: Type; readonly member: number | string }
  /** An element or a section of an array. A subscript that selects several elements is undefined. */
  | { readonly kind: "element"; readonly subscripts: readonly (Value | undefined)[] }
  /** The address moves by a number of values of one type. */
  | { readonly kind: "offset"; readonly unit: Type; readonly count: Value | number }
  /** The same memory, or a part of it, laid out in a way that depends on the op's other operands. */
  | { readonly kind: "view" }
  /** Memory of another type that starts here. If this is an element of an array, it may take in those that follow. */
  | { readonly kind: "sequence" };

export const VIEW: Step = { kind: "view" };

export interface Meaning<F> {
  readonly arithmetic?: Arithmetic;
  /** Whether the op's signed result is promised not to overflow. */
  cannotOverflow?(fields: F): boolean;
  /** The field that holds its fast-math flags. */
  readonly fastMath?: string;
  /** This is undefined for a cast that changes the value in some other way. */
  converts?(op: Operation<F>): Conversion | undefined;
  /** This is undefined for a comparison that tests none of the relations. */
  compares?(fields: F): Comparison | undefined;
  /**
   * How it goes from its `viewOf` or `partOf` operand to its result; if it does not say, that is one `view`. For a load or
   * a store, how it goes from its address to the part that it accesses.
   */
  steps?(op: Operation<F>): readonly Step[];
  /** For an op that reads or writes: whether the access is volatile or ordered, and so must stay as it is. */
  isVolatile?(fields: F): boolean;
  /** Whether the op is pure with these fields, though not every op of its kind is. */
  hasNoEffect?(fields: F): boolean;
  /** For a symbol: whether the linker may choose another definition that differs from this one. */
  isOverridable?(fields: F): boolean;
}

export function arithmeticOf(op: Operation | undefined): Arithmetic | undefined {
  return op?.definition.meaning.arithmetic;
}

/**
 * Whether an op is an integer division that the program may be guarding, so that it must not run sooner or more often.
 */
export function mayTrap(op: Operation): boolean {
  const operator = arithmeticOf(op)?.operator;
  return (operator === "div" || operator === "rem") && (op.operands[1].constant ?? 0n) <= 0n;
}

export function conversionOf(op: Operation | undefined): Conversion | undefined {
  return op?.definition.meaning.converts?.(op);
}

export function comparisonOf(op: Operation | undefined): Comparison | undefined {
  return op?.definition.meaning.compares?.(op.fields);
}

/** The operand that has a role in an op. */
export function operandIn(
  op: Operation | undefined,
  role: "viewOf" | "partOf" | "reads" | "writes" | "stored" | "updates",
): Value | undefined {
  const field = op?.definition.roles[role];
  return op && field !== undefined ? operandNamed(op, field) : undefined;
}

/** The address that an op loads its result from, if it does that and nothing else. */
export function loadedAddress(op: Operation | undefined): Value | undefined {
  const isLoad = op?.resultCount === 1 && op.definition.roles.writes === undefined;
  return isLoad ? operandIn(op, "reads") : undefined;
}

/** A meaning for an op that does arithmetic. */
export function computing(operator: Operator, numbers: Numbers): { readonly arithmetic: Arithmetic } {
  return { arithmetic: { operator, numbers } };
}

/** A meaning for a cast that always converts in one way. */
export function converting(conversion: Conversion | undefined): { converts(): Conversion | undefined } {
  return { converts: () => conversion };
}

export function isInteger(type: Type): boolean {
  return type === index || type.is(IntegerType);
}

/** What becomes of an integer that is cut or extended to another width. */
export function resizing(from: Type, to: Type, extension: "signed" | "unsigned"): Conversion {
  if (widthOf(from) === widthOf(to)) return "exact";
  return widthOf(from) < widthOf(to) ? extension : "wraps";
}

const relations: Readonly<Record<string, Relation>> = { lt: "<", le: "<=", gt: ">", ge: ">=" };

/** Reads a predicate of `arith` or LLVM on integers, such as `slt`. */
export function integerComparison(predicate: string): Comparison {
  if (predicate === "eq" || predicate === "ne")
    return { relation: predicate === "eq" ? "==" : "!=", numbers: "integer" };
  return { relation: relations[predicate.slice(1)], numbers: predicate.startsWith("s") ? "signed" : "unsigned" };
}

/** Reads a predicate of `arith` or LLVM on floats, such as `olt`. */
export function floatComparison(predicate: string): Comparison | undefined {
  if (predicate === "oeq" || predicate === "une")
    return { relation: predicate === "oeq" ? "==" : "!=", numbers: "float" };
  const relation = predicate.startsWith("o") ? relations[predicate.slice(1)] : undefined;
  return relation && { relation, numbers: "float" };
}
