/** The flags that Clang, Flang and GCC share, and NVIDIA's spellings of them, from a command line or a compilation database. */
import { UsageError } from "../source/failure.ts";
import type { MacroSetting, SourceOptions } from "../source/options.ts";

/** The options that list folders, in the order that they are searched. */
export const folderLists = ["quoteFolders", "includeFolders", "systemFolders", "lastFolders"] as const;
type PathList = (typeof folderLists)[number] | "forcedIncludes" | "macroIncludes";
type Setting = Exclude<keyof SourceOptions, PathList | "macros" | "language" | "tolerateMissingIncludes">;

/** `SourceOptions` as they are gathered, before a file's name has had its say. */
export type SourceFlags = { -readonly [Name in Setting]?: SourceOptions[Name] } & Record<PathList, string[]> & {
    /** What follows `-x`. */
    language?: string;
    macros: MacroSetting[];
  };

export function noSourceFlags(): SourceFlags {
  return {
    includeFolders: [],
    systemFolders: [],
    quoteFolders: [],
    lastFolders: [],
    forcedIncludes: [],
    macroIncludes: [],
    macros: [],
  };
}

export interface Flag<T> {
  /** The first is the one that help shows. */
  readonly names: readonly string[];
  /** What help calls its value, which may be joined to the flag or follow it. */
  readonly value?: string;
  /** Whether the value can only be joined. It may then be empty. */
  readonly joined?: boolean;
  /** Without one, help leaves the flag out. */
  readonly summary?: string;
  apply(target: T, value: string, name: string): unknown;
}

function define(setting: string): MacroSetting {
  const equals = setting.indexOf("=");
  return equals < 0
    ? { name: setting, value: "1" }
    : { name: setting.slice(0, equals), value: setting.slice(equals + 1) };
}

function lineLength(value: string): number {
  if (value === "none" || value === "0") return Number.MAX_SAFE_INTEGER;
  if (!/^\d+$/.test(value) || Number(value) < 7) throw new UsageError(`'${value}' is not a line length`);
  return Number(value);
}

function isBigEndian(order: string): boolean {
  if (!/^(native|swap|(big|little)-endian)$/.test(order)) throw new UsageError(`'${order}' is not a byte order`);
  return order === "swap" || order === "big-endian";
}

export const sourceFlags: readonly Flag<SourceFlags>[] = [
  {
    names: ["-I"],
    value: "dir",
    summary: "look for includes and modules here",
    apply: (to, path) => to.includeFolders.push(path),
  },
  {
    names: ["-isystem"],
    value: "dir",
    summary: "look for system headers here",
    apply: (to, path) => to.systemFolders.push(path),
  },
  { names: ["-iquote"], value: "dir", apply: (to, path) => to.quoteFolders.push(path) },
  { names: ["-idirafter"], value: "dir", apply: (to, path) => to.lastFolders.push(path) },
  {
    names: ["-include"],
    value: "file",
    summary: "include a file first",
    apply: (to, path) => to.forcedIncludes.push(path),
  },
  { names: ["-imacros"], value: "file", apply: (to, path) => to.macroIncludes.push(path) },
  {
    names: ["-D"],
    value: "name[=value]",
    summary: "define a macro",
    apply: (to, text) => to.macros.push(define(text)),
  },
  { names: ["-U"], value: "name", summary: "undefine a macro", apply: (to, name) => to.macros.push({ name }) },
  {
    names: ["-x"],
    value: "language",
    summary: "c, c++, f95 or f95-cpp-input",
    apply: (to, name) => (to.language = name === "none" ? undefined : name),
  },
  {
    names: ["-std=", "--std="],
    value: "standard",
    joined: true,
    summary: "such as c11, gnu17 or c++17",
    apply: (to, name) => (to.standard = name),
  },
  { names: ["-cpp", "-Mpreprocess", "-fpp"], summary: "preprocess Fortran", apply: (to) => (to.preprocess = true) },
  { names: ["-c89", "-c99", "-c11"], apply: (to, _, name) => (to.standard = `gnu${name.slice(2)}`) },
  { names: ["-Mextend"], apply: (to) => (to.fixedLineLength = 132) },
  { names: ["-nocpp"], summary: "do not preprocess Fortran", apply: (to) => (to.preprocess = false) },
  { names: ["-ffixed-form", "-Mfixed"], summary: "read Fortran as fixed form", apply: (to) => (to.fixedForm = true) },
  { names: ["-ffree-form", "-Mfree"], summary: "read Fortran as free form", apply: (to) => (to.fixedForm = false) },
  {
    names: ["-ffixed-line-length=", "-ffixed-line-length-"],
    value: "n",
    joined: true,
    summary: "the last column of fixed form, or none",
    apply: (to, n) => (to.fixedLineLength = lineLength(n)),
  },
  {
    names: ["-fdefault-real-8", "-r8", "-Mr8"],
    summary: "give default real and complex kind 8",
    apply: (to) => (to.defaultReal8 = true),
  },
  {
    names: ["-fdefault-integer-8", "-i8"],
    summary: "give default integer and logical kind 8",
    apply: (to) => (to.defaultInteger8 = true),
  },
  {
    names: ["-fno-automatic", "-Msave"],
    summary: "save the local variables of Fortran procedures",
    apply: (to) => (to.savesLocals = true),
  },
  {
    names: ["-finit-local-zero"],
    summary: "start Fortran's local variables as zero",
    apply: (to) => (to.zeroesLocals = true),
  },
  {
    names: ["-fconvert="],
    value: "order",
    joined: true,
    summary: "the byte order of unformatted files, such as big-endian",
    apply: (to, order) => (to.bigEndian = isBigEndian(order)),
  },
  { names: ["-Mbyteswapio", "-byteswapio"], apply: (to) => (to.bigEndian = true) },
  {
    names: ["-fgfortran-modules"],
    summary: "use libraries that gfortran built, by their module files",
    apply: (to) => (to.gfortranModules = true),
  },
  {
    names: ["-stdpar", "-stdpar=gpu", "-stdpar=multicore"],
    summary: "run Fortran's do concurrent on the device",
    apply: (to) => (to.offloadsConcurrent = true),
  },
  {
    names: ["-J", "-module-dir", "-module"],
    value: "dir",
    summary: "write and look for module files here",
    apply: (to, path) => (to.moduleFolder = path),
  },
];

