/** The source flags that only Fortran has. */
import type { FloatException } from "../source/cpu-targets.ts";
import { UsageError } from "../source/failure.ts";
import { initialReals } from "../source/options.ts";
import { choiceAmong, integerBetween } from "./flag-values.ts";
import type { Flag, SourceFlags } from "./flags.ts";

function lineLength(value: string): number {
  if (value === "none" || value === "0") return Number.MAX_SAFE_INTEGER;
  if (!/^\d+$/.test(value) || Number(value) < 7) throw new UsageError(`'${value}' is not a line length`);
  return Number(value);
}

function isBigEndian(order: string): boolean {
  if (!/^(native|swap|(big|little)-endian)$/.test(order)) throw new UsageError(`'${order}' is not a byte order`);
  return order === "swap" || order === "big-endian";
}

/** The floating-point exceptions, by gfortran's names and then by NVIDIA's. */
const exceptions: Readonly<Record<string, readonly FloatException[]>> = {
  ...{ invalid: ["invalid"], zero: ["zero"], overflow: ["overflow"], underflow: ["underflow"], inexact: ["inexact"] },
  ...{ inv: ["invalid"], divz: ["zero"], ovf: ["overflow"], unf: ["underflow"] },
  ...{ fp: ["invalid", "zero", "overflow"], none: [] },
};

function addTraps(to: SourceFlags, list: string, flag: string): void {
  for (const name of list.split(",").filter((each) => each !== "")) {
    const named = exceptions[choiceAmong(Object.keys(exceptions), name, flag)];
    to.traps = named.length === 0 ? undefined : [...(to.traps ?? []), ...named];
  }
}

function zeroLocals(to: SourceFlags): void {
  to.zeroesLocals = true;
  to.initialInteger = "0";
  to.initialReal = "zero";
  to.initialLogical = false;
  to.initialCharacter = 0;
}

export const fortranFlags: readonly Flag<SourceFlags>[] = [
  { names: ["-cpp"], summary: "preprocess Fortran", sets: { preprocess: true } },
  { names: ["-nocpp"], summary: "do not preprocess Fortran", sets: { preprocess: false } },
  { names: ["-ffixed-form"], summary: "read Fortran as fixed form", sets: { fixedForm: true } },
  { names: ["-ffree-form"], summary: "read Fortran as free form", sets: { fixedForm: false } },
  {
    names: ["-ffixed-line-length=", "-ffixed-line-length-"],
    value: "n",
    joined: true,
    summary: "the last column of fixed form, or none",
    sets: (n) => ({ fixedLineLength: lineLength(n) }),
  },
  {
    names: ["-fdefault-real-8"],
    summary: "give default real and complex kind 8, and double precision kind 16",
    sets: { defaultReal8: true },
  },
  {
    names: ["-fdefault-double-8"],
    summary: "keep double precision at kind 8",
    sets: { defaultDouble8: true },
  },
  { names: ["-Mr8intrinsics"], sets: { convertsToReal8: true } },
  { names: ["-Mnor8intrinsics"], sets: { convertsToReal8: false } },
  { names: ["-fno-default-real-8"], sets: { defaultReal8: false } },
  { names: ["-fno-default-integer-8"], sets: { defaultInteger8: false } },
  {
    names: ["-fbackslash", "-fno-backslash"],
    summary: "read C's escapes in Fortran's strings",
    sets: (_, name) => ({ hasEscapes: name === "-fbackslash" }),
  },
  {
    names: ["-fimplicit-none"],
    summary: "give no name a type by its first letter",
    sets: { implicitNone: true },
  },
  { names: ["-fno-implicit-none"], sets: { implicitNone: false } },
  { names: ["-fd-lines-as-code"], sets: { debugLines: true } },
  { names: ["-fd-lines-as-comments"], sets: { debugLines: false } },
  { names: ["-fautomatic"], sets: { savesLocals: false } },
  {
    names: ["-fdefault-integer-8"],
    summary: "give default integer and logical kind 8",
    sets: { defaultInteger8: true },
  },
  {
    names: ["-fno-automatic"],
    summary: "save the local variables of Fortran procedures",
    sets: { savesLocals: true },
  },
  {
    names: ["-finit-local-zero"],
    summary: "start Fortran's local variables as zero",
    apply: zeroLocals,
  },
  {
    names: ["-finit-real="],
    value: "value",
    joined: true,
    summary: "start local reals as zero, inf, -inf, nan or snan",
    sets: (value, name) => ({ initialReal: choiceAmong(initialReals, value.toLowerCase(), name) }),
  },
  {
    names: ["-finit-integer="],
    value: "n",
    joined: true,
    summary: "start local integers with this value",
    sets: (n, name) => ({ initialInteger: String(integerBetween(-(2n ** 63n), 2n ** 63n - 1n, n, name)) }),
  },
  {
    names: ["-finit-logical="],
    value: "value",
    joined: true,
    sets: (value, name) => ({ initialLogical: choiceAmong(["true", "false"], value.toLowerCase(), name) === "true" }),
  },
  {
    names: ["-finit-character="],
    value: "code",
    joined: true,
    sets: (code, name) => ({ initialCharacter: Number(integerBetween(0n, 127n, code, name)) }),
  },
  { names: ["-finit-derived"], sets: { initializesComponents: true } },
  {
    names: ["-ffpe-trap="],
    value: "list",
    joined: true,
    summary: "stop at these floating-point exceptions, such as invalid,zero,overflow",
    apply: addTraps,
  },
  {
    names: ["-fconvert="],
    value: "order",
    joined: true,
    summary: "the byte order of unformatted files, such as big-endian",
    sets: (order) => ({ bigEndian: isBigEndian(order) }),
  },
  {
    names: ["-fno-gfortran-modules", "-fgfortran-modules"],
    summary: "pass over the module files that gfortran wrote",
    sets: (_, name) => ({ gfortranModules: name === "-fgfortran-modules" }),
  },
  {
    names: ["-stdpar", "-nostdpar"],
    summary: "run Fortran's do concurrent on the device",
    sets: (_, name) => ({ offloadsConcurrent: name === "-stdpar" }),
  },
  {
    names: ["-J"],
    value: "dir",
    summary: "write and look for module files here",
    sets: (path) => ({ moduleFolder: path }),
  },
];
