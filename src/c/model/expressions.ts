/**
 * Typed expressions. Every conversion is a node, operands have the type that their operation needs, and parentheses,
 * `sizeof`, `_Generic`, enumerators and unary plus are gone. A chain such as `a + b + c` is deep on its left.
 */
import type { Span } from "../../source/text.ts";
import type { Real } from "./reals.ts";
import type { Stmt } from "./statements.ts";
import type { FunctionSymbol, Label, Variable } from "./symbols.ts";
import type { Field, FunctionType, Type } from "./types.ts";

/** An lvalue or xvalue stands for an address, and only `load` reads from it. A prvalue's type is unqualified. */
export type Category = "lvalue" | "xvalue" | "prvalue";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly type: Type;
  readonly category: Category;
  readonly span: Span;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";

/** A constant of an integer type, `bool` included. Its value is within the type's range. */
export interface IntegerExpr extends Node<"integer"> {
  readonly value: bigint;
}

/** A floating constant, which has been rounded to its type. */
export interface FloatExpr extends Node<"float"> {
  readonly value: Real;
}

/** An array lvalue; or, as an element of an `aggregate`, a prvalue whose bytes are copied. */
export interface StringExpr extends Node<"string"> {
  /** The bytes fill the type exactly, and include the terminator. Wide characters are little-endian. */
  readonly bytes: string;
}

/** An lvalue. If the variable is a reference, this is its referent. */
export interface VariableExpr extends Node<"variable"> {
  readonly symbol: Variable;
}

/** An lvalue of function type. It appears only as the operand of `address`. */
export interface FunctionExpr extends Node<"function"> {
  readonly symbol: FunctionSymbol;
}

/** A direct field of a record, which in C may be a prvalue. If the field is a reference, this is its referent. */
export interface MemberExpr extends Node<"member"> {
  readonly base: Expr;
  readonly field: Field;
}

/** `index` is the lvalue `pointer[index]`; `offset` is the pointer `pointer + index`. The index is a `long`. */
export interface IndexExpr extends Node<"index" | "offset"> {
  readonly pointer: Expr;
  readonly index: Expr;
}

/** `left - right` of two pointers, in elements. */
export interface DifferenceExpr extends Node<"difference"> {
  readonly left: Expr;
  readonly right: Expr;
}

/**
 * - `load` reads an lvalue, and is atomic or volatile if the operand's type is.
 * - `decay` points to the first element of an array lvalue.
 * - `not` takes a `bool` and gives one. `complement` of a complex number is its conjugate.
 * - `real` and `imaginary` take a complex number, and are lvalues if it is one.
 * - `va-arg` takes a pointer to a `va_list`'s record.
 * - `full-expression` runs the cleanups of the temporaries made in its operand, once it has the operand's value.
 */
export interface UnaryExpr extends Node<
  | ("load" | "address" | "dereference" | "decay" | "negate" | "not" | "complement")
  | ("real" | "imaginary" | "va-arg" | "full-expression")
> {
  readonly operand: Expr;
}

/**
 * A conversion between any two scalar types, or to `void`, which discards the operand and does not load an lvalue.
 * A conversion to `bool` compares with zero. A conversion between two lvalues gives the same address another type.
 */
export interface ConvertExpr extends Node<"convert"> {
  readonly operand: Expr;
  /** Whether the program has a cast here. */
  readonly explicit: boolean;
}

/** Both operands have the result's type, even for a shift; but a complex `*`, `/`, `+` or `-` may have one real one. */
export interface BinaryExpr extends Node<"binary"> {
  readonly operator: ArithmeticOperator;
  readonly left: Expr;
  readonly right: Expr;
}

/** Compares two operands of the same type. The result is a `bool`, which C then converts to `int`. */
export interface CompareExpr extends Node<"compare"> {
  readonly operator: ComparisonOperator;
  readonly left: Expr;
  readonly right: Expr;
}

/** `and` and `or` take two `bool`s and give one. `comma` drops its left operand, and has the right one's category. */
export interface SequenceExpr extends Node<"and" | "or" | "comma"> {
  readonly left: Expr;
  readonly right: Expr;
}

