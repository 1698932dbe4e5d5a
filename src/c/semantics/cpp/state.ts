/** The part of a unit's state that only C++ has, and the ways of analysing something out of its turn. */
import type { Directive } from "../../../openacc/model.ts";
import { Diagnostics, InputError, type Diagnostic, type Note } from "../../../source/diagnostic.ts";
import type { Span } from "../../../source/text.ts";
import { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr } from "../../model/expressions.ts";
import type { Stmt } from "../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { RecordDefinition } from "../../model/types.ts";
import { Frame } from "../frame.ts";
import type { Scope } from "../scope.ts";
import type { Sema } from "../sema.ts";
import type { ClassTemplate, Deferred, FunctionTemplate, TemplateSource } from "./entities.ts";

const DEEPEST_INSTANTIATION = 900;
const LONGEST_TRAIL = 4;

export class CppState {
  /** What was reported out of turn, and so must outlive a piece that is read again. */
  late = new Diagnostics();
  /** The instances being made, outermost first. */
  instantiating: { readonly span: Span; readonly what: () => string }[] = [];
  /** How many instantiations led to the work at hand, those that have finished included. */
  depth = 0;
  /** Functions that have been used, and may still lack their definitions. */
  readonly needed: FunctionSymbol[] = [];
  /** The static members whose initializers are read at their first use. */
  readonly lazyVariables = new Map<Variable, () => void>();
  /** How often a class that is still being defined has been asked about, so that the answer may change. */
  unfinishedUses = 0;
  /** The `extern template` declarations of functions by name, which are read only once an instance of that name is needed. */
  readonly externalInstances = new Map<string, Deferred[]>();
  /** Where each loop starts that a directive applies to. */
  readonly associatedLoops = new Set<number>();
  /** What runs at the end of the unit, when every template has been seen. */
  readonly atEnd: (() => void)[] = [];
  readonly templates: (ClassTemplate | FunctionTemplate)[] = [];
  readonly lazyClasses: RecordDefinition[] = [];
  /** Those of them that are no templates. One may hold the definition of a friend that is declared outside it too. */
  readonly libraryClasses: { readonly record: RecordDefinition; readonly node: SyntaxNode }[] = [];
  /** For a library's class that is not yet defined: what reads the declarations of its members that stand outside it. */
  readonly laterMembers = new Map<RecordDefinition, (() => void)[]>();
  /** The `routine` directives before members that are defined outside their class templates. */
  readonly outOfLineRoutines = new Map<TemplateSource, Directive<Expr>[]>();
  /** The instances that other files may rely on this one to define. */
  readonly exported: (FunctionSymbol | Variable)[] = [];
  /** What runs before `main`, by priority. */
  readonly initializers = new Map<number, Stmt[]>();
  readonly ordinals = new Map<object, Map<string, number>>();
  /** The symbols that the compiler makes, by link name. */
  readonly generated = new Map<string, Variable | FunctionSymbol>();
}

declare module "../sema.ts" {
  interface Sema {
    /** Made as the analysis of a C++ unit starts. */
    cppState: CppState;
  }
}

/** How many times a name has been counted in a context before. */
export function nextOrdinal(sema: Sema, context: object, name: string): number {
  const counts = sema.cppState.ordinals.get(context) ?? new Map<string, number>();
  sema.cppState.ordinals.set(context, counts.set(name, (counts.get(name) ?? -1) + 1));
  return counts.get(name)!;
}

/** Analyses something that is no part of the expression or function at hand. An attempt goes on there. */
export function apart<T>(sema: Sema, scope: Scope, work: () => T): T {
  return sema.inFrame(Object.assign(new Frame(scope), { attempt: sema.frame.attempt }), work);
}

/** Marks work for `quietly` or `tentatively` as the substitution of a template or a trait. */
export function asSubstitution<T>(sema: Sema, name: string, work: () => T): () => T {
  return () => {
    if (sema.frame.attempt) sema.frame.attempt.substituted = name;
    return work();
  };
}

/** Whether an error now would only make some attempt fail. */
export function isQuiet(sema: Sema): boolean {
  return sema.frame.attempt !== undefined;
}

/** Runs work without using anything or reporting anything, and says whether it had an error. */
export function quietly<T>(sema: Sema, work: () => T): { result: T; failed: boolean; reports: readonly Diagnostic[] } {
  const { diagnostics } = sema;
  const scratch = (sema.diagnostics = new Diagnostics());
  const result = sema.inFrame(sema.frame.with({ unevaluated: true, misreadings: undefined, attempt: {} }), work);
  sema.diagnostics = diagnostics;
  return { result, failed: scratch.errorCount > 0, reports: scratch.all };
}

/** What work gives if it has no error: substitution failure is not one of the program's. */
export function tentatively<T>(sema: Sema, work: () => T): T | undefined {
  const { result, failed, reports } = quietly(sema, work);
  // What we cannot compile must not quietly change which function is chosen.
  for (const report of reports) if (report.rule === "unsupported") sema.cppState.late.report(report);
  return failed ? undefined : result;
}

/** Bounds work that may lead to more of its kind. */
export function deeper<T>(sema: Sema, span: Span, work: () => T): T {
  if (++sema.cppState.depth > DEEPEST_INSTANTIATION) {
    throw new InputError("limit", span, `templates are instantiated more than ${DEEPEST_INSTANTIATION} deep`);
  }
  const result = work();
  sema.cppState.depth--;
  return result;
}

/** The notes that say what led to the instance at hand: the nearest steps, and the first. */
export function instantiationTrail({ cppState }: Sema): Note[] {
  const [first, ...later] = cppState.instantiating;
  const shown = first ? [first, ...later.slice(-LONGEST_TRAIL)] : [];
  return shown.reverse().map(({ span, what }) => ({ span, message: `${what()} is needed here` }));
}

/** Makes a definition on demand. Its errors are the program's, and say what needed it. */
export function instantiating<T>(sema: Sema, scope: Scope, span: Span, what: () => string, work: () => T): T {
  const { diagnostics, cppState } = sema;
  const own = (sema.diagnostics = new Diagnostics());
  cppState.instantiating.push({ span, what });
  const result = deeper(sema, span, () => sema.inFrame(new Frame(scope), work));
  for (const diagnostic of own.all) {
    cppState.late.report({ ...diagnostic, notes: [...(diagnostic.notes ?? []), ...instantiationTrail(sema)] });
  }
  cppState.instantiating.pop();
  sema.diagnostics = diagnostics;
  return result;
}
