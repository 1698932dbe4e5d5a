/** Has the front end read a parsed directive's operands, then checks the directive on its own. */
import type { Diagnostics } from "../source/diagnostic.ts";
import { known } from "../source/invariant.ts";
import type { Span } from "../source/text.ts";
import { checkClauses } from "./clause-rules.ts";
import type { Argument, Clause, Directive, Operand, ParsedDirective } from "./model.ts";
import { parseDirective } from "./parse.ts";
import type { DirectiveSyntax } from "./scanner.ts";
import { withTolerances } from "./tolerances.ts";

/** A front end's part. Each parses the text in the current scope, and gives undefined after reporting an error. */
export interface OperandReader<E> {
  expression(span: Span): Operand<E> | undefined;
  /** A variable, element, section, member or common block. */
  variable(span: Span, clause: Clause<never>): Operand<E> | undefined;
  /** The name in `routine(...)`, which has no clause, or in `bind(...)`. */
  procedure(span: Span, clause: Clause<never> | undefined): Operand<E> | undefined;
}

export function resolveDirective<E>(
  written: ParsedDirective,
  reader: OperandReader<E>,
  diagnostics: Diagnostics,
): Directive<E> {
  const errorsBefore = diagnostics.errorCount;
  const parsed = withTolerances(written, diagnostics);
  let complete = parsed.valid;

  function read({ kind, span }: Argument<never>, clause: Clause<never> | undefined): Operand<E> | undefined {
    if (kind === "variable") return reader.variable(span, known(clause, "the clause of a variable"));
    return kind === "procedure" ? reader.procedure(span, clause) : reader.expression(span);
  }

  function resolve(argument: Argument<never>, clause: Clause<never> | undefined): Argument<E> {
    const { span, kind, label, word } = argument;
    if (word !== undefined) return argument;
    const operand = read(argument, clause);
    complete &&= operand !== undefined;
    return { span, kind, label, operand };
  }

  const target = parsed.target && resolve(parsed.target, undefined);
  const clauses = parsed.clauses.map((clause) => ({
    ...clause,
    arguments: clause.arguments.map((argument) => resolve(argument, clause)),
  }));
  const directive = { ...parsed, target, clauses };
  checkClauses(directive, diagnostics);
  return { ...directive, valid: complete && diagnostics.errorCount === errorsBefore };
}

/** Checks a directive's text as far as that is possible without knowing what its names mean. */
export function checkUnresolved(span: Span, syntax: DirectiveSyntax, diagnostics: Diagnostics): void {
  const parsed = parseDirective(span, syntax, diagnostics);
  const unknown = (): Operand<undefined> => ({ expr: undefined, type: "unknown" });
  if (parsed) resolveDirective(parsed, { expression: unknown, variable: unknown, procedure: unknown }, diagnostics);
}
