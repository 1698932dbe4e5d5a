// The statements of a compute construct, of a routine, and of host code that has no directives.
import { arrayValue, condition, element, fold, section, spelling, value } from "./expressions.js";
import { independentLoop, likelyLoop, sequentialLoop, temporaries } from "./loops.js";
import { LARGEST, assign, binary, block, compare, fit, needed, reference, rootOf, types, usesIn } from "./model.js";
import { visible, withVariables, without } from "./scope.js";
import { accumulation, settle, update } from "./sums.js";

export const store = (scope, place) => assign(place, fit(value(scope), place));

export function statements(scope, fewest, most) {
  return Array.from({ length: scope.random.between(fewest, most) }, () => statement(scope));
}

function conditional(scope) {
  const inner = { ...scope, room: scope.room - 1 };
  const otherwise = scope.random.chance(30) ? statements(inner, 1, 1) : [];
  return { kind: "if", condition: condition(scope), body: statements(inner, 1, 2), otherwise };
}

/** In C, `break` would leave the choice and not the loop. */
function choice(scope) {
  const inner = { ...scope, room: scope.room - 1, jumps: scope.jumps.filter((form) => form === "next") };
  const operand = binary("%", value(scope), 4);
  return { kind: "choice", operand, cases: [0, 1, 2].map(() => block(statements(inner, 0, 1))) };
}

function jump(scope) {
  const body = [{ kind: "jump", form: scope.random.pick(scope.jumps) }];
  return { kind: "if", condition: condition(scope), body, otherwise: [] };
}

function withTemporary(outer) {
  const { variables, start, scope } = temporaries({ ...outer, room: outer.room - 1 }, 1);
  return block([...start, ...statements(scope, 1, 2)], variables);
}

/** An atomic access to a place that no other thread touches, so that its order matters. */
function orderedAtomic(outer) {
  const { random } = outer;
  const region = random.pick(outer.writable);
  const scope = without(outer, [region.variable]);
  const place = element(scope, region);
  const other = random.pick(scope.writable.filter(({ variable }) => variable.low <= place.low));
  const rest = other ? without(scope, [other.variable]) : scope;
  const atomic = (form, ...body) => ({
    kind: "atomic",
    form,
    body: body.map((each) => needed({ ...each, fixed: true })),
  });
  const read = () => assign(element(rest, other), { ...place });
  const add = () => update(scope, "+", place, fit(value(rest), { low: 0, high: 20 }));
  // The subscripts of a capture's place must not depend on the variable that it captures into.
  const isStable = !other || !nodesUse(place, other.variable);
  return random.either(
    [2, () => atomic("write", store(rest, place))],
    [other && isStable && 1, () => atomic("read", read())],
    [other && isStable && 2, () => atomic("capture", read(), store(rest, place))],
    [2, () => block([needed(atomic("update", add())), settle({ ...place })])],
    [other && isStable && 1, () => block([needed(atomic("capture", read(), add())), settle({ ...place })])],
  );
}

const nodesUse = (node, variable) => [...usesIn([node]).keys()].some((used) => rootOf(used) === rootOf(variable));

/** The scope inside a new procedure. A closure reaches the variables around it, and cannot hold another. */
export function enterProcedure(scope, fields) {
  const { random, program, home } = scope;
  const closure = program.language !== "c" && !home.closure && random.chance(35);
  const far = scope.far || (!closure && random.chance(40));
  const procedure = { name: program.name("step"), caller: home, closure, far, ...spelling(scope), ...fields };
  return { ...scope, home: procedure, far, room: scope.room - 1, jumps: [], specials: [] };
}

/** Moves statements into a routine, which is given what they use. */
export function routineCall(scope, level, makeBody) {
  const inner = enterProcedure(scope, { device: true, level });
  const free = level === "seq" ? [] : scope.free.slice(scope.free.indexOf(level));
  const sums = scope.sums.filter(({ form }) => form === "atomic" || form === "disguised");
  return { kind: "call", procedure: inner.home, body: makeBody({ ...inner, free, sums }) };
}

