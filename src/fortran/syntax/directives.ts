/** How Fortran spells directives. */
import type { DirectiveSyntax } from "../../openacc/scanner.ts";

export const directiveSyntax: DirectiveSyntax = {
  ignoresCase: true,
  blanksOptional: true,
  backslashEscapes: false,
  reductionOperators: {
    "+": "add",
    "-": "add",
    "*": "mul",
    max: "max",
    min: "min",
    iand: "iand",
    ior: "ior",
    ieor: "xor",
    ".and.": "land",
    ".or.": "lor",
    ".eqv.": "eqv",
    ".neqv.": "neqv",
  },
};
