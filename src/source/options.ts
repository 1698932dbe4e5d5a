/** How to read one source file. */
import type { CpuTargetName, FloatException } from "./cpu-targets.ts";

export type Language = "c" | "c++" | "fortran";

/** A `-D`, or a `-U` if there is no value. The name of a function-like macro includes its parameters. */
export interface MacroSetting {
  readonly name: string;
  readonly value?: string;
}

export const visibilities = ["default", "hidden", "protected", "internal"] as const;
export type Visibility = (typeof visibilities)[number];

export const initialReals = ["zero", "inf", "-inf", "nan", "snan"] as const;

/** The flags that hold for a whole program if they are given for one of its files, or for its link. */
export const programSettings = [
  /** `-fmanaged-memory` */
  "managesMemory",
  /** `-funified-memory` */
  "unifiesMemory",
  /** `-gpu=zeroinit` */
  "zeroesDeviceMemory",
  /** `-Mflushz` */
  "flushesToZero",
  /** `-Mdaz` */
  "readsDenormalsAsZero",
] as const;
export type ProgramSetting = (typeof programSettings)[number];
export type ProgramSettings = { readonly [Name in ProgramSetting]?: boolean };

export interface SourceOptions extends ProgramSettings {
  readonly language: Language;
  /** `--target`. Without it, the target is the environment's host. */
  readonly target?: CpuTargetName;
  /** `--sysroot`: the folder that stands for `/` in the paths of the target's headers and libraries. */
  readonly sysroot?: string;
  /** `-fsigned-char` or `-funsigned-char`. Without either, the target decides. */
  readonly signedChar?: boolean;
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
  /** `-nostdinc++`. */
  readonly omitsStandardLibrary?: boolean;
  /** `-include`. */
  readonly forcedIncludes?: readonly string[];
  /** `-imacros`: read before those, for their macros alone. */
  readonly macroIncludes?: readonly string[];
  /** Whether an include or a module that is not found is only a warning, so that a checker can read on. */
  readonly tolerateMissingIncludes?: boolean;
  /** The macros to define and undefine, in command-line order. */
  readonly macros: readonly MacroSetting[];
  /** `-fpreprocessed`: the macros have been replaced already, so none is predefined or taken from the command line. */
  readonly preprocessed?: boolean;
  /** Whether OpenACC's directives are compiled, as they are by default. */
  readonly openacc?: boolean;
  /** Whether a pass is to check each access, so that Fortran must give it the loops of `where` and `forall`. */
  readonly checksAccesses?: boolean;
  /** `-acc=sync`. */
  readonly ignoresAsync?: boolean;
  /** `-fnvidia-dialect`. */
  readonly isNvidiaDialect?: boolean;
  /** Whether an `-O` above zero was given. */
  readonly optimizes?: boolean;
  /** `-ffile-prefix-map`. The first that a path starts with applies. */
  readonly renamedFolders?: readonly (readonly [old: string, name: string])[];
  /** Which of OpenMP's directives are compiled, if any. */
  readonly openmp?: "all" | "simd";
  /** Set if a compilation database gives the file a flag that we refuse: the error. */
  readonly refusal?: string;
  /** C and C++: whether accesses of different types are taken not to overlap, as they are by default. */
  readonly strictAliasing?: boolean;
  /** `-fwrapv`. */
  readonly wraps?: boolean;
  /** Whether a product may be fused with a sum, as it may by default. */
  readonly contracts?: boolean;
  /** False under `-fno-exceptions`. */
  readonly exceptions?: boolean;
  /** `-frounding-math`, which is C's `#pragma STDC FENV_ACCESS ON` throughout. */
  readonly accessesFloatEnvironment?: boolean;
  /** That of the definitions to which the source gives none. */
  readonly visibility?: Visibility;
  /** C and C++: `-fcommon`, `-fshort-enums`, `-fpack-struct` and `-fsingle-precision-constant`. */
  readonly commonSymbols?: boolean;
  readonly shortEnums?: boolean;
  readonly packing?: number;
  readonly singleConstants?: boolean;
  /** Fortran only: whether the C preprocessor runs first. */
  readonly preprocess?: boolean;
  /** Fortran only. */
  readonly fixedForm?: boolean;
  /** Fortran only: the last column of fixed form, if not `FIXED_LINE_LENGTH`. */
  readonly fixedLineLength?: number;
  /** Fortran only: whether default real and complex, or default integer and logical, have kind 8. */
  readonly defaultReal8?: boolean;
  readonly defaultInteger8?: boolean;
  /** Fortran only: whether double precision keeps kind 8 when default real has it too. */
  readonly defaultDouble8?: boolean;
  /** Fortran only: whether `real` and `cmplx` give kind 8 unless told otherwise. */
  readonly convertsToReal8?: boolean;
  /** Fortran only: `-fbackslash`. */
  readonly hasEscapes?: boolean;
  /** Fortran only: `-fimplicit-none` and `-fd-lines-as-code`. */
  readonly implicitNone?: boolean;
  readonly debugLines?: boolean;
  /** Fortran only: what local variables start with, by type, and whether their components do too. */
  readonly initialInteger?: string;
  readonly initialReal?: (typeof initialReals)[number];
  readonly initialLogical?: boolean;
  readonly initialCharacter?: number;
  readonly initializesComponents?: boolean;
  /** The floating-point exceptions that stop the program, if there are any. */
  readonly traps?: readonly FloatException[];
  /** Fortran only: `-fno-automatic` and `-finit-local-zero`. */
  readonly savesLocals?: boolean;
  readonly zeroesLocals?: boolean;
  /** Fortran only: whether a main program's unformatted files are big-endian. */
  readonly bigEndian?: boolean;
  /** Fortran only: whether gfortran's module files are read, as they are by default. */
  readonly gfortranModules?: boolean;
  /** Fortran only: whether `do concurrent` runs on the device. */
  readonly offloadsConcurrent?: boolean;
  /** `-J`: where Fortran module files are written, and also looked for. */
  readonly moduleFolder?: string;
}

export const FIXED_LINE_LENGTH = 72;

/** Where Fortran looks for includes and module files. */
export function searchedFolders({ includeFolders, systemFolders = [], lastFolders = [] }: SourceOptions): string[] {
  return [...includeFolders, ...systemFolders, ...lastFolders];
}

export function renamedPath(path: string, { renamedFolders = [] }: Pick<SourceOptions, "renamedFolders">): string {
  const [old, name] = renamedFolders.find(([each]) => path.startsWith(each)) ?? ["", ""];
  return name + path.slice(old.length);
}

/** The column after which a line is cut. */
export function lastColumnOf({ fixedForm, fixedLineLength = FIXED_LINE_LENGTH }: SourceOptions): number {
  return fixedForm ? fixedLineLength : Infinity;
}
