/** Creates the symbol that a draft describes. */
import { LIBRARY_NAMES } from "../../intrinsics/library.ts";
import {
  automaticParts,
  characterType,
  elementCount,
  INTEGER8,
  integerValue,
  isPolymorphic,
  rootVariable,
  UNKNOWN,
  walkExpression,
  wholeEntity,
} from "../../model/index.ts";
import type { DataEntity, Expr, ProcedureType, Type, Variable } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { intrinsicProcedure, isIntrinsic } from "../calls/intrinsics.ts";
import { namesake } from "../calls/procedures.ts";
import { broadcast, integer, isFolded, withLength } from "../constants/index.ts";
import { constantExpression, notConstant } from "../expressions/index.ts";
import { findOrDeclare, undeclared } from "../lookup.ts";
import { isUnknown, namesOf, newVariable, unknown, type Names } from "../scope.ts";
import { assignedValue, pointerTarget } from "../statements/assignments.ts";
import type { Draft } from "./drafts.ts";
import { namesIntrinsicType, readArraySpec, readLength, typeFromExpression, typeOfKind } from "./type-specs.ts";

const INTENTS: Readonly<Record<string, Variable["intent"]>> = { "(in)": "in", "(out)": "out", "(inout)": "inout" };
const DUMMY_ATTRIBUTES = ["intent", "optional", "value"];

/** The binding label that `bind(c)` gives. It is undefined for `name=""`. */
export function bindingLabel(list: ast.AnyNode, name: string, scope: Names): string | undefined {
  const [language, label] = list.children;
  if (language?.text !== "c" || (label && label.first?.text !== "name"))
    scope.fault(list, "expected 'bind(c)' or 'bind(c, name=...)'", "syntax");
  if (label?.kind !== "named") return name;
  const value = constantExpression(label.children[1], scope);
  if (value.kind === "constant" && typeof value.value === "string") return value.value.trim() || undefined;
  notConstant(value, scope);
  return name;
}

/** The type that `procedure(...)` gives. */
export function procedureType(list: ast.AnyNode, scope: Names): ProcedureType {
  const node = list.kind === "arguments" ? list.first : undefined;
  if (!node) return { category: "procedure" };
  const symbol = node.kind === "name" ? scope.find(node.text) : undefined;
  if (node.kind === "reference" && /^(type|class)$/.test(node.first.text)) {
    return {
      category: "procedure",
      result: typeFromExpression(node.children[1].first ?? node, scope, node.first.text === "class"),
    };
  }
  if (!symbol && namesIntrinsicType(node)) return { category: "procedure", result: typeFromExpression(node, scope) };
  const own = scope.procedures.find(({ name }) => name === node.text);
  const found = own ?? (symbol?.kind === "generic" ? namesake(symbol) : symbol);
  const isSpecific = found?.kind === "intrinsic" || (!found && isIntrinsic(node.text));
  const declared = found && "type" in found ? found.type : undefined;
  const type = isSpecific ? intrinsicProcedure(node.text, node, scope).type : declared;
  if (type?.category === "procedure") return type;
  if (!symbol && !isSpecific) undeclared(node.text, node, scope, `the interface '${node.text}' is not declared`);
  else if (symbol && symbol.kind !== "unknown") scope.fault(node, `'${node.text}' is not an interface`);
  return { category: "procedure", result: UNKNOWN };
}

/**
 * The type that a draft's statements declare, or else the one that `fallback` returns, with any length after the name.
 */
export function declaredType(
  { type: read, length }: Draft,
  scope: Names,
  fallback?: () => Type | undefined,
): Type | undefined {
  const type = read?.() ?? fallback?.();
  if (!length || !type || type.category === "unknown") return type;
  if (type.category === "character") return characterType(readLength(length, scope), type.kind);
  if (!("kind" in type) || length.kind !== "digits") return scope.fault(length, "only a character has a length").type;
  return typeOfKind(type.category, Number(length.text) / (type.category === "complex" ? 2 : 1), length, scope);
}

/** Fills in the attributes and bounds that variables and components have in common. */
export function describeEntity(entity: DataEntity, { attributes, dimensions }: Draft, scope: Names): void {
  entity.allocatable = attributes.has("allocatable");
  entity.pointer = attributes.has("pointer");
  entity.contiguous = attributes.has("contiguous");
  if (dimensions) Object.assign(entity, readArraySpec(dimensions, entity.allocatable || entity.pointer, scope));
  const { type, name, span } = entity;
  const indirect = entity.allocatable || entity.pointer;
  if (entity.allocatable && entity.pointer) scope.fault(span, `'${name}' cannot be both a pointer and allocatable`);
  if (indirect || ("role" in entity && entity.role === "dummy")) {
    if (!indirect && type.category === "character" && type.length === ":")
      needsIndirection(entity, "a deferred length", scope);
    return;
  }
  if (isPolymorphic(type)) needsIndirection(entity, "a polymorphic type", scope);
  else if (type.category === "character" && type.length === ":") needsIndirection(entity, "a deferred length", scope);
  else if (entity.form === "assumed-shape" || entity.form === "assumed-rank")
    needsIndirection(entity, "no bounds", scope);
  else if (type.category === "any") scope.fault(span, `'${name}' has type(*), but is not a dummy argument`);
}

