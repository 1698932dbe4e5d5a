/**
 * Prepares the variables that a compute construct uses from outside, for the passes that map them to the device.
 * In C++, what a reference, `this` or a lambda's capture stands for becomes a variable in its own right.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as cir from "../../../dialects/cir/index.ts";
import { unit } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/operation.ts";
import type { ClauseName } from "../../../openacc/clauses.ts";
import { directives } from "../../../openacc/directives.ts";
import { isDataClause } from "../../../openacc/emit/data.ts";
import type { Implied } from "../../../openacc/emit/index.ts";
import { known } from "../../../source/invariant.ts";
import { asWritten, type Expr, type MemberExpr, type VariableExpr } from "../../model/expressions.ts";
import { canonicalLoop } from "../../model/loops.ts";
import type { DirectiveStmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import { isClosure, isReference, RESTRICT, type Type } from "../../model/types.ts";
import { walk, type ModelNode } from "../../model/walk.ts";
import type { BindingKey, FunctionEmitter } from "../function.ts";
import { fieldPlace, storageOf } from "../places.ts";
import { asVariable, Closures, loadAsVariable, setName, type Mention } from "./closures.ts";
import { isThis, keyOf } from "./paths.ts";

/** Whether a member is a lambda's capture, or a reference in the object that `this` points to. */
function standsForVariable(node: ModelNode): node is MemberExpr {
  if (node.kind !== "member" || node.base.kind !== "dereference") return false;
  return isClosure(node.base.type) || (isReference(node.field.type) && isThis(asWritten(node.base.operand)));
}

/** Gives the value for `f.captured`, if it has one. */
function captureVariable(f: FunctionEmitter, expr: VariableExpr): Value | undefined {
  const { symbol } = expr;
  const address = f.addressOf(symbol);
  if (isReference(symbol.type) || isThis(expr)) {
    return loadAsVariable(f, storageOf(f, expr), symbol.name, symbol.type);
  }
  // An argument that is passed by address.
  if (address && !address.definingOp) return asVariable(f, address, symbol.name);
  if (address?.definingOp?.is(cir.AllocaOp)) {
    setName(address, symbol.name);
    if (symbol.type.qualifiers & RESTRICT) address.definingOp.setAttribute(acc.RESTRICT, unit);
  }
  return undefined;
}

function captureMember(f: FunctionEmitter, expr: MemberExpr): Value {
  const { address } = fieldPlace(f, expr);
  const { name = "", type } = expr.field;
  return isReference(type) || isThis(expr) ? loadAsVariable(f, address, name, type) : asVariable(f, address, name);
}

/** The variable that a clause's operand is, or is a section of. */
function wholeOf(operand: Expr): Expr {
  const written = asWritten(operand);
  if (written.kind === "section") return wholeOf(written.base);
  const array = written.kind === "index" ? asWritten(written.pointer) : undefined;
  return array?.type.kind === "array" ? wholeOf(array) : written;
}

/** Notes the clauses that a directive gives to what the construct names. */
function noteClauses(statement: DirectiveStmt, isOwn: boolean, mentions: ReadonlyMap<BindingKey, Mention>): void {
  const mentionOf = (expr: Expr): Mention | undefined => mentions.get(keyOf(wholeOf(expr)) ?? "");
  for (const { name, arguments: given } of statement.directive.clauses) {
    for (const { kind, operand } of given) {
      const mention = kind === "variable" && operand ? mentionOf(operand.expr) : undefined;
      mention?.clauses.add(name);
      if (mention && isOwn && name === "firstprivate") mention.isPrivate = true;
    }
  }
  const loop = statement.body?.kind === "for" ? canonicalLoop(statement.body) : undefined;
  if (directives[statement.directive.name].appliesTo === "loop" && loop?.kind === "canonical") {
    mentions.get(loop.counter)?.clauses.add("private");
  }
}

/** A scalar behind a reference or in a closure, as the clause of a data region found it. */
export interface NamedScalar {
  readonly key: BindingKey;
  readonly value: Value;
  /** The address that the name was bound to when the clause was emitted. */
  readonly binding: Value | undefined;
}

