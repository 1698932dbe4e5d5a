/** What a name, or a member's name after `.` or `->`, is as an expression. */
import type { Span } from "../../../../source/text.ts";
import type { SyntaxNode } from "../../../../syntax/tree.ts";
import { addressOf, convert, dereference, integerExpr, load, unknownExpr, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { mayHaveEffects } from "../../../model/walk.ts";
import { HINTS } from "../../../syntax/hints.ts";
import { typeName } from "../../declarations/declarators.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { expression } from "../../expressions/expressions.ts";
import { memberBase, memberPaths, selectField } from "../../expressions/members.ts";
import { functionNameExpression } from "../../expressions/names.ts";
import { knownParts, type FunctionSet, type Operand } from "../../expressions/operands.ts";
import { misread } from "../../readings.ts";
import { lookUp, lookUpIn } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { checkAccess, checkBaseAccess } from "../classes/access.ts";
import { afterThreadInitializer } from "../declarations/statics.ts";
import { tentatively } from "../state.ts";
import { typeOfFunction } from "../statements/exceptions.ts";
import { capturedVariable } from "./captures.ts";
import { toBase } from "./casts.ts";
import { about, classOf, pathToBase, staticMembers, type ClassInfo, type FieldEntity } from "../entities.ts";
import { instanceForConversion, instancesWithoutCall } from "../templates/function-templates.ts";
import { conversionFunctions } from "../overloading/user-conversions.ts";
import {
  classScopeAround,
  nameKey,
  resolveComponent,
  resolveName,
  resolveQualifier,
  type Resolved,
} from "../lookup.ts";
import { arrowTarget } from "./operators.ts";
import { temporary } from "./temporaries.ts";
import { functionValue } from "../declarations/usage.ts";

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

/** An object of which only the type matters. */
export function imaginary(type: types.Type, span: Span): Expr {
  return dereference(convert(integerExpr(0, types.longType, span), types.pointerTo(type)));
}

/** The pointer `this`, if there is one here. */
export function thisPointer(sema: Sema, span: Span): Expr | undefined {
  const entity = lookUp(sema.scope, "this");
  if (entity?.kind === "value") {
    const inLambda =
      sema.body?.closure &&
      sema.body.symbol.span.start >= entity.span!.start &&
      sema.body.symbol.span.end <= entity.span!.end;
    return inLambda ? sema.unsupported(span, "'this' in a lambda in a default member initializer") : entity.value;
  }
  if (entity?.kind === "variable") {
    const held = variableValue(sema, entity, span);
    return held.type.kind === "record" ? addressOf(held) : held.type.kind === "unknown" ? held : load(held);
  }
  const info = sema.frame.unevaluated ? classScopeAround(sema.scope)?.owner : undefined;
  return info && addressOf(imaginary(info.type, span));
}

/** The class that `this` points to, found without capturing it. */
function thisClass(sema: Sema): types.Type | undefined {
  const entity = lookUp(sema.scope, "this");
  const type = entity?.kind === "variable" ? entity.type : entity?.kind === "value" ? entity.value.type : undefined;
  return type?.kind === "pointer"
    ? type.target
    : sema.frame.unevaluated
      ? classScopeAround(sema.scope)?.owner?.type
      : undefined;
}

/** `*this`, if a member of a class may be named without an object here. */
export function implicitObject(sema: Sema, owner: ClassInfo, span: Span): Expr | undefined {
  const type = thisClass(sema);
  return type && pathToBase(type, owner.type) ? dereference(thisPointer(sema, span)!) : undefined;
}

function fieldOf(sema: Sema, object: Expr, entity: FieldEntity, span: Span): Expr {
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

function typeAsValue(sema: Sema, node: SyntaxNode): Expr {
  const message = `${quoted(node.text)} is a type, where a value is expected`;
  const opening = /\(\s*$/.exec(node.source.text.slice(Math.max(node.start - 32, 0), node.start));
  if (opening) misread(sema, node, node.start - opening[0].length, HINTS.type, message);
  else sema.error("syntax", node, message);
  return unknownExpr(node);
}

export function resolvedOperand(sema: Sema, resolved: Resolved | undefined, node: SyntaxNode): Operand {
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

/** The one function that a name stands for, where nothing chooses among several. */
export function soleFunction(sema: Sema, set: FunctionSet): Expr {
  const found = instancesWithoutCall(sema, set);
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

export function resolvedExpression(sema: Sema, resolved: Resolved | undefined, node: SyntaxNode): Expr {
  const found = resolvedOperand(sema, resolved, node);
  return found.kind === "functions" ? soleFunction(sema, found) : (found as Expr);
}

export function nameOperand(sema: Sema, node: SyntaxNode): Operand {
  return (
    (node.kind === "identifier" && functionNameExpression(sema, node)) ||
    resolvedOperand(sema, resolveName(sema, node), node)
  );
}

/** The object whose member a `field_expression` selects. */
export function selectedObject(sema: Sema, node: SyntaxNode): Expr {
  const [object, operator] = node.children;
  const base = expression(sema, object);
  return memberBase(sema, operator.kind === "->" ? arrowTarget(sema, base) : base, operator.kind);
}

/** The conversion functions of an object that `operator T` names. */
export function conversionOperand(sema: Sema, object: Expr, name: SyntaxNode, span: Span): Operand {
  const info = classOf(object.type);
  if (!info) return unknownExpr(span, [object]);
  const written = name.first ?? name;
  const wanted =
    tentatively(sema, () => typeName(sema, written)) ?? sema.within(info.scope, () => typeName(sema, written));
  const candidates = conversionFunctions(info)
    .flatMap((one) => (one.kind === "function" ? one : (instanceForConversion(sema, one, wanted, span) ?? [])))
    .filter(({ type }) => type.result.unqualified === wanted.unqualified);
  return { kind: "functions", span, name: name.text, candidates, object };
}

export function memberOperand(sema: Sema, node: SyntaxNode): Operand {
  const object = selectedObject(sema, node);
  const name = node.field("field")!;
  const info = classOf(object.type);
  if (!info?.type.record.complete && !info?.scope.names) {
    if (info && sema.incomplete) return unknownExpr(node, [object]);
    return sema.mistyped(name, `${quoted(object.type)} ${info ? "is incomplete, so it " : ""}has no members`, object);
  }
  if (name.kind === "conversion_name") return conversionOperand(sema, object, name, node);
  let resolved: Resolved | undefined;
  if (name.kind !== "qualified_name") resolved = resolveComponent(sema, name, info.scope);
  else {
    // The qualifier may be a name in the object's class, as a base's is.
    const inside = lookUpIn(info.scope, nameKey(name.field("scope") ?? name));
    const scope =
      inside?.kind === "type"
        ? sema.within(info.scope, () => resolveQualifier(sema, name))
        : resolveQualifier(sema, name);
    resolved = resolveComponent(sema, name.field("name")!, scope);
  }
  if (!resolved) return unknownExpr(node, [object]);
  if (resolved.kind === "field") return fieldOf(sema, object, resolved, node);
  if (resolved.kind === "functions")
    return { ...resolved, span: node, object, qualified: name.kind === "qualified_name" };
  const member = resolvedExpression(sema, resolved, name);
  return mayHaveEffects(object) ? { ...member, kind: "comma", left: temporary(sema, object), right: member } : member;
}
