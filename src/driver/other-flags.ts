/** The flags that we know and do not act on, each with the reason. A flag that is in no table is an error too. */
import { UsageError } from "../source/failure.ts";
import { refusalOf, wordsOf, type Harmless, type Refused } from "../source/treatment.ts";

/** A name that ends in `*` matches every flag with that prefix. */
export type OtherFlags = readonly [names: string, treatment: Refused | (Harmless & { readonly warns?: boolean })];

/** The first row that matches is taken. A flag that `warns` asks for something that the user would miss. */
export const otherFlags: readonly OtherFlags[] = [
  [
    "-m32 -mx32 -m16 -mabi=ms -mabi=ilp32 -mbig-endian -mlong-double-* -mms-bitfields",
    { refused: "it chooses an ABI other than the target's" },
  ],
  [
    "-fshort-wchar -funsigned-bitfields -fexec-charset=* -fsso-struct=*",
    { refused: "it changes how values are stored" },
  ],
  [
    "-freal-* -finteger-* -fdefault-real-10 -fdefault-real-16 -fpack-derived -frecord-marker=8 -fmax-subrecord-length=* -i2 -Mnodalign",
    { refused: "it changes how values are stored" },
  ],
  ["-mfpmath=387 -mpc* -Msingle", { refused: "it changes the precision of arithmetic" }],
  ["-ftrapv", { refused: "it stops a program whose signed arithmetic overflows" }],
  [
    "-fno-underscoring -fsecond-underscore -ff2c -Msecond_underscore",
    { refused: "it changes how Fortran's procedures are named or called" },
  ],
  [
    "-fdec* -fno-sign-zero -fno-pad-source -Mupcase -Monetrip -Mdollar*",
    { refused: "it changes what Fortran source means" },
  ],
  ["-dryrun", { refused: "it shows a build's commands without running them; '-v' shows them as they run" }],
  ["-offload-* -opt-*", { refused: "it is another compiler's; to name the output so, put a blank after '-o'" }],
  [
    "-foffload=* -foffload-options=* -fopenmp-targets=* --offload-arch=*",
    { harmless: "'--device' chooses where compute constructs run", warns: true },
  ],
  [
    "-cuda",
    { harmless: "CUDA Fortran and CUDA C++ are not compiled, and a file that has either gets an error", warns: true },
  ],
  [
    "-gpu=deepcopy",
    {
      harmless: "only the components that a clause or a compute construct names are copied",
      warns: true,
    },
  ],
  [
    "-gpu=implicitsections",
    { harmless: "an element in a data clause stays one element, with a warning; write the section", warns: true },
  ],
  [
    "-acc=routineseq",
    { harmless: "a procedure that device code calls from another file still needs a 'routine' directive", warns: true },
  ],
  [
    "-acc=noautopar",
    { harmless: "a loop with no directive may still run in parallel where that is proved safe", warns: true },
  ],
  ["-acc=stdpar", { harmless: "'-stdpar' is what offloads 'do concurrent'", warns: true }],
  [
    "-acc=strict -acc=verystrict -acc=legacy -acc=required -acc=norequired",
    {
      harmless:
        "it bears only on messages; an extension gets a warning that '--strict' makes an error, and a construct that cannot be compiled is an error",
    },
  ],
  ["-acc=autopar -acc=noroutineseq -acc=wait", { harmless: "it asks for what is done anyway" }],
  ["-acc=nowait", { harmless: "it lets the host go on before a kernel has ended, which a compiler need not allow" }],
  [
    "-gpu=tripcount:host",
    { harmless: "a loop has the bounds that its variables have on the device, as OpenACC says", warns: true },
  ],
  [
    "-Mnounixlogical",
    {
      harmless: "'.true.' is 1 and not -1, and an integer is true if it is not zero, as under -Munixlogical",
      warns: true,
    },
  ],
  ["-Mdefaultunit", { harmless: "'*' stays unit 5 or 6, even if the program opens a file on that unit", warns: true }],
  ["-pc=32 -pc=64", { harmless: "only 'long double' uses the x87 unit, and it keeps its full precision", warns: true }],
  [
    "-Mlist -Mkeepasm -Manno -Mkeepobj -gpu=keepbin -gpu=keepgpu -gpu=keepptx",
    { harmless: "it asks for listings or intermediate files; '--save-temps' keeps ours" },
  ],
  [
    `-Mchk* -fstack-protector* -fstack-clash-protection -fcf-protection* -mbranch-protection=* -check=* -init=* -ftrapuv
     -Mpcast -gpu=autocompare -gpu=redundant -gpu=tripcount:check -gpu=tripcount:warn`,
    { harmless: "the checks that it asks for stop only a faulty program, and are not made", warns: true },
  ],
  [
    "-pg -p -fprofile-* -Mprof* -Mpfi* -Mpfo* -Minstrument* -finstrument-functions",
    { harmless: "no profile is written or read", warns: true },
  ],
  [
    `-m64 -mabi=lp64 -mlittle-endian -mfpmath=sse -fPIC -fpic -fPIE -fpie -ffloat-store
     -fexcess-precision=* -fasynchronous-unwind-tables -funwind-tables -fcoarray=single -frecursive -Mrecursive -recursive
     -Mreentrant -fcray-pointer -fdollar-ok -funderscoring -fno-second-underscore -frecord-marker=4 -frealloc-lhs
     -fprotect-parens -fsign-zero -Mlarge_arrays -fmath-errno --restrict -restrict --gnu_extensions -Mallocatable=03
     -double-size=64 -assume=byterecl -assume=realloc_lhs -assume=protect_parens -assume=minus0 -assume=underscore -standard-semantics
     -no-ftz -Mnomain -nofor-main -nofor_main -fno-main -fortranlibs -c++libs -pgf90libs -pgc++libs
     -em -ef -h=pic -h=PIC -stdlib=libstdc++ -fno-builtin* -pgf77libs -pc=80 -Mcray=pointer -Mdalign
     -Munixlogical -Mnoupcase -Mnoonetrip -Mnosingle -Mnosecond_underscore -Miomutex
     -Masmkeyword -Mbuiltin -Mnobuiltin -Mm128 -Mnorecursive -Mnoreentrant -Mnolarge_arrays -Mnodefaultunit -Msignextend
     -Mnosignextend -Mvarargs -acclibs -gpu=noimplicitsections -gpu=tripcount:device -gpu=nodeepcopy
     -gpu=noautocompare -gpu=wait -gpu=required -gpu=norequired --bool --rtti --using_std --alternative_tokens`,
    { harmless: "it asks for what is done anyway" },
  ],
  [
    `-flto* -fno-lto -ffat-lto-objects -fno-fat-lto-objects -finline* -fno-inline* -funroll* -fno-unroll-loops -ftree-* -fno-tree-*
     -fomit-frame-pointer -fno-omit-frame-pointer -ffunction-sections -fdata-sections -fno-plt -fvectorize -fslp-vectorize
     -fno-stack-protector -fno-semantic-interposition -fstack-arrays -fno-stack-arrays -fmax-stack-var-size=* -pipe
     -falign-* -fprefetch-loop-arrays -fpeel-loops -fipa-* -ffrontend-optimize -fno-frontend-optimize -fopenacc-dim=*
     -march=* -mtune=* -mcpu=* -mcmodel=* -moutline-atomics -mno-outline-atomics -mavx* -mfma -msse* -tp=* -ax*
     -Minline* -Mautoinline* -Mnoautoinline -Mipa* -Mnoipa -Munroll* -Mnounroll -Mvect* -Mnovect -Mcache_align -Mlre*
     -Mpre -Mprefetch* -Mframe -Mnoframe -Mstack_arrays -Mnostack_arrays -Mconcur* -Mcontiguous
     -ip -ipo* -no-ipo -inline* -unroll* -qopt-* -no-vec -heap-arrays* -align=* -assume=buffered* -assume=contiguous*
     -h=scalar* -h=vector* -h=thread* -h=ipa* -h=cache* -h=unroll* -h=aggress -h=acc_model=* -h=static -h=dynamic
     -fpch-* -emit-pch -fno-pch-timestamp -gpu=cc* -gpu=sm_* -gpu=cuda* -gpu=maxregcount:* -gpu=pinned -gpu=rdc -gpu=nordc
     -gpu=lto -gpu=nolto -gpu=safecache -gpu=loadcache:* -gpu=math_uniform -gpu=unroll -gpu=nounroll -gpu=llvm -gpu=stacklimit:*
     -gpu=mem:pinnedalloc -cudalib=* -cudalib -static-nvidia -Bstatic_pgi -static-intel -shared-intel
     -Mnoinline -Mextract* -Msmart* -Mnosmart* -Mhugetlb* -Mnohugetlb -Mdepchk -Mnolre -Mnopre -Mnoprefetch -Mnoconcur -Mdse -Mnodse
     -Mmovnt* -Mnomovnt -Mnontemporal -Mscalarsse -Mnoscalarsse -Mfunc32 -Mloop32 -Mnoloop32 -Midiom -Mnoidiom -Mpropcond -Mnopropcond
     -Mstride0 -Mnostride0 -Mzerotrip -Mnozerotrip -Mnocache_align -Mnocontiguous -Mnovintr -Mrpath -Mnorpath -Mtarget_temps
     -Mnotarget_temps -Mllvm -Mnollvm -Mnouniform -Muniform -Mnoiomutex -nvmalloc -nvmalloc=* -time --zc_eh --no_zc_eh
     -gpu=nollvm -gpu=fermi* -gpu=kepler* -gpu=maxwell -gpu=pascal -gpu=volta -gpu=turing -gpu=ampere -gpu=hopper -gpu=pin
     -gpu=nopinned -gpu=L1 -gpu=noL1 -gpu=O* -gpu=mul24 -gpu=nowait -gpu=autocollapse -gpu=noautocollapse -gpu=nomath_uniform
     -gpu=nosafecache -gpu=beta -gpu=nobeta -gpu=nvlamath -gpu=madconst`,
    { harmless: "it bears only on speed or size, or on a stage that this command does not run" },
  ],
  [
    `-ffast-math -fno-fast-math -fno-math-errno -fno-trapping-math -fno-rounding-math -ffinite-math-only -fno-signed-zeros
     -funsafe-math-optimizations -fassociative-math -freciprocal-math -fcx-limited-range -fno-protect-parens
     -Mfprelaxed* -Mnofprelaxed -Mfpapprox* -Kieee -Knoieee -Msafeptr* -fp-model=* -ftz -prec-* -no-prec-* -fimf-* -h=fp*
     -ansi-alias -fno-alias -fargument-noalias -gpu=flushz -gpu=noflushz -gpu=ftz -fno-finite-math-only -fno-unsafe-math-optimizations
     -fno-realloc-lhs -Mallocatable=95 -Mnodepchk -Mnofpapprox -Mfpmisalign -Mnofpmisalign -Msafe_lastval -Mfactor -Mnofactor
     -Mrecip-div -Mnorecip-div -gpu=noftz -fno-threadsafe-statics
     -fvisibility-inlines-hidden`,
    { harmless: "it concerns a liberty that a compiler need not take" },
  ],
  [
    `-fpermissive -fallow-argument-mismatch -fallow-invalid-boz -fno-range-check -frange-check -ffree-line-length-*
     -noswitcherror -Mstandard -Mnostandard -Xa -Xc -Xs -Xt -stand=* -fall-intrinsics -fmax-identifier-length=* -ftemplate-depth* -fconstexpr-* -fbracket-depth=*`,
    { harmless: "it only widens or narrows what is accepted, and what we do not accept is an error" },
  ],
  [
    `-W* -pedantic -g -g0 -g1 -g2 -g3 -ggdb* -gdwarf* -gline-* -gz* -gsplit-dwarf -grecord-* -gno-* -fdiagnostics-* -fcolor-* -fno-color-diagnostics -fmessage-length=* -fmax-errors=*
     -ferror-limit=* -ffpe-summary=* -fbacktrace -fno-backtrace -notraceback -fsanitize=* -fcheck=* -fdump-core -Minform* -Mneginfo* -Minfo* -Minit-msg
     -fopt-info* --coverage -fsyntax-only -Qunused-arguments -warn=* -nowarn -diag-* --display_error_number
     -m0 -m1 -m2 -m3 -m4 -h=msgs -h=nomessage=* -h=list=* -h=keepfiles -gpu=lineinfo -gpu=nolineinfo -gpu=debug -gpu=nodebug
     -gpu=keep -gpu=ptxinfo -gpu=time -gpu=analysis -Mnolist -Mnokeepasm -Mdwarf* -Mnodwarf -Melf -Mcoff
     -Mnames=* --diag_warning* --diag_remark* --diag_error* --diag_suppress* --no_warnings --remarks --brief_diagnostics`,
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

/** Returns the error message for a flag that is refused. */
export function refusalFor(argument: string): string | undefined {
  const treatment = treatmentOf(argument);
  return treatment && "refused" in treatment ? refusalOf(`'${argument}'`, treatment) : undefined;
}

/**
 * Returns whether the argument is one of these flags, and adds its warning, if any, to `warnings`. Throws if the flag
 * is refused.
 */
export function passOver(argument: string, warnings: string[]): boolean {
  const treatment = treatmentOf(argument);
  if (!treatment) return false;
  if ("refused" in treatment) throw new UsageError(refusalFor(argument));
  if (treatment.warns) warnings.push(`'${argument}' has no effect: ${treatment.harmless}`);
  return true;
}
