/** Names, elements and substrings, and how they are told from the function references that look the same. */
import type { Span } from "../../../source/text.ts";
import {
  ANY_RANK,
  characterType,
  describeType,
  INTEGER8,
  integerValue,
  SCALAR,
  variableRef,
} from "../../model/index.ts";
import type { Expr, FortranSymbol, Subscript, Variable } from "../../model/index.ts";
import { ACC_SENTINEL } from "../../source/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { unknownOperands } from "../calls/arguments.ts";
import { functionReference, methodReference, procedureValue } from "../calls/index.ts";
import { foldDesignator, tripletExtent } from "../constants/designators.ts";
import { convert } from "../constants/index.ts";
import { isUnsupportedKind } from "../declarations/type-specs.ts";
import { findOrDeclare, noteUse, unknownName } from "../lookup.ts";
import { isUnknown, unknown, type Names } from "../scope.ts";
import { coindexed } from "../statements/images.ts";
import { member } from "./components.ts";
import { expression, requireScalar, scalarInteger } from "./index.ts";

function symbolValue(symbol: FortranSymbol, span: Span, scope: Names): Expr {
  if (symbol.kind === "unknown") return unknownName(symbol, span, scope);
  if (symbol.kind !== "variable") return procedureValue(symbol, span, scope);
  if (symbol.role !== "constant") {
    symbol.referenced = true;
    noteUse(symbol, scope);
    return variableRef(symbol, span);
  }
  const { initial } = symbol;
  if (initial?.kind === "constant")
    return { kind: "constant", type: initial.type, shape: SCALAR, span, value: initial.value };
  // A constant has no value yet in its own initializer, where only its type and shape may be asked for.
  if (!initial) return variableRef(symbol, span);
  return initial.kind === "array-constant" ? { ...initial, span, symbol } : unknown(span);
}

export function nameValue(name: string, span: Span, scope: Names): Expr {
  return symbolValue(findOrDeclare(name, span, scope), span, scope);
}

/** Reads a name, with any components and parentheses after it. */
export function designator(node: Exclude<ast.Designator, ast.String>, scope: Names): Expr {
  const expr = node.kind === "name" ? nameValue(node.text, node, scope) : foldDesignator(selection(node, scope));
  return isUnsupportedKind(expr.type) && !scope.lazy ? scope.unsupported(node, describeType(expr.type)) : expr;
}

/** Reads a designator that selects a part of another, or a function reference. */
function selection(node: ast.Coindexed | ast.Member | ast.Reference, scope: Names): Expr {
  if (node.kind === "coindexed") return coindexed(node, scope);
  if (node.kind === "member") {
    const [object, name] = node.children;
    return member(expression(object, scope), name.text, node, scope);
  }
  const [first, list] = node.children;
  if (first.kind === "name") {
    const symbol = scope.find(first.text);
    if (symbol?.kind !== "variable" || !takesSubscripts(symbol, list))
      return functionReference(symbol, first, list, node, scope);
    return subscripted(symbolValue(symbol, first, scope), list, node, scope);
  }
  if (first.kind !== "member") return subscripted(expression(first, scope), list, node, scope);
  const [objectNode, name] = first.children;
  const object = expression(objectNode, scope);
  return (
    methodReference(object, name, list, node, scope) ??
    subscripted(member(object, name.text, first, scope), list, node, scope)
  );
}

function takesSubscripts({ form, type }: Variable, list: ast.Arguments): boolean {
  if (form !== "scalar" || type.category === "unknown") return true;
  return type.category === "character" && list.first?.kind === "range";
}

function subscriptValue(node: ast.Argument, scope: Names): Expr {
  const expr = expression(node, scope);
  if (expr.type.category === "integer" && expr.shape.length <= 1 && expr.shape !== ANY_RANK) return expr;
  if (expr.type.category !== "real" || expr.shape.length > 0) return requireScalar(expr, scope, "integer");
  scope.diagnostics.extension(node, "this subscript is not an integer");
  return convert(expr, INTEGER8);
}

