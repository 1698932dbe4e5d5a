// Prints a program as C or C++.
import { binary, constant, rootOf, types } from "./model.js";
import { Printer, indent } from "./printer.js";
import { isInObject, isSpread } from "./variables.js";

const SUFFIXES = { long: "L", uint: "U", ulong: "UL", float: "f" };
const ABSOLUTE = { int: "abs", long: "labs", float: "fabsf", double: "fabs" };
const POINTERS = ["pointer", "rows", "alias", "part"];

const braces = (head, lines) => [`${head}${head ? " " : ""}{`, ...indent(lines), "}"];

/** The structures in an array that a parent is the second of. */
const SIBLINGS = 2;

class CPrinter extends Printer {
  sentinel = "#pragma acc";
  prototypes = [];
  isCpp = this.program.language === "c++";

  nameOf({ name, global, closure, level, caller }) {
    const isProcedure = level !== undefined || caller !== undefined || name === "run";
    return global || (isProcedure && !closure) ? `${this.prefix}_${name}` : name;
  }

  typeOf(variable) {
    return variable.members ? `struct ${this.prefix}_${variable.name}` : variable.type.c;
  }

  extentsOf(variable) {
    return variable.path === "element" ? [constant(SIBLINGS)] : variable.extents;
  }

  /** Whether the name of a variable is that of a pointer to it, or to its first element. */
  isIndirect(variable) {
    if (POINTERS.includes(variable.storage) || variable.path === "pointer") return true;
    return this.passing(variable) === "place" && (!this.isCpp || this.extentsOf(variable).length > 0);
  }

  /** What subscripts follow. */
  designator(variable) {
    const holder = variable.storage === "field" ? variable.base : variable.parent;
    if (!holder || this.passing(variable)) return this.nameOf(variable);
    const member = holder.isNested ? `inner.${variable.name}` : variable.name;
    if (holder.path === "element") return `${holder.name}[${SIBLINGS - 1}].${member}`;
    return `${holder.name}${this.isIndirect(holder) ? "->" : "."}${member}`;
  }

  reference({ variable, subscripts }) {
    const at = subscripts.map((each) => `[${each.kind === "range" ? each.first : this.expression(each)}]`).join("");
    if (isSpread(variable)) return `${variable.base.name}${at}.${variable.name}`;
    if (at === "" && this.isIndirect(variable)) return `(*${this.nameOf(variable)})`;
    return this.designator(variable) + at;
  }

  operand(operand) {
    const { variable } = operand;
    const extents = this.extentsOf(variable);
    const name = this.designator(variable);
    if (extents.length === 0) return this.isIndirect(variable) ? `${name}[0:1]` : name;
    const partial = this.partialRange(operand);
    const mayBeBare = !partial && !operand.isSection && !this.isIndirect(variable);
    if (mayBeBare && (variable.temporary || variable.salt % 3 === 0)) return name;
    const sections = extents.map((extent) => `[0:${this.expression(extent)}]`);
    if (partial) sections[0] = `[${partial.low}:${partial.high - partial.low + 1}]`;
    return name + sections.join("");
  }

  reductionOperator = (operator) => operator;

  constant({ value, type }) {
    if (Number.isNaN(value)) return "NAN";
    return { text: `${value}${SUFFIXES[type.name] ?? ""}`, isCompound: value < 0 };
  }

  convert({ operand, type, implicit }) {
    return implicit ? this.parts(operand) : `(${type.c})${this.term(operand)}`;
  }

  binary({ operator, left, right, type }) {
    if (operator !== "max" && operator !== "min") return this.infix(left, operator, right);
    const [a, b] = [this.term(left), this.term(right)];
    if (type.real) return `f${operator}${type === types.float ? "f" : ""}(${a}, ${b})`;
    return { text: `${a} ${operator === "max" ? ">" : "<"} ${b} ? ${a} : ${b}`, isCompound: true };
  }

  compare = ({ operator, left, right }) => this.infix(left, operator, right);
  logic = this.compare;
  absolute = ({ operand }) => `${ABSOLUTE[operand.type.name]}(${this.expression(operand)})`;
  given = ({ variable }) => `${variable.parent.name} != NULL`;
  advance = ({ variable, operand }) => `${variable.name}(${this.expression(operand)})`;

  select({ condition, left, right }) {
    return { text: `${this.term(condition)} ? ${this.term(left)} : ${this.term(right)}`, isCompound: true };
  }

