/** Array constructors, and the implied `do` that they share with `data` statements and input and output lists. */
import { Diagnostics, InputError } from "../../../source/diagnostic.ts";
import { limits } from "../../../source/limits.ts";
import type { Span } from "../../../source/text.ts";
import {
  characterType,
  describeType,
  elementCount,
  INTEGER,
  integerValue,
  sameType,
  someWithin,
  valueType,
} from "../../model/index.ts";
import type { Expr, ImpliedDo, ListItem, LoopControl, Type, Variable } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { mayFold } from "../constants/budget.ts";
import { tripCount } from "../constants/designators.ts";
import { BOZ, convert, fit, folded, integer, isFolded, valuesOf } from "../constants/index.ts";
import { typeFromExpression } from "../declarations/type-specs.ts";
import { isUnknown, Names, newVariable, unknown } from "../scope.ts";
import { assignedValue } from "../statements/assignments.ts";
import { expression, requireScalar } from "./index.ts";

/** An implied `do` with more elements is run by the program, unless a constant is needed. */
const FOLD_LIMIT = 256;

export interface ImpliedDoSyntax {
  readonly items: readonly ast.Argument[];
  readonly variable: ast.Name;
  /** The variable's type, if it is given. */
  readonly type?: ast.Expression;
  /** The first value, the last, and any step. */
  readonly limits: readonly ast.Argument[];
}

export function impliedDoSyntax(node: ast.Argument): ImpliedDoSyntax | undefined {
  if (node.kind !== "parenthesized") return undefined;
  const parts = node.children;
  const control = parts.find((part) => part.kind === "named");
  const at = control ? parts.indexOf(control) : -1;
  if (!control || at === 0) return undefined;
  const [variable, first] = control.children;
  const type = node.field("type");
  return { items: parts.slice(0, type ? at - 1 : at), variable, type, limits: [first, ...parts.slice(at + 1)] };
}

export function loopControl(variable: Variable, limits: readonly ast.Argument[], scope: Names): LoopControl {
  const [lower, upper, step] = limits.map((node) =>
    convert(requireScalar(expression(node, scope), scope, "integer", "real"), variable.type),
  );
  if (integerValue(step) === 0) scope.fault(limits[2], "a loop's step cannot be zero");
  if (limits.length === 2 || limits.length === 3) return { variable, lower, upper, step };
  return {
    variable,
    lower,
    upper: scope.fault(limits[limits.length - 1], "expected a first value, a last value and at most a step", "syntax"),
  };
}

/** Declares an index in `inner`. It has the type that its name has outside, unless one is given. */
export function indexVariable(name: ast.Name, inner: Names, given?: Type): Variable {
  const outer = given ? undefined : inner.host.find(name.text);
  const type =
    given ?? (outer?.kind === "variable" ? outer.type : (inner.implicitType(name.text) ?? inner.defaults.integer));
  if (type.category !== "integer" && type.category !== "unknown")
    inner.fault(name, `the index '${name.text}' must be an integer`);
  return inner.define(newVariable(name.text, name, inner, type.category === "integer" ? type : INTEGER, "construct"));
}

/**
 * Unrolls an implied `do`. For each value of the index, it calls `visit` with a scope in which the index is a named
 * constant, and with the trip count. It returns false if the limits are not constant, or if `visit` does.
 */
export function forEachIteration(
  syntax: ImpliedDoSyntax,
  scope: Names,
  visit: (inner: Names, trips: number) => boolean,
): boolean {
  const inner = new Names("construct", "", scope);
  const variable = indexVariable(syntax.variable, inner, syntax.type && typeFromExpression(syntax.type, scope));
  const { lower, upper, step } = loopControl(variable, syntax.limits, scope);
  const [first, stride] = [integerValue(lower), step ? integerValue(step) : 1];
  const count = tripCount(first, integerValue(upper), stride);
  variable.role = "constant";
  if (first === undefined || stride === undefined || count === undefined) return false;
  for (let index = 0; index < count; index++) {
    variable.initial = integer(first + index * stride, syntax.variable, variable.type);
    if (!visit(inner, count)) return false;
  }
  return true;
}

function readItem(node: ast.Argument, scope: Names): ListItem {
  const syntax = impliedDoSyntax(node);
  if (!syntax) return expression(node, scope);
  const inner = new Names("construct", "", scope);
  const control = loopControl(
    indexVariable(syntax.variable, inner, syntax.type && typeFromExpression(syntax.type, scope)),
    syntax.limits,
    scope,
  );
  return { kind: "implied-do", ...control, items: syntax.items.map((item) => readItem(item, inner)) };
}

function leaves(items: readonly ListItem[]): Expr[] {
  return items.flatMap((item) => (item.kind === "implied-do" ? leaves(item.items) : item));
}