function subscript(node: ast.Argument, scope: Names): Subscript {
  if (node.kind !== "range") return subscriptValue(node, scope);
  const triplet: Partial<Record<ast.Role | "", Expr>> = {};
  for (const part of node.children) triplet[part.role] = scalarInteger(part, scope);
  if (integerValue(triplet.stride) === 0) triplet.stride = scope.fault(node, "a stride cannot be zero");
  return { kind: "triplet", lower: triplet.lower, upper: triplet.upper, stride: triplet.stride };
}

function partsOf(each: Subscript): Expr[] {
  return each.kind === "triplet" ? [each.lower, each.upper, each.stride].filter((part) => part !== undefined) : [each];
}

/** Applies a parenthesized list to a data object, as subscripts or as a substring's range. */
function subscripted(base: Expr, list: ast.Arguments, span: Span, scope: Names): Expr {
  if (isUnknown(base)) return unknown(span, [base, ...unknownOperands(list, scope)]);
  const subscripts = list.children.map((node) => subscript(node, scope));
  if (base.kind !== "variable" && base.kind !== "component" && base.kind !== "array-constant")
    return substring(base, subscripts, span, scope);
  const entity = base.kind === "component" ? base.component : base.symbol;
  if (!entity || entity.form === "scalar") return substring(base, subscripts, span, scope);
  if (subscripts.length !== entity.shape.length || entity.shape === ANY_RANK) {
    const rank = entity.shape === ANY_RANK ? "an assumed rank" : `rank ${entity.shape.length}`;
    return scope.fault(
      span,
      `'${entity.name}' has ${rank}, but is given ${subscripts.length} subscript${subscripts.length === 1 ? "" : "s"}`,
    );
  }
  const last = subscripts.at(-1);
  if (entity.form === "assumed-size" && last?.kind === "triplet" && !last.upper && !isInDirective(span)) {
    return scope.fault(span, `the size of '${entity.name}' is not known, so its last subscript needs an upper bound`);
  }
  let shape = SCALAR;
  for (let index = 0; index < subscripts.length; index++) {
    const each = subscripts[index];
    if (each.kind === "triplet") shape = [...shape, tripletExtent(each, entity, index)];
    else if (each.shape.length > 0) shape = [...shape, each.shape[0]];
    else if (isUnknown(each) && !isKnownScalar(each)) return unknown(span, [base, ...subscripts.flatMap(partsOf)]);
  }
  if (base.kind === "component" && base.base.shape.length > 0) {
    if (shape.length > 0) return scope.fault(span, "only one part of a designator may be an array");
    shape = base.base.shape;
  }
  return { kind: "element", type: base.type, shape, span, base, subscripts };
}

/** Whether a span is in a directive, whose operands the OpenACC rules check instead. */
function isInDirective({ source: { text }, start }: Span): boolean {
  return text.startsWith(ACC_SENTINEL, text.lastIndexOf("\n", start) + 2);
}

/** A variable of an unknown kind still has a known rank. */
function isKnownScalar(expr: Expr): boolean {
  return expr.kind === "variable" || expr.kind === "element";
}

function substring(base: Expr, subscripts: readonly Subscript[], span: Span, scope: Names): Expr {
  const [range] = subscripts;
  const { type, shape } = base;
  if (type.category !== "character" || subscripts.length !== 1 || range.kind !== "triplet" || range.stride) {
    return scope.fault(
      span,
      type.category === "character" ? "expected a substring's range" : "this is not an array or a function",
    );
  }
  const { lower, upper } = range;
  const first = lower ? integerValue(lower) : 1;
  const last = upper ? integerValue(upper) : type.length;
  let length = first !== undefined && typeof last === "number" ? Math.max(last - first + 1, 0) : ("*" as const);
  if (lower?.kind === "variable" && upper?.kind === "variable" && lower.symbol === upper.symbol) length = 1;
  return { kind: "substring", type: characterType(length, type.kind), shape, span, base, lower, upper };
}
