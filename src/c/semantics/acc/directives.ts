/** Reads OpenACC directives, analyses their operands, and attaches each `routine` directive to its function. */
import type { Clause, Directive, Operand, TypeClass } from "../../../openacc/model.ts";
import { parseDirective } from "../../../openacc/parse.ts";
import { checkUnresolved, resolveDirective, type OperandReader } from "../../../openacc/resolve.ts";
import type { DirectiveSyntax } from "../../../openacc/scanner.ts";
import { spanText, type Span } from "../../../source/text.ts";
import { integerExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import { intType, isBool, type Type } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { dependsOnUnknown, integerValue } from "../constants/evaluate.ts";
import { valueOf } from "../expressions/conversions.ts";
import { fullExpression } from "../expressions/expressions.ts";
import { nameExpression } from "../expressions/names.ts";
import { fully } from "../expressions/objects.ts";
import { once } from "../readings.ts";
import { lookUp } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { clauseVariable, section } from "./sections.ts";

export const directiveSyntax: DirectiveSyntax = {
  ignoresCase: false,
  blanksOptional: false,
  backslashEscapes: true,
  reductionOperators: {
    ...{ "+": "add", "-": "add", "*": "mul", max: "max", min: "min" },
    ...{ "&": "iand", "|": "ior", "^": "xor", "&&": "land", "||": "lor" },
  },
};

const TYPE_CLASSES: Record<Type["kind"], TypeClass> = {
  ...{ integer: "integer", float: "real", complex: "complex", pointer: "pointer", array: "array" },
  ...{ record: "composite", void: "composite", function: "procedure", unknown: "unknown" },
};

const NAME = /^[A-Za-z_]\w*$/;
const SMALL_NUMBER = /^(?:0|[1-9]\d{0,8})$/;
const PLAIN_SECTION = /^(\w+) *\[ *(\w+) *: *(\w+) *\]$/d;

function typeClassOf(expr: Expr): TypeClass {
  if (expr.kind === "section") return "array";
  return isBool(expr.type) ? "integer" : TYPE_CLASSES[expr.type.kind];
}

/** Analyses an operand that is only a variable's name or a number. Most operands are, and they need no parser. */
function plainOperand(sema: Sema, span: Span): Expr | undefined {
  const text = spanText(span);
  if (SMALL_NUMBER.test(text)) return integerExpr(Number(text), intType, span);
  const entity = lookUp(sema.scope, text);
  if (entity?.kind !== "variable" || text === "this") return undefined;
  return sema.cpp ? sema.cpp.variableValue(sema, entity, span) : nameExpression(sema, span);
}

function plainSection(sema: Sema, span: Span): Expr | undefined {
  const ranges = PLAIN_SECTION.exec(spanText(span))?.indices?.slice(1) ?? [];
  const [base, lower, length] = ranges.map(
    (range) =>
      range && plainOperand(sema, { source: span.source, start: span.start + range[0], end: span.start + range[1] }),
  );
  return base && lower && length && section(sema, base, lower, length, span);
}

/** Analyses the text of an operand. Returns undefined if that reports an error. */
function readOperand(
  sema: Sema,
  span: Span,
  finish: (expr: Expr) => Expr | undefined,
  analyse = fullExpression,
): Expr | undefined {
  const errors = sema.diagnostics.errorCount;
  const text = spanText(span);
  let expr = analyse === fullExpression ? (plainOperand(sema, span) ?? plainSection(sema, span)) : undefined;
  if (!expr) {
    const node = sema.reader.piece(span, "expression");
    if (node) expr = analyse(sema, node);
    else sema.error("syntax", span, `${quoted(text)} is not an expression`);
  }
  expr &&= finish(expr);
  return sema.diagnostics.errorCount === errors ? expr : undefined;
}

function operandReader(sema: Sema): OperandReader<Expr> {
  return {
    expression(span: Span): Operand<Expr> | undefined {
      const expr = fully(sema, () => readOperand(sema, span, (read) => valueOf(sema, read)));
      if (!expr) return undefined;
      const constant = integerValue(sema, expr);
      if (constant !== undefined) return { expr, type: "integer", constant: Number(constant) };
      return { expr, type: sema.incomplete && dependsOnUnknown(sema, expr) ? "unknown" : typeClassOf(expr) };
    },

    variable(span: Span, clause: Clause<never>): Operand<Expr> | undefined {
      sema.frame.inClause = true;
      const expr = readOperand(sema, span, (read) => clauseVariable(sema, read, clause.name));
      sema.frame.inClause = false;
      return expr && { expr, type: typeClassOf(expr) };
    },

    procedure(span: Span, clause: Clause<never> | undefined): Operand<Expr> | undefined {
      const text = spanText(span);
      // A 'bind' target may be declared later, or only in another file.
      if (clause && NAME.test(text) && !lookUp(sema.scope, text)) return { expr: unknownExpr(span), type: "unknown" };
      const expr = readOperand(
        sema,
        span,
        (read) => {
          if (read.kind !== "function" && read.type.kind !== "unknown")
            sema.error("operand-form", span, `${quoted(text)} is not a function`);
          return read;
        },
        sema.cpp ? sema.cpp.procedureOperand : fullExpression,
      );
      return expr && { expr, type: typeClassOf(expr) };
    },
  };
}

export function isOpenAcc({ text }: Syntax.Pragma): boolean {
  return /^#pragma acc\b/.test(text);
}

export function readDirective(sema: Sema, node: Syntax.Pragma): Directive<Expr> | undefined {
  const span = { source: node.source, start: node.start + node.text.indexOf("acc") + "acc".length, end: node.end };
  sema.directivesRead.add(span.start);
  const parsed = parseDirective(span, directiveSyntax, sema.diagnostics);
  return parsed && once(sema, () => resolveDirective(parsed, operandReader(sema), sema.diagnostics));
}

/**
 * Checks the clauses of the directives that analysis never reached, such as those in a template without an
 * instance or in code with a syntax error.
 */
export function checkUnreadDirectives({ text: source, directivesRead, diagnostics }: Sema): void {
  for (const { 0: line, 1: rest, index } of source.text.matchAll(/#(?<=^#)pragma acc(.*)/gm)) {
    const [start, end] = [index + line.length - rest.length, index + line.length];
    if (!directivesRead.has(start) && !source.inSystemHeader(start))
      checkUnresolved({ source, start, end }, directiveSyntax, diagnostics);
  }
}

export function addRoutine(sema: Sema, directive: Directive<Expr>): void {
  // A directive whose name has an error must not apply to the next function instead.
  if (!directive.target && !/^routine\s*\(/.test(spanText(directive.span)))
    return void sema.frame.pendingRoutines.push(directive);
  const named = directive.target?.operand?.expr;
  const targets = (named && sema.cpp?.routineTargets(sema, directive, named)) ?? [
    named?.kind === "function" ? named.symbol : undefined,
  ];
  for (const target of targets)
    sema.routines.push({ directive, target, onDefinition: false, within: sema.body?.symbol });
}

/** Gives a function the unnamed `routine` directives that stand before it. */
export function applyPendingRoutines(sema: Sema, target: FunctionSymbol | undefined, onDefinition: boolean): void {
  for (const directive of sema.frame.pendingRoutines.splice(0)) {
    sema.routines.push({ directive, target, onDefinition, within: sema.body?.symbol });
  }
}

/**
 * Reports each unnamed `routine` directive that the last declaration did not take. It runs after every declaration
 * and statement.
 */
export function dropPendingRoutines(sema: Sema): void {
  if (sema.frame.pendingRoutines.length === 0) return;
  for (const { span } of sema.frame.pendingRoutines) {
    sema.error("misplaced-directive", span, "'routine' without a name must stand just before a function");
  }
  applyPendingRoutines(sema, undefined, false);
}
