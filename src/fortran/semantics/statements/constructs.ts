/** The `if`, `where`, `associate` and `block` constructs. */
import type { Span } from "../../../source/text.ts";
import { ANY_RANK, rootVariable, wholeEntity } from "../../model/index.ts";
import type { Associate, Block, Body, Branch, Expr, If, Statement, Variable, Where } from "../../model/index.ts";
import type { LineOf } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { newSpecification } from "../declarations/procedures.ts";
import { condition, describeValue, expression } from "../expressions/index.ts";
import { isUnknown, Names, newVariable } from "../scope.ts";
import type { Execution, Open } from "./execution.ts";
import { imageControl } from "./images.ts";

export function maskOf(node: ast.Expression, scope: Names): Expr {
  const mask = expression(node, scope);
  const valid = isUnknown(mask) || (mask.type.category === "logical" && mask.shape.length > 0);
  return valid ? mask : scope.fault(node, `expected a logical array, not ${describeValue(mask)}`);
}

/** Reports the statements that a `where` or `forall` cannot hold. */
export function requireAssignments(body: Body, construct: "where" | "forall", scope: Names): void {
  const allowed = [
    "assignment",
    "defined-assignment",
    "where",
    "unknown",
    "label",
    ...(construct === "forall" ? ["forall", "pointer-assignment"] : []),
  ];
  for (const { kind, span } of body)
    if (!allowed.includes(kind)) scope.fault(span, `this cannot stand in a '${construct}' construct`, "syntax");
}

type BranchLine = LineOf<"if_then" | "else_if" | "else" | "where" | "else_where">;

function testOf({ kind, node }: BranchLine): ast.Expression | undefined {
  if (kind === "else") return undefined;
  return kind === "else_where" ? node.field("mask") : node.first;
}

export function branchConstruct(
  first: LineOf<"if_then" | "where">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const { node, name } = first;
  const branches: Branch[] = [];
  const statement: If | Where = { kind: first.kind === "where" ? "where" : "if", span: node, branches };
  const isIf = statement.kind === "if";
  const open: Open = { closer: statement.kind, name, construct: isIf ? statement : undefined };
  const readTest = isIf ? condition : maskOf;
  const dividers = isIf ? (["else", "else_if"] as const) : (["else_where"] as const);
  body.push(statement);
  run.inside(open, node, () => {
    for (let line: BranchLine | undefined = first; line;) {
      const span = line.node;
      const test = testOf(line);
      const previous = branches.at(-1);
      if (previous && !previous.condition)
        scope.fault(span, "no branch may follow the one with no condition", "syntax");
      const inner: Statement[] = [];
      branches.push({ span, condition: test && readTest(test, scope), body: inner });
      run.readBody(inner, scope);
      if (!isIf) requireAssignments(inner, "where", scope);
      line = run.takeDivider(dividers, inner);
    }
  });
  run.requireEnd(open, node, body);
}

/** Declares in `inner` a name for the selector. */
export function associateName(
  name: string,
  span: Span,
  selector: Expr,
  inner: Names,
  type = selector.type,
  shape = selector.shape,
): Variable {
  const variable = newVariable(name, span, inner, type, "construct");
  const root = rootVariable(selector);
  variable.shape = shape;
  variable.bounds = shape.map(() => ({}));
  if (shape === ANY_RANK) variable.form = "assumed-rank";
  else if (shape.length > 0) variable.form = "assumed-shape";
  variable.target = root?.target === true || root?.pointer === true || wholeEntity(selector)?.pointer === true;
  variable.volatile = root?.volatile === true;
  return inner.define(variable);
}

/** Reads a construct that has one body. */
export function readConstructBody(
  open: Open,
  span: Span,
  inner: Statement[],
  outer: Statement[],
  run: Execution,
  scope: Names,
): void {
  run.inside(open, span, () => run.readBody(inner, scope));
  run.requireEnd(open, span, outer);
}

export function associateConstruct(
  { node, name }: LineOf<"associate">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const inner = new Names("construct", "", scope);
  const bindings = node.first.children.flatMap((each) => {
    if (each.kind !== "named") {
      scope.fault(each, "expected 'name => selector'", "syntax");
      return [];
    }
    const [alias, selector] = each.children;
    const value = expression(selector, scope);
    return { variable: Object.assign(associateName(alias.text, alias, value, inner), { selector: value }), value };
  });
  const statements: Statement[] = [];
  const construct: Associate = { kind: "associate", span: node, bindings, body: statements };
  body.push(construct);
  readConstructBody({ closer: "associate", name, construct }, node, statements, body, run, inner);
}

export function blockConstruct({ node, name }: LineOf<"block">, body: Statement[], run: Execution, scope: Names): void {
  const inner = new Names("block", "", scope);
  inner.ordinal = ++run.blockCount;
  const specification = newSpecification(inner);
  specification.read(run.items, run.at);
  specification.complete();
  specification.data.finish();
  run.at = specification.end;
  const statements: Statement[] = [];
  const construct: Block = { kind: "block", span: node, scope: inner, body: statements };
  body.push(construct);
  readConstructBody({ closer: "block", name, construct }, node, statements, body, run, inner);
}

export function imageConstruct(
  { node, name }: LineOf<"image_construct">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const status = imageControl(node, scope);
  if (status) body.push(status);
  readConstructBody({ closer: keywordOf(node).replace("change", ""), name }, node, body, body, run, scope);
}
