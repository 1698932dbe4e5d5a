/** The `if`, `where`, `associate` and `block` constructs. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { ANY_RANK, rootVariable, wholeEntity } from "../../model/index.ts";
import type { Associate, Block, Body, Branch, Expr, Statement, Variable } from "../../model/index.ts";
import { keywordOf, type Item } from "../../syntax/units.ts";
import type { Execution, Open } from "./execution.ts";
import { condition, describeValue, expression } from "../expressions/index.ts";
import { isUnknown, Names, newVariable } from "../scope.ts";
import { Specification } from "../declarations/specification.ts";
import { imageControl } from "./images.ts";

export function maskOf(node: SyntaxNode, scope: Names): Expr {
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

export function branchConstruct({ kind, node, name }: Item, body: Statement[], run: Execution, scope: Names): void {
  const closer = kind === "where" ? "where" : "if";
  const branches: Branch[] = [];
  const statement = { kind: closer, span: node, branches } as const;
  const open: Open = {
    closer,
    name,
    construct: statement.kind === "if" ? (statement as Open["construct"]) : undefined,
  };
  body.push(statement);
  run.inside(open, node, () => {
    for (let span: SyntaxNode | undefined = node; span;) {
      const tested: SyntaxNode | undefined =
        span.kind === "else" ? undefined : span.kind === "else_where" ? span.field("mask") : span.first;
      if (branches.length > 0 && !branches.at(-1)!.condition)
        scope.fault(span, "no branch may follow the one with no condition", "syntax");
      const inner: Statement[] = [];
      branches.push({ span, condition: tested && (closer === "if" ? condition : maskOf)(tested, scope), body: inner });
      run.readBody(inner, scope);
      if (closer === "where") requireAssignments(inner, closer, scope);
      span = run.takeDivider(closer, inner)?.node;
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
  variable.form = shape === ANY_RANK ? "assumed-rank" : shape.length > 0 ? "assumed-shape" : "scalar";
  variable.target = root?.target === true || root?.pointer === true || wholeEntity(selector)?.pointer === true;
  variable.volatile = root?.volatile === true;
  return inner.define(variable);
}

/** Reads a construct that has one body. */
export function readSimple(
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

export function associateConstruct({ node, name }: Item, body: Statement[], run: Execution, scope: Names): void {
  const inner = new Names("construct", "", scope);
  const bindings = node.first!.children.flatMap((each) => {
    if (each.kind !== "named") return (scope.fault(each, "expected 'name => selector'", "syntax"), []);
    const [alias, selector] = each.children;
    const value = expression(selector, scope);
    return { variable: Object.assign(associateName(alias.text, alias, value, inner), { selector: value }), value };
  });
  const statements: Statement[] = [];
  const construct: Associate = { kind: "associate", span: node, bindings, body: statements };
  body.push(construct);
  readSimple({ closer: "associate", name, construct }, node, statements, body, run, inner);
}

export function blockConstruct({ node, name }: Item, body: Statement[], run: Execution, scope: Names): void {
  const inner = new Names("block", "", scope);
  inner.ordinal = ++run.blockCount;
  const specification = new Specification(inner);
  specification.read(run.items, run.at);
  specification.complete();
  specification.data.finish();
  run.at = specification.end;
  const statements: Statement[] = [];
  const construct: Block = { kind: "block", span: node, scope: inner, body: statements };
  body.push(construct);
  readSimple({ closer: "block", name, construct }, node, statements, body, run, inner);
}

export function imageConstruct({ node, name }: Item, body: Statement[], run: Execution, scope: Names): void {
  const status = imageControl(node, scope);
  if (status) body.push(status);
  readSimple({ closer: keywordOf(node).replace("change", ""), name }, node, body, body, run, scope);
}
