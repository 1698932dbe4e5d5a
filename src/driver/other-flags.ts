/** The flags that we know and do not act on, each with the reason. A flag that is in no table is an error too. */
import { UsageError } from "../source/failure.ts";
import { refusalOf, wordsOf, type Harmless, type Refused } from "../source/treatment.ts";

/** A name that ends in `*` stands for every flag that starts so. */
export type OtherFlags = readonly [names: string, treatment: Refused | (Harmless & { readonly warns?: boolean })];

/** The first row that matches is taken. A flag that `warns` asks for something that the user would miss. */
export const otherFlags: readonly OtherFlags[] = [
  ["-Wp,*", { refused: "it wraps the preprocessor's flags, which must be given without '-Wp,'" }],
  [
    "-m32 -mx32 -m16 -mabi=ms -mlong-double-* -mms-bitfields",
    { refused: "it chooses an ABI other than x86-64 Linux's" },
  ],
  [
    "-funsigned-char -fno-signed-char -fshort-wchar -funsigned-bitfields -fexec-charset=* -fsso-struct=*",
    { refused: "it changes how values are stored" },
  ],
  [
    "-freal-* -finteger-* -fdefault-real-10 -fdefault-real-16 -fpack-derived -frecord-marker=8 -fmax-subrecord-length=*",
    { refused: "it changes how values are stored" },
  ],
  ["-mfpmath=387 -mpc* -mdaz-ftz -Mdaz -Mflushz", { refused: "it changes the precision of arithmetic" }],
  ["-ftrapv", { refused: "it stops a program whose signed arithmetic overflows" }],
  [
    "-fno-underscoring -fsecond-underscore -ff2c",
    { refused: "it changes how Fortran's procedures are named or called" },
  ],
  [
    "-fbackslash -Mnobackslash -fdec* -fno-sign-zero -fno-pad-source",
    { refused: "it changes what Fortran source means" },
  ],
  ["-fno-openacc -noacc", { refused: "it turns OpenACC off; '--device host' runs compute constructs in order" }],
  ["-offload-* -opt-*", { refused: "it is another compiler's; to name the output so, put a blank after '-o'" }],
  [
    "-acc=* -ta=* -ta:* -gpu=* -foffload=* -foffload-options=*",
    { harmless: "'--device' chooses where compute constructs run", warns: true },
  ],
  [
    `-Mchk* -fstack-protector* -fstack-clash-protection
     -fcf-protection*`,
    { harmless: "the checks that it asks for stop only a faulty program, and are not made", warns: true },
  ],
  ["-pg -fprofile-* --coverage", { harmless: "no profile is written or read", warns: true }],
  [
    `-fopenacc -acc -m64 -mfpmath=sse -fPIC -fpic -fPIE -fpie -fsigned-char -fno-unsigned-char -ffloat-store
     -fexcess-precision=* -fasynchronous-unwind-tables -fcoarray=single -frecursive -Mrecursive -fcray-pointer
     -fdollar-ok -funderscoring -fno-second-underscore -fno-backslash -Mbackslash -frecord-marker=4 -frealloc-lhs
     -fprotect-parens -fsign-zero -Mlarge_arrays -fmath-errno --restrict -restrict`,
    { harmless: "it asks for what is done anyway" },
  ],
  [
    `-O* -fast -fastsse -flto* -fno-lto -finline* -fno-inline* -funroll-loops -fno-unroll-loops -ftree-vectorize
     -fno-tree-vectorize -fomit-frame-pointer -fno-omit-frame-pointer -ffunction-sections -fdata-sections -fno-plt
     -fno-stack-protector -fno-semantic-interposition -fstack-arrays -fmax-stack-var-size=* -pipe -march=* -mtune=* -tp=*
     -Minline* -Mautoinline* -Mipa* -Munroll* -Mvect*`,
    { harmless: "it bears only on speed or size" },
  ],
  [
    `-ffast-math -fno-fast-math -fno-math-errno -fno-trapping-math -fno-rounding-math -ffinite-math-only -fno-signed-zeros
     -funsafe-math-optimizations -fassociative-math -freciprocal-math -fcx-limited-range -fno-protect-parens
     -Mfprelaxed* -Kieee -Msafeptr* -fno-realloc-lhs -fno-threadsafe-statics
     -fvisibility-inlines-hidden`,
    { harmless: "it concerns a liberty that a compiler need not take" },
  ],
  [
    `-fpermissive -fallow-argument-mismatch -fallow-invalid-boz -fno-range-check -frange-check -ffree-line-length-*`,
    { harmless: "it only widens or narrows what is accepted, and what we do not accept is an error" },
  ],
  [
    `-W* -pedantic -g* -fdiagnostics-* -fcolor-* -fno-color-diagnostics -fmessage-length=* -fmax-errors=*
     -ferror-limit=* -ffpe-summary=* -fbacktrace -fno-backtrace -traceback -fsanitize=* -fcheck=* -fbounds-check -Mbounds -Minform* -Mneginfo*`,
    { harmless: "it bears only on messages, debugging, or a stage that this command does not run" },
  ],
];

function matches(name: string, argument: string): boolean {
  return name.endsWith("*") ? argument.startsWith(name.slice(0, -1)) : argument === name;
}

function treatmentOf(argument: string): OtherFlags[1] | undefined {
  if (!argument.startsWith("-")) return undefined;
  return otherFlags.find(([names]) => wordsOf(names).some((name) => matches(name, argument)))?.[1];
}

/** The error for a flag that is refused. */
export function refusalFor(argument: string): string | undefined {
  const treatment = treatmentOf(argument);
  return treatment && "refused" in treatment ? refusalOf(`'${argument}'`, treatment) : undefined;
}

/** Says whether the argument is one of these flags, and adds to `warnings` if it calls for one. Throws if it is refused. */
export function passOver(argument: string, warnings: string[]): boolean {
  const treatment = treatmentOf(argument);
  if (!treatment) return false;
  if ("refused" in treatment) throw new UsageError(refusalFor(argument));
  if (treatment.warns) warnings.push(`'${argument}' has no effect: ${treatment.harmless}`);
  return true;
}
