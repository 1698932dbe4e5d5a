// Prints a program as Fortran. Its subscripts are in the other order, and count from each variable's lower bound.
import { constant, plus, rootOf, types } from "./model.js";
import { Printer, indent } from "./printer.js";
import { isSpread } from "./variables.js";

const FUNCTIONS = { max: "max", min: "min", "%": "mod", "&": "iand", "|": "ior", "^": "ieor" };
const OPERATORS = { "!=": "/=", "&&": ".and.", "||": ".or." };
const DEFERRED = { allocatable: "allocatable", resizable: "allocatable", pointer: "pointer", alias: "pointer" };

const enclosed = (head, lines, end) => [head, ...indent(lines), `end ${end}`];
const listed = (items) => (items.length > 0 ? `(${items.toReversed().join(", ")})` : "");

class FortranPrinter extends Printer {
  sentinel = "!$acc";

  nameOf = ({ name }) => name;
  typeOf = (variable) => (variable.members ? `type(${variable.name}_type)` : variable.type.fortran);

  designator(variable) {
    const holder = variable.storage === "field" ? variable.base : variable.parent;
    if (!holder || this.passing(variable)) return variable.name;
    return `${holder.name}${holder.path === "element" ? "(2)" : ""}${holder.isNested ? "%inner" : ""}%${variable.name}`;
  }

  subscript(node, lower) {
    if (node.kind !== "range") return this.expression(plus(node, lower));
    return `${node.first + lower}:${node.last + lower}${node.step === 1 ? "" : `:${node.step}`}`;
  }

  reference({ variable, subscripts }) {
    const at = listed(subscripts.map((each) => this.subscript(each, variable.lower)));
    return isSpread(variable) ? `${variable.base.name}${at}%${variable.name}` : this.designator(variable) + at;
  }

  bounds({ extents, lower }, isConstant = false) {
    return extents.map((extent) => {
      return `${lower}:${this.expression(plus(isConstant ? constant(extent.high) : extent, lower - 1))}`;
    });
  }

  operand(operand) {
    const { variable } = operand;
    const partial = this.partialRange(operand);
    const name = this.designator(variable);
    const hasBounds = operand.isSection || (variable.salt % 4 === 0 && !variable.temporary);
    if (!partial) return hasBounds ? name + listed(this.bounds(variable)) : name;
    const outermost = `${partial.low + variable.lower}:${partial.high + variable.lower}`;
    return name + listed([outermost, ...variable.extents.slice(1).map(() => ":")]);
  }

  reductionOperator = (operator) => FUNCTIONS[operator] ?? operator;

  constant({ value, type }) {
    return { text: `${value}${{ long: "_8", double: "d0" }[type.name] ?? ""}`, isCompound: value < 0 };
  }

  convert({ operand, type }) {
    return `${type.real ? "real" : "int"}(${this.expression(operand)}${type.bytes === 4 ? "" : `, ${type.bytes}`})`;
  }

  binary({ operator, left, right }) {
    if (!FUNCTIONS[operator]) return this.infix(left, OPERATORS[operator] ?? operator, right);
    return `${FUNCTIONS[operator]}(${this.expression(left)}, ${this.expression(right)})`;
  }

  compare = this.binary;
  logic = this.binary;
  absolute = ({ operand }) => `abs(${this.expression(operand)})`;
  fold = ({ name, operand }) => `${name}(${this.expression(operand)})`;
  given = ({ variable }) => `${variable.absent ? "present" : "associated"}(${(variable.parent ?? variable).name})`;

  select({ condition, left, right }) {
    return `merge(${[left, right, condition].map((part) => this.expression(part)).join(", ")})`;
  }

  assign = ({ target, value }) => [`${this.expression(target)} = ${this.expression(value)}`];
  where = (node) => [`where (${this.expression(node.condition)}) ${this.assign(node)}`];
  jump = ({ form }) => [form === "leave" ? "exit" : "cycle"];
  enclose = (name, lines) => [...lines, `${this.sentinel} end ${name}`];
  declaredBy = ({ kind, declares }) => (kind === "block" ? declares : []);

