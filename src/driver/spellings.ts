/** Turns the flags of NVIDIA's, Intel's and Cray's compilers, and GCC's and Clang's other forms, into those that we act on. */
import { wordsOf } from "../source/treatment.ts";
import { accKeywords } from "./flags.ts";

/**
 * A name that ends in `*` matches every flag with that prefix, and a `*` in our spelling stands for the rest. The first
 * match is taken.
 */
export type Spelling = readonly [theirs: string, ours: string];

export const spellings: readonly Spelling[] = [
  ["--define-macro", "-D"],
  ["--undefine-macro", "-U"],
  ["--include-directory --include-path", "-I"],
  ["--include-directory-after", "-idirafter"],
  ["--system-include -cxx-isystem", "-isystem"],
  ["--include --pre-include --preinclude", "-include"],
  ["--imacros", "-imacros"],
  ["--language", "-x"],
  ["--target -target", "--target"],
  ["--sysroot", "--sysroot"],
  ["-save-temps", "--save-temps"],
  ["-V -qversion -version", "--version"],
  ["-ansi", "-std=c89"],
  ["-c89", "-std=gnu89"],
  ["-c99 -c9x", "-std=gnu99"],
  ["-c11 -c1x", "-std=gnu11"],
  ["-c17 -c18", "-std=gnu17"],
  ["--c++*", "-std=gnu++*"],
  ["--std=*", "-std=*"],
  ["-fast -fastsse", "-O3"],
  ["-O4", "-O3"],
  ["-silent", "-w"],
  ["-Kpic -KPIC", "-fPIC"],
  ["-Oscalar*", "-h=scalar*"],
  ["-Ovector*", "-h=vector*"],
  ["-Othread*", "-h=thread*"],
  ["-Oipa*", "-h=ipa*"],
  ["-Ofp*", "-h=fp*"],
  ["-xHost -xhost -tp=host -tp=native -mcpu=native", "-march=native"],
  ["-xCORE-* -xCOMMON-* -xMIC-* -xAVX* -xavx* -xSSE* -xsse*", "-ax*"],

  ["-acc -h=acc", "-fopenacc"],
  ["-acc=*", "-fopenacc -acc=*"],
  ["-noacc -h=noacc -x=acc", "-fno-openacc"],
  ["-ta=tesla -ta=nvidia -ta=radeon -target=gpu", "-acc=gpu"],
  ["-target=multicore", "-acc=multicore"],
  ["-lnvhpcwrapnvtx", "-cudalib=nvtx"],
  ["-ta=multicore", "-acc=multicore"],
  ["-ta=host", "-acc=host"],
  ["-gpu=managed -gpu=mem:managed", "-fmanaged-memory"],
  ["-gpu=unified -gpu=mem:unified -gpu=mem:unified:*", "-funified-memory"],
  ["-gpu=nomanaged", "-fno-managed-memory"],
  ["-gpu=nounified", "-fno-unified-memory"],
  ["-gpu=mem:separate -gpu=mem:separate:*", "-fno-managed-memory -fno-unified-memory"],
  ["-gpu=fastmath", "-ffast-math"],
  ["-gpu=nofastmath", "-fno-fast-math"],
  ["-mdaz-ftz", "-Mdaz -Mflushz"],
  ["-mno-daz-ftz", "-Mnodaz -Mnoflushz"],
  ["-Mnofma -gpu=nofma -no-fma -nofma -mno-fma -fp-model=strict", "-ffp-contract=off"],
  ["-Mfma -gpu=fma -fma", "-ffp-contract=fast"],
  ["-Mcudalib=*", "-cudalib=*"],
  ["-Mcuda -Mcuda=*", "-cuda"],
  ["-openmp -qopenmp -fiopenmp -mp -mp=* -fopenmp=libomp -fopenmp=libgomp -h=omp", "-fopenmp"],
  ["-nomp -Mnoopenmp -qno-openmp -h=noomp -x=omp", "-fno-openmp"],
  ["-qopenmp-simd", "-fopenmp-simd"],
  ["-stdpar=gpu -stdpar=multicore", "-stdpar"],

  ["-Mpreprocess -fpp -qpreprocess -eZ -eT", "-cpp"],
  ["-nofpp", "-nocpp"],
  ["-Mcpp=m", "-M"],
  ["-Mcpp=mm", "-MM"],
  ["-Mcpp=md", "-Mcpp -MD"],
  ["-Mcpp=mmd", "-Mcpp -MMD"],
  ["-Mfree -Mfreeform -free -FR -qfree -f=free -ffree", "-ffree-form"],
  ["-Mfixed -Mnofree -Mnofreeform -fixed -nofree -FI -qfixed -f=fixed -ffixed", "-ffixed-form"],
  ["-Mextend -132 -extend-source -extend_source", "-ffixed-line-length=132"],
  ["-N=* -extend-source=*", "-ffixed-line-length=*"],
  ["-r8 -Mr8 -real-size=64 -autodouble -s=real64", "-fdefault-real-8 -fdefault-double-8"],
  ["-i8 -Mi8 -integer-size=64 -s=integer64", "-fdefault-integer-8"],
  ["-s=default64", "-fdefault-real-8 -fdefault-integer-8"],
  ["-r4 -Mr4 -Mnor8 -real-size=32 -s=real32", "-fno-default-real-8"],
  ["-i4 -Mi4 -Mnoi8 -integer-size=32 -s=integer32", "-fno-default-integer-8"],
  ["-s=default32", "-fno-default-real-8 -fno-default-integer-8"],
  ["-Mdclchk -implicitnone -eI", "-fimplicit-none"],
  ["-Mnodclchk", "-fno-implicit-none"],
  ["-Mdlines -d-lines", "-fd-lines-as-code"],
  ["-Mnodlines", "-fd-lines-as-comments"],
  ["-Mfcon", "-fsingle-precision-constant"],
  ["-Mnofcon", "-fno-single-precision-constant"],
  ["--no_exceptions", "-fno-exceptions"],
  ["--exceptions", "-fexceptions"],
  ["-alias=traditional", "-fno-strict-aliasing"],
  ["-alias=ansi", "-fstrict-aliasing"],
  ["-R/*", "-Wl,-rpath,/*"],
  ["-Msave -save -noauto -ev", "-fno-automatic"],
  ["-Mnosave -auto", "-fautomatic"],
  ["-Mnobackslash -assume=bscc", "-fbackslash"],
  ["-Mbackslash -assume=nobscc", "-fno-backslash"],
  ["-Mbyteswapio -byteswapio -h=byteswapio -convert=big_endian", "-fconvert=big-endian"],
  ["-convert=little_endian -convert=native", "-fconvert=little-endian"],
  ["-Minit-real=*", "-finit-real=*"],
  ["-Minit-integer=*", "-finit-integer=*"],
  ["-init=snan", "-finit-real=snan"],
  ["-Minit-local-zero -init=zero -zero -e0", "-finit-local-zero"],
  ["-Ktrap=*", "-ffpe-trap=*"],
  ["-fpe0 -fpe-all=0", "-ffpe-trap=invalid,zero,overflow"],
  ["-Mbounds -C -CB -fbounds-check -check=bounds -check=all -h=bounds -Rb", "-fcheck=bounds"],
  ["-fpe3", "-ffpe-trap=none"],
  ["-Mnobounds -fno-bounds-check -check=nobounds -check=none -h=nobounds", "-fcheck=no-bounds"],
  ["-traceback", "-fbacktrace"],
  ["-gopt -G0 -G1 -G2 -eD", "-g"],
  ["-module -module-dir", "-J"],
  ["-fdebug-prefix-map=* -fmacro-prefix-map=*", "-ffile-prefix-map=*"],
  ["-coverage -fprofile-arcs -ftest-coverage", "--coverage"],
  ["-Msyntax-only -syntax-only", "-fsyntax-only"],
];

