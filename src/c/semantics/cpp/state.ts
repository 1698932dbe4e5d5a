/** The part of a unit's state that only C++ has, and the contexts for substitution and instantiation. */
import type { Directive } from "../../../openacc/model.ts";
import { Diagnostics, InputError, type Diagnostic, type Note } from "../../../source/diagnostic.ts";
import type { Span } from "../../../source/text.ts";
import type { Expr } from "../../model/expressions.ts";
import type { Stmt } from "../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { RecordDefinition } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { Frame } from "../frame.ts";
import type { Scope } from "../scope.ts";
import type { Sema } from "../sema.ts";
import type { ClassTemplate, Deferred, FunctionTemplate, TemplateSource } from "./entities.ts";

const DEEPEST_INSTANTIATION = 900;
/** The levels of code within which one instance may need the next, without counting towards the limit on nesting. */
const NESTING_IN_INSTANCE = 8;
const LONGEST_TRAIL = 4;

export class CppState {
  /**
   * The diagnostics of instantiations. They are kept apart, so that they survive when a piece of syntax is parsed
   * again.
   */
  late = new Diagnostics();
  /** The instances being made, outermost first. */
  instantiating: { readonly span: Span; readonly what: () => string }[] = [];
  /** How many instantiations led to the current one, including those that have finished. */
  depth = 0;
  /** Functions that have been used, and may still lack their definitions. */
  readonly needed: FunctionSymbol[] = [];
  /** The static members whose initializers are read at their first use. */
  readonly lazyVariables = new Map<Variable, () => void>();
  /** Counts the lookups in classes that are still incomplete. A failure is not cached if this changed meanwhile. */
  unfinishedUses = 0;
  /** The `extern template` declarations of functions by name, which are read only once an instance of that name is needed. */
  readonly externalInstances = new Map<string, Deferred[]>();
  /** The start offset of each loop that a directive applies to. */
  readonly associatedLoops = new Set<number>();
  /** The work that runs at the end of the unit, when every template has been declared. */
  readonly atEnd: (() => void)[] = [];
  readonly templates: (ClassTemplate | FunctionTemplate)[] = [];
  readonly lazyClasses: RecordDefinition[] = [];
  /**
   * The lazy classes that are not templates. One may hold the definition of a friend that is also declared outside it.
   */
  readonly libraryClasses: { readonly record: RecordDefinition; readonly node: Syntax.Node }[] = [];
  /** For each library class that is not yet defined, the actions that read its out-of-line members. */
  readonly laterMembers = new Map<RecordDefinition, (() => void)[]>();
  /** The `routine` directives before members that are defined outside their class templates. */
  readonly outOfLineRoutines = new Map<TemplateSource, Directive<Expr>[]>();
  /** The instances that other files may rely on this one to define. */
  readonly exported: (FunctionSymbol | Variable)[] = [];
  /** The statements that run before `main`, by priority. */
  readonly initializers = new Map<number, Stmt[]>();
  readonly ordinals = new Map<object, Map<string, number>>();
  /** The symbols that the compiler makes, by link name. */
  readonly generated = new Map<string, Variable | FunctionSymbol>();
}

declare module "../sema.ts" {
  interface Sema {
    /** This is set when the analysis of a C++ unit starts. */
    cppState: CppState;
  }
}

/** Counts a name in a context, and returns how many times it had been counted before. */
export function nextOrdinal(sema: Sema, context: object, name: string): number {
  const counts = sema.cppState.ordinals.get(context) ?? new Map<string, number>();
  const ordinal = counts.get(name) ?? 0;
  sema.cppState.ordinals.set(context, counts.set(name, ordinal + 1));
  return ordinal;
}

/** Runs work in a new frame, apart from the current expression and function. A tentative analysis stays tentative. */
export function apart<T>(sema: Sema, scope: Scope, work: () => T): T {
  const frame = new Frame(scope);
  frame.attempt = sema.frame.attempt;
  return sema.inFrame(frame, work);
}

/** Marks work for `quietly` or `tentatively` as a substitution into the named template or trait. */
export function asSubstitution<T>(sema: Sema, name: string, work: () => T): () => T {
  return () => {
    if (sema.frame.attempt) sema.frame.attempt.substituted = name;
    return work();
  };
}

/** Tests whether an error would now only fail a tentative analysis, and not be reported. */
export function isQuiet(sema: Sema): boolean {
  return sema.frame.attempt !== undefined;
}

/** Runs work as an unevaluated operand, and returns its diagnostics instead of reporting them. */
export function quietly<T>(sema: Sema, work: () => T): { result: T; failed: boolean; reports: readonly Diagnostic[] } {
  const { diagnostics } = sema;
  const scratch = new Diagnostics();
  sema.diagnostics = scratch;
  const result = sema.inFrame(sema.frame.with({ unevaluated: true, misreadings: undefined, attempt: {} }), work);
  sema.diagnostics = diagnostics;
  return { result, failed: scratch.errorCount > 0, reports: scratch.all };
}

/**
 * Returns the result of work, or undefined if it has an error. A substitution failure is not an error of the program.
 */
export function tentatively<T>(sema: Sema, work: () => T): T | undefined {
  const { result, failed, reports } = quietly(sema, work);
  // What we cannot compile must not quietly change which function is chosen.
  for (const report of reports) if (report.rule === "unsupported") sema.cppState.late.report(report);
  return failed ? undefined : result;
}

/** Runs work one level deeper in instantiation, and enforces the limit on that depth. */
export function deeper<T>(sema: Sema, span: Span, work: () => T): T {
  if (++sema.cppState.depth > DEEPEST_INSTANTIATION) {
    throw new InputError("limit", span, `templates are instantiated more than ${DEEPEST_INSTANTIATION} deep`);
  }
  sema.extraNesting += NESTING_IN_INSTANCE;
  const result = work();
  sema.extraNesting -= NESTING_IN_INSTANCE;
  sema.cppState.depth--;
  return result;
}

/** Returns the notes that say what led to the current instantiation: the nearest steps, and the first. */
export function instantiationTrail({ cppState }: Sema): Note[] {
  const [first, ...later] = cppState.instantiating;
  const shown = first ? [first, ...later.slice(-LONGEST_TRAIL)] : [];
  return shown.reverse().map(({ span, what }) => ({ span, message: `${what()} is needed here` }));
}

/** Runs an instantiation. Its errors are reported even during a substitution, with notes that say what needed it. */
export function instantiating<T>(sema: Sema, scope: Scope, span: Span, what: () => string, work: () => T): T {
  const { diagnostics, cppState } = sema;
  const own = new Diagnostics();
  sema.diagnostics = own;
  cppState.instantiating.push({ span, what });
  const result = deeper(sema, span, () => sema.inFrame(new Frame(scope), work));
  for (const diagnostic of own.all) {
    cppState.late.report({ ...diagnostic, notes: [...(diagnostic.notes ?? []), ...instantiationTrail(sema)] });
  }
  cppState.instantiating.pop();
  sema.diagnostics = diagnostics;
  return result;
}

/**
 * Runs work that analyses a default argument, and records the call's position for builtins such as `__builtin_LINE`.
 */
export function forCaller<T>(sema: Sema, span: Span, work: () => T): T {
  const { frame } = sema;
  const outer = frame.caller;
  frame.caller ??= { span, name: sema.body?.symbol.qualifiedName ?? "" };
  const result = work();
  frame.caller = outer;
  return result;
}
