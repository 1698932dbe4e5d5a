/** Merges the declarations of one variable or function into one symbol (C17 6.2.2), and decides its visibility. */
import type { Visibility } from "../../../source/options.ts";
import type { Span } from "../../../source/text.ts";
import type { Variable } from "../../model/symbols.ts";
import { quoted, type Sema } from "../sema.ts";
import type { Attributes } from "./attributes.ts";
import { compatible } from "./compatibility.ts";
import type { Declared } from "./declarations.ts";
import { EXTERN, REGISTER, STATIC } from "./specifiers.ts";
import { newFunction, type Linked } from "./symbols.ts";

/**
 * Returns the symbol that a declaration with linkage redeclares. Returns undefined, after reporting any conflict,
 * if it needs a new symbol.
 */
export function earlierSymbol(sema: Sema, { name, type, flags }: Declared): Linked | undefined {
  const { text } = name;
  const earlier = sema.linked.get(text);
  if (!earlier) return undefined;
  if (earlier.kind === "function" && earlier.implicit && type.kind === "function") return earlier;
  if ((earlier.kind === "function") !== (type.kind === "function") || !compatible(earlier.type, type)) {
    if (earlier.kind === "variable" || !earlier.implicit) {
      sema.redeclared(
        name,
        `${quoted(text)} is declared as ${quoted(type)}, but was ${quoted(earlier.type)}`,
        earlier.span,
      );
    }
    sema.scope.names?.delete(text);
    return undefined;
  }
  const internal = earlier.linkage === "internal";
  if (flags & STATIC ? !internal : internal && earlier.kind === "variable" && !(flags & EXTERN)) {
    sema.redeclared(name, `${quoted(text)} is static in only one of its declarations`, earlier.span);
  }
  return earlier;
}

export function applyLinkAttributes(symbol: Linked, attributes: Attributes): void {
  const { weak, weakref, used, asmLabel, alias, section, aligned, visibility } = attributes;
  if (weak || weakref) symbol.linkage = "weak";
  if (used) Object.assign(symbol, { used: true, retained: true });
  if (asmLabel !== undefined) symbol.linkName = asmLabel;
  // A weak reference is another declaration of its target, and defines nothing.
  if (alias !== undefined) symbol[weakref ? "linkName" : "alias"] = alias;
  if (section !== undefined) symbol.section = section;
  if (aligned) symbol.alignment = Math.max(symbol.alignment ?? 1, aligned);
  if (visibility) symbol.visibility = visibility;
}

/** Applies the attributes of any variable but a parameter. */
export function applyVariableAttributes(sema: Sema, variable: Variable, { name, flags, attributes }: Declared): void {
  if (flags & REGISTER && attributes.asmLabel !== undefined) sema.unsupported(name, "a variable in a named register");
  if (variable.storage === "automatic") {
    variable.alignment = attributes.aligned;
    return;
  }
  applyLinkAttributes(variable, attributes);
  variable.common ??= attributes.common;
  variable.priority ??= attributes.initializedAt;
  if (variable.linkage === "external" && sema.pragmas.weak.has(variable.linkName)) variable.linkage = "weak";
  if (!variable.owner) variable.visibility ??= visibilityAround(sema, name);
}

/**
 * Returns the visibility of the innermost class or namespace that has the attribute, or else that of `#pragma GCC
 * visibility`.
 */
function visibilityAround(sema: Sema, { start }: Span): Visibility | undefined {
  let innermost: Sema["visibleScopes"][number] | undefined;
  for (const scope of sema.visibleScopes) {
    const holds = scope.span.start <= start && start < scope.span.end;
    if (holds && scope.span.start >= (innermost?.span.start ?? 0)) innermost = scope;
  }
  return innermost?.visibility ?? sema.pragmas.visibility.at(start);
}

/** Every library must share the program's `operator new` and `operator delete`. */
const ALLOCATION = /^_Z(?:n[wa]|d[la])/;

function visibilityOf(sema: Sema, symbol: Linked): Visibility | undefined {
  if (symbol.visibility) return symbol.visibility;
  const leader = symbol.kind === "variable" ? (symbol.guards ?? symbol.owner) : undefined;
  if (leader) return visibilityOf(sema, leader);
  const isDefined = (symbol.alias ?? (symbol.kind === "function" ? symbol.definition : symbol.data)) !== undefined;
  if (!isDefined || ALLOCATION.test(symbol.linkName)) return undefined;
  const first = symbol.kind === "function" ? symbol.declared : symbol.span;
  const given = visibilityAround(sema, first) ?? visibilityAround(sema, symbol.span);
  // The whole program must share the state of our C++ library.
  return given ?? (sema.cpp && sema.inLibrary(symbol.span) ? undefined : sema.context.options.visibility);
}

/** `#pragma weak` may stand before or after what it names, and may make an alias that nothing declares. */
function applyWeakPragmas(sema: Sema): void {
  if (sema.pragmas.weak.size === 0) return;
  const byLinkName = new Map(sema.symbols.map((symbol) => [symbol.linkName, symbol]));
  for (const [name, { span, target }] of sema.pragmas.weak) {
    const symbol = byLinkName.get(name);
    if (symbol?.linkage === "external") symbol.linkage = "weak";
    if (target === undefined) continue;
    const original = byLinkName.get(target);
    if (symbol) symbol.alias = target;
    else if (original?.kind === "function") {
      sema.symbols.push({ ...newFunction(sema, name, original.type, span), linkage: "weak", alias: target });
    } else if (original) {
      const alias = sema.newVariable(name, original.type, span, original.storage);
      sema.symbols.push({ ...alias, linkage: "weak", alias: target });
    } else if (!sema.incomplete) sema.error("undeclared", span, `${quoted(target)} is not declared`);
  }
}

/** Decides the properties of symbols that depend on the whole unit. */
export function finishLinkage(sema: Sema): void {
  applyWeakPragmas(sema);
  for (const symbol of sema.symbols) {
    if (symbol.linkage === "internal") continue;
    symbol.visibility = visibilityOf(sema, symbol);
    symbol.linkName = sema.pragmas.renamed.get(symbol.linkName) ?? symbol.linkName;
    if (symbol.kind === "function") continue;
    const isTentative = !sema.cpp && symbol.data !== undefined && !sema.initialized.has(symbol);
    const isPlain = symbol.linkage === "external" && symbol.storage === "static" && symbol.section === undefined;
    symbol.common = isTentative && isPlain && (symbol.common ?? sema.context.options.commonSymbols);
  }
}
