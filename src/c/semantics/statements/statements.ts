/** Analyses blocks, and the statements that contain other statements. */
import { known } from "../../../source/invariant.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr } from "../../model/expressions.ts";
import type { AsmOperand, CaseStmt, Stmt } from "../../model/statements.ts";
import type { Label } from "../../model/symbols.ts";
import { VOLATILE } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { dropPendingRoutines } from "../acc/directives.ts";
import { declaration, rereadDeclaration, staticAssertion } from "../declarations/declarations.ts";
import { promote } from "../expressions/arithmetic.ts";
import { discarded, truthOf, valueOf } from "../expressions/conversions.ts";
import { expression, fullExpression, stringBytes } from "../expressions/expressions.ts";
import { fully } from "../expressions/objects.ts";
import { settle } from "../readings.ts";
import { quoted, type Body, type Sema } from "../sema.ts";
import * as jumps from "./jumps.ts";

/** The items of a block that are still to be read. A construct takes its body from them. */
export interface Items {
  readonly nodes: readonly Syntax.BlockItem[];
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

/** Analyses an expression statement or a declaration. Only scope can tell which of the two it is. */
function simpleStatement(sema: Sema, written: Syntax.SimpleStatement, out: Stmt[]): void {
  if (sema.cpp) return sema.cpp.cppSimpleStatement(sema, written, out);
  const node = written.kind === "declaration" ? rereadDeclaration(sema, written, "statement") : written;
  if (node.kind === "declaration") return declaration(sema, node, out);
  if (!node.first) return;
  const result = settle(sema, node, "statement", (_, read) =>
    read.kind === "declaration" ? read : expression(sema, known(read.first, "the expression of a statement")),
  );
  if ("category" in result) out.push(expressionStatement(result, node));
  else declaration(sema, result, out);
}

function condition(sema: Sema, node: Syntax.Node): Expr {
  return fully(sema, () => truthOf(sema, fullExpression(sema, node)));
}

/** Analyses an `if` statement with a loop, since a long `else if` chain is deeply nested. */
function ifChain(sema: Sema, first: Syntax.IfStatement): Stmt {
  const links: { span: Span; condition: Expr; then: Stmt }[] = [];
  let node: Syntax.Statement | undefined = first;
  while (node?.kind === "if_statement" && !sema.cpp?.hasCppCondition(node)) {
    const link: Syntax.IfStatement = node;
    const test = condition(sema, link.field("condition"));
    links.push({ span: link, condition: test, then: substatement(sema, link.field("consequence")) });
    node = link.field("alternative");
  }
  let chain = node && substatement(sema, node);
  for (const link of links.reverse()) chain = { kind: "if", ...link, otherwise: chain };
  return known(chain, "the first link of an 'if' chain");
}

export function loopBody(sema: Sema, node: Syntax.Statement): Stmt {
  const body = sema.enclosingBody;
  body.loops++;
  body.breakable++;
  const statement = substatement(sema, node);
  body.loops--;
  body.breakable--;
  return statement;
}

const ASSIGNS_OWN_INCREMENT = /^(\w+)\s*=\s*\1\s*(?:\+\+|--)$/;

/** The step `i = i++` is undefined in C and before C++17. NVIDIA's compilers take it for `i++`. */
function stepOf(sema: Sema, node: Syntax.ForStatement): Syntax.Node | undefined {
  const step = node.field("update");
  if (step?.kind !== "assignment_expression" || sema.isCpp17 || !ASSIGNS_OWN_INCREMENT.test(step.text)) return step;
  sema.extension(step, "the effect of this step is undefined; its assignment is ignored");
  return step.field("right");
}

function forStatement(sema: Sema, node: Syntax.ForStatement): Stmt {
  const init: Stmt[] = [];
  simpleStatement(sema, node.field("initializer"), init);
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
    body: loopBody(sema, node.field("body")),
  };
}

export function switchOn(sema: Sema, node: Syntax.SwitchStatement, given: Expr): Stmt {
  const body = sema.enclosingBody;
  const value =
    given.type.kind === "integer"
      ? promote(given)
      : sema.mistyped(given.span, `a 'switch' needs an integer, not ${quoted(given.type)}`, given);
  const outer = body.openSwitch;
  const cases: CaseStmt[] = [];
  body.openSwitch = { type: value.type, cases };
  body.breakable++;
  const statement = substatement(sema, node.field("body"));
  body.breakable--;
  body.openSwitch = outer;
  jumps.checkCases(sema, cases);
  return { kind: "switch", span: node, value, body: statement, cases };
}

