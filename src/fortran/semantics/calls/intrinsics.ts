/** Checks references to intrinsic procedures against the table, and folds them. */
import { InputError } from "../../../source/diagnostic.ts";
import type { Span } from "../../../source/text.ts";
import { requireAgreement } from "../../intrinsics/agreement.ts";
import { fail, type Definition, type Reference } from "../../intrinsics/definition.ts";
import { intrinsics, isDecName, specificNames } from "../../intrinsics/index.ts";
import { besselRange } from "../../intrinsics/numeric.ts";
import { COARRAY_NAMES } from "../../intrinsics/system.ts";
import { ANY_RANK, byPosition, describeType, isNumeric, sameType, SCALAR, variableRef } from "../../model/index.ts";
import type { Category, Expr, Procedure, Statement } from "../../model/index.ts";
import { convert, foldElements, integer, widerType } from "../constants/index.ts";
import { requireDouble } from "../declarations/type-specs.ts";
import { describeValue, requireDefinable } from "../expressions/index.ts";
import { binaryOperation } from "../expressions/operators.ts";
import { requireKnownSize } from "../restrictions.ts";
import { isUnknown, Names, newVariable, unknown } from "../scope.ts";
import { inOrder, type Actual } from "./arguments.ts";
import { elementalShape } from "./procedures.ts";

interface Parameter {
  readonly name: string;
  readonly optional: boolean;
  readonly categories: readonly Category[];
  readonly rank?: number | "array";
  readonly likeFirst: boolean;
  readonly changed: boolean;
}

const LETTERS: Readonly<Record<string, Category[]>> = {
  i: ["integer"],
  r: ["real"],
  z: ["complex"],
  l: ["logical"],
  c: ["character"],
  d: ["derived"],
  p: ["procedure"],
  "*": ["integer", "real", "complex", "logical", "character", "derived", "any"],
};

/** Names that stand for another when they are given two arguments. */
const WITH_TWO: Readonly<Record<string, string>> = { atan: "atan2", atand: "atan2d", atanpi: "atan2pi" };

/** These extensions are `cmplx` with the kind of their arguments, but at least the kind given here. */
const OTHER_CMPLX = new Map([
  ["complex", 4],
  ["dcmplx", 8],
]);

/** The inquiry functions, which do not look at the elements. */
const TAKES_ANY_RANK =
  /^(?:size|shape|[lu]bound|rank|len|kind|allocated|associated|present|is_contiguous|same_type_as|extends_type_of|storage_size|bit_size|digits|epsilon|huge|tiny|m(?:ax|in)exponent|precision|radix|range|new_line|(?:c_)?(?:loc|sizeof)|ieee_support_\w+)$/;

const parsed = new Map<string, readonly Parameter[]>();

function rankOf(notation: string): Parameter["rank"] {
  if (notation === "") return undefined;
  return notation === "+" ? "array" : Number(notation);
}

function parametersOf({ parameters: notation }: Definition, count: number): readonly Parameter[] {
  if (notation.endsWith("...")) {
    const more = Array.from({ length: Math.max(count - 2, 0) }, (_, index) => `a${index + 3}?:irc=`);
    notation = [notation.slice(0, -4), ...more].join(" ");
  }
  let parameters = parsed.get(notation);
  if (parameters) return parameters;
  parameters = [...notation.matchAll(/(\w+)(\??)(?::([a-z*]+)([\d+]?)(=?)(!?))?/g)].map(
    ([, name, optional, letters = "i", rank = "0", same, changed]) => ({
      name,
      optional: optional === "?",
      categories: [...letters].flatMap((letter) => LETTERS[letter]),
      rank: rankOf(rank),
      likeFirst: same === "=",
      changed: changed === "!",
    }),
  );
  parsed.set(notation, parameters);
  return parameters;
}

/** Whether a name means an intrinsic function, or subroutine, where nothing declares it. */
export function isIntrinsic(name: string, isFunction?: boolean, evenInModule = false): boolean {
  const definition = intrinsics().get(specificNames().get(name)?.generic ?? (OTHER_CMPLX.has(name) ? "cmplx" : name));
  if (!definition) return COARRAY_NAMES.test(name);
  return (
    (evenInModule || !definition.inModule) &&
    (isFunction === undefined || isFunction === (definition.type !== undefined))
  );
}

function describeRank(rank: Parameter["rank"]): string {
  if (rank === undefined) return "";
  if (rank === 0) return "a scalar ";
  return rank === "array" ? "an array of " : `a rank-${rank} array of `;
}

