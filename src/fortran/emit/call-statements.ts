/** `call` and defined assignment. An elemental subroutine with array arguments is called in a loop. */
import type { Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import type * as model from "../model/index.ts";
import { isVariable } from "../model/index.ts";
import type { BodyContext } from "./body.ts";
import { emitInvocation } from "./calls.ts";
import type { Context } from "./context.ts";
import { arrayExtents, prepareArguments } from "./elements.ts";
import { emitEntity, emitValue } from "./expressions.ts";
import { emitIntrinsicSubroutine } from "./intrinsics/index.ts";
import { emitOrderedDefinedAssignment } from "./masked.ts";
import { mayOverlap } from "./overlap.ts";
import { vectorSubscripted } from "./properties.ts";
import { forEachIndex } from "./regions.ts";
import { toValue, toVariable } from "./temporaries.ts";

type Arguments = model.Invocation["args"];

const hasArray = (args: Arguments): boolean => args.some((arg) => arg?.shape.length);

/** Runs `call` for each position, with the arguments standing for their elements there. */
function forEachElement(cx: Context, args: Arguments, isOptional: (at: number) => boolean, call: () => void): void {
  // The calls may change what an expression is computed from.
  for (const arg of args) {
    if (arg && !isVariable(arg) && arg.kind !== "null" && !cx.evaluated.get(arg)) {
      cx.evaluated.set(arg, toVariable(cx, emitEntity(cx, arg)));
    }
  }
  const operands = prepareArguments(cx, args, isOptional, emitEntity);
  const array = known(
    operands.find((operand) => operand?.extents),
    "an array argument",
  );
  forEachIndex(cx, arrayExtents(array), (indices) => {
    args.forEach((arg, at) => arg && cx.evaluated.set(arg, operands[at]?.at(indices)));
    call();
  });
}

function emitSubroutine(cx: Context, call: model.Call | model.DefinedAssignment): Value | undefined {
  const { signature, args } = call;
  if (!signature?.elemental || !hasArray(args)) return emitInvocation(cx, call);
  const isOptional = (at: number): boolean => signature.dummies[at].optional;
  forEachElement(cx, args, isOptional, () => emitInvocation(cx, call));
  return undefined;
}

export function emitCall(cx: BodyContext, call: model.Call): void {
  const taken = cx.scoped(() => emitSubroutine(cx, call));
  call.returnLabels.forEach((label, at) =>
    cx.branchIf(cx.math.compare(known(taken, "the alternate return"), "==", cx.index(at + 1)), label),
  );
}

export function emitIntrinsicCall(cx: Context, call: model.IntrinsicSubroutineCall): void {
  const emit = (): void => void emitIntrinsicSubroutine(cx, call);
  if (call.elemental && hasArray(call.args)) forEachElement(cx, call.args, () => false, emit);
  else emit();
}

/**
 * Emits a defined assignment. The right-hand side is passed as if it were in parentheses (Fortran 2018, 15.4.3.4.3).
 */
export function emitDefinedAssignment(cx: Context, statement: model.DefinedAssignment): void {
  const { target, value } = statement;
  if (vectorSubscripted(target)) return emitOrderedDefinedAssignment(cx, statement);
  if (isVariable(value) && mayOverlap(target, value)) {
    cx.evaluated.set(value, toVariable(cx, toValue(cx, emitValue(cx, value))));
  }
  emitSubroutine(cx, statement);
}
