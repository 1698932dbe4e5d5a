/** Which directives may stand inside which, and how the levels and reductions of nested loops must agree. */
import type { DeviceType } from "../../dialects/acc/attributes.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import type { ClauseName } from "../clauses.ts";
import { clausesFor, forDevice } from "../devices.ts";
import { directives, type DirectiveName } from "../directives.ts";
import { describeLevel, GANG, levelOf, parallelClauses } from "../levels.ts";
import { clausesNamed, operatorOf, type Clause } from "../model.ts";
import { dataOperands, spellingOf, type Construct, type OutlineDirective } from "../outline.ts";
import { computeKind, devicesOf, fromCompute, isLoopConstruct, noteOn, type ConstructContext } from "./context.ts";

/** For each loop clause, the label of the argument that sets its size, and the compute clause that does the same. */
const sizes: Partial<Record<ClauseName, readonly [label: string, clause: ClauseName]>> = {
  gang: ["num", "num_gangs"],
  worker: ["num", "num_workers"],
  vector: ["length", "vector_length"],
};

const MOVES_DATA = new Set<DirectiveName>(["data", "enter data", "exit data", "host_data", "update", "wait"]);

export function checkNesting(construct: Construct, context: ConstructContext): void {
  checkPlacement(construct, context);
  const nest = fromCompute([...context.enclosing, construct]);
  checkReductions(construct, nest, context);
  if (!isLoopConstruct(construct) || !construct.directive.valid) return;
  const faulted = new Set<Clause<unknown>>();
  for (const device of devicesOf(nest)) {
    for (const clause of parallelClauses(construct.directive, device)) {
      if (faulted.has(clause)) continue;
      if (!checkLevel(clause, nest, device, context) || !checkSize(clause, nest[0], device, context))
        faulted.add(clause);
    }
  }
}

/** Checks the placement of a directive that is outside any procedure. */
export function checkOuterPlacement(directive: OutlineDirective, diagnostics: Diagnostics): void {
  const { name, span } = directive;
  if (name === "routine") checkLatePlacement(directive, diagnostics);
  else if (name !== "declare")
    diagnostics.error("misplaced-directive", span, `'${name}' must stand among the statements of a procedure`);
}

/** Checks the placement of a `routine` or a `declare` that is not in a specification part. */
function checkLatePlacement({ name, span, target, valid }: OutlineDirective, diagnostics: Diagnostics): void {
  if (!valid) return;
  if (target) return diagnostics.extension(span, "'routine' belongs among the declarations");
  const subject = name === "routine" ? "'routine' without a name" : `'${name}'`;
  diagnostics.error(
    "misplaced-directive",
    span,
    `${subject} must be among the declarations of a ${name === "routine" ? "subroutine or function" : "scope"}`,
  );
}

function checkPlacement(construct: Construct, { around, enclosing, definition, diagnostics }: ConstructContext): void {
  const { name, span } = construct.directive;
  const onDevice = enclosing.findLast((outer) => computeKind(outer) ?? isLoopConstruct(outer));
  const inRoutine = definition.procedure.routines.length > 0;
  // The host runs a `loop` that is in no compute construct and no routine.
  const isOnHost = !inRoutine && !enclosing.some(computeKind);
  if (construct.misplaced === "too-late") {
    checkLatePlacement(construct.directive, diagnostics);
  } else if (construct.misplaced) {
    diagnostics.error("misplaced-directive", span, `'${name}' cannot stand in place of a statement; put it in braces`);
  } else if (name === "cache" && !around.some(({ kind }) => kind === "loop")) {
    diagnostics.extension(span, "'cache' belongs inside a loop");
  } else if (onDevice && isOnHost && (computeKind(construct) || MOVES_DATA.has(name))) {
    diagnostics.extension(span, `'${name}' should not stand inside 'loop', which the host runs here`, noteOn(onDevice));
  } else if (computeKind(construct) && (onDevice || inRoutine)) {
    const message = `few compilers allow a compute construct inside ${onDevice ? "another" : "a routine"}`;
    diagnostics.extension(span, message, onDevice && noteOn(onDevice));
  } else if ((directives[name].hostOnly || name === "declare") && onDevice) {
    const message = `'${name}' is for the host, and cannot stand inside '${onDevice.directive.name}'`;
    diagnostics.error("invalid-nesting", span, message, noteOn(onDevice));
  } else if (directives[name].hostOnly && inRoutine) {
    diagnostics.extension(span, `'${name}' is for the host, but '${definition.procedure.name}' is a routine`);
  }
}

