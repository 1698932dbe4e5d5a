/** The standard wants a device version of all that device code calls, even where a constant condition rules the call out. */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { walkOutline, type Definition } from "../outline.ts";
import { computeKind } from "./context.ts";

export function checkDeadCalls({ procedure, body }: Definition, diagnostics: Diagnostics): void {
  walkOutline(body, (node, around) => {
    if (node.kind !== "dead-call" || node.callee.origin !== "program" || node.callee.routines.length > 0) return;
    if (procedure.routines.length > 0 || around.some((each) => each.kind === "construct" && computeKind(each)))
      diagnostics.extension(node.span, `'${node.callee.name}' has no 'routine' directive, but this call is never made`);
  });
}
