/** The pragmas that GCC or Clang knows. They also ignore any pragma whose first word is not here. */
import { treatmentsByName, type Treatment, type TreatmentRow } from "../source/treatment.ts";

/** `expand` and `keep` hand the pragma to semantics, with and without replacing macros. */
export type PragmaEffect = "expand" | "keep" | "openmp" | "once" | "push_macro" | "pop_macro" | "report";

/** A dot joins the two words of a pragma that is in a namespace. */
export const pragmaRows: readonly TreatmentRow<PragmaEffect>[] = [
  ["acc pack", { effect: "expand" }],
  ["omp", { effect: "openmp" }],
  [
    `weak redefine_extname float_control STDC.FP_CONTRACT STDC.FENV_ACCESS GCC.visibility GCC.optimize clang.fp`,
    { effect: "keep" },
  ],
  ["once", { effect: "once" }],
  ["push_macro", { effect: "push_macro" }],
  ["pop_macro", { effect: "pop_macro" }],
  ["GCC.error GCC.warning", { effect: "report" }],
  [
    `message unused region endregion mark GCC.diagnostic GCC.poison GCC.system_header GCC.dependency clang.diagnostic
     clang.poison clang.system_header clang.deprecated clang.final clang.restrict_expansion clang.max_tokens_here
     clang.max_tokens_total clang.unsafe_buffer_usage clang.arc_cf_code_audited clang.include_instead`,
    { harmless: "it bears only on another compiler's messages" },
  ],
  [
    `unroll nounroll unroll_and_jam nounroll_and_jam GCC.unroll GCC.nounroll GCC.novector GCC.target GCC.push_options
     GCC.pop_options GCC.reset_options clang.loop clang.optimize`,
    { harmless: "it bears only on speed or size" },
  ],
  [
    "GCC.ivdep STDC.CX_LIMITED_RANGE clang.assume_nonnull",
    { harmless: "it is a promise that a compiler need not use" },
  ],
  ["comment", { harmless: "at most it names a library, whose absence is a link error" }],
  ["ms_struct scalar_storage_order options align", { refused: "it changes how values are stored" }],
  [
    "STDC.FENV_ROUND STDC.FENV_DEC_ROUND STDC.FLOAT_CONST_DECIMAL64",
    { refused: "it changes how constants are rounded" },
  ],
  ["clang.attribute clang.section", { refused: "it gives attributes to the declarations that follow" }],
  ["clang.module GCC.pch_preprocess", { refused: "it brings in precompiled declarations" }],
];

const byName = treatmentsByName(pragmaRows);

const FOREIGN = { harmless: "GCC and Clang ignore it too, as the standards say they must" };

/** Looks up a pragma. The treatment is undefined for an unknown pragma in a known namespace. */
export function pragmaTreatment(first: string, second = ""): [name: string, Treatment<PragmaEffect> | undefined] {
  if (/^(?:STDC|GCC|clang)$/.test(first)) return [`${first} ${second}`.trim(), byName.get(`${first}.${second}`)];
  return [first, byName.get(first) ?? FOREIGN];
}
