/** Chooses the specific procedure of a generic name, a defined operator or a generic binding. */
import type { Span } from "../../../source/text.ts";
import { signatureOf } from "../../model/index.ts";
import type { DerivedType, Expr, Generic, Invocation, Signature, TypeBinding, Variable } from "../../model/index.ts";
import { completeBindings } from "../declarations/pending-bindings.ts";
import { isUnknown, type Names } from "../scope.ts";
import { matchArguments, type Actual, type PassedObject } from "./arguments.ts";
import { calleeOf } from "./procedures.ts";

/**
 * The outcome of generic resolution. It is `unknown` if it depends on something unknown, and undefined if nothing fits.
 */
export type Choice = Invocation | "unknown" | undefined;

interface Candidate {
  readonly signature: Signature | undefined;
  readonly passed?: PassedObject;
  callee(): Invocation["callee"];
}

/** An elemental procedure is chosen only if no other fits. */
function choose(candidates: readonly Candidate[], actuals: readonly Actual[]): Choice {
  const fitting = candidates.flatMap(({ signature, passed, callee }) => {
    const args = signature && matchArguments(signature, actuals, passed, true);
    return signature && typeof args === "object" ? [{ signature, args, callee }] : [];
  });
  // No two procedures that are not elemental can both fit, so one that surely does rules out those that only may.
  const known = fitting.filter(({ signature }) => !signature.dummies.some(hasUnknownType));
  const sure = known.find(({ signature }) => !signature.elemental);
  const uncertain = actuals.some(({ value }) => isUnknown(value)) || (!sure && known.length < fitting.length);
  if (uncertain && fitting.length > 1) return "unknown";
  const chosen = sure ?? fitting[0];
  return chosen && { ...chosen, callee: chosen.callee() };
}

const hasUnknownType = ({ type }: Variable): boolean => type.category === "unknown";

/** Resolves a generic name. It looks in each host in turn, since a scope's generic interface extends its host's. */
export function resolveGeneric(
  name: string,
  actuals: readonly Actual[],
  isFunction: boolean,
  span: Span,
  scope: Names,
): Choice {
  for (let host: Names | undefined = scope; host; host = host.hostFor(name)) {
    const symbol = host.findLocal(name);
    if (symbol?.kind === "unknown") return "unknown";
    if (symbol?.kind !== "generic") continue;
    const choice =
      chooseAmong(symbol.specifics, actuals, isFunction, span, scope) ?? (symbol.incomplete ? "unknown" : undefined);
    if (choice) return choice;
  }
  return undefined;
}

export function chooseAmong(
  specifics: Generic["specifics"],
  actuals: readonly Actual[],
  isFunction: boolean,
  span: Span,
  scope: Names,
): Choice {
  const candidates = specifics
    .map((specific) => ({ signature: signatureOf(specific), callee: () => calleeOf(specific, span, scope) }))
    .filter(({ signature }) => (signature?.result !== undefined) === isFunction);
  return choose(candidates, actuals);
}

export function bindingCallee(object: Expr, binding: TypeBinding, span: Span): Invocation["callee"] {
  const { type } = object;
  const { procedure } = binding;
  if (type.category !== "derived" || !type.polymorphic || binding.nonOverridable) {
    return { kind: "procedure", type: procedure.type, shape: [], span, symbol: procedure };
  }
  return { kind: "dispatch", object, binding, slot: type.derived.bindings.indexOf(binding) };
}

function specificBindings(derived: DerivedType, generic: string): TypeBinding[] {
  completeBindings(derived);
  const names = derived.generics.get(generic) ?? [];
  return derived.bindings.filter(({ name }) => names.includes(name));
}

export function resolveGenericBinding(
  object: Expr,
  derived: DerivedType,
  name: string,
  actuals: readonly Actual[],
  span: Span,
): Choice {
  const candidates = specificBindings(derived, name).map((binding) => ({
    signature: binding.procedure.type.signature,
    passed: binding.pass === undefined ? undefined : { object, position: binding.pass },
    callee: () => bindingCallee(object, binding, span),
  }));
  return choose(candidates, actuals) ?? (derived.incomplete ? "unknown" : undefined);
}

/**
 * Resolves `operator(...)` or `assignment(=)`. It tries the generic interfaces in scope, and then those bound to an
 * operand's type.
 */
export function resolveOperator(name: string, operands: readonly Expr[], span: Span, scope: Names): Choice {
  const actuals = operands.map((value) => ({ value }));
  const isFunction = name !== "assignment(=)";
  const types = operands.map(({ type }) => (type.category === "derived" ? type.derived : undefined));
  const bound = types.flatMap((derived, position) =>
    (derived ? specificBindings(derived, name) : [])
      .filter(({ pass }) => pass === position)
      .map((binding) => ({
        signature: binding.procedure.type.signature,
        callee: () => bindingCallee(operands[position], binding, span),
      })),
  );
  const choice = resolveGeneric(name, actuals, isFunction, span, scope) ?? choose(bound, actuals);
  return choice ?? (scope.mayHide(name) || types.some((derived) => derived?.incomplete) ? "unknown" : undefined);
}