/**
 * Returns the address that the enclosing data regions have for a scalar, unless its name has been bound again since.
 */
function namedAddress(f: FunctionEmitter, key: BindingKey): Value | undefined {
  const named = f.scopes.flatMap((scope) => (scope.kind === "cleanup" ? (scope.named ?? []) : []));
  const found = [...named, ...f.named].find((each) => each.key === key && each.binding === f.addressOf(key));
  return f.substitutes.has(key) ? undefined : found?.value;
}

/**
 * Captures the scalars in the clauses of `data` or `declare`. The compute constructs within
 * use the same values, so that the passes see the clauses and do not make the scalars `firstprivate`.
 */
export function captureNamedScalars(f: FunctionEmitter, { directive }: DirectiveStmt): NamedScalar[] {
  const operands = directive.clauses.flatMap((clause) => clause.arguments.filter(({ kind }) => kind === "variable"));
  return operands.flatMap(({ operand }) => {
    const expr = operand && asWritten(operand.expr);
    if (!expr || ["array", "record", "pointer"].includes(expr.type.kind)) return [];
    const isReferenceVariable = expr.kind === "variable" && isReference(expr.symbol.type);
    const key = keyOf(expr);
    if (key === undefined || !(isReferenceVariable || standsForVariable(expr))) return [];
    const value =
      namedAddress(f, key) ?? (expr.kind === "variable" ? captureVariable(f, expr) : captureMember(f, expr));
    if (!value) return [];
    f.captured.set(key, value);
    return { key, value, binding: f.addressOf(key) };
  });
}

function mayHoldThis(type: Type): boolean {
  if (type.kind === "pointer") return mayHoldThis(type.target);
  return type.kind === "array" ? mayHoldThis(type.element) : type.kind === "record";
}

/** `emit` must call `enter` at the start of the construct's region. */
export function withCaptures(
  f: FunctionEmitter,
  construct: DirectiveStmt,
  emit: (enter: () => void, implied: readonly Implied[]) => void,
): void {
  const declared = new Set<BindingKey>();
  const mentions = new Map<BindingKey, Mention>();
  const byVariable = new Map<Variable, Mention>();
  const statements: DirectiveStmt[] = [];
  let thisInClauses: ModelNode | undefined;
  const capture = (expr: Expr, variable: Variable | undefined, read: () => Value | undefined): void => {
    const key = known(keyOf(expr), "the path of a captured lvalue");
    if (declared.has(key) || mentions.has(key)) return;
    const mention = { key, expr, clauses: new Set<ClauseName>(), isPrivate: false };
    mentions.set(key, mention);
    if (variable) byVariable.set(variable, mention);
    const value = namedAddress(f, key) ?? read();
    if (value) f.captured.set(key, value);
  };
  const visit = (node: ModelNode): boolean => {
    if (standsForVariable(node)) {
      capture(node, node.field.captures, () => captureMember(f, node));
      return false;
    }
    if (node.kind === "declaration") declared.add(node.variable);
    else if (node.kind === "variable") capture(node, node.symbol, () => captureVariable(f, node));
    else if (node.kind === "directive") {
      statements.push(node);
      for (const clause of node.directive.clauses) {
        const isOnHost = node === construct && isDataClause(clause);
        for (const { operand } of clause.arguments)
          if (operand) walk(operand.expr, isOnHost ? visitBesidesThis : visit);
      }
    }
    return true;
  };
  const visitBesidesThis = (node: ModelNode): boolean => {
    if (node.kind !== "variable" || !isThis(node)) return visit(node);
    thisInClauses = node;
    return true;
  };
  walk(construct, visit);
  // The construct's own data clauses do not need `this` in its region, but a closure that it uses may hold it.
  if (thisInClauses && [...mentions.values()].some(({ expr }) => mayHoldThis(expr.type))) visit(thisInClauses);
  for (const statement of statements) noteClauses(statement, statement === construct, mentions);
  const closures = new Closures(f, construct, byVariable);
  for (const mention of mentions.values()) closures.prepare(mention);
  emit(() => closures.enter(), closures.implied);
  f.captured.clear();
}
