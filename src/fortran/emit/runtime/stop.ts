/** Stops the program for what turns out, as it runs, to be beyond us. */
import { placeOfSpan } from "../../../ir/location.ts";
import type { Span } from "../../../source/text.ts";
import { stringLiteral } from "../constants.ts";
import type { Context } from "../context.ts";
import { callRuntime } from "./index.ts";

/** Device code may do this too. The message is a byte string. */
export function stopWithError(cx: Context, message: string, span: Span): void {
  const { path, line } = placeOfSpan(span);
  const text = `${path}:${line}: ${message}`;
  callRuntime(cx, "StopStatementText", [stringLiteral(cx, text), text.length, true, false]);
}
