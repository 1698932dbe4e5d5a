// Makes variables, with the kinds of storage that each language has.
//
// A variable's `home` is the procedure that declares it. An alias or a field has a `base`, which owns its storage. A
// member that points to its own storage has a `parent`. An alias, and a part that a procedure is given, have a `view`.
import { LARGEST, binary, constant, plus, range, reference, types } from "./model.js";

export function newVariable(scope, prefix, fields) {
  const { random, program, home } = scope;
  const type = fields.type ?? randomType(scope);
  const isNatural = type.unsigned || random.chance(35);
  return {
    name: program.name(prefix),
    home,
    type,
    low: isNatural ? 0 : -LARGEST,
    high: LARGEST,
    extents: [],
    storage: "fixed",
    lower: random.pick([1, 1, 0, 0, -2]),
    salt: random.between(1, 90),
    ...fields,
  };
}

/** A variable that is assigned before it is read and dead afterwards, so that it needs no data movement. */
export const temporary = (scope, prefix, fields = {}) => newVariable(scope, prefix, { temporary: true, ...fields });

export const hasAutomaticArrays = ({ program, home }) => program.language !== "c++" && !home.isMain;

function randomType({ random, program }) {
  const { int, long, float, double } = types;
  const all = Object.values(types).filter((type) => type.fortran || !program.isFortran);
  return random.pick([int, int, int, int, int, long, float, double, double, ...all]);
}

function randomShape({ random, program }) {
  const { n, m } = program;
  const rows = plus(n, 2);
  return random.either(
    [5, () => ({ extents: [rows] })],
    [4, () => ({ extents: [plus(binary("*", 2, n), 4)] })],
    [4, () => ({ extents: [rows, m] })],
    [1, () => ({ extents: [binary("*", rows, m)], flattens: [rows, m] })],
    [2, () => ({ extents: [rows, m, constant(3)] })],
    [2, () => ({ extents: [constant(5)] })],
  );
}

function globalVariable(scope, prefix, fields) {
  return newVariable(scope, prefix, { ...fields, global: true, declared: scope.random.chance(50) });
}

function array(scope) {
  const { random, program, home } = scope;
  const shape = randomShape(scope);
  const stored = (storage, fields) => () => newVariable(scope, "a", { ...shape, storage, ...fields });
  const isEntry = home.caller === undefined;
  const globalStorage = program.isFortran ? random.pick(["fixed", "allocatable"]) : "fixed";
  return random.either(
    [4, stored("fixed")],
    [hasAutomaticArrays(scope) && 3, stored("automatic")],
    [program.isFortran ? 1 : 4, stored("pointer", { restrict: random.chance(60) })],
    [program.isFortran && 3, stored("allocatable")],
    [!program.isFortran && shape.extents.length === 2 && 2, stored("rows")],
    [isEntry && 2, () => globalVariable(scope, "a", { ...shape, storage: globalStorage })],
  );
}

function scalar(scope) {
  const isGlobal = scope.home.caller === undefined && scope.random.chance(15);
  return isGlobal ? globalVariable(scope, "s", {}) : newVariable(scope, "s", {});
}

/**
 * A structure whose members point to their own storage. Its `path` says how the members are reached, and its `policy`
 * whether it is on the device throughout, in the clauses beside its members, or in no clause. The members may be
 * nested in a second structure within it.
 */
export function members(scope, fields = {}) {
  const { random, program } = scope;
  const parent = newVariable(scope, "r", {
    storage: "parent",
    path: random.pick(["value", "value", "pointer", "element"]),
    isNested: random.chance(25),
    policy: random.pick(["held", "beside", "alone"]),
    ...fields,
  });
  parent.members = Array.from({ length: random.between(1, 2) }, () => {
    const storage = program.isFortran && random.chance(70) ? "allocatable" : "pointer";
    return newVariable(scope, "a", { ...randomShape(scope), storage, parent, absent: parent.absent });
  });
  return parent.members;
}

/** A structure that holds a scalar and an array in place, or an array of structures of scalars. */
function fields(scope) {
  const extents = scope.random.chance(50) ? [plus(scope.program.n, 2)] : [];
  const base = newVariable(scope, "r", { storage: "record", extents, lower: 1 });
  const shapes = extents.length > 0 ? [{ extents, lower: 1 }] : [randomShape(scope)];
  base.members = [...shapes, { extents, lower: 1 }].map((shape) => {
    return newVariable(scope, "f", { ...shape, storage: "field", base });
  });
  return base.members;
}

