/** Blocks, and the statements that hold others. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr } from "../../model/expressions.ts";
import type { AsmOperand, CaseStmt, Stmt } from "../../model/statements.ts";
import { VOLATILE } from "../../model/types.ts";
import { promote } from "../expressions/arithmetic.ts";
import { discarded, truthOf, valueOf } from "../expressions/conversions.ts";
import { declaration, rereadDeclaration, staticAssertion } from "../declarations/declarations.ts";
import { blockDirective, dropPendingRoutines } from "../acc/directives.ts";
import { expression, fullExpression, stringBytes } from "../expressions/expressions.ts";
import { fully } from "../expressions/objects.ts";
import * as jumps from "./jumps.ts";
import { settle } from "../readings.ts";
import { quoted, type Body, type Sema } from "../sema.ts";

/** The items of a block that are still to be read. A construct takes its body from them. */
export interface Items {
  readonly nodes: readonly SyntaxNode[];
  at: number;
}

export function block(statements: readonly Stmt[], span: Span): Stmt {
  return { kind: "block", span, statements };
}

export function expressionStatement(expr: Expr, span = expr.span): Stmt {
  const namesVolatile =
    expr.type.qualifiers & VOLATILE && expr.category !== "prvalue" && expr.kind !== "assign" && expr.kind !== "modify";
  return { kind: "expression", span, expr: namesVolatile ? discarded(expr) : expr };
}

/** An expression statement or a declaration, whichever scope says it is. */
function simpleStatement(sema: Sema, written: SyntaxNode, out: Stmt[]): void {
  if (sema.cpp) return sema.cpp.cppSimpleStatement(sema, written, out);
  const node = written.kind === "declaration" ? rereadDeclaration(sema, written, "statement") : written;
  if (node.kind === "declaration") return declaration(sema, node, out);
  if (!node.first) return;
  const result = settle(sema, node, "statement", (_, read) =>
    read.kind === "declaration" ? read : expression(sema, read.first!),
  );
  if ("category" in result) out.push(expressionStatement(result, node));
  else declaration(sema, result, out);
}

function condition(sema: Sema, node: SyntaxNode): Expr {
  return fully(sema, () => truthOf(sema, fullExpression(sema, node)));
}

/** A loop, since a long `else if` chain is deep. */
function ifChain(sema: Sema, first: SyntaxNode): Stmt {
  const links: { span: Span; condition: Expr; then: Stmt }[] = [];
  let node: SyntaxNode | undefined = first;
  while (node?.kind === "if_statement" && !(sema.cpp && sema.cpp.hasCppCondition(node))) {
    const [test, then, otherwise]: SyntaxNode[] = node.children;
    links.push({ span: node, condition: condition(sema, test), then: substatement(sema, then) });
    node = otherwise;
  }
  const last = node && substatement(sema, node);
  return links.reduceRight<Stmt | undefined>((otherwise, link) => ({ kind: "if", ...link, otherwise }), last)!;
}

export function loopBody(sema: Sema, node: SyntaxNode): Stmt {
  const body = sema.body!;
  body.loops++;
  body.breakable++;
  const statement = substatement(sema, node);
  body.loops--;
  body.breakable--;
  return statement;
}

const ASSIGNS_OWN_INCREMENT = /^(\w+)\s*=\s*\1\s*(?:\+\+|--)$/;

/** The step `i = i++` is undefined in C and before C++17. NVIDIA's compilers take it for `i++`. */
function stepOf(sema: Sema, node: SyntaxNode): SyntaxNode | undefined {
  const step = node.field("update");
  if (!step || sema.isCpp17 || !ASSIGNS_OWN_INCREMENT.test(step.text)) return step;
  sema.extension(step, "the effect of this step is undefined; its assignment is ignored");
  return step.field("right");
}

function forStatement(sema: Sema, node: SyntaxNode): Stmt {
  const init: Stmt[] = [];
  simpleStatement(sema, node.first!, init);
  const counted = sema.cpp && sema.cpp.iteratorLoop(sema, node);
  if (counted) return counted;
  const [test, update] = [node.field("condition"), stepOf(sema, node)];
  return {
    kind: "for",
    span: node,
    init,
    condition: test && condition(sema, test),
    step:
      update &&
      fully(sema, () =>
        sema.cpp ? sema.cpp.dropped(sema, fullExpression(sema, update)) : fullExpression(sema, update),
      ),
    body: loopBody(sema, node.field("body")!),
  };
}

export function switchOn(sema: Sema, node: SyntaxNode, given: Expr): Stmt {
  const body = sema.body!;
  const value =
    given.type.kind === "integer"
      ? promote(given)
      : sema.mistyped(given.span, `a 'switch' needs an integer, not ${quoted(given.type)}`, given);
  const outer = body.openSwitch;
  const cases: CaseStmt[] = [];
  body.openSwitch = { type: value.type, cases };
  body.breakable++;
  const statement = substatement(sema, node.field("body")!);
  body.breakable--;
  body.openSwitch = outer;
  jumps.checkCases(sema, cases);
  return { kind: "switch", span: node, value, body: statement, cases };
}