function checkArgument(parameter: Parameter, arg: Expr | undefined, name: string, span: Span, scope: Names): void {
  if (!arg) return parameter.optional ? undefined : fail(span, `'${name}' needs its argument '${parameter.name}'`);
  const { rank, categories } = parameter;
  const { length } = arg.shape;
  if (arg.shape === ANY_RANK && !TAKES_ANY_RANK.test(name))
    fail(arg.span, `'${name}' cannot take an array of assumed rank`);
  const rankSuits = rank === undefined || (rank === "array" ? length > 0 || arg.shape === ANY_RANK : rank === length);
  if (!rankSuits || !categories.includes(arg.type.category)) {
    const form = describeRank(rank);
    const wanted = categories.length > 6 ? "any type" : categories.join(" or ");
    fail(arg.span, `the argument '${parameter.name}' of '${name}' must be ${form}${wanted}, not ${describeValue(arg)}`);
  }
  if (parameter.changed) requireDefinable(arg, scope);
  if (rank !== undefined && !/^(size|[lu]bound|c_f_pointer)$/.test(name)) requireKnownSize(arg, scope);
}

/** Converts the arguments that must be like the first to one type. Mixed kinds take the wider, as in other compilers. */
function unify(parameters: readonly Parameter[], args: (Expr | undefined)[], name: string): void {
  const alike = args.flatMap((arg, position) =>
    arg && (position === 0 || parameters[position].likeFirst) ? [{ arg, position }] : [],
  );
  if (alike.length < 2) return;
  let { type } = alike[0].arg;
  for (const { arg, position } of alike) {
    const { categories, name: parameter } = parameters[position];
    if (isNumeric(type) && isNumeric(arg.type) && categories.length <= 3) type = widerType(type, arg.type);
    else if (!sameType(type, arg.type) && !(type.category === "logical" && arg.type.category === "logical")) {
      fail(arg.span, `the argument '${parameter}' of '${name}' must be ${describeType(type)}, like the first`);
    }
  }
  for (const { arg, position } of alike) args[position] = convert(arg, type);
}

/**
 * Supplies keywords where position alone would mislead: `sum(a, m)` omits `dim`, and `allocated` has two names for its
 * argument.
 */
function withKeywords(parameters: readonly Parameter[], actuals: readonly Actual[]): readonly Actual[] {
  if (actuals[0]?.keyword === "scalar") return [{ value: actuals[0].value }];
  const dim = parameters.findIndex(({ name }) => name === "dim");
  if (parameters[dim + 1]?.name !== "mask" || actuals[dim]?.keyword || actuals[dim]?.value.type.category !== "logical")
    return actuals;
  return actuals.map((actual, position) =>
    position < dim ? actual : { ...actual, keyword: actual.keyword ?? parameters[position + 1]?.name },
  );
}

function reference(
  name: string,
  definition: Definition,
  actuals: readonly Actual[],
  span: Span,
  scope: Names,
): Reference {
  const parameters = parametersOf(definition, actuals.length);
  const names = parameters.map((parameter) => parameter.name);
  const args = inOrder(names, withKeywords(parameters, actuals));
  if (typeof args === "string") return fail(span, `cannot call '${name}': ${args}`);
  parameters.forEach((parameter, position) => checkArgument(parameter, args[position], name, span, scope));
  unify(parameters, args, name);
  const call = {
    name,
    args: byPosition(args),
    kind: args[names.indexOf("kind")],
    dim: args[names.indexOf("dim")],
    span,
    scope,
  };
  requireAgreement(call);
  return call;
}

/** Runs `work` on the definition of an intrinsic. It returns undefined after an error, or if an argument is unknown. */
function withDefinition<T>(
  name: string,
  actuals: readonly Actual[],
  span: Span,
  scope: Names,
  work: (definition: Definition) => T,
): T | undefined {
  if (actuals.some(({ value }) => isUnknown(value))) return undefined;
  const definition = intrinsics().get(name);
  if (!definition) return void scope.unsupported(span, `the coarray procedure '${name}'`);
  try {
    return work(definition);
  } catch (error) {
    if (!(error instanceof InputError) || error.diagnostic.rule === "limit") throw error;
    scope.diagnostics.report(error.diagnostic);
    return undefined;
  }
}

