// Completes a program: fills and shows its variables, and adds the clauses and directives that move its data.
// It leaves the program as it was, so it can run again after statements have been removed.
import { HARMLESS, clausesFor, falseCondition, isAllPresent, joined, mapping } from "./clauses.js";
import { mayMapAlone, mayShareClause, trueCondition, usesByRoot } from "./clauses.js";
import { assign, constant, reference, rootOf, usesIn } from "./model.js";
import { Presence, directive } from "./presence.js";
import { Random } from "./random.js";

const all = (variable) => ({ variable });

/** The clause of a region, by whether it copies in and whether it copies out. */
const STRUCTURED = [
  ["create", "copyout"],
  ["copyin", "copy"],
];

class Planner extends Presence {
  /** The variables in the clauses of the data constructs around, within this procedure. */
  visible = new Set();

  constructor(program) {
    super();
    this.program = program;
    const used = [...usesIn(program.body).keys()];
    this.used = new Set([...used, ...used.map(rootOf)]);
  }

  statements(nodes) {
    for (const node of nodes) {
      if (node.seed !== undefined) this.random = new Random(node.seed);
      this[node.kind](node);
    }
  }

  block({ body }) {
    this.statements(body);
  }

  host({ body }) {
    this.useOnHost(usesByRoot(body));
    this.output.push(...body);
  }

  useOnHost(groups) {
    this.takeToHost(groups.map(({ root }) => root));
    for (const { root, written, touched } of groups) if (written) this.write(root, "host", touched);
  }

  /** Code that runs any number of times leaves everything at least as fresh as it found it. */
  repeatable(body) {
    const before = this.snapshot();
    const planned = this.collect(() => {
      this.statements(body);
      for (const [root, state] of before.states) if (this.states.get(root) !== state) this.refreshBoth(root);
      this.waitForAll();
    });
    this.restore(before);
    return planned;
  }

  loop(node) {
    const body = this.repeatable(node.body);
    this.output.push({ ...node, body });
  }

  if(node) {
    this.useOnHost(usesByRoot([node.condition]));
    this.loop(node);
  }

  unreachable(node) {
    this.loop(node);
  }

  /** A directive that changes nothing. */
  aside(node) {
    const { random } = this;
    const roots = [...new Set(node.roots)].filter((root) => this.used.has(root));
    if (roots.length === 0) return;
    const operands = roots.map(all);
    const [name, clause] = random.pick([
      ["update", "self"],
      ["update", "device"],
      ["enter data", "create"],
      ["exit data", "copyout"],
    ]);
    if (name === "update" && random.chance(50)) {
      for (const root of roots) this.refreshBoth(root);
      const order = this.order(roots, this.maybeQueue(25));
      this.output.push(directive(name, [{ name: clause, operands }, { name: "if_present" }, ...order]));
    } else {
      this.output.push(directive(name, joined([{ name: clause, operands }, ...falseCondition(this, clause)])));
    }
  }

  data(node) {
    const roots = node.roots.filter((root) => this.used.has(root));
    if (roots.length === 0) return this.statements(node.body);
    const random = new Random(node.seed);
    const entries = roots.map((root) => {
      return { root, isNew: !this.isPresent(root), copiesIn: random.chance(75), prefersCopyOut: random.chance(70) };
    });
    return node.form === "dynamic" ? this.dynamicRegion(node, entries) : this.structuredRegion(node, entries);
  }

  /** Plans the body of a region, and decides for each entry whether it is copied out. */
  region(body, entries) {
    for (const { root, copiesIn } of entries) this.enter(root, copiesIn ? undefined : "device");
    this.statements(body);
    for (const entry of entries) {
      const { root, isNew, prefersCopyOut } = entry;
      entry.copiesOut = prefersCopyOut && (!isNew || this.staleSide(root) !== "device");
      if (isNew && !entry.copiesOut) this.refresh(root, "host");
      this.leave(root);
    }
  }

  structuredRegion(node, entries) {
    const { visible } = this;
    const roots = entries.map(({ root }) => root);
    this.waitFor(this.queuesUsing(roots));
    this.visible = new Set([...visible, ...roots]);
    const body = this.collect(() => {
      this.region(node.body, entries);
      this.waitFor(this.queuesUsing(roots));
    });
    this.visible = visible;
    const clauses = entries.flatMap(({ root, isNew, copiesIn, copiesOut }) => {
      const name = isNew ? STRUCTURED[Number(copiesIn)][Number(copiesOut)] : this.random.pick(HARMLESS);
      return mapping(name, all(root));
    });
    if (node.form === "declare") {
      this.output.push(directive("declare", joined(clauses)), ...body);
    } else {
      const condition = this.random.chance(10) ? [trueCondition(this)] : [];
      this.output.push({ kind: "region", name: "data", clauses: joined([...clauses, ...condition]), body });
    }
  }

