/**
 * The flags that affect a file's meaning, from a command line or a compilation database. `spellings.ts` has their other
 * names.
 */
import { cpuTargets, targetOfTriple, type CpuTargetName } from "../source/cpu-targets.ts";
import { UsageError } from "../source/failure.ts";
import { visibilities, type MacroSetting, type SourceOptions } from "../source/options.ts";
import { wordsOf } from "../source/treatment.ts";
import { choiceAmong } from "./flag-values.ts";
import { fortranFlags } from "./fortran-flags.ts";

/** The options that list folders, in the order that they are searched. */
export const folderLists = ["quoteFolders", "includeFolders", "systemFolders", "lastFolders"] as const;
type PathList = (typeof folderLists)[number] | "forcedIncludes" | "macroIncludes";
type Setting = Exclude<
  keyof SourceOptions,
  PathList | "macros" | "language" | "tolerateMissingIncludes" | "checksAccesses"
>;

/** `SourceOptions` as the flags build them up, before the file's name decides the rest. */
export type SourceFlags = { -readonly [Name in Setting]?: SourceOptions[Name] } & Record<PathList, string[]> & {
    /** The argument of `-x`. */
    language?: string;
    /** The argument of `-include-pch`. */
    precompiledHeader?: string;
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

/** A flag that has an effect. The rest are in `other-flags.ts`. */
export interface Flag<T> {
  /** The flag's names. Help shows the first. */
  readonly names: readonly string[];
  /** The name that help gives the flag's value, which may be joined to the flag or follow it. */
  readonly value?: string;
  /** Whether the value can only be joined. It may then be empty. */
  readonly joined?: boolean;
  /** The flag's line in help. Without one, help omits the flag. */
  readonly summary?: string;
  /** The settings that the flag overwrites. */
  readonly sets?: Partial<T> | ((value: string, name: string) => Partial<T>);
  /** Applies a flag whose effect depends on the earlier settings, such as one that adds to a list. */
  apply?(target: T, value: string, name: string): unknown;
}

function define(setting: string): MacroSetting {
  const equals = setting.indexOf("=");
  return equals < 0
    ? { name: setting, value: "1" }
    : { name: setting.slice(0, equals), value: setting.slice(equals + 1) };
}

/**
 * The keywords of NVIDIA's `-acc`. The first three choose a device, `sync` drops `async` clauses, and other-flags.ts
 * has the rest.
 */
export const accKeywords =
  wordsOf(`gpu multicore host autopar noautopar routineseq noroutineseq strict verystrict sync wait nowait
  legacy required norequired stdpar`);

function renaming(text: string): [string, string] {
  const equals = text.lastIndexOf("=");
  if (equals < 0) throw new UsageError(`'-ffile-prefix-map=' takes OLD=NEW, not '${text}'`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

function packing(value: string): number {
  if (!/^(?:1|2|4|8|16)$/.test(value)) throw new UsageError(`'${value}' is not an alignment of 1, 2, 4, 8 or 16`);
  return Number(value);
}

export function targetNamed(triple: string): CpuTargetName {
  const target = targetOfTriple(triple);
  if (target) return target.name;
  throw new UsageError(`cannot compile for '${triple}'; the targets are ${Object.keys(cpuTargets).join(" and ")}`);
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
    names: ["-nostdinc++"],
    summary: "do not look in the installed libstdc++'s folders",
    sets: { omitsStandardLibrary: true },
  },
  { names: ["-include-pch"], value: "file", sets: (path) => ({ precompiledHeader: path }) },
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
    sets: (name) => ({ language: name === "none" ? undefined : name }),
  },
  {
    names: ["-std="],
    value: "standard",
    joined: true,
    summary: "such as c11, gnu17 or c++17",
    sets: (name) => ({ standard: name }),
  },
  {
    names: ["--target"],
    value: "triple",
    summary: `${Object.keys(cpuTargets).join(" or ")} (default: this machine)`,
    sets: (triple) => ({ target: targetNamed(triple) }),
  },
  {
    names: ["--sysroot"],
    value: "dir",
    summary: "find the target's headers and libraries under this folder",
    sets: (path) => ({ sysroot: path }),
  },
  { names: ["-fsigned-char", "-fno-unsigned-char", "-Mschar"], sets: { signedChar: true } },
  { names: ["-funsigned-char", "-fno-signed-char", "-Muchar"], sets: { signedChar: false } },
  { names: ["-fpreprocessed"], sets: { preprocessed: true } },
  { names: ["-pthread"], apply: (to) => to.macros.push(define("_REENTRANT")) },
  {
    names: ["-fno-exceptions"],
    apply(to) {
      to.macros.push({ name: "__EXCEPTIONS" });
      to.exceptions = false;
    },
  },
  {
    names: ["-fexceptions"],
    apply(to) {
      to.macros = to.macros.filter(({ name }) => name !== "__EXCEPTIONS");
    },
  },
  { names: ["-fno-rtti"], apply: (to) => to.macros.push({ name: "__GXX_RTTI" }) },
  {
    names: ["-frtti"],
    apply(to) {
      to.macros = to.macros.filter(({ name }) => name !== "__GXX_RTTI");
    },
  },
  { names: ["-O"], value: "level", joined: true, sets: (level) => ({ optimizes: level !== "0" }) },
  {
    names: ["-ffile-prefix-map="],
    value: "old=new",
    joined: true,
    summary: "rename a folder in __FILE__ and in what a program says of its source",
    apply(to, text) {
      to.renamedFolders = [renaming(text), ...(to.renamedFolders ?? [])];
    },
  },
  {
    names: ["-fno-openacc"],
    summary: "take OpenACC's directives for comments",
    sets: { openacc: false },
  },
  { names: ["-fopenacc"], sets: { openacc: true } },
  { names: ["-acc=gpu", "-acc=multicore", "-acc=host"], sets: { openacc: true } },
  {
    names: ["-acc=sync"],
    summary: "ignore async clauses",
    sets: { ignoresAsync: true },
  },
  {
    names: ["-fmanaged-memory", "-fno-managed-memory"],
    summary: "let device code use what malloc, new and allocate give, with no clause",
    sets: (_, name) => ({ managesMemory: name === "-fmanaged-memory" }),
  },
  {
    names: ["-funified-memory"],
    summary: "on the emulator, let device code share all of the host's memory",
    sets: { managesMemory: true, unifiesMemory: true },
  },
  { names: ["-fno-unified-memory"], sets: { unifiesMemory: false } },
  { names: ["-gpu=zeroinit"], sets: { zeroesDeviceMemory: true } },
  { names: ["-Mflushz", "-Mnoflushz"], sets: (_, name) => ({ flushesToZero: name === "-Mflushz" }) },
  { names: ["-Mdaz", "-Mnodaz"], sets: (_, name) => ({ readsDenormalsAsZero: name === "-Mdaz" }) },
  {
    names: ["-fnvidia-dialect"],
    summary: "predefine the macros of NVIDIA's compilers, and as they do, compile OpenACC only with -acc",
    apply: (to) => Object.assign(to, { isNvidiaDialect: true, openacc: to.openacc ?? false }),
  },
  {
    names: ["-fopenmp"],
    summary: "compile OpenMP, for a team of one thread",
    sets: { openmp: "all" },
  },
  {
    names: ["-fopenmp-simd"],
    apply(to) {
      to.openmp ??= "simd";
    },
  },
  { names: ["-fno-openmp"], sets: { openmp: undefined } },
  {
    names: ["-fvisibility="],
    value: "kind",
    joined: true,
    summary: "with 'hidden', keep symbols within their shared library",
    sets: (kind, name) => ({ visibility: choiceAmong(visibilities, kind, name) }),
  },
  {
    names: ["-fno-strict-aliasing", "-fstrict-aliasing"],
    summary: "let accesses of different types overlap",
    sets: (_, name) => ({ strictAliasing: name === "-fstrict-aliasing" }),
  },
  {
    names: ["-fwrapv", "-fno-strict-overflow"],
    summary: "make C's signed arithmetic wrap",
    sets: { wraps: true },
  },
  { names: ["-fno-wrapv"], sets: { wraps: false } },
  {
    names: ["-ffp-contract="],
    value: "mode",
    joined: true,
    summary: "with 'off', never fuse products and sums",
    sets: (mode, name) => ({
      contracts: choiceAmong(["off", "on", "fast", "fast-honor-pragmas"], mode, name) !== "off",
    }),
  },
  {
    names: ["-frounding-math", "-ftrapping-math", "-fsignaling-nans"],
    summary: "let the program change the rounding mode and test the exception flags",
    sets: { accessesFloatEnvironment: true },
  },
  { names: ["-fcommon", "-fno-common"], sets: (_, name) => ({ commonSymbols: name === "-fcommon" }) },
  { names: ["-fshort-enums", "-fno-short-enums"], sets: (_, name) => ({ shortEnums: name === "-fshort-enums" }) },
  { names: ["-fpack-struct"], sets: { packing: 1 } },
  { names: ["-fpack-struct="], value: "n", joined: true, sets: (n) => ({ packing: packing(n) }) },
  { names: ["-fsingle-precision-constant"], sets: { singleConstants: true } },
  { names: ["-fno-single-precision-constant"], sets: { singleConstants: false } },
  ...fortranFlags,
];

/** Applies `args[index]` if it is one of the flags. Returns how many arguments it consumed. */
export function applyFlag<T extends object>(
  flags: readonly Flag<T>[],
  target: T,
  args: readonly string[],
  index: number,
): number {
  const argument = args[index];
  for (const flag of flags) {
    const name = flag.names.find((name) => (flag.value ? argument.startsWith(name) : argument === name));
    if (name === undefined) continue;
    const separate = flag.value !== undefined && argument === name && !flag.joined;
    if (separate && index + 1 === args.length)
      throw new UsageError(`option '${name} <${flag.value}>' argument missing`);
    const value = separate ? args[index + 1] : argument.slice(name.length);
    Object.assign(target, typeof flag.sets === "function" ? flag.sets(value, name) : flag.sets);
    flag.apply?.(target, value, name);
    return separate ? 2 : 1;
  }
  return 0;
}