function needsIndirection(entity: DataEntity, what: string, scope: Names): void {
  entity.type = scope.fault(entity.span, `'${entity.name}' has ${what}, so it must be a pointer or allocatable`).type;
}

/** An initial target must have a fixed address. The variables of a main program are given one. */
function initialTarget(target: Expr, scope: Names): Expr {
  const root = rootVariable(target);
  if (root?.scope.kind === "program") root.saved = true;
  let fixed = root ? root.saved || namesOf(root).savesAll : target.kind !== "call";
  walkExpression(target, (part) => {
    const entity = wholeEntity(part);
    fixed &&= !entity?.pointer && !entity?.allocatable && (part.kind !== "variable" || part.symbol === root);
  });
  return fixed
    ? target
    : scope.fault(target.span, "an initial target must be a saved variable, or a part of one with constant subscripts");
}

/** The value of an initializer, for `DataEntity.initial`. */
export function initialValue(entity: DataEntity, value: Expr, scope: Names): Expr {
  if (entity.pointer) return initialTarget(pointerTarget(entity, value, scope), scope);
  const { analysis } = scope;
  const before = analysis.constantWanted;
  analysis.constantWanted = true;
  const converted = assignedValue(entity, value, scope);
  analysis.constantWanted = before;
  if (isUnknown(converted)) return unknown(value.span);
  if (!isFolded(converted)) return notConstant(converted, scope);
  const fitted = withLength(converted, entity.type);
  return fitted.kind === "array-constant" ? { ...fitted, symbol: undefined } : fitted;
}

/** A named constant may take its length and its shape from its value. */
function defineConstant(symbol: Variable, node: ast.AnyNode | undefined, scope: Names): void {
  if (!node) {
    symbol.initial = scope.fault(symbol.span, `the constant '${symbol.name}' has no value`);
    return;
  }
  const value = constantExpression(node, scope);
  const { type } = symbol;
  if (type.category === "character" && type.length === "*" && value.type.category === "character")
    symbol.type = { ...type, length: value.type.length };
  if (symbol.form === "assumed-size" && value.shape.length === symbol.shape.length && isFolded(value)) {
    symbol.form = "explicit";
    symbol.shape = value.shape;
    symbol.bounds = symbol.bounds.map(({ lower }, dimension) => ({
      lower,
      upper: integer((integerValue(lower) ?? 1) + (value.shape[dimension] ?? 0) - 1, node),
    }));
  }
  const initial = initialValue(symbol, value, scope);
  if (isFolded(initial) && elementCount(symbol.shape) === undefined) symbol.initial = requireFixedSize(symbol, scope);
  else symbol.initial = isFolded(initial) ? broadcast(initial, symbol.shape) : initial;
}

/** Reports a bound or length that is not constant. */
export function requireFixedSize(entity: DataEntity, scope: Names): Expr {
  const [part] = automaticParts(entity);
  if (part) return notConstant(part, scope);
  const assumed =
    entity.form === "assumed-size" || (entity.type.category === "character" && entity.type.length === "*");
  return assumed
    ? scope.fault(entity.span, `'${entity.name}' has an assumed size or length, but is not a dummy argument`)
    : unknown(entity.span);
}

function applyAttributes(symbol: Variable, draft: Draft, scope: Names): void {
  const { attributes, name } = draft;
  for (const flag of ["optional", "value", "target", "volatile", "asynchronous", "protected"] as const)
    symbol[flag] = attributes.has(flag);
  const [intent, bind] = [attributes.get("intent"), attributes.get("bind")];
  if (intent)
    symbol.intent =
      INTENTS[intent.text.replaceAll(" ", "")] ??
      void scope.fault(intent, "an intent is 'in', 'out' or 'inout'", "syntax");
  if (bind && symbol.type.category !== "procedure") symbol.bindName = bindingLabel(bind, name, scope);
  const misplaced = symbol.role === "dummy" ? undefined : DUMMY_ATTRIBUTES.find((each) => attributes.has(each));
  if (misplaced) scope.fault(symbol.span, `'${name}' has the attribute '${misplaced}', but is not a dummy argument`);
  if (attributes.has("save")) symbol.saved = true;
}

