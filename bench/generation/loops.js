// Loops: those that are independent, those that may look it, and those that may do anything.
import { condition, distinctSubscript, element, value } from "./expressions.js";
import { changingHeader, countedHeader, everyElement, needsDirective, plainHeader } from "./headers.js";
import { assign, block, constant, fit, needed, nodesIn, reference } from "./model.js";
import { disjoint, inLoop, narrowed, readOnly, wholeRegion, withVariables, without } from "./scope.js";
import { statement, statements, store } from "./statements.js";
import { accumulation, chooseSums, reductionClauses, settleSums } from "./sums.js";
import { hasAutomaticArrays, temporary } from "./variables.js";

/** New temporaries, the statements that give them values, and the scope in which they can be used. */
export function temporaries(scope, count) {
  const { random, program } = scope;
  const variables = Array.from({ length: count }, () => {
    const shape = random.either(
      [14, () => ({})],
      [4, () => ({ extents: [constant(random.pick([4, program.m.high]))] })],
      [hasAutomaticArrays(scope) && 2, () => ({ extents: [program.m], storage: "automatic" })],
    );
    return temporary(scope, "t", shape);
  });
  const start = variables.map((variable) => {
    return needed(everyElement(scope, wholeRegion(variable), store));
  });
  return { variables, start, scope: withVariables(scope, variables) };
}

/** The headers of one loop, or of two that a clause will join, over the first extents of a region. */
function headersFor(scope, extents, count) {
  const outer = countedHeader(scope, extents[0]);
  return count === 1 ? [outer] : [outer, countedHeader({ ...scope, trips: scope.trips * outer.trips }, extents[1])];
}

function joiningClauses({ random }, headers, mayTile) {
  const sizes = headers.map(() => random.pick(["2", "3", "4", "8", "*"]));
  if (mayTile && random.chance(headers.length > 1 ? 45 : 5)) return [{ name: "tile", text: sizes.join(", ") }];
  return headers.length > 1 ? [{ name: "collapse", text: String(headers.length) }] : [];
}

/** The scope of an iteration that may write only its own part of each of the regions. */
function ownedScope(scope, regions, headers) {
  const owned = regions.flatMap((region) => {
    const subscripts = headers.map(({ index }, position) => {
      return region.extents[position] && distinctSubscript(scope, index, region.extents[position]);
    });
    return subscripts.includes(undefined) ? [] : [subscripts.reduce(narrowed, region)];
  });
  const variables = owned.map(({ variable }) => variable);
  return { ...headers.reduce(inLoop, readOnly(without(scope, variables))), writable: owned };
}

/** Chooses the arrays that a loop writes, and headers to suit the first. */
function partition(scope, mayJoin) {
  const { random } = scope;
  const arrays = scope.writable.filter(({ extents }) => extents.length > 0);
  const regions = disjoint(random.sample(arrays, random.between(1, 3)));
  const extents = regions[0]?.extents ?? [];
  const headers = headersFor(scope, extents, mayJoin && extents.length > 1 && random.chance(35) ? 2 : 1);
  return { headers, inner: { ...ownedScope(scope, regions, headers), room: scope.room - 1, jumps: ["next"] } };
}

/** Statements that are sure to write something, and to accumulate into each new sum. */
function work(scope, sums) {
  const { random } = scope;
  const stores = random.sample(scope.writable, 2).map((region) => store(scope, element(scope, region)));
  const all = [...statements(scope, 0, 2), ...stores, ...sums.map((sum) => accumulation(scope, sum))];
  return random.sample(all, all.length);
}

function loop(scope, headers, directive, body) {
  const mayBeDeclaredOutside = directive !== undefined || !scope.shared;
  const declares = !mayBeDeclaredOutside || scope.random.chance(70);
  return { kind: "loop", headers: headers.map((header) => ({ ...header, declares })), directive, body };
}

