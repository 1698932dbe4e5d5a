/** The types of the C library functions that may be called as `__builtin_name`, or without a declaration. */
import type { TargetTypes } from "../../model/target-types.ts";
import * as types from "../../model/types.ts";
import type { FloatType, FunctionType, Type } from "../../model/types.ts";

/**
 * Each key is a signature, with one letter for the result and then one for each parameter. `r` is a real and `c` a
 * complex of the precision that the name's suffix gives, `a` is a `va_list`, and `.` is an ellipsis.
 */
const FLOATING: Readonly<Record<string, string>> = {
  rr: `acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor lgamma log log10
    log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc`,
  rrr: "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
  rrrr: "fma",
  rri: "ldexp scalbn",
  rrp: "frexp modf",
  rrrp: "remquo",
  rrl: "scalbln",
  rre: "nexttoward",
  ir: "ilogb",
  lr: "lrint lround",
  Lr: "llrint llround",
  rc: "cabs carg cimag creal",
  cc: "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt ctan ctanh",
  ccc: "cpow",
};

const PLAIN: Readonly<Record<string, string>> = {
  v: "abort",
  vi: "exit _exit _Exit",
  vp: "free",
  vpz: "bzero",
  ii: "abs isalnum isalpha isdigit islower isprint isspace isupper putchar tolower toupper",
  ll: "labs",
  LL: "llabs",
  pz: "malloc",
  pzz: "calloc aligned_alloc",
  ppz: "realloc",
  ppqz: "memcpy memmove mempcpy",
  ppiz: "memset",
  pqiz: "memchr",
  iqqz: "memcmp bcmp",
  zt: "strlen",
  ztt: "strspn strcspn",
  it: "puts",
  itt: "strcmp strcasecmp",
  ittz: "strncmp strncasecmp",
  st: "strdup",
  sst: "strcpy strcat stpcpy",
  sstz: "strncpy strncat",
  sti: "strchr strrchr",
  stt: "strstr strpbrk",
  "it.": "printf scanf",
  "ipt.": "fprintf fscanf",
  "ist.": "sprintf",
  "itt.": "sscanf",
  "iszt.": "snprintf",
  ita: "vprintf",
  ista: "vsprintf",
  iszta: "vsnprintf",
};

/** The floating types, by the suffix that they give a function's name. */
export function precisions({ longDouble, quad }: TargetTypes): Record<string, FloatType> {
  return { "": types.doubleType, f: types.floatType, l: longDouble, f128: quad };
}

function decodeSignature(letters: string, real: FloatType, own: TargetTypes): FunctionType {
  const meanings: Record<string, Type> = {
    ...{ v: types.voidType, i: types.intType, l: types.longType, L: types.longLongType, z: types.sizeType },
    ...{ p: types.voidPointerType, q: types.pointerTo(types.qualify(types.voidType, types.CONST)) },
    ...{ s: types.pointerTo(own.char), t: types.pointerTo(types.qualify(own.char, types.CONST)) },
    ...{ e: own.longDouble, a: own.vaListParameter, r: real, c: types.complexOf(real) },
  };
  const [result, ...parameters] = [...letters.replace(".", "")].map((letter) => meanings[letter]);
  return types.functionOf(result, parameters, letters.endsWith("."));
}

function signatureIn(table: Readonly<Record<string, string>>, name: string): string | undefined {
  return Object.keys(table).find((letters) => table[letters].split(/\s+/).includes(name));
}

export function libraryType(name: string, own: TargetTypes): FunctionType | undefined {
  const plain = signatureIn(PLAIN, name);
  if (plain) return decodeSignature(plain, types.doubleType, own);
  for (const [suffix, real] of Object.entries(precisions(own))) {
    const letters = name.endsWith(suffix) && signatureIn(FLOATING, name.slice(0, name.length - suffix.length));
    if (letters) return decodeSignature(letters, real, own);
  }
  return undefined;
}
