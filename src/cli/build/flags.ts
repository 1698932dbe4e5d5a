/** The flags with which Make and CMake drive a compiler. */
import type { Flag } from "../../driver/flags.ts";
import { UsageError } from "../../source/failure.ts";
import type { CodeOptions, Product } from "../../toolchain/back-end.ts";
import { escapeForMake } from "../../toolchain/depfile.ts";

export interface BuildFlags extends Omit<CodeOptions, "gpuArch" | "fuses" | "checksAddresses" | "coverage"> {
  /** Whether to count the lines that run, for `--coverage`. */
  covers?: boolean;
  /** What to make of each source, if they are not to be linked. */
  product?: Product;
  /** The files and the linker's flags, in the order given. */
  linkLine: { readonly text: string; readonly isFlag: boolean }[];
  /** Whether only to report diagnostics, and make nothing. */
  onlyChecks: boolean;
  /** A question such as `-dumpversion`. */
  query?: string;
  /** The targets that `-acc=` has named. */
  targetsOfNvidia: Set<string>;
  /** The libraries that `-cudalib=` has named. */
  cudaLibraries: Set<string>;
  /** What to print in place of the preprocessed text. */
  listing?: "dependencies" | "macros";
  /** NVIDIA's `-F` and `-Mcpp` only preprocess, into files with this extension. */
  keptText?: string;
  dependencies?: "all" | "user";
  depfile?: string;
  /** The targets of the dependency file's rule, escaped for Make. */
  targets: string[];
  phonyTargets: boolean;
  /** Whether a missing header is listed as a dependency, for `-MG`. */
  listsMissing?: boolean;
  /** Whether to show what the passes decide. */
  remarks: boolean;
  /** The sanitizers that `-fsanitize=` has named. */
  sanitizers: Set<string>;
  /** The checks that `-fcheck=` has named. */
  checks: Set<string>;
}

/** Returns the files on the command line. */
export function namedFiles({ linkLine }: BuildFlags): string[] {
  return linkLine.filter(({ isFlag }) => !isFlag).map(({ text }) => text);
}

export function defaultBuildFlags(): BuildFlags {
  return {
    optimization: "2",
    debug: false,
    fastMath: false,
    machineFlags: [],
    linkLine: [],
    onlyChecks: false,
    targetsOfNvidia: new Set(),
    cudaLibraries: new Set(),
    targets: [],
    phonyTargets: false,
    remarks: false,
    sanitizers: new Set(),
    checks: new Set(),
  };
}

function optimizationLevel(value: string): string {
  if (!/^(?:\d*|[szg]|fast)$/.test(value)) throw new UsageError(`unknown optimization level '-O${value}'`);
  return value === "fast" || Number(value) > 3 ? "3" : value || "1";
}

function readChecks({ checks }: BuildFlags, list: string): void {
  for (const name of list.split(",")) {
    if (name === "no-all") checks.clear();
    else if (name.startsWith("no-")) checks.delete(name.slice("no-".length));
    else checks.add(name);
    if (name === "no-bounds") checks.delete("all");
  }
}

function passToLinker(to: BuildFlags, ...words: string[]): void {
  for (const text of words) to.linkLine.push({ text, isFlag: true });
}