/**
 * Checks that a loop's level is strictly below the levels around it (OpenACC 2.9.2 to 2.9.4), and returns whether it
 * is.
 */
function checkLevel(
  clause: Clause<unknown>,
  nest: readonly Construct[],
  device: DeviceType,
  { diagnostics }: ConstructContext,
): boolean {
  for (const outer of nest.slice(0, -1).filter(isLoopConstruct).reverse()) {
    const lowest = parallelClauses(outer.directive, device).at(-1);
    if (!lowest || !outer.directive.valid || levelOf(lowest) > levelOf(clause)) continue;
    const [inside, outside] = [clause, lowest].map((each) => describeLevel(levelOf(each)));
    const message = `a ${inside} loop cannot be inside a ${outside} loop${forDevice(device)}`;
    const notes = [{ span: lowest.span, message: `the outer loop is ${outside}` }];
    // The gangs of a dimension that no loop shares out would each run the whole nest.
    const isTolerated = computeKind(nest[0]) === "kernels" || levelOf(clause) <= GANG;
    if (isTolerated) diagnostics.extension(clause.span, `${message}; its '${clause.name}' is ignored`, notes);
    else diagnostics.error("loop-level", clause.span, message, notes);
    return false;
  }
  return true;
}

/**
 * Checks a loop's own size, which is allowed only in a `kernels` construct that gives none. It returns whether the loop
 * is valid.
 */
function checkSize(
  clause: Clause<unknown>,
  outermost: Construct,
  device: DeviceType,
  { diagnostics }: ConstructContext,
): boolean {
  const [label, sizeClause] = known(sizes[clause.name], `the size of '${clause.name}'`);
  const size = clause.arguments.find((argument) => argument.label === label);
  if (!size) return true;
  if (computeKind(outermost) !== "kernels") {
    diagnostics.extension(size.span, `'${clause.name}' takes a size only in 'kernels'; elsewhere use '${sizeClause}'`);
    return false;
  }
  const other = clausesFor(outermost.directive, device).find(({ name }) => name === sizeClause);
  if (!other) return true;
  const message = `this size conflicts with '${sizeClause}'${forDevice(device)}`;
  diagnostics.error("conflicting-clauses", size.span, message, [
    { span: other.span, message: `'${sizeClause}' is here` },
  ]);
  return false;
}

function checkReductions(construct: Construct, nest: readonly Construct[], context: ConstructContext): void {
  const { directive } = construct;
  const { conventions, diagnostics } = context;
  const [first] = clausesNamed(directive, "reduction");
  if (!first) return;
  const gangLevels = isLoopConstruct(construct) ? clausesNamed(directive, "gang").map(levelOf) : [];
  const hasDimensions = clausesNamed(nest[0].directive, "num_gangs").some((clause) => clause.arguments.length > 1);
  if (gangLevels.some((level) => level > GANG) || (hasDimensions && (construct === nest[0] || gangLevels.length > 0))) {
    diagnostics.extension(first.span, "the standard has no reduction over gangs in more than one dimension");
  } else if (gangLevels.length > 0 && !computeKind(nest[0])) {
    diagnostics.extension(first.span, "the standard has no reduction on a gang loop outside a compute construct");
  }

  const outers = nest.slice(0, -1).flatMap((outer) => dataOperands(outer.directive));
  for (const { clause, span, reference } of dataOperands(directive)) {
    if (clause.name !== "reduction" || reference.form !== "variable") continue;
    const [variable] = reference.variables;
    const outer = outers.findLast((each) => each.reference.variables[0] === variable);
    if (outer?.clause.name !== "reduction" || outer.clause.operator === clause.operator) continue;
    const [here, there] = [clause, outer.clause].map((each) => spellingOf(operatorOf(each), conventions));
    const message = `'${variable.name}' is reduced by '${here}' here, inside a reduction by '${there}'`;
    diagnostics.error("reduction-mismatch", span, message, [
      { span: outer.span, message: "the outer reduction is here" },
    ]);
  }
}