function asmStatement(sema: Sema, node: SyntaxNode): Stmt {
  if (node.field("label")) return expressionStatement(sema.unsupported(node, "'asm goto'"));
  const read = (operand: SyntaxNode): AsmOperand => {
    const constraint = stringBytes(sema, operand.field("constraint")!);
    const expr = fullExpression(sema, operand.field("value")!);
    const inMemory = operand.role === "output" || /^[moV]+$/.test(constraint);
    if (inMemory && expr.category === "prvalue") sema.mistyped(expr.span, "this operand must be an object", expr);
    else if (expr.type.kind === "void") sema.mistyped(expr.span, "this operand must have a value", expr);
    return { name: operand.field("name")?.text, constraint, expr: inMemory ? expr : valueOf(sema, expr) };
  };
  const [outputs, inputs] = ["output", "input"].map((role) => node.fields(role).map(read));
  const clobbers = node.fields("clobber").map((clobber) => stringBytes(sema, clobber));
  return { kind: "asm", span: node, template: stringBytes(sema, node.field("template")!), outputs, inputs, clobbers };
}

function compoundStatement(sema: Sema, node: SyntaxNode): Stmt {
  const own = sema.cpp?.cppStatement(sema, node);
  if (own) return own;
  switch (node.kind) {
    case "compound_statement":
      return block(blockItems(sema, node.children), node);
    case "if_statement":
      return ifChain(sema, node);
    case "for_statement":
      return forStatement(sema, node);
    case "while_statement":
      return {
        kind: "while",
        span: node,
        condition: condition(sema, node.first!),
        body: loopBody(sema, node.field("body")!),
      };
    case "do_statement":
      return {
        kind: "do",
        span: node,
        body: loopBody(sema, node.first!),
        condition: condition(sema, node.field("condition")!),
      };
    case "switch_statement":
      return switchOn(
        sema,
        node,
        fully(sema, () => valueOf(sema, fullExpression(sema, node.field("condition")!))),
      );
    default:
      return expressionStatement(
        sema.unsupported(
          node,
          node.kind === "function_definition" ? "a function inside another" : "this kind of statement",
        ),
      );
  }
}

function analyse(sema: Sema, body: Body, node: SyntaxNode, out: Stmt[]): unknown {
  switch (node.kind) {
    case "expression_statement":
    case "declaration":
      return simpleStatement(sema, node, out);
    case "return_statement":
      return out.push((sema.cpp ? sema.cpp.cppReturn : jumps.returnStatement)(sema, body, node));
    case "break_statement":
    case "continue_statement":
      return out.push(jumps.loopExit(sema, body, node.kind === "break_statement" ? "break" : "continue", node));
    case "goto_statement":
      return out.push(jumps.gotoStatement(sema, body, node));
    case "label":
      return out.push(jumps.labelStatement(sema, body, node));
    case "case_label":
      return out.push(jumps.caseStatement(sema, body, node));
    case "label_declaration":
      body.labelScopes.push(new Map());
      return node.children.map((name) => jumps.newLabel(body, name, body.labelScopes.at(-1)!));
    case "statement_attribute":
      return undefined;
    case "static_assertion":
      return staticAssertion(sema, node);
    case "alias_declaration":
    case "using_declaration":
    case "namespace_alias_definition":
      return declaration(sema, node, out);
    case "asm_statement":
      return out.push(asmStatement(sema, node));
    default:
      sema.enter(node);
      out.push(sema.within("block", () => compoundStatement(sema, node)));
      return sema.leave();
  }
}

/** Reads one item; with a construct, also its body. */
function readItem(sema: Sema, items: Items, out: Stmt[], isBody: boolean): void {
  const node = items.nodes[items.at++];
  if (node.kind === "pragma") return blockDirective(sema, node, items, out, isBody);
  if (sema.damaged.has(node.start)) {
    sema.incomplete ||= node.kind === "declaration" || node.kind === "ERROR";
    sema.frame.pendingRoutines = [];
    out.push({ kind: "unknown", span: node });
  } else analyse(sema, sema.body!, node, out);
  dropPendingRoutines(sema);
}

const isLabel = (node: SyntaxNode | undefined): boolean =>
  node?.kind === "label" || node?.kind === "case_label" || node?.kind === "statement_attribute";

/** The next statement, with any labels before it, as the body of something. */
export function nextStatement(sema: Sema, items: Items): Stmt {
  const first = items.nodes[items.at];
  const out: Stmt[] = [];
  do readItem(sema, items, out, true);
  while (
    items.at < items.nodes.length &&
    (isLabel(items.nodes[items.at - 1]) || (out.length === 0 && items.nodes[items.at - 1].kind === "pragma"))
  );
  return out.length === 1 && !isLabel(first) && out[0].kind !== "declaration" ? out[0] : block(out, first);
}

export function substatement(sema: Sema, node: SyntaxNode): Stmt {
  const items = { nodes: node.kind === "marked_statement" ? node.children : [node], at: 0 };
  const statement =
    node.kind === "declaration" ? sema.within("block", () => nextStatement(sema, items)) : nextStatement(sema, items);
  if (items.at === items.nodes.length) return statement;
  // Only a misplaced directive, which is an error, leaves anything over.
  return block([statement, ...blockItems(sema, items.nodes.slice(items.at))], node);
}

/** In the current scope. */
export function blockItems(sema: Sema, nodes: readonly SyntaxNode[]): Stmt[] {
  const { labelScopes } = sema.body!;
  const depth = labelScopes.length;
  const out: Stmt[] = [];
  for (const items = { nodes, at: 0 }; items.at < nodes.length;) readItem(sema, items, out, false);
  dropPendingRoutines(sema);
  labelScopes.length = depth;
  return out;
}