const words = (list: string): string[] => list.trim().split(/\s+/);

const neutralNames = `
  -fopenacc -acc -w -pedantic -pedantic-errors -pipe -pthread -m64 -fPIC -fpic -fPIE -fpie -fdefault-double-8
  -fcoarray=single -ffast-math -fno-fast-math -fno-math-errno -fno-trapping-math -ffinite-math-only
  -fstrict-aliasing -fno-common -funroll-loops -fno-unroll-loops -ftree-vectorize -fomit-frame-pointer
  -fno-omit-frame-pointer -fsigned-char -ffunction-sections -fdata-sections -fno-exceptions -fno-rtti -fno-plt
  -fno-stack-protector -fpermissive -frecursive -fbacktrace -fimplicit-none -fallow-argument-mismatch -fstack-arrays
  -fpreprocessed -fno-range-check -fcray-pointer -fdollar-ok -fallow-invalid-boz -funderscoring -fno-backslash
  -frecord-marker=4 --restrict -restrict`;

const neutralPrefixes = `
  -W -O -g -flto -finline -fno-inline -fdiagnostics- -fcolor- -fmessage-length= -fmax-errors= -ferror-limit=
  -ffree-line-length- -ffp-contract= -fmax-stack-var-size= -ffpe-summary= -Minline -Mautoinline -Mipa -Msafeptr
  -Munroll -Mvect -Mfprelaxed -Mlarge_arrays -Minform -Mneginfo -Mbackslash -Kieee -traceback -tp=`;

/** They ask for what we do anyway, or for something that cannot change what a correct program does. */
export const neutralFlags: readonly Flag<unknown>[] = [
  { names: words(neutralNames), apply: () => undefined },
  {
    names: words(neutralPrefixes),
    value: "rest",
    joined: true,
    apply: (_, rest, name) => {
      if (name === "-W" && rest.startsWith("p,")) throw new UsageError("give the preprocessor's flags without '-Wp,'");
    },
  },
];

/** If `args[index]` is one of the flags, applies it. Returns how many arguments it took. */
export function applyFlag<T>(flags: readonly Flag<T>[], target: T, args: readonly string[], index: number): number {
  const argument = args[index];
  for (const flag of flags) {
    const name = flag.names.find((name) => (flag.value ? argument.startsWith(name) : argument === name));
    if (name === undefined) continue;
    const separate = flag.value !== undefined && argument === name && !flag.joined;
    if (separate && index + 1 === args.length)
      throw new UsageError(`option '${name} <${flag.value}>' argument missing`);
    flag.apply(target, separate ? args[index + 1] : argument.slice(name.length), name);
    return separate ? 2 : 1;
  }
  return 0;
}