/**
 * These flags take a list of keywords, after `=` or as the next argument. The tables list each keyword separately,
 * after `=`.
 */
const LISTS = /^(-(?:acc|gpu|ta|cudalib|Mcudalib|init|Minit-real|Minit-integer))[=:](.*)$/s;
const LISTS_APART =
  /^(-(?:align|assume|check|convert|diag-disable|double-size|fp-model|integer-size|pc|real-size|stand|tp|warn))(?:[=:](.*))?$/s;

/** These flags take the next argument only if it matches. Otherwise they stand alone, or belong to another compiler. */
const KEYWORD_AFTER: Readonly<Record<string, RegExp | undefined>> = {
  "-acc": new RegExp(`^(?:(?:${accKeywords.join("|")})(?:,|$))+$`),
  "-h": /^[a-z]\w*(?:[=,].*)?$/,
  "-s": /^(?:real|integer|default)\d\d$/,
  "-f": /^(?:free|fixed)$/,
  "-x": /^(?:acc|omp)$/,
  "-N": /^\d+$/,
  "-extend-source": /^\d+$/,
  "-heap-arrays": /^\d+$/,
  "--diag_suppress": /^\w/,
};

/** These flags take the next argument, which is not a flag however it looks. */
export const WITH_OTHER_VALUE = /^(?:-o|--output|-M[FTQJ]|-Xlinker|-Xassembler|-mllvm)$/;

