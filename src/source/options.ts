/** How to read one source file. */

export type Language = "c" | "c++" | "fortran";

/** A `-D`, or a `-U` if there is no value. The name of a function-like macro includes its parameters. */
export interface MacroSetting {
  readonly name: string;
  readonly value?: string;
}

export interface SourceOptions {
  readonly language: Language;
  /** What follows `-std=`. */
  readonly standard?: string;
  /** `-I`, for includes and Fortran module files. */
  readonly includeFolders: readonly string[];
  /** `-isystem`: searched after `-I`. */
  readonly systemFolders?: readonly string[];
  /** `-iquote`: searched first, for names in quotes only. */
  readonly quoteFolders?: readonly string[];
  /** `-idirafter`: searched last. */
  readonly lastFolders?: readonly string[];
  /** `-include`. */
  readonly forcedIncludes?: readonly string[];
  /** `-imacros`: read before those, for their macros alone. */
  readonly macroIncludes?: readonly string[];
  /** Whether an include or a module that is not found is only a warning, so that a checker can read on. */
  readonly tolerateMissingIncludes?: boolean;
  /** In command-line order. */
  readonly macros: readonly MacroSetting[];
  /** Fortran only: whether the C preprocessor runs first. */
  readonly preprocess?: boolean;
  /** Fortran only. */
  readonly fixedForm?: boolean;
  /** Fortran only: the last column of fixed form, if not `FIXED_LINE_LENGTH`. */
  readonly fixedLineLength?: number;
  /** Fortran only: whether default real and complex, or default integer and logical, have kind 8. */
  readonly defaultReal8?: boolean;
  readonly defaultInteger8?: boolean;
  /** Fortran only: `-fno-automatic` and `-finit-local-zero`. */
  readonly savesLocals?: boolean;
  readonly zeroesLocals?: boolean;
  /** Fortran only: whether a main program's unformatted files are big-endian. */
  readonly bigEndian?: boolean;
  /** Fortran only: whether gfortran's module files are read. */
  readonly gfortranModules?: boolean;
  /** Fortran only: whether `do concurrent` runs on the device. */
  readonly offloadsConcurrent?: boolean;
  /** `-J`: where Fortran module files are written, and also looked for. */
  readonly moduleFolder?: string;
}

export const FIXED_LINE_LENGTH = 72;

/** The column after which a line is cut. */
export function lastColumnOf({ fixedForm, fixedLineLength = FIXED_LINE_LENGTH }: SourceOptions): number {
  return fixedForm ? fixedLineLength : Infinity;
}