function anyRoutineCall(scope) {
  const level = scope.random.pick(["seq", ...scope.free.filter((each) => each !== "gang")]);
  return routineCall(scope, level, (inner) => {
    return [...statements(inner, level === "seq" ? 1 : 0, 2), ...(level === "seq" ? [] : [independentLoop(inner)])];
  });
}

export function cacheDirective(scope) {
  const isLine = ({ variable }) => variable.extents.length === 1 && !variable.parent && variable.storage !== "field";
  const region = scope.random.pick(visible(scope).filter((each) => each.whole && isLine(each)));
  return (
    region && {
      kind: "directive",
      name: "cache",
      clauses: [{ operands: [{ variable: region.variable, isSection: true }] }],
    }
  );
}

function arrayStatement(scope) {
  const { random, program } = scope;
  const count = random.pick(scope.trips > 100 ? [2, 3] : [2, 3, program.m.high, program.n.high, program.n.high]);
  const [target, array] = [section(scope, scope.writable, count), arrayValue(scope, count)];
  if (!target || !array) return undefined;
  const resizable = scope.specials.find(({ storage }) => storage === "resizable");
  const mayResize = resizable && scope.construct === "kernels" && scope.trips === 1 && !scope.shared;
  const scalar = element(scope, random.pick(scope.writable));
  const masked = () => compare(">", arrayValue(scope, count), random.between(0, 40));
  return random.either(
    [4, () => assign(target, fit(array, target))],
    [1, () => ({ ...assign(target, fit(array, target)), kind: "where", condition: masked() })],
    [2, () => assign(scalar, fit(fold(scope, count), scalar))],
    [mayResize && 8, () => ({ ...assign(reference(resizable), fit(array, resizable)), fixed: true })],
  );
}

/** Code that uses an optional argument, under a test that it is present. */
function guarded(scope, variable) {
  const specials = scope.specials.filter((special) => !special.absent);
  const inner = withVariables({ ...scope, specials, room: 0 }, [variable]);
  const body = [store(inner, element(inner, inner.writable.at(-1))), statement(inner)];
  return { kind: "if", condition: { kind: "given", variable }, body, otherwise: [] };
}

/** Calls a lambda that keeps a state of its own. */
function advance(scope, variable) {
  const operand = fit(value(scope), variable);
  const next = { kind: "advance", variable, operand, type: types.int, low: 0, high: LARGEST };
  return assign(element(scope, scope.random.pick(scope.writable)), next);
}

export function statement(scope) {
  const { random, program, room, construct, writable, sums, specials } = scope;
  const writes = writable.length > 0;
  const nests = room > 0;
  const onDevice = construct !== undefined;
  const absent = random.pick(specials.filter((special) => special.absent));
  const stateful = specials.find(({ storage }) => storage === "closure");
  const isOutermost = scope.indices.length === 0;
  const made = random.either(
    [writes && 10, () => store(scope, element(scope, random.pick(writable)))],
    [sums.length > 0 && 4, () => accumulation(scope, random.pick(sums))],
    [nests && 2, () => conditional(scope)],
    [nests && 1, () => choice(scope)],
    [nests && 1, () => withTemporary(scope)],
    [nests && (isOutermost ? 5 : 2), () => sequentialLoop(scope)],
    [nests && (isOutermost ? 14 : 2), () => likelyLoop(scope)],
    [nests && scope.free.length > 0 && (scope.shared ? 10 : 4), () => independentLoop(scope)],
    [nests && onDevice && 3, () => anyRoutineCall(scope)],
    [scope.jumps.length > 0 && 1, () => jump(scope)],
    [writes && onDevice && 2, () => orderedAtomic(scope)],
    [writes && program.isFortran && (isOutermost ? 6 : 1), () => arrayStatement(scope)],
    [absent && 3, () => guarded(scope, absent)],
    [writes && stateful && !scope.shared && 4, () => advance(scope, stateful)],
  );
  return made ?? block([]);
}
