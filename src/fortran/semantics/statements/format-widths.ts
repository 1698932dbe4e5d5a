/** DEC's default widths, for the edit descriptors of a constant format that have none, as in `(i, f)`. */
import type { Expr, ListItem, Type } from "../../model/index.ts";
import { text } from "../constants/index.ts";
import type { Names } from "../scope.ts";
import { tokensOf } from "./format-tokens.ts";

const INTEGER_WIDTHS: Readonly<Record<number, string>> = { 1: "7", 2: "7", 4: "12", 8: "23", 16: "44" };
const REAL_WIDTHS: Readonly<Record<number, string>> = { 4: "15.7", 8: "25.16" };

/** The letters may start with a descriptor that needs no comma after it, as in `1pe`. */
const NEEDS_WIDTH = /^[px]?(?:[ibozfdgl]|e[ns]?)$/;

function typesOf(items: readonly ListItem[]): Type[] {
  return items.flatMap((item) => (item.kind === "implied-do" ? typesOf(item.items) : item.type));
}

/** The width for an item of a type, or undefined if the descriptor is not for that type. */
function widthFor(descriptor: string, type: Type): string | undefined {
  if (type.category === "integer") return /^[ibozg]$/.test(descriptor) ? INTEGER_WIDTHS[type.kind] : undefined;
  if (type.category === "logical") return /^[lg]$/.test(descriptor) ? "2" : undefined;
  const isReal = type.category === "real" || type.category === "complex";
  return isReal && /^[defg]/.test(descriptor) ? REAL_WIDTHS[type.kind] : undefined;
}

/** Finds each edit descriptor that has no width, and returns its letters and where it ends. */
function withoutWidths(format: string): { end: number; descriptor: string }[] {
  return [...tokensOf(format)].flatMap(({ end, bareLetters = "" }) =>
    NEEDS_WIDTH.test(bareLetters) ? { end, descriptor: bareLetters.replace(/^[px]/, "") } : [],
  );
}

export function withDefaultWidths(format: Expr, items: readonly ListItem[], scope: Names): Expr {
  if (format.kind !== "constant" || typeof format.value !== "string") return format;
  let written = format.value;
  const missing = withoutWidths(written);
  if (missing.length === 0) return format;
  scope.diagnostics.extension(format.span, `the edit descriptor '${missing[0].descriptor}' has no width`);
  const types = typesOf(items);
  const hasComponents = types.some(({ category }) => category === "derived");
  for (const { end, descriptor } of missing.toReversed()) {
    const widths = new Set(types.flatMap((type) => widthFor(descriptor, type) ?? []));
    if (widths.size > 1 || hasComponents)
      return scope.unsupported(
        format.span,
        `'${descriptor}' with no width, for items of several kinds or a derived type,`,
      );
    written = written.slice(0, end) + [...widths].join("") + written.slice(end);
  }
  return text(written, format.span);
}
