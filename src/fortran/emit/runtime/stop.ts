/** Stops the program for what turns out, as it runs, to be beyond us. */
import { encode, locate, type Span } from "../../../source/text.ts";
import { stringLiteral } from "../constants.ts";
import type { Context } from "../context.ts";
import { callRuntime } from "./index.ts";

/** Device code may do this too. The message is a byte string. */
export function stopWithError(cx: Context, message: string, span: Span): void {
  const { file, start } = locate(span);
  const text = `${encode(file.path)}:${file.position(start).line}: ${message}`;
  callRuntime(cx, "StopStatementText", [stringLiteral(cx, text), text.length, true, false]);
}
