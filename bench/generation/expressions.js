// Random values, conditions and subscripts.
import { absolute, binary, compare, constant, convert, fit, isWithin, magnitude } from "./model.js";
import { plus, promote, range, reference, select, types, whole } from "./model.js";
import { visible } from "./scope.js";
import { temporary } from "./variables.js";

/** Below this, even a `float` holds the sum of several values exactly. */
const LARGEST_PRODUCT = 2 ** 20;

const boundsOf = (extent) => ({ low: 0, high: extent.high - 1 });

/** A subscript that differs wherever the index does, if one fits the extent. */
export function distinctSubscript({ random }, index, extent) {
  const twice = binary("*", 2, index);
  const candidates = [
    ...[index, index, index, index, plus(index, 1), plus(index, 2), plus(index, -1)],
    ...[twice, plus(twice, 1), binary("-", plus(extent, -1), index)],
    ...(isWithin(index, boundsOf(extent)) ? [binary("%", plus(index, 3), extent)] : []),
  ];
  return random.pick(candidates.filter((candidate) => isWithin(candidate, boundsOf(extent))));
}

/** A subscript that wraps by passing through a narrow type. */
function narrowSubscript({ random, program }, index) {
  const scaled = binary("*", index, random.pick([1, 32, 64, 128]));
  if (program.isFortran) return convert(binary("%", scaled, 128), types.byte);
  return { ...convert(scaled, types.ubyte), low: 0, high: Math.min(scaled.high, 255) };
}

function subscript(scope, extent, depth) {
  const { random, indices } = scope;
  const index = random.chance(65) ? indices.at(-1) : random.pick(indices);
  const bounds = boundsOf(extent);
  const chosen = random.either(
    [index && 24, () => distinctSubscript(scope, index, extent)],
    [index && 1, () => binary("%", index, random.between(2, 9))],
    [index && 1, () => binary("/", index, 2)],
    [index && 1, () => binary("+", index, random.pick(indices))],
    [index && 1, () => narrowSubscript(scope, index)],
    [depth > 0 && 2, () => whole(operand(scope, depth - 1))],
    [2, () => constant(random.between(0, Math.min(bounds.high, 4)))],
  );
  return fit(chosen, bounds);
}

export function element(scope, region, depth = 1) {
  return region.at(region.extents.map((extent) => subscript(scope, extent, depth)));
}

function operand(scope, depth) {
  const { random, indices } = scope;
  const regions = visible(scope);
  return random.either(
    [regions.length > 0 && 8, () => element(scope, random.pick(regions), depth)],
    [2, () => random.pick(indices)],
    [1, () => constant(random.between(1, 9))],
  );
}

/** A call of a new function, whose result `compute` gives from its parameters. */
export function application(scope, name, values, compute) {
  const { random, program } = scope;
  const far = scope.far || random.chance(35);
  const procedure = { name: program.name(name), device: true, level: "seq", far, ...spelling(scope) };
  const operands = values.map(promote);
  procedure.parameters = operands.map(({ type, low, high }) => temporary(scope, "x", { type, low, high }));
  procedure.result = promote(compute(...procedure.parameters.map((parameter) => reference(parameter))));
  const { type, low, high } = procedure.result;
  return { kind: "apply", procedure, arguments: operands, type, low, high };
}

/** The choices in writing a procedure that do not change what it does. */
export function spelling({ random }) {
  return { hasDirective: random.chance(50), byValue: random.chance(50), explicitShape: random.chance(40) };
}

function combine({ random }, left, right) {
  const operator = random.pick(["+", "+", "+", "+", "-", "-", "*", "*", "max", "min", "&", "|", "^"]);
  const isTooLarge = operator === "*" && magnitude(left) * magnitude(right) > LARGEST_PRODUCT;
  return binary(isTooLarge ? "+" : operator, left, right);
}

export function value(scope, depth = scope.random.pick([0, 1, 1, 1, 2])) {
  const { random } = scope;
  if (depth === 0) return operand(scope, 1);
  const part = () => value(scope, random.between(0, depth - 1));
  return random.either(
    [14, () => combine(scope, part(), part())],
    [1, () => binary(random.pick(["/", "%"]), part(), random.between(2, 7))],
    [1, () => absolute(part())],
    [1, () => select(condition(scope), part(), part())],
    [1, () => application(scope, "mix", [part(), part()], (x, y) => combine(scope, x, y))],
  );
}

export function condition(scope) {
  const { random } = scope;
  const simple = () =>
    random.either(
      [3, () => compare(random.pick(["<", ">", "<=", ">=", "!="]), operand(scope, 1), random.between(0, 50))],
      [1, () => compare(random.pick(["<", ">"]), operand(scope, 1), operand(scope, 0))],
      [2, () => compare("==", binary("%", operand(scope, 0), random.between(2, 5)), 0)],
    );
  if (random.chance(85)) return simple();
  return { kind: "logic", operator: random.pick(["&&", "||"]), left: simple(), right: simple() };
}

/** A Fortran section of `count` elements from one of the regions, if one is large enough. */
export function section(scope, regions, count) {
  const { random } = scope;
  const isLine = (region) => region.extents.length > 0 && (region.whole || !region.variable.flattens);
  const region = random.pick(regions.filter((each) => isLine(each) && each.extents[0].high >= count));
  if (!region) return undefined;
  const [{ high: size }, ...rest] = region.extents;
  const step = random.pick([1, 1, 1, -1, 2 * count <= size ? 2 : 1]);
  const shift = random.between(0, Math.min(2, size - 1 - (count - 1) * Math.abs(step)));
  const first = step > 0 ? shift : shift + count - 1;
  return region.at([range(first, count, step), ...rest.map((extent) => subscript(scope, extent, 0))]);
}

/** A Fortran array expression of `count` elements. */
export function arrayValue(scope, count) {
  const first = section(scope, visible(scope), count);
  if (!first) return undefined;
  return combine(scope, first, scope.random.chance(60) ? section(scope, visible(scope), count) : operand(scope, 0));
}

/** A Fortran intrinsic that reduces an array expression to a scalar. */
export function fold(scope, count) {
  const array = arrayValue(scope, count);
  if (!array) return undefined;
  const name = scope.random.pick(["sum", "sum", "maxval", "minval"]);
  const terms = promote(fit(array, { low: -100, high: 100 }));
  const high = magnitude(terms) * (name === "sum" ? count : 1);
  return { kind: "fold", name, operand: terms, type: terms.type, low: -high, high };
}
