/** Warns where the device reads data that `create`, `copyout` or `private` gave it, and that nothing has written yet. */
import { known } from "../../source/invariant.ts";
import { replacing } from "../fixes.ts";
import { libraryFunction } from "../library.ts";
import { findClause } from "../model.ts";
import { dataOperands, walkOutline } from "../outline.ts";
import type { Access, Construct, Container, DataOperand, Outline, Variable } from "../outline.ts";
import { computeKind, type ConstructContext, type ProcedureConstructs } from "./context.ts";

/** Among the names that `mappedElsewhere` gives, this says that the runtime library may have mapped anything. */
const ANYTHING = "";

/** Data that is already present is not allocated anew, so its values may be good. */
export function mappedElsewhere({ procedures }: Outline, found: readonly ProcedureConstructs[]): Set<string> {
  const names = new Set(procedures.some(({ name }) => libraryFunction(name)?.fillsDeviceData) ? [ANYTHING] : []);
  for (const { constructs } of found) {
    for (const [{ directive, body }] of constructs) {
      if (directive.name !== "enter data" && directive.name !== "data") continue;
      let calls = directive.name === "enter data";
      walkOutline(body, (node) => {
        calls ||= node.kind === "call" && node.callee.origin !== "library";
      });
      for (const { clause, reference } of calls ? dataOperands(directive) : []) {
        const outlives = directive.name === "enter data" || !["create", "copyout"].includes(clause.name);
        if (outlives) for (const { name } of reference.variables) names.add(name);
      }
    }
  }
  return names;
}

export function checkUninitialized(construct: Construct, context: ConstructContext): void {
  const { directive, body } = construct;
  const { declared, mapped, enclosing, diagnostics } = context;
  if (body.length === 0 || !directive.valid || mapped.has(ANYTHING) || findClause(directive, "if")) return;
  const operands = dataOperands(directive);
  const fresh = new Map<Variable, DataOperand>();
  for (const operand of operands) {
    const { clause, reference } = operand;
    if ((clause.name !== "create" && clause.name !== "copyout") || clause.modifiers.includes("zero")) continue;
    if (!reference.throughMember && reference.form !== "common") fresh.set(reference.variables[0], operand);
  }
  if (fresh.size === 0) return;
  for (const other of [...operands, ...enclosing.flatMap((outer) => dataOperands(outer.directive))]) {
    for (const variable of other.reference.variables) if (fresh.get(variable) !== other) fresh.delete(variable);
  }
  for (const variable of fresh.keys()) {
    if (declared.has(variable) || variable.declaredElsewhere || mapped.has(variable.name)) fresh.delete(variable);
  }

  for (const [variable, { span }] of earlyReads(construct, new Set(fresh.keys()))) {
    const { clause, span: operand } = known(fresh.get(variable), "the operand that creates a variable");
    const name = { ...clause.span, end: clause.span.start + clause.name.length };
    const copying = clause.name === "create" ? "copyin" : "copy";
    const spelled = clause.span.source.text.slice(name.start, name.end).toLowerCase() === clause.name;
    diagnostics.report({
      rule: "uninitialized-device-data",
      severity: "warning",
      span,
      message: `the device reads '${variable.name}' before anything writes it there`,
      notes: [{ span: operand, message: `'${clause.name}' does not copy the host's values to the device` }],
      fix: spelled && clause.arguments.length === 1 ? replacing(name, copying, false) : undefined,
    });
  }
}

export function checkUnsetPrivates(construct: Construct, { around, diagnostics }: ConstructContext): void {
  const privates = new Map<Variable, DataOperand>();
  for (const operand of construct.directive.valid ? dataOperands(construct.directive) : []) {
    const { variables, form } = operand.reference;
    const isPlain = form === "variable" && (variables[0].arithmetic || variables[0].numericArray);
    if (operand.clause.name === "private" && isPlain) privates.set(variables[0], operand);
  }
  // Naming a variable in both clauses is an error of its own.
  for (const { clause, reference } of dataOperands(construct.directive))
    if (clause.name === "firstprivate") privates.delete(reference.variables[0]);
  // The counter of a loop around it keeps its value.
  for (const outer of around) if (outer.kind === "loop") outer.counters.forEach((counter) => privates.delete(counter));
  if (privates.size === 0) return;
  for (const [variable, { span }] of earlyReads(construct, new Set(privates.keys()), true)) {
    diagnostics.report({
      rule: "uninitialized-private",
      severity: "warning",
      span,
      message: `this reads the private copy of '${variable.name}' before anything sets it`,
      notes: [
        {
          span: known(privates.get(variable), "the operand of a private variable").span,
          message: "'private' does not copy the value from outside, as 'firstprivate' does",
        },
      ],
    });
  }
}

/** Finds the first use on the device of each of `unwritten`, if that is a read that no write can precede. */
function earlyReads(construct: Construct, unwritten: Set<Variable>, isDeviceCode = false): Map<Variable, Access> {
  const reads = new Map<Variable, Access>();
  const paths = new Map<Variable, readonly Container[]>();
  const written = (variable: Variable, around: readonly Container[]): void => {
    if (!unwritten.delete(variable)) return;
    // A write later in the same loop comes first after all, if the read can be passed over in the first iteration.
    const path = paths.get(variable) ?? [];
    const shared = path.filter((container, index) => around[index] === container);
    if (shared.length < path.length && shared.some(({ kind }) => kind === "loop")) reads.delete(variable);
  };

  walkOutline([construct], (node, around) => {
    const onDevice = (): boolean =>
      isDeviceCode || around.some((each) => each.kind === "construct" && computeKind(each));
    if (node.kind === "construct" && node !== construct) {
      for (const { clause, reference } of dataOperands(node.directive)) {
        const keeps = ["present", "copyout", "create", "self", "host", "reduction"].includes(clause.name);
        if (!keeps) written(reference.variables[0], around);
      }
    } else if (node.kind === "call" && node.callee.origin !== "library") {
      const isLambda = node.callee.infersLevel === true;
      for (const variable of unwritten) {
        if (variable.storage === "global" || variable.passedToInner || isLambda) written(variable, around);
      }
    } else if (node.kind === "jump" && node.verb === "goto") {
      unwritten.clear();
    } else if (node.kind === "access") {
      const variable = node.variable.aliasOf ?? node.variable;
      if (!unwritten.has(variable)) return;
      if (node.mode === "escape" || (node.whole && variable.pointer)) return written(variable, around);
      if (!onDevice()) return;
      if (node.mode !== "write" && !reads.has(variable)) {
        reads.set(variable, node);
        paths.set(variable, [...around]);
      }
      if (node.mode !== "read") written(variable, around);
    }
  });
  return reads;
}
