/** Analyses the syntax of a call, whose callee may be a name, a member, an object or a type. */
import type { Span } from "../../../../source/text.ts";
import { dereference, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { withoutParentheses } from "../../../syntax/declarators.ts";
import type * as Syntax from "../../../syntax/nodes.ts";
import { VIRTUAL } from "../../declarations/specifiers.ts";
import { builtinCall } from "../../expressions/builtins.ts";
import { callValue } from "../../expressions/calls.ts";
import { discarded } from "../../expressions/conversions.ts";
import { expression, operand } from "../../expressions/expressions.ts";
import { memberBase } from "../../expressions/members.ts";
import { knownParts, type Operand } from "../../expressions/operands.ts";
import { lookUp } from "../../scope.ts";
import type { Sema } from "../../sema.ts";
import { throughMemberPointer } from "../classes/member-pointers.ts";
import { methodsOf, scalarConversions } from "../classes/members.ts";
import { destructorOf } from "../classes/special-members.ts";
import { makeFunction } from "../declarations/signatures.ts";
import { about, classOf, functions } from "../entities.ts";
import { resolveName } from "../lookup.ts";
import { convertOperand } from "../overloading/conversions.ts";
import { bestOf, viableFunctions } from "../overloading/overloads.ts";
import { isName, mayHaveMore, nameKey } from "../scopes.ts";
import { dependentType } from "../templates/dependent.ts";
import { expandOperands } from "../templates/packs.ts";
import { readArguments } from "../templates/template-arguments.ts";
import { cppBuiltinCall } from "./builtins.ts";
import { callMethod, callSet, checkDestructor } from "./calls.ts";
import { functionalCast } from "./casts.ts";
import { conversionOperand, selectedObject } from "./members.ts";
import { resolvedOperand, thisPointer } from "./names.ts";
import { decayed } from "./objects.ts";
import { destroy } from "./temporaries.ts";

/** Converts an object to the pointer to a function that best takes these arguments, if it converts to any (C++20 12.4.1.1.2). */
function surrogateFor(sema: Sema, object: Expr, given: readonly Operand[], span: Span): Expr | undefined {
  const pointers = new Map<FunctionSymbol, Type>();
  for (const conversion of scalarConversions(object.type)) {
    const pointer = conversion.kind === "function" ? decayed(types.referent(conversion.type.result)) : types.voidType;
    if (pointer.kind !== "pointer" || pointer.target.kind !== "function") continue;
    const parts = { key: "operator()", home: sema.fileScope, role: "function", span, flags: 0 } as const;
    pointers.set(makeFunction(sema, parts, pointer.target), pointer);
  }
  const best = bestOf(sema, viableFunctions(sema, [...pointers.keys()], given, span));
  const chosen = best && pointers.get(best.symbol);
  return chosen && convertOperand(sema, object, chosen);
}

function callOperand(sema: Sema, callee: Operand, given: readonly Operand[], span: Span, associated: boolean): Expr {
  if (callee.kind === "functions") return callSet(sema, callee, given, span, associated);
  if (callee.kind === "braces") return sema.mistyped(span, "a list in braces cannot be called");
  const operators = methodsOf(callee, "operator()");
  if (operators) return callSet(sema, operators, given, span);
  const pointer = surrogateFor(sema, callee, given, span);
  if (pointer) return callValue(sema, pointer, given, span);
  const uncertain = callee.type.kind === "record" && mayHaveMore(classOf(callee.type).scope);
  return callValue(sema, uncertain ? unknownExpr(span, [callee]) : callee, given, span);
}

/** Destroys an object through its virtual destructor if it has one. */
function destroyWhole(sema: Sema, object: Expr, span: Span): Expr | undefined {
  const info = classOf(object.type);
  if (!info?.nontrivial.has("destructor")) return undefined;
  return about(destructorOf(sema, info)).flags & VIRTUAL
    ? callMethod(sema, destructorOf(sema, info), object, [], span, false)
    : destroy(sema, object);
}

export function callExpression(sema: Sema, node: Syntax.CallExpression): Expr {
  const [callee, list] = node.children;
  const given = (): Operand[] => expandOperands(sema, list.children);
  const member = callee.kind === "field_expression" ? callee.field("field") : undefined;
  if (callee.kind === "field_expression" && member && nameKey(member) === "~") {
    const object = selectedObject(sema, callee);
    checkDestructor(sema, object.type, node);
    return (
      (member.kind === "qualified_name" ? destroy(sema, object) : destroyWhole(sema, object, node)) ?? discarded(object)
    );
  }
  if (callee.kind === "conversion_name") {
    const self = thisPointer(sema, callee) ?? sema.mistyped(callee, "a conversion function needs an object");
    return callOperand(sema, conversionOperand(sema, dereference(self), callee, callee), given(), node, false);
  }
  const inner = withoutParentheses(callee);
  if (inner.kind === "binary_expression") {
    const [left, { kind: selector }, right] = inner.children;
    if (selector === ".*" || selector === "->*") {
      const object = memberBase(sema, expression(sema, left), selector.slice(0, -1));
      return throughMemberPointer(sema, object, expression(sema, right), given(), node);
    }
  }
  if (!isName(callee)) return callOperand(sema, operand(sema, callee), given(), node, false);

  const name = nameKey(callee);
  const isGlobal = callee.kind === "qualified_name" && !callee.field("scope") && name.startsWith("__builtin_");
  if ((callee.kind !== "qualified_name" || isGlobal) && !lookUp(sema.scope, name, undefined, callee.start)) {
    const builtin = cppBuiltinCall(sema, name, list, node) ?? builtinCall(sema, name, list.children, node);
    if (builtin) return builtin;
    const written = callee.field("arguments");
    const templateArguments = written && readArguments(sema, written.children);
    const operands = given();
    const caller = sema.body && functions.get(sema.body.symbol);
    if (caller && mayHaveMore(caller.home)) return unknownExpr(node, operands.flatMap(knownParts));
    return callSet(
      sema,
      { kind: "functions", span: callee, name, candidates: [], templateArguments },
      operands,
      node,
      true,
    );
  }
  const resolved = resolveName(sema, callee);
  if (resolved?.kind === "type") return functionalCast(sema, resolved.type, list, node);
  if (resolved?.kind === "class-template")
    return functionalCast(sema, dependentType({ form: "deduced", template: resolved }), list, node);
  return callOperand(sema, resolvedOperand(sema, resolved, callee), given(), node, true);
}
