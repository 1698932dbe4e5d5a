/** The procedures that other compilers have built in or in their libraries, and the calls that ours can take. */
import type { Expr, Type } from "../model/index.ts";

/** The procedures of the module `__library`. */
export const LIBRARY_NAMES =
  /^(access|chdir|[de]time|flush|getcwd|getenv|hostnm|idate|ierrno|i?rand|itime|mclock|rename|second|secnds|system|time8?|unlink)$/;

/**
 * The external procedures of runtime/fortran-3f.c and of Flang's runtime, by their forms. A form is the type of the result
 * or `call`, and then the types of the arguments. An integer with no kind may be `integer(4)` or `integer(8)`.
 */
const FORMS: Readonly<Record<string, readonly string[]>> = {
  "dclock timef rand": ["real(8)"],
  "drand drandm": ["real(8) integer"],
  "ran random": ["real(4) integer"],
  "etime dtime": ["real(4) real(4)[]", "call real(4)[]"],
  secnds: ["real(4) real(4)"],
  dsecnds: ["real(8) real(8)"],
  "time getpid getuid getgid": ["integer"],
  "iargc ierrno mclock": ["integer(4)"],
  irandm: ["integer integer"],
  fnum: ["integer(4) integer"],
  kill: ["integer integer integer", "call integer integer"],
  "system chdir getcwd unlink putenv": ["integer character", "call character"],
  lnblnk: ["integer character"],
  hostnm: ["integer(4) character", "call character"],
  rename: ["integer character character", "call character character"],
  access: ["integer(4) character character"],
  ctime: ["character integer"],
  "date fdate getlog": ["call character", "character"],
  itime: ["call integer(4)[]"],
  "sleep exit flush srand": ["call integer"],
  abort: ["call", "call character", "call integer"],
  getarg: ["call integer character"],
  getenv: ["call character character"],
  perror: ["call character"],
};

const formsByName: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries(FORMS).flatMap(([names, forms]) => names.split(" ").map((name) => [name, forms] as const)),
);

function hasType(type: Type, word: string): boolean {
  if (!("kind" in type)) return false;
  if (word === "integer") return type.category === word && (type.kind === 4 || type.kind === 8);
  return word === "character" ? type.category === word : word === `${type.category}(${type.kind})`;
}

function suits(arg: Expr | undefined, word: string): boolean {
  if (!arg) return false;
  if (!word.endsWith("[]")) return hasType(arg.type, word);
  return hasType(arg.type, word.slice(0, -2)) && (arg.shape.length > 0 || arg.kind === "element");
}

function fits(form: string, args: readonly (Expr | undefined)[], result: Type | undefined): boolean {
  const [first, ...parameters] = form.split(" ");
  if (result ? !hasType(result, first) : first !== "call") return false;
  // Old programs give an argument that means nothing to a function that has none, as in `time(0)`.
  if (parameters.length === 0 && result && result.category !== "character") return true;
  return args.length === parameters.length && parameters.every((word, position) => suits(args[position], word));
}

function describeForm(name: string, form: string): string {
  const [first, ...parameters] = form.split(" ");
  return `'${first} ${name}(${parameters.join(", ").replaceAll("[]", " array")})'`;
}

/** Whether a link finds an external procedure of this name when the program has none. */
export function isInLibrary(name: string): boolean {
  return formsByName.has(name);
}

/**
 * Describes what is wrong with a call of an external procedure, unless the program turns out to have its own. A
 * subroutine has no `result`.
 */
export function unfitCall(name: string, args: readonly (Expr | undefined)[], result?: Type): string | undefined {
  const forms = formsByName.get(name);
  if (forms?.some((form) => fits(form, args, result))) return undefined;
  const start = `the program has no '${name}' of its own, and`;
  if (forms) {
    const described = forms.map((form) => describeForm(name, form)).join(" or ");
    return `${start} this call does not suit the library's, which is ${described}`;
  }
  if (!LIBRARY_NAMES.test(name)) return undefined;
  return `${start} the built-in one either is hidden by a declaration or does not take these arguments`;
}
