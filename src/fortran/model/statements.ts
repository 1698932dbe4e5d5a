/**
 * Executable statements, with constructs nested. Computed and assigned `go to` and arithmetic `if` are rewritten as
 * `select-case` or `if` around plain `goto`s; an `if` statement is an `if` construct, and likewise `where` and `forall`.
 */
import type { Directive } from "../../openacc/model.ts";
import type { Span } from "../../source/text.ts";
import type { Binding, Constant, Expr, IntrinsicInvocation, Invocation, ListItem, LoopControl } from "./expressions.ts";
import type { Bounds, Namelist, Procedure, Scope, Variable } from "./symbols.ts";
import type { Type } from "./types.ts";

interface Located {
  /** The span of a construct is its first statement. */
  readonly span: Span;
}

export type Body = readonly Statement[];

/**
 * A place that some statement branches to. Labels that nothing branches to are left out. The label of an `end do` is
 * last in the loop's body, and the label of any other `end` follows its construct.
 */
export interface Label extends Located {
  readonly kind: "label";
  readonly label: number;
}

/** Intrinsic assignment. The value has the target's type and kind, but maybe another length. */
export interface Assignment extends Located {
  readonly kind: "assignment";
  readonly target: Expr;
  readonly value: Expr;
}

/** `target` and `value` are the same nodes as the first two `args`. */
export interface DefinedAssignment extends Located, Invocation {
  readonly kind: "defined-assignment";
  readonly target: Expr;
  readonly value: Expr;
}

export interface PointerAssignment extends Located {
  readonly kind: "pointer-assignment";
  readonly target: Expr;
  readonly value: Expr;
  /** The statement gives no bounds, only lower bounds, or both bounds to remap the target. */
  readonly bounds: readonly Bounds[];
}

export interface Call extends Located, Invocation {
  readonly kind: "call";
  /** The labels of alternate returns, which are not among `args`. */
  readonly returnLabels: readonly number[];
}

export interface IntrinsicSubroutineCall extends Located, IntrinsicInvocation {
  readonly kind: "intrinsic-call";
}

/** The condition is absent for `else` and a plain `elsewhere`. */
export interface Branch extends Located {
  readonly condition?: Expr;
  readonly body: Body;
}

export interface If extends Located {
  readonly kind: "if";
  readonly branches: readonly Branch[];
}

/** Its bodies hold assignments, defined assignments and `where`. */
export interface Where extends Located {
  readonly kind: "where";
  readonly branches: readonly Branch[];
}

/** The limits have the selector's type and kind. For a single value, `low === high`. */
export interface CaseRange {
  readonly low?: Constant;
  readonly high?: Constant;
}

export interface SelectCase extends Located {
  readonly kind: "select-case";
  readonly selector: Expr;
  /** `case default` has no ranges. */
  readonly cases: readonly (Located & { readonly ranges?: readonly CaseRange[]; readonly body: Body })[];
}

/** `variable` is the selector, as this case's body sees it. */
export interface GuardedCase extends Located {
  readonly variable: Variable;
  readonly body: Body;
}

export interface SelectType extends Located {
  readonly kind: "select-type";
  readonly selector: Expr;
  /** The cases are in source order. Each tests for the type of its variable. */
  readonly cases: readonly (GuardedCase & { readonly guard: "type" | "class" | "default" })[];
}

export interface SelectRank extends Located {
  readonly kind: "select-rank";
  readonly selector: Expr;
  readonly cases: readonly (GuardedCase & { readonly rank: number | "*" | "default" })[];
}

export interface Do extends Located, LoopControl {
  readonly kind: "do";
  readonly body: Body;
}

/** A `do` with no control has no condition. */
export interface DoWhile extends Located {
  readonly kind: "do-while";
  readonly condition?: Expr;
  readonly body: Body;
}

export interface ConcurrentHeader {
  /** The controls are in source order, and their variables are `construct` entities. */
  readonly controls: readonly LoopControl[];
  readonly mask?: Expr;
}

/** The body uses `variable`, which is declared like `outer`. */
export interface Locality {
  readonly kind: "local" | "local_init";
  readonly variable: Variable;
  readonly outer: Variable;
}

export interface DoConcurrent extends Located, ConcurrentHeader {
  readonly kind: "do-concurrent";
  readonly locals: readonly Locality[];
  /** The variables in `reduce`, with each operator as it is written. The body uses the variable itself. */
  readonly reductions: readonly { readonly operator: string; readonly variable: Variable }[];
  readonly body: Body;
}

/** Its body holds the three kinds of assignment, `where` and `forall`. */
export interface Forall extends Located, ConcurrentHeader {
  readonly kind: "forall";
  readonly body: Body;
}

