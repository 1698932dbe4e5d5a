// Makes a whole program from a seed: its host code, data regions, procedures and compute constructs. The clauses and
// directives that move data are left to data.js.
import { condition } from "./expressions.js";
import { everyElement, plainHeader } from "./headers.js";
import { definingLoop, independentLoop, likelyLoop, sequentialLoop, temporaries } from "./loops.js";
import { LEVELS, block, constant, needed, reference, rootOf, types } from "./model.js";
import { Random } from "./random.js";
import { inLoop, keeping, readOnly, visible, wholeRegion, withVariables, without } from "./scope.js";
import { cacheDirective, enterProcedure, routineCall, statements, store } from "./statements.js";
import { chooseSums, reductionClauses, settleSums, startSums } from "./sums.js";
import { absentArguments, localVariables, members, newVariable, partsOf } from "./variables.js";

export const LANGUAGES = ["c", "c++", "fortran"];

export const languageOfSeed = (seed) => LANGUAGES[seed % LANGUAGES.length];

const host = (body) => ({ kind: "host", body });

const variablesOf = (scope) => [...new Set(visible(scope).map(({ variable }) => variable))];

function sizeClauses({ random }, gangs) {
  const sizes = { num_gangs: gangs, num_workers: ["2", "3", "8"], vector_length: ["32", "64", "96"] };
  return Object.entries(sizes)
    .filter(([, choices]) => choices.length === 1 || random.chance(20))
    .map(([name, choices]) => ({ name, text: random.pick(choices) }));
}

const MANY_GANGS = ["2", "3", "7", "n"];

function construct(scope, fields) {
  const { random } = scope;
  const name = scope.construct;
  return { kind: "construct", name, combines: random.chance(75), seed: random.seed(), stated: [], ...fields };
}

/** Surrounds a construct with the host code that its sums need. */
function withSums(scope, sums, made, before = []) {
  const [start, end] = [[...before, ...startSums(sums)], settleSums(scope, sums)];
  return block([host(start), made, host(end)].map(needed));
}

const onDevice = (scope, name) => ({ ...scope, construct: name, free: LEVELS, trips: 1, room: 2, jumps: [] });

/** A construct with many gangs: one nest of independent loops, after code that each gang runs for itself. */
function gangConstruct(outer) {
  const { random } = outer;
  const isBare = random.chance(65);
  const allows = (variable, form) => form !== "implicit" || (isBare && !outer.present.includes(variable));
  const forms = random.sample(["clause", "clause", "clause", "implicit", "implicit", "atomic"], random.between(0, 2));
  const { chosen, scope } = chooseSums(outer, forms, allows);
  const first = temporaries(readOnly(scope), random.pick([0, 0, 0, 1]));
  // One gang may still be in the code before the loop when another is in the loop.
  const early = isBare ? [] : random.sample(variablesOf(scope), 2).map(rootOf);
  const isEarly = (variable) => variable.temporary || early.includes(rootOf(variable));
  const device = onDevice(keeping(first.scope, isEarly), "parallel");
  const own = temporaries({ ...device, sums: [] }, isBare ? 0 : random.between(0, 1));
  const redundant = isBare ? [] : statements({ ...own.scope, room: 0, specials: [] }, 0, 1);
  const rest = without(scope, early);
  const nest = { ...onDevice(rest, "parallel"), readable: [...rest.readable, ...visible(own.scope)], room: 3 };
  const inRoutine = chosen.every(({ form }) => form === "atomic") && random.chance(12);
  const loop = inRoutine
    ? routineCall(nest, "gang", (inner) => [independentLoop(inner, { spansGangs: true, sums: chosen })])
    : independentLoop(nest, { spansGangs: true, sums: chosen });
  const isImplicit = chosen.some(({ form }) => form === "implicit");
  const stated = [
    ...sizeClauses(scope, MANY_GANGS),
    { name: "firstprivate", items: first.variables.filter(({ extents, salt }) => extents.length > 0 || salt % 2) },
    { name: "private", items: own.variables },
    ...(random.chance(50) ? reductionClauses(chosen) : []),
  ];
  const fields = { stated, sums: chosen, body: [...own.start, ...redundant, loop] };
  return withSums(outer, chosen, construct(nest, isImplicit ? { ...fields, combines: true } : fields), first.start);
}

