/**
 * What the functions of the C, C++, Fortran and OpenACC libraries do. The checker, the passes and the front ends all
 * ask here. A record applies only to a function that a file declares and does not define: the program's own `abs` or
 * `log` has no special meaning. A function that has no record may do anything, and device code may not call it.
 */

export interface LibraryFunction {
  /** Whether device code may call it. `runtime/gpu` defines those that a GPU's driver lacks. */
  readonly onDevice: boolean;
  /**
   * - `none`: its result depends on the values of its arguments alone. Neither `errno` nor the rounding mode counts.
   * - `reads-arguments`: it also reads what they point to. A pointer that it returns may point there too.
   * - `writes-arguments`: it touches only what they point to, and keeps no pointer, though it may return one of them.
   * - `any`: nothing is known.
   */
  readonly effects: "none" | "reads-arguments" | "writes-arguments" | "any";
  /**
   * If the function only stores one number through each pointer, this is that number's type: `int`, or the type of its
   * first argument.
   */
  readonly stores?: "int" | "real";
  /** Whether its result is new memory on the heap, or its first argument is such memory that it gives back. */
  readonly heap?: "allocates" | "frees";
  /** Whether the size that it allocates is the product of two arguments. Otherwise the size is its first argument. */
  readonly allocatesProduct?: boolean;
  /** Set if it may give back memory among other work: what its first argument points to, what that describes, or only the components of that. */
  readonly releases?: "pointer" | "descriptor" | "components";
  readonly returns?: "never" | "twice";
  /** `always` is also set on a function that serves only to prepare an exception. Device code stops at such a call. */
  readonly throws?: "always" | "sometimes";
  /** Whether it is called only once an exception has been thrown, which device code never sees. */
  readonly handlesExceptions?: boolean;
  /** The reduction operator that it applies to its two arguments. */
  readonly computes?: "min" | "max";
  /** Set on one that a program does not name, since a compiler writes the calls: whose runtime it belongs to. */
  readonly runtime?: "fortran" | "c++" | "acclower" | "llvm";
  /** Whether the function may store values in device memory that a directive would then find present. */
  readonly fillsDeviceData?: boolean;
}

/** Names between spaces. A name that ends in `~` stands for its `double`, `float` and `long double` forms. */
type Row = readonly [names: string, meaning: LibraryFunction];

const pure = { onDevice: true, effects: "none" } as const;
const reads = { onDevice: true, effects: "reads-arguments" } as const;
const writes = { onDevice: true, effects: "writes-arguments" } as const;
const anywhere = { onDevice: true, effects: "any" } as const;
const hostOnly = { onDevice: false, effects: "any" } as const;

const REAL_MATH = `acos~ acosh~ asin~ asinh~ atan~ atan2~ atanh~ cbrt~ ceil~ copysign~ cos~ cosh~ erf~ erfc~ exp~ exp10~
  exp2~ expm1~ fabs~ fdim~ floor~ fma~ fmod~ hypot~ ilogb~ j0~ j1~ jn~ ldexp~ lgamma~ llrint~ llround~ log~ log10~ log1p~
  log2~ logb~ lrint~ lround~ nearbyint~ nextafter~ pow~ remainder~ rint~ round~ scalbln~ scalbn~ sin~ sinh~ sqrt~ tan~
  tanh~ tgamma~ trunc~ y0~ y1~ yn~`;

const COMPLEX_MATH = "cabs~ carg~ ccos~ ccosh~ cexp~ cimag~ clog~ conj~ cpow~ creal~ csin~ csinh~ csqrt~ ctan~ ctanh~";

