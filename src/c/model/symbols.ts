/** Variables, functions and labels, and the unit that holds them. All declarations of one entity share one symbol. */
import type { Directive } from "../../openacc/model.ts";
import type { CpuTarget } from "../../source/cpu-targets.ts";
import type { Visibility } from "../../source/options.ts";
import type { Span } from "../../source/text.ts";
import type { StaticPart } from "./constants.ts";
import type { Expr } from "./expressions.ts";
import type { BlockStmt } from "./statements.ts";
import type { FunctionType, Type } from "./types.ts";

/**
 * `shared` may be defined in many files, of which the linker keeps one: C++'s inline functions and template instances.
 * `inline-only` is C's inline definition, which gives no external one.
 */
export type Linkage = "none" | "internal" | "external" | "weak" | "shared" | "inline-only";

interface SymbolBase {
  /** As written, and unqualified. Empty if it has none. */
  readonly name: string;
  /** The name in its definition, or else in its first declaration. */
  span: Span;
  linkage: Linkage;
  /** Unique in the unit for whatever is not automatic: mangled, or an `asm` label, or `function.name` for a static local. */
  linkName: string;
  /** Whether an evaluated expression or a directive names it. */
  used: boolean;
  /** From the attribute of the same name: the `linkName` of a definition in this unit. */
  alias?: string;
  section?: string;
  /** From `aligned` or `_Alignas`. */
  alignment?: number;
  /** Whether other shared libraries can name it, and replace it. */
  visibility?: Visibility;
  /** From the attribute `used`: it is kept even if nothing names it. */
  retained?: boolean;
}

export interface Variable extends SymbolBase {
  readonly kind: "variable";
  /** A later declaration or the initializer may complete it. */
  type: Type;
  readonly storage: "automatic" | "parameter" | "static" | "thread";
  /** The function that declares it, unless it is at file scope or `extern`. */
  owner: FunctionSymbol | undefined;
  /** Made by the compiler, as the length of a variable-length array is. No rule faults it. */
  readonly artificial: boolean;
  /** C++: where a static one was first declared. */
  declared?: Span;
  /** C++: it is built where its function's `indirect` result goes, and a `return` without a value returns it. */
  isResult?: boolean;
  /** For a parameter declared as an array: that array. */
  declaredType?: Type;
  /** Whether it has no initializer, and the linker merges it with others of its name. */
  common?: boolean;
  /** C++: from `init_priority`. */
  priority?: number;
  /** C++: for a guard, the variable whose initialization it notes. */
  guards?: Variable;
  /** For static and thread storage: its value, zero where no part covers it. Undefined if it is defined elsewhere. */
  data?: readonly StaticPart[];
  /** The bytes that the initializer of a flexible array member adds to its size. */
  extraSize?: number;
  /** Whether `data` is never written: it is const, and has no constructor or mutable member. */
  readOnly?: boolean;
}

export interface FunctionSymbol extends SymbolBase {
  readonly kind: "function";
  /** A later declaration may give it a prototype. */
  type: FunctionType;
  /** With its namespaces and classes; the same as `name` in C. */
  readonly qualifiedName: string;
  definition?: FunctionDefinition;
  /** Where it was first declared. */
  readonly declared: Span;
  /** Starts at the first token of that declaration, a template's head included. */
  readonly declarationStart: Span;
  /** Whether it was first declared in a system header, or is a builtin's library function. */
  readonly fromSystemHeader: boolean;
  /** Whether it is a lambda's call operator. */
  lambda?: boolean;
  noReturn?: boolean;
  /** C++: no exception leaves it, by its declaration. */
  noThrow?: boolean;
  noInline?: boolean;
  alwaysInline?: boolean;
  returnsTwice?: boolean;
  /** Set if it runs before `main`, or after. The default is 65535. */
  constructorPriority?: number;
  destructorPriority?: number;
  /** Declared by the compiler: by a call in C, or as a special member or a builtin's library function. */
  implicit?: boolean;
}

export interface FunctionDefinition {
  /** From the first specifier to the closing brace. */
  readonly span: Span;
  /** One for each of `type`'s. An old-style definition's are artificial, and the body converts them. */
  readonly parameters: readonly Variable[];
  /** The symbol's own type, unless the definition is old-style. */
  readonly type: FunctionType;
  readonly body: BlockStmt;
  readonly labels: readonly Label[];
}

export interface Label {
  readonly name: string;
  span: Span;
  defined: boolean;
  /** Whether `&&name` occurs, so that a computed `goto` may reach it. */
  addressTaken: boolean;
}

export interface RoutineDirective {
  readonly directive: Directive<Expr>;
  /** Undefined if it applies to nothing, or to something unknown. */
  readonly target: FunctionSymbol | undefined;
  /** Whether it has no name and stands before the function's definition. */
  readonly onDefinition: boolean;
  /** The function in whose body it stands. */
  readonly within: FunctionSymbol | undefined;
}

/** `fp-folding` takes the rounding mode to be the default, and the exception flags to be unread. */
export type Liberty = "strict-aliasing" | "strict-overflow" | "fp-contract" | "fp-folding";

export interface TranslationUnit {
  readonly target: CpuTarget;
  readonly language: "c" | "c++";
  /** Every function, and every variable that is not automatic, in order of first declaration; unused ones too. */
  readonly symbols: readonly (Variable | FunctionSymbol)[];
  /** In source order, at any scope. */
  readonly routines: readonly RoutineDirective[];
  /** The directives outside functions but for `routine`, in order. Only `declare` is legal there. */
  readonly directives: readonly Directive<Expr>[];
  /** Whether a header is missing or some code could not be read, so that a name may be declared unseen. */
  readonly incomplete: boolean;
  /** What some part of it forbids, by an attribute or a pragma. All of it then goes without. */
  readonly forbidden: ReadonlySet<Liberty>;
  /** The text of each `asm` outside a function. */
  readonly assembly: readonly string[];
  /** The pragmas that mean nothing to us: the text after `pragma`. */
  readonly otherPragmas: readonly Span[];
}
