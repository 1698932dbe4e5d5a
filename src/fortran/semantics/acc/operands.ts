/** Tells the shared directive reader what the operands of Fortran's directives mean. */
import type { Clause, Operand, TypeClass } from "../../../openacc/model.ts";
import type { OperandReader } from "../../../openacc/resolve.ts";
import { spanText, type Span } from "../../../source/text.ts";
import { ANY_RANK, integerValue, isDesignator, SCALAR, UNKNOWN, variableRef, wholeEntity } from "../../model/index.ts";
import type { Expr, FortranSymbol, Procedure, StorageBlock } from "../../model/index.ts";
import { parseExpression } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { isIntrinsic } from "../calls/intrinsics.ts";
import {
  calleeOf,
  externalProcedure,
  isCallable,
  mayBeProcedure,
  namesake,
  turnIntoProcedure,
} from "../calls/procedures.ts";
import { nameValue } from "../expressions/designators.ts";
import { expression } from "../expressions/index.ts";
import { findOrDeclare, noteUse } from "../lookup.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";

const NAME = /^[a-z][\w$]*$/;

export function typeClass({ type, shape }: Expr): TypeClass {
  if (type.category === "unknown") return "unknown";
  if (shape.length > 0 || shape === ANY_RANK) return "array";
  return type.category === "derived" || type.category === "any" ? "composite" : type.category;
}

function findCommon(name: string, scope: Names | undefined, seen = new Set<Names>()): StorageBlock | undefined {
  if (!scope || seen.has(scope)) return undefined;
  seen.add(scope);
  let block = scope.storageBlocks.find((each) => each.kind === "common" && each.name === name);
  if (block) return block;
  const modules = [...scope.used, ...[...scope.imports.values()].flat().map(({ module }) => module())];
  for (const other of [...modules, scope.parent]) block ??= findCommon(name, other, seen);
  return block;
}

function commonOperand(span: Span, scope: Names): Expr {
  const name = spanText(span).replace(/[ /]/g, "");
  const block = findCommon(name, scope);
  if (!block)
    return scope.mayHide(name) ? unknown(span) : scope.fault(span, `there is no common block /${name}/`, "undeclared");
  for (const member of block.members) noteUse(member, scope);
  return { kind: "common", type: UNKNOWN, shape: SCALAR, span, block };
}

function parse(span: Span, scope: Names): ast.AnyNode | undefined {
  return parseExpression(span, scope.analysis.context.parser, scope.diagnostics);
}

function expressionOperand(span: Span, scope: Names): Expr | undefined {
  if (NAME.test(spanText(span))) return nameValue(spanText(span), span, scope);
  const node = parse(span, scope);
  return node && expression(node, scope);
}

function variableOperand(span: Span, scope: Names): Expr | undefined {
  const written = spanText(span);
  if (/^\/.*\/$/.test(written)) return commonOperand(span, scope);
  // Any part of a named constant stands for the whole.
  const name = /^[a-z][\w$]*(?= *([(%]|$))/.exec(written)?.[0];
  let symbol: FortranSymbol | undefined;
  if (name !== undefined) symbol = name === written ? findOrDeclare(name, span, scope) : scope.find(name);
  if (symbol?.kind === "variable" && symbol.role === "constant") return variableRef(symbol, span);
  const isSubscripted = name !== undefined && /^ *\(/.test(written.slice(name.length));
  const isScalar =
    symbol?.kind === "variable" && symbol.form === "scalar" && !/^(character|unknown)$/.test(symbol.type.category);
  if (isSubscripted && isScalar) return scope.fault(span, `'${name}' is not an array`, "operand-form");
  const expr = expressionOperand(span, scope);
  if (!expr || isUnknown(expr) || isDesignator(expr)) return expr;
  return scope.fault(span, "expected a variable, a part of one, or a common block", "operand-form");
}

/** NVIDIA's compiler takes a section of a pointer, or an associate name for one, to mean that pointer. */
function attachedPointer(written: Expr, scope: Names): Expr {
  let expr = written;
  if (expr.kind === "element" && expr.shape.length > 0) expr = expr.base;
  while (expr.kind === "variable" && expr.symbol.selector) expr = expr.symbol.selector;
  const entity = wholeEntity(expr);
  if (expr === written || !(entity?.pointer || entity?.allocatable)) return written;
  scope.diagnostics.extension(
    written.span,
    `this is not itself a pointer or an allocatable; it is taken to mean '${entity.name}'`,
  );
  return expr;
}

/** Resolves the name of a procedure. A name that nothing declares means an external procedure. */
function procedureOperand(span: Span, clause: Clause<never> | undefined, scope: Names): Expr {
  const name = spanText(span);
  if (!NAME.test(name)) return scope.fault(span, "expected a procedure's name", "operand-form");
  const found = scope.unit.procedures.find((each) => each.name === name) ?? scope.find(name);
  const symbol = found?.kind === "generic" ? (namesake(found) ?? found) : found;
  if (symbol?.kind === "unknown" || (!symbol && scope.mayHide(name) && scope.kind !== "file"))
    return unknown(span, [], name);
  if (!symbol || symbol.kind === "intrinsic") {
    if (!clause && !isIntrinsic(name)) return calleeOf(externalProcedure(name, span, scope), span, scope);
    const undeclared: Procedure = {
      kind: "procedure",
      name,
      span,
      scope,
      linkage: "external",
      type: { category: "procedure" },
      routines: [],
    };
    return calleeOf(undeclared, span, scope);
  }
  if (isCallable(symbol)) return calleeOf(symbol, span, scope);
  const other = found ?? symbol;
  if (other.kind === "variable" && mayBeProcedure(other))
    return calleeOf(turnIntoProcedure(other, other.role === "local"), span, scope);
  return scope.fault(
    span,
    `'${name}' is not ${other.kind === "generic" ? "a specific" : "a"} procedure`,
    "operand-form",
  );
}

export function operandReader(scope: Names): OperandReader<Expr> {
  function operand(read: () => Expr | undefined): Operand<Expr> | undefined {
    const errors = scope.diagnostics.errorCount;
    const expr = read();
    if (!expr || (isUnknown(expr) && expr.kind !== "common" && scope.diagnostics.errorCount > errors)) return undefined;
    return { expr, type: expr.kind === "common" ? "composite" : typeClass(expr), constant: integerValue(expr) };
  }
  return {
    expression: (span) => operand(() => expressionOperand(span, scope)),
    variable: (span, { name }) =>
      operand(() => {
        const expr = variableOperand(span, scope);
        return expr && (name === "attach" || name === "detach") ? attachedPointer(expr, scope) : expr;
      }),
    procedure: (span, clause) => operand(() => procedureOperand(span, clause, scope)),
  };
}
