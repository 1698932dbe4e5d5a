/** OpenMP's directives, for a team of one thread. A construct becomes a block that declares its private copies. */
import { endedBy, parseOpenMp, type OpenMpDirective } from "../../../openmp/parse.ts";
import * as sharing from "../../../openmp/sharing.ts";
import { spanText, type Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { variableExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import type { Stmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type * as Syntax from "../../syntax/nodes.ts";
import { directiveSyntax } from "../acc/directives.ts";
import { requireInteger } from "../constants/evaluate.ts";
import { callRuntime } from "../expressions/calls.ts";
import { valueOf } from "../expressions/conversions.ts";
import { fullExpression } from "../expressions/expressions.ts";
import { lookUp, Scope } from "../scope.ts";
import { quoted, type Sema } from "../sema.ts";
import { block, expressionStatement, nextStatement, type Items } from "../statements/statements.ts";
import { Copies } from "./copies.ts";

const SENTINEL = "#pragma omp";

export function isOpenMp({ text }: Syntax.Pragma): boolean {
  return text.startsWith(SENTINEL);
}

function operand(sema: Sema, span: Span): Expr | undefined {
  const node = sema.reader.piece(span, "expression");
  if (!node) sema.error("syntax", span, `${quoted(spanText(span))} is not an expression`);
  return node && fullExpression(sema, node);
}

function declare(sema: Sema, { names: [name], listed, span }: OpenMpDirective): void {
  const { openMp } = sema;
  if (listed.length === 0) openMp.targetStarts.push(span.start);
  for (const item of listed) {
    const entity = lookUp(sema.scope, spanText(item.span));
    if (entity?.kind !== "variable") continue;
    openMp.neverCopied.add(entity);
    // The threads that the program starts itself each have their own too.
    const isConstructed = sema.cpp && types.innermostElement(entity.type).kind === "record";
    if (name === "threadprivate" && entity.storage === "static" && !isConstructed)
      Object.assign(entity, { storage: "thread" });
  }
}

/** Acts on a declarative directive, and returns a construct. */
function readConstruct(sema: Sema, node: Syntax.Pragma): OpenMpDirective | undefined {
  const { openMp, context, diagnostics } = sema;
  const span = { source: node.source, start: node.start + SENTINEL.length, end: node.end };
  const start = endedBy(span, directiveSyntax) === "declare_target" ? openMp.targetStarts.pop() : undefined;
  if (start !== undefined) openMp.targetRanges.push([start, span.start]);
  const mode = context.options.openmp;
  const directive = mode && parseOpenMp(span, directiveSyntax, mode, diagnostics);
  if (directive?.form !== "declaration") return directive;
  declare(sema, directive);
  return undefined;
}

export function openMpDeclaration(sema: Sema, node: Syntax.Pragma): void {
  const construct = readConstruct(sema, node);
  if (construct) sema.error("misplaced-directive", construct.span, "an OpenMP construct must be inside a function");
}

function isNeverCopied({ openMp }: Sema, variable: Variable): boolean {
  if (variable.storage === "thread" || openMp.neverCopied.has(variable)) return true;
  const { start } = variable.span;
  const isDeclaredTarget =
    openMp.targetStarts.length > 0 || openMp.targetRanges.some(([from, to]) => from < start && start < to);
  return variable.storage === "static" && isDeclaredTarget;
}

function isSharedAround(sema: Sema, variable: Variable): boolean {
  if (variable.storage === "static") return true;
  for (let scope: Scope | undefined = sema.scope; scope && !scope.own(variable.name); scope = scope.parent) {
    if (sema.openMp.teams.has(scope)) return true;
  }
  return false;
}

/** Returns the names of the counters of a directive's loops, where the loops do not declare them. */
function counterNames(sema: Sema, directive: OpenMpDirective, statement: SyntaxNode): string[] {
  if (directive.form !== "loop") return [];
  const depths = directive.depths.map((span) => {
    const depth = operand(sema, span);
    return Number((depth && requireInteger(sema, valueOf(sema, depth), "the number of loops")) ?? 1);
  });
  const loops = statement.all("for_statement").slice(0, Math.max(1, ...depths));
  return loops.flatMap(({ first }) => /^([\w$]+)\s*=/.exec(first?.text ?? "")?.[1] ?? []);
}

/** Adds the implicit copies of the variables that a construct's statement names and that no clause gives a copy. */
function addImplicitCopies(sema: Sema, directive: OpenMpDirective, statement: SyntaxNode, copies: Copies): void {
  const { span } = directive;
  const listed = new Map(sharing.byPrecedence(directive).map((item) => [spanText(item.span), item.sharing]));
  const counters = counterNames(sema, directive, statement);
  const used = sharing.startsTask(directive) ? statement.all("identifier").filter(({ role }) => role !== "field") : [];
  for (const name of new Set([...counters, ...used.map(({ text }) => text)])) {
    const variable = lookUp(sema.scope, name);
    if (variable?.kind !== "variable" || name === "this" || isNeverCopied(sema, variable)) continue;
    const type = types.referent(variable.type);
    if (types.innermostElement(type).qualifiers & types.CONST || !types.isComplete(type)) continue;
    const passedByValue = types.isScalar(type);
    const scalar = type.kind === "pointer" ? "pointer" : "scalar";
    let copy = sharing.implicitCopy(directive, {
      listed: listed.get(name),
      category: passedByValue ? scalar : "aggregate",
      passedByValue,
      sharedAround: isSharedAround(sema, variable),
    });
    if (counters.includes(name)) copy = listed.has(name) || sharing.keepsCounters(directive) ? undefined : "private";
    if (copy)
      copies.add(
        { span, sharing: copy },
        name,
        sema.cpp?.variableValue(sema, variable, span) ?? variableExpr(Object.assign(variable, { used: true }), span),
      );
  }
}

/** The runtime counts the parallel regions that a thread is in. */
function runtimeCall(sema: Sema, name: string, span: Span): Stmt {
  return expressionStatement(callRuntime(sema, name, types.voidType, [], span));
}

export function openMpStatement(sema: Sema, node: Syntax.Pragma, items: Items, out: Stmt[]): void {
  const directive = readConstruct(sema, node);
  if (!directive) return;
  const { span } = directive;
  let at = items.at;
  while (at < items.nodes.length && /^(?:pragma|label)$/.test(items.nodes[at].kind)) at++;
  if (at === items.nodes.length)
    return sema.error("misplaced-directive", span, "a statement must follow this directive");

  const copies = new Copies(sema, new Scope("block", sema.scope));
  for (const item of sharing.listedCopies(directive)) {
    sema.frame.inClause = true;
    const original = operand(sema, item.span);
    sema.frame.inClause = false;
    if (original) copies.add(item, spanText(item.span), original);
  }
  addImplicitCopies(sema, directive, items.nodes[at], copies);
  if (sharing.startsTeam(directive)) sema.openMp.teams.add(copies.scope);
  sema.enter(node);
  const body = [sema.within(copies.scope, () => nextStatement(sema, items))];
  sema.leave();
  if (sharing.isParallel(directive)) {
    body.unshift(runtimeCall(sema, "__acc_omp_enter", span));
    body.push(runtimeCall(sema, "__acc_omp_leave", span));
  }
  const statements = [...copies.before, ...body, ...copies.after];
  out.push(statements.length === 1 ? statements[0] : block(statements, span));
}
