/**
 * Typed expressions. Whatever is constant is folded, conversions are explicit, and generic names, defined operators and
 * keyword arguments are resolved. A long chain such as `a+b+c+...` leans left, so follow `left` with a loop.
 */
import type { Span } from "../../source/text.ts";
import type { Component, Procedure, Signature, StorageBlock, TypeBinding, Variable } from "./symbols.ts";
import type { RecordType, Shape, Type } from "./types.ts";

export interface Complex {
  readonly re: number;
  readonly im: number;
}

/**
 * A structure has one value for each of its type's `components`, in the form of `DataEntity.initial`. A component that
 * nothing initializes is undefined.
 */
export type StructureValue = readonly (Expr | undefined)[];

/**
 * The value of a scalar constant. An integer is a bigint, a real is a number already rounded to its kind, a logical is
 * a boolean, and a character value is a string with one code unit for each character.
 */
export type Scalar = bigint | number | Complex | boolean | string | StructureValue;

interface Typed {
  /** An array expression has the type of its elements. */
  readonly type: Type;
  readonly shape: Shape;
  readonly span: Span;
}

export interface Constant extends Typed {
  readonly kind: "constant";
  readonly value: Scalar;
}

export interface ArrayConstant extends Typed {
  readonly kind: "array-constant";
  /** The elements, in array element order. */
  readonly values: readonly Scalar[];
  /**
   * The named constant that this is the whole of, if any. The array then has its bounds; otherwise the lower bounds are
   * 1.
   */
  readonly symbol?: Variable;
}

export interface VariableRef extends Typed {
  readonly kind: "variable";
  readonly symbol: Variable;
}

/** An inherited component is reached through each parent component in turn. */
export interface ComponentRef extends Typed {
  readonly kind: "component";
  readonly base: Expr;
  readonly component: Component;
}

export interface Triplet {
  readonly kind: "triplet";
  readonly lower?: Expr;
  readonly upper?: Expr;
  readonly stride?: Expr;
}

/** A subscript that is not a triplet is an integer of any kind: either a scalar or a vector. */
export type Subscript = Expr | Triplet;

/** An element or section. The subscripts belong to the last name in `base`: in `a(:)%x(1)`, to `x`. */
export interface ElementRef extends Typed {
  readonly kind: "element";
  readonly base: VariableRef | ComponentRef | ArrayConstant;
  readonly subscripts: readonly Subscript[];
}

export interface Substring extends Typed {
  readonly kind: "substring";
  readonly base: Expr;
  readonly lower?: Expr;
  readonly upper?: Expr;
}

export interface ComplexPart extends Typed {
  readonly kind: "complex-part";
  readonly base: Expr;
  readonly part: "re" | "im";
}

export type Designator = VariableRef | ComponentRef | ElementRef | Substring | ComplexPart;

