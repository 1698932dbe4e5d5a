/** Stops the program when it meets, at run time, a case that we do not support. */
import { placeOfSpan } from "../../../ir/location.ts";
import type { Span } from "../../../source/text.ts";
import { stringLiteral } from "../constants.ts";
import type { Context } from "../context.ts";
import { callRuntime } from "./index.ts";

/** Emits an error stop, which works in device code too. The message is a byte string. */
export function stopWithError(cx: Context, message: string, span: Span): void {
  const { path, line } = placeOfSpan(span);
  const text = `${path}:${line}: ${message}`;
  callRuntime(cx, "StopStatementText", [stringLiteral(cx, text), text.length, true, false]);
}