function asmStatement(sema: Sema, node: Syntax.AsmStatement): Stmt {
  if (node.field("label")) return expressionStatement(sema.unsupported(node, "'asm goto'"));
  const read = (operand: Syntax.AsmOperand): AsmOperand => {
    const constraint = stringBytes(sema, operand.field("constraint"));
    const expr = fullExpression(sema, operand.field("value"));
    const inMemory = operand.role === "output" || /^[moV]+$/.test(constraint);
    if (inMemory && expr.category === "prvalue") sema.mistyped(expr.span, "this operand must be an object", expr);
    else if (expr.type.kind === "void") sema.mistyped(expr.span, "this operand must have a value", expr);
    return { name: operand.field("name")?.text, constraint, expr: inMemory ? expr : valueOf(sema, expr) };
  };
  const outputs = node.fields("output").map(read);
  const inputs = node.fields("input").map(read);
  const clobbers = node.fields("clobber").map((clobber) => stringBytes(sema, clobber));
  return { kind: "asm", span: node, template: stringBytes(sema, node.field("template")), outputs, inputs, clobbers };
}

function compoundStatement(sema: Sema, node: Syntax.BlockItem): Stmt {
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
        condition: condition(sema, node.field("condition")),
        body: loopBody(sema, node.field("body")),
      };
    case "do_statement":
      return {
        kind: "do",
        span: node,
        body: loopBody(sema, node.field("body")),
        condition: condition(sema, node.field("condition")),
      };
    case "switch_statement":
      return switchOn(
        sema,
        node,
        fully(sema, () => valueOf(sema, fullExpression(sema, node.field("condition")))),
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

function analyse(sema: Sema, body: Body, node: Syntax.BlockItem, out: Stmt[]): unknown {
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
    case "label_declaration": {
      const scope = new Map<string, Label>();
      body.labelScopes.push(scope);
      return node.children.map((name) => jumps.newLabel(body, name, scope));
    }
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

/** Analyses the next item of a block. A construct consumes its body too. */
function readItem(sema: Sema, items: Items, out: Stmt[], isBody: boolean): void {
  const node = items.nodes[items.at++];
  if (node.kind === "pragma") return sema.recursion.blockDirective(sema, node, items, out, isBody);
  if (sema.damaged.has(node.start)) {
    sema.incomplete ||= mayHaveDeclared(node);
    sema.frame.pendingRoutines = [];
    out.push({ kind: "unknown", span: node });
  } else analyse(sema, sema.enclosingBody, node, out);
  dropPendingRoutines(sema);
}

/** The node is untyped, because text that the parser skipped appears among a block's items as an `ERROR` node. */
const mayHaveDeclared = ({ kind }: SyntaxNode): boolean => kind === "declaration" || kind === "ERROR";

const isLabel = (node: Syntax.BlockItem | undefined): boolean =>
  node?.kind === "label" || node?.kind === "case_label" || node?.kind === "statement_attribute";

/** Analyses the next statement, with any labels before it, as the body of a construct or of another statement. */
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

export function substatement(sema: Sema, node: Syntax.Statement): Stmt {
  const items = { nodes: node.kind === "marked_statement" ? node.children : [node], at: 0 };
  const statement =
    node.kind === "declaration" ? sema.within("block", () => nextStatement(sema, items)) : nextStatement(sema, items);
  if (items.at === items.nodes.length) return statement;
  // Only a misplaced directive, which is an error, leaves anything over.
  return block([statement, ...blockItems(sema, items.nodes.slice(items.at))], node);
}

/** Analyses the items of a block in the current scope. */
export function blockItems(sema: Sema, nodes: readonly Syntax.BlockItem[]): Stmt[] {
  const { labelScopes } = sema.enclosingBody;
  const depth = labelScopes.length;
  const out: Stmt[] = [];
  for (const items = { nodes, at: 0 }; items.at < nodes.length;) readItem(sema, items, out, false);
  dropPendingRoutines(sema);
  labelScopes.length = depth;
  return out;
}