  assign({ target, value, compound }) {
    const place = this.expression(target);
    if (compound && /^[-+*&|^]$/.test(value.operator)) {
      return [`${place} ${value.operator}= ${this.expression(value.right)};`];
    }
    return [`${place} = ${this.expression(value)};`];
  }

  if({ condition, body, otherwise }) {
    const lines = braces(`if (${this.expression(condition)})`, this.statements(body));
    return otherwise.length > 0 ? [...lines.slice(0, -1), ...braces("} else", this.statements(otherwise))] : lines;
  }

  choice({ operand, cases }) {
    const arms = ["case 0:", "case 2:", "default:"].flatMap((label, position) => {
      return braces(label, [...this.block(cases[position]), "break;"]);
    });
    return braces(`switch (${this.expression(operand)})`, arms);
  }

  jump = ({ form }) => [form === "leave" ? "break;" : "continue;"];
  enclose = (_, lines) => braces("", lines);

  block(node) {
    const declarations = this.declaredIn(node).flatMap((variable) => this.declaration(variable));
    const lines = this.statements(node.body);
    return declarations.length > 0 ? braces("", [...declarations, ...lines]) : lines;
  }

  atomic({ form, body }) {
    const lines = this.statements(body);
    return [`${this.sentinel} atomic ${form}`, ...(form === "capture" ? braces("", lines) : lines)];
  }

  stepOf({ counter, step }) {
    const size = step < 0 ? -step : step;
    const sign = step < 0 ? "-" : "+";
    if (size === 1) return `${counter.name}${sign}${sign}`;
    return `${counter.name} ${sign}= ${this.expression(constant(size, size > 3 ? counter.type : types.int))}`;
  }

  testOf = ({ counter, test, limit }) => `${counter.name} ${test} ${this.term(limit)}`;

  countedLoop(header, body) {
    const { counter, first, declares } = header;
    const start = `${declares ? `${counter.type.c} ` : ""}${counter.name} = ${this.expression(first)}`;
    return braces(`for (${start}; ${this.testOf(header)}; ${this.stepOf(header)})`, body);
  }

  whileLoop(header, body) {
    const start = `${header.counter.name} = ${this.expression(header.first)};`;
    return [start, ...braces(`while (${this.testOf(header)})`, [...body, `${this.stepOf(header)};`])];
  }

  declaredBy({ declares, headers, isWhile, kind }) {
    if (kind === "block") return declares;
    return kind === "loop" && !isWhile ? headers.filter((each) => each.declares).map(({ counter }) => counter) : [];
  }

  unreachable({ form, label, body }) {
    const lines = this.statements(body);
    if (form === "false") return braces("if (0)", lines);
    return form === "return" ? ["return;", ...lines] : [`goto skip${label};`, ...braces("", lines), `skip${label}:;`];
  }

  elementCount = ({ extents }) => this.expression(extents.reduce((a, b) => binary("*", a, b)));

  /** The first element, the count and the distance in bytes between elements. */
  elements(variable) {
    this.shownTypes.add(variable.type);
    const first = this.reference({ variable, subscripts: variable.extents.map(() => constant(0)) });
    const stride = `sizeof ${isSpread(variable) ? `${variable.base.name}[0]` : first}`;
    return `&${first}, ${this.elementCount(variable)}, ${stride}`;
  }

  fill({ variable }) {
    return [`fill_${variable.type.name}(${this.elements(variable)}, ${variable.salt}, ${variable.low / 2});`];
  }

  show({ variable }) {
    const { name, extents, type, storage } = variable;
    if (extents.length > 0) return [`show_${type.name}("${name}", ${this.elements(variable)});`];
    return [`show("${name}", ${storage === "closure" ? `${name}(0)` : this.reference({ variable, subscripts: [] })});`];
  }

  dimensions(variable, extents) {
    const isLocal = !variable.parent && !variable.base && !variable.global;
    const varies = !this.isCpp && isLocal && (variable.storage === "automatic" || variable.storage === "pointer");
    return extents.map((extent) => `[${varies ? this.expression(extent) : extent.high}]`).join("");
  }

