/** The functions that every device has without being given their code. */

// prettier-ignore
const MATH = [
  "a?(?:sin|cos|tan)h?", "atan2", "exp(?:2|10|m1)?", "log(?:2|10|1p|b)?", "ilogb", "pow", "sqrt", "cbrt", "hypot", "erfc?",
  "[lt]gamma", "fabs", "fmax", "fmin", "fmod", "fdim", "fma", "remainder", "ceil", "floor", "trunc", "l{0,2}round",
  "l{0,2}rint", "nearbyint", "copysign", "nextafter", "ldexp", "scalbn", "[jy][01n]",
];
const PURE = new RegExp(`^(?:(?:${MATH.join("|")})[fl]?|l{0,2}abs|llvm\\..*)$`);

// prettier-ignore
const OTHERS = [
  "(?:frexp|modf|sincos|c(?:abs|arg|real|imag|onj|exp|log|sqrt|pow|sin|cos))[fl]?", "mem(?:cpy|move|set|cmp)", "strlen",
  "malloc", "free", "_Z(?:n[wa]m|d[la]Pvm?)", "printf", "puts", "putchar", "abort", "__assert_fail", "acc_on_device", "__acc_\\w+",
  "_FortranAStopStatement(?:Text)?", "_FortranPutText",
];
const IMPURE = new RegExp(`^(?:${OTHERS.join("|")})$`);

/** Whether its result depends on its arguments' values alone, and it has no other effect. */
export function isPureLibraryFunction(name: string): boolean {
  return PURE.test(name);
}

export function isDeviceLibraryFunction(name: string): boolean {
  return PURE.test(name) || IMPURE.test(name);
}