export interface ComplexExpr extends Node<"complex"> {
  readonly real: Expr;
  readonly imaginary: Expr;
}

/** The condition is a `bool`. Both arms have the result's type and category. */
export interface ConditionalExpr extends Node<"conditional"> {
  readonly condition: Expr;
  readonly then: Expr;
  readonly otherwise: Expr;
}

/**
 * Evaluates `value`, then `target`. In C++ the result is the target. In C it is the stored value, truncated to a
 * bit-field's width.
 */
export interface AssignExpr extends Node<"assign"> {
  readonly target: Expr;
  readonly value: Expr;
}

/**
 * Refers to a scalar that an enclosing node has computed once. The identity of this object says which scalar it
 * is.
 */
export type HeldExpr = Node<"held">;

/** Describes how to compute a target's new value from its old one. */
export interface Update {
  readonly operator: ArithmeticOperator;
  /** The operand is evaluated first and only once. `held` then stands for its value. */
  readonly operand: Expr;
  readonly held: HeldExpr;
  readonly old: HeldExpr;
  /** The new value, which has the target's type. It reads only `held` and `old`, and has no side effects or branches. */
  readonly value: Expr;
}

/** Compound assignment, `++` and `--`. On an `_Atomic` target it is indivisible. Otherwise it is like `assign`. */
export interface ModifyExpr extends Node<"modify">, Update {
  readonly target: Expr;
  /** Whether the result is the old value. */
  readonly postfix: boolean;
}

/** Evaluates the scalar `value`, then `body`, in which `held` stands for it. */
export interface LetExpr extends Node<"let"> {
  readonly held: HeldExpr;
  readonly value: Expr;
  readonly body: Expr;
}

/**
 * If the function returns a reference, this is its referent. An argument for a reference is an address; one for an
 * `indirect` record is a `temporary`, whose address is passed.
 */
export interface CallExpr extends Node<"call"> {
  /** A pointer to a function. See `directCallee`. */
  readonly callee: Expr;
  readonly signature: FunctionType;
  /** The arguments have been converted to the parameters' types, or promoted where there is no parameter. */
  readonly arguments: readonly Expr[];
}

/**
 * The builtins that are no library function, without `__builtin_`. Those that are, such as `__builtin_sqrt`, are calls.
 * `add_overflow` and its like take two operands of any integer types and a pointer to the result.
 * An atomic operation takes a pointer to a scalar, then values of its type, and is sequentially consistent;
 * `atomic_compare_exchange` takes the pointer, a pointer to the expected value, and the desired one.
 */
export type BuiltinName =
  | ("va_start" | "va_end" | "va_copy" | "alloca" | "unreachable" | "trap" | "is_constant_evaluated")
  | ("clz" | "ctz" | "popcount" | "bswap" | "add_overflow" | "sub_overflow" | "mul_overflow" | "signbit")
  | ("atomic_load" | "atomic_store" | "atomic_exchange" | "atomic_compare_exchange" | "atomic_fence")
  | `atomic_fetch_${"add" | "sub" | "and" | "or" | "xor" | "nand"}`;

/** `clz`, `ctz`, `popcount` and `bswap` have their operand's type. `va_start` takes only the list. */
export interface BuiltinExpr extends Node<"builtin"> {
  readonly name: BuiltinName;
  readonly arguments: readonly Expr[];
}

/** C++: destroys an object, whose address `self` stands for. */
export interface Destruction {
  readonly self: HeldExpr;
  readonly body: Expr;
}

export interface Element {
  /** The offset in bytes from the start of the whole aggregate. */
  readonly offset: number;
  /** A prvalue of the subobject's type: a scalar, a string, or a record that is not itself an `aggregate`. */
  readonly value: Expr;
  readonly bits?: Field["bits"];
  /** C++: runs if a later element throws. */
  readonly cleanup?: Destruction;
}

