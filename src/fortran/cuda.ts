/** CUDA Fortran, which we do not compile. */
import type { FrontEndContext } from "../openacc/front-end.ts";
import { InputError } from "../source/diagnostic.ts";
import type { Span } from "../source/text.ts";

/**
 * Reports CUDA Fortran. A build stops at the first sign of it, since all that follows would be an error too, but the
 * checker continues.
 */
export function refuseCudaFortran(span: Span, what: string, { options, diagnostics }: FrontEndContext): void {
  const message = `${what} is CUDA Fortran, which is not supported; build the project's OpenACC version without it`;
  if (!options.tolerateMissingIncludes) throw new InputError("unsupported", span, message);
  diagnostics.error("unsupported", span, message);
}
