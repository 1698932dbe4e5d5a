// What the printers of all languages share: directives, the order of procedures, and what each is given and declares.
import { nodesIn, rootOf, usesIn, wholeRange } from "./model.js";
import { isInObject } from "./variables.js";

export const indent = (lines) => lines.map((line) => `  ${line}`);

const isInside = (home, procedure) => home !== undefined && (home === procedure || isInside(home.caller, procedure));

/** The variable that is declared or passed for the sake of this one. */
const holderOf = (variable) => (variable.storage === "field" ? variable.base : (variable.parent ?? variable));

const unique = (items) => [...new Set(items)];

/** How the body of a call gets each variable from outside that it cannot reach: as a `value`, or as a `place`. */
function parametersOf({ procedure, body, parts = [] }) {
  const parameters = new Map(parts.map((part) => [part, "place"]));
  for (const { variable, written } of usesIn(body).values()) {
    if (variable.isSize || isInside(variable.home, procedure)) continue;
    const root = rootOf(variable);
    const isGlobalInReach = variable.global && (variable.declared || !procedure.device);
    if (isGlobalInReach || (procedure.closure && !variable.temporary && !variable.global)) continue;
    const passed = procedure.device && variable.parent ? variable : holderOf(variable);
    const isPlainScalar = passed.extents.length === 0 && passed.storage === "fixed" && !root.aliased && !written;
    const isValue = isPlainScalar && (procedure.device ? procedure.byValue : variable.temporary);
    parameters.set(passed, isValue ? "value" : "place");
  }
  return parameters;
}

export class Printer {
  /** The lines of the procedures in the file that has the entry, and in the other file. */
  near = [];
  far = [];
  /** The types of the arrays that are filled and shown. */
  shownTypes = new Set();
  /** The procedure being printed: its parameters, its closures, and the frame around if it is a closure itself. */
  frame = undefined;

  /** `prefix` sets the program's global names apart from those of others in the same files. */
  constructor(program, body, prefix) {
    Object.assign(this, { program, body, prefix });
    this.variables = unique([...usesIn(body).keys()].flatMap((variable) => [rootOf(variable), variable]));
    this.holders = unique(this.variables.map(holderOf));
    this.globals = this.holders.filter(({ global }) => global);
    this.printedFunctions = new Set();
  }

  /** How the procedure being printed was given a variable, if it was. */
  passing(variable, frame = this.frame) {
    return frame && (frame.parameters.get(variable) ?? (frame.outer && this.passing(variable, frame.outer)));
  }

  statements(nodes) {
    return nodes.flatMap((node) => this[node.kind](node));
  }

  /** An expression, in parentheses if it has an operator of its own. */
  term(node) {
    const { text, isCompound } = this.parts(node);
    return isCompound ? `(${text})` : text;
  }

  expression(node) {
    return this.parts(node).text;
  }

  parts(node) {
    const printed = this[node.kind](node);
    return typeof printed === "string" ? { text: printed } : printed;
  }

  infix(left, operator, right) {
    return { text: `${this.term(left)} ${operator} ${this.term(right)}`, isCompound: true };
  }

  /** The subscripts that an operand names in its first dimension, if they are not all of them. */
  partialRange({ variable, low, high }) {
    const whole = wholeRange(variable);
    return low === undefined || (low === whole.low && high === whole.high) ? undefined : { low, high };
  }

  /** A clause with `items` names only those of them that the body uses. */
  clause({ name, text, operands, items, operator, condition }, body) {
    const used = items && usesIn(body);
    const named = operands ?? items?.filter((item) => used.has(item)).map((variable) => ({ variable }));
    if (named?.length === 0) return [];
    const list = named?.map((operand) => this.operand(operand)).join(", ");
    const within = condition ? this.expression(condition) : (list ?? text);
    const modifier = operator ? `${this.reductionOperator(operator)}:` : "";
    return within === undefined ? [name] : [`${name ?? ""}(${modifier}${within})`];
  }

  directive({ name, text, clauses, body = [] }) {
    const printed = clauses.flatMap((clause) => this.clause(clause, body));
    const words = [text ? `${name}(${text})` : name, ...printed].join(" ");
    return [`${this.sentinel} ${words.replace("cache (", "cache(")}`];
  }

  loop(node, name = "loop", clauses = []) {
    const directive = node.directive && this.directive({ ...node, name, clauses: [...clauses, ...node.directive] });
    const nest = node.headers.reduceRight((body, header) => {
      return node.isWhile ? this.whileLoop(header, body) : this.countedLoop(header, body, node);
    }, this.statements(node.body));
    return [...(directive ?? []), ...nest];
  }

  region(node) {
    if (node.combined) return this.loop(node.body[0], `${node.name} loop`, node.clauses);
    return [...this.directive(node), ...this.enclose(node.name, this.statements(node.body))];
  }

  /** The variables that a procedure declares at its top, each after those that it depends on. */
  localsOf(procedure, body) {
    const nodes = nodesIn(body);
    const elsewhere = new Set(nodes.flatMap((node) => this.declaredBy(node)));
    const counters = nodes.flatMap(({ counter }) => counter ?? []);
    return unique([...this.holders, ...counters]).filter((variable) => {
      const isOwn = variable.home === procedure && variable.storage !== "part";
      return isOwn && !variable.global && !elsewhere.has(variable);
    });
  }

  /** The variables of a block that are used. */
  declaredIn({ declares }) {
    return declares.filter((variable) => this.variables.includes(variable));
  }

  usedMembers(holder) {
    return holder.members.filter((member) => this.variables.includes(member));
  }

  /** Prints a procedure, and returns its lines. `print` is given the lines of its body. */
  inFrame(procedure, parameters, body, print) {
    const { frame } = this;
    this.frame = { procedure, parameters, closures: [], outer: procedure.closure ? frame : undefined };
    const lines = print(this.statements(body));
    this.frame = frame;
    return lines;
  }

  /** Whether a routine has a directive. One that is sequential, has no loop directive and is in this file needs none. */
  hasRoutineDirective(procedure, body) {
    const { device, far, level, hasDirective } = procedure;
    return device && (far || level !== "seq" || hasDirective || nodesIn(body).some(({ directive }) => directive));
  }

  call(node) {
    const { procedure, body } = node;
    const parameters = parametersOf(node);
    const lines = this.inFrame(procedure, parameters, body, (inner) => this.procedure(procedure, body, inner));
    if (procedure.closure) this.frame.closures.push(...lines);
    else this[procedure.far ? "far" : "near"].push(...lines);
    const sizes = procedure.closure ? [] : ["n", "m"];
    const given = [...parameters].map(([variable, mode]) => {
      const text = node.parts?.includes(variable) ? this.partArgument(variable) : this.argument(variable, mode);
      return { text, isMember: isInObject(variable, procedure) && !procedure.closure };
    });
    const [members, others] = [true, false].map((wanted) => {
      return given.filter(({ isMember }) => Boolean(isMember) === wanted).map(({ text }) => text);
    });
    return this.callStatement(procedure, [...sizes, ...others], members);
  }

  apply({ procedure, arguments: values }) {
    if (!this.printedFunctions.has(procedure)) {
      this.printedFunctions.add(procedure);
      const parameters = new Map(procedure.parameters.map((parameter) => [parameter, "value"]));
      const lines = this.inFrame(procedure, parameters, [], () => this.function(procedure));
      this[procedure.far ? "far" : "near"].push(...lines);
    }
    return `${this.nameOf(procedure)}(${values.map((value) => this.expression(value)).join(", ")})`;
  }
}
