/** The systems that a program's host code can be built for. All that differs between them is a field here. */
import type { Environment } from "./environment.ts";
import type { SourceOptions } from "./options.ts";

export type CpuTargetName = "x86_64-linux-gnu" | "aarch64-linux-gnu";

export type FloatException = "invalid" | "zero" | "overflow" | "underflow" | "inexact";

export interface CpuTarget {
  /** What `--target` calls it, and the name of Debian's folders for it. */
  readonly name: CpuTargetName;
  /** What GCC's triples and QEMU call its architecture, then the other names that a triple may start with. */
  readonly architectures: readonly [usual: string, ...others: string[]];
  /** Its value of Node's `process.arch`. */
  readonly nodeArchitecture: string;
  /** The word for it in the names of Debian's packages. */
  readonly debianArchitecture: string;

  readonly triple: string;
  readonly dataLayout: string;
  /** The flags of Flang's front end for the oldest processor. */
  readonly baseline: readonly string[];

  /** The macros that name it in every language, and those that only C and C++ have. */
  readonly macros: Readonly<Record<string, string | number>>;
  readonly cMacros: Readonly<Record<string, string | number>>;

  readonly hasSignedChar: boolean;
  readonly hasSignedWchar: boolean;
  /** The format of `long double`: the x87's 80 bits, or IEEE's binary128. Both take 16 bytes. */
  readonly longDouble: "extended" | "quad";
  /** The alignment that every array variable of 16 bytes or more has, whoever defines it. */
  readonly largeArrayAlignment: number;
  /** Whether a bit-field with no name is a member like any other, for its record's alignment and in a call. */
  readonly countsUnnamedBitFields: boolean;

  /** How values are passed, and so what a `va_list` is. */
  readonly convention: "sysv" | "aapcs64";
  /** Whether the address for a result has a register of its own, and so is no ordinary first argument. */
  readonly hasResultRegister: boolean;
  /** Whether a record is passed by the alignment of its members, whatever an attribute gives the record itself. */
  readonly passesByMemberAlignment: boolean;
  /** Which word of a pointer to a member function says, in its lowest bit, that the function is virtual. */
  readonly virtualBit: "function" | "adjustment";
  /** The bits of a guard variable's first byte that say that its static variable is initialized. */
  readonly guardMask: number;

  /** The values of the `FE_` macros in `<fenv.h>`. */
  readonly exceptionBits: Readonly<Record<FloatException, number>>;

  readonly assembly: {
    /** LLVM's spelling of each constraint that GCC spells otherwise. */
    readonly constraints: Readonly<Record<string, string>>;
    /** The letters of the constraints that allow only memory. */
    readonly memoryConstraints: string;
    /** What every `asm` statement is taken to change. */
    readonly clobbers: readonly string[];
    /** Whether `{a|b}` in a template chooses between two syntaxes. */
    readonly hasDialects: boolean;
    /** The instructions that jump to the address that is stored at `SLOT`, and change no argument. */
    readonly jumpThroughSlot: string;
  };
}