/** Each name stands for its value if that is a variable, and for a copy otherwise. An array's bounds are `lbound` of the value. */
export interface Associate extends Located {
  readonly kind: "associate";
  readonly bindings: readonly Binding[];
  readonly body: Body;
}

export interface Block extends Located {
  readonly kind: "block";
  readonly scope: Scope;
  readonly body: Body;
  /** A block that stands for an OpenMP construct has its private copies here, and says if it is a parallel region. */
  readonly locals?: readonly Locality[];
  readonly isParallel?: boolean;
}

export type Loop = Do | DoWhile | DoConcurrent;
export type Construct = Loop | If | SelectCase | SelectType | SelectRank | Associate | Block;

export interface Exit extends Located {
  readonly kind: "exit" | "cycle";
  /** The node of the enclosing construct itself. For `cycle` it is a loop. */
  readonly construct: Construct;
}

export interface Goto extends Located {
  readonly kind: "goto";
  readonly label: number;
}

export interface Return extends Located {
  readonly kind: "return";
  /** Which alternate return to take, from 1. */
  readonly alternate?: Expr;
}

export interface Stop extends Located {
  readonly kind: "stop";
  readonly verb: "stop" | "error stop" | "pause";
  readonly code?: Expr;
  readonly quiet?: Expr;
}

/** Where one of the unit's `entries` starts. It is never inside a construct. */
export interface Entry extends Located {
  readonly kind: "entry";
  readonly procedure: Procedure;
}

interface Status {
  readonly stat?: Expr;
  readonly errmsg?: Expr;
}

export interface Allocate extends Located, Status {
  readonly kind: "allocate";
  /** An array with no bounds takes those of `source` or `mold`. */
  readonly items: readonly { readonly object: Expr; readonly bounds: readonly Bounds[] }[];
  /** The length of a character type may be any integer expression. */
  readonly type?: Type;
  readonly source?: Expr;
  readonly mold?: Expr;
}

export interface Deallocate extends Located, Status {
  readonly kind: "deallocate";
  readonly objects: readonly Expr[];
}

export interface Nullify extends Located {
  readonly kind: "nullify";
  readonly objects: readonly Expr[];
}

export type IoVerb =
  "read" | "write" | "open" | "close" | "inquire" | "rewind" | "backspace" | "endfile" | "flush" | "wait";

/** `print` is a `write`. */
export interface Io extends Located {
  readonly kind: "io";
  readonly verb: IoVerb;
  /**
   * An integer, or a character variable for an internal file. It is absent for `*`, or if the statement has no unit.
   */
  readonly unit?: Expr;
  /** `*` is list-directed. A `format` statement's label becomes its text, with the parentheses. */
  readonly format?: Expr | "*";
  readonly namelist?: Namelist;
  /** The other specifiers by keyword, such as `iostat`, `advance` and `iolength`, in source order. */
  readonly specifiers: ReadonlyMap<string, Expr>;
  readonly labels: { readonly err?: number; readonly end?: number; readonly eor?: number };
  readonly items: readonly ListItem[];
  /** The scope in which to look up the generic interfaces for defined input and output. */
  readonly scope: Scope;
}

/** `value` has the type of `x`; `v` may have another. */
export type AtomicAccess = { readonly x: Expr } & (
  | { readonly kind: "read"; readonly v: Expr }
  | { readonly kind: "write"; readonly value: Expr }
  /** `value` uses only constants, `old`, which stands for `x`, and the names of `operands`, to be evaluated beforehand. */
  | { readonly kind: "update"; readonly old: Variable; readonly operands: readonly Binding[]; readonly value: Expr }
);

/** A directive among the executable statements, with what it applies to. */
export interface Acc extends Located {
  readonly kind: "acc";
  readonly directive: Directive<Expr>;
  /**
   * A construct's block, a loop directive's one loop, or the assignments of `atomic`. It is empty after an error, or if
   * the directive stands alone.
   */
  readonly body: Body;
  /** A well-formed `atomic` has one access, or two in order if it is a `capture`. */
  readonly atomic?: readonly AtomicAccess[];
}

/**
 * A statement that is in error or unsupported, or a call to a procedure of a missing module. Its operands may be read
 * or written.
 */
export interface UnknownStatement extends Located {
  readonly kind: "unknown";
  /** The procedure called, if it is a call. */
  readonly name?: string;
  readonly operands: readonly Expr[];
}

export type Statement =
  | Label
  | Assignment
  | DefinedAssignment
  | PointerAssignment
  | Call
  | IntrinsicSubroutineCall
  | Construct
  | Where
  | Forall
  | Exit
  | Goto
  | Return
  | Stop
  | Entry
  | Allocate
  | Deallocate
  | Nullify
  | Io
  | Acc
  | UnknownStatement;