/** A variable that stands for the elements of another that the subscripts select. */
function viewOf(scope, viewed, subscripts, fields) {
  const { type, low, high } = viewed;
  const sections = subscripts.filter(({ kind }) => kind === "range");
  const extents = sections.map(({ count }) => constant(count));
  const skips = subscripts.length > 1 && subscripts[0].kind === "range";
  const strided = sections.length > 0 && (skips || sections[0].step !== 1 || viewed.strided || isSpread(viewed));
  const view = reference(viewed, subscripts);
  return newVariable(scope, "p", { type, low, high, extents, view, strided, ...fields });
}

/** Whether a C++ member function, or a lambda within one, has an array as a pointer member of its object. */
export function isInObject(variable, procedure) {
  const owner = procedure.closure ? procedure.caller : procedure;
  const { extents, home, base, parent, global, members } = variable;
  const isOutside = home !== owner && home !== procedure;
  return owner.isMethod && isOutside && extents.length > 0 && !base && !parent && !global && !members;
}

/** Whether a variable is one field of each structure in an array. */
export const isSpread = (variable) => variable.storage === "field" && variable.base.extents.length > 0;

function alias(scope, base) {
  const { random, program } = scope;
  const sizes = base.extents.map(({ high }) => high);
  const element = sizes.map((size) => constant(random.between(0, Math.min(size - 1, 3))));
  const [shift, size] = [random.between(0, 2), sizes.at(-1)];
  const row = (section) => () => [...element.slice(0, -1), section];
  const subscripts = random.either(
    [2, () => element],
    [sizes.length > 0 && 4, row(range(shift, size - shift))],
    [sizes.length > 0 && program.isFortran && 1, row(range(size - 1, size, -1))],
    [sizes.length > 0 && program.isFortran && 1, row(range(shift % 2, size >> 1, 2))],
  );
  base.aliased = true;
  const isReference = program.language === "c++" && subscripts === element && random.chance(60);
  return viewOf(scope, base, subscripts, { base, storage: isReference ? "reference" : "alias" });
}

/** Two parts of an array that share no element, for a procedure to take as its arguments. */
export function partsOf(scope, variable) {
  const { random, program } = scope;
  const [rows, columns] = variable.extents.map(({ high }) => high);
  const half = rows >> 1;
  const pair = (make) => () => [0, 1].map((which) => viewOf(scope, ...make(which), { storage: "part" }));
  if (isSpread(variable)) {
    return program.isFortran ? pair((which) => [variable.base.members[which], [range(0, rows)]])() : undefined;
  }
  const rank = variable.base ? 0 : variable.extents.length;
  return random.either(
    [rank === 1 && half > 1 && 1, pair((which) => [variable, [range(which * half, half)]])],
    [rank === 1 && half > 1 && program.isFortran && 3, pair((which) => [variable, [range(which, half, 2)]])],
    [rank === 2 && 1, pair((which) => [variable, [constant(which), range(0, columns)]])],
    [rank === 2 && program.isFortran && 3, pair((which) => [variable, [range(0, rows), constant(which)]])],
  );
}

/** The variables that a procedure declares and fills with values. */
export function localVariables(scope, arrayCount) {
  const { random } = scope;
  const plain = [
    ...Array.from({ length: arrayCount }, () => array(scope)),
    ...Array.from({ length: random.between(2, 3) }, () => scalar(scope)),
  ];
  const aliases = random.sample(plain, random.pick([0, 0, 1, 2, 3])).filter((base) => base.storage !== "rows");
  return [
    ...plain,
    ...aliases.map((base) => alias(scope, base)),
    ...(random.chance(12 * arrayCount) ? members(scope) : []),
    ...(random.chance(6 * arrayCount) ? fields(scope) : []),
  ];
}

/** Fortran's optional arguments that the caller leaves out. */
export function absentArguments(scope) {
  return scope.random.either(
    [2, () => [newVariable(scope, "o", { ...randomShape(scope), absent: true })]],
    [1, () => [newVariable(scope, "o", { absent: true })]],
    [2, () => members(scope, { absent: true, path: "value" })],
  );
}