/** A statement that reads what a plain loop left in its counter, if that is allowed and chance has it. */
function finalCounter(scope, { headers: [header], directive, concurrent }) {
  const region = scope.random.pick(scope.writable);
  const isKept = !directive && !concurrent && !header.declares && typeof header.step === "number";
  if (!region || !isKept || scope.random.chance(50)) return [];
  const last = { ...reference(header.counter), low: -3, high: header.counter.high + 3 };
  return [assign(element(scope, region), fit(last, region.variable))];
}

function withSettling(scope, sums, made) {
  const after = [...settleSums(scope, sums), ...finalCounter(scope, made)];
  return after.length > 0 ? block([needed(made), ...after]) : made;
}

/** In a construct with many gangs, the outermost loop must be shared among them. */
function chooseLevels({ random, free, home }, spansGangs) {
  const first = spansGangs ? 0 : random.between(0, free.length - 1);
  const stated = free.slice(first).filter((_, position) => position === 0 || random.chance(25));
  if (!home.device && random.chance(35)) return { stated: [], free: free.slice(1) };
  return { stated, free: free.slice(free.indexOf(stated.at(-1)) + 1) };
}

function levelClause({ random }, name) {
  return name === "gang" && random.chance(12) ? { name, text: `static:${random.pick(["1", "3", "*"])}` } : { name };
}

/** Only a private variable has its reduced value before the end of `parallel` or `serial`. */
function mayReduce(scope, variable, form) {
  if (form === "atomic") return true;
  return variable.temporary ? variable.home === scope.home : scope.construct === "kernels" && !scope.home.device;
}

/** A loop that is stated to be independent. `sums` are the construct's own, which it must accumulate into. */
export function independentLoop(outer, { spansGangs = false, sums = [] } = {}) {
  const { random } = outer;
  const levels = chooseLevels(outer, spansGangs);
  const mayStartSums = !spansGangs && !(outer.home.device && levels.stated.includes("gang"));
  const forms = mayStartSums ? random.pick([[], ["clause"], ["clause"], ["atomic"], ["clause", "clause"]]) : [];
  const kept = outer.sums.filter(({ form }) => form !== "inferred" && form !== "disguised");
  const { chosen, scope } = chooseSums({ ...outer, sums: kept }, forms, (...choice) => mayReduce(outer, ...choice));
  const { headers, inner } = partition(scope, true);
  const joining = joiningClauses(scope, headers, true);
  const free = joining[0]?.name === "tile" ? [] : levels.free;
  const own = temporaries({ ...inner, free, shared: true }, random.pick([0, 0, 1, 1, 2]));
  const body = [...own.start, ...work(own.scope, [...sums, ...chosen])];
  const hasClause = random.chance(65);
  const isStated = (scope.construct === "kernels" && !scope.home.device) || random.chance(15);
  const directive = [
    ...levels.stated.map((name) => levelClause(scope, name)),
    ...(isStated ? [{ name: "independent" }] : []),
    ...joining,
    ...(hasClause ? [{ name: "private", items: own.variables }] : []),
    ...reductionClauses(scope.sums),
  ];
  return withSettling(outer, chosen, loop(scope, headers, directive, hasClause ? body : [block(body, own.variables)]));
}

/** The directive of a loop that is not stated to be independent. It may have none. */
function cautiousDirective(scope, headers, isCounted) {
  const { random, construct, home } = scope;
  const clauses = (names, mayTile) => () => [
    ...names.map((name) => ({ name })),
    ...joiningClauses(scope, headers, mayTile),
    ...reductionClauses(scope.sums),
  ];
  const mayBeAuto = construct !== undefined && isCounted && !home.device;
  const isPlain = construct === undefined || (headers.length === 1 && !needsDirective(scope) && random.chance(60));
  if (isPlain) return undefined;
  return random.either(
    [2, clauses(["seq"], false)],
    [mayBeAuto && 2, clauses(["auto"], true)],
    [mayBeAuto && construct === "kernels" && 3, clauses([], true)],
  );
}