export const cpuTargets: Readonly<Record<CpuTargetName, CpuTarget>> = {
  "x86_64-linux-gnu": {
    name: "x86_64-linux-gnu",
    architectures: ["x86_64", "amd64"],
    nodeArchitecture: "x64",
    debianArchitecture: "amd64",
    triple: "x86_64-pc-linux-gnu",
    dataLayout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    baseline: ["-target-cpu", "x86-64"],
    macros: { __x86_64: 1, __x86_64__: 1 },
    cMacros: { __amd64: 1, __amd64__: 1, __NO_MATH_INLINES: 1, __REGISTER_PREFIX__: "", __GCC_DESTRUCTIVE_SIZE: 64 },
    hasSignedChar: true,
    hasSignedWchar: true,
    longDouble: "extended",
    largeArrayAlignment: 16,
    countsUnnamedBitFields: false,
    convention: "sysv",
    hasResultRegister: false,
    passesByMemberAlignment: false,
    virtualBit: "function",
    guardMask: 0xff,
    exceptionBits: { invalid: 1, zero: 4, overflow: 8, underflow: 16, inexact: 32 },
    assembly: {
      constraints: { a: "{ax}", b: "{bx}", c: "{cx}", d: "{dx}", S: "{si}", D: "{di}", t: "{st}", u: "{st(1)}" },
      memoryConstraints: "moV",
      clobbers: ["dirflag", "fpsr", "flags"],
      hasDialects: true,
      jumpThroughSlot: "jmp *SLOT(%rip)",
    },
  },
  "aarch64-linux-gnu": {
    name: "aarch64-linux-gnu",
    architectures: ["aarch64", "arm64"],
    nodeArchitecture: "arm64",
    debianArchitecture: "arm64",
    triple: "aarch64-unknown-linux-gnu",
    dataLayout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    baseline: ["-target-cpu", "generic", "-target-feature", "+outline-atomics", "-target-feature", "+neon"],
    macros: { __aarch64__: 1 },
    cMacros: {
      __AARCH64EL__: 1,
      __ARM_64BIT_STATE: 1,
      __ARM_ARCH: 8,
      __ARM_ARCH_ISA_A64: 1,
      __ARM_ARCH_PROFILE: "'A'",
      __ARM_PCS_AAPCS64: 1,
      __FP_FAST_FMA: 1,
      __FP_FAST_FMAF: 1,
      __GCC_DESTRUCTIVE_SIZE: 256,
    },
    hasSignedChar: false,
    hasSignedWchar: false,
    longDouble: "quad",
    largeArrayAlignment: 1,
    countsUnnamedBitFields: true,
    convention: "aapcs64",
    hasResultRegister: true,
    passesByMemberAlignment: true,
    virtualBit: "adjustment",
    guardMask: 1,
    exceptionBits: { invalid: 1, zero: 2, overflow: 4, underflow: 8, inexact: 16 },
    assembly: {
      constraints: {},
      memoryConstraints: "moVQ",
      clobbers: [],
      hasDialects: false,
      jumpThroughSlot: "adrp x16, SLOT; ldr x16, [x16, :lo12:SLOT]; br x16",
    },
  },
};

/** The machine that the compiler runs on. */
export interface Host {
  /** What is built for unless `--target` says otherwise. */
  readonly target: CpuTargetName;
  /** Whether the machine is that target, so that its headers and libraries serve, and programs run on it. */
  readonly isTarget: boolean;
}

/** The target of a module that states no triple, and of an environment that names no host. */
export const unstatedTarget = cpuTargets["x86_64-linux-gnu"];

/** Takes any spelling of a triple, with or without its vendor. Returns undefined for a system that is not ours. */
export function targetOfTriple(triple: string): CpuTarget | undefined {
  const [, architecture] = /^(\w+)-(?:\w+-)?linux(?:-gnu)?$/.exec(triple) ?? [];
  return Object.values(cpuTargets).find(({ architectures }) => architectures.includes(architecture));
}

export interface TargetChoice {
  readonly options: Pick<SourceOptions, "target">;
  readonly environment: Pick<Environment, "host">;
}

export function chosenTarget({ options, environment }: TargetChoice): CpuTarget {
  return cpuTargets[options.target ?? environment.host?.target ?? unstatedTarget.name];
}

/** Whether the target is another system than the machine that the compiler runs on. */
export function isCross(choice: TargetChoice): boolean {
  const { target = unstatedTarget.name, isTarget = true } = choice.environment.host ?? {};
  return !isTarget || chosenTarget(choice).name !== target;
}

/** The argument for the functions of `<fenv.h>`. */
export function exceptionMask({ exceptionBits }: CpuTarget, exceptions: readonly FloatException[]): number {
  return exceptions.reduce((mask, name) => mask | exceptionBits[name], 0);
}
