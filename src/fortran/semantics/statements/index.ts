/** Reads one executable statement of any kind. The statements that only transfer control are read in this file. */
import type { Span } from "../../../source/text.ts";
import { variableRef, type Expr, type Goto, type Statement, type Stop } from "../../model/index.ts";
import { isOneOf, type Line } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { executableDirective } from "../acc/directives.ts";
import { callStatement } from "../calls/index.ts";
import { integer } from "../constants/index.ts";
import { condition, expression, requireDefinable, requireScalar, scalarInteger } from "../expressions/index.ts";
import { binaryOperation } from "../expressions/operators.ts";
import { openMpConstruct, openMpDeclaration } from "../openmp/constructs.ts";
import { Names, newVariable } from "../scope.ts";
import { allocation } from "./allocation.ts";
import { assignedValue, assignment, pointerAssignment } from "./assignments.ts";
import { associateConstruct, blockConstruct, branchConstruct, imageConstruct, maskOf } from "./constructs.ts";
import type { Execution } from "./execution.ts";
import { imageControl } from "./images.ts";
import { ioStatement } from "./io.ts";
import { concurrentHeader, doConstruct, forallConstruct } from "./loops.ts";
import { selectConstruct } from "./select.ts";

/** The statements that `readAction` reads, with the most common first. */
// prettier-ignore
const ACTIONS = [
  "assignment", "call", "if_statement", "io", "allocation", "pointer_assignment", "return", "continue", "jump", "goto",
  "stop", "where_statement", "forall_statement", "arithmetic_if", "computed_goto", "assigned_goto", "assign", "entry",
  "image_control",
] as const;

