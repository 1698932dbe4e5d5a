/** The functions that the Itanium ABI derives from a constructor, a destructor or a virtual function. */
import type { Span } from "../../../../source/text.ts";
import { integerExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { INLINE, VIRTUAL } from "../../declarations/specifiers.ts";
import { Sema } from "../../sema.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { forwardedParameters, synthesize } from "../declarations/bodies.ts";
import { register, useFunction } from "../declarations/usage.ts";
import { about, functions } from "../entities.ts";
import { deallocate } from "../expressions/allocation.ts";
import { callFunction } from "../expressions/calls.ts";
import { mangleFunction } from "../mangle.ts";

/** A function of the ABI that has another's type, and is defined in terms of it. */
export function variantOf(
  sema: Sema,
  original: FunctionSymbol,
  linkName: string,
  call: (self: Expr, given: Expr[], span: Span) => Expr[],
): FunctionSymbol {
  const known = sema.cppState.generated.get(linkName);
  if (known?.kind === "function") return known;
  register(sema, original);
  const linkage = original.linkage === "internal" ? "internal" : "shared";
  const symbol: FunctionSymbol = { ...original, linkName, linkage, used: false, definition: undefined, implicit: true };
  const define = (): void =>
    synthesize(sema, symbol, (parameters, span) => {
      const steps: Stmt[] = [];
      const value = forwardedParameters(sema, parameters, ([self, ...given]) => {
        const all = call(self, given, span);
        steps.push(...all.slice(0, -1).map((expr) => expressionStatement(expr)));
        return all.at(-1)!;
      });
      return [...steps, { kind: "return", span, value }];
    });
  const { home, role, key, signature } = about(original);
  functions.set(symbol, { home, role, key, signature, defaults: [], flags: INLINE, define });
  sema.cppState.generated.set(linkName, symbol);
  return symbol;
}

/** The constructor or destructor of a whole object is that of a base, since virtual bases need no other here. */
function completeVariant(sema: Sema, symbol: FunctionSymbol): FunctionSymbol {
  return variantOf(sema, symbol, mangleFunction(sema, symbol, 1).name, (self, given, span) => [
    callFunction(sema, symbol, [self, ...given], span),
  ]);
}

export function deletingVariant(sema: Sema, destructor: FunctionSymbol): FunctionSymbol {
  const { type } = about(destructor).home.owner!;
  return variantOf(sema, destructor, mangleFunction(sema, destructor, 0).name, (self, _, span) => [
    callFunction(sema, destructor, [self], span),
    deallocate(sema, type, self, integerExpr(sizeOf(type), types.sizeType, span), false),
  ]);
}

/** Defines the other symbols that files from other compilers expect beside a constructor or destructor. */
export function exportVariants(sema: Sema, symbol: FunctionSymbol): void {
  const { role, flags } = about(symbol);
  if (role !== "constructor" && role !== "destructor") return;
  for (const variant of [completeVariant(sema, symbol), ...(flags & VIRTUAL ? [deletingVariant(sema, symbol)] : [])]) {
    variant.linkage = "weak";
    useFunction(sema, variant, symbol.span);
  }
}
