/** Small builders and tests of operands, which resolve no overload and instantiate nothing. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, convert, dereference, heldExpr, integerExpr, load, variableExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import type { Type } from "../../../model/types.ts";
import { discarded } from "../../expressions/conversions.ts";
import { fully } from "../../expressions/objects.ts";
import type { Operand } from "../../expressions/operands.ts";
import { involvesUnknown, type Sema } from "../../sema.ts";

/** Returns the object or function that a reference designates, given the address that the reference holds. */
export function referredTo(address: Expr, reference: types.PointerType, span = address.span): Expr {
  if (address.kind === "unknown") return address;
  const expires = reference.form === "rvalue-reference" && reference.target.kind !== "function";
  return {
    ...dereference(convert(address, types.pointerTo(reference.target)), span),
    category: expires ? "xvalue" : "lvalue",
  };
}

/** Returns an lvalue of a type, for code that is never evaluated. */
export function imaginary(type: types.Type, span: Span): Expr {
  return dereference(convert(integerExpr(0, types.longType, span), types.pointerTo(type)));
}

export const objectOf = (self: Variable, span: Span): Expr => dereference(load(variableExpr(self, span)));

/** Returns a prvalue whose object `build` constructs in place. */
export function constructing(type: Type, span: Span, build: (object: Expr, self: Expr) => Expr): Expr {
  const self = heldExpr(types.pointerTo(type.unqualified), span);
  return {
    kind: "construct",
    type: type.unqualified,
    category: "prvalue",
    span,
    self,
    body: build(dereference(self), self),
  };
}

export function isUnknown(operand: Operand): boolean {
  return operand.kind === "braces"
    ? operand.items.some((item) => isUnknown(item.value))
    : "type" in operand && involvesUnknown(operand.type);
}

/** Returns the type of a by-value parameter that receives an argument of this type. */
export function decayed(type: Type): Type {
  if (type.kind === "array") return types.pointerTo(type.element);
  return type.kind === "function" ? types.pointerTo(type) : type.unqualified;
}

export const nothing = (span: Span): Expr => discarded(integerExpr(0, types.intType, span));

/** Passes a function's own parameters on to `call`, and returns the expression that the function should return. */
export function forwardedParameters(sema: Sema, parameters: readonly Variable[], call: (given: Expr[]) => Expr): Expr {
  const forwarded = (variable: Variable): Expr => {
    const named = variableExpr(variable, variable.span);
    if (types.isReference(variable.type)) return addressOf(named);
    // An object that is passed by its address is passed on as it is.
    return named.type.kind === "record" && named.type.record.indirect ? named : load(named);
  };
  return fully(sema, () => {
    const result = call(parameters.map(forwarded));
    return result.category === "prvalue" || result.kind === "unknown" ? result : addressOf(result);
  });
}
