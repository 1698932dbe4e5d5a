// The headers of loops. Besides what is printed, a header has an `index`, which is small, not negative and different in
// each iteration, and the most `trips` that it makes.
import { element } from "./expressions.js";
import { LARGEST, binary, constant, convert, plus, promote, reference, types, whole } from "./model.js";
import { inLoop, visible } from "./scope.js";
import { temporary } from "./variables.js";

/** How often a construct may run one statement. */
export const MOST_TRIPS = 20_000;

/** A header whose counter stays from `low` to `high`. Fortran's `test` is always one that includes the limit. */
function counting(scope, type, low, high, fields) {
  const counter = temporary(scope, "i", { type, low, high: Math.max(low, high) });
  const index = promote(reference(counter));
  return { counter, index, trips: counter.high - low + 1, step: 1, declares: true, ...fields };
}

/** From zero to just below the extent. */
export function plainHeader(scope, extent) {
  const end = scope.program.isFortran ? { test: "<=", limit: plus(extent, -1) } : { test: "<", limit: extent };
  return counting(scope, types.int, 0, extent.high - 1, { first: constant(0), ...end });
}

/** Loops, with no directive unless one is needed to make their counters private, over all of a region. */
export function everyElement(scope, region, make) {
  const headers = region.extents.map((extent) => plainHeader(scope, extent));
  const statement = make(headers.reduce(inLoop, scope), region.at(headers.map(({ index }) => index)));
  if (headers.length === 0) return statement;
  const clauses = needsDirective(scope) ? [{ name: "seq" }] : undefined;
  return { kind: "loop", headers, directive: clauses, body: [{ ...statement, needed: true }] };
}

/** Fortran makes the counter of a plain loop private only where it is written within a compute construct. */
export const needsDirective = (scope) => scope.program.isFortran && scope.shared && scope.home.device;

function upward(scope, type, span) {
  const { random, program } = scope;
  const first = random.pick([0, 0, 0, 1]);
  const step = random.pick([1, 1, 1, 1, 1, 2, 3]);
  const limitType = program.isFortran ? types.long : random.pick([types.long, types.uint, types.ulong]);
  const isC = !program.isFortran;
  const end = random.either(
    [isC && 12, () => ({ test: "<", limit: span })],
    [4, () => ({ test: "<=", limit: type.unsigned && span.low < 1 ? constant(0) : plus(span, -1) })],
    [isC && step === 1 && span.low >= first && 2, () => ({ test: "!=", limit: span })],
    [span.low > 0 && 1, () => ({ test: "<=", limit: convert(plus(span, -1), limitType) })],
    [isC && 1, () => ({ test: random.pick(["<", "<="]), limit: binary("-", span, constant(0.5, types.double)) })],
    [isC && 1, () => ({ test: "<", limit: binary("-", span, constant(1.25, types.float)) })],
    [isC && 1, () => ({ test: random.pick(["<", "<="]), limit: binary("+", span, constant(NaN, types.double)) })],
  );
  return counting(scope, type, first, span.high - 1, { first: constant(first), step, ...end });
}

function downward(scope, type, span) {
  const { random, program } = scope;
  if (type.unsigned && span.low < 1) return undefined;
  const step = type.unsigned ? -1 : random.pick([-1, -1, -2, -3]);
  const end = random.either(
    [!type.unsigned && 3, () => ({ test: ">=", limit: constant(0) })],
    [!program.isFortran && 2, () => ({ test: ">", limit: constant(0) })],
    [!program.isFortran && step === -1 && span.low > 0 && 1, () => ({ test: "!=", limit: constant(0) })],
  );
  return counting(scope, type, 0, span.high - 1, { first: plus(span, -1), step, ...end });
}

/** A few large steps across most of the range of the counter's type. */
function wide(scope, span) {
  const { random, program } = scope;
  const type = random.pick([types.long, types.int, ...(program.isFortran ? [] : [types.ulong, types.uint])]);
  const count = Math.min(span.high, 14);
  const size = (1n << BigInt(8 * type.bytes)) / BigInt(count + 3);
  const start = type.unsigned ? 1 : -(count >> 1);
  const ends = [start, start + count - 1].map((multiple) => constant(BigInt(multiple) * size, type));
  const counter = temporary(scope, "i", { type });
  const quotient = { kind: "binary", operator: "/", left: reference(counter), right: constant(size, type), type };
  const index = plus(convert({ ...quotient, low: start, high: start + count - 1 }, types.int), -start);
  const isUpward = type.unsigned || random.chance(70);
  const [first, limit] = isUpward ? ends : ends.toReversed();
  const step = isUpward ? size : -size;
  return { counter, index, trips: count, first, limit, step, test: isUpward ? "<=" : ">=", declares: true };
}

/** A header whose trips can be counted beforehand, and whose index stays below `extent` if one is given. */
export function countedHeader(scope, extent) {
  const { random, program, indices } = scope;
  const { n, m } = program;
  const spans = [n, n, n, m, m, constant(3), constant(n.high), ...indices.slice(-1), ...(extent ? [extent] : [])];
  const fits = ({ high }) => high > 1 && high <= (extent?.high ?? high) && high * scope.trips <= MOST_TRIPS;
  const span = random.pick(spans.filter(fits)) ?? constant(1);
  const others = program.isFortran ? [] : [types.uint, types.ulong];
  const type = random.chance(70) ? types.int : random.pick([types.long, types.short, ...others]);
  return random.either(
    [14, () => upward(scope, type, span)],
    [3, () => downward(scope, type, span)],
    [1, () => wide(scope, span)],
  );
}

/** A header whose limit is in a variable, which the body may change. C reads it each time, and Fortran once. */
export function changingHeader(scope) {
  const region = scope.random.pick(visible(scope));
  if (!region || scope.trips * (LARGEST + 1) > MOST_TRIPS) return undefined;
  const place = element(scope, region, 0);
  const limit = scope.program.isFortran ? whole(place) : place;
  const test = scope.program.isFortran ? "<=" : "<";
  return counting(scope, types.int, 0, LARGEST, { first: constant(0), test, limit, limitPlace: place });
}
