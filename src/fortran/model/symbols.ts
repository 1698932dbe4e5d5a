/**
 * What names stand for. Names are in lower case, and are those of the declaration: `use`, renames and host association
 * lead to the one symbol, so symbols compare with `===`. Only the semantics change these objects.
 */
import type { UnfitCallNote } from "../../source/notes.ts";
import type { Clause, Directive } from "../../openacc/model.ts";
import type { Budget } from "../../source/budget.ts";
import type { Span } from "../../source/text.ts";
import type { Expr } from "./expressions.ts";
import type { Statement } from "./statements.ts";
import type { ProcedureType, Shape, Type } from "./types.ts";

export interface Named {
  readonly name: string;
  span: Span;
  /** The scope that declares it. */
  readonly scope: Scope;
}

/** Integer specification expressions, evaluated on entry to the scope. */
export interface Bounds {
  /** The lower bound is absent if it is 1, or deferred. */
  readonly lower?: Expr;
  /** The upper bound is absent if it is deferred, assumed, or the last of an assumed-size array. */
  readonly upper?: Expr;
}

export type ArrayForm = "scalar" | "explicit" | "assumed-size" | "assumed-shape" | "deferred" | "assumed-rank";

/** What variables and components have in common. A procedure pointer is one of these with a procedure type. */
export interface DataEntity extends Named {
  type: Type;
  form: ArrayForm;
  bounds: readonly Bounds[];
  shape: Shape;
  allocatable: boolean;
  pointer: boolean;
  contiguous: boolean;
  /**
   * The initial value, from the declaration or from `data` statements. It has the entity's own type and length, and is
   * an `array-constant` or a `constant`, which fills an array. A pointer's is `null`, a procedure, or a designator with
   * constant subscripts.
   */
  initial?: Expr;
}

/** A variable, a named constant, a dummy procedure or a procedure pointer. */
export interface Variable extends DataEntity {
  readonly kind: "variable";
  /**
   * A `constant` is replaced by its value wherever it is used, except in a directive's clause. A `construct` entity is an
   * associate name, the index of a `forall`, `do concurrent` or array constructor, or the name in a `let`.
   */
  role: "local" | "dummy" | "result" | "constant" | "construct";
  /** Whether it outlives its scope: by `save`, by initialization, or by being in a module or a common block. */
  saved: boolean;
  intent?: "in" | "out" | "inout";
  optional: boolean;
  value: boolean;
  target: boolean;
  volatile: boolean;
  asynchronous: boolean;
  protected: boolean;
  /** Whether an expression has used it as data. */
  referenced: boolean;
  /** The binding label, if it is `bind(c)`. */
  bindName?: string;
  /** Where it lies, if it is in a common block or an equivalence. */
  storage?: Placement;
  /** The letters from `!dir$ ignore_tkr`, which say whether the actual argument's type, kind or rank may differ. */
  ignores?: string;
  /** Whether a dummy argument takes gfortran's descriptor, and not Flang's. */
  gfortran?: boolean;
  /** What the variable stands for, if it is the name of an `associate` construct. */
  selector?: Expr;
  /** The integer that holds its address, if it is a Cray pointee. */
  crayPointer?: Variable;
  /** The `declare` clause that names it, or its common block. */
  declared?: Clause<Expr>;
}

/** A place in a common block or an equivalence. The offset is in bytes. */
export interface Placement {
  readonly block: StorageBlock;
  readonly offset: number;
}

export interface StorageMember extends Variable {
  storage: Placement;
}

export interface Component extends DataEntity {
  readonly kind: "component";
  readonly owner: DerivedType;
  /** Its position in `owner.components`. */
  readonly index: number;
  private: boolean;
  /** The position of the dummy argument that receives the object, if this is a procedure pointer that passes it. */
  pass?: number;
}

export interface TypeBinding {
  readonly name: string;
  readonly span: Span;
  /** The type that declares it, or that last overrode it. */
  readonly owner: DerivedType;
  /** The procedure that is bound, or the interface of a deferred binding. */
  readonly procedure: ExplicitProcedure;
  /** The position of the dummy argument that receives the object; absent for `nopass`. */
  readonly pass?: number;
  readonly deferred: boolean;
  readonly nonOverridable: boolean;
  readonly private: boolean;
}

export interface DerivedType extends Named {
  readonly kind: "type";
  parent?: DerivedType;
  /**
   * The components in storage order. An extended type starts with the parent component, which holds all that is
   * inherited.
   */
  readonly components: Component[];
  /** The whole dispatch table: inherited bindings first, each replaced in its place by what overrides it. */
  bindings: TypeBinding[];
  /** Names of specific bindings, with inherited ones, by generic name: `add`, `operator(+)`, `assignment(=)`, `write(formatted)`. */
  readonly generics: Map<string, string[]>;
  /** Its own final subroutines, without its parent's. */
  readonly finals: ExplicitProcedure[];
  sequence: boolean;
  bindC: boolean;
  abstract: boolean;
  /** Whether it may have components or bindings that we do not know. */
  incomplete: boolean;
}

/** An explicit interface. */
export interface Signature {
  /** The scope that declares the dummy arguments and the result. */
  readonly scope: Scope;
  /** The dummy arguments, without the asterisks of alternate returns. */
  readonly dummies: Variable[];
  /** A subroutine has no result. */
  result?: Variable;
  alternateReturns: boolean;
  readonly elemental: boolean;
  readonly pure: boolean;
  readonly recursive: boolean;
  readonly bindC: boolean;
}