  if({ condition, body, otherwise }) {
    const rest = otherwise.length > 0 ? ["else", ...indent(this.statements(otherwise))] : [];
    return [`if (${this.expression(condition)}) then`, ...indent(this.statements(body)), ...rest, "end if"];
  }

  choice({ operand, cases }) {
    const arms = ["case (0)", "case (2:3)", "case default"].flatMap((label, position) => {
      return [label, ...indent(this.block(cases[position]))];
    });
    return [`select case (${this.expression(operand)})`, ...arms, "end select"];
  }

  block(node) {
    const declarations = this.declaredIn(node).map((variable) => this.declaration(variable));
    const lines = this.statements(node.body);
    return declarations.length > 0 ? enclosed("block", [...declarations, ...lines], "block") : lines;
  }

  atomic({ form, body }) {
    const lines = this.statements(body);
    return [`${this.sentinel} atomic ${form}`, ...(form === "capture" ? this.enclose("atomic", lines) : lines)];
  }

  stepOf = ({ counter, step }) => constant(step, counter.type === types.long ? types.long : types.int);

  countedLoop(header, body, { concurrent }) {
    const { counter, first, limit, step } = header;
    const control = [first, limit, ...(step === 1 ? [] : [this.stepOf(header)])].map((part) => this.expression(part));
    const head = concurrent
      ? `concurrent (${counter.name} = ${control.join(":")})`
      : `${counter.name} = ${control.join(", ")}`;
    return enclosed(`do ${head}`, body, "do");
  }

  whileLoop(header, body) {
    const { counter, first, test, limit } = header;
    const next = `${counter.name} = ${counter.name} + ${this.term(this.stepOf(header))}`;
    const head = `do while (${counter.name} ${test} ${this.term(limit)})`;
    return [`${counter.name} = ${this.expression(first)}`, ...enclosed(head, [...body, next], "do")];
  }

  unreachable({ form, label, body }) {
    const lines = this.statements(body);
    if (form === "false") return enclosed("if (.false.) then", lines, "if");
    return form === "return" ? ["return", ...lines] : [`goto ${label}`, ...lines, `${label} continue`];
  }

  elements(variable) {
    this.shownTypes.add(variable.type);
    const name = this.designator(variable);
    return `${name}, size(${name})`;
  }

  fill({ variable }) {
    return [`call fill_${variable.type.name}(${this.elements(variable)}, ${variable.salt}, ${variable.low / 2})`];
  }

  show({ variable }) {
    const { name, extents, type, storage } = variable;
    const ofArray = () => `call show_${type.name}('${name}', ${this.elements(variable)})`;
    if (storage === "resizable") return [`if (allocated(${name})) ${ofArray()}`];
    return [extents.length > 0 ? ofArray() : `call show('${name}', int(${this.designator(variable)}, 8))`];
  }

  declaration(variable) {
    const { name, storage, path, extents, aliased } = variable;
    const deferred = path === "pointer" ? "pointer" : DEFERRED[storage];
    const attributes = [this.typeOf(variable), deferred, aliased && deferred !== "pointer" && "target"];
    const bounds = deferred ? extents.map(() => ":") : this.bounds(variable, storage !== "automatic");
    const special = (storage === "resizable" && "(:)") || (path === "element" && "(2)");
    const shape = isSpread(variable) ? "" : special || listed(bounds);
    return `${attributes.filter(Boolean).join(", ")} :: ${name}${shape}`;
  }

  structure({ name, members, isNested }) {
    const components = members.map((member) => this.declaration(member));
    if (!isNested) return enclosed(`type ${name}_type`, components, "type");
    return [
      ...enclosed(`type ${name}_inner`, components, "type"),
      ...enclosed(`type ${name}_type`, ["integer :: tag", `type(${name}_inner) :: inner`], "type"),
    ];
  }