/**
 * A flattened initializer of an array or a record. Bytes that no element covers are zero, and a later element
 * overwrites an earlier one.
 */
export interface AggregateExpr extends Node<"aggregate"> {
  readonly elements: readonly Element[];
}

/** C++: a record or array prvalue. `body` builds it in place, at the address that `self` stands for. */
export interface ConstructExpr extends Node<"construct"> {
  readonly self: HeldExpr;
  readonly body: Expr;
}

/** C++: builds the prvalue `value` in the lvalue `target`, which is evaluated first. It is `void`. */
export interface InitializeExpr extends Node<"initialize"> {
  readonly target: Expr;
  readonly value: Expr;
}

/** C++: evaluates `body`, and `cleanup` too if an exception leaves it. It is `void`. */
export interface GuardedExpr extends Node<"guarded"> {
  readonly body: Expr;
  readonly cleanup: Expr;
}

/** An unnamed automatic object, such as a compound literal. Its storage lasts as long as the enclosing block. */
export interface TemporaryExpr extends Node<"temporary"> {
  readonly value: Expr;
  /** C++: runs at the end of the enclosing `full-expression`, if this was evaluated. */
  readonly cleanup?: Destruction;
}

/** GNU's `({ ... })`. The lengths of arrays that it declares may be used after it. */
export interface StatementsExpr extends Node<"statements"> {
  readonly statements: readonly Stmt[];
  /** The result is evaluated before the cleanups of the statements' variables run. */
  readonly result: Expr | undefined;
}

export interface LabelAddressExpr extends Node<"label-address"> {
  readonly label: Label;
}

/**
 * `base[lower:length]`, in a clause only. The base is an array or pointer lvalue, or a section; a plain subscript after
 * a section is one of length 1. The type is the element's, and the bounds are `long`s.
 */
export interface SectionExpr extends Node<"section"> {
  readonly base: Expr;
  readonly lower: Expr;
  /** If the source omits the length, it is computed from the array's type. */
  readonly length: Expr;
  /** Which bounds the source gives. A subscript has only `lower`, and no colon. */
  readonly written: { readonly lower: boolean; readonly colon: boolean; readonly length: boolean };
}

/**
 * An expression that has an error, or depends on a declaration that we could not read. Its type is unknown, and
 * its unit is never emitted.
 */
export interface UnknownExpr extends Node<"unknown"> {
  /** The parts that were understood, so that the variables and calls in them are still seen. */
  readonly parts: readonly Expr[];
}

export type Expr =
  | (IntegerExpr | FloatExpr | StringExpr | VariableExpr | FunctionExpr | MemberExpr | IndexExpr | DifferenceExpr)
  | (UnaryExpr | ConvertExpr | BinaryExpr | CompareExpr | SequenceExpr | ComplexExpr | ConditionalExpr)
  | (AssignExpr | HeldExpr | ModifyExpr | LetExpr | CallExpr | BuiltinExpr | AggregateExpr | ConstructExpr)
  | (InitializeExpr | GuardedExpr | TemporaryExpr | StatementsExpr | LabelAddressExpr | SectionExpr | UnknownExpr);

export function directCallee({ callee }: CallExpr): FunctionSymbol | undefined {
  return callee.kind === "address" && callee.operand.kind === "function" ? callee.operand.symbol : undefined;
}

/** The callee of a C++ call through a virtual table. */
export type VirtualCallee = Expr & { readonly method: FunctionSymbol };

function isVirtualCallee(callee: Expr): callee is VirtualCallee {
  return "method" in callee;
}

export function virtualMethod({ callee }: CallExpr): FunctionSymbol | undefined {
  return isVirtualCallee(callee) ? callee.method : undefined;
}

/** Strips the loads and implicit conversions around an expression, which leaves what the programmer wrote. */
export function asWritten(expr: Expr): Expr {
  for (;;) {
    if (expr.kind === "load" || expr.kind === "decay" || expr.kind === "full-expression") expr = expr.operand;
    else if (expr.kind === "convert" && !expr.explicit) expr = expr.operand;
    else return expr;
  }
}