/** A construct that runs any code at all in order, though some of its loops may be parallel. */
function orderedConstruct(outer, name) {
  const { random } = outer;
  const { chosen, scope } = chooseSums(outer, name !== "kernels" && random.chance(30) ? ["clause"] : []);
  const device = onDevice(scope, name);
  const body = random.either(
    [4, () => statements(device, 1, 3)],
    [3, () => [likelyLoop(device)]],
    [1, () => [sequentialLoop(device)]],
    [1, () => [independentLoop(device)]],
  );
  const loop = body.find(({ kind }) => kind === "loop");
  const cache = random.chance(12) && cacheDirective(device);
  if (cache) (loop && random.chance(60) ? loop.body : body).unshift(cache);
  const sizes = name === "serial" ? [] : sizeClauses(scope, name === "kernels" ? MANY_GANGS : ["1"]);
  return withSums(
    outer,
    chosen,
    construct(device, { stated: [...sizes, ...reductionClauses(chosen)], sums: chosen, body }),
  );
}

/** A construct that overwrites an array, whose old values the device therefore does not need. */
function definingConstruct(scope) {
  const { random } = scope;
  const variable = random.pick(variablesOf(scope).filter(({ extents, base }) => extents.length > 0 && !base));
  if (!variable) return undefined;
  const device = onDevice(scope, random.pick(["parallel", "kernels"]));
  return construct(device, { defines: variable, sums: [], body: [needed(definingLoop(device, variable))] });
}

function dataRegion(scope, form, candidates, makeBody) {
  const { random } = scope;
  const roots = [...new Set(candidates.map(rootOf))].filter(({ strided }) => !strided);
  const chosen = random.sample(roots, random.between(1, 5));
  const body = makeBody({ ...scope, present: [...scope.present, ...chosen], room: scope.room - 1 });
  return { kind: "data", form, roots: chosen, seed: random.seed(), body };
}

function anyDataRegion(scope) {
  const candidates = [...variablesOf(scope), ...scope.specials.filter(({ storage }) => storage !== "resizable")];
  const form = scope.random.pick(["structured", "dynamic"]);
  return dataRegion(scope, form, candidates, (inner) => hostStatements(inner, 1, 3));
}

function timeLoop(scope) {
  const header = plainHeader(scope, constant(scope.random.between(2, 3)));
  const body = hostStatements({ ...inLoop(scope, header), room: scope.room - 1 }, 1, 2);
  return { kind: "loop", headers: [header], body, seed: scope.random.seed() };
}

function hostConditional(scope) {
  const body = hostStatements({ ...scope, room: scope.room - 1 }, 1, 2);
  return { kind: "if", condition: condition(scope), body, otherwise: [], seed: scope.random.seed() };
}

function unreachable(scope, form) {
  const body = hostStatements({ ...scope, room: 0 }, 1, 1);
  return { kind: "unreachable", form, label: scope.program.name(""), body };
}

/** Variables that only particular statements use. */
function specialVariables(scope) {
  const { random, program } = scope;
  const special = (prefix, fields) => (random.chance(30) ? [newVariable(scope, prefix, fields)] : []);
  if (program.language === "c++") return special("next", { storage: "closure", type: types.int, low: 0 });
  return program.isFortran ? special("w", { storage: "resizable", lower: 1 }) : [];
}

/** Declares the variables of a procedure, and makes its body. */
function procedureBody(outer, arrayCount, makeBody) {
  const { random, home } = outer;
  const variables = localVariables(outer, arrayCount);
  const specials = [...outer.specials, ...(home.closure ? [] : specialVariables(outer))];
  // A pointer that is null, for the operands of directives whose condition is false.
  [home.nothing] = members(outer, { path: "pointer", policy: "alone", isNull: true });
  home.locals = [...variables, ...specials];
  // These never leave the procedure, and need not be read after their last construct.
  const hidden = variables.filter(({ base }) => !base && random.chance(12));
  const alone = { ...outer, readable: [], writable: [], trips: 1 };
  home.hidden = new Map(hidden.map((variable) => [variable, everyElement(alone, wholeRegion(variable), store)]));
  const declared = variables.filter((variable) => variable.declared);
  const scope = { ...withVariables(outer, variables), specials, present: [...outer.present, ...declared] };
  home.seed = random.seed();
  return [...makeBody(scope), ...(random.chance(4) && !home.isMain ? [unreachable(scope, "return")] : [])];
}

