/**
 * Records the uses of functions, and says which may throw. One that is inline or comes from a template is defined only
 * once something needs it.
 */
import type { Span } from "../../../../source/text.ts";
import { functionExpr, unknownExpr } from "../../../model/build.ts";
import { directCallee, virtualMethod, type Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { walk, type ModelNode } from "../../../model/walk.ts";
import { integerValue } from "../../constants/evaluate.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { CONSTEXPR, INLINE } from "../../declarations/specifiers.ts";
import { truthOf } from "../../expressions/conversions.ts";
import { fullExpression } from "../../expressions/expressions.ts";
import { quoted, type Sema } from "../../sema.ts";
import { isClassDefinedElsewhere, needsDestruction } from "../classes/members.ts";
import { about, classOf, functions } from "../entities.ts";
import { mangleFunction } from "../mangle.ts";
import { apart, instantiating, tentatively } from "../state.ts";

/** Gives a function its link name, and a place in the unit. */
export function register(sema: Sema, symbol: FunctionSymbol): void {
  const info = about(symbol);
  if (info.registered) return;
  info.registered = true;
  if (!info.cLinkage && symbol.linkName === "") {
    const { name, internal } = mangleFunction(sema, symbol);
    symbol.linkName = name;
    if (internal) symbol.linkage = "internal";
  }
  sema.symbols.push(symbol);
}

function defineAsFriend(sema: Sema, { name, fromSystemHeader }: FunctionSymbol): void {
  for (const { record, node } of fromSystemHeader ? sema.cppState.libraryClasses : []) {
    if (record.instantiate && node.text.includes("friend") && node.text.includes(name)) record.instantiate();
  }
}

/** Instantiates a function's definition now, if one is available and has not been analysed. */
export function ensureDefined(sema: Sema, symbol: FunctionSymbol, span: Span): void {
  const info = functions.get(symbol);
  if (!info || symbol.definition) return;
  const { owner } = info.home;
  const what = (): string => quoted(symbol.qualifiedName);
  if (!info.define && owner?.templated)
    instantiating(sema, info.home, span, what, () => sema.cppRecursion.defineOutOfLine(sema, owner, info.key));
  if (!info.define && !owner && !info.cLinkage && !symbol.implicit) defineAsFriend(sema, symbol);
  const { define } = info;
  if (!define || (owner?.templated && !info.instance && isLeftToOthers(sema, symbol))) return;
  info.define = undefined;
  register(sema, symbol);
  instantiating(sema, info.home, span, what, define);
}

/**
 * Tests whether `extern template` lets this file skip a definition. An inline function is still defined, for the
 * optimizer and for devices.
 */
export function isLeftToOthers(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = about(symbol);
  if (info.flags & (INLINE | CONSTEXPR) || hasPlaceholder(symbol.type.result)) return false;
  sema.cppRecursion.readExternalInstances(sema, symbol.name);
  return info.isDefinedElsewhere ?? (!info.instance && isClassDefinedElsewhere(info.home.owner));
}

export function useFunction(sema: Sema, symbol: FunctionSymbol, span: Span): void {
  const info = functions.get(symbol);
  if (info && hasPlaceholder(symbol.type.result)) ensureDefined(sema, symbol, span);
  if (sema.frame.unevaluated || (symbol.used && (!info || info.neededAt))) return;
  symbol.used = true;
  if (!info) return;
  // An error is best shown from the user's own code.
  info.neededAt = sema.inLibrary(span) ? (sema.cppState.instantiating[0]?.span ?? span) : span;
  info.depth = sema.cppState.depth;
  if (info.role === "destructor") isNoexcept(sema, symbol);
  register(sema, symbol);
  sema.cppState.needed.push(symbol);
}

export function functionValue(sema: Sema, symbol: FunctionSymbol, span: Span): Expr {
  if (about(symbol).deleted) return sema.mistyped(span, `${quoted(symbol.qualifiedName)} is deleted`);
  useFunction(sema, symbol, span);
  if (!hasPlaceholder(symbol.type.result)) return functionExpr(symbol, span);
  if (!symbol.definition)
    sema.error("type", span, `${quoted(symbol.qualifiedName)} is used before its result's type has been deduced`);
  return unknownExpr(span);
}

/** Defines every function that has been used, and those that these use. */
export function defineNeeded(sema: Sema): void {
  const { cppState } = sema;
  const { needed, atEnd } = cppState;
  while (needed.length > 0 || atEnd.length > 0) {
    // The newest is taken first, so that an endless instantiation soon reaches the limit on depth.
    const symbol = needed.pop();
    if (symbol) {
      const { depth = 0, neededAt = symbol.span } = about(symbol);
      cppState.depth = depth;
      ensureDefined(sema, symbol, neededAt);
    } else atEnd.shift()?.();
  }
}

/** Tests whether a function is declared not to throw. The first call evaluates the condition after its `noexcept`. */
export function isNoexcept(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = functions.get(symbol);
  const condition = info?.noexceptIf;
  if (condition) {
    info.noexceptIf = undefined;
    const read = (): bigint | undefined => integerValue(sema, truthOf(sema, fullExpression(sema, condition.node)));
    symbol.noThrow = apart(sema, condition.scope, () => tentatively(sema, read)) === 1n;
  }
  if (info?.role === "destructor" && !info.hasNoexcept && info.home.owner?.type.record.complete) {
    // Without a specification, a destructor may throw if that of a base or a member may.
    info.hasNoexcept = true;
    symbol.noThrow = info.home.owner.type.record.fields.every(({ type }) => {
      const part = needsDestruction(type) ? classOf(types.innermostElement(type)) : undefined;
      return !part || isNoexcept(sema, sema.cppRecursion.destructorOf(sema, part));
    });
  }
  return symbol.noThrow === true;
}

/** Returns the type of a non-member function as the program sees it. Since C++17, `noexcept` is part of that type. */
export function typeOfFunction(sema: Sema, symbol: FunctionSymbol): types.FunctionType {
  const isPromised = functions.get(symbol)?.hasNoexcept && sema.isCpp17;
  return isPromised && isNoexcept(sema, symbol)
    ? types.withSuffix(symbol.type, { ...types.NO_SUFFIX, noThrow: true })
    : symbol.type;
}

/**
 * Tests whether code calls only functions that are declared not to throw. A defaulted function throws only if what it
 * calls does.
 */
export function cannotThrow(sema: Sema, code: ModelNode): boolean {
  let safe = true;
  walk(code, (part) => {
    if (part.kind !== "call" || !safe) return safe;
    const symbol = directCallee(part);
    const method = symbol ?? virtualMethod(part);
    if (part.signature.suffix?.noThrow === true || (method && isNoexcept(sema, method))) return true;
    const defaulted = symbol && functions.get(symbol)?.defaulted ? symbol : undefined;
    if (defaulted) ensureDefined(sema, defaulted, part.span);
    safe = defaulted?.definition !== undefined && cannotThrow(sema, defaulted.definition.body);
    return safe;
  });
  return safe;
}
