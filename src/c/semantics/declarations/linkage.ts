/** Makes the declarations of one variable or function meet in one symbol (C17 6.2.2). */
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { Attributes } from "./attributes.ts";
import { compatible } from "./compatibility.ts";
import type { Declared } from "./declarations.ts";
import { quoted, type Sema } from "../sema.ts";
import { EXTERN, STATIC } from "./specifiers.ts";

type Linked = Variable | FunctionSymbol;

/** The symbol that a declaration with linkage repeats. Undefined, after any error, if it needs a new one. */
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

/** Adds a new symbol with linkage to the unit. */
export function link<T extends Linked>(sema: Sema, symbol: T): T {
  sema.linked.set(symbol.linkName, symbol);
  sema.symbols.push(symbol);
  return symbol;
}

export function applyLinkAttributes(symbol: Linked, { weak, used, asmLabel, alias, section }: Attributes): void {
  if (weak) symbol.linkage = "weak";
  if (used) symbol.used = true;
  if (asmLabel !== undefined) symbol.linkName = asmLabel;
  if (alias !== undefined) symbol.alias = alias;
  if (section !== undefined) symbol.section = section;
}
