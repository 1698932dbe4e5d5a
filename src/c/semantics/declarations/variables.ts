/** Declares and initializes variables. */
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { addressOf, variableExpr } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import type { Stmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { constantValue, requireConstant, staticValue } from "../constants/evaluate.ts";
import { frozen } from "../constants/frozen.ts";
import { callValue } from "../expressions/calls.ts";
import { valueOf } from "../expressions/conversions.ts";
import { expression, fullOperand } from "../expressions/expressions.ts";
import { declareName } from "../expressions/names.ts";
import type { Operand } from "../expressions/operands.ts";
import { quoted, type Sema } from "../sema.ts";
import { composite } from "./compatibility.ts";
import type { Declared } from "./declarations.ts";
import { initialize } from "./initializers.ts";
import { applyVariableAttributes, earlierSymbol } from "./linkage.ts";
import { hasPlaceholder, inferredThroughPointers } from "./placeholders.ts";
import { CONSTEXPR, EXTERN, STATIC, THREAD } from "./specifiers.ts";
import { link } from "./symbols.ts";

export function isUnchanging(type: Type): boolean {
  return (type.qualifiers & (types.CONST | types.VOLATILE)) === types.CONST;
}

/** Returns how many bytes an initializer extends past its type, into a flexible array member. */
function overhang(value: Expr): number {
  const last = value.kind === "aggregate" ? value.elements.at(-1) : undefined;
  return last && !last.bits ? Math.max(0, last.offset + sizeOf(last.value.type) - sizeOf(value.type)) : 0;
}

/** Sets a static variable's initial value, and returns whether that value is a constant. */
export function initializeStatically(sema: Sema, variable: Variable, value: Expr): boolean {
  const data = staticValue(sema, variable, value);
  variable.data = data ?? [];
  variable.readOnly = data !== undefined && isUnchanging(variable.type);
  if (overhang(value) > 0) variable.extraSize = overhang(value);
  return data !== undefined;
}

function requireStaticValue(sema: Sema, variable: Variable, value: Expr): void {
  if (initializeStatically(sema, variable, value)) return;
  const parts = value.kind === "aggregate" ? value.elements.map((element) => element.value) : [];
  const culprit = parts.find((part) => types.isScalar(part.type) && !constantValue(sema, part));
  requireConstant(sema, culprit ?? value, "the initializer of a static variable");
}

/** Creates a static variable with internal linkage that no name in the program refers to. */
export function hiddenStatic(sema: Sema, stem: string, type: Type, span: Span): Variable {
  const variable = sema.newVariable("", type, span, "static");
  Object.assign(variable, {
    linkage: "internal",
    linkName: sema.uniqueName(stem),
    used: true,
    data: [],
    owner: undefined,
  });
  sema.symbols.push(variable);
  return variable;
}

/** Creates the object of a compound literal outside a function. */
export function anonymousStatic(sema: Sema, type: Type, value: Expr, span: Span): Expr {
  const variable = hiddenStatic(sema, ".compoundliteral", type, span);
  requireStaticValue(sema, variable, value);
  sema.constants.set(variable, value);
  return variableExpr(variable, span);
}

function linkedVariable(sema: Sema, declared: Declared): Variable {
  const { name, type, flags } = declared;
  const earlier = earlierSymbol(sema, declared);
  if (earlier?.kind === "variable") {
    earlier.type = composite(earlier.type, type);
    return earlier;
  }
  const variable = sema.newVariable(name.text, type, name, flags & THREAD ? "thread" : "static");
  return link(sema, Object.assign(variable, { owner: undefined, linkage: flags & STATIC ? "internal" : "external" }));
}

function localVariable(sema: Sema, { name, type, flags }: Declared): Variable {
  const duration = flags & STATIC ? "static" : "automatic";
  const variable = sema.newVariable(name.text, type, name, flags & THREAD ? "thread" : duration);
  if (variable.storage === "automatic") return variable;
  variable.linkage = "internal";
  variable.linkName = sema.uniqueName(`${sema.enclosingBody.symbol.linkName}.${variable.name}`);
  sema.symbols.push(variable);
  return variable;
}

/** Reports a variable whose type gives it no storage. */
export function checkObjectType(sema: Sema, variable: Variable): void {
  const { type, name, span } = variable;
  if (sema.incomplete || (types.isComplete(type) && (variable.storage === "automatic" || !types.isVariablySized(type))))
    return;
  if (types.isComplete(type) && sema.diagnostics.errorCount > 0) return;
  const fault = types.isComplete(type)
    ? "is static, so its length must be a constant"
    : `has the incomplete type ${quoted(type)}`;
  variable.type = sema.mistyped(span, `${quoted(name)} ${fault}`).type;
}

/** Infers the type of a variable that is declared with `__auto_type` or C23's `auto`. */
function inferredType(sema: Sema, { type, span }: Variable, given: Operand): Type {
  const source = given.kind === "braces" && given.items.length === 1 ? given.items[0].value : given;
  if (!("type" in source)) return sema.mistyped(span, "a type can be inferred only from one expression").type;
  const value = valueOf(sema, source);
  return (
    inferredThroughPointers(type, value.type) ?? sema.mistyped(span, "the declared type cannot be inferred", value).type
  );
}

function readInitializer(sema: Sema, variable: Variable, node: SyntaxNode): Expr {
  const given = fullOperand(sema, node);
  if (hasPlaceholder(variable.type)) variable.type = inferredType(sema, variable, given);
  if (variable.type.kind !== "array") checkObjectType(sema, variable);
  const value = initialize(sema, variable.type, given);
  if (!types.isComplete(variable.type)) {
    variable.type = completedBy(variable.type, value);
  }
  return value;
}

/** Completes an incomplete type from the type of its initializer. */
export function completedBy(type: types.Type, value: Expr): types.Type {
  return value.kind === "unknown" ? value.type : composite(type, types.qualify(value.type, type.qualifiers));
}

/** Creates the call that the attribute `cleanup` asks for. */
export function cleanupCall(sema: Sema, variable: Variable, cleaner: SyntaxNode): Expr {
  return callValue(sema, expression(sema, cleaner), [addressOf(variableExpr(variable, variable.span))], cleaner);
}

/** C23's `constexpr` implies `const`, and outside a function `static` too. */
function asConstant(declared: Declared, isLocal: boolean): Declared {
  return {
    ...declared,
    type: types.qualify(declared.type, types.CONST),
    flags: declared.flags | (isLocal ? 0 : STATIC),
  };
}

export function declareVariable(
  sema: Sema,
  declared: Declared,
  initializerNode: SyntaxNode | undefined,
  out: Stmt[],
): void {
  const { name, flags, attributes } = declared;
  const local = sema.body !== undefined && !(flags & EXTERN);
  const variable = (local ? localVariable : linkedVariable)(
    sema,
    flags & CONSTEXPR ? asConstant(declared, local) : declared,
  );
  if (flags & CONSTEXPR && !initializerNode) sema.error("syntax", name, "a 'constexpr' variable needs an initializer");
  applyVariableAttributes(sema, variable, declared);
  declareName(sema, variable.name, variable, name);

  if (initializerNode && sema.body && !local)
    return sema.error("syntax", initializerNode, "an 'extern' variable in a block cannot have an initializer");
  if (initializerNode && sema.initialized.has(variable))
    return sema.redeclared(name, `${quoted(variable.name)} is already defined`, variable.span);
  const initializer = initializerNode && readInitializer(sema, variable, initializerNode);
  if (initializer && isUnchanging(variable.type) && variable.linkage !== "weak")
    sema.constants.set(variable, initializer);
  if (initializer && flags & CONSTEXPR && !frozen(sema, initializer))
    requireConstant(sema, initializer, "the initializer of a 'constexpr' variable");
  if (local) checkObjectType(sema, variable);

  if (variable.storage === "automatic") {
    if (initializer && overhang(initializer) > 0)
      sema.error("type", initializer.span, "only a static variable's flexible array member may be initialized");
    const cleanup = attributes.cleanup && cleanupCall(sema, variable, attributes.cleanup);
    out.push({ kind: "declaration", span: name, variable, initializer, cleanup });
    return;
  }
  if (initializer) {
    sema.initialized.add(variable);
    variable.span = name;
    requireStaticValue(sema, variable, initializer);
  } else if (!(flags & EXTERN) && !variable.data && variable.alias === undefined && !attributes.weakref) {
    Object.assign(variable, { span: name, data: [], readOnly: isUnchanging(variable.type) });
  }
  if (local) out.push({ kind: "declaration", span: name, variable });
}

/** At the end of the unit, an array that still has no length gets one element (C17 6.9.2). */
export function completeTentative(sema: Sema, variable: Variable): void {
  const { type } = variable;
  if (type.kind === "array" && !types.isComplete(type)) variable.type = types.arrayOf(type.element, 1);
  checkObjectType(sema, variable);
}