  dynamicRegion(node, entries) {
    const roots = entries.map(({ root }) => root);
    const write = (name, clauses) => {
      const order = this.order(roots, this.maybeQueue(25));
      const condition = this.random.chance(10) ? [trueCondition(this)] : [];
      this.output.push(directive(name, joined([...clauses, ...order, ...condition])));
    };
    const finalizes = entries.every(({ root, isNew }) => isNew && !root.parent) && this.random.chance(15);
    const entering = entries.flatMap(({ root, copiesIn }) => mapping(copiesIn ? "copyin" : "create", all(root)));
    write("enter data", entering);
    if (finalizes) write("enter data", entering);
    this.region(node.body, entries);
    const leaving = entries.flatMap(({ root, copiesOut }) => {
      return mapping(copiesOut ? "copyout" : "delete", all(root), "delete");
    });
    write("exit data", [...leaving, ...(finalizes ? [{ name: "finalize" }] : [])]);
  }

  construct(node) {
    const { random } = this;
    const groups = usesByRoot(node.body);
    const lacking = groups.filter((group) => {
      const isArranged = this.isPresent(group.root) || mayMapAlone(this, group) || mayShareClause(this, group);
      return group.aliases.length > 0 && !isArranged;
    });
    if (lacking.length > 0) {
      const form = random.pick(["structured", "dynamic"]);
      return this.data({ form, roots: lacking.map(({ root }) => root), seed: node.seed, body: [node] });
    }
    const [first] = node.body;
    const combined = node.combines && node.body.length === 1 && first.kind === "loop" && first.directive !== undefined;
    const stated = node.stated.filter(({ name }) => !combined || name !== "reduction");
    const reductions = (combined ? first.directive : stated).filter(({ name }) => name === "reduction");
    const construct = { ...node, reduced: reductions.flatMap(({ items }) => items) };
    const plans = groups.map((group) => ({ ...group, ...clausesFor(this, construct, group) }));
    const clauses = [...plans.flatMap((plan) => plan.clauses), ...stated];
    if (random.chance(15) && isAllPresent(this, node)) clauses.push({ name: "default", text: "present" });
    if (random.chance(7)) {
      this.useOnHost(groups);
      clauses.push(...falseCondition(this, "copy"));
    } else {
      clauses.push(...this.useOnDevice(node, plans), ...(random.chance(8) ? [trueCondition(this)] : []));
    }
    return this.output.push({ kind: "region", name: node.name, clauses: joined(clauses), combined, body: node.body });
  }

  /** Returns the clauses that order the construct. */
  useOnDevice(construct, plans) {
    const [byValue, mapped] = ["host", "device"].map((side) => plans.filter((plan) => plan.side === side));
    for (const { root } of mapped) if (root !== construct.defines) this.refresh(root, "device");
    this.takeToHost(byValue.map(({ root }) => root));
    const mayBeQueued = plans.every(({ root, side, written }) => !root.strided && !(side === "host" && written));
    const held = plans.filter(({ root, side }) => side === "device" || root.extents.length > 0);
    const order = this.order(
      held.map(({ root }) => root),
      mayBeQueued ? this.maybeQueue(30) : undefined,
    );
    for (const { root, written, touched } of mapped) if (written) this.write(root, "device", touched);
    return order;
  }

  call(node) {
    const parts = node.parts.filter((part) => this.used.has(part));
    const wholes = [...new Set(parts.map(({ view }) => rootOf(view.variable)))];
    for (const root of wholes) this.refreshBoth(root);
    if (wholes.length > 0 || node.body[0]?.form === "declare") this.waitForAll();
    const present = parts.filter(({ view }) => this.isPresent(rootOf(view.variable)));
    for (const part of present) this.enter(part, undefined);
    const body = this.procedure(node.procedure, node.body, parts);
    for (const part of present) this.leave(part);
    for (const root of wholes) this.write(root, "host");
    this.output.push({ ...node, parts, body });
  }

  procedure(procedure, statements, parts) {
    const { home, visible } = this;
    Object.assign(this, { home: procedure, visible: new Set(), random: new Random(procedure.seed) });
    const locals = procedure.locals.filter((variable) => this.used.has(variable) && !variable.view);
    const filled = locals.filter(({ absent }) => !absent);
    const shown = filled.filter((variable) => !procedure.hidden.has(variable));
    const parents = new Set(locals.flatMap(({ parent }) => (parent?.policy === "held" ? [parent] : [])));
    const hold = (name, clause) => {
      if (parents.size > 0) this.output.push(directive(name, [{ name: clause, operands: [...parents].map(all) }]));
    };
    const isAfterReturn = ({ form }) => form === "return";
    const body = this.collect(() => {
      this.output.push(...filled.flatMap((variable) => procedure.hidden.get(variable) ?? filling(variable)));
      for (const variable of filled) if (variable.declared) this.enter(variable, "device");
      hold("enter data", "copyin");
      this.statements(statements.filter((node) => !isAfterReturn(node)));
      for (const root of [...shown.map(rootOf), ...parts]) this.refresh(root, "host");
      this.waitForAll();
      hold("exit data", "delete");
      this.output.push(...shown.map((variable) => ({ kind: "show", variable })));
      this.statements(statements.filter(isAfterReturn));
    });
    Object.assign(this, { home, visible });
    return body;
  }
}

function filling(variable) {
  const { storage, extents, salt, low } = variable;
  if (storage === "closure" || storage === "resizable") return [];
  if (extents.length > 0) return [{ kind: "fill", variable }];
  return [assign(reference(variable), constant(low < 0 ? salt - 30 : salt))];
}

/** The statements of the program's entry. */
export const withData = (program) => new Planner(program).procedure(program.entry, program.body, []);
