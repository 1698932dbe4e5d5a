/** The `do` and `forall` constructs. */
import { UNKNOWN } from "../../model/index.ts";
import type {
  ConcurrentHeader,
  DoConcurrent,
  Expr,
  Locality,
  Loop,
  LoopControl,
  Statement,
  Variable,
} from "../../model/index.ts";
import type { LineOf } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { offloaded } from "../acc/concurrent.ts";
import { readAttribute } from "../declarations/drafts.ts";
import { typeFromExpression } from "../declarations/type-specs.ts";
import { indexVariable, loopControl } from "../expressions/array-constructors.ts";
import { nameValue } from "../expressions/designators.ts";
import { condition, requireDefinable, requireScalar } from "../expressions/index.ts";
import { isUnknown, localCopy, Names, newVariable } from "../scope.ts";
import { readConstructBody, requireAssignments } from "./constructs.ts";
import type { Execution, Open } from "./execution.ts";

/** The variable that a name refers to, or one of unknown type to stand for it. */
function namedVariable(expr: Expr, name: ast.AnyNode, scope: Names): Variable {
  if (expr.kind === "variable") return expr.symbol;
  if (!isUnknown(expr)) scope.fault(name, `'${name.text}' is not a variable`);
  return newVariable(name.text, name, scope, UNKNOWN, "local");
}

/** The control of a `do`, or of an implied one in an input or output list. */
export function countedControl(name: ast.AnyNode, limits: readonly ast.Argument[], scope: Names): LoopControl {
  const counter = requireDefinable(requireScalar(nameValue(name.text, name, scope), scope, "integer", "real"), scope);
  return loopControl(namedVariable(counter, name, scope), limits, scope);
}

/** Reads the header of a `forall` or a `do concurrent`, and declares its indices in `inner`. */
export function concurrentHeader(list: ast.TypedArguments, inner: Names): ConcurrentHeader {
  const outer = inner.host;
  const typeNode = list.field("type");
  const type = typeNode && typeFromExpression(typeNode, outer);
  const controls: LoopControl[] = [];
  let mask: Expr | undefined;
  for (const node of list.children.slice(typeNode ? 1 : 0)) {
    const [name, range] = node.kind === "named" ? node.children : [];
    if (name && range?.kind === "range" && range.field("lower") && range.field("upper")) {
      controls.push(loopControl(indexVariable(name, inner, type), range.children, outer));
    } else if (name || mask || controls.length === 0) {
      inner.fault(node, "expected 'index = first:last'", "syntax");
    } else {
      mask = condition(node, inner);
    }
  }
  return { controls, mask };
}

function concurrentLoop(span: ast.DoConcurrent, body: Statement[], inner: Names): DoConcurrent {
  const scope = inner.host;
  const header = concurrentHeader(span.field("header"), inner);
  const variableOf = (name: ast.AnyNode): Variable => namedVariable(nameValue(name.text, name, scope), name, scope);
  const locals: Locality[] = [];
  const reductions: DoConcurrent["reductions"][number][] = [];
  for (const node of span.fields("locality")) {
    if (node.kind === "reduce") {
      reductions.push(
        ...node.fields("item").map((name) => ({ operator: node.field("operator").text, variable: variableOf(name) })),
      );
      continue;
    }
    const [kind, list] = readAttribute(node);
    if (kind === "shared") list.children.forEach(variableOf);
    else if (kind !== "local" && kind !== "local_init" && kind !== "default")
      scope.fault(node, `'${kind}' is not a locality`, "syntax");
    if (kind !== "local" && kind !== "local_init") continue;
    for (const name of list.children) {
      const outer = variableOf(name);
      if (outer.form === "assumed-rank" || outer.form === "assumed-size")
        scope.fault(name, `the size of '${name.text}' is not known, so it cannot be ${kind}`);
      locals.push({ kind, outer, variable: localCopy(outer, name, inner) });
    }
  }
  return { kind: "do-concurrent", span, ...header, locals, reductions, body };
}

function loopOf(span: ast.Do | ast.DoWhile | ast.DoConcurrent, body: Statement[], scope: Names): Loop {
  if (span.kind === "do_concurrent") return concurrentLoop(span, body, scope);
  const name = span.field("variable");
  if (name) {
    const { variable, lower, upper, step } = countedControl(name, span.fields("limit"), scope);
    return { kind: "do", span, variable, lower, upper, step, body };
  }
  const test = span.field("condition");
  return { kind: "do-while", span, condition: test && condition(test, scope), body };
}

export function doConstruct(
  { kind, node, name }: LineOf<"do" | "do_while" | "do_concurrent">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const inner = kind === "do_concurrent" ? new Names("construct", "", scope) : scope;
  const statements: Statement[] = [];
  const construct = loopOf(node, statements, inner);
  if (construct.kind === "do") run.requireIdle(construct.variable, node.field("variable") ?? node);
  const labelNode = node.field("label");
  const open: Open = { closer: "do", name, construct, label: labelNode && Number(labelNode.text) };
  body.push(offloaded(construct, run, scope));
  run.inside(open, node, () => run.readBody(statements, inner));
  if (open.label !== undefined && run.lastLabel === open.label) return;
  if (open.label === undefined || run.next?.label === open.label) return run.requireEnd(open, node, statements);
  run.takeEnd("do", statements);
  if (!run.hasErrors)
    scope.fault(labelNode ?? node, `no statement with the label ${open.label} ends this loop`, "syntax");
}

export function forallConstruct(
  { node, name }: LineOf<"forall">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const inner = new Names("construct", "", scope);
  const statements: Statement[] = [];
  body.push({ kind: "forall", span: node, ...concurrentHeader(node.first, inner), body: statements });
  readConstructBody({ closer: "forall", name }, node, statements, body, run, inner);
  requireAssignments(statements, "forall", scope);
}
