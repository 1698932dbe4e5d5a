/** Reads one executable statement of any kind, and those that only transfer control. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Expr, Goto, Statement } from "../../model/index.ts";
import { variableRef } from "../../model/index.ts";
import { keywordOf, type Item } from "../../syntax/units.ts";
import { allocation } from "./allocation.ts";
import { assignedValue, assignment, pointerAssignment } from "./assignments.ts";
import { callStatement } from "../calls/index.ts";
import { integer } from "../constants/index.ts";
import { associateConstruct, blockConstruct, branchConstruct, imageConstruct, maskOf } from "./constructs.ts";
import { executableDirective } from "../acc/directives.ts";
import type { Execution } from "./execution.ts";
import { condition, expression, requireDefinable, requireScalar, scalarInteger } from "../expressions/index.ts";
import { imageControl } from "./images.ts";
import { ioStatement } from "./io.ts";
import { concurrentHeader, doConstruct, forallConstruct } from "./loops.ts";
import { binaryOperation } from "../expressions/operators.ts";
import { openMpConstruct, openMpDeclaration } from "../openmp/constructs.ts";
import { Names, newVariable } from "../scope.ts";
import { selectConstruct } from "./select.ts";

/** Reads a construct, and adds it to `body`, with any label of its end. */
export type ConstructReader = (item: Item, body: Statement[], run: Execution, scope: Names) => void;
type ActionReader = (node: SyntaxNode, scope: Names, run: Execution) => Statement | undefined;

const goto = (node: SyntaxNode, run: Execution, label?: number): Goto => ({
  kind: "goto",
  span: node,
  label: run.target(node, label),
});

/** Branches to the label whose value the selector has. */
function branchOn(selector: Expr, choices: readonly (readonly [value: number, branch: Goto])[], span: Span): Statement {
  const cases = choices.map(([value, branch]) => {
    const low = integer(value, branch.span, selector.type);
    return { span: branch.span, ranges: [{ low, high: low }], body: [branch] };
  });
  return { kind: "select-case", span, selector, cases };
}

function arithmeticIf(span: SyntaxNode, scope: Names, run: Execution): Statement {
  const [tested, ...labels] = span.children;
  const value = requireScalar(expression(tested, scope), scope, "integer", "real");
  if (labels.length !== 3)
    return { kind: "unknown", span, operands: [scope.fault(span, "an arithmetic 'if' has three labels", "syntax")] };
  const variable = newVariable("tested", tested, scope, value.type, "construct");
  const branches = ["<", "==", undefined].map((operator, position) => ({
    span,
    condition:
      operator === undefined
        ? undefined
        : binaryOperation(operator, variableRef(variable, tested), integer(0, tested), tested, scope),
    body: [goto(labels[position], run)],
  }));
  return { kind: "associate", span, bindings: [{ variable, value }], body: [{ kind: "if", span, branches }] };
}

function jump(span: SyntaxNode, scope: Names, run: Execution): Statement | undefined {
  const kind = keywordOf(span) as "exit" | "cycle";
  const name = span.field("name")?.text;
  const open = run.open.findLast((each) => (name === undefined ? each.closer === "do" : each.name === name));
  if (open?.construct && (kind === "exit" || open.closer === "do")) return { kind, span, construct: open.construct };
  const wanted = name === undefined ? "loop" : `${kind === "cycle" ? "loop" : "construct"} named '${name}'`;
  return run.hasErrors ? undefined : void scope.fault(span, `this '${kind}' is in no ${wanted}`, "syntax");
}

function stop(span: SyntaxNode, scope: Names): Statement {
  const [code, quiet] = [span.field("code"), span.field("quiet")];
  const keyword = keywordOf(span);
  return {
    kind: "stop",
    span,
    verb: keyword === "errorstop" ? "error stop" : (keyword as "stop" | "pause"),
    code: code && requireScalar(expression(code, scope), scope, "integer", "character"),
    quiet: quiet && condition(quiet.children[1], scope),
  };
}

