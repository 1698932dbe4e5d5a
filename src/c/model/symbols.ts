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
  /** The unqualified name as it is written. It is empty for an unnamed symbol. */
  readonly name: string;
  /** The name in its definition, or else in its first declaration. */
  span: Span;
  linkage: Linkage;
  /**
   * Every symbol that is not automatic has a link name that is unique in the unit. It is a mangled name, an `asm`
   * label, or `function.name` for a static local.
   */
  linkName: string;
  /** Whether an evaluated expression or a directive names it. */
  used: boolean;
  /** The `linkName` of the definition in this unit that the attribute `alias` names. */
  alias?: string;
  section?: string;
  /** The alignment that `aligned` or `_Alignas` asks for. */
  alignment?: number;
  /** Whether other shared libraries can name it, and replace it. */
  visibility?: Visibility;
  /** Whether it has the attribute `used`, and so is emitted even if nothing refers to it. */
  retained?: boolean;
}

export interface Variable extends SymbolBase {
  readonly kind: "variable";
  /** A later declaration or the initializer may complete it. */
  type: Type;
  readonly storage: "automatic" | "parameter" | "static" | "thread";
  /** The function that declares it, unless it is at file scope or `extern`. */
  owner: FunctionSymbol | undefined;
  /**
   * Whether the compiler created it, as it does the length of a variable-length array. No rule reports such a
   * variable.
   */
  readonly artificial: boolean;
  /** C++: where a static one was first declared. */
  declared?: Span;
  /** C++: it is built where its function's `indirect` result goes, and a `return` without a value returns it. */
  isResult?: boolean;
  /** If a parameter was declared as an array, this is the array's type. */
  declaredType?: Type;
  /** Whether it has no initializer, and the linker merges it with others of its name. */
  common?: boolean;
  /** C++: from `init_priority`. */
  priority?: number;
  /** C++: if this is a guard variable, the variable whose initialization it records. */
  guards?: Variable;
  /**
   * The initial value of a static or thread-local variable. Bytes that no part covers are zero. It is undefined if
   * another unit defines the variable.
   */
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
  /** The name with its namespaces and classes. In C it equals `name`. */
  readonly qualifiedName: string;
  definition?: FunctionDefinition;
  /** The name in its first declaration. */
  readonly declared: Span;
  /** This span starts at the first token of that declaration, including any template head. */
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
  /** These are set if the function runs before or after `main`. The default priority is 65535. */
  constructorPriority?: number;
  destructorPriority?: number;
  /**
   * Whether the compiler declared it: for a call in C, as a special member, or as the library function behind a
   * builtin.
   */
  implicit?: boolean;
}

export interface FunctionDefinition {
  /** The span runs from the first specifier to the closing brace. */
  readonly span: Span;
  /**
   * There is one variable for each parameter of `type`. In an old-style definition they are artificial, and the body
   * converts them.
   */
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
  /** The target is undefined if the directive applies to nothing, or to something unknown. */
  readonly target: FunctionSymbol | undefined;
  /** Whether it has no name and stands before the function's definition. */
  readonly onDefinition: boolean;
  /** The function in whose body it stands. */
  readonly within: FunctionSymbol | undefined;
}

/**
 * An assumption that the optimizer may make. `fp-folding` assumes the default rounding mode, and that nothing
 * reads the exception flags.
 */
export type Liberty = "strict-aliasing" | "strict-overflow" | "fp-contract" | "fp-folding";

export interface TranslationUnit {
  readonly target: CpuTarget;
  readonly language: "c" | "c++";
  /** Every function, and every variable that is not automatic, in order of first declaration; unused ones too. */
  readonly symbols: readonly (Variable | FunctionSymbol)[];
  /** The `routine` directives of all scopes, in source order. */
  readonly routines: readonly RoutineDirective[];
  /** The other directives outside functions, in source order. Only `declare` is legal there. */
  readonly directives: readonly Directive<Expr>[];
  /** Whether a header is missing or some code could not be read, so that a name may be declared unseen. */
  readonly incomplete: boolean;
  /**
   * The assumptions that an attribute or a pragma forbids anywhere in the unit. They are then forbidden in all of
   * it.
   */
  readonly forbidden: ReadonlySet<Liberty>;
  /** The text of each `asm` outside a function. */
  readonly assembly: readonly string[];
  /** The text after `pragma` of each pragma that we do not recognise. */
  readonly otherPragmas: readonly Span[];
}