/** The operator `()` turns a variable into a value, and keeps arithmetic from being reassociated across it. */
export interface Unary extends Typed {
  readonly kind: "unary";
  readonly operator: "-" | ".not." | "()";
  readonly operand: Expr;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "**";
export type RelationalOperator = "==" | "/=" | "<" | "<=" | ">" | ">=";
export type LogicalOperator = ".and." | ".or." | ".eqv." | ".neqv.";
export type BinaryOperator = ArithmeticOperator | RelationalOperator | LogicalOperator | "//";

/** Both operands have one type and kind, except that a real or complex base keeps its integer exponent. One may be a scalar. */
export interface Binary extends Typed {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expr;
  readonly right: Expr;
}

/**
 * An elemental conversion between numeric types, logical kinds, character kinds, or integer and logical. It never
 * changes a length.
 */
export interface Conversion extends Typed {
  readonly kind: "convert";
  readonly operand: Expr;
}

/** The name of a procedure, as a callee, an actual argument or a pointer's target. */
export interface ProcedureRef extends Typed {
  readonly kind: "procedure";
  readonly symbol: Procedure;
}

/** A binding chosen at run time by the dynamic type of `object`. Other type-bound calls name their procedure. */
export interface Dispatch {
  readonly kind: "dispatch";
  readonly object: Expr;
  readonly binding: TypeBinding;
  /** The binding's position in the `bindings` of the declared type, and of every extension. */
  readonly slot: number;
}

export interface Invocation {
  /** A `variable` is a dummy procedure or a procedure pointer. */
  readonly callee: ProcedureRef | VariableRef | ComponentRef | Dispatch;
  /** The callee's interface, unless that is implicit. */
  readonly signature?: Signature;
  /**
   * There is one argument for each of the signature's `dummies`, and an omitted one is undefined. A passed object has
   * its place here, and is the same node as `callee.object` or `callee.base`, so it must be evaluated only once.
   */
  readonly args: readonly (Expr | undefined)[];
  /** The positions of the arguments that are written `%val(...)`. */
  readonly byValue?: readonly number[];
}

/**
 * A function reference or a defined operation. A call of an elemental function has the shape of its array arguments.
 */
export interface FunctionCall extends Typed, Invocation {
  readonly kind: "call";
}

/**
 * `name` is a key of the intrinsics table: the generic name, so `dsqrt` is `sqrt`. Procedures of the intrinsic modules,
 * such as `c_loc`, are among them. `int`, `real`, `dble`, `logical` and the like become a `Conversion`.
 */
export interface IntrinsicInvocation {
  readonly name: string;
  /**
   * There is one argument for each that the standard's longest form has, in order, and an omitted one is undefined. So
   * `sum(a, mask)` has three.
   */
  readonly args: readonly (Expr | undefined)[];
  /** Whether the procedure is elemental. */
  readonly elemental: boolean;
}

export interface IntrinsicCall extends Typed, IntrinsicInvocation {
  readonly kind: "intrinsic";
}

/** Bounds and step have the type of the variable. */
export interface LoopControl {
  readonly variable: Variable;
  readonly lower: Expr;
  readonly upper: Expr;
  readonly step?: Expr;
}

/** In an array constructor the variable is a `construct` entity; in an input or output list, an ordinary variable. */
export interface ImpliedDo extends LoopControl {
  readonly kind: "implied-do";
  readonly items: readonly ListItem[];
}

export type ListItem = Expr | ImpliedDo;

/** Items have the constructor's type and kind. Character items are padded or cut to its length, unless that is `*`. */
export interface ArrayConstructor extends Typed {
  readonly kind: "array";
  readonly items: readonly ListItem[];
}

/**
 * It has one value for each of the type's `components`, with defaults filled in. Each is stored as if by assignment or
 * pointer assignment. An allocatable component that is omitted has the value `null`.
 */
export interface StructureConstructor extends Typed {
  readonly kind: "structure";
  readonly type: RecordType;
  readonly values: StructureValue;
}

/** `null()`, with the type and rank of its mold or else of its context. */
export interface Null extends Typed {
  readonly kind: "null";
}

export interface Binding {
  readonly variable: Variable;
  readonly value: Expr;
}

/**
 * A reference to a statement function. Each bound scalar is evaluated once, and then `body`. A character value is
 * padded or cut to its variable's length.
 */
export interface Let extends Typed {
  readonly kind: "let";
  readonly bindings: readonly Binding[];
  readonly body: Expr;
}

/** `/name/` in a directive's clause. */
export interface CommonRef extends Typed {
  readonly kind: "common";
  readonly block: StorageBlock;
}

/** An expression that is in error, unsupported, or from a missing module. Its operands may be read or written. */
export interface UnknownExpr extends Typed {
  readonly kind: "unknown";
  readonly name?: string;
  readonly operands: readonly Expr[];
}

export type Expr =
  | Constant
  | ArrayConstant
  | Designator
  | Unary
  | Binary
  | Conversion
  | ProcedureRef
  | FunctionCall
  | IntrinsicCall
  | ArrayConstructor
  | StructureConstructor
  | Null
  | Let
  | CommonRef
  | UnknownExpr;
