/** What a language and its `-std=` mean to the preprocessor. */
import { type CpuTarget, type CpuTargetName } from "../source/cpu-targets.ts";
import { UsageError } from "../source/failure.ts";
import type { SourceOptions } from "../source/options.ts";
import { splicePatterns } from "./source.ts";

export interface Dialect extends Pick<SourceOptions, "openmp" | "openacc" | "isNvidiaDialect" | "optimizes"> {
  readonly target: CpuTargetName;
  readonly signedChar: boolean;
  readonly cpp: boolean;
  /** Whether this is Fortran's preprocessor, which has no `//` comments and no escapes in literals. */
  readonly traditional: boolean;
  /** Whether GNU's extensions are off, as with `-std=c11`. */
  readonly strict: boolean;
  /** The value of `__STDC_VERSION__` or `__cplusplus`, or 0 for C89. */
  readonly version: number;
  readonly digitSeparators: boolean;
  readonly splices: RegExp;
}

const cVersions: Readonly<Record<string, number>> = {
  89: 0,
  90: 0,
  99: 199901,
  "9x": 199901,
  11: 201112,
  "1x": 201112,
  17: 201710,
  18: 201710,
  23: 202311,
  "2x": 202311,
};

const cppVersions: Readonly<Record<string, number>> = {
  98: 199711,
  "03": 199711,
  11: 201103,
  "0x": 201103,
  14: 201402,
  "1y": 201402,
  17: 201703,
  "1z": 201703,
  20: 202002,
  "2a": 202002,
  23: 202302,
  "2b": 202302,
  26: 202400,
  "2c": 202400,
};

/**
 * Returns the dialect that the options select. A standard of another language is ignored, since one command may compile
 * several.
 */
export function dialectOf(options: SourceOptions, target: CpuTarget): Dialect {
  const { language, standard = "", openmp, openacc = true, isNvidiaDialect, optimizes } = options;
  const { signedChar = target.hasSignedChar } = options;
  const switches = { target: target.name, signedChar, openmp, openacc, isNvidiaDialect, optimizes };
  if (language === "fortran") {
    return {
      cpp: false,
      traditional: true,
      strict: true,
      version: 0,
      digitSeparators: false,
      splices: splicePatterns[options.fixedForm ? "fixedForm" : "freeForm"],
      ...switches,
    };
  }
  const cpp = language === "c++";
  const [, family, plusses, year] =
    /^(c|gnu)(\+\+)?(\w\w)$/.exec(standard.replace(/^iso9899:\d\d(?=\d\d$)/, "c")) ?? [];
  const named: number | undefined = (plusses ? cppVersions : cVersions)[year];
  if (named === undefined && !/^(?:|f\d+|gnu|legacy)$/.test(standard))
    throw new UsageError(`unknown standard in '-std=${standard}'`);
  const applies = named !== undefined && cpp === Boolean(plusses);
  const version = applies ? named : (cpp ? cppVersions : cVersions)[17];
  const strict = applies && family === "c";
  const trigraphs = strict && version < (cpp ? cppVersions[17] : cVersions[23]);
  const digitSeparators = version >= (cpp ? cppVersions[14] : cVersions[23]);
  return {
    cpp,
    traditional: false,
    strict,
    version,
    digitSeparators,
    splices: splicePatterns[trigraphs ? "trigraphs" : "plain"],
    ...switches,
  };
}
