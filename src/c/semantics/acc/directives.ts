/** OpenACC directives: their operands, and what each applies to. */
import { directives } from "../../../openacc/directives.ts";
import type { Clause, Directive, Operand, TypeClass } from "../../../openacc/model.ts";
import { parseDirective } from "../../../openacc/parse.ts";
import { checkUnresolved, resolveDirective, type OperandReader } from "../../../openacc/resolve.ts";
import type { DirectiveSyntax } from "../../../openacc/scanner.ts";
import { spanText, type Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { integerExpr, unknownExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { Stmt } from "../../model/statements.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import { intType, isBool, type Type } from "../../model/types.ts";
import { fully } from "../expressions/objects.ts";
import { atomicForms } from "./atomic.ts";
import { valueOf } from "../expressions/conversions.ts";
import { dependsOnUnknown, integerValue } from "../constants/evaluate.ts";
import { fullExpression } from "../expressions/expressions.ts";
import { nameExpression } from "../expressions/names.ts";
import { isOpenAcc } from "../declarations/pragmas.ts";
import { isOpenMp, openMpStatement } from "../openmp/directives.ts";
import { once } from "../readings.ts";
import { lookUp } from "../scope.ts";
import { withReturnOutside } from "./final-return.ts";
import { clauseVariable, section } from "./sections.ts";
import { quoted, type Sema } from "../sema.ts";
import { block, nextStatement, type Items } from "../statements/statements.ts";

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
  return expr.kind === "section" ? "array" : isBool(expr.type) ? "integer" : TYPE_CLASSES[expr.type.kind];
}

/** A variable's name or a number. Most operands are no more than this, and need no parser. */
function plainOperand(sema: Sema, span: Span): Expr | undefined {
  const text = spanText(span);
  if (SMALL_NUMBER.test(text)) return integerExpr(Number(text), intType, span);
  const entity = lookUp(sema.scope, text);
  if (entity?.kind !== "variable" || text === "this") return undefined;
  return sema.cpp ? sema.cpp.variableValue(sema, entity, span) : nameExpression(sema, span);
}

function plainSection(sema: Sema, span: Span): Expr | undefined {
  const ranges = PLAIN_SECTION.exec(spanText(span))?.indices?.slice(1) ?? [];
  const [base, lower, length] = ranges.map((range) =>
    plainOperand(sema, { source: span.source, start: span.start + range![0], end: span.start + range![1] }),
  );
  return base && lower && length && section(sema, base, lower, length, span);
}

/** Undefined after an error. */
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

export function readDirective(sema: Sema, node: SyntaxNode): Directive<Expr> | undefined {
  const span = { source: node.source, start: node.start + node.text.indexOf("acc") + "acc".length, end: node.end };
  sema.directivesRead.add(span.start);
  const parsed = parseDirective(span, directiveSyntax, sema.diagnostics);
  return parsed && once(sema, () => resolveDirective(parsed, operandReader(sema), sema.diagnostics));
}

/** The clauses can be checked even in a template that has no instance, or in code that we could not read. */
export function checkUnreadDirectives({ text: source, directivesRead, diagnostics }: Sema): void {
  for (const { 0: line, 1: rest, index } of source.text.matchAll(/#(?<=^#)pragma acc(.*)/gm)) {
    const [start, end] = [index + line.length - rest.length, index + line.length];
    if (!directivesRead.has(start) && !source.inSystemHeader(start))
      checkUnresolved({ source, start, end }, directiveSyntax, diagnostics);
  }
}

export function addRoutine(sema: Sema, directive: Directive<Expr>): void {
  // A directive whose name could not be read does not fall to the next function.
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

/** After each item: an unnamed `routine` that it did not take applies to nothing. */
export function dropPendingRoutines(sema: Sema): void {
  if (sema.frame.pendingRoutines.length === 0) return;
  for (const { span } of sema.frame.pendingRoutines) {
    sema.error("misplaced-directive", span, "'routine' without a name must stand just before a function");
  }
  applyPendingRoutines(sema, undefined, false);
}

/** A `cache` between a construct and its statement can only be meant as the first thing in the construct. */
function constructBody(sema: Sema, items: Items): Stmt {
  const first = nextStatement(sema, items);
  if (first.kind !== "directive" || first.directive.name !== "cache" || items.at === items.nodes.length) return first;
  sema.extension(first.span, "'cache' stands between a construct and its statement");
  return block([{ ...first, misplaced: false }, constructBody(sema, items)], first.span);
}

export function blockDirective(sema: Sema, node: SyntaxNode, items: Items, out: Stmt[], isBody: boolean): void {
  if (isOpenMp(node)) return openMpStatement(sema, node, items, out);
  const outer = sema.frame.extents;
  sema.frame.extents = out;
  const directive = isOpenAcc(node) ? readDirective(sema, node) : undefined;
  sema.frame.extents = outer;
  if (!directive) return;
  const { name, span } = directive;
  const { appliesTo } = directives[name];
  if (name === "routine") return addRoutine(sema, directive);
  if (appliesTo === "nothing")
    return void out.push({ kind: "directive", span, directive, body: undefined, misplaced: isBody });

  const next = items.nodes[items.at] as SyntaxNode | undefined;
  const before = sema.scope.names?.size;
  if (sema.cpp && appliesTo === "loop") sema.cpp.noteAssociatedLoops(sema, directive, next);
  sema.enter(node);
  // In C++ a declaration is a statement, and its names end with the construct.
  const body = next && sema.within(sema.cpp ? "block" : sema.scope, () => constructBody(sema, items));
  sema.leave();
  if (!body || (next.kind === "declaration" && before !== sema.scope.names?.size && appliesTo === "block")) {
    sema.error(
      "misplaced-directive",
      span,
      `'${name}' must be followed by a statement${body ? ", not a declaration" : ""}`,
    );
  }
  const atomic = body && name === "atomic" ? atomicForms(sema, directive, body) : undefined;
  out.push(withReturnOutside(sema, { kind: "directive", span, directive, body, atomic }));
}
