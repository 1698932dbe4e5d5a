/**
 * Decides whether a construct's result is the same whichever gang runs an iteration, so that the launch may choose the
 * number of gangs.
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { accessesOf, accessesWithin, isPrivatizing, trace } from "../../analysis/accesses.ts";
import { bodiesOf, CYCLIC, dimsOf, isGangDim } from "../dimensions.ts";
import type { Loop } from "../loops.ts";
import type { Levels } from "../schedule/levels.ts";

/** Whether an address points into a variable that is private to a gang or a thread. */
export function isScratch(address: Value, construct: Operation): boolean {
  const maker = trace(address).root.definingOp;
  if (isPrivatizing(maker)) return maker.definition !== acc.entryOps.reduction;
  return maker?.has("alloca") === true && construct.contains(maker);
}

/** Whether the code around a gang loop cannot tell which gang has run an iteration, or how many gangs there are. */
export function standsAlone(loop: Loop, body: Operation, construct: Operation): boolean {
  let isAlone = !loop.attributes?.has(CYCLIC);
  body.walk((op) => {
    if (op === loop.untyped) return "skip";
    isAlone &&=
      !op.is(acc.LoopOp) &&
      !op.definition.roles.callee &&
      accessesOf(op).every(
        ({ kind, address }) => kind === "read" || kind === "reduce" || isScratch(address, construct),
      );
    return undefined;
  });
  return isAlone;
}

/**
 * Whether a construct's `num_gangs` may be ignored. Such a number was mostly tuned for an older card, but
 * `num_gangs(1)` is a request to run in order.
 */
export function mayChooseGangs(construct: acc.ComputeOp, levels: Levels): boolean {
  const stated = acc.perDevice.num_gangs.readFor(construct.fields, levels.device)[0]?.values ?? [];
  if (stated.length !== 1 || stated[0].constant === 1n) return false;
  return bodiesOf(construct).every((body) => {
    const loop = body.collect(acc.LoopOp).find((each) => dimsOf(each).some(isGangDim));
    if (!loop) return construct.is(acc.KernelsOp);
    return (
      dimsOf(loop).filter(isGangDim).join() === "block_x" &&
      standsAlone(loop, body, construct) &&
      !carriesState(loop, construct)
    );
  });
}

/** Whether an iteration may change a gang-private variable that was set before the loop. */
function carriesState(loop: Loop, construct: acc.ComputeOp): boolean {
  const isSetBefore = (variable: Value): boolean =>
    variable.definingOp?.definition === acc.entryOps.firstprivate ||
    (before.get(variable) ?? []).some(({ op, kind }) => kind !== "read" && !isPrivatizing(op) && !loop.contains(op));
  const before = accessesWithin(construct);
  const accesses = [...accessesWithin(loop).values()].flat();
  return accesses.some(
    ({ kind, address }) => kind !== "read" && isScratch(address, construct) && isSetBefore(trace(address).root),
  );
}
