// The model of a program that all three languages share: its types, expressions and statements, and walks over them.
//
// Every expression knows the range of its values, `low` to `high`, which is how subscripts stay in bounds and nothing
// overflows. Variables hold whole numbers no larger than LARGEST, so every type holds them exactly. Subscripts count
// from zero, and the first varies slowest.

export const LARGEST = 100;

export const types = {
  int: { name: "int", c: "int", fortran: "integer", bytes: 4 },
  long: { name: "long", c: "long", fortran: "integer(8)", bytes: 8 },
  short: { name: "short", c: "short", fortran: "integer(2)", bytes: 2 },
  byte: { name: "byte", c: "signed char", fortran: "integer(1)", bytes: 1 },
  float: { name: "float", c: "float", fortran: "real", bytes: 4, real: true },
  double: { name: "double", c: "double", fortran: "real(8)", bytes: 8, real: true },
  ubyte: { name: "ubyte", c: "unsigned char", bytes: 1, unsigned: true },
  uint: { name: "uint", c: "unsigned", bytes: 4, unsigned: true },
  ulong: { name: "ulong", c: "unsigned long", bytes: 8, unsigned: true },
};

export const LEVELS = ["gang", "worker", "vector"];

export function constant(value, type = types.int) {
  return { kind: "constant", value, type, low: Number(value), high: Number(value) };
}

const asExpression = (operand) => (typeof operand === "number" ? constant(operand) : operand);

export function reference(variable, subscripts = []) {
  return { kind: "reference", variable, subscripts, type: variable.type, low: variable.low, high: variable.high };
}

/** The subscripts of a section: `count` of them, `step` apart. */
export function range(first, count, step = 1) {
  const last = first + (count - 1) * step;
  return { kind: "range", first, last, count, step, low: Math.min(first, last), high: Math.max(first, last) };
}

/** An `implicit` conversion is one that C makes unasked. */
export function convert(operand, type, implicit = false) {
  if (operand.type === type) return operand;
  return { kind: "convert", operand, type, implicit, low: operand.low, high: operand.high };
}

/** Gives an operand a signed type that is wide enough for arithmetic. */
export function promote(operand) {
  if (operand.type.bytes < 4) return convert(operand, types.int, true);
  return operand.type.unsigned ? convert(operand, types.int) : operand;
}

export const whole = (operand) => (operand.type.real ? convert(operand, types.int) : promote(operand));

export const magnitude = ({ low, high }) => Math.max(Math.abs(low), Math.abs(high));

function commonType(left, right) {
  const order = [types.int, types.long, types.float, types.double];
  return order[Math.max(order.indexOf(left.type), order.indexOf(right.type))];
}

const corners = (apply) => (a, b) => [a.low, a.high].flatMap((x) => [apply(x, b.low), apply(x, b.high)]);

function bitwiseBounds(a, b) {
  const size = 2 ** Math.ceil(Math.log2(Math.max(magnitude(a), magnitude(b)) + 1));
  return [a.low < 0 || b.low < 0 ? -size : 0, size - 1];
}

/** A divisor is always positive. `mixes` says that Fortran takes operands of different types. */
const operators = {
  "+": { bounds: corners((x, y) => x + y), mixes: true },
  "-": { bounds: corners((x, y) => x - y), mixes: true },
  "*": { bounds: corners((x, y) => x * y), mixes: true },
  max: { bounds: corners(Math.max) },
  min: { bounds: corners(Math.min) },
  "/": { bounds: corners((x, y) => Math.trunc(x / y)), whole: true },
  "%": {
    bounds: (a, b) => [Math.max(Math.min(a.low, 0), 1 - b.high), Math.min(Math.max(a.high, 0), b.high - 1)],
    whole: true,
  },
  "&": { bounds: bitwiseBounds, whole: true },
  "|": { bounds: bitwiseBounds, whole: true },
  "^": { bounds: bitwiseBounds, whole: true },
};

