/** Names, components, elements and substrings, and telling them from the function references that look the same. */
import { suggestion } from "../../../source/spelling.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import {
  ANY_RANK,
  characterType,
  describeType,
  INTEGER8,
  integerValue,
  SCALAR,
  valueType,
  variableRef,
  wholeEntity,
} from "../../model/index.ts";
import type { Component, ComponentRef, DerivedType, ElementRef, Expr, FortranSymbol } from "../../model/index.ts";
import type { Subscript, Variable } from "../../model/index.ts";
import { ACC_SENTINEL } from "../../source/index.ts";
import { unknownOperands } from "../calls/arguments.ts";
import { functionReference, methodReference, procedureValue } from "../calls/index.ts";
import { convert } from "../constants/index.ts";
import { coindexed } from "../statements/images.ts";
import { describeValue, expression, requireScalar, scalarInteger } from "./index.ts";
import { foldDesignator, tripletExtent } from "../constants/designators.ts";
import { intrinsicFunction } from "../calls/intrinsics.ts";
import { isUnknown, newVariable, unknown, type Names } from "../scope.ts";
import { isUnsupportedKind } from "../declarations/type-specs.ts";

/** Notes that an internal procedure uses a variable of its host. */
export function noteUse(symbol: Variable, scope: Names): void {
  const owner = (symbol.scope as Names).unit;
  if (owner === scope.unit || symbol.role === "constant" || (owner.kind !== "subprogram" && owner.kind !== "program"))
    return;
  owner.captured.add(symbol);
  scope.unit.borrowed.add(symbol);
  if (symbol.crayPointer) noteUse(symbol.crayPointer, scope);
}

function visibleNames(scope: Names | undefined): string[] {
  return scope ? [...scope.symbols.keys(), ...scope.imports.keys(), ...visibleNames(scope.parent)] : [];
}

/** Reports a name with no type, once in each unit. */
export function undeclared(
  name: string,
  span: Span,
  scope: Names,
  message = `'${name}' is not declared`,
): FortranSymbol {
  if (!scope.mayHide(name)) scope.fault(span, message + suggestion(name, visibleNames(scope)), "undeclared");
  return scope.unit.define({ kind: "unknown", name, span, scope: scope.unit });
}

/** What a name means. If nothing declares it, it becomes a variable by the implicit rules. */
export function findOrDeclare(name: string, span: Span, scope: Names): FortranSymbol {
  const symbol = scope.find(name);
  if (symbol) return symbol;
  const host = scope.unit.kind === "subprogram" ? scope.unit.parent! : undefined;
  const isHosts = host?.unreadNames?.().has(name) && host.implicitType(name);
  const owner = isHosts ? host! : scope.unit;
  const type = scope.mayHide(name) ? undefined : owner.implicitType(name);
  if (!type) return undeclared(name, span, scope);
  const variable = owner.define(newVariable(name, span, owner, type, "local"));
  variable.saved = owner.savesAll || owner.kind === "module" || owner.kind === "submodule";
  owner.variables.push(variable);
  // An OpenMP construct may have a copy of it.
  return scope.find(name) ?? variable;
}

/** Stands for a use of a name that is unknown or ambiguous. */
export function unknownName(symbol: FortranSymbol, span: Span, scope: Names, operands: readonly Expr[] = []): Expr {
  if (symbol.kind === "unknown" && symbol.rivals) {
    const [first, second] = symbol.rivals.map((rival) => rival.scope.name);
    scope.fault(span, `'${symbol.name}' is ambiguous: both '${first}' and '${second}' give it`, "redeclared");
  } else if (
    !scope.analysis.context.options.tolerateMissingIncludes &&
    scope.analysis.context.diagnostics.errorCount === 0
  ) {
    // Another compiler's module file may pass on a name from its own intrinsic modules.
    const cause = symbol.kind === "unknown" ? symbol.cause : undefined;
    scope.unsupported(span, cause ?? `'${symbol.name}', from the module '${symbol.scope.name}',`);
  }
  return unknown(span, operands, symbol.name);
}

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

/** A name, or a name with components and parentheses after it. */
export function designator(node: SyntaxNode, scope: Names): Expr {
  const expr = node.kind === "name" ? nameValue(node.text, node, scope) : foldDesignator(unfolded(node, scope));
  return isUnsupportedKind(expr.type) && !scope.lazy ? scope.unsupported(node, describeType(expr.type)) : expr;
}

function unfolded(node: SyntaxNode, scope: Names): Expr {
  const [first, second] = node.children;
  if (node.kind === "coindexed") return coindexed(node, scope);
  if (node.kind === "member") return member(expression(first, scope), second.text, node, scope);
  if (first.kind === "name") {
    const symbol = scope.find(first.text);
    if (symbol?.kind !== "variable" || !takesSubscripts(symbol, second))
      return functionReference(symbol, first, second, node, scope);
    return subscripted(symbolValue(symbol, first, scope), second, node, scope);
  }
  if (first.kind !== "member") return subscripted(expression(first, scope), second, node, scope);
  const [objectNode, name] = first.children;
  const object = expression(objectNode, scope);
  return (
    methodReference(object, name, second, node, scope) ??
    subscripted(member(object, name.text, first, scope), second, node, scope)
  );
}