function countOf(items: readonly ListItem[]): number | undefined {
  let total = 0;
  for (const item of items) {
    const count = item.kind === "implied-do" ? loopCount(item) : elementCount(item.shape);
    if (count === undefined) return undefined;
    total += count;
  }
  return total;
}

function loopCount({ lower, upper, step, items }: ImpliedDo): number | undefined {
  const [trips, each] = [
    tripCount(integerValue(lower), integerValue(upper), step ? integerValue(step) : 1),
    countOf(items),
  ];
  return trips === undefined || each === undefined ? undefined : trips * each;
}

/** Whether the only variables in an item are loop indices, so that unrolling may produce constants. */
function usesOnlyIndices(item: ListItem, indices: readonly Variable[], scope: Names): boolean {
  if (item.kind === "implied-do") {
    const parts = [item.lower, item.upper, ...(item.step ? [item.step] : []), ...item.items];
    return parts.every((part) => usesOnlyIndices(part, [...indices, item.variable], scope));
  }
  const usesOther = someWithin(
    item,
    (part) => part.kind === "call" || (part.kind === "variable" && !indices.includes(part.symbol)),
  );
  return !usesOther || scope.analysis.constantWanted;
}

function requireUnrollable(count: number, span: Span): void {
  if (count > limits.unrolledElements)
    throw new InputError("limit", span, `this makes a constant of more than ${limits.unrolledElements} elements`);
}

/** Reads the items again for each value of each index, and returns whether all were constant. */
function unroll(nodes: readonly ast.Argument[], scope: Names, into: Expr[]): boolean {
  return nodes.every((node) => {
    const syntax = impliedDoSyntax(node);
    if (syntax) {
      return forEachIteration(syntax, scope, (inner, trips) => {
        requireUnrollable(trips, node);
        return unroll(syntax.items, inner, into);
      });
    }
    into.push(expression(node, scope));
    requireUnrollable(into.length, node);
    return isFolded(into.at(-1));
  });
}

/** The type of a constructor without a type specification. If character items differ in length, it has the longest. */
function itemType(values: readonly Expr[]): Type {
  const type = values.find((value) => value.type !== BOZ)?.type ?? INTEGER;
  if (type.category === "derived") return { ...type, polymorphic: false };
  if (type.category !== "character") return type;
  const lengths = values
    .map((value) => (value.type.category === "character" ? value.type.length : 0))
    .filter((length) => typeof length === "number");
  return characterType(lengths.length === values.length ? lengths.reduce((a, b) => Math.max(a, b)) : "*", type.kind);
}

export function arrayConstructor(span: ast.Array, scope: Names): Expr {
  const typeNode = span.field("type");
  const nodes = span.children.slice(typeNode ? 1 : 0);
  const given = typeNode && typeFromExpression(typeNode, scope);
  let items = nodes.map((node) => readItem(node, scope));
  if (given?.category === "unknown" || leaves(items).some(isUnknown)) return unknown(span, leaves(items));
  if (!given && nodes.length === 0) return scope.fault(span, "an empty array constructor needs a type");
  const small = scope.analysis.constantWanted || (countOf(items) ?? Infinity) <= FOLD_LIMIT;
  const original = leaves(items);
  if (
    small &&
    items.some(({ kind }) => kind === "implied-do") &&
    items.every((item) => usesOnlyIndices(item, [], scope))
  ) {
    const unrolled: Expr[] = [];
    // Whatever was wrong with the items has been reported once.
    if (unroll(nodes, new Names("construct", "", scope, new Diagnostics()), unrolled)) items = unrolled;
  }
  const type = given ?? itemType(items.length > 0 ? leaves(items) : original);
  const stray = given ? undefined : original.find((value) => value.type !== BOZ && !sameType(value.type, type));
  if (stray)
    return scope.fault(
      stray.span,
      `the items of an array constructor must all be ${describeType(type)}; this is ${describeType(stray.type)}`,
    );

  const converted = (item: ListItem): ListItem =>
    item.kind === "implied-do"
      ? { ...item, items: item.items.map(converted) }
      : assignedValue({ type, shape: item.shape }, item, scope);
  items = items.map(converted);
  const values = leaves(items);
  if (values.some(isUnknown)) return unknown(span, values);
  if (items.every((item) => item.kind !== "implied-do") && values.every(isFolded) && valueType(type) === type) {
    if (!mayFold(countOf(items) ?? 0, span, type)) return { kind: "array", type, shape: [countOf(items)], span, items };
    const all = values.flatMap(valuesOf).map((each) => fit(each, type));
    return folded(type, [all.length], all, span);
  }
  return { kind: "array", type, shape: [countOf(items)], span, items };
}
