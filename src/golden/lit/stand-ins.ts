/** Translates a call of one of LLVM's tools into the acclower command that stands in for it. */
import type { Syntax } from "../../ir/versions.ts";
import { targetOfTriple } from "../../source/cpu-targets.ts";
import { CannotRun } from "./script.ts";
import { withTwoDashes } from "./utilities.ts";

export interface StandIn {
  readonly args: readonly string[];
  /** Whether the diagnostics must be those that the test's comments expect, as with Clang's `-verify`. */
  readonly verifies?: boolean;
}

/** Matches the spellings that only a test for LLVM's main branch has, in its input or in what it expects. */
const MAIN_SPELLING = new RegExp(
  [
    /\b(?:name\("|(?:dataClause|defaultAttr|par_dims?|uniq_name|inclusiveUpperbound)\()/,
    /\b(?:implicit|structured|strideInBytes)\((?:true|false)/,
    /\} (?:independent|seq|auto_|<\{origin)\b/,
    /kernel_environment.* wait(?:_devnum)?\(%/,
    /\bcir\.(?:alloca "|cleanup\.scope|builtin_int_cast)/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/**
 * Returns the syntaxes to try a test in. A test does not say which it is written for, and its input may be the same in
 * both. A check that something is absent could pass in the wrong syntax, so a test with such a check gets no second
 * try.
 */
export function syntaxesFor(test: string): Syntax[] {
  if (MAIN_SPELLING.test(test)) return ["main"];
  return /-NOT\b|check-not|\bnot |XFAIL/.test(test) || !test.includes("-emit-cir") ? ["llvm22"] : ["llvm22", "main"];
}

/** Adds the flag that selects a syntax. A parsed module is printed in its own syntax, so only `main` needs one. */
export function inSyntax(syntax: Syntax, { args, verifies }: StandIn): StandIn {
  const isChosen = syntax === "llvm22" || args[0] === "check" || args.some((arg) => arg.startsWith("--syntax"));
  return { args: isChosen ? args : [args[0], `--syntax=${syntax}`, ...args.slice(1)], verifies };
}

const optimizer = (args: readonly string[]): StandIn => ({ args: ["opt", ...args.map(withTwoDashes)] });

/** The front ends' flags that ask for what we always do. */
const needless = [
  "-fopenacc",
  "-fclangir",
  "-fno-clangir-call-conv-lowering",
  "-hlfir",
  "-fcxx-exceptions",
  "-fsyntax-only",
  "-verify",
];

function frontEnd(forms: Readonly<Record<string, string | undefined>>, extra: readonly string[]) {
  return (given: readonly string[]): StandIn => {
    const args = given.map((arg) => arg.replace(/^--(?=emit-|fopenacc$)/, "-"));
    const at = args.indexOf("-triple");
    const [, triple] = at < 0 ? [] : args.splice(at, 2);
    if (triple !== undefined && !targetOfTriple(triple)) throw new CannotRun(`the target is ${triple}`);
    if (triple !== undefined) args.push(`--target=${triple}`);
    const action = args.find((arg) => /^-(?:emit-|ast-|pft-|fdebug-)/.test(arg));
    const form = action && forms[action];
    if (action && !form) throw new CannotRun(`'${action}' has no counterpart`);
    const command = form ? ["compile", "--emit", form, ...extra] : ["check"];
    const rest = args.filter((arg) => arg !== action && !needless.includes(arg));
    const directives = args.includes("-fopenacc") ? [] : ["-fno-openacc"];
    return { args: [...command, ...directives, ...rest], verifies: args.includes("-verify") };
  };
}

const compileC = frontEnd({ "-emit-cir": "cir" }, ["--disable", "default-none"]);
/** Unlike its driver, Clang's front end has no exceptions unless they are asked for. */
const clang = (args: readonly string[]): StandIn =>
  compileC(args.includes("-fcxx-exceptions") ? args : ["-fno-exceptions", ...args]);
const flang = frontEnd({ "-emit-hlfir": "fir", "-emit-fir": "fir" }, ["-J", "."]);

export const standIns = new Map<string, (args: readonly string[]) => StandIn>([
  ["mlir-opt", optimizer],
  ["fir-opt", optimizer],
  ["cir-opt", optimizer],
  ["%clang_cc1", clang],
  ["bbc", flang],
  ["%flang_fc1", flang],
]);
