/** The directives that Fortran compilers find in comments, other than OpenACC's and OpenMP's. */
import type { Diagnostics } from "../../source/diagnostic.ts";
import { spanText, type Span } from "../../source/text.ts";
import { refusalOf, treatmentsByName, type TreatmentRow } from "../../source/treatment.ts";

/**
 * What we do with a directive. `arguments` is read with the declarations, `form` names the source form of what follows,
 * and `foreign` gets a warning.
 */
type Effect = "arguments" | "attributes" | "form" | "foreign";

const SPEED = { harmless: "it bears only on speed" };

/** The directives after `!GCC$`. gfortran refuses any other, and so do we. */
export const gccRows: readonly TreatmentRow<Effect>[] = [
  ["attributes", { effect: "attributes" }],
  ["unroll ivdep vector novector builtin", SPEED],
];

/** The attributes after `!GCC$ attributes`. */
export const gccAttributeRows: readonly TreatmentRow<Effect>[] = [
  ["no_arg_check", { effect: "arguments" }],
  ["noinline noreturn", SPEED],
  ["deprecated", { harmless: "it bears only on warnings" }],
  ["cdecl stdcall fastcall dllexport dllimport", { harmless: "on our targets it asks for nothing" }],
  ["weak", { refused: "it changes which definition a name stands for" }],
];

/** The directives after `!DIR$` or `!DEC$`. Any other is a comment to gfortran and Flang, and so to us. */
export const dirRows: readonly TreatmentRow<Effect>[] = [
  ["ignore_tkr", { effect: "arguments" }],
  ["fixed free", { effect: "form" }],
  [
    `assume_aligned vector novector unroll nounroll unroll_and_jam nounroll_and_jam ivdep inline forceinline noinline
     inlinealways prefetch loop simd`,
    SPEED,
  ],
  ["if define integer real pack options psect alias freeform nofreeform fixedformlinesize", { effect: "foreign" }],
];

const gccDirectives = treatmentsByName(gccRows);
const gccAttributes = treatmentsByName(gccAttributeRows);
const dirDirectives = treatmentsByName(dirRows);

function checkGcc(name: string, rest: string, line: Span, diagnostics: Diagnostics): void {
  const names = name === "attributes" ? rest.split("::")[0].split(",") : [name];
  for (const each of names.map((written) => written.trim())) {
    const treatment = (name === "attributes" ? gccAttributes : gccDirectives).get(each);
    if (!treatment || "refused" in treatment)
      diagnostics.error("unsupported", line, refusalOf(`'${each}' in a directive for gfortran`, treatment));
  }
}

/** Reports a comment line that another compiler would act on in a way that we do not. */
export function checkCompilerDirective(line: Span, fixedForm: boolean, diagnostics: Diagnostics): void {
  const [, sentinel, name, rest] = /^.(gcc|dir|dec)\$\s*(\w+)([^!]*)/.exec(spanText(line).toLowerCase()) ?? [];
  if (sentinel === undefined) return;
  if (sentinel === "gcc") return checkGcc(name, rest, line, diagnostics);
  const treatment = dirDirectives.get(name);
  const effect = treatment && "effect" in treatment ? treatment.effect : undefined;
  if (effect === "form" && sentinel === "dir" && fixedForm !== (name === "fixed"))
    diagnostics.unsupported(line, "a change of source form within a file");
  if (effect === "foreign" || (name === "attributes" && /^[^:]*\b(?:alias|c|value|reference)\b/.test(rest)))
    diagnostics.extension(line, "Intel's compiler acts on this line; to gfortran, Flang and acclower it is a comment");
}
