/**
 * An assignment in `kernels` may have to reallocate one of the host's allocatables, which a kernel cannot do. The front
 * end marks the conditional that does it. The host runs that between two kernels, and maps the new memory in place of the old.
 *
 *     fir.if %differs {                       fir.if %differs {
 *       <frees and allocates %onDevice>         __acc_before_reallocation(%onHost)
 *     } {acc.reallocates = "a"}          ->     <frees and allocates %onHost>
 *                                               __acc_after_reallocation(%onHost, %onDevice)
 *                                             }
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { Term } from "../../../dialects/integers.ts";
import { StringAttr, unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { tableOf } from "../../../ir/module.ts";
import type { Operation, Use } from "../../../ir/operation.ts";
import { known } from "../../../source/invariant.ts";
import { usesFromOutside } from "../../analysis/variables.ts";
import { rawPointer } from "../../host-access.ts";
import { opsWithin, replaceUsesWithin } from "../../rewrite.ts";
import { REALLOCATED } from "../data/map-types.ts";
import { Stops } from "../device/stops.ts";
import type { Runtime } from "../runtime.ts";
import { isNumber } from "./repeatable.ts";

export function isReallocation(op: Operation): boolean {
  return op.attributes?.has(acc.REALLOCATES) === true;
}

export function reallocationsIn(code: Operation): Operation[] {
  return opsWithin(code, isReallocation);
}

/** Returns the data op of the reallocated variable, provided that the reallocation uses nothing else but numbers. */
export function reallocatedBy(op: Operation): acc.EntryOp | undefined {
  const [variable, ...others] = [...usesFromOutside(op).keys()].filter((value) => !isNumber(value));
  const entry = variable?.definingOp;
  return others.length === 0 && acc.isEntryOp(entry) && entry.fields.bounds.length === 0 ? entry : undefined;
}

/** Returns a reallocation's uses of the new bounds. */
export function boundsUsedBy(op: Operation): Use[] {
  return [...usesFromOutside(op)].flatMap(([value, uses]) => (isNumber(value) ? uses : []));
}

/** Replaces a reallocation that has to stay in a kernel with code that stops the program. */
export function refuseReallocation(op: Operation): void {
  const name = known(op.attributes?.get(acc.REALLOCATES), "a reallocation's name").cast(StringAttr);
  const cause = `this assignment would allocate '${name}' in a compute construct`;
  new Stops(tableOf(op)).when(Builder.before(op), op.operands[0], cause);
  op.erase();
}

export function reallocateOnHost(op: Operation, queue: Term, runtime: Runtime): void {
  const entry = known(reallocatedBy(op), "the variable of a reallocation on the host");
  const { var: onHost, name = "" } = entry.fields;
  const isCopiedOut = entry.result.users.some(({ definition }) => definition === acc.exitOps.copyout);
  replaceUsesWithin(op, new Map([[entry.result, onHost]]));
  entry.setAttribute(REALLOCATED, unit);
  op.attributes?.delete(acc.REALLOCATES);

  const { body } = op;
  const [first, last] = [Builder.atStart(body, op.location), Builder.before(body.lastOp)];

  const text = runtime.text(first, runtime.describe(name, entry.location));
  runtime.call(first, "__acc_before_reallocation", [text, rawPointer(first, onHost), Number(isCopiedOut), queue]);
  runtime.call(last, "__acc_after_reallocation", [
    text,
    rawPointer(last, onHost),
    rawPointer(last, entry.result),
    queue,
  ]);
}
