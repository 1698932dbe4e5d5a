/** Uses of functions. One that is inline or comes from a template is defined only once something needs it. */
import type { Span } from "../../../../source/text.ts";
import { functionExpr, unknownExpr } from "../../../model/build.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { FunctionSymbol } from "../../../model/symbols.ts";
import { hasPlaceholder } from "../../declarations/placeholders.ts";
import { CONSTEXPR, INLINE } from "../../declarations/specifiers.ts";
import { quoted, type Sema } from "../../sema.ts";
import { isNoexcept } from "../statements/exceptions.ts";
import { defineOutOfLine } from "../templates/class-templates.ts";
import { about, functions } from "../entities.ts";
import { mangleFunction } from "../mangle.ts";
import { isClassDefinedElsewhere, readExternalInstances } from "../templates/explicit-instances.ts";
import { instantiating } from "../state.ts";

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

/** Makes a function's definition now, if it can be made and has not been. */
export function ensureDefined(sema: Sema, symbol: FunctionSymbol, span: Span): void {
  const info = functions.get(symbol);
  if (!info || symbol.definition) return;
  const { owner } = info.home;
  const what = (): string => quoted(symbol.qualifiedName);
  if (!info.define && owner?.templated)
    instantiating(sema, info.home, span, what, () => defineOutOfLine(sema, owner, info.key));
  if (!info.define && !owner && !info.cLinkage && !symbol.implicit) defineAsFriend(sema, symbol);
  const { define } = info;
  if (!define || (owner?.templated && !info.instance && isLeftToOthers(sema, symbol))) return;
  info.define = undefined;
  register(sema, symbol);
  instantiating(sema, info.home, span, what, define);
}

/** Whether `extern template` spares this file a definition. An inline one is still made, for the optimizer and for devices. */
export function isLeftToOthers(sema: Sema, symbol: FunctionSymbol): boolean {
  const info = about(symbol);
  if (info.flags & (INLINE | CONSTEXPR) || hasPlaceholder(symbol.type.result)) return false;
  readExternalInstances(sema, symbol.name);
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
    // The newest first, so that instantiation without end soon reaches the limit on its depth.
    const symbol = needed.pop();
    if (!symbol) atEnd.shift()!();
    else {
      cppState.depth = about(symbol).depth!;
      ensureDefined(sema, symbol, about(symbol).neededAt!);
    }
  }
}
