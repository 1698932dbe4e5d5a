/** The parts of statements and expressions, and walks over them. */
import type { Expr, Invocation, ListItem, LoopControl } from "./expressions.ts";
import type { Body, Statement } from "./statements.ts";
import type { Bounds } from "./symbols.ts";

type Parts = (Expr | undefined)[];

const controlParts = ({ lower, upper, step }: LoopControl): Parts => [lower, upper, step];
const boundsParts = ({ lower, upper }: Bounds): Parts => [lower, upper];
const itemParts = (item: ListItem): Parts =>
  item.kind === "implied-do" ? [...controlParts(item), ...item.items.flatMap(itemParts)] : [item];
const present = (parts: readonly (Expr | undefined)[]): Expr[] => parts.filter((part) => part !== undefined);

function invocationParts({ callee, args }: Invocation): Parts {
  if (callee.kind !== "dispatch") return [callee, ...args];
  return args.includes(callee.object) ? [...args] : [callee.object, ...args];
}

/** The expressions that are directly inside an expression. */
export function operandsOf(expr: Expr): Expr[] {
  switch (expr.kind) {
    case "constant":
    case "array-constant":
    case "variable":
    case "procedure":
    case "null":
    case "common":
      return [];
    case "component":
    case "complex-part":
      return [expr.base];
    case "element": {
      const parts = expr.subscripts.flatMap((each) =>
        each.kind === "triplet" ? [...boundsParts(each), each.stride] : each,
      );
      return present([expr.base, ...parts]);
    }
    case "substring":
      return present([expr.base, expr.lower, expr.upper]);
    case "unary":
    case "convert":
      return [expr.operand];
    case "binary":
      return [expr.left, expr.right];
    case "call":
      return present(invocationParts(expr));
    case "intrinsic":
      return present(expr.args);
    case "array":
      return present(expr.items.flatMap(itemParts));
    case "structure":
      return present(expr.values);
    case "let":
      return [...expr.bindings.map(({ value }) => value), expr.body];
    case "unknown":
      return [...expr.operands];
  }
}

/** The expressions of the statement itself, and not of its bodies or its directive. */
export function expressionsOf(statement: Statement): Expr[] {
  switch (statement.kind) {
    case "label":
    case "block":
    case "exit":
    case "cycle":
    case "goto":
    case "entry":
    case "acc":
      return [];
    case "assignment":
      return [statement.target, statement.value];
    case "pointer-assignment":
      return present([statement.target, statement.value, ...statement.bounds.flatMap(boundsParts)]);
    case "call":
    case "defined-assignment":
      return present(invocationParts(statement));
    case "intrinsic-call":
      return present(statement.args);
    case "if":
    case "where":
      return present(statement.branches.map(({ condition }) => condition));
    case "select-case":
    case "select-type":
    case "select-rank":
      return [statement.selector];
    case "do":
      return present(controlParts(statement));
    case "do-while":
      return present([statement.condition]);
    case "do-concurrent":
    case "forall":
      return present([...statement.controls.flatMap(controlParts), statement.mask]);
    case "associate":
      return statement.bindings.map(({ value }) => value);
    case "return":
      return present([statement.alternate]);
    case "stop":
      return present([statement.code, statement.quiet]);
    case "allocate": {
      const { items, type, source, mold, stat, errmsg } = statement;
      const length = type?.category === "character" && typeof type.length === "object" ? type.length : undefined;
      const objects = items.flatMap(({ object, bounds }) => [object, ...bounds.flatMap(boundsParts)]);
      return present([...objects, length, source, mold, stat, errmsg]);
    }
    case "deallocate":
      return present([...statement.objects, statement.stat, statement.errmsg]);
    case "nullify":
      return [...statement.objects];
    case "io": {
      const { unit, format, specifiers, items } = statement;
      return present([unit, format === "*" ? undefined : format, ...specifiers.values(), ...items.flatMap(itemParts)]);
    }
    case "unknown":
      return [...statement.operands];
  }
}

/** The lists of statements that are directly inside a statement. */
export function bodiesOf(statement: Statement): Body[] {
  if ("body" in statement) return [statement.body];
  if ("branches" in statement) return statement.branches.map(({ body }) => body);
  return "cases" in statement ? statement.cases.map(({ body }) => body) : [];
}

/** The labels that the statement itself may branch to. */
export function branchTargets(statement: Statement): readonly number[] {
  if (statement.kind === "goto") return [statement.label];
  if (statement.kind === "call") return statement.returnLabels;
  return statement.kind === "io" ? Object.values(statement.labels) : [];
}

/** Visits an expression and all that is in it, in preorder. `visit` returns false to skip what is inside a node. */
export function walkExpression(root: Expr, visit: (expr: Expr) => boolean | void): void {
  const pending = [root];
  for (let expr = pending.pop(); expr; expr = pending.pop()) {
    if (visit(expr) === false) continue;
    const operands = operandsOf(expr);
    for (let index = operands.length - 1; index >= 0; index--) pending.push(operands[index]);
  }
}

/** Whether an expression, or any part of it, passes a test. */
export function someWithin(root: Expr, test: (expr: Expr) => boolean): boolean {
  let found = false;
  walkExpression(root, (expr) => {
    found ||= test(expr);
    return !found;
  });
  return found;
}

export function hasSideEffects(expr: Expr | undefined): boolean {
  return !!expr && someWithin(expr, (part) => part.kind === "call" && !part.signature?.pure);
}

/** Visits statements at every depth, in source order. `visit` returns false to skip a statement's bodies. */
export function walkStatements(body: Body, visit: (statement: Statement) => boolean | void): void {
  for (const statement of body) {
    if (visit(statement) !== false) for (const inner of bodiesOf(statement)) walkStatements(inner, visit);
  }
}