const goto = (node: ast.AnyNode, run: Execution, label?: number): Goto => ({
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

function arithmeticIf(span: ast.ArithmeticIf, scope: Names, run: Execution): Statement {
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

function jump(span: ast.Jump, scope: Names, run: Execution): Statement | undefined {
  const kind = keywordOf(span) === "exit" ? "exit" : "cycle";
  const name = span.field("name")?.text;
  const open = run.open.findLast((each) => (name === undefined ? each.closer === "do" : each.name === name));
  if (open?.construct && (kind === "exit" || open.closer === "do")) return { kind, span, construct: open.construct };
  const wanted = name === undefined ? "loop" : `${kind === "cycle" ? "loop" : "construct"} named '${name}'`;
  return run.hasErrors ? undefined : void scope.fault(span, `this '${kind}' is in no ${wanted}`, "syntax");
}

const STOP_VERBS: Readonly<Record<string, Stop["verb"]>> = { stop: "stop", errorstop: "error stop", pause: "pause" };

function stop(span: ast.Stop, scope: Names): Statement {
  const [code, quiet] = [span.field("code"), span.field("quiet")];

  return {
    kind: "stop",
    span,
    verb: STOP_VERBS[keywordOf(span)],
    code: code && requireScalar(expression(code, scope), scope, "integer", "character"),
    quiet: quiet && condition(quiet.children[1], scope),
  };
}

/** Reads an `if` or `where` statement, as a construct with one branch. */
function guarded(span: ast.IfStatement | ast.WhereStatement, scope: Names, run: Execution): Statement {
  const kind = span.kind === "if_statement" ? "if" : "where";
  const [test, inner] = span.children;
  const tested = kind === "if" ? condition(test, scope) : maskOf(test, scope);
  const action = readAction(inner, scope, run);
  return { kind, span, branches: [{ span, condition: tested, body: action ? [action] : [] }] };
}

function anyAssignment(node: ast.AnyAssignment, scope: Names, run: Execution): Statement {
  if (node.kind === "pointer_assignment") return pointerAssignment(node, scope);
  const statement = assignment(node, scope);
  if (statement.kind === "assignment" && statement.target.kind === "variable")
    run.requireIdle(statement.target.symbol, statement.target.span);
  return statement;
}

function call(node: ast.Call, scope: Names, run: Execution): Statement {
  const { first } = node;
  const list = first.kind === "reference" ? first.children[1].children : [];
  const returnLabels = list.filter((each) => each.kind === "return_label").map((label) => run.target(label.first));
  return callStatement(node, returnLabels, scope);
}

function forallStatement(span: ast.ForallStatement, scope: Names, run: Execution): Statement {
  const [header, action] = span.children;
  const inner = new Names("construct", "", scope);
  return { kind: "forall", span, ...concurrentHeader(header, inner), body: [anyAssignment(action, inner, run)] };
}

function computedGoto(node: ast.ComputedGoto, scope: Names, run: Execution): Statement {
  const choices = node.fields("label").map((label, position) => [position + 1, goto(label, run)] as const);
  return branchOn(scalarInteger(node.field("selector"), scope), choices, node);
}

function assignedGoto(node: ast.AssignedGoto, scope: Names, run: Execution): Statement {
  const listed = node.fields("label").map(({ text }) => Number(text));
  const candidates = new Set(listed.length > 0 ? listed : run.assigned);
  const labels = [...candidates].filter((label) => run.labelled.get(label)?.kind !== "format");
  const selector = scalarInteger(node.field("selector"), scope);
  const choices = labels.map((label) => [label, goto(node, run, label)] as const);
  return branchOn(selector, choices, node);
}

function assignLabel(span: ast.Assign, scope: Names): Statement {
  const [label, name] = span.children;
  const target = requireDefinable(scalarInteger(name, scope), scope);
  return { kind: "assignment", span, target, value: assignedValue(target, integer(Number(label.text), label), scope) };
}

function entry(span: ast.Entry, scope: Names, run: Execution): Statement | undefined {
  const procedure = scope.procedures.find(({ name }, position) => position > 0 && name === span.field("name").text);
  if (procedure && run.open.length === 0) return { kind: "entry", span, procedure };
  if (!scope.incomplete) scope.fault(span, "an 'entry' must be in a subprogram, outside any construct", "syntax");
  return undefined;
}

/** Reads a statement that is not a construct. It returns undefined if the statement does nothing, or is in error. */
function readAction(
  node: ast.Action | ast.AnyAssignment | ast.IfStatement | ast.Entry,
  scope: Names,
  run: Execution,
): Statement | undefined {
  switch (node.kind) {
    case "assignment":
    case "pointer_assignment":
      return anyAssignment(node, scope, run);
    case "if_statement":
    case "where_statement":
      return guarded(node, scope, run);
    case "forall_statement":
      return forallStatement(node, scope, run);
    case "call":
      return call(node, scope, run);
    case "allocation":
      return allocation(node, scope);
    case "io":
      return ioStatement(node, scope, run);
    case "image_control":
      return imageControl(node, scope);
    case "arithmetic_if":
      return arithmeticIf(node, scope, run);
    case "jump":
      return jump(node, scope, run);
    case "goto":
      return { ...goto(node.first, run), span: node };
    case "computed_goto":
      return computedGoto(node, scope, run);
    case "assigned_goto":
      return assignedGoto(node, scope, run);
    case "assign":
      return assignLabel(node, scope);
    case "return":
      return { kind: "return", span: node, alternate: node.first && scalarInteger(node.first, scope) };
    case "stop":
      return stop(node, scope);
    case "entry":
      return entry(node, scope, run);
    case "continue":
      return undefined;
  }
}

/** Reads a statement or a whole construct, and adds it to `body`, with any label of the construct's end. */
export function readStatement(line: Line, body: Statement[], run: Execution, scope: Names): void {
  switch (line.kind) {
    case "if_then":
    case "where":
      return branchConstruct(line, body, run, scope);
    case "do":
    case "do_while":
    case "do_concurrent":
      return doConstruct(line, body, run, scope);
    case "forall":
      return forallConstruct(line, body, run, scope);
    case "select":
      return selectConstruct(line, body, run, scope);
    case "associate":
      return associateConstruct(line, body, run, scope);
    case "block":
      return blockConstruct(line, body, run, scope);
    case "image_construct":
      return imageConstruct(line, body, run, scope);
    case "directive":
      return executableDirective(line, body, run, scope);
    case "openmp":
      return openMpConstruct(line, body, run, scope);
    case "openmp_declaration":
      return openMpDeclaration(line, scope);
    case "data":
      return run.data.read(line.node, scope);
    case "label":
    case "format":
      return;
    case "error":
      body.push({ kind: "unknown", span: line.node, operands: [] });
      return;
  }
  if (isOneOf(line, ACTIONS)) {
    const statement = readAction(line.node, scope, run);
    if (statement) body.push(statement);
  } else {
    scope.fault(line.node, "a declaration cannot follow an executable statement", "syntax");
    scope.unit.incomplete = true;
  }
}