const isSequential = (directive) => directive?.[0]?.name === "seq";

/** What is left for the body of a loop that the compiler may give a level to. */
function belowLoop(scope, directive) {
  if (directive === undefined || isSequential(directive)) return scope;
  return { ...scope, free: directive.some(({ name }) => name === "tile") ? [] : scope.free.slice(1) };
}

/** A loop with no dependence but its sums and its last values, or with one statement more that may spoil that. */
export function likelyLoop(outer) {
  const { random } = outer;
  const forms = random.pick([[], [], ["inferred"], ["inferred", "inferred"], ["disguised"], ["disguised"]]);
  const { chosen, scope } = chooseSums(outer, forms);
  const { headers, inner } = partition(scope, scope.construct !== undefined);
  const directive = cautiousDirective(scope, headers, true);
  const own = temporaries(belowLoop(inner, directive), random.pick([0, 0, 1]));
  const body = work(own.scope, chosen);
  const anything = { ...headers.reduce(inLoop, belowLoop(scope, directive)), room: 0, jumps: [] };
  const scalar = random.pick(scope.writable.filter(({ extents }) => extents.length === 0));
  const lastValue = () => store(own.scope, scalar.at([]));
  const extra = random.either(
    [4, () => []],
    [4, () => [statement(anything)]],
    [scalar && 2, () => [lastValue()]],
    [scalar && 1, () => [{ kind: "if", condition: condition(own.scope), body: [lastValue()], otherwise: [] }]],
  );
  body.splice(random.between(0, body.length), 0, ...extra);
  const made = loop(scope, headers, directive, [...own.start, ...body]);
  // Temporaries that are declared outside are shared, unless an independent loop around has its own.
  if (scope.shared || random.chance(30)) made.body = [block(made.body, own.variables)];
  const isSimple = nodesIn(made.body).every(({ kind }) => !["loop", "call", "apply", "atomic"].includes(kind));
  const isIndependent = extra.length + scope.sums.length + own.variables.length === 0;
  // gfortran's count of a `do concurrent` overflows where its count of a `do` does not.
  const isWide = headers.some(({ step }) => typeof step === "bigint");
  made.concurrent = isIndependent && isSimple && !directive && random.chance(40) && !isWide;
  return withSettling(outer, chosen, made);
}

/** A loop whose body may do all that its scope allows. */
export function sequentialLoop(scope) {
  const { random } = scope;
  const changing = random.chance(15) ? changingHeader(scope) : undefined;
  const count = scope.construct !== undefined && random.chance(20) ? 2 : 1;
  const headers = changing ? [changing] : headersFor(scope, [], count);
  const directive = cautiousDirective(scope, headers, !changing);
  const mayLeave = headers.length === 1 && (directive === undefined || isSequential(directive));
  const isWhile = !directive && !scope.shared && random.chance(12);
  const jumps = [...(isWhile ? [] : ["next"]), ...(mayLeave ? ["leave"] : [])];
  const inner = { ...headers.reduce(inLoop, belowLoop(scope, directive)), room: scope.room - 1, jumps };
  const body = statements(inner, 1, 3);
  const limit = changing?.limitPlace;
  const isOwn = limit && scope.writable.some(({ variable, whole }) => whole && variable === limit.variable);
  if (isOwn && random.chance(60)) body.push(store(inner, { ...limit }));
  return withSettling(scope, [], { ...loop(scope, headers, directive, body), isWhile });
}

/** An independent loop that gives every element of an array a value, and does not read it. */
export function definingLoop(scope, variable) {
  const headers = variable.extents.map((extent) => plainHeader(scope, extent));
  const inner = headers.reduce(inLoop, without(scope, [variable]));
  const place = wholeRegion(variable).at(headers.map(({ index }) => index));
  const directive = [{ name: "independent" }, ...joiningClauses(scope, headers, true)];
  return loop(scope, headers, directive, [needed(assign(place, fit(value(inner), variable)))]);
}