/**
 * A procedure that is called by its name. Each scope that declares or calls an external one has a symbol of its own for it;
 * `bindName ?? name` tells which are the same.
 */
export interface Procedure extends Named {
  readonly kind: "procedure";
  /** An `intrinsic` one occurs only as an actual argument or a pointer's target. It has the generic name, and a signature. */
  linkage: "external" | "module" | "internal" | "abstract" | "intrinsic";
  type: ProcedureType;
  bindName?: string;
  /** Its `routine` directives, named or not, from wherever this symbol is visible. */
  readonly routines: Directive<Expr>[];
  /** If the procedure cannot be called, this names the feature that is not supported. */
  cause?: string;
  /** Its subprogram, if the body is in this source file and not only an interface in a module file. */
  definition?: ProgramUnit;
}

export interface ExplicitProcedure extends Procedure {
  type: ProcedureType & { readonly signature: Signature };
}

/** Calls are resolved to a specific procedure. Only defined input and output needs these afterwards. */
export interface Generic extends Named {
  readonly kind: "generic";
  readonly specifics: (Procedure | Variable)[];
  /** The type of the same name. */
  derived?: DerivedType;
  /** Whether it may have specific procedures that we do not know. */
  incomplete: boolean;
}

export interface Namelist extends Named {
  readonly kind: "namelist";
  /** `name` is what the scope of the `namelist` statement calls it. */
  readonly members: { readonly name: string; readonly variable: Variable }[];
}

/** A common block as one scope declares it, or a set of equivalenced variables outside any. */
export interface StorageBlock extends Named {
  /** Blank common has the empty name; an equivalence has the alphabetically first of its members'. */
  readonly kind: "common" | "equivalence";
  /** The variables of the `common` statements in order, and then those that are equivalenced to them. */
  readonly members: StorageMember[];
  size: number;
  alignment: number;
  saved: boolean;
  bindName?: string;
  /** Its initial bytes, if any member is initialized. */
  image?: Uint8Array;
  declared?: Clause<Expr>;
}

/** An intrinsic procedure under the name that an `intrinsic` statement or an intrinsic module gives it. */
export interface Intrinsic extends Named {
  readonly kind: "intrinsic";
}

export interface StatementFunction extends Named {
  readonly kind: "statement-function";
  readonly dummies: readonly Variable[];
  readonly body: Expr;
}

/** A name from a module that is missing, or one that is in error. */
export interface UnknownSymbol extends Named {
  readonly kind: "unknown";
  /** The feature that is not supported, if that is why the symbol is unknown. */
  readonly cause?: string;
  /** The two meanings of a name that is ambiguous because two modules declare it. */
  readonly rivals?: readonly [Named, Named];
}

export type FortranSymbol =
  Variable | Procedure | Generic | DerivedType | Namelist | Intrinsic | StatementFunction | UnknownSymbol;

export interface Scope {
  readonly kind:
    "file" | "module" | "submodule" | "program" | "block-data" | "subprogram" | "interface" | "block" | "construct";
  /** The name is empty for the file, a construct, or an unnamed unit. */
  readonly name: string;
  /** The host scope. A submodule's host is its parent module or submodule. */
  readonly parent?: Scope;
  /** The scope of the program unit or interface body around a construct. Any other scope is its own `unit`. */
  readonly unit: Scope;
  /** The `block` constructs of a subprogram are numbered from 1. */
  readonly ordinal: number;
  /** What is declared here, explicitly or not. */
  readonly symbols: Map<string, FortranSymbol>;
  /** Its variables, with dummy arguments and results but no named constants. Each follows those that its bounds and length use. */
  readonly variables: Variable[];
  readonly types: DerivedType[];
  readonly storageBlocks: StorageBlock[];
  /** The directives of its specification part, and those between its subprograms: `routine` and `declare`, unless misplaced. */
  readonly directives: Directive<Expr>[];
  /** The interface bodies in it. Their scopes are those of their signatures. */
  readonly interfaces: Procedure[];
  /** Its variables that its internal procedures use. */
  readonly captured: Set<Variable>;
  /** The host's variables that it uses, if it is an internal procedure. */
  readonly borrowed: Set<Variable>;
  /** What a name, or a generic specification such as `write(formatted)`, means here. */
  find(name: string): FortranSymbol | undefined;
}

export interface ProgramUnit {
  readonly kind: "module" | "submodule" | "program" | "block-data" | "subprogram";
  readonly name: string;
  /** Its first statement. */
  readonly span: Span;
  /** Its `end` statement. */
  readonly end: Span;
  /** Where a line can be added to its specification part: an empty span at the start of the statement after `use` and `implicit`. */
  readonly declarationsStart?: Span;
  readonly scope: Scope;
  /** The procedure that it defines, if it is a subprogram. */
  readonly procedure?: Procedure;
  /** Its `entry` points. Their dummy arguments and results are in `scope` too; the results share their storage. */
  readonly entries: Procedure[];
  body: readonly Statement[];
  /** The subprograms that follow `contains`. */
  readonly contains: ProgramUnit[];
}

/** One source file. */
export interface Program {
  readonly units: readonly ProgramUnit[];
  /** The scope that holds the directives between units. */
  readonly scope: Scope;
  /** The budget that remains for the constants that code generation writes out in full. */
  readonly budget: Budget;
  /** The calls that the link must refuse, unless the program has its own procedure. */
  readonly unfitCalls: readonly UnfitCallNote[];
}
