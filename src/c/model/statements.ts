/** Statements. Every condition is a `bool`. An `else if` chain is deep in `otherwise`. */
import type { Directive } from "../../openacc/model.ts";
import type { Span } from "../../source/text.ts";
import type { Expr, HeldExpr, Update } from "./expressions.ts";
import type { Label, Variable } from "./symbols.ts";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

/** A scope. An empty statement is an empty block. */
export interface BlockStmt extends Node<"block"> {
  readonly statements: readonly Stmt[];
}

/** One variable. A static one appears too, but has its value in `data` and needs no code here. */
export interface DeclarationStmt extends Node<"declaration"> {
  readonly variable: Variable;
  /** A prvalue of the variable's type, built in place; for a reference, an address. */
  readonly initializer?: Expr;
  /** Runs on every way out of the enclosing block: a destructor, or the `cleanup` attribute. */
  readonly cleanup?: Expr;
}

/** The value is dropped, and an lvalue is not read. */
export interface ExpressionStmt extends Node<"expression"> {
  readonly expr: Expr;
}

export interface IfStmt extends Node<"if"> {
  readonly condition: Expr;
  readonly then: Stmt;
  readonly otherwise: Stmt | undefined;
}

export interface WhileStmt extends Node<"while" | "do"> {
  readonly condition: Expr;
  readonly body: Stmt;
}

/** A scope. See `canonicalLoop`. A range-for is given as the loop that it stands for. */
export interface ForStmt extends Node<"for"> {
  readonly init: readonly Stmt[];
  readonly condition: Expr | undefined;
  readonly step: Expr | undefined;
  readonly body: Stmt;
}

export interface SwitchStmt extends Node<"switch"> {
  /** A promoted integer. */
  readonly value: Expr;
  readonly body: Stmt;
  /** The cases of this switch, in source order. They may be nested at any depth in the body. */
  readonly cases: readonly CaseStmt[];
}

/** Marks a position in a block. It labels the next statement there. */
export interface CaseStmt extends Node<"case"> {
  /**
   * The first and last values, in the type of the switch's value. They differ only in a GNU range. `default` has no
   * range.
   */
  readonly range: readonly [bigint, bigint] | undefined;
}

/** A `label` marks a place in a block, as a `case` does. */
export interface LabelStmt extends Node<"label" | "goto"> {
  readonly label: Label;
}

export interface ComputedGotoStmt extends Node<"computed-goto"> {
  readonly target: Expr;
}

export interface ReturnStmt extends Node<"return"> {
  /** A prvalue of the result type, which may be `void`; for a reference, an address. */
  readonly value: Expr | undefined;
}

/** C++: `cleanup` runs if an exception leaves the rest of the block. */
export interface GuardStmt extends Node<"guard"> {
  readonly cleanup: Expr;
}

export interface Handler {
  /** The `type_info` of the type that the handler catches. It is undefined for `catch (...)`. */
  readonly type: Variable | undefined;
  readonly body: Stmt;
}

/** In a handler, `exception` stands for the pointer that the unwinder passes. */
export interface TryStmt extends Node<"try"> {
  readonly body: Stmt;
  readonly exception: HeldExpr;
  readonly handlers: readonly Handler[];
}

export interface AsmOperand {
  readonly name: string | undefined;
  readonly constraint: string;
  /** An lvalue for an output, and for an input whose constraint allows only memory. */
  readonly expr: Expr;
}

export interface AsmStmt extends Node<"asm"> {
  readonly template: string;
  readonly outputs: readonly AsmOperand[];
  readonly inputs: readonly AsmOperand[];
  readonly clobbers: readonly string[];
}

/** The operation of an `atomic` construct. `x` and `v` are scalar lvalues. */
export type AtomicForm =
  | { readonly kind: "read"; readonly x: Expr; readonly v: Expr }
  | { readonly kind: "write"; readonly x: Expr; /** This has the type of `x`. */ readonly value: Expr }
  | ({ readonly kind: "update"; readonly x: Expr } & Update);

/** Any directive in a function but `routine`, which is in the unit's list. */
export interface DirectiveStmt extends Node<"directive"> {
  readonly directive: Directive<Expr>;
  /** The statement that follows a construct, whatever it is. Undefined if there is none, which has been reported. */
  readonly body: Stmt | undefined;
  /** The access of an `atomic` construct, or the two accesses of a capture in order. It is undefined after an error. */
  readonly atomic?: readonly AtomicForm[];
  /** Whether a directive that needs no statement is itself the body of an `if`, loop, label or construct. */
  readonly misplaced?: boolean;
}

/** An `unknown` statement stands for code that could not be analysed. */
export type Stmt =
  | (BlockStmt | DeclarationStmt | ExpressionStmt | IfStmt | WhileStmt | ForStmt | SwitchStmt | CaseStmt | LabelStmt)
  | (
      | ComputedGotoStmt
      | ReturnStmt
      | GuardStmt
      | TryStmt
      | AsmStmt
      | DirectiveStmt
      | Node<"break" | "continue" | "unknown">
    );
