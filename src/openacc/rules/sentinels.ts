/** Warns of a line that would be a directive but for a slip in its sentinel, since compilers pass over it in silence. */
import { Diagnostics } from "../../source/diagnostic.ts";
import { decode, spanText } from "../../source/text.ts";
import { replacing } from "../fixes.ts";
import type { Outline } from "../outline.ts";
import { parseDirective } from "../parse.ts";

export function checkSentinels({ conventions, lookalikes }: Outline, diagnostics: Diagnostics): void {
  for (const { sentinel, meant, rest } of lookalikes) {
    // Prose that merely starts with a directive's name does not parse.
    if (!parseDirective(rest, conventions.syntax, new Diagnostics())?.valid) continue;
    diagnostics.report({
      rule: "mistyped-sentinel",
      severity: "warning",
      span: sentinel,
      message: `this line is ignored, because it has '${decode(spanText(sentinel))}' for '${meant}'`,
      fix: replacing(sentinel, meant, false),
    });
  }
}