/**
 * Decides a variable's role. If its subprogram's first statement is in error, a variable that could only be a dummy
 * argument is taken for one.
 */
function roleOf({ role, attributes, dimensions }: Draft, type: Type, scope: Names): Variable["role"] {
  if (attributes.has("parameter")) return "constant";
  if (scope.kind !== "subprogram" || scope.procedures.length > 0) return role;
  const isAssumed =
    /[*:] *\)$/.test(dimensions?.text ?? "") ||
    isPolymorphic(type) ||
    (type.category === "character" && type.length === "*");
  return isAssumed || DUMMY_ATTRIBUTES.some((each) => attributes.has(each)) ? "dummy" : role;
}

function defineVariable(draft: Draft, type: Type, scope: Names): void {
  const { name, span, attributes, initializer } = draft;
  const symbol = scope.define(newVariable(name, span, scope, type, roleOf(draft, type, scope)));
  if (attributes.size > 0) applyAttributes(symbol, draft, scope);
  describeEntity(symbol, draft, scope);
  if (symbol.role === "constant") return defineConstant(symbol, initializer, scope);
  symbol.ignores = draft.ignores;
  if (draft.crayPointer) {
    const pointer = findOrDeclare(draft.crayPointer.text, draft.crayPointer, scope);
    symbol.crayPointer = pointer.kind === "variable" ? pointer : undefined;
  }
  scope.variables.push(symbol);
  if (symbol.role !== "local" || draft.crayPointer) return;
  const isStatic = scope.kind !== "subprogram" && scope.kind !== "block" && scope.kind !== "interface";
  if (initializer || (isStatic && scope.kind !== "program")) symbol.saved = true;
  if (isStatic || symbol.saved || automaticParts(symbol).length === 0) requireFixedSize(symbol, scope);
  if (initializer && initializer.kind !== "data_values")
    symbol.initial = initialValue(symbol, constantExpression(initializer, scope), scope);
}

/**
 * In NVIDIA's compilers, a `parameter` statement without parentheses gives an undeclared name the type of its value. In
 * gfortran the first letter does, so we follow that where we can, unless we stand in for NVIDIA's.
 */
function typeFromValue({ name, isBareParameter, initializer }: Draft, scope: Names): Type | undefined {
  if (!isBareParameter || !initializer) return undefined;
  if (scope.implicitType(name) && !scope.analysis.context.options.isNvidiaDialect) return undefined;
  return constantExpression(initializer, scope).type;
}

/** Defines the variable, constant or procedure of a draft. `body` is the type that an interface body gives the name. */
export function defineEntity(draft: Draft, scope: Names, body?: ProcedureType): void {
  const { name, span, attributes } = draft;
  if (attributes.has("intrinsic") && LIBRARY_NAMES.test(name) && !isIntrinsic(name)) return;
  if (attributes.has("intrinsic")) {
    if (!isIntrinsic(name, undefined, true)) scope.fault(span, `'${name}' is not an intrinsic procedure`, "undeclared");
    return void scope.define(
      isIntrinsic(name, undefined, true)
        ? { kind: "intrinsic", name, span, scope }
        : { kind: "unknown", name, span, scope },
    );
  }
  const list = attributes.get("procedure");
  if (!body && !list && !attributes.has("external")) {
    const implicit = (): Type | undefined => {
      if (attributes.has("cray")) return INTEGER8;
      return scope.implicitType(name) ?? (scope.incomplete ? UNKNOWN : undefined);
    };
    const type = declaredType(draft, scope, () => typeFromValue(draft, scope) ?? implicit());
    if (type) return defineVariable(draft, type, scope);
    // With no type, it may yet be called as a subroutine.
    if (draft.role === "dummy" && scope.kind !== "interface" && !draft.dimensions && !attributes.has("intent"))
      return defineVariable(draft, UNTYPED, scope);
    return defineVariable(draft, scope.fault(span, `'${name}' has no type`, "undeclared").type, scope);
  }
  const type =
    body ?? (list ? procedureType(list, scope) : { category: "procedure", result: declaredType(draft, scope) });
  if (draft.role !== "local" || attributes.has("pointer")) return defineVariable(draft, type, scope);
  const bind = attributes.get("bind");
  const inherited = type.signature?.bindC ? name : undefined;
  const bindName = bind ? bindingLabel(bind, name, scope) : inherited;
  scope.define({ kind: "procedure", name, span, scope, linkage: "external", type, bindName, routines: [] });
}

/**
 * The type of a dummy argument that has not been given one. It is an error if the argument still has it after the body.
 */
export const UNTYPED: Type = { category: "unknown" };