  /** The declarator of a pointer to a variable, or to the first element of an array. */
  pointer(variable, name, isRestricted) {
    const type = this.typeOf(variable);
    if (variable.storage === "rows") return `${type} **${name}`;
    const qualifier = isRestricted ? `${this.isCpp ? "__" : ""}restrict ` : "";
    const inner = this.dimensions(variable, variable.extents.slice(1));
    return inner ? `${type} (*${qualifier}${name})${inner}` : `${type} *${qualifier}${name}`;
  }

  inPlace(variable, extents = this.extentsOf(variable)) {
    return `${this.typeOf(variable)} ${this.nameOf(variable)}${this.dimensions(variable, extents)}`;
  }

  allocation(variable) {
    const cast = this.isCpp ? `(${this.pointer({ ...variable, storage: "pointer" }, "")})` : "";
    const count = variable.members ? 1 : this.elementCount(variable);
    return `${cast}calloc(${count}, sizeof(${this.typeOf(variable)}))`;
  }

  parentDeclaration(parent) {
    const { name, path, isNull } = parent;
    if (isNull) return [`${this.pointer(parent, name)} = NULL;`];
    const own = path === "pointer" ? this.pointer(parent, name) : this.inPlace(parent);
    const zero = this.isCpp ? "{}" : "{0}";
    return [
      `${own} = ${path === "pointer" ? this.allocation(parent) : zero};`,
      ...this.usedMembers(parent).map((member) => `${this.designator(member)} = ${this.allocation(member)};`),
    ];
  }

  rowsDeclaration(variable) {
    const { name, type } = variable;
    const [rows, columns] = variable.extents.map((extent) => this.expression(extent));
    return [
      `${type.c} **${name} = (${type.c} **)calloc(${rows}, sizeof(${type.c} *));`,
      `${name}[0] = (${type.c} *)calloc(${this.elementCount(variable)}, sizeof(${type.c}));`,
      `for (int row = 1; row < ${rows}; row++) ${name}[row] = ${name}[row - 1] + ${columns};`,
    ];
  }

  declaration(variable) {
    const { name, storage, view, salt } = variable;
    switch (storage) {
      case "pointer":
        return [`${this.pointer(variable, name, variable.restrict)} = ${this.allocation(variable)};`];
      case "rows":
        return this.rowsDeclaration(variable);
      case "alias":
        return [`${this.pointer(variable, name)} = &${this.reference(view)};`];
      case "reference":
        return [`${variable.type.c} &${name} = ${this.reference(view)};`];
      case "parent":
        return this.parentDeclaration(variable);
      case "closure":
        return [`auto ${name} = [state = ${salt}](int by) mutable { return state = (3 * state + by) % 101; };`];
      default:
        return [`${this.inPlace(variable)};`];
    }
  }

  structure(holder) {
    const members = holder.members.map((member) => {
      return member.parent
        ? this.pointer(member, member.name)
        : this.inPlace(member, isSpread(member) ? [] : undefined);
    });
    const list = `{ ${members.join("; ")}; }`;
    return `${this.typeOf(holder)} ${holder.isNested ? `{ int tag; struct ${list} inner; }` : list};`;
  }

  parameter(variable, { explicitShape }) {
    const name = this.nameOf(variable);
    if (this.passing(variable) === "value") return `${variable.type.c} ${name}`;
    if (!this.isIndirect(variable)) return `${this.typeOf(variable)} &${name}`;
    return this.pointer(variable, name, explicitShape && !rootOf(variable).aliased && !variable.members);
  }

  argument(variable, mode) {
    if (this.extentsOf(variable).length > 0) return this.designator(variable);
    const isPointer = POINTERS.includes(variable.storage) || variable.path === "pointer";
    const wantsAddress = mode === "place" && (!this.isCpp || isPointer);
    const name = this.nameOf(variable);
    if (this.isIndirect(variable)) return wantsAddress ? name : `*${name}`;
    return wantsAddress ? `&${name}` : name;
  }

  partArgument = ({ view }) => `&${this.reference(view)}`;

  callStatement(procedure, given, members) {
    const callee = this.nameOf(procedure) + (procedure.isMethod ? `{${members.join(", ")}}.run` : "");
    return [`${callee}(${given.join(", ")});`];
  }

  /** A class with one member function, which finds some of its arrays in the object. */
  method(procedure, lines) {
    const variables = [...this.frame.parameters.keys()];
    const members = variables.filter((variable) => isInObject(variable, procedure));
    const others = variables.filter((variable) => !members.includes(variable));
    const parameters = ["int n", "int m", ...others.map((variable) => this.parameter(variable, procedure))];
    return [
      `struct ${this.nameOf(procedure)} {`,
      ...indent(members.map((member) => `${this.pointer(member, member.name)};`)),
      ...indent(braces(`void run(${parameters.join(", ")})`, lines)),
      "};",
    ];
  }

