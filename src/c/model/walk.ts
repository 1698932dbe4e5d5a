/** The parts of expressions and statements, for code that visits them all. */
import type { Expr } from "./expressions.ts";
import type { Stmt } from "./statements.ts";

export type ModelNode = Expr | Stmt;

export function isExpr(node: ModelNode): node is Expr {
  return "category" in node;
}

const NONE: readonly ModelNode[] = [];

function parts(node: ModelNode): readonly (ModelNode | undefined)[] {
  switch (node.kind) {
    case "variable":
    case "integer":
      return NONE;
    case "load":
    case "convert":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "member":
      return [node.base];
    case "index":
    case "offset":
      return [node.pointer, node.index];
    case "complex":
      return [node.real, node.imaginary];
    case "conditional":
    case "if":
      return [node.condition, node.then, node.otherwise];
    case "assign":
      return [node.value, node.target];
    case "initialize":
      return [node.target, node.value];
    case "modify":
      return [node.operand, node.target];
    case "let":
    case "switch":
      return [node.value, node.body];
    case "call":
      return [node.callee, ...node.arguments];
    case "builtin":
      return node.arguments;
    case "aggregate":
      return node.elements.map((element) => element.value);
    case "construct":
    case "directive":
      return [node.body];
    case "temporary":
      return [node.value, node.cleanup?.body];
    case "statements":
      return [...node.statements, node.result];
    case "section":
      return [node.base, node.lower, node.length];
    case "unknown":
      return isExpr(node) ? node.parts : [];
    case "block":
      return node.statements;
    case "declaration":
      return [node.initializer, node.cleanup];
    case "expression":
      return [node.expr];
    case "while":
      return [node.condition, node.body];
    case "do":
      return [node.body, node.condition];
    case "for":
      return [...node.init, node.condition, node.body, node.step];
    case "guarded":
      return [node.body, node.cleanup];
    case "guard":
      return [node.cleanup];
    case "try":
      return [node.body, ...node.handlers.map(({ body }) => body)];
    case "computed-goto":
      return [node.target];
    case "return":
      return [node.value];
    case "asm":
      return [...node.inputs, ...node.outputs].map((operand) => operand.expr);
    default:
      return "left" in node ? [node.left, node.right] : "operand" in node ? [node.operand] : NONE;
  }
}

/** In order of evaluation. The operands of a directive's clauses are not among them. */
export function childrenOf(node: ModelNode): ModelNode[] {
  return parts(node).filter((part) => part !== undefined);
}

/** Visits a node and all below it in preorder, without recursion. Returning false skips a node's children. */
export function walk(root: ModelNode, visit: (node: ModelNode) => boolean | void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    const below = parts(node);
    for (let at = below.length - 1; at >= 0; at--) if (below[at]) pending.push(below[at]!);
  }
}

/** Whether a jump from outside may land in it. */
export function canBeJumpedInto(statement: Stmt | undefined): boolean {
  let found = false;
  if (statement) walk(statement, ({ kind }) => !(found ||= kind === "label" || kind === "case"));
  return found;
}

/** Whether evaluating an expression may do more than give a value. */
export function mayHaveEffects(expr: Expr): boolean {
  let found = false;
  walk(expr, ({ kind }) => {
    found ||= EFFECTS.has(kind);
    return !found;
  });
  return found;
}

const EFFECTS = new Set<ModelNode["kind"]>([
  "call",
  "builtin",
  "assign",
  "modify",
  "construct",
  "statements",
  "va-arg",
]);