function functionValue(
  name: string,
  generic: Definition,
  actuals: readonly Actual[],
  span: Span,
  scope: Names,
): Expr | undefined {
  const definition = /^bessel_.n$/.test(name) && actuals.length === 3 ? besselRange : generic;
  if (!definition.type) return fail(span, `'${name}' is a subroutine`);
  const call = reference(name, definition, actuals, span, scope);
  const { args } = call;
  const elemental = definition.elemental === true;
  const type = definition.type(call);
  const shape = elemental ? elementalShape(args, span, scope) : (definition.shape?.(call) ?? SCALAR);
  if (!shape || type.category === "unknown") return undefined;
  if (shape.some((extent) => extent !== undefined && extent > Number.MAX_SAFE_INTEGER))
    fail(span, `the result of '${name}' is too large`);
  const result = { type, shape, span };
  const { foldElement, fold } = definition;
  const value =
    (foldElement && foldElements(args, result, (values) => foldElement(values, call, type))) ?? fold?.(call, result);
  return value ?? { kind: "intrinsic", type, shape, span, name, args, elemental };
}

export function intrinsicFunction(written: string, actuals: readonly Actual[], span: Span, scope: Names): Expr {
  if (/^(?:dble|dprod|dfloat|dflot[ijk]|dreal|dcmplx)$/.test(written)) requireDouble(span, scope);
  if (isDecName(written))
    scope.diagnostics.extension(span, `'${written}' is taken for an intrinsic function; declare your own 'external'`);
  const leastKind = OTHER_CMPLX.get(written);
  if (leastKind !== undefined) {
    const kinds = actuals.map(({ value: { type } }) =>
      type.category === "real" ? type.kind : scope.defaults.real.kind,
    );
    const kind = integer(Math.max(leastKind, ...kinds), span);
    return intrinsicFunction("cmplx", [...actuals, { keyword: "kind", value: kind }], span, scope);
  }
  if (actuals.length === 2 && actuals[0].value.type.category === "logical" && /^(and|x?or)$/.test(written)) {
    return binaryOperation(`.${written}.`, actuals[0].value, actuals[1].value, span, scope);
  }
  const specific = specificNames().get(written);
  const generic = specific?.generic ?? written;
  const name = (actuals.length === 2 && WITH_TWO[generic]) || generic;
  const value = withDefinition(name, actuals, span, scope, (definition) =>
    functionValue(name, definition, actuals, span, scope),
  );
  if (!value)
    return unknown(
      span,
      actuals.map((actual) => actual.value),
    );
  // The result of `sign` has the kind of `a`, whatever that of `b`.
  if (name === "sign") return convert(value, (actuals.find(({ keyword }) => keyword === "a") ?? actuals[0]).value.type);
  return specific?.then ? intrinsicFunction(specific.then, [{ value }], span, scope) : value;
}

export function intrinsicSubroutine(name: string, actuals: readonly Actual[], span: Span, scope: Names): Statement {
  const statement = withDefinition(name, actuals, span, scope, (definition): Statement => {
    if (definition.type) fail(span, `'${name}' is a function, so it cannot be used with 'call'`);
    const { args } = reference(name, definition, actuals, span, scope);
    if (definition.elemental) elementalShape(args, span, scope);
    return { kind: "intrinsic-call", span, name, args, elemental: definition.elemental === true };
  });
  return statement ?? { kind: "unknown", span, operands: actuals.map(({ value }) => value) };
}

/** Resolves a specific intrinsic name that is an actual argument, an interface or a pointer's target. */
export function intrinsicProcedure(name: string, span: Span, scope: Names): Expr {
  const specific = specificNames().get(name);
  const definition = specific && intrinsics().get(specific.generic);
  if (!definition || !specific.argument || definition.parameters.endsWith("..."))
    return scope.fault(span, `the intrinsic '${name}' cannot be passed as a procedure`);
  const type = specific.argument;
  const inner = new Names("interface", name, scope);
  const dummies = parametersOf(definition, 0)
    .filter(({ optional }) => !optional)
    .map((parameter) =>
      Object.assign(newVariable(parameter.name, span, inner, type, "dummy"), { intent: "in" as const }),
    );
  const actuals = dummies.map((symbol) => ({
    value: variableRef(symbol),
  }));
  const result = newVariable(name, span, inner, intrinsicFunction(name, actuals, span, scope).type, "result");
  inner.variables.push(...dummies, result);
  const signature = {
    scope: inner,
    dummies,
    result,
    alternateReturns: false,
    elemental: false,
    pure: true,
    recursive: false,
    bindC: false,
  };
  const symbol: Procedure = {
    kind: "procedure",
    name: specific.generic,
    span,
    scope,
    linkage: "intrinsic",
    type: { category: "procedure", signature },
    routines: [],
  };
  return { kind: "procedure", type: symbol.type, shape: SCALAR, span, symbol };
}
