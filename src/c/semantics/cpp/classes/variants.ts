/** The functions that the Itanium ABI derives from a constructor, a destructor or a virtual function. */
import type { Span } from "../../../../source/text.ts";
import { integerExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import { sizeOf } from "../../../model/layout.ts";
import type { Stmt } from "../../../model/statements.ts";
import type { FunctionSymbol, Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { CONSTEXPR, INLINE, VIRTUAL } from "../../declarations/specifiers.ts";
import { Sema } from "../../sema.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { ensureDefined, register, useFunction } from "../declarations/usage.ts";
import { about, functions, ownerOf } from "../entities.ts";
import { forwardedParameters } from "../expressions/objects.ts";
import { thenFree } from "../expressions/temporaries.ts";
import { mangleFunction } from "../mangle.ts";
import { pureMethod } from "./virtuals.ts";

interface Variant {
  readonly linkName: string;
  readonly type?: types.FunctionType;
  /** Returns the expressions that the variant evaluates in turn. The last one is its result. */
  call(self: Expr, given: Expr[], span: Span): Expr[];
  readonly isDefinedHere?: () => boolean;
}

/** Declares a function that the ABI derives from another, and defines it when it is needed. */
export function variantOf(
  sema: Sema,
  original: FunctionSymbol,
  { linkName, type = original.type, call, isDefinedHere }: Variant,
): FunctionSymbol {
  const existing = sema.cppState.generated.get(linkName);
  if (existing?.kind === "function") return existing;
  register(sema, original);
  const linkage = original.linkage === "internal" ? "internal" : "shared";
  const symbol: FunctionSymbol = {
    ...original,
    type,
    linkName,
    linkage,
    used: false,
    definition: undefined,
    implicit: true,
  };
  const build = (parameters: Variable[], span: Span): Stmt[] => {
    const steps: Stmt[] = [];
    const value = forwardedParameters(sema, parameters, ([self, ...given]) => {
      const all = call(self, given, span);
      steps.push(...all.slice(0, -1).map((expr) => expressionStatement(expr)));
      return all[all.length - 1];
    });
    return [...steps, { kind: "return", span, value }];
  };
  const define = (): void => {
    if (!isDefinedHere || isDefinedHere()) sema.cppRecursion.synthesize(sema, symbol, build);
  };
  const { home, role, key, signature, flags } = about(original);
  functions.set(symbol, {
    home,
    role,
    key,
    signature,
    defaults: [],
    flags: INLINE | (flags & CONSTEXPR),
    define,
    isVariant: true,
  });
  sema.cppState.generated.set(linkName, symbol);
  return symbol;
}

/**
 * Tests whether a constructor or destructor has distinct base-object and complete-object forms. Its own symbol is then
 * the complete-object one.
 */
export function hasBaseVariant(symbol: FunctionSymbol): boolean {
  const { role, home } = about(symbol);
  return (role === "constructor" || role === "destructor") && home.sharesBases === true;
}

function withTables({ result, parameters, variadic }: types.FunctionType): types.FunctionType {
  return types.functionOf(result, parameters.toSpliced(1, 0, types.voidPointerType), variadic);
}

/** Declares the function that holds the body for both forms of a constructor or destructor. */
export function sharedBodyOf(sema: Sema, symbol: FunctionSymbol): FunctionSymbol {
  const info = about(symbol);
  register(sema, symbol);
  const linkage = symbol.linkage === "shared" ? "shared" : "internal";
  const shared: FunctionSymbol = {
    ...symbol,
    type: withTables(symbol.type),
    linkName: `${symbol.linkName}.body`,
    linkage,
    used: true,
  };
  functions.set(shared, { ...info, define: undefined, defaulted: false, isVariant: true });
  sema.symbols.push(shared);
  info.sharedBody = shared;
  return shared;
}

/** Returns the base-object constructor or destructor of a class with virtual bases. Its second parameter is the VTT. */
export function baseVariant(sema: Sema, symbol: FunctionSymbol): FunctionSymbol {
  const info = about(symbol);
  register(sema, symbol);
  return variantOf(sema, symbol, {
    linkName: symbol.linkName.startsWith("_Z") ? mangleFunction(sema, symbol, 2).name : `${symbol.linkName}.base`,
    type: withTables(symbol.type),
    call: (self, given, span) => [
      sema.cppRecursion.callFunction(sema, info.sharedBody ?? symbol, [self, ...given], span),
    ],
    isDefinedHere() {
      ensureDefined(sema, symbol, symbol.span);
      return info.sharedBody !== undefined;
    },
  });
}

/**
 * Returns the complete-object form for a class without virtual bases. It only calls the base-object form, which is the
 * function's own symbol.
 */
function wholeVariant(sema: Sema, symbol: FunctionSymbol): FunctionSymbol {
  return variantOf(sema, symbol, {
    linkName: mangleFunction(sema, symbol, 1).name,
    call: (self, given, span) => [sema.cppRecursion.callFunction(sema, symbol, [self, ...given], span)],
  });
}

export function deletingVariant(sema: Sema, destructor: FunctionSymbol): FunctionSymbol {
  const { type } = ownerOf(about(destructor));
  return variantOf(sema, destructor, {
    linkName: mangleFunction(sema, destructor, 0).name,
    call: (self, _, span) =>
      thenFree(sema, type, sema.cppRecursion.callFunction(sema, destructor, [self], span), () =>
        sema.cppRecursion.deallocate(sema, type, self, integerExpr(sizeOf(type), types.sizeType, span), false),
      ),
  });
}

/** Defines the other symbols that files from other compilers expect beside a member function. */
export function exportVariants(sema: Sema, symbol: FunctionSymbol): void {
  const { role, flags, home } = about(symbol);
  const variants = flags & VIRTUAL && home.owner ? sema.cppRecursion.thunksOf(sema, home.owner, symbol) : [];
  if (role === "constructor" || role === "destructor")
    variants.push((hasBaseVariant(symbol) ? baseVariant : wholeVariant)(sema, symbol));
  if (role === "destructor" && flags & VIRTUAL) variants.push(deletingVariant(sema, symbol));
  for (const variant of variants) {
    if (variant.linkage === "shared") variant.linkage = "weak";
    useFunction(sema, variant, symbol.span);
  }
}

/**
 * Redirects calls into a library to the complete-object constructors and destructors of each class that is not used as
 * a base. The library need not export the base-object ones.
 */
export function callWholeVariants(sema: Sema): void {
  for (const symbol of sema.symbols) {
    if (symbol.kind !== "function" || symbol.definition || !symbol.fromSystemHeader) continue;
    const { role, home, isVariant } = functions.get(symbol) ?? {};
    const isSpecial = role === "constructor" || role === "destructor";
    if (isSpecial && !isVariant && home?.owner && !home.owner.isBase && !pureMethod(home.owner))
      symbol.linkName = mangleFunction(sema, symbol, 1).name;
  }
}