  dummy(variable, { explicitShape, byValue }) {
    const { name, extents, lower, strided, absent, path } = variable;
    // Arguments may overlap only if they are targets, and not of explicit shape.
    const isTarget = rootOf(variable).aliased;
    const isValue = this.passing(variable) === "value";
    const attributes = [
      this.typeOf(variable),
      isTarget && "target",
      (absent || (variable.salt % 7 === 0 && !isValue && !byValue)) && "optional",
      isValue && (explicitShape ? "value" : "intent(in)"),
    ];
    const isExplicit = explicitShape && !strided && !isTarget;
    const bounds = isExplicit ? this.bounds(variable) : extents.map(() => `${lower}:`);
    return `${attributes.filter(Boolean).join(", ")} :: ${name}${path === "element" ? "(2)" : listed(bounds)}`;
  }

  /** The statements that give a variable its storage. */
  allocation(variable) {
    const { name, storage, view, salt } = variable;
    if (variable.isNull) return [`nullify (${name})`];
    if (storage === "parent") {
      const members = this.usedMembers(variable).flatMap((member) => this.allocation(member));
      return variable.path === "pointer" ? [`allocate (${name})`, ...members] : members;
    }
    if (storage === "alias") {
      return [`${name}${listed(variable.extents.map(() => `${variable.lower}:`))} => ${this.reference(view)}`];
    }
    if (storage === "resizable") return salt % 2 === 0 ? [] : [`allocate (${name}(${salt}))`, `${name} = 1`];
    return DEFERRED[storage] ? [`allocate (${this.designator(variable)}${listed(this.bounds(variable))})`] : [];
  }

  argument = (variable) => this.designator(variable);
  partArgument = ({ view }) => this.reference(view);
  callStatement = ({ name }, given) => [`call ${name}(${given.join(", ")})`];

  routineDirective(procedure, body) {
    return this.hasRoutineDirective(procedure, body) ? [`${this.sentinel} routine ${procedure.level}`] : [];
  }

  function(procedure) {
    const { name, parameters, result } = procedure;
    const head = `pure ${result.type.fortran} function ${name}(${parameters.map((each) => each.name).join(", ")})`;
    const dummies = parameters.map((parameter) => this.dummy(parameter, procedure));
    const lines = [...this.routineDirective(procedure, []), ...dummies, `${name} = ${this.expression(result)}`];
    return enclosed(head, lines, "function");
  }

  /** The declarations, the statements and the internal procedures. */
  contents(procedure, body, inner) {
    const locals = this.localsOf(procedure, body).filter(({ absent }) => !absent);
    const allocated = [...(procedure.caller ? [] : this.globals), ...locals];
    const isDeclare = (line) => line.startsWith(`${this.sentinel} declare`);
    const { closures } = this.frame;
    return {
      declarations: [...locals.map((variable) => this.declaration(variable)), ...inner.filter(isDeclare)],
      statements: [...allocated.flatMap((each) => this.allocation(each)), ...inner.filter((line) => !isDeclare(line))],
      internal: closures.length > 0 ? ["contains", ...indent(closures)] : [],
    };
  }

  procedure(procedure, body, inner) {
    const absent = this.localsOf(procedure, body).filter((variable) => variable.absent);
    const dummies = [...this.frame.parameters.keys(), ...absent];
    const sizes = procedure.closure ? [] : ["n", "m"];
    const { declarations, statements, internal } = this.contents(procedure, body, inner);
    return [
      `subroutine ${procedure.name}(${[...sizes, ...dummies.map(({ name }) => name)].join(", ")})`,
      ...indent(this.routineDirective(procedure, body)),
      ...indent(procedure.closure ? [] : ["integer, intent(in) :: n, m"]),
      ...indent([...dummies.map((variable) => this.dummy(variable, procedure)), ...declarations, ...statements]),
      ...internal,
      "end subroutine",
    ];
  }

