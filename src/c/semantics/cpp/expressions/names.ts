/** Analyses a name as an expression. */
import { known } from "../../../../source/invariant.ts";
import type { Span } from "../../../../source/text.ts";
import { addressOf, dereference, load, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { HINTS } from "../../../syntax/hints.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { memberPaths, selectField } from "../../expressions/members.ts";
import { functionNameExpression } from "../../expressions/names.ts";
import { knownParts, type FunctionSet, type Operand } from "../../expressions/operands.ts";
import { misread } from "../../readings.ts";
import { lookUp } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { checkAccess, checkBaseAccess } from "../classes/access.ts";
import { toBase } from "../classes/bases.ts";
import { afterThreadInitializer } from "../declarations/statics.ts";
import { classScopeAround } from "../scopes.ts";
import { capturedVariable } from "./captures.ts";
import { about, pathToBase, staticMembers, type ClassInfo, type FieldEntity } from "../entities.ts";
import { resolveName, type Resolved } from "../lookup.ts";
import { imaginary } from "./objects.ts";
import { temporary } from "./temporaries.ts";
import { functionValue, typeOfFunction } from "../declarations/usage.ts";

export function variableValue(sema: Sema, variable: Variable, span: Span): Expr {
  sema.cppState.lazyVariables.get(variable)?.();
  if (hasPlaceholder(variable.type))
    return sema.mistyped(span, `${quoted(variable.name)} is used before its type has been deduced`);
  const local = variable.storage === "automatic" || variable.storage === "parameter";
  if (local && variable.owner !== sema.body?.symbol) return capturedVariable(sema, variable, span);
  if (!sema.frame.unevaluated) variable.used = true;
  const named = variableExpr(variable, span);
  return variable.storage === "thread" ? afterThreadInitializer(sema, variable, named) : named;
}

/** Returns the pointer `this`, if the current scope has one. */
export function thisPointer(sema: Sema, span: Span): Expr | undefined {
  const entity = lookUp(sema.scope, "this");
  if (entity?.kind === "value") {
    const lambda = sema.body?.closure && sema.body.symbol.span;
    const inLambda = lambda && entity.span && lambda.start >= entity.span.start && lambda.end <= entity.span.end;
    return inLambda ? sema.unsupported(span, "'this' in a lambda in a default member initializer") : entity.value;
  }
  if (entity?.kind === "variable") {
    const held = variableValue(sema, entity, span);
    if (held.type.kind === "record") return addressOf(held);
    return held.type.kind === "unknown" ? held : load(held);
  }
  const info = sema.frame.unevaluated ? classScopeAround(sema.scope)?.owner : undefined;
  return info && addressOf(imaginary(info.type, span));
}

/** Returns the pointer `this`, where a lookup has already found it. */
export function enclosingThis(sema: Sema, span: Span): Expr {
  return known(thisPointer(sema, span), "the pointer 'this'");
}

/** Returns the class that `this` points to, without capturing `this`. */
function thisClass(sema: Sema): types.Type | undefined {
  const entity = lookUp(sema.scope, "this");
  const self = entity?.kind === "value" ? entity.value : entity;
  if (self && "type" in self && self.type.kind === "pointer") return self.type.target;
  return sema.frame.unevaluated ? classScopeAround(sema.scope)?.owner?.type : undefined;
}

/** Returns `*this`, if it has the members of the class `owner`. */
export function implicitObject(sema: Sema, owner: ClassInfo, span: Span): Expr | undefined {
  const type = thisClass(sema);
  return type && pathToBase(type, owner.type) ? dereference(enclosingThis(sema, span)) : undefined;
}

export function fieldOf(sema: Sema, object: Expr, entity: FieldEntity, span: Span): Expr {
  if (object.type.kind === "unknown") return unknownExpr(span, [object]);
  const { name, type, owner } = entity;
  checkAccess(sema, owner, entity, span);
  checkBaseAccess(sema, object.type, owner.type, span, name);
  const path = memberPaths(owner.type.record).get(name) ?? [{ name, type, span, offset: 0, alignment: 1 }];
  const member = path.reduce(
    (outer, field) => selectField(outer, field, span),
    toBase(temporary(sema, object), owner.type),
  );
  return entity.mutable
    ? { ...member, type: types.withQualifiers(member.type, member.type.qualifiers & ~types.CONST) }
    : member;
}

function typeAsValue(sema: Sema, node: Syntax.Node): Expr {
  const message = `${quoted(node.text)} is a type, where a value is expected`;
  const opening = /\(\s*$/.exec(node.source.text.slice(Math.max(node.start - 32, 0), node.start));
  if (opening) misread(sema, node, node.start - opening[0].length, HINTS.type, message);
  else sema.error("syntax", node, message);
  return unknownExpr(node);
}

export function resolvedOperand(sema: Sema, resolved: Resolved | undefined, node: Syntax.Node): Expr | FunctionSet {
  switch (resolved?.kind) {
    case undefined:
      return unknownExpr(node);
    case "variable": {
      const owner = staticMembers.get(resolved);
      if (owner) checkAccess(sema, owner, resolved, node);
      return variableValue(sema, resolved, node);
    }
    case "functions":
      return resolved;
    case "value":
      return { ...resolved.value, span: node };
    case "field": {
      const object =
        implicitObject(sema, resolved.owner, node) ??
        (sema.frame.unevaluated ? imaginary(resolved.owner.type, node) : undefined);
      return object
        ? fieldOf(sema, object, resolved, node)
        : sema.mistyped(node, `the member ${quoted(resolved.name)} needs an object`);
    }
    case "type":
      return resolved.type.kind === "unknown" ? { ...unknownExpr(node), type: resolved.type } : typeAsValue(sema, node);
    case "pack":
      return sema.mistyped(node, `the pack ${quoted(node.text)} must be expanded with '...'`);
    default:
      return sema.mistyped(node, `${quoted(node.text)} is not a value`);
  }
}

/** Returns the one function that a name stands for, in a context that cannot choose among overloads. */
export function soleFunction(sema: Sema, set: FunctionSet): Expr {
  const found = sema.cppRecursion.instancesWithoutCall(sema, set);
  if (found.length === 1 && about(found[0]).role === "function") {
    const value = functionValue(sema, found[0], set.span);
    return value.kind === "function" ? { ...value, type: typeOfFunction(sema, found[0]) } : value;
  }
  if (found.length === 1 || (set.object && found.length > 0))
    return sema.mistyped(set.span, `the member function ${quoted(set.name)} must be called`, ...knownParts(set));
  return sema.incomplete
    ? unknownExpr(set.span)
    : sema.mistyped(set.span, `${quoted(set.name)} stands for several functions, and nothing here chooses one`);
}

export function resolvedExpression(sema: Sema, resolved: Resolved | undefined, node: Syntax.Node): Expr {
  const found = resolvedOperand(sema, resolved, node);
  return found.kind === "functions" ? soleFunction(sema, found) : found;
}

export function nameOperand(sema: Sema, node: Syntax.Node): Operand {
  return (
    (node.kind === "identifier" && functionNameExpression(sema, node)) ||
    resolvedOperand(sema, resolveName(sema, node), node)
  );
}
