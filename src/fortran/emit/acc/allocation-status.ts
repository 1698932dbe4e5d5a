/** Keeps the device copy of an allocatable in a `declare` directive in step with its allocation status. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Value } from "../../../ir/operation.ts";
import { allocatingClauses } from "../../../openacc/clauses.ts";
import { enterDeclared, exitDeclared } from "../../../openacc/emit/index.ts";
import type * as model from "../../model/index.ts";
import { any, toIndex } from "../arithmetic.ts";
import type { Context } from "../context.ts";
import * as entities from "../entity.ts";
import { buildIf } from "../regions.ts";
import { plainReference } from "./references.ts";

function hasDeviceCopy(cx: Context, { declared, allocatable, pointer }: model.Variable): boolean {
  return !!declared && allocatingClauses.includes(declared.name) && !cx.device && (allocatable || pointer);
}

/** Creates or deletes the device copy of a declared allocatable (OpenACC 2.13.2). */
export function mirrorAllocation(
  cx: Context,
  symbol: model.Variable,
  variable: Value,
  event: "allocate" | "deallocate",
): void {
  if (!hasDeviceCopy(cx, symbol)) return;
  (event === "allocate" ? enterDeclared : exitDeclared)(cx.builder, "create", plainReference(variable, symbol.name), {
    implicit: true,
  });
}

/**
 * Prepares for a call that may allocate or deallocate its argument. When the scope ends, the descriptor is compared
 * with what it was, and the device copy is replaced if it changed.
 */
export function mirrorAfterCall(cx: Context, argument: model.Expr, variable: Value): void {
  if (argument.kind !== "variable" || !argument.symbol.allocatable || !hasDeviceCopy(cx, argument.symbol)) return;
  const { symbol } = argument;
  const state = (): Value[] => {
    const box = fir.load(cx.builder, variable);
    const size = entities.typeParametersOf(cx, box);
    return [
      toIndex(cx, entities.addressOf(cx, box)),
      ...entities.lowerBoundsOf(cx, box),
      ...entities.extentsOf(cx, box),
      ...size,
    ];
  };
  const [before, old] = [state(), cx.alloca(fir.unwrap(variable.type))];
  fir.store(cx.builder, fir.load(cx.builder, variable), old);
  cx.defer(() =>
    buildIf(
      cx,
      any(
        cx,
        state().map((value, at) => cx.math.compare(value, "/=", before[at])),
      ),
      () => {
        buildIf(cx, entities.isAllocated(cx, old), () => mirrorAllocation(cx, symbol, old, "deallocate"));
        mirrorAllocation(cx, symbol, variable, "allocate");
      },
    ),
  );
}
