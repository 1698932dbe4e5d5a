/** OpenMP's constructs, for a team of one thread. Each becomes a block that has its private copies. */
import type { OpenMpDirective } from "../../../openmp/parse.ts";
import * as sharing from "../../../openmp/sharing.ts";
import { spanText } from "../../../source/text.ts";
import { SCALAR, variableRef, walkStatements, type Body, type Statement, type Variable } from "../../model/index.ts";
import { parseExpression, type LineOf } from "../../syntax/lines.ts";
import { constantInteger } from "../expressions/index.ts";
import { newVariable, type Names } from "../scope.ts";
import type { Execution } from "../statements/execution.ts";
import { Copies } from "./copies.ts";

export function openMpDeclaration({ openmp }: LineOf<"openmp_declaration">, scope: Names): void {
  for (const { span } of openmp.listed) scope.neverCopied.add(spanText(span).replaceAll(" ", ""));
}

/** How many loops a directive applies to. */
function depthOf({ form, depths }: OpenMpDirective, scope: Names): number {
  const numbers = depths.map((span) => {
    const node = parseExpression(span, scope.analysis.context.parser, scope.diagnostics);
    return (node && constantInteger(node, scope)) ?? 1;
  });
  return form === "loop" ? Math.max(1, ...numbers) : 0;
}

/** The counters of a directive's own loops are private, and in a task so are those of all loops. */
function privateCounters(directive: OpenMpDirective, body: Body, copies: Copies, scope: Names): Variable[] {
  const counters: Variable[] = [];
  walkStatements(body, (statement) => {
    if (statement.kind === "do") counters.push(statement.variable);
  });
  const own = counters.slice(0, depthOf(directive, scope));
  const candidates = sharing.startsTask(directive) ? counters : own;
  return [...new Set(candidates)].filter((counter) => {
    if (sharing.keepsCounters(directive) && own.includes(counter)) return false;
    const mayBeAbsent = counter.optional || counter.pointer || counter.allocatable;
    return !mayBeAbsent && !copies.isListed(counter) && scope.find(counter.name) === counter;
  });
}

/**
 * Makes loop counters private. They are known only once the body has been read, so the body uses the originals, and
 * this saves and restores their values around it.
 */
function restoringCounters(counters: readonly Variable[], body: Body, { span }: OpenMpDirective, inner: Names): Body {
  if (counters.length === 0) return body;
  const bindings = counters.map((counter) => {
    const { name, type } = counter;
    const value = {
      kind: "unary",
      operator: "()",
      operand: variableRef(counter, span),
      type,
      shape: SCALAR,
      span,
    } as const;
    return { variable: newVariable(`${name}.kept`, span, inner, type, "construct"), value };
  });
  const restores = bindings.map(({ variable, value }): Statement => ({
    kind: "assignment",
    span,
    target: value.operand,
    value: variableRef(variable, span),
  }));
  return [{ kind: "associate", span, bindings, body: [...body, ...restores] }];
}

/** Reads a loop, with any of OpenACC's directives before it. Returns the label of its end, if that is outside it. */
function readLoop(inner: Statement[], outer: Statement[], run: Execution, scope: Names): Statement | undefined {
  const standsAlone = (statement: Statement): boolean => statement.kind === "acc" && statement.body.length === 0;
  while (!run.atBoundary && inner.every(standsAlone)) run.readOne(inner, scope, outer);
  return inner.at(-1)?.kind === "label" ? inner.pop() : undefined;
}

export function openMpConstruct(
  { openmp: directive }: LineOf<"openmp">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const { span, form } = directive;
  const copies = new Copies(directive, scope);
  const inner: Statement[] = [];
  let endLabel: Statement | undefined;
  run.inside({ closer: form === "loop" ? "omp loop" : "omp" }, span, () => {
    if (form === "loop") endLabel = readLoop(inner, body, run, copies.scope);
    else run.readBody(inner, copies.scope);
  });
  if (form === "block" && !run.takeEnd("omp", inner) && scope.diagnostics.errorCount === 0)
    scope.fault(span, "this OpenMP construct must end in the block that it starts in", "unmatched-end");

  const restored = restoringCounters(privateCounters(directive, inner, copies, scope), inner, directive, copies.scope);
  body.push({
    kind: "block",
    span,
    scope: copies.scope,
    body: [...copies.before, ...restored, ...copies.after],
    locals: copies.locals,
    isParallel: sharing.isParallel(directive),
  });
  if (endLabel) body.push(endLabel);
}