  /** A function's definition. One in the other file also gets a prototype. */
  definition(procedure, body, result, parameters, lines) {
    const { far, level } = procedure;
    const routine = this.hasRoutineDirective(procedure, body) ? [`${this.sentinel} routine ${level}`] : [];
    const head = `${result} ${this.nameOf(procedure)}(${parameters.join(", ")})`;
    if (far) this.prototypes.push(...routine, `${head};`);
    const isStatic = !far && procedure.byValue;
    return [...routine, ...braces(`${isStatic ? "static " : ""}${head}`, lines), ""];
  }

  function(procedure) {
    const { parameters, result } = procedure;
    const declared = parameters.map((parameter) => this.parameter(parameter, procedure));
    return this.definition(procedure, [], result.type.c, declared, [`return ${this.expression(result)};`]);
  }

  procedure(procedure, body, inner) {
    const parameters = [...this.frame.parameters.keys()].map((variable) => this.parameter(variable, procedure));
    const locals = this.localsOf(procedure, body).flatMap((variable) => this.declaration(variable));
    const lines = [...locals, ...this.frame.closures, ...inner];
    if (procedure.isMethod) return this.method(procedure, lines);
    if (!procedure.closure) return this.definition(procedure, body, "void", ["int n", "int m", ...parameters], lines);
    return [`auto ${procedure.name} = [&](${parameters.join(", ")}) {`, ...indent(lines), "};"];
  }

  globalDeclarations(specifier) {
    return this.globals.flatMap((variable) => [
      `${specifier}${this.inPlace(variable)};`,
      ...(variable.declared ? [`${this.sentinel} declare create(${this.nameOf(variable)})`] : []),
    ]);
  }

  unit() {
    const { program, body } = this;
    const entry = this.inFrame(program.entry, new Map(), body, (inner) => this.procedure(program.entry, body, inner));
    const structures = this.holders.filter(({ members }) => members).map((holder) => this.structure(holder));
    return {
      near: [...structures, ...this.globalDeclarations("extern "), ...this.prototypes, "", ...this.near, ...entry],
      far: [...structures, ...this.globalDeclarations(""), "", ...this.far],
      call: `${this.nameOf(program.entry)}(${program.n.high}, ${program.m.high});`,
      shownTypes: this.shownTypes,
    };
  }
}

function support({ name, c }) {
  const element = `*(${c} *)((char *)first + at * stride)`;
  const loop = "for (long at = 0; at < count; at++)";
  return [
    [
      `void fill_${name}(${c} *first, long count, long stride, int salt, int low)`,
      [`${loop} ${element} = (salt * (at + 3) + at / 3) % 101 + low;`],
    ],
    [
      `void show_${name}(const char *name, ${c} *first, long count, long stride)`,
      ["long sum = 0;", `${loop} sum = (sum * 31 + (long)${element}) % 1000003;`, "show(name, sum);"],
    ],
  ];
}

export function cLanguage(extension) {
  return {
    comment: "//",
    print: (program, body, prefix) => new CPrinter(program, body, prefix).unit(),
    /** The files of one executable, in the order to compile them. Its argument chooses among several programs. */
    files(units, shownTypes) {
      const show = ["void show(const char *name, long value)", ['printf("%s %ld\\n", name, value);']];
      const helpers = [show, ...shownTypes.flatMap(support)];
      const includes = ["math", "stdio", "stdlib"].map((name) => `#include <${name}.h>`);
      const calls = units.map(({ call }, position) => `if (atoi(argv[1]) == ${position}) ${call}`);
      const main =
        units.length > 1 ? braces("int main(int argc, char **argv)", calls) : braces("int main(void)", [units[0].call]);
      const prototypes = helpers.map(([head]) => `${head};`);
      return {
        [`routines${extension}`]: [
          ...includes,
          ...helpers.flatMap(([head, body]) => braces(head, body)),
          ...units.flatMap(({ far }) => far),
        ],
        [`main${extension}`]: [...includes, ...prototypes, ...units.flatMap(({ near }) => near), ...main],
      };
    },
  };
}
