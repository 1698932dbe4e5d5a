/** Checks the rules that the model does not depend on, but whose violation would make a program misbehave silently. */
import type { Span } from "../../source/text.ts";
import {
  ANY_RANK,
  automaticParts,
  describeType,
  hasExplicitInterface,
  isPolymorphic,
  isThroughPointer,
  rootVariable,
  sameType,
  walkExpression,
} from "../model/index.ts";
import type { Expr, Procedure, ProgramUnit, Signature, Variable } from "../model/index.ts";
import type { Names } from "./scope.ts";

/** A reference to an external procedure through an implicit interface. */
export interface ImplicitCall {
  readonly procedure: Procedure;
  readonly argumentCount: number;
  readonly span: Span;
}

const INQUIRIES = /^(size|shape|[lu]bound|len|storage_size|c_sizeof|sizeof)$/;

/** Bounds and lengths are evaluated on entry, when a local variable has no value yet. */
export function checkSpecificationExpressions(scope: Names): void {
  function visit(part: Expr): boolean {
    if (part.kind === "intrinsic" && INQUIRIES.test(part.name)) return false;
    if (part.kind !== "variable") return true;
    const { role, saved, name, scope: owner } = part.symbol;
    const unset = owner === scope && (role === "result" || (role === "local" && !saved));
    if (unset && !scope.incomplete)
      scope.fault(part.span, `'${name}' has no value on entry, so it cannot give a bound or a length`);
    return true;
  }
  for (const variable of scope.variables) {
    if (!variable.crayPointer) for (const part of automaticParts(variable)) walkExpression(part, visit);
  }
}

export function checkElemental({ elemental, dummies, result }: Signature, scope: Names): void {
  if (!elemental) return;
  for (const { form, pointer, allocatable, name, span } of result ? [...dummies, result] : dummies) {
    if (form !== "scalar" || pointer || allocatable)
      scope.fault(span, `'${name}' must be a plain scalar, since its procedure is elemental`);
  }
}

function needsInterface({ form, optional, pointer, allocatable, value, type }: Variable): boolean {
  return (
    form === "assumed-shape" ||
    form === "assumed-rank" ||
    optional ||
    pointer ||
    allocatable ||
    value ||
    isPolymorphic(type)
  );
}

/** Compares the calls in a file with the external procedures that it defines (Fortran 2018, 15.4.2.2). */
export function checkImplicitCalls(
  calls: readonly ImplicitCall[],
  units: readonly ProgramUnit[],
  { diagnostics }: Names,
): void {
  const definitions = units.flatMap(({ procedure, entries }) => (procedure ? [procedure, ...entries] : []));
  const byName = new Map(definitions.filter(({ bindName }) => bindName === undefined).map((each) => [each.name, each]));
  for (const { procedure, argumentCount, span } of calls) {
    const definition = byName.get(procedure.name);
    if (!definition || !hasExplicitInterface(definition)) continue;
    const { name, type } = definition;
    const { dummies, result } = type.signature;
    const notes = [{ span: definition.span, message: "it is defined here" }];
    const demanding =
      result && (result.form !== "scalar" || needsInterface(result)) ? result : dummies.find(needsInterface);
    const expected = procedure.type.result;
    if (demanding) {
      diagnostics.error(
        "type",
        span,
        `'${name}' needs an explicit interface here, because of how it declares '${demanding.name}'`,
        notes,
      );
    } else if (dummies.length !== argumentCount) {
      diagnostics.warning(
        "type",
        span,
        `'${name}' takes ${dummies.length} argument(s), but is given ${argumentCount}`,
        notes,
      );
    } else if (
      expected &&
      result &&
      ![expected, result.type].some(({ category }) => category === "unknown") &&
      !sameType(expected, result.type)
    ) {
      diagnostics.warning(
        "type",
        span,
        `'${name}' gives ${describeType(result.type)}, but here it is taken to give ${describeType(expected)}`,
        notes,
      );
    }
  }
}

export function isWholeAssumedSize(expr: Expr): boolean {
  return expr.kind === "variable" && expr.symbol.form === "assumed-size" && expr.symbol.role !== "constant";
}

/** Checks an operand all of whose elements are needed. */
export function requireKnownSize(expr: Expr, scope: Names): Expr {
  if (expr.shape === ANY_RANK)
    return scope.fault(expr.span, "the rank of this array is not known, so it needs a 'select rank'");
  return isWholeAssumedSize(expr)
    ? scope.fault(expr.span, "the size of this array is not known, so it cannot be used as a whole")
    : expr;
}

/** Whether a pointer may point to an expression. */
export function isTarget(expr: Expr): boolean {
  const root = rootVariable(expr);
  return !root || isThroughPointer(expr) || root.target || !!root.crayPointer || root.type.category === "procedure";
}
