/** Analyses a member's name after `.` or `->`. */
import type { Span } from "../../../../source/text.ts";
import { unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import * as types from "../../../model/types.ts";
import { mayHaveEffects } from "../../../model/walk.ts";
import type * as Cpp from "../../../syntax/cpp-nodes.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { typeName } from "../../declarations/declarators.ts";
import { expression } from "../../expressions/expressions.ts";
import { memberBase } from "../../expressions/members.ts";
import type { Operand } from "../../expressions/operands.ts";
import { lookUpIn } from "../../scope.ts";
import { quoted, type Sema } from "../../sema.ts";
import { conversionFunctions, methodsOf } from "../classes/members.ts";
import { classOf } from "../entities.ts";
import { resolveComponent, resolveQualifier, type Resolved } from "../lookup.ts";
import { mayHaveMore, nameKey } from "../scopes.ts";
import { tentatively } from "../state.ts";
import { instanceForConversion } from "../templates/function-templates.ts";
import { callSet } from "./calls.ts";
import { fieldOf, resolvedExpression } from "./names.ts";
import { temporary } from "./temporaries.ts";

/** Applies `operator->` for as long as there is one. */
export function arrowTarget(sema: Sema, object: Expr): Expr {
  const seen = new Set<types.Type>();
  for (
    let set = methodsOf(object, "operator->");
    set && !seen.has(object.type);
    set = methodsOf(object, "operator->")
  ) {
    seen.add(object.type);
    object = callSet(sema, set, [], object.span);
  }
  return object.type.kind === "record" && mayHaveMore(classOf(object.type).scope)
    ? unknownExpr(object.span, [object])
    : object;
}

/** Analyses the object whose member a `field_expression` selects. */
export function selectedObject(sema: Sema, node: Syntax.OfKind<"field_expression">): Expr {
  const [object, operator] = node.children;
  const base = expression(sema, object);
  return memberBase(sema, operator.kind === "->" ? arrowTarget(sema, base) : base, operator.kind);
}

/** Returns the conversion functions of an object that `operator T` names. */
export function conversionOperand(sema: Sema, object: Expr, name: Cpp.ConversionName, span: Span): Operand {
  const info = classOf(object.type);
  if (!info) return unknownExpr(span, [object]);
  const written = name.first;
  const wanted =
    tentatively(sema, () => typeName(sema, written)) ?? sema.within(info.scope, () => typeName(sema, written));
  const candidates = conversionFunctions(info)
    .flatMap((one) => (one.kind === "function" ? one : (instanceForConversion(sema, one, wanted, span) ?? [])))
    .filter(({ type }) => type.result.unqualified === wanted.unqualified);
  return { kind: "functions", span, name: name.text, candidates, object };
}

export function memberOperand(sema: Sema, node: Syntax.OfKind<"field_expression">): Operand {
  const object = selectedObject(sema, node);
  const name = node.field("field");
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
    resolved = resolveComponent(sema, name.field("name"), scope);
  }
  if (!resolved) return unknownExpr(node, [object]);
  if (resolved.kind === "field") return fieldOf(sema, object, resolved, node);
  if (resolved.kind === "functions")
    return { ...resolved, span: node, object, qualified: name.kind === "qualified_name" };
  const member = resolvedExpression(sema, resolved, name);
  return mayHaveEffects(object) ? { ...member, kind: "comma", left: temporary(sema, object), right: member } : member;
}
