/** Every rule that a diagnostic can name. Each has a page, docs/rules/NAME.md, whose examples the tests run. */
import { keysOf, tabulate } from "./tables.ts";

export interface Rule {
  /** `either` is an error in some cases and a warning in others. A `waivable` error leaves the meaning clear. */
  readonly severity: "error" | "waivable" | "warning" | "either" | "remark";
  readonly topic:
    "Directives" | "Constructs" | "Routines and globals" | "Likely bugs" | "Base languages" | "Tools" | "Remarks";
  readonly summary: string;
}

type Row = readonly [severity: Rule["severity"], summary: string];

function about<Name extends string>(topic: Rule["topic"], rows: Record<Name, Row>): Record<Name, Rule> {
  return tabulate(keysOf<Name>(rows), (name) => {
    const [severity, summary] = rows[name];
    return { severity, topic, summary };
  });
}

export const catalogue = {
  ...about("Directives", {
    "unknown-directive": ["error", "A directive's name is not one of OpenACC's."],
    "unknown-clause": ["error", "A clause's name is not one of OpenACC's."],
    "directive-syntax": ["error", "A clause's parentheses, modifiers or arguments are malformed."],
    "clause-not-allowed": ["error", "A clause does not belong on its directive."],
    "missing-clause": ["error", "A directive has none of the clauses that give it something to do."],
    "repeated-clause": ["error", "A clause that may appear once appears again."],
    "conflicting-clauses": ["error", "Two clauses contradict each other for some device."],
    "unknown-device-type": ["error", "`device_type` names no known device."],
    "repeated-device-type": ["error", "A directive names one device twice."],
    "clause-after-device-type": ["error", "A clause that cannot differ by device follows `device_type`."],
    "operand-type": ["error", "An operand's type or value does not suit its clause."],
    "operand-form": ["error", "An operand is not a variable, element, section or member of known size."],
    "repeated-variable": ["error", "A variable is in two clauses that contradict each other."],
    portability: ["warning", "The program uses an extension whose meaning is clear."],
  }),
  ...about("Constructs", {
    "misplaced-directive": ["error", "A directive stands where it cannot."],
    "unmatched-end": ["error", "A Fortran construct and its `end` directive do not match."],
    "invalid-nesting": ["error", "A directive for the host is in code that runs on the device."],
    "loop-form": ["error", "A loop's trip count cannot be computed before it starts."],
    "loop-depth": ["error", "`collapse` or `tile` lacks the nested loops that it needs."],
    "loop-level": ["error", "A loop's level is not below that of the loops around it."],
    "branch-in-or-out": ["error", "A jump enters or leaves a construct."],
    "atomic-form": ["error", "A statement has none of the forms that `atomic` allows."],
    "default-none": ["waivable", "Under `default(none)`, a variable is in no data clause."],
    "reduction-mismatch": ["error", "Nested reductions of one variable have different operators."],
  }),
  ...about("Routines and globals", {
    "missing-routine": ["error", "Device code calls a procedure that has no device version."],
    "routine-not-visible": ["either", "Device code calls a procedure of another file, and sees no `routine` for it."],
    "routine-on-declaration-only": ["either", "A prototype or interface has `routine`, and the definition does not."],
    "routine-mismatch": ["error", "A procedure's `routine` directives disagree."],
    "routine-level": ["error", "A call or a loop is above the level that its place allows."],
    "routine-without-level": ["error", "A routine has no level for a device that calls it."],
    "nohost-call": ["error", "Host code calls a `nohost` routine."],
    "missing-bind-target": ["either", "`bind` names a procedure that does not exist on the device."],
    "no-device-version": ["error", "Device code needs a library procedure that the device lacks."],
    "static-in-routine": ["error", "A routine has a static or saved variable."],
    "global-without-declare": ["error", "A routine uses a global that is in no `declare` directive."],
    "declare-scope": ["error", "A clause of `declare` is not allowed in its scope."],
    "declare-mismatch": ["error", "Two files disagree about a global's `declare`."],
  }),
  ...about("Likely bugs", {
    "missing-reduction": ["warning", "The iterations of a parallel loop all update one scalar."],
    "missing-private": ["warning", "The iterations of a parallel loop all use one scratch array."],
    "shared-element": ["warning", "The iterations of a parallel loop all update one element of an array."],
    "lost-value": ["warning", "A construct sets its own copy of a scalar, which the host then reads."],
    "uninitialized-private": ["warning", "A private variable is read before it is set."],
    "subscript-out-of-bounds": [
      "warning",
      "A constant subscript, or a counter with constant bounds, leaves its array.",
    ],
    "uninitialized-device-data": ["warning", "The device reads `create` or `copyout` data before writing it."],
    "section-out-of-bounds": ["warning", "A constant section lies outside its array."],
    "single-element": ["warning", "A data clause names one element where a section was likely meant."],
    "mistyped-sentinel": ["warning", "A line would be a directive but for a slip in its sentinel."],
    "host-library-call": ["warning", "Device code calls a library procedure that GPUs lack."],
    "indirect-call": ["warning", "Device code calls through a pointer or an object that the host set up."],
  }),
  ...about("Base languages", {
    syntax: ["error", "The code is not C, C++ or Fortran."],
    type: ["error", "An operand, an argument or a declaration has a type or a shape that does not fit."],
    undeclared: ["error", "A name is used that nothing declares."],
    redeclared: ["error", "A name is declared again in a way that conflicts."],
    "not-constant": ["error", "An expression must be constant, and is not."],
    "static-assertion": ["error", "A static assertion fails."],
    preprocessor: ["either", "A preprocessor directive or a macro's use is wrong."],
    "error-directive": ["error", "The preprocessor reaches an `#error`."],
    "warning-directive": ["warning", "The preprocessor reaches a `#warning`."],
    "macro-redefined": ["warning", "A macro is defined again with another body."],
    "missing-include": ["either", "An included file cannot be found."],
    "missing-module": ["either", "A Fortran module cannot be found or read."],
    "module-cycle": ["error", "Fortran modules use each other."],
    encoding: ["error", "A file is not text in an encoding that extends ASCII."],
    limit: ["error", "The input is too large or too deeply nested."],
    unsupported: ["error", "The code is valid, but acclower cannot compile it."],
  }),
  ...about("Tools", {
    file: ["error", "A file cannot be read or written."],
    toolchain: ["error", "One of LLVM's tools is missing, or has failed."],
    "mlir-syntax": ["error", "MLIR text is malformed."],
    "offload-target": ["either", "An offload region in MLIR uses a variable or a symbol that only the host has."],
    "invalid-ir": ["error", "An op breaks a rule of its dialect."],
    "expected-diagnostic": ["error", "A diagnostic that a comment expects is not produced."],
    plugin: ["error", "A pass from `--load-pass-plugin` throws."],
    "no-tests": ["error", "`acclower test` finds nothing to run."],
    "internal-error": ["error", "acclower has a bug."],
  }),
  ...about("Remarks", {
    "explicit-data": ["remark", "A clause moves or maps data."],
    "private-variable": ["remark", "A clause gives threads their own copies of a variable."],
    "reduction-variable": ["remark", "A clause reduces a variable."],
    "implicit-data": ["remark", "A variable in no clause is copied, taken as present, or made private."],
    "implicit-routine": ["remark", "A procedure gets a device version without a directive."],
    "implicit-declare": ["remark", "A global gets a device copy without a directive."],
    "loop-tiling": ["remark", "Loops are split into tiles."],
    "loop-schedule": ["remark", "A loop is spread over gangs, workers or vector lanes, or runs in order."],
    "gpu-mapping": ["remark", "A loop, a reduction or a variable is given a particular form for a GPU."],
  }),
};

export type RuleName = keyof typeof catalogue;

export function isRuleName(name: string): name is RuleName {
  return Object.hasOwn(catalogue, name);
}