function guarded(kind: "if" | "where"): ActionReader {
  return (span, scope, run) => {
    const [test, inner] = span.children;
    const tested = kind === "if" ? condition(test, scope) : maskOf(test, scope);
    const action = actions[inner.kind]!(inner, scope, run);
    return { kind, span, branches: [{ span, condition: tested, body: action ? [action] : [] }] };
  };
}

const actions: Readonly<Record<string, ActionReader | undefined>> = {
  assignment(node, scope, run) {
    const statement = assignment(node, scope);
    if (statement.kind === "assignment" && statement.target.kind === "variable")
      run.requireIdle(statement.target.symbol, statement.target.span);
    return statement;
  },
  pointer_assignment: pointerAssignment,
  if_statement: guarded("if"),
  where_statement: guarded("where"),
  arithmetic_if: arithmeticIf,
  jump,
  stop,
  allocation,
  io: ioStatement,
  continue: () => undefined,
  format: () => undefined,
  error: (span) => ({ kind: "unknown", span, operands: [] }),
  data: (node, scope, run) => void run.data.read(node, scope),
  goto: (node, _, run) => ({ ...goto(node.first!, run), span: node }),
  image_control: imageControl,
  return: (span, scope) => ({ kind: "return", span, alternate: span.first && scalarInteger(span.first, scope) }),
  call(node, scope, run) {
    const list = node.first!.kind === "reference" ? node.first!.children[1].children : [];
    return callStatement(
      node,
      list.filter(({ kind }) => kind === "return_label").map((label) => run.target(label.first!)),
      scope,
    );
  },
  forall_statement(span, scope, run) {
    const [header, action] = span.children;
    const inner = new Names("construct", "", scope);
    return {
      kind: "forall",
      span,
      ...concurrentHeader(header, inner),
      body: [actions[action.kind]!(action, inner, run)!],
    };
  },
  computed_goto(node, scope, run) {
    const choices = node.fields("label").map((label, position) => [position + 1, goto(label, run)] as const);
    return branchOn(scalarInteger(node.field("selector")!, scope), choices, node);
  },
  assigned_goto(node, scope, run) {
    const listed = node.fields("label").map(({ text }) => Number(text));
    const labels = [...new Set(listed.length > 0 ? listed : run.assigned)].filter(
      (label) => run.labelled.get(label)?.kind !== "format",
    );
    return branchOn(
      scalarInteger(node.field("selector")!, scope),
      labels.map((label) => [label, goto(node, run, label)]),
      node,
    );
  },
  assign(span, scope) {
    const [label, name] = span.children;
    const target = requireDefinable(scalarInteger(name, scope), scope);
    return {
      kind: "assignment",
      span,
      target,
      value: assignedValue(target, integer(Number(label.text), label), scope),
    };
  },
  entry(span, scope, run) {
    const procedure = scope.procedures.find(({ name }, position) => position > 0 && name === span.field("name")!.text);
    if (procedure && run.open.length === 0) return { kind: "entry", span, procedure };
    return scope.incomplete
      ? undefined
      : void scope.fault(span, "an 'entry' must be in a subprogram, outside any construct", "syntax");
  },
};

const constructs: Readonly<Record<string, ConstructReader | undefined>> = {
  if_then: branchConstruct,
  where: branchConstruct,
  do: doConstruct,
  do_while: doConstruct,
  do_concurrent: doConstruct,
  forall: forallConstruct,
  select: selectConstruct,
  associate: associateConstruct,
  block: blockConstruct,
  image_construct: imageConstruct,
  directive: executableDirective,
  openmp: openMpConstruct,
  openmp_declaration: (item, _body, _run, scope) => openMpDeclaration(item, scope),
};

export function readStatement(item: Item, body: Statement[], run: Execution, scope: Names): void {
  const { kind, node } = item;
  const action = actions[kind];
  if (action) {
    const statement = action(node, scope, run);
    if (statement) body.push(statement);
    return;
  }
  const construct = constructs[kind];
  if (construct) return construct(item, body, run, scope);
  scope.fault(node, "a declaration cannot follow an executable statement", "syntax");
  scope.unit.incomplete = true;
}
