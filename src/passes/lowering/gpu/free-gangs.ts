/** Says whether a construct's result is the same whichever gang runs an iteration, so that the launch may choose the gangs. */
import * as acc from "../../../dialects/acc/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { accessesOf, accessesWithin, makesCopy, trace } from "../../analysis/accesses.ts";
import { bodiesOf, CYCLIC, dimsOf, isGangDim } from "../dimensions.ts";
import type { Loop } from "../loops.ts";
import type { Levels } from "../schedule/levels.ts";

/** Whether an address is in a variable of which each gang or thread has its own. */
export function isScratch(address: Value, construct: Operation): boolean {
  const maker = trace(address).root.definingOp;
  if (makesCopy(maker)) return maker.definition !== acc.entryOps.reduction;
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

/** A number of gangs was mostly chosen for an older card, and one gang is asked for to run a loop in order. */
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

/** Whether an iteration may change what its gang gave a value before the loop. */
function carriesState(loop: Loop, construct: acc.ComputeOp): boolean {
  const isSetBefore = (variable: Value): boolean =>
    variable.definingOp?.definition === acc.entryOps.firstprivate ||
    (before.get(variable) ?? []).some(({ op, kind }) => kind !== "read" && !makesCopy(op) && !loop.contains(op));
  const before = accessesWithin(construct);
  const accesses = [...accessesWithin(loop).values()].flat();
  return accesses.some(
    ({ kind, address }) => kind !== "read" && isScratch(address, construct) && isSetBefore(trace(address).root),
  );
}