export function binary(operator, first, second) {
  const rule = operators[operator];
  const operands = [first, second].map(asExpression).map(rule.whole ? whole : promote);
  const type = commonType(...operands);
  const [left, right] = rule.mixes ? operands : operands.map((operand) => convert(operand, type, true));
  const bounds = rule.bounds(left, right);
  return { kind: "binary", operator, left, right, type, low: Math.min(...bounds), high: Math.max(...bounds) };
}

/** Adds a number, as a person would write it. */
export function plus(operand, amount) {
  if (amount === 0) return operand;
  if (operand.kind === "constant") return constant(operand.value + amount, operand.type);
  const { operator, left, right } = operand;
  if ((operator === "+" || operator === "-") && right.kind === "constant") {
    return plus(left, amount + (operator === "+" ? right.value : -right.value));
  }
  return binary(amount > 0 ? "+" : "-", operand, Math.abs(amount));
}

export function absolute(value) {
  if (value.low >= 0) return value;
  const operand = promote(value);
  return { kind: "absolute", operand, type: operand.type, low: 0, high: magnitude(operand) };
}

export function compare(operator, left, right) {
  return { kind: "compare", operator, left: promote(asExpression(left)), right: promote(asExpression(right)) };
}

export function select(condition, first, second) {
  const type = commonType(promote(first), promote(second));
  const [left, right] = [first, second].map((operand) => convert(promote(operand), type, true));
  const [low, high] = [Math.min(left.low, right.low), Math.max(left.high, right.high)];
  return { kind: "select", condition, left, right, type, low, high };
}

export const isWithin = (value, { low, high }) => value.low >= low && value.high <= high;

/** Brings a value into the range of a variable. */
export function fit(value, { low, high }) {
  const signed = low < 0 ? value : absolute(value);
  return isWithin(signed, { low, high }) ? signed : binary("%", signed, high + 1);
}

export const assign = (target, value) => ({ kind: "assign", target, value });

export const block = (body, declares = []) => ({ kind: "block", body, declares });

/** Marks a statement that the validity of its neighbours rests on, so that shrinking does not remove it alone. */
export const needed = (statement) => ({ ...statement, needed: true });

/** The variable that owns the storage of an alias or of a field. */
export const rootOf = (variable) => variable.base ?? variable;

const CHILDREN = [
  ...["condition", "first", "limit", "target", "value", "operand", "left", "right", "subscripts", "arguments"],
  ...["headers", "body", "otherwise", "cases", "clauses", "operands"],
];

export function childrenOf(node) {
  return CHILDREN.flatMap((key) => node[key] ?? []).filter((child) => typeof child === "object");
}

/** Every node below the given ones, and they themselves, parents first. */
export function nodesIn(nodes, found = []) {
  for (const node of nodes) {
    found.push(node);
    nodesIn(childrenOf(node), found);
  }
  return found;
}

/**
 * How the nodes use each variable: whether they write it, the range of its first subscript, and whether a procedure
 * is given it or a closure reaches it.
 */
export function usesIn(nodes) {
  const uses = new Map();
  const visit = (node, isTarget, around) => {
    const { variable } = node;
    if (variable) {
      const use = uses.get(variable) ?? { variable, low: Infinity, high: -Infinity };
      const touched = (!around.called && node.subscripts?.[0]) || wholeRange(variable);
      use.low = Math.min(use.low, touched.low);
      use.high = Math.max(use.high, touched.high);
      use.written ||= isTarget || node.kind === "advance";
      use.called ||= around.called;
      use.reached ||= around.reached;
      uses.set(variable, use);
    }
    const inside = node.kind === "call" ? { called: true, reached: around.reached || node.procedure.closure } : around;
    for (const child of childrenOf(node)) visit(child, child === node.target, inside);
    for (const part of node.parts ?? []) visit(part.view, true, inside);
  };
  for (const node of nodes) visit(node, false, {});
  return uses;
}

export const wholeRange = (variable) => ({ low: 0, high: (variable.extents[0]?.high ?? 1) - 1 });