function takesSubscripts({ form, type }: Variable, list: SyntaxNode): boolean {
  if (form !== "scalar" || type.category === "unknown") return true;
  return type.category === "character" && list.first?.kind === "range";
}

/** The component of this name, after the parent components that lead to it. */
export function componentPath(derived: DerivedType, name: string): Component[] | undefined {
  const own = derived.components.find((component) => component.name === name);
  if (own) return [own];
  const inherited = derived.parent && componentPath(derived.parent, name);
  return inherited && [derived.components[0], ...inherited];
}

export function componentRef(base: Expr, component: Component, span: Span): ComponentRef {
  const shape = base.shape.length > 0 ? base.shape : component.shape;
  return { kind: "component", type: valueType(component.type), shape, span, base, component };
}

function isWithin(scope: Names | undefined, ancestor: object): boolean {
  return scope !== undefined && (scope === ancestor || isWithin(scope.parent, ancestor));
}

export function member(base: Expr, name: string, span: Span, scope: Names): Expr {
  const { type, shape } = base;
  if (type.category === "unknown") return unknown(span, [base]);
  if (type.category === "complex" && (name === "re" || name === "im")) {
    return { kind: "complex-part", type: { category: "real", kind: type.kind }, shape, span, base, part: name };
  }
  if (type.category !== "derived") {
    if (name === "kind" || (name === "len" && type.category === "character"))
      return intrinsicFunction(name, [{ value: base }], span, scope);
    return scope.fault(span, `${describeValue(base)} has no components`);
  }
  const { derived } = type;
  const path = componentPath(derived, name);
  if (!path) {
    if (derived.incomplete) return unknown(span, [base]);
    const hint = suggestion(
      name,
      derived.components.map((each) => each.name),
    );
    return scope.fault(span, `the type '${derived.name}' has no component '${name}'${hint}`, "undeclared");
  }
  const last = path.at(-1)!;
  if (last.private && !isWithin(scope, last.scope))
    scope.fault(span, `the component '${name}' is private to '${last.scope.name}'`);
  if (shape.length > 0 && (last.pointer || last.allocatable)) {
    return scope.fault(span, `the pointer or allocatable component '${name}' cannot be taken from a whole array`);
  }
  return path.reduce<Expr>((object, component) => componentRef(object, component, span), base);
}

function subscriptValue(node: SyntaxNode, scope: Names): Expr {
  const expr = expression(node, scope);
  if (expr.type.category === "integer" && expr.shape.length <= 1 && expr.shape !== ANY_RANK) return expr;
  if (expr.type.category !== "real" || expr.shape.length > 0) return requireScalar(expr, scope, "integer");
  scope.diagnostics.extension(node, "this subscript is not an integer");
  return convert(expr, INTEGER8);
}

function subscript(node: SyntaxNode, scope: Names): Subscript {
  if (node.kind !== "range") return subscriptValue(node, scope);
  const triplet: Record<string, Expr | undefined> = {};
  for (const part of node.children) triplet[part.role] = scalarInteger(part, scope);
  if (integerValue(triplet.stride) === 0) triplet.stride = scope.fault(node, "a stride cannot be zero");
  return { kind: "triplet", lower: triplet.lower, upper: triplet.upper, stride: triplet.stride };
}

function partsOf(each: Subscript): Expr[] {
  return each.kind === "triplet" ? [each.lower, each.upper, each.stride].filter((part) => part !== undefined) : [each];
}

/** Applies a parenthesized list to what is not a procedure. */
function subscripted(base: Expr, list: SyntaxNode, span: Span, scope: Names): Expr {
  if (isUnknown(base)) return unknown(span, [base, ...unknownOperands(list, scope)]);
  const subscripts = list.children.map((node) => subscript(node, scope));
  const entity = base.kind === "array-constant" ? base.symbol : base.kind === "call" ? undefined : wholeEntity(base);
  if (!entity || entity.form === "scalar") return substring(base, subscripts, span, scope);
  if (subscripts.length !== entity.shape.length || entity.shape === ANY_RANK) {
    const rank = entity.shape === ANY_RANK ? "an assumed rank" : `rank ${entity.shape.length}`;
    return scope.fault(
      span,
      `'${entity.name}' has ${rank}, but is given ${subscripts.length} subscript${subscripts.length === 1 ? "" : "s"}`,
    );
  }
  const last = subscripts.at(-1)!;
  if (entity.form === "assumed-size" && last.kind === "triplet" && !last.upper && !isInDirective(span)) {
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
  return { kind: "element", type: base.type, shape, span, base: base as ElementRef["base"], subscripts };
}

/** The OpenACC rules have their own say on a directive's operands. */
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
