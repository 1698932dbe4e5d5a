/** The place in a source file that an op stands for. It is the same after the module is printed with locations and read. */
import { encode, locate, type Span } from "../source/text.ts";
import { unquote } from "./literals.ts";
import type { Location, Operation } from "./operation.ts";

export interface Place {
  /** A byte string. */
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

/** The first in a location, which may be a fused one or a call site. */
const SPELLED_PLACE = /("(?:[^"\\]|\\.)*"):(\d+):(\d+)/;

let rename: ((path: string) => string) | undefined;

/** Runs `work`. The places that it asks for name their files as `by` does. */
export function withPathsRenamed<T>(by: (path: string) => string, work: () => T): T {
  rename = by;
  try {
    return work();
  } finally {
    rename = undefined;
  }
}

export function placeOfSpan(span: Span): Place {
  const { file, start } = locate(span);
  const { line, column } = file.position(start);
  return { path: encode(rename?.(file.path) ?? file.path), line, column };
}

export function placeOf(location: Location | undefined): Place | undefined {
  if (!location) return undefined;
  if (location.spelling === undefined) return placeOfSpan(location);
  const [, path, line, column] = SPELLED_PLACE.exec(location.spelling) ?? [];
  return path === undefined ? undefined : { path: unquote(path), line: Number(line), column: Number(column) };
}

/** The op's own place, or else that of the nearest op around it that has one. */
export function nearestPlace(op: Operation): Place | undefined {
  return placeOf(op.location) ?? (op.parent && nearestPlace(op.parent));
}