const rows: readonly Row[] = [
  [`${REAL_MATH} ${COMPLEX_MATH} abs labs llabs`, pure],
  ["fmax~", { ...pure, computes: "max" }],
  ["fmin~", { ...pure, computes: "min" }],
  ["frexp~ remquo~", { ...writes, stores: "int" }],
  ["modf~ sincos~", { ...writes, stores: "real" }],

  ["bcmp memchr memcmp strchr strcmp strcspn strlen strncmp strnlen strpbrk strrchr strspn strstr", reads],
  ["bzero memcpy memmove mempcpy memset stpcpy strcat strcpy strncat strncpy", writes],

  ["malloc", { ...anywhere, heap: "allocates" }],
  ["calloc", { ...anywhere, heap: "allocates", allocatesProduct: true }],
  ["realloc", { ...hostOnly, releases: "pointer" }],
  ["free", { ...anywhere, heap: "frees" }],
  // C++'s operators new and delete.
  ["_Znam _Znwm", { ...anywhere, heap: "allocates", throws: "sometimes" }],
  ["_ZdaPv _ZdaPvm _ZdlPv _ZdlPvm", { ...anywhere, heap: "frees" }],

  ["acc_on_device printf putchar puts", anywhere],
  ["__assert_fail abort", { ...anywhere, returns: "never" }],
  ["feclearexcept fegetexcept fegetmode fesetexcept fesetmode fetestexcept", hostOnly],
  ["_Exit _exit _longjmp exit longjmp quick_exit siglongjmp", { ...hostOnly, returns: "never" }],
  ["__sigsetjmp _setjmp getcontext savectx setjmp sigsetjmp vfork", { ...hostOnly, returns: "twice" }],

  [
    "__cxa_bad_cast __cxa_bad_typeid __cxa_rethrow __cxa_throw __cxa_throw_bad_array_new_length",
    { ...hostOnly, returns: "never", throws: "always", runtime: "c++" },
  ],
  ["__dynamic_cast", { ...hostOnly, runtime: "c++" }],
  ["__cxa_allocate_exception", { ...hostOnly, throws: "always", runtime: "c++" }],
  [
    "__cxa_begin_catch __cxa_end_catch __cxa_free_exception __cxa_guard_abort _ZSt9terminatev",
    { ...hostOnly, handlesExceptions: true, runtime: "c++" },
  ],
  ["_FortranAStopStatement _FortranAStopStatementText", { ...anywhere, returns: "never", runtime: "fortran" }],
  ["_FortranAErfcScaled4 _FortranAErfcScaled8", { ...pure, runtime: "fortran" }],
  ["_FortranPrintf _FortranPutText", { ...anywhere, runtime: "fortran" }],
];

/** Libraries whose names are too many to list, or have types in them. The first pattern that matches applies. */
const families: readonly (readonly [RegExp, LibraryFunction])[] = [
  [/^llvm\.(?:maxnum|maximum)\./, { ...pure, computes: "max", runtime: "llvm" }],
  [/^llvm\.(?:minnum|minimum)\./, { ...pure, computes: "min", runtime: "llvm" }],
  [/^llvm\.mem(?:cpy|move|set)\./, { ...writes, runtime: "llvm" }],
  [/^llvm\.[gs]et\.rounding$/, { ...hostOnly, runtime: "llvm" }],
  // An intrinsic whose types are all numbers is arithmetic.
  [/^llvm\.(?!nvvm\.|read|ubsantrap)[a-z\d.]+?(?:\.[fi]\d+)+$/, { ...pure, runtime: "llvm" }],
  [/^llvm\./, { ...anywhere, runtime: "llvm" }],
  // Fortran's common extensions, such as `etime`.
  [/^__acc_f_/, hostOnly],
  [/^__acc_/, { ...anywhere, runtime: "acclower" }],
  [/^_FortranA(?:Allocatable|Pointer)Deallocate/, { ...hostOnly, runtime: "fortran", releases: "descriptor" }],
  [/^_FortranADestroy/, { ...hostOnly, runtime: "fortran", releases: "components" }],
  [/^_Fortran/, { ...hostOnly, runtime: "fortran" }],
  [/^_ZSt\d+__throw_/, { ...hostOnly, returns: "never", throws: "always", runtime: "c++" }],
  [/^_Zn[aw]m/, { ...hostOnly, heap: "allocates", throws: "sometimes" }],
  [
    /^acc_(?:(?:p|present_or_)?(?:copyin|create)|map_data|update_device|memcpy)/,
    { ...hostOnly, fillsDeviceData: true },
  ],
];

let listed: ReadonlyMap<string, LibraryFunction> | undefined;

/** The functions that the table lists one by one. */
export function listedFunctions(): ReadonlyMap<string, LibraryFunction> {
  listed ??= new Map(rows.flatMap(([names, meaning]) => namesIn(names).map((name) => [name, meaning])));
  return listed;
}

function namesIn(names: string): string[] {
  const precisions = (stem: string): string[] => [stem, `${stem}f`, `${stem}l`];
  return names.split(/\s+/).flatMap((name) => (name.endsWith("~") ? precisions(name.slice(0, -1)) : name));
}

export function libraryFunction(linkName: string): LibraryFunction | undefined {
  return listedFunctions().get(linkName) ?? families.find(([pattern]) => pattern.test(linkName))?.[1];
}

/** Whether a name is reserved to a compiler or a GPU's maker, like that in `bind("__nv_sqrt")`. */
export function isDeviceMakersName(name: string): boolean {
  return name.startsWith("__") || libraryFunction(name)?.onDevice === true;
}
