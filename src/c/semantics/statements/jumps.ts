/** Labels, cases, and the statements that jump. */
import type { Span } from "../../../source/text.ts";
import { wrapInteger } from "../../model/build.ts";
import type { CaseStmt, Stmt } from "../../model/statements.ts";
import type { Label } from "../../model/symbols.ts";
import { voidPointerType } from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { convertImplicitly, discarded } from "../expressions/conversions.ts";
import { fullExpression, fullValue } from "../expressions/expressions.ts";
import { quoted, type Body, type Sema } from "../sema.ts";

export function newLabel(body: Body, name: Syntax.Identifier, scope: Map<string, Label>): Label {
  const label = { name: name.text, span: name, defined: false, addressTaken: false };
  scope.set(label.name, label);
  body.labels.push(label);
  return label;
}

export function labelNamed(body: Body, name: Syntax.Identifier): Label {
  const { text } = name;
  return body.labelScopes.findLast((scope) => scope.has(text))?.get(text) ?? newLabel(body, name, body.labelScopes[0]);
}

export function checkLabels(sema: Sema, { labels }: Body): void {
  for (const { defined, span, name } of labels) {
    if (!defined && sema.damaged.size === 0)
      sema.error("undeclared", span, `there is no label ${quoted(name)} in this function`);
  }
}

export function labelStatement(sema: Sema, body: Body, node: Syntax.Label): Stmt {
  const name = node.first;
  const label = labelNamed(body, name);
  if (label.defined) sema.redeclared(name, `there is already a label ${quoted(label.name)}`, label.span);
  Object.assign(label, { defined: true, span: name });
  return { kind: "label", span: node, label };
}

export function caseStatement(sema: Sema, { openSwitch }: Body, node: Syntax.CaseLabel): Stmt {
  const ends = node.children.map((end) => requireInteger(sema, fullValue(sema, end), "a case's value"));
  if (!openSwitch) sema.error("syntax", node, "this label is not inside a 'switch'");
  const values = ends.filter((end) => end !== undefined);
  if (!openSwitch || openSwitch.type.kind !== "integer" || values.length < ends.length)
    return { kind: "unknown", span: node };
  const { type, cases } = openSwitch;
  const [first, last = first] = values.map((value) => wrapInteger(value, type));
  const range = values.length > 0 ? ([first, last] as const) : undefined;
  const statement: CaseStmt = { kind: "case", span: node, range };
  cases.push(statement);
  return statement;
}

export function checkCases(sema: Sema, cases: readonly CaseStmt[]): void {
  const [first, second] = cases.filter(({ range }) => !range);
  if (second) sema.redeclared(second.span, "this 'switch' already has a 'default'", first.span);
  const sorted = cases
    .flatMap(({ span, range }) => (range && range[0] <= range[1] ? { span, low: range[0], high: range[1] } : []))
    .sort((a, b) => Number(a.low - b.low));
  for (let at = 1; at < sorted.length; at++) {
    const [before, { span, low }] = [sorted[at - 1], sorted[at]];
    if (low <= before.high) sema.redeclared(span, `this 'switch' already has a case for ${low}`, before.span);
  }
}

export function gotoStatement(sema: Sema, body: Body, node: Syntax.GotoStatement): Stmt {
  const label = node.field("label");
  if (label) return { kind: "goto", span: node, label: labelNamed(body, label) };
  const target = node.first;
  return {
    kind: "computed-goto",
    span: node,
    target: convertImplicitly(sema, fullExpression(sema, target), voidPointerType),
  };
}

export function loopExit(sema: Sema, body: Body, kind: "break" | "continue", node: Span): Stmt {
  if (kind === "break" ? body.breakable > 0 : body.loops > 0) return { kind, span: node };
  sema.error("syntax", node, `'${kind}' is not inside a loop${kind === "break" ? " or a 'switch'" : ""}`);
  return { kind: "unknown", span: node };
}

export function returnStatement(sema: Sema, { symbol }: Body, node: Syntax.ReturnStatement): Stmt {
  const { result } = symbol.type;
  const given = node.first && fullExpression(sema, node.first);
  if (!given) {
    if (result.kind !== "void" && result.kind !== "unknown")
      sema.extension(node, `${quoted(symbol.name)} should return a value`, "return-type");
    return { kind: "return", span: node, value: undefined };
  }
  if (result.kind !== "void") return { kind: "return", span: node, value: convertImplicitly(sema, given, result) };
  if (given.type.kind !== "void" && given.type.kind !== "unknown")
    sema.extension(given.span, `${quoted(symbol.name)} returns 'void', so this value is dropped`);
  return { kind: "return", span: node, value: discarded(given) };
}
