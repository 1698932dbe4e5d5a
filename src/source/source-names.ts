/** Gives the name that the source has for a symbol, for messages. It needs the link name alone, so it serves any module. */
import { decode } from "./text.ts";
import { qualifiedNameIn } from "./cpp-names.ts";

/** Ends the link name of a device symbol that shares an object file with the host's. No source name can have it. */
export const DEVICE_SUFFIX = ".acc";

/** In Flang's scheme, capital letters mark the scopes and then the kind of entity. Fortran's own names have none. */
const FORTRAN_NAME = /^_Q(?:[MSF][^A-Z]*|B\d+)*(?:P|EC?|T|N)([^A-Z]+)$/;

/** C gives a static local variable its function's name and a dot, and a number if that is not enough. */
const STATIC_LOCAL = /^[^.]+\.([A-Za-z_][^.]*)(?:\.\d+)?$/;

/** Ordinary text, such as `solve` for `_QMgridPsolve`, or `Grid::solve` for `_ZN4Grid5solveEi`. */
export function sourceName(symbol: string): string {
  const linkName = symbol.endsWith(DEVICE_SUFFIX) ? symbol.slice(0, -DEVICE_SUFFIX.length) : symbol;
  const name = FORTRAN_NAME.exec(linkName)?.[1] ?? qualifiedNameIn(linkName) ?? STATIC_LOCAL.exec(linkName)?.[1];
  return decode(name ?? linkName);
}
