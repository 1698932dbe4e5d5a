// Variables that a loop only accumulates into. A sum's `form` says what makes that safe:
//
//   clause     a reduction clause on every loop directive around
//   implicit   nothing: a parallel loop gives the scalar its reduction
//   atomic     an atomic directive on each update
//   inferred   nothing: the loop is not stated to be independent
//   disguised  the same, but the updates only look like those of a reduction
import { application, condition, element, value } from "./expressions.js";
import { everyElement } from "./headers.js";
import { LARGEST, assign, binary, compare, constant, convert, fit, needed, promote, select, types } from "./model.js";
import { disjoint, without } from "./scope.js";
import { temporary } from "./variables.js";

/** No sum grows past this, as a construct runs a statement MOST_TRIPS times at most. */
const LARGEST_SUM = 2 ** 29;

const isLogical = (operator) => operator === "&&" || operator === "||";

function operatorsFor({ program }, { type, low }, form) {
  // A narrow sum wraps in C, and is an overflow in Fortran.
  const adds = type.bytes >= 4 || !program.isFortran ? ["+", "+", "+", "+"] : [];
  const extremes = form === "atomic" && !program.isFortran ? [] : ["max", "min"];
  if (form === "implicit") return [...adds, ...extremes, "flag"];
  const bitwise = type.real ? [] : ["&", "|", "^"];
  const logical = program.isFortran || form === "atomic" ? [] : ["&&", "||"];
  return [...adds, ...extremes, ...bitwise, ...logical, ...(low < 0 ? ["*"] : [])];
}

function suits({ variable, extents, whole }, form) {
  if (!whole || variable.absent) return false;
  if (form === "atomic" || form === "inferred") return extents.length <= 1;
  if (form === "disguised") return extents.length === 0 && [types.int, types.long].includes(variable.type);
  if (variable.base || variable.parent || variable.strided) return false;
  if (form === "implicit") return extents.length === 0 && !variable.aliased;
  return extents.length === 0 || (extents.length === 1 && extents[0].high <= 8);
}

/** Takes some of the writable variables as sums of the given forms. `allows` may rule one out. */
export function chooseSums(scope, forms, allows = () => true) {
  const { random } = scope;
  const sums = forms.flatMap((form) => {
    const regions = scope.writable.filter((region) => suits(region, form) && allows(region.variable, form));
    const scalars = regions.filter(({ extents }) => extents.length === 0);
    const region = random.pick(form === "inferred" && random.chance(80) ? scalars : regions);
    return region ? [{ ...region, form, operator: random.pick(operatorsFor(scope, region.variable, form)) }] : [];
  });
  const chosen = disjoint(sums);
  const variables = chosen.map(({ variable }) => variable);
  return { chosen, scope: { ...without(scope, variables), sums: [...scope.sums, ...chosen] } };
}

export function reductionClauses(sums) {
  return sums
    .filter(({ form }) => form === "clause")
    .map(({ variable, operator }) => ({ name: "reduction", operator, items: [variable] }));
}

/** The statements that must come before those that accumulate. */
export function startSums(sums) {
  return sums
    .filter(({ operator }) => operator === "flag")
    .map(({ at }) => needed({ ...assign(at([]), constant(0)), fixed: true }));
}

const grown = (place) => ({ ...place, low: -LARGEST_SUM, high: LARGEST_SUM });

/** Brings a place that was accumulated into back to its variable's range. */
export function settle(place) {
  return needed({ ...assign(place, fit(grown(place), place)), fixed: true });
}

export function settleSums(scope, sums) {
  // A logical reduction makes a truth value even of an element that no iteration updates.
  const truth = (place) => ({
    ...assign(place, select(compare("!=", place, 0), constant(1), constant(0))),
    fixed: true,
  });
  return sums.map((sum) => {
    return needed(everyElement(scope, sum, (_, place) => (isLogical(sum.operator) ? truth(place) : settle(place))));
  });
}

/** `target = target operator term`, in the target's own type. */
export function update({ random }, operator, target, term) {
  const { type } = target;
  const right = convert(term, type, !term.type.real);
  const kind = isLogical(operator) ? "logic" : "binary";
  const combined = { kind, operator, left: { ...target }, right, type };
  return { ...assign(target, combined), compound: random.chance(60), fixed: true };
}

function disguisedUpdate(scope, target, term) {
  const { random, program } = scope;
  const total = grown(target);
  const called = (compute) => () => application(scope, random.pick(["add", "sum", "max"]), [total, term], compute);
  const narrow = random.pick([types.byte, types.short, types.ubyte]);
  const next = random.either(
    [3, called((x, y) => binary("%", binary("+", x, y), random.pick([101, 1000])))],
    [1, called((x, y) => binary(random.pick(["+", "max"]), x, y))],
    [2, () => binary("+", total, binary("*", constant(0.5, types.double), term))],
    [1, () => binary("-", term, total)],
    [1, () => binary(random.pick(["max", "min", "+", "^"]), total, term)],
    [1, () => binary("%", binary("+", total, term), 1000)],
    [!program.isFortran && 2, () => convert(binary("+", total, term), narrow)],
    [!program.isFortran && 1, () => binary("+", convert(total, narrow), term)],
  );
  return { ...assign(target, next), fixed: true };
}

/** A compiler folds a test of constants, and what is then set in every iteration is a temporary and no flag. */
function varyingCondition(scope) {
  const varies = ({ kind, left, right }) =>
    kind === "logic" ? varies(left) && varies(right) : [left, right].some(({ low, high }) => low !== high);
  let test = condition(scope);
  for (let tries = 0; tries < 20 && !varies(test); tries++) test = condition(scope);
  return test;
}

export function accumulation(scope, sum) {
  const { random } = scope;
  const { operator, form, variable } = sum;
  const target = element(scope, sum);
  const largest = variable.type === types.float && operator === "+" ? 6 : LARGEST;
  const term = promote(fit(value(scope), { low: Math.max(variable.low, -largest), high: largest }));
  const when = (test, statement) => ({ kind: "if", condition: test, body: [statement], otherwise: [] });
  if (form === "disguised") return disguisedUpdate(scope, target, convert(term, types.int));
  if (operator === "flag") return when(varyingCondition(scope), { ...assign(target, constant(1)), fixed: true });
  if ((operator === "max" || operator === "min") && form !== "atomic" && random.chance(50)) {
    // A private copy starts at an end of its type's range, which a conversion would not keep.
    const left = variable.type.unsigned ? convert(term, variable.type) : term;
    const test = { kind: "compare", operator: operator === "max" ? ">" : "<", left, right: { ...target } };
    return when(test, needed({ ...assign(target, term), fixed: true }));
  }
  const sign = binary("-", 1, binary("*", 2, binary("&", term, 1)));
  const statement = update(scope, operator, target, operator === "*" ? sign : term);
  if (form !== "atomic") return statement;
  if (random.chance(75)) return { kind: "atomic", form: "update", body: [needed(statement)] };
  // What is captured depends on the order of the iterations, so nothing reads it.
  const ticket = temporary(scope, "t", { type: variable.type });
  const keep = { ...assign({ ...target, variable: ticket, subscripts: [] }, target), fixed: true };
  const capture = { kind: "atomic", form: "capture", body: random.sample([keep, statement], 2).map(needed) };
  return { kind: "block", declares: [ticket], body: [capture] };
}
