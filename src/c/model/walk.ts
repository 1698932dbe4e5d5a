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
      if ("left" in node) return [node.left, node.right];
      return "operand" in node ? [node.operand] : NONE;
  }
}

/** Returns a node's children in order of evaluation. They do not include the operands of a directive's clauses. */
export function childrenOf(node: ModelNode): ModelNode[] {
  return parts(node).filter((part) => part !== undefined);
}

/** Visits a node and all below it in preorder, without recursion. Returning false skips a node's children. */
export function walk(root: ModelNode, visit: (node: ModelNode) => boolean | void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) === false) continue;
    const below = parts(node);
    for (let at = below.length - 1; at >= 0; at--) {
      const part = below[at];
      if (part) pending.push(part);
    }
  }
}

/** Whether a node, or any node below it, passes a test. */
export function containsNode(root: ModelNode, test: (node: ModelNode) => boolean): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= test(node);
    return !found;
  });
  return found;
}

/** Whether a node has an error, or has a type that we could not determine. */
export function isUnknown(node: ModelNode): boolean {
  return node.kind === "unknown" || ("type" in node && node.type.kind === "unknown");
}

/** Whether a statement contains a label or a case that a jump from outside could reach. */
export function canBeJumpedInto(statement: Stmt | undefined): boolean {
  return statement !== undefined && containsNode(statement, ({ kind }) => kind === "label" || kind === "case");
}

/** Whether evaluating an expression may have side effects. */
export function mayHaveEffects(expr: Expr): boolean {
  return containsNode(expr, ({ kind }) => EFFECTS.has(kind));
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
