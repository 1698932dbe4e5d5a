/** The type specifiers that only C++ has: names, `typename` and `decltype`. */
import type { Span } from "../../../../source/text.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { typeName } from "../../declarations/declarators.ts";
import { coreOf, decltypeAutoType, hasPlaceholder } from "../../declarations/placeholders.ts";
import { integerNamed } from "../../expressions/arithmetic.ts";
import { fullExpression } from "../../expressions/expressions.ts";
import type { Entity } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { isName } from "../scopes.ts";
import { dependentOf, dependentType, opaque } from "../templates/dependent.ts";
import { natureOf, peekEntity, resolveComponent, resolveName } from "../lookup.ts";
import { misreadAsParameters } from "./declarators.ts";

/** The declared types of structured bindings, which differ from those of the references that implement them. */
export const bindingTypes = new WeakMap<Entity, Type>();

/** Returns the type that `decltype` gives for an expression that was written as `node`. */
export function declaredTypeOf(sema: Sema, expr: Expr, node: Syntax.Node | undefined): Type {
  if (node && isName(node)) {
    const entity = peekEntity(sema, node);
    const bound = entity && bindingTypes.get(entity);
    if (bound) return bound;
    if ((entity?.kind === "variable" || entity?.kind === "field") && expr.type.kind !== "unknown") return entity.type;
    if (entity?.kind === "value" && referenceTypeOf(entity)) return referenceTypeOf(entity) ?? expr.type;
    if (entity?.kind !== "variable") return expr.kind === "variable" ? expr.symbol.type : expr.type;
  }
  if (node?.kind === "field_expression" && expr.kind === "member") return expr.field.type;
  if (node?.kind === "field_expression" && expr.kind === "variable") return expr.symbol.type;
  if (expr.category === "prvalue" || expr.type.kind === "unknown") return expr.type;
  return types.pointerTo(expr.type, expr.category === "lvalue" ? "lvalue-reference" : "rvalue-reference");
}

export function decltypeOf(sema: Sema, node: Cpp.Decltype): Type {
  const operand = node.field("operand");
  if (operand.text === "auto") return decltypeAutoType;
  const type = declaredTypeOf(
    sema,
    sema.withoutEvaluating(() => fullExpression(sema, operand)),
    operand,
  );
  return type.kind === "unknown" ? opaque(sema, node) : type;
}

function underlyingType(sema: Sema, node: Syntax.Node): Type {
  const [argument] = sema.cppRecursion.readArguments(sema, node.children.slice(1));
  const type = argument?.kind === "type" ? argument.type : types.voidType;
  if (type.kind === "integer" && type.enumeration) return integerNamed(sema.types, type.name);
  return type.kind === "unknown" ? opaque(sema, node) : sema.mistyped(node, "this is not an enumeration").type;
}

/** Checks a type in a place that has no initializer, where `auto` and a bare class template name are errors. */
export function undeduced(sema: Sema, type: Type, span: Span): Type {
  const core = coreOf(type);
  const dependent = dependentOf(core);
  if (dependent?.form === "deduced")
    return sema.mistyped(span, `${quoted(dependent.template.name)} needs template arguments here`).type;
  return hasPlaceholder(core) ? sema.mistyped(span, "'auto' cannot stand here").type : type;
}

export function cppTypeSpecifier(sema: Sema, node: Syntax.Node, accept?: (entity: Entity) => boolean): Type {
  if (node.kind === "decltype") return decltypeOf(sema, node);
  if (node.kind === "type_trait") return underlyingType(sema, node);
  if (node.kind === "typename_specifier") return cppTypeSpecifier(sema, node.first);
  const resolved =
    accept && node.kind === "identifier" ? resolveComponent(sema, node, undefined, accept) : resolveName(sema, node);
  if (resolved?.kind === "type") return resolved.type;
  if (resolved?.kind === "class-template") return dependentType({ form: "deduced", template: resolved });
  if (!resolved || (resolved.kind === "value" && resolved.value.kind === "unknown")) return types.unknownType;
  return sema.mistyped(
    node,
    `${quoted(node.text)} is ${resolved.kind === "pack" ? "a pack, which must be expanded with '...'" : "not a type"}`,
  ).type;
}

/** Returns the type that a node spells, if the parser took a type for an expression. */
export function cppTypeSpelledBy(sema: Sema, node: Syntax.Node): Type | undefined {
  let leftmost = node;
  while (leftmost.first?.start === node.start && !isName(leftmost)) leftmost = leftmost.first;
  const startsAsType = isName(leftmost) ? natureOf(sema, leftmost) === "type" : leftmost.kind === "primitive_type";
  if (!startsAsType) return undefined;
  if (leftmost === node) return cppTypeSpecifier(sema, node);
  const reread = sema.reader.piece(node, "type");
  return reread && !misreadAsParameters(sema, reread.field("declarator")) ? typeName(sema, reread) : undefined;
}

/** A static reference is kept in a pointer, so that it can be given its value after the program starts. */
export const references = new WeakMap<Entity, Variable>();

export const referenceTypes = new WeakMap<Variable, Type>();

/** Returns the declared type of a static reference. */
export function referenceTypeOf(entity: Entity): Type | undefined {
  const variable = references.get(entity);
  return variable && referenceTypes.get(variable);
}
