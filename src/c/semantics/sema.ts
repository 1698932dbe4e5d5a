/** The state of one unit's analysis, which every part of semantics shares, and its ways of reporting. */
import type { FrontEndContext } from "../../openacc/front-end.ts";
import type { Directive } from "../../openacc/model.ts";
import type { Preprocessed } from "../../preprocess/index.ts";
import { Budget } from "../../source/budget.ts";
import { chosenTarget, type CpuTarget } from "../../source/cpu-targets.ts";
import { InputError, type Diagnostics, type Note } from "../../source/diagnostic.ts";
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
import type { Closure } from "./cpp/entities.ts";
import { Frame } from "./frame.ts";
import { OpenMpState } from "./openmp/state.ts";
import { Pragmas } from "./pragma-state.ts";
import { Scope, type ScopeKind } from "./scope.ts";

const DEEPEST_NESTING = 1000;

/** The function whose body is being analysed. */
export interface Body {
  readonly symbol: FunctionSymbol;
  readonly labels: Label[];
  /** The innermost last. Only a block with `__label__` adds one. */
  readonly labelScopes: Map<string, Label>[];
  /** How many loops are open, and how many statements that `break` may leave. */
  loops: number;
  breakable: number;
  openSwitch: { readonly type: Type; readonly cases: CaseStmt[] } | undefined;
  /** C++: the first parameter of a member function; for a lambda, its closure; and the result before any deduction. */
  self?: Variable;
  closure?: Closure;
  /** C++: for a constructor or destructor of a class with virtual bases, the tables of a base, or null in a whole object. */
  baseTables?: Variable;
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
  /** Where the text of each directive that has been read starts. */
  readonly directivesRead = new Set<number>();
  /** Whether a name may have been declared in something that we could not read. */
  incomplete: boolean;
  readonly forbidden = new Set<Liberty>();

  /** What has linkage, by its name before any `asm` label, so that all scopes' declarations of it meet. */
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
  /** Where each piece of text starts whose attributes have been checked. */
  readonly attributesChecked = new Set<number>();

  /** The start offsets of the items that have syntax errors. */
  damaged: ReadonlySet<number> = new Set();
  private depth = 0;
  private readonly nameCounts = new Map<string, number>();

  constructor(
    readonly text: Preprocessed,
    readonly context: FrontEndContext,
    /** Undefined in C. */
    readonly cpp: CppSemantics | undefined,
  ) {
    this.target = chosenTarget(context);
    this.types = targetTypes(this.target, context.options.signedChar);
    this.budget = new Budget(context.environment);
    this.isCpp20 = cpp !== undefined && /\+\+2/.test(context.options.standard ?? "");
    this.reader = new Reader(
      context.parser,
      this.isCpp20 ? "c++20" : context.options.language === "c" ? "c" : "c++17",
      (offset) => text.inSystemHeader(offset),
    );
    this.diagnostics = context.diagnostics;
    this.incomplete = text.missingIncludes.length > 0;
  }

  get scope(): Scope {
    return this.frame.scope;
  }

  get body(): Body | undefined {
    return this.frame.body;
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

  /** Reports that operands do not suit their operation, unless one is unknown, and stands in for the result. */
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

  /** `alias` is GCC's name for the warning. */
  extension(span: Span, message: string, alias?: string): void {
    if (!this.inLibrary(span))
      this.diagnostics.report({ rule: "portability", severity: "warning", span, message, alias });
  }

  /** Reports valid code that we cannot compile, and stands in for it. */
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
    if (++this.depth <= DEEPEST_NESTING) return;
    throw new InputError("limit", span, `the code is nested more than ${DEEPEST_NESTING} deep`);
  }

  leave(): void {
    this.depth--;
  }

  /** `stem`, with a number added if it has been asked for before. */
  uniqueName(stem: string): string {
    const count = this.nameCounts.get(stem) ?? 0;
    this.nameCounts.set(stem, count + 1);
    return count === 0 ? stem : `${stem}.${count}`;
  }

  /** A variable without linkage, in no scope yet. One without a name is artificial. */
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

/** A name or a type, quoted for a message. */
export function quoted(subject: string | Type): string {
  return `'${typeof subject === "string" ? decode(subject) : describeType(subject)}'`;
}
