/** The state that all parts of the semantics share during the analysis of one unit, and the ways to report errors. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { Directive } from "../../openacc/model.ts";
import type { Preprocessed } from "../../preprocess/index.ts";
import { Budget } from "../../source/budget.ts";
import { chosenTarget, type CpuTarget } from "../../source/cpu-targets.ts";
import { InputError, type Diagnostics, type Note } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { Visibility } from "../../source/options.ts";
import type { RuleName } from "../../source/rules.ts";
import { decode, type Span } from "../../source/text.ts";
import { unknownExpr } from "../model/build.ts";
import { describeType } from "../model/describe.ts";
import type { Expr } from "../model/expressions.ts";
import type { CaseStmt, ReturnStmt } from "../model/statements.ts";
import type { FunctionSymbol, Label, Liberty, RoutineDirective, Variable } from "../model/symbols.ts";
import { targetTypes, type TargetTypes } from "../model/target-types.ts";
import type { Type } from "../model/types.ts";
import { Reader } from "../syntax/reader.ts";
import type { CppSemantics } from "./cpp-semantics.ts";
import { Frame } from "./frame.ts";
import { OpenMpState } from "./openmp/state.ts";
import { Pragmas } from "./pragma-state.ts";
import type { Recursion, VectorSemantics } from "./recursion.ts";
import { Scope, type ScopeKind } from "./scope.ts";

const DEEPEST_NESTING = 1000;

/** The function whose body is being analysed. */
export interface Body {
  readonly symbol: FunctionSymbol;
  readonly labels: Label[];
  /** The scopes of labels, with the innermost last. Only a block with `__label__` adds one. */
  readonly labelScopes: Map<string, Label>[];
  /** How many loops are open, and how many statements that `break` may leave. */
  loops: number;
  breakable: number;
  openSwitch: { readonly type: Type; readonly cases: CaseStmt[] } | undefined;
  /** C++: the `this` parameter of a member function. */
  self?: Variable;
  /** C++: in a constructor or destructor of a class with virtual bases, a base's tables. It is null for a whole object. */
  baseTables?: Variable;
  /** C++: the result type as it was declared, before any deduction. */
  declaredResult?: Type;
  /** C++: each `return` so far, with the local object that it names, if it names one. */
  returns?: { readonly statement: ReturnStmt; readonly variable: Variable | undefined }[];
}

export class Sema {
  /** Whether the language is C++20 or later. */
  readonly isCpp20: boolean;
  readonly target: CpuTarget;
  readonly types: TargetTypes;
  readonly reader: Reader;
  diagnostics: Diagnostics;
  readonly budget: Budget;
  readonly fileScope = new Scope("namespace", new Scope("builtin", undefined));
  frame = new Frame(this.fileScope);

  readonly symbols: (Variable | FunctionSymbol)[] = [];
  readonly routines: RoutineDirective[] = [];
  readonly directives: Directive<Expr>[] = [];
  readonly assembly: string[] = [];
  /** The start offsets of the directives that have been read. */
  readonly directivesRead = new Set<number>();
  /** Whether a name may have been declared in something that we could not read. */
  incomplete: boolean;
  readonly forbidden = new Set<Liberty>();

  /** The symbols with linkage, by their names before any `asm` label. The declarations in all scopes share them. */
  readonly linked = new Map<string, Variable | FunctionSymbol>();
  /** The initializers of the variables that never change, for constant expressions to read. */
  readonly constants = new Map<Variable, Expr>();
  /** The static variables that have had an initializer. */
  readonly initialized = new Set<Variable>();
  /** The types defined within expressions, by offset, so that reading one again does not define it twice. */
  readonly definedTypes = new Map<number, Type>();
  readonly vectorTypes = new Map<string, Type>();
  /** The functions whose inline definition would also be the external one (C17 6.7.4). */
  readonly externallyDefined = new Set<FunctionSymbol>();
  readonly openMp = new OpenMpState();
  readonly pragmas = new Pragmas();
  /** The classes and namespaces that have the attribute `visibility`. */
  readonly visibleScopes: { readonly span: Span; readonly visibility: Visibility }[] = [];
  /** The start offsets of the trees whose attributes have been checked. */
  readonly attributesChecked = new Set<number>();

  /** The start offsets of the items that have syntax errors. */
  damaged: ReadonlySet<number> = new Set();
  private depth = 0;
  /** How much deeper than the limit code may nest, because templates that have their own limit led to it. */
  extraNesting = 0;
  private readonly nameCounts = new Map<string, number>();

