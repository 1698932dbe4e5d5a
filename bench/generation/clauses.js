// Chooses the data clauses of a compute construct, from what it uses and what is on the device.
import { compare, rootOf, usesIn, wholeRange } from "./model.js";
import { isInObject, isSpread } from "./variables.js";

/** Each of these does nothing to data that is present. */
export const HARMLESS = ["present", "present", "present", "copy", "copyin", "copyout", "create"];

/** The uses of the variables that live outside constructs, by the variable that owns the storage. */
export function usesByRoot(nodes) {
  const groups = new Map();
  for (const use of usesIn(nodes).values()) {
    const root = rootOf(use.variable);
    if (!root.temporary) groups.set(root, [...(groups.get(root) ?? []), use]);
  }
  return [...groups].map(([root, uses]) => {
    const [{ variable, low, high }] = uses;
    const touched = uses.length === 1 && variable === root ? { low, high } : wholeRange(root);
    const [written, called, reached] = ["written", "called", "reached"].map((key) => uses.some((use) => use[key]));
    const aliases = uses.map((use) => use.variable).filter(({ base, view }) => base && view);
    return { root, uses, touched, written, called, reached, aliases };
  });
}

/** A clause for a variable, after one for its parent if that goes with its members. */
export function mapping(name, operand, parentName = "copyin") {
  const { parent } = operand.variable;
  const own = { name, operands: [operand] };
  if (parent?.policy !== "beside") return [own];
  const beside = { name: parentName, operands: [{ variable: parent }] };
  return parentName === "delete" ? [own, beside] : [beside, own];
}

/** Joins the clauses of one name, and names nothing twice in them. */
export function joined(clauses) {
  const byName = new Map();
  for (const clause of clauses.filter(({ operands }) => operands)) {
    const known = byName.get(clause.name) ?? [];
    const fresh = clause.operands.filter(({ variable }) => !known.some((other) => other.variable === variable));
    byName.set(clause.name, [...known, ...fresh]);
  }
  const data = [...byName].map(([name, operands]) => ({ name, operands }));
  return [...data, ...clauses.filter(({ operands }) => !operands)];
}

export const trueCondition = ({ program }) => ({ name: "if", condition: compare(">", program.n, 0) });

/** A false condition. Half of them guard an operand that cannot be evaluated, in a clause of the given name. */
export function falseCondition({ program, random, home }, name) {
  if (random.chance(50)) return [{ name: "if", condition: compare("<", program.n, 0) }];
  const variable = home.nothing;
  return [
    { name, operands: [{ variable }] },
    { name: "if", condition: { kind: "given", variable } },
  ];
}

const isScalar = ({ extents, storage }) => extents.length === 0 && storage === "fixed";

/** Whether OpenACC's implicit rules, and ours for members, would fail to find or to move a variable. */
function needsClause(planner, { root, reached }) {
  const { program, home } = planner;
  const isPresent = planner.isPresent(root);
  if (root.parent) {
    const isNamed = root.parent.path === "value" && !reached && (program.isFortran || root.home === home);
    return !isNamed || !(isPresent || root.storage === "allocatable");
  }
  if (isInObject(root, home)) return true;
  if (program.isFortran || isPresent || isScalar(root)) return false;
  return ["pointer", "rows", "part"].includes(root.storage) || (root.home !== home && !root.global);
}

/** Whether each gang could be given the host's value. */
function mayPassByValue(planner, { root, written, aliases, called, reached }) {
  if (written || aliases.length > 0 || root.declared || planner.visible.has(root)) return false;
  if (isScalar(root)) return !reached || !planner.isPresent(root);
  const size = root.extents.reduce((product, { high }) => product * high, 1);
  return ["fixed", "automatic"].includes(root.storage) && !root.absent && !called && size <= 300;
}

/** Whether a construct may put just one alias or field on the device, and not what it belongs to. */
export function mayMapAlone(planner, { root, uses, called }) {
  const { variable } = uses[0];
  const isOnly = uses.length === 1 && variable !== root && !isSpread(variable);
  return isOnly && !called && !planner.isPresent(root) && variable.salt % 2 === 0;
}

/** Whether aliases can find their target when the construct itself puts it on the device, as C's pointers can. */
export function mayShareClause({ program }, { root, aliases }) {
  return !program.isFortran && root.salt % 2 === 0 && aliases.every(({ storage }) => storage === "alias");
}

function aliasClauses(planner, construct, { root, aliases }) {
  if (!planner.isPresent(root)) return [];
  // A reference or a Fortran pointer to a scalar might otherwise be firstprivate.
  const looksScalar = ({ extents, storage }) =>
    extents.length === 0 && (planner.program.isFortran || storage === "reference");
  return aliases
    .filter((alias) => (construct.name !== "kernels" && looksScalar(alias)) || planner.random.chance(40))
    .map((variable) => ({ name: planner.random.pick(HARMLESS), operands: [{ variable }] }));
}

/** Returns the clauses for one variable, and the `side` whose value the construct starts from. */
export function clausesFor(planner, construct, group) {
  const { random } = planner;
  const { root, written, touched, aliases } = group;
  const sum = construct.sums.find(({ variable }) => variable === root);
  if (root.storage === "resizable" || sum?.form === "implicit") return { side: "host", clauses: [] };
  const isKernels = construct.name === "kernels";
  if (!isKernels && mayPassByValue(planner, group) && random.chance(isScalar(root) ? 70 : 10)) {
    const isStated = !isScalar(root) || (!group.reached && random.chance(25));
    return { side: "host", clauses: isStated ? [{ name: "firstprivate", operands: [{ variable: root }] }] : [] };
  }
  const moving = () => {
    if (construct.defines === root && random.chance(70)) return "copyout";
    return written || random.chance(20) ? "copy" : "copyin";
  };
  if (mayMapAlone(planner, group)) {
    return { side: "device", clauses: [{ name: moving(), operands: [{ variable: group.uses[0].variable }] }] };
  }
  const isPresent = planner.isPresent(root);
  const isCopiedAnyway = isKernels || root.declared || planner.visible.has(root) || construct.reduced.includes(root);
  const isOnlyAliased = aliases.length > 0 && !isPresent && (!isKernels || aliases.length === group.uses.length);
  const isStated = needsClause(planner, group) || (isScalar(root) && !isCopiedAnyway) || isOnlyAliased;
  const clauses = aliasClauses(planner, construct, group);
  if (isStated || random.chance(40)) {
    const operand = !sum && random.chance(40) ? { variable: root, ...touched } : { variable: root };
    const harmless = random.pick(root.parent ? HARMLESS : [...HARMLESS, "no_create"]);
    clauses.unshift(...(isPresent ? [{ name: harmless, operands: [operand] }] : mapping(moving(), operand)));
  }
  return { side: "device", clauses };
}

/** Whether `default(present)` would hold. */
export function isAllPresent(planner, construct) {
  return [...usesIn(construct.body).keys()].every((variable) => {
    const root = rootOf(variable);
    return (
      root.isSize || isScalar(root) || (planner.isPresent(root) && !root.parent && !isInObject(root, planner.home))
    );
  });
}