/** The first flag that matches an argument is taken. */
export const buildFlags: readonly Flag<BuildFlags>[] = [
  { names: ["-c"], summary: "make objects, and do not link", sets: { product: "object" } },
  { names: ["-S"], summary: "make assembly", sets: { product: "assembly" } },
  {
    names: ["-O"],
    value: "level",
    joined: true,
    summary: "0, 1, 2, 3 or s (default: 2)",
    sets: (level) => ({ optimization: optimizationLevel(level) }),
  },
  { names: ["-fsyntax-only"], summary: "only report, and write module files", sets: { onlyChecks: true } },
  { names: ["-dumpversion", "-dumpfullversion", "-dumpmachine"], sets: (_, name) => ({ query: name }) },
  { names: ["-print-", "--print-"], value: "what", joined: true, sets: (what) => ({ query: `-print-${what}` }) },
  {
    names: ["-acc=gpu", "-acc=multicore", "-acc=host"],
    apply: (to, _, name) => to.targetsOfNvidia.add(name.slice("-acc=".length)),
  },
  { names: ["-cudalib="], value: "name", joined: true, apply: (to, name) => to.cudaLibraries.add(name) },
  {
    names: ["--coverage"],
    summary: "count the lines that run, for 'llvm-cov gcov'",
    sets: { covers: true },
  },
  {
    names: ["-Minfo=", "-fopt-info"],
    value: "kinds",
    joined: true,
    summary: "show implicit data movement and loop schedules",
    sets: { remarks: true },
  },
  { names: ["-Minfo"], sets: { remarks: true } },
  {
    names: ["-fsanitize="],
    value: "list",
    joined: true,
    summary: "openacc names stale data, races and bad accesses on the emulator; address is LLVM's AddressSanitizer",
    apply: (to, list) => list.split(",").forEach((name) => to.sanitizers.add(name)),
  },
  {
    names: ["-fcheck=bounds", "-fcheck=all"],
    summary: "stop at a Fortran subscript that is out of bounds",
    apply: (to) => to.checks.add("bounds"),
  },
  {
    names: ["-fcheck="],
    value: "list",
    joined: true,
    apply: readChecks,
  },
  { names: ["-fbacktrace"], sets: { debug: true } },
  { names: ["-g0"], sets: { debug: false } },
  {
    names: ["-g", "-g1", "-g2", "-g3"],
    summary: "describe the source to debuggers, and print where a crash is",
    sets: { debug: true },
  },
  {
    names: ["-ggdb", "-gdwarf", "-gline-"],
    value: "level",
    joined: true,
    sets: (level) => ({ debug: level !== "0" }),
  },
  {
    names: ["-march=", "-mtune="],
    value: "cpu",
    joined: true,
    summary: "use all that a processor has, as in -march=native",
    apply: (to, cpu, name) => to.machineFlags.push(name + cpu),
  },
  {
    names: [
      "-mavx",
      "-msse",
      "-mssse",
      "-mfma",
      "-mbmi",
      "-mpopcnt",
      "-mno-avx",
      "-mcmodel=",
      "-mprefer-vector-width=",
      "-Wa,",
    ],
    value: "rest",
    joined: true,
    apply: (to, rest, name) => to.machineFlags.push(name + rest),
  },
  {
    names: ["-ffast-math"],
    summary: "on a GPU, let single-precision division and square root be approximate",
    sets: { fastMath: true },
  },
  { names: ["-fno-fast-math", "-Kieee"], sets: { fastMath: false } },
  { names: ["-l"], value: "library", summary: "link a library", apply: (to, name) => passToLinker(to, `-l${name}`) },
  {
    names: ["-L"],
    value: "dir",
    summary: "look for libraries here",
    apply: (to, path) => passToLinker(to, `-L${path}`),
  },
  {
    names: ["-Wl,", "-fuse-ld="],
    value: "flags",
    joined: true,
    summary: "pass flags to the linker",
    apply: (to, flags, name) => passToLinker(to, name + flags),
  },
  { names: ["-Xlinker"], value: "flag", apply: (to, flag, name) => passToLinker(to, name, flag) },
  {
    names: ["-shared", "-static", "-rdynamic", "-pie", "-no-pie"],
    summary: "make a shared library",
    apply: (to, _, name) => passToLinker(to, name),
  },
  {
    names: ["-static-libgcc", "-static-libstdc++", "-nostartfiles", "-nodefaultlibs", "-Bstatic", "-Bdynamic"],
    apply: (to, _, name) => passToLinker(to, name.replace("-B", "-Wl,-B")),
  },
  {
    names: ["-rpath", "-soname", "-z"],
    value: "value",
    apply: (to, value, name) => passToLinker(to, "-Xlinker", name, "-Xlinker", value),
  },
  { names: ["-s"], apply: (to) => passToLinker(to, "-Wl,-s") },
  {
    names: ["-M", "-MM"],
    summary: "only print a dependency file; -MM leaves out system headers",
    sets: (_, name) => ({ listing: "dependencies", dependencies: name === "-M" ? "all" : "user" }),
  },
  { names: ["-F", "-Mcpp"], sets: (_, name) => ({ keptText: name === "-F" ? ".f" : ".i" }) },
  { names: ["-dM"], summary: "with -E, print the macros in place of the text", sets: { listing: "macros" } },
  { names: ["-MD"], summary: "also write a dependency file", sets: { dependencies: "all" } },
  { names: ["-MMD"], summary: "the same, without system headers", sets: { dependencies: "user" } },
  { names: ["-MF"], value: "file", summary: "name the dependency file", sets: (path) => ({ depfile: path }) },
  { names: ["-MT"], value: "target", summary: "name its target", apply: (to, target) => to.targets.push(target) },
  { names: ["-MQ"], value: "target", apply: (to, target) => to.targets.push(escapeForMake(target)) },
  { names: ["-MG"], summary: "with -M or -MM, list a missing header too", sets: { listsMissing: true } },
  { names: ["-MP"], summary: "give each header an empty rule", sets: { phonyTargets: true } },
];
