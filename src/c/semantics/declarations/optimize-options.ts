/** Applies the GCC options that the pragma or the attribute `optimize` lists. */
import { spanText, type Span } from "../../../source/text.ts";
import type { Liberty } from "../../model/symbols.ts";
import type { Sema } from "../sema.ts";

/** GCC's options that may be set for one function, and that do more than choose among optimizations. */
const FORBIDDING_OPTIONS = new Map<string, Liberty>([
  ["no-strict-aliasing", "strict-aliasing"],
  ["fp-contract=off", "fp-contract"],
  ["wrapv", "strict-overflow"],
  ["no-strict-overflow", "strict-overflow"],
  ["rounding-math", "fp-folding"],
  ["trapping-math", "fp-folding"],
  ["signaling-nans", "fp-folding"],
]);
const REFUSED_OPTION =
  /^(?:trapv|short-enums|short-wchar|pack-struct.*|single-precision-constant|non-call-exceptions)$/;

/** Acts on the options that the pragma or the attribute `optimize` lists. */
export function applyOptimizeOptions(sema: Sema, span: Span): void {
  for (const written of spanText(span).match(/[\w=-]+/g) ?? []) {
    const option = written.replace(/^-f/, "");
    const liberty = FORBIDDING_OPTIONS.get(option);
    if (liberty) sema.forbidden.add(liberty);
    if (REFUSED_OPTION.test(option)) sema.unsupported(span, `the option '${option}' in 'optimize'`);
  }
}
