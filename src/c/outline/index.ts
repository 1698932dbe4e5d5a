/** The outline of a C or C++ unit, for the OpenACC rules. */
import { distance } from "fastest-levenshtein";
import type { Conventions, Definition, Outline } from "../../openacc/outline.ts";
import { spanText, type Span } from "../../source/text.ts";
import type { TranslationUnit } from "../model/symbols.ts";
import { directiveSyntax } from "../semantics/acc/directives.ts";
import { outlineBody } from "./statements.ts";
import { isFromLibrary, Symbols } from "./symbols.ts";

const arithmetic = ["add", "mul", "land", "lor"] as const;
const ordered = [...arithmetic, "max", "min"] as const;
const bitwise = [...ordered, "iand", "ior", "xor"] as const;

const conventions: Conventions = {
  syntax: directiveSyntax,
  sentinel: "#pragma acc",
  indents: true,
  loopKeyword: "for",
  faultsAtDirective: false,
  privateCounters: false,
  typedPointers: true,
  conditions: ["integer", "logical", "real", "complex", "pointer", "array", "procedure"],
  toleratedConditions: [],
  reductions: { integer: bitwise, logical: bitwise, real: ordered, complex: arithmetic },
  membersAreVariables: false,
  toleratesLocalLinks: false,
  toleratesStatics: false,
};

export function outlineUnit(unit: TranslationUnit): Outline {
  const symbols = new Symbols();
  const directives = unit.directives.map((directive) => symbols.directive(directive));
  for (const { directive, target } of unit.routines) {
    if (target) symbols.procedures.of(target).routines.push(symbols.directive(directive));
  }

  const definitions: Definition[] = [];
  const exports = [];
  for (const symbol of unit.symbols) {
    if (symbol.kind === "variable") {
      if (symbol.data && symbol.linkage === "external") exports.push(symbols.variables.of(symbol));
    } else if (symbol.definition && !isFromLibrary(symbol)) {
      const body = outlineBody(symbol.definition, symbols);
      definitions.push({ procedure: symbols.procedures.of(symbol), isMain: symbol.linkName === "main", body });
    }
  }
  const procedures = [...symbols.procedures.values()];
  const lookalikes = unit.otherPragmas.flatMap(lookalike);
  return {
    conventions,
    definitions,
    procedures,
    directives,
    exports,
    lookalikes,
    incomplete: unit.incomplete,
    mentions: () => symbols.mentions(),
  };
}

/** Recognises a misspelled `#pragma acc`. `pragma` is the text after `#pragma`. */
function lookalike(pragma: Span): Outline["lookalikes"] {
  const [start = "", word = ""] = /^\s*(\w+)/.exec(spanText(pragma)) ?? [];
  if (distance(word.toLowerCase().replace(/^open/, ""), "acc") > 1 || word.toLowerCase() === "gcc") return [];
  const end = pragma.start + start.length;
  return [{ sentinel: { ...pragma, start: end - word.length, end }, meant: "acc", rest: { ...pragma, start: end } }];
}