/** Returns the arguments that a flag such as `-Wp,` forwards to another stage, or else the argument itself. */
function unwrapped(arg: string, previous = ""): string[] {
  if (/^-W[pF],/.test(arg))
    return arg
      .replace(/,(-MM?D),/, ",$1,-MF,")
      .split(",")
      .slice(1);
  if (/^-X(?:clang|flang|preprocessor|compiler)$/.test(arg)) return [];
  if (arg.startsWith("-Xcompiler=")) return arg.slice(arg.indexOf("=") + 1).split(/[, ]+/);
  if (previous === "-Xcompiler" || previous === "--compiler-options") return arg.split(/[, ]+/);
  return [arg];
}

/**
 * Matches a keyword of `-ta` or `-gpu`. Some have a value after a colon, which otherwise separates keywords as a comma
 * does.
 */
const TARGET_KEYWORD = /mem:[^,]*|(?:maxregcount|loadcache|stacklimit|tripcount):[^,:]*|[^,:]+/g;

/**
 * Translates the keywords of `-ta` or `-gpu`. Those after a target are what `-gpu` takes now, and a bare number is a
 * CUDA version.
 */
function targetFlags(list: string): string[] {
  return (list.match(TARGET_KEYWORD) ?? []).map((keyword) => {
    if (/^(?:tesla|nvidia|radeon|multicore|host)$/.test(keyword)) return `-ta=${keyword}`;
    return /^\d/.test(keyword) ? `-gpu=cuda${keyword}` : `-gpu=${keyword}`;
  });
}

/** Splits a list of keywords into one flag for each, and returns how many arguments that consumed. */
function separated(arg: string, next = ""): [flags: string[], taken: number] {
  const each = (name: string, list: string): string[] => list.split(",").map((keyword) => `${name}=${keyword}`);
  if (arg === "-ta" && /^[a-z]/.test(next)) return [targetFlags(next), 2];
  if (KEYWORD_AFTER[arg]?.test(next)) return [each(arg, next), 2];
  if (arg === "-e" && /^[A-Za-z0]$/.test(next)) return [[arg + next], 2];
  if (/^-h(?!elp$|eap-arrays)[a-z]/.test(arg)) return [each("-h", arg.slice(2)), 1];
  const [, name, list] = LISTS.exec(arg) ?? LISTS_APART.exec(arg) ?? [];
  if (name === undefined) return [[arg], 1];
  if (list === undefined) return /^[^-]/.test(next) ? [each(name, next), 2] : [[arg], 1];
  return [name === "-ta" || name === "-gpu" ? targetFlags(list) : each(name, list), 1];
}

let table: { whole: Map<string, string>; starts: [string, string][] } | undefined;

function ourSpellingOf(flag: string): string[] {
  const all = (): [string, string][] =>
    spellings.flatMap(([theirs, ours]) => wordsOf(theirs).map((name): [string, string] => [name, ours]));
  table ??= { whole: new Map(all()), starts: all().filter(([name]) => name.endsWith("*")) };
  const whole = table.whole.get(flag);
  if (whole !== undefined) return whole.split(" ");
  const byPrefix = table.starts.find(([name]) => flag.startsWith(name.slice(0, -1)));
  if (byPrefix) {
    const [start, ours] = byPrefix;
    const rest = flag.slice(start.length - 1);
    return ours.split(" ").map((word) => word.replace("*", () => rest));
  }
  const [, name, value] = /^(--[\w-]+|-isystem)=(.*)$/s.exec(flag) ?? [];
  const taking = name === "-isystem" ? name : table.whole.get(name);
  return taking === undefined ? [flag] : [taking, value];
}

/** Rewrites a command line in our spellings. What follows `--` is left as it is. */
export function respelled(given: readonly string[]): string[] {
  const end = given.includes("--") ? given.indexOf("--") : given.length;
  const args = given.slice(0, end).flatMap((arg, index) => unwrapped(arg, given[index - 1]));
  const ours: string[] = [];
  for (let index = 0; index < args.length;) {
    if (args[index][0] !== "-" || WITH_OTHER_VALUE.test(args[index - 1] ?? "")) {
      ours.push(args[index++]);
      continue;
    }
    const [flags, taken] = separated(args[index], args[index + 1]);
    ours.push(...flags.flatMap(ourSpellingOf));
    index += taken;
  }
  return [...ours, ...given.slice(end)];
}