  constructor(
    readonly text: Preprocessed,
    readonly context: FrontEndContext,
    readonly recursion: Recursion,
    readonly vectors: VectorSemantics,
    /** This is undefined in C. */
    readonly cpp: CppSemantics | undefined,
  ) {
    this.target = chosenTarget(context);
    this.types = targetTypes(this.target, context.options.signedChar);
    this.budget = new Budget(context.environment);
    this.isCpp20 = cpp !== undefined && /\+\+2/.test(context.options.standard ?? "");
    const cppDialect = this.isCpp20 ? "c++20" : "c++17";
    const language = context.options.language === "c" ? "c" : cppDialect;
    this.reader = new Reader(context.parser, language, (offset) => text.inSystemHeader(offset));
    this.diagnostics = context.diagnostics;
    this.incomplete = text.missingIncludes.length > 0;
  }

  get scope(): Scope {
    return this.frame.scope;
  }

  get body(): Body | undefined {
    return this.frame.body;
  }

  /** The current function's body, for code that runs only inside one, such as the analysis of a statement. */
  get enclosingBody(): Body {
    return known(this.frame.body, "the enclosing function");
  }

  /** Whether the language is C++17 or later. */
  get isCpp17(): boolean {
    return this.cpp !== undefined && !/\+\+(?:98|0[3x]|1[14y])/.test(this.context.options.standard ?? "");
  }

  /** Whether the language is C23 or later. */
  get isC23(): boolean {
    return !this.cpp && /^(?:c|gnu)2/.test(this.context.options.standard ?? "");
  }

  error(rule: RuleName, span: Span, message: string, notes?: readonly Note[]): void {
    this.diagnostics.error(rule, span, message, notes);
  }

  /**
   * Reports a type error, unless the type of one of `parts` is unknown. Returns an unknown expression to use as the
   * result.
   */
  mistyped(span: Span, message: string, ...parts: Expr[]): Expr {
    if (!parts.some((part) => involvesUnknown(part.type))) this.error("type", span, message);
    return unknownExpr(span, parts);
  }

  redeclared(span: Span, message: string, earlier: Span | undefined): void {
    this.error("redeclared", span, message, earlier && [{ span: earlier, message: "the earlier declaration is here" }]);
  }

  inLibrary(span: Span): boolean {
    return this.text.inSystemHeader(span.start);
  }

  /** Warns of an extension, except in a system header. `alias` is GCC's name for the warning. */
  extension(span: Span, message: string, alias?: string): void {
    if (!this.inLibrary(span))
      this.diagnostics.report({ rule: "portability", severity: "warning", span, message, alias });
  }

  /** Reports valid code that we cannot compile. Returns an unknown expression to use in its place. */
  unsupported(span: Span, what: string, ...parts: Expr[]): Expr {
    this.diagnostics.unsupported(span, what);
    return unknownExpr(span, parts);
  }

  /** Reports the `InputError` that `work` may throw. */
  recovering<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError) || error.diagnostic.rule === "limit") throw error;
      this.diagnostics.report(error.diagnostic);
      return undefined;
    }
  }

  inFrame<T>(frame: Frame, work: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    const result = work();
    this.frame = outer;
    return result;
  }

  within<T>(scope: Scope | ScopeKind, work: () => T): T {
    const { frame } = this;
    const outer = frame.scope;
    frame.scope = scope instanceof Scope ? scope : new Scope(scope, outer);
    const result = work();
    frame.scope = outer;
    return result;
  }

  withoutEvaluating<T>(work: () => T): T {
    return this.inFrame(this.frame.with({ unevaluated: true }), work);
  }

  /** Bounds recursion. Each call is paired with `leave`. */
  enter(span: Span): void {
    if (++this.depth <= DEEPEST_NESTING + this.extraNesting) return;
    throw new InputError("limit", span, `the code is nested more than ${DEEPEST_NESTING} deep`);
  }

  leave(): void {
    this.depth--;
  }

  /** Returns `stem`, with a number appended if it has been requested before. */
  uniqueName(stem: string): string {
    const count = this.nameCounts.get(stem) ?? 0;
    this.nameCounts.set(stem, count + 1);
    return count === 0 ? stem : `${stem}.${count}`;
  }

  /**
   * Creates a variable without linkage, and does not add it to a scope. An unnamed variable is artificial by
   * default.
   */
  newVariable(name: string, type: Type, span: Span, storage: Variable["storage"], artificial = name === ""): Variable {
    const owner = this.body?.symbol;
    return {
      kind: "variable",
      name,
      span,
      linkage: "none",
      linkName: name,
      used: false,
      type,
      storage,
      owner,
      artificial,
    };
  }
}

/** Whether a type is unknown, or is built on one that is. */
export function involvesUnknown(type: Type): boolean {
  if (type.kind === "pointer") return involvesUnknown(type.target);
  if (type.kind === "array") return type.extent?.type.kind === "unknown" || involvesUnknown(type.element);
  if (type.kind === "function")
    return (
      involvesUnknown(type.result) || type.parameters.some(involvesUnknown) || typeof type.suffix?.noThrow === "object"
    );
  return type.kind === "unknown";
}

/** Quotes a name or a type for a message. */
export function quoted(subject: string | Type): string {
  return `'${typeof subject === "string" ? decode(subject) : describeType(subject)}'`;
}