/** Calls a new procedure that has directives of its own. It may be given two parts of an array in place of the whole. */
function hostCall(outer) {
  const { random, program } = outer;
  const entered = enterProcedure(outer, {});
  const { home } = entered;
  home.isMethod = program.language === "c++" && !home.closure && !home.far && random.chance(50);
  const divided = random.chance(45)
    ? random.pick(variablesOf(outer).filter(({ extents }) => extents.length > 0))
    : undefined;
  const parts = (divided && partsOf(entered, divided)) ?? [];
  // C has no way to pass a scalar that a clause can then name.
  const isPassable = (variable) => {
    const { extents, global, storage } = rootOf(variable);
    return program.language !== "c" || extents.length > 0 || global || storage === "record";
  };
  const roots = random.sample([...new Set(variablesOf(outer).map(rootOf))], parts.length > 0 ? 2 : 5);
  const passed = keeping(entered, (variable) => isPassable(variable) && roots.includes(rootOf(variable)));
  const scope = withVariables(without(passed, parts.length > 0 ? [divided] : []), parts);
  const specials = program.isFortran && !home.closure && random.chance(50) ? absentArguments(scope) : [];
  const declarable = variablesOf(scope).filter(({ extents, base, parent, global }) => {
    return extents.length > 0 && !base && !parent && !global;
  });
  const declares = !home.closure && !home.isMethod && parts.length === 0 && random.chance(25);
  const body = procedureBody({ ...scope, specials }, random.between(0, 1), (inner) => {
    const make = (within) => hostStatements(within, 1, 2);
    return declares ? [dataRegion(inner, "declare", declarable, make)] : make(inner);
  });
  return { kind: "call", procedure: home, parts, body };
}

function hostStatement(scope) {
  const { random, room } = scope;
  const nests = room > 0;
  return random.either(
    [10, () => gangConstruct(scope)],
    [10, () => orderedConstruct(scope, "kernels")],
    [2, () => orderedConstruct(scope, "serial")],
    [2, () => orderedConstruct(scope, "parallel")],
    [2, () => definingConstruct(scope)],
    [3, () => host(statements({ ...scope, room: 0, trips: 1 }, 1, 2))],
    [3, () => ({ kind: "aside", roots: random.sample(variablesOf(scope), 2).map(rootOf), seed: random.seed() })],
    [nests && 12, () => anyDataRegion(scope)],
    [nests && 6, () => hostCall(scope)],
    [nests && 2, () => timeLoop(scope)],
    [nests && 1, () => hostConditional(scope)],
    [nests && 1, () => unreachable(scope, random.pick(["goto", "false"]))],
  );
}

function hostStatements(scope, fewest, most) {
  return Array.from({ length: scope.random.between(fewest, most) }, () => hostStatement(scope));
}

function size(name, value) {
  return reference({ name, type: types.int, low: value, high: value, extents: [], temporary: true, isSize: true });
}

export function generate(seed) {
  const random = new Random(seed);
  const language = languageOfSeed(seed);
  const isFortran = language === "fortran";
  // Some schedules apply only to long loops.
  const n = random.chance(12) ? 2100 : random.pick([4, 7, 13, 33, 40, 67, 130, 300]);
  const m = random.pick(n > 100 ? [3, 4, 7] : [3, 4, 7, 9, 33, 40]);
  let names = 0;
  const name = (prefix) => `${prefix}${++names}`;
  const entry = { name: "run", isMain: isFortran && random.chance(5) };
  const program = { seed, language, isFortran, n: size("n", n), m: size("m", m), name, entry };
  const empty = { readable: [], writable: [], sums: [], indices: [], free: [], jumps: [], specials: [], present: [] };
  const scope = { ...empty, random, program, home: entry, trips: 1, room: 2 };
  program.body = procedureBody(scope, random.between(2, 4), (inner) => hostStatements(inner, 1, 2));
  return program;
}