  /** The entry as the main program, which first gives the executable's other programs their chance. */
  mainProgram(inner) {
    const { entry, n, m } = this.program;
    const { declarations, statements, internal } = this.contents(entry, this.body, inner);
    const start = [`use ${this.prefix}`, "implicit none", "integer :: n, m", ...declarations, "call choose()"];
    return [
      "program main",
      ...indent([...start, `n = ${n.high}`, `m = ${m.high}`, ...statements]),
      ...internal,
      "end program",
    ];
  }

  unit() {
    const { program, body, prefix } = this;
    const { entry, n, m } = program;
    const lines = this.inFrame(entry, new Map(), body, (inner) => {
      return entry.isMain ? this.mainProgram(inner) : this.procedure(entry, body, inner);
    });
    const structures = this.holders.filter(({ members }) => members).flatMap((holder) => this.structure(holder));
    const globals = this.globals.flatMap((variable) => [
      this.declaration(variable),
      ...(variable.declared ? [`${this.sentinel} declare create(${variable.name})`] : []),
    ]);
    return {
      far: moduleOf(`${prefix}_routines`, "support", [...structures, ...globals], this.far),
      near: moduleOf(prefix, `${prefix}_routines`, [], [...this.near, ...(entry.isMain ? [] : lines)]),
      main: entry.isMain ? lines : undefined,
      use: `use ${prefix}, only: ${prefix}_run => run`,
      call: `call ${prefix}_run(${n.high}, ${m.high})`,
      shownTypes: this.shownTypes,
    };
  }
}

function moduleOf(name, used, declarations, procedures) {
  const start = [...(used ? [`use ${used}`] : []), "implicit none", ...declarations];
  const contained = procedures.length > 0 ? ["contains", ...indent(procedures)] : [];
  return [`module ${name}`, ...indent(start), ...contained, "end module", ""];
}

const subroutine = (head, lines) => enclosed(`subroutine ${head}`, lines, "subroutine");

function support({ name, fortran }) {
  const declarations = ["integer :: count, at", `${fortran} :: values(count)`];
  const loop = (statement) => enclosed("do at = 1, count", [statement], "do");
  return [
    ...subroutine(`fill_${name}(values, count, salt, low)`, [
      ...[...declarations, "integer :: salt, low"],
      ...loop("values(at) = mod(salt * (at + 2) + at / 3, 101) + low"),
    ]),
    ...subroutine(`show_${name}(name, values, count)`, [
      ...[...declarations, "character(*) :: name", "integer(8) :: total", "total = count"],
      ...loop("total = mod(total * 31 + int(values(at), 8), 1000003_8)"),
      "call show(name, total)",
    ]),
  ];
}

/** Runs the program that the argument chooses, and stops, unless that one is the main program. */
function chooser(units) {
  const others = [...units.entries()].filter(([, { main }]) => !main);
  if (units.length === 1) return others.flatMap(([, { use, call }]) => [use, call]);
  return [
    ...others.map(([, { use }]) => use),
    ...["character(9) :: chosen", "call get_command_argument(1, chosen)"],
    ...others.flatMap(([position, { call }]) =>
      enclosed(`if (chosen == '${position}') then`, [call, "stop 0, quiet=.true."], "if"),
    ),
  ];
}

export const fortranLanguage = {
  comment: "!",
  print: (program, body, prefix) => new FortranPrinter(program, body, prefix).unit(),
  /** The files of one executable, in the order to compile them. At most one of its programs may be a main program. */
  files(units, shownTypes) {
    const show = subroutine("show(name, value)", [
      "character(*) :: name",
      "integer(8) :: value",
      "print '(a, 1x, i0)', name, value",
    ]);
    const main = units.find((unit) => unit.main)?.main ?? enclosed("program main", ["call choose()"], "program");
    return {
      "routines.f90": [
        ...moduleOf("support", undefined, [], [...show, ...shownTypes.flatMap(support)]),
        ...units.flatMap(({ far }) => far),
      ],
      "main.f90": [...units.flatMap(({ near }) => near), ...subroutine("choose()", chooser(units)), ...main],
    };
  },
};
